//! Reads a time of day or a duration. Typing, text files, workbooks and formulas all use this, and
//! only differ in how strict they are.

use crate::base::whole_number;

pub(crate) const DAY_SECONDS: f64 = 86_400.0;
/// As in Excel, no part of a time can be larger.
const LARGEST_PART: u32 = 9999;

#[derive(Clone, Copy)]
pub(crate) struct Clock {
    hours: u32,
    minutes: u32,
    seconds: u32,
    fraction: f64,
}

impl Clock {
    /// Reads `14`, `14:30`, `14:30:05` or `14:30:05.25`. As in Excel, `30:05.25` has minutes and
    /// seconds.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let (whole, fraction) = match text.split_once('.') {
            Some((whole, digits)) if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                (whole, Some(format!("0.{digits}").parse().ok()?))
            }
            _ => (text, None),
        };

        let parts: Vec<u32> = whole.split(':').map(whole_number).collect::<Option<_>>()?;
        let [hours, minutes, seconds] = match (&parts[..], fraction) {
            (&[hours], None) => [hours, 0, 0],
            (&[hours, minutes], None) => [hours, minutes, 0],
            (&[minutes, seconds], Some(_)) => [0, minutes, seconds],
            (&[hours, minutes, seconds], _) => [hours, minutes, seconds],
            _ => return None,
        };

        let clock = Self {
            hours,
            minutes,
            seconds,
            fraction: fraction.unwrap_or(0.0),
        };
        // One part may be larger than a clock shows, as in the duration 36:00.
        let is_usable =
            clock.overflow_count() <= 1 && parts.iter().all(|&part| part <= LARGEST_PART);
        is_usable.then_some(clock)
    }

    /// Only reads a time that cannot be meant as anything else, unlike the score `3:2` and the
    /// ratio `40:60`.
    pub(super) fn read_strictly(text: &str) -> Option<Self> {
        let mut parts = text.split(':').skip(1);
        let minutes = parts.next()?;
        let seconds = parts
            .next()
            .map_or("00", |part| part.split('.').next().unwrap_or(part));

        let clock = Self::read(text).filter(|_| minutes.len() == 2 && seconds.len() == 2)?;
        (clock.minutes < 60 && clock.seconds < 60).then_some(clock)
    }

    /// Reads the time as one of the half of the day that starts at this hour.
    pub(crate) fn in_half_day(self, first_hour: u32) -> Option<Self> {
        let hours = self.hours % 12 + first_hour;
        (self.hours <= 12 && self.overflow_count() == 0).then_some(Self { hours, ..self })
    }

    pub(crate) fn days(self) -> f64 {
        let whole_seconds = self.hours * 3600 + self.minutes * 60 + self.seconds;
        (f64::from(whole_seconds) + self.fraction) / DAY_SECONDS
    }

    fn overflow_count(self) -> usize {
        let overflows = [self.hours >= 24, self.minutes >= 60, self.seconds >= 60];
        overflows.into_iter().filter(|&is_over| is_over).count()
    }
}
