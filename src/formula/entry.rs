//! Between a formula as people type and read it, and as a workbook stores it.

use std::ops::RangeInclusive;

use super::inputs::sheets_of;
use super::tokens::{self, Target, Token, is_listed};
use super::{Place, Scope, engine, sheet_prefix};
use crate::base::phrase::{counted, excerpt, grouped};
use crate::base::{Error, Result, bail};

const MOST_CHARACTERS: usize = 8192;

/// The functions that came after Excel 2007, which only work in a file with a prefix.
const NEWER: &str = "BYCOL BYROW CEILING.MATH CHOOSECOLS CHOOSEROWS CONCAT COVARIANCE.P COVARIANCE.S DAYS \
    DROP EXPAND FLOOR.MATH FORECAST.LINEAR FORMULATEXT HSTACK IFNA IFS ISFORMULA ISOWEEKNUM LAMBDA \
    LET MAKEARRAY MAP MAXIFS MINIFS MODE.SNGL NORM.DIST NORM.INV NORM.S.DIST NORM.S.INV NUMBERVALUE \
    PERCENTILE.EXC PERCENTILE.INC QUARTILE.EXC QUARTILE.INC RANDARRAY RANK.AVG RANK.EQ REDUCE SCAN \
    SEQUENCE SORTBY STDEV.P STDEV.S SWITCH TAKE TEXTAFTER TEXTBEFORE TEXTJOIN TEXTSPLIT TOCOL TOROW \
    UNICHAR UNICODE UNIQUE VAR.P VAR.S VSTACK WRAPCOLS WRAPROWS XLOOKUP XMATCH XOR AGGREGATE";

/// How many arguments the common functions take. Excel calls a file with any other count damaged.
const ARGUMENTS: &[(RangeInclusive<usize>, &str)] = &[
    (0..=0, "FALSE NA NOW PI RAND TODAY TRUE"),
    (0..=1, "COLUMN ROW"),
    (
        1..=1,
        "ABS COLUMNS COS COUNTBLANK DAY EXP HOUR INT ISBLANK ISERROR ISNA ISNUMBER ISTEXT LEN LN LOWER MINUTE MONTH NOT ROWS SECOND SIN SQRT TRIM UPPER VALUE YEAR",
    ),
    (1..=2, "INDIRECT LEFT LOG RIGHT TRUNC WEEKDAY"),
    (
        1..=255,
        "AND AVERAGE CONCAT CONCATENATE COUNT COUNTA MAX MEDIAN MIN OR PRODUCT STDEV SUM SUMPRODUCT",
    ),
    (
        2..=2,
        "CEILING COUNTIF EDATE EOMONTH FLOOR IFERROR IFNA LARGE MOD POWER RANDBETWEEN REPT ROUND ROUNDDOWN ROUNDUP SMALL TEXT",
    ),
    (2..=3, "AVERAGEIF FIND IF LOOKUP MATCH RANK SEARCH SUMIF"),
    (2..=4, "INDEX"),
    (2..=255, "CHOOSE COUNTIFS IFS SUBTOTAL"),
    (3..=3, "DATE MID TIME"),
    (3..=4, "HLOOKUP SUBSTITUTE VLOOKUP"),
    (3..=5, "FV OFFSET PMT PV"),
    (3..=6, "XLOOKUP"),
    (3..=255, "AVERAGEIFS SUMIFS TEXTJOIN"),
];

/// With its `=`, and without the prefixes that only files have.
pub(crate) fn as_shown(stored: &str) -> String {
    let bare = tokens::rewrite(stored, |token| match token.target {
        Target::Function(name) | Target::Name(name) if token.sheets.is_none() => {
            Some(tokens::bare(name).to_owned())
        }
        _ => None,
    });
    format!("={}", bare.as_deref().unwrap_or(stored))
}

