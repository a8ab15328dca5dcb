//! Pairs the rows, or the columns, of two versions of a sheet.
//!
//! Lines that occur once in each version are matched by a diff. Between those anchors lie the
//! edited, the blank and the repeated lines, which are paired by the least edit distance.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use imara_diff::{Algorithm, Diff, InternedInput};
use itertools::{EitherOrBoth, Itertools};

use crate::base::{Result, interrupt};

/// How far beyond the difference in their lengths two stretches may drift apart.
const DRIFT: usize = 8;
/// Past this many steps, a stretch is simply paired in order.
const MOST_WORK: usize = 200_000_000;

/// The hashes of a line's values, sorted.
pub(super) type Keys = Vec<u64>;

/// A line of the old version, of the new one, or of both. Lines count from 0.
pub(super) type Link = EitherOrBoth<usize>;

/// Every line of both versions, in order. Those past the other version's last line are left over.
pub(super) fn align(old: &[Keys], new: &[Keys]) -> Result<Vec<Link>> {
    let versions = Versions { old, new };
    let mut links = Vec::new();
    let mut next_old = 0;
    let mut next_new = 0;

    for (old_anchor, new_anchor) in anchors(old, new) {
        links.extend(versions.pair(next_old..old_anchor, next_new..new_anchor)?);
        links.push(Link::Both(old_anchor, new_anchor));
        next_old = old_anchor + 1;
        next_new = new_anchor + 1;
    }
    links.extend(versions.pair(next_old..old.len(), next_new..new.len())?);

    // An anchor misleads if a value has merely moved.
    let in_order = in_order(0..old.len(), 0..new.len());
    if versions.total_cost(&in_order) <= versions.total_cost(&links) {
        return Ok(in_order);
    }
    Ok(links)
}

fn anchors(old: &[Keys], new: &[Keys]) -> Vec<(usize, usize)> {
    let [old, new] = [old, new].map(unique_lines);

    let mut input = InternedInput::default();
    input.update_before(old.iter().map(|&(_, hash)| hash));
    input.update_after(new.iter().map(|&(_, hash)| hash));
    let diff = Diff::compute(Algorithm::Myers, &input);

    let kept_old = (0..).zip(old).filter(|&(index, _)| !diff.is_removed(index));
    let kept_new = (0..).zip(new).filter(|&(index, _)| !diff.is_added(index));
    kept_old
        .zip(kept_new)
        .map(|((_, (old, _)), (_, (new, _)))| (old, new))
        .collect()
}

/// The position and the hash of each line that is neither blank nor repeated.
fn unique_lines(lines: &[Keys]) -> Vec<(usize, u64)> {
    let hashes: Vec<u64> = lines
        .iter()
        .map(|keys| FixedState::default().hash_one(keys))
        .collect();
    let counts = hashes.iter().copied().counts();

    let numbered = hashes.into_iter().enumerate();
    numbered
        .filter(|(line, hash)| counts[hash] == 1 && !lines[*line].is_empty())
        .collect()
}

fn in_order(old: Range<usize>, new: Range<usize>) -> Vec<Link> {
    old.zip_longest(new).collect()
}

#[derive(Clone, Copy)]
struct Versions<'a> {
    old: &'a [Keys],
    new: &'a [Keys],
}

/// How many lines of each version are linked after some step.
#[derive(Clone, Copy)]
struct Linked {
    old: usize,
    new: usize,
}

/// The cheapest way to link the first so many lines of two stretches.
#[derive(Clone, Copy)]
struct Way {
    cost: usize,
    last_step: Step,
}

#[derive(Clone, Copy)]
enum Step {
    Pair,
    Delete,
    Insert,
}

