//! What a command hands back.

use std::io::Write;

use super::Tabular;
use crate::base::{Cell, Notes, Result};
use crate::check::ScriptJudge;
use crate::formats::Input;
use crate::render::{Screen, StyledLine};
use crate::session::Session;
use crate::sheet::{Sheet, Text};

pub(crate) enum Reply {
    Nothing,
    /// One value, on a line of its own.
    Value(Text),
    Feedback(Feedback),
    Table(Box<dyn Tabular>),
    /// A picture, or anything else that is laid out already.
    Drawing(Box<dyn Iterator<Item = StyledLine>>),
    /// Plain output, written as it is made.
    Plain(Writer),
    /// Something for the caller to do.
    Request(Outcome),
}

pub(crate) type Writer = Box<dyn FnOnce(&Session, &mut dyn Write, &mut Notes) -> Result<()>>;

/// What a command did, for someone who is watching.
pub(crate) struct Feedback {
    pub(crate) message: String,
    /// Where to redraw the sheet, if it changed.
    pub(crate) near: Option<Cell>,
}

/// What is left to do after a line has run.
pub(crate) enum Outcome {
    Done,
    /// With a judge, the script's answers go to that.
    Run(Box<Input>, Option<Box<ScriptJudge>>),
    Step(Box<Input>),
    View(ViewTarget),
    Quit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ViewTarget {
    Sheet,
    Walls,
    Route,
}

/// Who the reply is for, so that a command does not make what nobody will see.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mode {
    /// `None` for plain output.
    pub(crate) screen: Option<Screen>,
    pub(crate) wants_feedback: bool,
    /// Whether someone at the prompt can give the data for a `-`.
    pub(crate) can_paste: bool,
    /// The line comes from a journal, where an earlier release may have written it.
    pub(crate) is_replay: bool,
    /// The line comes from a journal of a release in which `:copy` and `:insert` did less.
    pub(crate) uses_first_meanings: bool,
}

impl Mode {
    /// Returns a cell's text for a list. Plain output keeps all the digits of a number.
    pub(super) fn text_of(self, sheet: &Sheet, cell: Cell) -> Option<Text> {
        match self.screen {
            Some(_) => sheet.screen_text(cell),
            None => sheet.text(cell),
        }
    }

    /// For the full screen, which has room for one line about a command.
    pub(crate) const FEEDBACK_ONLY: Self = Self {
        screen: None,
        wants_feedback: true,
        can_paste: false,
        is_replay: false,
        uses_first_meanings: false,
    };
}

impl Reply {
    pub(super) fn table(table: impl Tabular + 'static) -> Self {
        Self::Table(Box::new(table))
    }

    pub(super) fn drawing(lines: impl IntoIterator<Item = StyledLine, IntoIter: 'static>) -> Self {
        Self::Drawing(Box::new(lines.into_iter()))
    }

    pub(super) fn plain(
        write: impl FnOnce(&Session, &mut dyn Write, &mut Notes) -> Result<()> + 'static,
    ) -> Self {
        Self::Plain(Box::new(write))
    }

    /// What a check says of right answers.
    pub(crate) fn ok() -> Self {
        Self::Value(Text::new_static("ok"))
    }

    pub(super) fn text(text: String) -> Self {
        Self::plain(move |_, out, _| Ok(out.write_all(text.as_bytes())?))
    }
}
