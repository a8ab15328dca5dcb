//! Holds a number as 15 decimal digits, which is how a spreadsheet sees a number when it shows it.
//!
//! In binary, 1.005 is slightly less than 1.005, and would round down. In decimal it is exactly a
//! half, and rounds up.

const SIGNIFICANT_DIGITS: i32 = 15;
/// No binary number has a digit this far from the point.
const MOST_DECIMALS: i32 = 400;

/// The value is `digits` times ten to the power of `exponent`. It has no sign.
#[derive(Debug, Clone, Copy)]
pub(super) struct Decimal {
    digits: u64,
    exponent: i32,
}

/// Holds the digits on each side of the point, without leading and trailing zeros.
pub(super) struct Digits {
    pub(super) whole: String,
    pub(super) fraction: String,
}

/// The direction applies to a number's size, so `Up` is away from zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rounding {
    HalfUp,
    Down,
    Up,
}

/// Rounds the 15 significant digits of a number to so many decimals.
pub(crate) fn round(number: f64, decimals: i32, rounding: Rounding) -> f64 {
    let decimals = decimals.clamp(-MOST_DECIMALS, MOST_DECIMALS);
    if decimals >= 0 && number.fract() == 0.0 {
        return number;
    }

    let size = Decimal::new(number).rounded(decimals, rounding).to_number();
    size.copysign(number)
}

/// Drops the binary noise after the 15th digit, so that 13.200000000000001 becomes 13.2.
pub(crate) fn to_significant_digits(number: f64) -> f64 {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        return number;
    }

    // The very largest numbers would round up to infinity.
    let size = Decimal::new(number).to_number().min(f64::MAX);
    size.copysign(number)
}

/// Writes a number like `1.25E+07`, with at most so many decimals.
pub(crate) fn in_scientific_notation(number: f64, most_decimals: usize) -> String {
    let text = format!("{number:.most_decimals$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or_default();

    let mantissa = mantissa.trim_end_matches('0').trim_end_matches('.');
    let exponent: i32 = exponent.parse().unwrap_or(0);
    format!("{mantissa}E{exponent:+03}")
}

impl Decimal {
    pub(super) fn new(number: f64) -> Self {
        let text = format!("{:.14e}", number.abs());
        let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
        let exponent: i32 = exponent.parse().unwrap_or(0);

        Self {
            digits: mantissa.replace('.', "").parse().unwrap_or(0),
            exponent: exponent - (SIGNIFICANT_DIGITS - 1),
        }
    }

    pub(super) fn is_zero(self) -> bool {
        self.digits == 0
    }

    /// Returns the power of ten of the first digit. Zero gives 0.
    pub(super) fn magnitude(self) -> i32 {
        match self.digits.checked_ilog10() {
            Some(power) => power as i32 + self.exponent,
            None => 0,
        }
    }

    pub(super) fn times_ten_to(self, power: i32) -> Self {
        Self {
            exponent: self.exponent + power,
            ..self
        }
    }

    /// Keeps so many decimals. A negative count rounds to tens, hundreds and so on.
    pub(super) fn rounded(self, decimals: i32, rounding: Rounding) -> Self {
        let exponent = -decimals;
        if self.exponent >= exponent {
            return self;
        }

        let dropped = (exponent - self.exponent).min(SIGNIFICANT_DIGITS + 1);
        let unit = 10_u64.pow(dropped as u32);
        let digits = match rounding {
            Rounding::HalfUp => (self.digits + unit / 2) / unit,
            Rounding::Down => self.digits / unit,
            Rounding::Up => self.digits.div_ceil(unit),
        };
        Self { digits, exponent }
    }

    /// Returns the nearest binary number.
    pub(super) fn to_number(self) -> f64 {
        let text = format!("{}e{}", self.digits, self.exponent);
        text.parse().unwrap_or(0.0)
    }

    pub(super) fn digits(self) -> Digits {
        let decimals = (-self.exponent).max(0) as usize;
        let zeros = "0".repeat(self.exponent.max(0) as usize);
        let all = format!("{:0decimals$}{zeros}", self.digits);

        let (whole, fraction) = all.split_at(all.len() - decimals);
        Digits {
            whole: whole.trim_start_matches('0').to_owned(),
            fraction: fraction.trim_end_matches('0').to_owned(),
        }
    }
}
