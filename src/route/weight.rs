//! Exact decimal weights, and how those of one graph become whole numbers of one unit.

use std::fmt::{self, Display};

use crate::base::phrase::excerpt;
use crate::base::{Result, bail};

/// A whole number of the graph's unit.
pub(crate) type Weight = u128;

const MAX_EXPONENT: i64 = 5000;

/// `digits` times ten to the `exponent`.
// Packed so that an edge is as large as its scaled form, which then reuses the memory.
#[derive(Debug, Clone, Copy)]
#[repr(Rust, packed(4))]
pub(crate) struct Decimal {
    digits: u128,
    exponent: i16,
    /// Whether the text had more digits than fit.
    cut: bool,
}

impl Decimal {
    pub(crate) const ONE: Self = Self::new(1, 0);

    pub(crate) const fn new(digits: u128, exponent: i32) -> Self {
        Self {
            digits,
            exponent: exponent as i16,
            cut: false,
        }
    }

    /// Reads `12`, `0.25` or `1e-9`.
    #[inline(always)]
    pub(crate) fn parse(text: &str) -> Result<Self> {
        text.parse::<u64>().map_or_else(
            |_| Self::parse_in_parts(text),
            |whole| Ok(Self::new(whole.into(), 0)),
        )
    }

    fn parse_in_parts(text: &str) -> Result<Self> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let written = || whole.bytes().chain(fraction.trim_end_matches('0').bytes());
        let is_number =
            whole.len() + fraction.len() > 0 && written().all(|byte| byte.is_ascii_digit());
        let (true, Ok(exponent)) = (is_number, exponent.parse::<i32>()) else {
            bail!("the weight {} is not a number", excerpt(text));
        };
        let mut exponent = i64::from(exponent) - fraction.trim_end_matches('0').len() as i64;
        let (mut digits, mut cut) = (0_u128, false);
        for digit in written().map(|byte| u128::from(byte - b'0')) {
            if digits < u128::MAX / 10 {
                digits = digits * 10 + digit;
            } else {
                exponent += 1;
                cut |= digit != 0;
            }
        }
        if digits == 0 {
            return Ok(Self::new(0, 0));
        } else if text.starts_with('-') {
            bail!("the weight {} is negative", excerpt(text));
        } else if exponent.abs() > MAX_EXPONENT {
            bail!(
                "the weight {} is past the limit of {MAX_EXPONENT} for an exponent",
                excerpt(text)
            );
        }
        Ok(Self {
            cut,
            ..Self::new(digits, exponent as i32)
        })
    }

    /// Rounded to a whole number of tens to the `exponent`; the largest number if it does not fit.
    #[inline(always)]
    pub(super) fn in_units_of(self, exponent: i32) -> Weight {
        let shift = i32::from(self.exponent) - exponent;
        if shift == 0 || self.digits == 0 {
            return self.digits;
        }
        self.shifted(shift)
    }

    fn shifted(self, shift: i32) -> Weight {
        let power = 10_u128.checked_pow(shift.unsigned_abs());
        if shift > 0 {
            power.map_or(Weight::MAX, |power| self.digits.saturating_mul(power))
        } else {
            power.map_or(0, |power| {
                self.digits / power + Weight::from(self.digits % power >= power / 2)
            })
        }
    }

    fn is_whole_in_units_of(self, exponent: i32) -> bool {
        let dropped = (exponent - i32::from(self.exponent)).max(0).unsigned_abs();
        !self.cut
            && (dropped == 0
                || 10_u128
                    .checked_pow(dropped)
                    .is_some_and(|power| self.digits.is_multiple_of(power)))
    }
}

/// The finest unit that the weights need and in which none exceeds `heaviest`, and whether it rounds any.
pub(super) fn common_exponent(
    weights: impl Iterator<Item = Decimal> + Clone,
    heaviest: Weight,
) -> (i32, bool) {
    let mut positive = weights.filter(|weight| weight.digits != 0);
    let mut exponent = positive
        .clone()
        .map(|weight| weight.exponent)
        .min()
        .map_or(0, i32::from);
    for weight in positive.clone() {
        while weight.in_units_of(exponent) > heaviest {
            exponent += 1;
        }
    }
    (
        exponent,
        positive.any(|weight| !weight.is_whole_in_units_of(exponent)),
    )
}

impl Display for Decimal {
    /// In full, without an exponent or needless zeros.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut buffer = itoa::Buffer::new();
        let (digits, places) = (
            buffer.format(self.digits),
            usize::from(self.exponent.unsigned_abs()),
        );
        if self.exponent == 0 || self.digits == 0 {
            return f.write_str(digits);
        } else if self.exponent > 0 {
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
