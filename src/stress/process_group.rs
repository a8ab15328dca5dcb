//! A group of processes that end together. They also end with cellsh, even if cellsh is killed.
//!
//! The group's leader is a second cellsh process, called the keeper. The keeper reads from a pipe
//! that only the first cellsh holds open. When the pipe closes, the keeper kills the group.

use std::env;
use std::io;
use std::process::{Child, Command, Stdio};

use crate::base::{Error, Result};

/// This hidden option makes cellsh run as a keeper.
pub(crate) const KEEPER_FLAG: &str = "keep-process-group";

pub(super) struct ProcessGroup {
    keeper: Child,
}

impl ProcessGroup {
    pub(super) fn new() -> Result<Self> {
        adopt_orphans();

        let mut command = Command::new(env::current_exe()?);
        command
            .arg(format!("--{KEEPER_FLAG}"))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        join(&mut command, 0);

        match command.spawn() {
            Ok(keeper) => Ok(Self { keeper }),
            Err(error) => Err(Error::from(error).within("cannot start a second cellsh")),
        }
    }

    pub(super) fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        join(command, self.keeper.id());
        command.spawn()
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
#[cfg(unix)]
fn join(command: &mut Command, leader: u32) {
    std::os::unix::process::CommandExt::process_group(command, leader.cast_signed());
}

#[cfg(unix)]
fn kill_group_of(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};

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

#[cfg(unix)]
fn wait_for_group_of(leader: u32) {
    use rustix::process::{Pid, WaitOptions, waitpgid};

    // Waiting fails as soon as no child of cellsh is left in the group.
    if let Some(leader) = Pid::from_raw(leader.cast_signed()) {
        while waitpgid(leader, WaitOptions::empty()).is_ok() {}
    }
}

// Other systems have no process groups, so only the program itself is ended there.

#[cfg(not(unix))]
fn join(_: &mut Command, _: u32) {}

#[cfg(not(unix))]
fn kill_group_of(_: u32) {}

#[cfg(not(unix))]
fn wait_for_group_of(_: u32) {}
