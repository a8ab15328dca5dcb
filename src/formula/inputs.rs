//! What a formula depends on, as far as its text tells.

use smallvec::SmallVec;

use super::tokens::{self, Sheets, Target, Token};
use super::{Place, Scope, Table};
use crate::base::{Cell, Range};

/// They find their cells only as they are calculated.
const ROVING: &[&str] = &["ANCHORARRAY", "INDIRECT", "OFFSET", "TABLE"];
/// Their results depend on where cells are.
const POSITIONAL: &[&str] = &["CELL", "COLUMN", "FORMULATEXT", "ROW", "SHEET", "SHEETS"];
const VOLATILE: &[&str] = &["NOW", "RAND", "RANDARRAY", "RANDBETWEEN", "TODAY"];
/// Their last argument stands for a range as large as their first.
const STRETCHING: &[&str] = &["AVERAGEIF", "SUMIF"];

#[derive(Default)]
pub(crate) struct Inputs<'a> {
    /// Each with its sheet.
    pub(crate) areas: Vec<(usize, Range)>,
    /// It may read any cell at all.
    pub(crate) is_roving: bool,
    pub(crate) is_positional: bool,
    /// It gives another result each time.
    pub(crate) is_volatile: bool,
    /// Why no engine of ours can calculate it, if that is so.
    pub(crate) doubt: Option<&'static str>,
    /// The names that it uses, by their positions among the definitions.
    pub(super) names: Vec<usize>,
    /// Its own, and those of its names.
    pub(super) calls: SmallVec<[Call<'a>; 2]>,
    /// It has a reference such as `Jan:Mar!A1`.
    pub(super) has_run_of_sheets: bool,
}

pub(super) struct Call<'a> {
    pub(super) function: &'a str,
    /// The formula from the function's arguments on.
    pub(super) rest: &'a str,
}

impl<'a> Inputs<'a> {
    pub(crate) fn of(formula: &'a str, place: Place, scope: &'a Scope) -> Self {
        let mut inputs = Self::default();
        inputs.add_formula(formula, place, scope, false);

        // Each name is listed once, so even names that use each other come to an end.
        let mut done = 0;
        while let Some(&name) = inputs.names.get(done) {
            inputs.add_formula(&scope.definitions.names[name].formula, place, scope, true);
            done += 1;
        }
        inputs
    }

    fn add_formula(&mut self, formula: &'a str, place: Place, scope: &Scope, is_of_name: bool) {
        let first_area = self.areas.len();
        let mut stretches = false;

        for token in tokens::tokens(formula) {
            if token.is_external() {
                self.doubt = Some("a link to another workbook");
                continue;
            }
            self.has_run_of_sheets |= token
                .sheets
                .as_ref()
                .is_some_and(|sheets| sheets.last.is_some());

            match token.target {
                Target::Area(area) => {
                    if is_of_name && !area.is_fixed() {
                        self.doubt = Some("a name that is relative to its cell");
                        self.is_roving = true;
                    }

                    let mut range = area.range();
                    if stretches && formula[token.span.end..].trim_start().starts_with(')') {
                        range = stretched(range, &self.areas[first_area..]);
                    }
                    self.areas
                        .extend(sheets_of(&token, place, scope).map(|sheet| (sheet, range)));
                }
                Target::Name(name) => {
                    self.add_name(name, sheets_of(&token, place, scope).next(), place, scope)
                }
                Target::Table { name, brackets } => match scope.definitions.table(name) {
                    Some(table) => self.add_table(table, brackets, place, scope),
                    None => self.is_roving = true,
                },
                Target::Function(name) => {
                    let name = tokens::bare(name);
                    let is_among =
                        |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
                    self.is_roving |= is_among(ROVING);
                    self.is_positional |= is_among(POSITIONAL);
                    self.is_volatile |= is_among(VOLATILE);
                    stretches |= is_among(STRETCHING);

                    self.calls.push(Call {
                        function: name,
                        rest: &formula[token.span.end..],
                    });
                }
                Target::Join => self.is_roving = true,
                Target::Gone => {}
            }
        }
    }

    fn add_name(&mut self, name: &str, sheet: Option<usize>, place: Place, scope: &Scope) {
        if let Some(position) = sheet.and_then(|sheet| scope.name(name, sheet)) {
            if !self.names.contains(&position) {
                self.names.push(position);
            }
        } else if let Some(table) = scope.definitions.table(name) {
            self.add_table(table, "[]", place, scope);
        }
    }

    /// It may take in the header and the totals, although the formula does not read them.
    fn add_table(&mut self, table: &Table, brackets: &str, place: Place, scope: &Scope) {
        let items = tokens::items(brackets);
        let mut range = table.range;

        let columns = items
            .iter()
            .filter_map(|item| table.position_of(&item.text).filter(|_| item.is_column));
        let columns: Vec<u32> = columns
            .map(|position| range.first.column + position as u32)
            .collect();
        if let (Some(&first), Some(&last)) = (columns.iter().min(), columns.iter().max()) {
            range.first.column = first;
            range.last.column = last;
        }

        if items
            .iter()
            .any(|item| item.text.eq_ignore_ascii_case("#This Row"))
        {
            range.first.row = place.cell.row;
            range.last.row = place.cell.row;
        }
        self.areas
            .extend(scope.sheet(&table.sheet).map(|sheet| (sheet, range)));
    }
}

/// Those that a reference names; none if they are unknown.
pub(super) fn sheets_of(token: &Token, place: Place, scope: &Scope) -> std::ops::Range<usize> {
    let Some(Sheets { first, last, .. }) = &token.sheets else {
        return place.sheet..place.sheet + 1;
    };

    match (
        scope.sheet(first),
        scope.sheet(last.as_ref().unwrap_or(first)),
    ) {
        (Some(first), Some(last)) => first.min(last)..first.max(last) + 1,
        _ => 0..0,
    }
}

/// As large as the largest of the earlier areas.
fn stretched(mut range: Range, earlier: &[(usize, Range)]) -> Range {
    for (_, other) in earlier {
        let last = Cell::new(
            range.first.row + other.height() as u32 - 1,
            range.first.column + other.width() as u32 - 1,
        );
        range.last = range.last.farthest(last).nearest(Cell::LAST);
    }
    range
}
