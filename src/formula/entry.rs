//! Checks a typed formula, and turns it into the formula that a workbook stores.
//!
//! Whatever Excel would reject is refused here, because Excel calls a file that holds such a
//! formula damaged.

use super::functions::{self, Function};
use super::roles::BareRanges;
use super::scope::Site;
use super::shape::Shapes;
use super::spelling::Rewriter;
use super::syntax::{self, Call, Expr, Join, Kind, Qualifier};
use super::tokens::{self, FUNCTION_VALUE_PREFIX, OPTIONAL_PARAMETER_PREFIX, VARIABLE_PREFIX};
use super::values::Scalar;
use super::{Place, Scope, grammar, is_same_name, sheet_prefix, structured, translate};
use crate::base::phrase::{excerpt, grouped};
use crate::base::{Cell, Error, Offset, Result, bail};
use crate::sheet::{Formula, Text};

const MOST_CHARACTERS: usize = 8192;
const LONGEST_QUOTED_TEXT: usize = 255;

/// A formula that has been typed for one cell, and can be given to other cells too.
pub(crate) struct TypedFormula {
    stored: String,
    place: Place,
    shapes: Shapes,
    pub(crate) unknown_functions: Vec<Text>,
}

impl TypedFormula {
    /// Reads what was typed after the `=`. An error points into that text.
    pub(crate) fn read(typed: &str, place: Place, scope: &Scope) -> Result<Self> {
        if typed.chars().count() >= MOST_CHARACTERS {
            bail!(
                "past the limit of {} characters in a formula",
                grouped(MOST_CHARACTERS)
            );
        }

        // A replaced space moves everything after it, so an error then points at the whole formula.
        let plain = grammar::with_plain_spaces(typed);
        if plain != typed {
            return Self::read(&plain, place, scope).map_err(Error::without_span);
        }

        let mut writer = StoredForm {
            typed,
            scope,
            site: Site::in_cell(place),
            rewriter: Rewriter::new(typed),
            variables: Vec::new(),
            may_name_function: false,
            unknown_functions: Vec::new(),
        };
        let expression = syntax::parse(typed)?;
        writer.write(&expression)?;
        grammar::check(&expression)?;

        let stored = writer.rewriter.finish().trim().to_owned();
        Ok(Self {
            unknown_functions: writer.unknown_functions,
            ..Self::unchecked(&stored, place, scope)
        })
    }

    /// Keeps the text as it is, even if it is no formula at all.
    pub(crate) fn unchecked(stored: &str, place: Place, scope: &Scope) -> Self {
        Self {
            stored: stored.to_owned(),
            place,
            shapes: Shapes::of_stored(stored, place, scope),
            unknown_functions: Vec::new(),
        }
    }

    /// Returns the formula for a cell of the same sheet. Its relative references follow the cell.
    pub(crate) fn for_cell(&self, cell: Cell, ranges: BareRanges, scope: &Scope) -> Formula {
        let text = translate(&self.stored, Offset::between(self.place.cell, cell));
        if self.shapes.bare_ranges.is_empty() && self.shapes.marked_ranges.is_empty() {
            return self.shapes.formula(&text, cell, ranges);
        }

        let place = Place { cell, ..self.place };
        Shapes::of_stored(&text, place, scope).formula(&text, cell, ranges)
    }
}

/// Walks a typed formula in the order of its text, and writes each piece as files spell it.
struct StoredForm<'a> {
    typed: &'a str,
    scope: &'a Scope<'a>,
    site: Site,
    rewriter: Rewriter<'a>,
    /// The names that the surrounding `LET`s and `LAMBDA`s have declared.
    variables: Vec<Text>,
    /// True inside an argument that may pass a function by its name, as `BYROW(A1:B9,SUM)` does.
    may_name_function: bool,
    unknown_functions: Vec<Text>,
}

