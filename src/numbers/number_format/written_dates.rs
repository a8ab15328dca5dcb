//! Writes a date or a time in the order and the words that its format code asks for.

use super::calendar::{Date, MONTH_NAMES, weekday};
use super::dates::{Epoch, is_minute};
use super::exact::FormatFault;
use super::tokens::{DateUnit, Placeholder, Token};
use crate::numbers::DAY_SECONDS;

const MOST_DECIMALS: usize = 3;
const DAY_NAMES: [&str; 7] = [
    "Sunday",
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
];

/// A point in time, rounded to the smallest unit that its format shows.
struct Moment {
    date: Date,
    weekday: i64,
    /// The whole seconds since the start of the epoch.
    seconds: i64,
    has_twelve_hours: bool,
}

pub(super) fn write(tokens: &[Token], days: f64, epoch: Epoch) -> Result<String, FormatFault> {
    if days < 0.0 {
        // Only the 1904 system can show negative times.
        return match epoch {
            Epoch::From1900 => Err(FormatFault::Invalid),
            Epoch::From1904 => Ok(format!("-{}", write(tokens, -days, epoch)?)),
        };
    }

    let decimals = count_decimals(tokens)?;
    let ticks_per_second = 10_i64.pow(decimals as u32);
    let ticks = (days * (DAY_SECONDS * ticks_per_second as f64)).round() as i64;
    let fraction = format!("{:0decimals$}", ticks % ticks_per_second);

    let units: Vec<DateUnit> = tokens.iter().filter_map(Token::date_unit).collect();
    let seconds = ticks / ticks_per_second;
    let serial = seconds / DAY_SECONDS as i64 + epoch.offset() as i64;
    let moment = Moment {
        date: Date::from_serial(serial).ok_or(FormatFault::Invalid)?,
        weekday: weekday(serial),
        seconds,
        has_twelve_hours: units.contains(&DateUnit::HalfDay),
    };

    let mut text = String::new();
    let mut fraction_digits = fraction.chars();
    let mut unit_position = 0;
    for token in tokens {
        match token {
            Token::Date(unit, letters) => {
                let is_minute = is_minute(&units, unit_position);
                text += &moment.write_unit(*unit, letters, is_minute)?;
                unit_position += 1;
            }
            Token::Digit(_) => text.extend(fraction_digits.next()),
            _ => text += token.as_literal(),
        }
    }
    Ok(text)
}

/// Counts the zeros in `ss.00`, which are the only digits that a date's code may have.
fn count_decimals(tokens: &[Token]) -> Result<usize, FormatFault> {
    let digits: Vec<&Token> = tokens.iter().filter(|token| token.is_digit()).collect();
    let is_zero = |token: &&Token| **token == Token::Digit(Placeholder::Zero);

    if digits.len() > MOST_DECIMALS || !digits.iter().all(is_zero) {
        return Err(FormatFault::Invalid);
    }
    Ok(digits.len())
}

impl Moment {
    fn write_unit(
        &self,
        unit: DateUnit,
        letters: &str,
        is_minute: bool,
    ) -> Result<String, FormatFault> {
        let count = letters.len();
        let padded = |number: i64| format!("{number:0width$}", width = count.min(2));
        let hour = self.seconds / 3600 % 24;

        let text = match unit {
            DateUnit::Calendar => return self.write_year_or_day(letters),
            DateUnit::MonthOrMinute if is_minute && count <= 2 => padded(self.seconds / 60 % 60),
            DateUnit::MonthOrMinute => {
                let name = MONTH_NAMES[self.date.month as usize - 1];
                match count {
                    1 | 2 => padded(self.date.month),
                    3 => name[..3].to_owned(),
                    5 => name[..1].to_owned(),
                    _ => name.to_owned(),
                }
            }
            DateUnit::Hour if self.has_twelve_hours => padded((hour + 11) % 12 + 1),
            DateUnit::Hour => padded(hour),
            DateUnit::Second => padded(self.seconds % 60),
            DateUnit::HalfDay => {
                let (morning, afternoon) = letters.split_once('/').unwrap_or_default();
                if hour < 12 { morning } else { afternoon }.to_owned()
            }
            DateUnit::Elapsed => {
                let unit_seconds = match letters.as_bytes()[0].to_ascii_lowercase() {
                    b'h' => 3600,
                    b'm' => 60,
                    _ => 1,
                };
                format!("{:0count$}", self.seconds / unit_seconds)
            }
        };
        Ok(text)
    }

    fn write_year_or_day(&self, letters: &str) -> Result<String, FormatFault> {
        let day_name = DAY_NAMES[self.weekday as usize];

        match (letters.as_bytes()[0].to_ascii_lowercase(), letters.len()) {
            (b'y', 1 | 2) => Ok(format!("{:02}", self.date.year % 100)),
            (b'y' | b'e', _) => Ok(self.date.year.to_string()),
            (b'd', 1) => Ok(self.date.day.to_string()),
            (b'd', 2) => Ok(format!("{:02}", self.date.day)),
            (b'd', 3) => Ok(day_name[..3].to_owned()),
            (b'd', _) => Ok(day_name.to_owned()),
            // The other letters stand for eras and for weekdays in the system's language.
            _ => Err(FormatFault::Unsupported),
        }
    }
}
