//! Has the library, IronCalc, calculate a single call of a function.
//!
//! The arguments have been evaluated before they get here. This file converts them to what the
//! library expects and lays out the lists. Only `scratch.rs` calculates with the library.

pub(super) mod adapters;
pub(super) mod limits;
pub(super) mod regressions;
mod scratch;

use ironcalc_base::expressions::parser::Node;

use limits::{BYTES_PER_CELL, MOST_CELLS};
use scratch::{Scratch, constant_node, range_node};

use super::{Function, Parameter, Returns};
use crate::base::{Cell, Offset, Range, memory, panics};
use crate::formula::Reference;
use crate::formula::evaluator::{Evaluator, Grid, Operand};
use crate::formula::values::{Array, Calculated, ErrorCode, Halt, Scalar};
use crate::numbers::number_format::Epoch;

/// The library's calendar differs from Excel's before this day, which is 1 March 1900.
const FIRST_RELIABLE_DAY: f64 = 61.0;

/// The scratch workbook is only made when a formula first needs the library.
#[derive(Default)]
pub(in crate::formula) struct Library(Option<Box<Scratch>>);

struct List {
    parameter: Parameter,
    grid: Grid,
    /// `None` unless the list is a single range.
    reference: Option<Reference>,
    /// Where the list lies on the scratch sheet.
    range: Range,
}

impl Library {
    pub(in crate::formula) fn call(
        &mut self,
        evaluator: &mut Evaluator,
        function: &'static Function,
        operands: &[Operand],
    ) -> Calculated<Operand> {
        let epoch = evaluator.epoch;
        let operands = without_omitted_end(function, operands);
        let (arguments, lists) = prepare(evaluator, function, operands)?;

        let mut scratch = match self.0.take() {
            Some(scratch) => scratch,
            None => Scratch::new().ok_or_else(|| failure(function))?,
        };
        scratch.load(&lists, function, epoch)?;

        // After a panic the workbook is in an unknown state, so it is not put back.
        let has_blanks = lists.iter().any(|list| list.grid.has_blanks());
        let result = panics::catch(|| scratch.calculate(function, arguments, has_blanks));
        let result = result.ok_or_else(|| failure(function))?;
        self.0 = Some(scratch);

        match result? {
            Operand::Scalar(Scalar::Number(days)) if function.returns == Returns::Date => {
                date_in_epoch(days, function, epoch)
            }
            other => Ok(other),
        }
    }
}

/// The older functions take an argument that is left empty for 0, as in `LEFT(A1,)`. For the other
/// functions it is the same as no argument, which the library does not know.
fn without_omitted_end<'a>(function: &Function, mut operands: &'a [Operand]) -> &'a [Operand] {
    let is_older = function.prefix.is_empty() && !function.is_from_toolpak;

    while let [others @ .., Operand::Omitted] = operands
        && !is_older
        && !function.parameters.is_required(others.len())
    {
        operands = others;
    }
    operands
}

fn failure(function: &Function) -> Halt {
    Halt::stale(format!(
        "a use of {} that cellsh cannot calculate",
        function.name
    ))
}

fn early_date(function: &Function) -> Halt {
    Halt::stale(format!(
        "{} with a blank date or a date before March 1900",
        function.name
    ))
}

fn date_in_epoch(days: f64, function: &Function, epoch: Epoch) -> Calculated<Operand> {
    if days < FIRST_RELIABLE_DAY {
        Err(early_date(function))
    } else if days < epoch.offset() {
        Err(ErrorCode::Num.into())
    } else {
        Ok((days - epoch.offset()).into())
    }
}

/// Returns a node for each argument, and the lists that those nodes refer to.
fn prepare(
    evaluator: &mut Evaluator,
    function: &Function,
    operands: &[Operand],
) -> Calculated<(Vec<Node>, Vec<List>)> {
    let mut nodes = Vec::with_capacity(operands.len());
    let mut lists = Vec::new();
    let mut list_positions = Vec::new();

    for (position, operand) in operands.iter().enumerate() {
        let parameter = function.parameters.at(position);

        match operand {
            Operand::Omitted => nodes.push(Node::EmptyArgKind),
            Operand::Function(_) => return Err(ErrorCode::Value.into()),
            Operand::Scalar(value) if !parameter.is_list() || function.parameters.can_repeat() => {
                let value = number_if_wanted(value, parameter, function, evaluator.epoch)?;
                let value = convert(value, parameter, function, evaluator.epoch)?;
                nodes.push(constant_node(&value));
            }
            _ => {
                lists.push(List::new(evaluator, function, parameter, operand)?);
                list_positions.push(position);
                nodes.push(Node::EmptyArgKind);
            }
        }
    }

    lay_out(&mut lists, function).ok_or_else(|| failure(function))?;
    for (list, position) in lists.iter().zip(list_positions) {
        nodes[position] = range_node(list.range, function);
    }

    let cell_count: usize = lists.iter().map(|list| list.range.cell_count()).sum();
    if cell_count > MOST_CELLS {
        return Err(Halt::stale(format!(
            "{} over more than 5 million cells",
            function.name
        )));
    }
    memory::require(cell_count * BYTES_PER_CELL)?;
    Ok((nodes, lists))
}

