//! Shows dates and times. They are stored as numbers of days, and shown in ISO form.

use chrono::{Datelike, NaiveDate};

use super::calendar::Date;
use super::tokens::{DateUnit, Token};
use crate::numbers::{Clock, DAY_SECONDS};

const DAY_MILLISECONDS: i64 = DAY_SECONDS as i64 * 1000;
/// This many days lead well past the year 9999.
const MOST_DAYS: f64 = 1e7;

/// The year from which a workbook counts days.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Epoch {
    #[default]
    From1900,
    From1904,
}

impl Epoch {
    /// Returns the number that this epoch's day 0 has in the 1900 system.
    pub(crate) fn offset(self) -> f64 {
        match self {
            Self::From1900 => 0.0,
            Self::From1904 => 1462.0,
        }
    }
}

/// Says which parts of a date, a time or a duration a format shows.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct DateParts {
    day: bool,
    time: bool,
    /// True if the hours count on past 24.
    elapsed: bool,
    milliseconds: bool,
}

impl DateParts {
    /// Returns `None` if the tokens do not describe a date or a time.
    pub(super) fn among(tokens: &[Token]) -> Option<Self> {
        let mut parts = Self::default();
        let mut units = Vec::new();
        let mut is_after_point = false;

        for token in tokens {
            match token {
                Token::Date(unit, _) => units.push(*unit),
                Token::Point => is_after_point = !units.is_empty(),
                Token::Digit(_) if is_after_point => parts.milliseconds = true,
                // The letters of `0 days` are a unit that nobody put in quotes.
                Token::Digit(_) if units.is_empty() => return None,
                _ => {}
            }
        }

        for (position, unit) in units.iter().enumerate() {
            match unit {
                DateUnit::Calendar => parts.day = true,
                DateUnit::MonthOrMinute if !is_minute(&units, position) => parts.day = true,
                DateUnit::Elapsed => parts.elapsed = true,
                _ => parts.time = true,
            }
        }

        if units.is_empty() { None } else { Some(parts) }
    }

    /// Returns whether a number in this format lies on some day of the calendar.
    pub(super) fn is_moment(self, number: f64) -> bool {
        self.day || (!self.elapsed && number >= 1.0)
    }

    /// Adds every other part that this number has.
    pub(super) fn widened_for(self, number: f64) -> Self {
        let milliseconds = (number * DAY_MILLISECONDS as f64).round() as i64;

        Self {
            day: self.is_moment(number),
            time: self.time || milliseconds % DAY_MILLISECONDS != 0,
            elapsed: self.elapsed,
            milliseconds: self.milliseconds || milliseconds % 1000 != 0,
        }
    }

    /// Shows a number of days since 1900. Returns `None` if no date has that number.
    pub(super) fn show(self, number: f64) -> Option<String> {
        let earliest = if self.elapsed { -MOST_DAYS } else { 0.0 };
        if !(earliest..MOST_DAYS).contains(&number) {
            return None;
        }

        // A time is rounded, even into the next day. A date without a time is not rounded.
        let mut milliseconds = (number.abs() * DAY_MILLISECONDS as f64).round() as i64;
        if (self.time || self.elapsed) && !self.milliseconds {
            milliseconds = (milliseconds + 500) / 1000 * 1000;
        }

        let days = milliseconds / DAY_MILLISECONDS;
        if !self.day || (days == 0 && self.time) {
            let is_negative = number < 0.0 && milliseconds > 0;
            let sign = if is_negative { "-" } else { "" };
            return Some(format!("{sign}{}", self.clock(milliseconds)));
        }

        let date = calendar_day(days)?;
        if self.time {
            Some(format!("{date} {}", self.clock(milliseconds)))
        } else {
            Some(date)
        }
    }

    fn clock(self, milliseconds: i64) -> String {
        let seconds = milliseconds / 1000;
        let mut hours = seconds / 3600;
        if !self.elapsed {
            hours %= 24;
        }

        let clock = format!("{hours:02}:{:02}:{:02}", seconds / 60 % 60, seconds % 60);
        if self.milliseconds {
            format!("{clock}.{:03}", milliseconds % 1000)
        } else {
            clock
        }
    }
}

/// Returns whether an `m` means minutes. It does after hours or before seconds, and otherwise it
/// means the month.
pub(super) fn is_minute(units: &[DateUnit], position: usize) -> bool {
    let follows_hours = matches!(
        units[..position].last(),
        Some(DateUnit::Hour | DateUnit::Elapsed)
    );
    follows_hours || units.get(position + 1) == Some(&DateUnit::Second)
}

fn calendar_day(days: i64) -> Option<String> {
    if days == 0 {
        return None;
    }

    let Date { year, month, day } = Date::from_serial(days)?;
    Some(format!("{year}-{month:02}-{day:02}"))
}

/// Returns the number that the 1900 system stores for `2026-01-09` or `2026-01-09T14:30:00`.
/// Returns `None` for a date before 1900.
pub(crate) fn serial_of_iso(text: &str) -> Option<f64> {
    let (date, time) = match text.split_once('T') {
        Some((date, time)) => (date, time.trim_end_matches('Z')),
        None => (text, ""),
    };

    let date: NaiveDate = date.parse().ok()?;
    if !(1900..=9999).contains(&date.year()) {
        return None;
    }
    let date = Date {
        year: date.year().into(),
        month: date.month().into(),
        day: date.day().into(),
    };
    let days = date.serial()?;

    match time {
        "" => Some(days as f64),
        _ => Some(days as f64 + Clock::read(time)?.days()),
    }
}
