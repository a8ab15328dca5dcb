//! Splits a format code into its sections, and each section into tokens.

use super::colour::FormatColour;
use super::condition::Condition;

/// Excel calls the General format by these names, in English and in East Asian languages.
const GENERAL_NAMES: &[&str] = &["General", "G/표준", "G/標準", "G/通用格式"];
const HALF_DAY_NAMES: &[&str] = &["AM/PM", "A/P", "上午/下午"];

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Token {
    Literal(String),
    Digit(Placeholder),
    Point,
    Comma,
    Percent,
    Slash,
    /// `E+` or `E-`, in either letter case.
    Exponent {
        letter: char,
        shows_plus: bool,
    },
    General,
    /// The `@` that stands for a cell's text.
    Text,
    /// A part of a date or a time, with the letters that stand for it.
    Date(DateUnit, String),
}

/// Says what is shown in place of a digit that the number does not have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Placeholder {
    /// `0` shows a zero.
    Zero,
    /// `?` shows a space.
    Space,
    /// `#` shows nothing.
    Nothing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DateUnit {
    /// An era, a year, a day or a weekday.
    Calendar,
    MonthOrMinute,
    Hour,
    Second,
    HalfDay,
    /// `[h]`, `[m]` or `[s]`.
    Elapsed,
}

/// The part of a code between two semicolons.
#[derive(Default)]
pub(super) struct WrittenSection {
    pub(super) condition: Option<Condition>,
    pub(super) colour: Option<FormatColour>,
    pub(super) tokens: Vec<Token>,
    /// The section asks for digits of another script, as `[DBNum1]` does.
    pub(super) has_other_numerals: bool,
    /// The section has an unquoted letter that Excel refuses.
    pub(super) has_reserved_letter: bool,
}

impl Token {
    pub(super) fn is_digit(&self) -> bool {
        matches!(self, Self::Digit(_))
    }

    pub(super) fn date_unit(&self) -> Option<DateUnit> {
        match self {
            Self::Date(unit, _) => Some(*unit),
            _ => None,
        }
    }

    /// Returns the text that the token shows where it has no special meaning.
    pub(super) fn as_literal(&self) -> &str {
        match self {
            Self::Literal(text) | Self::Date(_, text) => text,
            Self::Point => ".",
            Self::Comma => ",",
            Self::Percent => "%",
            Self::Slash => "/",
            Self::Digit(_) | Self::Exponent { .. } | Self::General | Self::Text => "",
        }
    }
}

impl Placeholder {
    pub(super) fn padding(self) -> Option<char> {
        match self {
            Self::Zero => Some('0'),
            Self::Space => Some(' '),
            Self::Nothing => None,
        }
    }
}

pub(super) fn sections(code: &str) -> Vec<WrittenSection> {
    let mut scanner = Scanner { rest: code };
    let mut sections = Vec::new();
    let mut section = WrittenSection::default();

    while !scanner.rest.is_empty() {
        if scanner.take(";") {
            sections.push(std::mem::take(&mut section));
        } else if scanner.take("[") {
            add_bracketed(scanner.take_through(']'), &mut section);
        } else {
            section.has_reserved_letter |= scanner.rest.starts_with(['n', 'N']);
            section.tokens.extend(scanner.token());
        }
    }

    sections.push(section);
    sections
}

/// Reads the text in brackets, which may be a currency, elapsed time, a condition or a colour.
fn add_bracketed(inside: &str, section: &mut WrittenSection) {
    let is_elapsed = !inside.is_empty() && inside.chars().all(|letter| "hmsHMS".contains(letter));

    if let Some(currency) = inside.strip_prefix('$') {
        let (symbol, _locale) = currency.split_once('-').unwrap_or((currency, ""));
        section.tokens.push(Token::Literal(symbol.to_owned()));
    } else if is_elapsed {
        let token = Token::Date(DateUnit::Elapsed, inside.to_owned());
        section.tokens.push(token);
    } else if let Some(condition) = Condition::parse(inside) {
        section.condition = Some(condition);
    } else if let Some(colour) = FormatColour::parse(inside) {
        section.colour = Some(colour);
    } else if inside.to_ascii_lowercase().contains("num") {
        section.has_other_numerals = true;
    }
}

struct Scanner<'a> {
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    /// Takes the next token. Returns `None` for a token that shows nothing.
    fn token(&mut self) -> Option<Token> {
        if GENERAL_NAMES.iter().any(|name| self.take(name)) {
            return Some(Token::General);
        }

        let rest = self.rest;
        if let Some(&name) = HALF_DAY_NAMES.iter().find(|name| self.take(name)) {
            // Only the short form keeps the letter case in which it is written.
            let letters = if name == "A/P" {
                &rest[..name.len()]
            } else {
                name
            };
            return Some(Token::Date(DateUnit::HalfDay, letters.to_owned()));
        }

        let token = match self.take_character()? {
            '0' => Token::Digit(Placeholder::Zero),
            '?' => Token::Digit(Placeholder::Space),
            '#' => Token::Digit(Placeholder::Nothing),
            '.' => Token::Point,
            ',' => Token::Comma,
            '%' => Token::Percent,
            '/' => Token::Slash,
            '@' => Token::Text,
            '"' => Token::Literal(self.take_through('"').to_owned()),
            '\\' => Token::Literal(self.take_character()?.into()),
            '_' => {
                // This asks for a gap as wide as the next character.
                self.take_character();
                Token::Literal(" ".to_owned())
            }
            '*' => {
                // This asks to fill the column with the next character, but there is no column
                // width here.
                self.take_character();
                return None;
            }
            letter @ ('E' | 'e') if self.rest.starts_with(['+', '-']) => Token::Exponent {
                letter,
                shows_plus: self.take_character() == Some('+'),
            },
            other => self.run_of(other),
        };
        Some(token)
    }

    /// Returns a token for a character that was just taken, together with any repeats of it.
    fn run_of(&mut self, first: char) -> Token {
        let mut run = String::from(first);
        if first.is_ascii_alphabetic() {
            while self.take(&first.to_string()) {
                run.push(first);
            }
        }

        let unit = match first.to_ascii_lowercase() {
            'y' | 'd' | 'e' | 'g' | 'b' => DateUnit::Calendar,
            'a' if run.len() >= 3 => DateUnit::Calendar,
            'm' => DateUnit::MonthOrMinute,
            'h' => DateUnit::Hour,
            's' => DateUnit::Second,
            _ => return Token::Literal(run),
        };
        Token::Date(unit, run)
    }

    /// Takes this word if it comes next, in any letter case. Returns whether it did.
    fn take(&mut self, word: &str) -> bool {
        match self.rest.split_at_checked(word.len()) {
            Some((start, rest)) if start.eq_ignore_ascii_case(word) => {
                self.rest = rest;
                true
            }
            _ => false,
        }
    }

    fn take_character(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let first = characters.next();
        self.rest = characters.as_str();
        first
    }

    /// Takes everything up to and including the closing mark, and returns the text before that
    /// mark.
    fn take_through(&mut self, closing: char) -> &'a str {
        let (inside, rest) = self.rest.split_once(closing).unwrap_or((self.rest, ""));
        self.rest = rest;
        inside
    }
}
