//! Empties the cache of a pivot table whose source has lost data, and asks for a refresh.
//!
//! A cache has a copy of every row of its source, and a list of each field's distinct items. The
//! rows can go. The pivot table refers to the items by their positions, so a deleted item is only
//! replaced, until the refresh drops it.

use chrono::{Days, NaiveDate};
use foldhash::HashSet;

use super::PLACEHOLDER;
use super::losses::{Losses, LostValues};
use crate::base::{Range, Result};
use crate::formats::xlsx::parts::strings;
use crate::formats::xlsx::save::new_package::NewPackage;
use crate::formats::xml::{Element, Patch};
use crate::formula::{Definitions, is_same_name};
use crate::numbers::number_format::{Epoch, serial_of_iso};

/// These attributes of a list of items repeat two of the source's values.
const EXTREMES: [&str; 4] = ["minValue", "maxValue", "minDate", "maxDate"];

pub(super) fn clean(part: &str, losses: &Losses, parts: &mut NewPackage) -> Result<()> {
    let definitions = &parts.outline.definitions;
    let epoch = parts.outline.epoch;
    let mut has_lost_data = false;

    parts.patch(part, |root, patch| {
        let mut sources = root.descendants();
        sources.retain(|element| matches!(element.name(), "worksheetSource" | "rangeSet"));
        // A source with a link lies in another workbook.
        sources.retain(|source| source.get("id").is_none());

        has_lost_data = sources
            .iter()
            .any(|source| has_losses(source, definitions, losses));
        if !has_lost_data {
            return Ok(());
        }

        for source in sources {
            if losses.is_deleted(&source.text("sheet")) {
                patch.set(source, "sheet", "#REF");
            }
        }
        ask_for_refresh(root, patch);
        clean_fields(root, losses.values()?, epoch, patch);
        Ok(())
    })?;

    if has_lost_data {
        parts.cut_all(part, "pivotCacheRecords")?;
    }
    Ok(())
}

/// A source is a range, a table object or a defined name.
fn has_losses(source: &Element, definitions: &Definitions, losses: &Losses) -> bool {
    if let Some(range) = Range::parse_stored(&source.text("ref")) {
        return losses.are_in(&source.text("sheet"), range);
    }

    let name = source.text("name");
    if let Some(table) = definitions.table(&name) {
        return losses.are_in(&table.sheet, table.range);
    }
    let mut named = definitions
        .names
        .iter()
        .filter(|defined| is_same_name(&defined.name, &name));
    named.any(|defined| losses.may_be_in(&defined.formula))
}

fn ask_for_refresh(cache: &Element, patch: &mut Patch) {
    patch.unset(cache, "id");
    patch.unset(cache, "recordCount");
    patch.set(cache, "saveData", 0);
    patch.set(cache, "refreshOnLoad", 1);
    patch.set(cache, "missingItemsLimit", 0);
}

fn clean_fields(cache: &Element, lost: &LostValues, epoch: Epoch, patch: &mut Patch) {
    let fields: Vec<&Element> = cache.listed("cacheFields", "cacheField").collect();

    for (number, field) in (1..).zip(&fields) {
        // A calculated field would break if a field that it names were renamed.
        let name = field.text("name");
        let is_needed = fields
            .iter()
            .any(|other| other.text("formula").contains(&name));
        if lost.has_text(&strings::unescape(&name)) && !is_needed {
            patch.set(field, "name", format!("{PLACEHOLDER} {number}"));
        }

        if let Some(items) = field.child("sharedItems") {
            clean_items(items, lost, epoch, patch);
        }
    }
}

fn clean_items(items: &Element, lost: &LostValues, epoch: Epoch, patch: &mut Patch) {
    for attribute in EXTREMES {
        patch.unset(items, attribute);
    }

    // The items of a field must differ from each other.
    let taken: HashSet<String> = items.chosen_children().map(|item| item.text("v")).collect();
    let mut numbers = 0..u32::MAX;

    for item in items
        .chosen_children()
        .filter(|item| is_lost(item, lost, epoch))
    {
        let mut placeholders = numbers.by_ref().map(|number| placeholder(item, number));
        let unused = placeholders.find(|text| !taken.contains(text));
        patch.set(item, "v", unused.unwrap_or_default());
    }
}

fn is_lost(item: &Element, lost: &LostValues, epoch: Epoch) -> bool {
    let written = item.text("v");

    match item.name() {
        "s" => lost.has_text(&strings::unescape(&written)),
        "n" => written.parse().is_ok_and(|number| lost.has_number(number)),
        "d" => serial_of_iso(&written).is_some_and(|days| lost.has_number(days - epoch.offset())),
        _ => false,
    }
}

/// Returns a value of the item's type that differs for each number.
fn placeholder(item: &Element, number: u32) -> String {
    match item.name() {
        "n" => number.to_string(),
        "d" => format!(
            "{}T00:00:00",
            NaiveDate::default() + Days::new(number.into())
        ),
        _ => format!("{PLACEHOLDER} {number}"),
    }
}
