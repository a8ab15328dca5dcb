//! Reads the dates and the times that people and programs write into text files.

use itertools::Itertools;

use super::{DateOrder, Meaning, literal};
use crate::base::whole_number;
use crate::numbers::number_format::{Date, Epoch, MONTH_NAMES, format_number};
use crate::numbers::{Clock, DAY_SECONDS};

/// This is in days.
const HALF_A_MILLISECOND: f64 = 0.0005 / DAY_SECONDS;
const FIRST_YEAR: u32 = 1900;
/// As in Excel, a year of two digits below this one is in the 2000s, and any other in the 1900s.
const FIRST_YEAR_OF_1900S: u32 = 30;
const ALL_ORDERS: [DateOrder; 3] = [
    DateOrder::DayMonthYear,
    DateOrder::MonthDayYear,
    DateOrder::YearMonthDay,
];
/// Each word has the hour at which its half of the day starts.
const HALF_DAYS: [(&str, u32); 6] = [
    ("AM", 0),
    ("PM", 12),
    ("am", 0),
    ("pm", 12),
    ("오전", 0),
    ("오후", 12),
];

/// Says for each of [`ALL_ORDERS`] whether a date can be read in that order.
#[derive(Clone, Copy)]
pub(super) struct Orders([bool; 3]);

