//! Moves and changes the `col` elements, which hold the widths and the styles of a sheet's columns.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::frame;
use super::job::SheetJob;
use super::lines::Origin;
use crate::base::{Result, Size};
use crate::formats::xlsx::parts::{COLUMN_PADDING, hides, is_zero};
use crate::formats::xml::{Element, Patch};

/// Unless a sheet says otherwise, its columns are this many digits wide.
const USUAL_DIGITS: u32 = 8;
/// These are the pixels of a digit in Excel's default font, and of the padding of a column.
const DIGIT_PIXELS: u32 = 7;
const PADDING_PIXELS: u32 = 5;

/// Describes a column of the saved sheet. Equal neighbours share one element.
#[derive(PartialEq, Default)]
struct Column {
    /// Holds the position of the source's element that describes the column.
    element: Option<usize>,
    /// This is `None` if the column is hidden or shown as its element says.
    is_hidden: Option<bool>,
    new_width: Option<u8>,
    new_style: Option<u32>,
}

pub(super) fn patch_columns(job: &SheetJob, sheet: &Element, patch: &mut Patch) -> Result<()> {
    let mut elements: Vec<&Element> = sheet.listed("cols", "col").collect();
    elements.sort_by_key(|element| element.number("min"));

    // Excel hides a column whose element has no width, so a new element gets the default one.
    let default_width = default_width(sheet);
    let blank_xml = format!(
        "<{}col min=\"1\" max=\"1\" width=\"{default_width}\"/>",
        sheet.prefix()
    );
    let blank = Element::parse(&blank_xml)?;

    let mut xml = String::new();
    for (column, numbers) in
        &(1..=Size::MAX_COLUMNS).chunk_by(|&number| describe(job, number, &elements))
    {
        if let Some((first, last)) = numbers.minmax().into_option()
            && column != Column::default()
        {
            let model = column.element.map_or(&blank, |position| elements[position]);
            xml += &write_run(model, &column, first..=last, default_width);
        }
    }

    if !xml.is_empty() {
        let prefix = sheet.prefix();
        xml = format!("<{prefix}cols>{xml}</{prefix}cols>");
    }

    let mut lists = sheet.children("cols");
    match lists.next() {
        Some(first) => patch.replace(first.outer, xml),
        None if xml.is_empty() => {}
        None => frame::insert_child(sheet, "cols", xml, patch),
    }
    lists.for_each(|other| patch.remove(other));
    Ok(())
}

fn default_width(sheet: &Element) -> f64 {
    let format = sheet.child("sheetFormatPr");
    let stated = format.and_then(|format| format.text("defaultColWidth").parse().ok());
    if let Some(width) = stated.filter(|&width| width > 0.0) {
        return width;
    }

    // Excel rounds the pixels up to a multiple of 8, and stores a width in 256ths of a digit.
    let digits = format
        .and_then(|format| format.number("baseColWidth"))
        .unwrap_or(USUAL_DIGITS);
    let pixels = (digits.min(255) * DIGIT_PIXELS + PADDING_PIXELS).next_multiple_of(8);
    f64::from(pixels * 256 / DIGIT_PIXELS) / 256.0
}

fn write_run(
    model: &Element,
    column: &Column,
    numbers: RangeInclusive<u32>,
    default_width: f64,
) -> String {
    let mut run = Patch::new(model.outer);
    run.set(model, "min", numbers.start());
    run.set(model, "max", numbers.end());

    match column.is_hidden {
        Some(true) => run.set(model, "hidden", 1),
        Some(false) => run.unset(model, "hidden"),
        None => {}
    }
    if let Some(characters) = column.new_width {
        run.set(model, "width", f64::from(characters) + COLUMN_PADDING);
        run.set(model, "customWidth", 1);
        run.unset(model, "bestFit");
    } else if column.is_hidden == Some(false) && is_zero(**model, "width") {
        run.set(model, "width", default_width);
    }
    if let Some(index) = column.new_style {
        run.set(model, "style", index);
    }
    run.finish()
}

/// The elements must be in the order of their columns.
fn describe(job: &SheetJob, number: u32, elements: &[&Element]) -> Column {
    let origin = job.lines.columns.origin(number);
    let element = position_covering(origin.line(), elements);

    // The columns that come in from beyond the edge after a deletion stay hidden.
    let is_inserted = matches!(origin, Origin::Inserted { like } if like < Size::MAX_COLUMNS);
    let has_hidden_model = element.is_some_and(|position| hides(**elements[position], "width"));

    // An inserted column is not hidden just because its model is.
    let mut is_hidden = job.changes.lines.hidden_columns.get(&number).copied();
    if is_inserted && has_hidden_model {
        is_hidden = is_hidden.or(Some(false));
    }

    Column {
        element,
        is_hidden,
        new_width: job.changes.lines.widths.get(&number).copied(),
        new_style: job.column_style_indices.get(&number).copied(),
    }
}

fn position_covering(column: u32, elements: &[&Element]) -> Option<usize> {
    let starts_before = |element: &&Element| element.number("min").unwrap_or(0) <= column;
    let position = elements.partition_point(starts_before).checked_sub(1)?;

    let element = elements[position];
    let last = element.number("max").or(element.number("min"))?;
    (column <= last).then_some(position)
}
