//! The calendar of spreadsheets, which numbers the days from 1 January 1900.
//!
//! That calendar has two days that never were: day 0 is 0 January 1900, and day 60 is
//! 29 February 1900.

use chrono::{Datelike, Days, NaiveDate};

pub(crate) const MONTH_NAMES: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// The days after the false leap day count from this date.
const DAY_ZERO: NaiveDate = NaiveDate::from_ymd_opt(1899, 12, 30).unwrap();
const FALSE_LEAP_DAY: i64 = 60;
/// The number of 31 December 9999.
const LAST_DAY: i64 = 2_958_465;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Date {
    pub(crate) year: i64,
    pub(crate) month: i64,
    pub(crate) day: i64,
}

impl Date {
    /// Returns `None` for a number that is negative or lies after the year 9999.
    pub(crate) fn from_serial(serial: i64) -> Option<Self> {
        let in_1900 = |month, day| Self {
            year: 1900,
            month,
            day,
        };

        match serial {
            0..=31 => Some(in_1900(1, serial)),
            32..=FALSE_LEAP_DAY => Some(in_1900(2, serial - 31)),
            61..=LAST_DAY => {
                let date = DAY_ZERO.checked_add_days(Days::new(serial.cast_unsigned()))?;
                Some(Self {
                    year: date.year().into(),
                    month: date.month().into(),
                    day: date.day().into(),
                })
            }
            _ => None,
        }
    }

    /// Returns the day's number, or `None` if the day lies outside the calendar. A month or a day
    /// that is too large or too small carries over, so month 14 is February of the next year.
    pub(crate) fn serial(self) -> Option<i64> {
        let months = self.year.checked_mul(12)?.checked_add(self.month)?;
        let months_before = months.checked_sub(1)?;
        let year = months_before.div_euclid(12).try_into().ok()?;
        let month = months_before.rem_euclid(12) as u32 + 1;

        let mut first_of_month = (NaiveDate::from_ymd_opt(year, month, 1)? - DAY_ZERO).num_days();
        if first_of_month <= FALSE_LEAP_DAY {
            first_of_month -= 1;
        }

        let serial = (first_of_month - 1).checked_add(self.day)?;
        (0..=LAST_DAY).contains(&serial).then_some(serial)
    }
}

/// Returns the day of the week, from 0 for Sunday to 6 for Saturday.
pub(crate) fn weekday(serial: i64) -> i64 {
    (serial + 6).rem_euclid(7)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_day_has_its_own_number() {
        for serial in (0..800).chain(LAST_DAY - 400..=LAST_DAY) {
            assert_eq!(Date::from_serial(serial).unwrap().serial(), Some(serial));
        }
        assert_eq!(Date::from_serial(LAST_DAY + 1), None);
    }

    #[test]
    fn months_and_days_carry_over() {
        let serial = |year, month, day| Date { year, month, day }.serial();

        assert_eq!(serial(2024, 14, 1), Some(45_689));
        assert_eq!(serial(2024, 3, 0), serial(2024, 2, 29));
        assert_eq!(serial(1900, 1, -1), None);
        assert_eq!(serial(2024, i64::MAX, i64::MIN), None);
    }
}
