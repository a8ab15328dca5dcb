//! Implements UPDATE, MERGE and UNMERGE on single cells. An operation that changes nothing records
//! nothing in the log.

use std::ops::RangeInclusive;
use std::sync::Arc;

use foldhash::HashMap;

use super::forest::{Forest, Links};
use super::hidden::IsHidden;
use super::text_index::TextIndex;
use super::{CellStyle, Content, Edit, Log, Look, Sheet, Unlogged, Width, format_of};
use crate::base::{Axis, Cell, Result, memory};
use crate::numbers::NumberFormat;

/// Changes a sheet, and gives the inverse of each edit to a log.
pub(crate) struct Editor<'a, L> {
    pub(super) sheet: &'a mut Sheet,
    pub(super) log: L,
}

/// Says which cells a replace matched.
pub(crate) struct Matches {
    pub(crate) count: usize,
    pub(crate) example: Option<Cell>,
}

impl Matches {
    pub(super) fn of(cells: &[Cell]) -> Self {
        Self {
            count: cells.len(),
            example: cells.first().copied(),
        }
    }
}

impl<'a, L: Log> Editor<'a, L> {
    pub(super) fn new(sheet: &'a mut Sheet, log: L) -> Self {
        Self { sheet, log }
    }

    pub(crate) fn sheet(&self) -> &Sheet {
        self.sheet
    }

    /// Gives the cell's group a text. The empty text clears the group.
    pub(crate) fn set(&mut self, cell: Cell, text: &str) {
        let first = self.sheet.forest.first(cell);
        self.set_content(first, Content::text(text));
    }

    /// Gives every group that shows `old` the text `new`.
    pub(crate) fn replace(&mut self, old: &str, new: &str) -> Result<Matches> {
        if self.index()?.has_only_texts() && !new.is_empty() && new != old {
            return Ok(self.replace_texts(old, new));
        }

        let cells = self.cells_to_replace(old)?;
        for &cell in &cells {
            self.set_content(cell, Content::text(new));
        }
        Ok(Matches::of(&cells))
    }

    /// Returns the first cell of each group that shows a text, if there is memory to edit them all.
    pub(super) fn cells_to_replace(&mut self, old: &str) -> Result<Vec<Cell>> {
        self.index()?;

        let cells = self.sheet.cells_showing(old);
        memory::require(cells.len() * L::BYTES_PER_EDIT)?;
        Ok(cells)
    }

    /// Builds the index of the texts if the sheet has none yet.
    fn index(&mut self) -> Result<&TextIndex> {
        match self.sheet.index {
            Some(ref index) => Ok(index),
            None => {
                let index = TextIndex::of(self.sheet)?;
                Ok(self.sheet.index.insert(index))
            }
        }
    }

    /// Replaces a text in a sheet that holds only texts. This takes one edit in all, instead of one
    /// for each cell.
    fn replace_texts(&mut self, old: &str, new: &str) -> Matches {
        let Some(index) = &mut self.sheet.index else {
            return Matches::of(&[]);
        };
        let cells = index.replace(old, new, &mut self.sheet.contents);
        let matches = Matches::of(cells);

        if !cells.is_empty() {
            self.log.record_with(|| Edit::retext(cells, old));
        }
        self.sheet.prune_overgrown_index();
        matches
    }

    /// Joins the groups of two cells. If both have a value, the value of `a` is kept.
    pub(crate) fn merge(&mut self, a: Cell, b: Cell) {
        let a = self.sheet.forest.find(a);
        let b = self.sheet.forest.find(b);
        if a.first == b.first {
            return;
        }

        // A formula that shows nothing is replaced by the other group's value, but it is kept if
        // the other group is empty.
        let contents = &self.sheet.contents;
        let has_value = contents.get(a.first).and_then(Content::resolved).is_some();
        let holder = if has_value || contents.get(b.first).is_none() {
            a.first
        } else {
            b.first
        };

        let first = a.first.min(b.first);
        if holder != first {
            self.copy_value(holder, first);
        }
        self.set_content(a.first.max(b.first), None);

        for (root, links) in Forest::union(a, b) {
            self.set_links(root, Some(links));
        }
    }

