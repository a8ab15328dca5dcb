//! Reads the dates and times that Excel accepts in a text.

use chrono::{Datelike, Local};

use crate::base::whole_number;
use crate::numbers::Clock;
use crate::numbers::number_format::{Date, Epoch, MONTH_NAMES};

/// A year of two digits below this one is in the 2000s, and any other is in the 1900s.
const FIRST_YEAR_OF_1900S: u32 = 30;

/// One of the two or three parts of a date.
#[derive(Clone, Copy)]
enum Part {
    /// A number of one or two digits.
    Short(u32),
    /// A number of four digits.
    Year(u32),
    MonthName(u32),
}

/// How a date such as `3/4/2026` is read, which in Excel depends on the system's settings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    MonthFirst,
    DayFirst,
}

/// Returns the days since the start of the epoch. The time of day is the fraction.
pub(super) fn read_moment(text: &str, order: Order, epoch: Epoch) -> Option<f64> {
    let text = text.trim_end_matches(' ').to_ascii_lowercase();
    let (date, time) = text.split_at(start_of_time(&text));

    // Unlike a number or a time, a date may not start with a space.
    let date = date.trim_end_matches([' ', ',']);
    if date.starts_with(' ') {
        return None;
    }

    let mut days = 0.0;
    if !time.is_empty() {
        days += read_time(time)?;
    }
    if !date.is_empty() || time.is_empty() {
        let day = read_date(date, order)? - epoch.offset();
        if day < 0.0 {
            return None;
        }
        days += day;
    }
    Some(days)
}

/// Returns the length of the text if the text has no time.
fn start_of_time(text: &str) -> usize {
    let end_of_hours = match (text.find(':'), split_half_day(text)) {
        (Some(colon), _) => colon,
        (None, (hours, Some(_))) => hours.len(),
        (None, (_, None)) => return text.len(),
    };

    text[..end_of_hours].rfind(' ').map_or(0, |space| space + 1)
}

/// Splits off AM or PM, and returns the hour at which that half of the day starts.
fn split_half_day(text: &str) -> (&str, Option<u32>) {
    match text.rsplit_once(' ') {
        Some((clock, "am" | "a")) => (clock.trim_end(), Some(0)),
        Some((clock, "pm" | "p")) => (clock.trim_end(), Some(12)),
        _ => (text, None),
    }
}

fn read_time(text: &str) -> Option<f64> {
    let (written, half_day) = split_half_day(text);
    let clock = Clock::read(written.trim_end_matches(':'))?;

    match half_day {
        Some(first_hour) => Some(clock.in_half_day(first_hour)?.days()),
        None => Some(clock.days()),
    }
}

/// Returns the day's number in the 1900 system.
fn read_date(text: &str, order: Order) -> Option<f64> {
    use Part::{MonthName, Short, Year};

    // Spaces may only separate the parts of a date that names its month.
    let has_letters = text.contains(char::is_alphabetic);
    let words: Vec<&str> = if has_letters {
        text.split([' ', ',', '-', '/'])
            .flat_map(digits_and_letters)
            .collect()
    } else {
        text.split(['-', '/']).map(str::trim).collect()
    };
    let mut parts: Vec<Part> = words.into_iter().map(read_part).collect::<Option<_>>()?;
    if order == Order::DayFirst && matches!(parts[..], [Short(_), Short(_), ..]) {
        parts.swap(0, 1);
    }

    let this_year = || Local::now().year().cast_unsigned();
    match parts[..] {
        [Year(year), Short(month) | MonthName(month), Short(day)] => serial(year, month, day),
        [Short(month) | MonthName(month), Short(day), year]
        | [Short(day), MonthName(month), year] => serial(full_year(year)?, month, day),
        [Year(year), Short(month)] | [Short(month) | MonthName(month), Year(year)] => {
            serial(year, month, 1)
        }
        // Where the day comes first, `Feb 22` is a month of 2022.
        [MonthName(month), year @ Short(10..)] if order == Order::DayFirst => {
            serial(full_year(year)?, month, 1)
        }
        [Short(day), MonthName(month)] => serial(this_year(), month, day),
        [Short(month) | MonthName(month), Short(day_or_year)] => {
            serial(this_year(), month, day_or_year)
                .or_else(|| serial(full_year(Short(day_or_year))?, month, 1))
        }
        _ => None,
    }
}

/// Splits a word such as `1jun2021`, because a month's name needs no separator.
fn digits_and_letters(mut word: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let starts_with_digit = word.chars().next()?.is_ascii_digit();
        let length = word.find(|next: char| next.is_ascii_digit() != starts_with_digit);

        let (piece, rest) = word.split_at(length.unwrap_or(word.len()));
        word = rest;
        Some(piece)
    })
}

/// Returns whether a text has only digits, punctuation and the name of a month.
pub(super) fn is_month_with_digits(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let mut words = text
        .split(|next: char| !next.is_alphabetic())
        .filter(|word| !word.is_empty());

    words.next().and_then(read_part).is_some() && words.next().is_none()
}

fn read_part(word: &str) -> Option<Part> {
    match (whole_number(word), word.len()) {
        (Some(number), 1 | 2) => Some(Part::Short(number)),
        (Some(number), 4) => Some(Part::Year(number)),
        (None, 3..) => {
            let is_meant = |name: &&str| name.to_ascii_lowercase().starts_with(word);
            let position = MONTH_NAMES.iter().position(is_meant)?;
            Some(Part::MonthName(position as u32 + 1))
        }
        _ => None,
    }
}

fn full_year(part: Part) -> Option<u32> {
    match part {
        Part::Short(year) if year < FIRST_YEAR_OF_1900S => Some(2000 + year),
        Part::Short(year) => Some(1900 + year),
        Part::Year(year) => Some(year),
        Part::MonthName(_) => None,
    }
}

/// Returns `None` for a day that the calendar does not have.
fn serial(year: u32, month: u32, day: u32) -> Option<f64> {
    let date = Date {
        year: year.into(),
        month: month.into(),
        day: day.into(),
    };

    let serial = date.serial()?;
    if day == 0 || Date::from_serial(serial) != Some(date) {
        return None;
    }
    Some(serial as f64)
}
