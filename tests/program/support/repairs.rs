//! Checks a saved workbook for the known causes of Excel's repair dialog.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::package::Parts;
use super::xml::Node;

/// The schema's order for those children of a sheet and of a workbook that cellsh adds or changes.
const ORDERS: [(&str, &str); 2] = [
    (
        "worksheet",
        "dimension sheetViews cols sheetData sheetProtection autoFilter sortState mergeCells \
         conditionalFormatting dataValidations hyperlinks pageMargins rowBreaks drawing tableParts extLst",
    ),
    (
        "workbook",
        "workbookPr bookViews sheets definedNames calcPr extLst",
    ),
];
/// These lists must not be empty, and any `count` of theirs must be right.
const LISTS: &str = "cellXfs cols dataValidations definedNames extLst hyperlinks mergeCells \
                     rowBreaks singleXmlCells sparklines tableColumns tableParts";

/// A row and a column, both counted from 1.
type Place = (u32, u32);
type Trees<'a> = BTreeMap<&'a str, Node>;

pub(crate) fn assert_needs_no_repair(parts: &Parts) {
    let mut trees = Trees::new();
    for (name, xml) in parts {
        let is_barred = |character: char| character < ' ' && !"\t\n\r".contains(character);
        assert!(
            name.ends_with(".png") || !xml.contains(is_barred),
            "{name} has a control character"
        );

        // A part such as the macros is not XML.
        let root = if xml.starts_with('<') {
            Node::parse(xml)
        } else {
            Node::default()
        };
        trees.insert(name, root);
    }

    for (name, root) in &trees {
        check_order(root);
        check_lists(root);
        check_links(name, root, &trees);

        if root.name == "worksheet" {
            check_cells(root);
            check_merges(root);
            for table in linked(name, "table", &trees) {
                check_table(table, root, &trees);
            }
        }
    }
}

fn check_order(root: &Node) {
    let Some((_, order)) = ORDERS.iter().find(|(name, _)| *name == root.name) else {
        return;
    };

    let rank = |child: &Node| order.split_whitespace().position(|name| name == child.name);
    let ranks = root.children.iter().filter_map(rank);
    assert!(
        ranks.is_sorted(),
        "the children of a {} are out of order",
        root.name
    );
}

fn check_lists(root: &Node) {
    for list in LISTS.split_whitespace().flat_map(|name| root.named(name)) {
        let length = list.children.len();
        assert_ne!(length, 0, "{} is empty", list.name);

        if let Some(count) = list.get("count") {
            assert_eq!(count, length.to_string(), "the count of {}", list.name);
        }
    }
}

fn check_links(name: &str, root: &Node, trees: &Trees) {
    for link in root.named("Relationship") {
        if link.get("TargetMode").is_none() {
            let target = target_of(name, link);
            assert!(
                trees.contains_key(target.as_str()),
                "{name} links to the missing {target}"
            );
        }
    }

    for entry in root.named("Override") {
        let part = &entry.get("PartName").unwrap()[1..];
        assert!(
            trees.contains_key(part),
            "the missing {part} has a content type"
        );
    }
}

