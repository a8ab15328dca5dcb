//! Copies a whole sheet.

use std::slice;

use super::{Change, Session};
use crate::base::{Result, interrupt, memory};
use crate::book::{Source, moved_rules, redirected_links};
use crate::formula::{Location, MoveList, Place, SheetCopy};
use crate::sheet::Sheet;

impl Session {
    /// Adds a copy of a sheet at the end, and switches to it. If the book has a source, `source`
    /// must be that file with all the edits so far, and with copies of the sheet's parts.
    pub(crate) fn copy_sheet(
        &mut self,
        original: usize,
        copy: &SheetCopy,
        source: Option<Source>,
    ) -> Result<()> {
        // These formulas may give something else once there is another sheet. Their copies are
        // trusted as far as they are, so they are checked before they are copied.
        let mut reached = Vec::new();
        if self.book().may_have_formulas {
            reached = self
                .document
                .book
                .reached_by_move(&copy.to_move(), original)?;
            self.book().verify(&reached)?;
        }

        let sheet = reading_itself(self.sheet(original), copy)?;
        let mut tab = self.document.book.new_tab(&copy.name, sheet);
        tab.is_protected = self.book().tabs()[original].is_protected;

        let position = self.book().tabs().len();
        if let Some(source) = source {
            self.apply(Change::ReplaceSource(Some(Box::new(source))));
        }
        self.apply(Change::InsertSheet {
            position,
            tab: Box::new(tab),
        });

        let on_original = reached.iter().filter(|place| place.sheet == original);
        let on_copy = Vec::from_iter(on_original.map(|place| Place::new(position, place.cell)));
        reached.extend(on_copy);
        self.schedule(reached);
        Ok(())
    }
}

/// Returns a copy whose formulas, rules and links refer to the copy.
fn reading_itself(original: &Sheet, copy: &SheetCopy) -> Result<Sheet> {
    let step = copy.to_move();
    let moves = MoveList {
        moves: slice::from_ref(&step),
        home: &copy.original,
    };

    memory::require(original.heap_bytes())?;
    let mut sheet = original.clone();
    let mut builder = sheet.builder();
    for (cell, formula) in original.formulas() {
        interrupt::check()?;
        if let Some(text) = step.rewrite(&formula.text, Location::in_cell(&copy.original, cell)) {
            builder.set_content(cell, Some(formula.with_text(text).into()));
        }
    }

    builder.set_rules(moved_rules(original, moves)?);
    for (cell, link) in redirected_links(original, moves) {
        builder.set_link(cell, Some(link));
    }
    Ok(sheet)
}
