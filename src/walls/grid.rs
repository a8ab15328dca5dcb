//! Holds a grid of walls and open cells, with one bit for each cell.

use std::sync::Arc;

use super::Drawing;
use crate::base::phrase::counted;
use crate::base::{Cell, Range, Result, bail};

const MAX_CELLS: usize = 400_000_000;

/// Says how the grid's file wrote open cells. The answer writes them in the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Notation {
    Digits,
    Symbols,
}

/// Holds the other details of how a file wrote a grid of digits, so that the grid can be written
/// back in the same way.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Spelling {
    pub(crate) has_size_line: bool,
    pub(crate) separator: Option<char>,
}

/// Lists cells that turn from wall to open, or back. Flipping them twice changes nothing.
pub(crate) struct Flips {
    words: Vec<FlippedWord>,
}

struct FlippedWord {
    position: usize,
    bits: u64,
}

#[derive(Debug, Clone)]
pub(crate) struct Grid {
    rows: usize,
    columns: usize,
    /// Holds the rows one after another, each in whole words. A set bit is an open cell, and the
    /// padding counts as wall.
    open: Vec<u64>,
    notation: Notation,
    pub(crate) spelling: Spelling,
    /// The text that a maze was read from. A grid of digits has none, and neither has a maze that
    /// is only rows of `#` and `.`.
    pub(crate) drawing: Option<Arc<Drawing>>,
}

impl Notation {
    fn usual_spelling(self) -> Spelling {
        Spelling {
            has_size_line: self == Self::Digits,
            separator: None,
        }
    }

    pub(crate) fn wall_cell(self) -> u8 {
        match self {
            Self::Digits => b'1',
            Self::Symbols => b'#',
        }
    }

    pub(crate) fn open_cell(self) -> u8 {
        match self {
            Self::Digits => b'0',
            Self::Symbols => b'.',
        }
    }
}

impl Grid {
    /// Returns a grid that has no rows yet.
    pub(crate) fn new(columns: usize, notation: Notation) -> Result<Self> {
        Self::check_size(1, columns)?;

        Ok(Self {
            rows: 0,
            columns,
            open: Vec::new(),
            notation,
            spelling: notation.usual_spelling(),
            drawing: None,
        })
    }

    pub(crate) fn check_size(rows: usize, columns: usize) -> Result<()> {
        if rows == 0 || columns == 0 {
            bail!("a grid needs at least one row and one column");
        }
        if rows.saturating_mul(columns) > MAX_CELLS {
            bail!("{rows}x{columns} is past the limit of 400 million cells in a grid");
        }
        Ok(())
    }

    /// Adds a row in which the cells equal to `open` are open and all others are walls.
    pub(crate) fn push_row(&mut self, cells: &[u8], open: u8) -> Result<()> {
        if cells.len() != self.columns {
            let found = counted(cells.len(), "cell");
            bail!(
                "this row has {found}, but the grid is {} wide",
                self.columns
            );
        }
        Self::check_size(self.rows() + 1, self.columns)?;

        let words = cells.chunks(64).map(|cells| pack(cells, open));
        self.open.extend(words);
        self.rows += 1;
        Ok(())
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    pub(crate) fn columns(&self) -> usize {
        self.columns
    }

    pub(crate) fn notation(&self) -> Notation {
        self.notation
    }

    /// Returns the size as a text such as `9x11`.
    pub(crate) fn size(&self) -> String {
        format!("{}x{}", self.rows(), self.columns)
    }

    pub(crate) fn range(&self) -> Range {
        Range::up_to(Cell::new(self.rows as u32, self.columns as u32))
    }

    pub(crate) fn is_wall(&self, cell: Cell) -> bool {
        let (position, bit) = self.locate(cell);
        self.open[position] & bit == 0
    }

    /// Returns the letter, such as `S` for a start, that the maze has in an open cell.
    pub(crate) fn letter_at(&self, cell: Cell) -> Option<char> {
        self.drawing.as_ref()?.letter_at(cell)
    }

    /// Returns the flips that make every cell of a range a wall, or that open every cell.
    pub(crate) fn flips_to_make(&self, range: Range, wall: bool) -> Flips {
        let mut words: Vec<FlippedWord> = Vec::new();

        for cell in range.cells().filter(|&cell| self.is_wall(cell) != wall) {
            let (position, bit) = self.locate(cell);
            match words.last_mut() {
                Some(last) if last.position == position => last.bits |= bit,
                _ => words.push(FlippedWord {
                    position,
                    bits: bit,
                }),
            }
        }
        Flips { words }
    }

    /// Returns the cells that are a wall in only one of two grids of the same size.
    pub(crate) fn cells_that_differ_from(&self, other: &Self) -> impl Iterator<Item = Cell> {
        let rows = (1..).zip(self.all_rows().zip(other.all_rows()));
        let changed_rows = rows.filter(|(_, (own, others))| own != others);

        let cells = changed_rows.flat_map(|(row, _)| self.range().cells_in_row(row));
        cells.filter(|&cell| self.is_wall(cell) != other.is_wall(cell))
    }

    /// Returns the cells that these flips change.
    pub(crate) fn cells_of(&self, flips: &Flips) -> Vec<Cell> {
        let mut cells = Vec::new();

        for word in &flips.words {
            let row = word.position / self.words_per_row() + 1;
            let first_column = word.position % self.words_per_row() * 64 + 1;

            for bit in (0..64).filter(|bit| word.bits & (1 << bit) != 0) {
                cells.push(Cell::new(row as u32, (first_column + bit) as u32));
            }
        }
        cells
    }

    pub(crate) fn flip(&mut self, flips: &Flips) {
        for word in &flips.words {
            self.open[word.position] ^= word.bits;
        }
    }

    /// Returns the position of a cell's word, and the cell's bit in that word.
    fn locate(&self, cell: Cell) -> (usize, u64) {
        let row = cell.row as usize - 1;
        let column = cell.column as usize - 1;

        (row * self.words_per_row() + column / 64, 1 << (column % 64))
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let drawing = self.drawing.as_deref().map_or(0, Drawing::heap_bytes);
        size_of_val(self.open.as_slice()) + drawing
    }

    pub(super) fn words_per_row(&self) -> usize {
        self.columns.div_ceil(64)
    }

    pub(super) fn row(&self, row: usize) -> &[u64] {
        let start = row * self.words_per_row();
        &self.open[start..start + self.words_per_row()]
    }

    pub(super) fn all_rows(&self) -> impl Iterator<Item = &[u64]> {
        self.open.chunks_exact(self.words_per_row())
    }
}

impl Flips {
    pub(crate) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        size_of_val(self.words.as_slice())
    }
}

/// Packs up to 64 cells into bits. A cell's bit is set if the cell equals `open`.
fn pack(cells: &[u8], open: u8) -> u64 {
    /// Multiplying by this gathers the low bits of eight bytes in the product's top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;

    let mut flags = [0; 64];
    for (flag, &cell) in flags.iter_mut().zip(cells) {
        *flag = u8::from(cell == open);
    }

    let (eights, _) = flags.as_chunks::<8>();
    let mut word = 0;
    for &eight in eights.iter().rev() {
        let byte = u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56;
        word = word << 8 | byte;
    }
    word
}
