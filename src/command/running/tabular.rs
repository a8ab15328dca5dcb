//! Answers in rows and columns, which can be printed, drawn or turned into a sheet.

use std::io::Write;

use crate::base::{Cell, Result, Size, interrupt, progress};
use crate::command::parsing::words;
use crate::render::{Screen, StyledLine, list};
use crate::sheet::Sheet;

/// Most commands return [`Rows`]. Only the wall counts and the route table, which can be huge, have
/// their own implementations.
pub(crate) trait Tabular {
    /// Prints the whole table as plain output.
    fn print(self: Box<Self>, out: &mut dyn Write) -> Result<()>;

    /// Draws as much of the table as fits the terminal.
    fn draw(self: Box<Self>, screen: Screen) -> Result<Vec<StyledLine>>;

    /// Turns the table into a sheet with the same rows and columns as the plain output.
    fn into_sheet(self: Box<Self>) -> Result<Sheet>;
}

/// A list with headings. A row is only built if it is shown.
pub(crate) struct Rows {
    headings: Vec<String>,
    rows: Box<dyn ExactSizeIterator<Item = Vec<String>>>,
    /// The separator of the fields in plain output. With `None`, plain output has the frame and the
    /// headings too.
    separator: Option<&'static str>,
    escapes: bool,
    wraps: bool,
    footer: Option<String>,
}

impl Rows {
    pub(crate) fn new<const N: usize>(
        headings: [&str; N],
        rows: impl IntoIterator<Item = [String; N], IntoIter: ExactSizeIterator + 'static>,
    ) -> Self {
        Self {
            headings: headings.map(str::to_owned).into(),
            rows: Box::new(rows.into_iter().map(Vec::from)),
            separator: None,
            escapes: false,
            wraps: false,
            footer: None,
        }
    }

    /// Makes a list whose rows may leave out their last fields.
    pub(crate) fn ragged(headings: &[&str], rows: Vec<Vec<String>>) -> Self {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);

        Self {
            headings: headings
                .iter()
                .take(width)
                .map(|&heading| heading.to_owned())
                .collect(),
            rows: Box::new(rows.into_iter()),
            ..Self::new([], [])
        }
    }

    /// Makes plain output separate the fields by tabs and escape them, as `PRINT` does for a range.
    pub(crate) fn separated_by_tabs(self) -> Self {
        Self {
            escapes: true,
            ..self.separated_by("\t")
        }
    }

    /// Makes plain output hold only the fields and this separator, so that scripts can read it.
    pub(crate) fn separated_by(mut self, separator: &'static str) -> Self {
        self.separator = Some(separator);
        self
    }

    /// Makes a terminal show every row in full. By default it shows only the rows that fit, each on
    /// one line.
    pub(crate) fn wrapped(mut self) -> Self {
        self.wraps = true;
        self
    }

    /// Adds a line below the rows on a terminal.
    pub(crate) fn with_footer(mut self, footer: String) -> Self {
        self.footer = Some(footer);
        self
    }
}

impl Tabular for Rows {
    fn print(self: Box<Self>, out: &mut dyn Write) -> Result<()> {
        let Some(separator) = self.separator else {
            for line in list::whole(&self.headings, self.rows, None)? {
                writeln!(out, "{}", line.text())?;
            }
            return Ok(());
        };

        for mut row in self.rows {
            interrupt::check()?;

            if self.escapes {
                row = row
                    .iter()
                    .map(|field| words::escape(field).into_owned())
                    .collect();
            }
            writeln!(out, "{}", row.join(separator))?;
        }
        Ok(())
    }

    fn draw(self: Box<Self>, screen: Screen) -> Result<Vec<StyledLine>> {
        let footer = Vec::from_iter(self.footer.map(StyledLine::plain));

        let mut lines = if self.wraps {
            list::whole(&self.headings, self.rows, Some(screen))?
        } else {
            list::fitted(&self.headings, self.rows, screen.less(footer.len()))
        };
        lines.extend(footer);
        Ok(lines)
    }

    fn into_sheet(self: Box<Self>) -> Result<Sheet> {
        let width = self.headings.len();
        let mut rows = Vec::new();
        if self.separator.is_none() {
            rows.push(self.headings);
        }
        rows.extend(self.rows);

        let size = Size::new(rows.len().max(1), width)?;
        sheet_of_rows(size, rows.into_iter().map(Ok))
    }
}

/// Makes a sheet from rows of text. The rows must fit within `size`.
pub(crate) fn sheet_of_rows(
    size: Size,
    rows: impl Iterator<Item = Result<Vec<String>>>,
) -> Result<Sheet> {
    let mut sheet = Sheet::new(size);

    for (row, fields) in (1..).zip(rows) {
        progress::report(row as usize, size.rows() as usize)?;

        for (column, field) in (1..).zip(fields?) {
            sheet.builder().set(Cell::new(row, column), &field);
        }
    }
    Ok(sheet)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prices() -> Box<Rows> {
        let rows = [["tea", "3"], ["rice", "4"]].map(|row| row.map(str::to_owned));
        Box::new(Rows::new(["Item", "Price"], rows).separated_by("\t"))
    }

    #[test]
    fn the_same_rows_print_draw_and_become_a_sheet() {
        let mut printed = Vec::new();
        prices().print(&mut printed).unwrap();
        assert_eq!(printed, b"tea\t3\nrice\t4\n");

        let room_for_one_row = Screen {
            width: 40,
            height: 6,
            colour: false,
        };
        let drawn = prices().draw(room_for_one_row).unwrap();
        assert_eq!(drawn[1].text(), "│ Item ┆ Price │");
        assert_eq!(drawn[3].text(), "│ tea  ┆ 3     │");
        assert_eq!(drawn[5].text(), "1 more row not shown; --plain prints all");

        let sheet = prices().into_sheet().unwrap();
        assert_eq!(sheet.size().to_string(), "2x2");
        assert_eq!(sheet.text(Cell::new(2, 1)).unwrap(), "rice");
    }
}
