//! Stores typed and pasted text as a spreadsheet does.

use std::sync::Arc;

use super::ranges::for_each_cell;
use super::{CellStyle, Content, Editor, Formula, Log, Sheet, Text, ValueType, format_of};
use crate::base::{Cell, Offset, Range, Result};
use crate::numbers::fields::{self, Conventions};
use crate::numbers::number_format::{Epoch, code_for_all_digits, general, reads_back};
use crate::numbers::{NumberFormat, typed};

impl<L: Log> Editor<'_, L> {
    /// Gives each group in the range the value that the text stands for in its format.
    pub(crate) fn enter(&mut self, range: Range, text: &str, epoch: Epoch) -> Result<()> {
        Self::require_values(range.cell_count()).map_err(|error| error.within(range))?;

        // The cells share one copy of the format that the text implies.
        let implied = implied_format(text, epoch).map(Arc::new);
        for_each_cell(range, |cell| {
            let first = self.sheet.first(cell);
            let format = self.sheet.format(first);
            let content = typed_content(text, format, epoch);

            if let Some(implied) = &implied
                && format.is_general()
                && !format.is_for_text()
            {
                self.set_format(first, implied);
            }
            self.set_content(first, content);
            Ok(())
        })
    }

    /// Writes pasted rows of fields into a range. The cells keep their styles, and they keep their
    /// merges where the fields allow that.
    ///
    /// `epoch` is given if the book has typed values. A field is then read as [`Self::enter`] reads
    /// it, unless the field counts as a number anyway.
    pub(crate) fn paste(
        &mut self,
        range: Range,
        rows: &[Vec<Text>],
        epoch: Option<Epoch>,
    ) -> Result<()> {
        if let [only_row] = rows
            && let [only_field] = &only_row[..]
            && self.sheet.is_merged(range.first)
        {
            self.paste_into_group(range.first, only_field, epoch);
            return Ok(());
        }

        self.grow_to(range.last)?;
        let mut block = self.sheet.block(range)?;

        for_each_cell(range, |cell| {
            let row_index = (cell.row - range.first.row) as usize;
            let column_index = (cell.column - range.first.column) as usize;

            // A short row clears the rest of its cells.
            let text = rows[row_index].get(column_index).map_or("", Text::as_str);

            let (content, style) = pasted(text, self.sheet.style(cell), epoch);
            block.set(cell, content, style);
            Ok(())
        })?;

        block.resolve_groups();
        self.put_block(&block, &Offset::default())
    }

    /// A single pasted value goes to the cell's whole group, as a typed value does.
    fn paste_into_group(&mut self, member: Cell, text: &str, epoch: Option<Epoch>) {
        let first = self.sheet.first(member);
        let (content, style) = pasted(text, self.sheet.style(first), epoch);

        if let Some(style) = style {
            self.set_format(first, style.format());
        }
        self.set_content(first, content);
    }

    /// Returns the cells for which a formula that is typed over a range must be written. A group
    /// that starts inside the range gets the formula for its first cell.
    pub(crate) fn formula_targets(&self, range: Range) -> Result<Vec<Cell>> {
        Self::require_formulas(range.cell_count()).map_err(|error| error.within(range))?;

        let is_target = |&cell: &Cell| {
            let first = self.sheet.first(cell);
            cell == first || cell == range.first || !range.contains(first)
        };
        Ok(range.cells().filter(is_target).collect())
    }

    /// Gives the cell's group a formula. A cell that is formatted as text keeps it as text.
    pub(crate) fn enter_formula(&mut self, cell: Cell, formula: Formula) {
        let first = self.sheet.first(cell);

        if self.sheet.format(first).is_for_text() {
            self.set(first, &format!("={}", formula.text));
        } else {
            self.set_content(first, Some(formula.into()));
        }
    }
}

