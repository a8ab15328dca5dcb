//! The one error type: what is wrong, where in the line, and what to try instead.

use std::fmt::{self, Display};
use std::io;
use std::ops::Range;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a command or an operation failed. Its text is meant for people and may improve.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: Kind,
    message: String,
    hint: Option<String>,
    span: Option<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Failed,
    Interrupted,
    ClosedPipe,
}

/// Returns early with a formatted [`Error`].
macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::error::Error::new(format_args!($($message)*)))
    };
}
pub(crate) use bail;

impl Error {
    #[cold]
    pub(crate) fn new(message: impl Display) -> Self {
        Self::of_kind(Kind::Failed, message)
    }

    #[cold]
    pub(crate) fn of_kind(kind: Kind, message: impl Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details {
            kind,
            message,
            hint: None,
            span: None,
        }))
    }

    pub(crate) fn with_hint(mut self, hint: impl Display) -> Self {
        self.0.hint = Some(hint.to_string());
        self
    }

    /// Hints at the candidate that `typed` is most likely a slip for, if any is close.
    pub(crate) fn suggesting<'a>(
        self,
        typed: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let typed = typed.to_lowercase();
        let length = typed.chars().count();
        let allowed = length.div_ceil(3).min(4);
        let closest = (candidates.into_iter())
            .filter(|name| name.chars().count().abs_diff(length) <= allowed)
            .map(|name| {
                (
                    strsim::damerau_levenshtein(&typed, &name.to_lowercase()),
                    name,
                )
            })
            .min_by_key(|&(distance, _)| distance);
        match closest {
            Some((distance, name)) if distance <= allowed => {
                self.with_hint(format_args!("did you mean {name}?"))
            }
            _ => self,
        }
    }

    /// Points at these bytes of the command line, unless it already points somewhere.
    pub(crate) fn at(mut self, span: Range<usize>) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    /// Puts the file, sheet or cell that is at fault before the message.
    pub(crate) fn within(mut self, place: impl Display) -> Self {
        if self.0.kind == Kind::Failed {
            self.0.message = format!("{place}: {}", self.0.message);
        }
        self
    }

    pub(crate) fn kind(&self) -> Kind {
        self.0.kind
    }

    pub(crate) fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    pub(crate) fn span(&self) -> Option<Range<usize>> {
        self.0.span.clone()
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let kind = match error.kind() {
            io::ErrorKind::BrokenPipe => Kind::ClosedPipe,
            _ => Kind::Failed,
        };
        let text = error.to_string();
        Self::of_kind(kind, text.split(" (os error").next().unwrap_or(&text))
    }
}
