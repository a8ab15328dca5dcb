//! Evaluates the tree of one formula.
//!
//! An expression gives an [`Operand`]. A reference stays a reference until something needs its
//! values, so `INDEX(A:A,5)` reads one cell and `ROWS(A:A)` reads none.
//!
//! What happens to a range where one value is wanted depends on the [`Mode`]. A plain formula
//! takes the cell in its own row or column. An array formula calculates once for each cell.
//!
//! The evaluator never guesses. Wherever it cannot be sure of Excel's result it stops with
//! [`Halt::Stale`], which no function can catch.

mod block;
mod calls;
mod findings;
mod grid;
mod lambdas;
mod operand;
mod operators;
mod range_cache;
mod references;
mod rows;
mod skipped;

use std::path::PathBuf;
use std::rc::Rc;

pub(super) use calls::Arguments;
pub(super) use findings::{Selection, Tally};
use foldhash::HashMap;
pub(super) use grid::Grid;
pub(super) use lambdas::{evaluate_lambda, evaluate_let};
pub(super) use operand::Operand;
pub(super) use operators::{divide, power};
pub(super) use range_cache::Candidates;
pub(crate) use rows::{Form, RowResult};
pub(super) use skipped::{HiddenRows, Skipped};

use lambdas::Variables;
use range_cache::RangeCache;
use rows::RowState;

use super::functions::{Library, Patterns};
use super::scope::Site;
use super::syntax::{self, Expr, Kind};
use super::values::{Array, Calculated, ErrorCode, Halt, Scalar, Summary, catch_error};
use super::{Place, Reference, Scope, links};
use crate::base::{Cell, Range, interrupt};
use crate::numbers::number_format::Epoch;
use crate::sheet::{Formula, Role, Sheet, Value};

/// Only names and `LAMBDA`s that use themselves are nested this deep.
const MOST_NESTED_CALLS: usize = 4000;
/// The stack is extended when less than this is left, which is enough for any one formula.
const STACK_RESERVE_BYTES: usize = 768 << 10;
const STACK_EXTENSION_BYTES: usize = 8 << 20;

/// A workbook as its formulas see it.
///
/// Reading a formula's cell halts if that formula is stale or has not been calculated yet.
pub(crate) trait Cells {
    fn value(&self, place: Place) -> Calculated<Scalar>;

    /// Returns the cells of a range that are wanted and are not blank, in reading order.
    fn filled(
        &self,
        reference: Reference,
        is_wanted: &dyn Fn(Place) -> bool,
    ) -> Calculated<Vec<(Cell, Scalar)>>;

    /// Returns the block that the formula in a cell fills, or `None` if there is no such block.
    fn spilled_range(&self, place: Place) -> Calculated<Option<Range>>;

    fn formula(&self, place: Place) -> Option<&Formula>;

    fn sheet(&self, position: usize) -> &Sheet;

    /// Returns what a cell stores, with its spelling and its format. This never halts, so the value
    /// may be stale.
    fn stored(&self, place: Place) -> Option<Value<'_>> {
        let sheet = self.sheet(place.sheet);
        sheet.saved_content(place.cell)?;
        sheet.value(place.cell)
    }

    /// Returns whether no cell of a range holds anything.
    fn is_blank(&self, reference: Reference) -> bool {
        let sheet = self.sheet(reference.sheet);
        let mut cells = reference.range.cells();
        cells.all(|cell| sheet.saved_content(cell).is_none())
    }

    /// Returns the whole path of the file that the workbook was opened from.
    fn file_path(&self) -> Option<PathBuf>;

    fn is_row_hidden(&self, place: Place) -> bool;

    /// Returns whether the row lies in the range of a filter that has a condition.
    fn is_row_under_filter(&self, place: Place) -> bool;

    /// Returns the cell that holds the value of this cell's merged group.
    fn first_of_group(&self, place: Place) -> Place;
}

/// Decides what a range means where one value is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// The range gives its cell in the formula's own row or column.
    Plain,
    /// The range gives all its values, because it is an argument of a function like `SUMPRODUCT`
    /// in a plain formula.
    ArrayArgument,
    /// The range gives all its values.
    Array,
}

