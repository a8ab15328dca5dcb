//! Runs commands from within the view. A command's feedback goes to the bottom line, and anything
//! longer is shown as a page.

use std::mem;

use super::page::Page;
use super::scene::Controls;
use crate::base::{Error, Result, lines, text};
use crate::command::{self, Context, Mode, Outcome, Presenter, Reply};
use crate::render::{Screen, Style, StyledLine};

/// A page scrolls, so a command may fill this many lines.
const PAGE_LINES: usize = 2000;

struct Collector {
    /// `None` if the output is wanted as plain text.
    screen: Option<Screen>,
    message: String,
    lines: Vec<StyledLine>,
    plain: Vec<u8>,
}

impl Collector {
    fn new(screen: Option<Screen>) -> Self {
        Self {
            screen,
            message: String::new(),
            lines: Vec::new(),
            plain: Vec::new(),
        }
    }

    fn plain_text(&self) -> String {
        String::from_utf8_lossy(&self.plain).into_owned()
    }

    fn into_page_lines(mut self) -> Vec<StyledLine> {
        let text = self.plain_text();
        let mut printed = lines::split(&text)
            .map(|line| text::printable(&line.replace('\t', "    ")).into_owned());
        self.lines
            .extend(printed.by_ref().take(PAGE_LINES).map(StyledLine::plain));

        if printed.next().is_some() {
            self.lines.push(StyledLine::styled(
                "The rest is only shown at the prompt.",
                Style::DIM,
            ));
        }
        self.lines
    }
}

impl Presenter for Collector {
    fn mode(&self) -> Mode {
        Mode {
            screen: self.screen,
            is_in_view: true,
            ..Mode::FEEDBACK_ONLY
        }
    }

    fn present(&mut self, reply: Reply, context: &mut Context) -> Result<()> {
        match reply {
            Reply::Nothing | Reply::Request(_) => {}
            Reply::Feedback(feedback) => self.message = feedback.message,
            Reply::Value(text) => self.message = text.into(),
            Reply::Drawing(lines) => self.lines.extend(lines),
            Reply::Plain(write) => write(&context.session, &mut self.plain, &mut context.notes)?,
            Reply::Table(table) => match self.screen {
                Some(screen) => self.lines = table.draw(screen)?,
                None => table.print(&mut self.plain)?,
            },
        }
        Ok(())
    }
}

/// Runs a line, records it for recovery, and shows its result. Returns false if the line has
/// failed.
pub(super) fn run(line: &str, context: &mut Context, controls: &mut Controls) -> bool {
    let screen = controls.screen.map(|screen| Screen {
        height: PAGE_LINES,
        ..screen
    });
    let mut collector = Collector::new(screen);

    let result = command::execute(line, context, &mut collector);
    context.record();

    let mut message = mem::take(&mut collector.message);
    for note in context.notes.drain(..) {
        message += &format!(" ({note})");
    }

    match result {
        Ok(Outcome::Done) => controls.say(&message),
        Ok(_) => controls.complain(&Error::new(
            "that command needs the prompt; q leaves the view",
        )),
        Err(error) => {
            controls.complain(&error);
            return false;
        }
    }

    let lines = collector.into_page_lines();
    if !lines.is_empty() {
        controls.page = Some(Page::new(lines));
    }
    true
}

/// Returns the plain output of a line that changes nothing. Its notes are dropped.
pub(super) fn output_of(line: &str, context: &mut Context) -> Result<String> {
    let mut collector = Collector::new(None);

    let result = command::execute(line, context, &mut collector);
    context.notes.clear();
    result.map(|_| collector.plain_text())
}
