//! Reads the values that are written out in a formula: numbers, texts, errors and arrays.

use super::parser::Parser;
use crate::base::Result;
use crate::formula::values::{Array, ErrorCode, Scalar};

impl Parser<'_> {
    /// Returns `None`, and takes nothing, if no constant comes next.
    pub(super) fn constant(&mut self) -> Result<Option<Scalar>> {
        let rest = self.rest();

        if rest.starts_with('"') {
            return self.quoted_text().map(Some);
        }
        if rest.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            return self.number().map(|number| Some(Scalar::Number(number)));
        }

        for (word, truth) in [("TRUE", true), ("FALSE", false)] {
            if self.take_word(word) {
                return Ok(Some(Scalar::Boolean(truth)));
            }
        }
        for code in ErrorCode::ALL {
            if self.take_word(code.text()) {
                return Ok(Some(Scalar::Error(code)));
            }
        }
        Ok(None)
    }

    /// Reads `{1,2;3,4}` from just after its opening brace.
    pub(super) fn array(&mut self) -> Result<Array> {
        let mut values = self.array_row()?;
        let columns = values.len();

        while self.take(';') {
            let row = self.array_row()?;
            if row.len() != columns {
                return Err(self.error("the rows of an array in braces must be equally long"));
            }
            values.extend(row);
        }

        if !self.take('}') {
            return Err(self.expected("a comma, a semicolon or a closing brace"));
        }
        Ok(Array::new(columns, values))
    }

    fn array_row(&mut self) -> Result<Vec<Scalar>> {
        let mut row = vec![self.array_element()?];
        while self.take(',') {
            row.push(self.array_element()?);
        }
        Ok(row)
    }

    fn array_element(&mut self) -> Result<Scalar> {
        let is_negative = self.take('-');
        let has_sign = is_negative || self.take('+');
        self.skip_spaces();

        match self.constant()? {
            Some(Scalar::Number(number)) if is_negative => Ok(Scalar::Number(0.0 - number)),
            Some(Scalar::Number(number)) => Ok(Scalar::Number(number)),
            Some(constant) if !has_sign => Ok(constant),
            _ => Err(self
                .error("an array in braces can hold only constants, not references or formulas")
                .with_hint("HSTACK and VSTACK make an array from cells")),
        }
    }

    /// A quote inside the text is written twice.
    fn quoted_text(&mut self) -> Result<Scalar> {
        let mut text = String::new();
        let mut rest = &self.rest()[1..];

        loop {
            let Some((piece, after)) = rest.split_once('"') else {
                return Err(self.error("this text has no closing quote"));
            };
            text += piece;

            match after.strip_prefix('"') {
                Some(after_second_quote) => {
                    text.push('"');
                    rest = after_second_quote;
                }
                None => {
                    self.position += self.rest().len() - after.len();
                    return Ok(Scalar::Text(text.into()));
                }
            }
        }
    }

    fn number(&mut self) -> Result<f64> {
        let rest = self.rest();
        let is_in_mantissa = |character: char| character.is_ascii_digit() || character == '.';
        let mut after = rest.trim_start_matches(is_in_mantissa);

        if let Some(exponent) = after.strip_prefix(['E', 'e']) {
            let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            after = digits.trim_start_matches(|character: char| character.is_ascii_digit());
        }

        let written = &rest[..rest.len() - after.len()];
        match written.parse::<f64>() {
            Ok(number) if number.is_finite() => {
                self.position += written.len();
                Ok(number)
            }
            Ok(_) => Err(self.error("this number is too large")),
            Err(_) => Err(self.error(&format!("{written} is not a number"))),
        }
    }

    /// Takes the word, in any letter case, if it comes next.
    fn take_word(&mut self, word: &str) -> bool {
        let start = self.rest().get(..word.len());
        let is_next = start.is_some_and(|start| start.eq_ignore_ascii_case(word));

        if is_next {
            self.position += word.len();
        }
        is_next
    }
}
