//! Counts and summarises the cells that meet the conditions of a function such as `SUMIFS`.
//!
//! A column of such formulas would take quadratic time if each of them tested every cell. So a
//! condition of equality uses the range's index, a limit such as `">"&C1` uses the sorted values,
//! and a range that grows downwards goes on from the tally of the formula above.

use std::rc::Rc;

use itertools::Itertools;

use super::criterion::Criterion;
use crate::formula::Reference;
use crate::formula::evaluator::{Candidates, Evaluator, Grid, Operand, Selection, Skipped, Tally};
use crate::formula::values::{Calculated, ErrorCode, Key, Scalar, Sorted, Summary};
use crate::numbers::number_format::Epoch;

/// Testing so few cells is quicker than looking for earlier findings.
const FEW_CELLS: usize = 32;
/// Sorting a list takes about as long as going through it this often.
const USES_BEFORE_SORTING: usize = 16;

/// A range with the criterion for its cells.
struct Condition {
    reference: Reference,
    written: Key,
    criterion: Criterion,
    grid: Grid,
    /// The positions that meet the criterion, if an index has found them.
    candidates: Option<Candidates>,
}

pub(super) struct Conditions {
    all: Vec<Condition>,
    /// The range whose values are summarised, unless the cells are only counted.
    values: Option<(Reference, Grid)>,
    epoch: Epoch,
}

impl Condition {
    fn read(evaluator: &mut Evaluator, range: &Operand, written: &Operand) -> Calculated<Self> {
        let reference = range.reference()?;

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
        Ok(Self {
            reference,
            written: Key::exact(&written),
            criterion,
            grid: evaluator.grid(range)?,
            candidates,
        })
    }

    fn is_limit(&self) -> bool {
        matches!(
            self.criterion,
            Criterion::Compares(_, Scalar::Number(_) | Scalar::Text(_))
        )
    }

    fn holds_at(&self, position: usize, epoch: Epoch) -> bool {
        self.criterion.holds_for(self.grid.get(position), epoch)
    }

    fn accepts_blank(&self, epoch: Epoch) -> bool {
        self.criterion.holds_for(&Scalar::Blank, epoch)
    }
}

impl Conditions {
    /// The operands are pairs of a range and a criterion.
    pub(super) fn read(
        evaluator: &mut Evaluator,
        pairs: &[Operand],
        values: Option<Reference>,
    ) -> Calculated<Self> {
        let mut all = Vec::new();
        for (range, written) in pairs.iter().tuples() {
            range.reference()?;
            if range.size()? != pairs[0].size()? {
                return Err(ErrorCode::Value.into());
            }
            all.push(Condition::read(evaluator, range, written)?);
        }

        let values = match values {
            Some(reference) => Some((reference, evaluator.grid(&Operand::Reference(reference))?)),
            None => None,
        };
        Ok(Self {
            all,
            values,
            epoch: evaluator.epoch,
        })
    }

    pub(super) fn tally(&self, evaluator: &mut Evaluator) -> Tally {
        let candidate_count = self
            .fewest_candidates()
            .map(|candidates| candidates.positions().len());
        if let (Some(count), [_], None) = (candidate_count, &self.all[..], &self.values) {
            return Tally {
                count,
                ..Tally::default()
            };
        }
        if candidate_count.unwrap_or(self.all[0].grid.entry_count()) <= FEW_CELLS {
            return self.extend(Tally::default());
        }

        // Only trying shows which of the limits changes from one formula to the next.
        let limits = self.all.iter().filter(|condition| condition.is_limit());
        for limited in limits.unique_by(|condition| condition.reference) {
            if let Some(tally) = self.tally_within_limits(evaluator, limited) {
                return tally;
            }
        }
        self.continued_tally(evaluator)
    }

    /// Goes on from the latest tally whose ranges started in the same cells.
    fn continued_tally(&self, evaluator: &mut Evaluator) -> Tally {
        let first_row = |reference: Reference| reference.part(0..1, 0..reference.range.width());
        let conditions = self
            .all
            .iter()
            .map(|one| (first_row(one.reference), one.written.clone()));
        let selection = Selection {
            conditions: conditions.collect(),
            sorted_by: None,
            summarised: self
                .values
                .as_ref()
                .map(|&(reference, _)| first_row(reference)),
        };

        evaluator.with_findings(selection, |findings| {
            if findings.tally.end > self.all[0].grid.cell_count() {
                findings.tally = Tally::default();
            }
            findings.tally = self.extend(findings.tally);
            findings.tally
        })
    }

