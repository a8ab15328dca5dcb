//! Entering formulas over a range, copying, moving and sorting. All four rewrite references.

use super::{Carried, Change, Effect, Session};
use crate::base::{Error, Offset, Result, interrupt};
use crate::formula::{
    BareRanges, Move, Place, Reference, TypedFormula, translate, translate_on_sheet,
    with_table_name,
};
use crate::sheet::{Block, Placement, RowOrder};

impl Session {
    /// Gives each cell of a range a formula that has been typed for the range's first cell.
    pub(crate) fn enter_formula(
        &mut self,
        target: Reference,
        typed: &TypedFormula,
        ranges: BareRanges,
    ) -> Result<()> {
        self.document.book.may_have_formulas = true;

        let targets = self.editor(target.sheet).formula_targets(target.range)?;
        let scope = self.book().scope();
        let mut formulas = Vec::with_capacity(targets.len());
        for cell in targets {
            interrupt::check()?;
            formulas.push((cell, typed.for_cell(cell, ranges, &scope)));
        }
        drop(scope);

        let mut editor = self.editor(target.sheet);
        for (cell, formula) in formulas {
            interrupt::check()?;
            editor.enter_formula(cell, formula);
        }
        Ok(())
    }

    /// Puts a copy of a range, whose relative references follow each cell.
    pub(crate) fn copy(
        &mut self,
        source: Reference,
        offset: Offset,
        carried: Carried,
    ) -> Result<()> {
        let mut block = self.verified_block(source, carried)?;

        block.rewrite_formulas(|text, _| translate(text, offset));
        self.name_tables_left_behind(source.sheet, &mut block, Some(offset));
        self.editor(source.sheet).put_block(block, &offset)?;

        if carried == Carried::Everything
            && self.book().source.is_some()
            && offset != Offset::default()
        {
            self.copy_rules_and_sparklines(source, offset);
        }
        Ok(())
    }

    /// Only the file has the sparklines, so the copy is also recorded as a move.
    fn copy_rules_and_sparklines(&mut self, source: Reference, offset: Offset) {
        let Reference { sheet, range } = source;
        let rules = self.copy_of_rules(source, offset);
        self.put_rules(Reference::new(sheet, offset.target(range)), rules);

        let step = Move::Copy {
            sheet: self.sheet_name(sheet),
            range,
            offset,
        };
        self.apply(Change::RecordMove(Some(Box::new(step))));
    }

    /// Takes a copy of a range. A copied formula is trusted as far as its original is, so the
    /// originals are checked against their stored results first.
    pub(super) fn verified_block(&self, source: Reference, carried: Carried) -> Result<Block> {
        let mut block = self.sheet(source.sheet).block(source.range)?;
        if carried == Carried::OnlyCells {
            block.leave_annotations();
        }

        self.verify_formulas_in(source)?;
        Ok(block)
    }

    pub(super) fn verify_formulas_in(&self, Reference { sheet, range }: Reference) -> Result<()> {
        if !self.sheet(sheet).has_formulas() {
            return Ok(());
        }

        let cells = self.sheet(sheet).used_cells_in(range);
        let mut places: Vec<Place> = cells.map(|cell| Place { sheet, cell }).collect();
        places.retain(|&place| self.book().formula_in(place).is_some());
        self.book().verify(&places)
    }

    pub(crate) fn sort(&mut self, sheet: usize, order: RowOrder, carried: Carried) -> Result<()> {
        if order.changes_nothing() {
            return Ok(());
        }

        let name = self.sheet_name(sheet);
        let mut block = self.verified_block(Reference::new(sheet, order.range), carried)?;

        // The rows of other sheets are not sorted, so references to them stay as they are.
        block.rewrite_formulas(|text, cell| {
            translate_on_sheet(text, Offset::between(cell, order.place(cell)), &name)
        });

        self.editor(sheet).put_block(block, &order)?;
        if carried == Carried::Everything {
            self.sort_rules(sheet, &order)?;
        }
        if !self.has_uncommitted_changes() {
            return Ok(());
        }

        // The rows' formulas have only changed places, so the user is not told that any was
        // overwritten.
        self.recalculate()?;
        self.running
            .consequences
            .retain(|consequence| consequence.effect != Effect::Overwritten);
        Ok(())
    }

    /// Moves a range. Every reference to its cells follows them.
    pub(crate) fn move_block(&mut self, source: Reference, offset: Offset) -> Result<()> {
        let Reference { sheet, range } = source;
        self.sheet(sheet).whole_groups_in(range)?;
        if offset == Offset::default() {
            return Ok(());
        }

        let target = offset.target(range);
        self.check_holds_no_table(source)?;
        self.check_holds_no_table(Reference::new(sheet, target))?;

        let step = Move::Block {
            sheet: self.sheet_name(sheet),
            range,
            offset,
        };
        self.restructure(sheet, &step, |session| {
            let mut block = session.sheet(sheet).block(range)?;
            session.name_tables_left_behind(sheet, &mut block, Some(offset));

            let mut editor = session.editor(sheet);
            editor.put_block(Block::blank(range), &Offset::default())?;
            editor.put_block(block, &offset)?;
            session.follow_headers(&session.new_edits())
        })
    }

    /// A formula that leaves its table object must name that table in each bare `[Column]`.
    /// `offset` is `None` if the block goes to another sheet.
    pub(super) fn name_tables_left_behind(
        &self,
        sheet: usize,
        block: &mut Block,
        offset: Option<Offset>,
    ) {
        let book = self.book();

        block.rewrite_formulas(|text, cell| {
            match book.definitions().table_at(&book.tabs()[sheet].name, cell) {
                Some(table)
                    if offset.is_none_or(|offset| !table.range.contains(offset.place(cell))) =>
                {
                    with_table_name(text, &table.name)
                }
                _ => text.to_owned(),
            }
        });
    }

    /// Refuses a range that holds a whole table object or pivot table. The table would stay behind
    /// without its cells.
    pub(super) fn check_holds_no_table(&self, cells: Reference) -> Result<()> {
        let range = cells.range;
        let definitions = self.book().definitions();
        let sheet = self.book().tabs()[cells.sheet].name.as_str();

        let tables = definitions
            .tables_on(sheet)
            .map(|table| (&table.name, Some(table.range)));
        let pivots = definitions
            .pivots
            .iter()
            .filter(|pivot| pivot.sheet == sheet);
        let mut all = tables.chain(pivots.map(|pivot| (&pivot.name, pivot.range)));

        match all.find(|(_, own)| own.is_some_and(|own| range.contains_range(own))) {
            Some((name, _)) => Err(Error::new(format!(
                "{range} holds the table {name}, which :move cannot move"
            ))
            .with_hint("use :insert and :delete to move a table")),
            None => Ok(()),
        }
    }
}
