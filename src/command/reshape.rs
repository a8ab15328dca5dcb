//! Commands that change a sheet's shape, or many merges at once.

use super::{Args, Command, Context, Opt, Reply};
use crate::base::phrase::counted;
use crate::base::{Result, Shift, ShiftKind};
use crate::session::Change;
use crate::sheet::{Axis, Cell, Sheet, Size, column_number};

const ACROSS: Opt = Opt::new("--across", "", "merge with the cell to the right instead");

pub(super) const COMMANDS: &[Command] = &[
    Command {
        name: ":fill",
        forms: &["[RANGE]"],
        options: &[],
        summary: "unmerge, copying the value to each cell",
        details: "Dissolves each group that has a cell in the range (default: all) and writes its value into \
                  every former member. Real blanks stay blank.",
        example: ":fill A1:A9",
        run: fill,
    },
    Command {
        name: ":merge-equal",
        forms: &["RANGE"],
        options: &[ACROSS],
        summary: "merge neighbours that hold equal values",
        details: "Merges each cell with the one below when both are in the range and hold the same value.",
        example: ":merge-equal A1:A9",
        run: merge_equal,
    },
    Command {
        name: ":insert",
        forms: &["row|column N [COUNT]"],
        options: &[],
        summary: "insert rows or columns before N",
        details: "The sheet grows. A new cell joins a group when the cells on both sides of the gap are in \
                  it.",
        example: ":insert row 2",
        run: |context, args| shift(context, args, ShiftKind::Insert, "Inserted"),
    },
    Command {
        name: ":delete",
        forms: &["row|column N [COUNT]"],
        options: &[],
        summary: "delete rows or columns from N on",
        details: "The sheet shrinks. A group keeps its value while one member is left.",
        example: ":delete column 3 2",
        run: |context, args| shift(context, args, ShiftKind::Delete, "Deleted"),
    },
    Command {
        name: ":resize",
        forms: &["RxC"],
        options: &[],
        summary: "change the sheet's size",
        details: "Refuses to cut off a value or a merge.",
        example: ":resize 200x10",
        run: resize,
    },
    Command {
        name: ":clear",
        forms: &[""],
        options: &[],
        summary: "empty the sheet",
        details: "",
        example: ":clear",
        run: clear,
    },
];

fn fill(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let range = args
        .optional_range(context.size())?
        .or_else(|| context.session.sheet().used_range())
        .unwrap_or(Cell::A1.into());
    args.end()?;
    let mut sheet = context.session.editor();
    let count = sheet.fill(range)?;
    context.edited(range.first, || {
        format!("Filled {}", counted(count, "group"))
    })
}

fn merge_equal(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let range = args.range(context.size())?;
    args.end()?;
    let mut sheet = context.session.editor();
    let count = sheet.merge_equal(
        range,
        if args.has(&ACROSS) {
            Axis::Column
        } else {
            Axis::Row
        },
    )?;
    context.edited(range.first, || {
        format!("Made {} in {range}", counted(count, "merge"))
    })
}

fn shift(context: &mut Context, args: &mut Args, kind: ShiftKind, done: &str) -> Result<Reply> {
    let axis = args
        .word("row or column")?
        .choice("row|column", &[Axis::Row, Axis::Column])?;
    let place = args.word(&format!("a {}'s number", axis.name()))?;
    let at = column_number(place.text)
        .filter(|_| axis == Axis::Column)
        .map_or_else(|| place.number(), Ok)?;
    let count = args.count()?;
    args.end()?;
    context
        .session
        .shift(Shift {
            kind,
            axis,
            at,
            count,
        })
        .map_err(|error| error.at(place.span()))?;
    context.edited(axis.moved(Cell::A1, at), || {
        format!(
            "{done} {}; the sheet is {}",
            counted(count, axis.name()),
            context.size()
        )
    })
}

fn resize(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let written = args.word("a size such as 100x20")?;
    args.end()?;
    written
        .text
        .parse()
        .and_then(|size: Size| context.session.editor().resize(size))
        .map_err(|error| error.at(written.span()))?;
    context.edited(Cell::A1, || format!("The sheet is {}", context.size()))
}

fn clear(context: &mut Context, args: &mut Args) -> Result<Reply> {
    args.end()?;
    if !context.session.sheet().is_empty() {
        context.session.apply(Change::ReplaceSheet(
            context.session.book().current().id,
            Box::new(Sheet::new(context.size())),
        ));
    }
    context.edited(Cell::A1, || "Cleared the sheet".into())
}
