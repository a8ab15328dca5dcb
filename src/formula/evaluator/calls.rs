//! Calls a function: evaluates its arguments, converts them as its row in the table says, and
//! repeats the call for each element if an array stands where one value is wanted.

use super::range_cache::CallKey;
use super::{Evaluator, Mode, Operand, Use, UseKind};
use crate::formula::Reference;
use crate::formula::functions::{self, Calculator, Function, LibraryCall, Parameter, Reads};
use crate::formula::syntax::{Call, Qualifier};
use crate::formula::values::{Array, Calculated, ErrorCode, Halt, Scalar, catch_error};

/// The arguments of a call. Those for single values have been converted to their parameter's type.
pub(in crate::formula) struct Arguments<'a>(&'a [Operand]);

impl<'a> Arguments<'a> {
    pub(in crate::formula) fn all(&self) -> &'a [Operand] {
        self.0
    }

    /// An argument that is not there counts as omitted.
    pub(in crate::formula) fn operand(&self, position: usize) -> &'a Operand {
        self.0.get(position).unwrap_or(&Operand::Omitted)
    }

    pub(in crate::formula) fn is_given(&self, position: usize) -> bool {
        !matches!(self.operand(position), Operand::Omitted)
    }

    /// An omitted argument is blank.
    pub(in crate::formula) fn scalar(&self, position: usize) -> &'a Scalar {
        match self.operand(position) {
            Operand::Scalar(value) => value,
            _ => &Scalar::Blank,
        }
    }

    pub(in crate::formula) fn number(&self, position: usize) -> f64 {
        self.number_or(position, 0.0)
    }

    pub(in crate::formula) fn number_or(&self, position: usize, default: f64) -> f64 {
        self.scalar(position).as_number().unwrap_or(default)
    }

    /// Returns a number without its fraction.
    pub(in crate::formula) fn integer(&self, position: usize) -> i64 {
        self.integer_or(position, 0)
    }

    pub(in crate::formula) fn integer_or(&self, position: usize, default: i64) -> i64 {
        // No count, position or date is this large, and sums of such numbers cannot overflow.
        const LARGEST: f64 = 1e15;

        let number = self.number_or(position, default as f64);
        number.clamp(-LARGEST, LARGEST) as i64
    }

    pub(in crate::formula) fn text(&self, position: usize) -> &'a str {
        match self.scalar(position) {
            Scalar::Text(text) => text,
            _ => "",
        }
    }

    /// `default` applies if the call ends before this argument. An empty argument is FALSE.
    pub(in crate::formula) fn boolean_or(
        &self,
        position: usize,
        default: bool,
    ) -> Calculated<bool> {
        if position >= self.0.len() {
            return Ok(default);
        }
        self.scalar(position).to_boolean()
    }
}

