//! What a command may see and change.

use std::sync::Arc;

use encoding_rs::Encoding;

use super::words::Word;
use super::{Args, ENCODING, Feedback, Reply};
use crate::base::{Error, Result};
use crate::formats::{Input, Notes, text};
use crate::render::Screen;
use crate::route::Graph;
use crate::session::{Replay, Session};
use crate::sheet::{Cell, Size};
use crate::store::Journal;
use crate::store::OwnFiles;
use crate::walls::Grid;

pub(crate) struct Context {
    pub(crate) session: Session,
    /// `None` for plain output.
    pub(crate) screen: Option<Screen>,
    /// Whether someone is watching, who wants to hear what each command did.
    pub(crate) narrates: bool,
    pub(crate) redraws: bool,
    /// Standard input has one reader.
    pub(crate) stdin_is_taken: bool,
    /// For the text files whose commands name none.
    pub(crate) encoding: Option<&'static Encoding>,
    /// Only a prompt keeps one.
    pub(crate) journal: Option<Journal>,
    pub(crate) notes: Notes,
    pub(super) own_files: OwnFiles,
}

impl Context {
    pub(crate) fn new(session: Session) -> Self {
        Self {
            session,
            screen: None,
            narrates: false,
            redraws: true,
            stdin_is_taken: false,
            encoding: None,
            journal: None,
            notes: Notes::new(),
            own_files: OwnFiles::default(),
        }
    }

    /// Records the session for recovery. A failure is one note, and the end of recording.
    pub(crate) fn record(&mut self) {
        self.with_journal(Journal::record);
    }

    /// Leaves unsaved sheets for `:recover`, before they are replaced or the prompt ends.
    pub(crate) fn set_work_aside(&mut self) {
        self.with_journal(Journal::close);
    }

    fn with_journal(&mut self, action: fn(&mut Journal, &Session) -> Result<()>) {
        if let Some(Err(error)) = self
            .journal
            .as_mut()
            .map(|journal| action(journal, &self.session))
            && error.kind() != crate::base::ErrorKind::Interrupted
        {
            self.notes.push(format!(
                "cannot keep work for :recover any more ({error}); use :save"
            ));
            self.journal = None;
        }
    }

    pub(crate) fn grid(&self) -> Result<Arc<Grid>> {
        self.session
            .document()
            .grid
            .clone()
            .ok_or_else(|| Error::new("no grid is loaded").with_hint("load one with :walls FILE"))
    }

    pub(crate) fn graph(&self) -> Result<Arc<Graph>> {
        self.session
            .document()
            .graph
            .clone()
            .ok_or_else(|| Error::new("no graph is loaded").with_hint("load one with :route FILE"))
    }

    #[inline]
    pub(super) fn size(&self) -> Size {
        self.session.sheet().size()
    }

    /// The reply of a command that changed the sheet near a cell. Only words it if someone is watching.
    #[inline]
    pub(super) fn edited(&self, near: Cell, said: impl FnOnce() -> String) -> Result<Reply> {
        self.feedback(Some(near), said)
    }

    pub(super) fn said(&self, said: impl FnOnce() -> String) -> Result<Reply> {
        self.feedback(None, said)
    }

    #[inline]
    fn feedback(&self, near: Option<Cell>, said: impl FnOnce() -> String) -> Result<Reply> {
        Ok(if self.narrates {
            Reply::Feedback(Box::new(Feedback { said: said(), near }))
        } else {
            Reply::Silent
        })
    }

    /// A file that the running command reads.
    pub(super) fn input(&mut self, file: Word, args: &Args) -> Result<Input> {
        let named = args
            .option(&ENCODING)
            .map(|name| text::encoding_named(name.text).map_err(|error| error.at(name.span())));
        let input = Input::new(file.path(), named.transpose()?.or(self.encoding));
        if input.path.is_none() && std::mem::replace(&mut self.stdin_is_taken, true) {
            return Err(file
                .error("standard input already has a reader")
                .with_hint("give the commands with -c, or the data in a file"));
        }
        self.session.restrict_replay(if input.path.is_some() {
            Replay::FromFiles
        } else {
            Replay::Impossible
        });
        Ok(input)
    }

    /// A name that no sheet has yet.
    pub(super) fn new_sheet_name<'a>(&self, name: Word<'a>) -> Result<&'a str> {
        self.session
            .book()
            .check_new_name(name.text)
            .map(|()| name.text)
            .map_err(|error| error.at(name.span()))
    }
}
