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
use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, waitpgid};

use super::KEEPER_FLAG;
use crate::base::{Error, Result};

pub(in crate::stress) struct ProcessGroup {
    keeper: Child,
    cpu_time_at_start: Option<Duration>,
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
                cpu_time_at_start: cpu_time_of_ended_children(),
            }),
            Err(error) => Err(Error::from(error).within("cannot start a second cellsh")),
        }
    }

    pub(in crate::stress) fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        join(command, self.keeper.id());
        command.spawn()
    }

    /// Ends the processes, and returns the CPU time that they have used. The caller must have
    /// waited for the process that it spawned.
    pub(in crate::stress) fn end(self) -> Option<Duration> {
        let at_start = self.cpu_time_at_start;
        drop(self);

        Some(cpu_time_of_ended_children()?.saturating_sub(at_start?))
    }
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
