//! Lays a summary out as a sheet that can be shown to others.

use indexmap::IndexMap;

use super::{Group, Summary};
use crate::base::{Cell, Range, Result, Size, interrupt};
use crate::numbers::NumberFormat;
use crate::report::headings::on_one_line;
use crate::sheet::{Content, LookChanges, Restyling, Sheet, Text};

/// A group with its key.
type Member<'a> = (&'a [Text], &'a Group);

struct Writer<'a> {
    summary: &'a Summary<'a>,
    sheet: Sheet,
    has_totals: bool,
    next_row: u32,
    bold_rows: Vec<u32>,
}

impl Summary<'_> {
    /// The groups that share an outer label stand together, under that label as one merged cell.
    pub(crate) fn to_sheet(&self, has_totals: bool) -> Result<Sheet> {
        let mut writer = Writer {
            summary: self,
            sheet: Sheet::new(Size::DEFAULT),
            has_totals,
            next_row: 1,
            bold_rows: vec![1],
        };
        let members = Vec::from_iter(self.groups.iter().map(|(key, group)| (&key[..], group)));

        let row = writer.start_row()?;
        for (column, heading) in (1..).zip(self.headings()) {
            writer.put_text(Cell::new(row, column), heading.into());
        }

        writer.write_level(&members, 0)?;
        if has_totals {
            writer.write_total("Total", 1, &members)?;
        }
        writer.finish()
    }

    fn width(&self) -> u32 {
        (self.by.len() + self.measures.len() + usize::from(self.counts_rows)) as u32
    }
}

impl Writer<'_> {
    /// Writes groups whose labels before this level are the same.
    fn write_level(&mut self, members: &[Member], level: usize) -> Result<()> {
        let mut by_label: IndexMap<&Text, Vec<Member>> = IndexMap::new();
        for &member @ (key, _) in members {
            by_label.entry(&key[level]).or_default().push(member);
        }

        let column = level as u32 + 1;
        for same in by_label.values() {
            let first = Cell::new(self.next_row, column);
            let (_, group) = same[0];

            if level + 1 == self.summary.by.len() {
                self.write_results(group)?;
            } else {
                self.write_level(same, level + 1)?;
                if level == 0 && self.has_totals {
                    self.write_total("Subtotal", 2, same)?;
                }
            }

            self.put_label(first, Cell::new(group.first_row, self.summary.by[level]));
            self.sheet
                .builder()
                .merge_range(Range::spanning(first, Cell::new(self.next_row - 1, column)))?;
        }
        Ok(())
    }

    fn write_total(&mut self, label: &str, column: u32, members: &[Member]) -> Result<()> {
        let mut total = Group::new(0, self.summary.measures.len());
        for (_, group) in members {
            total.append(group);
        }

        let row = self.write_results(&total)?;
        self.put_text(Cell::new(row, column), label.into());
        self.bold_rows.push(row);
        Ok(())
    }

    /// Returns the row that it has written.
    fn write_results(&mut self, group: &Group) -> Result<u32> {
        let row = self.start_row()?;
        let results = group
            .tallies
            .iter()
            .zip(self.summary.measures)
            .map(|(tally, measure)| tally.result(measure.kind));
        let count = self
            .summary
            .counts_rows
            .then_some(Some(group.row_count as f64));

        for (column, result) in (self.summary.by.len() as u32 + 1..).zip(results.chain(count)) {
            self.sheet
                .builder()
                .set_content(Cell::new(row, column), result.map(Content::number));
        }
        Ok(row)
    }

    fn start_row(&mut self) -> Result<u32> {
        interrupt::check()?;

        let row = self.next_row;
        self.next_row += 1;
        self.sheet
            .builder()
            .grow_to(Cell::new(row, self.summary.width()))?;
        Ok(row)
    }

    fn put_text(&mut self, cell: Cell, text: Text) {
        self.sheet
            .builder()
            .set_content(cell, Content::strictly_text(text, NumberFormat::standard()));
    }

    fn put_label(&mut self, cell: Cell, source: Cell) {
        let records = self.summary.records;

        match records.sheet.value(records.label_cell(source)) {
            Some(value) if value.counted_number().is_some() => {
                self.sheet.builder().put_with_format(cell, value)
            }
            Some(value) => self.put_text(cell, on_one_line(value.text())),
            None => {}
        }
    }

    fn finish(mut self) -> Result<Sheet> {
        let last = Cell::new(self.next_row - 1, self.summary.width());
        let mut builder = self.sheet.builder();

        for (column, format) in (self.summary.by.len() as u32 + 1..).zip(self.summary.formats()) {
            if last.row > 1 && !format.is_general() && !format.is_for_text() {
                let cells = Range::spanning(Cell::new(2, column), Cell::new(last.row, column));
                builder.format_range(cells, &mut Restyling::to_number_format(&format))?;
            }
        }

        let bold = LookChanges {
            is_bold: Some(true),
            ..LookChanges::default()
        };
        let mut emboldening = Restyling::of_look(bold);
        for row in self.bold_rows {
            // The outer label is merged into its subtotal's row, but is no part of the subtotal.
            let first = Cell::new(
                row,
                1 + u32::from(builder.sheet().is_merged(Cell::new(row, 1))),
            );
            builder.format_range(
                Range::spanning(first, Cell::new(row, last.column)),
                &mut emboldening,
            )?;
        }

        builder.set_widths(Range::up_to(last), None)?;
        Ok(self.sheet)
    }
}
