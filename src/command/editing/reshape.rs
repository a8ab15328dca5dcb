//! Commands that change a sheet's shape, or that change many merges at once.

use crate::base::phrase::counted;
use crate::base::{Axis, Cell, Error, Result, Size};
use crate::command::{Args, Command, Context, Opt, Parameter, Reply};
use crate::formula::Reference;

const DOWN: Opt = Opt::flag(
    "--down",
    "give each blank cell the nearest value above it, and keep the merges",
);

const RIGHT: Opt = Opt::flag(
    "--right",
    "give each blank cell the nearest value to its left, and keep the merges",
);

pub(crate) const FILL: Command = Command {
    name: ":fill",
    forms: &[&[Parameter::RANGE.optional()]],
    options: &[DOWN, RIGHT],
    summary: "unmerge, copying the value to each cell",
    details: ":fill splits each group that has a cell in the range, and writes the group's value \
              into all its cells. Without a range, it acts on the whole sheet. Blank cells that \
              were not merged stay blank.",
    example: ":fill A1:A9",
    run: |context, args| fill(context, args, StaleValues::AreRefused),
};

/// Says what happens if a blank cell would get the old result of a stale formula.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StaleValues {
    AreRefused,
    /// Old journals need this.
    AreCopied,
}

pub(crate) fn fill(
    context: &mut Context,
    args: &mut Args,
    stale_values: StaleValues,
) -> Result<Reply> {
    let target = match context.optional_range(args)? {
        Some(target) => target,
        None => {
            let used = context.session.current_sheet().used_range();
            Reference::new(
                context.session.current_position(),
                used.unwrap_or(Cell::A1.into()),
            )
        }
    };
    let Reference { sheet, range } = target;
    args.end()?;

    if let Some(is_down) = args.yes_or_no(&DOWN, &RIGHT)? {
        let axis = if is_down { Axis::Row } else { Axis::Column };
        if stale_values == StaleValues::AreRefused {
            context
                .session
                .sheet(sheet)
                .check_fills_no_stale_value(range, axis)?;
        }

        let count = context.session.editor(sheet).fill_blanks(range, axis)?;
        return Ok(context.edit_feedback(target.first(), || {
            format!("Filled {} in {range}", counted(count, "blank"))
        }));
    }

    let count = context.session.editor(sheet).fill(range)?;
    Ok(context.edit_feedback(target.first(), || {
        format!("Filled {}", counted(count, "group"))
    }))
}

const ACROSS: Opt = Opt::flag("--across", "merge with the cell to the right instead");
const NESTED: Opt = Opt::flag(
    "--nested",
    "stop where a column to the left, or a row above, changes",
);
const FORCE: Opt = Opt::flag("--force", "merge even if that changes or removes a formula");

pub(crate) const MERGE_EQUAL: Command = Command {
    name: ":merge-equal",
    forms: &[&[Parameter::RANGE]],
    options: &[ACROSS, NESTED, FORCE],
    summary: "merge neighbours that hold equal values",
    details: "Each cell is merged with the cell below it, if both are in the range and hold the \
              same value. Only the first cell of a merge counts in formulas, so the command \
              refuses if a formula's result would change.",
    example: ":merge-equal A1:A9",
    run: merge_equal,
};

fn merge_equal(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let reply = merge_equal_cells(context, args)?;
    if args.has(&FORCE) {
        return Ok(reply);
    }

    // The command fails after its edits, and the caller takes them back.
    if let Some(place) = context.session.first_changed_formula()? {
        let address = context.session.book().address(place);
        let error = Error::new(format!(
            "merging would change the formula in {address} or its result"
        ));
        return Err(error.with_hint(
            "only the first cell of a merge counts in formulas; --force merges anyway",
        ));
    }
    Ok(reply)
}

pub(crate) fn merge_equal_cells(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let target = context.range(args)?;
    let range = target.range;
    args.end()?;
    let axis = if args.has(&ACROSS) {
        Axis::Column
    } else {
        Axis::Row
    };

    let count = context
        .session
        .editor(target.sheet)
        .merge_equal(range, axis, args.has(&NESTED))?;
    Ok(context.edit_feedback(target.first(), || {
        format!("Made {} in {range}", counted(count, "merge"))
    }))
}

pub(crate) const RESIZE: Command = Command {
    name: ":resize",
    forms: &[&[Parameter::other("RxC")]],
    options: &[],
    summary: "change the sheet's size",
    details: "A size that would cut off a value or a merge is refused.",
    example: ":resize 200x10",
    run: resize,
};

fn resize(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let word = args.word("a size such as 100x20")?;
    args.end()?;
    let size: Size = word.text.parse().map_err(|error| word.blame(error))?;

    context
        .session
        .editor(context.session.current_position())
        .resize(size)
        .map_err(|error| word.blame(error))?;
    Ok(context.edit_feedback(context.place_here(Cell::A1), || {
        format!("The sheet is {size}")
    }))
}

pub(crate) const CLEAR: Command = Command {
    name: ":clear",
    forms: &[&[]],
    options: &[],
    summary: "empty the sheet",
    details: ":clear removes all values and merges. The cells keep their styles.",
    example: ":clear",
    run: clear,
};

fn clear(context: &mut Context, args: &mut Args) -> Result<Reply> {
    args.end()?;

    context
        .session
        .editor(context.session.current_position())
        .clear()?;
    Ok(context.edit_feedback(context.place_here(Cell::A1), || {
        "Cleared the sheet".to_owned()
    }))
}
