//! A group of processes on Unix.
//!
//! The group's leader is a second cellsh process, called the keeper. The keeper reads from a pipe
//! that only the first cellsh holds open. When the pipe closes, the keeper kills the group.

use std::env;
use std::io;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use rustix::process::{
    Pid, Resource, Signal, WaitOptions, getrlimit, kill_process_group, setrlimit, waitpgid,
};

use super::{KEEPER_FLAG, Usage, running};
use crate::base::{Error, Result};

pub(in crate::stress) struct ProcessGroup {
    keeper: Child,
    program: Option<u32>,
    cpu_time_at_start: Option<Duration>,
    peak_kilobytes: Option<u64>,
}

impl ProcessGroup {
    pub(in crate::stress) fn new() -> Result<Self> {
        adopt_orphans();

        let mut command = Command::new(env::current_exe()?);
        command
            .arg(format!("--{KEEPER_FLAG}"))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        join(&mut command, 0);

        match command.spawn() {
            Ok(keeper) => Ok(Self {
                keeper,
                program: None,
                peak_kilobytes: None,
                cpu_time_at_start: cpu_time_of_ended_children(),
            }),
            Err(error) => Err(Error::from(error).within("cannot start a second cellsh")),
        }
    }

    pub(in crate::stress) fn spawn(&mut self, command: &mut Command) -> io::Result<Child> {
        join(command, self.keeper.id());

        let child = command.spawn()?;
        self.program = Some(child.id());
        Ok(child)
    }

    /// The caller must ask often. The system's own figure for the memory of an ended child is of no
    /// use, because it includes the memory of the cellsh that started the child.
    pub(in crate::stress) fn usage_so_far(&mut self) -> Usage {
        let usage = self.program.map(running::usage_of_tree).unwrap_or_default();
        self.peak_kilobytes = self.peak_kilobytes.max(usage.peak_kilobytes);

        Usage {
            peak_kilobytes: self.peak_kilobytes,
            ..usage
        }
    }

    /// Ends the processes, and returns what they have used. The caller must have waited for the
    /// process that it spawned.
    pub(in crate::stress) fn end(self) -> Usage {
        let at_start = self.cpu_time_at_start;
        let peak_kilobytes = self.peak_kilobytes;
        drop(self);

        let times = cpu_time_of_ended_children().zip(at_start);
        Usage {
            cpu_time: times.map(|(at_end, at_start)| at_end.saturating_sub(at_start)),
            peak_kilobytes,
        }
    }
}

/// Raises the limit on the stack, which the programs that cellsh starts inherit.
pub(in crate::stress) fn allow_stack_of(megabytes: u64) {
    let mut limit = getrlimit(Resource::Stack);
    let wanted = limit.maximum.unwrap_or(u64::MAX).min(megabytes << 20);
    limit.current = limit.current.map(|current| current.max(wanted));

    // If this fails, the programs keep the usual stack.
    let _ = setrlimit(Resource::Stack, limit);
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // The program may have stopped or killed the keeper, so the group is killed directly.
        kill_group_of(self.keeper.id());
        let _ = self.keeper.wait();
        wait_for_group_of(self.keeper.id());
    }
}

/// Runs as the keeper: waits for the pipe to close, and then kills the group.
pub(crate) fn keep() {
    // Whether the pipe ends normally or with an error, the first cellsh is gone.
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    kill_group_of(std::process::id());
}

/// Makes the command's process join the group of `leader`. A leader of 0 starts a new group.
fn join(command: &mut Command, leader: u32) {
    std::os::unix::process::CommandExt::process_group(command, leader.cast_signed());
}

fn kill_group_of(leader: u32) {
    // Killing fails only if the group no longer exists.
    if let Some(leader) = Pid::from_raw(leader.cast_signed()) {
        let _ = kill_process_group(leader, Signal::KILL);
    }
}

/// Makes cellsh the parent of any process whose own parent is killed. cellsh can then wait for such
/// a process, which adds its CPU time to that of the run. Only Linux offers this.
fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

fn wait_for_group_of(leader: u32) {
    // Waiting fails as soon as no child of cellsh is left in the group.
    if let Some(leader) = Pid::from_raw(leader.cast_signed()) {
        while waitpgid(leader, WaitOptions::empty()).is_ok() {}
    }
}

/// Returns the CPU time of all child processes that have ended and have been waited for.
fn cpu_time_of_ended_children() -> Option<Duration> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).ok()?;
    let total = usage.user_time() + usage.system_time();

    Some(Duration::from_micros(
        total.num_microseconds().try_into().ok()?,
    ))
}
