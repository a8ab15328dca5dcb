//! How errors and notes look.

use crate::base::Error;
use crate::render::{Line, Screen, Style, text};

/// Where a line came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place<'a> {
    Prompt,
    Script {
        file: &'a str,
        line: usize,
    },
    /// Something that the program's arguments asked for, which has no line to show.
    Arguments,
}

const INDENT: &str = "  ";

/// On a screen it is wrapped between words.
pub(super) fn note(note: &str, screen: Option<Screen>) -> Vec<Line> {
    const LABEL: &str = "note: ";
    let (note, room) = (
        text::one_line(note),
        screen.map_or(usize::MAX, |screen| {
            screen.width.saturating_sub(LABEL.len()).max(20)
        }),
    );
    let labels = [LABEL].into_iter().chain(std::iter::repeat(""));
    labels
        .zip(text::wrap(&note, room))
        .map(|(label, part)| {
            Line::styled(format!("{label:0$}", LABEL.len()), Style::NOTE).and(part, Style::PLAIN)
        })
        .collect()
}

/// The message, the line with a caret under the cause, and any hint.
pub(super) fn error(error: &Error, line: &str, place: Place, width: usize) -> Vec<Line> {
    let span = error
        .span()
        .unwrap_or(line.len() - line.trim_start().len()..line.len());
    let mut message = Line::default();
    if let Place::Script { file, line: number } = place {
        let column = line[..span.start].chars().count() + 1;
        message.push(
            &format!("{}:{number}:{column}: ", text::one_line(file)),
            Style::BOLD,
        );
    }
    let mut lines = vec![
        message
            .and("error: ", Style::ERROR)
            .and(text::one_line(&error.to_string()), Style::PLAIN),
    ];
    if matches!(place, Place::Script { .. }) || (place == Place::Prompt && error.span().is_some()) {
        lines.extend(pointing(line, span, width.saturating_sub(INDENT.len() + 1)));
    }
    lines.extend(
        error.hint().map(|hint| {
            Line::styled("hint: ", Style::NOTE).and(text::one_line(hint), Style::PLAIN)
        }),
    );
    lines
}

/// A long line is cut so that the cause stays in sight.
fn pointing(line: &str, span: std::ops::Range<usize>, width: usize) -> [Line; 2] {
    let shown = |part: &str| text::one_line(&part.replace('\t', " ")).into_owned();
    let (mut before, cause, after) = (
        shown(&line[..span.start]),
        shown(&line[span.clone()]),
        shown(&line[span.end..]),
    );
    if text::width(&before) > width * 2 / 3 {
        before = format!("…{}", text::fitting_suffix(&before, width * 2 / 3));
    }
    let indent = text::width(&before);
    let carets = "^".repeat(text::width(&cause).min(width.saturating_sub(indent)).max(1));
    [
        Line::plain(format!(
            "{INDENT}{}",
            text::cut(&(before + &cause + &after), width)
        )),
        Line::plain(INDENT.to_owned() + &" ".repeat(indent)).and(carets, Style::ERROR),
    ]
}
