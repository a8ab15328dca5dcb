//! Finds the connected pieces of each group within a window, and where each can show its value.

use foldhash::HashMap;

use crate::base::Result;
use crate::base::progress;
use crate::base::text;
use crate::sheet::{Cell, GroupId, Kind, Range, Sheet, Text};

/// Rows and columns count from 0 at the window's first cell.
pub(super) struct Pieces {
    pub(super) window: Range,
    groups: Vec<Option<GroupId>>,
    /// In the reading order of their top left cells.
    pub(super) labels: Vec<Label>,
    /// The tag of each split group.
    pub(super) tags: HashMap<GroupId, usize>,
}

/// What one piece shows, and the rectangle of its cells in which it does.
pub(super) struct Label {
    pub(super) rows: std::ops::Range<usize>,
    pub(super) columns: std::ops::Range<usize>,
    pub(super) text: Text,
    pub(super) is_number: bool,
    /// Shared by the pieces of a split group.
    pub(super) tag: Option<usize>,
}

impl Pieces {
    pub(super) fn find(sheet: &Sheet, window: Range) -> Result<Self> {
        let groups = window.cells().map(|cell| sheet.group_id(cell)).collect();
        let mut pieces = Self {
            window,
            groups,
            labels: Vec::new(),
            tags: HashMap::default(),
        };
        let mut met = vec![false; pieces.groups.len()];
        let mut merged = Vec::new();
        for (place, cell) in window.cells().enumerate() {
            if place % window.width() == 0 {
                progress::report(place, met.len())?;
            }
            match pieces.groups[place] {
                None if sheet.text(cell).is_some() => {
                    pieces.labels.push(pieces.label(sheet, &[place]))
                }
                Some(group) if !met[place] => {
                    let places = pieces.flood(place, &mut met);
                    let is_island = places.len() < sheet.group_size(cell)
                        && !pieces.leaves_window(sheet, &places);
                    merged.push((group, is_island, pieces.label(sheet, &places)));
                }
                _ => {}
            }
        }
        pieces.labels.extend(tagged(merged, &mut pieces.tags));
        pieces
            .labels
            .sort_by_key(|label| (label.rows.start, label.columns.start));
        Ok(pieces)
    }

    /// `None` for a cell that is not merged, or not in the window.
    pub(super) fn group(&self, row: usize, column: usize) -> Option<GroupId> {
        self.contains(row, column)
            .then(|| self.groups[row * self.window.width() + column])?
    }

    /// Whether a line runs between two neighbours. Either may lie just outside the window.
    pub(super) fn divides(&self, a: (usize, usize), b: (usize, usize)) -> bool {
        let group = self.group(a.0, a.1);
        (self.contains(a.0, a.1) || self.contains(b.0, b.1))
            && (group.is_none() || group != self.group(b.0, b.1))
    }

    pub(super) fn cell(&self, row: usize, column: usize) -> Cell {
        Cell::new(
            self.window.first.row + row as u32,
            self.window.first.column + column as u32,
        )
    }

    fn contains(&self, row: usize, column: usize) -> bool {
        row < self.window.height() && column < self.window.width()
    }

    fn position(&self, place: usize) -> (usize, usize) {
        (place / self.window.width(), place % self.window.width())
    }

    /// The places of the piece that holds `start`, in reading order.
    fn flood(&self, start: usize, met: &mut [bool]) -> Vec<usize> {
        let (mut places, mut expanded) = (vec![start], 0);
        met[start] = true;
        while let Some(&place) = places.get(expanded) {
            let (row, column) = self.position(place);
            for (row, column) in [
                (row.wrapping_sub(1), column),
                (row + 1, column),
                (row, column.wrapping_sub(1)),
                (row, column + 1),
            ] {
                if self.group(row, column) == self.groups[start] {
                    let next = row * self.window.width() + column;
                    places.extend((!std::mem::replace(&mut met[next], true)).then_some(next));
                }
            }
            expanded += 1;
        }
        places.sort_unstable();
        places
    }