impl Evaluator<'_> {
    pub(super) fn call(&mut self, call: &Call) -> Calculated<Operand> {
        let Some(function) = functions::find(&call.name) else {
            let named = self.variable_or_defined_name(&Qualifier::None, &call.name)?;
            let function = named.ok_or_else(|| functions::unknown(&call.name))?;
            return self.invoke_with(&function, &call.arguments);
        };
        check_count(function, call.arguments.len())?;

        match function.calculator {
            Calculator::Lazy(calculate) => return calculate(self, &call.arguments),
            // Excel does not know a newer function without its prefix, as some programs write it.
            // So the result is certain, although cellsh cannot calculate the function itself.
            Calculator::Nobody if !function.prefix.is_empty() && !call.has_prefix => {
                return Err(ErrorCode::Name.into());
            }
            Calculator::Nobody => return Err(function.not_calculated()),
            Calculator::Own(_) | Calculator::Library | Calculator::Adapted(_) => {}
        }

        let mut operands = Vec::with_capacity(call.arguments.len());
        for (position, argument) in call.arguments.iter().enumerate() {
            let mode = self.mode_of_argument(function, position);
            operands.push(self.evaluate_in(mode, argument)?);
        }
        self.apply(function, operands)
    }

    pub(super) fn mode_of_argument(&self, function: &Function, position: usize) -> Mode {
        if self.mode == Mode::Plain && function.takes_array_at(position) {
            return Mode::ArrayArgument;
        }
        self.mode
    }

    /// Calls a function on arguments that have been evaluated.
    pub(in crate::formula) fn apply(
        &mut self,
        function: &'static Function,
        mut operands: Vec<Operand>,
    ) -> Calculated<Operand> {
        check_count(function, operands.len())?;
        self.is_volatile |= matches!(function.reads, Reads::Clock | Reads::Chance);
        self.record_uses(function, &operands);

        let mut arrays = Vec::new();
        for (position, operand) in operands.iter_mut().enumerate() {
            if function.parameters.at(position).is_list() {
                continue;
            }
            if function.is_from_toolpak && operand.reference().is_ok_and(|one| !one.is_one_cell()) {
                let cause = format!("a range where {} takes only one value", function.name);
                return Err(Halt::stale(cause));
            }

            *operand = self.values_in_mode(self.mode, operand.clone())?;
            if let Operand::Array(array) = operand {
                arrays.push((position, array.clone()));
            }
        }
        if arrays.is_empty() {
            return self.apply_once(function, &mut operands);
        }
        if function.reads == Reads::AnyCell {
            return Err(Halt::stale(format!(
                "an array of ranges from {}",
                function.name
            )));
        }

        let elements: Vec<&Array> = arrays.iter().map(|(_, array)| &**array).collect();
        let results = Array::combine(&elements, |values| {
            for ((position, _), &value) in arrays.iter().zip(values) {
                operands[*position] = value.clone().into();
            }

            // An array cannot hold arrays, so each call contributes only its first value.
            let result = self.apply_once(function, &mut operands)?;
            self.first_value(&result)
        });
        results.map(Operand::from)
    }

    fn apply_once(
        &mut self,
        function: &'static Function,
        operands: &mut [Operand],
    ) -> Calculated<Operand> {
        for (position, operand) in operands.iter_mut().enumerate() {
            self.convert(function, position, operand)?;
        }

        // Many formulas of a column often make the very same call, such as `SUM(A:A)`.
        let Some(key) = CallKey::if_worth_keeping(function, operands) else {
            return self.run(function, operands);
        };
        if let Some(known) = self.ranges.result_of(&key) {
            return Ok(known.clone());
        }

        let result = catch_error(self.run(function, operands))?;
        self.ranges.keep_result(key, result.clone());
        Ok(result)
    }

    fn convert(
        &self,
        function: &Function,
        position: usize,
        operand: &mut Operand,
    ) -> Calculated<()> {
        let parameter = function.parameters.at(position);
        let wants_number = matches!(parameter, Parameter::Number | Parameter::Date);

        match operand {
            Operand::Omitted
                if function.is_from_toolpak && function.parameters.is_required(position) =>
            {
                return Err(ErrorCode::NotAvailable.into());
            }
            Operand::Scalar(Scalar::Boolean(_)) if wants_number && function.is_from_toolpak => {
                return Err(ErrorCode::Value.into());
            }
            Operand::Scalar(value) if wants_number => {
                *value = Scalar::Number(value.to_number(self.epoch)?);
            }
            Operand::Scalar(value) if parameter == Parameter::Text => {
                *value = Scalar::Text(value.to_text()?);
            }
            Operand::Scalar(value) if parameter == Parameter::Boolean => {
                *value = Scalar::Boolean(value.to_boolean()?);
            }
            _ => {}
        }
        Ok(())
    }

    fn run(&mut self, function: &'static Function, operands: &[Operand]) -> Calculated<Operand> {
        match function.calculator {
            Calculator::Own(calculate) => calculate(self, &Arguments(operands)),
            Calculator::Library => self.call_library(function, operands),
            Calculator::Adapted(adapter) => adapter(LibraryCall {
                evaluator: self,
                function,
                operands: operands.to_vec(),
            }),
            Calculator::Lazy(_) | Calculator::Nobody => Err(function.not_calculated()),
        }
    }

    pub(in crate::formula) fn call_library(
        &mut self,
        function: &'static Function,
        operands: &[Operand],
    ) -> Calculated<Operand> {
        let mut library = std::mem::take(&mut self.library);
        let result = library.call(self, function, operands);

        self.library = library;
        result
    }

    fn record_uses(&mut self, function: &Function, operands: &[Operand]) {
        if self.uses.is_none() {
            return;
        }

        for (position, operand) in operands.iter().enumerate() {
            let kind = match function.parameters.at(position) {
                Parameter::Numbers => UseKind::Numbers,
                Parameter::Keys => UseKind::Search,
                _ => continue,
            };

            for &reference in operand.references().unwrap_or_default() {
                self.record_use(function.name, reference, kind);
            }
        }
    }

    pub(super) fn record_use(
        &mut self,
        function: &'static str,
        reference: Reference,
        kind: UseKind,
    ) {
        if let Some(uses) = &mut self.uses
            && !self.scope.is_linked(reference)
        {
            uses.push(Use {
                function,
                reference,
                kind,
            });
        }
    }
}

fn check_count(function: &Function, count: usize) -> Calculated<()> {
    match function.parameters.check_count(count) {
        Ok(()) => Ok(()),
        Err(_) => Err(Halt::stale(format!(
            "a wrong number of arguments for {}",
            function.name
        ))),
    }
}
