//! Holds one section of a format. A section says which numbers it is for, and how it shows them.

use super::colour::FormatColour;
use super::condition::Condition;
use super::dates::DateParts;
use super::decimal::Decimal;
use super::fixed::{Fixed, Scientific, digit_count};
use super::fraction::Fraction;
use super::general;
use super::tokens::{self, Token};

/// The sections are for positive numbers, negative numbers and zero. A fourth section is for text.
pub(super) const MOST_NUMBER_SECTIONS: usize = 3;
/// Japanese and Korean reports mark a negative number by a triangle.
const NEGATIVE_SIGNS: [char; 5] = ['-', '−', '(', '△', '▲'];

#[derive(Debug)]
pub(super) struct Section {
    /// A section without a condition takes every number that no earlier section takes.
    condition: Option<Condition>,
    /// False for a section that is only for negative numbers. Such a section writes its own sign,
    /// or none.
    pub(super) adds_sign: bool,
    pub(super) colour: Option<FormatColour>,
    pub(super) notation: Notation,
}

#[derive(Debug)]
pub(super) enum Notation {
    /// Literal text, which may stand around the word General.
    Plain(Vec<Token>),
    Fixed(Fixed),
    Scientific(Scientific),
    Fraction(Fraction),
    Date(DateParts, Vec<Token>),
}

/// Returns those sections of a code that are for numbers.
pub(super) fn parse(code: &str) -> Vec<Section> {
    let mut written = tokens::sections(code);
    written.pop_if(|last| last.tokens.contains(&Token::Text));
    written.truncate(MOST_NUMBER_SECTIONS);

    let implied: &[Condition] = match written.len() {
        2 => &[Condition::AtLeast(0.0)],
        3 => &[Condition::Above(0.0), Condition::Below(0.0)],
        _ => &[],
    };

    let mut sections = Vec::new();
    let mut positives_are_taken = false;
    for (position, section) in written.into_iter().enumerate() {
        let condition = section.condition.or(implied.get(position).copied());
        let is_for_negatives =
            positives_are_taken || condition.is_some_and(Condition::holds_for_no_positive);
        positives_are_taken |= condition.is_some_and(Condition::holds_for_every_positive);

        sections.push(Section {
            condition,
            adds_sign: !is_for_negatives,
            colour: section.colour,
            notation: Notation::of(section.tokens),
        });
    }
    sections
}

impl Section {
    pub(super) fn is_for(&self, number: f64) -> bool {
        self.condition
            .is_none_or(|condition| condition.holds_for(number))
    }

    pub(super) fn date_parts(&self) -> Option<DateParts> {
        match self.notation {
            Notation::Date(parts, _) => Some(parts),
            _ => None,
        }
    }

    pub(super) fn is_general(&self) -> bool {
        let is_bare =
            matches!(&self.notation, Notation::Plain(tokens) if *tokens == [Token::General]);
        is_bare && self.adds_sign
    }

    /// Returns `None` if the section shows nothing, or if it is for dates and the number is not a
    /// date.
    pub(super) fn show(&self, number: f64) -> Option<String> {
        let mut text = String::new();
        // A number that rounds to zero gets no sign, and neither does a section with only words.
        let mut is_signless = number == 0.0;

        match &self.notation {
            Notation::Date(parts, _) => return parts.show(number),
            Notation::Plain(tokens) => {
                is_signless |= !tokens.contains(&Token::General);
                write_plain(tokens, &general(number.abs()), &mut text);
            }
            Notation::Scientific(scientific) => {
                scientific.write(Decimal::new(number), "", &mut text)
            }
            Notation::Fraction(fraction) => is_signless = fraction.write(number, &mut text),
            Notation::Fixed(fixed) => {
                let rounded = fixed.round(Decimal::new(number));
                is_signless = rounded.is_zero();
                fixed.write(rounded, "", &mut text);
            }
        }

        Self::finish(text, number < 0.0 && self.adds_sign && !is_signless)
    }

    /// Works like [`Self::show`], with as many decimals as the number has. Returns `None` if this
    /// notation cannot hold the number. The section must not be for dates.
    pub(super) fn show_in_full(&self, number: f64) -> Option<String> {
        let digits = Decimal::new(number);
        let mut text = String::new();

        match &self.notation {
            // A zero may be shown as a dash, or as any other word.
            _ if number == 0.0 => return self.show(number),
            Notation::Plain(tokens) if tokens.contains(&Token::General) => {
                write_plain(tokens, &general(number.abs()), &mut text);
            }
            Notation::Fixed(fixed) => {
                let widened = fixed.widened_for(digits);
                widened.write(widened.round(digits), "", &mut text);
            }
            Notation::Scientific(scientific) => {
                scientific.widened_for(digits).write(digits, "", &mut text);
            }
            Notation::Fraction(fraction) if fraction.is_exact_for(number) => {
                fraction.write(number, &mut text);
            }
            Notation::Plain(_) | Notation::Fraction(_) | Notation::Date(..) => return None,
        }

        // A section for negative numbers may show the sign only by a colour.
        let has_own_sign = !self.adds_sign && text.contains(NEGATIVE_SIGNS);
        let text = text.trim().to_owned();
        Self::finish(text, number < 0.0 && !has_own_sign)
    }

    fn finish(mut text: String, adds_minus: bool) -> Option<String> {
        if adds_minus {
            text.insert(0, '-');
        }
        match text.trim() {
            "" => None,
            shown => Some(shown.to_owned()),
        }
    }
}

/// `digits` is written in place of the word General.
pub(super) fn write_plain(tokens: &[Token], digits: &str, text: &mut String) {
    for token in tokens {
        match token {
            Token::General => *text += digits,
            _ => *text += token.as_literal(),
        }
    }
}

impl Notation {
    fn of(tokens: Vec<Token>) -> Self {
        if tokens.contains(&Token::General) {
            Self::Plain(tokens)
        } else if let Some(parts) = DateParts::among(&tokens) {
            Self::Date(parts, tokens)
        } else if digit_count(&tokens) == 0 {
            Self::Plain(tokens)
        } else if let Some(scientific) = Scientific::new(&tokens) {
            Self::Scientific(scientific)
        } else if let Some(fraction) = Fraction::new(&tokens) {
            Self::Fraction(fraction)
        } else {
            Self::Fixed(Fixed::new(&tokens))
        }
    }
}
