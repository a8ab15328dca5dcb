//! Ends the program when the terminal closes under a full-screen mode.
//!
//! crossterm's `event::poll` never returns once the terminal has closed (crossterm issue 793). The
//! main thread therefore cannot notice the closing, or a signal, and a second thread has to.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::base::Result;
use crate::base::termination::{self, Delay};

const CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// Makes signals wait until the watch is dropped, so that the view can restore the terminal
/// first. A closed terminal needs no restoring, so the watch then ends the program itself.
pub(super) struct TerminalWatch {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl TerminalWatch {
    pub(super) fn start() -> Result<Self> {
        let delay = Delay::start();
        let (stop, stop_requests) = mpsc::channel();
        let thread = thread::Builder::new().spawn(move || watch(&stop_requests, delay))?;

        Ok(Self {
            stop,
            thread: Some(thread),
        })
    }
}

fn watch(stop_requests: &Receiver<()>, delay: Delay) {
    while stop_requests.recv_timeout(CHECK_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        if !io::stdout().is_terminal() {
            // A file that is being written has a delay of its own, and still cleans up.
            drop(delay);
            termination::request();
            return;
        }
    }
}

impl Drop for TerminalWatch {
    fn drop(&mut self) {
        // Sending fails only if the thread has already finished.
        let _ = self.stop.send(());

        // Waiting for the thread lets a pending signal end the program before the prompt returns.
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
