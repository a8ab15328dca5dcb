//! Finds the cells that the sheet names, defined names and tables in a formula stand for.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::area::Area;
use super::syntax::{self, Expr, Kind, Qualifier};
use super::values::{Calculated, ErrorCode, Halt};
use super::{Definitions, FILTER_RANGE, Place, Reference, Table, structured};
use crate::base::{Cell, Offset, Range, collation};
use crate::sheet::Text;

/// A chain of names that only refer to each other is followed this far without evaluating it.
const MOST_NAME_STEPS: usize = 16;

/// The names of a workbook's sheets, in their order. Finding a name takes constant time.
#[derive(Default)]
pub(crate) struct SheetNames {
    names: Vec<Text>,
    positions: HashMap<Text, usize>,
}

impl SheetNames {
    pub(crate) fn push(&mut self, name: Text) {
        // If two names differ only in letter case, a formula means the first sheet.
        let position = self.names.len();
        self.positions
            .entry(collation::folded(&name))
            .or_insert(position);
        self.names.push(name);
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(&collation::folded(name)).copied()
    }

    pub(super) fn all(&self) -> &[Text] {
        &self.names
    }
}

pub(crate) struct Scope<'a> {
    pub(super) sheets: &'a SheetNames,
    pub(super) definitions: &'a Definitions,
    /// The formula of each defined name that has been used, or `None` if it cannot be parsed.
    parsed_names: RefCell<HashMap<usize, Option<Rc<Expr>>>>,
}

/// Where an expression is evaluated.
#[derive(Clone, Copy)]
pub(super) struct Site {
    /// The cell of the formula.
    pub(super) place: Place,
    /// The position of the defined name that the expression belongs to, if there is one.
    pub(super) name: Option<usize>,
}

impl Site {
    pub(super) fn in_cell(place: Place) -> Self {
        Self { place, name: None }
    }

    pub(super) fn in_name(self, position: usize) -> Self {
        Self {
            name: Some(position),
            ..self
        }
    }

    /// A relative reference in a defined name is written as if the name were used in A1.
    pub(super) fn range(self, area: Area) -> Range {
        match self.name {
            Some(_) => area
                .wrapped(Offset::between(Cell::A1, self.place.cell))
                .range(),
            None => area.range(),
        }
    }
}

impl<'a> Scope<'a> {
    pub(crate) fn new(sheets: &'a SheetNames, definitions: &'a Definitions) -> Self {
        Self {
            sheets,
            definitions,
            parsed_names: RefCell::default(),
        }
    }

    /// Returns the positions of the sheets that a reference is on, or `None` if one is unknown.
    pub(super) fn sheets_of(
        &self,
        qualifier: &Qualifier,
        site: Site,
    ) -> Option<std::ops::Range<usize>> {
        match qualifier {
            Qualifier::None | Qualifier::Workbook => Some(site.place.sheet..site.place.sheet + 1),
            Qualifier::Sheet(name) => self.sheets.position(name).map(|sheet| sheet..sheet + 1),
            Qualifier::Sheets(ends) => {
                let first = self.sheets.position(&ends[0])?;
                let last = self.sheets.position(&ends[1])?;
                Some(first.min(last)..first.max(last) + 1)
            }
        }
    }

    /// Returns the position of a defined name. A sheet's own name hides the workbook's.
    pub(super) fn name(&self, qualifier: &Qualifier, name: &str, site: Site) -> Option<usize> {
        let sheet = match (qualifier, site.name) {
            (Qualifier::None, None) => self.sheets.names[site.place.sheet].as_str(),
            (Qualifier::None, Some(outer)) => &self.definitions.names[outer].sheet,
            (Qualifier::Sheet(sheet), _) => &self.sheets.names[self.sheets.position(sheet)?],
            (Qualifier::Workbook, _) => "",
            (Qualifier::Sheets(_), _) => return None,
        };

        let find = |sheet| self.definitions.name_position(name, sheet);
        find(sheet).or_else(|| find(""))
    }

    /// Returns whether a text is a defined name or a table, perhaps followed by brackets.
    pub(crate) fn defines(&self, text: &str, sheet: usize) -> bool {
        let name = text.split('[').next().unwrap_or_default();
        let site = Site::in_cell(Place {
            sheet,
            cell: Cell::A1,
        });

        self.definitions.table(name).is_some() || self.name(&Qualifier::None, name, site).is_some()
    }

    /// Returns `None` if the name's formula cannot be parsed.
    pub(super) fn name_formula(&self, position: usize) -> Option<Rc<Expr>> {
        let mut parsed_names = self.parsed_names.borrow_mut();

        let parsed = parsed_names.entry(position).or_insert_with(|| {
            let formula = &self.definitions.names[position].formula;
            syntax::parse(formula.trim_start_matches('='))
                .ok()
                .map(Rc::new)
        });
        parsed.clone()
    }

