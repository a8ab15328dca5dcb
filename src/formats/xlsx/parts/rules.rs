//! Reads conditional formats and validations, and finds their areas and their formulas.

use crate::base::{Cell, Range};
use crate::formats::xml::{Element, Namespaces, Patch};
use crate::formula::Rule;
use crate::sheet::{CellRule, Sheet};

/// The text of these elements is a formula, unless they have children.
const FORMULAS: &[&str] = &["f", "formula", "formula1", "formula2"];

pub(crate) const ELEMENTS: [&str; 2] = ["conditionalFormatting", "dataValidation"];
/// The rules of a sheet lie at most within these elements. Those that need Excel 2010 are in
/// extensions.
const CONTAINERS: [&str; 4] = ["conditionalFormattings", "dataValidations", "ext", "extLst"];

pub(super) fn read(root: &Element, sheet: &mut Sheet) {
    read_inside(root, &Namespaces::default(), sheet);
}

fn read_inside(container: &Element, outer: &Namespaces, sheet: &mut Sheet) {
    let namespaces = outer.inside(container);

    for element in container.chosen_children() {
        if CONTAINERS.contains(&element.name()) {
            read_inside(element, &namespaces, sheet);
        } else if ELEMENTS.contains(&element.name()) {
            read_rule(element, &namespaces, sheet);
        }
    }
}

/// Each test of a conditional format becomes a rule of its own. A colour scale compares all its
/// cells, so it must stay whole even if a formula beside it is split.
fn read_rule(element: &Element, namespaces: &Namespaces, sheet: &mut Sheet) {
    let Some(areas) = areas_of(element) else {
        return;
    };

    for test in tests_in(element) {
        let mut alone = Patch::new(element.outer);
        namespaces.detach(element, &mut alone);
        for other in element
            .children("cfRule")
            .filter(|&other| !std::ptr::eq(other, test))
        {
            alone.remove(other);
        }

        let texts = formula_elements(test).map(|formula| formula.content.to_string());
        let written = Rule {
            areas: areas.clone(),
            formulas: texts
                .chain(thresholds(test).map(|threshold| threshold.text("val")))
                .collect(),
        };
        sheet.builder().add_rule(CellRule {
            xml: alone.finish().into(),
            is_list: element.text("type") == "list",
            parts: written.parts(),
        });
    }
}

/// A validation is its own test.
pub(crate) fn tests_in<'a, 'b>(element: &'a Element<'b>) -> Vec<&'a Element<'b>> {
    match element.name() {
        "conditionalFormatting" => element.children("cfRule").collect(),
        _ => vec![element],
    }
}

/// Returns the thresholds of a scale or a bar that have their formula in an attribute.
pub(crate) fn thresholds<'a, 'b>(test: &'a Element<'b>) -> impl Iterator<Item = &'a Element<'b>> {
    let elements = test.descendants().into_iter();
    elements.filter(|inner| inner.name() == "cfvo" && inner.get("val").is_some())
}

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
