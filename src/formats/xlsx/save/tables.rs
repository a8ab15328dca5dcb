//! Keeps each table object in step with its cells. A table's columns must match its header.

use super::job::SheetJob;
use super::new_package::NewPackage;
use super::{queries, totals};
use crate::base::{Cell, Error, Notes, Result};
use crate::formats::package::Relationship;
use crate::formats::xlsx::parts::strings;
use crate::formats::xml::{Element, Patch};
use crate::formula::{Column, MoveList, Table};

/// Patches the sheet's tables. Returns the ids of the links to the tables that were deleted.
pub(super) fn patch_all(
    job: &mut SheetJob,
    parts: &mut NewPackage,
    notes: &mut Notes,
) -> Result<Vec<String>> {
    let mut removed = Vec::new();

    for link in parts.package.relationships(&job.part)? {
        if link.kind != "table" || !parts.package.has(&link.part) {
            continue;
        }

        let name = parts
            .package
            .read(&link.part, |root| root.text("displayName"))?;
        let table = job.definitions.table(&name);
        let Some(original) = parts.outline.definitions.table(&name) else {
            continue;
        };

        let columns = table
            .map(|table| table.columns.as_slice())
            .unwrap_or_default();
        let kept_count = columns
            .iter()
            .filter(|column| column.origin.is_some())
            .count();
        if kept_count < original.columns.len() {
            check_has_no_slicer(&name, &link, parts)?;
        }

        match table {
            Some(table) => {
                parts.patch(&link.part, |root, patch| {
                    job.mover().move_all(root, patch)?;
                    if table.range != original.range {
                        patch.set(root, "ref", table.range);
                    }
                    match_columns(table, root, patch);
                    Ok(())
                })?;
                parts.patch(&link.part, |root, patch| {
                    patch_columns(table, root, job, patch, notes);
                    Ok(())
                })?;
                if kept_count < original.columns.len().max(columns.len()) {
                    queries::follow_columns(&link.part, parts)?;
                }
            }
            None => {
                parts.cut(&job.part, &link)?;
                removed.push(link.id);
            }
        }
    }
    Ok(removed)
}

/// Refuses to delete columns from a table that has a slicer, because a slicer names one of the
/// columns.
fn check_has_no_slicer(name: &str, link: &Relationship, parts: &NewPackage) -> Result<()> {
    let id = parts.package.read(&link.part, |root| root.text("id"))?;

    for cache in parts
        .outline
        .links
        .iter()
        .filter(|link| link.kind == "slicerCache")
    {
        if parts
            .text(&cache.part)?
            .contains(&format!(" tableId=\"{id}\""))
        {
            let error = Error::new(format!(
                "columns were deleted from the table {name}, which has a slicer"
            ));
            return Err(error.with_hint("use :undo, and clear the columns instead"));
        }
    }
    Ok(())
}

/// Adds and removes `tableColumn` elements until the part has one for each column of the table.
fn match_columns(table: &Table, root: &Element, patch: &mut Patch) {
    let Some(list) = root.child("tableColumns") else {
        return;
    };
    let old: Vec<&Element> = list.children("tableColumn").collect();
    let Some(first) = old.first() else {
        return;
    };

    let ids = old.iter().filter_map(|column| column.number("id"));
    let mut last_id = ids.max().unwrap_or(0);
    // This starts as the empty text before the first element.
    let mut previous = &first.outer[..0];
    for column in &table.columns {
        match column.origin.and_then(|position| old.get(position)) {
            Some(element) => previous = element.outer,
            None => {
                last_id = last_id.saturating_add(1);
                let prefix = list.prefix();
                patch.insert_after(previous, format!("<{prefix}tableColumn id=\"{last_id}\"/>"));
            }
        }
    }

    for (position, element) in old.iter().enumerate() {
        let mut origins = table.columns.iter().map(|column| column.origin);
        if !origins.any(|origin| origin == Some(position)) {
            patch.remove(element);
        }
    }
    if table.columns.len() != old.len() {
        patch.set(list, "count", table.columns.len());
    }
}

/// Brings the name, the formula and the total of each column up to date. The elements must match
/// the columns.
fn patch_columns(
    table: &Table,
    root: &Element,
    job: &mut SheetJob,
    patch: &mut Patch,
    notes: &mut Notes,
) {
    let elements = root.listed("tableColumns", "tableColumn");

    for (element, (line, column)) in elements.zip(table.range.columns().zip(&table.columns)) {
        let is_renamed = strings::unescape(&element.text("name")) != column.name;
        if is_renamed {
            let name = strings::escape(&column.name).replace('\n', "_x000a_");
            patch.set(element, "name", name);
        }

        let header = Cell::new(table.range.first.row, line);
        if table.has_header && (is_renamed || job.changes.cells.contains(&header)) {
            write_header(table, header, &column.name, job, notes);
        }

        move_formulas(element, column, table, job.move_list, patch);
        if table.has_totals {
            let total = Cell::new(table.range.last.row, line);
            totals::patch_total(element, table, &column.name, total, job, patch);
        }
    }

    if !table.has_totals && root.number("totalsRowCount").unwrap_or(0) > 0 {
        patch.unset(root, "totalsRowCount");
    }
}

/// Moves the references in the formulas that a `tableColumn` element stores.
fn move_formulas(
    element: &Element,
    column: &Column,
    table: &Table,
    move_list: MoveList,
    patch: &mut Patch,
) {
    if let Some(stored) = element.child("calculatedColumnFormula")
        && let Some(formula) = &column.formula
        && strings::unescape(&stored.content) != formula.text.as_str()
    {
        patch.set_content(stored, &strings::escape(&formula.text));
    }

    if let Some(stored) = element.child("totalsRowFormula") {
        patch.set_content(
            stored,
            &move_list.formula_in_table(&stored.content, &table.name),
        );
    }
}

fn write_header(table: &Table, cell: Cell, name: &str, job: &mut SheetJob, notes: &mut Notes) {
    if job.tab.sheet.value(cell).is_none() {
        let table = &table.name;
        notes.push(format!(
            "{cell} is saved as {name}, since a header of the table {table} cannot be empty"
        ));
    }

    job.changes.cells.insert(cell);
    job.table_labels.insert(cell, name.into());
}