/// Returns the content and the style of a cell that gets a pasted field.
fn pasted(
    text: &str,
    style: Option<&CellStyle>,
    epoch: Option<Epoch>,
) -> (Option<Content>, Option<CellStyle>) {
    let format = format_of(style);
    let is_general = format.is_general() && !format.is_for_text();

    // A plain number such as 42 has no spelling to keep.
    let has_spelling =
        typed::parse(text, format, Epoch::From1900).is_some() && reads_back(text).is_none();
    if is_general && has_spelling && can_be_field(text, epoch.unwrap_or_default()) {
        return (
            Content::field(text, &fields::meaning_of(text, Conventions::STANDARD)),
            style.cloned(),
        );
    }

    match epoch {
        Some(epoch) if !text.starts_with('\'') => (
            typed_content(text, format, epoch),
            style_for(text, style, epoch),
        ),
        _ => (Content::text(text), style.cloned()),
    }
}

/// The dates of fields count from 1900, so they cannot stand in a book that counts otherwise.
fn can_be_field(text: &str, epoch: Epoch) -> bool {
    epoch == Epoch::From1900
        || !implied_format(text, Epoch::From1900).is_some_and(|implied| implied.is_date_for(1.0))
}

fn typed_content(text: &str, format: &NumberFormat, epoch: Epoch) -> Option<Content> {
    if format.is_for_text() {
        Content::text(text)
    } else if let Some(literal) = text.strip_prefix('\'') {
        Content::strictly_text(literal.into(), format)
    } else if text.eq_ignore_ascii_case("true") {
        Some(Content::Boolean(true))
    } else if text.eq_ignore_ascii_case("false") {
        Some(Content::Boolean(false))
    } else if let Some(typed) = typed::parse(text, format, epoch) {
        Some(Content::number(typed.number))
    } else {
        Content::text(text)
    }
}

/// Returns the style that a cell has once the text is typed into it.
fn style_for(text: &str, style: Option<&CellStyle>, epoch: Epoch) -> Option<CellStyle> {
    let format = format_of(style);

    if format.is_general()
        && !format.is_for_text()
        && let Some(implied) = implied_format(text, epoch)
    {
        return Some(CellStyle::reformatted(style, implied.into()));
    }
    style.cloned()
}

fn implied_format(text: &str, epoch: Epoch) -> Option<NumberFormat> {
    let typed = typed::parse(text, NumberFormat::standard(), epoch)?;

    let code = match typed.implied_code.as_str() {
        "" if typed.number.fract() == 0.0 => code_for_all_digits(&general(typed.number))?,
        "" => return None,
        _ => typed.implied_code,
    };
    Some(NumberFormat::new(&code).in_epoch(epoch))
}

impl Sheet {
    /// Returns what a cell holds when a part of its text is replaced. Like a field of a text file,
    /// the new text may count as a number, unless the cell is meant to hold text.
    pub(crate) fn cleaned_text(&self, cell: Cell, text: &str, epoch: Epoch) -> Option<Content> {
        let format = self.format(cell);
        let was_label = matches!(
            self.content(cell).and_then(Content::resolved),
            Some(Content::Label(_))
        );

        if was_label || format.is_for_text() {
            Content::strictly_text(text.into(), format)
        } else if format.is_general() && can_be_field(text, epoch) {
            Content::field(text, &fields::meaning_of(text, self.conventions))
        } else {
            Content::text(text)
        }
    }

    /// Returns the text that gives the cell its present value when it is typed in. Nothing is
    /// rounded.
    pub(crate) fn text_to_enter(&self, cell: Cell) -> String {
        let Some(value) = self.value(cell) else {
            return String::new();
        };

        let text = value.stored_text();
        match *value.content {
            Content::Number { number, .. } => value.format.show_raw(number),
            // A field with a decimal comma would not be typed back as the same number.
            Content::Field(ref field) if text.contains(',') => general(field.number),
            _ if value.value_type() != ValueType::Text || value.format.is_for_text() => text.into(),
            Content::Label(_) => format!("'{text}"),
            _ if text.starts_with(['=', '\'']) => format!("'{text}"),
            _ => text.into(),
        }
    }
}
