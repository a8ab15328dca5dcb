//! Names cells in messages in the way that the user typed them.

use super::{Cell, Range};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Naming {
    /// A cell is named like `K1`.
    Address,
    /// A cell is named like `1 11 (K1)`, for someone who types a row and a column.
    NumbersAndAddress,
}

impl Naming {
    pub(crate) fn cell(self, cell: Cell) -> String {
        match self {
            Self::Address => cell.to_string(),
            Self::NumbersAndAddress => format!("{} ({cell})", cell.numbers()),
        }
    }

    /// Names a rectangle that the user has not typed, such as a part of a group.
    pub(crate) fn area(self, area: Range) -> String {
        match self {
            Self::NumbersAndAddress if area.cell_count() > 1 => {
                format!(
                    "{} to {} ({area})",
                    area.first.numbers(),
                    area.last.numbers()
                )
            }
            _ => self.range(area),
        }
    }

    /// A range of several cells can only be typed as an address, so it is always named that way.
    pub(crate) fn range(self, range: Range) -> String {
        if range.cell_count() == 1 {
            self.cell(range.first)
        } else {
            range.to_string()
        }
    }
}
