//! The tree of a formula, and the parser that builds the tree.
//!
//! The parser knows nothing about the workbook or about functions. It reads both the form that
//! people type (`A1#`, `[@Price]`) and the form that files store (`_xlfn.ANCHORARRAY(A1)`).

mod literals;
mod parser;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub(super) use parser::{may_be_reference, parse};

use super::area::Area;
use super::values::{Array, Scalar};
use crate::base::Span;
use crate::sheet::Text;

/// Files write `@A1:A3` as a call of this function.
pub(super) const SINGLE: &str = "SINGLE";
/// Files write `A1#` as a call of this function.
pub(super) const ANCHORARRAY: &str = "ANCHORARRAY";

#[derive(Debug)]
pub(super) struct Expr {
    pub(super) kind: Kind,
    /// The part of the formula's text that this expression was read from.
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) enum Kind {
    Constant(Scalar),
    Array(Rc<Array>),
    /// An argument that was left empty, like the second one in `INDEX(A1:C3,,2)`.
    Omitted,
    Area(Qualifier, Area),
    /// A defined name, a table's name, or a variable of `LET` or `LAMBDA`.
    Name(Qualifier, Text),
    /// A structured reference. The name is empty in `[Price]`.
    Table {
        name: Text,
        brackets: Text,
    },
    /// Anything in another workbook. Only an area and a name have a link.
    External(Option<Box<Link>>),
    Unary(UnaryOperator, Box<Expr>),
    /// Operators that apply from left to right. A list keeps the tree of a long sum shallow.
    Operators(Box<Expr>, Vec<(Operator, Expr)>),
    /// References that are joined by one of the reference operators.
    Joined(Join, Vec<Expr>),
    Call(Call),
    /// A call of the function that an expression returns, as in `LAMBDA(x,x+1)(2)`.
    Invocation(Box<Expr>, Vec<Expr>),
}

#[derive(Debug)]
pub(super) struct Call {
    /// The function's name in upper case, without the prefixes that files add.
    pub(super) name: Text,
    pub(super) name_span: Span,
    pub(super) has_prefix: bool,
    /// A `LAMBDA` shares its arguments with the function value that it returns.
    pub(super) arguments: Rc<[Expr]>,
}

#[derive(Debug)]
pub(super) struct Link {
    /// The number by which the file knows the other workbook.
    pub(super) workbook: usize,
    pub(super) target: LinkTarget,
}

#[derive(Debug)]
pub(super) enum LinkTarget {
    Area { sheet: Text, area: Area },
    Name(Text),
}

/// The sheet or the workbook that stands before the `!` of a reference.
#[derive(Debug, PartialEq)]
pub(super) enum Qualifier {
    None,
    /// `[0]!`, which means this workbook.
    Workbook,
    Sheet(Text),
    /// The first and the last sheet of a run such as `Jan:Mar`.
    Sheets(Box<[Text; 2]>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum UnaryOperator {
    Plus,
    Minus,
    Percent,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Power,
    Multiply,
    Divide,
    Add,
    Subtract,
    Concatenate,
    Compare(Comparison),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Join {
    /// A colon gives the smallest range that contains the references.
    Range,
    /// A space gives the cells that the references have in common.
    Intersection,
    /// A comma gives a list of the references.
    Union,
}

impl Expr {
    /// Returns this expression and all the expressions within it.
    pub(super) fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];

        std::iter::from_fn(move || {
            let part = waiting.pop()?;
            waiting.extend(part.children());
            Some(part)
        })
    }

    /// Returns the expressions directly inside this one, in the order of the text.
    pub(super) fn children(&self) -> impl Iterator<Item = &Self> {
        let mut first = None;
        let mut list: &[Self] = &[];
        let mut operands: &[(Operator, Self)] = &[];

        match &self.kind {
            Kind::Unary(_, operand) => first = Some(&**operand),
            Kind::Operators(left, rest) => {
                first = Some(&**left);
                operands = rest;
            }
            Kind::Joined(_, references) => list = references,
            Kind::Call(call) => list = &call.arguments,
            Kind::Invocation(function, arguments) => {
                first = Some(&**function);
                list = arguments;
            }
            _ => {}
        }

        let operands = operands.iter().map(|(_, operand)| operand);
        first.into_iter().chain(list).chain(operands)
    }

    /// Returns the name that this expression declares if it is a parameter of `LET` or `LAMBDA`.
    /// People write an optional parameter in brackets, which looks like a table's column.
    pub(super) fn as_parameter(&self) -> Option<&str> {
        match &self.kind {
            Kind::Name(Qualifier::None, name) => Some(super::tokens::without_prefixes(name)),
            Kind::Table { name, brackets } if name.is_empty() => {
                brackets.strip_prefix('[')?.strip_suffix(']')
            }
            _ => None,
        }
    }
}

impl Comparison {
    /// Returns the comparison at the start of a text, and the rest of the text.
    pub(super) fn split_from(text: &str) -> Option<(Self, &str)> {
        let (comparison, length) = match text.as_bytes() {
            [b'<', b'>', ..] => (Self::NotEqual, 2),
            [b'<', b'=', ..] => (Self::LessOrEqual, 2),
            [b'>', b'=', ..] => (Self::GreaterOrEqual, 2),
            [b'<', ..] => (Self::Less, 1),
            [b'>', ..] => (Self::Greater, 1),
            [b'=', ..] => (Self::Equal, 1),
            _ => return None,
        };
        Some((comparison, &text[length..]))
    }

    pub(super) fn holds_for(self, ordering: std::cmp::Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::LessOrEqual => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::GreaterOrEqual => ordering.is_ge(),
        }
    }
}
