//! The functions of formulas. `table.rs` has a row for each function that cellsh has heard of.
//!
//! cellsh calculates a function itself if the function needs references or unevaluated arguments,
//! if it must be fast over whole columns, or if the library gets it wrong. Every other function
//! goes to the library, one call at a time.

mod aggregates;
mod arithmetic;
mod calendar;
mod choices;
mod conditional;
mod conditions;
mod criterion;
mod database;
mod delimiters;
mod finance;
mod information;
mod joining;
mod library;
mod lookups;
mod mapping;
mod parameters;
mod parts;
mod ranks;
mod references;
mod regexes;
mod rounding;
mod search;
mod sorting;
mod subtotals;
mod table;
mod text;
mod text_parts;
mod wildcards;

use std::rc::Rc;
use std::sync::LazyLock;

use foldhash::HashMap;
pub(super) use library::Library;
pub(super) use library::adapters::LibraryCall;
pub(super) use parameters::Parameter;
use parameters::Parameters;
pub(super) use regexes::Patterns;

use super::evaluator::{Arguments, Evaluator, Operand};
use super::syntax::Expr;
use super::values::{Calculated, Halt};
use crate::sheet::UNREAD_FORMULA;

/// Files hold a what-if table as a call of this name. It depends on the whole model.
pub(super) const WHAT_IF_TABLE: &str = "TABLE";

type OwnFunction = fn(&mut Evaluator, &Arguments) -> Calculated<Operand>;
type LazyFunction = fn(&mut Evaluator, &Rc<[Expr]>) -> Calculated<Operand>;
type Adapter = fn(LibraryCall) -> Calculated<Operand>;

/// One row of the table.
pub(super) struct Function {
    pub(super) name: &'static str,
    /// Files must write this before the name, or Excel does not know the function.
    pub(super) prefix: &'static str,
    pub(super) parameters: Parameters,
    pub(super) calculator: Calculator,
    pub(super) returns: Returns,
    pub(super) reads: Reads,
    /// Even a plain formula calculates this function's lists as arrays.
    takes_arrays: bool,
    /// The last argument is a function, such as a `LAMBDA`.
    takes_function: bool,
    /// The functions of the former Analysis ToolPak refuse booleans and ranges for their numbers.
    pub(super) is_from_toolpak: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Calculator {
    Own(OwnFunction),
    /// cellsh calculates the function, which evaluates its own arguments.
    Lazy(LazyFunction),
    Library,
    /// The library calculates the function, through an adapter that avoids a known fault.
    Adapted(Adapter),
    /// A formula that calls the function is stale.
    Nobody,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Returns {
    Value,
    /// A value that counts days from the workbook's epoch.
    Date,
    /// The function may return more than one value.
    Array,
    /// The function returns one of its arguments, as `IF` does.
    Argument,
    /// One value or several, depending on how the call is written, as with `INDEX`.
    AsWritten,
    /// The function returns one value for each row, column or cell of its argument.
    Positions,
}

/// Says what a function's result depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reads {
    /// The function reads only the values of its arguments.
    Arguments,
    /// The function also reads as many cells from the start of its third argument as its first
    /// argument has.
    StretchedRange,
    /// The result also depends on where cells and sheets are.
    Layout,
    /// Cells that it only finds while it is calculated.
    AnyCell,
    Clock,
    Chance,
}

/// Finds a function by its name in upper case.
pub(super) fn find(name: &str) -> Option<&'static Function> {
    static BY_NAME: LazyLock<HashMap<&str, &Function>> = LazyLock::new(|| {
        let rows = table::FUNCTIONS.iter();
        rows.map(|function| (function.name, function)).collect()
    });
    BY_NAME.get(name).copied()
}

pub(super) fn unknown(name: &str) -> Halt {
    if name == UNREAD_FORMULA {
        return Halt::stale(
            "a formula that cellsh does not read from this kind of file, and a value has changed; \
             convert the file to xlsx to keep its formulas",
        );
    }
    if name == WHAT_IF_TABLE {
        return Halt::stale("a what-if table, which cellsh does not calculate");
    }
    Halt::stale(format!("the unknown function {name}"))
}

/// Returns the names of the functions that people can type and cellsh calculates, from A to Z.
pub(crate) fn function_names() -> impl Iterator<Item = &'static str> + Clone {
    use super::syntax::{ANCHORARRAY, SINGLE};

    let rows = table::FUNCTIONS.iter();
    let calculated = rows.filter(|function| !matches!(function.calculator, Calculator::Nobody));
    let names = calculated.map(|function| function.name);
    names.filter(|&name| name != ANCHORARRAY && name != SINGLE)
}

/// Calls a function of the table from another function.
fn call(evaluator: &mut Evaluator, name: &str, operands: Vec<Operand>) -> Calculated<Operand> {
    let function = find(name).ok_or_else(|| unknown(name))?;
    evaluator.apply(function, operands)
}

impl Function {
    pub(super) fn takes_array_at(&self, position: usize) -> bool {
        self.takes_arrays && self.parameters.at(position).is_list()
    }

    /// Returns whether a function is expected at this position in a call with so many arguments.
    pub(super) fn takes_function_at(&self, position: usize, count: usize) -> bool {
        match self.name {
            "GROUPBY" => position == 2,
            "PIVOTBY" => position == 3,
            _ => self.takes_function && position + 1 == count,
        }
    }

    pub(super) fn not_calculated(&self) -> Halt {
        Halt::stale(format!(
            "the function {}, which cellsh does not calculate",
            self.name
        ))
    }

    const fn new(name: &'static str, parameters: &str, calculator: Calculator) -> Self {
        Self {
            name,
            prefix: "",
            parameters: Parameters::parse(parameters),
            calculator,
            returns: Returns::Value,
            reads: Reads::Arguments,
            takes_arrays: false,
            takes_function: false,
            is_from_toolpak: false,
        }
    }

    /// The function came after Excel 2007.
    const fn newer(self) -> Self {
        self.with_prefix("_xlfn.")
    }

    const fn with_prefix(self, prefix: &'static str) -> Self {
        Self { prefix, ..self }
    }

    const fn returns(self, returns: Returns) -> Self {
        Self { returns, ..self }
    }

    const fn reads(self, reads: Reads) -> Self {
        Self { reads, ..self }
    }

    const fn on_arrays(self) -> Self {
        Self {
            takes_arrays: true,
            ..self
        }
    }

    /// The function takes arrays and returns an array.
    const fn spills(self) -> Self {
        self.on_arrays().returns(Returns::Array)
    }

    /// The function calls its last argument for the parts of an array.
    const fn maps(self) -> Self {
        Self {
            takes_function: true,
            ..self.spills()
        }
    }

    const fn toolpak(self) -> Self {
        Self {
            is_from_toolpak: true,
            ..self
        }
    }
}
