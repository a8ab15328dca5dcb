//! Fills digit placeholders with a number, as in `#,##0.00`, `000-0000`, `0.0,,"M"` and `0.00E+00`.

use std::borrow::Cow;
use std::iter;

use super::decimal::{Decimal, Digits, Rounding};
use super::tokens::{Placeholder, Token};

/// Holds the tokens for a whole number. The number's digits fill them from the right.
#[derive(Debug, Clone)]
pub(super) struct Whole {
    tokens: Vec<Token>,
    groups_thousands: bool,
}

#[derive(Debug, Clone)]
pub(super) struct Fixed {
    whole: Whole,
    /// Holds the tokens after the point, if there is a point.
    fraction: Option<Vec<Token>>,
    /// Percent signs and trailing commas multiply the number by this power of ten.
    scale: i32,
}

#[derive(Debug, Clone)]
pub(super) struct Scientific {
    mantissa: Fixed,
    letter: char,
    shows_plus: bool,
    exponent: Whole,
}

pub(super) fn digit_count(tokens: &[Token]) -> usize {
    tokens.iter().filter(|token| token.is_digit()).count()
}

impl Whole {
    pub(super) fn new(tokens: &[Token]) -> Self {
        let mut whole = Self {
            tokens: Vec::new(),
            groups_thousands: false,
        };

        for (position, token) in tokens.iter().enumerate() {
            let (before, after) = tokens.split_at(position);
            if *token == Token::Comma && digit_count(before) > 0 && digit_count(after) > 0 {
                whole.groups_thousands = true;
            } else {
                whole.tokens.push(token.clone());
            }
        }
        whole
    }

    pub(super) fn has(&self, placeholder: Placeholder) -> bool {
        self.tokens.contains(&Token::Digit(placeholder))
    }

    pub(super) fn write(&self, digits: &str, text: &mut String) {
        let mut places_left = digit_count(&self.tokens);

        // The first placeholder also takes all the digits for which there is no placeholder.
        let mut next_place = places_left.max(digits.len());
        for token in &self.tokens {
            let Token::Digit(placeholder) = token else {
                *text += token.as_literal();
                continue;
            };

            places_left -= 1;
            while next_place > places_left {
                next_place -= 1;
                self.write_place(next_place, digits, *placeholder, text);
            }
        }

        // In a code such as `.00`, no placeholder has taken the whole digits.
        *text += &digits[digits.len() - next_place..];
    }

    /// Writes one digit. Place 0 is the units.
    fn write_place(&self, place: usize, digits: &str, placeholder: Placeholder, text: &mut String) {
        let digit = digits.chars().nth_back(place);
        let Some(shown) = digit.or(placeholder.padding()) else {
            return;
        };

        text.push(shown);
        if self.groups_thousands && place > 0 && place.is_multiple_of(3) {
            text.push(if shown == ' ' { ' ' } else { ',' });
        }
    }
}

impl Fixed {
    pub(super) fn new(tokens: &[Token]) -> Self {
        let mut scale = 0;
        let mut kept: Vec<Token> = Vec::new();

        for (position, token) in tokens.iter().enumerate() {
            if *token == Token::Comma && divides_by_thousand(&kept, &tokens[position..]) {
                scale -= 3;
                continue;
            }
            if *token == Token::Percent {
                scale += 2;
            }
            kept.push(token.clone());
        }

        let mut parts = kept.splitn(2, |token| *token == Token::Point);
        Self {
            whole: Whole::new(parts.next().unwrap_or_default()),
            fraction: parts.next().map(<[Token]>::to_vec),
            scale,
        }
    }

    /// Returns this notation with enough decimals for all the digits of a number.
    pub(super) fn widened_for(&self, number: Decimal) -> Cow<'_, Self> {
        let needed = number.times_ten_to(self.scale).digits().fraction.len();
        let present = digit_count(self.fraction.as_deref().unwrap_or_default());
        if needed <= present {
            return Cow::Borrowed(self);
        }

        // A unit such as `%` must stay after the new decimals.
        let after_digits = |tokens: &[Token]| {
            tokens
                .iter()
                .rposition(Token::is_digit)
                .map_or(0, |last| last + 1)
        };
        let mut widened = self.clone();
        let whole = &mut widened.whole.tokens;
        let fraction = widened
            .fraction
            .get_or_insert_with(|| whole.split_off(after_digits(whole)));

