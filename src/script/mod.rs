//! Runs lines, from wherever they come, and writes the replies.

mod output;
mod replay;
mod report;

pub(crate) use output::{Colour, Output};
use replay::DEEPEST_RUN;
pub(crate) use report::Place;

use crate::base::{Error, ErrorKind, Result};
use crate::command::{self, Context, Feedback, Mode, Outcome, Presenter, Reply, ViewTarget};

use crate::base::interrupt;
use crate::base::{Cell, Size};
use crate::render::Picture;
use crate::render::{Line, Screen, Style, text};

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
pub(crate) type Viewer = fn(&mut Runner, ViewTarget) -> Result<()>;

pub(crate) struct Runner {
    pub(crate) context: Context,
    pub(crate) output: Output,
    pub(crate) keeps_going: bool,
    pub(crate) traces: bool,
    /// The latest error that was reported.
    pub(crate) failure: Option<Error>,
    /// Lent by the layer above, when there is a terminal to show it on.
    pub(crate) viewer: Option<Viewer>,

    pub(crate) screen: Option<Screen>,
    narrates: bool,
    depth: usize,
}

impl Runner {
    pub(crate) fn new(size: Size, output: Output) -> Self {
        Self {
            context: Context::new(crate::book::Document::blank(size)),
            screen: output.screen(),
            narrates: false,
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
        self.narrates = self.traces | matches!(place, Place::Prompt);
        self.attempt(line, place)
            .unwrap_or_else(|error| self.fail(error, line, place))
    }

    pub(crate) fn introduce(&mut self, file: &std::path::Path) -> Result<()> {
        self.narrates = true;
        let (mut printer, context) = self.split();
        command::introduce(file, context, &mut printer)
    }

    fn show_feedback(&mut self, message: String, near: Cell) -> Result<()> {
        let (mut printer, context) = self.split();
        printer.present(
            Reply::Feedback(Feedback {
                message,
                near: Some(near),
            }),
            context,
        )
    }

    fn split(&mut self) -> (Printer<'_>, &mut Context) {
        let mode = Mode {
            screen: self.screen,
            wants_feedback: self.narrates,
        };
        (
            Printer {
                output: &mut self.output,
                mode,
                traces: self.traces,
            },
            &mut self.context,
        )
    }

    pub(crate) fn flush(&mut self) -> Flow {
        self.show_notes();
        self.output
            .flush()
            .or_else(|error| self.fail(error, "", Place::Arguments))
    }

    fn attempt(&mut self, line: &str, place: Place) -> Result<Flow> {
        if self.traces && place != Place::Prompt {
            self.echo(line.trim())?;
        }
        let (mut printer, context) = self.split();
        match command::execute(line, context, &mut printer)? {
            Outcome::Done => {}
            Outcome::Run(input) => return self.run_nested(&input),
            Outcome::Quit => return Ok(Err(Stop::Quit)),
            Outcome::View(target) => {
                let view = self.viewer.ok_or_else(|| {
                    Error::new(":view needs a terminal").with_hint(":show draws the table anywhere")
                })?;
                self.output.flush()?;
                view(self, target)?;
            }
        }
        Ok(Ok(()))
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

    fn show_notes(&mut self) {
        if !self.context.notes.is_empty() {
            self.tell_notes();
        }
    }

    #[cold]
    fn tell_notes(&mut self) {
        for note in self.context.notes.drain(..) {
            self.output.tell(report::note(&note, self.screen));
        }
    }

    #[cold]
    pub(crate) fn fail(&mut self, error: Error, line: &str, place: Place) -> Flow {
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

struct Printer<'a> {
    output: &'a mut Output,
    mode: Mode,
    traces: bool,
}

impl Presenter for Printer<'_> {
    fn mode(&self) -> Mode {
        self.mode
    }

    fn present(&mut self, reply: Reply, context: &mut Context) -> Result<()> {
        let note_lines = 2 * context.notes.len();
        self.show_notes(context);
        match (reply, self.mode.screen) {
            (Reply::Nothing | Reply::Request(_), _) => return Ok(()),
            (Reply::Value(text), _) => return self.output.answer(&text),
            (Reply::Drawing(lines), _) => self.draw(lines)?,
            (Reply::Table(table), Some(screen)) => {
                self.draw(table.draw(screen.less(note_lines))?)?
            }
            (Reply::Table(table), None) => self.output.stream(|out| table.print(out))?,
            (Reply::Plain(write), _) => self
                .output
                .stream(|out| write(&context.session, out, &mut context.notes))?,
            (Reply::Feedback(feedback), _) => self.give_feedback(&feedback, context)?,
        }
        self.show_notes(context);
        self.output.flush_if_watched()
    }
}

impl Printer<'_> {
    fn show_notes(&mut self, context: &mut Context) {
        for note in context.notes.drain(..) {
            self.output.tell(report::note(&note, self.mode.screen));
        }
    }

    fn draw(&mut self, lines: impl IntoIterator<Item = Line>) -> Result<()> {
        for line in lines {
            interrupt::check()?;
            self.output.draw(line, self.mode.screen)?;
        }
        Ok(())
    }

    fn give_feedback(&mut self, feedback: &Feedback, context: &Context) -> Result<()> {
        let sheet = context.session.sheet();
        match (feedback.near, self.mode.screen) {
            (Some(near), Some(screen)) if context.is_live || self.traces => {
                let height = screen.less(2).height.min(REDRAW_LINES);
                self.draw(Picture::near(sheet, near, Screen { height, ..screen })?.lines())?;
            }
            (Some(_), None) if self.traces => self.draw(
                Picture::new(sheet, sheet.used_range().unwrap_or(Cell::A1.into()), None)?.lines(),
            )?,
            _ => {}
        }
        if self.traces {
            return self.output.answer(&text::one_line(&feedback.message));
        }
        self.output
            .tell([Line::plain(text::one_line(&feedback.message))]);
        Ok(())
    }
}
