//! Collects what a reader finds for one sheet, and then turns it into a sheet.

use std::io;
use std::ops::RangeInclusive;

use foldhash::HashMap;

use crate::base::phrase::{counted, excerpt, some_of};
use crate::base::{Axis, Cell, Notes, Range, Result, Size, bail, interrupt, memory};
use crate::numbers::NumberFormat;
use crate::numbers::number_format::serial_of_iso;
use crate::sheet::{
    CellStyle, Content, Formula, Inputs, Markup, Role, Sheet, Text, Width, check_length, format_of,
};

/// A merge that ends at this row or column runs to the edge of the sheet, whatever size the sheet
/// gets.
pub(crate) const EDGE: u32 = u32::MAX;

const MOST_HIDDEN_VALUES_NAMED: usize = 20;
const MOST_ARRAY_CELLS: usize = 10_000_000;

pub(crate) struct Draft {
    pub(crate) name: String,
    pub(crate) is_hidden: bool,
    pub(crate) is_protected: bool,
    /// Holds the values so far. The sheet only gets its size and its merges at the end.
    pub(super) sheet: Sheet,
    needed_size: Size,
    merges: Vec<Range>,
    /// Holds the rectangles of each group that an export had to cut up.
    shapes: Vec<Vec<Range>>,
    empty_texts: Vec<Cell>,
    array_cells: usize,
    /// Holds the cells whose formulas the reader does not read.
    unread_formulas: Vec<Cell>,
    /// This is `AnyValues` if at least one of those formulas may read a text.
    unread_inputs: Inputs,
}

