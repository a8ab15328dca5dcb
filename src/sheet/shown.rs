//! Values in the shape that the table formats still use.

use std::sync::Arc;

use crate::base::Result;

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

use super::{CellStyle, Content, Sheet, Text, ValueType, check_length};
use crate::base::Cell;

impl Sheet {
    pub(crate) fn shown(&self, cell: Cell) -> Option<Value> {
        let value = self.value(cell)?;
        let kind = match value.value_type() {
            ValueType::Date => Kind::Date,
            ValueType::Boolean => Kind::Boolean,
            _ => Kind::Number,
        };
        let code = value.format.code().to_owned();
        let format = Arc::new(NumberFormat { kind, code });
        let typed = value.number().map(|number| Typed { number, format });
        Some(Value {
            text: value.text(),
            typed,
        })
    }

    pub(crate) fn put_group(
        &mut self,
        cells: impl IntoIterator<Item = Cell>,
        value: Option<Value>,
    ) {
        let mut cells = cells.into_iter();
        let Some(first) = cells.next() else { return };
        for cell in cells {
            self.builder().merge(first, cell);
        }
        let Some(Value { text, typed }) = value else {
            return;
        };
        match typed {
            None => self.builder().set(first, &text),
            Some(typed) if typed.format.kind == Kind::Boolean => {
                self.builder()
                    .put(first, Content::Boolean(typed.number != 0.0), None);
            }
            Some(typed) => {
                let style =
                    CellStyle::with_format(crate::base::NumberFormat::new(&typed.format.code));
                self.builder()
                    .put(first, Content::written_number(typed.number, &text), style);
            }
        }
    }
}
