//! Evaluates a [`RowFormula`] for one cell after another.

use super::{Evaluator, Operand};
use crate::base::{Cell, Offset, column_number};
use crate::formula::Place;
use crate::formula::row_formula::{References, RowFormula};
use crate::formula::syntax::Qualifier;
use crate::formula::values::{Calculated, Halt, Scalar};

/// What the evaluator needs to know, and what it notices, while it calculates a [`RowFormula`].
pub(super) struct RowState {
    /// The distance by which the formula's relative references move.
    pub(super) offset: Offset,
    last_used_column: u32,
    last_column: u32,
    pub(super) remarks: RowRemarks,
}

/// Facts about one calculation that may explain a surprising result.
#[derive(Clone, Copy, Default)]
pub(crate) struct RowRemarks {
    pub(crate) has_read_column_letter: bool,
    /// A text counts as larger than every number, which people rarely mean.
    pub(crate) has_ordered_text_and_number: bool,
}

impl Evaluator<'_> {
    /// Returns the formula's one value for a cell. An error value comes back as a halt.
    pub(crate) fn calculate_for(
        &mut self,
        formula: &RowFormula,
        cell: Cell,
    ) -> Calculated<(Scalar, RowRemarks)> {
        self.start(
            Place {
                cell,
                ..formula.place
            },
            formula.role,
        );
        self.row = Some(RowState {
            offset: match formula.references {
                References::Stay => Offset::default(),
                References::Follow => Offset::between(formula.place.cell, cell),
            },
            last_used_column: formula.last_used_column,
            last_column: formula.last_column,
            remarks: RowRemarks::default(),
        });

        let values = self.evaluate_values(&formula.expression);
        let remarks = self.row.take().map(|row| row.remarks).unwrap_or_default();

        let value = match values? {
            Operand::Array(_) => return Err(Halt::stale("several results, where one is needed")),
            other => self.first_value(&other)?,
        };
        value.check()?;
        Ok((value, remarks))
    }

    /// Returns the cell that a bare column letter stands for, or `None` if the name is not a
    /// column letter. A merged cell stands for its group's value.
    pub(super) fn cell_of_column_letter(
        &mut self,
        qualifier: &Qualifier,
        name: &str,
    ) -> Option<Place> {
        let row = self.row.as_mut()?;
        if *qualifier != Qualifier::None
            || self.site.name.is_some()
            || self.variables.get(name).is_some()
        {
            return None;
        }

        let column = column_number(name).filter(|&column| column <= row.last_column)?;
        if column > row.last_used_column && self.scope.name(qualifier, name, self.site).is_some() {
            return None;
        }

        row.remarks.has_read_column_letter = true;
        let mut place = self.site.place;
        place.cell.column = column;
        Some(self.cells.first_of_group(place))
    }
}
