//! Completes a table's body with its header and its last rows, and leaves out titles and notes.

use super::bodies::Body;
use super::layout::{Entry, Layout, Row};
use crate::base::{Cell, Range};
use crate::report::{Table, words};

/// A longer text that stands alone is a title or a note, and not a label.
const LONGEST_LABEL: usize = 30;
/// A short text that is merged over the whole table, such as `Year`, is a header and not a title.
const LONGEST_WIDE_HEADER: usize = 10;
const LONGEST_LONE_HEADER: usize = 60;
const MOST_BLANK_ROWS_IN_HEADER: u32 = 3;
/// A header may reach this far past the last values.
const OVERHANG: u32 = 3;

/// The entries that a row has in a table's columns. There is at least one.
struct Line<'a> {
    row: &'a Row,
    entries: &'a [Entry],
    is_first_of_sheet: bool,
}

enum Verdict {
    Header,
    /// The row is only a part of the header if a higher row is.
    Perhaps,
    Title,
}

/// Goes up from the first row of data.
struct Climb<'a> {
    values: &'a [u32],
    /// The header's lines so far, from the bottom up.
    header: Vec<Line<'a>>,
    doubtful: Vec<Line<'a>>,
}

pub(super) fn complete(layout: &Layout, body: &Body) -> Table {
    let header = header_of(layout, body);
    let first_data_row = layout.rows[body.rows[0]].number;
    let top = header.last().map_or(first_data_row, |line| line.row.number);

    let has_heading = |column: &u32| header.iter().any(|line| line.row.at(*column).is_some());
    let left = (1..body.columns.first).rev().take_while(has_heading).last();
    let right = (body.columns.last + 1..).take_while(has_heading).last();

    let range = Range {
        first: Cell::new(top, left.unwrap_or(body.columns.first)),
        last: Cell::new(last_row(layout, body), right.unwrap_or(body.columns.last)),
    };
    let rows = Vec::from_iter(header.iter().map(|line| line.row));
    let bottom = header
        .first()
        .map(|line| line.bottom().clamp(line.row.number, first_data_row - 1));

    Table {
        range,
        header_rows: bottom.map_or(0, |bottom| bottom + 1 - top),
        label_columns: first_value_column(&rows, &body.columns.values) - range.first.column,
    }
}

/// A column of numbers is a label too if its heading calls them codes.
pub(super) fn first_value_column(header: &[&Row], values: &[u32]) -> u32 {
    let has_codes = |column: u32| {
        let mut headings = header.iter().filter_map(|row| row.at(column));
        headings.any(|heading| words::is_heading_of_codes(&heading.text))
    };

    let first = values.iter().find(|&&column| !has_codes(column));
    *first.unwrap_or(&values[values.len() - 1])
}

fn line_at<'a>(layout: &'a Layout, body: &Body, position: usize) -> Option<Line<'a>> {
    let row = layout.rows.get(position)?;
    let start = row
        .entries
        .partition_point(|entry| entry.column < body.columns.first);
    let end = row
        .entries
        .partition_point(|entry| entry.column <= body.columns.last + OVERHANG);

    (start < end).then(|| Line {
        row,
        entries: &row.entries[start..end],
        is_first_of_sheet: position == 0,
    })
}

/// A row without numbers right below the data is a last record, unless it looks like a note.
fn last_row(layout: &Layout, body: &Body) -> u32 {
    let is_record = |line: &Line| {
        let is_short =
            |entry: &Entry| entry.length() <= LONGEST_LABEL && entry.last.column == entry.column;

        line.row.blank_rows_above == 0
            && line.entries.len() > 1
            && line.entries.iter().all(is_short)
            && !words::is_note(&line.entries[0].text)
    };

    let mut last = body.rows[body.rows.len() - 1];
    while line_at(layout, body, last + 1).is_some_and(|line| is_record(&line)) {
        last += 1;
    }
    layout.rows[last].number
}

fn header_of<'a>(layout: &'a Layout, body: &'a Body) -> Vec<Line<'a>> {
    let above = (body.earliest_row..body.rows[0]).rev();
    let mut lines = above
        .filter_map(|position| line_at(layout, body, position))
        .peekable();
    let mut climb = Climb {
        values: &body.columns.values,
        header: Vec::new(),
        doubtful: Vec::new(),
    };

    // A row that has only a label right above the data names a section of the body.
    let lowest = lines.find(|line| !climb.over_values(line).is_empty());
    climb.header.extend(lowest);

    while let Some(line) = lines.next() {
        match climb.judge(&line, lines.peek()) {
            Verdict::Header => {
                climb.header.append(&mut climb.doubtful);
                climb.header.push(line);
            }
            Verdict::Perhaps => climb.doubtful.push(line),
            Verdict::Title => break,
        }
    }
    climb.header
}