/// Checks what was typed after the `=`. An error points into that text.
pub(crate) fn as_stored(typed: &str, place: Place, scope: &Scope) -> Result<String> {
    if typed.chars().count() >= MOST_CHARACTERS {
        bail!(
            "past the limit of {} characters in a formula",
            grouped(MOST_CHARACTERS)
        );
    }
    check_syntax(typed)?;

    let mut has_parameters = false;
    for token in tokens::tokens(typed) {
        check(&token, typed, place, scope).map_err(|error| error.at(token.span.clone()))?;
        has_parameters |=
            matches!(token.target, Target::Function(name) if is_listed(name, "LAMBDA LET"));
    }

    let stored = tokens::rewrite(typed, |token| {
        let target = match token.target {
            Target::Area(area) => area.to_string(),
            Target::Function(name) => stored_function(name),
            Target::Name(name) if has_parameters && scope.name(name, place.sheet).is_none() => {
                format!("_xlpm.{}", tokens::bare(name))
            }
            Target::Table { name, brackets } => format!("{name}{}", stored_brackets(brackets)),
            _ => return None,
        };

        let prefix = match &token.sheets {
            Some(sheets) if sheets.last.is_none() => {
                sheet_prefix(scope.sheets[scope.sheet(&sheets.first)?])
            }
            _ => token.prefix(typed).to_owned(),
        };
        Some(prefix + &target)
    });
    Ok(stored.as_deref().unwrap_or(typed).trim().to_owned())
}

/// The engine reads no runs of sheets, so it gets a name of the same length for each.
fn check_syntax(typed: &str) -> Result<()> {
    let readable = tokens::rewrite(typed, |token| {
        token.sheets.as_ref()?.last.as_ref()?;
        Some("_".repeat(token.span.len()))
    });
    engine::check_syntax(readable.as_deref().unwrap_or(typed))
}

fn check(token: &Token, typed: &str, place: Place, scope: &Scope) -> Result<()> {
    if let Some(sheets) = &token.sheets
        && (sheets.is_external || sheets_of(token, place, scope).is_empty())
    {
        let error = Error::new(format!("there is no sheet {}", excerpt(&sheets.first)));
        return Err(error.suggesting(&sheets.first, scope.sheets.iter().copied()));
    }

    match token.target {
        Target::Function(name) => check_arguments(name, &typed[token.span.end..]),
        Target::Table { name, brackets } => check_columns(name, &stored_brackets(brackets), scope),
        _ => Ok(()),
    }
}

fn check_arguments(function: &str, rest: &str) -> Result<()> {
    let Some((allowed, _)) = ARGUMENTS
        .iter()
        .find(|(_, names)| is_listed(function, names))
    else {
        return Ok(());
    };

    let name = function.to_uppercase();
    match tokens::argument_count(rest) {
        count if count < *allowed.start() => bail!(
            "{name} needs at least {}",
            counted(*allowed.start(), "argument")
        ),
        count if count > *allowed.end() => bail!(
            "{name} takes at most {}",
            counted(*allowed.end(), "argument")
        ),
        _ => Ok(()),
    }
}

fn check_columns(table: &str, brackets: &str, scope: &Scope) -> Result<()> {
    let Some(found) = scope.definitions.table(table) else {
        bail!("there is no table {}", excerpt(table));
    };

    for item in tokens::items(brackets) {
        if item.is_column && found.position_of(&item.text).is_none() {
            let error = Error::new(format!(
                "{} has no column {}",
                found.name,
                excerpt(&item.text)
            ));
            return Err(error.suggesting(
                &item.text,
                found.columns.iter().map(|column| column.name.as_str()),
            ));
        }
    }
    Ok(())
}

fn stored_function(typed: &str) -> String {
    let name = tokens::bare(typed).to_uppercase();

    if is_listed(&name, "FILTER SORT") {
        format!("_xlfn._xlws.{name}")
    } else if is_listed(&name, NEWER) || typed.starts_with("_xlfn.") {
        format!("_xlfn.{name}")
    } else {
        name
    }
}

/// Files have no `@` for the formula's own row.
fn stored_brackets(typed: &str) -> String {
    match typed
        .strip_prefix("[@")
        .and_then(|rest| rest.strip_suffix(']'))
    {
        None => typed.to_owned(),
        Some("") => "[#This Row]".to_owned(),
        Some(columns) if columns.starts_with('[') => format!("[[#This Row],{columns}]"),
        Some(column) => format!("[[#This Row],[{column}]]"),
    }
}
