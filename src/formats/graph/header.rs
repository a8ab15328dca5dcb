//! Finds an edge list's header among its edges and any title above it.

use std::borrow::Cow;

/// These lists hold the usual names of each column, with the most likely name first.
pub(super) const FROM_NAMES: &[&str] = &["source", "from", "src", "origin"];
pub(super) const TO_NAMES: &[&str] = &["target", "to", "dst", "destination"];
pub(super) const WEIGHT_NAMES: &[&str] = &["weight", "cost", "time", "distance", "length"];

const MOST_TITLE_ROWS: usize = 5;

/// One of the first rows of the list.
pub(super) struct SampleRow<'a> {
    pub(super) line: usize,
    pub(super) fields: Vec<Cow<'a, str>>,
}

/// Returns the header's position in the sample. `has_header` holds the user's answer, if the user
/// gave one.
pub(super) fn find(sample: &[SampleRow], has_header: Option<bool>) -> Option<usize> {
    if has_header == Some(false) {
        return None;
    }

    let mut candidates = (0..sample.len()).take(MOST_TITLE_ROWS + 1);
    match candidates.find(|&position| is_header(sample, position)) {
        None if has_header == Some(true) => sample.iter().position(|row| row.fields.len() > 1),
        found => found,
    }
}

/// Returns whether a row looks like a header, and nothing above it looks like an edge.
fn is_header(sample: &[SampleRow], position: usize) -> bool {
    let row = &sample[position];
    let has_usual_names = row.has_usual_names();
    let below = &sample[position + 1..];
    let heads_numbers = row.is_text_above_numbers(below) || row.is_text_above_bad_weights(below);
    if !has_usual_names && !heads_numbers {
        return false;
    }

    sample[..position].iter().all(|title| {
        title.fields.len() != row.fields.len() || (has_usual_names && !title.has_number())
    })
}

impl SampleRow<'_> {
    /// Returns the column with the first of these names that the row has, in any letter case.
    pub(super) fn column_named(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| {
            let mut fields = self.fields.iter();
            fields.position(|field| field.eq_ignore_ascii_case(name))
        })
    }

    fn has_number(&self) -> bool {
        self.fields.iter().any(|field| is_number(field))
    }

    pub(super) fn has_number_in(&self, column: usize) -> bool {
        self.fields
            .get(column)
            .is_some_and(|field| is_number(field))
    }

    /// Returns whether the row names both ends, or a weight. One node that is called `source` does
    /// not make a header.
    fn has_usual_names(&self) -> bool {
        let from = self.column_named(FROM_NAMES);
        let to = self.column_named(TO_NAMES);
        let weight = self.column_named(WEIGHT_NAMES);

        let names_both_ends = from.is_some() && to.is_some();
        let names_weight = weight.is_some_and(|column| column >= 2);
        (names_both_ends || names_weight) && !self.has_number()
    }

    fn is_text_above_numbers(&self, below: &[Self]) -> bool {
        let Some(next) = below.first() else {
            return false;
        };
        if next.fields.len() > self.fields.len() {
            return false;
        }

        self.fields.iter().enumerate().any(|(column, field)| {
            let is_text = !field.is_empty() && !is_number(field);
            is_text && below.iter().all(|row| row.has_number_in(column))
        })
    }

    /// Returns whether this row has text above weights that only look wrong. A weight such as
    /// `2:00` or `5 km` is an error in its own row, not in the header.
    fn is_text_above_bad_weights(&self, below: &[Self]) -> bool {
        let as_wide = below.iter().filter(|row| row.fields.len() == 3);
        let mut weights = as_wide.map(|row| &row.fields[2]);

        self.fields.len() == 3 && !self.has_number() && weights.any(|weight| has_digit(weight))
    }
}

fn is_number(field: &str) -> bool {
    // A digit is required, because Rust would also read `inf` and `NaN` as numbers.
    has_digit(field) && field.replace(',', ".").parse::<f64>().is_ok()
}

fn has_digit(field: &str) -> bool {
    field.contains(|character: char| character.is_ascii_digit())
}
