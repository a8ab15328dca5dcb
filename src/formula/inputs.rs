//! Lists everything that a formula's result may depend on, without calculating the formula.
//!
//! The list may be longer than what a calculation really reads, but never shorter. Where the text
//! does not tell which cells are read, the formula counts as reading any cell.

use smallvec::SmallVec;

use super::functions::{self, Reads, WHAT_IF_TABLE};
use super::scope::Site;
use super::shape::Shapes;
use super::syntax::{self, Call, Expr, Join, Kind, Qualifier};
use super::{Place, Reference, Scope};
use crate::sheet::{Formula, Role};

#[derive(Default)]
pub(crate) struct Inputs {
    pub(crate) areas: SmallVec<[Reference; 2]>,
    /// Every edit may change the result.
    pub(crate) reads_any_cell: bool,
    pub(crate) reads_clock: bool,
    /// Inserting, deleting or moving cells on these sheets may change the result, even if each
    /// area keeps its size and its values.
    pub(crate) layout_sheets: SmallVec<[usize; 2]>,
    /// The formula names a sheet that the workbook does not have, but may get.
    pub(crate) names_unknown_sheet: bool,
}

struct Walk<'a> {
    scope: &'a Scope<'a>,
    inputs: Inputs,
    depends_on_layout: bool,
    /// The defined names that have been met, in that order.
    names: indexmap::IndexSet<usize, foldhash::fast::RandomState>,
}

impl Inputs {
    pub(crate) fn of(formula: &Formula, place: Place, scope: &Scope) -> Self {
        let mut walk = Walk {
            scope,
            inputs: Self::default(),
            depends_on_layout: false,
            names: indexmap::IndexSet::default(),
        };
        let site = Site::in_cell(place);

        match syntax::parse(&formula.text) {
            Ok(expression) => {
                walk.add(&expression, site);
                walk.depends_on_layout |= formula.role == Role::Single
                    && Shapes::of(&expression, place, scope).may_intersect;
            }
            Err(_) => walk.inputs.reads_any_cell = true,
        }

        // Each name is listed once, so even names that use each other come to an end.
        let mut done = 0;
        while let Some(&position) = walk.names.get_index(done) {
            match scope.name_formula(position) {
                Some(expression) => walk.add(&expression, site.in_name(position)),
                None => walk.inputs.reads_any_cell = true,
            }
            done += 1;
        }
        walk.finish(place)
    }
}

impl Walk<'_> {
    fn finish(self, place: Place) -> Inputs {
        let mut inputs = self.inputs;

        if self.depends_on_layout {
            inputs.layout_sheets.push(place.sheet);
            inputs
                .layout_sheets
                .extend(inputs.areas.iter().map(|area| area.sheet));
            inputs.layout_sheets.sort_unstable();
            inputs.layout_sheets.dedup();
        }
        inputs
    }

    fn add(&mut self, expression: &Expr, site: Site) {
        for child in expression.children() {
            self.add(child, site);
        }

        match &expression.kind {
            Kind::Area(qualifier, area) => {
                let sheets = self.sheets_of(qualifier, site);

                // These two kinds of reference do not move with the cells that they name.
                self.depends_on_layout |= sheets.len() > 1;
                self.depends_on_layout |= site.name.is_some() && !area.is_fixed();

                let range = site.range(*area);
                self.inputs
                    .areas
                    .extend(sheets.map(|sheet| Reference::new(sheet, range)));
            }
            Kind::Name(qualifier, name) => self.add_name(qualifier, name, site),
            Kind::Table { name, brackets } => {
                self.add_table(name, brackets, site);
            }
            Kind::Joined(Join::Range, ends) => self.add_range_between(ends, site),
            Kind::Call(call) => self.add_call(call, site),
            _ => {}
        }
    }

    fn sheets_of(&mut self, qualifier: &Qualifier, site: Site) -> std::ops::Range<usize> {
        self.scope.sheets_of(qualifier, site).unwrap_or_else(|| {
            self.inputs.names_unknown_sheet = true;
            self.inputs.reads_any_cell = true;
            0..0
        })
    }

    fn add_name(&mut self, qualifier: &Qualifier, name: &str, site: Site) {
        // Deleting a sheet deletes its own names.
        if let Qualifier::Sheet(_) = qualifier {
            let sheets = self.sheets_of(qualifier, site);
            self.inputs.layout_sheets.extend(sheets);
        }

        if let Some(position) = self.scope.name(qualifier, name, site) {
            self.names.insert(position);
        } else if self.scope.definitions.table(name).is_some() {
            self.add_table(name, "", site);
        }
    }

    /// A table also grows when a row is inserted just outside its data.
    fn add_table(&mut self, name: &str, brackets: &str, site: Site) {
        self.depends_on_layout = true;

        match self.scope.table_part(name, brackets, site.place) {
            Ok(reference) => self.inputs.areas.push(reference),
            Err(_) => self.inputs.reads_any_cell = true,
        }
    }

    /// `A1:INDEX(C:C,5)` also reads the cells between its two ends.
    fn add_range_between(&mut self, ends: &[Expr], site: Site) {
        let mut whole: Option<Reference> = None;

        for end in ends {
            let Some(bound) = self.bound_of(end, site) else {
                self.inputs.reads_any_cell = true;
                return;
            };

            let whole = whole.get_or_insert(bound);
            whole.range = whole
                .range
                .including(bound.range.first)
                .including(bound.range.last);
        }
        self.inputs.areas.extend(whole);
    }

    /// Returns a range that contains whatever reference the expression gives.
    fn bound_of(&self, expression: &Expr, site: Site) -> Option<Reference> {
        match &expression.kind {
            Kind::Call(call) if call.name == "INDEX" => {
                self.bound_of(call.arguments.first()?, site)
            }
            _ => self.scope.fixed_reference(expression, site),
        }
    }

    fn add_call(&mut self, call: &Call, site: Site) {
        let Some(function) = functions::find(&call.name) else {
            self.inputs.reads_any_cell |= call.name == WHAT_IF_TABLE;
            self.add_name(&Qualifier::None, &call.name, site);
            return;
        };

        match function.reads {
            Reads::Arguments | Reads::Chance => {}
            Reads::Clock => self.inputs.reads_clock = true,
            Reads::Layout => self.depends_on_layout = true,
            Reads::AnyCell => self.inputs.reads_any_cell = true,
            Reads::StretchedRange => self.add_stretched_range(&call.arguments, site),
        }
    }

    /// `SUMIF(A1:A9,"x",B1)` adds cells of B1:B9.
    fn add_stretched_range(&mut self, arguments: &[Expr], site: Site) {
        let [tested, _, values] = arguments else {
            return;
        };

        let tested = self.scope.fixed_reference(tested, site);
        match (tested, self.scope.fixed_reference(values, site)) {
            (Some(tested), Some(values)) if values.with_size_of(tested) == values => {}
            (Some(tested), Some(values)) => {
                self.inputs.areas.push(values.with_size_of(tested));
                self.depends_on_layout = true;
            }
            _ => self.inputs.reads_any_cell = true,
        }
    }
}
