//! Keeps each table object in step with its cells: its columns must be those of its header.

use super::parts::Parts;
use super::{SheetJob, queries};
use crate::base::{Cell, Error, Notes, Result};
use crate::formats::table::package::Relationship;
use crate::formats::table::xlsx::strings;
use crate::formats::table::xml::{Element, Patch, escape_attribute};
use crate::formula::Table;
use crate::sheet::{Content, Sheet};

/// Returns the ids of the links to the tables that are deleted.
pub(super) fn patch_all(
    job: &mut SheetJob,
    parts: &mut Parts,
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
            check_unsliced(&name, &link, parts)?;
        }

        match table {
            Some(table) => {
                parts.patch(&link.part, |root, patch| {
                    job.mover().move_all(root, patch);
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

/// A slicer names a column of its table.
fn check_unsliced(name: &str, link: &Relationship, parts: &Parts) -> Result<()> {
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
            return Err(error.with_hint(":undo that, and clear them instead"));
        }
    }
    Ok(())
}

fn patch_columns<'a>(
    table: &'a Table,
    root: &Element,
    job: &mut SheetJob<'a>,
    patch: &mut Patch,
    notes: &mut Notes,
) {
    let Some(list) = root.child("tableColumns") else {
        return;
    };
    let old: Vec<&Element> = list.children("tableColumn").collect();
    let mut last_id = old
        .iter()
        .filter_map(|column| column.number("id"))
        .max()
        .unwrap_or(0);

    // A new column goes after this.
    let mut previous = old.first().map(|first| &first.outer[..0]);
    for (line, column) in table.range.columns().zip(&table.columns) {
        let name = strings::escape(&column.name).replace('\n', "_x000a_");
        let mut is_renamed = true;

        if let Some(&element) = column.origin.and_then(|position| old.get(position)) {
            is_renamed = strings::unescape(&element.text("name")) != column.name;
            if is_renamed {
                patch.set(element, "name", name);
            }

            let total = Cell::new(table.range.last.row, line);
            if table.has_totals && job.changes.cells.contains(&total) {
                patch_total(element, &job.tab.sheet, total, patch);
            }
            previous = Some(element.outer);
        } else if let Some(previous) = previous {
            last_id = last_id.saturating_add(1);
            let name = escape_attribute(&name);
            patch.insert_after(
                previous,
                format!(
                    "<{}tableColumn id=\"{last_id}\" name=\"{name}\"/>",
                    list.prefix()
                ),
            );
        }

        let header = Cell::new(table.range.first.row, line);
        if table.has_header && (is_renamed || job.changes.cells.contains(&header)) {
            write_header(table, header, &column.name, job, notes);
        }
    }

    for (position, element) in old.iter().enumerate() {
        if table
            .columns
            .iter()
            .all(|column| column.origin != Some(position))
        {
            patch.remove(element);
        }
    }
    if table.columns.len() != old.len() {
        patch.set(list, "count", table.columns.len());
    }
    if !table.has_totals && root.number("totalsRowCount").unwrap_or(0) > 0 {
        patch.unset(root, "totalsRowCount");
    }
}

fn write_header<'a>(
    table: &Table,
    cell: Cell,
    name: &'a str,
    job: &mut SheetJob<'a>,
    notes: &mut Notes,
) {
    if job.tab.sheet.value(cell).is_none() {
        let table = &table.name;
        notes.push(format!(
            "{cell} is saved as {name}, since a header of the table {table} cannot be empty"
        ));
    }

    job.changes.cells.insert(cell);
    job.headers.insert(cell, name);
}

/// The table repeats the label that stands in its totals row.
fn patch_total(column: &Element, sheet: &Sheet, cell: Cell, patch: &mut Patch) {
    match (sheet.content(cell), sheet.text(cell)) {
        (Some(Content::Formula(_)), _) => return patch.unset(column, "totalsRowLabel"),
        (_, Some(label)) => patch.set(column, "totalsRowLabel", strings::escape(&label)),
        (_, None) => patch.unset(column, "totalsRowLabel"),
    }

    patch.unset(column, "totalsRowFunction");
    if let Some(formula) = column.child("totalsRowFormula") {
        patch.remove(formula);
    }
}
