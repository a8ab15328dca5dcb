//! Where the references in a file point after many moves.

use super::moves::{Location, Move, translate};
use super::tokens::{self, GONE, Target};
use crate::base::{Cell, Offset, Shift, ShiftKind};

/// Many moves, as they look from one sheet.
#[derive(Clone, Copy)]
pub(crate) struct Trail<'a> {
    pub(crate) moves: &'a [Move],
    /// What the sheet was called before them; empty for what belongs to no sheet.
    pub(crate) home: &'a str,
}

impl<'a> Trail<'a> {
    /// What the sheet is called after them all; `None` if it is deleted.
    pub(crate) fn final_name(self) -> Option<&'a str> {
        self.moves
            .iter()
            .try_fold(self.home, |name, step| step.name_after(name))
    }

    /// Each move with the sheet's name at that time, which is empty once the sheet is deleted.
    fn steps(self) -> impl Iterator<Item = (&'a Move, &'a str)> {
        let mut home = self.home;

        self.moves.iter().map(move |step| {
            let before = home;
            home = step.name_after(home).unwrap_or_default();
            (step, before)
        })
    }

    pub(crate) fn shifts(self) -> impl Iterator<Item = Shift> {
        self.steps().filter_map(|(step, home)| step.shift_on(home))
    }

    pub(crate) fn formula(self, formula: &str) -> String {
        self.formula_in_table(formula, "")
    }

    /// Works like [`Self::formula`] for a formula in which a bare `[Column]` means this table.
    pub(crate) fn formula_in_table(self, formula: &str, table: &str) -> String {
        let mut formula = formula.to_owned();

        for (step, sheet) in self.steps() {
            let location = Location {
                table,
                ..Location::on(sheet)
            };
            formula = step.rewrite(&formula, location).unwrap_or(formula);
        }
        formula
    }

    /// Where what is in a cell ends up, if anywhere.
    pub(crate) fn cell(self, cell: Cell) -> Option<Cell> {
        self.steps()
            .try_fold(cell, |cell, (step, home)| step.cell_after(cell, home))
    }

    /// What is left of areas that are listed with spaces between them.
    pub(crate) fn areas(self, areas: &str) -> String {
        without_lost(&self.formula(areas))
    }

    /// Likewise for those that mark a place on the sheet, whatever is moved into or out of it.
    pub(crate) fn places(self, areas: &str) -> String {
        let mut areas = areas.to_owned();

        for (step, home) in self.steps() {
            if !matches!(step, Move::Block { .. }) {
                areas = step.rewrite(&areas, Location::on(home)).unwrap_or(areas);
            }
        }
        without_lost(&areas)
    }

    /// The formula of a rule that holds for these areas. It is written for their first cell, so if
    /// that is deleted, it must be written for the one that takes its place.
    pub(crate) fn rule(self, formula: &str, areas: &str) -> String {
        let mut formula = formula.to_owned();
        let mut areas = areas.to_owned();

        for (step, home) in self.steps() {
            if matches!(step, Move::Block { .. }) && !areas.is_empty() {
                formula = rule_after_block(step, home, &formula, &areas);
                areas = step.rewrite(&areas, Location::on(home)).unwrap_or(areas);
                continue;
            }

            if let Some(moved) = step.rewrite(&areas, Location::on(home)) {
                if let Some(shift) = step.shift_on(home)
                    && shift.kind == ShiftKind::Delete
                    && let Some(first) = first_cell(&areas)
                    && let Some(heir) =
                        first_cell(&moved).and_then(|cell| shift.inverse().map(cell))
                {
                    formula = translate(&formula, Offset::between(first, heir));
                }
                areas = moved;
            }
            formula = step
                .rewrite(&formula, Location::on(home))
                .unwrap_or(formula);
        }
        formula
    }
}

/// Its relative references mean other cells for each of its own, so they only move with the rule.
fn rule_after_block(step: &Move, home: &str, formula: &str, areas: &str) -> String {
    let formula = step
        .rewrite_fixed(formula, home)
        .unwrap_or_else(|| formula.to_owned());
    let heir = step
        .rewrite(areas, Location::on(home))
        .and_then(|moved| first_cell(&moved));

    match (first_cell(areas), heir) {
        (Some(first), Some(heir)) => translate(&formula, Offset::between(first, heir)),
        _ => formula,
    }
}

fn without_lost(areas: &str) -> String {
    let left: Vec<&str> = areas
        .split_whitespace()
        .filter(|&area| area != GONE)
        .collect();
    left.join(" ")
}

fn first_cell(areas: &str) -> Option<Cell> {
    tokens::tokens(areas).find_map(|token| match token.target {
        Target::Area(area) => Some(area.range().first),
        _ => None,
    })
}