/// The three parts of a date, each with the text that follows it.
struct WrittenDate<'a> {
    parts: [&'a str; 3],
    separators: [&'a str; 3],
}

struct Time {
    /// A time zone may move this to the day before or after.
    days: f64,
    code: String,
}

impl Orders {
    pub(super) fn common_with(self, other: Self) -> Self {
        Self([0, 1, 2].map(|position| self.0[position] && other.0[position]))
    }

    /// Returns the order if there is exactly one.
    pub(super) fn only(self) -> Option<DateOrder> {
        let possible = self.0.into_iter().positions(|is_possible| is_possible);
        Some(ALL_ORDERS[possible.exactly_one().ok()?])
    }
}

/// The text must have no outer spaces.
pub(super) fn meaning_of(text: &str, order: Option<DateOrder>) -> Meaning {
    let (date, gap, time) = split_off_time(text);

    let time = match Time::read(time) {
        // Without a date, there is no telling on which day a time of another zone lies.
        Some(Time { days, code }) if date.is_empty() && !code.contains('Z') => {
            return Meaning::Number { number: days, code };
        }
        Some(time) if time.code.starts_with('h') => time,
        None if time.is_empty() => Time {
            days: 0.0,
            code: String::new(),
        },
        _ => return Meaning::Text,
    };

    match WrittenDate::split(date).map(|date| date.meaning(order)) {
        Some(Meaning::Number { number, code }) => Meaning::Number {
            number: number + time.days,
            code: code + &separator_code(gap) + &time.code,
        },
        Some(other) => other,
        None => Meaning::Text,
    }
}

/// Returns the orders in which a text is a date. Returns `None` for a text that is no date, and
/// for a date that spells out its order, as `2026-01-29` and `29 Jan 2026` do.
pub(super) fn possible_orders(text: &str) -> Option<Orders> {
    let date = WrittenDate::split(split_off_time(text).0)?;
    if date.parts[0].len() > 2 || date.has_month_name() {
        return None;
    }

    let possible = ALL_ORDERS.map(|order| date.serial(order).is_some());
    possible.contains(&true).then_some(Orders(possible))
}

/// Writes a date or a time with the format code of another field. Returns `None` if the text would
/// not be read back as this moment, as happens to a time of day in a code without one.
pub(crate) fn spell_date(days: f64, code: &str) -> Option<String> {
    let text = format_number(code, days, Epoch::From1900).ok()?;

    let is_read_back = |order| match meaning_of(&text, Some(order)) {
        Meaning::Number { number, .. } => (number - days).abs() < HALF_A_MILLISECOND,
        _ => false,
    };
    ALL_ORDERS.into_iter().any(is_read_back).then_some(text)
}

pub(super) fn starts_with_month(text: &str) -> bool {
    match text.split_once([' ', '-', '.']) {
        Some((word, _)) => month_named(word).is_some(),
        None => false,
    }
}

/// Returns the date, what stands between the date and the time, and the time. Each may be empty.
fn split_off_time(text: &str) -> (&str, &str, &str) {
    let Some(colon) = text.find(':') else {
        return (text, "", "");
    };

    let before_hours = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    let before_time = HALF_DAYS
        .iter()
        .find_map(|(word, _)| before_hours.trim_end().strip_suffix(word))
        .unwrap_or(before_hours);

    let date = before_time.trim_end_matches([' ', ',', 'T']);
    (date, &before_time[date.len()..], &text[before_time.len()..])
}

impl<'a> WrittenDate<'a> {
    fn split(text: &'a str) -> Option<Self> {
        let mut date = Self {
            parts: [""; 3],
            separators: [""; 3],
        };

        let mut rest = text;
        for position in 0..3 {
            let part_end = rest.find(|c: char| !c.is_ascii_alphanumeric());
            (date.parts[position], rest) = rest.split_at(part_end.unwrap_or(rest.len()));

            let separator_end = rest.find(|c: char| c.is_ascii_alphanumeric());
            (date.separators[position], rest) = rest.split_at(separator_end.unwrap_or(rest.len()));
        }

        (rest.is_empty() && date.has_usual_separators()).then_some(date)
    }

    fn has_month_name(&self) -> bool {
        self.parts.iter().any(|part| month_named(part).is_some())
    }

    fn has_usual_separators(&self) -> bool {
        let [first, second, last] = self.separators.map(str::trim);

        if self.has_month_name() {
            let is_usual = |separator| matches!(separator, "" | "-" | "/" | "." | ",");
            return is_usual(first) && is_usual(second) && last.is_empty();
        }

        // Without a year of four digits, `10-11-12` and `1.2.10` are more likely a code and a version.
        let has_long_year = self.parts.iter().any(|part| part.len() == 4);
        let is_padded = self.parts.iter().all(|part| part.len() == 2);
        match (first, second, last) {
            ("/", "/", "") => true,
            ("-", "-", "") => has_long_year,
            (".", ".", "") => has_long_year || is_padded,
            (".", ".", ".") => true,
            ("년", "월", "일") | ("年", "月", "日") => self.parts[0].len() == 4,
            _ => false,
        }
    }

    fn meaning(&self, stated: Option<DateOrder>) -> Meaning {
        let in_order = |order| {
            Some(Meaning::Number {
                number: self.serial(order)?,
                code: self.code(order),
            })
        };
        if let Some(meaning) = stated.or(self.customary_order()).and_then(in_order) {
            return meaning;
        }

        let mut readings = ALL_ORDERS
            .into_iter()
            .filter_map(|order| Some((order, self.serial(order)?)));
        match readings.next() {
            Some((order, first)) if readings.all(|(_, other)| other == first) => {
                in_order(order).unwrap_or(Meaning::Text)
            }
            Some(_) => Meaning::Ambiguous,
            None => Meaning::Text,
        }
    }

    /// No country writes `03.04.2026` with the month first.
    fn customary_order(&self) -> Option<DateOrder> {
        let is_dotted = self.separators[0].starts_with('.') && self.parts[2].len() == 4;
        is_dotted.then_some(DateOrder::DayMonthYear)
    }

    /// Returns `None` if the parts are no date in this order.
    fn serial(&self, order: DateOrder) -> Option<f64> {
        let [first, second, third] = self.parts;
        let (year, month, day) = match order {
            DateOrder::DayMonthYear => (third, second, first),
            DateOrder::MonthDayYear => (third, first, second),
            // `29-Jan-26` is how Excel writes a date, and there the day is always first.
            DateOrder::YearMonthDay if self.has_month_name() && first.len() < 4 => return None,
            DateOrder::YearMonthDay => (first, second, third),
        };

        let date = Date {
            year: full_year(year)?.into(),
            month: short_number(month).or(month_named(month))?.into(),
            day: short_number(day)?.into(),
        };
        let serial = date.serial()?;

        // A day or a month that is too large would carry over into the next month or year.
        let is_real = date.day > 0 && Date::from_serial(serial) == Some(date);
        is_real.then_some(serial as f64)
    }

    fn code(&self, order: DateOrder) -> String {
        let letters = match order {
            DateOrder::DayMonthYear => ["d", "m", "y"],
            DateOrder::MonthDayYear => ["m", "d", "y"],
            DateOrder::YearMonthDay => ["y", "m", "d"],
        };

        let mut code = String::new();
        for (position, letter) in letters.into_iter().enumerate() {
            code += &letter.repeat(self.parts[position].len().min(4));
            code += &separator_code(self.separators[position]);
        }
        code
    }
}

fn separator_code(separator: &str) -> String {
    match separator {
        "-" | "/" | " " => separator.to_owned(),
        _ => literal(separator),
    }
}

fn short_number(digits: &str) -> Option<u32> {
    whole_number(digits).filter(|_| digits.len() <= 2)
}

fn full_year(digits: &str) -> Option<u32> {
    match (whole_number(digits)?, digits.len()) {
        (year @ FIRST_YEAR.., 4) => Some(year),
        (year @ ..FIRST_YEAR_OF_1900S, 2) => Some(2000 + year),
        (year, 2) => Some(1900 + year),
        _ => None,
    }
}

/// Reads an English month's name, or at least its first three letters.
fn month_named(word: &str) -> Option<u32> {
    if word.len() < 3 || !word.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return None;
    }

    let is_meant = |name: &&str| {
        let start = name.get(..word.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(word))
    };
    Some(MONTH_NAMES.iter().position(is_meant)? as u32 + 1)
}

