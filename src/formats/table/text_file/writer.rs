//! Writes the sheet's rows as records.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::original::{Original, Record, has_lone_opening_quote};
use super::origins::{Origins, last_used};
use super::speller::Speller;
use crate::base::phrase::excerpt;
use crate::base::{Axis, Cell, Error, Result, Size, progress};
use crate::formats::encoding;
use crate::formats::formula_guard::{self, FormulaGuard};
use crate::sheet::{Sheet, Text, Value};

pub(super) struct RecordWriter<'a> {
    original: &'a Original<'a>,
    origins: &'a Origins,
    sheet: &'a Sheet,
    guard: &'a mut FormulaGuard,
    speller: Speller<'a>,
    /// Holds the old spellings of the values that have left their places. A value that has only
    /// moved is not new, so it keeps its spelling and is not guarded.
    moved: HashMap<Text, Vec<&'a str>>,
    /// Holds those of these values that look like formulas, without their spaces.
    unguarded: HashSet<String>,
    /// Holds the new number of fields for each number of fields that the old records have.
    new_widths: HashMap<usize, u32>,
    /// Holds the number of fields that most old records have.
    usual_width: usize,
}

impl<'a> RecordWriter<'a> {
    pub(super) fn new(
        original: &'a Original,
        origins: &'a Origins,
        sheet: &'a Sheet,
        guard: &'a mut FormulaGuard,
    ) -> Self {
        let records = original
            .records
            .iter()
            .filter(|record| !record.is_blank_line());
        let counts = records.counts_by(Record::width);
        let commonest = counts.iter().max_by_key(|&(&width, &count)| (count, width));

        let mut writer = Self {
            original,
            origins,
            sheet,
            guard,
            speller: Speller::new(sheet),
            moved: HashMap::default(),
            unguarded: HashSet::default(),
            new_widths: HashMap::default(),
            usual_width: commonest.map_or(0, |(&width, _)| width),
        };
        writer.find_moved_values();
        writer.find_new_widths(counts.into_keys().collect());
        writer
    }

    fn find_moved_values(&mut self) {
        let mut staying = HashSet::default();
        let mut is_old_row_kept = vec![false; self.original.records.len() + 1];
        let columns = 1..=last_used(self.sheet).column;

        for (row, &old_row) in (1..).zip(&self.origins.rows) {
            match old_row {
                Some(old_row) if self.is_unchanged(row) => is_old_row_kept[old_row as usize] = true,
                _ => {
                    let cells = columns.clone().map(|column| Cell::new(row, column));
                    staying.extend(cells.filter_map(|cell| self.unchanged_origin(cell, old_row)));
                }
            }
        }

        let old_rows = 1..=self.original.last_used.row;
        let changed = old_rows.filter(|&row| !is_old_row_kept[row as usize]);
        for cell in changed.flat_map(|row| self.original.cells_in(row)) {
            if !staying.contains(&cell)
                && let Some(text) = self.original.value(cell)
            {
                if formula_guard::would_run(text.trim_start()) {
                    self.unguarded.insert(without_spaces(&text));
                }
                self.moved
                    .entry(text.into())
                    .or_default()
                    .extend(self.original.written(cell));
            }
        }
    }

    fn find_new_widths(&mut self, old_widths: Vec<usize>) {
        let last_column = last_used(self.sheet).column;
        let old_last_column = self.original.last_used.column;

        // Beyond the sheet's last value, only the columns that were always empty are kept.
        let is_kept = |column: u32, old: u32| column <= last_column || old > old_last_column;
        for &old_width in &old_widths {
            let is_within = |&column: &u32| {
                let old = self.origins.old_column(column);
                old.is_some_and(|old| old as usize <= old_width && is_kept(column, old))
            };
            let width = (1..=Size::MAX_COLUMNS.max(old_width as u32)).rfind(is_within);
            self.new_widths.insert(old_width, width.unwrap_or(0));
        }

        // If all records had the same number of fields, they still do afterwards.
        if old_widths.len() <= 1 {
            let width = self.new_widths.entry(self.usual_width).or_default();
            *width = last_column.max(*width);
        }
    }

    fn is_unchanged(&self, row: u32) -> bool {
        self.origins.are_unchanged.get(row as usize - 1) == Some(&true)
    }

    /// Returns the old cell behind a cell, if both hold the same value.
    fn unchanged_origin(&self, cell: Cell, old_row: Option<u32>) -> Option<Cell> {
        let old = Cell::new(old_row?, self.origins.old_column(cell.column)?);
        self.original
            .has_value_of(old, self.sheet, cell)
            .then_some(old)
    }

