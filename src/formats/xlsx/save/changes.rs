//! How a sheet differs from its source, once rows and columns are where they have moved to.

use std::collections::BTreeSet;

use super::baseline::Baseline;
use super::lines::Lines;
use crate::base::{Cell, Range, Result, interrupt};
use crate::book::Tab;
use crate::sheet::{Content, Formula, Sheet, SheetState, State};

#[derive(Default)]
pub(super) struct Changes {
    /// Those to write anew, by their new addresses.
    pub(super) cells: BTreeSet<Cell>,
    /// Formulas whose file had no result for them. That alone is no edit.
    pub(super) late_results: Vec<Cell>,
    /// Some formula has come, gone or changed in more than its result.
    pub(super) touches_formulas: bool,
    /// All merged rectangles, unless they are those of the source.
    pub(super) merges: Option<Vec<Range>>,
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
            // Only shifts change these two, and the source's rows and columns follow the same shifts.
            line_styles: _,
            hidden: _,
            // A workbook has no size, and `:freeze` only concerns the view.
            size: _,
            frozen: _,
        } = sheet.state();

        let mut changes = Self::default();

        for from in before.sheet.occupied_cells() {
            interrupt::check()?;
            match lines.target(from) {
                Some(to) => changes.compare(&before.sheet, from, now, to),
                None => changes.touches_formulas |= before.sheet.formula(from).is_some(),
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

        changes.uncover(before, now, lines);
        changes.merges = changed_merges(&before.sheet, now, lines);
        Ok(changes)
    }

    /// Lists every cell in which a saved workbook has a formula.
    pub(super) fn formulas_of(sheet: &Sheet) -> Self {
        let mut changes = Self::default();

        for (first, _) in sheet.formulas() {
            for rectangle in sheet.group(first).rectangles() {
                changes.add(rectangle.first, sheet.content(first));
            }
        }
        changes
    }

    fn add(&mut self, cell: Cell, content: Option<&Content>) {
        self.cells.insert(cell);
        self.touches_formulas |= content.is_some_and(|content| content.as_formula().is_some());
    }

    fn compare(&mut self, before: &Sheet, from: Cell, now: &Sheet, to: Cell) {
        let old = before.saved_content(from);
        let new = now.saved_content(to);
        let has_same_style = before.style(from) == now.style(to);

        if let (Some(Content::Formula(old)), Some(Content::Formula(new))) = (old, new) {
            // A new text is put into the cell as it stands, so that is no reason to write it anew.
            self.touches_formulas |= old.text != new.text;
            self.touches_formulas |= old.role != new.role;
            let is_alike = has_same_style && old.role == new.role;

            if is_alike && old.state == State::Uncalculated && old.text == new.text {
                self.late_results.push(to);
            } else if !is_alike || !has_same_result(old, new) {
                self.cells.insert(to);
            }
        } else if !has_same_style || !is_same_value(old, new) {
            self.add(to, old);
            self.add(to, new);
        }
    }

    /// What a merge covers stays in the file only as long as it stays out of sight.
    fn uncover(&mut self, before: &Baseline, now: &Sheet, lines: &Lines) {
        for &covered in &before.covered {
            let first = lines.target(before.sheet.first(covered));
            let cell = lines.target(covered);

            let is_left_alone = cell.zip(first).is_some_and(|(cell, first)| {
                let is_emptied = self.cells.contains(&first) && now.content(first).is_none();
                now.first(cell) == first && !is_emptied && !self.cells.contains(&cell)
            });
            if !is_left_alone {
                // The group may have had its value from there, so its first cell now needs it.
                self.cells.extend(cell.into_iter().chain(first));
                self.touches_formulas |= before.covers_formulas;
            }
        }
    }
}

fn has_same_result(old: &Formula, new: &Formula) -> bool {
    old.state == new.state && is_same_value(old.result.as_ref(), new.result.as_ref())
}

/// A number is the same however it is shown.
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