impl Time {
    fn read(text: &str) -> Option<Self> {
        for (word, first_hour) in HALF_DAYS {
            if let Some(clock) = text.strip_suffix(word).or(text.strip_prefix(word)) {
                return Self::in_half_day(clock.trim(), first_hour);
            }
        }

        match text.find(['Z', '+', '-', ' ']) {
            Some(zone_start) => Self::in_zone(&text[..zone_start], text[zone_start..].trim()),
            None => Self::of_clock(text),
        }
    }

    fn of_clock(clock: &str) -> Option<Self> {
        let days = Clock::read_strictly(clock)?.days();
        let (hours, rest) = clock.split_once(':')?;

        let mut code = if days < 1.0 {
            "h".repeat(hours.len().min(2)) + ":mm"
        } else {
            "[h]:mm".to_owned()
        };
        if rest.contains(':') {
            code += ":ss";
        }
        if let Some((_, decimals)) = rest.split_once('.') {
            code += &format!(".{}", "0".repeat(decimals.len().clamp(1, 3)));
        }
        Some(Self { days, code })
    }

    fn in_half_day(clock: &str, first_hour: u32) -> Option<Self> {
        Some(Self {
            days: Clock::read_strictly(clock)?.in_half_day(first_hour)?.days(),
            code: Self::of_clock(clock)?.code + " AM/PM",
        })
    }

    /// Gives the time in UTC, so that the times of different zones can be compared. `zone` is `Z`,
    /// `UTC`, or an offset such as `+09:00`, `-0500` or `+09`.
    fn in_zone(clock: &str, zone: &str) -> Option<Self> {
        let local = Self::of_clock(clock)?;
        if matches!(zone, "Z" | "UTC") {
            let code = local.code + "\"Z\"";
            return Some(Self { code, ..local });
        }

        // Without seconds, `09:00-12:00` is more likely a span of time.
        let (sign, digits) = zone.split_at_checked(1)?;
        if sign == "-" && !local.code.contains("ss") {
            return None;
        }

        let digits = digits.replacen(':', "", 1);
        let (hours, minutes) = digits.split_at_checked(2)?;
        let offset = Clock::read_strictly(&format!("{hours}:{minutes:0<2}"))?.days();
        let days = match sign {
            "+" => local.days - offset,
            "-" => local.days + offset,
            _ => return None,
        };
        Some(Self {
            days,
            code: local.code + "\"Z\"",
        })
    }
}
