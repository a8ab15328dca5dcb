//! A script that runs forward by executing its lines, and backward by undoing them.

use crate::base::phrase::excerpt;
use crate::base::{Cell, Error, ErrorKind, Result, bail};
use crate::check::contrast;
use crate::command::{self, Context, Mode, Outcome, Presenter, Reply, words};
use crate::session::Revision;
use crate::sheet::Text;
use crate::terminal::view::scene::typed_cell;

pub(super) struct Playback<'a> {
    pub(super) context: &'a mut Context,
    pub(super) commands: Vec<String>,
    /// What a program printed for these commands, if the user is looking for its bug.
    answers: Option<Vec<String>>,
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
    /// The other cell, if the command was a merge.
    pub(super) other_end: Option<Cell>,
    /// The number of values that the commands have printed so far.
    printed_count: usize,
    /// True if the program's answer to this command is wrong.
    is_wrong: bool,
}

/// Keeps a command's one-line result, and ignores pictures and lists.
#[derive(Default)]
struct Listener {
    message: String,
    focus: Option<Cell>,
    other_end: Option<Cell>,
    printed: Option<Text>,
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
                self.other_end = feedback.other_end;
            }
            Reply::Value(text) => {
                self.message = format!("Prints {text}");
                self.printed = Some(text);
            }
            _ => {}
        }
        Ok(())
    }
}

impl<'a> Playback<'a> {
    pub(super) fn new(
        context: &'a mut Context,
        commands: Vec<String>,
        answers: Option<Vec<String>>,
    ) -> Self {
        let undoes = commands
            .iter()
            .any(|line| matches!(name_of(line), Some(":undo" | ":redo")));

        let mut playback = Self {
            context,
            commands,
            answers,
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

    /// Returns whether the command that leads to this position has run, and the program's answer to
    /// it is wrong.
    pub(super) fn is_wrong_at(&self, position: usize) -> bool {
        self.stops.get(position).is_some_and(|stop| stop.is_wrong)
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
        let printed_before = self.stops.last().map_or(0, |stop| stop.printed_count);

        let mistake = match &listener.printed {
            Some(right) => self.mistake_in_answer(printed_before, right),
            None => None,
        };
        self.stops.push(Stop {
            revision: session.revision(),
            sheet_position: session.book().current_position(),
            focus: listener.focus.or(earlier_focus),
            other_end: listener.other_end,
            printed_count: printed_before + usize::from(listener.printed.is_some()),
            is_wrong: mistake.is_some(),
            message: mistake.unwrap_or(listener.message),
        });
    }

    /// Compares the program's answer at this index with the right answer.
    fn mistake_in_answer(&self, index: usize, right: &str) -> Option<String> {
        let printed = match self.answers.as_ref()?.get(index) {
            Some(answer) if answer == right => return None,
            Some(answer) => excerpt(answer),
            None => "nothing".to_owned(),
        };
        Some(format!("Wrong: {}", contrast(printed, excerpt(right))))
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
