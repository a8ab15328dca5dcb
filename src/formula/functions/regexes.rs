//! `REGEXTEST`, `REGEXEXTRACT` and `REGEXREPLACE`.
//!
//! Excel's patterns are those of PCRE2. A pattern that the crate used here cannot run, or would
//! read differently, makes the formula stale.

use std::rc::Rc;

use fancy_regex::{Regex, RegexBuilder};
use foldhash::HashMap;

use crate::base::interrupt;
use crate::base::phrase::excerpt;
use crate::base::template::{Groups, Template};
use crate::formula::evaluator::{Arguments, Evaluator, Operand};
use crate::formula::values::{Array, Calculated, ErrorCode, Halt, Scalar};

const MOST_KEPT_PATTERNS: usize = 64;

/// The patterns that formulas have used. Compiling one takes much longer than running it.
#[derive(Default)]
pub(in crate::formula) struct Patterns(HashMap<(crate::sheet::Text, bool), Rc<Regex>>);

pub(super) fn regextest(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let pattern = pattern_in(evaluator, arguments, 2)?;
    Ok((!matches(&pattern, arguments, 1)?.is_empty()).into())
}

pub(super) fn regexextract(
    evaluator: &mut Evaluator,
    arguments: &Arguments,
) -> Calculated<Operand> {
    const ALL_MATCHES: i64 = 1;
    const GROUPS: i64 = 2;

    let pattern = pattern_in(evaluator, arguments, 3)?;
    let mode = arguments.integer(2);
    if !(0..=GROUPS).contains(&mode) {
        return Err(ErrorCode::Value.into());
    }

    let most = if mode == ALL_MATCHES { usize::MAX } else { 1 };
    let found = matches(&pattern, arguments, most)?;
    let first = found.first().ok_or(ErrorCode::NotAvailable)?;
    let spans = match mode {
        GROUPS if first.len() == 1 => return Err(ErrorCode::Value.into()),
        GROUPS => first[1..].to_vec(),
        _ => found.iter().map(|groups| groups[0].clone()).collect(),
    };

    let text = arguments.text(0);
    let pieces = spans
        .into_iter()
        .map(|span| Scalar::text(&text[span.unwrap_or_default()]));
    Ok(Array::new(pieces.len(), pieces.collect()).into())
}

pub(super) fn regexreplace(
    evaluator: &mut Evaluator,
    arguments: &Arguments,
) -> Calculated<Operand> {
    let pattern = pattern_in(evaluator, arguments, 4)?;
    if arguments.text(2).contains('\\') {
        return Err(Halt::stale(
            "a backslash in the replacement of REGEXREPLACE",
        ));
    }

    let names = Vec::from_iter(pattern.capture_names());
    let template = Template::read(arguments.text(2), &names).map_err(|_| ErrorCode::Value)?;

    // The fourth argument picks one match, and counts from the end if it is negative.
    let mut found = matches(&pattern, arguments, usize::MAX)?;
    let occurrence = arguments.integer(3);
    if occurrence < 0 {
        found.reverse();
    }
    if let Some(skipped) = (occurrence.unsigned_abs() as usize).checked_sub(1) {
        found = found.into_iter().skip(skipped).take(1).collect();
    }
    Ok(Scalar::text(&template.replace(arguments.text(0), found)).into())
}

/// The argument at `case_position` is 1 if letter case is to be ignored.
fn pattern_in(
    evaluator: &mut Evaluator,
    arguments: &Arguments,
    case_position: usize,
) -> Calculated<Rc<Regex>> {
    let written = arguments.text(1);
    let ignores_case = match arguments.integer(case_position) {
        0 => false,
        1 => true,
        _ => return Err(ErrorCode::Value.into()),
    };

    // In PCRE2, `$` also matches before a line break that ends the text.
    if is_read_differently(written) || (written.contains('$') && arguments.text(0).ends_with('\n'))
    {
        return Err(cannot_run(written));
    }

    let kept = &mut evaluator.patterns.0;
    let key = (written.into(), ignores_case);
    if let Some(pattern) = kept.get(&key) {
        return Ok(pattern.clone());
    }

    let built = RegexBuilder::new(written)
        .case_insensitive(ignores_case)
        .build();
    let pattern = Rc::new(built.map_err(|_| cannot_run(written))?);
    if kept.len() >= MOST_KEPT_PATTERNS {
        kept.clear();
    }
    kept.insert(key, pattern.clone());
    Ok(pattern)
}

/// Here a class may hold classes and operations on them, and a few escapes have other meanings.
fn is_read_differently(pattern: &str) -> bool {
    let mut is_in_class = false;
    let mut characters = pattern.chars().peekable();

    while let Some(character) = characters.next() {
        match (character, characters.peek()) {
            ('\\', Some('h' | 'H' | 'v' | '<' | '>')) => return true,
            ('\\', _) => _ = characters.next(),
            ('[', Some(':')) if is_in_class => _ = characters.find(|&next| next == ']'),
            ('[', _) if is_in_class => return true,
            ('&' | '-' | '~', Some(&next)) if is_in_class && next == character => return true,
            ('[', _) => is_in_class = true,
            (']', _) => is_in_class = false,
            _ => {}
        }
    }
    false
}

/// Returns the first matches in the call's text.
fn matches(pattern: &Regex, arguments: &Arguments, most: usize) -> Calculated<Vec<Groups>> {
    let mut found = Vec::new();

    for captures in pattern.captures_iter(arguments.text(0)).take(most) {
        interrupt::check()?;

        let captures = captures.map_err(|_| cannot_run(arguments.text(1)))?;
        found.push(captures.iter().map(|group| Some(group?.range())).collect());
    }
    Ok(found)
}

fn cannot_run(pattern: &str) -> Halt {
    let pattern = excerpt(pattern);
    Halt::stale(format!(
        "the regular expression {pattern}, which cellsh cannot run as Excel does"
    ))
}
