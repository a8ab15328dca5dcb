//! Pairs the rows, or the columns, of two versions of a sheet.
//!
//! A diff first matches the lines that occur exactly once in each version. These are the anchors.
//! The edited, blank and repeated lines lie in the sections between the anchors. Each section is
//! paired so that the edit distance is smallest.

use std::hash::BuildHasher;
use std::mem;
use std::ops::{Range, RangeInclusive};

use foldhash::HashMap;
use foldhash::fast::FixedState;
use imara_diff::{Algorithm, Diff, InternedInput};
use itertools::{EitherOrBoth, Itertools};

use crate::base::{Result, interrupt};

/// The pairing of two sections may drift by this many lines more than the difference in their
/// lengths.
const DRIFT: usize = 8;
/// If pairing a section would take more steps than this, its lines are simply paired in order.
const MOST_WORK: usize = 200_000_000;

/// This is less than the cost of two gaps, so a single rewritten line still counts as changed.
const UNRELATED_COST: usize = 3;

/// Holds the sorted hashes of one line's values.
pub(super) type Keys = Vec<u64>;

/// Pairs an old line with a new line, or names a line that only one version has. Lines count from
/// 0.
pub(super) type Link = EitherOrBoth<usize>;

/// Returns a link for every line of both versions, in order. The lines past the other version's
/// last line have no partner.
pub(super) fn align(old: &[Keys], new: &[Keys]) -> Result<Vec<Link>> {
    if old == new {
        return Ok(in_order(0..old.len(), 0..new.len()));
    }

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

    // An anchor is misleading if a single value has only moved, so the plain order is tried too.
    let in_order = in_order(0..old.len(), 0..new.len());
    if versions.total_cost(&in_order) <= versions.total_cost(&links) {
        return Ok(in_order);
    }
    Ok(links)
}

/// Returns the old line of each new line whose values occur exactly once in each version.
pub(super) fn twins(old: &[Keys], new: &[Keys]) -> Vec<Option<usize>> {
    let (old_lines, new_lines) = rayon::join(|| unique_lines(old), || unique_lines(new));
    let old_by_hash: HashMap<u64, usize> = old_lines
        .into_iter()
        .map(|(line, hash)| (hash, line))
        .collect();

    let mut twins = vec![None; new.len()];
    for (line, hash) in new_lines {
        twins[line] = old_by_hash.get(&hash).copied();
    }
    twins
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

/// Returns the position and the hash of each line that is neither blank nor repeated.
fn unique_lines(lines: &[Keys]) -> Vec<(usize, u64)> {
    let hashes: Vec<u64> = lines
        .iter()
        .map(|keys| FixedState::default().hash_one(keys))
        .collect();
    let counts = hashes
        .iter()
        .copied()
        .counts_with_hasher(FixedState::default());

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

/// Counts the lines of each version that have been linked so far.
#[derive(Clone, Copy)]
struct Linked {
    old: usize,
    new: usize,
}

/// Describes the cheapest way to link some first lines of two sections.
#[derive(Clone, Copy)]
struct Way {
    cost: usize,
    last_step: Step,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Pair,
    Delete,
    Insert,
}

/// The lines of each version that lie between two anchors.
struct Sections {
    old: Range<usize>,
    new: Range<usize>,
}

impl Sections {
    /// Returns the numbers of new lines that are worth linking to this many old lines. Only this
    /// band around the table's diagonal is filled in.
    fn band(&self, old_count: usize) -> RangeInclusive<usize> {
        let deleted = self.old.len().saturating_sub(self.new.len());
        let inserted = self.new.len().saturating_sub(self.old.len());

        let first = old_count.saturating_sub(deleted + DRIFT);
        let last = old_count + inserted + DRIFT;
        first..=last.min(self.new.len())
    }

    fn linked(&self, old_count: usize, new_count: usize) -> Linked {
        Linked {
            old: self.old.start + old_count,
            new: self.new.start + new_count,
        }
    }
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
        self.pair_cheapest(&Sections { old, new })
    }

    /// Fills in the usual table of edit distances, and then follows its cheapest path back.
    fn pair_cheapest(self, sections: &Sections) -> Result<Vec<Link>> {
        let steps = self.cheapest_steps(sections)?;

        let mut links = Vec::new();
        let mut old_count = sections.old.len();
        let mut new_count = sections.new.len();
        while old_count > 0 || new_count > 0 {
            let step = steps[old_count][new_count - sections.band(old_count).start()];
            let link = step.link(sections.linked(old_count, new_count));

            old_count -= usize::from(link.has_left());
            new_count -= usize::from(link.has_right());
            links.push(link);
        }

        links.reverse();
        Ok(links)
    }

    /// Returns a row for each number of old lines. The row holds the last step of the cheapest way
    /// for each number of new lines in the band.
    fn cheapest_steps(self, sections: &Sections) -> Result<Vec<Vec<Step>>> {
        let mut steps: Vec<Vec<Step>> = Vec::new();
        let mut row_above: Vec<Way> = Vec::new();

        for old_count in 0..=sections.old.len() {
            interrupt::check()?;
            let start_above = *sections.band(old_count.saturating_sub(1)).start();
            let above = |new_count: usize| row_above.get(new_count.checked_sub(start_above)?);

            let mut row: Vec<Way> = Vec::new();
            for new_count in sections.band(old_count) {
                let sources = [
                    (Step::Insert, row.last()),
                    (Step::Delete, above(new_count)),
                    (Step::Pair, new_count.checked_sub(1).and_then(above)),
                ];
                row.push(self.cheapest(sources, sections.linked(old_count, new_count)));
            }

            steps.push(row.iter().map(|way| way.last_step).collect());
            row_above = row;
        }
        Ok(steps)
    }

    /// Picks the cheapest way. If two cost the same, the first wins, so that a gap comes as late as
    /// possible.
    fn cheapest(self, sources: [(Step, Option<&Way>); 3], end: Linked) -> Way {
        let ways = sources.into_iter().filter_map(|(step, source)| {
            let source = source?;
            Some(Way {
                cost: source.cost + self.cost(&step.link(end), end, source.last_step == step),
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

        for (position, link) in links.iter().enumerate() {
            let previous = position.checked_sub(1).map(|previous| &links[previous]);
            let is_like_previous = previous
                .is_some_and(|previous| mem::discriminant(previous) == mem::discriminant(link));

            end.old += usize::from(link.has_left());
            end.new += usize::from(link.has_right());
            total += self.cost(link, end, is_like_previous);
        }
        total
    }

    /// Returns the cost of one link. A changed cell costs 2.
    fn cost(self, link: &Link, end: Linked, is_like_previous: bool) -> usize {
        let (keys, is_left_over) = match *link {
            Link::Both(old, new) => return cost_of_pairing(&self.old[old], &self.new[new]),
            Link::Left(old) => (&self.old[old], end.new == self.new.len()),
            Link::Right(new) => (&self.new[new], end.old == self.old.len()),
        };

        // A gap costs a little more than half of rewriting the line. A gap at the very end is
        // cheaper, because it moves no other line. So is a further line of the same gap.
        if is_left_over || is_like_previous {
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

/// Estimates the cost of the cells that differ between two lines.
fn cost_of_pairing(a: &Keys, b: &Keys) -> usize {
    let merged = a.iter().merge_join_by(b, Ord::cmp);
    let shared = merged.filter(EitherOrBoth::is_both).count();
    let changed = a.len().max(b.len()) - shared;

    // Two lines that have nothing in common are probably not the same line.
    if shared == 0 && a.len().min(b.len()) > 1 {
        2 * changed + UNRELATED_COST
    } else {
        2 * changed
    }
}
