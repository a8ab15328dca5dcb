//! Defines cells, ranges and sheet sizes.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::phrase::{excerpt, grouped};
use super::{Error, Result, bail};

/// The address of a cell. Rows and columns count from 1, and cells sort in reading order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell {
    pub(crate) row: u32,
    pub(crate) column: u32,
}

/// A rectangle of cells that includes both its corners.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Range {
    pub(crate) first: Cell,
    pub(crate) last: Cell,
}

/// Says how far down and to the right one cell is from another.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Offset {
    pub(crate) rows: i32,
    pub(crate) columns: i32,
}

/// The numbers of rows and columns of a sheet. A size is always within the limits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Size {
    rows: u32,
    columns: u32,
}

/// Reads a text that has only digits. A number that is too large becomes `u32::MAX`, which lies
/// outside every sheet.
pub(crate) fn whole_number(text: &str) -> Option<u32> {
    if text.is_empty() {
        return None;
    }

    let mut number: u32 = 0;
    for byte in text.bytes() {
        let digit = char::from(byte).to_digit(10)?;
        number = number.saturating_mul(10).saturating_add(digit);
    }
    Some(number)
}

/// Converts letters such as `AB` into a number such as 28. Letter case does not matter.
pub(crate) fn column_number(letters: &str) -> Option<u32> {
    if letters.is_empty() {
        return None;
    }

    let mut number: u32 = 0;
    for letter in letters.bytes() {
        if !letter.is_ascii_alphabetic() {
            return None;
        }
        let value = letter.to_ascii_uppercase() - b'A' + 1;
        number = number.saturating_mul(26).saturating_add(value.into());
    }
    Some(number)
}

/// Converts a number such as 28 into letters such as `AB`.
pub(crate) fn column_letters(mut column: u32) -> String {
    let mut letters = String::new();
    while column > 0 {
        column -= 1;
        letters.insert(0, char::from(b'A' + (column % 26) as u8));
        column /= 26;
    }
    letters
}

impl Cell {
    pub(crate) const A1: Self = Self::new(1, 1);
    /// The cell in the last row and the last column that any sheet may have.
    pub(crate) const LAST: Self = Self::new(Size::MAX_ROWS, Size::MAX_COLUMNS);

    pub(crate) const fn new(row: u32, column: u32) -> Self {
        Self { row, column }
    }

    /// For a cell of the first row, this gives row 0, which lies outside every sheet.
    pub(crate) fn above(self) -> Self {
        Self::new(self.row - 1, self.column)
    }

    pub(crate) fn below(self) -> Self {
        Self::new(self.row + 1, self.column)
    }

    /// For a cell of the first column, this gives column 0.
    pub(crate) fn left(self) -> Self {
        Self::new(self.row, self.column - 1)
    }

    pub(crate) fn right(self) -> Self {
        Self::new(self.row, self.column + 1)
    }

    /// Returns the cells above, below, to the left and to the right.
    pub(crate) fn neighbours(self) -> [Self; 4] {
        [self.above(), self.below(), self.left(), self.right()]
    }

    /// Returns the address as two numbers, such as `2 3`. The cells of a grid are named that way.
    pub(crate) fn numbers(self) -> String {
        format!("{} {}", self.row, self.column)
    }

    /// Returns `None` if no sheet could have the moved cell.
    pub(crate) fn moved_by(self, offset: Offset) -> Option<Self> {
        let row = self.row.checked_add_signed(offset.rows)?;
        let column = self.column.checked_add_signed(offset.columns)?;

        Some(Self::new(row, column)).filter(|&cell| Range::up_to(Self::LAST).contains(cell))
    }

    /// Returns the cell with the greater of the two rows and the greater of the two columns.
    pub(crate) fn farthest(self, other: Self) -> Self {
        Self::new(self.row.max(other.row), self.column.max(other.column))
    }

    /// Returns the cell with the smaller of the two rows and the smaller of the two columns.
    pub(crate) fn nearest(self, other: Self) -> Self {
        Self::new(self.row.min(other.row), self.column.min(other.column))
    }
}

impl Offset {
    pub(crate) fn between(from: Cell, to: Cell) -> Self {
        Self {
            rows: to.row.wrapping_sub(from.row).cast_signed(),
            columns: to.column.wrapping_sub(from.column).cast_signed(),
        }
    }
}

impl Range {
    /// Returns the range with these opposite corners, which may come in either order.
    pub(crate) fn spanning(a: Cell, b: Cell) -> Self {
        Self {
            first: a.nearest(b),
            last: a.farthest(b),
        }
    }

