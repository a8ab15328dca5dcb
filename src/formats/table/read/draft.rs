//! What a reader collects for one sheet, and the rules by which that becomes the sheet.

use std::io;
use std::ops::RangeInclusive;

use foldhash::HashMap;

use crate::base::number_format::serial_of_iso;
use crate::base::phrase::{counted, excerpt, some_of};
use crate::base::{Axis, Cell, Notes, NumberFormat, Range, Result, Size, bail, memory};
use crate::sheet::{CellStyle, Content, Sheet, Text, check_length};

/// A merge that ends here runs to the edge of the sheet, wherever that turns out to be.
pub(crate) const EDGE: u32 = u32::MAX;

const MOST_HIDDEN_VALUES_NAMED: usize = 20;

pub(super) struct Draft {
    pub(super) name: String,
    pub(super) is_hidden: bool,
    /// It has the values so far, and only gets its size and merges at the end.
    sheet: Sheet,
    needed_size: Size,
    merges: Vec<Range>,
    /// The rectangles of each group that was cut up for export.
    shapes: Vec<Vec<Range>>,
}

impl Draft {
    /// The name may be empty.
    pub(super) fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            is_hidden: false,
            sheet: Sheet::new(Size::ONE_CELL),
            needed_size: Size::ONE_CELL,
            merges: Vec::new(),
            shapes: Vec::new(),
        }
    }

    /// The empty text is no value.
    pub(super) fn put_text(&mut self, cell: Cell, text: impl Into<Text>) -> Result<()> {
        let text = text.into();
        if text.is_empty() {
            return Ok(());
        }

        if text.is_heap_allocated() {
            check_length(&text).map_err(|error| error.within(cell))?;
            memory::count(text.len());
        }
        self.put(cell, Content::Text(text), None)
    }

    pub(super) fn put_number(
        &mut self,
        cell: Cell,
        number: f64,
        style: Option<&CellStyle>,
    ) -> Result<()> {
        self.put(cell, Content::number(number), style.cloned())
    }

    /// A date that no stored number can stand for becomes text.
    pub(super) fn put_iso_date(
        &mut self,
        cell: Cell,
        text: &str,
        style: Option<&CellStyle>,
    ) -> Result<()> {
        let Some(number) = serial_of_iso(text) else {
            return self.put_text(cell, text.replace('T', " "));
        };

        match style {
            Some(own) if own.number_format.is_date_for(number) => {
                self.put_number(cell, number - own.number_format.epoch().offset(), style)
            }
            _ => {
                let iso = CellStyle::with_format(NumberFormat::iso(number));
                self.put_number(cell, number, iso.as_ref())
            }
        }
    }

    /// A later value for the same cell wins.
    pub(super) fn put(
        &mut self,
        cell: Cell,
        content: Content,
        style: Option<CellStyle>,
    ) -> Result<()> {
        self.grow_to(cell)?;
        self.sheet.builder().put(cell, content, style);
        Ok(())
    }

    /// `limit` is the last cell that the file's format has.
    pub(super) fn merge(&mut self, range: Range, limit: Cell) -> Result<()> {
        let Range { first, mut last } = range;
        if first == last {
            return Ok(());
        }

        // A merge that runs to the format's limit means whole columns or rows.
        // It stops at the sheet's edge, and does not make the sheet that large.
        let mut needed = last;
        if first.row < last.row && last.row >= limit.row {
            last.row = EDGE;
            needed.row = first.row;
        }
        if first.column < last.column && last.column >= limit.column {
            last.column = EDGE;
            needed.column = first.column;
        }

        self.grow_to(first)?;
        self.grow_to(needed)?;
        self.merges.try_reserve(1).map_err(io::Error::from)?;
        self.merges.push(Range { first, last });
        Ok(())
    }

    /// That does not make the sheet any larger.
    pub(super) fn hide(&mut self, axis: Axis, lines: RangeInclusive<u32>) {
        self.sheet.builder().hide(axis, lines);
    }

    /// Notes that these rectangles were one group.
    pub(super) fn add_shape(&mut self, rectangles: Vec<Range>) -> Result<()> {
        for rectangle in &rectangles {
            self.grow_to(rectangle.first)?;
        }
        self.shapes.push(rectangles);
        Ok(())
    }

    /// Makes the sheet large enough for a cell, if the limits allow.
    pub(super) fn grow_to(&mut self, cell: Cell) -> Result<()> {
        if self.needed_size.contains(cell) {
            return Ok(());
        }
        if cell.row == 0 || cell.column == 0 {
            bail!("a cell lies before the first row or column");
        }

        let corner = self.needed_size.last_cell().farthest(cell);
        self.needed_size = Size::ending_at(corner).map_err(|error| error.within(cell))?;
        Ok(())
    }

    /// Those with a value, and those of each merge.
    pub(super) fn cells_in_use(&self) -> usize {
        let merged: usize = self.clipped_merges().map(Range::cell_count).sum();
        self.sheet.cells_in_use() + merged
    }

    fn clipped_merges(&self) -> impl Iterator<Item = Range> {
        let corner = self.needed_size.at_least_default().last_cell();

        let merges = self.merges.iter();
        merges.map(move |merge| Range::spanning(merge.first, merge.last.nearest(corner)))
    }

    pub(super) fn into_sheet(mut self, notes: &mut Notes) -> Result<Sheet> {
        let merges: Vec<Range> = self.clipped_merges().collect();
        let mut builder = self.sheet.builder();
        builder.resize(self.needed_size.at_least_default())?;

        let mut hidden = Vec::new();
        for merge in merges {
            hidden.extend(builder.merge_range(merge)?);
        }
        if !hidden.is_empty() {
            let values = hidden
                .iter()
                .map(|lost| format!("{} {}", lost.cell, excerpt(&lost.text)));
            notes.push(format!(
                "{}: discarded {} hidden under merges: {}",
                self.name,
                counted(hidden.len(), "value"),
                some_of(values, MOST_HIDDEN_VALUES_NAMED)
            ));
        }

        for rectangles in &self.shapes {
            rejoin(&mut self.sheet, rectangles);
        }
        Ok(self.sheet)
    }
}

/// Another program may have edited one piece, so only those that still agree are rejoined.
fn rejoin(sheet: &mut Sheet, rectangles: &[Range]) {
    let mut first_with_text = HashMap::default();

    for rectangle in rectangles {
        let text = sheet.text(rectangle.first);
        let anchor = *first_with_text.entry(text).or_insert(rectangle.first);
        sheet.builder().merge(anchor, rectangle.first);
    }
}
