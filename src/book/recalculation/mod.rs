//! Decides which formulas a change reaches, and calculates them in the right order.
//!
//! A recalculation has these steps:
//!
//! 1. `dependencies.rs` finds every formula that the change may affect.
//! 2. `verification.rs` checks each reached formula that came from a file. If cellsh does not get
//!    the stored result from the unchanged inputs, the formula is stale from then on.
//! 3. This file calculates the formulas. It finds their order by trying: a formula that reads a
//!    waiting formula goes back on a stack, under that one. So the order also holds for
//!    `INDIRECT`, and a chain of any length needs no recursion.
//! 4. `results.rs` says what each cell is to hold. The book itself is not changed here, because the
//!    caller stores the results as edits that can be undone.
//!
//! A spilling formula may fill cells that were empty during step 3. The caller then starts another
//! round for the formulas that read those cells, until no block changes its size.

mod area_index;
mod dependencies;
mod reading;
mod results;
mod verification;

pub(super) use dependencies::Dependencies;
use foldhash::HashSet;
use reading::{Outcome, Progress, Reading};
pub(crate) use results::Recalculation;
use results::Spills;
pub(crate) use verification::NOT_REPRODUCED;

use super::Book;
use crate::base::{Result, interrupt, progress};
use crate::formula::{Evaluator, Halt, Place, Use};
use crate::sheet::{Formula, State, Text};

/// Blocks that still change their size after so many rounds depend on each other in a circle.
const MOST_ROUNDS: usize = 100;
const CYCLE: &str = "a circular reference";

impl Book {
    /// Calculates the formulas in these places, which must be in reading order and distinct.
    /// `round` counts the earlier rounds for the same change.
    pub(crate) fn recalculate(&self, places: &[Place], round: usize) -> Result<Recalculation> {
        let scope = self.scope();
        let reading = Reading::awaiting(self, places);
        let mut calculation = Calculation {
            reading: &reading,
            evaluator: Evaluator::new(&scope, &reading, self.epoch()),
            spills: Spills::new(self),
            is_circular: round >= MOST_ROUNDS,
        };

        for position in 0..places.len() {
            progress::report(position, places.len())?;
            calculation.complete(position)?;
        }

        let mut recalculation = Recalculation::default();
        for (&place, progress) in places.iter().zip(reading.progress.take()) {
            if let Progress::Done(outcome) = progress {
                recalculation.add(self, place, &outcome)?;
            }
        }
        Ok(recalculation)
    }

    /// Gives each formula that has no result its first one. The book must just have been read.
    pub(crate) fn calculate_missing(&mut self) -> Result<()> {
        let mut places = Vec::new();
        for (sheet, tab) in self.tabs.iter().enumerate() {
            let missing = tab.sheet.formulas().filter(|(_, formula)| {
                formula.state == State::Uncalculated && !formula.role.is_part()
            });
            places.extend(missing.map(|(cell, _)| Place { sheet, cell }));
        }

        let mut round = 0;
        while !places.is_empty() {
            let recalculation = self.recalculate(&places, round)?;
            places = self.reached_by_spills(&recalculation)?;

            // Opening keeps the stored results.
            places.retain(|&place| !self.formula_in(place).is_some_and(Formula::is_unverified));

            for (place, formula) in recalculation.cells {
                let id = self.tabs[place.sheet].id;
                self.tab_mut(id)
                    .sheet
                    .builder()
                    .store_result(place.cell, formula)?;
            }
            round += 1;
        }
        Ok(())
    }

    /// Returns how the functions in a cell's formula use ranges.
    pub(crate) fn uses_in(&self, place: Place) -> Vec<Use> {
        let Some(formula) = self.formula_in(place) else {
            return Vec::new();
        };

        self.with_evaluator(|evaluator| evaluator.uses_in(formula, place))
    }

    /// Calls `work` with an evaluator that sees the cells as they are now.
    pub(super) fn with_evaluator<T>(&self, work: impl FnOnce(&mut Evaluator) -> T) -> T {
        let scope = self.scope();
        let reading = Reading::new(self);
        work(&mut Evaluator::new(&scope, &reading, self.epoch()))
    }
}

/// Holds the state of one round. Each formula is known by its position in the list of places.
struct Calculation<'a> {
    reading: &'a Reading<'a>,
    evaluator: Evaluator<'a>,
    spills: Spills<'a>,
    is_circular: bool,
}

impl Calculation<'_> {
    /// Calculates a formula, and before it every waiting formula that it reads.
    fn complete(&mut self, position: usize) -> Result<()> {
        let progress = &self.reading.progress;
        let mut stack = vec![position];

        while let Some(&top) = stack.last() {
            interrupt::check()?;
            if matches!(progress.borrow()[top], Progress::Done(_)) {
                stack.pop();
                continue;
            }

            progress.borrow_mut()[top] = Progress::Begun;
            let outcome = self.attempt(self.reading.places[top])?;
            let needed = self.reading.needed.take();
            match outcome {
                Some(outcome) => progress.borrow_mut()[top] = Progress::Done(outcome),
                None => stack.extend(needed.into_iter().rev()),
            }

            if stack.len() > 2 * self.reading.places.len() {
                drop_repeats(&mut stack);
            }
        }
        Ok(())
    }

    /// Returns `None` if the formula has to wait for other formulas.
    fn attempt(&mut self, place: Place) -> Result<Option<Outcome>> {
        // A move may have overwritten a formula that the same move reached. Nothing is stored for
        // that formula.
        let Some(formula) = self.reading.book.formula_in(place) else {
            return Ok(Some(Outcome::Stale(Text::default())));
        };
        if self.is_circular {
            return Ok(Some(Outcome::Stale(CYCLE.into())));
        }
        if formula.is_distrusted() || formula.is_unverified() {
            return Ok(Some(Outcome::Stale(NOT_REPRODUCED.into())));
        }

        match self.evaluator.calculate(formula, place) {
            Ok(values) => Ok(Some(self.spills.place(formula, place, values))),
            Err(Halt::Error(code)) => Ok(Some(Outcome::error(code, formula, place))),
            Err(Halt::Stale(cause)) => Ok(Some(Outcome::Stale(cause))),
            Err(Halt::Waiting) => Ok(None),
            Err(Halt::Failed(error)) => Err(error),
        }
    }
}

/// Many formulas may wait for the same formula, so the stack can list it many times. Only the
/// highest entry is needed.
fn drop_repeats(stack: &mut Vec<usize>) {
    let mut seen = HashSet::default();

    stack.reverse();
    stack.retain(|&position| seen.insert(position));
    stack.reverse();
}
