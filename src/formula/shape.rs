//! Finds out, without calculating, where a formula has several values in the place of one.
//!
//! Files hold plain formulas and array formulas, and the same text can give different results as
//! each. A typed formula is stored as a plain one only if that makes no difference, or if its
//! ranges are meant to give the cell in the formula's own row or column, as `@A1:A9` is.
//!
//! When in doubt, this file says that there may be several values. That only makes an array
//! formula of one that could have been plain.

use foldhash::HashMap;

use super::functions::{self, Function, Returns};
use super::scope::Site;
use super::syntax::{self, Call, Expr, Kind, LinkTarget, SINGLE};
use super::values::Scalar;
use super::{Place, Reference, Scope};
use crate::base::Span;

/// Names that are nested more deeply than this are taken to give several values.
const MOST_NESTED_NAMES: usize = 8;

#[derive(Default)]
pub(super) struct Shapes {
    /// The ranges that stand where one value is wanted, outside every list argument.
    pub(super) bare_ranges: Vec<(Span, Reference)>,
    /// The ranges that would be bare without their `@`. Each has the span with the `@`, and then
    /// the span without it.
    pub(super) marked_ranges: Vec<(Span, Span)>,
    /// A list argument is a call such as `ROW(1:100)`, which gives one value in a plain formula.
    pub(super) lists_positions: bool,
    /// Some part of the formula must be calculated once for each element of an array.
    pub(super) has_array_part: bool,
    /// The result may have several values, even if each bare range gives only one.
    pub(super) may_spill: bool,
    /// A plain formula may take a cell of a range by the formula's own row or column.
    pub(super) may_intersect: bool,
}

#[derive(Clone, Copy)]
enum Shape {
    One,
    Range(Reference),
    /// A reference whose size is not known.
    Cells,
    /// An array whose size is not known.
    Several,
}

/// What an expression is a part of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    /// Only operators and arguments for one value lie between the expression and the result.
    Result,
    /// The expression is an argument that takes a list.
    List,
    /// The expression is a list argument that even a plain formula calculates as an array.
    ArrayList,
}

struct Walk<'a> {
    scope: &'a Scope<'a>,
    site: Site,
    shapes: Shapes,
    names: HashMap<usize, Shape>,
    name_depth: usize,
}

impl Shapes {
    /// A formula that cannot be read has no shapes.
    pub(super) fn of_stored(stored: &str, place: Place, scope: &Scope) -> Self {
        match syntax::parse(stored) {
            Ok(expression) => Self::of(&expression, place, scope),
            Err(_) => Self::default(),
        }
    }

    pub(super) fn of(expression: &Expr, place: Place, scope: &Scope) -> Self {
        let mut walk = Walk {
            scope,
            site: Site::in_cell(place),
            shapes: Self::default(),
            names: HashMap::default(),
            name_depth: 0,
        };

        walk.shapes.may_spill = walk.has_several_values(expression, Context::Result);
        walk.shapes
    }
}

/// Returns whether a stored formula calculates on arrays in a way that a plain formula cannot.
pub(crate) fn needs_arrays(formula: &str, place: Place, scope: &Scope) -> bool {
    Shapes::of_stored(formula, place, scope).has_array_part
}

