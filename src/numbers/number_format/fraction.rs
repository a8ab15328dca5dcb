//! Shows numbers as fractions, as in `# ?/?`, `??/??` and `# ?/8`.

use super::decimal::{Decimal, to_significant_digits};
use super::fixed::{Whole, digit_count};
use super::tokens::{Placeholder, Token};

/// A number has only 15 digits, so a longer denominator gets no closer to it.
const MOST_DENOMINATOR_DIGITS: usize = 7;

#[derive(Debug)]
pub(super) struct Fraction {
    /// Holds the tokens for the whole number. If there are none, the numerator may exceed the
    /// denominator.
    whole: Option<Whole>,
    /// The text between the whole number, if there is one, and the numerator.
    gap: String,
    numerator: Whole,
    denominator: Denominator,
    denominator_tokens: Vec<Token>,
    suffix: String,
}

#[derive(Debug, Clone, Copy)]
enum Denominator {
    Given(f64),
    OfDigits(usize),
}

/// The numerator and the denominator are both whole numbers.
#[derive(Clone, Copy)]
struct Ratio {
    numerator: f64,
    denominator: f64,
}

impl Fraction {
    /// Returns `None` unless the tokens have a slash between digits.
    pub(super) fn new(tokens: &[Token]) -> Option<Self> {
        let slash = tokens.iter().position(|token| *token == Token::Slash)?;
        let (before, after) = (&tokens[..slash], &tokens[slash + 1..]);

        let numerator_length = before.iter().rev().take_while(|t| t.is_digit()).count();
        let (before, numerator) = before.split_at(slash - numerator_length);
        let denominator_length = after.iter().take_while(|t| is_numeral(t)).count();
        let (denominator, suffix) = after.split_at(denominator_length);
        if numerator.is_empty() || denominator.is_empty() || digit_count(suffix) > 0 {
            return None;
        }

        let (whole, gap) = match before.iter().rposition(Token::is_digit) {
            Some(last) => (Some(Whole::new(&before[..=last])), &before[last + 1..]),
            None => (None, before),
        };
        Some(Self {
            whole,
            gap: gap.iter().map(Token::as_literal).collect(),
            numerator: Whole::new(numerator),
            denominator: Denominator::of(denominator),
            denominator_tokens: denominator.to_vec(),
            suffix: suffix.iter().map(Token::as_literal).collect(),
        })
    }

    /// Writes a number without its sign, and returns whether it came out as zero.
    pub(super) fn write(&self, number: f64, text: &mut String) -> bool {
        let (ratio, is_zero) = self.write_whole(number, text);

        if self.whole.is_none() || ratio.numerator != 0.0 {
            *text += &self.ratio_text(ratio, &ratio.denominator.to_string());
        }
        *text += &self.suffix;
        is_zero
    }

    /// Returns whether the fraction that is shown equals the number.
    pub(super) fn is_exact_for(&self, number: f64) -> bool {
        let size = number.abs();
        let ratio = self.denominator.closest_to(size.fract());

        let shown = size.trunc() + ratio.numerator / ratio.denominator;
        to_significant_digits(shown) == to_significant_digits(size)
    }

    /// Works like [`Self::write`], but also writes the spaces that line up a column of fractions.
    pub(super) fn write_padded(&self, number: f64, text: &mut String) -> bool {
        let (ratio, is_zero) = self.write_whole(number, text);

        let mut denominator = ratio.denominator.to_string();
        for token in self.denominator_tokens.iter().skip(denominator.len()) {
            match token {
                Token::Digit(Placeholder::Zero) => denominator.insert(0, '0'),
                Token::Digit(Placeholder::Space) => denominator.push(' '),
                _ => {}
            }
        }

        // Without any padding, a missing whole part leaves no gap either.
        let mut ratio_text = self.ratio_text(ratio, &denominator);
        if self.whole.is_some() && text.is_empty() && !self.numerator.has(Placeholder::Space) {
            ratio_text = ratio_text.trim_start().to_owned();
        }

        if self.whole.is_none() || ratio.numerator != 0.0 || self.numerator.has(Placeholder::Zero) {
            *text += &ratio_text;
        } else if self.numerator.has(Placeholder::Space) {
            *text += &" ".repeat(ratio_text.chars().count());
        }
        *text += &self.suffix;
        is_zero
    }

    /// Writes the whole part if the format has one. Returns the rest of the number as a ratio,
    /// and whether the number came out as zero.
    fn write_whole(&self, number: f64, text: &mut String) -> (Ratio, bool) {
        let mut units = number.abs().trunc();
        let mut ratio = self.denominator.closest_to(number.abs().fract());
        if ratio.numerator == ratio.denominator {
            units += 1.0;
            ratio.numerator = 0.0;
        }
        let is_zero = units == 0.0 && ratio.numerator == 0.0;

        match &self.whole {
            Some(whole) if is_zero => whole.write("0", text),
            Some(whole) => whole.write(&digits_of(units), text),
            None => ratio.numerator += units * ratio.denominator,
        }
        (ratio, is_zero)
    }

    fn ratio_text(&self, ratio: Ratio, denominator: &str) -> String {
        let mut text = self.gap.clone();
        self.numerator
            .write(&ratio.numerator.to_string(), &mut text);
        format!("{text}/{denominator}")
    }
}

fn digits_of(units: f64) -> String {
    Decimal::new(units).digits().whole
}

/// Returns true for a placeholder, and for the digits 1 to 9.
fn is_numeral(token: &Token) -> bool {
    token.is_digit() || matches!(token.as_literal().as_bytes(), [b'1'..=b'9'])
}

impl Denominator {
    fn of(tokens: &[Token]) -> Self {
        if tokens[0].is_digit() {
            return Self::OfDigits(tokens.len().min(MOST_DENOMINATOR_DIGITS));
        }

        // The zeros of `/100` were read as placeholders.
        let mut given = 0.0;
        for token in tokens.iter().take(MOST_DENOMINATOR_DIGITS) {
            given = given * 10.0 + token.as_literal().parse().unwrap_or(0.0);
        }
        Self::Given(given)
    }

    /// Returns the closest fraction to a number from 0 to 1.
    fn closest_to(self, number: f64) -> Ratio {
        match self {
            Self::Given(denominator) => Ratio {
                numerator: (number * denominator).round(),
                denominator,
            },
            Self::OfDigits(digits) => closest_ratio(number, 10_f64.powi(digits as i32) - 1.0),
        }
    }
}

/// Follows the continued fraction of a number from 0 to 1, as far as the denominator may grow.
fn closest_ratio(number: f64, largest_denominator: f64) -> Ratio {
    let mut previous = Ratio::new(1.0, 0.0);
    let mut current = Ratio::new(0.0, 1.0);
    let mut remainder = number;

    while remainder > 0.0 {
        let term = remainder.recip().floor();
        let room = (largest_denominator - previous.denominator) / current.denominator;
        let steps = term.min(room.floor());
        let next = Ratio::new(
            previous.numerator + steps * current.numerator,
            previous.denominator + steps * current.denominator,
        );

        // A term that had to be shortened may or may not get closer to the number.
        if steps < term {
            let is_closer = next.distance_to(number) < current.distance_to(number);
            return if is_closer { next } else { current };
        }

        remainder = remainder.recip() - term;
        previous = current;
        current = next;
    }
    current
}

impl Ratio {
    fn new(numerator: f64, denominator: f64) -> Self {
        Self {
            numerator,
            denominator,
        }
    }

    fn distance_to(self, number: f64) -> f64 {
        (self.numerator / self.denominator - number).abs()
    }
}
