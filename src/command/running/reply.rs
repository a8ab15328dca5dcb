//! The reply that a command returns.

use std::io::Write;

use crate::base::{Cell, Notes, Result, interrupt};
use crate::check::ScriptJudge;
use crate::command::Tabular;
use crate::formats::Input;
use crate::render::{Screen, StyledLine};
use crate::session::Session;
use crate::sheet::{Sheet, Text};

pub(crate) enum Reply {
    Nothing,
    /// One value, which is printed on a line of its own.
    Value(Text),
    Feedback(Feedback),
    Table(Box<dyn Tabular>),
    /// A picture, or other text that is already laid out.
    Drawing(Box<dyn Iterator<Item = StyledLine>>),
    /// Plain output, which is written while it is being produced.
    Plain(Writer),
    /// A request to the caller, such as running a script or quitting.
    Request(Outcome),
}

pub(crate) type Writer = Box<dyn FnOnce(&Session, &mut dyn Write, &mut Notes) -> Result<()>>;

/// A message about what a command did. Only the prompt, the view and a trace show it.
pub(crate) struct Feedback {
    pub(crate) message: String,
    /// The position of the sheet that the message is about.
    pub(crate) sheet: usize,
    /// The cell around which to redraw the sheet, if the sheet changed.
    pub(crate) near: Option<Cell>,
    /// The other cell of a merge, which the redraw shows too.
    pub(crate) other_end: Option<Cell>,
}

/// Says what the caller has to do after a line has run.
pub(crate) enum Outcome {
    Done,
    /// Run a script. If there is a judge, the script's answers go to the judge instead of the
    /// output.
    Run(Box<Input>, Option<Box<ScriptJudge>>),
    /// Step through a script. If a program's answers are given, the wrong ones are marked.
    Step(Box<Input>, Option<Vec<String>>),
    View(ViewTarget),
    Quit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ViewTarget {
    Sheet,
    Walls,
    Route,
}

/// Describes who gets the reply, so that a command does not build output that nobody will see.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mode {
    /// The size of the terminal, or `None` for plain output.
    pub(crate) screen: Option<Screen>,
    pub(crate) wants_feedback: bool,
    /// True in the full-screen view, which redraws itself after each edit.
    pub(crate) is_in_view: bool,
    /// True if someone at the prompt can paste the data for a `-`.
    pub(crate) can_paste: bool,
}

impl Mode {
    /// Returns a cell's text for a list. Plain output keeps all the digits of a number.
    pub(crate) fn text_of(self, sheet: &Sheet, cell: Cell) -> Option<Text> {
        match self.screen {
            Some(_) => sheet.screen_text(cell),
            None => sheet.text(cell),
        }
    }

    /// The mode of a caller that has room for only one line about a command.
    pub(crate) const FEEDBACK_ONLY: Self = Self {
        screen: None,
        wants_feedback: true,
        is_in_view: false,
        can_paste: false,
    };
}

impl Reply {
    pub(crate) fn table(table: impl Tabular + 'static) -> Self {
        Self::Table(Box::new(table))
    }

    pub(crate) fn drawing(lines: impl IntoIterator<Item = StyledLine, IntoIter: 'static>) -> Self {
        Self::Drawing(Box::new(lines.into_iter()))
    }

    pub(crate) fn plain(
        write: impl FnOnce(&Session, &mut dyn Write, &mut Notes) -> Result<()> + 'static,
    ) -> Self {
        Self::Plain(Box::new(write))
    }

    /// Returns what a pipe would get for this reply.
    pub(crate) fn into_plain(self) -> Self {
        match self {
            Self::Table(table) => Self::plain(|_, out, _| table.print(out)),
            Self::Drawing(lines) => Self::plain(|_, out, _| {
                for line in lines {
                    interrupt::check()?;
                    writeln!(out, "{}", line.text().trim_end())?;
                }
                Ok(())
            }),
            other => other,
        }
    }

    /// Returns the reply of a check whose answers are all right.
    pub(crate) fn ok() -> Self {
        Self::Value(Text::new_static("ok"))
    }

    pub(crate) fn text(text: String) -> Self {
        Self::plain(move |_, out, _| Ok(out.write_all(text.as_bytes())?))
    }
}
