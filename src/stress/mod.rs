//! `--stress`, which runs the user's own solution on many inputs and shrinks the first input on
//! which it fails.

mod case;
mod process_group;
mod program;
mod report;
mod route;
mod shrink;
mod table;
#[cfg(test)]
mod tests;
mod trial;
mod walls;
mod wrapper;

use std::io::Write;

use case::{Case, Scale};
use fastrand::Rng;
pub(crate) use process_group::{KEEPER_FLAG, keep};
pub(crate) use program::Program;
use report::{SlowestRun, tell};
use tempfile::NamedTempFile;
use trial::{Failure, Fault};

use crate::base::phrase::counted;
use crate::base::{Result, progress};
use crate::command::words::quote;
use crate::script::Output;

const RUNS_WITH_PARALLEL_EDGES: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Problem {
    Table,
    Walls,
    Route,
}

pub(crate) struct Stress {
    pub(crate) problem: Problem,
    pub(crate) program: Program,
    pub(crate) runs: usize,
    pub(crate) seed: u64,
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
        let finding = match self.problem {
            Problem::Table => self.search::<table::Script>(output)?,
            Problem::Walls => self.search::<walls::Map>(output)?,
            Problem::Route => self.search::<route::Network>(output)?,
        };

        if finding.is_none() && self.problem == Problem::Route {
            self.try_parallel_edges(output)?;
        }
        Ok(finding)
    }

    fn search<C: Case>(&self, output: &mut Output) -> Result<Option<Finding>> {
        let seed = self.seed;
        let mut random = Rng::with_seed(seed);
        let mut slowest: Option<SlowestRun> = None;
        let mut done = 0;

        for (scale, count) in Scale::schedule(self.runs) {
            let inputs = counted(count, &format!("{} input", scale.name()));
            tell(output, &format!("Trying {inputs}"));

            for turn in 0..count {
                let case = C::generate(&mut random, scale, turn);
                let trial = trial::run(&case, &self.program, || progress::report(done, self.runs))?;
                done += 1;

                if let Some(failure) = trial.failure {
                    tell(
                        output,
                        &format!("Run {done} of --seed {seed} fails; shrinking its input"),
                    );
                    return self.present(case, failure, output).map(Some);
                }

                let time = trial.times.for_comparing();
                if slowest
                    .as_ref()
                    .is_none_or(|run| run.times.for_comparing() < time)
                {
                    slowest = Some(SlowestRun {
                        times: trial.times,
                        input_size: case.describe_size(),
                    });
                }
            }
        }

        tell(
            output,
            &format!("All {} passed (--seed {seed})", counted(done, "run")),
        );
        if let Some(slowest) = slowest {
            report::slowest_run(&slowest, output);
        }
        Ok(None)
    }

    fn try_parallel_edges(&self, output: &mut Output) -> Result<()> {
        let mut random = Rng::with_seed(self.seed);

        for turn in 0..RUNS_WITH_PARALLEL_EDGES {
            let case = route::Network::with_parallel_edges(&mut random, turn);
            let report = || progress::report(turn, RUNS_WITH_PARALLEL_EDGES);

            if let Some(failure) = trial::run(&case, &self.program, report)?.failure {
                let (case, failure) = self.shrink(case, failure)?;
                report::parallel_edges(&case.text(), &failure, output);
                break;
            }
        }
        Ok(())
    }

    fn shrink<C: Case>(&self, case: C, failure: Failure) -> Result<(C, Failure)> {
        // With the usual limit, shrinking would end at an input that only just takes too long. The
        // user's next run on that input might then pass.
        let mut program = self.program.clone();
        if failure.fault == Fault::TimeOut {
            program.timeout = program.timeout.saturating_mul(2);
        }

        shrink::shrink(case, failure, |smaller, report| {
            Ok(trial::run(smaller, &program, report)?.failure)
        })
    }

    fn present<C: Case>(&self, case: C, failure: Failure, output: &mut Output) -> Result<Finding> {
        let lines_at_first = case.text().lines().count();
        let (case, failure) = self.shrink(case, failure)?;

        let input = case.text();
        report::failing_input(&input, lines_at_first, output)?;
        report::verdict(&case, &failure, output)?;
        if self.problem == Problem::Table {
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
