//! Evaluates areas, names and the operators that join references.

use std::mem;

use super::lambdas::Callable;
use super::{Evaluator, Mode, Operand};
use crate::formula::area::Area;
use crate::formula::syntax::{Expr, Join, Qualifier};
use crate::formula::values::{Calculated, ErrorCode, Halt};
use crate::formula::{Reference, functions, tokens};

impl Evaluator<'_> {
    pub(super) fn area(&self, qualifier: &Qualifier, area: Area) -> Calculated<Operand> {
        let Some(sheets) = self.scope.sheets_of(qualifier, self.site) else {
            return Err(Halt::stale("a reference to a sheet that does not exist"));
        };

        let area = match &self.row {
            Some(row) if self.site.name.is_none() => {
                area.translated(row.offset).ok_or(ErrorCode::Ref)?
            }
            _ => area,
        };

        let range = self.site.range(area);
        if sheets.len() == 1 {
            return Ok(Operand::Reference(Reference::new(sheets.start, range)));
        }
        let references = sheets.map(|sheet| Reference::new(sheet, range));
        Ok(Operand::References(references.collect()))
    }

    pub(super) fn name(&mut self, qualifier: &Qualifier, name: &str) -> Calculated<Operand> {
        if let Some(place) = self.cell_of_column_letter(qualifier, name)? {
            return Ok(Operand::Reference(place.into()));
        }
        if let Some(value) = self.variable_or_defined_name(qualifier, name)? {
            return Ok(value);
        }

        if self.scope.definitions.table(name).is_some() {
            let data = self.scope.table_part(name, "", self.site.place)?;
            return Ok(Operand::Reference(data));
        }
        if let Some(bare) = name.strip_prefix(tokens::FUNCTION_VALUE_PREFIX) {
            let function = functions::find(bare).ok_or_else(|| functions::unknown(bare))?;
            return Ok(Operand::Function(Callable::BuiltIn(function).into()));
        }
        Err(ErrorCode::Name.into())
    }

    pub(super) fn variable_or_defined_name(
        &mut self,
        qualifier: &Qualifier,
        name: &str,
    ) -> Calculated<Option<Operand>> {
        if *qualifier == Qualifier::None
            && let Some(value) = self.variables.get(tokens::without_prefixes(name))
        {
            return Ok(Some(value.clone()));
        }

        match self.scope.name(qualifier, name, self.site) {
            Some(position) => self.defined_name(position).map(Some),
            None => Ok(None),
        }
    }

    /// Excel always evaluates a defined name as an array formula.
    fn defined_name(&mut self, position: usize) -> Calculated<Operand> {
        if let Some(value) = self.name_values.get(&position) {
            return Ok(value.clone());
        }
        let Some(formula) = self.scope.name_formula(position) else {
            return Err(Halt::stale("a name whose formula cellsh cannot read"));
        };

        let outer_site = self.site;
        let outer_variables = mem::take(&mut self.variables);
        self.site = outer_site.in_name(position);
        let result = self.nested(|evaluator| evaluator.evaluate_in(Mode::Array, &formula));
        self.site = outer_site;
        self.variables = outer_variables;

        let value = result?;
        self.name_values.insert(position, value.clone());
        Ok(value)
    }

    pub(super) fn joined(&mut self, join: Join, expressions: &[Expr]) -> Calculated<Operand> {
        let mut references = Vec::new();
        for expression in expressions {
            let operand = self.evaluate(expression)?;
            if join == Join::Intersection && operand.references()?.len() > 1 {
                return Err(Halt::stale("an intersection with a union of ranges"));
            }
            references.extend_from_slice(operand.references()?);
        }

        let mut joined = references[0];
        if references.iter().any(|other| other.sheet != joined.sheet) {
            return Err(ErrorCode::Value.into());
        }
        if join == Join::Union {
            return Ok(Operand::References(references.into()));
        }

        for Reference { range, .. } in references {
            joined.range = match join {
                Join::Intersection => joined.range.overlap(range).ok_or(ErrorCode::Null)?,
                _ => joined.range.including(range.first).including(range.last),
            };
        }
        Ok(Operand::Reference(joined))
    }
}
