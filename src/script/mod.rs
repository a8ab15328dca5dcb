//! Runs lines, from wherever they come, and writes the replies.

mod output;
mod replay;
mod report;

pub(crate) use output::{Colour, Output};
use replay::DEEPEST_RUN;
pub(crate) use report::Place;

use crate::base::{Error, ErrorKind, Result, bail};
use crate::command::{self, Context, Feedback, Reply, Scene, Statement};

use crate::base::interrupt;
use crate::render::Picture;
use crate::render::{Line, Screen, Style, text};
use crate::session::{Revision, Session};
use crate::sheet::{Cell, Size};

/// The most lines that the redraw after an edit takes, so that what was typed stays in sight.
const REDRAW_LINES: usize = 20;

/// Why no more lines are run. Whatever the user needed to hear has been said.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    Quit,
    Failed,
    Interrupted,
    ClosedPipe,
}

pub(crate) type Flow = Result<(), Stop>;
pub(crate) type Viewer = fn(&mut Runner, Scene) -> Result<()>;

pub(crate) struct Runner {
    pub(crate) context: Context,
    pub(crate) output: Output,
    pub(crate) keeps_going: bool,
    pub(crate) traces: bool,
    /// The latest error that was reported.
    pub(crate) failure: Option<Error>,
    /// Lent by the layer above, when there is a terminal to show it on.
    pub(crate) viewer: Option<Viewer>,

    depth: usize,
}

impl Runner {
    pub(crate) fn new(size: Size, output: Output) -> Self {
        let mut context = Context::new(Session::new(crate::book::Document::blank(size)));
        context.screen = output.screen();
        Self {
            context,
            output,
            keeps_going: false,
            traces: false,
            failure: None,
            viewer: None,
            depth: 0,
        }
    }

    /// Runs one command and reports its error, if any.
    pub(crate) fn run_line(&mut self, line: &str, place: Place) -> Flow {
        self.run(line.into(), place)
    }

    #[inline(always)]
    fn run(&mut self, statement: Statement, place: Place) -> Flow {
        self.context.narrates = self.traces | matches!(place, Place::Prompt);
        match self.attempt(statement, place) {
            Ok(flow) => {
                self.context.session.commit(statement.line);
                flow
            }
            Err(error) => {
                self.context.session.roll_back();
                self.fail(error, statement.line, place)
            }
        }
    }

    /// Runs a command for the view, which has room for one line about it.
    pub(crate) fn run_for_message(&mut self, line: &str) -> Result<String> {
        let screen = self.context.screen.take();
        self.context.narrates = true;
        let message =
            Statement::from(line)
                .execute(&mut self.context)
                .and_then(|reply| match reply {
                    Reply::Silent => Ok(String::new()),
                    Reply::Feedback(feedback) => Ok(feedback.said),
                    Reply::Value(cell) => {
                        Ok(command::answer(self.context.session.sheet(), cell).to_string())
                    }
                    _ => bail!("that command needs the prompt; q leaves the view"),
                });
        self.context.screen = screen;
        match message {
            Ok(_) => self.context.session.commit(line),
            Err(_) => self.context.session.roll_back(),
        }
        self.context.record();
        let notes = std::mem::take(&mut self.context.notes);
        message.map(|said| {
            notes
                .into_iter()
                .fold(said, |said, note| format!("{said} ({note})"))
        })
    }

    /// Writes a reply that no line asked for.
    pub(crate) fn show(&mut self, reply: Result<Reply>) -> Flow {
        reply
            .and_then(|reply| self.present(reply, false))
            .unwrap_or_else(|error| self.fail(error, "", Place::Arguments))
    }

    pub(crate) fn flush(&mut self) -> Flow {
        self.show_notes();
        self.output
            .flush()
            .or_else(|error| self.fail(error, "", Place::Arguments))
    }

