//! Moves and copies sparklines. Like a rule, a sparkline has cells and a formula.

use crate::base::Result;
use crate::formats::xlsx::parts::rules::{areas_of, formula_elements};
use crate::formats::xml::{Element, Patch};
use crate::formula::{MoveList, Rule};

/// Returns the XML of the elements that take this element's place.
pub(super) fn moved(element: &Element, move_list: MoveList) -> Result<Vec<String>> {
    let (Some(areas), Some(list)) = (areas_of(element), element.child("sqref")) else {
        return Ok(vec![element.outer.to_owned()]);
    };
    let is_one_cell = areas[0].cell_count() == 1;
    let texts = formula_elements(element).map(|formula| formula.content.to_string());
    let old = Rule {
        areas,
        formulas: texts.collect(),
    };

    // Copies that lie side by side have become one part, but each needs an element.
    let mut parts = move_list.rule_parts(old.parts())?;
    if is_one_cell {
        let in_cells = parts
            .iter()
            .flat_map(|part| part.range.cells().map(|cell| part.copied_to(cell.into())));
        parts = in_cells.collect();
    }

    let mut elements = Vec::new();
    for part in parts {
        let mut patch = Patch::new(element.outer);
        patch.set_content(list, &part.range.to_string());
        for (written, formula) in formula_elements(element).zip(&part.formulas) {
            patch.set_content(written, formula);
        }
        elements.push(patch.finish());
    }
    Ok(elements)
}
