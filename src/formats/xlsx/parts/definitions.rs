//! Reads a workbook's names, table objects and pivot tables.

use super::{SheetEntry, strings};
use crate::base::{Cell, Range, Result};
use crate::formats::package::Package;
use crate::formats::xml::{Element, Scanner, Xml};
use crate::formula::{Column, DefinedName, Definitions, FILTER_RANGE, Pivot, Table};
use crate::sheet::{Formula, Role};

pub(super) fn read(
    workbook: &Element,
    sheets: &[SheetEntry],
    package: &Package,
) -> Result<Definitions> {
    let mut definitions = Definitions::default();

    let protection = workbook.child("workbookProtection");
    definitions.locks_sheet_list =
        protection.is_some_and(|protection| protection.is_true("lockStructure"));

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

        let is_filter_range =
            |name: &DefinedName| name.name == FILTER_RANGE && name.sheet == entry.name;
        if definitions.names.iter().any(is_filter_range) && is_in_filter_mode(package, part)? {
            definitions.filtered_sheets.push(entry.name.clone());
        }

        for link in package.relationships(part)? {
            match link.kind.as_str() {
                _ if !package.has(&link.part) => {}
                "table" => package.read(&link.part, |root| {
                    definitions.tables.extend(table(root, &entry.name));
                })?,
                "pivotTable" => definitions
                    .pivots
                    .extend(package.read(&link.part, |root| pivot(root, &entry.name))?),
                _ => {}
            }
        }
    }
    Ok(definitions)
}

/// Returns whether a sheet's filter is hiding rows. The sheet says so before its rows.
fn is_in_filter_mode(package: &Package, part: &str) -> Result<bool> {
    let mut is_filtering = false;

    package.in_chunks(part, "row", |mut chunks| {
        let start = chunks.next().transpose()?.unwrap_or_default();
        let mut scanner = Scanner::new(&start);

        while let Some(xml) = scanner.next()? {
            match xml {
                Xml::Open("sheetPr", tag) => is_filtering = tag.is_true("filterMode"),
                Xml::Open("sheetData", _) => break,
                _ => {}
            }
        }
        Ok(())
    })?;
    Ok(is_filtering)
}

/// A filter's column may also be listed only to hide its button.
fn has_condition(filter_column: &Element) -> bool {
    !filter_column.all_children().is_empty()
}

fn range_of(element: &Element) -> Option<Range> {
    Range::parse_stored(&element.text("ref"))
        .filter(|&range| Range::up_to(Cell::LAST).contains_range(range))
}

fn table(root: &Element, sheet: &str) -> Option<Table> {
    let columns = root.listed("tableColumns", "tableColumn").enumerate();
    let columns = columns.map(|(position, column)| Column {
        name: strings::unescape(&column.text("name")).into_owned(),
        origin: Some(position),
        formula: column
            .child("calculatedColumnFormula")
            .and_then(column_formula),
    });

    Some(Table {
        name: root.text("displayName"),
        sheet: sheet.to_owned(),
        range: range_of(root)?,
        has_header: root.number("headerRowCount") != Some(0),
        has_totals: root.number("totalsRowCount").unwrap_or(0) > 0,
        is_filtered: root.listed("autoFilter", "filterColumn").any(has_condition),
        columns: columns.collect(),
        has_lost_header: false,
    })
}

fn column_formula(element: &Element) -> Option<Formula> {
    let text = strings::unescape(&element.content);

    if text.is_empty() {
        None
    } else if element.is_true("array") {
        Some(Formula::new(text, Role::ARRAY_OF_ONE_CELL))
    } else {
        Some(Formula::new(text, Role::Single))
    }
}

fn pivot(root: &Element, sheet: &str) -> Option<Pivot> {
    let location = root.child("location")?;
    let mut range = range_of(location)?;

    // The table's filters stand above its location, with an empty row in between.
    let filter_count = root.listed("pageFields", "pageField").count() as u32;
    let filter_rows = location.number("rowPageCount").unwrap_or(filter_count);
    if filter_rows > 0 {
        let rows_above = filter_rows.saturating_add(1);
        range.first.row = range.first.row.saturating_sub(rows_above).max(1);
    }

    Some(Pivot {
        name: root.text("name"),
        sheet: sheet.to_owned(),
        range: Some(range),
        diagonal: range.diagonal(),
    })
}
