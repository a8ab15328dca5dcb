//! `COUNTIF`, `SUMIF` and the other functions that take the cells which meet criteria.

use itertools::Itertools;

use super::criterion::Criterion;
use crate::formula::Reference;
use crate::formula::evaluator::{Arguments, Candidates, Evaluator, Grid, Operand, Skipped};
use crate::formula::values::{Calculated, ErrorCode, Scalar, Summary};
use crate::numbers::number_format::Epoch;

/// A range with the criterion for its cells.
struct Condition {
    criterion: Criterion,
    grid: Grid,
    /// The positions that meet the criterion, if an index has found them.
    candidates: Option<Candidates>,
}

pub(super) fn countblank(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let empty_text = Scalar::text("").into();
    count(evaluator, &[arguments.operand(0).clone(), empty_text])
}

pub(super) fn countifs(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    count(evaluator, arguments.all())
}

pub(super) fn sumif(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(summarise_if(evaluator, arguments)?.sum()?.into())
}

pub(super) fn averageif(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(summarise_if(evaluator, arguments)?.average()?.into())
}

pub(super) fn sumifs(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(summarise_ifs(evaluator, arguments)?.sum()?.into())
}

pub(super) fn averageifs(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(summarise_ifs(evaluator, arguments)?.average()?.into())
}

pub(super) fn minifs(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(summarise_ifs(evaluator, arguments)?.smallest()?.into())
}

pub(super) fn maxifs(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(summarise_ifs(evaluator, arguments)?.largest()?.into())
}

/// The range of values takes the size of the tested range, whatever size is written.
fn summarise_if(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Summary> {
    let tested = arguments.operand(0).reference()?;

    let mut values = tested;
    if arguments.is_given(2) {
        values = arguments.operand(2).reference()?.with_size_of(tested);
    }
    let conditions = read_conditions(evaluator, &arguments.all()[..2])?;
    summarise(evaluator, values, tested.range.width(), &conditions)
}

fn summarise_ifs(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Summary> {
    let values = arguments.operand(0).reference()?;
    if arguments.operand(0).size()? != arguments.operand(1).size()? {
        return Err(ErrorCode::Value.into());
    }

    let conditions = read_conditions(evaluator, &arguments.all()[1..])?;
    summarise(evaluator, values, values.range.width(), &conditions)
}

fn summarise(
    evaluator: &mut Evaluator,
    values: Reference,
    tested_width: usize,
    conditions: &[Condition],
) -> Calculated<Summary> {
    // The edge of the sheet may have cut the range of values short.
    if values.range.width() != tested_width {
        return Err(ErrorCode::Ref.into());
    }
    let values = evaluator.grid(&Operand::Reference(values))?;

    let mut summary = Summary::default();
    for position in positions_to_test(conditions, Some(&values), evaluator.epoch) {
        if all_hold(conditions, position, evaluator.epoch) {
            summary.add(values.get(position), 1);
        }
    }
    Ok(summary)
}

fn count(evaluator: &mut Evaluator, pairs: &[Operand]) -> Calculated<Operand> {
    let epoch = evaluator.epoch;
    let conditions = read_conditions(evaluator, pairs)?;
    if let [only] = &conditions[..]
        && let Some(candidates) = &only.candidates
    {
        return Ok(candidates.positions().len().into());
    }

    let positions = positions_to_test(&conditions, None, epoch);
    let meets_all = |&&position: &&usize| all_hold(&conditions, position, epoch);
    let mut count = positions.iter().filter(meets_all).count();

    if conditions
        .iter()
        .all(|condition| condition.accepts_blank(epoch))
    {
        count += conditions[0].grid.cell_count() - positions.len();
    }
    Ok(count.into())
}

/// The operands are pairs of a range and a criterion.
fn read_conditions(evaluator: &mut Evaluator, pairs: &[Operand]) -> Calculated<Vec<Condition>> {
    let mut conditions = Vec::new();

    for (range, written) in pairs.iter().tuples() {
        let reference = range.reference()?;
        if range.size()? != pairs[0].size()? {
            return Err(ErrorCode::Value.into());
        }

        // Among texts alone, a date such as 3/4/2026 finds the same cells however it is read.
        let written = evaluator.first_value(written)?;
        if let Err(halt) = Criterion::check_is_unambiguous(&written, evaluator.epoch)
            && evaluator.summary(reference, Skipped::NOTHING)?.number_count > 0
        {
            return Err(halt);
        }

        let criterion = Criterion::new(&written, evaluator.epoch);
        let candidates = match &criterion {
            Criterion::Equals(Scalar::Blank, _) => None,
            Criterion::Equals(wanted, _) => evaluator.candidates(reference, wanted)?,
            _ => None,
        };
        conditions.push(Condition {
            criterion,
            grid: evaluator.grid(range)?,
            candidates,
        });
    }
    Ok(conditions)
}

/// Returns as few positions as it can. At every other position either a condition fails, or all
/// the ranges are blank.
fn positions_to_test(conditions: &[Condition], values: Option<&Grid>, epoch: Epoch) -> Vec<usize> {
    let indexed = conditions.iter().filter_map(|one| one.candidates.as_ref());
    if let Some(fewest) = indexed.min_by_key(|candidates| candidates.positions().len()) {
        return fewest.positions().collect();
    }

    if let Some(strict) = conditions.iter().find(|one| !one.accepts_blank(epoch)) {
        return strict
            .grid
            .entries()
            .map(|(position, _)| position)
            .collect();
    }

    let grids = conditions.iter().map(|one| &one.grid).chain(values);
    let filled = grids.map(|grid| grid.entries().map(|(position, _)| position));
    filled.kmerge().dedup().collect()
}

fn all_hold(conditions: &[Condition], position: usize, epoch: Epoch) -> bool {
    conditions
        .iter()
        .all(|one| one.criterion.holds_for(one.grid.get(position), epoch))
}

impl Condition {
    fn accepts_blank(&self, epoch: Epoch) -> bool {
        self.criterion.holds_for(&Scalar::Blank, epoch)
    }
}
