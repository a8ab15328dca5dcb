//! Checks cellsh's result for a formula against the result that its file has stored.
//!
//! Agreement proves little, because it only tests the old inputs. But a difference shows that the
//! formula depends on something that cellsh does not know, such as values that a merge hides.

use super::reading::Reading;
use super::results::value_in;
use crate::base::{Result, interrupt, pipeline};
use crate::book::Book;
use crate::formula::{Array, ErrorCode, Evaluator, Halt, Place, Scalar};
use crate::numbers::NumberFormat;
use crate::sheet::{Content, Formula, Value};

pub(crate) const NOT_REPRODUCED: &str = "a stored result that cellsh does not reproduce";

/// Two programs may add the same numbers in another order, and `RATE` only iterates this far.
const TOLERANCE: f64 = 1e-7;
/// What is left when nearly equal numbers are subtracted counts as zero.
const SMALLEST_SCALE: f64 = 1e-3;
/// A second thread is not worth starting for this many formulas or fewer.
const SMALLEST_SHARE: usize = 2000;

impl Book {
    /// Checks each of these formulas that has not been checked yet. Their inputs must still be as
    /// they were when the results were stored.
    pub(crate) fn verify(&self, places: &[Place]) -> Result<()> {
        // A check reads only stored results, so the order does not matter. Each thread gets one
        // long share, because an evaluator builds indexes of the ranges that its formulas search.
        let shares = places.chunks(places.len().div_ceil(2).max(SMALLEST_SHARE));

        pipeline::in_turns(shares, &mut (), |share, turn| {
            self.verify_share(share)?;
            turn.take(|()| Ok(()))
        })
    }

    fn verify_share(&self, places: &[Place]) -> Result<()> {
        let scope = self.scope();
        let reading = Reading::new(self);
        let mut evaluator = Evaluator::new(&scope, &reading, self.epoch());

        for &place in places {
            interrupt::check()?;

            if let Some(formula) = self.formula_in(place)
                && formula.is_unverified()
                && let Some(verdict) = &formula.verdict
            {
                let is_reproduced =
                    formula.role.is_part() || self.agrees(formula, place, &mut evaluator)?;
                verdict.get_or_init(|| is_reproduced);
            }
        }
        Ok(())
    }

    /// Returns whether a formula gives the results that are stored in its place.
    pub(crate) fn gives_stored_result(&self, formula: &Formula, place: Place) -> Result<bool> {
        let scope = self.scope();
        let reading = Reading::new(self);
        self.agrees(
            formula,
            place,
            &mut Evaluator::new(&scope, &reading, self.epoch()),
        )
    }

    /// A formula passes if there is nothing to compare, because it uses the clock or chance or
    /// because it cannot be calculated from the old inputs.
    fn agrees(&self, formula: &Formula, place: Place, evaluator: &mut Evaluator) -> Result<bool> {
        match evaluator.calculate(formula, place) {
            Ok(values) => Ok(evaluator.is_volatile() || self.holds(formula, place, &values)),
            Err(Halt::Failed(error)) => Err(error),
            Err(_) => Ok(true),
        }
    }

    fn holds(&self, formula: &Formula, place: Place, values: &Array) -> bool {
        let block = formula.block(place.cell);
        if formula.role.spills()
            && (block.height(), block.width()) != (values.rows(), values.columns())
        {
            return formula.may_be_blocked();
        }

        block
            .cells()
            .all(|cell| match self.formula_in(Place { cell, ..place }) {
                Some(stored) => is_same(stored.result.as_ref(), value_in(block, values, cell)),
                None => false,
            })
    }
}

fn is_same(stored: Option<&Content>, calculated: &Scalar) -> bool {
    let shown = |content: Option<&Content>| Some(Value::new(content?, None)?.text());

    // Files hold the newer errors as `#VALUE!`.
    if matches!(
        calculated,
        Scalar::Error(ErrorCode::Calc | ErrorCode::Spill)
    ) && matches!(stored, Some(Content::Error(_)))
    {
        return true;
    }

    match (
        stored,
        calculated.to_result(NumberFormat::standard()).as_ref(),
    ) {
        (Some(&Content::Number { number: a, .. }), Some(&Content::Number { number: b, .. })) => {
            (a - b).abs() <= TOLERANCE * a.abs().max(b.abs()).max(SMALLEST_SCALE)
        }
        (Some(Content::Number { .. }), _) | (_, Some(Content::Number { .. })) => false,
        (stored, calculated) => shown(stored) == shown(calculated),
    }
}
