//! Holds exact decimal weights, and converts the weights of one graph into whole numbers of one
//! unit.

use std::fmt::{self, Display};

use crate::base::phrase::excerpt;
use crate::base::{Error, Result, bail};

/// A weight as a whole number of the graph's unit.
pub(crate) type Weight = u128;

const MAX_EXPONENT: i64 = 5000;

/// The value is `digits` times ten to the power of `exponent`.
// The struct is packed so that an edge has the same size before and after scaling, and scaling can
// reuse the memory.
#[derive(Debug, Clone, Copy)]
#[repr(Rust, packed(4))]
pub(crate) struct Decimal {
    digits: u128,
    exponent: i16,
    /// True if the text had more digits than fit.
    is_cut: bool,
}

/// Says what a weight of 1 stands for in a graph.
#[derive(Clone, Copy)]
pub(super) struct Unit {
    /// The unit is ten to this power.
    pub(super) exponent: i32,
    /// True if some weight is not a whole number of this unit.
    pub(super) rounds: bool,
}

impl Decimal {
    pub(crate) const ONE: Self = Self::new(1, 0);

    pub(crate) const fn new(digits: u128, exponent: i32) -> Self {
        Self {
            digits,
            exponent: exponent as i16,
            is_cut: false,
        }
    }

    /// Reads a number such as `12`, `0.25` or `1e-9`.
    #[inline]
    pub(crate) fn parse(text: &str) -> Result<Self> {
        match text.parse::<u64>() {
            Ok(whole) => Ok(Self::new(whole.into(), 0)),
            Err(_) => Self::parse_in_parts(text),
        }
    }

    fn parse_in_parts(text: &str) -> Result<Self> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        if whole.is_empty() && fraction.is_empty() {
            return Err(not_a_number(text));
        }

        let fraction = fraction.trim_end_matches('0');
        let exponent: i32 = exponent.parse().map_err(|_| not_a_number(text))?;
        let mut exponent = i64::from(exponent) - fraction.len() as i64;

        let mut digits: u128 = 0;
        let mut is_cut = false;
        for character in whole.chars().chain(fraction.chars()) {
            let digit = character.to_digit(10).ok_or_else(|| not_a_number(text))?;
            if digits < u128::MAX / 10 {
                digits = digits * 10 + u128::from(digit);
            } else {
                exponent += 1;
                is_cut |= digit != 0;
            }
        }

        if digits == 0 {
            return Ok(Self::new(0, 0));
        }
        if text.starts_with('-') {
            bail!("the weight {} is negative", excerpt(text));
        }
        if exponent.abs() > MAX_EXPONENT {
            let weight = excerpt(text);
            bail!("the weight {weight} is past the limit of {MAX_EXPONENT} for an exponent");
        }

        Ok(Self {
            digits,
            exponent: exponent as i16,
            is_cut,
        })
    }

    /// Rounds the number to a whole multiple of ten to the power of `exponent`. Returns the largest
    /// weight if the result does not fit.
    #[inline]
    pub(super) fn in_units_of(self, exponent: i32) -> Weight {
        let digits = self.digits;
        let shift = i32::from(self.exponent) - exponent;
        if shift == 0 || digits == 0 {
            return digits;
        }

        match 10_u128.checked_pow(shift.unsigned_abs()) {
            Some(power) if shift > 0 => digits.saturating_mul(power),
            Some(power) => digits / power + Weight::from(digits % power >= power / 2),
            None if shift > 0 => Weight::MAX,
            None => 0,
        }
    }

    pub(super) fn is_whole_in_units_of(self, exponent: i32) -> bool {
        if self.is_cut {
            return false;
        }

        let dropped_digits = exponent - i32::from(self.exponent);
        if dropped_digits <= 0 {
            return true;
        }

        let power = 10_u128.checked_pow(dropped_digits.unsigned_abs());
        power.is_some_and(|power| self.digits.is_multiple_of(power))
    }
}

/// Decimals are compared by value, so 0.50 equals 0.5.
impl PartialEq for Decimal {
    fn eq(&self, other: &Self) -> bool {
        let exponent = self.exponent.min(other.exponent).into();
        self.in_units_of(exponent) == other.in_units_of(exponent)
    }
}

fn not_a_number(text: &str) -> Error {
    Error::new(format!("the weight {} is not a number", excerpt(text)))
}

impl Unit {
    /// Returns the finest unit that the weights need, unless some weight would then exceed
    /// `heaviest`.
    pub(super) fn fitting(
        weights: impl Iterator<Item = Decimal> + Clone,
        heaviest: Weight,
    ) -> Self {
        let mut positive = weights.filter(|weight| weight.digits != 0);

        let finest = positive.clone().map(|weight| weight.exponent).min();
        let mut exponent = i32::from(finest.unwrap_or(0));
        for weight in positive.clone() {
            while weight.in_units_of(exponent) > heaviest {
                exponent += 1;
            }
        }

        let rounds = positive.any(|weight| !weight.is_whole_in_units_of(exponent));
        Self { exponent, rounds }
    }
}

impl Display for Decimal {
    /// Writes the number in full, without an exponent or needless zeros.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.digits;
        let places = usize::from(self.exponent.unsigned_abs());

        if self.exponent == 0 || digits == 0 {
            return write!(f, "{digits}");
        }
        if self.exponent > 0 {
            return write!(f, "{digits}{}", "0".repeat(places));
        }

        let padded = format!("{digits:0>width$}", width = places + 1);
        let (whole, fraction) = padded.split_at(padded.len() - places);
        match fraction.trim_end_matches('0') {
            "" => f.write_str(whole),
            fraction => write!(f, "{whole}.{fraction}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_read_and_written_exactly() {
        let cases = [
            ("0.250", "0.25"),
            ("1e-9", "0.000000001"),
            ("12E2", "1200"),
            (".5", "0.5"),
            ("+7.", "7"),
            ("-0.0", "0"),
        ];

        for (text, written) in cases {
            assert_eq!(Decimal::parse(text).unwrap().to_string(), written);
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for text in ["", ".", "-1", "1e", "inf", "NaN", "1_000", "1e99999"] {
            assert!(Decimal::parse(text).is_err(), "{text}");
        }
    }
}
