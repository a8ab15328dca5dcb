//! Describes what a cell holds, and the value that this gives in the cell's format.

use std::sync::Arc;

use super::{CellStyle, Formula, Inputs};
use crate::base::phrase::grouped;
use crate::base::{Result, bail};
use crate::numbers::fields::{self, Meaning};
use crate::numbers::number_format::{general, to_significant_digits, without_noise};
use crate::numbers::{NumberFormat, typed};

/// Short texts are stored inline and long ones are shared, so a copy never allocates.
pub(crate) type Text = smol_str::SmolStr;

const MAX_CHARACTERS: usize = 32_767;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Content {
    /// A text that is never empty. A text such as `42` may count as a number.
    Text(Text),
    /// A text that looks like a number, but must never count as one. The empty text, which only
    /// workbooks hold, is a label too.
    Label(Arc<str>),
    /// A text that counts as a number or a date, such as a field of a text file. It is still shown
    /// and exported as it was written.
    Field(Arc<Field>),
    /// A text that is a number or a date, but can be read in two ways. Whatever needs its number
    /// must stop.
    Ambiguous(Arc<str>),
    /// A finite number. A date counts days from the epoch of its cell's format.
    Number {
        number: f64,
        /// The text that the file gives for the number. If there is one, it is shown instead of the
        /// formatted number.
        written: Option<Arc<Text>>,
    },
    Boolean(bool),
    /// An error such as `#DIV/0!`.
    Error(Arc<str>),
    Formula(Arc<Formula>),
    /// A value for which its workbook stores more than cellsh shows.
    Rich(Arc<Rich>),
}

#[derive(Debug, PartialEq)]
pub(crate) struct Rich {
    /// This is never a formula or another rich value.
    value: Content,
    markup: Markup,
}

/// Says what the source workbook stores with a value. cellsh only carries the markup along with
/// the value, and writes it back wherever the value ends up.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Markup {
    /// Holds the index of a shared text that has several fonts or a phonetic guide.
    SharedText(u32),
    /// Holds the `is` element of such a text that is stored in its cell.
    InlineText(Text),
    /// Holds the cell's `vm` attribute, which leads to a picture in the cell or to linked data.
    Metadata(u32),
    /// The value is the result of a formula in a format whose formulas cellsh does not read.
    UnreadFormula(Inputs),
}

#[derive(Debug, PartialEq)]
pub(crate) struct Field {
    pub(crate) text: Text,
    /// A date counts days from 1900.
    pub(crate) number: f64,
    /// The format code that shows the number as the text spells it.
    pub(crate) code: Text,
}

/// A cell's content together with the cell's number format.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Value<'a> {
    /// This is a plain value, as [`Content::resolved`] gives it.
    pub(crate) content: &'a Content,
    pub(crate) format: &'a NumberFormat,
}

/// The kinds of value, as a user would name them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ValueType {
    Text,
    Number,
    Date,
    Boolean,
    Error,
}

impl Content {
    /// Returns `None` for the empty text.
    pub(crate) fn text(text: &str) -> Option<Self> {
        if text.is_empty() {
            return None;
        }
        Some(Self::Text(text.into()))
    }

    pub(crate) fn empty_text() -> Self {
        Self::Label("".into())
    }

    /// Returns what a text with this meaning is stored as. An empty text is stored as nothing.
    pub(crate) fn field(text: &str, meaning: &Meaning) -> Option<Self> {
        match meaning {
            Meaning::Text => Self::text(text),
            Meaning::Ambiguous => Some(Self::Ambiguous(text.into())),
            Meaning::Number { number, code } => Some(Self::Field(Arc::new(Field {
                text: text.into(),
                number: *number,
                code: code.into(),
            }))),
        }
    }

    /// Returns a text that never counts as a number, or `None` for the empty text.
    pub(crate) fn strictly_text(text: Text, format: &NumberFormat) -> Option<Self> {
        if text.is_empty() {
            None
        } else if typed::parse(&text, format, format.epoch()).is_some() {
            Some(Self::Label(text.into()))
        } else {
            Some(Self::Text(text))
        }
    }

    /// No spreadsheet stores infinity or NaN, so those become text.
    pub(crate) fn number(number: f64) -> Self {
        if !number.is_finite() {
            return Self::Text(number.to_string().into());
        }

        Self::Number {
            number,
            written: None,
        }
    }

    /// Returns a number that is shown as `text`, because its file says so. The text must not be
    /// empty.
    pub(crate) fn written_number(number: f64, text: &str) -> Self {
        if !number.is_finite() {
            return Self::Text(text.into());
        }

        Self::Number {
            number,
            written: Some(Arc::new(text.into())),
        }
    }

    pub(crate) fn as_formula(&self) -> Option<&Formula> {
        match self {
            Self::Formula(formula) => Some(formula),
            _ => None,
        }
    }

