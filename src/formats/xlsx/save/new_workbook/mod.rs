//! Prepares a new workbook. It starts as a blank template with the right sheets, and the sheets are
//! then saved into it like any other edits.

mod names;
mod sheets;
mod template;

use std::iter;

use foldhash::HashSet;

use crate::base::phrase::excerpt;
use crate::base::{Error, Notes, Result, memory};
use crate::book::{Book, Source};
use crate::formula::Definitions;
use crate::numbers::number_format::Epoch;

/// The approximate memory that a cell needs for its copy, and while it is being saved.
const CELL_BYTES: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Formulas {
    AsValues,
    Kept,
}

/// Returns the template, and the sheets as the new workbook must have them.
pub(super) fn prepare(
    book: &Book,
    origin: Option<&Source>,
    formulas: Formulas,
    notes: &mut Notes,
) -> Result<(Source, Book)> {
    let cells: usize = book.tabs().iter().map(|tab| tab.sheet.cells_in_use()).sum();
    memory::require(cells * CELL_BYTES)?;

    // A workbook must have an active sheet, and that sheet cannot be hidden.
    let mut candidates = iter::once(book.current()).chain(book.tabs());
    let active = candidates
        .find(|tab| !tab.is_hidden)
        .unwrap_or(book.current());
    let definitions = names::worth_keeping(book, origin);

    let mut new = Book::default();
    let mut taken_names = HashSet::default();
    for tab in book.tabs() {
        let name = names::allowed_sheet_name(&tab.name, &mut taken_names);
        if name != tab.name {
            notes.push(note_on_new_name(&tab.name, &name, book, formulas)?);
        }
        notes.extend(sheets::note_on_ambiguous(&tab.sheet));

        let mut sheet = sheets::prepare(&tab.sheet, formulas)?;
        sheets::fit_annotations(&mut sheet, |formula| {
            names::is_self_contained(formula, book, &definitions)
        });
        new.push(&name, sheet).is_hidden = tab.is_hidden && tab.id != active.id;
    }
    new.switch_to(book.position_of(active.id));

    let bytes = template::write(&new, &definitions, origin)?;
    Ok((
        Source::new(bytes, Epoch::From1900, Definitions::default()),
        new,
    ))
}

/// Fails if formulas may refer to the old name.
fn note_on_new_name(old: &str, new: &str, book: &Book, formulas: Formulas) -> Result<String> {
    let old = excerpt(old);

    if formulas == Formulas::Kept && book.has_formulas() {
        let error = Error::new(format!("xlsx does not allow the name {old}"));
        return Err(error.with_hint("change it with :sheet --rename, so that formulas follow"));
    }
    Ok(format!(
        "the sheet {old} is called {} in xlsx, which does not allow its name",
        excerpt(new)
    ))
}
