//! Holds the text that one piece of a group shows, and wraps that text into its box.

use itertools::Itertools;

use crate::base::{Cell, Range, text};
use crate::sheet::{Sheet, Text, Value, ValueType};

/// The mark comes before the text, so cutting the text never loses it.
const STALE_MARK: &str = "⚠ ";

pub(super) struct Label {
    /// The rectangle of the piece's cells in which the label stands.
    pub(super) area: Range,
    /// The text is safe to print.
    text: Text,
    pub(super) is_number: bool,
    /// As in a spreadsheet, only the text of a single cell may run on into its neighbours.
    pub(super) can_spill: bool,
    /// All pieces of a split group have the same tag.
    pub(super) tag: Option<usize>,
}

/// Returns whether a text may spill into a cell. Many workbooks have a space in cells that are
/// meant to be empty.
pub(super) fn is_vacant(sheet: &Sheet, cell: Cell) -> bool {
    !sheet.is_merged(cell) && sheet.text(cell).is_none_or(|text| text.trim().is_empty())
}

impl Label {
    /// Makes the label of a cell of the sheet, for an area of the window.
    pub(super) fn new(sheet: &Sheet, cell: Cell, area: Range) -> Self {
        let value_type = sheet.value(cell).map(Value::value_type);
        let mut text = sheet.screen_text(cell).unwrap_or_default();
        if text.contains(text::is_unsafe) {
            text = text::printable(&text).into();
        }

        if sheet
            .formula(cell)
            .is_some_and(|formula| formula.stale_cause().is_some())
        {
            text = format!("{STALE_MARK}{text}").into();
        }

        // A text that formulas count as a number is aligned like a number.
        let is_counted = sheet.value(cell).and_then(Value::counted_number).is_some();
        let is_text = value_type == Some(ValueType::Text);

        Self {
            area,
            text,
            is_number: value_type == Some(ValueType::Number) || (is_text && is_counted),
            can_spill: is_text && !is_counted && !sheet.is_merged(cell),
            tag: None,
        }
    }

    /// Returns the width at which no line needs wrapping.
    pub(super) fn natural_width(&self) -> usize {
        let widest = self.text.split('\n').map(text::width).max();
        widest.unwrap_or(0) + text::width(&self.suffix())
    }

    /// Returns how many lines the whole label takes at this width.
    pub(super) fn height_at(&self, width: usize) -> usize {
        if self.natural_width() <= width {
            self.text.split('\n').count()
        } else {
            self.lines(width, usize::MAX).len()
        }
    }

    /// Wraps the text into a box. Text that does not fit is cut, but the tag never is.
    pub(super) fn lines(&self, width: usize, height: usize) -> Vec<String> {
        let suffix = self.suffix();
        let whole = format!("{}{suffix}", self.text);
        let mut lines: Vec<String> = text::wrap(&whole, width)
            .into_iter()
            .map(str::to_owned)
            .collect();
        if lines.len() <= height {
            return lines;
        }

        let rest = lines
            .split_off(height - 1)
            .iter()
            .map(|line| line.trim())
            .join(" ");
        if text::width(&rest) <= width {
            lines.push(rest);
            return lines;
        }

        let rest = rest.strip_suffix(suffix.trim_start()).unwrap_or(&rest);
        let room = width.saturating_sub(text::width(&suffix) + 1);
        let last = format!("{}…{suffix}", text::fitting_prefix(rest, room).trim_end());

        lines.push(text::cut(&last, width).into_owned());
        lines
    }

    /// Returns the tag as it follows the text.
    fn suffix(&self) -> String {
        let mut suffix = String::new();
        let Some(tag) = self.tag else {
            return suffix;
        };

        if !self.text.is_empty() {
            suffix.push(' ');
        }
        suffix.extend(tag.to_string().chars().filter_map(text::raised));
        suffix
    }
}
