//! Labels the open regions with a union-find over runs: stretches of open cells within a row.

use multiversion::multiversion;

use super::Grid;
use crate::base::Result;
use crate::base::progress;

/// Regions are numbered from 0 in the reading order of their first cells.
pub(crate) type Region = u32;

pub(super) struct Regions {
    /// For each word of the grid, how many runs start before it.
    pub(super) runs_before: Vec<u32>,
    pub(super) region_of_run: Vec<Region>,
    pub(super) sizes: Vec<u32>,
}

/// The bits of a row's word at which a run starts.
#[inline(always)]
pub(super) fn run_starts(row: &[u64], word: usize) -> u64 {
    let carried = if word == 0 { 0 } else { row[word - 1] >> 63 };
    row[word] & !(row[word] << 1 | carried)
}

/// The number of the run that holds an open cell, given its word's run starts and its bit.
#[inline(always)]
fn run_at(runs_before: u32, starts: u64, bit: u32) -> u32 {
    runs_before + (starts << (63 - bit)).count_ones() - 1
}

impl Regions {
    pub(super) fn label(grid: &Grid) -> Result<Self> {
        let mut runs_before = Vec::with_capacity(grid.rows() * grid.words_per_row());
        let mut runs = 0;
        for row in (0..grid.rows()).map(|row| grid.row(row)) {
            for word in 0..row.len() {
                runs_before.push(runs);
                runs += run_starts(row, word).count_ones();
            }
        }
        let mut parents: Vec<u32> = (0..runs).collect();
        for row in 1..grid.rows() {
            progress::report(row, grid.rows())?;
            let both_rows = &runs_before[(row - 1) * grid.words_per_row()..];
            join_rows(grid.row(row - 1), grid.row(row), both_rows, &mut parents);
        }
        let sizes = number_and_measure(grid, &mut parents);
        Ok(Self {
            runs_before,
            region_of_run: parents,
            sizes,
        })
    }

    /// The region of an open cell.
    pub(super) fn at(&self, grid: &Grid, row: usize, column: usize) -> Region {
        let before = self.runs_before[row * grid.words_per_row() + column / 64];
        self.region_of_run[run_at(
            before,
            run_starts(grid.row(row), column / 64),
            column as u32 % 64,
        ) as usize]
    }
}

/// Joins each pair of runs that touch, once for every stretch along which they do.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn join_rows(above: &[u64], below: &[u64], runs_before: &[u32], parents: &mut [u32]) {
    for word in 0..above.len() {
        let (starts_above, starts_below) = (run_starts(above, word), run_starts(below, word));
        let (before_above, before_below) = (runs_before[word], runs_before[above.len() + word]);
        let touching = above[word] & below[word];
        // The carry runs from each run's start up to its first contact.
        // That run is still alone, so it just adopts a parent.
        let first_contacts = (below[word] & !touching).wrapping_add(starts_below) & touching;
        for bit in SetBits(first_contacts) {
            parents[run_at(before_below, starts_below, bit) as usize] =
                parents[run_at(before_above, starts_above, bit) as usize];
        }
        for bit in SetBits(touching & !(touching << 1) & !first_contacts) {
            join(
                parents,
                run_at(before_above, starts_above, bit),
                run_at(before_below, starts_below, bit),
            );
        }
    }
}

/// The positions of a word's set bits, the lowest first.
struct SetBits(u64);

impl Iterator for SetBits {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        let word = self.0;
        self.0 &= word.wrapping_sub(1);
        (word != 0).then_some(word.trailing_zeros())
    }
}

/// The earlier root wins, so a parent never comes after its child.
#[inline(always)]
fn join(parents: &mut [u32], a: u32, b: u32) {
    let (a, b) = (root(parents, a), root(parents, b));
    parents[a.max(b) as usize] = a.min(b);
}

#[inline(always)]
fn root(parents: &mut [u32], run: u32) -> u32 {
    // Nearly every path is this short, and two blind steps cost less than a mispredicted branch.
    let mut root = parents[parents[run as usize] as usize];
    while parents[root as usize] != root {
        let grandparent = parents[parents[root as usize] as usize];
        parents[root as usize] = grandparent;
        root = grandparent;
    }
    parents[run as usize] = root;
    root
}

/// Turns each run's parent into its region's number, and returns the regions' sizes.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn number_and_measure(grid: &Grid, parents: &mut [u32]) -> Vec<u32> {
    let roots = parents
        .iter()
        .zip(0..)
        .filter(|&(&parent, run)| parent == run)
        .count();
    let (mut sizes, mut run, mut regions) = (vec![0; roots], 0, 0);
    for row in (0..grid.rows()).map(|row| grid.row(row)) {
        for (word, &open) in row.iter().enumerate() {
            let mut lasts = SetBits(open & !(open >> 1));
            let starts = run_starts(row, word);
            if open & !starts & 1 == 1 {
                // The last run goes on from the word before.
                sizes[parents[run - 1] as usize] += lasts.next().unwrap_or(0) + 1;
            }
            for (first, last) in SetBits(starts).zip(lasts) {
                // A root takes the next number, and any other run its parent's, without a branch.
                let parent = std::mem::replace(&mut parents[run], regions) as usize;
                let region = parents[parent];
                parents[run] = region;
                sizes[region as usize] += last - first + 1;
                (regions, run) = (regions + u32::from(parent == run), run + 1);
            }
        }
    }
    sizes
}
