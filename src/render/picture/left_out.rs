//! Writes the lines below a picture, which tell what the picture leaves out.

use foldhash::HashSet;

use super::layout::Layout;
use super::overview::Overview;
use crate::base::{Cell, Range, column_letters, text};
use crate::render::{Screen, Style, StyledLine};

/// A listed value is cut at this width.
const WIDEST_VALUE: usize = 24;
const BETWEEN_VALUES: &str = "   ";
const MORE_VALUES: &str = "  …";

pub(super) fn remark(overview: &Overview, layout: &Layout, screen: Screen) -> Vec<StyledLine> {
    let sentences = [hidden_remark(layout), cut_remark(overview, layout)];
    let sentences: Vec<String> = sentences.into_iter().flatten().collect();

    if sentences.is_empty() {
        return Vec::new();
    }
    screen.wrapped(&sentences.join(" "), Style::DIM)
}

/// Lists the values that the picture lacks with their cells, as far as there is room.
pub(super) fn list(overview: &Overview, layout: &Layout, room: Screen) -> Vec<StyledLine> {
    let width = room.width.saturating_sub(text::width(MORE_VALUES));
    let mut lines: Vec<StyledLine> = Vec::new();

    for cell in cells_left_out(overview, layout) {
        let entry = entry(overview, cell);
        let needed = BETWEEN_VALUES.len() + text::width(entry.text());

        if let Some(line) = lines.last_mut()
            && text::width(line.text()) + needed <= width
        {
            line.push(BETWEEN_VALUES, Style::PLAIN);
            line.append(&entry, 0..entry.text().len());
        } else if lines.len() < room.height {
            lines.push(entry.cut(width));
        } else {
            if let Some(line) = lines.last_mut() {
                line.push(MORE_VALUES, Style::DIM);
            }
            break;
        }
    }
    lines
}

/// Returns one cell of each group that has a value and is not in the picture.
fn cells_left_out(overview: &Overview, layout: &Layout) -> impl Iterator<Item = Cell> {
    let sheet = overview.sheet;
    let covered = Range::spanning(overview.range.first, layout.last_covered());

    let shown = sheet.used_cells_in(covered);
    let mut seen: HashSet<_> = shown.filter_map(|cell| sheet.group_id(cell)).collect();

    let others = sheet
        .used_cells_in(overview.range)
        .filter(move |&cell| !covered.contains(cell));
    others
        .filter(move |&cell| sheet.group_id(cell).is_none_or(|group| seen.insert(group)))
        .filter(|&cell| sheet.text(cell).is_some_and(|text| !text.trim().is_empty()))
}

fn entry(overview: &Overview, cell: Cell) -> StyledLine {
    let sheet = overview.sheet;
    let numbered = Cell::new(overview.number_of(cell.row), cell.column);

    // A list has no mark for a stale result.
    let value = match sheet.stale_cause(cell) {
        Some(_) => sheet.output_text(cell),
        None => sheet.screen_text(cell),
    };
    let value = value.unwrap_or_default();

    StyledLine::styled(format!("{}: ", overview.naming.cell(numbered)), Style::DIM).and(
        text::cut(&text::one_line(&value), WIDEST_VALUE),
        Style::PLAIN,
    )
}

pub(super) fn hidden_remark(layout: &Layout) -> Option<String> {
    if !layout.has_hidden_lines {
        return None;
    }
    Some("Rows and columns in brackets are hidden in the workbook.".to_owned())
}

/// Names the rows and columns that lie beyond the picture, if there are any.
fn cut_remark(overview: &Overview, layout: &Layout) -> Option<String> {
    let range = overview.range;
    let next = layout.last_covered().below().right();

    let mut left_out = Vec::new();
    if next.row <= range.last.row {
        left_out.push(run_of_lines(
            "row",
            overview.number_of(next.row).to_string(),
            overview.number_of(range.last.row).to_string(),
        ));
    }
    if next.column <= range.last.column {
        let first = column_letters(next.column);
        left_out.push(run_of_lines(
            "column",
            first,
            column_letters(range.last.column),
        ));
    }

    if left_out.is_empty() {
        return None;
    }
    let way_out = match overview.row_numbers {
        Some(_) => ":export writes all",
        None => ":view shows all",
    };
    Some(format!("Not shown: {}. {way_out}.", left_out.join(" and ")))
}

/// Returns a text such as `row 3` or `rows 3-9`.
fn run_of_lines(noun: &str, first: String, last: String) -> String {
    if first == last {
        format!("{noun} {last}")
    } else {
        format!("{noun}s {first}-{last}")
    }
}
