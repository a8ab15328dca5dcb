//! Groups a table's rows by their labels, and sums or counts each group.

mod sheet;
mod tally;

use indexmap::IndexMap;
use itertools::izip;
use tally::Tally;

use super::Records;
use super::figures::Figure;
use super::records::CountedGroups;
use crate::base::phrase::excerpt;
use crate::base::{Cell, Error, Result, collation, column_letters, interrupt};
use crate::numbers::NumberFormat;
use crate::sheet::{Text, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MeasureKind {
    Sum,
    Mean,
    Min,
    Max,
}

#[derive(Clone, Copy)]
pub(crate) struct Measure {
    pub(crate) kind: MeasureKind,
    pub(crate) column: u32,
}

pub(crate) struct Summary<'a> {
    records: &'a Records<'a>,
    by: &'a [u32],
    measures: &'a [Measure],
    counts_rows: bool,
    /// The groups are in the order in which they first appear. The key ignores letter case.
    groups: IndexMap<Vec<Text>, Group>,
    /// Holds the first value of each measure, whose number format the results get.
    first_values: Vec<Option<Value<'a>>>,
}

#[derive(Clone)]
struct Group {
    first_row: u32,
    row_count: usize,
    /// Holds a tally for each measure.
    tallies: Vec<Tally>,
}

impl MeasureKind {
    fn name(self) -> &'static str {
        match self {
            Self::Sum => "sum",
            Self::Mean => "mean",
            Self::Min => "min",
            Self::Max => "max",
        }
    }
}

impl<'a> Summary<'a> {
    pub(crate) fn of(
        records: &'a Records,
        by: &'a [u32],
        measures: &'a [Measure],
        counts_rows: bool,
    ) -> Result<Self> {
        let mut summary = Self {
            records,
            by,
            measures,
            counts_rows,
            groups: IndexMap::new(),
            first_values: vec![None; measures.len()],
        };
        let mut counted = Vec::from_iter(measures.iter().map(|_| CountedGroups::default()));

        for &row in &records.rows {
            interrupt::check()?;

            if !is_subheading(records, row) {
                summary.add(row, &mut counted)?;
            }
        }
        Ok(summary)
    }

    fn add(&mut self, row: u32, counted: &mut [CountedGroups]) -> Result<()> {
        let sheet = self.records.sheet;
        let used_columns = self
            .by
            .iter()
            .copied()
            .chain(self.measures.iter().map(|measure| measure.column));
        for cell in used_columns.map(|column| Cell::new(row, column)) {
            if let Some(cause) = sheet.stale_cause(cell) {
                return Err(Error::new(format!("{cell} is stale: it has {cause}")));
            }
        }

        let key = self
            .by
            .iter()
            .map(|&column| collation::folded(&self.records.label(row, column)));
        let group = self
            .groups
            .entry(key.collect())
            .or_insert_with(|| Group::new(row, self.measures.len()));
        group.row_count += 1;

        for (position, measure) in self.measures.iter().enumerate() {
            let cell = Cell::new(row, measure.column);
            if !counted[position].counts(self.records, cell) {
                continue;
            }

            match self.records.figures.read(cell) {
                Figure::Blank | Figure::MissingMark => {}
                Figure::Number(number) => {
                    group.tallies[position].add(number);
                    self.first_values[position] = self.first_values[position].or(sheet.value(cell));
                }
                Figure::NumberInText(number) => group.tallies[position].add(number),
                Figure::Text => return Err(not_a_number(sheet.value(cell), cell)),
            }
        }
        Ok(())
    }

    pub(crate) fn headings(&self) -> Vec<String> {
        let name_of = |column: u32| match self.records.table.heading(self.records.sheet, column) {
            heading if heading.is_empty() => column_letters(column),
            heading => heading.into(),
        };

        let mut headings = Vec::from_iter(self.by.iter().map(|&column| name_of(column)));
        headings.extend(
            self.measures
                .iter()
                .map(|measure| format!("{} of {}", measure.kind.name(), name_of(measure.column))),
        );
        headings.extend(self.counts_rows.then(|| "count".to_owned()));
        headings
    }

    /// Returns the fields of each group, with all their digits.
    pub(crate) fn lines(&self) -> Vec<Vec<String>> {
        let formats = self.formats();

        let line_of = |group: &Group| {
            let labels = self
                .by
                .iter()
                .map(|&column| self.records.label(group.first_row, column).into());
            let results = izip!(&group.tallies, self.measures, &formats)
                .map(|(tally, measure, format)| tally.text(measure.kind, format));

            labels
                .chain(results)
                .chain(self.counts_rows.then(|| group.row_count.to_string()))
                .collect()
        };
        self.groups.values().map(line_of).collect()
    }

    fn formats(&self) -> Vec<NumberFormat> {
        let format_of = |(value, measure): (&Option<Value>, &Measure)| match value {
            // A sum of times may be longer than a day.
            Some(value) if value.is_time() && measure.kind == MeasureKind::Sum => {
                NumberFormat::new("[h]:mm:ss")
            }
            Some(value) => NumberFormat::new(value.saved_code()).in_epoch(value.format.epoch()),
            None => NumberFormat::new(NumberFormat::standard().code()),
        };
        self.first_values
            .iter()
            .zip(self.measures)
            .map(format_of)
            .collect()
    }
}

impl Group {
    fn new(first_row: u32, measure_count: usize) -> Self {
        Self {
            first_row,
            row_count: 0,
            tallies: vec![Tally::default(); measure_count],
        }
    }

    fn append(&mut self, other: &Self) {
        self.row_count += other.row_count;

        for (own, theirs) in self.tallies.iter_mut().zip(&other.tallies) {
            own.append(theirs);
        }
    }
}

/// A subheading is a row's only text, and is merged across several columns.
fn is_subheading(records: &Records, row: u32) -> bool {
    let sheet = records.sheet;
    let mut own_cells = records
        .table
        .range
        .cells_in_row(row)
        .filter(|&cell| sheet.first(cell) == cell && sheet.value(cell).is_some());

    match (own_cells.next(), own_cells.next()) {
        (Some(only), None) => {
            let is_merged_across =
                sheet.size().contains(only.right()) && sheet.first(only.right()) == only;
            is_merged_across && records.figures.read(only) == Figure::Text
        }
        _ => false,
    }
}

fn not_a_number(value: Option<Value>, cell: Cell) -> Error {
    if let Some(ambiguity) = value.and_then(Value::ambiguity) {
        return Error::new(format!("{cell} has {ambiguity}"));
    }

    let text = excerpt(&value.map(Value::text).unwrap_or_default());
    Error::new(format!(
        "{cell} holds {text}, which is neither a number nor a mark for a missing value"
    ))
    .with_hint("correct the cell, or leave its row out with --where")
}
