//! Lets `:show`, `:view`, `:why` and `:diff` act on a grid or a graph while the sheet is empty.
//!
//! Someone who has only loaded a grid expects `:show` to show that grid. Scripts rely on plain
//! output, so this only applies on a terminal. Elsewhere the commands point to the right command.

use crate::command::Context;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Grid,
    Graph,
}

impl Context {
    /// Returns which of the grid and the graph was loaded last, or `None` if neither is loaded.
    pub(crate) fn last_loaded(&self) -> Option<Subject> {
        let document = self.session.document();

        match (&document.grid, &document.graph) {
            (Some(grid), Some(graph)) if graph.loaded_at > grid.loaded_at => Some(Subject::Graph),
            (Some(_), _) => Some(Subject::Grid),
            (None, Some(_)) => Some(Subject::Graph),
            (None, None) => None,
        }
    }

    /// Returns what a command should act on instead of the sheet, or `None` for the sheet itself.
    pub(crate) fn subject_instead_of_sheet(&self) -> Option<Subject> {
        let is_empty = self.session.current_sheet().used_range().is_none();

        if is_empty && self.mode.screen.is_some() && !self.mode.is_in_view {
            self.last_loaded()
        } else {
            None
        }
    }

    /// Returns the advice for whichever of the grid and the graph was loaded last.
    pub(crate) fn advice_on_loaded(
        &self,
        for_grid: &'static str,
        for_graph: &'static str,
    ) -> Option<&'static str> {
        match self.last_loaded()? {
            Subject::Grid => Some(for_grid),
            Subject::Graph => Some(for_graph),
        }
    }
}
