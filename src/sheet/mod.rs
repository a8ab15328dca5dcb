//! The table engine: cells with contents and styles, and a union-find that groups them.
//!
//! As in a spreadsheet, a group's value lives in its first cell, and is shown in that cell's
//! number format. Every method expects cells that lie inside the sheet.

mod block;
mod cell_map;
mod content;
mod edit;
mod editor;
mod entry;
mod forest;
mod formula;
mod groups;
mod hidden;
mod line_pattern;
mod ranges;
mod reshape;
mod runs;
mod sort;
mod sparse_list;
mod spills;
mod state;
mod style;
#[cfg(test)]
mod tests;
mod text_index;

use std::mem;
use std::num::NonZeroU32;

pub(crate) use block::{Block, Placement};
pub(crate) use content::{Content, Field, Markup, Text, Value, ValueType, check_length, format_of};
pub(crate) use edit::{Edit, Log, Unlogged};
pub(crate) use editor::Editor;
pub(crate) use formula::{ArrayKind, Formula, Role, State};
pub(crate) use groups::Group;
pub(crate) use hidden::Hidden;
use itertools::Itertools;
pub(crate) use sort::RowOrder;
pub(crate) use state::SheetState;
pub(crate) use style::{CellStyle, LineStyles};

use cell_map::CellMap;
use forest::Forest;
use text_index::TextIndex;

use crate::base::{Cell, Range, Size};
use crate::numbers::NumberFormat;

/// Tells merged groups apart, until the sheet next changes.
pub(crate) type GroupId = NonZeroU32;

#[derive(Clone)]
pub(crate) struct Sheet {
    size: Size,
    contents: CellMap<Content>,
    /// Unlike contents, they may lie beyond the sheet's size.
    styles: CellMap<CellStyle>,
    line_styles: LineStyles,
    forest: Forest,
    hidden: Hidden,
    /// The view keeps the rows above it and the columns left of it in sight.
    pub(crate) frozen: Cell,
    /// Made by the first replace, since nothing else looks values up by their text.
    index: Option<TextIndex>,
    formula_count: usize,
    /// The cells whose formulas have come, gone or changed their inputs since someone last asked.
    changed_formulas: Vec<Cell>,
}

impl Sheet {
    pub(crate) fn new(size: Size) -> Self {
        Self {
            size,
            contents: CellMap::new(),
            styles: CellMap::new(),
            line_styles: LineStyles::default(),
            forest: Forest::new(),
            hidden: Hidden::default(),
            frozen: Cell::A1,
            index: None,
            formula_count: 0,
            changed_formulas: Vec::new(),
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

    /// The cell's own, or else its row's or column's.
    pub(crate) fn style(&self, cell: Cell) -> Option<&CellStyle> {
        self.styles.get(cell).or_else(|| self.line_styles.at(cell))
    }

    /// The format in which the cell's group shows its value.
    pub(crate) fn format(&self, cell: Cell) -> &NumberFormat {
        format_of(self.style(self.first(cell)))
    }

    /// Each cell that has a style of its own, in reading order.
    pub(crate) fn styles(&self) -> impl Iterator<Item = (Cell, &CellStyle)> {
        let cells = self.styles.cells();
        cells.filter_map(|cell| Some((cell, self.styles.get(cell)?)))
    }

    /// Whether the cell holds something, has a style of its own or is merged.
    pub(crate) fn is_occupied(&self, cell: Cell) -> bool {
        self.contents.get(cell).is_some() || self.styles.get(cell).is_some() || self.is_merged(cell)
    }

    /// In reading order.
    pub(crate) fn occupied_cells(&self) -> impl Iterator<Item = Cell> {
        let filled_or_styled = self.contents.cells().merge(self.styles.cells());
        filled_or_styled.merge(self.forest.merged_cells()).dedup()
    }

    /// Edits that send their inverses to `log`.
    pub(crate) fn editor<L: Log>(&mut self, log: L) -> Editor<'_, L> {
        Editor::new(self, log)
    }

    /// Edits that cannot be undone, for a sheet that is still being built.
    pub(crate) fn builder(&mut self) -> Editor<'_, Unlogged> {
        self.editor(Unlogged)
    }

