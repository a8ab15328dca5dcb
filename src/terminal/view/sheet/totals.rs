//! The count and the sum of the marked range, which the status line shows.
//!
//! Each key moves one edge of the range. So the range is cut into pieces of one column, and the
//! totals of each piece are kept.

use foldhash::HashMap;
use itertools::iproduct;
use rayon::prelude::*;

use crate::base::phrase::grouped;
use crate::base::{Cell, Range};
use crate::numbers::NumberFormat;
use crate::sheet::Sheet;

const PIECE_ROWS: u32 = 4096;
/// A range with more pieces is mostly blank, and is counted as a whole.
const MOST_PIECES: usize = 50_000;

/// The sheet must not change while this lives.
#[derive(Default)]
pub(super) struct KeptTotals(HashMap<Range, Totals>);

#[derive(Clone, Copy, Default)]
struct Totals {
    count: usize,
    sum: Option<f64>,
    first_unclear: Option<Cell>,
    /// True if merged cells were left out, because their groups may reach into other pieces.
    has_merges: bool,
}

impl KeptTotals {
    /// Gives the number of values in a range and the sum of its numbers. A group counts once.
    pub(super) fn describe(&mut self, sheet: &Sheet, range: Range) -> String {
        let used = sheet.used_range().and_then(|used| used.overlap(range));
        let pieces = used.map(pieces_of).unwrap_or_default();

        let new_pieces = pieces
            .par_iter()
            .filter(|piece| !self.0.contains_key(piece));
        let counted: Vec<_> = new_pieces
            .map(|&piece| (piece, Totals::of_single_cells(sheet, piece)))
            .collect();
        self.0.extend(counted);

        let mut totals = Totals::default();
        let mut merged_cells = Vec::new();
        for piece in pieces {
            totals.append(self.0[&piece]);
            if self.0[&piece].has_merges {
                merged_cells.extend(sheet.merged_cells_in(piece));
            }
        }

        for cell in sheet.one_of_each_group(merged_cells) {
            totals.add(sheet, sheet.first(cell));
        }
        totals.describe()
    }
}

fn pieces_of(range: Range) -> Vec<Range> {
    let bands = range.first.row / PIECE_ROWS..=range.last.row / PIECE_ROWS;
    if bands.clone().count() * range.width() > MOST_PIECES {
        return vec![range];
    }

    let piece = |(column, band): (u32, u32)| Range {
        first: Cell::new(range.first.row.max(band * PIECE_ROWS), column),
        last: Cell::new(range.last.row.min((band + 1) * PIECE_ROWS - 1), column),
    };
    iproduct!(range.columns(), bands).map(piece).collect()
}

impl Totals {
    fn of_single_cells(sheet: &Sheet, range: Range) -> Self {
        let mut totals = Self::default();

        for cell in sheet.used_cells_in(range) {
            if sheet.is_merged(cell) {
                totals.has_merges = true;
            } else {
                totals.add(sheet, cell);
            }
        }
        totals
    }

    fn add(&mut self, sheet: &Sheet, cell: Cell) {
        let Some(value) = sheet.output_value(cell) else {
            return;
        };

        let number = value.counted_number();
        let is_unclear =
            number.is_none() && (value.is_ambiguous() || sheet.stale_cause(cell).is_some());
        self.append(Self {
            count: 1,
            sum: number,
            first_unclear: is_unclear.then_some(cell),
            has_merges: false,
        });
    }

    fn append(&mut self, other: Self) {
        self.count += other.count;

        if let Some(number) = other.sum {
            *self.sum.get_or_insert(0.0) += number;
        }
        if let Some(cell) = other.first_unclear {
            self.first_unclear = Some(self.first_unclear.map_or(cell, |own| own.min(cell)));
        }
    }

    fn describe(self) -> String {
        let count = grouped(self.count);
        if let Some(cell) = self.first_unclear {
            return format!("count {count}, no sum because {cell} is unclear");
        }

        match self.sum.filter(|sum| sum.is_finite()) {
            Some(sum) => {
                let sum = NumberFormat::new("#,##0.##########").show(sum);
                format!("count {count}, sum {}", sum.trim_end_matches('.'))
            }
            None => format!("count {count}"),
        }
    }
}
