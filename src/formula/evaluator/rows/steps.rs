//! Evaluates the operators and the calls of a row formula, and works out the origins of their
//! results.

use super::origin::{Form, Inputs, Origin};
use crate::base::Axis;
use crate::formula::Reference;
use crate::formula::evaluator::{Evaluator, Operand};
use crate::formula::functions::{self, Calculator, Function, Parameter};
use crate::formula::row_formula::References;
use crate::formula::syntax::{Call, Expr, Kind, Operator, UnaryOperator};
use crate::formula::values::{Calculated, Scalar, catch_error};

/// These functions take any value, but read it as a number or a date.
const READERS_OF_NUMBERS: [&str; 4] = ["DATEVALUE", "TEXT", "TIMEVALUE", "VALUE"];
/// These functions have a real answer for a blank cell.
const COUNTERS: [&str; 3] = ["COUNT", "LEN", "LENB"];

/// An operand with its origin.
pub(super) struct Traced {
    pub(super) operand: Operand,
    pub(super) origin: Origin,
}

impl Evaluator<'_> {
    pub(in crate::formula::evaluator) fn evaluate_with_origin(
        &mut self,
        expression: &Expr,
    ) -> Calculated<Operand> {
        let Traced { operand, origin } = match &expression.kind {
            Kind::Operators(first, rest) => self.traced_operators(first, rest)?,
            Kind::Unary(operator, operand) => self.traced_unary(*operator, operand)?,
            Kind::Call(call) if let Some(function) = eager_function(call) => {
                self.nested(|evaluator| evaluator.traced_call(function, call))?
            }
            _ => self.traced_otherwise(expression)?,
        };

        if let Some(row) = &mut self.row {
            row.origin = origin;
        }
        Ok(operand)
    }

    fn traced(&mut self, expression: &Expr) -> Calculated<Traced> {
        Ok(Traced {
            operand: self.evaluate(expression)?,
            origin: self.last_origin(),
        })
    }

    fn traced_otherwise(&mut self, expression: &Expr) -> Calculated<Traced> {
        let operand = self.evaluate_without_origin(expression)?;

        let origin = match (&expression.kind, &operand) {
            (Kind::Constant(_) | Kind::Array(_) | Kind::Omitted, _) => Origin::CONSTANT,
            // `IF`, `LET` and their like return the argument that they have evaluated last.
            (Kind::Call(_) | Kind::Invocation(..), _) => self.last_origin(),
            (kind, Operand::Reference(reference)) => {
                self.origin_of_cells(*reference, self.depends_on_row(kind, *reference))
            }
            _ => Origin::UNKNOWN,
        };
        Ok(Traced { operand, origin })
    }

    /// Returns whether a reference names other cells in each row.
    fn depends_on_row(&self, kind: &Kind, reference: Reference) -> bool {
        let follows = matches!(&self.row, Some(row) if row.references == References::Follow);

        match kind {
            Kind::Area(_, area) => follows && area.relative_ends(Axis::Row).next().is_some(),
            // A column letter gives the first cell of a merged group, which may lie in an earlier row.
            _ => {
                let mut in_own_row = reference.first();
                in_own_row.cell.row = self.site.place.cell.row;

                in_own_row.sheet == self.site.place.sheet
                    && self.cell_with_value_of(in_own_row) == reference.first()
            }
        }
    }

    fn origin_of_cells(&self, reference: Reference, depends_on_row: bool) -> Origin {
        let is_blank = || reference.range.height() == 1 && self.cells.is_blank(reference);
        let inputs = if !depends_on_row {
            Inputs::Constants
        } else if is_blank() {
            Inputs::OnlyBlanks
        } else {
            Inputs::Values
        };

        if reference.is_one_cell() {
            let form = Form::Cell(reference.first());
            return Origin { inputs, form };
        }

        // The cell in the formula's own row stands for its range, because the first is often a header.
        let mut sample = reference.first();
        sample.cell.row = self
            .site
            .place
            .cell
            .row
            .clamp(sample.cell.row, reference.range.last.row);
        let form = self.kind_of(Form::Cell(sample));
        Origin { inputs, form }
    }

    fn traced_operators(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> Calculated<Traced> {
        let mut left = self.traced(first)?;

        for (operator, operand) in rest {
            let right = self.traced(operand)?;
            left = self.traced_binary(*operator, left, right)?;
        }
        Ok(left)
    }

    fn traced_unary(&mut self, operator: UnaryOperator, operand: &Expr) -> Calculated<Traced> {
        let operand = self.traced(operand)?;
        let constant = |number: f64| Traced {
            operand: number.into(),
            origin: Origin::CONSTANT,
        };

        match operator {
            UnaryOperator::Plus => Ok(operand),
            UnaryOperator::Minus => self.traced_binary(Operator::Multiply, operand, constant(-1.0)),
            UnaryOperator::Percent => {
                self.traced_binary(Operator::Divide, operand, constant(100.0))
            }
        }
    }

    fn traced_binary(
        &mut self,
        operator: Operator,
        left: Traced,
        right: Traced,
    ) -> Calculated<Traced> {
        let (left, right, origin) = match operator {
            Operator::Compare(comparison) => {
                return Ok(Traced {
                    operand: catch_error(self.compare_as_meant(comparison, left, right))?,
                    origin: Origin::PLAIN_VALUE,
                });
            }
            Operator::Concatenate => {
                let inputs = left.origin.inputs.max(right.origin.inputs);
                let origin = match inputs {
                    Inputs::Constants => Origin::CONSTANT,
                    Inputs::OnlyBlanks | Inputs::Values => Origin::PLAIN_VALUE,
                };
                (self.as_written(left)?, self.as_written(right)?, origin)
            }
            _ => {
                let left = self.as_number(left)?;
                let right = self.as_number(right)?;
                let origin = Origin::of_arithmetic(operator, left.origin, right.origin);
                (left, right, origin)
            }
        };

        let left = self.values_in_mode(self.mode, left.operand)?;
        let right = self.values_in_mode(self.mode, right.operand)?;
        Ok(Traced {
            operand: catch_error(self.binary(operator, &left, &right))?,
            origin,
        })
    }

    fn traced_call(&mut self, function: &'static Function, call: &Call) -> Calculated<Traced> {
        let mut operands = Vec::with_capacity(call.arguments.len());
        let mut origins = Vec::with_capacity(call.arguments.len());

        for (position, argument) in call.arguments.iter().enumerate() {
            let mode = self.mode_of_argument(function, position);
            let argument = Traced {
                operand: self.evaluate_in(mode, argument)?,
                origin: self.last_origin(),
            };

            let argument = self.converted_for(function, position, argument)?;
            operands.push(argument.operand);
            origins.push(argument.origin);
        }

        let first_argument = operands.first().cloned();
        let operand = catch_error(self.apply(function, operands))?;
        let origin = match (&operand, first_argument) {
            (Operand::Reference(reference), _) => self.origin_of_cells(*reference, true),
            // `TRIM` of a number is still that number.
            (Operand::Scalar(Scalar::Text(new)), Some(Operand::Scalar(Scalar::Text(old))))
                if new.trim() == old.trim() =>
            {
                origins[0]
            }
            _ => self.origin_of_result(function, &operand, &origins),
        };
        Ok(Traced { operand, origin })
    }

    fn converted_for(
        &mut self,
        function: &Function,
        position: usize,
        argument: Traced,
    ) -> Calculated<Traced> {
        match function.parameters.at(position) {
            Parameter::Text | Parameter::Texts => self.as_written(argument),
            Parameter::Number | Parameter::Date => self.as_number(argument),
            _ if matches!(function.name, "TEXT" | "VALUE") => self.as_number(argument),
            _ if READERS_OF_NUMBERS.contains(&function.name) => self.as_iso_date(argument),
            _ => Ok(argument),
        }
    }

    fn origin_of_result(
        &self,
        function: &Function,
        result: &Operand,
        arguments: &[Origin],
    ) -> Origin {
        let inputs = arguments.iter().map(|origin| origin.inputs).max();
        let inputs = match inputs.unwrap_or(Inputs::Constants) {
            Inputs::OnlyBlanks if !leaves_blanks_blank(function, result, arguments.len()) => {
                Inputs::Values
            }
            inputs => inputs,
        };

        let mut kinds = arguments.iter().map(|origin| self.kind_of(origin.form));
        let date_or_time = kinds.find(|kind| *kind != Form::Plain);
        Origin {
            inputs,
            form: Form::of_result(function.name, date_or_time),
        }
    }
}

/// Returns the function of a call, unless the function evaluates its own arguments.
fn eager_function(call: &Call) -> Option<&'static Function> {
    let function = functions::find(&call.name)?;

    match function.calculator {
        Calculator::Own(_) | Calculator::Library | Calculator::Adapted(_) => Some(function),
        Calculator::Lazy(_) | Calculator::Nobody => None,
    }
}

/// Returns whether a function only calculates with its arguments, as `ROUND` and `YEAR` do. Its
/// result for blank cells then means nothing. `N` and `ISBLANK`, in contrast, ask about a cell.
fn leaves_blanks_blank(function: &Function, result: &Operand, argument_count: usize) -> bool {
    if READERS_OF_NUMBERS.contains(&function.name) {
        return true;
    }

    let takes_any_value = |position| {
        let parameter = function.parameters.at(position);
        matches!(
            parameter,
            Parameter::Value | Parameter::Values | Parameter::Keys
        )
    };
    let says_nothing = match result {
        Operand::Scalar(Scalar::Number(_) | Scalar::Error(_)) => true,
        Operand::Scalar(Scalar::Text(text)) => text.is_empty(),
        _ => false,
    };

    says_nothing && !COUNTERS.contains(&function.name) && !(0..argument_count).any(takes_any_value)
}
