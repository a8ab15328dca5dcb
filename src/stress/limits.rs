//! The limits on a program's time and memory.

use std::fmt::{self, Display};
use std::time::Duration;

use super::Problem;
use super::language::Language;

/// This applies where the judge's limit is not known.
const USUAL_TIME: Duration = Duration::from_secs(10);
const BAEKJOON_SECONDS: u64 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Limits {
    pub(super) cpu_time: Duration,
    pub(super) megabytes: Option<u64>,
}

impl Limits {
    /// Returns the limits at which a run fails. The judge's limits depend on the language, so they
    /// only apply if the language is known.
    pub(super) fn to_enforce(
        problem: Problem,
        language: Option<Language>,
        timeout: Option<Duration>,
    ) -> Self {
        let judges = language.and_then(|language| Self::of_judge(problem, language));

        Self {
            cpu_time: timeout
                .or(judges.map(|limits| limits.cpu_time))
                .unwrap_or(USUAL_TIME),
            megabytes: judges.and_then(|limits| limits.megabytes),
        }
    }

    /// Returns `None` for the table problem, whose judge has not published its limits.
    pub(super) fn of_judge(problem: Problem, language: Language) -> Option<Self> {
        let megabytes = match problem {
            Problem::Table => return None,
            Problem::Walls => 512,
            Problem::Route => 128,
        };

        let (seconds, megabytes) = match language {
            Language::C | Language::Cpp => (BAEKJOON_SECONDS, megabytes),
            Language::Java => (2 * BAEKJOON_SECONDS + 1, 2 * megabytes + 16),
            Language::Python => (3 * BAEKJOON_SECONDS + 2, 2 * megabytes + 32),
            Language::JavaScript => (3 * BAEKJOON_SECONDS + 2, 2 * megabytes),
        };
        Some(Self {
            cpu_time: Duration::from_secs(seconds),
            megabytes: Some(megabytes),
        })
    }

    /// A program that uses no CPU time at all for this long is waiting for ever. Even a very busy
    /// machine gives a program some time.
    pub(super) fn idle_time(self) -> Duration {
        self.cpu_time.saturating_add(Duration::from_secs(5))
    }

    /// This ends a program that wakes up now and then, or whose CPU time cannot be watched.
    pub(super) fn wall_time(self) -> Duration {
        self.cpu_time
            .saturating_add(Duration::from_secs(1))
            .saturating_mul(30)
    }
}

impl Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} s", self.cpu_time.as_secs_f64())?;

        match self.megabytes {
            Some(megabytes) => write!(f, " and {megabytes} MB"),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limits_are_the_judges_if_the_language_is_known() {
        let limits = |problem, language| Limits::to_enforce(problem, language, None).to_string();

        assert_eq!(limits(Problem::Walls, Some(Language::C)), "2 s and 512 MB");
        assert_eq!(
            limits(Problem::Walls, Some(Language::Java)),
            "5 s and 1040 MB"
        );
        assert_eq!(
            limits(Problem::Route, Some(Language::Python)),
            "8 s and 288 MB"
        );
        assert_eq!(
            limits(Problem::Route, Some(Language::JavaScript)),
            "8 s and 256 MB"
        );
        assert_eq!(limits(Problem::Route, None), "10 s");
        assert_eq!(limits(Problem::Table, Some(Language::Java)), "10 s");
    }
}
