//! Processes that end together, and with cellsh even if that is killed.
//!
//! The group's leader is a second cellsh, the keeper. It waits for the end of a pipe that only
//! the first holds open, and then kills the group.

use std::env;
use std::io;
use std::process::{Child, Command, Stdio};

use crate::base::{Error, Result};

/// Makes cellsh a keeper. It is no option for users.
pub(crate) const KEEPER_FLAG: &str = "keep-process-group";

pub(super) struct ProcessGroup {
    keeper: Child,
}

impl ProcessGroup {
    pub(super) fn new() -> Result<Self> {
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
        // The program may have stopped or killed the keeper, so this does not count on it.
        kill_group_of(self.keeper.id());
        let _ = self.keeper.wait();
    }
}

/// All that a keeper does.
pub(crate) fn keep() {
    // However the pipe ends, the first cellsh is gone.
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    kill_group_of(std::process::id());
}

/// The leader 0 starts a new group.
#[cfg(unix)]
fn join(command: &mut Command, leader: u32) {
    std::os::unix::process::CommandExt::process_group(command, leader.cast_signed());
}

#[cfg(unix)]
fn kill_group_of(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};

    // It fails only if no such group is left.
    if let Some(leader) = Pid::from_raw(leader.cast_signed()) {
        let _ = kill_process_group(leader, Signal::KILL);
    }
}

// Elsewhere there are no such groups, and only the program itself is ended.

#[cfg(not(unix))]
fn join(_: &mut Command, _: u32) {}

#[cfg(not(unix))]
fn kill_group_of(_: u32) {}
