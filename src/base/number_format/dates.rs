//! Dates and times, which are stored as days in Excel's 1900 system and shown in ISO form.

use ssfmt::DateSystem;
use ssfmt::ast::{DatePart, FormatPart};
use ssfmt::date_serial::{date_to_serial, serial_to_date};

const DAY_SECONDS: i64 = 86_400;
/// Well past the year 9999.
const MOST_DAYS: f64 = 1e7;

/// The parts of a point or span of time that a format shows.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct DateParts {
    pub(super) day: bool,
    time: bool,
    /// Hours go on past 24.
    elapsed: bool,
    milliseconds: bool,
}

impl DateParts {
    /// `None` if the format is not for dates or times.
    pub(super) fn among(parts: &[FormatPart]) -> Option<Self> {
        use DatePart::{Hour, Hour2, Minute, Minute2, Second, Second2, SubSecond};

        let mut found = Self::default();
        for part in parts {
            match part {
                FormatPart::Elapsed(_) => found.elapsed = true,
                FormatPart::DatePart(SubSecond(_)) => found.milliseconds = true,
                FormatPart::DatePart(Hour | Hour2 | Minute | Minute2 | Second | Second2) => {
                    found.time = true;
                }
                FormatPart::DatePart(_) => found.day = true,
                _ => {}
            }
        }

        if found.day || found.time || found.elapsed {
            Some(found)
        } else {
            None
        }
    }

    /// `None` for a number that is no date.
    pub(super) fn show(self, number: f64) -> Option<String> {
        let earliest = if self.elapsed { -MOST_DAYS } else { 0.0 };
        if !(earliest..MOST_DAYS).contains(&number) {
            return None;
        }

        // A shown time is rounded, even into the next day. A day alone is not.
        let rounds_to_seconds = (self.time || self.elapsed) && !self.milliseconds;
        let seconds = number.abs() * DAY_SECONDS as f64;
        let milliseconds = if rounds_to_seconds {
            seconds.round() as i64 * 1000
        } else {
            (seconds * 1000.0).round() as i64
        };

        let days = milliseconds / 1000 / DAY_SECONDS;
        let sign = if number < 0.0 { "-" } else { "" };
        let time = format!("{sign}{}", self.clock(milliseconds));
        if !self.day || (days == 0 && self.time) {
            return Some(time);
        }

        let date = calendar_day(days)?;
        if self.time {
            Some(format!("{date} {time}"))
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

fn calendar_day(days: i64) -> Option<String> {
    let (year, month, day) = serial_to_date(days as f64, DateSystem::Date1900)?;
    if year > 9999 {
        return None;
    }
    Some(format!("{year:04}-{month:02}-{day:02}"))
}

/// The stored number of `2026-01-09` or `2026-01-09T14:30:00`; `None` before 1900.
pub(crate) fn serial_of_iso(text: &str) -> Option<f64> {
    let (date, time) = match text.split_once('T') {
        Some((date, time)) => (date, time.trim_end_matches('Z')),
        None => (text, ""),
    };

    let mut parts = date.split('-');
    let year = parts.next()?.parse().ok()?;
    let month = parts.next()?.parse().ok()?;
    let day = parts.next()?.parse().ok()?;
    if !matches!((year, month, day), (1900..=9999, 1..=12, 1..=31)) {
        return None;
    }

    let mut seconds = 0.0;
    let counts = time.split(':').filter(|part| !part.is_empty());
    for (count, unit) in counts.zip([3600.0, 60.0, 1.0]) {
        seconds += count.parse::<f64>().ok()? * unit;
    }

    let days = date_to_serial(year, month, day, DateSystem::Date1900);
    Some(days + seconds / DAY_SECONDS as f64)
}