impl Draft {
    /// The name may be empty.
    pub(crate) fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            is_hidden: false,
            is_protected: false,
            sheet: Sheet::new(Size::ONE_CELL),
            needed_size: Size::ONE_CELL,
            merges: Vec::new(),
            shapes: Vec::new(),
            empty_texts: Vec::new(),
            array_cells: 0,
            unread_formulas: Vec::new(),
            unread_inputs: Inputs::Numbers,
        }
    }

    /// Stores a text, unless the text is empty.
    pub(crate) fn put_text(&mut self, cell: Cell, text: impl Into<Text>) -> Result<()> {
        let text = text.into();
        if text.is_empty() {
            return Ok(());
        }
        self.put(cell, Content::Text(text), None)
    }

    pub(crate) fn put_number(
        &mut self,
        cell: Cell,
        number: f64,
        style: Option<&CellStyle>,
    ) -> Result<()> {
        self.put(cell, Content::number(number), style.cloned())
    }

    pub(crate) fn put_iso_date(
        &mut self,
        cell: Cell,
        text: &str,
        style: Option<&CellStyle>,
    ) -> Result<()> {
        let mut style = style.cloned();

        match iso_date(text, &mut style) {
            Some(content) => self.put(cell, content, style),
            None => Ok(()),
        }
    }

    /// Stores a value. If a file gives a cell two values, the later value is kept.
    pub(crate) fn put(
        &mut self,
        cell: Cell,
        content: Content,
        style: Option<CellStyle>,
    ) -> Result<()> {
        if let Some(Content::Text(text)) = content.resolved() {
            check_length(text).map_err(|error| error.within(cell))?;
        }
        if let bytes @ 1.. = content.heap_bytes() {
            memory::count(bytes);
        }

        self.grow_to(cell)?;
        self.sheet.builder().put(cell, content, style);
        Ok(())
    }

    /// Notes that a cell holds the empty text.
    pub(crate) fn put_empty_text(&mut self, cell: Cell) {
        self.empty_texts.push(cell);
    }

    /// Gives access to the sheet for its comments, links and rules, which need none of the limits.
    pub(crate) fn sheet_to_annotate(&mut self) -> &mut Sheet {
        &mut self.sheet
    }

    /// Notes that a cell's value is the result of a formula that the reader does not read.
    pub(crate) fn add_unread_formula(&mut self, cell: Cell, inputs: Inputs) {
        // Only a damaged file has a formula that belongs to no cell.
        if cell.row == 0 || cell.column == 0 {
            return;
        }
        self.unread_formulas.push(cell);

        // Arithmetic gives only numbers and errors. Any other result, as `=A1` may give, shows that
        // the formula has read another kind of value.
        let result = self.sheet.content(cell);
        let fits_arithmetic = matches!(result, Some(Content::Number { .. } | Content::Error(_)));
        if inputs == Inputs::AnyValues || !fits_arithmetic {
            self.unread_inputs = Inputs::AnyValues;
        }
    }

    /// Marks the results that the sheet holds. Returns the cells whose result is the empty text,
    /// because those cells are still blank and have nothing to mark.
    fn mark_unread_results(&mut self) -> Vec<Cell> {
        let mut empty_results = Vec::new();

        for &cell in &self.unread_formulas {
            if let Some(value) = self.sheet.content(cell).and_then(Content::resolved) {
                let marked = self.as_unread_result(value.clone());
                self.sheet.builder().set_content(cell, Some(marked));
            } else {
                empty_results.push(cell);
            }
        }
        empty_results
    }

    fn as_unread_result(&self, value: Content) -> Content {
        value.with_markup(Markup::UnreadFormula(self.unread_inputs))
    }

    /// Fills the empty cells after the merging, so that an empty text never wins over a value.
    fn fill_empty_cells(&mut self, empty_texts: Vec<Cell>, empty_results: Vec<Cell>) {
        for cell in empty_texts {
            if !self.sheet.is_used(cell) {
                let mut builder = self.sheet.builder();
                builder.set_content(cell, Some(Content::empty_text()));
            }
        }

        let marked = self.as_unread_result(Content::empty_text());
        for cell in empty_results {
            if self.sheet.first(cell) == cell && self.sheet.content(cell).is_none() {
                self.sheet.builder().set_content(cell, Some(marked.clone()));
            }
        }
    }

    /// Returns whether a style must be stored. Most cells have the plain style, which they get
    /// anyway.
    pub(crate) fn needs_style(&self, cell: Cell, style: &CellStyle) -> bool {
        !style.is_plain() || self.sheet.style(cell).is_some()
    }

    /// Stores the style of a cell that has no value. This does not make the sheet larger.
    pub(crate) fn put_style(&mut self, cell: Cell, style: CellStyle) -> Result<()> {
        if Range::up_to(Cell::LAST).contains(cell) {
            self.sheet.builder().restyle(cell, style);
        }
        interrupt::check()
    }

    pub(crate) fn style_lines(&mut self, axis: Axis, lines: RangeInclusive<u32>, style: CellStyle) {
        self.sheet.builder().style_lines(axis, lines, style);
    }

    pub(crate) fn put_width(&mut self, columns: RangeInclusive<u32>, width: Width) {
        self.sheet.builder().put_width(columns, width);
    }

    /// Makes the values in a block the results of the array formula in its first cell.
    pub(crate) fn add_array(&mut self, block: Range) -> Result<()> {
        let Some(array) = self.sheet.formula(block.first).cloned() else {
            return Ok(());
        };
        let Role::Array { kind, .. } = array.role else {
            return Ok(());
        };

        self.array_cells += block.cell_count();
        if self.array_cells > MOST_ARRAY_CELLS {
            bail!("past the limit of 10 million cells in a sheet's array formulas");
        }

        for cell in block.cells().skip(1) {
            let part = Formula {
                result: self
                    .sheet
                    .content(cell)
                    .and_then(Content::resolved)
                    .cloned(),
                state: array.state.clone(),
                ..Formula::new("", Role::part(cell, block.first, kind))
            };
            self.put(cell, part.into(), None)?;
            interrupt::check()?;
        }
        Ok(())
    }

    /// Adds a merge. `limit` is the last cell that the file's format can have.
    pub(crate) fn merge(&mut self, range: Range, limit: Cell) -> Result<()> {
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

    /// Hides rows or columns. This does not make the sheet larger.
    pub(crate) fn hide(&mut self, axis: Axis, lines: RangeInclusive<u32>) {
        self.sheet.builder().hide(axis, lines);
    }

    pub(crate) fn freeze(&mut self, rows: u32, columns: u32) {
        let corner = Cell::new(rows.saturating_add(1), columns.saturating_add(1));
        self.sheet.frozen = corner.nearest(Cell::LAST);
    }

    /// Notes that these rectangles were one group.
    pub(crate) fn add_shape(&mut self, rectangles: Vec<Range>) -> Result<()> {
        for rectangle in &rectangles {
            self.grow_to(rectangle.first)?;
        }
        self.shapes.push(rectangles);
        Ok(())
    }

    /// Makes the sheet large enough for a cell, if the limits allow.
    pub(crate) fn grow_to(&mut self, cell: Cell) -> Result<()> {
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

    /// Counts the cells with a value and the cells of each merge.
    pub(crate) fn cells_in_use(&self) -> usize {
        let merged: usize = self.clipped_merges().map(Range::cell_count).sum();
        self.sheet.cells_in_use() + merged
    }

    fn clipped_merges(&self) -> impl Iterator<Item = Range> {
        let corner = self.needed_size.at_least_default().last_cell();

        let merges = self.merges.iter();
        merges.map(move |merge| Range::spanning(merge.first, merge.last.nearest(corner)))
    }

    /// Returns the cells that hold something although a merge covers them.
    pub(crate) fn covered_cells(&self) -> Vec<Cell> {
        let covered = self
            .clipped_merges()
            .flat_map(|merge| merge.cells().skip(1));
        covered.filter(|&cell| self.sheet.is_used(cell)).collect()
    }

    pub(crate) fn has_formula(&self, cell: Cell) -> bool {
        self.sheet.formula(cell).is_some()
    }

    pub(crate) fn into_sheet(mut self, notes: &mut Notes) -> Result<Sheet> {
        let mut empty_results = self.mark_unread_results();
        let merges: Vec<Range> = self.clipped_merges().collect();

        // An empty text is no reason to refuse a sheet that would be too large with it.
        let mut empty_texts = std::mem::take(&mut self.empty_texts);
        empty_texts.retain(|&cell| self.grow_to(cell).is_ok());
        empty_results.retain(|&cell| self.grow_to(cell).is_ok());

        let mut builder = self.sheet.builder();
        builder.resize(self.needed_size.at_least_default())?;

        let mut hidden = Vec::new();
        for merge in merges {
            // A formula without a result must not give way to a value that the merge hides.
            let formula = builder.sheet().formula_in(merge.first).cloned();
            hidden.extend(builder.merge_range(merge)?);
            if let Some(formula) = formula {
                builder.set_content(builder.sheet().first(merge.first), Some(formula.into()));
            }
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

        self.fill_empty_cells(empty_texts, empty_results);
        Ok(self.sheet)
    }
}

/// Reads an ISO date, and gives `style` a date format if it has none. A date that no number can
/// stand for becomes text.
pub(crate) fn iso_date(text: &str, style: &mut Option<CellStyle>) -> Option<Content> {
    let Some(number) = serial_of_iso(text) else {
        return Content::text(&text.replace('T', " "));
    };

    let format = format_of(style.as_ref());
    let epoch = format.epoch();
    if !format.is_date_for(number) {
        *style = Some(CellStyle::reformatted(
            style.as_ref(),
            NumberFormat::iso(number).in_epoch(epoch).into(),
        ));
    }
    Some(Content::number(number - epoch.offset()))
}

/// Joins the pieces of a group again. Another program may have edited one piece, so only the pieces
/// with equal values are joined.
fn rejoin(sheet: &mut Sheet, rectangles: &[Range]) {
    let mut first_with_text = HashMap::default();

    for rectangle in rectangles {
        let text = sheet.text(rectangle.first);
        let anchor = *first_with_text.entry(text).or_insert(rectangle.first);
        sheet.builder().merge(anchor, rectangle.first);
    }
}
