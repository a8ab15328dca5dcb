//! Finds the references and the function calls in a formula. This never fails. Anything else in the
//! text, even nonsense, is skipped and so stays exactly as it is written.

use std::borrow::Cow;

use super::area::Area;
use crate::base::{Span, collation};

pub(super) struct Token<'a> {
    pub(super) span: Span,
    /// Holds the sheets that stand before the token's `!`, if it has one.
    pub(super) sheets: Option<Sheets<'a>>,
    /// The position at which the part after the `!` starts.
    pub(super) target_start: usize,
    pub(super) target: Target<'a>,
}

pub(super) struct Sheets<'a> {
    pub(super) first: Cow<'a, str>,
    /// Holds the last sheet of a run of sheets, such as `Jan:Mar`.
    pub(super) last: Option<Cow<'a, str>>,
    /// True if the sheets are in another workbook.
    pub(super) is_external: bool,
}

#[derive(Debug, PartialEq)]
pub(super) enum Target<'a> {
    Area(Area),
    Name(&'a str),
    /// A structured reference, with a name such as `Items` and brackets such as `[[#This
    /// Row],[Price]]`. Inside the table, the name may be left out.
    Table {
        name: &'a str,
        brackets: &'a str,
    },
    Function(&'a str),
    /// A colon that joins anything but two corners, as in `A1:INDEX(…)`.
    Join,
    /// The error `#REF!`, which stands for a deleted reference.
    RefError,
}

pub(super) const REF_ERROR: &str = "#REF!";
/// Files write this before a name that `LET` or `LAMBDA` declares.
pub(super) const VARIABLE_PREFIX: &str = "_xlpm.";
pub(super) const OPTIONAL_PARAMETER_PREFIX: &str = "_xlop.";
/// Files write this before a function that is passed by its name, as in `BYROW(A1:B9,SUM)`.
pub(super) const FUNCTION_VALUE_PREFIX: &str = "_xleta.";
const FILE_PREFIXES: [&str; 5] = [
    "_xlfn.",
    "_xlws.",
    VARIABLE_PREFIX,
    OPTIONAL_PARAMETER_PREFIX,
    FUNCTION_VALUE_PREFIX,
];
/// A reference may name its own workbook by this number.
const THIS_WORKBOOK: &str = "[0]";

pub(super) fn tokens(formula: &str) -> impl Iterator<Item = Token<'_>> {
    Scanner::new(formula)
}

/// Makes each `HYPERLINK` in a formula give its target in place of its label. Returns `None` if the
/// formula has no link.
pub(crate) fn with_link_targets(formula: &str) -> Option<String> {
    const MARK: &str = "\0";

    let marked = rewrite(formula, |token| match token.target {
        Target::Function(name) if name.eq_ignore_ascii_case("HYPERLINK") => Some(MARK.to_owned()),
        _ => None,
    })?;
    Some(marked.replace(&format!("{MARK}("), "CHOOSE(1,"))
}

/// Replaces each token for which `change` returns a new text. Returns `None` if that changes
/// nothing.
pub(super) fn rewrite(
    formula: &str,
    mut change: impl FnMut(&Token) -> Option<String>,
) -> Option<String> {
    let mut rewritten = String::new();
    let mut done = 0;

    for token in tokens(formula) {
        if let Some(new) = change(&token)
            && new != formula[token.span.clone()]
        {
            rewritten += &formula[done..token.span.start];
            rewritten += &new;
            done = token.span.end;
        }
    }

    if done == 0 {
        return None;
    }
    Some(rewritten + &formula[done..])
}

impl Token<'_> {
    /// Returns the token's sheets and their `!`, as they are written.
    pub(super) fn prefix<'f>(&self, formula: &'f str) -> &'f str {
        &formula[self.span.start..self.target_start]
    }

    pub(super) fn is_external(&self) -> bool {
        self.sheets
            .as_ref()
            .is_some_and(|sheets| sheets.is_external)
    }
}

