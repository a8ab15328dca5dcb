//! Finds what the sheets may hold but a workbook may not. Excel would have to repair such a file.

use itertools::Itertools;

use super::Book;
use crate::base::phrase::excerpt;
use crate::base::{Cell, Error, collation};
use crate::formula::{Definitions, Pivot, Table};
use crate::sheet::{Content, Formula, Role, Sheet};

/// The length counts UTF-16 units.
pub(crate) const LONGEST_SHEET_NAME: usize = 31;
/// Excel reserves this name for itself, in any letter case.
pub(crate) const RESERVED_SHEET_NAME: &str = "history";
const LONGEST_COLUMN_NAME: usize = 255;

pub(crate) struct Obstacle {
    /// Says what is wrong. The text has no address, so it stays the same when the fault moves.
    pub(crate) fault: String,
    place: String,
    way_out: &'static str,
}

impl Obstacle {
    fn at(sheet: &str, cell: Cell, fault: String, way_out: &'static str) -> Self {
        Self {
            fault,
            place: format!("{sheet}!{cell}"),
            way_out,
        }
    }

    pub(crate) fn to_error(&self) -> Error {
        Error::new(&self.fault)
            .within(&self.place)
            .with_hint(self.way_out)
    }

    pub(crate) fn to_note(&self) -> String {
        format!(
            "the workbook cannot be saved like this: {}; {}",
            self.to_error(),
            self.way_out
        )
    }
}

impl Book {
    /// Lists what keeps the sheets from being saved into their workbook.
    pub(crate) fn obstacles(&self) -> Vec<Obstacle> {
        let mut found = Vec::new();
        for tab in self.tabs() {
            found.extend(obstacles(&tab.name, &tab.sheet, self.definitions()));
        }

        if self.tabs().iter().all(|tab| tab.is_hidden) {
            let fault = "all remaining sheets are hidden".to_owned();
            found.push(Obstacle::at(
                &self.current().name,
                Cell::A1,
                fault,
                "add one with :sheet --new",
            ));
        }
        found
    }
}

/// Returns the first obstacle of each kind on one sheet.
pub(crate) fn obstacles(name: &str, sheet: &Sheet, definitions: &Definitions) -> Vec<Obstacle> {
    let mut found = Vec::from_iter(bad_name(name));

    for table in definitions.tables_on(name) {
        found.extend(bad_shape(table));
        found.extend(bad_header(table, sheet));
        found.extend(merge_inside(table, sheet));
        found.extend(array_inside(table, sheet));
    }

    let pivots = definitions
        .pivots
        .iter()
        .filter(|pivot| pivot.sheet == name);
    found.extend(pivots.filter_map(cut_pivot));

    if let Some((cell, _)) = sheet
        .formulas()
        .find(|(cell, formula)| is_cut(sheet, *cell, formula))
    {
        let fault = "part of an array formula is changed, merged or cut off".to_owned();
        found.push(Obstacle::at(
            name,
            cell,
            fault,
            "use :undo, or clear the whole array",
        ));
    }
    found
}

pub(crate) fn is_barred_from_sheet_names(character: char) -> bool {
    "[]:*?/\\".contains(character) || character.is_control()
}

pub(crate) fn fault_of_sheet_name(name: &str) -> Option<&'static str> {
    if name.encode_utf16().count() > LONGEST_SHEET_NAME {
        Some("a sheet's name has more than 31 characters")
    } else if name.contains(is_barred_from_sheet_names) || name.trim_matches('\'') != name {
        Some("a sheet's name contains one of []:*?/\\, or starts or ends with an apostrophe")
    } else if name.eq_ignore_ascii_case(RESERVED_SHEET_NAME) {
        Some("Excel reserves this sheet name")
    } else {
        None
    }
}

/// Turns a file's name into a name that a workbook allows for a sheet, with room for a number.
pub(crate) fn as_sheet_name(file_name: &str) -> String {
    let mut name = collation::composed(file_name).replace(
        |character| is_barred_from_sheet_names(character) || character == '\'',
        "_",
    );

    while name.encode_utf16().count() > LONGEST_SHEET_NAME - 1 {
        name.pop();
    }
    name
}

