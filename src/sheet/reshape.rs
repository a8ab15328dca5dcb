//! Inserting, deleting and resizing.

use super::{Edit, Editor, Log, Sheet};
use crate::base::{
    Cell, Range, Renumbering, Result, RowSet, Shift, ShiftKind, Size, bail, interrupt, memory,
};

impl<L: Log> Editor<'_, L> {
    /// Inserts or deletes rows or columns. An insertion may be one past the end. New lines get
    /// the styles of the line `like`, or else of the line before them.
    pub(crate) fn shift(&mut self, shift: Shift, like: Option<u32>) -> Result<()> {
        let size = size_after(self.sheet.size, shift)?;
        self.blank_deleted_cells(shift)?;

        let model = like.unwrap_or(shift.at - 1);
        let across_gap = self.sheet.joined_across(shift);
        Self::require_merges(across_gap.len() * shift.count as usize)?;

        self.move_cells(Renumbering::Shift(shift));
        self.edit(Edit::Size(size));
        if !self.sheet.hidden.is_empty() {
            // New rows and columns are never hidden, so they have no model here.
            self.edit(Edit::Hidden(self.sheet.hidden.shifted(shift, None).into()));
        }
        if !self.sheet.line_styles.is_empty() {
            let line_styles = self.sheet.line_styles.shifted(shift, Some(model));
            self.edit(Edit::LineStyles(line_styles.into()));
        }
        if !self.sheet.widths.is_empty() {
            self.edit(Edit::Widths(
                self.sheet.widths.shifted(shift, Some(model)).into(),
            ));
        }
        if shift.kind == ShiftKind::Insert {
            self.style_new_cells(shift, model)?;
        }

        // New cells join a group that lies on both sides of them.
        for pair in across_gap {
            if let Some(stretched) = shift.map_range(pair) {
                self.merge_range(stretched)?;
            }
        }
        Ok(())
    }

    /// Deletes scattered rows of the sheet. At least one row of the sheet stays, even if it is
    /// empty.
    pub(crate) fn remove_rows(&mut self, rows: &RowSet) -> Result<()> {
        let last = self.sheet.size.last_cell();
        let rows_left = (last.row - rows.rows().len() as u32).max(1);

        self.blank_cells_lost_by(&Renumbering::Remove(rows.clone()))?;
        self.move_cells(Renumbering::Remove(rows.clone()));
        self.edit(Edit::Size(Size::ending_at(Cell::new(
            rows_left,
            last.column,
        ))?));
        self.edit(Edit::Hidden(self.sheet.hidden.without_rows(rows).into()));
        self.edit(Edit::LineStyles(
            self.sheet.line_styles.without_rows(rows).into(),
        ));
        Ok(())
    }

    fn move_cells(&mut self, renumbering: Renumbering) {
        // Lines that are inserted just after the frozen lines are not frozen.
        let axis = renumbering.axis();
        let frozen_lines = renumbering.map_lines(1..=axis.of(self.sheet.frozen) - 1);
        let first_to_scroll = frozen_lines.map_or(1, |lines| lines.end() + 1);

        self.edit(Edit::Renumber(renumbering));
        self.freeze(
            axis.moved(self.sheet.frozen, first_to_scroll)
                .nearest(Cell::LAST),
        );
    }

    pub(crate) fn resize(&mut self, size: Size) -> Result<()> {
        if let Some(cell) = self.sheet.used_cell_outside(size) {
            bail!("{size} would cut off {cell}, which has a value or is merged");
        }

        // Setting the same size changes nothing, so it must not become an undo step.
        if size != self.sheet.size {
            self.edit(Edit::Size(size));
        }
        Ok(())
    }

    /// Dissolves every group and empties every cell. The styles stay.
    pub(crate) fn clear(&mut self) -> Result<()> {
        memory::require(self.sheet.cells_in_use() * (size_of::<Cell>() + L::BYTES_PER_EDIT))?;

        for cell in self.sheet.contents.cells().collect::<Vec<_>>() {
            self.set_content(cell, None);
        }
        for first in self.sheet.forest.first_cells().collect::<Vec<_>>() {
            self.unmerge(first)?;
        }
        Ok(())
    }

    /// `old_line` is the number that the model had before the insertion.
    fn style_new_cells(&mut self, shift: Shift, old_line: u32) -> Result<()> {
        let styled = self.sheet.styles.cells();
        let models: Vec<Cell> = styled
            .filter(|&cell| Some(shift.axis.of(cell)) == shift.map_line(old_line))
            .collect();
        Self::require_values(models.len() * shift.count as usize)?;

        for model in models {
            let style = self.sheet.styles.get(model).cloned();
            for line in shift.lines() {
                self.set_style(shift.axis.moved(model, line), style.clone());
            }
        }
        Ok(())
    }

    /// Empties the cells that a shift will delete. It uses ordinary edits, so undoing those edits
    /// brings everything back.
    pub(crate) fn blank_deleted_cells(&mut self, shift: Shift) -> Result<()> {
        size_after(self.sheet.size, shift)?;

        match shift.kind {
            ShiftKind::Insert => Ok(()),
            ShiftKind::Delete => self.blank_cells_lost_by(&Renumbering::Shift(shift)),
        }
    }

    pub(crate) fn blank_cells_lost_by(&mut self, deletion: &Renumbering) -> Result<()> {
        for cell in deleted(self.sheet.forest.merged_cells(), deletion) {
            interrupt::check()?;
            if self.sheet.is_merged(cell) {
                self.shrink_group(cell, deletion)?;
            }
        }

        for cell in deleted(self.sheet.contents.cells(), deletion) {
            self.set_content(cell, None);
        }
        for cell in deleted(self.sheet.styles.cells(), deletion) {
            self.set_style(cell, None);
        }
        for cell in deleted(self.sheet.annotations.cells(), deletion) {
            self.edit(Edit::Annotation(cell, None));
        }
        Ok(())
    }

    /// Removes the deleted members from a group. The remaining members keep the value.
    fn shrink_group(&mut self, member: Cell, deletion: &Renumbering) -> Result<()> {
        let mut survivors = self.sheet.forest.members(member);
        survivors.retain(|&cell| deletion.map(cell).is_some());
        let first = survivors.iter().copied().min().unwrap_or(member);

        self.unmerge(first)?;
        Self::require_merges(survivors.len())?;
        for cell in survivors {
            self.merge(first, cell);
        }
        Ok(())
    }
}

