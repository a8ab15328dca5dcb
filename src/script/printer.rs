//! Shows replies on a terminal or in a pipe.

use super::{Output, Place, Script, report};
use crate::base::{Cell, Naming, Notes, Result, interrupt, text};
use crate::command::{Context, Feedback, Mode, Presenter, Reply};
use crate::render::{Focus, Picture, Screen, Style, StyledLine};

/// The redraw after an edit takes at most this many lines, so that the typed command stays visible.
const REDRAW_LINES: usize = 20;
/// The number of screen lines that a note usually takes.
const NOTE_LINES: usize = 2;

pub(crate) struct Printer {
    pub(crate) output: Output,
    /// The size of the terminal, or `None` for plain output.
    screen: Option<Screen>,
    traces: bool,
    /// True if the current line was typed at the prompt.
    is_typed: bool,
}

impl Presenter for Printer {
    fn mode(&self) -> Mode {
        Mode {
            screen: self.screen,
            wants_feedback: self.is_typed || self.traces,
            can_paste: self.is_typed,
            ..Mode::default()
        }
    }

    fn present(&mut self, reply: Reply, context: &mut Context) -> Result<()> {
        let note_lines = NOTE_LINES * context.notes.len();
        self.show_notes(&mut context.notes);

        match reply {
            Reply::Nothing | Reply::Request(_) => return Ok(()),
            Reply::Value(text) => return self.output.write_line(&text),
            Reply::Feedback(feedback) => self.give_feedback(&feedback, context)?,
            Reply::Drawing(lines) => self.draw(lines)?,
            Reply::Table(table) => match self.screen {
                Some(screen) => self.draw(table.draw(screen.less(note_lines))?)?,
                None => self.output.stream(|out| table.print(out))?,
            },
            Reply::Plain(write) => {
                self.output
                    .stream(|out| write(&context.session, out, &mut context.notes))?;
            }
        }

        self.show_notes(&mut context.notes);
        if self.screen.is_some() {
            self.output.flush()?;
        }
        Ok(())
    }
}

impl Printer {
    pub(super) fn new(output: Output) -> Self {
        Self {
            screen: output.screen(),
            output,
            traces: false,
            is_typed: false,
        }
    }

    /// Makes the printer echo each line and draw the table after each change.
    pub(crate) fn start_tracing(&mut self) {
        self.traces = true;
    }

    pub(super) fn traces(&self) -> bool {
        self.traces
    }

    /// Returns whether the printer writes only a script's values, as plain output.
    pub(super) fn is_plain(&self) -> bool {
        self.screen.is_none() && !self.traces
    }

    /// Makes the printer give feedback, as the prompt needs. A script's line turns the feedback off
    /// again.
    pub(crate) fn start_prompt(&mut self) {
        self.is_typed = true;
    }

    pub(crate) fn screen(&self) -> Option<Screen> {
        self.screen
    }

    /// Measures the screen again, because the window may have been resized.
    pub(crate) fn measure_screen(&mut self) {
        self.screen = self.output.screen();
    }

    /// Prepares for the script's current line.
    pub(super) fn start_line(&mut self, script: &Script, notes: &mut Notes) -> Result<()> {
        if !notes.is_empty() {
            self.show_notes(notes);
        }
        self.is_typed = *script.place() == Place::Prompt;

        if self.traces && !self.is_typed && !script.line().trim().is_empty() {
            let echo = StyledLine::styled("cellsh> ", Style::DIM);
            self.output
                .draw(echo.and(text::one_line(script.line().trim()), Style::BOLD))?;
        }
        Ok(())
    }

    pub(super) fn show_notes(&mut self, notes: &mut Notes) {
        for note in notes.drain(..) {
            self.output.tell(report::note(&note, self.screen));
        }
    }

    /// Cuts each line to the screen's width, because a wrapped line would ruin a picture.
    fn draw(&mut self, lines: impl IntoIterator<Item = StyledLine>) -> Result<()> {
        for line in lines {
            interrupt::check()?;

            match self.screen {
                Some(screen) => self.output.draw(line.cut(screen.width))?,
                None => self.output.draw(line)?,
            }
        }
        Ok(())
    }

    fn give_feedback(&mut self, feedback: &Feedback, context: &Context) -> Result<()> {
        if let Some(near) = feedback.near
            && (self.traces || (context.is_live && self.screen.is_some()))
        {
            let focus = Focus {
                cell: near,
                other_end: feedback.other_end,
                changed: Vec::new(),
            };
            self.redraw(context, feedback.sheet, &focus)?;
        }

        // In a trace, feedback is part of the results. At the prompt, feedback is a message.
        let message = text::one_line(&feedback.message);
        if self.traces {
            return self.output.write_line(&message);
        }
        self.output.tell_wrapped([StyledLine::plain(message)]);
        Ok(())
    }

    fn redraw(&mut self, context: &Context, sheet: usize, focus: &Focus) -> Result<()> {
        let sheet = context.session.sheet(sheet);
        let picture = match self.screen {
            Some(screen) => {
                let height = screen.less(2).height.min(REDRAW_LINES);
                Picture::after_edit(sheet, focus, Screen { height, ..screen }, context.rules)?
                    .with_marks(sheet)
            }
            None => Picture::new(
                sheet,
                sheet.used_range().unwrap_or(Cell::A1.into()),
                None,
                context.rules,
                Naming::Address,
            )?,
        };

        self.draw(picture.lines())
    }
}
