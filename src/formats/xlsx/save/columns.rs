//! Moves and changes the `col` elements, which hold the widths and the styles of a sheet's columns.

use itertools::Itertools;

use super::frame;
use super::job::SheetJob;
use super::lines::Origin;
use crate::base::{Result, Size};
use crate::formats::xlsx::parts::COLUMN_PADDING;
use crate::formats::xml::{Element, Patch};

/// Excel's default width, as a file writes it.
const USUAL_WIDTH: &str = "9.140625";

/// Describes a column of the saved sheet. Equal neighbours share one element.
#[derive(PartialEq, Default)]
struct Column {
    /// Holds the position of the source's element that describes the column.
    element: Option<usize>,
    /// An inserted column is never hidden, even if the column that it is modelled on is.
    is_unhidden: bool,
    new_width: Option<u8>,
    new_style: Option<u32>,
}

pub(super) fn patch_columns(job: &SheetJob, sheet: &Element, patch: &mut Patch) -> Result<()> {
    let mut elements: Vec<&Element> = sheet.listed("cols", "col").collect();
    elements.sort_by_key(|element| element.number("min"));
    let blank_xml = blank_column(sheet);
    let blank = Element::parse(&blank_xml)?;

    let mut xml = String::new();
    for (column, numbers) in
        &(1..=Size::MAX_COLUMNS).chunk_by(|&number| describe(job, number, &elements))
    {
        if let Some((first, last)) = numbers.minmax().into_option()
            && column != Column::default()
        {
            let model = column.element.map_or(&blank, |position| elements[position]);
            xml += &write_run(model, &column, first, last);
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

/// Returns the element for a column that had none. Excel hides a column whose element has no width.
fn blank_column(sheet: &Element) -> String {
    let default = sheet
        .child("sheetFormatPr")
        .and_then(|format| format.get("defaultColWidth"));
    let width = default.filter(|width| width.parse::<f64>().is_ok());

    format!(
        "<{}col min=\"1\" max=\"1\" width=\"{}\"/>",
        sheet.prefix(),
        width.as_deref().unwrap_or(USUAL_WIDTH)
    )
}

fn write_run(model: &Element, column: &Column, first: u32, last: u32) -> String {
    let mut run = Patch::new(model.outer);
    run.set(model, "min", first);
    run.set(model, "max", last);

    if column.is_unhidden {
        run.unset(model, "hidden");
    }
    if let Some(characters) = column.new_width {
        run.set(model, "width", f64::from(characters) + COLUMN_PADDING);
        run.set(model, "customWidth", 1);
        run.unset(model, "bestFit");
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
    Column {
        element,
        is_unhidden: is_inserted
            && element.is_some_and(|position| elements[position].is_true("hidden")),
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
