//! Defines the one error type. An error says what is wrong, where it is wrong, and what to try
//! instead.

use std::fmt::{self, Display};
use std::io;

use super::Cell;
use super::spelling::likeliest;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A range of bytes in a command.
pub(crate) type Span = std::ops::Range<usize>;

/// Says why a command or an operation failed. The text is meant for people, and may be reworded in
/// later releases.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    hint: Option<String>,
    span: Option<Span>,
    /// The lines of another program's message, which are shown below the error.
    quoted_lines: Vec<String>,
    /// The row and the column at which a checked answer first goes wrong.
    place_in_answer: Option<Cell>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    Failed,
    Interrupted,
    ClosedPipe,
    /// A command at the prompt reads `-`. The prompt collects that input, and then runs the command
    /// again.
    NeedsPaste,
}

/// Returns early with a formatted [`Error`].
macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::base::Error::new(format_args!($($message)*)))
    };
}
pub(crate) use bail;

impl Error {
    pub(crate) fn new(message: impl Display) -> Self {
        Self::of_kind(ErrorKind::Failed, message)
    }

    pub(crate) fn of_kind(kind: ErrorKind, message: impl Display) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.to_string(),
            hint: None,
            span: None,
            quoted_lines: Vec::new(),
            place_in_answer: None,
        }))
    }

    pub(crate) fn with_hint(mut self, hint: impl Display) -> Self {
        self.0.hint = Some(hint.to_string());
        self
    }

    /// Adds a hint that names the candidate which the user most likely meant, if any candidate is
    /// close to `typed`.
    pub(crate) fn suggesting<'a>(
        self,
        typed: &str,
        candidates: impl IntoIterator<Item = &'a str> + Clone,
    ) -> Self {
        match likeliest(typed, candidates) {
            Some(name) => self.with_hint(format!("did you mean {name}?")),
            None => self,
        }
    }

    /// Makes the error point at this part of the command, unless it already points somewhere.
    pub(crate) fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub(crate) fn without_span(mut self) -> Self {
        self.0.span = None;
        self
    }

    /// Adjusts an error that points into a piece of the command. `start` says where that piece
    /// starts.
    pub(crate) fn in_piece_at(mut self, start: usize) -> Self {
        self.0.span = self.0.span.map(|span| start + span.start..start + span.end);
        self
    }

    /// Puts the file, sheet or cell that is at fault before the message.
    pub(crate) fn within(mut self, place: impl Display) -> Self {
        if self.0.kind == ErrorKind::Failed {
            self.0.message = format!("{place}: {}", self.0.message);
        }
        self
    }

    /// Adds a clause to the message.
    pub(crate) fn followed_by(mut self, clause: impl Display) -> Self {
        self.0.message += &format!("; {clause}");
        self
    }

    /// Puts `FILE:LINE` before the message.
    pub(crate) fn on_line(self, file: &str, line: usize) -> Self {
        self.within(format!("{file}:{line}"))
    }

    pub(crate) fn quoting<'a>(mut self, lines: impl Iterator<Item = &'a str>) -> Self {
        self.0.quoted_lines = lines.map(str::to_owned).collect();
        self
    }

    pub(crate) fn quoted_lines(&self) -> &[String] {
        &self.0.quoted_lines
    }

    pub(crate) fn in_answer_at(mut self, place: Cell) -> Self {
        self.0.place_in_answer = Some(place);
        self
    }

    pub(crate) fn place_in_answer(&self) -> Option<Cell> {
        self.0.place_in_answer
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub(crate) fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    pub(crate) fn span(&self) -> Option<Span> {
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
            io::ErrorKind::BrokenPipe => ErrorKind::ClosedPipe,
            _ => ErrorKind::Failed,
        };

        // The system's number for an error means nothing to a user.
        let text = error.to_string();
        match text.split_once(" (os error") {
            Some((message, _)) => Self::of_kind(kind, message),
            None => Self::of_kind(kind, text),
        }
    }
}
