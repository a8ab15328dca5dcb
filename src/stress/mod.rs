//! `--stress`, which runs the user's own solution on many inputs and shrinks the first input on
//! which it fails.

mod case;
mod language;
mod limits;
mod process_group;
mod program;
mod quotes;
mod report;
mod route;
mod shrink;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod trial;
mod verdict;
mod walls;
mod wrapper;

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use case::{Case, Scale};
use fastrand::Rng;
use language::Language;
use limits::Limits;
pub(crate) use process_group::{KEEPER_FLAG, keep};
use program::Program;
use report::tell;
use source::Source;
use tempfile::NamedTempFile;
use trial::{Failure, Fault};
use verdict::Peaks;

use crate::base::phrase::counted;
use crate::base::{Result, progress};
use crate::command::words::quote;
use crate::script::Output;

const RUNS_WITH_PARALLEL_EDGES: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Problem {
    #[value(alias = "150366")]
    Table,
    #[value(alias = "16946")]
    Walls,
    #[value(alias = "1719")]
    Route,
}

pub(crate) struct Stress {
    pub(crate) problem: Problem,
    /// Holds a source file alone, or a command and its arguments.
    pub(crate) words: Vec<PathBuf>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) runs: usize,
    pub(crate) seed: u64,
    /// True if the prompt opens afterwards.
    pub(crate) is_interactive: bool,
}

/// A stress test whose program is ready to run.
struct Search<'a> {
    stress: &'a Stress,
    program: Program,
    /// The program lies in the source's temporary folder, if it came from a source file.
    source: Option<Source>,
}

/// An input on which the program fails.
pub(crate) struct Finding {
    pub(crate) input: String,
    /// What the program printed for this input.
    pub(crate) printed: String,
    /// The command that loads the input.
    loader: &'static str,
}

impl Stress {
    /// Runs the test and reports its progress and result. Returns `None` if the program passes
    /// every run.
    pub(crate) fn run(&self, output: &mut Output) -> Result<Option<Finding>> {
        let search = self.prepare()?;
        let finding = match self.problem {
            Problem::Table => search.run::<table::Script>(output)?,
            Problem::Walls => search.run::<walls::Map>(output)?,
            Problem::Route => search.run::<route::Network>(output)?,
        };

        if finding.is_none() && self.problem == Problem::Route {
            search.try_parallel_edges(output)?;
        }
        Ok(finding)
    }

    fn prepare(&self) -> Result<Search<'_>> {
        let language = match &self.words[..] {
            [file] => Language::of_file(file),
            _ => None,
        };
        let limits = Limits::to_enforce(self.problem, language, self.timeout);

        let source = language.map(|language| Source::copy(&self.words[0], language, self.problem));
        let source = source.transpose()?;
        let program = match &source {
            Some(source) => source.build(limits)?,
            None => Program::new(self.words.iter().map(Into::into).collect(), limits),
        };

        Ok(Search {
            stress: self,
            program,
            source,
        })
    }
}

impl Search<'_> {
    fn run<C: Case>(&self, output: &mut Output) -> Result<Option<Finding>> {
        let Stress { seed, runs, .. } = *self.stress;
        let mut random = Rng::with_seed(seed);
        let mut peaks = Peaks::default();
        let mut done = 0;

        for (scale, count) in Scale::schedule(runs) {
            let inputs = counted(count, &format!("{} input", scale.name()));
            tell(output, &format!("Trying {inputs}"));

            for turn in 0..count {
                let case = C::generate(&mut random, scale, turn);
                let trial = trial::run(&case, &self.program, || progress::report(done, runs))?;
                done += 1;

                if let Some(failure) = trial.failure {
                    tell(
                        output,
                        &format!("Run {done} of --seed {seed} fails; shrinking its input"),
                    );
                    return self.present(case, failure, output).map(Some);
                }

                peaks.add(&trial, &case);
            }
        }

        tell(
            output,
            &format!("All {} passed (--seed {seed})", counted(done, "run")),
        );
        tell(output, &self.describe_peaks(&peaks));
        Ok(None)
    }

    fn try_parallel_edges(&self, output: &mut Output) -> Result<()> {
        let mut random = Rng::with_seed(self.stress.seed);

        for turn in 0..RUNS_WITH_PARALLEL_EDGES {
            let case = route::Network::with_parallel_edges(&mut random, turn);
            let report = || progress::report(turn, RUNS_WITH_PARALLEL_EDGES);

            if let Some(failure) = trial::run(&case, &self.program, report)?.failure {
                let (case, failure) = self.shrink(case, failure)?;
                report::parallel_edges(&case.text(), &self.headline(&failure), output);
                break;
            }
        }
        Ok(())
    }

    fn shrink<C: Case>(&self, case: C, failure: Failure) -> Result<(C, Failure)> {
        // With the usual limit, shrinking would end at an input that only just takes too long. The
        // user's next run on that input might then pass.
        let mut program = self.program.clone();
        if failure.fault == Fault::OutOfTime {
            program.limits.cpu_time = program.limits.cpu_time.saturating_mul(2);
        }

        shrink::shrink(case, failure, |smaller, report| {
            Ok(trial::run(smaller, &program, report)?.failure)
        })
    }

    fn present<C: Case>(&self, case: C, failure: Failure, output: &mut Output) -> Result<Finding> {
        let lines_at_first = case.text().lines().count();
        let (case, failure) = self.shrink(case, failure)?;

        let input = case.text();
        report::failure(
            &input,
            lines_at_first,
            &self.verdict(&case, &failure)?,
            output,
        )?;
        if self.stress.problem == Problem::Table && self.source.is_none() {
            report::wrapper_advice(&self.program, &failure, output);
        }

        Ok(Finding {
            input,
            printed: failure.printed,
            loader: C::LOADER,
        })
    }
}

impl Finding {
    /// Writes the input into a temporary file. Returns the file and the command line that loads it.
    pub(crate) fn to_file(&self) -> Result<(NamedTempFile, String)> {
        let mut file = NamedTempFile::with_prefix("case-")?;
        file.write_all(self.input.as_bytes())?;

        let line = format!("{} {}", self.loader, quote(&file.path().to_string_lossy()));
        Ok((file, line))
    }
}
