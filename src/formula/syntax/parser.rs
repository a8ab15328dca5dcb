//! Reads a formula by recursive descent. The scanner in `tokens.rs` reads the references.

use smol_str::StrExt;

use super::{
    ANCHORARRAY, Call, Comparison, Expr, Join, Kind, Link, LinkTarget, Operator, Qualifier, SINGLE,
    UnaryOperator,
};
use crate::base::{Error, Result};
use crate::formula::tokens::{self, Scanner, Target, Token};
use crate::formula::values::{ErrorCode, Scalar};

/// Excel allows 64 levels of function calls. This limit also counts brackets and signs.
const MOST_NESTING_LEVELS: usize = 100;

/// Parses the text that follows a formula's `=`. An error points into that text.
pub(in crate::formula) fn parse(formula: &str) -> Result<Expr> {
    let mut parser = Parser {
        formula,
        scanner: Scanner::new(formula),
        position: 0,
        depth: 0,
    };

    let expression = parser.union()?;
    parser.skip_spaces();
    if !parser.rest().is_empty() {
        return Err(parser.expected("an operator"));
    }
    Ok(expression)
}

pub(super) struct Parser<'a> {
    formula: &'a str,
    scanner: Scanner<'a>,
    pub(super) position: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    /// Reads one expression, or several references with commas between them.
    fn union(&mut self) -> Result<Expr> {
        let first = self.expression()?;
        self.skip_spaces();
        if !may_be_reference(&first) || !self.rest().starts_with(',') {
            return Ok(first);
        }

        let mut references = vec![first];
        while self.take(',') {
            references.push(self.expression()?);
        }
        self.joined(Join::Union, references)
    }

    fn expression(&mut self) -> Result<Expr> {
        self.operators_above(0)
    }

    /// Reads operands with the operators between them that bind more tightly than `weakest`.
    fn operators_above(&mut self, weakest: u8) -> Result<Expr> {
        let first = self.percentage()?;

        let mut rest = Vec::new();
        while let Some((operator, length)) = self.next_operator()
            && precedence(operator) > weakest
        {
            self.position += length;
            rest.push((operator, self.operators_above(precedence(operator))?));
        }

        if rest.is_empty() {
            return Ok(first);
        }
        let start = first.span.start;
        Ok(self.finish(start, Kind::Operators(Box::new(first), rest)))
    }

    /// Returns the operator that comes next and its length, without taking the operator.
    fn next_operator(&mut self) -> Option<(Operator, usize)> {
        self.skip_spaces();

        let operator = match self.rest().bytes().next()? {
            b'^' => Operator::Power,
            b'*' => Operator::Multiply,
            b'/' => Operator::Divide,
            b'+' => Operator::Add,
            b'-' => Operator::Subtract,
            b'&' => Operator::Concatenate,
            _ => {
                let (comparison, after) = Comparison::split_from(self.rest())?;
                let length = self.rest().len() - after.len();
                return Some((Operator::Compare(comparison), length));
            }
        };
        Some((operator, 1))
    }

    fn percentage(&mut self) -> Result<Expr> {
        let depth = self.depth;
        let mut operand = self.signed()?;

        while self.take('%') {
            self.go_deeper()?;
            let start = operand.span.start;
            let percent = Kind::Unary(UnaryOperator::Percent, Box::new(operand));
            operand = self.finish(start, percent);
        }

        self.depth = depth;
        Ok(operand)
    }

    /// A sign binds more tightly than `^`, so `-2^2` is 4.
    fn signed(&mut self) -> Result<Expr> {
        self.go_deeper()?;
        self.skip_spaces();
        let start = self.position;

        let kind = if self.take('-') {
            Kind::Unary(UnaryOperator::Minus, Box::new(self.signed()?))
        } else if self.take('+') {
            Kind::Unary(UnaryOperator::Plus, Box::new(self.signed()?))
        } else if self.take('@') {
            Kind::Call(Call {
                name: SINGLE.into(),
                name_span: start..start + 1,
                has_prefix: false,
                arguments: [self.signed()?].into(),
            })
        } else {
            return self.intersection();
        };
        Ok(self.finish(start, kind))
    }

    /// [`Self::percentage`] restores the depth when it has read its whole operand.
    fn go_deeper(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MOST_NESTING_LEVELS {
            let message =
                format!("the formula is nested more than {MOST_NESTING_LEVELS} levels deep");
            return Err(self.error(&message));
        }
        Ok(())
    }

    fn intersection(&mut self) -> Result<Expr> {
        let first = self.range()?;
        if !may_be_reference(&first) || !self.is_at_space_before_reference() {
            return Ok(first);
        }

        let mut references = vec![first];
        while self.is_at_space_before_reference() {
            references.push(self.range()?);
        }
        self.joined(Join::Intersection, references)
    }

    fn is_at_space_before_reference(&self) -> bool {
        let start = self.position_after_spaces();
        let starts_reference = |first: char| first.is_alphanumeric() || "$'(_[".contains(first);

        start > self.position && self.formula[start..].starts_with(starts_reference)
    }

    fn range(&mut self) -> Result<Expr> {
        let first = self.primary_with_suffixes()?;
        if !self.take(':') {
            return Ok(first);
        }

        let mut references = vec![first, self.primary_with_suffixes()?];
        while self.take(':') {
            references.push(self.primary_with_suffixes()?);
        }
        self.joined(Join::Range, references)
    }

    fn joined(&self, join: Join, references: Vec<Expr>) -> Result<Expr> {
        if let Some(other) = references.iter().find(|one| !may_be_reference(one)) {
            let message = match join {
                Join::Range => "a colon must stand between two references",
                Join::Intersection => "an operator is missing here",
                Join::Union => "a comma outside a function must stand between two references",
            };
            return Err(unreadable(message).at(other.span.clone()));
        }

        let start = references[0].span.start;
        Ok(self.finish(start, Kind::Joined(join, references)))
    }

    /// The suffixes are the `#` of a spilled range and the arguments for a returned function.
    fn primary_with_suffixes(&mut self) -> Result<Expr> {
        self.skip_spaces();
        let start = self.position;
        let mut expression = self.primary()?;

        if self.rest().starts_with('#') && may_be_reference(&expression) {
            self.position += 1;
            let call = Call {
                name: ANCHORARRAY.into(),
                name_span: self.position - 1..self.position,
                has_prefix: false,
                arguments: [expression].into(),
            };
            return Ok(self.finish(start, Kind::Call(call)));
        }

        while self.rest().starts_with('(')
            && matches!(expression.kind, Kind::Call(_) | Kind::Invocation(..))
        {
            self.go_deeper()?;
            let arguments = self.arguments()?;
            expression = self.finish(start, Kind::Invocation(Box::new(expression), arguments));
        }
        Ok(expression)
    }

    fn primary(&mut self) -> Result<Expr> {
        let start = self.position;

        if self.take('(') {
            let inner = self.union()?;
            if !self.take(')') {
                return Err(self.expected("an operator or a closing bracket"));
            }
            return Ok(inner);
        }

        let kind = if self.take('{') {
            Kind::Array(self.array()?.into())
        } else if let Some(token) = self.scanner.token_at(start) {
            self.position = token.span.end;
            self.reference_or_call(token)?
        } else if let Some(constant) = self.constant()? {
            Kind::Constant(constant)
        } else {
            return Err(self.expected("a value, a reference or a function"));
        };
        Ok(self.finish(start, kind))
    }

    fn reference_or_call(&mut self, token: Token) -> Result<Kind> {
        if token.is_external() {
            if let Target::Function(_) = token.target {
                self.arguments()?;
            }
            return Ok(Kind::External(self.link(&token).map(Box::new)));
        }

        match token.target {
            Target::Area(area) => Ok(Kind::Area(qualifier(&token), area)),
            Target::Name(name) => {
                self.check_name(name, token.target_start)?;
                Ok(Kind::Name(qualifier(&token), name.into()))
            }
            Target::Table { name, brackets } if brackets.ends_with(']') => Ok(Kind::Table {
                name: name.into(),
                brackets: brackets.into(),
            }),
            Target::Table { .. } => Err(self.expected("a closing ]")),
            Target::Function(name) => {
                self.check_name(name, token.target_start)?;
                let bare_name = tokens::without_prefixes(name);

                Ok(Kind::Call(Call {
                    name: bare_name.to_ascii_uppercase_smolstr(),
                    name_span: token.target_start..token.span.end,
                    has_prefix: bare_name != name,
                    arguments: self.arguments()?.into(),
                }))
            }
            Target::RefError => Ok(Kind::Constant(Scalar::Error(ErrorCode::Ref))),
            Target::Join => {
                self.position = token.target_start;
                Err(self.expected("a value, a reference or a function"))
            }
        }
    }

    fn link(&self, token: &Token) -> Option<Link> {
        let prefix = token.prefix(self.formula).strip_suffix('!')?;
        let unquoted = prefix
            .strip_prefix('\'')
            .and_then(|rest| rest.strip_suffix('\''))
            .unwrap_or(prefix);
        let (number, sheet) = unquoted.strip_prefix('[')?.split_once(']')?;

        let target = match token.target {
            Target::Area(area) => LinkTarget::Area {
                sheet: sheet.replace("''", "'").into(),
                area,
            },
            Target::Name(name) if sheet.is_empty() => LinkTarget::Name(name.into()),
            _ => return None,
        };
        Some(Link {
            workbook: number.parse().ok()?,
            target,
        })
    }

    /// The scanner takes every character outside ASCII as part of a name, even a curly quote.
    fn check_name(&mut self, name: &str, start: usize) -> Result<()> {
        let is_barred = |character: char| {
            !character.is_ascii_alphanumeric()
                && (character.is_whitespace() || "$“”‘’×÷−–≤≥≠（），".contains(character))
        };

        if name.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            self.position = start + name.len();
            return Err(self.expected("an operator"));
        }
        if let Some(offset) = name.find(is_barred) {
            self.position = start + offset;
            return Err(self.expected("a value, a reference or a function"));
        }
        Ok(())
    }

    /// Reads from an opening bracket to its closing bracket.
    fn arguments(&mut self) -> Result<Vec<Expr>> {
        let mut arguments = Vec::new();
        self.take('(');
        if self.take(')') {
            return Ok(arguments);
        }

        loop {
            self.skip_spaces();
            if self.rest().starts_with([',', ')']) {
                arguments.push(self.finish(self.position, Kind::Omitted));
            } else {
                arguments.push(self.expression()?);
            }

            if self.take(')') {
                return Ok(arguments);
            }
            if !self.take(',') {
                return Err(self.expected("a comma or a closing bracket"));
            }
        }
    }

    fn finish(&self, start: usize, kind: Kind) -> Expr {
        Expr {
            kind,
            span: start..self.position,
        }
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.formula[self.position..]
    }

    pub(super) fn skip_spaces(&mut self) {
        self.position = self.position_after_spaces();
    }

    #[inline]
    fn position_after_spaces(&self) -> usize {
        // The parser asks this many times for each operand, and few formulas have any spaces.
        match self.formula.as_bytes().get(self.position) {
            Some(byte) if byte.is_ascii_graphic() => self.position,
            _ => self.formula.len() - self.rest().trim_start().len(),
        }
    }

    /// Takes an ASCII character and the spaces before it, if the character comes next.
    #[inline]
    pub(super) fn take(&mut self, character: char) -> bool {
        let start = self.position_after_spaces();
        if self.formula.as_bytes().get(start) != Some(&(character as u8)) {
            return false;
        }

        self.position = start + 1;
        true
    }

    /// Makes the error for whatever comes next, with a hint for the usual slips.
    pub(super) fn expected(&mut self, what: &str) -> Error {
        self.skip_spaces();
        let Some(found) = self.rest().chars().next() else {
            return self.error(&format!("the formula ends where {what} is expected"));
        };

        let error = self.error(&format!("found {found} where {what} is expected"));
        match found {
            ';' => error.with_hint("separate arguments with commas, and write 1.5 with a point"),
            '“' | '”' | '‘' | '’' | '\'' => {
                error.with_hint("write a text between straight double quotes, as in \"text\"")
            }
            '!' if self.rest().starts_with("!=") => error.with_hint("write <> for \"not equal\""),
            _ => error,
        }
    }

    pub(super) fn error(&self, cause: &str) -> Error {
        unreadable(cause).at(self.position..self.position)
    }
}

fn unreadable(cause: &str) -> Error {
    Error::new(format!("this formula cannot be read: {cause}"))
}

fn precedence(operator: Operator) -> u8 {
    match operator {
        Operator::Compare(_) => 1,
        Operator::Concatenate => 2,
        Operator::Add | Operator::Subtract => 3,
        Operator::Multiply | Operator::Divide => 4,
        Operator::Power => 5,
    }
}

pub(in crate::formula) fn may_be_reference(expression: &Expr) -> bool {
    match expression.kind {
        // A reference to deleted cells has become `#REF!`.
        Kind::Constant(Scalar::Error(ErrorCode::Ref)) => true,
        Kind::Constant(_) | Kind::Array(_) | Kind::Omitted => false,
        Kind::Unary(..) | Kind::Operators(..) => false,
        _ => true,
    }
}

fn qualifier(token: &Token) -> Qualifier {
    let Some(sheets) = &token.sheets else {
        return Qualifier::None;
    };

    let first = sheets.first.as_ref().into();
    match &sheets.last {
        Some(last) => Qualifier::Sheets(Box::new([first, last.as_ref().into()])),
        None if sheets.first.is_empty() => Qualifier::Workbook,
        None => Qualifier::Sheet(first),
    }
}
