//! The limits that the cells and ranges in a command must stay within.

use crate::base::phrase::{counted, excerpt};
use crate::base::{Cell, Error, Range, Result, bail};
use crate::sheet::Sheet;
use crate::walls::Grid;

const HOW_TO_WRITE_A_CELL: &str =
    "write a row and a column counted from 1, as in 2 3, or an address, as in C2";

#[derive(Clone, Copy)]
pub(crate) enum Bounds<'a> {
    Sheet(&'a Sheet),
    Grid(&'a Grid),
}

impl Bounds<'_> {
    pub(crate) fn range(self) -> Range {
        match self {
            Self::Sheet(sheet) => sheet.size().range(),
            Self::Grid(grid) => grid.range(),
        }
    }

    /// Returns the cell at which an open range such as `A2:A` ends.
    pub(crate) fn last_used(self) -> Cell {
        match self {
            Self::Sheet(sheet) => sheet.far_corner().unwrap_or(Cell::A1),
            Self::Grid(grid) => grid.range().last,
        }
    }

    /// Reads a range such as `A1:C3` or `A2:C`, or one cell.
    pub(crate) fn range_of(self, written: &str) -> Result<Range> {
        match Range::parse_open(written, || self.last_used()) {
            Some(range) if self.range().contains_range(range) => Ok(range),
            Some(_) => Err(self.outside(written)),
            None => bail!(
                "{} is not a range such as A1:C3, A:C or 4:10",
                excerpt(written)
            ),
        }
    }

    /// Returns the cell in which a maze has this letter. Returns `None` if the text is not a single
    /// letter, or if these are not the bounds of a grid.
    pub(crate) fn cell_of_letter(self, text: &str) -> Result<Option<Cell>> {
        let Self::Grid(grid) = self else {
            return Ok(None);
        };
        let letter = match text.parse::<char>() {
            Ok(letter) if letter.is_alphabetic() => letter,
            _ => return Ok(None),
        };

        let mut cells = grid
            .drawing
            .iter()
            .flat_map(|drawing| drawing.cells_with(letter, grid));
        let message = match (cells.next(), cells.count()) {
            (Some(cell), 0) => return Ok(Some(cell)),
            (Some(_), others) => format!(
                "the grid has the letter {letter} in {}",
                counted(others + 1, "cell")
            ),
            (None, _) => format!("the grid has no letter {letter}"),
        };
        Err(Error::new(message).with_hint(HOW_TO_WRITE_A_CELL))
    }

    pub(crate) fn outside(self, written: &str) -> Error {
        Error::new(format!("{written} is outside the {}", self.name()))
    }

    pub(crate) fn not_a_cell(self, written: &str) -> Error {
        Error::new(format!(
            "{} is not a cell of the {}",
            excerpt(written),
            self.name()
        ))
        .with_hint(HOW_TO_WRITE_A_CELL)
    }

    fn name(self) -> String {
        match self {
            Self::Sheet(sheet) => format!("{} sheet", sheet.size()),
            Self::Grid(grid) => format!("{} grid", grid.size()),
        }
    }
}
