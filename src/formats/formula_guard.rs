//! Keeps a spreadsheet program from running a field of a CSV file as a formula.

use std::borrow::Cow;

use crate::base::Notes;
use crate::base::phrase::{counted, excerpt};
use crate::numbers::fields::{self, Conventions, Meaning};

/// These characters may stand before or after a number's digits.
const UNITS: [char; 8] = ['%', '$', '€', '£', '¥', '₩', ' ', '\u{a0}'];

pub(super) struct FormulaGuard {
    allows_formulas: bool,
    count: usize,
    example: Option<String>,
}

impl FormulaGuard {
    pub(super) fn new(allows_formulas: bool) -> Self {
        Self {
            allows_formulas,
            count: 0,
            example: None,
        }
    }

    pub(super) fn guarded<'a>(&mut self, field: &'a str) -> Cow<'a, str> {
        if self.allows_formulas || !would_run(field) {
            return field.into();
        }

        self.count += 1;
        self.example.get_or_insert_with(|| excerpt(field));
        format!("'{field}").into()
    }

    /// Adds a note if any field was guarded.
    pub(super) fn finish(self, notes: &mut Notes) {
        if let Some(example) = self.example {
            let values = counted(self.count, "value");
            notes.push(format!(
                "put ' before {values} that a spreadsheet would run as a formula, such as \
                 {example}; --allow-formulas turns this off"
            ));
        }
    }
}

/// Returns whether a spreadsheet program would take this field for a formula.
pub(super) fn would_run(field: &str) -> bool {
    match field.strip_prefix(['+', '-']) {
        Some(unsigned) => !unsigned.is_empty() && !is_number(unsigned) && !counts_as_number(field),
        None => field.starts_with(['=', '@', '\t', '\r']),
    }
}

fn is_number(unsigned: &str) -> bool {
    let digits = unsigned.trim_matches(UNITS).replace([',', '.'], "");
    digits.starts_with(|first: char| first.is_ascii_digit()) && digits.parse::<f64>().is_ok()
}

fn counts_as_number(field: &str) -> bool {
    fields::meaning_of(field, Conventions::UNKNOWN) != Meaning::Text
}
