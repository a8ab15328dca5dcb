//! Finds where the references in a file point after a list of moves.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::moves::with_area;
use super::tokens::{self, REF_ERROR, Target};
use super::{Location, Move};
use crate::base::{Cell, Range, Renumbering};

/// A list of moves, as they look from one sheet.
#[derive(Clone, Copy)]
pub(crate) struct MoveList<'a> {
    pub(crate) moves: &'a [Move],
    /// The name that the sheet had before the moves. It is empty for references that belong to no
    /// sheet.
    pub(crate) home: &'a str,
}

impl<'a> MoveList<'a> {
    /// Returns the list for the references that belong to no sheet, such as a chart's.
    pub(crate) fn without_home(moves: &'a [Move]) -> Self {
        Self { moves, home: "" }
    }

    /// Returns the sheet's name after all the moves, or `None` if the sheet is deleted.
    pub(crate) fn final_name(self) -> Option<&'a str> {
        self.moves
            .iter()
            .try_fold(self.home, |name, step| step.name_after(name))
    }

    /// Returns each move with the sheet's name at that time. The name is empty once the sheet is
    /// deleted.
    pub(super) fn steps(self) -> impl Iterator<Item = (&'a Move, &'a str)> {
        let mut home = self.home;

        self.moves.iter().map(move |step| {
            let before = home;
            home = step.name_after(home).unwrap_or_default();
            (step, before)
        })
    }

    /// Returns each insertion and deletion on the sheet, with the line that new lines are made
    /// like.
    pub(crate) fn renumberings(self) -> impl Iterator<Item = (Renumbering, Option<u32>)> {
        self.steps()
            .filter_map(|(step, home)| Some((step.renumbering_on(home)?, step.model())))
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

    /// Returns where a cell's content ends up, or `None` if it is lost.
    pub(crate) fn cell(self, cell: Cell) -> Option<Cell> {
        self.steps()
            .try_fold(cell, |cell, (step, home)| step.cell_after(cell, home))
    }

    /// Returns all the places of a comment or a link that was on this cell. Only old files need
    /// this, because their comments and links followed the moves.
    pub(crate) fn attached(self, cell: Cell) -> Vec<Cell> {
        let mut places = vec![cell];

        for (step, home) in self.steps() {
            let mut copies = Vec::new();
            if let Some((range, offset)) = step.copy_on(home) {
                let copied = places.iter().filter(|&&place| range.contains(place));
                copies.extend(copied.filter_map(|place| place.moved_by(offset)));
            }

            let kept = places
                .into_iter()
                .filter_map(|place| step.cell_after(place, home));
            places = kept.chain(copies).collect();
        }
        places
    }

    /// Moves a list of areas that are separated by spaces. Deleted areas are left out.
    pub(crate) fn areas(self, areas: &str) -> String {
        without_lost(&self.formula(areas))
    }

    /// Works like [`Self::areas`] for the areas that mark a place on the sheet, such as merges.
    /// They stay when cells are moved, and they do not grow over lines that are inserted beside
    /// them.
    pub(crate) fn places(self, areas: &str) -> String {
        let mut areas = areas.to_owned();

        for (renumbering, _) in self.renumberings() {
            let moved = tokens::rewrite(&areas, |token| match token.target {
                Target::Area(area) if token.sheets.is_none() => {
                    with_area(&areas, token, area, area.renumbered(&renumbering))
                }
                _ => None,
            });
            areas = moved.unwrap_or(areas);
        }
        without_lost(&areas)
    }

    /// Works like [`Self::areas`] for an area inside `whole`. The area only follows a moved block
    /// if the block holds all of `whole`.
    pub(crate) fn carried(self, area: &str, whole: Range) -> String {
        let mut area = area.to_owned();
        let mut whole = whole.to_string();

        for (step, home) in self.steps() {
            let moved_whole = step.rewrite(&whole, Location::on(home));

            if moved_whole.is_some() || !matches!(step, Move::Block { .. }) {
                area = step.rewrite(&area, Location::on(home)).unwrap_or(area);
            }
            whole = moved_whole.unwrap_or(whole);
        }
        without_lost(&area)
    }

    /// Returns the formula of a defined name.
    pub(crate) fn name(self, name: &str, formula: &str) -> String {
        let mut formula = formula.to_owned();

        for (step, home) in self.steps() {
            formula = step.rewrite_name(name, &formula, home).unwrap_or(formula);
        }
        formula
    }

    /// Moves a link's place in this workbook, such as `Sheet2!A1` or `#Sheet2!A1`.
    pub(crate) fn link_location(self, location: &str) -> String {
        match location.strip_prefix('#') {
            Some(address) => format!("#{}", self.formula(address)),
            None => self.formula(location),
        }
    }

    /// Moves the target of a link's relationship, if that leads into this workbook. A target is a
    /// URI, so it may have escapes such as `%20`.
    pub(crate) fn link_target(self, written: &str) -> String {
        const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%');

        let location = percent_decode_str(written).decode_utf8_lossy();
        if !location.starts_with('#') {
            return written.to_owned();
        }

        let moved = self.link_location(&location);
        if moved == location {
            written.to_owned()
        } else if location == written {
            moved
        } else {
            utf8_percent_encode(&moved, ESCAPED).to_string()
        }
    }
}

fn without_lost(areas: &str) -> String {
    let left: Vec<&str> = areas
        .split_whitespace()
        .filter(|&area| area != REF_ERROR)
        .collect();
    left.join(" ")
}
