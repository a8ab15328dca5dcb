//! Writes the contest's answer, which is every wall's count modulo 10. It works on a whole row at a
//! time.
//!
//! The inner loops have no branches, so that the compiler turns them into vector instructions.

use std::mem;
use std::ops::Range;

use multiversion::multiversion;

use super::regions::run_starts;
use super::{Region, Walls};

/// A tag holds a cell's region in its high bits, counted from 1, and that region's size modulo 10
/// in its low bits. A wall's tag is 0. So comparing two tags tells regions apart, and adding their
/// low bits gives the answer.
type Tag = u32;
const DIGIT_BITS: u32 = 4;

/// Eight cells touch at most five runs. The window is a power of two, so that a mask keeps an index
/// in bounds.
const WINDOW: usize = 8;

/// The index is a byte of run starts. The entry says how many runs have started up to each of that
/// byte's cells.
static STARTED: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let byte = entry / 8;
        let bit = entry % 8;
        table[byte][bit] = ((byte as u8) << (7 - bit)).count_ones() as u8;
        entry += 1;
    }
    table
};

impl Walls {
    /// Appends the lines of these rows.
    pub(crate) fn write_digits(&self, rows: Range<usize>, text: &mut Vec<u8>) {
        let columns = self.grid.columns();
        let open_cell = self.grid.notation().open_cell();

        // An extra wall on each side means that the edges need no special case.
        let padded_width = self.grid.words_per_row() * 64 + 2;
        let mut above = vec![0; padded_width];
        let mut here = vec![0; padded_width];
        let mut below = vec![0; padded_width];
        let mut run_tags = Vec::new();

        self.tag_row(rows.start.wrapping_sub(1), &mut run_tags, &mut above[1..]);
        self.tag_row(rows.start, &mut run_tags, &mut here[1..]);

        for row in rows {
            self.tag_row(row + 1, &mut run_tags, &mut below[1..]);

            let start = text.len();
            text.resize(start + columns + 1, b'\n');
            let line = &mut text[start..start + columns];
            add_up(&above, &here, &below, open_cell, line);

            // Each buffer moves up a row, and the spare buffer becomes the row below.
            mem::swap(&mut above, &mut here);
            mem::swap(&mut here, &mut below);
        }
    }

    /// Tags each cell of a row. A row outside the grid is all wall. `run_tags` is scratch space.
    fn tag_row(&self, row: usize, run_tags: &mut Vec<Tag>, tags: &mut [Tag]) {
        if row >= self.grid.rows() {
            tags.fill(0);
            return;
        }

        let runs = self.regions.of_runs_in_row(&self.grid, row);
        run_tags.resize(1 + runs.len() + WINDOW, 0);
        tag_runs(runs, &self.regions.sizes, &mut run_tags[1..]);

        spread(self.grid.row(row), run_tags, tags);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn tag_runs(runs: &[Region], sizes: &[u32], tags: &mut [Tag]) {
    // There are two passes, so that the arithmetic is vectorised although the look-up is not.
    for (tag, &region) in tags.iter_mut().zip(runs) {
        *tag = sizes[region as usize];
    }

    for (tag, &region) in tags.iter_mut().zip(runs) {
        *tag = ((region + 1) << DIGIT_BITS) | (*tag % 10);
    }
}

/// Writes each run's tag over its cells, eight cells at a time. `run_tags` counts runs from 1.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn spread(row: &[u64], run_tags: &[Tag], tags: &mut [Tag]) {
    let (tags_by_word, _) = tags.as_chunks_mut::<64>();
    let mut runs_started = 0;

    for (word, word_tags) in tags_by_word.iter_mut().enumerate() {
        let open_bytes = row[word].to_le_bytes();
        let start_bytes = run_starts(row, word).to_le_bytes();
        let (tags_by_byte, _) = word_tags.as_chunks_mut::<8>();

        for (byte, byte_tags) in tags_by_byte.iter_mut().enumerate() {
            let open = u32::from(open_bytes[byte]);
            let starts = start_bytes[byte];
            let window = &run_tags[runs_started..][..WINDOW];

            *byte_tags = std::array::from_fn(|bit| {
                let run = STARTED[usize::from(starts)][bit];
                let tag = window[usize::from(run) % WINDOW];
                if open & (1 << bit) == 0 { 0 } else { tag }
            });
            runs_started += starts.count_ones() as usize;
        }
    }
}

/// Writes one line from the padded tags of three rows.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn add_up(above: &[Tag], here: &[Tag], below: &[Tag], open_cell: u8, line: &mut [u8]) {
    // With slices of the line's own length, the loop needs no bounds checks.
    let width = line.len();
    let ups = &above[1..][..width];
    let downs = &below[1..][..width];
    let lefts = &here[..width];
    let centres = &here[1..][..width];
    let rights = &here[2..][..width];

    for column in 0..width {
        let up = ups[column];
        let down = downs[column];
        let left = lefts[column];
        let right = rights[column];

        let count = 1
            + share(up, true)
            + share(down, down != up)
            + share(left, (left != up) & (left != down))
            + share(right, (right != up) & (right != down) & (right != left));

        let digit = b'0' + count as u8 % 10;
        let is_wall = centres[column] == 0;
        line[column] = if is_wall { digit } else { open_cell };
    }
}

/// Returns what one side adds to a wall's count. A region that was already counted adds nothing.
#[inline(always)]
fn share(tag: Tag, is_new_region: bool) -> u32 {
    if is_new_region {
        tag % (1 << DIGIT_BITS)
    } else {
        0
    }
}
