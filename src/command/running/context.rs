//! The state that a command may read and change.

use std::collections::VecDeque;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::Encoding;

use super::cautions::Cautions;
use crate::base::{Cell, Error, ErrorKind, Naming, Notes, Result, Stamp};
use crate::book::{Document, Loaded};
use crate::command::route::LastPath;
use crate::command::{Args, Feedback, Mode, Opt, Reply, Tabular, Word};
use crate::formats::{Input, encoding};
use crate::formula::{Place, Reference};
use crate::render::{Rules, Screen};
use crate::route::Graph;
use crate::session::{Replay, Revision, Session};
use crate::sheet::Sheet;
use crate::store::{self, Journal, OwnFiles, Writing};
use crate::walls::Grid;

pub(crate) struct Context {
    pub(crate) session: Session,
    pub(crate) notes: Notes,
    /// Only the prompt keeps a journal.
    pub(crate) journal: Option<Journal>,
    /// Holds the revision that the journal last failed to record, or `None` while recording works.
    pub(crate) unrecorded: Option<Revision>,
    /// True once something reads standard input, which cannot be read twice.
    pub(crate) stdin_is_taken: bool,
    /// The pasted texts that the running command gets for each `-`, instead of standard input.
    pub(crate) pasted: VecDeque<Input>,
    /// The encoding of text files, unless a command names another one.
    pub(crate) encoding: Option<&'static Encoding>,
    /// The setting of `:live`.
    pub(crate) is_live: bool,
    /// False if the view leaves the mouse to the terminal, so that text can be selected.
    pub(crate) uses_mouse: bool,
    /// The setting of `:rules`.
    pub(crate) rules: Rules,
    /// Lists also name cells by their numbers once the user has typed a cell that way.
    pub(crate) naming: Naming,
    /// Says who gets the reply of the running command.
    pub(crate) mode: Mode,
    /// An error that the running command ends with once its reply has been shown.
    pub(crate) failure_after_reply: Option<Error>,
    own_files: OwnFiles,
    pub(crate) has_written_a_file: bool,
    pub(crate) cautions: Cautions,
    /// The ends of the last `:path`, which a picture of the graph highlights.
    pub(in crate::command) last_path: Option<LastPath>,
    /// The script that `:step` replays if it is given no file.
    pub(crate) failing_case: Option<FailingCase>,
}

/// A script on which `--stress` saw a program fail.
pub(crate) struct FailingCase {
    pub(crate) script: String,
    pub(crate) printed: String,
}

pub(crate) struct TextFile {
    pub(crate) name: String,
    pub(crate) text: String,
}

impl Context {
    pub(crate) fn new(document: Document) -> Self {
        Self {
            session: Session::new(document),
            notes: Notes::new(),
            journal: None,
            unrecorded: None,
            stdin_is_taken: false,
            pasted: VecDeque::new(),
            encoding: None,
            is_live: true,
            uses_mouse: true,
            rules: Rules::Auto,
            naming: Naming::Address,
            mode: Mode::default(),
            failure_after_reply: None,
            own_files: OwnFiles::default(),
            has_written_a_file: false,
            cautions: Cautions::default(),
            last_path: None,
            failing_case: None,
        }
    }

    /// Returns whether the last command had found a failure, but its reply could not be shown.
    pub(crate) fn has_undelivered_failure(&self) -> bool {
        self.failure_after_reply.is_some()
    }

    pub(crate) fn grid(&self) -> Result<Arc<Grid>> {
        Ok(self.loaded_grid()?.current.clone())
    }

    pub(crate) fn loaded_grid(&self) -> Result<&Loaded<Grid>> {
        let grid = self.session.document().grid.as_ref();
        grid.ok_or_else(|| Error::new("no grid is loaded").with_hint("load one with :walls FILE"))
    }

    pub(crate) fn graph(&self) -> Result<Arc<Graph>> {
        Ok(self.loaded_graph()?.current.clone())
    }

    pub(crate) fn loaded_graph(&self) -> Result<&Loaded<Graph>> {
        let graph = self.session.document().graph.as_ref();
        graph.ok_or_else(|| Error::new("no graph is loaded").with_hint("load one with :route FILE"))
    }

    /// Returns the screen on which a command should draw the result of its edit, if there is one.
    pub(crate) fn screen_for_redraw(&self) -> Option<Screen> {
        let is_wanted = self.mode.wants_feedback && self.is_live && !self.mode.is_in_view;
        self.mode.screen.filter(|_| is_wanted)
    }

    /// Returns how a command's results name cells. Scripts may read plain output, so that always
    /// has addresses.
    pub(crate) fn naming_in_results(&self, args: &Args) -> Naming {
        match self.mode.screen {
            Some(_) if args.naming() == Naming::Address => self.naming,
            Some(_) => args.naming(),
            None => Naming::Address,
        }
    }

    /// Returns a reply that says what a command did. The message is only built if someone will see
    /// it.
    pub(crate) fn feedback(&self, message: impl FnOnce() -> String) -> Reply {
        self.feedback_on(self.session.current_position(), None, message)
    }

    /// Works like [`Self::feedback`]. If the command changed something, the sheet is also redrawn
    /// around `near`.
    pub(crate) fn edit_feedback(&self, near: Place, message: impl FnOnce() -> String) -> Reply {
        let redrawn = self.session.has_uncommitted_changes().then_some(near.cell);
        self.feedback_on(near.sheet, redrawn, message)
    }

    /// Works like [`Self::feedback`], and redraws the current sheet if a cell is given.
    pub(crate) fn feedback_near(
        &self,
        near: Option<Cell>,
        message: impl FnOnce() -> String,
    ) -> Reply {
        self.feedback_on(self.session.current_position(), near, message)
    }

