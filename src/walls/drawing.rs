//! Keeps the text that a maze was read from.
//!
//! A grid only knows which cells are walls. A maze's file has more: letters for a start and a goal,
//! several kinds of wall or terrain, and its own layout. A drawing never changes. A cell has been
//! edited if the grid and the drawing disagree about whether it is a wall.

use itertools::Itertools;

use super::Grid;
use crate::base::{Cell, Result, bail, progress};

#[derive(Debug)]
pub(crate) struct Drawing {
    text: String,
    /// The position in `text` of each row's first cell.
    row_starts: Vec<usize>,
    pub(crate) layout: Layout,
}

/// Says how a drawing's characters stand for cells.
#[derive(Debug)]
pub(crate) struct Layout {
    /// The characters that are walls.
    pub(crate) walls: String,
    /// True if a separator follows each cell.
    pub(crate) is_separated: bool,
    pub(crate) is_moving_ai: bool,
}

impl Drawing {
    /// The positions in `row_starts` must be in order.
    pub(crate) fn new(text: String, row_starts: Vec<usize>, layout: Layout) -> Self {
        Self {
            text,
            row_starts,
            layout,
        }
    }

    /// Joins the text before the first cell and the text of each row, as [`Self::parts`] returns
    /// them. Fails if a row has fewer cells than the grid has columns.
    pub(crate) fn of_parts(parts: &[String], layout: Layout, columns: usize) -> Result<Self> {
        let mut drawing = Self::new(String::new(), Vec::new(), layout);

        for (index, part) in parts.iter().enumerate() {
            if index > 0 {
                drawing.row_starts.push(drawing.text.len());
                if drawing.cells_in(part).count() < columns {
                    bail!("row {index} of the drawing is too short");
                }
            }
            drawing.text += part;
        }
        Ok(drawing)
    }

    /// Returns the text before the first cell. Then it returns for each row the text from its first
    /// cell up to the next row's first cell.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &str> {
        let starts = self.row_starts.iter().copied();
        let bounds = [0].into_iter().chain(starts).chain([self.text.len()]);

        bounds
            .tuple_windows()
            .map(|(start, end)| &self.text[start..end])
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.text.len()
    }

    /// Returns the characters of a row, each with its position in the row's text. The characters
    /// after the row's last cell are included.
    fn cells_in<'a>(&self, row_text: &'a str) -> impl Iterator<Item = (usize, char)> + use<'a> {
        let step = if self.layout.is_separated { 2 } else { 1 };
        row_text.char_indices().step_by(step)
    }

    fn row_text(&self, row: u32) -> &str {
        &self.text[self.row_starts[row as usize - 1]..]
    }

    fn is_wall(&self, character: char) -> bool {
        self.layout.walls.contains(character)
    }

    /// Returns the letter that was drawn in an open cell.
    pub(super) fn letter_at(&self, cell: Cell) -> Option<char> {
        let mut cells = self.cells_in(self.row_text(cell.row));
        let (_, character) = cells.nth(cell.column as usize - 1)?;

        (character.is_alphabetic() && !self.is_wall(character)).then_some(character)
    }

    /// Returns each cell of the grid with its character and that character's position in the text.
    fn characters(&self, grid: &Grid) -> impl Iterator<Item = (Cell, char, usize)> {
        let whole = grid.range();

        whole.rows().flat_map(move |row| {
            let start = self.row_starts[row as usize - 1];
            let cells = whole
                .cells_in_row(row)
                .zip(self.cells_in(self.row_text(row)));
            cells.map(move |(cell, (offset, character))| (cell, character, start + offset))
        })
    }

    /// Returns the cells in which this character was drawn.
    pub(crate) fn cells_with(&self, wanted: char, grid: &Grid) -> impl Iterator<Item = Cell> {
        let matching = self
            .characters(grid)
            .filter(move |&(_, character, _)| character == wanted);
        matching.map(|(cell, _, _)| cell)
    }

    /// Returns the drawing's text with a new character in each cell that has been edited.
    pub(crate) fn with_edits_of(&self, grid: &Grid) -> Result<String> {
        let [open, wall] = self.usual_characters(grid);
        let mut edited = String::with_capacity(self.text.len());
        let mut copied_up_to = 0;

        for (cell, character, position) in self.characters(grid) {
            if cell.column == 1 {
                progress::report(cell.row as usize, grid.rows())?;
            }

            if grid.is_wall(cell) != self.is_wall(character) {
                edited += &self.text[copied_up_to..position];
                edited.push(if grid.is_wall(cell) { wall } else { open });
                copied_up_to = position + character.len_utf8();
            }
        }

        edited += &self.text[copied_up_to..];
        Ok(edited)
    }

    /// Returns the characters for a newly opened cell and for a new wall. They are those that the
    /// drawing uses most. A letter that occurs once marks a place, so it is never copied.
    fn usual_characters(&self, grid: &Grid) -> [char; 2] {
        let mut counts = foldhash::HashMap::<char, usize>::default();
        for (_, character, _) in self.characters(grid) {
            *counts.entry(character).or_default() += 1;
        }

        let is_mark = |character: char| character.is_alphabetic() && counts[&character] == 1;
        let by_count = counts
            .keys()
            .copied()
            .sorted_by_key(|character| (counts[character], *character));
        let (walls, opens): (Vec<char>, Vec<char>) =
            by_count.partition(|&character| self.is_wall(character));

        let open = opens.into_iter().rfind(|&character| !is_mark(character));
        let wall = walls.last().copied().or(self.layout.walls.chars().next());
        [open.unwrap_or('.'), wall.unwrap_or('#')]
    }
}
