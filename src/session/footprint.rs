//! Finds out from the undo history where the newest steps have changed the document.

use super::{Change, Session};
use crate::book::{Footprint, SheetFootprint, SheetId, SheetListChange};
use crate::route::GraphEdit;
use crate::sheet::Edit;

impl Session {
    /// Returns the footprint of the newest `count` steps. Returns `None` if one of those steps has
    /// replaced the whole book, its source, the grid or the graph.
    pub(crate) fn footprint(&self, count: usize) -> Option<Footprint> {
        let mut footprint = Footprint::default();
        let mut sheet_ids: Vec<SheetId> = self.book().tabs().iter().map(|tab| tab.id).collect();

        // The history holds inverses, so a change that removes a sheet means that a step added it.
        for inverse in self.past.changes_of_newest(count) {
            match inverse {
                Change::Edit(id, edit) => add_edit(footprint.sheets.entry(*id).or_default(), edit),
                Change::RecordMove(_) => footprint.move_count += 1,
                Change::RenameSheet(id, _) => _ = footprint.sheets.entry(*id).or_default(),
                Change::RemoveSheet(id) => {
                    let position = sheet_ids.iter().position(|other| other == id)?;
                    sheet_ids.remove(position);

                    footprint.sheet_list.push(SheetListChange::Add(position));
                    footprint.sheets.entry(*id).or_default().is_new = true;
                }
                Change::InsertSheet { position, tab } => {
                    sheet_ids.insert(*position, tab.id);
                    footprint
                        .sheet_list
                        .push(SheetListChange::Remove(*position));
                }
                Change::EditGrid(flips, _) => {
                    let grid = &self.document.grid.as_ref()?.current;
                    footprint.grid_cells.extend(grid.cells_of(flips));
                }
                Change::EditGraph(edit, _) => match &**edit {
                    GraphEdit::Set(edge) => footprint.edges.push((edge.from, edge.to)),
                    GraphEdit::Replace(_) => return None,
                },
                Change::ReplaceSource(_)
                | Change::ReplaceBook(_)
                | Change::ReplaceGrid(_)
                | Change::ReplaceGraph(_) => {
                    return None;
                }
            }
        }

        footprint.sheet_list.reverse();
        Some(footprint)
    }
}

fn add_edit(footprint: &mut SheetFootprint, inverse: &Edit) {
    match inverse {
        Edit::Content(..)
        | Edit::Style(..)
        | Edit::Annotation(..)
        | Edit::Links(..)
        | Edit::Retext(_) => {
            for &cell in inverse.cells() {
                footprint.add_earlier_cell(cell);
            }
        }
        Edit::Renumber(renumbering) => footprint.renumberings.push(renumbering.clone().inverse()),
        Edit::Frozen(_) | Edit::Hidden(_) | Edit::LineStyles(_) | Edit::Widths(_) => {
            footprint.has_changed_lines = true;
        }
        Edit::Rules(_) => footprint.has_changed_rules = true,
        // The journal gives the size of every edited sheet.
        Edit::Size(_) => {}
    }
}