impl Versions<'_> {
    fn pair(self, old: Range<usize>, new: Range<usize>) -> Result<Vec<Link>> {
        let band = old.len().abs_diff(new.len()) + 2 * DRIFT + 1;
        let weight: usize = self.old[old.clone()]
            .iter()
            .map(|keys| keys.len() + 1)
            .sum();

        if old.is_empty()
            || new.is_empty()
            || band.min(new.len()).saturating_mul(weight) > MOST_WORK
        {
            return Ok(in_order(old, new));
        }
        self.pair_cheapest(old, new)
    }

    fn pair_cheapest(self, old: Range<usize>, new: Range<usize>) -> Result<Vec<Link>> {
        // For so many old lines, the counts of new lines that are worth looking at.
        let band = |taken: usize| {
            let first = taken.saturating_sub(old.len().saturating_sub(new.len()) + DRIFT);
            let last = taken + new.len().saturating_sub(old.len()) + DRIFT;
            first..=last.min(new.len())
        };

        let mut steps: Vec<Vec<Step>> = Vec::new();
        let mut above: Vec<Way> = Vec::new();
        for taken in 0..=old.len() {
            interrupt::check()?;
            let above_start = *band(taken.saturating_sub(1)).start();
            let mut row: Vec<Way> = Vec::new();

            for given in band(taken) {
                let end = Linked {
                    old: old.start + taken,
                    new: new.start + given,
                };
                let from_above = |given: usize| above.get(given.checked_sub(above_start)?);
                let sources = [
                    (Step::Insert, row.last()),
                    (Step::Delete, from_above(given)),
                    (Step::Pair, given.checked_sub(1).and_then(from_above)),
                ];
                row.push(self.cheapest(sources, end));
            }

            steps.push(row.iter().map(|way| way.last_step).collect());
            above = row;
        }

        let mut links = Vec::new();
        let mut end = Linked {
            old: old.end,
            new: new.end,
        };
        while end.old > old.start || end.new > new.start {
            let taken = end.old - old.start;
            let link = steps[taken][end.new - new.start - band(taken).start()].link(end);
            end.old -= usize::from(link.has_left());
            end.new -= usize::from(link.has_right());
            links.push(link);
        }

        links.reverse();
        Ok(links)
    }

    /// Of equal ways the first wins, so that a gap comes as late as it can.
    fn cheapest(self, sources: [(Step, Option<&Way>); 3], end: Linked) -> Way {
        let ways = sources.into_iter().filter_map(|(step, source)| {
            Some(Way {
                cost: source?.cost + self.cost(&step.link(end), end),
                last_step: step,
            })
        });

        let start = Way {
            cost: 0,
            last_step: Step::Pair,
        };
        ways.min_by_key(|way| way.cost).unwrap_or(start)
    }

    fn total_cost(self, links: &[Link]) -> usize {
        let mut end = Linked { old: 0, new: 0 };
        let mut total = 0;

        for link in links {
            end.old += usize::from(link.has_left());
            end.new += usize::from(link.has_right());
            total += self.cost(link, end);
        }
        total
    }

    /// In halves of a changed cell.
    fn cost(self, link: &Link, end: Linked) -> usize {
        let (keys, is_left_over) = match *link {
            Link::Both(old, new) => return 2 * distance(&self.old[old], &self.new[new]),
            Link::Left(old) => (&self.old[old], end.new == self.new.len()),
            Link::Right(new) => (&self.new[new], end.old == self.old.len()),
        };

        // A gap is a little dearer than half of rewriting the line, unless it moves nothing.
        if is_left_over {
            keys.len()
        } else {
            keys.len() + 2
        }
    }
}

impl Step {
    fn link(self, end: Linked) -> Link {
        match self {
            Self::Pair => Link::Both(end.old - 1, end.new - 1),
            Self::Delete => Link::Left(end.old - 1),
            Self::Insert => Link::Right(end.new - 1),
        }
    }
}

/// About how many cells differ.
fn distance(a: &Keys, b: &Keys) -> usize {
    let shared = a
        .iter()
        .merge_join_by(b, Ord::cmp)
        .filter(EitherOrBoth::is_both);
    a.len().max(b.len()) - shared.count()
}