    /// The value of the cell's group.
    pub(crate) fn value(&self, cell: Cell) -> Option<Value<'_>> {
        self.value_in(self.forest.first(cell))
    }

    /// The first cell of this one's group, in which the group's content lives.
    pub(crate) fn first(&self, cell: Cell) -> Cell {
        self.forest.first(cell)
    }

    /// What the cell's group holds.
    pub(crate) fn content(&self, cell: Cell) -> Option<&Content> {
        self.contents.get(self.first(cell))
    }

    /// The formula of the cell's group.
    pub(crate) fn formula(&self, cell: Cell) -> Option<&Formula> {
        self.content(cell)?.as_formula()
    }

    /// That which lives in this very cell, which is then the first of its group.
    pub(crate) fn formula_in(&self, cell: Cell) -> Option<&Formula> {
        self.contents.get(cell)?.as_formula()
    }

    pub(crate) fn has_formulas(&self) -> bool {
        self.formula_count > 0
    }

    /// In reading order.
    pub(crate) fn formulas(&self) -> impl Iterator<Item = (Cell, &Formula)> {
        let cells = self.contents.cells();
        let formulas = cells.filter_map(|cell| Some((cell, self.formula_in(cell)?)));

        // This ends the search at once in a sheet that has none.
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

    /// The text that the cell's group shows.
    pub(crate) fn text(&self, cell: Cell) -> Option<Text> {
        self.value(cell).map(Value::text)
    }

    /// Returns the text of the cell's group as it is shown to people, with at most 15 digits.
    pub(crate) fn screen_text(&self, cell: Cell) -> Option<Text> {
        self.value(cell).map(Value::screen_text)
    }

    /// The text of the second cell's group, if merging it into the first's would lose that.
    pub(crate) fn lost_by_merge(&self, first: Cell, second: Cell) -> Option<Text> {
        let lost = self.text(second)?;
        if self.text(first)? == lost {
            return None;
        }
        Some(lost)
    }

    /// Every value once, in reading order.
    pub(crate) fn values(&self) -> impl Iterator<Item = Value<'_>> {
        self.contents.cells().filter_map(|cell| self.value_in(cell))
    }

    /// The first cell of each group whose value is wanted, in reading order.
    pub(crate) fn find(&self, is_wanted: impl Fn(Value) -> bool) -> impl Iterator<Item = Cell> {
        self.contents
            .cells()
            .filter(move |&cell| self.value_in(cell).is_some_and(&is_wanted))
    }

    pub(crate) fn is_merged(&self, cell: Cell) -> bool {
        self.forest.is_merged(cell)
    }

    /// In reading order.
    pub(crate) fn merged_cells(&self) -> impl Iterator<Item = Cell> {
        self.forest.merged_cells()
    }

    /// Whether the cell holds something or is merged.
    pub(crate) fn is_used(&self, cell: Cell) -> bool {
        self.is_merged(cell) || self.contents.get(cell).is_some()
    }

    /// Returns the cells of a range that hold something or are merged, in reading order.
    pub(crate) fn used_cells_in(&self, range: Range) -> impl Iterator<Item = Cell> {
        let filled = self.contents.cells_in(range);
        filled.merge(self.forest.merged_cells_in(range)).dedup()
    }

    /// The cell's group, if it is merged.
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

    /// Those with a value, and those that are merged; a cell that is both counts twice.
    pub(crate) fn cells_in_use(&self) -> usize {
        self.contents.len() + self.forest.merged_cell_count()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.cells_in_use() == 0
    }

    /// From A1 to the last row and the last column that have a value or a merge.
    pub(crate) fn used_range(&self) -> Option<Range> {
        let of_values = self
            .contents
            .far_corner(|content| content.resolved().is_some());
        let corners = [of_values, self.forest.far_corner()];
        let last = corners.into_iter().flatten().reduce(Cell::farthest)?;
        Some(Range::up_to(last))
    }

    /// Like the end of the used range, but also for the formulas that show nothing.
    pub(crate) fn far_corner(&self) -> Option<Cell> {
        let corners = [self.contents.far_corner(|_| true), self.forest.far_corner()];
        corners.into_iter().flatten().reduce(Cell::farthest)
    }

    /// Roughly the memory that dropping the sheet would free.
    pub(crate) fn heap_bytes(&self) -> usize {
        let texts: usize = self.values().map(|value| value.content.heap_bytes()).sum();
        texts + self.contents.heap_bytes() + self.styles.heap_bytes() + self.forest.heap_bytes()
    }

    /// What this very cell holds, which is nothing unless it is the first of its group.
    fn value_in(&self, cell: Cell) -> Option<Value<'_>> {
        let content = self.contents.get(cell)?;
        Value::new(content, self.style(cell))
    }
}
