//! Spells a new number or date as the file spells its other numbers and dates.

use foldhash::HashMap;

use crate::base::Axis;
use crate::numbers::fields::{self, Conventions, DecimalMark};
use crate::sheet::{Content, Sheet, Text, Value, ValueType};

pub(super) struct Speller<'a> {
    sheet: &'a Sheet,
    /// Holds the format code of the first date in each column that has been searched.
    date_codes: HashMap<u32, Option<Text>>,
}

impl<'a> Speller<'a> {
    pub(super) fn new(sheet: &'a Sheet) -> Self {
        Self {
            sheet,
            date_codes: HashMap::default(),
        }
    }

    pub(super) fn text_for(&mut self, value: Value, column: u32) -> Text {
        let shown = value.stored_text();

        match value.content {
            Content::Number { number, .. } if value.value_type() == ValueType::Date => {
                let like_others = self.date_like_others(*number, column);
                like_others.unwrap_or_else(|| value.raw_text())
            }
            Content::Number { number, .. } => self.amount(self.with_own_marks(shown), *number),
            Content::Field(field) if !field.is_date() => self.amount(shown, field.number),
            _ => shown,
        }
    }

    /// Returns the shown text, unless the file would read that as another number. That happens if
    /// the cell's format rounds the number, or if the text came from a file with another mark.
    fn amount(&self, shown: Text, number: f64) -> Text {
        let meaning = fields::meaning_of(&shown, self.sheet.conventions.or(Conventions::STANDARD));
        let content = Content::field(&shown, &meaning);

        if content.and_then(|content| Value::new(&content, None)?.counted_number()) == Some(number)
        {
            return shown;
        }
        self.sheet.conventions.spell(number).into()
    }

    fn with_own_marks(&self, shown: Text) -> Text {
        match self.sheet.conventions.decimal_mark {
            Some(DecimalMark::Comma) => fields::with_marks_swapped(&shown).into(),
            _ => shown,
        }
    }

    /// Returns `None` if the column has no other date, or if their spelling would drop a part of
    /// this one.
    fn date_like_others(&mut self, days: f64, column: u32) -> Option<Text> {
        let sheet = self.sheet;
        let entry = self.date_codes.entry(column);
        let code = entry.or_insert_with(|| first_date_code(sheet, column));

        fields::spell_date(days, code.as_ref()?).map(Text::from)
    }
}

fn first_date_code(sheet: &Sheet, column: u32) -> Option<Text> {
    let mut cells = sheet.used_cells_in(Axis::Column.lines(column..=column));

    cells.find_map(|cell| match sheet.content(cell)? {
        Content::Field(field) if field.is_date() => Some(field.code.clone()),
        _ => None,
    })
}