/// A function's use of a range, which may give a result that surprises people.
pub(crate) struct Use {
    pub(crate) function: &'static str,
    pub(crate) reference: Reference,
    pub(crate) kind: UseKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UseKind {
    /// The function takes the numbers in the range and skips the texts.
    Numbers,
    /// The function searches the range.
    Search,
    /// The formula calculates with each of the range's cells.
    Values,
}

/// One evaluator serves many formulas, and remembers the ranges that they have read. So a value
/// that it has read must not change while it lives.
pub(crate) struct Evaluator<'a> {
    pub(super) scope: &'a Scope<'a>,
    pub(super) cells: &'a dyn Cells,
    pub(super) epoch: Epoch,
    pub(super) site: Site,
    pub(super) mode: Mode,
    variables: Variables,
    depth: usize,
    /// The values of the defined names that the current formula has used.
    name_values: HashMap<usize, Operand>,
    ranges: RangeCache,
    library: Library,
    pub(super) patterns: Patterns,
    /// All formulas see the same moment, which is taken when the first one asks for it.
    pub(super) now: Option<f64>,
    is_volatile: bool,
    /// `None` unless someone has asked for the uses.
    uses: Option<Vec<Use>>,
    /// `None` unless a row formula is being calculated.
    row: Option<RowState>,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(scope: &'a Scope<'a>, cells: &'a dyn Cells, epoch: Epoch) -> Self {
        Self {
            scope,
            cells,
            epoch,
            site: Site::in_cell(Place {
                sheet: 0,
                cell: Cell::A1,
            }),
            mode: Mode::Plain,
            variables: Variables::default(),
            depth: 0,
            name_values: HashMap::default(),
            ranges: RangeCache::default(),
            library: Library::default(),
            patterns: Patterns::default(),
            now: None,
            is_volatile: false,
            uses: None,
            row: None,
        }
    }

    /// Returns a formula's result. The result of a plain formula is an array of one value.
    pub(crate) fn calculate(&mut self, formula: &Formula, place: Place) -> Calculated<Rc<Array>> {
        self.start(place, formula.role);
        self.result_of(&parse(&formula.text)?)
    }

    /// Returns the cells that a formula stands for, or `None` if it gives anything but one range.
    pub(crate) fn reference(
        &mut self,
        formula: &str,
        place: Place,
    ) -> Calculated<Option<Reference>> {
        self.start(place, Role::UNSPILLED);

        match self.evaluate(&parse(formula)?)? {
            Operand::Reference(reference) if !self.scope.is_linked(reference) => {
                Ok(Some(reference))
            }
            _ => Ok(None),
        }
    }

    fn start(&mut self, place: Place, role: Role) {
        self.site = Site::in_cell(place);
        self.mode = match role {
            Role::Single => Mode::Plain,
            _ => Mode::Array,
        };
        self.name_values.clear();
        self.is_volatile = false;
    }

    fn result_of(&mut self, expression: &Expr) -> Calculated<Rc<Array>> {
        let result = match self.evaluate_values(expression)? {
            Operand::Array(array) if self.mode == Mode::Array => return Ok(array),
            other => self.first_value(&other)?,
        };
        Ok(Rc::new(result.into()))
    }

    /// Returns whether the last formula used the clock or a random number.
    pub(crate) fn is_volatile(&self) -> bool {
        self.is_volatile
    }

    /// Calculates a formula only to find out how its functions use ranges.
    pub(crate) fn uses_in(&mut self, formula: &Formula, place: Place) -> Vec<Use> {
        self.uses = Some(Vec::new());

        match self.calculate(formula, place) {
            Ok(_) => self.uses.take().unwrap_or_default(),
            Err(_) => Vec::new(),
        }
    }

    /// An error value comes back as an operand, never as a halt.
    pub(super) fn evaluate(&mut self, expression: &Expr) -> Calculated<Operand> {
        if self.tracks_origins() {
            return catch_error(self.evaluate_with_origin(expression));
        }
        self.evaluate_without_origin(expression)
    }

    fn evaluate_without_origin(&mut self, expression: &Expr) -> Calculated<Operand> {
        let result = match &expression.kind {
            Kind::Constant(value) => Ok(value.clone().into()),
            Kind::Array(array) => Ok(Operand::Array(array.clone())),
            Kind::Omitted => Ok(Operand::Omitted),
            Kind::Area(qualifier, area) => self.area(qualifier, *area),
            Kind::Name(qualifier, name) => self.name(qualifier, name),
            Kind::Table { name, brackets } => {
                let part = self.scope.table_part(name, brackets, self.site.place);
                part.map(Operand::Reference)
            }
            Kind::External(Some(link)) => {
                let cells = self.scope.linked_cells(link, |area| self.site.range(area));
                cells.map(Operand::Reference)
            }
            Kind::External(None) => Err(links::unknown_values()),
            Kind::Unary(operator, operand) => self.unary(*operator, operand),
            Kind::Operators(first, rest) => self.operators(first, rest),
            Kind::Joined(join, references) => self.joined(*join, references),
            Kind::Call(call) => self.nested(|evaluator| evaluator.call(call)),
            Kind::Invocation(function, arguments) => {
                let function = self.evaluate(function)?;
                self.invoke_with(&function, arguments)
            }
        };
        catch_error(result)
    }

