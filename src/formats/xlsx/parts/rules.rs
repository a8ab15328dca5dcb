//! Finds the areas and the formulas of a conditional format or a validation.

use crate::base::{Cell, Range};
use crate::formats::xml::Element;

/// The text of these elements is a formula, unless they have children.
const FORMULAS: &[&str] = &["f", "formula", "formula1", "formula2"];

/// Returns `None` unless the element lists some areas, and all of them lie on a sheet.
pub(crate) fn areas_of(element: &Element) -> Option<Vec<Range>> {
    // Extensions have an element where the first schema has an attribute.
    let written = match element.child("sqref") {
        Some(list) => list.content.to_string(),
        None => element.text("sqref"),
    };

    let on_sheet = |area: &str| Range::parse_stored(area)?.overlap(Range::up_to(Cell::LAST));
    let areas: Option<Vec<Range>> = written.split_whitespace().map(on_sheet).collect();
    areas.filter(|areas| !areas.is_empty())
}

pub(crate) fn formula_elements<'a, 'b>(
    test: &'a Element<'b>,
) -> impl Iterator<Item = &'a Element<'b>> {
    let elements = test.descendants().into_iter();
    elements.filter(|inner| FORMULAS.contains(&inner.name()) && inner.all_children().is_empty())
}
