//! The one parser of A1 notation. Commands, files and formulas each accept some of its forms.

use std::fmt::{self, Display};

use super::{Cell, Range, column_letters, column_number, whole_number};

/// One side of a range's colon, such as `B2`, `$B$2`, `B` or `2`.
#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub(crate) row: Option<Coordinate>,
    pub(crate) column: Option<Coordinate>,
}

/// The number of a row or a column. It may lie outside every sheet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Coordinate {
    pub(crate) number: u32,
    /// True if it has a `$`, which keeps it the same when a formula is copied.
    pub(crate) is_fixed: bool,
}

impl Corner {
    /// Letter case does not matter. A corner has at least a row or a column.
    #[inline]
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let dollar_length = usize::from(text.starts_with('$'));
        let after_dollar = text.bytes().skip(dollar_length);
        let letter_count = after_dollar.take_while(u8::is_ascii_alphabetic).count();

        if letter_count == 0 {
            return Some(Self {
                row: Some(Coordinate::parse(text, whole_number)?),
                column: None,
            });
        }

        let (letters, digits) = text.split_at(dollar_length + letter_count);
        let row = match digits {
            "" => None,
            _ => Some(Coordinate::parse(digits, whole_number)?),
        };
        Some(Self {
            row,
            column: Some(Coordinate::parse(letters, column_number)?),
        })
    }

    /// Returns whether both corners are cells, both are rows, or both are columns.
    pub(crate) fn has_form_of(self, other: Self) -> bool {
        self.row.is_some() == other.row.is_some() && self.column.is_some() == other.column.is_some()
    }

    fn has_dollar(self) -> bool {
        let mut coordinates = self.row.into_iter().chain(self.column);
        coordinates.any(|coordinate| coordinate.is_fixed)
    }

    /// Takes a missing row or column from `default`.
    fn cell_or(self, default: Cell) -> Cell {
        Cell::new(
            self.row.map_or(default.row, |row| row.number),
            self.column.map_or(default.column, |column| column.number),
        )
    }
}

impl Display for Corner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(column) = self.column {
            write!(f, "{}{}", column.dollar(), column_letters(column.number))?;
        }
        if let Some(row) = self.row {
            write!(f, "{}{}", row.dollar(), row.number)?;
        }
        Ok(())
    }
}

impl Coordinate {
    fn dollar(self) -> &'static str {
        if self.is_fixed { "$" } else { "" }
    }

    #[inline]
    fn parse(text: &str, number_of: impl Fn(&str) -> Option<u32>) -> Option<Self> {
        let without_dollar = text.strip_prefix('$');

        Some(Self {
            number: number_of(without_dollar.unwrap_or(text))?,
            is_fixed: without_dollar.is_some(),
        })
    }
}

impl Cell {
    /// Reads an address such as `B2`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let corner = Corner::parse(text).filter(|corner| !corner.has_dollar())?;
        Some(Self::new(corner.row?.number, corner.column?.number))
    }
}

impl Range {
    /// Reads `A1:C3` or `B2`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (a, b) = text.split_once(':').unwrap_or((text, text));
        Some(Self::spanning(Cell::parse(a)?, Cell::parse(b)?))
    }

    /// Reads a range in a command, where it may also be `A:C`, `4:10` or `A3:J`. A missing start is
    /// the first row or column, and a missing end is that of `last_used`.
    pub(crate) fn parse_open(text: &str, last_used: impl FnOnce() -> Cell) -> Option<Self> {
        if let Some(range) = Self::parse(text) {
            return Some(range);
        }

        let (start, end) = text.split_once(':')?;
        let start = Corner::parse(start)?;
        let end = Corner::parse(end)?;
        let only_end_has_row = start.row.is_none() && end.row.is_some();
        let only_end_has_column = start.column.is_none() && end.column.is_some();
        if only_end_has_row || only_end_has_column || start.has_dollar() || end.has_dollar() {
            return None;
        }

        let first = start.cell_or(Cell::A1);
        let last = end.cell_or(last_used().farthest(first));
        Some(Self::spanning(first, last))
    }

    /// Reads a range as a workbook stores it. It may have `$` signs, and `A:C` and `1:1` reach the
    /// last row or column that a file can have.
    pub(crate) fn parse_stored(text: &str) -> Option<Self> {
        let Some((start, end)) = text.trim().split_once(':') else {
            let corner = Corner::parse(text.trim())?;
            return Some(Cell::new(corner.row?.number, corner.column?.number).into());
        };

        let start = Corner::parse(start)?;
        let end = Corner::parse(end)?;
        let range = Self::spanning(start.cell_or(Cell::A1), end.cell_or(Cell::LAST));
        start.has_form_of(end).then_some(range)
    }
}
