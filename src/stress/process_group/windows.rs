//! A group of processes on Windows, which is a job object. Windows ends a job's processes when the
//! last handle to the job is closed.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::process::{Child, Command};
use std::sync::OnceLock;

use win32job::{ExtendedLimitInfo, Job};

use super::Usage;
use crate::base::Result;

pub(in crate::stress) struct ProcessGroup {
    job: Job,
}

impl ProcessGroup {
    pub(in crate::stress) fn new() -> Result<Self> {
        join_outer_job();
        Ok(Self { job: new_job()? })
    }

    pub(in crate::stress) fn spawn(&mut self, command: &mut Command) -> io::Result<Child> {
        let child = command.spawn()?;

        // Assigning fails if the program has already ended.
        let _ = self.job.assign_process(child.as_raw_handle() as isize);
        Ok(child)
    }

    pub(in crate::stress) fn usage_so_far(&mut self) -> Usage {
        let times = self.job.query_basic_and_io_accounting_info().ok();
        let total = times.map(|times| times.total_user_time + times.total_kernel_time);

        Usage {
            // Wine does not keep these times, and Windows counts them in steps of 16 ms.
            cpu_time: total.filter(|total| !total.is_zero()),
            peak_kilobytes: None,
        }
    }

    /// Ends the processes, and returns what they have used.
    pub(in crate::stress) fn end(mut self) -> Usage {
        self.usage_so_far()
    }
}

fn new_job() -> io::Result<Job> {
    let mut limits = ExtendedLimitInfo::new();
    Ok(Job::create_with_limit_info(
        limits.limit_kill_on_job_close(),
    )?)
}

/// A program can start another one in the moment before it joins its job. cellsh therefore joins a
/// job itself, which all its descendants inherit, and which is closed when cellsh ends.
fn join_outer_job() {
    static OUTER_JOB: OnceLock<Option<Job>> = OnceLock::new();

    OUTER_JOB.get_or_init(|| {
        let job = new_job().ok()?;
        job.assign_current_process().ok()?;
        Some(job)
    });
}
