//! Works out which cells of a sheet an export holds.

use std::fmt::Display;

use super::Export;
use crate::base::phrase::counted;
use crate::base::{Axis, Error, Range, Result, bail};
use crate::book::{Book, Tab};
use crate::sheet::{Excerpt, Sheet};

impl Export {
    /// Returns the exported range of a sheet, before any row or column is left out.
    pub(super) fn range_in(&self, tab: &Tab) -> Result<Option<Range>> {
        let range = self.range.or_else(|| tab.sheet.used_range());
        self.check_header_fits(range)?;
        Ok(range)
    }

    /// Returns whether the export leaves out some rows or columns inside its range.
    pub(super) fn has_gaps(&self) -> bool {
        self.leaves_out_hidden() || self.rows.is_some()
    }

    /// Fails if the options do not fit one of the sheets.
    pub(crate) fn check(&self, book: &Book) -> Result<()> {
        for tab in self.tabs_of(book)? {
            self.range_in(tab)?;
        }
        Ok(())
    }

    /// Returns the rows of a sheet that the export holds if it has no condition.
    pub(crate) fn all_rows(&self, tab: &Tab) -> Result<Vec<u32>> {
        let range = self.range_in(tab)?;
        Ok(range.map_or(Vec::new(), |range| {
            self.lines_of(&tab.sheet, Axis::Row, range)
        }))
    }

    fn lines_of(&self, sheet: &Sheet, axis: Axis, range: Range) -> Vec<u32> {
        if self.leaves_out_hidden() {
            sheet.hidden().visible(axis, range)
        } else {
            axis.lines_of(range).collect()
        }
    }

    /// Returns a copy of the exported cells without gaps, and the range of that copy to write.
    pub(super) fn excerpt_of(&self, tab: &Tab) -> Result<(Excerpt, Option<Range>)> {
        let sheet = &tab.sheet;
        let Some(range) = self.range_in(tab)? else {
            return Ok((Excerpt::new(sheet, Vec::new(), Vec::new())?, None));
        };

        let rows = self
            .rows
            .clone()
            .unwrap_or_else(|| self.lines_of(sheet, Axis::Row, range));
        let columns = self.lines_of(sheet, Axis::Column, range);
        let excerpt = Excerpt::new(sheet, rows, columns)?;

        let range_to_write = match (self.range, excerpt.range()) {
            (Some(range), None) if self.rows.is_none() => {
                return Err(nothing_left(range));
            }
            (None, _) if self.leaves_out_hidden() => excerpt.sheet.used_range(),
            (_, whole) => whole,
        };
        self.check_header_fits(range_to_write)?;
        Ok((excerpt, range_to_write))
    }

    /// Returns the sheets that the export holds. There is at least one.
    pub(super) fn tabs_of<'a>(&self, book: &'a Book) -> Result<Vec<&'a Tab>> {
        let mut tabs = match self.sheet {
            Some(position) => vec![&book.tabs()[position]],
            None => book.tabs().iter().collect(),
        };

        let first_name = &tabs[0].name;
        tabs.retain(|tab| !(self.leaves_out_hidden() && tab.is_hidden));
        if tabs.is_empty() {
            return Err(nothing_left(first_name));
        }
        Ok(tabs)
    }

    fn check_header_fits(&self, range: Option<Range>) -> Result<()> {
        let header_rows = self.flat.header_rows;

        match range {
            Some(range) if header_rows > range.height() => {
                let rows = counted(range.height(), "row");
                bail!("--header-rows {header_rows} is more than the {rows} to export")
            }
            _ => Ok(()),
        }
    }

    /// Returns a book of only these sheets. It lacks their hidden rows and columns if the export
    /// leaves those out.
    pub(super) fn partial_book(&self, tabs: &[&Tab], current: &Tab) -> Result<Book> {
        let mut book = Book::default();

        for tab in tabs {
            let whole = tab.sheet.size().range();
            let [rows, columns] = Axis::BOTH.map(|axis| self.lines_of(&tab.sheet, axis, whole));

            // An excerpt has no rules, because their formulas would not fit it.
            let is_whole = rows.len() == whole.height() && columns.len() == whole.width();
            let sheet = if is_whole {
                tab.sheet.clone()
            } else {
                Excerpt::new(&tab.sheet, rows, columns)?.sheet
            };
            book.push(&tab.name, sheet);

            if tab.id == current.id {
                book.switch_to(book.tabs().len() - 1);
            }
        }
        Ok(book)
    }
}

pub(super) fn nothing_left(what: impl Display) -> Error {
    Error::new(format!("{what} is hidden, so there is nothing to export"))
        .with_hint("--hidden includes hidden sheets, rows and columns")
}
