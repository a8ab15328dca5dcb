//! Keeps table objects and their cells in agreement.

use super::{Change, Session};
use crate::base::{Axis, Result};
use crate::book::soundness;
use crate::formula::{Move, Place, Table};
use crate::sheet::{Content, Edit, ValueType};

impl Session {
    /// Renames the columns of the tables whose headers are among these edited cells.
    pub(super) fn follow_headers(&mut self, edited: &[Place]) -> Result<()> {
        for (sheet, table) in self.tables_with_edited_headers(edited) {
            self.make_headers_text(sheet, &table, edited);

            let cells = &self.book().tabs()[sheet].sheet;
            if soundness::bad_header(&table, cells).is_some() {
                continue;
            }

            let old_names = table.columns.iter().map(|column| column.name.clone());
            let mut names: Vec<_> = old_names
                .zip(soundness::column_names(&table, cells))
                .collect();
            names.retain(|(old, new)| old != new);

            if !names.is_empty() {
                let table = table.name;
                self.follow(&Move::RenameColumns { table, names })?;
            }
        }
        Ok(())
    }

    /// Returns each such table with the position of its sheet.
    fn tables_with_edited_headers(&self, edited: &[Place]) -> Vec<(usize, Table)> {
        let book = self.book();
        let mut found = Vec::new();

        for table in &book.definitions().tables {
            let Some(sheet) = book.position_named(&table.sheet) else {
                continue;
            };

            let is_header =
                |place: &Place| place.sheet == sheet && place.cell.row == table.range.first.row;
            if edited.iter().any(is_header) {
                found.push((sheet, table.clone()));
            }
        }
        found
    }

    /// A table's part stores a plain value in its totals row as a label, so an edited number there
    /// becomes text.
    pub(crate) fn make_totals_labels_text(&mut self) {
        let book = self.book();
        let mut labels = Vec::new();

        for table in book
            .definitions()
            .tables
            .iter()
            .filter(|table| table.has_totals)
        {
            let Some(sheet) = book.position_named(&table.sheet) else {
                continue;
            };
            let totals =
                Axis::Row.with_lines(table.range, table.range.last.row..=table.range.last.row);

            for change in self.past.open_since(0) {
                if let Change::Edit(id, Edit::Content(cell, _)) = change
                    && *id == book.tabs()[sheet].id
                    && totals.contains(*cell)
                {
                    labels.push(Place::new(sheet, *cell));
                }
            }
        }

        for place in labels {
            self.make_text(place);
        }
    }

    /// A file can only store a header as text, so a number in a header must not count in a sum.
    fn make_headers_text(&mut self, sheet: usize, table: &Table, edited: &[Place]) {
        for (cell, _) in table.header() {
            if edited.contains(&Place { sheet, cell }) {
                self.make_text(Place { sheet, cell });
            }
        }
    }

    /// A formula stays as it is.
    fn make_text(&mut self, place: Place) {
        let cells = self.sheet(place.sheet);
        let Some(value) = cells
            .value(place.cell)
            .filter(|_| cells.formula(place.cell).is_none())
        else {
            return;
        };

        if value.value_type() != ValueType::Text || value.counted_number().is_some() {
            let text = Content::strictly_text(value.text(), value.format);
            let first = cells.first(place.cell);
            self.editor(place.sheet).set_content(first, text);
        }
    }
}
