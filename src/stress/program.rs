//! Runs the user's program. Its standard streams are files, so that neither the program nor cellsh
//! can block on a full pipe.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::process::{Child, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use super::limits::Limits;
use super::process_group::{ProcessGroup, Usage};
use super::source::ANSWERS_MARK;
use crate::base::{Error, Result};

/// The longest right answer is about one megabyte.
pub(super) const MOST_OUTPUT_MEGABYTES: u64 = 16;
const MOST_OUTPUT_BYTES: u64 = MOST_OUTPUT_MEGABYTES << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(1);

#[derive(Clone)]
pub(super) struct Program {
    /// Holds the command and then its arguments.
    pub(super) words: Vec<OsString>,
    pub(super) variables: Vec<(&'static str, OsString)>,
    pub(super) limits: Limits,
    /// True if a driver calls the user's function, and prints a mark before that function's answers.
    pub(super) has_driver: bool,
}

pub(super) struct Run {
    pub(super) ending: Ending,
    pub(super) printed: String,
    /// What the program wrote to standard error.
    pub(super) complaints: String,
    pub(super) usage: Usage,
    pub(super) wall_time: Duration,
}

pub(super) enum Ending {
    Exited(ExitStatus),
    OutOfTime,
    OutOfMemory,
    /// The program has waited for too long, without using its CPU time.
    Stuck,
    Flooded,
}

impl Program {
    pub(super) fn new(words: Vec<OsString>, limits: Limits) -> Self {
        Self {
            words,
            variables: Vec::new(),
            limits,
            has_driver: false,
        }
    }

    /// Runs the program on one input. When this returns, the program and everything that it started
    /// have ended.
    pub(super) fn run(&self, input: &str, report: impl Fn() -> Result<()>) -> Result<Run> {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let stdout = tempfile::tempfile()?;
        let stderr = tempfile::tempfile()?;

        let mut command = Command::new(&self.words[0]);
        command
            .args(&self.words[1..])
            .envs(self.variables.iter().cloned())
            .stdin(stdin)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);

        let mut group = ProcessGroup::new()?;
        let start = Instant::now();
        let mut child = group.spawn(&mut command).map_err(|error| {
            Error::from(error).within(format!("cannot start {}", self.words[0].display()))
        })?;
        let ending = self.wait(&mut child, &mut group, [&stdout, &stderr], report);
        let wall_time = start.elapsed();

        // Killing and waiting fail only if the program has already ended.
        let _ = child.kill();
        let _ = child.wait();
        let usage = group.end();

        // The program may have passed a limit since it was last looked at.
        let ending = self.passed_limit(usage).unwrap_or(ending?);
        Ok(Run {
            ending,
            printed: self.answers_in(read_back(stdout)?),
            complaints: read_back(stderr)?,
            usage,
            wall_time,
        })
    }

    fn wait(
        &self,
        child: &mut Child,
        group: &mut ProcessGroup,
        outputs: [&File; 2],
        report: impl Fn() -> Result<()>,
    ) -> Result<Ending> {
        let start = Instant::now();
        let mut last_active = start;
        let mut last_cpu_time = None;

        loop {
            let status = child.try_wait()?;
            for output in outputs {
                if output.metadata()?.len() > MOST_OUTPUT_BYTES {
                    return Ok(Ending::Flooded);
                }
            }
            if let Some(status) = status {
                return Ok(Ending::Exited(status));
            }

            let usage = group.usage_so_far();
            if let Some(ending) = self.passed_limit(usage) {
                return Ok(ending);
            }

            if usage.cpu_time.is_none() || usage.cpu_time != last_cpu_time {
                last_active = Instant::now();
                last_cpu_time = usage.cpu_time;
            }
            if last_active.elapsed() > self.limits.idle_time()
                || start.elapsed() > self.limits.wall_time()
            {
                return Ok(Ending::Stuck);
            }

            report()?;
            thread::sleep(POLL_INTERVAL);
        }
    }

    fn passed_limit(&self, usage: Usage) -> Option<Ending> {
        if self.limits.megabytes.is_some() && usage.megabytes() > self.limits.megabytes {
            Some(Ending::OutOfMemory)
        } else if usage.cpu_time > Some(self.limits.cpu_time) {
            Some(Ending::OutOfTime)
        } else {
            None
        }
    }

    fn answers_in(&self, output: String) -> String {
        match output.rsplit_once(ANSWERS_MARK) {
            Some((_, answers)) if self.has_driver => answers.trim_start().to_owned(),
            _ => output,
        }
    }
}

fn read_back(mut file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MOST_OUTPUT_BYTES).read_to_end(&mut bytes)?;

    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