    /// Whether the piece goes on beyond the window's edge.
    fn leaves_window(&self, sheet: &Sheet, places: &[usize]) -> bool {
        places.iter().any(|&place| {
            let (row, column) = self.position(place);
            let Cell { row, column } = self.cell(row, column);
            let around = [
                (row - 1, column),
                (row + 1, column),
                (row, column - 1),
                (row, column + 1),
            ];
            let mut outside = around
                .map(|(row, column)| Cell::new(row, column))
                .into_iter()
                .filter(|&cell| !self.window.contains(cell));
            outside.any(|cell| {
                sheet.size().contains(cell) && sheet.group_id(cell) == self.groups[place]
            })
        })
    }

    /// The label goes in the piece's first widest run, and in the rows below that hold all of that run.
    fn label(&self, sheet: &Sheet, places: &[usize]) -> Label {
        let runs = places.chunk_by(|a, b| a + 1 == *b && b % self.window.width() != 0);
        let widest = runs.rev().max_by_key(|run| run.len()).unwrap_or(places);
        let (top, left) = self.position(widest[0]);
        let (columns, group) = (left..left + widest.len(), self.groups[widest[0]]);
        let holds_run = |&row: &usize| {
            group.is_some()
                && columns
                    .clone()
                    .all(|column| self.group(row, column) == group)
        };
        let rows = top..top + 1 + (top + 1..).take_while(holds_run).count();
        let (text, typed) = sheet
            .shown(self.cell(top, left))
            .map(|value| (value.text, value.typed))
            .unwrap_or_default();
        let text = match text::printable(&text) {
            std::borrow::Cow::Owned(escaped) => escaped.into(),
            std::borrow::Cow::Borrowed(_) => text,
        };
        Label {
            rows,
            columns,
            text,
            is_number: typed.is_some_and(|typed| typed.format.kind == Kind::Number),
            tag: None,
        }
    }
}

/// Numbers the groups that show in several pieces, or whose other pieces lie outside the window.
fn tagged(
    merged: Vec<(GroupId, bool, Label)>,
    tags: &mut HashMap<GroupId, usize>,
) -> impl Iterator<Item = Label> {
    let mut is_split = HashMap::default();
    for &(group, is_island, _) in &merged {
        is_split
            .entry(group)
            .and_modify(|split| *split = true)
            .or_insert(is_island);
    }

    merged.into_iter().map(move |(group, _, label)| {
        let next = tags.len() + 1;
        Label {
            tag: is_split[&group].then(|| *tags.entry(group).or_insert(next)),
            ..label
        }
    })
}

impl Label {
    /// The tag as it follows the text, in superscript digits.
    fn suffix(&self) -> String {
        const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
        let Some(tag) = self.tag else {
            return String::new();
        };
        let digits = tag
            .to_string()
            .into_bytes()
            .into_iter()
            .map(|digit| RAISED[usize::from(digit - b'0')]);
        (!self.text.is_empty())
            .then_some(' ')
            .into_iter()
            .chain(digits)
            .collect()
    }

    /// The width at which no line needs wrapping.
    pub(super) fn natural_width(&self) -> usize {
        self.text.split('\n').map(text::width).max().unwrap_or(0) + text::width(&self.suffix())
    }

    /// The text wrapped into a box. What does not fit is cut, but never the tag.
    pub(super) fn lines(&self, width: usize, height: usize) -> Vec<String> {
        let suffix = self.suffix();
        let whole = format!("{}{suffix}", self.text);
        let mut lines: Vec<String> = text::wrap(&whole, width)
            .into_iter()
            .map(str::to_owned)
            .collect();
        if lines.len() > height {
            let room = width.saturating_sub(text::width(&suffix) + 1);
            let rest = lines.split_off(height - 1).join(" ");
            let rest = rest.strip_suffix(suffix.trim_start()).unwrap_or(&rest);
            let last = format!("{}…{suffix}", text::fitting_prefix(rest, room).trim_end());
            lines.push(text::cut(&last, width).into_owned());
        }
        lines
    }
}
