//! `:insert` and `:delete`, for rows and columns.

use foldhash::HashSet;
use itertools::Itertools;

use crate::base::phrase::counted;
use crate::base::{Axis, Cell, Range, Result, RowSet, Shift, ShiftKind, bail, column_number};
use crate::book::Book;
use crate::command::{
    Address, Args, Choices, Command, Context, Form, Opt, Parameter, ParameterKind, Reply, WHERE,
    Word,
};
use crate::formula::{Location, Place, Reference, RowRules, is_same_name, range_left_behind};
use crate::report::{self, Table};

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

pub(crate) const INSERT: Command = Command {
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
    let sheet = context.session.current_position();
    let shift = insert_lines(context, args)?;
    context.session.fill_calculated_columns(sheet, shift)?;
    Ok(feedback(context, sheet, "Inserted", shift))
}

pub(crate) fn insert_lines(context: &mut Context, args: &mut Args) -> Result<Shift> {
    let axis = args.word("row or column")?.choice(&AXES)?;
    let (shift, place) = read_shift(args, axis, ShiftKind::Insert)?;

    let sheet = context.session.current_position();
    let inserted = match args.option(&LIKE) {
        Some(word) => {
            let model = model_line(context, word, shift.axis)?;
            context.session.insert_like(sheet, shift, model)
        }
        None => {
            let note = note_on_totals(context.session.book(), shift);
            context
                .session
                .shift(sheet, shift)
                .map(|()| context.notes.extend(note))
        }
    };
    inserted.map_err(|error| place.blame(error))?;
    Ok(shift)
}

