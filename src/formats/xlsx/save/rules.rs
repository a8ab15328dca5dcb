//! Moves conditional formats, validations and sparklines. One element may become several.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::base::Range;
use crate::formats::xlsx::parts::rules::{areas_of, formula_elements};
use crate::formats::xml::{Element, Patch};
use crate::formula::{MoveList, Rule};

pub(super) const ELEMENTS: &[&str] = &["conditionalFormatting", "dataValidation", "sparkline"];

/// Holds the new formulas of each test that still applies to some areas, by the test's position.
type FormulasByTest = IndexMap<usize, Vec<String>>;

/// Returns the XML of the elements that take this element's place.
pub(super) fn moved(element: &Element, move_list: MoveList) -> Vec<String> {
    let Some(old_areas) = areas_of(element) else {
        return vec![element.outer.to_owned()];
    };

    // Each test is moved by itself. A colour scale compares all its cells, so it must stay whole
    // even if a formula beside it is split.
    let mut tests: Vec<&Element> = element.children("cfRule").collect();
    if tests.is_empty() {
        tests.push(element);
    }

    let mut by_areas: IndexMap<Vec<Range>, FormulasByTest> = IndexMap::new();
    for (position, test) in tests.iter().enumerate() {
        let texts = formula_elements(test).map(|formula| formula.content.to_string());
        let old = Rule {
            areas: old_areas.clone(),
            formulas: texts.collect(),
        };

        let mut rules = move_list.rules(&old);
        if element.name() == "sparkline" && old_areas[0].cell_count() == 1 {
            rules = rules.iter().flat_map(Rule::for_each_cell).collect();
        }
        for Rule { areas, formulas } in rules {
            by_areas
                .entry(areas)
                .or_default()
                .insert(position, formulas);
        }
    }

    let mut elements = Vec::new();
    let mut is_written = vec![false; tests.len()];
    for (areas, formulas_by_test) in by_areas {
        let mut patch = Patch::new(element.outer);
        if areas != old_areas {
            set_areas(element, &areas, &mut patch);
        }

        for (position, test) in tests.iter().enumerate() {
            match formulas_by_test.get(&position) {
                Some(formulas) => {
                    patch_test(test, formulas, is_written[position], move_list, &mut patch);
                    is_written[position] = true;
                }
                None => patch.remove(test),
            }
        }
        elements.push(patch.finish());
    }
    elements
}

fn set_areas(element: &Element, areas: &[Range], patch: &mut Patch) {
    let written = areas.iter().join(" ");

    match element.child("sqref") {
        Some(list) => patch.set_content(list, &written),
        None => patch.set(element, "sqref", written),
    }
}

fn patch_test(
    test: &Element,
    formulas: &[String],
    is_copy: bool,
    move_list: MoveList,
    patch: &mut Patch,
) {
    for (element, formula) in formula_elements(test).zip(formulas) {
        patch.set_content(element, formula);
    }

    // The thresholds of scales and bars can only have absolute references.
    for inner in test.descendants() {
        if inner.name() == "cfvo"
            && let Some(threshold) = inner.get("val")
        {
            patch.set(inner, "val", move_list.formula(&threshold));
        }
    }

    // Both ids are optional, and no two elements may share one.
    if is_copy {
        patch.unset(test, "id");
        patch.unset(test, "uid");
    }
}
