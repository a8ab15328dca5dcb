//! Keeps rules and links with their cells. Comments and links travel in a block like styles, but a
//! rule covers many cells, and both rules and links have references.

use std::slice;

use foldhash::HashSet;

use super::{Change, Session};
use crate::base::{Cell, Offset, Result};
use crate::book::{SheetId, moved_rules, redirected_links};
use crate::formula::{Move, MoveList, Reference, copied_parts, sorted_parts, with_replaced_parts};
use crate::sheet::{CellRule, Edit, RowOrder};

/// Says what goes along with the cells in a copy, a move or a sort. Only the commands of old
/// journals take less than everything.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Carried {
    Everything,
    CommentsAndLinks,
    OnlyCells,
}

impl Session {
    /// Makes the rules and the links of every sheet follow a move.
    pub(super) fn move_annotations(&mut self, step: &Move) -> Result<()> {
        for position in 0..self.book().tabs().len() {
            let tab = &self.book().tabs()[position];
            let moves = MoveList {
                moves: slice::from_ref(step),
                home: &tab.name,
            };
            let links = redirected_links(&tab.sheet, moves);
            let rules = moved_rules(&tab.sheet, moves)?;

            let mut editor = self.editor_of(tab.id);
            editor.set_rules(rules);
            for (cell, link) in links {
                editor.set_link(cell, Some(link));
            }
        }
        Ok(())
    }

    /// Returns what the rules have in some cells, as it is when those cells are copied.
    pub(super) fn copy_of_rules(&self, cells: Reference, offset: Offset) -> Vec<CellRule> {
        let rules = self.book().tabs()[cells.sheet].sheet.rules().iter();

        let copies = rules.map(|rule| CellRule {
            xml: rule.xml.clone(),
            is_list: rule.is_list,
            parts: copied_parts(&rule.parts, cells.range, offset),
        });
        copies.filter(|copy| !copy.parts.is_empty()).collect()
    }

    /// Replaces the rules of some cells. A copy joins the rule that it came from.
    pub(super) fn put_rules(&mut self, cells: Reference, mut copies: Vec<CellRule>) {
        let tab = &self.book().tabs()[cells.sheet];
        let mut rules = tab.sheet.rules().to_vec();

        for rule in &mut rules {
            let own_copies = copies.extract_if(.., |copy| copy.xml == rule.xml);
            let new_parts = own_copies.flat_map(|copy| copy.parts).collect();
            rule.parts = with_replaced_parts(&rule.parts, cells.range, new_parts);
        }

        rules.extend(copies);
        self.editor_of(tab.id).set_rules(rules);
    }

    pub(super) fn sort_rules(&mut self, sheet: usize, order: &RowOrder) -> Result<()> {
        let tab = &self.book().tabs()[sheet];
        let mut rules = tab.sheet.rules().to_vec();

        for rule in &mut rules {
            rule.parts = sorted_parts(&rule.parts, order)?;
        }
        self.editor_of(tab.id).set_rules(rules);
        Ok(())
    }

    /// Removes the links of the cells that the running command has cleared. Such a link could not be
    /// seen, but the saved file would still have its address.
    pub(crate) fn remove_links_of_cleared_cells(&mut self) {
        for (id, first) in self.cleared_cells() {
            let mut editor = self.editor_of(id);

            for cell in editor.sheet().group(first).cells {
                editor.set_link(cell, None);
            }
        }
    }

    fn cleared_cells(&self) -> Vec<(SheetId, Cell)> {
        let book = self.book();
        let mut cleared = Vec::new();
        let mut with_new_links = HashSet::default();

        for change in self.past.open_since(0) {
            match change {
                // Any earlier change has other addresses, or is about other sheets.
                Change::Edit(_, Edit::Renumber(_))
                | Change::InsertSheet { .. }
                | Change::ReplaceBook(_) => break,
                // A link that has come with a blank cell, as in a sort, was not cleared.
                Change::Edit(id, Edit::Annotation(cell, _)) => {
                    _ = with_new_links.insert((*id, *cell))
                }
                Change::Edit(id, Edit::Content(cell, Some(_)))
                    if !with_new_links.contains(&(*id, *cell)) =>
                {
                    let sheet = &book.tabs()[book.position_of(*id)].sheet;
                    if sheet.link(*cell).is_some() && sheet.content(*cell).is_none() {
                        cleared.push((*id, *cell));
                    }
                }
                _ => {}
            }
        }
        cleared
    }
}
