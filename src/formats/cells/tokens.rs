//! The items of one line: bare words, and texts as JSON strings.

use std::str::FromStr;

use crate::base::phrase::excerpt;
use crate::base::{Error, Result, bail};

pub(crate) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub(crate) struct Tokens<'a>(&'a str);

impl<'a> Tokens<'a> {
    pub(crate) fn new(line: &'a str) -> Self {
        Self(line.trim_ascii())
    }

    /// The next item, if it is a bare word.
    pub(crate) fn word(&mut self) -> Option<&'a str> {
        let (word, rest) = self.0.split_once(' ').unwrap_or((self.0, ""));
        (!word.is_empty() && !word.starts_with('"')).then(|| {
            self.0 = rest.trim_ascii_start();
            word
        })
    }

    pub(crate) fn number<T: FromStr>(&mut self, what: &str) -> Result<T> {
        self.word()
            .and_then(|word| word.parse().ok())
            .ok_or_else(|| Error::new(format_args!("expected {what}")))
    }

    pub(crate) fn text(&mut self, what: &str) -> Result<String> {
        let mut strings = serde_json::Deserializer::from_str(self.0).into_iter::<String>();
        let Some(Ok(text)) = strings.next() else {
            bail!("expected {what} in double quotes")
        };
        self.0 = self.0[strings.byte_offset()..].trim_ascii_start();
        Ok(text)
    }

    pub(crate) fn is_done(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn end(&self) -> Result<()> {
        if self.is_done() {
            Ok(())
        } else {
            bail!("unexpected {}", excerpt(self.0))
        }
    }
}