    /// Sorts the cells that meet the other conditions by the limited range, and takes those between
    /// the limits. Returns `None` until enough formulas have asked for the same order.
    fn tally_within_limits(&self, evaluator: &mut Evaluator, limited: &Condition) -> Option<Tally> {
        let (limits, others): (Vec<_>, Vec<_>) = self.all.iter().partition(|condition| {
            condition.is_limit() && condition.reference == limited.reference
        });
        let selection = Selection {
            conditions: others
                .iter()
                .map(|one| (one.reference, one.written.clone()))
                .collect(),
            sorted_by: Some(limited.reference),
            summarised: self.values.as_ref().map(|&(reference, _)| reference),
        };

        let sorted = evaluator.with_findings(selection, |findings| {
            findings.uses += 1;
            if findings.sorted.is_none() && findings.uses > USES_BEFORE_SORTING {
                findings.sorted = Some(Rc::new(self.sort(&limited.grid, &others)));
            }
            findings.sorted.clone()
        })?;

        let mut ranks = 0..sorted.len();
        for condition in limits {
            if let Criterion::Compares(comparison, limit) = &condition.criterion {
                let within = sorted.ranks_within(*comparison, limit);
                ranks = ranks.start.max(within.start)..ranks.end.min(within.end);
            }
        }
        Some(Tally {
            count: ranks.len(),
            summary: self.summary_of_ranks(&sorted, ranks),
            end: limited.grid.cell_count(),
        })
    }

    fn sort(&self, grid: &Grid, conditions: &[&Condition]) -> Sorted {
        let positions: Vec<usize> = match self.fewest_candidates() {
            Some(candidates) => candidates.positions().collect(),
            None => grid.entries().map(|(position, _)| position).collect(),
        };

        let meets_all = |&position: &usize| {
            conditions
                .iter()
                .all(|one| one.holds_at(position, self.epoch))
        };
        let chosen = positions.into_iter().filter(meets_all);
        Sorted::new(chosen.map(|position| (position, grid.get(position))))
    }

    fn summary_of_ranks(&self, sorted: &Sorted, ranks: std::ops::Range<usize>) -> Summary {
        let mut summary = Summary::default();
        let Some((_, values)) = &self.values else {
            return summary;
        };

        let mut partial = sorted.partial_summaries.borrow_mut();
        if let Some(summary) =
            partial.summary(ranks.clone(), |rank| values.get(sorted.position(rank)))
        {
            return summary;
        }

        for position in ranks.map(|rank| sorted.position(rank)).sorted_unstable() {
            summary.add(values.get(position), 1);
        }
        summary
    }

    /// Adds the cells that come after the tally's end.
    fn extend(&self, mut tally: Tally) -> Tally {
        let end = self.all[0].grid.cell_count();
        let positions = self.positions_to_test(tally.end);

        for &position in &positions {
            if !self
                .all
                .iter()
                .all(|one| one.holds_at(position, self.epoch))
            {
                continue;
            }

            tally.count += 1;
            if let Some((_, values)) = &self.values {
                tally.summary.add(values.get(position), 1);
            }
        }

        if self.all.iter().all(|one| one.accepts_blank(self.epoch)) {
            tally.count += (end - tally.end).saturating_sub(positions.len());
        }
        Tally { end, ..tally }
    }

    /// Returns as few positions from `start` on as it can. At every other position either a
    /// condition fails, or all the ranges are blank.
    fn positions_to_test(&self, start: usize) -> Vec<usize> {
        if let Some(fewest) = self.fewest_candidates() {
            return fewest.positions_from(start).collect();
        }

        if let Some(strict) = self.all.iter().find(|one| !one.accepts_blank(self.epoch)) {
            return filled_positions(&strict.grid, start).collect();
        }

        let tested = self.all.iter().map(|one| &one.grid);
        let grids = tested.chain(self.values.as_ref().map(|(_, grid)| grid));
        grids
            .map(|grid| filled_positions(grid, start))
            .kmerge()
            .dedup()
            .collect()
    }

    fn fewest_candidates(&self) -> Option<&Candidates> {
        let indexed = self.all.iter().filter_map(|one| one.candidates.as_ref());
        indexed.min_by_key(|candidates| candidates.positions().len())
    }
}

fn filled_positions(grid: &Grid, start: usize) -> impl Iterator<Item = usize> {
    grid.entries_from(start).map(|(position, _)| position)
}