    /// The content must be a plain value.
    pub(crate) fn with_markup(self, markup: Markup) -> Self {
        Self::Rich(Arc::new(Rich {
            value: self,
            markup,
        }))
    }

    pub(crate) fn markup(&self) -> Option<&Markup> {
        match self {
            Self::Rich(rich) => Some(&rich.markup),
            _ => None,
        }
    }

    /// Returns the plain value: a formula's result, a value without its markup, or the content
    /// itself.
    pub(crate) fn resolved(&self) -> Option<&Self> {
        match self {
            Self::Formula(formula) => formula.result.as_ref(),
            Self::Rich(rich) => rich.value.resolved(),
            _ if self.is_empty_text() => None,
            _ => Some(self),
        }
    }

    /// Only formulas can tell the empty text from a blank cell.
    pub(crate) fn is_empty_text(&self) -> bool {
        match self {
            Self::Label(text) => text.is_empty(),
            Self::Rich(rich) => rich.value.is_empty_text(),
            _ => false,
        }
    }

    /// Returns false for a formula whose result is the empty text. A stale formula shows its mark.
    pub(super) fn shows_something(&self) -> bool {
        self.resolved().is_some() || self.as_formula().and_then(Formula::stale_cause).is_some()
    }

    /// Estimates the memory that dropping the content may free.
    pub(crate) fn heap_bytes(&self) -> usize {
        match self {
            Self::Text(text) if text.is_heap_allocated() => text.len(),
            Self::Field(_) => size_of::<Field>(),
            Self::Rich(rich) => size_of::<Rich>() + rich.value.heap_bytes(),
            Self::Formula(formula) => size_of::<Formula>() + formula.text.len(),
            _ => 0,
        }
    }
}

impl Field {
    /// Returns whether the field is a date, a time or both.
    pub(crate) fn is_date(&self) -> bool {
        fields::is_date_or_time_code(&self.code)
    }
}

impl<'a> Value<'a> {
    /// Returns `None` for the empty text, and for a formula that shows nothing.
    pub(crate) fn new(content: &'a Content, style: Option<&'a CellStyle>) -> Option<Self> {
        Some(Self {
            content: content.resolved()?,
            format: format_of(style),
        })
    }

    /// Returns the text that a spreadsheet shows, which is never empty. A number is formatted again
    /// on each call.
    pub(crate) fn text(self) -> Text {
        match self.number_in_chosen_format() {
            Some(number) => self.format.show(number).into(),
            None => self.stored_text(),
        }
    }

    /// A number format that `:format` has set applies to everything that counts as a number, even
    /// to a text or a field.
    pub(crate) fn number_in_chosen_format(self) -> Option<f64> {
        if !self.format.is_chosen() || self.format.is_for_text() {
            return None;
        }
        self.counted_number()
    }

    /// Works like [`Self::text`], but gives a text or a field as it was typed or read, whatever
    /// number format `:format` has set.
    pub(crate) fn stored_text(self) -> Text {
        match self.content {
            Content::Text(text) => text.clone(),
            Content::Field(field) => field.text.clone(),
            Content::Number { number, written } => match written {
                Some(text) if !self.format.is_chosen() => Text::clone(text),
                _ => self.format.show(*number).into(),
            },
            Content::Boolean(true) => Text::new_static("TRUE"),
            Content::Boolean(false) => Text::new_static("FALSE"),
            Content::Label(text) | Content::Ambiguous(text) | Content::Error(text) => {
                Text::new(text)
            }
            Content::Formula(_) | Content::Rich(_) => Text::default(),
        }
    }

    /// Works like [`Self::text`], but leaves out the binary noise after a number's 15th digit.
    /// Whatever is meant for people uses this, and whatever is meant for programs uses all digits.
    pub(crate) fn screen_text(self) -> Text {
        let text = self.text();
        let Content::Number { number, .. } = *self.content else {
            return text;
        };

        // A file may have given the number a text that its format does not give.
        let rounded = to_significant_digits(number);
        if rounded == number || text != self.format.show(number) {
            return text;
        }
        self.format.show(rounded).into()
    }

    /// Returns the stored number. A boolean gives 0 or 1.
    pub(crate) fn number(self) -> Option<f64> {
        match *self.content {
            Content::Number { number, .. } => Some(number),
            Content::Boolean(truth) => Some(truth.into()),
            _ => None,
        }
    }

    /// Returns the number that the value counts as in formulas, in sorting and in xlsx files.
    pub(crate) fn counted_number(self) -> Option<f64> {
        match self.content {
            Content::Number { number, .. } => Some(*number),
            Content::Text(text) => typed::counts_as(text, self.format),
            Content::Field(field) => Some(field.number),
            _ => None,
        }
    }