impl Sheet {
    /// Returns each pair of neighbours that belong to one group and that the insertion would
    /// separate.
    fn joined_across(&self, shift: Shift) -> Vec<Range> {
        let mut pairs = Vec::new();
        if shift.at == 1 || shift.kind == ShiftKind::Delete {
            return pairs;
        }

        for cell in self.forest.merged_cells() {
            let before = shift.axis.moved(cell, shift.at - 1);
            if shift.axis.of(cell) == shift.at && self.forest.root(before) == self.forest.root(cell)
            {
                pairs.push(Range::spanning(before, cell));
            }
        }
        pairs
    }

    fn used_cell_outside(&self, size: Size) -> Option<Cell> {
        if size.contains(self.far_corner()?) {
            return None;
        }

        let mut cells = self.contents.cells().chain(self.forest.merged_cells());
        cells.find(|&cell| !size.contains(cell))
    }
}

/// Fails if the shift does not fit the sheet, or the result does not fit the limits.
fn size_after(size: Size, shift: Shift) -> Result<Size> {
    let axis = shift.axis;
    let length = axis.of(size.last_cell());
    let line_outside = if shift.at == 0 || shift.at > length + 1 {
        Some(shift.at)
    } else if shift.kind == ShiftKind::Delete && shift.count > length + 1 - shift.at {
        Some(length + 1)
    } else {
        None
    };
    if let Some(line) = line_outside {
        return Err(size.outside(format!("{} {line}", axis.name())));
    }

    let new_length = match shift.kind {
        ShiftKind::Insert => length.saturating_add(shift.count),
        ShiftKind::Delete => length - shift.count,
    };
    Size::ending_at(axis.moved(size.last_cell(), new_length))
}

fn deleted(cells: impl Iterator<Item = Cell>, deletion: &Renumbering) -> Vec<Cell> {
    cells.filter(|&cell| deletion.map(cell).is_none()).collect()
}