/// Puts the lists side by side, or one below the other if they are too wide for that. The library
/// refuses to pair lists that are on different sheets.
fn lay_out(lists: &mut [List], function: &Function) -> Option<()> {
    let common_rows = rows_worth_visiting(function, lists);
    let total_width: usize = lists.iter().map(|list| list.grid.columns()).sum();
    let are_side_by_side = total_width <= Cell::LAST.column as usize;

    let mut first = Cell::A1;
    for list in lists {
        let to_last = Offset {
            rows: (common_rows.unwrap_or(list.grid.rows()) - 1)
                .try_into()
                .ok()?,
            columns: (list.grid.columns() - 1).try_into().ok()?,
        };
        let last = first.moved_by(to_last)?;
        list.range = Range { first, last };

        if are_side_by_side {
            first.column = last.column + 1;
        } else {
            first.row = last.row + 1;
        }
    }
    Some(())
}

/// The blank rows at the bottom of equally tall lists do not change a single result.
fn rows_worth_visiting(function: &Function, lists: &[List]) -> Option<usize> {
    let rows = lists.first()?.grid.rows();
    if function.returns == Returns::Array || lists.iter().any(|list| list.grid.rows() != rows) {
        return None;
    }

    let filled_rows = lists.iter().map(|list| list.grid.filled_rows()).max()?;
    Some(rows.min(filled_rows + 1))
}

/// A text or a boolean that is written directly in a list of numbers counts, unlike one in a range.
fn number_if_wanted(
    value: &Scalar,
    parameter: Parameter,
    function: &Function,
    epoch: Epoch,
) -> Calculated<Scalar> {
    let counts = match value {
        Scalar::Text(_) => true,
        Scalar::Boolean(_) => !function.is_from_toolpak,
        _ => false,
    };

    if parameter == Parameter::Numbers && counts {
        return Ok(Scalar::Number(value.to_number(epoch)?));
    }
    Ok(value.clone())
}

/// The library only knows the 1900 epoch, and writes numbers with more digits than Excel does.
fn convert(
    value: Scalar,
    parameter: Parameter,
    function: &Function,
    epoch: Epoch,
) -> Calculated<Scalar> {
    match (parameter, &value) {
        (Parameter::Date | Parameter::Dates, &Scalar::Number(days)) => {
            if days < 0.0 {
                return Err(ErrorCode::Num.into());
            }
            if days + epoch.offset() < FIRST_RELIABLE_DAY {
                return Err(early_date(function));
            }
            Ok(Scalar::Number(days + epoch.offset()))
        }
        (Parameter::Dates, Scalar::Text(_)) => {
            let days = Scalar::Number(value.to_number(epoch)?);
            convert(days, parameter, function, epoch)
        }
        // The library would read such a text by its own rules.
        (Parameter::Numbers, Scalar::Text(_)) if function.is_from_toolpak => {
            match value.to_number(epoch) {
                Err(Halt::Error(_)) | Ok(_) => Ok(value),
                Err(halt) => Err(halt),
            }
        }
        (Parameter::Texts, Scalar::Number(_)) => Ok(Scalar::Text(value.to_text()?)),
        _ => Ok(value),
    }
}

impl List {
    fn new(
        evaluator: &mut Evaluator,
        function: &Function,
        parameter: Parameter,
        operand: &Operand,
    ) -> Calculated<Self> {
        let grid = match operand {
            Operand::References(references) => {
                let values = super::aggregates::filled_values(evaluator, references)?;
                Grid::Array(Array::column(values).into())
            }
            Operand::Scalar(value) => {
                let value = number_if_wanted(value, parameter, function, evaluator.epoch)?;
                Grid::Array(Array::from(value).into())
            }
            other => evaluator.grid(other)?,
        };

        Ok(Self {
            parameter,
            grid,
            reference: operand.reference().ok(),
            range: Cell::A1.into(),
        })
    }
}
