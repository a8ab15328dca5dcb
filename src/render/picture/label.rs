//! Holds the text that one piece of a group shows, and wraps that text into its box.

use itertools::Itertools;

use crate::base::{Cell, Range, text};
use crate::sheet::{Alignment, Look, Sheet, Text, Value, ValueType};

/// The mark comes before the text, so cutting the text never loses it.
const STALE_MARK: &str = "⚠ ";
/// This mark comes before the number that the pieces of a split group share.
const TAG_MARK: char = '◆';
const SPACES_PER_INDENT: usize = 2;
const DEEPEST_INDENT: usize = 12;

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
    /// This is never `General`.
    pub(super) alignment: Alignment,
    pub(super) wraps: bool,
    /// The number of spaces between the text and the side to which it is aligned.
    indent: u8,
}

/// Returns whether a text may spill into a cell. Many workbooks have a space in cells that are
/// meant to be empty.
pub(super) fn is_vacant(sheet: &Sheet, cell: Cell) -> bool {
    !sheet.is_merged(cell) && sheet.text(cell).is_none_or(|text| text.trim().is_empty())
}

impl Label {
    /// Makes the label of a cell of the sheet, for an area of the window.
    pub(super) fn new(sheet: &Sheet, cell: Cell, area: Range, look: Look) -> Self {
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
        let is_number = value_type == Some(ValueType::Number) || (is_text && is_counted);

        let alignment = match look.alignment {
            Alignment::General if is_number => Alignment::Right,
            Alignment::General => Alignment::Left,
            chosen => chosen,
        };
        let indent = match look.alignment {
            Alignment::Left | Alignment::Right => {
                DEEPEST_INDENT.min(SPACES_PER_INDENT * usize::from(look.indent))
            }
            Alignment::General | Alignment::Centre => 0,
        };

        Self {
            area,
            text,
            is_number,
            can_spill: is_text
                && !is_counted
                && !sheet.is_merged(cell)
                && alignment == Alignment::Left,
            tag: None,
            alignment,
            wraps: look.wraps,
            indent: indent as u8,
        }
    }

    /// Returns the width at which no line needs wrapping.
    pub(super) fn natural_width(&self) -> usize {
        let widest = self.text.split('\n').map(text::width).max();
        widest.unwrap_or(0) + text::width(&self.suffix()) + usize::from(self.indent)
    }

    /// Returns the indent in a box of this width. The indent gives way before the text is cut.
    pub(super) fn indent_at(&self, width: usize) -> usize {
        let indent = usize::from(self.indent);
        indent.min((width + indent).saturating_sub(self.natural_width()))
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
        match self.tag {
            None => String::new(),
            Some(tag) if self.text.is_empty() => format!("{TAG_MARK}{tag}"),
            Some(tag) => format!(" {TAG_MARK}{tag}"),
        }
    }
}
