//! Keeps table objects and their cells in agreement.

use super::Session;
use crate::base::Result;
use crate::book::soundness;
use crate::formula::{Move, Place, Table};
use crate::sheet::{Content, ValueType};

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

    /// A file can only store a header as text, so a number in a header must not count in a sum.
    fn make_headers_text(&mut self, sheet: usize, table: &Table, edited: &[Place]) {
        let id = self.book().tabs()[sheet].id;
        let mut editor = self.editor_of(id);

        for (cell, _) in table.header() {
            let cells = editor.sheet();
            let Some(value) = cells.value(cell).filter(|_| cells.formula(cell).is_none()) else {
                continue;
            };

            let is_text = value.value_type() == ValueType::Text && value.counted_number().is_none();
            if !is_text && edited.contains(&Place { sheet, cell }) {
                let text = Content::strictly_text(value.text(), value.format);
                let first = cells.first(cell);
                editor.set_content(first, text);
            }
        }
    }
}