    /// Returns the ranges of the filters that have a condition.
    pub(crate) fn filtered_ranges(&self) -> Vec<Reference> {
        let of_sheet = |name: &String| {
            let position = self.definitions.name_position(FILTER_RANGE, name)?;
            let site = Site::in_cell(Place::new(self.sheets.position(name)?, Cell::A1));
            self.fixed_reference(&*self.name_formula(position)?, site)
        };
        let of_table = |table: &Table| {
            Some(Reference::new(
                self.sheets.position(&table.sheet)?,
                table.range,
            ))
        };

        let tables = self
            .definitions
            .tables
            .iter()
            .filter(|table| table.is_filtered);
        let sheets = self.definitions.filtered_sheets.iter();
        sheets
            .filter_map(of_sheet)
            .chain(tables.filter_map(of_table))
            .collect()
    }

    /// The empty name means the table that the formula is in.
    pub(super) fn table(&self, name: &str, place: Place) -> Option<&'a Table> {
        if !name.is_empty() {
            return self.definitions.table(name);
        }

        self.definitions
            .table_at(&self.sheets.names[place.sheet], place.cell)
    }

    /// Returns the cells of a structured reference such as `Items[[#Totals],[Price]]`.
    pub(super) fn table_part(
        &self,
        name: &str,
        brackets: &str,
        place: Place,
    ) -> Calculated<Reference> {
        let unknown = || Halt::stale("a reference to a table or a column that does not exist");
        let table = self.table(name, place).ok_or_else(unknown)?;
        let sheet = self.sheets.position(&table.sheet).ok_or_else(unknown)?;

        let mut columns = Vec::new();
        let mut rows = Vec::new();
        for item in structured::items(&structured::stored_brackets(brackets)) {
            if item.is_column {
                let position = table.position_of(&item.text).ok_or_else(unknown)?;
                columns.push(table.range.first.column + position as u32);
            } else {
                rows.extend(rows_of_item(table, item.text.trim(), place.cell.row)?);
            }
        }

        if columns.is_empty() {
            columns = vec![table.range.first.column, table.range.last.column];
        }
        if rows.is_empty() && !brackets.contains('#') {
            rows = rows_of_item(table, "#Data", place.cell.row)?;
        }

        let corner = |row: Option<&u32>, column: Option<&u32>| Some(Cell::new(*row?, *column?));
        let first = corner(rows.iter().min(), columns.iter().min());
        let last = corner(rows.iter().max(), columns.iter().max());
        match (first, last) {
            (Some(first), Some(last)) => Ok(Reference::new(sheet, Range { first, last })),
            _ => Err(ErrorCode::Ref.into()),
        }
    }

    /// Returns the cells that an expression stands for, if that is known without evaluating it.
    pub(super) fn fixed_reference(&self, expression: &Expr, site: Site) -> Option<Reference> {
        self.follow_names(expression, site, MOST_NAME_STEPS)
    }

    fn follow_names(&self, expression: &Expr, site: Site, steps: usize) -> Option<Reference> {
        match &expression.kind {
            Kind::Area(Qualifier::Sheets(_), _) => None,
            Kind::Area(qualifier, area) => {
                let sheet = self.sheets_of(qualifier, site)?.start;
                Some(Reference::new(sheet, site.range(*area)))
            }
            Kind::Table { name, brackets } => self.table_part(name, brackets, site.place).ok(),
            Kind::Name(qualifier, name) => match self.name(qualifier, name, site) {
                Some(position) => {
                    let formula = self.name_formula(position)?;
                    self.follow_names(&formula, site.in_name(position), steps.checked_sub(1)?)
                }
                None => self.table_part(name, "", site.place).ok(),
            },
            _ => None,
        }
    }
}

/// Returns the first and the last row of an item such as `#Data`. The list is empty if the table
/// has no such rows.
fn rows_of_item(table: &Table, item: &str, own_row: u32) -> Calculated<Vec<u32>> {
    let top = table.range.first.row;
    let bottom = table.range.last.row;
    let data = top + u32::from(table.has_header)..=bottom - u32::from(table.has_totals);

    match item.to_ascii_lowercase().as_str() {
        "#all" => Ok(vec![top, bottom]),
        "#data" | "" if !data.is_empty() => Ok(vec![*data.start(), *data.end()]),
        "#headers" if table.has_header => Ok(vec![top]),
        "#totals" if table.has_totals => Ok(vec![bottom]),
        "#this row" if data.contains(&own_row) => Ok(vec![own_row]),
        "#this row" => Err(ErrorCode::Value.into()),
        _ => Ok(Vec::new()),
    }
}
