//! Decides what a cell holds once `:apply` has a result for it.

use std::sync::Arc;

use crate::book::Book;
use crate::formula::{Form, Place, RowResult, Scalar};
use crate::numbers::number_format::{Epoch, to_significant_digits};
use crate::numbers::{NumberFormat, fields};
use crate::sheet::{Content, Field, Text, Value, ValueType};

pub(super) enum NewValue {
    /// A text, which may then count as a number.
    Text(Text),
    /// A content, and the code of the number format that the cell needs for it.
    Content(Option<Content>, Option<Text>),
}

/// Returns `None` if the cell stays as it is.
///
/// A cell whose result means the same as its value keeps its spelling, its fonts and its formula.
/// Only a bare `=D` replaces a formula by that value, because `=D` can have no other purpose.
pub(super) fn new_value(
    book: &Book,
    place: Place,
    result: RowResult,
    freezes_formulas: bool,
) -> Option<NewValue> {
    let sheet = book.sheet(place.sheet);
    let cell = place.cell;
    let old = sheet.value(cell);

    let is_result =
        sheet.formula(cell).is_some() || sheet.content(cell).is_some_and(Content::is_unread_result);
    let is_frozen = freezes_formulas && is_result;
    if means_the_same(old, &result.value) && !is_frozen {
        return None;
    }

    let source = source_of(book, result.form);
    let new = match result.value {
        Scalar::Blank => NewValue::Content(None, None),
        Scalar::Number(number) => {
            let target = Target {
                book,
                old,
                format: sheet.format(cell),
            };
            target.holding(number, result.form, source)
        }
        Scalar::Text(text) => match source {
            // The copy of a text that does not count as a number must not count either.
            Some(source) if source.counted_number().is_none() && source.stored_text() == text => {
                NewValue::Content(Some(source.content.clone()), None)
            }
            _ => NewValue::Text(text),
        },
        other => NewValue::Content(other.to_result(sheet.format(cell)), None),
    };
    Some(new)
}

fn means_the_same(old: Option<Value>, result: &Scalar) -> bool {
    let Some(old) = old else {
        return matches!(result, Scalar::Blank) || *result == Scalar::Text(Text::default());
    };

    match result {
        Scalar::Text(text) => *text == old.written_text(),
        Scalar::Number(number) => old
            .counted_number()
            .is_some_and(|old| old == *number || old == to_significant_digits(*number)),
        other => *other == Scalar::of(old),
    }
}

/// Returns the value that a result is a copy of, or the date or the time that it comes from.
fn source_of(book: &Book, form: Form) -> Option<Value<'_>> {
    match form {
        Form::Cell(place) | Form::Date(Some(place)) | Form::Time(Some(place)) => {
            let Place { sheet, cell } = place;
            book.tabs()[sheet].sheet.value(cell)
        }
        Form::Date(None) | Form::Time(None) | Form::Plain | Form::Unknown => None,
    }
}

/// A cell that gets a number.
struct Target<'a> {
    book: &'a Book,
    old: Option<Value<'a>>,
    format: &'a NumberFormat,
}

impl Target<'_> {
    fn holding(&self, number: f64, form: Form, source: Option<Value>) -> NewValue {
        // A copied field keeps its spelling.
        if let (Form::Cell(_), Some(source)) = (form, source)
            && source.value_type() == ValueType::Text
            && self.format.is_general()
        {
            let copy = match source.content {
                Content::Field(_) => source.content.clone(),
                _ => Content::number(number),
            };
            return NewValue::Content(Some(copy), None);
        }

        let like = if form == Form::Unknown {
            self.old
        } else {
            source
        };
        let is_time = matches!(form, Form::Time(_)) || like.is_some_and(Value::is_time);
        let is_date = matches!(form, Form::Date(_)) || like.is_some_and(Value::is_date_or_time);
        if (is_date || is_time) && number >= 0.0 {
            return self.holding_date(number, is_time, source);
        }

        // In a date's format, the year 2026 would be shown as a day in 1905.
        let code = self.format.is_date_for(number.abs()).then(Text::default);
        let rounded = if matches!(form, Form::Cell(_)) {
            number
        } else {
            to_significant_digits(number)
        };
        NewValue::Content(Some(Content::number(rounded)), code)
    }

    fn holding_date(&self, days: f64, is_time: bool, source: Option<Value>) -> NewValue {
        let number = Some(Content::number(days));
        if self.format.is_date_for(days) && self.format.is_time_for(days) == is_time {
            return NewValue::Content(number, None);
        }

        // The new date is written like the cell's old date, or else like the one that it comes from.
        let models = [self.old, source].into_iter().flatten();
        let models = models.filter(|model| model.is_date_or_time() && model.is_time() == is_time);
        let mut codes: Vec<Text> = models.map(|model| model.saved_code().into()).collect();
        codes.push(if is_time && days >= 1.0 {
            Text::new("[h]:mm:ss")
        } else {
            NumberFormat::iso(days).code().into()
        });

        // Only a workbook can store the format, so anywhere else the date is spelled out.
        let is_spelled = self.book.provenance.is_none() && self.book.epoch() == Epoch::From1900;
        match codes.iter().find_map(|code| field_of(days, code)) {
            Some(field) if is_spelled && self.format.is_general() => {
                NewValue::Content(Some(field), None)
            }
            _ => NewValue::Content(number, codes.into_iter().next()),
        }
    }
}

fn field_of(days: f64, code: &Text) -> Option<Content> {
    Some(Content::Field(Arc::new(Field {
        text: fields::spell_date(days, code)?.into(),
        number: days,
        code: code.clone(),
    })))
}