    /// Splits the cell's group into single cells. This cell keeps the value, and the others are
    /// empty.
    pub(crate) fn unmerge(&mut self, cell: Cell) -> Result<()> {
        let Links { first, size, .. } = self.sheet.forest.find(cell);
        if size == 1 {
            return Ok(());
        }
        memory::require(size as usize * L::BYTES_PER_EDIT)?;

        let mut member = cell;
        for _ in 0..size {
            let next = self.sheet.forest.next_member(member);
            self.set_links(member, None);
            member = next;
        }

        if cell != first {
            self.copy_value(first, cell);
            self.set_content(first, None);
        }
        Ok(())
    }

    /// Copies a cell's content. A number takes its format along, so that it is shown as before.
    pub(super) fn copy_value(&mut self, from: Cell, to: Cell) {
        let content = self.sheet.contents.get(from).cloned();

        if let Some(Content::Number { .. }) = content.as_ref().and_then(Content::resolved) {
            let style = self.sheet.style(from).cloned();
            self.set_format(to, style.unwrap_or_else(CellStyle::plain).format());
        }
        self.set_content(to, content);
    }

    /// Changes a cell's number format, and leaves the rest of its style as it is.
    pub(super) fn set_format(&mut self, cell: Cell, format: &Arc<NumberFormat>) {
        let old = self.sheet.style(cell);

        if format_of(old).code() != format.code() {
            self.restyle(cell, CellStyle::reformatted(old, format.clone()));
        }
    }

    /// Gives a cell a style. A plain style is only stored where it overrides the style of a row or
    /// a column.
    pub(crate) fn restyle(&mut self, cell: Cell, style: CellStyle) {
        if style.is_plain() && self.sheet.line_styles.at(cell).is_none() {
            self.set_style(cell, None);
        } else {
            self.set_style(cell, Some(style));
        }
    }

    /// The cell must be the first of its group, unless the content is `None`.
    pub(crate) fn set_content(&mut self, cell: Cell, content: Option<Content>) {
        if self.sheet.contents.get(cell) != content.as_ref() {
            let old = self.sheet.replace_content(cell, content);
            self.log.record(Edit::Content(cell, old));
        }
    }

    pub(super) fn set_style(&mut self, cell: Cell, style: Option<CellStyle>) {
        if self.sheet.styles.get(cell) != style.as_ref() {
            self.edit(Edit::Style(cell, style));
        }
    }

    fn set_links(&mut self, cell: Cell, links: Option<Links>) {
        let old = self.sheet.forest.relink(cell, links);
        self.log.record(Edit::Links(cell, old));
    }

    pub(super) fn edit(&mut self, edit: Edit) {
        let inverse = self.sheet.apply(edit);
        self.log.record(inverse);
    }
}

impl Editor<'_, Unlogged> {
    pub(crate) fn hide(&mut self, axis: Axis, lines: RangeInclusive<u32>) {
        self.sheet.hidden.set(axis, lines, IsHidden);
    }

    pub(crate) fn style_lines(&mut self, axis: Axis, lines: RangeInclusive<u32>, style: CellStyle) {
        self.sheet.line_styles.set(axis, lines, style);
    }

    pub(crate) fn put_width(&mut self, columns: RangeInclusive<u32>, width: Width) {
        self.sheet.widths.set(Axis::Column, columns, width);
    }

    /// Gives each style the look that its index has in the source workbook.
    pub(crate) fn restore_looks(&mut self, looks: &[Look]) {
        self.convert_styles(|style| {
            let look = looks.get(style.index() as usize).copied();
            style.with_original_look(look.unwrap_or_default())
        });
    }

    /// Replaces every style by one with the same number format. Equal styles stay shared.
    pub(crate) fn convert_styles(&mut self, convert: impl Fn(&CellStyle) -> CellStyle) {
        let mut converted: HashMap<CellStyle, CellStyle> = HashMap::default();
        let mut shared = |style: &CellStyle| {
            converted
                .entry(style.clone())
                .or_insert_with(|| convert(style))
                .clone()
        };

        self.sheet.line_styles.update(&mut shared);
        for cell in Vec::from_iter(self.sheet.styles.cells()) {
            if let Some(style) = self.sheet.styles.get_mut(cell) {
                *style = shared(style);
            }
        }
    }

    /// Gives the cell's group a value and a style that were read from a file.
    pub(crate) fn put(&mut self, cell: Cell, content: Content, style: Option<CellStyle>) {
        let first = self.sheet.forest.first(cell);
        if let Some(style) = style {
            self.restyle(first, style);
        }
        self.set_content(first, Some(content));
    }
}
