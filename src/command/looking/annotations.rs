//! Tells the user about a cell's comment, link and drop-down list.

use itertools::Itertools;

use crate::base::phrase::{excerpt, some_of};
use crate::book::Book;
use crate::command::Context;
use crate::formula::{Place, Reference};
use crate::sheet::{Text, Value};

const MOST_CHOICES_LISTED: usize = 50;
const MOST_CHOICES_IN_NOTE: usize = 8;
/// After a larger edit, only this many of the first cells are compared with their lists.
const MOST_CELLS_CHECKED: usize = 1000;

/// Returns a heading and a text for each annotation of a cell.
pub(crate) fn describe_annotations(book: &Book, place: Place) -> Vec<[String; 2]> {
    let sheet = book.sheet(place.sheet);
    let first = sheet.first(place.cell);
    let mut rows = Vec::new();

    if let Some(comment) = sheet.comment(first) {
        rows.push(["Comment".to_owned(), comment.text.to_string()]);
    }
    if let Some(link) = sheet.link(first) {
        rows.push(["Link".to_owned(), link.destination()]);
    }
    if let Some(choices) = book.choices(place) {
        let choices = choices.into_iter().map(String::from);
        rows.push(["Choices".to_owned(), some_of(choices, MOST_CHOICES_LISTED)]);
    }
    rows
}

/// Gives a note about the first cell of an edited range whose value is not in its drop-down list.
pub(crate) fn note_unlisted_value(context: &mut Context, edited: Reference) {
    let book = context.session.book();
    let sheet = book.sheet(edited.sheet);
    if !sheet.rules().iter().any(|rule| rule.is_list) {
        return;
    }

    let firsts = sheet
        .used_cells_in(edited.range)
        .map(|cell| sheet.first(cell))
        .dedup();
    for cell in firsts.take(MOST_CELLS_CHECKED) {
        if sheet.formula(cell).is_none()
            && let Some(value) = sheet.value(cell)
            && let Some(choices) = book.choices(Place::new(edited.sheet, cell))
            && !is_among(value, &choices)
        {
            let text = value.text();
            let choices = some_of(choices.into_iter().map(String::from), MOST_CHOICES_IN_NOTE);
            context.notes.push(format!(
                "{} is not in the list of {cell}, which has {choices}",
                excerpt(&text)
            ));
            return;
        }
    }
}

/// Returns whether a value is one of the choices, in any letter case. A list may spell a number
/// without the cell's format.
fn is_among(value: Value, choices: &[Text]) -> bool {
    let spellings = [value.text(), value.raw_text()].map(|text| text.to_lowercase());
    choices
        .iter()
        .any(|choice| spellings.contains(&choice.to_lowercase()))
}
