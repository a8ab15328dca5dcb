//! Reads a workbook's names, table objects and pivot tables.

use super::{SheetEntry, parse_area, strings};
use crate::base::{Cell, Range, Result};
use crate::formats::table::package::Package;
use crate::formats::table::xml::Element;
use crate::formula::{Column, DefinedName, Definitions, Pivot, Table};

pub(super) fn read(
    workbook: &Element,
    sheets: &[SheetEntry],
    package: &Package,
) -> Result<Definitions> {
    let mut definitions = Definitions::default();

    for name in workbook.listed("definedNames", "definedName") {
        let sheet = name
            .number("localSheetId")
            .and_then(|position| sheets.get(position as usize));
        definitions.names.push(DefinedName {
            name: name.text("name"),
            sheet: sheet.map(|entry| entry.name.clone()).unwrap_or_default(),
            formula: name.content.to_string(),
        });
    }

    for entry in sheets {
        let Some(part) = &entry.part else {
            continue;
        };

        for link in package.relationships(part)? {
            match link.kind.as_str() {
                _ if !package.has(&link.part) => {}
                "table" => definitions
                    .tables
                    .extend(package.read(&link.part, |root| table(root, &entry.name))?),
                "pivotTable" => definitions
                    .pivots
                    .extend(package.read(&link.part, |root| pivot(root, &entry.name))?),
                _ => {}
            }
        }
    }
    Ok(definitions)
}

fn range_of(element: &Element) -> Option<Range> {
    parse_area(&element.text("ref")).filter(|&range| Range::up_to(Cell::LAST).contains_range(range))
}

fn table(root: &Element, sheet: &str) -> Option<Table> {
    let columns = root.listed("tableColumns", "tableColumn").enumerate();
    let columns = columns.map(|(position, column)| Column {
        name: strings::unescape(&column.text("name")).into_owned(),
        origin: Some(position),
    });

    Some(Table {
        name: root.text("displayName"),
        sheet: sheet.to_owned(),
        range: range_of(root)?,
        has_header: root.number("headerRowCount") != Some(0),
        has_totals: root.number("totalsRowCount").unwrap_or(0) > 0,
        columns: columns.collect(),
        is_beheaded: false,
    })
}

fn pivot(root: &Element, sheet: &str) -> Option<Pivot> {
    let range = range_of(root.child("location")?)?;

    Some(Pivot {
        name: root.text("name"),
        sheet: sheet.to_owned(),
        range: Some(range),
        diagonal: range.diagonal(),
    })
}
