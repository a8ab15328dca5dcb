//! Makes sure that an export never publishes hidden rows, columns or sheets without a note.

use super::{Export, HiddenCells};
use crate::base::Axis;
use crate::base::phrase::counted;
use crate::book::Tab;

impl Export {
    pub(super) fn leaves_out_hidden(&self) -> bool {
        self.hidden == HiddenCells::LeftOut
    }

    /// Returns a note on the hidden sheets, rows and columns that the export holds, if there are
    /// any.
    pub(super) fn note_on_hidden(&self, tabs: &[&Tab]) -> Option<String> {
        if self.hidden != HiddenCells::IncludedWithNote {
            return None;
        }
        let mut counts = vec![("sheet", tabs.iter().filter(|tab| tab.is_hidden).count())];

        for axis in Axis::BOTH {
            let picked = self.rows.as_ref().filter(|_| axis == Axis::Row);
            let is_exported =
                |line: &u32| picked.is_none_or(|rows| rows.binary_search(line).is_ok());

            let lines = tabs.iter().filter_map(|tab| {
                let range = self.range.or_else(|| tab.sheet.used_range())?;
                Some(
                    tab.sheet
                        .hidden()
                        .within(axis, range)
                        .filter(is_exported)
                        .count(),
                )
            });
            counts.push((axis.name(), lines.sum()));
        }

        let included: Vec<String> = counts
            .into_iter()
            .filter(|&(_, count)| count > 0)
            .map(|(noun, count)| counted(count, &format!("hidden {noun}")))
            .collect();
        if included.is_empty() {
            return None;
        }
        Some(format!(
            "the export includes {} (--visible leaves them out)",
            included.join(" and ")
        ))
    }
}