impl Walk<'_> {
    /// Looks at an expression that stands where one value is wanted.
    fn has_several_values(&mut self, expression: &Expr, context: Context) -> bool {
        let shape = self.shape(expression, context);
        let is_reference = matches!(shape, Shape::Range(_) | Shape::Cells);
        self.shapes.may_intersect |= is_reference && context != Context::ArrayList;

        match shape {
            Shape::One => false,
            Shape::Range(reference) if context == Context::Result => {
                self.shapes
                    .bare_ranges
                    .push((expression.span.clone(), reference));
                false
            }
            Shape::Range(_) | Shape::Cells | Shape::Several => {
                self.shapes.has_array_part |= context != Context::ArrayList;
                true
            }
        }
    }

    fn shape(&mut self, expression: &Expr, context: Context) -> Shape {
        match &expression.kind {
            Kind::Constant(_) | Kind::Omitted | Kind::External(None) => Shape::One,
            Kind::External(Some(link)) => match link.target {
                LinkTarget::Area { area, .. } if area.is_one_cell() => Shape::One,
                _ => Shape::Cells,
            },
            Kind::Call(call) if call.name == SINGLE && context == Context::Result => {
                self.note_mark(expression, call);
                Shape::One
            }
            Kind::Area(_, area) if area.is_one_cell() => Shape::One,
            // A copy of the formula may turn `$A$1:A1` into a larger range.
            Kind::Area(..) => match self.scope.fixed_reference(expression, self.site) {
                Some(reference) => Shape::Range(reference),
                None => Shape::One,
            },
            Kind::Table { .. } => self.shape_of_table(expression),
            Kind::Name(qualifier, name) => match self.scope.name(qualifier, name, self.site) {
                Some(position) => self.shape_of_name(position),
                None => self.shape_of_table(expression),
            },
            Kind::Unary(..) | Kind::Operators(..) => {
                self.shape_of_values(expression.children(), context)
            }
            Kind::Call(call) => match functions::find(&call.name) {
                Some(function) => self.shape_of_call(function, call, context),
                None => self.several_from(expression),
            },
            Kind::Array(_) | Kind::Invocation(..) => self.several_from(expression),
            Kind::Joined(..) => {
                self.several_from(expression);
                Shape::Cells
            }
        }
    }

    fn note_mark(&mut self, marked: &Expr, call: &Call) {
        for operand in call.arguments.iter() {
            if let Shape::Range(_) = self.shape(operand, Context::List) {
                let spans = (marked.span.clone(), operand.span.clone());
                self.shapes.marked_ranges.push(spans);
            }
        }
    }

    fn several_from(&mut self, expression: &Expr) -> Shape {
        for child in expression.children() {
            self.shape(child, Context::List);
        }
        Shape::Several
    }

    fn shape_of_values<'e>(
        &mut self,
        values: impl Iterator<Item = &'e Expr>,
        context: Context,
    ) -> Shape {
        let mut shape = Shape::One;

        for value in values {
            if self.has_several_values(value, context) {
                shape = Shape::Several;
            }
        }
        shape
    }

    fn shape_of_table(&self, expression: &Expr) -> Shape {
        let is_of_own_row =
            matches!(&expression.kind, Kind::Table { brackets, .. } if brackets.contains('#'));

        match self.scope.fixed_reference(expression, self.site) {
            // A table with one row of data may get more rows.
            Some(reference) if !(reference.is_one_cell() && is_of_own_row) => {
                Shape::Range(reference)
            }
            _ => Shape::One,
        }
    }

    /// A name is always calculated as an array formula, so only its result matters here.
    fn shape_of_name(&mut self, position: usize) -> Shape {
        if let Some(&known) = self.names.get(&position) {
            return known;
        }
        let Some(formula) = self.scope.name_formula(position) else {
            return Shape::One;
        };
        if self.name_depth >= MOST_NESTED_NAMES {
            return Shape::Cells;
        }

        let outer_site = self.site;
        let outer_shapes = std::mem::take(&mut self.shapes);
        self.site = outer_site.in_name(position);
        self.name_depth += 1;
        let shape = self.shape(&formula, Context::ArrayList);
        self.name_depth -= 1;
        self.site = outer_site;
        self.shapes = outer_shapes;

        self.names.insert(position, shape);
        shape
    }

    fn shape_of_call(&mut self, function: &Function, call: &Call, context: Context) -> Shape {
        // `IF` and its kin only work on arrays in an array formula.
        let mut value_context = context;
        if function.returns == Returns::Argument && context == Context::ArrayList {
            value_context = Context::List;
        }

        let mut is_several = function.returns == Returns::Array;
        let mut lists = Vec::new();
        for (position, argument) in call.arguments.iter().enumerate() {
            if !function.parameters.at(position).is_list() {
                is_several |= self.has_several_values(argument, value_context);
            } else if function.takes_array_at(position) {
                lists.push(self.shape(argument, Context::ArrayList));
            } else {
                lists.push(self.shape(argument, Context::List));
            }
        }

        // Old versions of Excel repeat only simple functions for each element in a plain formula.
        self.shapes.has_array_part |= is_several && !lists.is_empty();

        let has_several_positions = !lists.iter().all(|&list| has_one_position(function, list));
        match function.returns {
            Returns::AsWritten if !is_one_cell(function, &call.arguments, &lists) => Shape::Cells,
            Returns::Positions if has_several_positions => {
                self.shapes.lists_positions |= context == Context::List;
                Shape::Several
            }
            _ if is_several => Shape::Several,
            _ => Shape::One,
        }
    }
}

fn has_one_position(function: &Function, list: Shape) -> bool {
    match (list, function.name) {
        (Shape::One, _) => true,
        (Shape::Range(reference), "ROW") => reference.range.height() == 1,
        (Shape::Range(reference), "COLUMN") => reference.range.width() == 1,
        _ => false,
    }
}

/// Returns whether a call of `INDEX`, `OFFSET`, `AGGREGATE` or `XLOOKUP` is written so that it
/// gives one value.
fn is_one_cell(function: &Function, arguments: &[Expr], lists: &[Shape]) -> bool {
    let written = |position: usize| match arguments.get(position).map(|argument| &argument.kind) {
        None | Some(Kind::Omitted) => Written::Nothing,
        Some(Kind::Constant(Scalar::Number(number))) => Written::Number(*number),
        Some(_) => Written::Formula,
    };
    let size = |list: usize| match lists.get(list) {
        None | Some(Shape::One) => Some((1, 1)),
        Some(Shape::Range(reference)) => Some((reference.range.height(), reference.range.width())),
        Some(Shape::Cells | Shape::Several) => None,
    };

    match function.name {
        "INDEX" => {
            let picks =
                |position| ![Written::Nothing, Written::Number(0.0)].contains(&written(position));
            match size(0) {
                Some((1, 1)) => true,
                Some((1, _)) if arguments.len() == 2 => picks(1),
                Some((1, _)) => picks(2),
                Some((_, 1)) => picks(1),
                _ => picks(1) && picks(2),
            }
        }
        "OFFSET" => {
            let is_one = |position| match written(position) {
                Written::Nothing => size(0) == Some((1, 1)),
                other => other == Written::Number(1.0),
            };
            is_one(3) && is_one(4)
        }
        // From function 14 on, the last argument says which value is wanted, and may be an array.
        "AGGREGATE" => matches!(written(0), Written::Number(..14.0)) || size(1) == Some((1, 1)),
        _ => size(0).is_some() && size(0) == size(1) && size(2) == Some((1, 1)),
    }
}

#[derive(PartialEq)]
enum Written {
    Nothing,
    Number(f64),
    Formula,
}
