//! Copying, moving and pasting blocks of cells.

use crate::base::phrase::{counted, excerpt};
use crate::base::{Cell, Offset, Range, Result, Size};
use crate::command::{Args, Command, Context, Opt, Parameter, Reply, note_unlisted_value};
use crate::formats::clipboard;
use crate::formula::{Place, Reference};
use crate::session::Carried;
use crate::sheet::Sheet;

const BLOCK_AND_PLACE: &[Parameter] = &[Parameter::RANGE, Parameter::CELL];

pub(crate) const COPY: Command = Command {
    name: ":copy",
    forms: &[BLOCK_AND_PLACE],
    options: &[],
    summary: "copy a range, with its merges",
    details: "The copy starts at CELL and replaces what is there. Types, styles, formulas, \
              validations, conditional formats, comments and links are copied too. Relative \
              references are adjusted for the new position.",
    example: ":copy A1:C2 A5",
    run: copy,
};

fn copy(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let (source, target) = block_and_place(context, args)?;

    if is_like_records(context.session.sheet(source.sheet), source.range) {
        context.extend_tables_over(target)?;
    }
    copy_cells(context, source, target, Carried::Everything)?;

    note_overwritten(context, target, None);
    Ok(feedback(context, "Copied", source, target, args))
}

/// Formulas alone are more likely totals, and a table object cannot hold merges.
fn is_like_records(sheet: &Sheet, range: Range) -> bool {
    let has_value = sheet
        .used_cells_in(range)
        .any(|cell| sheet.formula(cell).is_none());
    has_value && !sheet.merged_cells().any(|cell| range.contains(cell))
}

pub(crate) fn copy_cells(
    context: &mut Context,
    source: Reference,
    target: Reference,
    carried: Carried,
) -> Result<()> {
    let offset = Offset::between(source.range.first, target.range.first);

    if source.sheet == target.sheet {
        context.session.copy(source, offset, carried)
    } else {
        context
            .session
            .copy_to_sheet(source, target.sheet, offset, carried)
    }
}

pub(crate) const MOVE: Command = Command {
    name: ":move",
    forms: &[BLOCK_AND_PLACE],
    options: &[],
    summary: "move a range, with its merges",
    details: "The moved range starts at CELL and replaces what is there. Formulas that refer to \
              the moved cells are updated.",
    example: ":move 1:2 A4",
    run: |context, args| move_block(context, args, Carried::Everything),
};

/// `carried` says what the cells take along to another sheet.
pub(crate) fn move_block(
    context: &mut Context,
    args: &mut Args,
    carried: Carried,
) -> Result<Reply> {
    let (source, target) = block_and_place(context, args)?;
    let offset = Offset::between(source.range.first, target.range.first);

    if source.sheet == target.sheet {
        context.session.move_block(source, offset)?;
        note_overwritten(context, target, Some(source.range));
    } else {
        context
            .session
            .move_to_sheet(source, target.sheet, offset, carried)?;
        note_overwritten(context, target, None);
    }
    Ok(feedback(context, "Moved", source, target, args))
}

fn feedback(
    context: &Context,
    done: &str,
    source: Reference,
    target: Reference,
    args: &Args,
) -> Reply {
    let book = context.session.book();
    let naming = args.naming();

    context.edit_feedback(target.first(), || {
        let mut cells = naming.range(source.range);
        if source.sheet != target.sheet {
            cells += &format!(" of {}", book.tabs()[source.sheet].name);
        }
        format!("{done} {cells} to {}", naming.range(target.range))
    })
}

/// Reads the cells to take and the cells to replace.
pub(crate) fn block_and_place(
    context: &Context,
    args: &mut Args,
) -> Result<(Reference, Reference)> {
    let source = context.address(args)?;
    let place = args.cell_address(context.session.book())?;
    args.end()?;

    let target = area_from(
        place.range.first,
        source.range.height(),
        source.range.width(),
    )?;
    Ok((
        Reference::new(source.sheet, source.range),
        Reference::new(place.sheet, target),
    ))
}

/// Gives a note about the values that the running command has replaced in a range.
/// The values in `moved` are not lost, so they do not count.
fn note_overwritten(context: &mut Context, target: Reference, moved: Option<Range>) {
    let is_lost =
        |cell: Cell| target.range.contains(cell) && moved.is_none_or(|moved| !moved.contains(cell));
    let session = &context.session;

    let lost: Vec<_> = session
        .overwritten_values(target.sheet)
        .filter(|&(cell, _)| is_lost(cell))
        .collect();
    let Some(&(cell, value)) = lost.iter().min_by_key(|&&(cell, _)| cell) else {
        return;
    };

    let sheet = target.sheet;
    let mut note = format!(
        "overwrote {} in {}",
        excerpt(&value.text()),
        session.book().address(Place { sheet, cell })
    );
    let others = lost.len() - 1;
    if others > 0 {
        note += &format!(", and {}", counted(others, "more value"));
    }
    context.notes.push(note);
}

/// Returns the range of this size that starts at `first`. Fails if the range is beyond the limits
/// of a sheet.
fn area_from(first: Cell, height: usize, width: usize) -> Result<Range> {
    let size = Size::new(
        first.row as usize + height - 1,
        first.column as usize + width - 1,
    )?;
    Ok(Range::spanning(first, size.last_cell()))
}

pub(crate) const PASTE: Command = Command {
    name: ":paste",
    forms: &[&[Parameter::CELL, Parameter::FILE.optional()]],
    options: &[Opt::ENCODING],
    summary: "paste tab-separated rows at a cell",
    details: "The rows come from FILE, or from what you paste next. Cells that you copy in a \
              spreadsheet have this form, and a Markdown table is read too. The sheet grows if \
              needed, and the cells keep their styles.",
    example: ":paste B2 edits.txt",
    run: paste,
};

fn paste(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let first = context.cell(args)?;
    let file = args.file_or_dash();
    args.end()?;

    let pasted = context.read_text(&file, args)?;
    let rows = clipboard::rows(&pasted.name, &pasted.text).map_err(|error| file.blame(error))?;
    let Some(widest_row) = rows.iter().map(Vec::len).max() else {
        return Err(file.error("there is nothing to paste"));
    };

    if clipboard::looks_like_csv(&rows) {
        let name = &pasted.name;
        context.notes.push(format!(
            "{name} has no tabs, so each line went into one cell; :open reads commas and semicolons"
        ));
    }

    let range = area_from(first.cell, rows.len(), widest_row.max(1))?;

    let target = Reference::new(first.sheet, range);
    context.extend_tables_over(target)?;

    let book = context.session.book();
    let epoch = if book.types_values() {
        Some(book.epoch())
    } else {
        None
    };
    context
        .session
        .editor(first.sheet)
        .paste(range, &rows, epoch)?;

    note_overwritten(context, target, None);
    note_unlisted_value(context, target);
    Ok(context.edit_feedback(first, || {
        format!(
            "Pasted {} into {}",
            counted(rows.len(), "row"),
            args.naming().range(range)
        )
    }))
}
