//! The contest's answer: every wall's count modulo 10, as text, a whole row at a time.

use std::ops::Range;

use multiversion::multiversion;

use super::regions::run_starts;
use super::{Region, Walls};

/// A cell's region (counted from 1) above that region's size modulo 10; 0 for a wall.
/// Comparing two tags tells regions apart, and their low bits add up to the answer.
type Tag = u32;
const DIGIT_BITS: u32 = 4;

impl Walls<'_> {
    /// Appends the lines of these rows.
    pub(crate) fn write_digits(&self, rows: Range<usize>, text: &mut Vec<u8>) {
        let (columns, open_cell) = (self.grid.columns(), self.grid.notation().open_cell());
        // One more wall on each side spares the edges a case of their own.
        let [mut above, mut here, mut below] =
            [(); 3].map(|()| vec![0; self.grid.words_per_row() * 64 + 2]);
        let mut run_tags = Vec::new();
        self.tag_row(rows.start.wrapping_sub(1), &mut run_tags, &mut here[1..]);
        self.tag_row(rows.start, &mut run_tags, &mut below[1..]);
        for row in rows {
            (above, here, below) = (here, below, above);
            self.tag_row(row + 1, &mut run_tags, &mut below[1..]);
            let start = text.len();
            text.resize(start + columns + 1, b'\n');
            add_up(
                &above,
                &here,
                &below,
                open_cell,
                &mut text[start..][..columns],
            );
        }
    }

    fn tag_row(&self, row: usize, run_tags: &mut Vec<Tag>, tags: &mut [Tag]) {
        if row >= self.grid.rows() {
            return tags.fill(0);
        }
        let regions = &self.regions;
        let first_run = |row| {
            regions
                .runs_before
                .get(row * self.grid.words_per_row())
                .map_or(regions.region_of_run.len(), |&run| run as usize)
        };
        let runs = &regions.region_of_run[first_run(row)..first_run(row + 1)];
        run_tags.resize(1 + runs.len() + WINDOW, 0);
        tag_runs(runs, &regions.sizes, &mut run_tags[1..]);
        spread(self.grid.row(row), run_tags, tags);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn tag_runs(runs: &[Region], sizes: &[u32], tags: &mut [Tag]) {
    // Two passes, so that the arithmetic is vectorised although the look-up is not.
    tags.iter_mut()
        .zip(runs)
        .for_each(|(tag, &region)| *tag = sizes[region as usize]);
    tags.iter_mut()
        .zip(runs)
        .for_each(|(tag, &region)| *tag = ((region + 1) << DIGIT_BITS) | (*tag % 10));
}

/// Eight cells meet at most five runs; a power of two makes an index into the window safe by a mask.
const WINDOW: usize = 8;

/// For each byte of run starts, how many runs have started up to each of its cells.
static STARTED: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let (byte, bit) = (entry / 8, entry % 8);
        table[byte][bit] = ((byte as u8) << (7 - bit)).count_ones() as u8;
        entry += 1;
    }
    table
};

/// Writes each run's tag over its cells, without a branch. `run_tags` counts runs from 1.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn spread(row: &[u64], run_tags: &[Tag], tags: &mut [Tag]) {
    let mut started = 0;
    for (word, tags) in tags.as_chunks_mut::<64>().0.iter_mut().enumerate() {
        let bytes = row[word]
            .to_le_bytes()
            .into_iter()
            .zip(run_starts(row, word).to_le_bytes());
        for (tags, (open, starts)) in tags.as_chunks_mut::<8>().0.iter_mut().zip(bytes) {
            let window = &run_tags[started..][..WINDOW];
            *tags = std::array::from_fn(|bit| {
                let tag = window[usize::from(STARTED[usize::from(starts)][bit]) % WINDOW];
                if u32::from(open) & (1 << bit) == 0 {
                    0
                } else {
                    tag
                }
            });
            started += starts.count_ones() as usize;
        }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn add_up(above: &[Tag], here: &[Tag], below: &[Tag], open_cell: u8, line: &mut [u8]) {
    let width = line.len();
    let (ups, downs) = (&above[1..][..width], &below[1..][..width]);
    let (lefts, centres, rights) = (&here[..width], &here[1..][..width], &here[2..][..width]);
    for column in 0..width {
        let (up, down, left, right) = (ups[column], downs[column], lefts[column], rights[column]);
        let digit = |tag: Tag, is_new: bool| if is_new { tag % (1 << DIGIT_BITS) } else { 0 };
        let count = 1
            + digit(up, true)
            + digit(down, down != up)
            + digit(left, (left != up) & (left != down))
            + digit(right, (right != up) & (right != down) & (right != left));
        line[column] = if centres[column] == 0 {
            b'0' + count as u8 % 10
        } else {
            open_cell
        };
    }
}
