//! The sum and the extremes of some numbers. The sum is exact in decimal, so 0.1 and 0.2 give 0.3.

use bigdecimal::{BigDecimal, ToPrimitive};

use super::MeasureKind;
use crate::numbers::NumberFormat;
use crate::numbers::number_format::{general, to_significant_digits, without_noise};

#[derive(Clone, Default)]
pub(super) struct Tally {
    sum: BigDecimal,
    count: u64,
    /// The smallest and the largest number.
    extremes: Option<(f64, f64)>,
}

impl Tally {
    pub(super) fn add(&mut self, number: f64) {
        let number = without_noise(number);

        self.append(&Self {
            sum: general(number)
                .parse()
                .expect("a finite number is a decimal"),
            count: 1,
            extremes: Some((number, number)),
        });
    }

    pub(super) fn append(&mut self, other: &Self) {
        self.sum += &other.sum;
        self.count += other.count;

        if let Some((smallest, largest)) = other.extremes {
            let (own_smallest, own_largest) = self.extremes.unwrap_or((smallest, largest));
            self.extremes = Some((own_smallest.min(smallest), own_largest.max(largest)));
        }
    }

    /// Returns `None` if there were no numbers.
    pub(super) fn result(&self, kind: MeasureKind) -> Option<f64> {
        let (smallest, largest) = self.extremes?;

        match kind {
            MeasureKind::Sum => self.sum.to_string().parse().ok(),
            MeasureKind::Mean => (&self.sum / BigDecimal::from(self.count))
                .to_f64()
                .map(to_significant_digits),
            MeasureKind::Min => Some(smallest),
            MeasureKind::Max => Some(largest),
        }
    }

    /// The format only matters if it is that of a date or a time.
    pub(super) fn text(&self, kind: MeasureKind, format: &NumberFormat) -> String {
        match self.result(kind) {
            None => String::new(),
            Some(sum) if kind == MeasureKind::Sum && !format.is_date_for(sum) => {
                self.sum.normalized().to_plain_string()
            }
            Some(number) => format.show_raw(number),
        }
    }
}
