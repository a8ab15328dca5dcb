//! A grid of walls and open cells, one bit each.

use crate::base::{Result, bail};

const MAX_CELLS: usize = 400_000_000;

/// How the grid's file wrote open cells, which is how the answer writes them too.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Notation {
    Digits,
    Symbols,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    columns: usize,
    /// Row after row, each in whole words; a set bit is an open cell, and the padding is wall.
    open: Vec<u64>,
    notation: Notation,
}

impl Notation {
    pub(crate) fn open_cell(self) -> u8 {
        match self {
            Self::Digits => b'0',
            Self::Symbols => b'.',
        }
    }
}

impl Grid {
    /// A grid without rows yet.
    pub(crate) fn new(columns: usize, notation: Notation) -> Result<Self> {
        Self::check_size(1, columns)?;
        Ok(Self {
            columns,
            open: Vec::new(),
            notation,
        })
    }

    pub(crate) fn check_size(rows: usize, columns: usize) -> Result<()> {
        if rows == 0 || columns == 0 {
            bail!("a grid needs at least one row and one column");
        } else if rows.saturating_mul(columns) > MAX_CELLS {
            bail!("{rows}x{columns} is past the limit of 400 million cells in a grid");
        }
        Ok(())
    }

    /// Adds a row in which the cells equal to `open` are open and all others are walls.
    pub(crate) fn push_row(&mut self, cells: &[u8], open: u8) -> Result<()> {
        if cells.len() != self.columns {
            bail!(
                "this row has {} cells, but the grid is {} wide",
                cells.len(),
                self.columns
            );
        }
        Self::check_size(self.rows() + 1, self.columns)?;
        self.open.extend(cells.chunks(64).map(|cells| {
            let mut flags = [0_u8; 64];
            flags
                .iter_mut()
                .zip(cells)
                .for_each(|(flag, &cell)| *flag = u8::from(cell == open));
            // The product gathers the low bits of eight bytes in its top byte.
            let gather = |eight: &[u8; 8]| {
                u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56
            };
            flags
                .as_chunks()
                .0
                .iter()
                .rev()
                .fold(0, |word, eight| word << 8 | gather(eight))
        }));
        Ok(())
    }

    pub(crate) fn rows(&self) -> usize {
        self.open.len() / self.words_per_row()
    }

    pub(crate) fn columns(&self) -> usize {
        self.columns
    }

    pub(crate) fn notation(&self) -> Notation {
        self.notation
    }

    pub(crate) fn is_wall(&self, row: usize, column: usize) -> bool {
        self.row(row)[column / 64] >> (column % 64) & 1 == 0
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.open)
    }

    pub(super) fn words_per_row(&self) -> usize {
        self.columns.div_ceil(64)
    }

    pub(super) fn row(&self, row: usize) -> &[u64] {
        &self.open[row * self.words_per_row()..][..self.words_per_row()]
    }
}
