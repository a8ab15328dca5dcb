//! Turns a cell into the text that it is written as, and a text into the number that it spells.

use super::origin::{Form, Inputs, Origin};
use super::steps::Traced;
use crate::base::collation;
use crate::formula::evaluator::{Evaluator, Operand};
use crate::formula::row_formula::References;
use crate::formula::values::{Array, Calculated, Halt, Scalar};
use crate::formula::{Place, Reference};
use crate::numbers::NumberFormat;
use crate::numbers::fields::{self, Conventions, DecimalMark, Meaning};
use crate::numbers::number_format::reads_back;
use crate::numbers::typed::Typed;
use crate::sheet::{Content, Text};

/// Writing out a larger range for every row would take too long. No cell could hold its texts anyway.
const MOST_WRITTEN_CELLS: usize = 1 << 15;

/// What a text spells.
pub(super) enum Spelled {
    Nothing,
    Number(f64, Form),
    Ambiguous,
}

impl Evaluator<'_> {
    /// Says whether a cell holds a date, a time or neither. Any other form stays as it is.
    pub(super) fn kind_of(&self, form: Form) -> Form {
        let Form::Cell(place) = form else {
            return form;
        };

        match self.cells.stored(place) {
            Some(value) if value.is_time() => Form::Time(Some(place)),
            Some(value) if value.is_date_or_time() => Form::Date(Some(place)),
            _ => Form::Plain,
        }
    }

    /// Returns the text of the cell that a value came from, if that text can be read in two ways.
    pub(super) fn ambiguous_text(&self, origin: Origin) -> Option<Text> {
        let Form::Cell(place) = origin.form else {
            return None;
        };

        match self.cells.stored(place)?.content {
            Content::Ambiguous(text) => Some(Text::new(text)),
            _ => None,
        }
    }

    /// Prepares an operand for a place where a text is wanted.
    pub(super) fn as_written(&self, traced: Traced) -> Calculated<Traced> {
        let operand = match (traced.operand, traced.origin.form) {
            (Operand::Reference(reference), _) => self.written_cells(reference)?,
            (Operand::Scalar(Scalar::Number(_)), Form::Cell(place)) => {
                self.written_cell(place)?.into()
            }
            (Operand::Scalar(Scalar::Number(days)), Form::Date(_) | Form::Time(_)) => {
                self.iso_text(days).into()
            }
            (other, _) => other,
        };
        Ok(Traced { operand, ..traced })
    }

    fn written_cells(&self, reference: Reference) -> Calculated<Operand> {
        let range = reference.range;
        if range.cell_count() > MOST_WRITTEN_CELLS {
            return Ok(Operand::Reference(reference));
        }
        if reference.is_one_cell() {
            return self.written_cell(reference.first()).map(Operand::Scalar);
        }

        let texts = Array::from_fn(range.height(), range.width(), |row, column| {
            self.written_cell(reference.part(row..row + 1, column..column + 1).first())
        });
        texts.map(Operand::from)
    }

    fn written_cell(&self, place: Place) -> Calculated<Scalar> {
        let Some(stored) = self.cells.stored(place) else {
            return self.cells.value(place);
        };
        if !stored.is_ambiguous()
            && let error @ Scalar::Error(_) = self.cells.value(place)?
        {
            return Ok(error);
        }

        // A condition only searches, so it may join decomposed letters. `:apply` must keep them.
        let text = stored.written_text();
        match &self.row {
            Some(row) if row.references == References::Stay => {
                Ok(Scalar::text(&collation::composed(&text)))
            }
            _ => Ok(Scalar::Text(text)),
        }
    }

    fn iso_text(&self, days: f64) -> Scalar {
        Scalar::text(&NumberFormat::iso(days).in_epoch(self.epoch).show(days))
    }

    /// Prepares an operand for a place where a number is wanted. A text that spells no number stays
    /// as it is, and gets its error where it is used.
    pub(super) fn as_number(&mut self, traced: Traced) -> Calculated<Traced> {
        let Traced {
            mut operand,
            origin,
        } = traced;
        let mut form = self.kind_of(origin.form);

        if matches!(&operand, Operand::Reference(reference) if reference.is_one_cell()) {
            operand = self.first_value(&operand)?.into();
        }
        if let Operand::Scalar(Scalar::Text(text)) = &operand {
            match self.spelled_by(text, origin, self.site.place) {
                Spelled::Nothing => {}
                Spelled::Ambiguous => return Err(Halt::stale(fields::describe_ambiguous(text))),
                Spelled::Number(number, kind) => {
                    operand = number.into();
                    form = kind;
                }
            }
        }

        Ok(Traced {
            operand,
            origin: Origin { form, ..origin },
        })
    }

    /// Prepares an operand for `DATEVALUE`, which only takes a text, although the field that the user
    /// means already counts as a date.
    pub(super) fn as_iso_date(&mut self, traced: Traced) -> Calculated<Traced> {
        let Traced { operand, origin } = self.as_number(traced)?;

        let operand = match (operand, origin.form) {
            (Operand::Scalar(Scalar::Number(days)), Form::Date(_) | Form::Time(_)) => {
                self.iso_text(days).into()
            }
            (other, _) => other,
        };
        Ok(Traced { operand, origin })
    }

    /// Reads a text. A text in the formula itself is read as it would be in the column of `beside`.
    pub(super) fn spelled_by(&mut self, text: &Text, origin: Origin, beside: Place) -> Spelled {
        if let Form::Cell(place) = origin.form
            && let Some(stored) = self.cells.stored(place)
        {
            if stored.is_ambiguous() {
                return Spelled::Ambiguous;
            }
            if let Ok(Scalar::Number(number)) = self.cells.value(place) {
                return Spelled::Number(number, self.kind_of(origin.form));
            }
        }

        let meaning = match origin.inputs {
            Inputs::Constants => self.meaning_of_constant(text, beside),
            Inputs::OnlyBlanks | Inputs::Values => {
                fields::meaning_of(text, self.conventions_of_results())
            }
        };
        match meaning {
            Meaning::Ambiguous => Spelled::Ambiguous,
            Meaning::Text => reads_back(text).map_or(Spelled::Nothing, |number| {
                Spelled::Number(number, Form::Plain)
            }),
            Meaning::Number { number, code } => self.spelled_as_field(number, &code),
        }
    }

    fn spelled_as_field(&self, number: f64, code: &str) -> Spelled {
        if !fields::is_date_or_time_code(code) {
            return Spelled::Number(number, Form::Plain);
        }
        if fields::is_time_code(code) {
            return Spelled::Number(number, Form::Time(None));
        }

        match Typed::of_field(number, code, self.epoch) {
            Some(in_own_epoch) => Spelled::Number(in_own_epoch.number, Form::Date(None)),
            None => Spelled::Nothing,
        }
    }

    /// Reading a text may search its column, so the meaning is kept for the other rows.
    fn meaning_of_constant(&mut self, text: &Text, beside: Place) -> Meaning {
        let sheet = self.cells.sheet(beside.sheet);
        let read = || sheet.meaning_in(beside.cell.column, text);

        match &mut self.row {
            Some(row) if !fields::is_plain(text) => {
                let entry = row.constants.entry((text.clone(), beside.cell.column));
                entry.or_insert_with(read).clone()
            }
            _ => Meaning::Text,
        }
    }

    /// In a file with decimal commas, a calculated `1.200` may be the file's twelve hundred. But the
    /// formula may just as well have replaced a comma by that point.
    fn conventions_of_results(&self) -> Conventions {
        let of_sheet = self.cells.sheet(self.site.place.sheet).conventions;

        Conventions {
            decimal_mark: of_sheet
                .decimal_mark
                .filter(|&mark| mark == DecimalMark::Point),
            ..of_sheet
        }
    }
}