fn model_line(context: &Context, word: &Word, axis: Axis) -> Result<u32> {
    let line = line_number(word, axis)?;
    let size = context.session.current_sheet().size();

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

pub(crate) const DELETE: Command = Command {
    name: ":delete",
    forms: &[SHIFT_FORM, &[Parameter::choice(&AXES), Parameter::RANGE]],
    options: &[WHERE],
    summary: "delete rows or columns",
    details: "The sheet shrinks. A merged group keeps its value as long as one of its cells is \
              left. A RANGE such as 2:9 or B:D names several rows or columns. With --where, only \
              those of the rows are deleted for which the condition is true.",
    example: ":delete row 2:9 --where 'A=\"Subtotal\"'",
    run: |context, args| delete(context, args, RowRules::AsMeant),
};

pub(crate) fn delete(context: &mut Context, args: &mut Args, rules: RowRules) -> Result<Reply> {
    let axis = args.word("row or column")?.choice(&AXES)?;
    if axis == Axis::Column {
        args.none_of(&[WHERE], "to rows")?;
    }

    let (sheet, shift, place) = match args.remaining().first() {
        Some(word) if is_range(context, word) => {
            let (sheet, shift) = read_lines(context, args, axis)?;
            (sheet, shift, word)
        }
        None if let Some(word) = args.option(&WHERE)
            && let Some(rows) = rows_of_named_table(context, word, rules)? =>
        {
            (context.session.current_position(), rows, word)
        }
        _ => {
            let (shift, word) = read_shift(args, axis, ShiftKind::Delete)?;
            (context.session.current_position(), shift, word)
        }
    };
    if args.has(&WHERE) {
        return delete_picked_rows(context, args, sheet, shift, place, rules);
    }

    context
        .session
        .shift(sheet, shift)
        .map_err(|error| place.blame(error))?;
    Ok(feedback(context, sheet, "Deleted", shift))
}

/// A condition that names columns needs no range.
fn rows_of_named_table(
    context: &Context,
    condition: &Word,
    rules: RowRules,
) -> Result<Option<Shift>> {
    let whole = Reference::new(
        context.session.current_position(),
        context.session.current_sheet().size().range(),
    );

    Ok(context
        .table_named_in(condition, rules, whole)?
        .map(|table| Shift {
            kind: ShiftKind::Delete,
            axis: Axis::Row,
            at: table.range.first.row,
            count: table.range.height() as u32,
        }))
}

/// Returns whether a word is a range or a name, and not one row or column.
fn is_range(context: &Context, word: &Word) -> bool {
    let is_column = column_number(&word.text)
        .is_some_and(|column| column <= context.session.current_sheet().size().last_cell().column);
    let mut names = context.session.book().usable_names();

    word.text.contains([':', '!'])
        || (!is_column && names.any(|name| is_same_name(name, &word.text)))
}

/// Reads a range, and returns its sheet with the deletion of its rows or columns.
fn read_lines(context: &Context, args: &mut Args, axis: Axis) -> Result<(usize, Shift)> {
    let Address { sheet, range, form } = context.address(args)?;
    args.end()?;

    if form == Form::WholeLines(axis.other()) {
        bail!(
            "this range names whole {}s, not {}s",
            axis.other().name(),
            axis.name()
        );
    }
    let shift = Shift {
        kind: ShiftKind::Delete,
        axis,
        at: axis.of(range.first),
        count: axis.of(range.last) - axis.of(range.first) + 1,
    };
    Ok((sheet, shift))
}

fn delete_picked_rows(
    context: &mut Context,
    args: &Args,
    sheet: usize,
    among: Shift,
    place: &Word,
    rules: RowRules,
) -> Result<Reply> {
    let size = context.session.sheet(sheet).size();
    if among.at == 0 || among.at.saturating_add(among.count - 1) > size.last_cell().row {
        return Err(place.blame(size.outside("one of these rows".to_owned())));
    }

    let picked = context.rows_picked_by(rules, args, sheet, among.lines())?;
    let Some(rows) = picked.and_then(RowSet::new) else {
        return Ok(context.feedback_on(sheet, None, || {
            "Deleted 0 rows, because the condition is true for none".to_owned()
        }));
    };

    let tested = Reference::new(sheet, Axis::Row.lines(among.lines()));
    if let Some(condition) = args.option(&WHERE)
        && let Some(table) = context.table_named_in(condition, rules, tested)?
    {
        keep_group_labels(context, sheet, table, &rows)?;
    }

    context.session.remove_rows(sheet, &rows)?;
    let first = Place::new(sheet, Cell::new(rows.rows()[0], 1));
    Ok(context.edit_feedback(first, || {
        format!(
            "Deleted {}; the sheet is {}",
            counted(rows.rows().len(), "row"),
            context.session.sheet(sheet).size()
        )
    }))
}

/// A report may have a label only in the first row of its group. If that row is about to be deleted,
/// the group's first remaining row gets the label. Otherwise the remaining rows would seem to belong
/// to the group above.
fn keep_group_labels(
    context: &mut Context,
    sheet: usize,
    table: Table,
    deleted: &RowSet,
) -> Result<()> {
    let is_deleted = |cell: Cell| deleted.map_row(cell.row).is_none();
    let labels_above = report::labels_above(context.session.sheet(sheet), table)?;

    let mut editor = context.session.editor(sheet);
    let mut kept_labels = HashSet::default();
    for (blank, label) in labels_above.into_iter().sorted() {
        let loses_its_label = is_deleted(label) && !is_deleted(blank);
        if !loses_its_label || kept_labels.contains(&label) {
            continue;
        }
        if let Some(cause) = editor.sheet().stale_cause(label) {
            bail!("{blank} needs the label in {label}, which is stale: it has {cause}");
        }

        editor.repeat_value(editor.sheet().first(label), editor.sheet().first(blank));
        kept_labels.insert(label);
    }
    Ok(())
}

/// Reads the rows or columns to shift. Also returns the word that names the first of them.
fn read_shift<'a>(
    args: &mut Args<'a>,
    axis: Axis,
    kind: ShiftKind,
) -> Result<(Shift, &'a Word<'a>)> {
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

fn feedback(context: &Context, sheet: usize, done: &str, shift: Shift) -> Reply {
    let first = Place::new(sheet, shift.axis.moved(Cell::A1, shift.at));

    context.edit_feedback(first, || {
        let lines = counted(shift.count, shift.axis.name());
        format!(
            "{done} {lines}; the sheet is {}",
            context.session.sheet(sheet).size()
        )
    })
}
