//! The table engine. It holds cells with contents and styles, and a union-find that groups them.
//!
//! As in a spreadsheet, a group's value is stored in its first cell, and is shown in that cell's
//! number format. Every method expects cells that lie inside the sheet. In this module, a "line" is
//! a row or a column.

mod annotations;
mod block;
mod cell_map;
mod cleaning;
mod colour;
mod content;
mod edit;
mod editor;
mod entry;
mod excerpt;
mod fields;
mod forest;
mod formatting;
mod formula;
mod groups;
mod hidden;
mod line_pattern;
mod look;
mod plain_copy;
mod ranges;
mod recovery;
mod reshape;
mod runs;
mod sort;
mod sort_keys;
mod sparse_list;
mod spills;
mod state;
mod style;
#[cfg(test)]
mod tests;
mod text_index;
mod unread;

use std::mem;
use std::num::NonZeroU32;
use std::sync::LazyLock;

pub(crate) use annotations::{Annotation, CellRule, Comment, Link, RulePart};
pub(crate) use block::{Block, Placement};
pub(crate) use cleaning::NewNumbers;
pub(crate) use colour::{INDEXED_COLOURS, Rgb};
pub(crate) use content::{
    Content, Field, Markup, Text, Value, ValueType, check_length, fits_in_workbook, format_of,
};
pub(crate) use edit::{Edit, Log, Unlogged};
pub(crate) use editor::Editor;
pub(crate) use entry::Entry;
pub(crate) use excerpt::Excerpt;
pub(crate) use formatting::{Restyling, TextFormat};
pub(crate) use formula::{ArrayKind, Formula, Role, State};
pub(crate) use groups::Group;
pub(crate) use hidden::Hidden;
use itertools::Itertools;
pub(crate) use look::{Alignment, Look, LookChanges};
pub(crate) use sort::{RowOrder, SortColumn};
pub(crate) use state::SheetState;
pub(crate) use style::{CellStyle, LineStyles, Width, Widths};
pub(crate) use unread::{Inputs, UNREAD_FORMULA};

use cell_map::CellMap;
use forest::Forest;
use text_index::TextIndex;
use unread::InputWatch;

use crate::base::{Axis, Cell, Range, Result, Size, bail};
use crate::numbers::NumberFormat;
use crate::numbers::fields::Conventions;

/// Identifies a merged group. An id is only valid until the sheet next changes.
pub(crate) type GroupId = NonZeroU32;

#[derive(Clone)]
pub(crate) struct Sheet {
    size: Size,
    contents: CellMap<Content>,
    /// Unlike contents, styles may lie beyond the sheet's size.
    styles: CellMap<CellStyle>,
    /// These may lie beyond the sheet's size too.
    annotations: CellMap<Annotation>,
    rules: Vec<CellRule>,
    line_styles: LineStyles,
    widths: Widths,
    forest: Forest,
    hidden: Hidden,
    /// The view always shows the rows above this cell and the columns to its left.
    pub(crate) frozen: Cell,
    /// Says how the sheet's text file spells numbers and dates. No edit changes this.
    pub(crate) conventions: Conventions,
    /// The first replace builds this index, because nothing else looks values up by their text.
    index: Option<TextIndex>,
    formula_count: usize,
    /// Lists the cells whose formulas were added, removed or given other inputs since the list was
    /// last taken.
    changed_formulas: Vec<Cell>,
    /// This is `None` unless the book has results of formulas that cellsh has not read.
    input_watch: Option<InputWatch>,
}

