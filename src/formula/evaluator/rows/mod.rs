//! Evaluates a [`RowFormula`] for one cell after another.
//!
//! A stored formula must give Excel's result. A row formula is never stored, so it can give what the
//! user means instead: a date plus 1 is a date, `TRIM` sees a field as it is written, and a blank
//! cell is not 0. For that, each value carries an [`Origin`] while the formula is evaluated.
//!
//! | File | Job |
//! |---|---|
//! | `origin` | says what is known about a value besides the value itself |
//! | `steps` | evaluates operators and calls, and works out the origins of their results |
//! | `conversions` | turns a cell into the text that it is written as, and a text into its number |
//! | `comparisons` | compares numbers, texts and blanks |

mod comparisons;
mod conversions;
mod origin;
mod steps;

use std::cmp::Ordering;
use std::rc::Rc;

use foldhash::HashMap;
pub(crate) use origin::Form;
use origin::{Inputs, Origin};

use super::{Evaluator, Operand};
use crate::base::{Cell, Offset, column_letters, column_number};
use crate::formula::Place;
use crate::formula::row_formula::{References, RowFormula, RowRules};
use crate::formula::syntax::Qualifier;
use crate::formula::values::{Calculated, Halt, Scalar};
use crate::numbers::fields::Meaning;
use crate::sheet::Text;

/// What the evaluator needs to know while it calculates a [`RowFormula`].
pub(super) struct RowState {
    /// The distance by which the formula's relative references move.
    pub(super) offset: Offset,
    references: References,
    letters_follow: bool,
    labels_above: Rc<HashMap<Cell, Cell>>,
    rules: RowRules,
    last_used_column: u32,
    last_column: u32,
    /// The origin of the expression that was evaluated last.
    origin: Origin,
    /// Holds the meaning of each of the formula's own texts in each column that it has met.
    constants: HashMap<(Text, u32), Meaning>,
}

/// A row formula's result for one cell.
pub(crate) struct RowResult {
    pub(crate) value: Scalar,
    pub(crate) form: Form,
}

impl Evaluator<'_> {
    /// Returns the formula's one value for a cell. An error value comes back as a halt. An evaluator
    /// serves only one row formula.
    pub(crate) fn calculate_for(
        &mut self,
        formula: &RowFormula,
        cell: Cell,
    ) -> Calculated<RowResult> {
        let place = Place {
            cell,
            ..formula.place
        };
        self.start(place, formula.role);

        let row = self.row.get_or_insert_with(|| RowState::of(formula));
        if formula.references == References::Follow {
            row.offset = Offset::between(formula.place.cell, cell);
        }

        let operand = self.evaluate(&formula.expression)?;
        let origin = self.last_origin();
        let value = if origin.inputs == Inputs::OnlyBlanks {
            Scalar::Blank
        } else if let (Operand::Reference(_), Some(text)) = (&operand, self.ambiguous_text(origin))
        {
            // Copying an ambiguous field does not need its number.
            Scalar::Text(text)
        } else {
            self.single_value(operand)?
        };

        value.check()?;
        Ok(RowResult {
            value,
            form: origin.form,
        })
    }

    fn single_value(&mut self, operand: Operand) -> Calculated<Scalar> {
        match self.values_in_mode(self.mode, operand)? {
            Operand::Array(_) => Err(Halt::stale("several results, where one is needed")),
            other => self.first_value(&other),
        }
    }

    /// Returns whether the evaluator gives what the user means, rather than what a cell would show.
    pub(in crate::formula) fn tracks_origins(&self) -> bool {
        matches!(&self.row, Some(row) if matches!(row.rules, RowRules::AsMeant))
    }

    /// Returns the order of texts that an old journal's formula asks for.
    pub(super) fn old_order_of_texts(&self) -> Option<fn(&str, &str) -> Ordering> {
        match self.row.as_ref()?.rules {
            RowRules::AsMeant => None,
            RowRules::AsInCells { compare_texts } => Some(compare_texts),
        }
    }

    fn last_origin(&self) -> Origin {
        self.row.as_ref().map_or(Origin::UNKNOWN, |row| row.origin)
    }

    /// Returns the cell that a bare column letter stands for, or `None` if the name is not a
    /// column letter.
    pub(super) fn cell_of_column_letter(
        &self,
        qualifier: &Qualifier,
        name: &str,
    ) -> Calculated<Option<Place>> {
        let Some(row) = &self.row else {
            return Ok(None);
        };
        if *qualifier != Qualifier::None
            || self.site.name.is_some()
            || self.variables.get(name).is_some()
        {
            return Ok(None);
        }
        let Some(column) = column_number(name).filter(|&column| column <= row.last_column) else {
            return Ok(None);
        };

        if column > row.last_used_column {
            if self.scope.name(qualifier, name, self.site).is_some() {
                return Ok(None);
            }

            // The letter is a slip, or the heading of another column.
            if self.tracks_origins() {
                return Err(Halt::stale(format!(
                    "the column {}, but the last used column is {}",
                    column_letters(column),
                    column_letters(row.last_used_column.max(1))
                )));
            }
        }

        let mut place = self.site.place;
        if !row.letters_follow {
            place.cell.column = column;
        }
        Ok(Some(self.cell_with_value_of(place)))
    }

    /// A merged cell has its group's value, and a blank label may stand for the one above it.
    fn cell_with_value_of(&self, mut place: Place) -> Place {
        if let Some(row) = &self.row
            && let Some(&label) = row.labels_above.get(&place.cell)
        {
            place.cell = label;
        }
        self.cells.first_of_group(place)
    }
}

impl RowState {
    fn of(formula: &RowFormula) -> Self {
        Self {
            offset: Offset::default(),
            references: formula.references,
            letters_follow: formula.letters_follow,
            labels_above: formula.labels_above.clone(),
            rules: formula.rules,
            last_used_column: formula.last_used_column,
            last_column: formula.last_column,
            origin: Origin::UNKNOWN,
            constants: HashMap::default(),
        }
    }
}
