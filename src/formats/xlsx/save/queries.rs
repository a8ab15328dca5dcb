//! Keeps a query's list of fields in step with its table. A table that a query fills has such a
//! second list of its columns.

use super::new_package::NewPackage;
use crate::base::Result;
use crate::formats::xml::{Element, Patch};

/// Updates the query of a table whose columns have been inserted or deleted.
pub(super) fn follow_columns(table_part: &str, parts: &mut NewPackage) -> Result<()> {
    let links = parts.package.relationships(table_part)?;
    let Some(query) = links.iter().find(|link| link.kind == "queryTable") else {
        return Ok(());
    };

    let text = parts.text(table_part)?;
    let table = Element::parse(&text)?;
    let columns: Vec<&Element> = table.listed("tableColumns", "tableColumn").collect();

    let mut field_ids = Vec::new();
    parts.patch(&query.part, |root, patch| {
        if let Some(refresh) = root.child("queryTableRefresh") {
            field_ids = patch_fields(refresh, &columns, patch);
        }
        Ok(())
    })?;

    parts.patch(table_part, |root, patch| {
        for (column, field_id) in root.listed("tableColumns", "tableColumn").zip(field_ids) {
            if column.get("queryTableFieldId").is_none() {
                patch.set(column, "uniqueName", column.text("id"));
                patch.set(column, "queryTableFieldId", field_id);
            }
        }
        Ok(())
    })
}

/// Gives the query a field for each column, in their order, and returns the fields' ids.
fn patch_fields(refresh: &Element, columns: &[&Element], patch: &mut Patch) -> Vec<u32> {
    let Some(list) = refresh.child("queryTableFields") else {
        return Vec::new();
    };
    let prefix = list.prefix();
    let mut next_id = refresh.number("nextId").unwrap_or(1);

    let mut ids = Vec::new();
    let mut fields = String::new();
    let mut are_bound = Vec::new();
    for column in columns {
        let column_id = column.text("id");
        let old = list
            .all_children()
            .iter()
            .find(|field| field.text("tableColumnId") == column_id);

        if let Some(field) = old {
            ids.push(field.number("id").unwrap_or(0));
            fields += field.outer;
        } else {
            ids.push(next_id);
            fields += &format!(
                "<{prefix}queryTableField id=\"{next_id}\" dataBound=\"0\" tableColumnId=\"{column_id}\"/>"
            );
            next_id = next_id.saturating_add(1);
        }
        are_bound.push(old.is_some_and(|field| field.text("dataBound") != "0"));
    }

    let count = columns.len();
    patch.replace(
        list.outer,
        format!("<{prefix}queryTableFields count=\"{count}\">{fields}</{prefix}queryTableFields>"),
    );
    patch.set(refresh, "nextId", next_id);
    patch.set(
        refresh,
        "unboundColumnsLeft",
        are_bound.iter().take_while(|&&is_bound| !is_bound).count(),
    );
    patch.set(
        refresh,
        "unboundColumnsRight",
        are_bound
            .iter()
            .rev()
            .take_while(|&&is_bound| !is_bound)
            .count(),
    );
    ids
}