impl Sheet {
    pub(crate) fn new(size: Size) -> Self {
        Self {
            size,
            contents: CellMap::new(),
            styles: CellMap::new(),
            annotations: CellMap::new(),
            rules: Vec::new(),
            line_styles: LineStyles::default(),
            widths: Widths::default(),
            forest: Forest::new(),
            hidden: Hidden::default(),
            frozen: Cell::A1,
            conventions: Conventions::STANDARD,
            index: None,
            formula_count: 0,
            changed_formulas: Vec::new(),
            input_watch: None,
        }
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    pub(crate) fn hidden(&self) -> &Hidden {
        &self.hidden
    }

    pub(crate) fn line_styles(&self) -> &LineStyles {
        &self.line_styles
    }

    pub(crate) fn widths(&self) -> &Widths {
        &self.widths
    }

    pub(crate) fn width(&self, column: u32) -> Option<Width> {
        self.widths.of_line(Axis::Column, column).copied()
    }

    /// Returns the look in which the cell's group is shown.
    pub(crate) fn look(&self, cell: Cell) -> Look {
        self.style(self.first(cell))
            .map(CellStyle::look)
            .unwrap_or_default()
    }

    /// Works like [`Self::look`], but with the colour that the number format gives the value.
    pub(crate) fn shown_look(&self, cell: Cell) -> Look {
        let mut look = self.look(cell);

        if let Some(value) = self.value(cell)
            && !value.format.is_standard()
            && let Some(colour) = value
                .counted_number()
                .and_then(|number| value.format.colour(number))
        {
            look.colour = Some(Rgb::of_palette(colour.0));
        }
        look
    }

    /// Returns the styles of all cells, rows and columns. A style may come many times.
    pub(crate) fn all_styles(&self) -> impl Iterator<Item = &CellStyle> {
        let runs = Axis::BOTH
            .into_iter()
            .flat_map(|axis| self.line_styles.along(axis));
        runs.map(|run| &run.value)
            .chain(self.styles().map(|(_, style)| style))
    }

    /// Returns the cell's own style, or else the style of its row or column.
    pub(crate) fn style(&self, cell: Cell) -> Option<&CellStyle> {
        self.styles.get(cell).or_else(|| self.line_styles.at(cell))
    }

    pub(crate) fn own_style(&self, cell: Cell) -> Option<&CellStyle> {
        self.styles.get(cell)
    }

    /// Returns the format in which the cell's group shows its value.
    pub(crate) fn format(&self, cell: Cell) -> &NumberFormat {
        format_of(self.style(self.first(cell)))
    }

    /// Returns each cell that has a style of its own, in reading order.
    pub(crate) fn styles(&self) -> impl Iterator<Item = (Cell, &CellStyle)> {
        let cells = self.styles.cells();
        cells.filter_map(|cell| Some((cell, self.styles.get(cell)?)))
    }

    /// Returns whether the cell holds something, has a style of its own or is merged.
    pub(crate) fn is_occupied(&self, cell: Cell) -> bool {
        self.contents.get(cell).is_some() || self.styles.get(cell).is_some() || self.is_merged(cell)
    }

    /// Returns the cells for which [`Self::is_occupied`] is true, in reading order.
    pub(crate) fn occupied_cells(&self) -> impl Iterator<Item = Cell> {
        let filled_or_styled = self.contents.cells().merge(self.styles.cells());
        filled_or_styled.merge(self.forest.merged_cells()).dedup()
    }

    /// Returns an editor that sends the inverses of its edits to `log`.
    pub(crate) fn editor<L: Log>(&mut self, log: L) -> Editor<'_, L> {
        Editor::new(self, log)
    }

