//! A number as a spreadsheet sees it when it shows it: 15 decimal digits.
//!
//! In binary, 1.005 is a little less than that and would round down. In decimal it is a half.

const SIGNIFICANT_DIGITS: i32 = 15;

/// `digits` times ten to the `exponent`. It has no sign.
#[derive(Debug, Clone, Copy)]
pub(super) struct Decimal {
    digits: u64,
    exponent: i32,
}

/// The digits on each side of the point, without the zeros at either end.
pub(super) struct Digits {
    pub(super) whole: String,
    pub(super) fraction: String,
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

    /// The power of ten of its first digit; 0 for zero.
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

    /// Halves go away from zero.
    pub(super) fn rounded(self, decimals: usize) -> Self {
        let exponent = -(decimals as i32);
        if self.exponent >= exponent {
            return self;
        }

        let dropped = (exponent - self.exponent).min(SIGNIFICANT_DIGITS + 1);
        let unit = 10_u64.pow(dropped as u32);
        Self {
            digits: (self.digits + unit / 2) / unit,
            exponent,
        }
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
