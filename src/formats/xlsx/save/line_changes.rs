//! Finds the whole rows and columns that have been formatted, hidden or shown since the source was read.

use std::collections::{BTreeMap, BTreeSet};

use super::lines::{LineMap, Lines, Origin};
use crate::base::{Axis, Cell, Range};
use crate::sheet::{Hidden, LineStyles, Sheet, Widths};

#[derive(Default)]
pub(super) struct LineChanges {
    /// This set and the next hold the present numbers of the lines whose style has changed.
    restyled_rows: BTreeSet<u32>,
    restyled_columns: BTreeSet<u32>,
    /// Holds the number of characters for each column whose width the user has set.
    pub(super) widths: BTreeMap<u32, u8>,
    /// This map and the next say for each line that has been hidden or shown whether it is hidden
    /// now.
    pub(super) hidden_rows: BTreeMap<u32, bool>,
    pub(super) hidden_columns: BTreeMap<u32, bool>,
}

impl LineChanges {
    pub(super) fn between(
        before: &Sheet,
        now: &LineStyles,
        widths: &Widths,
        hidden: &Hidden,
        lines: &Lines,
    ) -> Self {
        let chosen = widths
            .along(Axis::Column)
            .iter()
            .filter(|run| run.value.is_chosen);
        let widths = chosen.flat_map(|run| {
            run.lines
                .clone()
                .map(|column| (column, run.value.characters))
        });

        Self {
            restyled_rows: changed_styles(Axis::Row, before.line_styles(), now, &lines.rows),
            restyled_columns: changed_styles(
                Axis::Column,
                before.line_styles(),
                now,
                &lines.columns,
            ),
            widths: widths.collect(),
            hidden_rows: changed_hiding(Axis::Row, before.hidden(), hidden, &lines.rows),
            hidden_columns: changed_hiding(Axis::Column, before.hidden(), hidden, &lines.columns),
        }
    }

    pub(super) fn restyled(&self, axis: Axis) -> &BTreeSet<u32> {
        match axis {
            Axis::Row => &self.restyled_rows,
            Axis::Column => &self.restyled_columns,
        }
    }

    pub(super) fn restyles_lines(&self) -> bool {
        !self.restyled_rows.is_empty() || !self.restyled_columns.is_empty()
    }

    pub(super) fn changes_rows(&self) -> bool {
        self.restyles_lines() || !self.hidden_rows.is_empty()
    }

    pub(super) fn changes_columns(&self) -> bool {
        !self.restyled_columns.is_empty()
            || !self.widths.is_empty()
            || !self.hidden_columns.is_empty()
    }
}

fn changed_hiding(
    axis: Axis,
    before: &Hidden,
    now: &Hidden,
    lines: &LineMap,
) -> BTreeMap<u32, bool> {
    let whole_sheet = Range::up_to(Cell::LAST);
    let hidden_before = before.within(axis, whole_sheet);
    let hidden_before: BTreeSet<u32> = hidden_before
        .filter_map(|line| lines.target(line))
        .collect();
    let hidden_now: BTreeSet<u32> = now.within(axis, whole_sheet).collect();

    let changed = hidden_before.symmetric_difference(&hidden_now);
    changed
        .filter(|&&line| line <= axis.of(Cell::LAST))
        .map(|line| (*line, hidden_now.contains(line)))
        .collect()
}

fn changed_styles(
    axis: Axis,
    before: &LineStyles,
    now: &LineStyles,
    lines: &LineMap,
) -> BTreeSet<u32> {
    let styled_lines = |styles: &LineStyles| -> Vec<u32> {
        styles
            .along(axis)
            .iter()
            .flat_map(|run| run.lines.clone())
            .collect()
    };

    // An inserted line gets its model's style in the file, so it may have lost a style too.
    let mut candidates = BTreeSet::from_iter(styled_lines(now));
    candidates.extend(
        styled_lines(before)
            .into_iter()
            .filter_map(|line| lines.target(line)),
    );
    let inserted = lines
        .inserted()
        .filter(|&(_, model)| before.of_line(axis, model).is_some());
    candidates.extend(inserted.map(|(line, _)| line));

    let mut changed = BTreeSet::new();
    for line in candidates {
        let origin = lines.origin(line);
        let style = now.of_line(axis, line);

        // After a deletion, lines come in from beyond the edge. Only the file gives them a style.
        let is_from_beyond = origin
            == Origin::Inserted {
                like: axis.of(Cell::LAST),
            };
        if style != before.of_line(axis, origin.line()) && !(is_from_beyond && style.is_none()) {
            changed.insert(line);
        }
    }
    changed
}