        let end = after_digits(fraction);
        let added = iter::repeat_n(Token::Digit(Placeholder::Zero), needed - present);
        fraction.splice(end..end, added);
        Cow::Owned(widened)
    }

    /// Rounds a number as it will be shown.
    pub(super) fn round(&self, number: Decimal) -> Decimal {
        let decimals = digit_count(self.fraction.as_deref().unwrap_or_default());
        let scaled = number.times_ten_to(self.scale);
        scaled.rounded(decimals as i32, Rounding::HalfUp)
    }

    /// `bare_point` is written in place of the point of `0.##` if no digit follows that point.
    pub(super) fn write(&self, rounded: Decimal, bare_point: &str, text: &mut String) {
        let Digits { whole, fraction } = rounded.digits();

        self.whole.write(&whole, text);
        if let Some(tokens) = &self.fraction {
            write_fraction(tokens, &fraction, bare_point, text);
        }
    }
}

/// Returns whether a comma divides the number by a thousand. It does if no digit follows it on its
/// side of the point.
fn divides_by_thousand(before: &[Token], from_comma: &[Token]) -> bool {
    let mut same_side = from_comma
        .iter()
        .take_while(|&token| *token != Token::Point);
    let follows_digits = matches!(before.last(), Some(Token::Digit(_) | Token::Point));

    follows_digits && !same_side.any(Token::is_digit)
}

fn write_fraction(tokens: &[Token], digits: &str, bare_point: &str, text: &mut String) {
    let is_optional = |token: &Token| *token == Token::Digit(Placeholder::Nothing);
    let placeholders = digit_count(tokens);
    let optional = tokens.iter().filter(|token| is_optional(token)).count();
    if !digits.is_empty() || placeholders == 0 || optional < placeholders {
        text.push('.');
    } else {
        *text += bare_point;
    }

    let mut digits = digits.chars();
    for token in tokens {
        match token {
            Token::Digit(placeholder) => text.extend(digits.next().or(placeholder.padding())),
            Token::Comma => {}
            _ => *text += token.as_literal(),
        }
    }
}

impl Scientific {
    /// Returns `None` if there is no exponent among the tokens.
    pub(super) fn new(tokens: &[Token]) -> Option<Self> {
        tokens.iter().enumerate().find_map(|(position, token)| {
            let Token::Exponent { letter, shows_plus } = *token else {
                return None;
            };

            Some(Self {
                mantissa: Fixed::new(&tokens[..position]),
                letter,
                shows_plus,
                exponent: Whole::new(&tokens[position + 1..]),
            })
        })
    }

    /// Works like [`Fixed::widened_for`].
    pub(super) fn widened_for(&self, number: Decimal) -> Self {
        let mantissa = number.times_ten_to(-self.exponent_for(number));

        Self {
            mantissa: self.mantissa.widened_for(mantissa).into_owned(),
            ..self.clone()
        }
    }

    pub(super) fn write(&self, number: Decimal, bare_point: &str, text: &mut String) {
        // Rounding 9.99 may give 10.0, which belongs to the next exponent.
        let first_try = self.exponent_for(number);
        let mantissa = self.mantissa.round(number.times_ten_to(-first_try));
        let exponent = self.exponent_for(mantissa.times_ten_to(first_try));

        self.mantissa.write(
            mantissa.times_ten_to(first_try - exponent),
            bare_point,
            text,
        );
        text.push(self.letter);
        if exponent < 0 {
            text.push('-');
        } else if self.shows_plus {
            text.push('+');
        }
        self.exponent.write(&exponent.abs().to_string(), text);
    }

    /// Excel fills every place before the point with a zero, even a place that is optional.
    pub(super) fn write_padded_zero(&self, text: &mut String) {
        let tokens = &self.mantissa.whole.tokens;
        let required = tokens
            .iter()
            .filter(|&token| *token == Token::Digit(Placeholder::Zero));

        *text += &"0".repeat(digit_count(tokens) - required.count());
        self.write(Decimal::new(0.0), ".", text);
    }

    /// Returns the exponent to show. With three places before the point, as in `##0.0E+0`, the
    /// exponent is a multiple of three.
    fn exponent_for(&self, number: Decimal) -> i32 {
        let magnitude = number.magnitude();

        match digit_count(&self.mantissa.whole.tokens) as i32 {
            0 if !number.is_zero() => magnitude + 1,
            0 => 0,
            places => magnitude - magnitude.rem_euclid(places),
        }
    }
}
