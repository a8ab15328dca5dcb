//! How errors and notes look.

use super::{Place, Script};
use crate::base::{Error, Span, text};
use crate::render::{Screen, Style, StyledLine};

const NARROWEST_MESSAGE: usize = 20;
const INDENT: &str = "  ";
/// How much of a long line is shown where there is no screen to fit.
const PLAIN_WIDTH: usize = 120;

pub(super) fn note(note: &str, screen: Option<Screen>) -> Vec<StyledLine> {
    remark("note: ", note, screen)
}

fn remark(label: &str, remark: &str, screen: Option<Screen>) -> Vec<StyledLine> {
    let line = StyledLine::styled(label, Style::NOTE).and(text::one_line(remark), Style::PLAIN);
    wrapped(line, screen)
}

/// On a screen a message is broken between words.
pub(super) fn wrapped(message: StyledLine, screen: Option<Screen>) -> Vec<StyledLine> {
    match screen {
        Some(screen) => message.wrapped(screen.width.max(NARROWEST_MESSAGE), INDENT),
        None => vec![message],
    }
}

/// The message, the script's current line with a caret under the cause, and any hint.
pub(super) fn error(
    error: &Error,
    script: Option<&Script>,
    screen: Option<Screen>,
) -> Vec<StyledLine> {
    let mut message = StyledLine::default();
    let mut pointer = Vec::new();

    if let Some(script) = script {
        let line = script.line();
        let span = error
            .span()
            .unwrap_or(line.len() - line.trim_start().len()..line.len());

        if let Place::File(file) = script.place() {
            let column = line[..span.start].chars().count() + 1;
            let place = format!("{}:{}:{column}: ", text::one_line(file), script.number());
            message.push(&place, Style::BOLD);
        }

        // At the prompt the line is in sight already, so it is only repeated to point into it.
        let shows_line = match script.place() {
            Place::File(_) => true,
            Place::Prompt => error.span().is_some(),
            Place::Caller => false,
        };
        if shows_line {
            pointer = point_at(line, span, screen);
        }
    }

    message.push("error: ", Style::ERROR);
    message.push(&text::one_line(&error.to_string()), Style::PLAIN);

    let mut lines = wrapped(message, screen);
    lines.extend(pointer);
    if let Some(hint) = error.hint() {
        lines.extend(remark("hint: ", hint, screen));
    }
    lines
}

/// The line, and carets under a part of it. A long line is cut so that this part stays in sight.
fn point_at(line: &str, span: Span, screen: Option<Screen>) -> Vec<StyledLine> {
    let full_width = match screen {
        Some(screen) => screen.width,
        None => PLAIN_WIDTH,
    };
    let width = full_width.saturating_sub(INDENT.len() + 1);

    let mut before = shown(&line[..span.start]);
    let cause = shown(&line[span.clone()]);
    let after = shown(&line[span.end..]);

    let most_before = width * 2 / 3;
    if text::width(&before) > most_before {
        before = format!("…{}", text::fitting_suffix(&before, most_before));
    }
    let indent = text::width(&before);
    let caret_count = text::width(&cause).min(width.saturating_sub(indent)).max(1);

    let whole = format!("{before}{cause}{after}");
    let mut carets = StyledLine::plain(INDENT);
    carets.repeat(' ', indent, Style::PLAIN);
    carets.repeat('^', caret_count, Style::ERROR);
    vec![
        StyledLine::plain(format!("{INDENT}{}", text::cut(&whole, width))),
        carets,
    ]
}

fn shown(part: &str) -> String {
    text::one_line(&part.replace('\t', " ")).into_owned()
}
