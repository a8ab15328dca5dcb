//! Says which cell is drawn at each place of the screen, so that the mouse can pick a cell.

use std::iter;

use crate::base::Cell;

#[derive(Default)]
pub(crate) struct HitMap {
    /// Holds the row that each screen line shows, from the drawing's top.
    rows: Vec<Option<u32>>,
    /// Holds the column that each screen position shows, from the left.
    columns: Vec<Option<u32>>,
}

impl HitMap {
    /// Makes a map whose first `top` lines and first `left` positions show no cell. Each row and
    /// each column comes with the number of lines or positions that it takes.
    pub(crate) fn new(
        top: usize,
        rows: impl Iterator<Item = (u32, usize)>,
        left: usize,
        columns: impl Iterator<Item = (u32, usize)>,
    ) -> Self {
        Self {
            rows: spread(top, rows),
            columns: spread(left, columns),
        }
    }

    pub(crate) fn cell_at(&self, line: usize, position: usize) -> Option<Cell> {
        let row = self.rows.get(line).copied().flatten()?;
        let column = self.columns.get(position).copied().flatten()?;
        Some(Cell::new(row, column))
    }
}

fn spread(margin: usize, lines: impl Iterator<Item = (u32, usize)>) -> Vec<Option<u32>> {
    let shown = lines.flat_map(|(line, size)| iter::repeat_n(Some(line), size));
    iter::repeat_n(None, margin).chain(shown).collect()
}
