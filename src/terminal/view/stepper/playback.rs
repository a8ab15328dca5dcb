//! A script that runs forward by executing its lines, and backward by undoing them.

use crate::base::{Cell, Error, ErrorKind, Result, bail};
use crate::command::{self, Context, Mode, Outcome, Presenter, Reply, words};
use crate::session::Revision;
use crate::terminal::view::scene::typed_cell;

pub(super) struct Playback<'a> {
    pub(super) context: &'a mut Context,
    pub(super) commands: Vec<String>,
    /// The state at the start, and the state after each command that has run.
    stops: Vec<Stop>,
    /// True if the script itself uses `:undo` or `:redo`. Going back then runs the script again
    /// from the start.
    undoes: bool,
}

/// The state after a command.
pub(super) struct Stop {
    revision: Revision,
    sheet_position: usize,
    pub(super) message: String,
    /// The cell that the command was about.
    pub(super) focus: Option<Cell>,
}

/// Keeps a command's one-line result, and ignores pictures and lists.
#[derive(Default)]
struct Listener {
    message: String,
    focus: Option<Cell>,
}

impl Presenter for Listener {
    fn mode(&self) -> Mode {
        Mode::FEEDBACK_ONLY
    }

    fn present(&mut self, reply: Reply, _: &mut Context) -> Result<()> {
        match reply {
            Reply::Feedback(feedback) => {
                self.message = feedback.message;
                self.focus = feedback.near;
            }
            Reply::Value(text) => self.message = format!("Prints {text}"),
            _ => {}
        }
        Ok(())
    }
}

impl<'a> Playback<'a> {
    pub(super) fn new(context: &'a mut Context, commands: Vec<String>) -> Self {
        let undoes = commands
            .iter()
            .any(|line| matches!(name_of(line), Some(":undo" | ":redo")));

        let mut playback = Self {
            context,
            commands,
            stops: Vec::new(),
            undoes,
        };
        playback.add_stop(Listener::default());
        playback
    }

    /// Returns the number of commands that have run.
    pub(super) fn position(&self) -> usize {
        self.stops.len() - 1
    }

    pub(super) fn stop(&self) -> &Stop {
        &self.stops[self.position()]
    }

    /// Returns whether the last command that ran made the newest step of the history.
    pub(super) fn has_just_edited(&self) -> bool {
        match &self.stops[..] {
            [.., before, after] => after.revision > before.revision,
            _ => false,
        }
    }

    pub(super) fn go_to(&mut self, position: usize) -> Result<()> {
        if position < self.position() {
            self.go_back(if self.undoes { 0 } else { position })?;
        }
        while self.position() < position {
            self.run_next()?;
        }
        Ok(())
    }

    fn go_back(&mut self, position: usize) -> Result<()> {
        let stop = &self.stops[position];
        let session = &mut self.context.session;

        let Some(count) = session.steps_since(stop.revision) else {
            bail!("the undo history does not reach back that far");
        };
        if count > 0 {
            session.undo(count)?;
        }
        session.switch_to(stop.sheet_position);

        self.stops.truncate(position + 1);
        Ok(())
    }

    /// Runs the next line. If the line fails, its error is kept as its result and the script goes
    /// on.
    fn run_next(&mut self) -> Result<()> {
        let line = &self.commands[self.position()];
        let mut listener = Listener::default();

        let result = match command::execute(line, self.context, &mut listener) {
            Ok(Outcome::Done) => Ok(()),
            Ok(_) => Err(Error::new("this command does not run within :step")),
            Err(error) => Err(error),
        };
        match result {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => listener.message = format!("error: {error}"),
            Ok(()) => {}
        }

        for note in self.context.notes.drain(..) {
            listener.message += &format!(" ({note})");
        }
        listener.focus = listener.focus.or_else(|| printed_cell(line));
        self.add_stop(listener);
        Ok(())
    }

    fn add_stop(&mut self, listener: Listener) {
        let session = &self.context.session;
        let earlier_focus = self.stops.last().and_then(|stop| stop.focus);

        self.stops.push(Stop {
            revision: session.revision(),
            sheet_position: session.book().current_position(),
            message: listener.message,
            focus: listener.focus.or(earlier_focus),
        });
    }
}

fn name_of(line: &str) -> Option<&'static str> {
    let first_word = line.split(words::is_space).find(|word| !word.is_empty())?;
    Some(command::find(first_word)?.name)
}

fn printed_cell(line: &str) -> Option<Cell> {
    let (_, arguments) = line.trim().split_once(words::is_space)?;

    match name_of(line)? {
        "PRINT" => typed_cell(arguments.trim()).filter(|cell| cell.row > 0 && cell.column > 0),
        _ => None,
    }
}
