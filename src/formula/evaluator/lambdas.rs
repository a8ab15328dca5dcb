//! `LET`, `LAMBDA`, and the variables that they declare.

use std::mem;
use std::rc::Rc;

use super::{Evaluator, Mode, Operand};
use crate::formula::functions::Function;
use crate::formula::is_same_name;
use crate::formula::scope::Site;
use crate::formula::syntax::{Expr, Kind};
use crate::formula::tokens::OPTIONAL_PARAMETER_PREFIX;
use crate::formula::values::{Calculated, ErrorCode, catch_error};
use crate::sheet::Text;

/// The variables in scope, as a list that starts with the innermost one.
#[derive(Clone, Default)]
pub(in crate::formula) struct Variables(Option<Rc<Variable>>);

struct Variable {
    name: Text,
    value: Operand,
    outer: Variables,
}

/// A function that is used as a value.
pub(in crate::formula) enum Callable {
    BuiltIn(&'static Function),
    Lambda {
        /// The parameters, followed by the body.
        arguments: Rc<[Expr]>,
        variables: Variables,
        site: Site,
    },
}

impl Variables {
    pub(super) fn get(&self, name: &str) -> Option<&Operand> {
        let mut variable = self.0.as_deref()?;

        while !is_same_name(&variable.name, name) {
            variable = variable.outer.0.as_deref()?;
        }
        Some(&variable.value)
    }

    fn declare(&mut self, parameter: &Expr, value: Operand) -> Calculated<()> {
        let name = parameter.as_parameter().ok_or(ErrorCode::Value)?;

        self.0 = Some(Rc::new(Variable {
            name: name.into(),
            value,
            outer: self.clone(),
        }));
        Ok(())
    }
}

pub(in crate::formula) fn evaluate_let(
    evaluator: &mut Evaluator,
    arguments: &Rc<[Expr]>,
) -> Calculated<Operand> {
    let outer_variables = evaluator.variables.clone();
    let result = declare_and_evaluate(evaluator, arguments);

    evaluator.variables = outer_variables;
    result
}

/// The arguments are pairs of a name and a value, and then the calculation.
fn declare_and_evaluate(evaluator: &mut Evaluator, arguments: &[Expr]) -> Calculated<Operand> {
    let (calculation, declarations) = arguments.split_last().ok_or(ErrorCode::Value)?;

    for pair in declarations.chunks_exact(2) {
        let value = evaluator.evaluate_in(Mode::Array, &pair[1])?;
        evaluator.variables.declare(&pair[0], value)?;
    }
    evaluator.evaluate_in(Mode::Array, calculation)
}

pub(in crate::formula) fn evaluate_lambda(
    evaluator: &mut Evaluator,
    arguments: &Rc<[Expr]>,
) -> Calculated<Operand> {
    let lambda = Callable::Lambda {
        arguments: arguments.clone(),
        variables: evaluator.variables.clone(),
        site: evaluator.site,
    };
    Ok(Operand::Function(lambda.into()))
}

impl Evaluator<'_> {
    pub(super) fn invoke_with(
        &mut self,
        function: &Operand,
        arguments: &[Expr],
    ) -> Calculated<Operand> {
        let mut values = Vec::new();
        for argument in arguments {
            values.push(self.evaluate_in(Mode::Array, argument)?);
        }
        self.invoke(function, values)
    }

    /// Calls a function value. It halts at an error only if the call itself is wrong.
    pub(in crate::formula) fn invoke(
        &mut self,
        function: &Operand,
        values: Vec<Operand>,
    ) -> Calculated<Operand> {
        let callable = match function {
            Operand::Function(callable) => callable,
            other => {
                self.first_value(other)?.check()?;
                return Err(ErrorCode::Value.into());
            }
        };

        match &**callable {
            Callable::BuiltIn(function) => catch_error(self.apply(function, values)),
            Callable::Lambda {
                arguments,
                variables,
                site,
            } => {
                let (body, parameters) = arguments.split_last().ok_or(ErrorCode::Value)?;
                let variables = with_parameters(variables, parameters, values)?;

                let outer_variables = mem::replace(&mut self.variables, variables);
                let outer_site = mem::replace(&mut self.site, *site);
                let result = self.nested(|evaluator| evaluator.evaluate_in(Mode::Array, body));
                self.variables = outer_variables;
                self.site = outer_site;
                result
            }
        }
    }
}

fn with_parameters(
    outer: &Variables,
    parameters: &[Expr],
    values: Vec<Operand>,
) -> Calculated<Variables> {
    let mut variables = outer.clone();
    let mut values = values.into_iter();

    for parameter in parameters {
        match values.next() {
            Some(value) => variables.declare(parameter, value)?,
            None if is_optional(parameter) => variables.declare(parameter, Operand::Omitted)?,
            None => return Err(ErrorCode::Value.into()),
        }
    }

    if values.next().is_some() {
        return Err(ErrorCode::Value.into());
    }
    Ok(variables)
}

fn is_optional(parameter: &Expr) -> bool {
    match &parameter.kind {
        Kind::Name(_, name) => name.starts_with(OPTIONAL_PARAMETER_PREFIX),
        _ => true,
    }
}