    /// Returns the range from A1 to this cell.
    pub(crate) fn up_to(last: Cell) -> Self {
        Self {
            first: Cell::A1,
            last,
        }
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

    pub(crate) fn cell_count(self) -> usize {
        self.height() * self.width()
    }

    pub(crate) fn contains(self, cell: Cell) -> bool {
        self.rows().contains(&cell.row) && self.columns().contains(&cell.column)
    }

    pub(crate) fn contains_range(self, other: Self) -> bool {
        self.contains(other.first) && self.contains(other.last)
    }

    /// Returns the smallest range that contains both this range and the cell.
    pub(crate) fn including(self, cell: Cell) -> Self {
        Self {
            first: self.first.nearest(cell),
            last: self.last.farthest(cell),
        }
    }

    /// Returns the cells that are in both ranges.
    pub(crate) fn overlap(self, other: Self) -> Option<Self> {
        let first = self.first.farthest(other.first);
        let last = self.last.nearest(other.last);

        if first.row > last.row || first.column > last.column {
            return None;
        }
        Some(Self { first, last })
    }

    /// Returns `None` if no sheet could have the moved range.
    pub(crate) fn moved_by(self, offset: Offset) -> Option<Self> {
        Some(Self {
            first: self.first.moved_by(offset)?,
            last: self.last.moved_by(offset)?,
        })
    }

    /// Returns the offset from the range's first cell to its last.
    pub(crate) fn diagonal(self) -> Offset {
        Offset::between(self.first, self.last)
    }

    /// Returns the range's cells in one row.
    pub(crate) fn cells_in_row(self, row: u32) -> impl Iterator<Item = Cell> {
        self.columns().map(move |column| Cell::new(row, column))
    }

    /// Returns the range's cells in reading order.
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        self.rows().flat_map(move |row| self.cells_in_row(row))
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
    pub(crate) const ONE_CELL: Self = Self {
        rows: 1,
        columns: 1,
    };
    pub(crate) const MAX_ROWS: u32 = 1 << 20;
    pub(crate) const MAX_COLUMNS: u32 = 1 << 14;
    const MAX_CELLS: u32 = 50_000_000;

    pub(crate) fn new(rows: impl TryInto<u32>, columns: impl TryInto<u32>) -> Result<Self> {
        let rows = rows.try_into().unwrap_or(u32::MAX);
        let columns = columns.try_into().unwrap_or(u32::MAX);

        if rows == 0 || columns == 0 {
            bail!("a sheet needs at least one row and one column");
        }
        if rows > Self::MAX_ROWS {
            let limit = grouped(Self::MAX_ROWS);
            bail!("past the limit of {limit} rows in a sheet");
        }
        if columns > Self::MAX_COLUMNS {
            let limit = grouped(Self::MAX_COLUMNS);
            bail!("past the limit of {limit} columns in a sheet");
        }
        if u64::from(rows) * u64::from(columns) > Self::MAX_CELLS.into() {
            bail!("{rows}x{columns} is past the limit of 50 million cells in a sheet");
        }

        Ok(Self { rows, columns })
    }

    /// Returns the size that has this cell as its last cell.
    pub(crate) fn ending_at(last: Cell) -> Result<Self> {
        Self::new(last.row, last.column)
    }

    /// Grows the size to at least the default size, as far as the limit on cells allows.
    pub(crate) fn at_least_default(self) -> Self {
        let rows = self.rows.max(Self::DEFAULT.rows);
        let least_columns = Self::DEFAULT.columns.min(Self::MAX_CELLS / rows);

        Self {
            rows,
            columns: self.columns.max(least_columns),
        }
    }

    pub(crate) fn rows(self) -> u32 {
        self.rows
    }

    pub(crate) fn columns(self) -> u32 {
        self.columns
    }

    pub(crate) fn last_cell(self) -> Cell {
        Cell::new(self.rows, self.columns)
    }

    pub(crate) fn range(self) -> Range {
        Range::up_to(self.last_cell())
    }

    pub(crate) fn contains(self, cell: Cell) -> bool {
        self.range().contains(cell)
    }

    pub(crate) fn contains_range(self, range: Range) -> bool {
        self.range().contains_range(range)
    }

    /// Returns the error for an address that lies outside this size. `written` is the address as
    /// the user wrote it.
    pub(crate) fn outside(self, written: impl Display) -> Error {
        Error::new(format!("{written} is outside the {self} sheet"))
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some((rows, columns)) = text.split_once(['x', 'X', '×'])
            && let Some(rows) = whole_number(rows)
            && let Some(columns) = whole_number(columns)
        {
            return Self::new(rows, columns);
        }

        bail!("{} is not a size such as 50x50", excerpt(text))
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
            write!(f, "{}", self.first)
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