    /// The error is this line's own, while the flow tells how a script that it ran came out.
    /// The reply is written before the changes are committed, so stopping it changes nothing either.
    #[inline(always)]
    fn attempt(&mut self, statement: Statement, place: Place) -> Result<Flow> {
        interrupt::check()?;
        if self.traces && place != Place::Prompt {
            self.echo(statement.line.trim())?;
        }
        let before = self.context.narrates.then(|| self.state());
        match statement.execute(&mut self.context)? {
            Reply::Silent => {
                self.show_notes();
                Ok(Ok(()))
            }
            Reply::Value(cell) => self
                .output
                .answer(&command::answer(self.context.session.sheet(), cell))
                .map(Ok),
            reply => self.present(
                reply,
                self.context.session.has_uncommitted_changes() || before != Some(self.state()),
            ),
        }
    }

    fn echo(&mut self, line: &str) -> Result<()> {
        if line.is_empty() {
            return Ok(());
        }
        self.output.draw(
            Line::styled("cellsh> ", Style::DIM).and(text::one_line(line), Style::BOLD),
            None,
        )
    }

    /// Differs after an undo, a redo or a switch of sheets.
    fn state(&self) -> (Revision, usize) {
        (
            self.context.session.revision(),
            self.context.session.book().current_position(),
        )
    }

    fn present(&mut self, reply: Reply, is_changed: bool) -> Result<Flow> {
        self.show_notes();
        match reply {
            Reply::Silent => {}
            Reply::Value(cell) => self
                .output
                .answer(&command::answer(self.context.session.sheet(), cell))?,
            Reply::Drawing(mut lines) => lines.try_for_each(|line| {
                interrupt::check().and_then(|()| self.output.draw(line, self.context.screen))
            })?,
            Reply::Plain(write) => self
                .output
                .stream(|out| write(&self.context.session, out, &mut self.context.notes))?,
            Reply::Feedback(feedback) => {
                let Feedback { said, near } = *feedback;
                self.give_feedback(&said, near.filter(|_| is_changed))?;
            }
            Reply::Run(input) => return self.run_nested(&input),
            Reply::Quit => return Ok(Err(Stop::Quit)),
            Reply::View(scene) => {
                let Some(view) = self.viewer else {
                    return Err(Error::new(":view needs a terminal")
                        .with_hint(":show draws the table anywhere"));
                };
                self.output.flush()?;
                view(self, scene)?;
            }
        }
        self.show_notes();
        self.output.flush_if_watched().map(Ok)
    }

    fn give_feedback(&mut self, said: &str, near: Option<Cell>) -> Result<()> {
        let sheet = self.context.session.sheet();
        let picture = match (near, self.context.screen) {
            (Some(near), Some(screen)) if self.context.redraws || self.traces => {
                Some(Picture::near(
                    sheet,
                    near,
                    Screen {
                        height: screen.less(2).height.min(REDRAW_LINES),
                        ..screen
                    },
                )?)
            }
            (Some(_), None) if self.traces => Some(Picture::new(
                sheet,
                sheet.used_range().unwrap_or(Cell::A1.into()),
                None,
            )?),
            _ => None,
        };
        picture
            .into_iter()
            .flat_map(Picture::lines)
            .try_for_each(|line| self.output.draw(line, self.context.screen))?;
        if self.traces {
            return self.output.answer(&text::one_line(said));
        }
        self.output.tell([Line::plain(text::one_line(said))]);
        Ok(())
    }

    #[inline(always)]
    fn show_notes(&mut self) {
        if !self.context.notes.is_empty() {
            self.tell_notes();
        }
    }

    #[cold]
    fn tell_notes(&mut self) {
        for note in self.context.notes.drain(..) {
            self.output.tell(report::note(&note, self.context.screen));
        }
    }

    #[cold]
    fn fail(&mut self, error: Error, line: &str, place: Place) -> Flow {
        match error.kind() {
            ErrorKind::ClosedPipe => return Err(Stop::ClosedPipe),
            ErrorKind::Interrupted => return Err(Stop::Interrupted),
            ErrorKind::Failed => self.show_notes(),
        }
        self.output.tell(report::error(
            &error,
            line,
            place,
            self.output.message_width(),
        ));
        self.failure = Some(error);
        // At the deepest level, going on could mean billions of errors from a script that runs itself twice.
        if self.keeps_going && self.depth < DEEPEST_RUN {
            Ok(())
        } else {
            Err(Stop::Failed)
        }
    }
}
