//! `--stress`, which runs the user's own solution on many inputs and shrinks the first input on
//! which it fails.

mod case;
mod process_group;
mod program;
mod route;
mod shrink;
mod table;
#[cfg(test)]
mod tests;
mod trial;
mod walls;

use std::io::Write;

use case::{Case, Scale};
use fastrand::Rng;
pub(crate) use process_group::{KEEPER_FLAG, keep};
pub(crate) use program::Program;
use tempfile::NamedTempFile;
use trial::Failure;

use crate::base::phrase::{counted, grouped};
use crate::base::{Result, progress, text};
use crate::command::words::quote;
use crate::render::StyledLine;
use crate::script::Output;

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
    input: String,
    /// The command that loads the input.
    loader: &'static str,
}

impl Stress {
    /// Runs the test and reports its progress and result. Returns `None` if the program passes
    /// every run.
    pub(crate) fn run(&self, output: &mut Output) -> Result<Option<Finding>> {
        match self.problem {
            Problem::Table => self.search::<table::Script>(output),
            Problem::Walls => self.search::<walls::Map>(output),
            Problem::Route => self.search::<route::Network>(output),
        }
    }

    fn search<C: Case>(&self, output: &mut Output) -> Result<Option<Finding>> {
        let mut random = Rng::with_seed(self.seed);
        let mut done = 0;

        for (scale, count) in Scale::schedule(self.runs) {
            tell(
                output,
                &format!(
                    "Trying {}",
                    counted(count, &format!("{} input", scale.name()))
                ),
            );

            for turn in 0..count {
                let case = C::generate(&mut random, scale, turn);
                let report = || progress::report(done, self.runs);

                if let Some(failure) = trial::run(&case, &self.program, report)? {
                    tell(
                        output,
                        &format!(
                            "Run {} of --seed {} fails; shrinking it",
                            done + 1,
                            self.seed
                        ),
                    );
                    return self.present(case, failure, output).map(Some);
                }
                done += 1;
            }
        }

        tell(
            output,
            &format!("All {} passed (--seed {})", counted(done, "run"), self.seed),
        );
        Ok(None)
    }

    fn present<C: Case>(&self, case: C, failure: Failure, output: &mut Output) -> Result<Finding> {
        let lines_at_first = case.text().lines().count();
        let (case, failure) = shrink::shrink(case, failure, |smaller, report| {
            trial::run(smaller, &self.program, report)
        })?;

        let input = case.text();
        let lines = counted(input.lines().count(), "line");
        tell(
            output,
            &format!(
                "This input of {lines} (at first {}) fails:",
                grouped(lines_at_first)
            ),
        );
        output.write_all(input.as_bytes())?;
        tell(output, &trial::explain(&case, &failure)?);

        Ok(Finding {
            input,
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

fn tell(output: &mut Output, message: &str) {
    output.tell_wrapped(
        message
            .lines()
            .map(|line| StyledLine::plain(text::one_line(line))),
    );
}
