//! Turns one sheet into rows of fields, without merges. CSV, TSV and Markdown all use these rows.

use foldhash::HashSet;

use crate::base::phrase::counted;
use crate::base::{Cell, Range, Result, bail, pipeline, progress};
use crate::report::{joined_heading, on_one_line};
use crate::sheet::{GroupId, Sheet, Text};

const FIELDS_PER_BATCH: usize = 4096;
const WAITING_BATCHES: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct FlatOptions {
    pub(crate) merged: MergedValue,
    pub(crate) header_rows: usize,
    /// If this is set, each value gets a row of its own. The number says how many columns hold
    /// labels.
    pub(crate) long: Option<usize>,
    pub(crate) values: Values,
    /// If true, each value is put on one line, without outer spaces.
    pub(crate) trims: bool,
    pub(crate) byte_order_mark: bool,
    pub(crate) allow_formulas: bool,
}

/// The cells to export.
#[derive(Clone, Copy)]
pub(super) struct FlatTable<'a> {
    pub(super) sheet: &'a Sheet,
    pub(super) range: Range,
    /// The columns to write, in their order.
    pub(super) columns: &'a [u32],
    pub(super) options: &'a FlatOptions,
}

/// Says which members of a group get the group's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MergedValue {
    Repeat,
    First,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Values {
    /// Where a number format would round, the value gets more decimals.
    Full,
    Shown,
    /// The values are written without their number formats.
    Raw,
}

/// Calls `write` with the fields of each row to export.
pub(super) fn for_each_row(
    table: FlatTable,
    write: impl FnMut(&[Text]) -> Result<()>,
) -> Result<()> {
    let mut flattener = Flattener {
        sheet: table.sheet,
        options: table.options,
        written_groups: HashSet::default(),
    };

    match table.options.long {
        Some(label_count) => flattener.write_long(table.range, label_count, write),
        None => flattener.write_wide(table.range, table.columns, write),
    }
}

struct Flattener<'a> {
    sheet: &'a Sheet,
    options: &'a FlatOptions,
    written_groups: HashSet<GroupId>,
}

impl Flattener<'_> {
    fn write_wide(
        &mut self,
        range: Range,
        columns: &[u32],
        mut write: impl FnMut(&[Text]) -> Result<()>,
    ) -> Result<()> {
        if self.options.header_rows > 0 {
            let headings = columns.iter().map(|&column| self.heading(range, column));
            write(&Vec::from_iter(headings))?;
        }

        let rows: Vec<u32> = range.rows().skip(self.options.header_rows).collect();
        let batches = rows.chunks(FIELDS_PER_BATCH.div_ceil(columns.len()));
        let fields = batches.map(|batch| self.fields_in(batch, columns));

        // Formatting the numbers takes as long as writing them, so a second core does the
        // formatting.
        pipeline::ahead(fields, WAITING_BATCHES, |batches| {
            let mut done = 0;
            for batch in batches {
                progress::report(done, rows.len())?;
                batch.chunks(columns.len()).try_for_each(&mut write)?;
                done += batch.len() / columns.len();
            }
            Ok(())
        })?
    }

    fn fields_in(&mut self, rows: &[u32], columns: &[u32]) -> Vec<Text> {
        let mut fields = Vec::with_capacity(rows.len() * columns.len());
        for &row in rows {
            fields.extend(
                columns
                    .iter()
                    .map(|&column| self.field(Cell::new(row, column))),
            );
        }
        fields
    }

    /// Writes a row for each value. The row has the labels of the value's row, the headers of its
    /// column, and the value itself.
    fn write_long(
        &mut self,
        range: Range,
        label_count: usize,
        mut write: impl FnMut(&[Text]) -> Result<()>,
    ) -> Result<()> {
        if label_count >= range.width() {
            let columns = counted(range.width(), "column");
            bail!("--long {label_count} leaves none of the {columns} for values");
        }
        let levels = self.options.header_rows;
        let label_columns = range.columns().take(label_count);
        let value_columns = range.columns().skip(label_count);

        let mut fields = Vec::from_iter(
            label_columns
                .clone()
                .map(|column| self.heading(range, column)),
        );
        fields.extend((1..=levels).map(|level| format!("header {level}").into()));
        fields.push("value".into());
        write(&fields)?;

        let mut headers: Vec<Vec<Text>> = Vec::new();
        for column in value_columns.clone() {
            let rows = range.rows().take(levels);
            headers.push(rows.map(|row| self.label(Cell::new(row, column))).collect());
        }

        for (done, row) in range.rows().enumerate().skip(levels) {
            progress::report(done, range.height())?;
            let labels = Vec::from_iter(
                label_columns
                    .clone()
                    .map(|column| self.label(Cell::new(row, column))),
            );

            for (column, headers) in value_columns.clone().zip(&headers) {
                let value = self.first_field(Cell::new(row, column));
                if !value.trim().is_empty() {
                    write(&[&labels[..], headers, &[value]].concat())?;
                }
            }
        }
        Ok(())
    }

    /// Returns a label on one line, without outer spaces. The label's group never counts as a
    /// value, even where it reaches into the values.
    fn label(&mut self, cell: Cell) -> Text {
        self.written_groups.extend(self.sheet.group_id(cell));

        on_one_line(self.text(cell))
    }

    /// Joins a column's header rows into one text. Empty and repeated headers are left out.
    fn heading(&mut self, range: Range, column: u32) -> Text {
        let rows = range.rows().take(self.options.header_rows);
        let parts = rows.map(|row| match self.options.long {
            Some(_) => self.label(Cell::new(row, column)),
            None => self.text(Cell::new(row, column)),
        });

        joined_heading(parts)
    }

    fn field(&mut self, cell: Cell) -> Text {
        match self.options.merged {
            MergedValue::Repeat => self.text(cell),
            MergedValue::First => self.first_field(cell),
        }
    }

    /// Returns a cell's field, or the empty text if the cell's group has already been written.
    fn first_field(&mut self, cell: Cell) -> Text {
        if let Some(group) = self.sheet.group_id(cell)
            && !self.written_groups.insert(group)
        {
            return Text::default();
        }
        self.text(cell)
    }

    fn text(&self, cell: Cell) -> Text {
        let text = self.whole_text(cell);
        if self.options.trims {
            on_one_line(text)
        } else {
            text
        }
    }

    fn whole_text(&self, cell: Cell) -> Text {
        let Some(value) = self.sheet.output_value(cell) else {
            return Text::default();
        };

        match self.options.values {
            Values::Full => value.full_text(),
            Values::Shown => value.text(),
            Values::Raw => value.raw_text(),
        }
    }
}
