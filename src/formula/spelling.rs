//! Shows a stored formula as people write it, and the tool that rewrites pieces of a formula.

use super::syntax::{self, ANCHORARRAY, Expr, Kind, SINGLE};
use super::tokens::{self, OPTIONAL_PARAMETER_PREFIX, Target};
use crate::base::Span;
use crate::sheet::{Formula, Role};

/// Copies a text, and replaces some pieces on the way. The pieces must come in their order.
pub(super) struct Rewriter<'a> {
    source: &'a str,
    copied: usize,
    text: String,
}

impl<'a> Rewriter<'a> {
    pub(super) fn new(source: &'a str) -> Self {
        Self {
            source,
            copied: 0,
            text: String::new(),
        }
    }

    pub(super) fn replace(&mut self, span: Span, new: &str) {
        self.text += &self.source[self.copied..span.start];
        self.text += new;
        self.copied = span.end;
    }

    pub(super) fn insert(&mut self, position: usize, new: &str) {
        self.replace(position..position, new);
    }

    pub(super) fn finish(self) -> String {
        self.text + &self.source[self.copied..]
    }
}

/// Returns a formula with its `=`, and without the spellings that only files have.
pub(crate) fn as_shown(stored: &str) -> String {
    let mut rewriter = Rewriter::new(stored);
    if let Ok(expression) = syntax::parse(stored) {
        show_operators(&expression, &mut rewriter);
    }
    let with_operators = rewriter.finish();

    let bare = tokens::rewrite(&with_operators, |token| match token.target {
        _ if token.sheets.is_some() => None,
        Target::Name(name) if name.starts_with(OPTIONAL_PARAMETER_PREFIX) => {
            Some(format!("[{}]", tokens::without_prefixes(name)))
        }
        Target::Function(name) | Target::Name(name) => {
            Some(tokens::without_prefixes(name).to_owned())
        }
        _ => None,
    });
    format!("={}", bare.unwrap_or(with_operators))
}

/// Works like [`as_shown`], but puts an array formula of a fixed size in braces, as Excel does.
pub(crate) fn as_shown_with_braces(formula: &Formula) -> String {
    let shown = as_shown(&formula.text);

    if formula.role == Role::Single || formula.role.spills() {
        shown
    } else {
        format!("{{{shown}}}")
    }
}

/// Writes `A1#` and `@A1:A3` in place of the calls that files hold for them.
fn show_operators(expression: &Expr, rewriter: &mut Rewriter) {
    if let Kind::Call(call) = &expression.kind
        && let [operand] = &call.arguments[..]
        && matches!(
            operand.kind,
            Kind::Area(..) | Kind::Name(..) | Kind::Table { .. }
        )
    {
        let written = &rewriter.source[operand.span.clone()];

        match call.name.as_str() {
            SINGLE => rewriter.replace(expression.span.clone(), &format!("@{written}")),
            ANCHORARRAY => rewriter.replace(expression.span.clone(), &format!("{written}#")),
            _ => {}
        }
        return;
    }

    for child in expression.children() {
        show_operators(child, rewriter);
    }
}