/// `listing` is the name of the `.rels` part that holds the link.
fn target_of(listing: &str, link: &Node) -> String {
    let (folder, _) = listing.split_once("_rels/").unwrap();
    let path = format!("{folder}{}", link.get("Target").unwrap());

    let mut steps = Vec::new();
    for step in path.split('/') {
        match step {
            ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

fn linked<'a>(owner: &str, kind: &str, trees: &'a Trees) -> Vec<&'a Node> {
    let (folder, file) = owner.rsplit_once('/').unwrap();
    let listing = format!("{folder}/_rels/{file}.rels");
    let links = trees
        .get(listing.as_str())
        .into_iter()
        .flat_map(|root| &root.children);

    links
        .filter(|link| link.get("Type").unwrap().ends_with(&format!("/{kind}")))
        .map(|link| &trees[target_of(&listing, link).as_str()])
        .collect()
}

fn place_of(address: &str) -> Place {
    let digits = address.trim_start_matches(char::is_alphabetic);
    let letters = address[..address.len() - digits.len()].bytes();

    let column = letters.fold(0, |number, letter| {
        number * 26 + u32::from(letter - b'A' + 1)
    });
    (digits.parse().unwrap(), column)
}

fn corners_of(range: &str) -> (Place, Place) {
    let (first, last) = range.split_once(':').unwrap_or((range, range));
    (place_of(first), place_of(last))
}

fn check_cells(sheet: &Node) {
    let rows = sheet
        .named("row")
        .into_iter()
        .filter_map(|row| row.get("r"));
    let row_numbers = rows.map(|number| number.parse::<u32>().unwrap());
    assert!(
        row_numbers.is_sorted_by(|a, b| a < b),
        "rows are out of order"
    );

    let places = sheet
        .named("c")
        .into_iter()
        .filter_map(|cell| cell.get("r"))
        .map(place_of);
    assert!(places.is_sorted_by(|a, b| a < b), "cells are out of order");

    let mut known_formulas = BTreeSet::new();
    for formula in sheet.named("f") {
        match formula.get("si") {
            Some(index) if formula.text.is_empty() => {
                assert!(
                    known_formulas.contains(index),
                    "a shared formula has lost its first cell"
                );
            }
            index => known_formulas.extend(index),
        }
    }
}

fn check_merges(sheet: &Node) {
    let mut merged = BTreeSet::new();

    for merge in sheet.named("mergeCell") {
        let (first, last) = corners_of(merge.get("ref").unwrap());
        for place in (first.0..=last.0).cartesian_product(first.1..=last.1) {
            assert!(merged.insert(place), "two merges overlap at {place:?}");
        }
    }
}

fn check_table(table: &Node, sheet: &Node, trees: &Trees) {
    let (first, last) = corners_of(table.get("ref").unwrap());
    let columns = table.named("tableColumn");
    assert_eq!(
        columns.len() as u32,
        last.1 - first.1 + 1,
        "a table's width"
    );

    let cells = sheet.named("c");
    let cell_at = |place: Place| {
        cells
            .iter()
            .find(|cell| cell.get("r").map(place_of) == Some(place))
    };
    if table.get("headerRowCount") == Some("0") {
        return;
    }
    for (number, column) in (first.1..).zip(columns) {
        let header = cell_at((first.0, number)).and_then(|cell| text_of(cell, trees));
        assert_eq!(header.as_deref(), column.get("name"), "a table's header");

        if table.get("totalsRowCount").is_some() {
            let formulas = cell_at((last.0, number)).map(|cell| cell.named("f"));
            check_total(column, formulas.unwrap_or_default().pop());
        }
    }
}

/// Returns `None` for a cell that does not hold text.
fn text_of(cell: &Node, trees: &Trees) -> Option<String> {
    let holder = match cell.get("t")? {
        "str" => return Some(cell.named("v")[0].text.clone()),
        "inlineStr" => cell,
        "s" => {
            let texts = trees.values().find(|root| root.name == "sst")?;
            &texts.children[cell.named("v")[0].text.parse::<usize>().unwrap()]
        }
        _ => return None,
    };
    Some(
        holder
            .named("t")
            .iter()
            .map(|run| run.text.as_str())
            .collect(),
    )
}

fn check_total(column: &Node, formula: Option<&Node>) {
    let in_cell = formula.map(|formula| formula.text.as_str());

    match column.get("totalsRowFunction") {
        None => assert_eq!(in_cell, None, "a total that the table does not know"),
        Some("custom") => assert_eq!(in_cell, Some(&*column.named("totalsRowFormula")[0].text)),
        Some(_) => assert!(in_cell.is_some_and(|text| text.starts_with("SUBTOTAL("))),
    }
}