    pub(crate) fn is_ambiguous(self) -> bool {
        matches!(self.content, Content::Ambiguous(_))
    }

    /// Says why the value's number is unclear. The words complete the sentence "B2 has …".
    pub(crate) fn ambiguity(self) -> Option<String> {
        match self.content {
            Content::Ambiguous(text) => Some(fields::describe_ambiguous(text)),
            _ => None,
        }
    }

    /// Returns the format code that the value has in an xlsx file.
    pub(crate) fn saved_code(self) -> &'a str {
        match self.content {
            Content::Field(field) if self.format.is_general() && !self.format.is_chosen() => {
                &field.code
            }
            _ => self.format.code(),
        }
    }

    /// Works like [`Self::text`], but gives a number with all its digits and without separators or
    /// units.
    pub(crate) fn raw_text(self) -> Text {
        match *self.content {
            Content::Number { number, .. } => self.format.show_raw(number).into(),
            _ => self.stored_text(),
        }
    }

    /// Works like [`Self::text`], but loses no digit and no sign of a number.
    pub(crate) fn full_text(self) -> Text {
        match (self.content, self.number_in_chosen_format()) {
            (_, Some(number)) => self.format.show_in_full(number).into(),
            (Content::Number { number, written }, None) => match written {
                Some(text) if self.has_all_digits(text, *number) => Text::clone(text),
                _ => self.format.show_in_full(*number).into(),
            },
            _ => self.stored_text(),
        }
    }

    /// Returns whether the text that a file gives for a number is as exact as the number.
    fn has_all_digits(self, text: &str, number: f64) -> bool {
        let digits_of =
            |text: &str| text.replace(|character: char| !character.is_ascii_digit(), "");
        let in_full = self.format.show_in_full(number);

        if self.format.is_date_for(number) {
            in_full == self.format.show(number)
        } else {
            digits_of(text).contains(digits_of(&in_full).trim_matches('0'))
                && (number >= 0.0 || text.contains(['-', '−', '(']))
        }
    }

    /// Returns the text that `--where` and `:apply` see. A field is as it is written, a date has all
    /// its parts, and a number has all its digits except for binary noise.
    pub(crate) fn written_text(self) -> Text {
        match *self.content {
            Content::Number { number, .. } if !self.format.is_date_for(number) => {
                general(without_noise(number)).into()
            }
            _ => self.raw_text(),
        }
    }

    pub(crate) fn is_date_or_time(self) -> bool {
        match self.content {
            Content::Field(field) => field.is_date(),
            _ => self.value_type() == ValueType::Date,
        }
    }

    /// Returns whether the value is a time of day or a duration, without a date.
    pub(crate) fn is_time(self) -> bool {
        match self.content {
            Content::Field(field) => fields::is_time_code(&field.code),
            Content::Number { number, .. } => self.format.is_time_for(*number),
            _ => false,
        }
    }

    pub(crate) fn value_type(self) -> ValueType {
        match self.content {
            Content::Text(_) | Content::Label(_) | Content::Field(_) => ValueType::Text,
            Content::Ambiguous(_) | Content::Formula(_) | Content::Rich(_) => ValueType::Text,
            Content::Number { number, .. } if self.format.is_date_for(*number) => ValueType::Date,
            Content::Number { .. } => ValueType::Number,
            Content::Boolean(_) => ValueType::Boolean,
            Content::Error(_) => ValueType::Error,
        }
    }

    /// Returns whether both values show the same text, and store the same number if they store one.
    pub(super) fn equals(self, other: Self) -> bool {
        let is_stored_alike = match (self.number(), other.number()) {
            (None, None) => true,
            (ours, theirs) => ours == theirs && self.value_type() == other.value_type(),
        };
        is_stored_alike && self.text() == other.text()
    }
}

impl ValueType {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Number => "number",
            Self::Date => "date",
            Self::Boolean => "boolean",
            Self::Error => "error",
        }
    }
}

pub(crate) fn format_of(style: Option<&CellStyle>) -> &NumberFormat {
    match style {
        Some(style) => style.format(),
        None => NumberFormat::standard(),
    }
}

pub(crate) fn check_length(text: &str) -> Result<()> {
    // Counting bytes costs nothing, and a text never has fewer bytes than characters.
    if text.len() > MAX_CHARACTERS && text.chars().count() > MAX_CHARACTERS {
        bail!(
            "past the limit of {} characters in a value",
            grouped(MAX_CHARACTERS)
        );
    }
    Ok(())
}

/// Excel has the same limit as [`check_length`], but counts a character such as an emoji twice.
pub(crate) fn fits_in_workbook(text: &str) -> bool {
    text.len() <= MAX_CHARACTERS || text.encode_utf16().count() <= MAX_CHARACTERS
}
