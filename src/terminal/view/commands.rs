//! Runs commands from within the view, which has room for one line about each command.

use super::scene::Controls;
use crate::base::{Error, Result};
use crate::command::{self, Context, Mode, Outcome, Presenter, Reply};

#[derive(Default)]
struct OneLine {
    message: String,
}

impl Presenter for OneLine {
    fn mode(&self) -> Mode {
        Mode::FEEDBACK_ONLY
    }

    fn present(&mut self, reply: Reply, _: &mut Context) -> Result<()> {
        match reply {
            Reply::Nothing => {}
            Reply::Feedback(feedback) => self.message = feedback.message,
            Reply::Value(text) => self.message = text.into(),
            _ => return Err(needs_prompt()),
        }
        Ok(())
    }
}

fn needs_prompt() -> Error {
    Error::new("that command needs the prompt; q leaves the view")
}

/// Runs a line, records it for recovery, and shows its result on the bottom line.
pub(super) fn run(line: &str, context: &mut Context, controls: &mut Controls) {
    let mut presenter = OneLine::default();
    let result = command::execute(line, context, &mut presenter);
    context.record();

    let mut message = presenter.message;
    for note in context.notes.drain(..) {
        message += &format!(" ({note})");
    }

    match result {
        Ok(Outcome::Done) => controls.say(&message),
        Ok(_) => controls.complain(&needs_prompt()),
        Err(error) => controls.complain(&error),
    }
}
