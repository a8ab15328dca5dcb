//! Lists the differences between two books for a person, in colour and with each cell's headers.

use itertools::Itertools;

use super::{Screen, Style, StyledLine};
use crate::base::phrase::{counted, some_of};
use crate::base::{Axis, Cell, Range, column_letters, text};
use crate::book::diff::{Difference, SheetDiff};
use crate::sheet::{Group, Sheet, Text, ValueType};

const OLD: Style = Style::foreground(1);
const NEW: Style = Style::foreground(2);
const WIDEST_VALUE: usize = 24;
const WIDEST_HEADER: usize = 22;
/// Headers are looked for within this many rows or columns of the sheet's edge.
const HEADER_REACH: u32 = 20;

pub(crate) fn diff_list(diffs: &[SheetDiff], screen: Screen) -> Vec<StyledLine> {
    let total: usize = diffs.iter().map(|diff| diff.differences.len()).sum();
    if total == 0 {
        return vec![StyledLine::plain("Nothing differs")];
    }

    let room = screen.less(2).height.max(2);
    let mut lines = Vec::new();
    let mut shown = 0;
    for diff in diffs.iter().filter(|diff| !diff.differences.is_empty()) {
        if lines.len() + 1 >= room {
            break;
        }
        lines.push(StyledLine::styled(text::one_line(diff.name()), Style::BOLD));

        for difference in diff.differences.iter().take(room - lines.len()) {
            lines.extend(
                diff.sheet_of(difference)
                    .map(|sheet| describe(difference, sheet)),
            );
            shown += 1;
        }
    }

    if shown < total {
        let left_out = counted(total - shown, "more difference");
        lines.push(StyledLine::styled(
            format!("{left_out} not shown; --plain prints all"),
            Style::DIM,
        ));
    }
    lines
}

fn describe(difference: &Difference, sheet: &Sheet) -> StyledLine {
    match difference {
        Difference::Deleted(axis, line) => {
            StyledLine::styled(format!("  - {}", whole_line(sheet, *axis, *line)), OLD)
        }
        Difference::Inserted(axis, line) => {
            StyledLine::styled(format!("  + {}", whole_line(sheet, *axis, *line)), NEW)
        }
        Difference::Unmerged(group) => {
            StyledLine::styled(format!("  - unmerged {}", whole_group(sheet, group)), OLD)
        }
        Difference::Merged(group) => {
            StyledLine::styled(format!("  + merged {}", whole_group(sheet, group)), NEW)
        }
        Difference::Changed {
            cell,
            old,
            new: now,
        } => StyledLine::plain(format!("    {cell}  "))
            .and(value(old), OLD)
            .and(" -> ", Style::PLAIN)
            .and(value(now), NEW)
            .and(format!("  {}", headers(sheet, *cell)), Style::DIM),
        Difference::Added => StyledLine::styled("  + the sheet is added", NEW),
        Difference::Removed => StyledLine::styled("  - the sheet is removed", OLD),
        Difference::Renamed { old_name } => {
            StyledLine::plain(format!("    the sheet is renamed from {}", value(old_name)))
        }
    }
}

fn value(text: &str) -> String {
    if text.is_empty() {
        return "(empty)".to_owned();
    }
    text::cut(&text::one_line(text), WIDEST_VALUE).into_owned()
}

/// Describes a row or a column by its name and its first values.
fn whole_line(sheet: &Sheet, axis: Axis, line: u32) -> String {
    let name = match axis {
        Axis::Row => format!("row {line}"),
        Axis::Column => format!("column {}", column_letters(line)),
    };

    let cells = Range::spanning(
        axis.moved(Cell::A1, line),
        axis.moved(Cell::new(HEADER_REACH, HEADER_REACH), line),
    );
    let texts = cells
        .cells()
        .filter_map(|cell| sheet.screen_text(cell))
        .filter(|text| !text.trim().is_empty())
        .dedup();
    match texts.map(|text| value(&text)).join(", ") {
        none if none.is_empty() => name,
        values => format!("{name}: {values}"),
    }
}

fn whole_group(sheet: &Sheet, group: &Group) -> String {
    let ranges = some_of(group.rectangles().iter().map(Range::to_string), 4);

    match sheet.screen_text(group.first()) {
        Some(text) => format!("{ranges}: {}", value(&text)),
        None => ranges,
    }
}

/// Returns the headers of the cell's row and column, as far as it has any.
fn headers(sheet: &Sheet, cell: Cell) -> String {
    let headers = [row_header(sheet, cell), column_header(sheet, cell)]
        .into_iter()
        .flatten();

    let short = headers.map(|header| {
        let words = header.split_whitespace().join(" ");
        text::cut(&text::one_line(&words), WIDEST_HEADER).into_owned()
    });
    short.collect::<Vec<_>>().join(" / ")
}

/// Returns the first labels to the left of a cell.
fn row_header(sheet: &Sheet, cell: Cell) -> Option<String> {
    let columns = 1..cell.column.min(HEADER_REACH);
    let labels = columns.filter_map(|column| label(sheet, Cell::new(cell.row, column)));

    let labels = labels.dedup().take(2).join(" ");
    if labels.is_empty() {
        None
    } else {
        Some(labels)
    }
}

/// Returns the cell's label in the first row above that has several labels, because a row with one
/// label is a title. If that label is merged across columns, the labels below it count too.
fn column_header(sheet: &Sheet, cell: Cell) -> Option<String> {
    let mut rows = 1..cell.row.min(HEADER_REACH);
    let labels_in =
        |row| (1..=HEADER_REACH).filter_map(move |column| label(sheet, Cell::new(row, column)));
    let top = rows.find(|&row| {
        !labels_in(row).all_equal() && label(sheet, Cell::new(row, cell.column)).is_some()
    })?;

    let mut parts = Vec::new();
    for row in top..cell.row {
        let header = Cell::new(row, cell.column);
        parts.extend(label(sheet, header));

        let is_beside_itself =
            |other: Cell| other.column > 0 && sheet.first(other) == sheet.first(header);
        if !is_beside_itself(header.left()) && !is_beside_itself(header.right()) {
            break;
        }
    }
    Some(parts.into_iter().dedup().join(" "))
}

fn label(sheet: &Sheet, cell: Cell) -> Option<Text> {
    let value = sheet.value(cell)?;
    let is_label = value.value_type() != ValueType::Number && value.counted_number().is_none();

    Some(value.text()).filter(|text| is_label && !text.trim().is_empty())
}
