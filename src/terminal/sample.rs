//! Recognises the contests' samples when they are pasted at the prompt in place of a command.

use crate::base::{string_list, whole_number};

/// The kinds of data that the prompt runs or loads by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A list of commands. The expected answers may follow it.
    Commands,
    /// A line with two counts, and then a grid or a graph.
    Counted,
    /// The rows of a grid without a size line.
    Rows,
}

/// The command for a sample, and the texts that the command reads for its `-` arguments.
pub(super) struct Loading<'a> {
    pub(super) line: &'static str,
    pub(super) texts: Vec<&'a str>,
}

/// Returns whether a line is the heading of the table problem's samples, which is easily copied
/// along with them.
pub(super) fn is_heading(line: &str) -> bool {
    line.split_whitespace().eq(["commands", "result"])
}

impl Kind {
    /// Returns the kind of sample that starts with this line. `following` is the rest of the paste.
    pub(super) fn of<'a>(line: &str, following: impl Iterator<Item = &'a str>) -> Option<Self> {
        if string_list::starts(line) {
            return Some(Self::Commands);
        }
        if counts_in(line).is_some() {
            return Some(Self::Counted);
        }

        // A maze's rows look like comments, so they only count if the paste holds nothing else.
        let mut rows = following.filter(|row| !row.trim().is_empty()).peekable();
        let is_grid = starts_like_row(line)
            && rows.peek().is_some()
            && rows.all(|row| starts_like_row(row) && width(row) == width(line));
        is_grid.then_some(Self::Rows)
    }

    /// Returns whether a text has all the lines that its start announces.
    pub(super) fn is_complete(self, text: &str) -> bool {
        match self {
            Self::Commands => text.trim_end().ends_with([']', '}', ';']),
            Self::Counted => has_announced_lines(text),
            Self::Rows => true,
        }
    }

    /// Returns whether a pasted line after a complete sample still belongs to it. An extra row is
    /// better reported by the sample's reader than as an unknown command.
    pub(super) fn continues_with(self, line: &str) -> bool {
        self != Self::Commands && starts_like_row(line)
    }

    pub(super) fn loading(self, text: &str) -> Loading<'_> {
        let (line, texts) = match self {
            Self::Commands => match split_after_list(text) {
                Some((commands, answers)) => (":run - --check -", vec![commands, answers]),
                None => (":run -", vec![text]),
            },
            Self::Counted if is_graph(text) => (":route -", vec![text]),
            Self::Counted | Self::Rows => (":walls -", vec![text]),
        };
        Loading { line, texts }
    }
}

fn counts_in(line: &str) -> Option<[usize; 2]> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let [first, second] = words[..] else {
        return None;
    };
    Some([
        whole_number(first)? as usize,
        whole_number(second)? as usize,
    ])
}

fn starts_like_row(line: &str) -> bool {
    line.trim_start()
        .starts_with(|first| matches!(first, '0'..='9' | '#' | '*' | '.'))
}

fn width(row: &str) -> usize {
    row.trim().chars().count()
}

/// An edge is three numbers. Three cells of a grid can look like that too, but no graph has only
/// the numbers 0 and 1.
fn is_graph(text: &str) -> bool {
    let mut rows = text.lines().skip(1).map(str::split_whitespace);
    let is_cell = |word: &str| matches!(word, "0" | "1" | "#" | "*" | ".");

    match rows.next() {
        Some(first) if first.clone().count() == 3 => !first.chain(rows.flatten()).all(is_cell),
        Some(_) => false,
        None => true,
    }
}

fn has_announced_lines(text: &str) -> bool {
    let Some([first, second]) = text.lines().next().and_then(counts_in) else {
        return true;
    };

    // A grid states its rows first, and a graph states its edges second.
    let announced = if is_graph(text) { second } else { first };
    text.lines().count() > announced
}

/// Splits a row of the table problem's samples into the commands and the expected answers.
fn split_after_list(text: &str) -> Option<(&str, &str)> {
    let rest = string_list::read(text).ok()?.rest;

    let commands = &text[..text.len() - rest.len()];
    (!rest.is_empty()).then_some((commands, rest.trim_end()))
}
