//! Reads and writes the `style` lines, which came with version 2, and the `width` lines of version
//! 3.

use std::io::Write;

use foldhash::HashMap;
use itertools::Itertools;

use super::{Tokens, look_changes, quoted};
use crate::base::phrase::excerpt;
use crate::base::{Axis, Cell, Range, Result, bail, interrupt, memory};
use crate::numbers::NumberFormat;
use crate::numbers::number_format::Epoch;
use crate::sheet::{CellStyle, Group, LineStyles, Sheet, Width, Widths};

pub(super) fn write_lines(line_styles: &LineStyles, out: &mut dyn Write) -> Result<()> {
    for axis in Axis::BOTH {
        for run in line_styles.along(axis) {
            let (first, last) = run.lines.clone().into_inner();
            writeln!(
                out,
                "{} {} {first} {last}",
                heading(&run.value),
                axis.name()
            )?;
        }
    }
    Ok(())
}

/// The cells must be in reading order.
pub(super) fn write<'a>(
    styles: impl Iterator<Item = (Cell, &'a CellStyle)>,
    out: &mut dyn Write,
) -> Result<()> {
    let mut by_style: HashMap<&CellStyle, Vec<Cell>> = HashMap::default();
    for (cell, style) in styles {
        by_style.entry(style).or_default().push(cell);
    }
    for (style, cells) in by_style.into_iter().sorted_by_key(|(_, cells)| cells[0]) {
        interrupt::check()?;
        let rectangles = Group { cells }.rectangles();
        writeln!(out, "{} {}", heading(style), rectangles.iter().format(" "))?;
    }
    Ok(())
}

fn heading(style: &CellStyle) -> String {
    let format = style.format();
    let mut heading = format!("style {} {}", style.index(), quoted(format.code()));

    if format.epoch() == Epoch::From1904 {
        heading += " from-1904";
    }
    if format.is_chosen() {
        heading += " chosen";
    }
    heading + &look_changes::words(style.changes())
}

pub(super) fn read(tokens: &mut Tokens, sheet: &mut Sheet) -> Result<()> {
    let style = read_style(tokens)?;

    if let Some(axis) = tokens.axis() {
        sheet.builder().style_lines(axis, tokens.lines()?, style);
        return Ok(());
    }

    while let Some(written) = tokens.word() {
        // An insertion may have pushed styles beyond the last row or column, where nothing shows.
        let Some(range) = Range::parse(written) else {
            bail!("{} is not a cell or a range", excerpt(written));
        };
        let Some(range) = range.overlap(Range::up_to(Cell::LAST)) else {
            continue;
        };

        memory::require(range.cell_count() * size_of::<CellStyle>())?;
        for cell in range.cells() {
            interrupt::check()?;
            sheet.builder().restyle(cell, style.clone());
        }
    }
    Ok(())
}

fn read_style(tokens: &mut Tokens) -> Result<CellStyle> {
    let index = tokens.number("the style's index")?;
    let code = tokens.text("a number format")?;

    let epoch = if tokens.take("from-1904") {
        Epoch::From1904
    } else {
        Epoch::From1900
    };
    let format = if tokens.take("chosen") {
        NumberFormat::chosen(&code)
    } else {
        NumberFormat::new(&code)
    };

    let style = CellStyle::new(index, format.in_epoch(epoch).into());
    Ok(style.with_changes(look_changes::read(tokens)?))
}

pub(super) fn write_widths(widths: &Widths, out: &mut dyn Write) -> Result<()> {
    for run in widths.along(Axis::Column) {
        let (first, last) = run.lines.clone().into_inner();
        let chosen = if run.value.is_chosen { " chosen" } else { "" };

        writeln!(out, "width {first} {last} {}{chosen}", run.value.characters)?;
    }
    Ok(())
}

pub(super) fn read_width(tokens: &mut Tokens, sheet: &mut Sheet) -> Result<()> {
    let columns = tokens.lines()?;
    let width = Width {
        characters: tokens.number("a width of up to 255 characters")?,
        is_chosen: tokens.take("chosen"),
    };

    sheet.builder().put_width(columns, width);
    Ok(())
}
