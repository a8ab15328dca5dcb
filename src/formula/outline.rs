//! Takes a formula apart into its references and the rest, so that two formulas can be compared
//! although rows have moved or a sheet has been renamed.

use super::tokens::{self, Sheets, Target};
use crate::base::Range;

pub(crate) struct Outline {
    /// The formula's text, with the same mark in place of each reference.
    pub(crate) skeleton: String,
    pub(crate) references: Vec<WrittenReference>,
}

pub(crate) struct WrittenReference {
    /// This is `None` for a reference to the formula's own sheet.
    pub(crate) sheet: Option<String>,
    /// This is `None` for `#REF!`.
    pub(crate) range: Option<Range>,
}

impl Outline {
    pub(crate) fn of(formula: &str) -> Self {
        let mut skeleton = String::new();
        let mut references = Vec::new();
        let mut end = 0;

        for token in tokens::tokens(formula) {
            let range = match token.target {
                Target::Area(area) => Some(area.range()),
                Target::RefError => None,
                _ => continue,
            };
            let sheet = match token.sheets {
                None => None,
                Some(Sheets {
                    first,
                    last: None,
                    is_external: false,
                }) => Some(first.into_owned()),
                // A run of sheets and a link to another workbook are compared as they are written.
                Some(_) => continue,
            };

            skeleton += &formula[end..token.span.start];
            skeleton.push('\0');
            end = token.span.end;
            references.push(WrittenReference { sheet, range });
        }

        skeleton += &formula[end..];
        Self {
            skeleton,
            references,
        }
    }
}
