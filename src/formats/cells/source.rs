//! Reads and writes the lines that hold the source workbook, and the moves since it was read.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use itertools::Itertools;

use super::updated_source::UpdatedSource;
use super::{Tokens, quoted};
use crate::base::{
    Axis, Cell, Error, Offset, Range, Result, RowSet, Shift, ShiftKind, bail, interrupt,
};
use crate::book::{Book, Provenance};
use crate::formats::table;
use crate::formula::Move;
use crate::sheet::{Look, Placement, RowOrder};

const BYTES_PER_LINE: usize = 768;

pub(super) fn write(
    book: &Book,
    updated: Option<&UpdatedSource>,
    out: &mut dyn Write,
) -> Result<()> {
    let (Some(source), Some(provenance)) = (&book.source, &book.provenance) else {
        return Ok(());
    };

    let (bytes, moves) = match updated {
        Some(updated) => (updated.bytes.as_slice(), [].as_slice()),
        None => (source.bytes(), source.moves()),
    };

    let chunks = bytes.chunks(BYTES_PER_LINE);
    writeln!(
        out,
        "source {} {}",
        quoted(&provenance.file_name),
        chunks.len()
    )?;
    for chunk in chunks {
        interrupt::check()?;
        writeln!(out, "{}", STANDARD.encode(chunk))?;
    }

    write_moves(moves, out)
}

pub(super) fn write_moves(moves: &[Move], out: &mut dyn Write) -> Result<()> {
    for words in moves.iter().filter_map(describe) {
        writeln!(out, "move {words}")?;
    }
    Ok(())
}

/// Returns `None` for a move that is never recorded.
fn describe(step: &Move) -> Option<String> {
    let (words, names): (String, Vec<&String>) = match step {
        Move::Shift { sheet, shift, like } => {
            let mut words = shift_words(*shift);
            if let Some(model) = like {
                words += &format!(" like {model}");
            }
            (words, vec![sheet])
        }
        Move::Block {
            sheet,
            range,
            offset,
        } => (
            format!("block {range} {}", offset.place(range.first)),
            vec![sheet],
        ),
        Move::Copy {
            sheet,
            range,
            offset,
        } => (
            format!("copy {range} {}", offset.place(range.first)),
            vec![sheet],
        ),
        Move::Transfer {
            sheet,
            range,
            to_sheet,
            offset,
        } => (
            format!("transfer {range} {}", offset.place(range.first)),
            vec![sheet, to_sheet],
        ),
        Move::RemoveRows { sheet, rows } => (removal_words(rows), vec![sheet]),
        Move::Sort { sheet, order } => (
            format!("sort {} {}", order.range, order.new_rows.iter().join(" ")),
            vec![sheet],
        ),
        Move::RenameSheet { sheet, name } => ("rename-sheet".into(), vec![sheet, name]),
        Move::DeleteSheet {
            sheet,
            before,
            after,
        } => ("delete-sheet".into(), vec![sheet, before, after]),
        Move::CopySheet(_) => return None,
        Move::DeleteTable { table } => ("delete-table".into(), vec![table]),
        Move::ExtendTable {
            sheet,
            table,
            range,
            last_row,
        } => (
            format!("extend-table {range} {last_row}"),
            vec![sheet, table],
        ),
        Move::RenameColumns { table, names } => {
            let pairs = names.iter().flat_map(|(old, new)| [old, new]);
            (
                "rename-columns".into(),
                [table].into_iter().chain(pairs).collect(),
            )
        }
    };

    Some(
        names
            .into_iter()
            .fold(words, |line, name| line + " " + &quoted(name)),
    )
}

pub(super) fn shift_words(shift: Shift) -> String {
    let kind = match shift.kind {
        ShiftKind::Insert => "insert",
        ShiftKind::Delete => "delete",
    };
    format!("{kind} {} {} {}", shift.axis.name(), shift.at, shift.count)
}

pub(super) fn removal_words(rows: &RowSet) -> String {
    let rows = rows.rows();
    format!("remove-rows {} {}", rows.len(), rows.iter().join(" "))
}

/// Reads the rest of a `source` line, and the lines of Base64 that follow it. Returns the look of
/// each of the workbook's styles.
pub(super) fn read<'a>(
    tokens: &mut Tokens,
    mut next_line: impl FnMut() -> Result<&'a str>,
    book: &mut Book,
) -> Result<Vec<Look>> {
    let file_name = tokens.text("the workbook's name")?;
    let line_count: usize = tokens.number("a number of lines")?;

    let mut bytes = Vec::new();
    for _ in 0..line_count {
        let decoded = STANDARD.decode_vec(next_line()?.trim(), &mut bytes);
        decoded.map_err(|_| Error::new("expected Base64"))?;
    }

    let (source, looks) = table::source_of(bytes)?;
    book.source = Some(source);
    book.provenance = Some(Provenance { file_name });
    Ok(looks)
}

