//! Formats errors and notes.

use super::{Place, Script};
use crate::base::{Error, Span, text};
use crate::render::{Screen, Style, StyledLine};

const NARROWEST_MESSAGE: usize = 20;
const INDENT: &str = "  ";
/// The number of characters of a long line that an error shows in plain output.
const PLAIN_WIDTH: usize = 120;

pub(super) fn note(note: &str, screen: Option<Screen>) -> Vec<StyledLine> {
    remark("note: ", note, screen)
}

fn remark(label: &str, remark: &str, screen: Option<Screen>) -> Vec<StyledLine> {
    let line = StyledLine::styled(label, Style::NOTE).and(text::one_line(remark), Style::PLAIN);
    wrapped(line, screen)
}

/// Wraps a message between words if there is a screen.
pub(super) fn wrapped(message: StyledLine, screen: Option<Screen>) -> Vec<StyledLine> {
    match screen {
        Some(screen) => message.wrapped(screen.width.max(NARROWEST_MESSAGE), INDENT),
        None => vec![message],
    }
}

/// Returns the lines of an error: the message, the script's current line with carets under the
/// cause, and the hint if there is one.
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

        // At the prompt the line is already visible, so it is only repeated to point at a part of
        // it.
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

    for quoted in error.quoted_lines() {
        let quoted = quoted.replace('\t', " ");
        lines.push(StyledLine::plain(INDENT).and(text::one_line(&quoted), Style::PLAIN));
    }
    if let Some(hint) = error.hint() {
        lines.extend(remark("hint: ", hint, screen));
    }
    lines
}

/// Returns the line, and a second line with carets under `span`. A long line is cut so that the
/// marked part stays visible.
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
