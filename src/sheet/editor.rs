//! UPDATE, MERGE and UNMERGE on single cells. An operation that changes nothing logs nothing.

use super::edit::Retext;
use super::{CellStyle, Content, Edit, Log, Sheet, Text, Unlogged};
use crate::base::Cell;

/// Changes a sheet, and tells a log how to undo that.
pub(crate) struct Editor<'a, L> {
    pub(super) sheet: &'a mut Sheet,
    pub(super) log: L,
}

/// What a replace matched.
pub(crate) struct Matches {
    pub(crate) count: usize,
    pub(crate) example: Option<Cell>,
}

impl Matches {
    fn of(cells: &[Cell]) -> Self {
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

    /// Gives the cell's group a text; the empty text clears it.
    pub(crate) fn set(&mut self, cell: Cell, text: &str) {
        let first = self.sheet.forest.first(cell);
        self.set_content(first, Content::text(text));
    }

    /// Gives every group that shows `old` the text `new`.
    pub(crate) fn replace(&mut self, old: &str, new: &str) -> Matches {
        let mut cells = self.sheet.take_candidates(old);
        if cells.is_empty() {
            return Matches::of(&cells);
        }

        // Usually texts become another text, which one edit can do for all.
        let are_texts = cells
            .iter()
            .all(|&cell| matches!(self.sheet.contents.get(cell), None | Some(Content::Text(_))));
        if are_texts && !new.is_empty() && new != old {
            return self.replace_texts(cells, old, new);
        }

        cells.sort_unstable();
        cells.dedup();
        cells.retain(|&cell| {
            self.sheet
                .value_in(cell)
                .is_some_and(|value| value.text() == old)
        });
        for &cell in &cells {
            self.set_content(cell, Content::text(new));
        }

        // Cells that stay as they were must go back into the index.
        if new == old {
            self.sheet.reindex(&cells);
        }
        Matches::of(&cells)
    }

    fn replace_texts(&mut self, cells: Vec<Cell>, old: &str, new: &str) -> Matches {
        let mut retext = Retext {
            cells,
            old: old.into(),
            new: new.into(),
        };
        self.sheet.retext(&mut retext);

        let matches = Matches::of(&retext.cells);
        if matches.count > 0 {
            self.log.record(Edit::Retext(Box::new(retext)));
        }
        matches
    }

    /// Joins two groups. The first's value wins; returns the second's text if that is lost.
    pub(crate) fn merge(&mut self, a: Cell, b: Cell) -> Option<Text> {
        let first_of_a = self.sheet.forest.first(a);
        let first_of_b = self.sheet.forest.first(b);
        if first_of_a == first_of_b {
            return None;
        }

        let mut discarded = None;
        let holder = match self.sheet.value_in(first_of_a) {
            None => first_of_b,
            Some(kept) => {
                if let Some(lost) = self.sheet.value_in(first_of_b)
                    && lost.text() != kept.text()
                {
                    discarded = Some(lost.text());
                }
                self.set_content(first_of_b, None);
                first_of_a
            }
        };
        self.move_value(holder, first_of_a.min(first_of_b));

        for (root, links) in self.sheet.forest.union(a, b) {
            self.edit(Edit::Links(root, Some(links)));
        }
        discarded
    }

    /// Makes every member of the cell's group a single empty cell; this one keeps the value.
    pub(crate) fn unmerge(&mut self, cell: Cell) {
        if !self.sheet.is_merged(cell) {
            return;
        }

        let first = self.sheet.forest.first(cell);
        for member in self.sheet.forest.members(cell) {
            self.edit(Edit::Links(member, None));
        }
        self.move_value(first, cell);
    }

    fn move_value(&mut self, from: Cell, to: Cell) {
        if from != to {
            self.copy_value(from, to);
            self.set_content(from, None);
        }
    }

    /// A number takes its format along, so that it is shown as before.
    pub(super) fn copy_value(&mut self, from: Cell, to: Cell) {
        let content = self.sheet.contents.get(from).cloned();

        if let Some(Content::Number { .. }) = content {
            let style = self.sheet.styles.get(from).cloned();
            self.set_style(to, style);
        }
        self.set_content(to, content);
    }

    /// The cell must be the first of its group, unless the content is `None`.
    pub(super) fn set_content(&mut self, cell: Cell, content: Option<Content>) {
        if self.sheet.contents.get(cell) != content.as_ref() {
            self.edit(Edit::Content(cell, content));
        }
    }

    pub(super) fn set_style(&mut self, cell: Cell, style: Option<CellStyle>) {
        if self.sheet.styles.get(cell) != style.as_ref() {
            self.edit(Edit::Style(cell, style));
        }
    }

    pub(super) fn edit(&mut self, edit: Edit) {
        let inverse = self.sheet.apply(edit);
        self.log.record(inverse);
    }
}

impl Editor<'_, Unlogged> {
    /// Gives the cell's group a value as a file has it.
    pub(crate) fn put(&mut self, cell: Cell, content: Content, style: Option<CellStyle>) {
        let first = self.sheet.forest.first(cell);
        self.set_style(first, style);
        self.set_content(first, Some(content));
    }
}
