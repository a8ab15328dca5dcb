//! Gives a book that was saved in an older version the meaning that it had then.

use super::version::{FOURTH_VERSION, SECOND_VERSION};
use crate::base::{Axis, Cell, Range, Result, Size, interrupt};
use crate::book::{Book, moved_rules, redirected_links};
use crate::formats::package::Package;
use crate::formats::{table, xlsx};
use crate::formula::{BareRanges, MoveList, Place, TypedFormula, needs_arrays};
use crate::sheet::{Content, Formula, Role, Sheet, State};

pub(super) fn upgrade(book: &mut Book, version: u32) -> Result<()> {
    if version == SECOND_VERSION {
        restore_markup(book)?;
    }
    if version < FOURTH_VERSION {
        take_annotations_from_source(book)?;
        hide_lines_without_size(book)?;
    }
    upgrade_formulas(book, version)
}

/// Before version 4, only the source had the comments, links and rules, which followed its moves.
fn take_annotations_from_source(book: &mut Book) -> Result<()> {
    let Some(source) = &book.source else {
        return Ok(());
    };
    let package = Package::open(source.bytes())?;

    let mut found = Vec::new();
    for entry in &xlsx::Outline::read(&package)?.sheets {
        let moves = MoveList {
            moves: source.moves(),
            home: &entry.name,
        };
        let position = moves
            .final_name()
            .and_then(|name| book.position_named(name));
        let (Some(position), Some(part)) = (position, &entry.part) else {
            continue;
        };

        let mut old = Sheet::new(Size::ONE_CELL);
        xlsx::read_annotations(&package, part, &mut old)?;
        for (cell, link) in redirected_links(&old, moves) {
            old.builder().set_link(cell, Some(link));
        }

        let mut annotations = Vec::new();
        for old_cell in old.annotated_cells() {
            let cells = moves.attached(old_cell).into_iter();
            annotations.extend(cells.map(|cell| (cell, old.annotation(old_cell))));
        }
        found.push((
            book.tabs()[position].id,
            annotations,
            moved_rules(&old, moves)?,
        ));
    }

    for (id, annotations, rules) in found {
        let mut builder = book.tab_mut(id).sheet.builder();
        builder.set_rules(rules);
        for (cell, annotation) in annotations {
            builder.annotate(cell, annotation);
        }
    }
    Ok(())
}

/// Before version 4, a width or a height of 0 did not count as hidden. Saving would take such a line
/// for one that the user has shown. No command could show a line then, so all hidden lines are hidden again.
fn hide_lines_without_size(book: &mut Book) -> Result<()> {
    let Some(source) = &book.source else {
        return Ok(());
    };

    let mut hidden = Vec::new();
    for original in table::original_sheets(source)? {
        let moves = MoveList {
            moves: source.moves(),
            home: &original.name,
        };
        let Some(position) = moves
            .final_name()
            .and_then(|name| book.position_named(name))
        else {
            continue;
        };

        for axis in Axis::BOTH {
            let mut lines = Vec::from_iter(
                original
                    .sheet
                    .hidden()
                    .within(axis, Range::up_to(Cell::LAST)),
            );
            for (renumbering, _) in moves
                .renumberings()
                .filter(|(renumbering, _)| renumbering.axis() == axis)
            {
                lines = lines
                    .into_iter()
                    .filter_map(|line| renumbering.map_line(line))
                    .collect();
            }
            hidden.push((book.tabs()[position].id, axis, lines));
        }
    }

    for (id, axis, lines) in hidden {
        let mut builder = book.tab_mut(id).sheet.builder();
        for line in lines {
            builder.hide(axis, line..=line);
        }
    }
    Ok(())
}

/// Version 2 has no `markup` lines. Without their markup, unchanged cells would look edited, and
/// saving would take their fonts and pictures away.
fn restore_markup(book: &mut Book) -> Result<()> {
    let Some(source) = &book.source else {
        return Ok(());
    };

    let mut restored = Vec::new();
    for original in table::original_sheets(source)? {
        let move_list = MoveList {
            moves: source.moves(),
            home: &original.name,
        };
        let Some(position) = move_list
            .final_name()
            .and_then(|name| book.position_named(name))
        else {
            continue;
        };

        let tab = &book.tabs()[position];
        for (old_cell, _) in original.sheet.markups() {
            let rich = original.sheet.content(old_cell);

            if let Some(cell) = move_list.cell(old_cell)
                && tab.sheet.content(cell) == rich.and_then(Content::resolved)
            {
                restored.push((tab.id, tab.sheet.first(cell), rich.cloned()));
            }
        }
    }

    for (id, cell, rich) in restored {
        book.tab_mut(id).sheet.builder().set_content(cell, rich);
    }
    Ok(())
}

fn upgrade_formulas(book: &mut Book, version: u32) -> Result<()> {
    let mut upgraded = Vec::new();

    for (sheet, tab) in book.tabs().iter().enumerate() {
        for (cell, formula) in tab.sheet.formulas() {
            interrupt::check()?;
            let mut new = formula.clone();

            let place = Place { sheet, cell };
            if version == SECOND_VERSION && was_array_formula(book, formula, place)? {
                new = as_array_formula(book, formula, place);
            }

            // Without a source, only cellsh has calculated the results. If an older cellsh got one
            // wrong, the next edit must correct the result rather than distrust the formula.
            if book.source.is_none() {
                new.verdict = None;
            }

            if new != *formula {
                upgraded.push((tab.id, cell, new));
            }
        }
    }

    for (id, cell, formula) in upgraded {
        book.tab_mut(id)
            .sheet
            .builder()
            .set_content(cell, Some(formula.into()));
    }
    Ok(())
}

/// Returns whether a formula of version 2 was calculated on whole arrays. The cellsh of that time
/// calculated a typed `SUM(A1:A3*B1:B3)` that way, but saved it as a plain formula. Only its result
/// distinguishes it from a workbook's plain formula.
fn was_array_formula(book: &Book, formula: &Formula, place: Place) -> Result<bool> {
    let is_plain = formula.role == Role::Single && formula.state == State::Fresh;
    if !is_plain || !needs_arrays(&formula.text, place, &book.scope()) {
        return Ok(false);
    }
    if book.source.is_none() {
        return Ok(true);
    }

    let as_array = as_array_formula(book, formula, place);
    Ok(!book.gives_stored_result(formula, place)? && book.gives_stored_result(&as_array, place)?)
}

/// Converts a formula into an array formula of one cell. Typing the text again marks the ranges
/// that give only the cell in the formula's own row.
fn as_array_formula(book: &Book, formula: &Formula, place: Place) -> Formula {
    let scope = book.scope();
    let typed = TypedFormula::unchecked(&formula.text, place, &scope);

    Formula {
        text: typed
            .for_cell(place.cell, BareRanges::AsInOldFiles, &scope)
            .text,
        role: Role::ARRAY_OF_ONE_CELL,
        ..formula.clone()
    }
}
