//! Finds the choices of a cell's drop-down list.

use itertools::Itertools;

use super::Book;
use crate::base::Cell;
use crate::formula::{Place, Scalar};
use crate::sheet::{Formula, Role, Sheet, Text, Value};

impl Book {
    /// Returns the choices of a cell, as that cell would show them. Returns
    /// `None` if the cell has no list, or if cellsh cannot calculate the list.
    pub(crate) fn choices(&self, place: Place) -> Option<Vec<Text>> {
        let sheet = self.sheet(place.sheet);
        let first = sheet.first(place.cell);
        let formula = list_formula(sheet, first)?;

        let place = Place::new(place.sheet, first);
        let calculated = self.with_evaluator(|evaluator| {
            evaluator.calculate(&Formula::new(&formula, Role::UNSPILLED), place)
        });
        let values = calculated.ok()?;

        // A list that is typed into the rule is one text with commas between the choices.
        if formula.starts_with('"')
            && let Some(Scalar::Text(list)) = values.stored_values().first()
        {
            let choices = list
                .split(',')
                .map(str::trim)
                .filter(|choice| !choice.is_empty());
            return Some(choices.map(Text::new).collect());
        }

        let format = sheet.format(first);
        let mut choices = Vec::new();
        for value in values.stored_values() {
            match value {
                Scalar::Blank => {}
                Scalar::Error(_) => return None,
                _ => choices.extend(value.to_result(format).map(|content| {
                    Value {
                        content: &content,
                        format,
                    }
                    .text()
                })),
            }
        }
        Some(choices.into_iter().unique().collect())
    }
}

/// Returns the formula that gives a cell's choices, with its references adjusted for that cell.
fn list_formula(sheet: &Sheet, cell: Cell) -> Option<String> {
    let lists = sheet.rules().iter().filter(|rule| rule.is_list);
    let mut parts = lists.flat_map(|rule| &rule.parts);

    let part = parts.find(|part| part.range.contains(cell))?;
    part.copied_to(cell.into()).formulas.into_iter().next()
}