fn bad_name(name: &str) -> Option<Obstacle> {
    let fault = fault_of_sheet_name(name)?;

    Some(Obstacle {
        fault: fault.to_owned(),
        place: excerpt(name),
        way_out: "change it with :sheet --rename",
    })
}

fn bad_shape(table: &Table) -> Option<Obstacle> {
    let frame_rows = usize::from(table.has_header) + usize::from(table.has_totals);
    let lost = if table.has_lost_header {
        "its header row"
    } else if table.range.height() <= frame_rows {
        "its last row of data"
    } else {
        return None;
    };

    let fault = format!("the table {} has lost {lost}", table.name);
    let way_out = "use :undo, and then clear the row or delete the whole table";
    Some(Obstacle::at(
        &table.sheet,
        table.range.first,
        fault,
        way_out,
    ))
}

/// Returns the name that each column should have. That is its header's text, or its old name if the
/// header is empty.
pub(crate) fn column_names(table: &Table, sheet: &Sheet) -> Vec<String> {
    let names = table.header().map(|(cell, column)| match sheet.text(cell) {
        Some(text) => text.into(),
        None => column.name.clone(),
    });
    names.collect()
}

pub(crate) fn bad_header(table: &Table, sheet: &Sheet) -> Option<Obstacle> {
    let names = column_names(table, sheet);
    let repeated = names
        .iter()
        .duplicates_by(|name| name.to_lowercase())
        .next();

    for ((cell, _), name) in table.header().zip(&names) {
        let flaw = if repeated == Some(name) {
            "repeats another header"
        } else if name.chars().count() > LONGEST_COLUMN_NAME {
            "has more than 255 characters"
        } else if sheet.formula(cell).is_some() {
            "is a formula"
        } else {
            continue;
        };

        let fault = format!("a header of the table {} {flaw}", table.name);
        return Some(Obstacle::at(
            &table.sheet,
            cell,
            fault,
            "give the header a short text that no other header has",
        ));
    }
    None
}

fn merge_inside(table: &Table, sheet: &Sheet) -> Option<Obstacle> {
    let cell = sheet
        .merged_cells()
        .find(|&cell| table.range.contains(cell))?;

    let fault = format!("the table {} cannot hold merged cells", table.name);
    Some(Obstacle::at(
        &table.sheet,
        cell,
        fault,
        "split the merged cells with UNMERGE or :fill",
    ))
}

fn array_inside(table: &Table, sheet: &Sheet) -> Option<Obstacle> {
    let mut parts = sheet
        .formulas()
        .filter(|(_, formula)| formula.role.is_part());
    let (cell, _) = parts.find(|&(cell, _)| table.range.contains(cell))?;

    let fault = format!(
        "the table {} cannot hold an array formula of several cells",
        table.name
    );
    Some(Obstacle::at(
        &table.sheet,
        cell,
        fault,
        "use :undo, or move the array out of the table",
    ))
}

fn cut_pivot(pivot: &Pivot) -> Option<Obstacle> {
    let cell = match pivot.range {
        Some(range) if range.diagonal() == pivot.diagonal => return None,
        Some(range) => range.first,
        None => Cell::A1,
    };

    let fault = format!(
        "rows or columns were inserted or deleted in the pivot table {}",
        pivot.name
    );
    Some(Obstacle::at(
        &pivot.sheet,
        cell,
        fault,
        "use :undo; only a spreadsheet program can change a pivot table",
    ))
}

/// Returns whether a formula belongs to an array that is no longer whole.
fn is_cut(sheet: &Sheet, cell: Cell, formula: &Formula) -> bool {
    let formula_in = |cell| sheet.saved_content(cell).and_then(Content::as_formula);

    match formula.role {
        Role::Single => false,
        Role::Array { kind, .. } => formula.block(cell).cells().skip(1).any(|other| {
            let role = formula_in(other).map(|part| part.role);
            role != Some(Role::part(other, cell, kind))
                || sheet.is_merged(other)
                || sheet.is_merged(cell)
        }),
        Role::Part { to_first, .. } => cell.moved_by(to_first).is_none_or(|first| {
            formula_in(first).is_none_or(|array| !array.block(first).contains(cell))
        }),
    }
}
