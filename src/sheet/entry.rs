//! Stores typed and pasted text as a spreadsheet does.

use std::sync::Arc;

use super::fields::FieldReader;
use super::ranges::for_each_cell;
use super::{CellStyle, Content, Editor, Formula, Log, Sheet, Text, ValueType, format_of};
use crate::base::{Cell, Offset, Range, Result};
use crate::numbers::NumberFormat;
use crate::numbers::fields::{self, DecimalMark, Meaning};
use crate::numbers::number_format::{Epoch, code_for_all_digits, general, reads_back};
use crate::numbers::typed::{self, Typed};

/// A typed text, with what it stands for in a cell that has no number format.
pub(crate) struct Entry<'a> {
    text: &'a str,
    number: Option<Typed>,
    is_ambiguous: bool,
    epoch: Epoch,
}

impl<'a> Entry<'a> {
    /// `meaning` is what the text would mean as a field of the sheet's text file. That adds the
    /// spellings of other countries to the ones that can be typed anywhere.
    pub(crate) fn new(text: &'a str, meaning: &Meaning, epoch: Epoch) -> Self {
        let standard = typed::parse(text, NumberFormat::standard(), epoch);

        let number = match meaning {
            Meaning::Text => standard,
            Meaning::Ambiguous => None,
            Meaning::Number { number, code } => {
                let as_field = Typed::of_field(*number, code, epoch);
                let same_number = as_field.as_ref().map(|typed| typed.number);
                standard
                    .filter(|standard| Some(standard.number) == same_number)
                    .or(as_field)
            }
        };

        Self {
            text,
            number,
            is_ambiguous: *meaning == Meaning::Ambiguous,
            epoch,
        }
    }

    fn content(&self, format: &NumberFormat) -> Option<Content> {
        let text = self.text;

        if format.is_for_text() {
            Content::text(text)
        } else if let Some(literal) = text.strip_prefix('\'') {
            Content::strictly_text(literal.into(), format)
        } else if text.eq_ignore_ascii_case("true") {
            Some(Content::Boolean(true))
        } else if text.eq_ignore_ascii_case("false") {
            Some(Content::Boolean(false))
        } else if self.is_ambiguous {
            Some(Content::Ambiguous(text.into()))
        } else if let Some(typed) = &self.number {
            Some(Content::number(typed.number))
        } else if let Some(with_unit) = typed::parse(text, format, self.epoch) {
            Some(Content::number(with_unit.number))
        } else {
            Content::text(text)
        }
    }

    /// Returns the format that a cell without a number format gets.
    fn implied_format(&self) -> Option<Arc<NumberFormat>> {
        let typed = self.number.as_ref()?;

        let code = match typed.implied_code.as_str() {
            "" if typed.number.fract() == 0.0 => &code_for_all_digits(&general(typed.number))?,
            "" => return None,
            code => code,
        };
        Some(NumberFormat::new(code).in_epoch(self.epoch).into())
    }
}

impl<L: Log> Editor<'_, L> {
    /// Gives each group in the range the value that the entry stands for in its format.
    pub(crate) fn enter(&mut self, range: Range, entry: &Entry) -> Result<()> {
        Self::require_values(range.cell_count()).map_err(|error| error.within(range))?;

        // The cells share one copy of the format that the text implies.
        let implied = entry.implied_format();
        for_each_cell(range, |cell| {
            let first = self.sheet.first(cell);
            let format = self.sheet.format(first);
            let content = entry.content(format);

            if let Some(implied) = &implied
                && takes_implied_format(format)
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
        let fields = rows.iter().flat_map(|row| (range.first.column..).zip(row));
        let mut reader = FieldReader::of(fields.map(|(column, text)| (column, text.as_str())));

        if let [only_row] = rows
            && let [only_field] = &only_row[..]
            && self.sheet.is_merged(range.first)
        {
            let meaning = reader.meaning(self.sheet, range.first.column, only_field);
            self.paste_into_group(range.first, only_field, &meaning, epoch);
            return Ok(());
        }

        self.grow_to(range.last)?;
        let mut block = self.sheet.block(range)?;

        for_each_cell(range, |cell| {
            let row_index = (cell.row - range.first.row) as usize;
            let column_index = (cell.column - range.first.column) as usize;

            // A short row clears the rest of its cells.
            let text = rows[row_index].get(column_index).map_or("", Text::as_str);

            let meaning = reader.meaning(self.sheet, cell.column, text);
            let (content, style) = pasted(text, &meaning, self.sheet.style(cell), epoch);
            block.set(cell, content, style);
            Ok(())
        })?;

        block.resolve_groups();
        self.put_block(block, &Offset::default())
    }

    /// A single pasted value goes to the cell's whole group, as a typed value does.
    fn paste_into_group(
        &mut self,
        member: Cell,
        text: &str,
        meaning: &Meaning,
        epoch: Option<Epoch>,
    ) {
        let first = self.sheet.first(member);
        let (content, style) = pasted(text, meaning, self.sheet.style(first), epoch);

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
    meaning: &Meaning,
    style: Option<&CellStyle>,
    epoch: Option<Epoch>,
) -> (Option<Content>, Option<CellStyle>) {
    let format = format_of(style);
    if format.is_for_text() || text.starts_with('\'') {
        return (Content::text(text), style.cloned());
    }

    let field = Content::field(text, meaning);
    let Some(epoch) = epoch else {
        return (field, style.cloned());
    };

    // A plain number such as 42 has no spelling to keep. The dates of fields count from 1900, so
    // they cannot stand in a book that counts otherwise.
    let entry = Entry::new(text, meaning, epoch);
    let keeps_spelling = match &field {
        Some(Content::Field(field)) => epoch == Epoch::From1900 || !field.is_date(),
        _ => entry.number.is_some() && reads_back(text).is_none(),
    };
    if keeps_spelling && format.is_general() {
        return (field, style.cloned());
    }

    let style = match entry.implied_format() {
        Some(implied) if takes_implied_format(format) => {
            Some(CellStyle::reformatted(style, implied))
        }
        _ => style.cloned(),
    };
    (entry.content(format), style)
}

fn takes_implied_format(format: &NumberFormat) -> bool {
    format.is_general() && !format.is_for_text()
}

impl Sheet {
    /// Corrects the meaning of a text that is typed. Where the point is the decimal mark, `1,5` may
    /// as well be a list or a slip, and typing would lose that spelling.
    pub(crate) fn when_typed(&self, text: &str, meaning: Meaning) -> Meaning {
        if self.conventions.decimal_mark == Some(DecimalMark::Point)
            && fields::mark_shown_by(text) == Some(DecimalMark::Comma)
        {
            return Meaning::Ambiguous;
        }
        meaning
    }

    /// Returns the text that gives the cell its present value when it is typed in. Nothing is
    /// rounded.
    pub(crate) fn text_to_enter(&self, cell: Cell) -> String {
        let Some(value) = self.value(cell) else {
            return String::new();
        };

        let text = value.stored_text();
        match *value.content {
            Content::Number { number, .. } if value.value_type() == ValueType::Number => {
                self.conventions.spell(number)
            }
            Content::Number { number, .. } => value.format.show_raw(number),
            Content::Field(ref field) if self.when_typed(&text, Meaning::Text) != Meaning::Text => {
                self.conventions.spell(field.number)
            }
            _ if value.value_type() != ValueType::Text || value.format.is_for_text() => text.into(),
            Content::Label(_) => format!("'{text}"),
            _ if text.starts_with(['=', '\'']) => format!("'{text}"),
            _ => text.into(),
        }
    }
}