/// Returns a function's name without the prefixes that files give to newer functions.
pub(super) fn without_prefixes(mut name: &str) -> &str {
    while let Some(rest) = FILE_PREFIXES
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix))
    {
        name = rest;
    }
    name
}

/// Compares the names of sheets, tables or defined names. Letter case does not matter.
pub(crate) fn is_same_name(a: &str, b: &str) -> bool {
    collation::are_same(a, b)
}

/// Returns a sheet's name as a reference starts with it, such as `Order!` or `'Bob''s order'!`.
pub(crate) fn sheet_prefix(name: &str) -> String {
    let is_word = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');

    let is_address = Area::of_cell(name).is_some() || starts_like_r1c1(name);
    let is_truth = name.eq_ignore_ascii_case("true") || name.eq_ignore_ascii_case("false");

    if is_word && !is_address && !is_truth {
        format!("{name}!")
    } else {
        format!("'{}'!", name.replace('\'', "''"))
    }
}

/// Excel also reads addresses such as `R1C1`, `RC` and `C3`. It repairs a file in which a sheet
/// name without quotes only starts with such an address, as `R1_Data` does.
fn starts_like_r1c1(name: &str) -> bool {
    let rest = name.trim_start_matches(['R', 'C', 'r', 'c']);
    let has_letter = rest.len() < name.len();

    has_letter && (rest.is_empty() || rest.starts_with(|next: char| next.is_ascii_digit()))
}

pub(super) struct Scanner<'a> {
    formula: &'a str,
    position: usize,
    /// False if the formula cannot name any sheet. Most formulas name none, and their words then
    /// need not be read twice.
    may_name_sheets: bool,
}

impl<'a> Iterator for Scanner<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        while let Some(first) = self.rest().chars().next() {
            if is_punctuation(first) {
                self.position += 1;
                continue;
            }

            let start = self.position;
            if let Some(token) = self.token() {
                return Some(token);
            }

            if first == '"' {
                self.quoted();
            } else if self.position == start {
                self.position += first.len_utf8();
            }
        }
        None
    }
}

impl<'a> Scanner<'a> {
    pub(super) fn new(formula: &'a str) -> Self {
        Self {
            formula,
            position: 0,
            may_name_sheets: formula.bytes().any(|byte| matches!(byte, b'!' | b'\'')),
        }
    }

