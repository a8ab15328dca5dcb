//! What a group holds: its text and, when it came from a workbook, the number behind it.

use std::sync::Arc;

use crate::base::phrase::grouped;
use crate::base::{Result, bail};

/// Short texts are stored inline and long ones are shared, so a copy never allocates.
pub(crate) type Text = smol_str::SmolStr;

const MAX_CHARACTERS: u32 = 32_767;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Value {
    /// Never empty.
    pub(crate) text: Text,
    pub(crate) typed: Option<Typed>,
}

/// A stored number. Dates count days as Excel's 1900 system does; booleans are 0 and 1.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Typed {
    pub(crate) number: f64,
    pub(crate) format: Arc<NumberFormat>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct NumberFormat {
    pub(crate) kind: Kind,
    /// An Excel format code, such as `0.0%`.
    pub(crate) code: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Number,
    Date,
    Boolean,
}

impl Value {
    /// The value that shows `text`; the empty text is no value.
    pub(crate) fn new(text: &str, typed: Option<Typed>) -> Result<Option<Self>> {
        check_length(text)?;
        Ok((!text.is_empty()).then(|| Self {
            text: text.into(),
            typed,
        }))
    }
}

impl Kind {
    pub(crate) const ALL: [Self; 3] = [Self::Number, Self::Date, Self::Boolean];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Date => "date",
            Self::Boolean => "boolean",
        }
    }
}

#[inline]
pub(crate) fn check_length(text: &str) -> Result<()> {
    let most = MAX_CHARACTERS as usize;
    if text.len() > most && text.chars().count() > most {
        bail!(
            "past the limit of {} characters in a value",
            grouped(MAX_CHARACTERS)
        );
    }
    Ok(())
}