    pub(super) fn evaluate_in(&mut self, mode: Mode, expression: &Expr) -> Calculated<Operand> {
        let outer_mode = std::mem::replace(&mut self.mode, mode);
        let result = self.evaluate(expression);

        self.mode = outer_mode;
        result
    }

    /// Evaluates an expression where one value is wanted. The result is a scalar or an array.
    pub(super) fn evaluate_values(&mut self, expression: &Expr) -> Calculated<Operand> {
        let operand = self.evaluate(expression)?;
        self.values_in_mode(self.mode, operand)
    }

    /// Replaces a reference by its values. The result is a scalar, an array, or omitted.
    pub(super) fn values_in_mode(&mut self, mode: Mode, operand: Operand) -> Calculated<Operand> {
        if let Operand::Reference(reference) = operand {
            self.record_use("the formula", reference, UseKind::Values);
        }

        let values = match operand {
            Operand::Reference(reference) if reference.is_one_cell() || mode == Mode::Plain => {
                match reference.intersection_with(self.site.place.cell) {
                    Some(place) => self.cells.value(place)?.into(),
                    None => ErrorCode::Value.into(),
                }
            }
            Operand::Reference(_) => Operand::Array(self.array(&operand)?),
            Operand::Array(array) if array.is_single() => array.get(0, 0).clone().into(),
            Operand::References(_) => ErrorCode::Value.into(),
            Operand::Function(_) => ErrorCode::Calc.into(),
            other => other,
        };
        Ok(values)
    }

    /// Returns the value at the top left of an operand.
    pub(super) fn first_value(&self, operand: &Operand) -> Calculated<Scalar> {
        match operand {
            Operand::Omitted => Ok(Scalar::Blank),
            Operand::Scalar(value) => Ok(value.clone()),
            Operand::Array(array) => Ok(array.get(0, 0).clone()),
            Operand::Reference(reference) => self.cells.value(reference.first()),
            Operand::References(_) => Ok(ErrorCode::Value.into()),
            Operand::Function(_) => Ok(ErrorCode::Calc.into()),
        }
    }

    /// Returns all the values of an operand. A single value becomes an array of one.
    pub(super) fn array(&mut self, operand: &Operand) -> Calculated<Rc<Array>> {
        match operand {
            Operand::Array(array) => Ok(array.clone()),
            Operand::Reference(reference) => self.ranges.array(*reference, self.cells),
            other => Ok(Rc::new(self.first_value(other)?.into())),
        }
    }

    /// Works like [`Self::array`], but the blank cells of a range cost nothing.
    pub(super) fn grid(&mut self, operand: &Operand) -> Calculated<Grid> {
        match operand {
            Operand::Reference(reference) => self.grid_without(*reference, Skipped::NOTHING),
            other => self.array(other).map(Grid::Array),
        }
    }

    pub(super) fn grid_without(
        &mut self,
        reference: Reference,
        skipped: Skipped,
    ) -> Calculated<Grid> {
        self.ranges
            .window(reference, skipped, self.cells)
            .map(Grid::Range)
    }

    pub(super) fn summary(
        &mut self,
        reference: Reference,
        skipped: Skipped,
    ) -> Calculated<Summary> {
        self.ranges.summary(reference, skipped, self.cells)
    }

    /// Finds a value in a range by an index, if the range has one.
    pub(super) fn candidates(
        &mut self,
        reference: Reference,
        wanted: &Scalar,
    ) -> Calculated<Option<Candidates>> {
        self.ranges
            .candidates(reference, wanted, self.cells, self.epoch)
    }

    /// Runs work that may come back here any number of times.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Calculated<T>) -> Calculated<T> {
        interrupt::check()?;
        if self.depth >= MOST_NESTED_CALLS {
            return Err(Halt::stale("a name or a LAMBDA that uses itself too often"));
        }

        self.depth += 1;
        let result = stacker::maybe_grow(STACK_RESERVE_BYTES, STACK_EXTENSION_BYTES, || work(self));
        self.depth -= 1;
        result
    }
}

fn parse(formula: &str) -> Calculated<Expr> {
    syntax::parse(formula).map_err(|_| Halt::stale("a formula that cellsh cannot read"))
}