impl StoredForm<'_> {
    fn write(&mut self, expression: &Expr) -> Result<()> {
        let span = expression.span.clone();

        let stored = match &expression.kind {
            Kind::Call(call) => return self.write_call(expression, call),
            Kind::Area(qualifier, area) => self
                .prefix(qualifier)
                .map(|prefix| format!("{prefix}{area}")),
            Kind::Name(qualifier, name) => self.stored_name(qualifier, name),
            Kind::Table { name, brackets } => self.stored_table(name, brackets),
            Kind::External(_) => Err(Error::new("cellsh cannot refer to another workbook")),
            _ => {
                self.check(expression).map_err(|error| error.at(span))?;
                return expression
                    .children()
                    .try_for_each(|child| self.write(child));
            }
        };

        let stored = stored.map_err(|error| error.at(span.clone()))?;
        self.rewriter.replace(span, &stored);
        Ok(())
    }

    fn check(&self, expression: &Expr) -> Result<()> {
        match &expression.kind {
            Kind::Constant(value) => check_constant(value),
            Kind::Array(array) => array.values().try_for_each(check_constant),
            Kind::Joined(Join::Intersection, operands) => operands
                .iter()
                .try_for_each(|operand| self.check_intersected(operand)),
            _ => Ok(()),
        }
    }

    /// A space between two references intersects them, but next to an unknown word it is a slip.
    fn check_intersected(&self, operand: &Expr) -> Result<()> {
        let Kind::Name(qualifier, name) = &operand.kind else {
            return Ok(());
        };
        if self.is_known_name(qualifier, name) {
            return Ok(());
        }

        match functions::find(&name.to_ascii_uppercase()) {
            Some(function) => bail!("remove the space between {} and its bracket", function.name),
            None => bail!(
                "an operator or a comma is missing next to {}",
                excerpt(name)
            ),
        }
    }

    fn is_variable(&self, name: &str) -> bool {
        let mut variables = self.variables.iter();
        variables.any(|variable| is_same_name(variable, tokens::without_prefixes(name)))
    }

    fn is_known_name(&self, qualifier: &Qualifier, name: &str) -> bool {
        self.is_variable(name)
            || self.scope.name(qualifier, name, self.site).is_some()
            || self.scope.definitions.table(name).is_some()
    }

    /// Spells each sheet's name as the workbook does.
    fn prefix(&self, qualifier: &Qualifier) -> Result<String> {
        let names = self.scope.sheets.all();
        let real_name = |typed: &Text| match self.scope.sheets.position(typed) {
            Some(position) => Ok(names[position].as_str()),
            None => Err(Error::new(format!("there is no sheet {}", excerpt(typed)))
                .suggesting(typed, names.iter().map(Text::as_str))),
        };

        Ok(match qualifier {
            Qualifier::None => String::new(),
            Qualifier::Workbook => "[0]!".to_owned(),
            Qualifier::Sheet(name) => sheet_prefix(real_name(name)?),
            Qualifier::Sheets(ends) => {
                let first = sheet_prefix(real_name(&ends[0])?);
                let last = sheet_prefix(real_name(&ends[1])?);

                if first.starts_with('\'') || last.starts_with('\'') {
                    sheet_prefix(&format!(
                        "{}:{}",
                        real_name(&ends[0])?,
                        real_name(&ends[1])?
                    ))
                } else {
                    format!("{}:{last}", first.trim_end_matches('!'))
                }
            }
        })
    }

    fn stored_name(&self, qualifier: &Qualifier, name: &str) -> Result<String> {
        if *qualifier == Qualifier::None && self.is_variable(name) {
            return Ok(format!(
                "{VARIABLE_PREFIX}{}",
                tokens::without_prefixes(name)
            ));
        }
        if self.may_name_function
            && !self.is_known_name(qualifier, name)
            && let Some(passed) = functions::find(&name.to_ascii_uppercase())
        {
            return Ok(format!("{FUNCTION_VALUE_PREFIX}{}", passed.name));
        }
        Ok(self.prefix(qualifier)? + name)
    }

    fn stored_table(&self, name: &str, brackets: &str) -> Result<String> {
        let Some(table) = self.scope.table(name, self.site.place) else {
            if name.is_empty() {
                bail!(
                    "{brackets} needs the name of its table, because this cell is not in a table"
                );
            }
            bail!("there is no table {}", excerpt(name));
        };

        let brackets = structured::stored_brackets(brackets);
        for item in structured::items(&brackets) {
            if item.is_column && table.position_of(&item.text).is_none() {
                let message = format!("{} has no column {}", table.name, excerpt(&item.text));
                let columns = table.columns.iter().map(|column| column.name.as_str());
                return Err(Error::new(message).suggesting(&item.text, columns));
            }
        }
        Ok(format!(
            "{}{}",
            table.name,
            structured::keeping_outer_spaces(&brackets)
        ))
    }

    fn write_call(&mut self, expression: &Expr, call: &Call) -> Result<()> {
        let Some(function) = functions::find(&call.name) else {
            self.write_other_name(call);
            return call
                .arguments
                .iter()
                .try_for_each(|argument| self.write(argument));
        };

        let stored_name = format!("{}{}", function.prefix, function.name);
        let span = call.name_span.clone();
        match &self.typed[span.clone()] {
            "@" => {
                self.rewriter.replace(span, &format!("{stored_name}("));
                self.write(&call.arguments[0])?;
                self.rewriter.insert(expression.span.end, ")");
            }
            "#" => {
                self.rewriter
                    .insert(expression.span.start, &format!("{stored_name}("));
                self.write(&call.arguments[0])?;
                self.rewriter.replace(span, ")");
            }
            _ => {
                if let Err(fault) = function.parameters.check_count(call.arguments.len()) {
                    return Err(Error::new(format!("{} {fault}", function.name)).at(span));
                }
                self.rewriter.replace(span, &stored_name);

                let outer_variables = self.variables.len();
                self.write_arguments(function, &call.arguments)?;
                self.variables.truncate(outer_variables);
            }
        }
        Ok(())
    }

    /// Writes the name of a called variable, of a called defined name, or of an unknown function.
    fn write_other_name(&mut self, call: &Call) {
        let written = &self.typed[call.name_span.clone()];

        let stored = if self.is_variable(written) {
            format!("{VARIABLE_PREFIX}{}", tokens::without_prefixes(written))
        } else if self.is_known_name(&Qualifier::None, written) {
            written.to_owned()
        } else {
            self.unknown_functions.push(call.name.clone());
            let prefix = &written[..written.len() - call.name.len()];
            format!("{prefix}{}", call.name)
        };
        self.rewriter.replace(call.name_span.clone(), &stored);
    }

    fn write_arguments(&mut self, function: &Function, arguments: &[Expr]) -> Result<()> {
        let Some((last, others)) = arguments.split_last() else {
            return Ok(());
        };

        match function.name {
            "LAMBDA" => {
                for parameter in others {
                    let name = self.write_parameter(parameter, function)?;
                    self.variables.push(name);
                }
            }
            // A name of `LET` is not yet known in its own value.
            "LET" => {
                for pair in others.chunks_exact(2) {
                    let name = self.write_parameter(&pair[0], function)?;
                    self.write(&pair[1])?;
                    self.variables.push(name);
                }
            }
            _ => {
                for (position, argument) in others.iter().enumerate() {
                    self.write_argument(
                        argument,
                        function.takes_function_at(position, arguments.len()),
                    )?;
                }
            }
        }
        self.write_argument(
            last,
            function.takes_function_at(others.len(), arguments.len()),
        )
    }

    fn write_argument(&mut self, argument: &Expr, is_for_function: bool) -> Result<()> {
        // `GROUPBY` also takes several functions, as in `HSTACK(SUM,AVERAGE)`.
        let outer = self.may_name_function;
        self.may_name_function |=
            is_for_function && !matches!(&argument.kind, Kind::Call(call) if call.name == "LAMBDA");

        let written = self.write(argument);
        self.may_name_function = outer;
        written
    }

    /// Returns the name that the parameter declares.
    fn write_parameter(&mut self, parameter: &Expr, function: &Function) -> Result<Text> {
        let Some(name) = parameter.as_parameter() else {
            let message = format!("{} needs a name here, such as x or total", function.name);
            return Err(Error::new(message).at(parameter.span.clone()));
        };

        let prefix = match parameter.kind {
            Kind::Table { .. } => OPTIONAL_PARAMETER_PREFIX,
            _ => VARIABLE_PREFIX,
        };
        self.rewriter
            .replace(parameter.span.clone(), &format!("{prefix}{name}"));
        Ok(name.into())
    }
}

fn check_constant(value: &Scalar) -> Result<()> {
    match value {
        Scalar::Text(text) if text.encode_utf16().count() > LONGEST_QUOTED_TEXT => {
            let message = format!(
                "a quoted text in a formula may have at most {LONGEST_QUOTED_TEXT} characters"
            );
            Err(Error::new(message)
                .with_hint("join shorter texts with &, or put the text in a cell"))
        }
        _ => Ok(()),
    }
}
