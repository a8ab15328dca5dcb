//! The rules of Excel's grammar that the parser does not need. Excel repairs a file whose formula
//! breaks one of them, so a typed formula must keep them all.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::functions;
use super::structured::{self, Item};
use super::syntax::{self, Call, Expr, Kind};
use super::{is_same_name, tokens};
use crate::base::phrase::excerpt;
use crate::base::{Error, Result, bail};

const MOST_NESTED_FUNCTIONS: usize = 64;
const KEYWORDS: [&str; 5] = ["#All", "#Data", "#Headers", "#Totals", "#This Row"];
const FUNCTIONS_THAT_RETURN_REFERENCES: [&str; 15] = [
    "ANCHORARRAY",
    "CHOOSE",
    "DROP",
    "IF",
    "IFS",
    "INDEX",
    "INDIRECT",
    "LAMBDA",
    "LET",
    "OFFSET",
    "SINGLE",
    "SWITCH",
    "TAKE",
    "TRIMRANGE",
    "XLOOKUP",
];

/// Replaces the no-break spaces and the like that come with a formula from a web page. Quoted texts
/// and the names of sheets and columns stay as they are.
pub(super) fn with_plain_spaces(formula: &str) -> Cow<'_, str> {
    static QUOTED_OR_SPACE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"("[^"]*"|'[^']*'|\[[^\]]*\])|[\s\x{200B}\x{FEFF}--[ \r\n]]"#)
            .expect("the pattern is valid")
    });

    if formula
        .bytes()
        .all(|byte| byte.is_ascii_graphic() || byte == b' ')
    {
        return formula.into();
    }
    QUOTED_OR_SPACE.replace_all(formula, |found: &Captures| {
        found
            .get(1)
            .map_or(" ", |quoted| quoted.as_str())
            .to_owned()
    })
}

/// An error points into the formula's text.
pub(super) fn check(expression: &Expr) -> Result<()> {
    check_nested(expression, 0)
}

fn check_nested(expression: &Expr, mut depth: usize) -> Result<()> {
    let blame = |error: Error| error.at(expression.span.clone());

    match &expression.kind {
        Kind::Call(call) => {
            depth += 1;
            if depth > MOST_NESTED_FUNCTIONS {
                let message = format!(
                    "past the limit of {MOST_NESTED_FUNCTIONS} functions inside each other"
                );
                return Err(Error::new(message).at(call.name_span.clone()));
            }
            check_references(call)?;
            check_parameters(call)?;
        }
        Kind::Name(_, name) => check_name(tokens::without_prefixes(name)).map_err(blame)?,
        Kind::Table { brackets, .. } => check_brackets(brackets).map_err(blame)?,
        _ => {}
    }

    expression
        .children()
        .try_for_each(|child| check_nested(child, depth))
}

fn check_references(call: &Call) -> Result<()> {
    for (position, argument) in call.arguments.iter().enumerate() {
        if !needs_reference(&call.name, position) || may_give_reference(argument) {
            continue;
        }

        let message = format!(
            "{} needs a range of cells here, and not a calculated value",
            call.name
        );
        let mut error = Error::new(message).at(argument.span.clone());
        if call.name.contains("IF") {
            error = error.with_hint("SUMPRODUCT takes calculated conditions, as in SUMPRODUCT((YEAR(B2:B9)=2026)*A2:A9)");
        }
        return Err(error);
    }
    Ok(())
}

fn needs_reference(function: &str, position: usize) -> bool {
    match function {
        "SUMIF" | "AVERAGEIF" | "COUNTIF" | "COUNTIFS" => position.is_multiple_of(2),
        "SUMIFS" | "AVERAGEIFS" | "MINIFS" | "MAXIFS" => position == 0 || position % 2 == 1,
        "SUBTOTAL" => position > 0,
        "RANK" | "RANK.AVG" | "RANK.EQ" | "CELL" => position == 1,
        "OFFSET" | "ROW" | "COLUMN" | "AREAS" | "COUNTBLANK" | "ISFORMULA" | "FORMULATEXT"
        | "PHONETIC" => position == 0,
        "DAVERAGE" | "DCOUNT" | "DCOUNTA" | "DGET" | "DMAX" | "DMIN" | "DPRODUCT" | "DSTDEV"
        | "DSTDEVP" | "DSUM" | "DVAR" | "DVARP" => position == 0,
        _ => false,
    }
}

fn may_give_reference(argument: &Expr) -> bool {
    match &argument.kind {
        Kind::Omitted => true,
        Kind::Call(call) if functions::find(&call.name).is_some() => {
            FUNCTIONS_THAT_RETURN_REFERENCES.contains(&call.name.as_str())
        }
        _ => syntax::may_be_reference(argument),
    }
}

fn check_parameters(call: &Call) -> Result<()> {
    let step = match call.name.as_str() {
        "LET" => 2,
        "LAMBDA" => 1,
        _ => return Ok(()),
    };
    let before_result = call.arguments.len().saturating_sub(1);

    let mut names = Vec::new();
    for parameter in call.arguments[..before_result].iter().step_by(step) {
        let Some(name) = parameter.as_parameter() else {
            continue;
        };

        if names.iter().any(|&earlier| is_same_name(earlier, name)) {
            let message = format!("{} cannot give the name {name} twice", call.name);
            return Err(Error::new(message).at(parameter.span.clone()));
        }
        names.push(name);
    }
    Ok(())
}

fn check_name(name: &str) -> Result<()> {
    let upper = name.to_ascii_uppercase();
    let numbers = upper
        .strip_prefix('R')
        .and_then(|rest| rest.split_once('C'));
    let is_number = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());

    if name.len() > "RC".len()
        && numbers.is_some_and(|(row, column)| is_number(row) && is_number(column))
    {
        bail!("{name} cannot be a name, because Excel reads it as a row and a column");
    }
    Ok(())
}

fn check_brackets(typed: &str) -> Result<()> {
    let brackets = structured::stored_brackets(typed);
    let mut items = structured::items(&brackets);
    items.retain(|item| !item.text.is_empty());

    let (keywords, columns) =
        items.split_at(items.iter().take_while(|item| !item.is_column).count());
    if let Some(late) = columns.iter().find(|item| !item.is_column) {
        bail!("{} must stand before the columns", late.text);
    }
    check_keywords(keywords)?;

    match columns {
        [] | [_] => Ok(()),
        [first, last] if brackets[first.span.end..last.span.start].contains(':') => Ok(()),
        _ => {
            bail!("a table's reference takes one column, or a run of columns such as [[Jan]:[Mar]]")
        }
    }
}

fn check_keywords(items: &[Item]) -> Result<()> {
    let mut keywords = Vec::new();

    for item in items {
        let Some(keyword) = KEYWORDS
            .iter()
            .find(|keyword| keyword.eq_ignore_ascii_case(&item.text))
        else {
            let message = format!("a table has no part {}", excerpt(&item.text));
            return Err(
                Error::new(message).with_hint(format!("the parts are {}", KEYWORDS.join(", ")))
            );
        };
        keywords.push(*keyword);
    }

    match keywords[..] {
        [] | [_] | ["#Headers", "#Data"] | ["#Data", "#Totals"] => Ok(()),
        _ => bail!(
            "the only parts of a table that combine are [#Headers],[#Data] and [#Data],[#Totals]"
        ),
    }
}
