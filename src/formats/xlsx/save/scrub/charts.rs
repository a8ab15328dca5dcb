//! Cleans the values that charts and shapes have copied from cells. A spreadsheet program reads the
//! cells again when it opens the file, but a preview only draws the copies.

use itertools::Itertools;

use super::losses::Losses;
use crate::base::Result;
use crate::formats::xlsx::parts::strings;
use crate::formats::xlsx::save::new_package::NewPackage;
use crate::formats::xml::{Element, Patch, escape_text};
use crate::formula::{Mention, mentions};
use crate::numbers::number_format::general;

/// These caches list one point for each cell of a row or a column.
const SIMPLE_CACHES: [&str; 2] = ["numCache", "strCache"];
/// Every cache stands beside its formula, in one of these elements.
const CACHE_OWNERS: [&str; 8] = [
    "datalabelsRange",
    "dlblFTEntry",
    "multiLvlStrRef",
    "numDim",
    "numRef",
    "strDim",
    "strRef",
    "txData",
];

pub(super) fn clean_chart(part: &str, losses: &Losses, parts: &mut NewPackage) -> Result<()> {
    parts.patch(part, |root, patch| {
        for owner in root.descendants() {
            if CACHE_OWNERS.contains(&owner.name())
                && let Some(formula) = formula_of(owner)
                && !mentions(formula).contains(&Mention::OtherWorkbook)
                && losses.may_be_in(formula)
            {
                clean_cache(owner, &losses.moves().formula(formula), losses, patch);
            }
        }
        Ok(())
    })
}

/// A series that the chart's filter hides has its formula in an extension.
fn formula_of<'a>(owner: &'a Element) -> Option<&'a str> {
    let in_extension = || {
        owner
            .descendants()
            .into_iter()
            .find(|inner| inner.name() == "sqref")
    };
    Some(&owner.child("f").or_else(in_extension)?.content)
}

/// Removes the old points, and gives a simple cache the present values of its cells.
fn clean_cache(owner: &Element, formula: &str, losses: &Losses, patch: &mut Patch) {
    for old in owner.descendants() {
        if matches!(old.name(), "pt" | "v") {
            patch.remove(old);
        }
    }

    let Some(cache) = owner
        .chosen_children()
        .find(|child| SIMPLE_CACHES.contains(&child.name()))
    else {
        return;
    };
    let Some(series) = losses.book().series(formula) else {
        return;
    };

    let prefix = cache.prefix();
    let mut points = String::new();
    for (index, value) in series.values {
        let text = match (cache.name(), value.counted_number()) {
            ("numCache", Some(number)) => general(number),
            ("numCache", None) => continue,
            _ => escape_text(&strings::escape(&value.text())),
        };
        points +=
            &format!("<{prefix}pt idx=\"{index}\"><{prefix}v>{text}</{prefix}v></{prefix}pt>");
    }

    if let Some(count) = cache.child("ptCount") {
        patch.set(count, "val", series.length);
    }
    patch.insert_child(cache, &["formatCode", "ptCount"], points);
}

/// Empties the shapes that show a cell, if the cell's text is gone.
pub(super) fn clean_shapes(part: &str, losses: &Losses, parts: &mut NewPackage) -> Result<()> {
    parts.patch(part, |root, patch| {
        for field in root.descendants() {
            if field.name() == "fld"
                && let Some(text) = field.child("t")
                && losses.values()?.has_text(text.content.trim())
            {
                patch.set_content(text, "");
            }
        }
        Ok(())
    })
}
