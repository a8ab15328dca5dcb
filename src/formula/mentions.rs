//! Lists the things outside its own sheet that a formula refers to.

use std::borrow::Cow;

use super::tokens::{self, Target, VARIABLE_PREFIX};

#[derive(PartialEq)]
pub(crate) enum Mention<'a> {
    Sheet(Cow<'a, str>),
    /// A defined name, or a table object's name without brackets.
    Name(&'a str),
    Table,
    OtherWorkbook,
}

pub(crate) fn mentions(formula: &str) -> impl Iterator<Item = Mention<'_>> {
    tokens::tokens(formula).flat_map(|token| {
        if token.is_external() {
            return vec![Mention::OtherWorkbook];
        }

        let mut found = Vec::new();
        if let Some(sheets) = token.sheets {
            let names = [sheets.first].into_iter().chain(sheets.last);
            found.extend(names.filter(|name| !name.is_empty()).map(Mention::Sheet));
        }
        match token.target {
            Target::Name(name) if !name.starts_with(VARIABLE_PREFIX) => {
                found.push(Mention::Name(name))
            }
            Target::Table { .. } => found.push(Mention::Table),
            _ => {}
        }
        found
    })
}
