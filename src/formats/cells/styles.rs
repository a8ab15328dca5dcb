//! Reads and writes the `style` lines, which came with version 2.

use std::io::Write;

use foldhash::HashMap;
use itertools::Itertools;

use super::{Tokens, quoted};
use crate::base::phrase::excerpt;
use crate::base::{Axis, Cell, Range, Result, bail, interrupt, memory};
use crate::numbers::NumberFormat;
use crate::numbers::number_format::Epoch;
use crate::sheet::{CellStyle, Group, LineStyles, Sheet};

pub(super) fn write(line_styles: &LineStyles, sheet: &Sheet, out: &mut dyn Write) -> Result<()> {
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

    let mut by_style: HashMap<&CellStyle, Vec<Cell>> = HashMap::default();
    for (cell, style) in sheet.styles() {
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
    let epoch = match style.format().epoch() {
        Epoch::From1900 => "",
        Epoch::From1904 => " from-1904",
    };
    format!(
        "style {} {}{epoch}",
        style.index(),
        quoted(style.format().code())
    )
}

pub(super) fn read(tokens: &mut Tokens, sheet: &mut Sheet) -> Result<()> {
    let index = tokens.number("the style's index")?;
    let mut format = NumberFormat::new(&tokens.text("a number format")?);
    if tokens.take("from-1904") {
        format = format.in_epoch(Epoch::From1904);
    }
    let style = CellStyle::new(index, format.into());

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
