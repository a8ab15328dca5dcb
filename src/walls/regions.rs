//! Labels the open regions with a union-find over runs: stretches of open cells within a row.

use multiversion::multiversion;

use super::Grid;
use crate::error::Result;
use crate::progress;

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
        let count = number_regions(&mut parents);
        let sizes = measure(grid, &parents, count);
        Ok(Self { runs_before, region_of_run: parents, sizes })
    }

    /// The region of an open cell.
    pub(super) fn at(&self, grid: &Grid, row: usize, column: usize) -> Region {
        let before = self.runs_before[row * grid.words_per_row() + column / 64];
        self.region_of_run
            [run_at(before, run_starts(grid.row(row), column / 64), column as u32 % 64) as usize]
    }
}

/// Joins each pair of runs that touch, once for every stretch along which they do.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn join_rows(above: &[u64], below: &[u64], runs_before: &[u32], parents: &mut [u32]) {
    for word in 0..above.len() {
        let touching = above[word] & below[word];
        let mut contacts = touching & !(touching << 1);
        let (starts_above, starts_below) = (run_starts(above, word), run_starts(below, word));
        let (before_above, before_below) = (runs_before[word], runs_before[above.len() + word]);
        while contacts != 0 {
            let bit = contacts.trailing_zeros();
            contacts &= contacts - 1;
            join(parents, run_at(before_above, starts_above, bit), run_at(before_below, starts_below, bit));
        }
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

/// Turns each run's parent into its region's number, and counts the regions.
fn number_regions(parents: &mut [u32]) -> usize {
    let mut count = 0;
    for run in 0..parents.len() {
        let parent = parents[run] as usize;
        parents[run] = count;
        parents[run] = parents[parent];
        count += u32::from(parent == run);
    }
    count as usize
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn measure(grid: &Grid, region_of_run: &[Region], count: usize) -> Vec<u32> {
    let mut sizes = vec![0; count];
    let mut runs_begun = 0;
    for row in (0..grid.rows()).map(|row| grid.row(row)) {
        for (word, &open) in row.iter().enumerate() {
            let (mut firsts, mut lasts) = (open & !(open << 1), open & !(open >> 1));
            // A run that goes on from the word before is met again.
            runs_begun -= usize::from(firsts != run_starts(row, word));
            while firsts != 0 {
                sizes[region_of_run[runs_begun] as usize] +=
                    lasts.trailing_zeros() - firsts.trailing_zeros() + 1;
                runs_begun += 1;
                firsts &= firsts - 1;
                lasts &= lasts - 1;
            }
        }
    }
    sizes
}
