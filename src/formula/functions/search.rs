//! The ways in which the lookup functions find a value in a row or a column.

use std::cmp::Ordering;

use super::wildcards::Pattern;
use crate::formula::evaluator::{Evaluator, Grid, Operand};
use crate::formula::values::{Calculated, Scalar, Sorted, compare, compare_for_sorting};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

/// Finds the first or the last entry that equals the wanted value.
pub(super) fn find_equal(
    evaluator: &mut Evaluator,
    list: &Operand,
    wanted: &Scalar,
    direction: Direction,
) -> Calculated<Option<usize>> {
    let mut candidates = None;
    if let Operand::Reference(reference) = list {
        candidates = evaluator.candidates(*reference, wanted)?;
    }
    let grid = evaluator.grid(list)?;

    if *wanted == Scalar::Blank {
        let is_blank = |&position: &usize| *grid.get(position) == Scalar::Blank;
        return Ok(first_in(direction, (0..grid.cell_count()).filter(is_blank)));
    }

    let is_wanted = |value: &Scalar| match value {
        Scalar::Text(_) => value.is_same_as(wanted),
        // Unlike the operator `=`, Excel's lookups compare all the binary digits of numbers.
        _ => value == wanted,
    };
    match candidates {
        Some(candidates) => {
            let found = candidates
                .positions()
                .filter(|&position| is_wanted(grid.get(position)));
            Ok(first_in(direction, found))
        }
        None => Ok(find_entry(&grid, direction, is_wanted)),
    }
}

/// Works like [`find_equal`], but a wanted text may have wildcards.
pub(super) fn find_matching(
    evaluator: &mut Evaluator,
    list: &Operand,
    wanted: &Scalar,
    direction: Direction,
) -> Calculated<Option<usize>> {
    if let Scalar::Text(text) = wanted
        && let Some(pattern) = Pattern::if_any_wildcard(text)
    {
        let is_match =
            |value: &Scalar| matches!(value, Scalar::Text(text) if pattern.matches(text));
        return Ok(find_entry(&evaluator.grid(list)?, direction, is_match));
    }
    find_equal(evaluator, list, wanted, direction)
}

fn find_entry(
    grid: &Grid,
    direction: Direction,
    is_wanted: impl Fn(&Scalar) -> bool,
) -> Option<usize> {
    let found = grid.entries().filter(|(_, value)| is_wanted(value));
    first_in(direction, found.map(|(position, _)| position))
}

fn first_in(
    direction: Direction,
    mut positions: impl DoubleEndedIterator<Item = usize>,
) -> Option<usize> {
    match direction {
        Direction::Forward => positions.next(),
        Direction::Backward => positions.next_back(),
    }
}

/// Finds the entry nearest to the wanted value on one side of it, in a list in any order.
/// `side` is `Less` for the next smaller entry and `Greater` for the next larger one.
pub(super) fn find_nearest(
    sorted: &Sorted,
    wanted: &Scalar,
    side: Ordering,
    direction: Direction,
) -> Option<usize> {
    // A blank counts as 0.
    let mut ranks = match wanted {
        Scalar::Blank => sorted.ranks_of_equal(&Scalar::Number(0.0)),
        _ => sorted.ranks_of_equal(wanted),
    };

    if ranks.is_empty() {
        let neighbour = match side {
            Ordering::Less => ranks.start.checked_sub(1)?,
            _ if ranks.start < sorted.len() => ranks.start,
            _ => return None,
        };
        ranks = sorted.ranks_of_identical(sorted.value(neighbour));
    }
    first_in(direction, ranks).map(|rank| sorted.position(rank))
}

/// Finds the last entry that does not come after the wanted value in a sorted list, as `VLOOKUP`
/// does. `order` is `Less` for an ascending list and `Greater` for a descending one.
///
/// This follows Excel's binary search, so that an unsorted list gives Excel's result too. Entries
/// of another type are passed over.
pub(super) fn find_sorted(grid: &Grid, wanted: &Scalar, order: Ordering) -> Option<usize> {
    let comparable_from = |position| {
        let entries = grid.entries_from(position);
        entries.filter(|(_, value)| value.has_type_of(wanted))
    };

    let mut found = None;
    let mut low = 0;
    let mut high = grid.cell_count();
    while low < high {
        let middle = (low + high - 1) / 2;
        let mut remaining = grid
            .entries_from(middle)
            .take_while(|(position, _)| *position < high);
        let Some((position, value)) = remaining.find(|(_, value)| value.has_type_of(wanted)) else {
            high = middle;
            continue;
        };

        match compare(value, wanted) {
            Ordering::Equal if order == Ordering::Greater => {
                return first_equal(grid, wanted, position);
            }
            Ordering::Equal => {
                let run = comparable_from(position).take_while(|(_, next)| next.is_same_as(wanted));
                return run.last().map(|(last, _)| last);
            }
            ordering if ordering == order => {
                found = Some(position);
                low = position + 1;
            }
            _ => high = middle,
        }
    }
    found
}

/// Returns the start of the run of equal entries that ends at this position.
fn first_equal(grid: &Grid, wanted: &Scalar, position: usize) -> Option<usize> {
    let backwards = (0..=position).rev();
    backwards
        .take_while(|&earlier| grid.get(earlier).is_same_as(wanted))
        .last()
}

/// Searches a sorted list as `XLOOKUP` does. `order` is as for [`find_sorted`]. If no entry equals
/// the wanted value, `side` says which neighbour to take, and `Equal` takes none.
pub(super) fn find_by_halving(
    grid: &Grid,
    wanted: &Scalar,
    order: Ordering,
    side: Ordering,
) -> Option<usize> {
    // A descending list is searched as an ascending one from its end.
    let count = grid.cell_count();
    let position_of = |rank: usize| match order {
        Ordering::Greater => count - 1 - rank,
        _ => rank,
    };
    let compare_at = |rank: usize| compare_for_sorting(grid.get(position_of(rank)), wanted);

    // `low` ends at the first entry that is not less than the wanted value.
    let mut low = 0;
    let mut high = count;
    while low < high {
        let middle = (low + high - 1) / 2;
        if compare_at(middle).is_lt() {
            low = middle + 1;
        } else {
            high = middle;
        }
    }

    let rank = match side {
        _ if low < count && compare_at(low).is_eq() => low,
        Ordering::Less => low.checked_sub(1)?,
        Ordering::Greater if low < count => low,
        _ => return None,
    };
    Some(position_of(rank))
}
