//! Finds how a sheet differs from its source. Each old cell is compared with the cell that it has
//! moved to.

use std::collections::BTreeSet;

use super::annotations::AnnotationChanges;
use super::baseline::Baseline;
use super::line_changes::LineChanges;
use super::lines::Lines;
use crate::base::{Cell, Range, Result, interrupt};
use crate::book::Tab;
use crate::sheet::{Content, Formula, Sheet, SheetState, State};

#[derive(Default)]
pub(super) struct Changes {
    /// Lists the cells that must be written again, by their new addresses.
    pub(super) cells: BTreeSet<Cell>,
    /// Lists the cells whose value was deleted or replaced, by their addresses in the source.
    pub(super) lost: Vec<Cell>,
    /// Lists the formulas that had no result in the file. Calculating them does not count as an
    /// edit.
    pub(super) first_results: Vec<Cell>,
    /// True if some formula was added, removed, or changed in more than its result.
    pub(super) touches_formulas: bool,
    /// Holds all merged rectangles, or `None` if they are the same as in the source.
    pub(super) merges: Option<Vec<Range>>,
    /// Holds the first cell that scrolls, or `None` if the same lines are frozen as in the source.
    pub(super) frozen: Option<Cell>,
    pub(super) lines: LineChanges,
    pub(super) annotations: AnnotationChanges,
}

impl Changes {
    pub(super) fn between(before: &Baseline, tab: &Tab, lines: &Lines) -> Result<Self> {
        let Tab {
            sheet,
            // The name is saved with the workbook's list of sheets.
            id: _,
            name: _,
            // No command changes these two.
            is_hidden: _,
            is_protected: _,
        } = tab;
        let SheetState {
            cells: now,
            rules,
            line_styles,
            widths,
            hidden,
            frozen,
            // A workbook has no size.
            size: _,
            // A workbook stores numbers, and leaves their spelling to whoever opens it.
            conventions: _,
        } = sheet.state();

        let mut changes = Self {
            lines: LineChanges::between(&before.sheet, line_styles, widths, hidden, lines),
            frozen: Some(frozen)
                .filter(|&corner| corner != lines.scroll_position(before.sheet.frozen)),
            ..Self::default()
        };

        for from in before.sheet.occupied_cells() {
            interrupt::check()?;
            match lines.target(from) {
                Some(to) => changes.compare(&before.sheet, from, now, to),
                None => changes.delete(from, before.sheet.saved_content(from)),
            }
        }
        for to in now.occupied_cells() {
            match lines.source(to) {
                Some(from) if before.sheet.is_occupied(from) => {}
                Some(from) => changes.compare(&before.sheet, from, now, to),
                // An insertion may have pushed an empty cell over the edge.
                None if !Range::up_to(Cell::LAST).contains(to) => {}
                None => changes.add(to, now.saved_content(to)),
            }
        }

        changes.handle_covered_cells(before, now, lines);
        changes.merges = changed_merges(&before.sheet, now, lines);
        changes.annotations = AnnotationChanges::between(&before.sheet, now, rules, &changes.cells);
        Ok(changes)
    }

    fn add(&mut self, cell: Cell, content: Option<&Content>) {
        self.cells.insert(cell);
        self.touches_formulas |= content.is_some_and(|content| content.as_formula().is_some());
    }

    fn delete(&mut self, old_cell: Cell, content: Option<&Content>) {
        if let Some(content) = content {
            self.lost.push(old_cell);
            self.touches_formulas |= content.as_formula().is_some();
        }
    }

    fn compare(&mut self, before: &Sheet, from: Cell, now: &Sheet, to: Cell) {
        let old = before.saved_content(from);
        let new = now.saved_content(to);
        let has_same_style = before.style(from) == now.style(to);
        if loses_value(old, new) {
            self.lost.push(from);
        }

        if let (Some(Content::Formula(old)), Some(Content::Formula(new))) = (old, new) {
            // A formula's new text is patched into the existing cell, so the cell need not be
            // written again for that.
            self.touches_formulas |= old.text != new.text;
            self.touches_formulas |= old.role != new.role;
            let is_alike = has_same_style && old.role == new.role;

            if is_alike && old.state == State::Uncalculated && old.text == new.text {
                self.first_results.push(to);
            } else if !is_alike || !has_same_result(old, new) {
                self.cells.insert(to);
            }
        } else if !has_same_style || !is_same_value(old, new) {
            self.add(to, old);
            self.add(to, new);
        }
    }

    /// Handles the values that a merge covers. Such a value only stays in the file while the merge
    /// still hides it.
    fn handle_covered_cells(&mut self, before: &Baseline, now: &Sheet, lines: &Lines) {
        for &covered in &before.covered {
            let first = lines.target(before.sheet.first(covered));
            let cell = lines.target(covered);

            let is_left_alone = cell.zip(first).is_some_and(|(cell, first)| {
                let is_emptied = self.cells.contains(&first) && now.content(first).is_none();
                now.first(cell) == first && !is_emptied && !self.cells.contains(&cell)
            });
            if !is_left_alone {
                // The group may have taken its value from the covered cell, so its first cell must
                // now hold that value.
                self.cells.extend(cell.into_iter().chain(first));
                self.lost.push(covered);
                self.touches_formulas |= before.covers_formulas;
            }
        }
    }
}

/// A formula's result counts as its value.
fn loses_value(old: Option<&Content>, new: Option<&Content>) -> bool {
    let old_value = old.and_then(Content::resolved);
    let new_value = new.and_then(Content::resolved);
    let loses_markup = old.and_then(Content::markup) != new.and_then(Content::markup);

    old_value.is_some() && (loses_markup || !is_same_value(old_value, new_value))
}

fn has_same_result(old: &Formula, new: &Formula) -> bool {
    old.state == new.state && is_same_value(old.result.as_ref(), new.result.as_ref())
}

/// Two equal numbers are the same value, however they are shown.
fn is_same_value(old: Option<&Content>, new: Option<&Content>) -> bool {
    match (old, new) {
        (Some(Content::Number { number: old, .. }), Some(Content::Number { number: new, .. })) => {
            old == new
        }
        _ => old == new,
    }
}

fn changed_merges(before: &Sheet, now: &Sheet, lines: &Lines) -> Option<Vec<Range>> {
    let is_merge = |range: &Range| range.cell_count() > 1;
    let rectangles = |sheet: &Sheet| -> Vec<Range> {
        let all = sheet.merged_groups().flat_map(|group| group.rectangles());
        all.filter(is_merge).collect()
    };

    let moved = rectangles(before)
        .into_iter()
        .filter_map(|old| lines.target_of_range(old));
    let new = rectangles(now);
    if moved.filter(is_merge).eq(new.iter().copied()) {
        None
    } else {
        Some(new)
    }
}
