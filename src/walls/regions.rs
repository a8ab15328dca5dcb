//! Labels the open regions with a union-find over runs. A run is a sequence of neighbouring open
//! cells in one row.
//!
//! The small helpers are always inlined, so that each is compiled for the processor features of the
//! function that calls it.

use std::mem;

use multiversion::multiversion;

use super::Grid;
use crate::base::{Result, progress};

/// Regions are numbered from 0 in the reading order of their first cells.
pub(crate) type Region = u32;

pub(super) struct Regions {
    /// Holds, for each word of the grid, the number of runs that start before it.
    runs_before: Vec<u32>,
    region_of_run: Vec<Region>,
    pub(super) sizes: Vec<u32>,
}

impl Regions {
    pub(super) fn label(grid: &Grid) -> Result<Self> {
        let mut runs_before = Vec::with_capacity(grid.rows() * grid.words_per_row());
        let mut run_count = 0;
        for row in grid.all_rows() {
            for word in 0..row.len() {
                runs_before.push(run_count);
                run_count += run_starts(row, word).count_ones();
            }
        }

        let mut parents: Vec<u32> = (0..run_count).collect();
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

    /// Returns the region of an open cell.
    pub(super) fn at(&self, grid: &Grid, row: usize, column: usize) -> Region {
        let word = column / 64;
        let bit = column as u32 % 64;
        let runs_before = self.runs_before[row * grid.words_per_row() + word];

        let run = run_at(runs_before, run_starts(grid.row(row), word), bit);
        self.region_of_run[run as usize]
    }

    /// Returns the region of each run in a row, from left to right.
    pub(super) fn of_runs_in_row(&self, grid: &Grid, row: usize) -> &[Region] {
        let first = self.runs_before[row * grid.words_per_row()] as usize;

        match self.runs_before.get((row + 1) * grid.words_per_row()) {
            Some(&end) => &self.region_of_run[first..end as usize],
            None => &self.region_of_run[first..],
        }
    }
}

/// Returns the bits of a row's word at which a run starts.
#[inline(always)]
pub(super) fn run_starts(row: &[u64], word: usize) -> u64 {
    let carried = if word == 0 { 0 } else { row[word - 1] >> 63 };
    let has_open_cell_before = row[word] << 1 | carried;

    row[word] & !has_open_cell_before
}

/// Returns the number of the run that holds an open cell. It takes the run starts of the cell's
/// word, and the cell's bit.
#[inline(always)]
fn run_at(runs_before: u32, starts: u64, bit: u32) -> u32 {
    runs_before + (starts << (63 - bit)).count_ones() - 1
}

/// Joins each pair of runs that touch. It does so once for each place at which they start to touch.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn join_rows(above: &[u64], below: &[u64], runs_before: &[u32], parents: &mut [u32]) {
    for word in 0..above.len() {
        let starts_above = run_starts(above, word);
        let starts_below = run_starts(below, word);
        let before_above = runs_before[word];
        let before_below = runs_before[above.len() + word];
        let touching = above[word] & below[word];

        // The carry of this addition travels from the start of each lower run to its first contact
        // with the row above. That run is not joined to anything yet, so it only needs to take a
        // parent.
        let first_contacts = (below[word] & !touching).wrapping_add(starts_below) & touching;
        for bit in SetBits(first_contacts) {
            let upper = run_at(before_above, starts_above, bit);
            let lower = run_at(before_below, starts_below, bit);
            parents[lower as usize] = parents[upper as usize];
        }

        let later_contacts = touching & !(touching << 1) & !first_contacts;
        for bit in SetBits(later_contacts) {
            let upper = run_at(before_above, starts_above, bit);
            let lower = run_at(before_below, starts_below, bit);
            union(parents, upper, lower);
        }
    }
}

/// Joins two runs. The earlier root wins, so a parent never comes after its child.
#[inline(always)]
fn union(parents: &mut [u32], a: u32, b: u32) {
    let a = find(parents, a);
    let b = find(parents, b);
    parents[a.max(b) as usize] = a.min(b);
}

#[inline(always)]
fn find(parents: &mut [u32], run: u32) -> u32 {
    // Nearly every path is this short, and two unconditional steps cost less than a mispredicted
    // branch.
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
        .filter(|&(&parent, run)| parent == run);
    let mut sizes = vec![0; roots.count()];
    let mut run = 0;
    let mut next_region = 0;

    for row in grid.all_rows() {
        for (word, &open) in row.iter().enumerate() {
            let starts = run_starts(row, word);
            let mut ends = SetBits(open & !(open >> 1));

            let continues_last_run = open & !starts & 1 == 1;
            if continues_last_run {
                sizes[parents[run - 1] as usize] += ends.next().unwrap_or(0) + 1;
            }

            for (start, end) in SetBits(starts).zip(ends) {
                // This needs no branch. A root reads back the next number, and any other run reads
                // its parent's number.
                let parent = mem::replace(&mut parents[run], next_region) as usize;
                let region = parents[parent];

                parents[run] = region;
                sizes[region as usize] += end - start + 1;
                next_region += u32::from(parent == run);
                run += 1;
            }
        }
    }
    sizes
}

/// Iterates over the positions of a word's set bits, lowest first.
struct SetBits(u64);

impl Iterator for SetBits {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        let Self(word) = self;
        if *word == 0 {
            return None;
        }

        let lowest = word.trailing_zeros();
        *word &= *word - 1;
        Some(lowest)
    }
}