pub(super) fn read_move(tokens: &mut Tokens, book: &mut Book) -> Result<()> {
    let Some(source) = &mut book.source else {
        bail!("a move needs a source line before it");
    };

    let step = match tokens.word() {
        Some("insert") => shift(ShiftKind::Insert, tokens)?,
        Some("delete") => shift(ShiftKind::Delete, tokens)?,
        Some("block") => {
            let (range, offset) = range_and_offset(tokens)?;
            let sheet = name(tokens)?;
            Move::Block {
                sheet,
                range,
                offset,
            }
        }
        Some("copy") => {
            let (range, offset) = range_and_offset(tokens)?;
            let sheet = name(tokens)?;
            Move::Copy {
                sheet,
                range,
                offset,
            }
        }
        Some("transfer") => {
            let (range, offset) = range_and_offset(tokens)?;
            Move::Transfer {
                sheet: name(tokens)?,
                range,
                to_sheet: name(tokens)?,
                offset,
            }
        }
        Some("remove-rows") => Move::RemoveRows {
            rows: read_rows(tokens)?,
            sheet: name(tokens)?,
        },
        Some("sort") => sort(tokens)?,
        Some("rename-sheet") => Move::RenameSheet {
            sheet: name(tokens)?,
            name: name(tokens)?,
        },
        Some("delete-sheet") => Move::DeleteSheet {
            sheet: name(tokens)?,
            before: name(tokens)?,
            after: name(tokens)?,
        },
        Some("delete-table") => Move::DeleteTable {
            table: name(tokens)?,
        },
        Some("extend-table") => extension(tokens)?,
        Some("rename-columns") => {
            let table = name(tokens)?;
            let mut names = Vec::new();
            while !tokens.is_done() {
                names.push((name(tokens)?, name(tokens)?));
            }
            Move::RenameColumns { table, names }
        }
        _ => bail!("this is not a known kind of move"),
    };

    source.push_move(step);
    Ok(())
}

fn name(tokens: &mut Tokens) -> Result<String> {
    tokens.text("a name")
}

pub(super) fn range(tokens: &mut Tokens) -> Result<Range> {
    match tokens.word().and_then(Range::parse) {
        Some(range) if Range::up_to(Cell::LAST).contains_range(range) => Ok(range),
        _ => bail!("expected a range"),
    }
}

fn range_and_offset(tokens: &mut Tokens) -> Result<(Range, Offset)> {
    let cells = range(tokens)?;
    let target = range(tokens)?;

    Ok((cells, Offset::between(cells.first, target.first)))
}

pub(super) fn read_rows(tokens: &mut Tokens) -> Result<RowSet> {
    let count: usize = tokens.number("a count")?;

    let mut rows = Vec::new();
    for _ in 0..count {
        let row = tokens.number("a row")?;
        if !(1..=Cell::LAST.row).contains(&row) {
            bail!("no sheet has a row {row}");
        }
        rows.push(row);
    }

    match RowSet::new(rows) {
        Some(rows) => Ok(rows),
        None => bail!("expected at least one row"),
    }
}

fn sort(tokens: &mut Tokens) -> Result<Move> {
    let range = range(tokens)?;

    let new_rows = range.rows().map(|_| tokens.number("a row"));
    let new_rows: Vec<u32> = new_rows.collect::<Result<_>>()?;
    if !new_rows.iter().copied().sorted().eq(range.rows()) {
        bail!("expected each row of {range} once");
    }

    Ok(Move::Sort {
        order: RowOrder { range, new_rows },
        sheet: name(tokens)?,
    })
}

fn extension(tokens: &mut Tokens) -> Result<Move> {
    let range = range(tokens)?;
    let last_row = line_number(tokens, Axis::Row, "the new last row")?;
    if last_row <= range.last.row {
        bail!("expected a row below {range}");
    }

    Ok(Move::ExtendTable {
        range,
        last_row,
        sheet: name(tokens)?,
        table: name(tokens)?,
    })
}

fn shift(kind: ShiftKind, tokens: &mut Tokens) -> Result<Move> {
    let shift = read_shift(kind, tokens)?;

    let mut like = None;
    if kind == ShiftKind::Insert && tokens.take("like") {
        like = Some(line_number(tokens, shift.axis, "the model")?);
    }
    Ok(Move::Shift {
        shift,
        like,
        sheet: name(tokens)?,
    })
}

pub(super) fn read_shift(kind: ShiftKind, tokens: &mut Tokens) -> Result<Shift> {
    let Some(axis) = tokens.axis() else {
        bail!("expected row or column");
    };

    Ok(Shift {
        kind,
        axis,
        at: line_number(tokens, axis, "the first")?,
        count: line_number(tokens, axis, "a count")?,
    })
}

fn line_number(tokens: &mut Tokens, axis: Axis, what: &str) -> Result<u32> {
    let number = tokens.number(what)?;
    if !(1..=axis.of(Cell::LAST)).contains(&number) {
        bail!("no sheet has such {}s", axis.name());
    }
    Ok(number)
}
