//! Reads the values that a workbook stores for its links to other workbooks.

use std::collections::BTreeSet;

use super::strings;
use crate::base::{Cell, ErrorKind, Notes, Result};
use crate::formats::draft::Draft;
use crate::formats::package::{Package, Relationship};
use crate::formats::refusals::damaged;
use crate::formats::xml::Element;
use crate::formula::{LinkedName, LinkedSheet, Links};
use crate::sheet::Content;

pub(super) fn read(
    workbook: &Element,
    relationships: &[Relationship],
    package: &Package,
) -> Result<Links> {
    let mut links = Links::default();

    for (number, reference) in (1..).zip(workbook.listed("externalReferences", "externalReference"))
    {
        let id = reference.text("id");
        let Some(relationship) = relationships
            .iter()
            .find(|relationship| relationship.id == id)
        else {
            continue;
        };

        // A damaged link is no reason to refuse the workbook. Its formulas only become stale.
        let outcome = package.read(&relationship.part, |root| {
            read_link(root, number, &mut links)
        });
        if let Err(error) = outcome.flatten()
            && error.kind() == ErrorKind::Interrupted
        {
            return Err(error);
        }
    }
    Ok(links)
}

fn read_link(root: &Element, workbook: usize, links: &mut Links) -> Result<()> {
    let Some(book) = root.child("externalBook") else {
        return Ok(());
    };

    let names = book.listed("definedNames", "definedName");
    links.names.extend(
        names
            .filter(|name| name.number("sheetId").is_none())
            .map(|name| LinkedName {
                workbook,
                name: name.text("name"),
                formula: name.text("refersTo"),
            }),
    );

    let sheet_names = Vec::from_iter(book.listed("sheetNames", "sheetName"));
    for data in book.listed("sheetDataSet", "sheetData") {
        if let Some(name) = data
            .number("sheetId")
            .and_then(|position| sheet_names.get(position as usize))
        {
            links
                .sheets
                .push(read_sheet(data, workbook, name.text("val"))?);
        }
    }
    Ok(())
}

fn read_sheet(data: &Element, workbook: usize, name: String) -> Result<LinkedSheet> {
    let mut draft = Draft::new(&name);
    let mut blank_cells = BTreeSet::new();

    for element in data.children("row").flat_map(|row| row.children("cell")) {
        let cell = Cell::parse(&element.text("r"))
            .ok_or_else(|| damaged("a linked cell has no address"))?;

        match element.child("v") {
            Some(value) => {
                draft.put(cell, content_of(&element.text("t"), &value.content)?, None)?
            }
            None => _ = blank_cells.insert(cell),
        }
    }

    Ok(LinkedSheet {
        workbook,
        name,
        values: draft.into_sheet(&mut Notes::default())?,
        blank_cells,
        is_lost: data.is_true("refreshError") && data.child("row").is_none(),
    })
}

fn content_of(kind: &str, value: &str) -> Result<Content> {
    match kind {
        "" | "n" if let Ok(number) = value.trim().parse() => Ok(Content::number(number)),
        "b" => Ok(Content::Boolean(!matches!(value, "0" | "false"))),
        "e" => Ok(Content::Error(value.into())),
        "str" => Ok(Content::Label(strings::unescape(value).into())),
        _ => Err(damaged("a linked cell has an unknown type")),
    }
}
