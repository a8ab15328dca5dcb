//! Splits one line into its items, which are bare words and JSON strings.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::base::phrase::excerpt;
use crate::base::{Axis, Result, bail};

pub(crate) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub(crate) struct Tokens<'a> {
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    pub(crate) fn new(line: &'a str) -> Self {
        Self {
            rest: line.trim_ascii(),
        }
    }

    /// Takes the next item if it is a bare word.
    pub(crate) fn word(&mut self) -> Option<&'a str> {
        if self.rest.is_empty() || self.rest.starts_with('"') {
            return None;
        }

        let (word, rest) = self.rest.split_once(' ').unwrap_or((self.rest, ""));
        self.rest = rest.trim_ascii_start();
        Some(word)
    }

    /// Takes this word if it comes next, and returns whether it did.
    pub(crate) fn take(&mut self, word: &str) -> bool {
        let is_next = self.rest.split(' ').next() == Some(word);
        if is_next {
            self.word();
        }
        is_next
    }

    pub(crate) fn number<T: FromStr>(&mut self, what: &str) -> Result<T> {
        match self.word().map(str::parse) {
            Some(Ok(number)) => Ok(number),
            _ => bail!("expected {what}"),
        }
    }

    pub(crate) fn text(&mut self, what: &str) -> Result<String> {
        let mut strings = serde_json::Deserializer::from_str(self.rest).into_iter::<String>();
        let Some(Ok(text)) = strings.next() else {
            bail!("expected {what} in double quotes");
        };

        self.rest = self.rest[strings.byte_offset()..].trim_ascii_start();
        Ok(text)
    }

    pub(crate) fn axis(&mut self) -> Option<Axis> {
        Axis::BOTH.into_iter().find(|axis| self.take(axis.name()))
    }

    /// Reads the first and the last number of some rows or columns.
    pub(crate) fn lines(&mut self) -> Result<RangeInclusive<u32>> {
        Ok(self.number("the first")?..=self.number("the last")?)
    }

    pub(crate) fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    pub(crate) fn end(&self) -> Result<()> {
        if !self.is_done() {
            bail!("unexpected {}", excerpt(self.rest));
        }
        Ok(())
    }
}