    pub(crate) fn feedback_on(
        &self,
        sheet: usize,
        near: Option<Cell>,
        message: impl FnOnce() -> String,
    ) -> Reply {
        if !self.mode.wants_feedback {
            return Reply::Nothing;
        }

        let mut message = message();
        if sheet != self.session.current_position() {
            message = format!("On {}: {message}", self.session.book().tabs()[sheet].name);
        }

        Reply::Feedback(Feedback {
            message,
            sheet,
            near,
            other_end: None,
        })
    }

    /// Opens a file that the running command reads.
    pub(crate) fn input(&mut self, file: &Word, args: &Args) -> Result<Input> {
        let encoding = match args.option(&Opt::ENCODING) {
            Some(name) => Some(encoding::named(&name.text).map_err(|error| name.blame(error))?),
            None => self.encoding,
        };
        let input = Input::new(file.path(), encoding);
        if input.path().is_some() {
            return Ok(input);
        }

        self.session.mark_replay(Replay::Impossible);
        if let Some(pasted) = self.pasted.pop_front() {
            return Ok(pasted);
        }
        if self.mode.can_paste {
            return Err(Error::of_kind(
                ErrorKind::NeedsPaste,
                "nothing is pasted yet",
            ));
        }

        if self.stdin_is_taken {
            let error = file.error("standard input is already being read");
            return Err(error.with_hint("give the commands with -c, or the data in a file"));
        }
        self.stdin_is_taken = true;
        Ok(input)
    }

    /// Reads a whole text file for the running command.
    pub(crate) fn read_text(&mut self, file: &Word, args: &Args) -> Result<TextFile> {
        let input = self.input(file, args)?;
        let text = input
            .read_text(&mut self.notes)
            .map_err(|error| file.blame(error))?;

        Ok(TextFile {
            name: input.name,
            text,
        })
    }

    /// Extends the table objects that end just above cells which are about to get values.
    pub(crate) fn extend_tables_over(&mut self, target: Reference) -> Result<()> {
        if self.session.book().definitions().tables.is_empty() {
            return Ok(());
        }

        for name in self.session.extend_tables_over(target)? {
            if self.mode.wants_feedback
                && let Some(table) = self.session.book().definitions().table(&name)
            {
                self.notes
                    .push(format!("the table {name} has grown to {}", table.range));
            }
        }
        Ok(())
    }

    /// Fails if a sheet already has this name.
    pub(crate) fn check_new_sheet_name(&self, name: &Word) -> Result<()> {
        let book = self.session.book();
        book.check_new_name(&name.text)
            .map_err(|error| name.blame(error))
    }

    /// Replies with a table. If `into` names a new sheet, the table is added as that sheet instead.
    pub(crate) fn table_or_sheet(
        &mut self,
        table: impl Tabular + 'static,
        into: Option<&Word>,
    ) -> Result<Reply> {
        let Some(name) = into else {
            return Ok(Reply::table(table));
        };

        self.add_result_sheet(&name.text, Box::new(table).into_sheet()?)
    }

    /// Adds a sheet that a command has made, and switches to it.
    pub(crate) fn add_result_sheet(&mut self, name: &str, sheet: Sheet) -> Result<Reply> {
        self.session.add_sheet(name, sheet)?;
        self.cautions.has_chosen_sheet = true;

        Ok(self.edit_feedback(self.place_here(Cell::A1), || {
            format!("Added the sheet {name}, which is a copy that later edits do not update")
        }))
    }

    /// Writes an export or an answer. Unlike a save, this does not mark the work as saved.
    pub(crate) fn write_file(
        &mut self,
        file: &Word,
        args: &Args,
        write: impl FnOnce(&Session, &mut dyn Write, &mut Notes) -> Result<()>,
    ) -> Result<()> {
        let writing = args.writing(Writing::Other);

        self.write_path(&file.path(), writing, write)
            .map_err(|error| file.blame(error))
    }

    pub(crate) fn check_may_write(&self, path: &Path, writing: Writing) -> Result<()> {
        self.own_files
            .check_may_replace(path, writing, &self.session.book().file_versions)
    }

    /// Lets the next write replace this version of a file, whose content that write keeps.
    pub(crate) fn allow_replacing(&mut self, path: &Path, stamp: Stamp) {
        self.own_files.adopt(path, stamp, Writing::Other);
    }

    /// Writes a file, unless the rule for overwriting forbids it.
    pub(crate) fn write_path(
        &mut self,
        path: &Path,
        writing: Writing,
        write: impl FnOnce(&Session, &mut dyn Write, &mut Notes) -> Result<()>,
    ) -> Result<()> {
        let versions = &self.session.book().file_versions;
        let stamp = self.own_files.write(path, writing, versions, |out| {
            write(&self.session, out, &mut self.notes)
        })?;

        self.has_written_a_file = true;
        self.note_file_version(path, stamp);
        Ok(())
    }

    /// Remembers the file that the sheets were just read from, so that a bare `:save` writes to it.
    pub(crate) fn adopt_file(&mut self, path: &Path, stamp: Stamp, allows: Writing) {
        self.own_files.adopt(path, stamp, allows);
        self.note_file_version(path, stamp);
        self.session.mark_saved(Some(path.into()));
    }

    fn note_file_version(&mut self, path: &Path, stamp: Stamp) {
        // If the path cannot be resolved, it cannot be written to either.
        if let Ok(resolved) = store::resolve(path) {
            self.session.note_file_version(resolved, stamp);
        }
    }
}