impl Line<'_> {
    /// Returns the last row that one of the line's cells is merged into.
    fn bottom(&self) -> u32 {
        let rows = self.entries.iter().map(|entry| entry.last.row);
        rows.max().unwrap_or(self.row.number)
    }
}

impl Climb<'_> {
    fn over_values<'l>(&self, line: &Line<'l>) -> &'l [Entry] {
        &line.entries[line
            .entries
            .partition_point(|entry| entry.column < self.values[0])..]
    }

    fn top(&self) -> &Row {
        self.header[self.header.len() - 1].row
    }

    fn judge(&self, line: &Line, above: Option<&Line>) -> Verdict {
        let headings = self.over_values(line);
        let is_merged_into_header = line.bottom() >= self.top().number;
        if is_merged_into_header
            && (!headings.is_empty() || line.entries[0].length() <= LONGEST_LABEL)
        {
            return Verdict::Header;
        }

        let below = self.doubtful.last().map_or(self.top(), |line| line.row);
        let gap = below.number.saturating_sub(line.bottom() + 1);
        let is_cut_off = self.is_closed_by_label() && (gap > 0 || headings.len() < 2);
        if gap > MOST_BLANK_ROWS_IN_HEADER || is_cut_off || self.is_title(line) {
            return Verdict::Title;
        }

        let is_header = match (line.entries, headings) {
            ([.., last], _) if line.entries.len() <= 2 && words::is_unit(&last.text) => false,
            (_, []) => gap == 0 && self.is_heading_of_labels(line, above),
            ([_, _, ..], [_]) if self.values.len() == 1 => true,
            (_, [only]) => self.is_lone_heading(only, gap, line),
            _ => true,
        };
        if is_header {
            Verdict::Header
        } else {
            Verdict::Perhaps
        }
    }

    /// A heading of the labels that is merged down over several rows shows how tall the header is.
    fn is_closed_by_label(&self) -> bool {
        let bottom = self.header[0].row.number;
        let spans_header =
            |entry: &Entry| entry.column < self.values[0] && entry.last.row >= bottom;

        self.top().number < bottom && self.top().entries.iter().any(spans_header)
    }

    /// A title has a cell or two. It starts above the labels, and is long or is merged across.
    fn is_title(&self, line: &Line) -> bool {
        let first = &line.entries[0];
        if line.entries.len() > 2 {
            return false;
        }

        let is_long =
            first.length() > LONGEST_LABEL && self.over_values(line).len() < self.values.len();
        let is_wide = line.entries.len() == 1
            && first.last.column >= self.values[0]
            && first.length() > LONGEST_WIDE_HEADER;
        words::is_note(&first.text) || (first.column < self.values[0] && (is_long || is_wide))
    }

    /// The heading of the labels may stand a row higher than the other headings. If the labels have
    /// a heading already, a text with only titles above it is a subtitle.
    fn is_heading_of_labels(&self, line: &Line, above: Option<&Line>) -> bool {
        let column = line.entries[0].column;
        let has_heading_already = self
            .header
            .iter()
            .any(|lower| lower.row.at(column).is_some());

        let is_only_over_labels = line.entries[0].last.column < self.values[0];
        let is_below_titles = match above {
            Some(above) => is_only_over_labels && self.over_values(above).is_empty(),
            None => true,
        };
        let is_subtitle = has_heading_already && is_below_titles;

        self.doubtful.is_empty() && !line.is_first_of_sheet && !is_subtitle
    }

    /// One heading may stand over several columns. In the top right corner, such a text is a unit.
    fn is_lone_heading(&self, heading: &Entry, gap: u32, line: &Line) -> bool {
        let is_close = gap == 0
            || (gap == 1 && heading.length() <= LONGEST_LONE_HEADER && !line.is_first_of_sheet);
        let is_in_corner = self.values.len() > 1
            && heading.column >= self.values[self.values.len() - 1]
            && heading.last.column == heading.column;
        let continues_below = gap == 0 && self.top().at(heading.column).is_some();

        is_close && (!is_in_corner || continues_below)
    }
}
