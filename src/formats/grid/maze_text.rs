//! Makes the drawing that a maze keeps of its text.

use std::sync::Arc;

use crate::walls::{Drawing, Grid, Layout};

/// Says where a maze's cells are in its text.
pub(super) struct MazeText {
    /// The position of each row's first cell.
    row_starts: Vec<usize>,
    layout: Layout,
}

impl MazeText {
    /// Each row must be a slice of `text` that starts at the row's first cell.
    pub(super) fn new<'a>(text: &str, rows: impl Iterator<Item = &'a str>, layout: Layout) -> Self {
        let position_of = |row: &str| row.as_ptr().addr() - text.as_ptr().addr();

        Self {
            row_starts: rows.map(position_of).collect(),
            layout,
        }
    }

    /// Returns `None` if writing the bare grid gives the same text anyway.
    pub(super) fn into_drawing(self, text: String, grid: &Grid) -> Option<Arc<Drawing>> {
        let is_bare = text.len() == grid.rows() * (grid.columns() + 1)
            && self.layout.walls.contains('#')
            && !self.layout.walls.contains('.')
            && text.bytes().all(|byte| matches!(byte, b'#' | b'.' | b'\n'));

        (!is_bare).then(|| Arc::new(Drawing::new(text, self.row_starts, self.layout)))
    }
}