    /// Returns an editor whose edits cannot be undone. It is meant for a sheet that is still being
    /// built.
    pub(crate) fn builder(&mut self) -> Editor<'_, Unlogged> {
        self.editor(Unlogged)
    }

    /// Returns the value of the cell's group.
    pub(crate) fn value(&self, cell: Cell) -> Option<Value<'_>> {
        self.value_in(self.forest.first(cell))
    }

    /// Works like [`Self::value`], but a stale formula gives `#STALE!`. Whatever leaves cellsh
    /// without a mark beside it uses this, so that an old result never passes for a value.
    pub(crate) fn output_value(&self, cell: Cell) -> Option<Value<'_>> {
        static STALE: LazyLock<Content> = LazyLock::new(|| Content::Error("#STALE!".into()));

        if self.has_formulas() && self.stale_cause(cell).is_some() {
            return Value::new(&STALE, None);
        }
        self.value(cell)
    }

    /// Returns the text of [`Self::output_value`].
    pub(crate) fn output_text(&self, cell: Cell) -> Option<Text> {
        self.output_value(cell).map(Value::text)
    }

    /// Says why the formula of the cell's group is stale.
    pub(crate) fn stale_cause(&self, cell: Cell) -> Option<&Text> {
        self.formula(cell)?.stale_cause()
    }

    /// Fails if a command is about to take an old result in this range for a value.
    pub(crate) fn check_nothing_is_stale(&self, range: Range) -> Result<()> {
        for (cell, formula) in self.formulas() {
            if let Some(cause) = formula.stale_cause().filter(|_| range.contains(cell)) {
                bail!("{cell} is stale: it has {cause}");
            }
        }
        Ok(())
    }

    /// Returns the first cell of this cell's group, which stores the group's content.
    pub(crate) fn first(&self, cell: Cell) -> Cell {
        self.forest.first(cell)
    }

    /// Returns the content of the cell's group.
    pub(crate) fn content(&self, cell: Cell) -> Option<&Content> {
        self.contents.get(self.first(cell))
    }

    /// Returns the formula of the cell's group.
    pub(crate) fn formula(&self, cell: Cell) -> Option<&Formula> {
        self.content(cell)?.as_formula()
    }

    /// Returns the formula that this cell itself stores. Only the first cell of a group can have
    /// one.
    pub(crate) fn formula_in(&self, cell: Cell) -> Option<&Formula> {
        self.contents.get(cell)?.as_formula()
    }

    pub(crate) fn has_formulas(&self) -> bool {
        self.formula_count > 0
    }

    /// Returns each formula with its cell, in reading order.
    pub(crate) fn formulas(&self) -> impl Iterator<Item = (Cell, &Formula)> {
        let cells = self.contents.cells();
        let formulas = cells.filter_map(|cell| Some((cell, self.formula_in(cell)?)));

        // The search ends at the last formula, and so at once in a sheet without formulas.
        formulas.take(self.formula_count)
    }

    /// Returns each cell whose value has markup, in reading order.
    pub(crate) fn markups(&self) -> impl Iterator<Item = (Cell, &Markup)> {
        let cells = self.contents.cells();
        cells.filter_map(|cell| Some((cell, self.contents.get(cell)?.markup()?)))
    }

    pub(crate) fn take_changed_formulas(&mut self) -> Vec<Cell> {
        mem::take(&mut self.changed_formulas)
    }

    /// Returns the text that the cell's group shows.
    pub(crate) fn text(&self, cell: Cell) -> Option<Text> {
        self.value(cell).map(Value::text)
    }

    /// Returns the text of the cell's group as [`Value::stored_text`] gives it.
    pub(crate) fn stored_text(&self, cell: Cell) -> Option<Text> {
        self.value(cell).map(Value::stored_text)
    }

    /// Returns the text of the cell's group as it is shown to people, with at most 15 digits.
    pub(crate) fn screen_text(&self, cell: Cell) -> Option<Text> {
        self.value(cell).map(Value::screen_text)
    }

    /// Returns the text of the second cell's group, if merging the two groups would lose that text.
    pub(crate) fn lost_by_merge(&self, first: Cell, second: Cell) -> Option<Text> {
        let lost = self.text(second)?;
        if self.text(first)? == lost {
            return None;
        }
        Some(lost)
    }

    /// Returns the value of each group, in reading order.
    pub(crate) fn values(&self) -> impl Iterator<Item = Value<'_>> {
        self.contents.cells().filter_map(|cell| self.value_in(cell))
    }

    /// Returns the first cell of each group whose value is wanted, in reading order.
    pub(crate) fn find(&self, is_wanted: impl Fn(Value) -> bool) -> impl Iterator<Item = Cell> {
        self.contents
            .cells()
            .filter(move |&cell| self.value_in(cell).is_some_and(&is_wanted))
    }

    /// Works like [`Self::find`], but only looks at the cells of a range.
    pub(crate) fn find_in(
        &self,
        range: Range,
        is_wanted: impl Fn(Value) -> bool,
    ) -> impl Iterator<Item = Cell> {
        let cells = self.contents.cells_in(range);
        cells.filter(move |&cell| self.value_in(cell).is_some_and(&is_wanted))
    }

    pub(crate) fn is_merged(&self, cell: Cell) -> bool {
        self.forest.is_merged(cell)
    }

    /// Returns the merged cells in reading order.
    pub(crate) fn merged_cells(&self) -> impl Iterator<Item = Cell> {
        self.forest.merged_cells()
    }

    pub(crate) fn merged_cells_in(&self, range: Range) -> impl Iterator<Item = Cell> {
        self.forest.merged_cells_in(range)
    }

    /// Returns whether the cell holds something or is merged.
    pub(crate) fn is_used(&self, cell: Cell) -> bool {
        self.is_merged(cell) || self.contents.get(cell).is_some()
    }

    /// Returns the cells of a range that hold something or are merged, in reading order.
    pub(crate) fn used_cells_in(&self, range: Range) -> impl Iterator<Item = Cell> {
        let filled = self.contents.cells_in(range);
        filled.merge(self.forest.merged_cells_in(range)).dedup()
    }

    /// Returns the id of the cell's group, or `None` if the cell is not merged.
    pub(crate) fn group_id(&self, cell: Cell) -> Option<GroupId> {
        if !self.is_merged(cell) {
            return None;
        }

        let root = self.forest.root(cell);
        GroupId::new((root.row - 1) * self.size.columns() + root.column)
    }

    pub(crate) fn group_size(&self, cell: Cell) -> usize {
        self.forest.size(cell)
    }

    /// Counts the cells with a value and the merged cells. A cell that is both counts twice.
    pub(crate) fn cells_in_use(&self) -> usize {
        self.contents.len() + self.forest.merged_cell_count()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.cells_in_use() == 0
    }

    /// Returns the range from A1 to the last row and the last column that have a value or a merge.
    pub(crate) fn used_range(&self) -> Option<Range> {
        let of_values = self.contents.far_corner(Content::shows_something);
        let corners = [of_values, self.forest.far_corner()];
        let last = corners.into_iter().flatten().reduce(Cell::farthest)?;
        Some(Range::up_to(last))
    }

    /// Works like the last cell of [`Self::used_range`], but also counts the formulas that show
    /// nothing.
    pub(crate) fn far_corner(&self) -> Option<Cell> {
        let corners = [self.contents.far_corner(|_| true), self.forest.far_corner()];
        corners.into_iter().flatten().reduce(Cell::farthest)
    }

    /// Estimates the memory that dropping the sheet would free.
    pub(crate) fn heap_bytes(&self) -> usize {
        let texts: usize = self.values().map(|value| value.content.heap_bytes()).sum();
        texts + self.contents.heap_bytes() + self.styles.heap_bytes() + self.forest.heap_bytes()
    }

    /// Returns the value that this cell itself stores. Only the first cell of a group can have one.
    fn value_in(&self, cell: Cell) -> Option<Value<'_>> {
        let content = self.contents.get(cell)?;
        Value::new(content, self.style(cell))
    }
}
