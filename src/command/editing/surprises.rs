//! The notes for a typed formula whose result is right, but is not what people expect.

use crate::base::phrase::excerpt;
use crate::base::{Cell, spelling};
use crate::book::Book;
use crate::formula::{
    Place, Reference, TypedFormula, Use, UseKind, function_names, text_to_number,
};
use crate::numbers::{NumberFormat, typed};
use crate::sheet::{Sheet, Value, ValueType};

/// The formula must have been entered into this range, and calculated.
pub(crate) fn notes_for(book: &Book, target: Reference, formula: &TypedFormula) -> Vec<String> {
    let uses = uses_over(book, target);
    let uses_of = |kind| uses.iter().filter(move |one| one.kind == kind);

    let mut notes = Vec::new();
    notes.extend(
        formula
            .unknown_functions
            .iter()
            .find_map(|name| suggestion(name)),
    );
    notes.extend(uses_of(UseKind::Numbers).find_map(|one| skipped_number(book, one)));

    let mut with_labels = uses_of(UseKind::Search).chain(uses_of(UseKind::Values));
    notes.extend(with_labels.find_map(|one| merged_label(book, one)));
    notes
}

/// Returns what a formula reads when it fills a range. The copies read everything from what the
/// first copy reads to what the last copy reads.
fn uses_over(book: &Book, Reference { sheet, range }: Reference) -> Vec<Use> {
    let uses_in = |cell| book.uses_in(Place::new(sheet, book.sheet(sheet).first(cell)));

    let mut uses = uses_in(range.first);
    if range.last != range.first {
        for (first, last) in uses.iter_mut().zip(uses_in(range.last)) {
            if first.function == last.function && first.reference.sheet == last.reference.sheet {
                first.reference.range = first.reference.range.including(last.reference.range.last);
            }
        }
    }
    uses
}

fn suggestion(unknown: &str) -> Option<String> {
    let known = spelling::likeliest(unknown, function_names())?;
    Some(format!(
        "cellsh does not know the function {unknown}; did you mean {known}?"
    ))
}

fn skipped_number(book: &Book, used: &Use) -> Option<String> {
    let Reference {
        sheet: position,
        range,
    } = used.reference;
    let sheet = &book.tabs()[position].sheet;

    let cell = sheet
        .used_cells_in(range)
        .find(|&cell| is_text_like_a_number(sheet, cell))?;
    let text = sheet.text(cell)?;
    let address = book.address(Place {
        sheet: position,
        cell,
    });

    let way_out = if sheet.formula(cell).is_some() {
        "put VALUE(…) around its formula to make it a number"
    } else if typed::parse(&text, NumberFormat::standard(), book.epoch()).is_some() {
        ":enter makes it a number"
    } else {
        "to count it, :enter it in a form such as 1200.5 or 2026-03-04"
    };
    Some(format!(
        "{} skips {address}, because {} is text; {way_out}",
        used.function,
        excerpt(&text)
    ))
}

fn is_text_like_a_number(sheet: &Sheet, cell: Cell) -> bool {
    let Some(value) = sheet.saved_content(cell).and_then(|_| sheet.value(cell)) else {
        return false;
    };
    if value.value_type() != ValueType::Text || value.counted_number().is_some() {
        return false;
    }

    let text = value.text();
    typed::is_ambiguous(&text) || text_to_number(&text, value.format.epoch()).is_some()
}

fn merged_label(book: &Book, used: &Use) -> Option<String> {
    let Reference {
        sheet: position,
        range,
    } = used.reference;
    let sheet = &book.tabs()[position].sheet;

    // A title that is merged across a table does not matter to a search down its columns.
    let is_in_one_row = range.height() == 1 && range.width() > 1;
    let is_across = is_in_one_row || used.function == "HLOOKUP";
    let is_label = |value: Value| used.kind == UseKind::Search || value.counted_number().is_none();
    let continues_a_label = |&cell: &Cell| {
        let before = if is_across { cell.left() } else { cell.above() };
        sheet.size().contains(before)
            && sheet.first(before) == sheet.first(cell)
            && sheet.value(cell).is_some_and(is_label)
    };
    let cell = sheet.first(sheet.used_cells_in(range).find(continues_a_label)?);

    Some(format!(
        "{} at {} is a merged label, and {} counts only the merge's first {}; :summary --by counts \
         every row, and :fill writes the label into every cell",
        excerpt(&sheet.text(cell)?),
        book.address(Place {
            sheet: position,
            cell
        }),
        used.function,
        if is_across { "column" } else { "row" },
    ))
}
