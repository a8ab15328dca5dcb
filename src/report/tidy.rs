//! Writes a table as a new sheet that has one header row, and then only rows of data.

use super::Records;
use super::figures::Figure;
use super::headings::{label_in, on_one_line};
use super::records::CountedGroups;
use crate::base::{Cell, Result, Size, bail, interrupt, memory};
use crate::numbers::NumberFormat;
use crate::sheet::{Content, Sheet, Text, Value};

/// This is about what a cell of the new sheet takes while it is made.
const BYTES_PER_CELL: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Wide,
    /// Each value gets a row of its own.
    Long,
}

/// The new sheet, and the cells of the report that it does not have as they were.
pub(crate) struct Tidy {
    pub(crate) sheet: Sheet,
    pub(crate) read_as_numbers: Vec<Cell>,
    pub(crate) emptied: Vec<Cell>,
    /// The cells among the numbers that hold some other text.
    pub(crate) left_as_texts: Vec<Cell>,
    /// The further cells of merged values.
    pub(crate) counted_elsewhere: Vec<Cell>,
}

/// What a cell of the new sheet gets.
#[derive(Clone)]
enum Field<'a> {
    Blank,
    Text(Text),
    Number(f64),
    /// The value keeps its number format, as a date or a code must.
    Kept(Value<'a>),
}

struct Tidier<'a> {
    records: &'a Records<'a>,
    counted: CountedGroups,
    tidy: Tidy,
    written_rows: u32,
}

impl Tidy {
    pub(crate) fn of(records: &Records, shape: Shape) -> Result<Self> {
        records.sheet.check_nothing_is_stale(records.table.range)?;

        let mut sheet = Sheet::new(Size::DEFAULT);
        sheet.conventions = records.sheet.conventions;
        let mut tidier = Tidier {
            records,
            counted: CountedGroups::default(),
            tidy: Self {
                sheet,
                read_as_numbers: Vec::new(),
                emptied: Vec::new(),
                left_as_texts: Vec::new(),
                counted_elsewhere: Vec::new(),
            },
            written_rows: 0,
        };

        let columns = &records.columns;
        let (labels, values) = columns
            .split_at(columns.partition_point(|&column| records.table.is_label_column(column)));
        let values = Vec::from_iter(
            values
                .iter()
                .map(|&column| (column, records.holds_numbers(column))),
        );
        match shape {
            Shape::Wide => tidier.write_wide(labels, &values)?,
            Shape::Long => tidier.write_long(labels, &values)?,
        }
        Ok(tidier.tidy)
    }
}

impl<'a> Tidier<'a> {
    /// Each column of values comes with whether it holds numbers.
    fn write_wide(&mut self, labels: &[u32], values: &[(u32, bool)]) -> Result<()> {
        let records = self.records;
        if records.table.header_rows > 0 {
            self.write_row(
                records
                    .columns
                    .iter()
                    .map(|&column| self.heading(column))
                    .collect(),
            )?;
        }

        for &row in &records.rows {
            let mut fields = self.labels_in(row, labels);
            for &(column, holds_numbers) in values {
                fields.push(self.value_in(Cell::new(row, column), holds_numbers));
            }
            self.write_row(fields)?;
        }
        Ok(())
    }

    fn write_long(&mut self, labels: &[u32], values: &[(u32, bool)]) -> Result<()> {
        let Records { sheet, table, .. } = *self.records;
        if values.is_empty() {
            bail!(
                "--long needs a column of values, but all the columns of {} are labels",
                table.range
            );
        }

        let header_in = |row: u32, column: u32| label_in(sheet, Cell::new(row, column));
        let has_header = |&row: &u32| {
            values
                .iter()
                .any(|&(column, _)| !header_in(row, column).is_empty())
        };
        let levels = Vec::from_iter(table.header().filter(has_header));

        let mut headings = Vec::from_iter(labels.iter().map(|&column| self.heading(column)));
        headings
            .extend((1..=levels.len()).map(|level| Field::Text(format!("header {level}").into())));
        headings.push(Field::Text("value".into()));
        self.write_row(headings)?;

        for &row in &self.records.rows {
            let row_labels = self.labels_in(row, labels);

            for &(column, holds_numbers) in values {
                let value = self.value_in(Cell::new(row, column), holds_numbers);
                if matches!(value, Field::Blank) {
                    continue;
                }

                let mut fields = row_labels.clone();
                fields.extend(
                    levels.iter().map(|&level| {
                        self.label(table.heading_cell(sheet, Cell::new(level, column)))
                    }),
                );
                fields.push(value);
                self.write_row(fields)?;
            }
        }
        Ok(())
    }

    fn heading(&self, column: u32) -> Field<'a> {
        Field::Text(self.records.table.heading(self.records.sheet, column))
    }

    fn labels_in(&self, row: u32, columns: &[u32]) -> Vec<Field<'a>> {
        columns
            .iter()
            .map(|&column| self.label(self.records.label_cell(Cell::new(row, column))))
            .collect()
    }

    fn label(&self, cell: Cell) -> Field<'a> {
        match self.records.sheet.value(cell) {
            None => Field::Blank,
            Some(value)
                if matches!(value.content, Content::Text(_) | Content::Label(_))
                    && value.counted_number().is_none() =>
            {
                Field::Text(on_one_line(value.text()))
            }
            Some(value) => Field::Kept(value),
        }
    }

    fn value_in(&mut self, cell: Cell, is_among_numbers: bool) -> Field<'a> {
        let sheet = self.records.sheet;
        let figure = self.records.figures.read(cell);
        let is_number = matches!(figure, Figure::Number(_) | Figure::NumberInText(_));

        // A merged text in a column of texts is a label, wherever that column stands.
        if !is_among_numbers && !matches!(figure, Figure::Number(_)) {
            return self.label(cell);
        }
        if !self.counted.counts(self.records, cell) {
            self.tidy
                .counted_elsewhere
                .extend(is_number.then_some(cell));
            return Field::Blank;
        }

        match figure {
            Figure::Blank => Field::Blank,
            Figure::Number(_) if sheet.value(cell).is_some_and(Value::is_date_or_time) => {
                self.label(cell)
            }
            Figure::Number(number) => Field::Number(number),
            Figure::NumberInText(number) => {
                self.tidy.read_as_numbers.push(cell);
                Field::Number(number)
            }
            Figure::MissingMark => {
                self.tidy.emptied.push(cell);
                Field::Blank
            }
            Figure::Text => {
                self.tidy.left_as_texts.push(cell);
                self.label(cell)
            }
        }
    }

    fn write_row(&mut self, fields: Vec<Field>) -> Result<()> {
        memory::count(fields.len() * BYTES_PER_CELL);
        interrupt::check()?;

        self.written_rows += 1;
        let mut builder = self.tidy.sheet.builder();
        builder.grow_to(Cell::new(self.written_rows, fields.len().max(1) as u32))?;

        for (column, field) in (1..).zip(fields) {
            let cell = Cell::new(self.written_rows, column);

            match field {
                Field::Blank => {}
                Field::Text(text) => builder
                    .set_content(cell, Content::strictly_text(text, NumberFormat::standard())),
                Field::Number(number) => builder.set_content(cell, Some(Content::number(number))),
                Field::Kept(value) => builder.put_with_format(cell, value),
            }
        }
        Ok(())
    }
}
