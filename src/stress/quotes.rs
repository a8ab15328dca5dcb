//! Picks the parts of a program's output that are worth showing.

use std::ops::Range;

use itertools::Itertools;

use crate::base::phrase::{counted, grouped};
use crate::base::{Cell, text};

const MOST_LINES: usize = 8;
const WIDEST_ANSWER: usize = 76;
/// Only a line that is surely no message is cut.
const WIDEST_COMPLAINT: usize = 1000;
/// Of a large answer, this many rows and columns are shown on each side of the first mistake.
const ROWS_BESIDE: usize = 1;
const COLUMNS_BESIDE: usize = 7;
/// The lines of a stack trace that have one of these words are not about the user's own code.
const FOREIGN_FRAMES: [&str; 4] = ["(node:", "at node:", "CellshDriver", "Node.js v"];

/// Quotes an input or an answer. Of a long text, only the start and the end are kept.
pub(super) fn quoted(heading: &str, text: &str) -> String {
    under(
        heading,
        text.lines()
            .map(|line| text::cut(line, WIDEST_ANSWER).into_owned()),
    )
}

/// Quotes standard error. The lines stay whole, because a crash names its cause at a line's end.
pub(super) fn complaints(text: &str) -> String {
    let is_own = |line: &&str| !FOREIGN_FRAMES.iter().any(|words| line.contains(words));
    let lines = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .filter(is_own);

    // Java indents with tabs, which would be spelled out.
    let lines =
        lines.map(|line| text::cut(&line.replace('\t', "  "), WIDEST_COMPLAINT).into_owned());
    under("On standard error, your program printed", lines)
}

/// Quotes a wrong answer and the right one. `separator` stands between the columns of a row.
pub(super) fn both_answers(
    printed: &[String],
    right: &[String],
    mistake: Option<Cell>,
    separator: &str,
) -> String {
    let is_small = |rows: &[String]| {
        rows.len() <= MOST_LINES / 2 && rows.iter().all(|row| row.len() <= WIDEST_ANSWER)
    };

    match mistake {
        Some(mistake) if !is_small(printed) || !is_small(right) => {
            around(printed, right, mistake, separator)
        }
        _ => {
            quoted("Your program printed", &printed.join("\n"))
                + &quoted("The right answer is", &right.join("\n"))
        }
    }
}

fn around(printed: &[String], right: &[String], mistake: Cell, separator: &str) -> String {
    let columns_of = |row: &str| -> Vec<String> {
        match separator {
            "" => row.chars().map(String::from).collect(),
            _ => row.split_whitespace().map(String::from).collect(),
        }
    };
    let column_count = right.first().map_or(0, |row| columns_of(row).len());

    let rows = beside(mistake.row, ROWS_BESIDE, right.len());
    let columns = beside(mistake.column, COLUMNS_BESIDE, column_count);
    let part_of = |answer: &[String]| {
        let shown = answer.iter().skip(rows.start).take(rows.len());
        let mut shown = shown.map(|row| {
            let mut shown = columns_of(row)
                .into_iter()
                .skip(columns.start)
                .take(columns.len());
            shown.join(separator)
        });
        shown.join("\n")
    };

    let mut place = format!(
        "In rows {} to {}",
        grouped(rows.start + 1),
        grouped(rows.end)
    );
    if columns.len() < column_count {
        place += &format!(
            " and columns {} to {}",
            grouped(columns.start + 1),
            grouped(columns.end)
        );
    }
    quoted(&format!("{place}, your program printed"), &part_of(printed))
        + &quoted("The right answer there is", &part_of(right))
}

/// Returns the positions, counted from 0, that lie around a row or a column.
fn beside(line: u32, reach: usize, count: usize) -> Range<usize> {
    let position = line as usize - 1;
    position.saturating_sub(reach)..count.min(position + reach + 1)
}

fn under(heading: &str, lines: impl Iterator<Item = String>) -> String {
    let mut lines: Vec<String> = lines.collect();
    if lines.is_empty() {
        return format!("{heading} nothing\n");
    }

    if lines.len() > MOST_LINES {
        let left_out = MOST_LINES / 2..lines.len() - MOST_LINES / 2;
        let remark = format!("({})", counted(left_out.len(), "more line"));
        lines.splice(left_out, [remark]);
    }
    format!("{heading}:\n  {}\n", lines.join("\n  "))
}
