//! Finds the whole rows and columns that have been formatted, hidden or shown since the source was read.

use std::collections::{BTreeMap, BTreeSet};

use super::lines::{LineMap, Lines, Origin};
use crate::base::{Axis, Cell, Range};
use crate::sheet::{CellStyle, Hidden, LineStyles, Sheet, Widths};

/// Holds the new style of each changed row or column, by its present number. `None` means that the
/// line no longer has a style.
pub(super) type NewLineStyles = BTreeMap<u32, Option<CellStyle>>;

#[derive(Default)]
pub(super) struct LineChanges {
    pub(super) row_styles: NewLineStyles,
    pub(super) column_styles: NewLineStyles,
    /// Holds the number of characters for each column whose width the user has set.
    pub(super) widths: BTreeMap<u32, u8>,
    /// Says for each row that has been hidden or shown whether it is hidden now.
    pub(super) hidden_rows: BTreeMap<u32, bool>,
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
            row_styles: changed_styles(Axis::Row, before.line_styles(), now, &lines.rows),
            column_styles: changed_styles(Axis::Column, before.line_styles(), now, &lines.columns),
            widths: widths.collect(),
            hidden_rows: changed_hiding(Axis::Row, before.hidden(), hidden, &lines.rows),
        }
    }

    pub(super) fn restyles_lines(&self) -> bool {
        !self.row_styles.is_empty() || !self.column_styles.is_empty()
    }

    pub(super) fn changes_rows(&self) -> bool {
        self.restyles_lines() || !self.hidden_rows.is_empty()
    }

    pub(super) fn changes_columns(&self) -> bool {
        !self.column_styles.is_empty() || !self.widths.is_empty()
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
) -> NewLineStyles {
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

    let mut changed = NewLineStyles::new();
    for line in candidates {
        let origin = lines.origin(line);
        let style = now.of_line(axis, line);

        // After a deletion, lines come in from beyond the edge. Only the file gives them a style.
        let is_from_beyond = origin
            == Origin::Inserted {
                like: axis.of(Cell::LAST),
            };
        if style != before.of_line(axis, origin.line()) && !(is_from_beyond && style.is_none()) {
            changed.insert(line, style.cloned());
        }
    }
    changed
}
