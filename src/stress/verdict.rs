//! Puts a failure, or the cost of the runs that passed, into words.

use std::time::Duration;

use super::case::Case;
use super::language::Language;
use super::limits::Limits;
use super::trial::{self, Failure, Fault, Trial};
use super::{Search, quotes};
use crate::base::Result;
use crate::check::answers_in;

const OTHER_MACHINE: &str = "The judge's machine differs from this one.";

pub(super) struct Verdict {
    /// These lines are always shown.
    pub(super) cause: String,
    /// The wrong answer and the right one, which a small screen can do without.
    pub(super) answers: String,
}

/// The most that any run has used.
#[derive(Default)]
pub(super) struct Peaks {
    cpu_time: Option<Duration>,
    /// The wall time of the slowest run.
    wall_time: Duration,
    size_of_slowest: String,
    megabytes: Option<u64>,
}

impl Peaks {
    pub(super) fn add(&mut self, trial: &Trial, case: &impl Case) {
        self.megabytes = self.megabytes.max(trial.usage.megabytes());

        // CPU time decides, because it does not depend on how busy the machine is.
        if (trial.usage.cpu_time, trial.wall_time) > (self.cpu_time, self.wall_time) {
            self.cpu_time = trial.usage.cpu_time;
            self.wall_time = trial.wall_time;
            self.size_of_slowest = case.describe_size();
        }
    }
}

impl Search<'_> {
    pub(super) fn verdict<C: Case>(&self, case: &C, failure: &Failure) -> Result<Verdict> {
        let mut cause = self.headline(failure) + "\n";

        if let Some(hint) = &failure.hint {
            let needs_prompt = hint.starts_with(':') && !self.stress.is_interactive;
            let condition = if needs_prompt { "with -i, " } else { "" };
            cause += &format!("hint: {condition}{hint}\n");
        }

        if !failure.complaints.trim().is_empty() {
            cause += &quotes::complaints(&match &self.source {
                Some(source) => source.without_folder(&failure.complaints),
                None => failure.complaints.clone(),
            });
        }
        if failure.fault == Fault::Crash
            && let Some(source) = &self.source
        {
            cause += &source.explain_crash(&case.text())?.unwrap_or_default();
        }

        let mut answers = String::new();
        if failure.fault == Fault::WrongAnswer {
            answers = quotes::both_answers(
                &answers_in(&failure.printed),
                &answers_in(&trial::right_answer(case)?),
                failure.first_mistake,
                C::COLUMN_SEPARATOR,
            );
        }
        Ok(Verdict { cause, answers })
    }

    pub(super) fn headline(&self, failure: &Failure) -> String {
        let message = &failure.message;
        let limits = self.program.limits;

        match (failure.fault, limits.megabytes) {
            (Fault::WrongAnswer, _) => format!("Wrong answer: {message}"),
            (Fault::Crash, _) => format!("Runtime error: {message}"),
            (Fault::EndlessOutput, _) => format!("Output limit: {message}"),
            (Fault::Stuck, _) => format!("Time limit: {message}"),
            (Fault::OutOfTime, _) => format!(
                "Time limit: {message}, more than {} s. {}\n\
                 hint: --timeout sets the limit; a shrunk input has to fail even with twice the time",
                limits.cpu_time.as_secs_f64(),
                self.judges_limits()
            ),
            (Fault::OutOfMemory, Some(_)) => {
                format!("Memory limit: {message}. {}", self.judges_limits())
            }
            (Fault::OutOfMemory, None) => format!("Memory limit: {message}"),
        }
    }

    pub(super) fn describe_peaks(&self, peaks: &Peaks) -> String {
        let wall = peaks.wall_time.as_secs_f64();
        let time = match peaks.cpu_time {
            Some(cpu) => format!(
                "{:.2} s of CPU time ({wall:.2} s in all)",
                cpu.as_secs_f64()
            ),
            None => format!("{wall:.2} s"),
        };

        let mut text = format!("The slowest run took {time}, on {}.", peaks.size_of_slowest);
        if let Some(megabytes) = peaks.megabytes {
            text += &format!(" The largest took {megabytes} MB of memory.");
        }
        format!("{text}\n{}", self.judges_limits())
    }

    fn judges_limits(&self) -> String {
        let language = self.source.as_ref().map(|source| source.language);
        let Some(limits) = Limits::of_judge(self.stress.problem, language.unwrap_or(Language::C))
        else {
            return "The judge of this problem has not published its limits.".to_owned();
        };

        match language {
            Some(language) => format!(
                "The judge allows {} {limits}. {OTHER_MACHINE}",
                language.name()
            ),
            None => format!(
                "The judge allows C and C++ {limits}, and other languages more. {OTHER_MACHINE}"
            ),
        }
    }
}
