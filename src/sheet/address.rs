//! Cells, ranges and sheet sizes, and how people write them.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::error::{Error, Result, bail};
use crate::phrase::{excerpt, grouped};

/// A position, counted from 1. Cells sort in reading order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell {
    pub(crate) row: u32,
    pub(crate) column: u32,
}

/// A rectangle of cells, both corners included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Range {
    pub(crate) first: Cell,
    pub(crate) last: Cell,
}

/// The rows and columns of a sheet, always within the limits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Size {
    rows: u32,
    columns: u32,
}

impl Cell {
    pub(crate) const A1: Self = Self::new(1, 1);

    pub(crate) const fn new(row: u32, column: u32) -> Self {
        Self { row, column }
    }

    /// Reads `B2`, in any letter case.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (letters, digits) =
            text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
        Some(Self::new(whole_number(digits)?, column_number(letters)?))
    }

    /// The corner of the smallest range from A1 that holds both cells.
    pub(crate) fn farthest(self, other: Self) -> Self {
        Self::new(self.row.max(other.row), self.column.max(other.column))
    }
}

/// Reads digits alone. A number too large for any sheet becomes `u32::MAX`, which is outside all.
#[inline]
pub(crate) fn whole_number(text: &str) -> Option<u32> {
    let mut number = 0_u64;
    for byte in text.bytes() {
        if !byte.is_ascii_digit() {
            return None;
        }
        number = (number * 10 + u64::from(byte - b'0')).min(u32::MAX.into());
    }
    (!text.is_empty()).then_some(number as u32)
}

/// `AB` as 28.
pub(crate) fn column_number(letters: &str) -> Option<u32> {
    let valid = !letters.is_empty() && letters.bytes().all(|byte| byte.is_ascii_alphabetic());
    let place = |number: u32, letter: u8| {
        number
            .saturating_mul(26)
            .saturating_add(u32::from(letter & 31))
    };
    valid.then(|| letters.bytes().fold(0, place))
}

/// 28 as `AB`.
pub(crate) fn column_letters(mut column: u32) -> String {
    let mut letters = String::new();
    while column > 0 {
        column -= 1;
        letters.insert(0, char::from(b'A' + (column % 26) as u8));
        column /= 26;
    }
    letters
}

impl Range {
    /// The range with these opposite corners, in either order.
    pub(crate) fn spanning(a: Cell, b: Cell) -> Self {
        Self {
            first: Cell::new(a.row.min(b.row), a.column.min(b.column)),
            last: a.farthest(b),
        }
    }

    /// Reads `A1:C3` or `B2`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (a, b) = text.split_once(':').unwrap_or((text, text));
        Some(Self::spanning(Cell::parse(a)?, Cell::parse(b)?))
    }

    pub(crate) fn rows(self) -> RangeInclusive<u32> {
        self.first.row..=self.last.row
    }

    pub(crate) fn columns(self) -> RangeInclusive<u32> {
        self.first.column..=self.last.column
    }

    pub(crate) fn height(self) -> usize {
        (self.last.row - self.first.row) as usize + 1
    }

    pub(crate) fn width(self) -> usize {
        (self.last.column - self.first.column) as usize + 1
    }

    pub(crate) fn contains(self, cell: Cell) -> bool {
        self.rows().contains(&cell.row) && self.columns().contains(&cell.column)
    }

    /// Its cells in reading order.
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        self.rows()
            .flat_map(move |row| self.columns().map(move |column| Cell::new(row, column)))
    }
}

impl From<Cell> for Range {
    fn from(cell: Cell) -> Self {
        Self {
            first: cell,
            last: cell,
        }
    }
}

impl Size {
    pub(crate) const DEFAULT: Self = Self {
        rows: 50,
        columns: 50,
    };
    pub(crate) const MAX_ROWS: u32 = 1 << 20;
    pub(crate) const MAX_COLUMNS: u32 = 1 << 14;
    const MAX_CELLS: u32 = 50_000_000;

    pub(crate) fn new(rows: impl TryInto<u32>, columns: impl TryInto<u32>) -> Result<Self> {
        let rows = rows.try_into().unwrap_or(u32::MAX);
        let columns = columns.try_into().unwrap_or(u32::MAX);
        if rows == 0 || columns == 0 {
            bail!("a sheet needs at least one row and one column");
        } else if rows > Self::MAX_ROWS {
            bail!(
                "past the limit of {} rows in a sheet",
                grouped(Self::MAX_ROWS)
            );
        } else if columns > Self::MAX_COLUMNS {
            bail!(
                "past the limit of {} columns in a sheet",
                grouped(Self::MAX_COLUMNS)
            );
        } else if u64::from(rows) * u64::from(columns) > Self::MAX_CELLS.into() {
            bail!("{rows}x{columns} is past the limit of 50 million cells in a sheet");
        }
        Ok(Self { rows, columns })
    }

    /// Grown to the default size, as far as the cell limit allows.
    pub(crate) fn at_least_default(self) -> Self {
        let rows = self.rows.max(Self::DEFAULT.rows);
        let columns = self
            .columns
            .max(Self::DEFAULT.columns.min(Self::MAX_CELLS / rows));
        Self { rows, columns }
    }

    pub(crate) fn rows(self) -> u32 {
        self.rows
    }

    pub(crate) fn columns(self) -> u32 {
        self.columns
    }

    pub(crate) fn range(self) -> Range {
        Range {
            first: Cell::A1,
            last: Cell::new(self.rows, self.columns),
        }
    }

    #[inline]
    pub(crate) fn contains(self, cell: Cell) -> bool {
        (cell.row.wrapping_sub(1) < self.rows) & (cell.column.wrapping_sub(1) < self.columns)
    }

    /// The error for an address, as it was written, that this size does not hold.
    pub(crate) fn outside(self, written: impl Display) -> Error {
        Error::new(format_args!("{written} is outside the {self} sheet"))
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text
            .split_once(['x', 'X', '×'])
            .map(|(rows, columns)| (whole_number(rows), whole_number(columns)))
        {
            Some((Some(rows), Some(columns))) => Self::new(rows, columns),
            _ => bail!("{} is not a size such as 50x50", excerpt(text)),
        }
    }
}

impl Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", column_letters(self.column), self.row)
    }
}

impl Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last {
            self.first.fmt(f)
        } else {
            write!(f, "{}:{}", self.first, self.last)
        }
    }
}

impl Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}
