//! Copies and moves cells from one sheet to another.

use super::{Carried, Session};
use crate::base::{Offset, Result};
use crate::formula::{Move, Place, Reference, translate, with_new_home};
use crate::sheet::{Block, Placement};

impl Session {
    /// As in a spreadsheet, a reference without a sheet means the new sheet in the copy.
    pub(crate) fn copy_to_sheet(
        &mut self,
        source: Reference,
        to_sheet: usize,
        offset: Offset,
        carried: Carried,
    ) -> Result<()> {
        let mut block = self.verified_block(source, carried)?;
        block.rewrite_formulas(|text, _| translate(text, offset));
        self.name_tables_left_behind(source.sheet, &mut block, None);

        if carried == Carried::Everything {
            let rules = self.copy_of_rules(source, offset);
            self.put_rules(Reference::new(to_sheet, offset.target(source.range)), rules);
        }

        self.editor(to_sheet).put_block(block, &offset)
    }

    /// Every reference to the moved cells follows them, and the moved formulas keep their meaning.
    pub(crate) fn move_to_sheet(
        &mut self,
        source: Reference,
        to_sheet: usize,
        offset: Offset,
        carried: Carried,
    ) -> Result<()> {
        let range = source.range;
        let target = Reference::new(to_sheet, offset.target(range));
        let old_home = self.sheet_name(source.sheet);
        let new_home = self.sheet_name(to_sheet);

        // Formulas are checked against their stored results before any reference changes.
        self.verify_formulas_in(source)?;
        let mut readers = self.readers_of_moved_cells(target)?;
        readers.extend(self.readers_of_moved_cells(source)?);

        self.follow(&Move::Transfer {
            sheet: old_home.clone(),
            range,
            to_sheet: new_home.clone(),
            offset,
        })?;

        let mut block = self.sheet(source.sheet).block(range)?;
        block.rewrite_formulas(|text, _| with_new_home(text, &old_home, &new_home));
        self.name_tables_left_behind(source.sheet, &mut block, None);

        let mut blank = Block::blank(range);
        if carried == Carried::Everything {
            let mut rules = self.copy_of_rules(source, offset);
            for part in rules.iter_mut().flat_map(|rule| &mut rule.parts) {
                part.leave_sheet(&old_home, &new_home);
            }
            self.put_rules(source, Vec::new());
            self.put_rules(target, rules);
        } else {
            block.leave_annotations();
            blank.leave_annotations();
        }
        self.editor(source.sheet)
            .put_block(blank, &Offset::default())?;

        self.editor(to_sheet).put_block(block, &offset)?;

        // The formulas in both ranges have been edited, so they are recalculated anyway.
        let is_elsewhere = |place: &Place| !source.contains(*place) && !target.contains(*place);
        self.running
            .consequences
            .retain(|consequence| is_elsewhere(&consequence.place));
        self.running
            .scheduled
            .extend(readers.into_iter().filter(is_elsewhere));
        Ok(())
    }

    /// Returns the formulas that depend on cells which are about to be moved or replaced.
    fn readers_of_moved_cells(&mut self, cells: Reference) -> Result<Vec<Place>> {
        self.check_holds_no_table(cells)?;

        let step = Move::Block {
            sheet: self.sheet_name(cells.sheet),
            range: cells.range,
            offset: Offset::default(),
        };
        let readers = self.document.book.reached_by_move(&step, cells.sheet)?;
        self.book().verify(&readers)?;
        Ok(readers)
    }
}
