//! `:insert` and `:delete`, for rows and columns.

use super::{Args, Choices, Command, Context, Opt, Parameter, ParameterKind, Reply, Word};
use crate::base::phrase::counted;
use crate::base::{Axis, Cell, Range, Result, Shift, ShiftKind, column_number};
use crate::book::Book;
use crate::formula::{Location, Place, range_left_behind};

const AXES: Choices<Axis> = Choices(&[("row", Axis::Row), ("column", Axis::Column)]);
const SHIFT_FORM: &[Parameter] = &[
    Parameter::choice(&AXES),
    Parameter::new("N", ParameterKind::RowOrColumn),
    Parameter::NUMBER.called("COUNT").optional(),
];

const LIKE: Opt = Opt::new(
    "--like",
    &[Parameter::new("M", ParameterKind::RowOrColumn)],
    "copy the styles, merges, formulas and rules of row or column M, but not its values",
);

pub(super) const INSERT: Command = Command {
    name: ":insert",
    forms: &[SHIFT_FORM],
    options: &[LIKE],
    summary: "insert rows or columns before N",
    details: "The sheet grows. A new cell joins a merged group if the cells on both sides of the \
              gap are in that group. To add an item to a list, use --like: if M is next to the new \
              rows, the totals and the tables that end or start at M grow to include them.",
    example: ":insert row 3 --like 2",
    run: insert,
};

fn insert(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let (shift, place) = read_shift(args, ShiftKind::Insert)?;

    let inserted = match args.option(&LIKE) {
        Some(word) => {
            let model = model_line(context, word, shift.axis)?;
            context.session.insert_like(shift, model)
        }
        None => {
            let note = note_on_totals(context.session.book(), shift);
            context
                .session
                .shift(shift)
                .map(|()| context.notes.extend(note))
        }
    };
    inserted.map_err(|error| place.blame(error))?;

    if !context.mode.uses_first_meanings {
        context.session.fill_calculated_columns(shift)?;
    }
    Ok(feedback(context, "Inserted", shift))
}

fn model_line(context: &Context, word: &Word, axis: Axis) -> Result<u32> {
    let line = line_number(word, axis)?;
    let size = context.size();

    if line == 0 || line > axis.of(size.last_cell()) {
        return Err(word.blame(size.outside(format!("{} {}", axis.name(), word.text))));
    }
    Ok(line)
}

/// Returns a note if the insertion is about to leave the new lines just outside a total's range.
fn note_on_totals(book: &Book, shift: Shift) -> Option<String> {
    let (mut place, range) = total_beside(book, shift)?;
    let axis = shift.axis;

    let model = if axis.of(range.last) < shift.at {
        axis.of(range.last)
    } else {
        axis.of(range.first)
    };
    if place.sheet == book.current_position() {
        place.cell = shift.map(place.cell)?;
    }

    Some(format!(
        "the total in {} covers {}, but not the new {}; to include new {2}s, :undo and insert \
         them with --like {}",
        book.address(place),
        shift.map_range(range)?,
        axis.name(),
        axis.label(model),
    ))
}

fn total_beside(book: &Book, shift: Shift) -> Option<(Place, Range)> {
    for (sheet, tab) in book.tabs().iter().enumerate() {
        for (cell, formula) in tab.sheet.formulas() {
            let location = Location::in_cell(&tab.name, cell);

            if let Some(range) =
                range_left_behind(&formula.text, location, &book.current().name, shift)
            {
                return Some((Place { sheet, cell }, range));
            }
        }
    }
    None
}

pub(super) const DELETE: Command = Command {
    name: ":delete",
    forms: &[SHIFT_FORM],
    options: &[],
    summary: "delete rows or columns, starting at N",
    details: "The sheet shrinks. A merged group keeps its value as long as one of its cells is \
              left.",
    example: ":delete column 3 2",
    run: delete,
};

fn delete(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let (shift, place) = read_shift(args, ShiftKind::Delete)?;

    context
        .session
        .shift(shift)
        .map_err(|error| place.blame(error))?;
    Ok(feedback(context, "Deleted", shift))
}

/// Reads the rows or columns to shift. Also returns the word that names the first of them.
fn read_shift<'a>(args: &mut Args<'a>, kind: ShiftKind) -> Result<(Shift, &'a Word<'a>)> {
    let axis = args.word("row or column")?.choice(&AXES)?;
    let place = args.word(&format!("a {}'s number", axis.name()))?;
    let at = line_number(place, axis)?;
    let count = args.count()?;
    args.end()?;

    let shift = Shift {
        kind,
        axis,
        at,
        count,
    };
    Ok((shift, place))
}

/// A column may be given by its letters or by its number.
fn line_number(word: &Word, axis: Axis) -> Result<u32> {
    match column_number(&word.text) {
        Some(column) if axis == Axis::Column => Ok(column),
        _ => word.number(),
    }
}

fn feedback(context: &Context, done: &str, shift: Shift) -> Reply {
    context.edit_feedback(shift.axis.moved(Cell::A1, shift.at), || {
        let lines = counted(shift.count, shift.axis.name());
        format!("{done} {lines}; the sheet is {}", context.size())
    })
}