    /// Returns the token that starts exactly at this position, if there is one.
    pub(super) fn token_at(&mut self, position: usize) -> Option<Token<'a>> {
        self.position = position;
        self.token()
    }

    fn token(&mut self) -> Option<Token<'a>> {
        let start = self.position;
        let sheets = self.sheets();
        let target_start = self.position;
        let target = self.target()?;

        Some(Token {
            span: start..self.position,
            sheets,
            target_start,
            target,
        })
    }

    #[inline]
    fn rest(&self) -> &'a str {
        &self.formula[self.position..]
    }

    fn advance(&mut self, length: usize) -> &'a str {
        self.position += length;
        &self.formula[self.position - length..self.position]
    }

    #[inline]
    fn skip(&mut self, expected: &str) -> bool {
        let is_next = self.rest().starts_with(expected);
        if is_next {
            self.position += expected.len();
        }
        is_next
    }

    /// Takes a word. The word is empty if none starts here.
    fn word(&mut self) -> &'a str {
        let is_in_word = |byte: &u8| {
            byte.is_ascii_alphanumeric()
                || matches!(byte, b'_' | b'.' | b'$' | b'\\' | b'?' | 0x80..)
        };
        self.advance(self.rest().bytes().take_while(is_in_word).count())
    }

    /// Takes a quoted text, and returns what stands between the quotes. A quote inside the text is
    /// doubled.
    fn quoted(&mut self) -> &'a str {
        let quote = self.advance(1);
        let start = self.position;

        while let Some(length) = self.rest().find(quote) {
            self.position += length + 1;
            if !self.skip(quote) {
                return &self.formula[start..self.position - 1];
            }
        }
        self.advance(self.rest().len())
    }

    /// Takes everything from this bracket to its closing bracket. An apostrophe escapes the next
    /// character.
    fn brackets(&mut self) -> &'a str {
        let mut depth = 0;
        let mut characters = self.rest().char_indices();

        while let Some((offset, character)) = characters.next() {
            match character {
                '\'' => drop(characters.next()),
                '[' => depth += 1,
                ']' if depth == 1 => return self.advance(offset + 1),
                ']' => depth -= 1,
                _ => {}
            }
        }
        self.advance(self.rest().len())
    }

    /// Takes the names of sheets and their `!`. If no `!` follows, it takes nothing.
    fn sheets(&mut self) -> Option<Sheets<'a>> {
        if !self.may_name_sheets {
            return None;
        }
        let start = self.position;

        if self.rest().starts_with('\'') {
            let names = self.quoted().replace("''", "'");
            return self.skip("!").then(|| Sheets::in_quotes(&names));
        }

        let mut workbook = "";
        if self.rest().starts_with('[') {
            workbook = self.brackets();
        }
        let first = self.word();
        let mut last = None;
        if self.rest().starts_with(':') && Area::of_cell(first).is_none() {
            self.position += 1;
            last = Some(self.word().into());
        }

        if !(workbook.is_empty() && first.is_empty()) && self.skip("!") {
            return Some(Sheets {
                first: first.into(),
                last,
                is_external: !workbook.is_empty() && workbook != THIS_WORKBOOK,
            });
        }
        self.position = start;
        None
    }

    /// Takes the next target. It also takes a number, a boolean or an error, but returns `None` for
    /// those, as it does for anything else.
    fn target(&mut self) -> Option<Target<'a>> {
        if self.skip(REF_ERROR) {
            // Excel keeps the address after the `#REF!` of a deleted sheet.
            let word = self.word();
            self.area(word);
            return Some(Target::RefError);
        }
        if self.skip("#") {
            while !self.word().is_empty() && self.skip("/") {}
            self.skip("!");
            return None;
        }
        if self.skip(":") {
            return Some(Target::Join);
        }

        let word = self.word();
        if self.rest().starts_with('[') {
            let brackets = self.brackets();
            Some(Target::Table {
                name: word,
                brackets,
            })
        } else if word.is_empty() {
            None
        } else if self.rest().starts_with('(') {
            Some(Target::Function(word))
        } else if let Some(area) = self.area(word) {
            Some(Target::Area(area))
        } else if is_constant(word) {
            None
        } else {
            Some(Target::Name(word))
        }
    }

    /// Returns the area that starts with the word which was just taken.
    fn area(&mut self, first: &str) -> Option<Area> {
        let after_first = self.position;

        if self.skip(":")
            && let Some(area) = Area::of_corners(first, self.word())
            && !self.rest().starts_with(['(', '!', '['])
        {
            return Some(area);
        }

        self.position = after_first;
        Area::of_cell(first)
    }
}

/// Returns true for the most common characters that cannot start a token.
fn is_punctuation(character: char) -> bool {
    matches!(
        character,
        '(' | ')' | ',' | '+' | '-' | '*' | '/' | '<' | '=' | '>'
    )
}

fn is_constant(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit() || first == '.')
        || word.eq_ignore_ascii_case("true")
        || word.eq_ignore_ascii_case("false")
}

impl Sheets<'_> {
    fn in_quotes(names: &str) -> Self {
        let (first, last) = match names.split_once(':') {
            Some((first, last)) => (first, Some(last.to_owned().into())),
            None => (names, None),
        };

        Self {
            first: first.to_owned().into(),
            last,
            is_external: names.contains('['),
        }
    }
}