    pub(super) fn write_all(mut self, text: &mut String) -> Result<()> {
        let original = self.original;
        let trailing = self.origins.trailing_rows.iter().map(|&row| Some(row));
        let old_rows: Vec<Option<u32>> =
            self.origins.rows.iter().copied().chain(trailing).collect();

        *text += original.preamble;
        let mut line_end = "";
        for (row, &old_row) in (1..).zip(&old_rows) {
            progress::report(row as usize, old_rows.len())?;
            *text += line_end;
            self.write_fields(row, old_row, text)?;

            line_end = match old_row.and_then(|row| original.record(row)) {
                Some(record) if !record.line_end.is_empty() => record.line_end,
                _ => original.usual_line_end(),
            };
        }

        let ends_with_line_end = original
            .records
            .last()
            .is_none_or(|last| !last.line_end.is_empty());
        if ends_with_line_end {
            *text += line_end;
        }
        Ok(())
    }

    fn write_fields(&mut self, row: u32, old_row: Option<u32>, text: &mut String) -> Result<()> {
        let old_record = old_row.and_then(|row| self.original.record(row));

        if let Some(record) = old_record
            && self.is_unchanged(row)
            && !record.has_lone_quote
        {
            *text += record.written;
            return Ok(());
        }

        for column in 1..=self.width_of(row, old_record) {
            if column > 1 {
                text.push(self.original.dialect.separator.into());
            }

            let cell = Cell::new(row, column);
            *text += &self
                .spelling(cell, old_row)
                .map_err(|error| error.within(cell))?;
        }
        Ok(())
    }

    fn width_of(&self, row: u32, old_record: Option<&Record>) -> u32 {
        let used_cells = self.sheet.used_cells_in(Axis::Row.lines(row..=row));
        let last_value = used_cells.last().map_or(0, |cell| cell.column);

        let old_width = match old_record {
            Some(record) if !record.is_blank_line() => record.width(),
            Some(_) if last_value == 0 => return 0,
            _ => self.usual_width,
        };
        last_value.max(self.new_widths[&old_width])
    }

    fn spelling(&mut self, cell: Cell, old_row: Option<u32>) -> Result<Cow<'a, str>> {
        let unchanged = self.unchanged_origin(cell, old_row);
        let mut written = unchanged.and_then(|old| self.original.written(old));
        let Some(value) = self.sheet.value(cell) else {
            return Ok(written.unwrap_or_default().into());
        };

        if written.is_none() {
            written = self.moved.get_mut(&value.stored_text()).and_then(Vec::pop);
        }
        match written {
            Some(old) if has_lone_opening_quote(old) => Ok(quoted(old).into()),
            Some(old) => Ok(old.into()),
            None => self.new_spelling(value, cell, old_row).map(Cow::Owned),
        }
    }

    fn new_spelling(&mut self, value: Value, cell: Cell, old_row: Option<u32>) -> Result<String> {
        let dialect = self.original.dialect;
        let text = self.speller.text_for(value, cell.column);

        if !encoding::can_encode(&text, dialect.encoding) {
            let name = dialect.encoding.name();
            let error = Error::new(format!(
                "the file's encoding {name} cannot hold {}",
                excerpt(&text)
            ));
            return Err(error.with_hint("use :export, which writes UTF-8"));
        }

        let guarded = if self.was_unguarded(&text, cell, old_row) {
            text.as_str().into()
        } else {
            self.guard.guarded(&text)
        };
        if guarded.contains([dialect.separator.into(), '"', '\r', '\n']) {
            Ok(quoted(&guarded))
        } else {
            Ok(guarded.into_owned())
        }
    }

    /// Returns whether the file already had this text without a guarding apostrophe. That holds if
    /// only its spaces have changed, and for an edited field such as a phone number that keeps its sign.
    fn was_unguarded(&self, text: &str, cell: Cell, old_row: Option<u32>) -> bool {
        if !formula_guard::would_run(text) {
            return false;
        }

        let old_cell = old_row.zip(self.origins.old_column(cell.column));
        let old = old_cell.and_then(|(row, column)| self.original.value(Cell::new(row, column)));
        let keeps_sign =
            |sign| text.starts_with(sign) && old.as_ref().is_some_and(|old| old.starts_with(sign));

        self.unguarded.contains(&without_spaces(text)) || keeps_sign('+') || keeps_sign('-')
    }
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}
