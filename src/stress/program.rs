//! Runs the user's program. Its standard streams are files, so that neither the program nor cellsh
//! can block on a full pipe.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use super::process_group::ProcessGroup;
use crate::base::{Error, Result};

/// The longest right answer is about one megabyte.
pub(super) const MOST_OUTPUT_MEGABYTES: u64 = 16;
const MOST_OUTPUT_BYTES: u64 = MOST_OUTPUT_MEGABYTES << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(1);

#[derive(Clone)]
pub(crate) struct Program {
    pub(crate) path: PathBuf,
    pub(crate) arguments: Vec<PathBuf>,
    pub(crate) timeout: Duration,
}

pub(super) struct Run {
    pub(super) ending: Ending,
    pub(super) printed: String,
    /// What the program wrote to standard error.
    pub(super) complaints: String,
    pub(super) times: Times,
}

#[derive(Clone, Copy)]
pub(super) struct Times {
    pub(super) wall: Duration,
    /// `None` on a system that cannot measure it.
    pub(super) cpu: Option<Duration>,
}

impl Times {
    /// Returns the time by which runs are compared. CPU time does not depend on how busy the
    /// machine is.
    pub(super) fn for_comparing(self) -> Duration {
        self.cpu.unwrap_or(self.wall)
    }
}

pub(super) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
}

impl Program {
    /// Runs the program on one input. When this returns, the program and everything that it started
    /// have ended.
    pub(super) fn run(&self, input: &str, report: impl Fn() -> Result<()>) -> Result<Run> {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let stdout = tempfile::tempfile()?;
        let stderr = tempfile::tempfile()?;

        let mut command = Command::new(&self.path);
        command
            .args(&self.arguments)
            .stdin(stdin)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);

        let group = ProcessGroup::new()?;
        let start = Instant::now();
        let mut child = group.spawn(&mut command).map_err(|error| {
            Error::from(error).within(format!("cannot start {}", self.path.display()))
        })?;
        let ending = self.wait(&mut child, [&stdout, &stderr], report);
        let wall = start.elapsed();

        // Killing and waiting fail only if the program has already ended.
        let _ = child.kill();
        let _ = child.wait();
        let cpu = group.end();

        Ok(Run {
            ending: ending?,
            printed: read_back(stdout)?,
            complaints: read_back(stderr)?,
            times: Times { wall, cpu },
        })
    }

    fn wait(
        &self,
        child: &mut Child,
        outputs: [&File; 2],
        report: impl Fn() -> Result<()>,
    ) -> Result<Ending> {
        let start = Instant::now();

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
            if start.elapsed() > self.timeout {
                return Ok(Ending::TimedOut);
            }

            report()?;
            thread::sleep(POLL_INTERVAL);
        }
    }
}

fn read_back(mut file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MOST_OUTPUT_BYTES).read_to_end(&mut bytes)?;

    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
