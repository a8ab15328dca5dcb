//! Reads a command's arguments one by one. Each error points at the word that caused it.

use std::fmt::Display;
use std::path::{self, PathBuf};

use super::options::GivenOption;
use super::signature::Names;
use super::words::quote;
use crate::base::phrase::excerpt;
use crate::base::{Cell, Error, Naming, Range, Result, text, whole_number};
use crate::command::{Bounds, Choices, Command, Opt, Word};
use crate::sheet::check_length;
use crate::store::Writing;

pub(crate) struct Args<'a> {
    command: &'static Command,
    line: &'a str,
    /// The arguments that have not been taken yet.
    words: &'a [Word<'a>],
    options: &'a [GivenOption<'a>],
    naming: Naming,
}

impl<'a> Args<'a> {
    pub(crate) fn new(
        command: &'static Command,
        line: &'a str,
        words: &'a [Word<'a>],
        options: &'a [GivenOption<'a>],
    ) -> Self {
        Self {
            command,
            line,
            words,
            options,
            naming: Naming::Address,
        }
    }

    /// Returns how messages should name cells, which depends on how the cells so far were typed.
    pub(crate) fn naming(&self) -> Naming {
        self.naming
    }

    pub(crate) fn remaining(&self) -> &'a [Word<'a>] {
        self.words
    }

    pub(crate) fn optional(&mut self) -> Option<&'a Word<'a>> {
        self.words.split_off_first()
    }

    /// Returns the next `count` arguments as one word, without taking them.
    pub(crate) fn joined(&self, count: usize) -> Word<'static> {
        Word::spanning(
            self.line,
            self.words[0].span().start..self.words[count - 1].span().end,
        )
    }

    /// Takes the next argument. `what` names the argument in the error if it is missing.
    pub(crate) fn word(&mut self, what: &str) -> Result<&'a Word<'a>> {
        self.optional().ok_or_else(|| self.missing(what))
    }

    /// Returns the error for something that the line lacks.
    pub(crate) fn missing(&self, what: &str) -> Error {
        let end = self.line.len();
        misuse(self.command, format!("{} needs {what}", self.command.name)).at(end..end)
    }

    /// Takes the next argument as a file name, or returns `-` if no argument is left.
    pub(crate) fn file_or_dash(&mut self) -> Word<'a> {
        self.optional()
            .cloned()
            .unwrap_or(Word::dash(self.line.len()))
    }

    /// Takes the command's last argument as a value for a cell.
    pub(crate) fn last_value(&mut self) -> Result<&'a str> {
        let value = self.word("a value")?;
        check_length(&value.text).map_err(|error| error.at(value.span()))?;

        if let Err(error) = self.end() {
            let meant = quote(self.line[value.span().start..].trim_end());
            let hint = format!(
                "put a value with spaces in quotes: {}",
                text::cut(&meant, 60)
            );
            return Err(error.with_hint(hint));
        }
        Ok(&value.text)
    }

    /// Takes a cell, which is written as `2 3` or as `C2`.
    pub(crate) fn cell(&mut self, bounds: Bounds) -> Result<Cell> {
        let first = self.word("a cell")?;
        if let Some(cell) = bounds
            .cell_of_letter(&first.text)
            .map_err(|error| first.blame(error))?
        {
            return Ok(cell);
        }

        let mut span = first.span();

        let cell = match whole_number(&first.text) {
            Some(row) => {
                let second = self.word("a column after the row")?;
                self.naming = Naming::NumbersAndAddress;
                span.end = second.span().end;
                whole_number(&second.text).map(|column| Cell::new(row, column))
            }
            None => Cell::parse(&first.text),
        };

        match cell {
            Some(cell) if bounds.range().contains(cell) => Ok(cell),
            Some(_) => Err(bounds.outside(&self.line[span.clone()]).at(span)),
            None => Err(bounds.not_a_cell(&self.line[span.clone()]).at(span)),
        }
    }

    /// Returns whether the next argument is written like `A1:C3`.
    fn is_at_range(&self) -> bool {
        self.words
            .first()
            .is_some_and(|word| word.text.contains(':'))
    }

    /// Takes a range such as `A1:C3`, or a single cell.
    pub(crate) fn range(&mut self, bounds: Bounds) -> Result<Range> {
        if self.is_at_range() {
            self.word("a range")?.range(bounds)
        } else {
            Ok(self.cell(bounds)?.into())
        }
    }

    pub(crate) fn optional_range(&mut self, bounds: Bounds) -> Result<Option<Range>> {
        if self.words.is_empty() {
            return Ok(None);
        }
        Ok(Some(self.range(bounds)?))
    }

    /// Takes a count, or returns 1 if no argument is left.
    pub(crate) fn count(&mut self) -> Result<u32> {
        let Some(word) = self.optional() else {
            return Ok(1);
        };

        match word.number()? {
            0 => Err(word.error("this must be at least 1")),
            count => Ok(count),
        }
    }

    /// Fails if any argument is left.
    pub(crate) fn end(&self) -> Result<()> {
        let Some(extra) = self.words.first() else {
            return Ok(());
        };

        let mut message = format!("unexpected {}", excerpt(&extra.text));
        if self.command.takes_file() {
            message += "; put a file name with spaces in quotes";
        }
        Err(misuse(self.command, message).at(extra.span()))
    }

    pub(crate) fn has(&self, option: &Opt) -> bool {
        self.given(option).is_some()
    }

    /// Returns which of two opposite flags is given, or `None` if neither is.
    pub(crate) fn yes_or_no(&self, yes: &Opt, no: &Opt) -> Result<Option<bool>> {
        self.at_most_one(&[*yes, *no])?;

        if self.has(yes) {
            Ok(Some(true))
        } else if self.has(no) {
            Ok(Some(false))
        } else {
            Ok(None)
        }
    }

    /// Returns the usual rule for overwriting a file, or the forced one if `--force` is given.
    pub(crate) fn writing(&self, usual: Writing) -> Writing {
        if self.has(&Opt::FORCE) {
            Writing::Forced
        } else {
            usual
        }
    }

    /// Returns the value of an option that takes one value.
    pub(crate) fn option(&self, option: &Opt) -> Option<&'a Word<'a>> {
        self.given(option)?.values.first()
    }

    pub(crate) fn option_text(&self, option: &Opt) -> Option<&'a str> {
        Some(&self.option(option)?.text)
    }

    /// Returns the meaning of an option's value, which must be one of these choices.
    pub(crate) fn option_choice<T: Copy>(
        &self,
        option: &Opt,
        choices: &Choices<T>,
    ) -> Result<Option<T>> {
        match self.option(option) {
            Some(word) => Ok(Some(word.choice(choices)?)),
            None => Ok(None),
        }
    }

    /// Returns an option's values, so that they can be taken like arguments.
    pub(crate) fn values(&self, option: &Opt) -> Option<Self> {
        let given = self.given(option)?;
        Some(Self::new(self.command, self.line, &given.values, &[]))
    }

    /// Fails if more than one of these options is given.
    pub(crate) fn at_most_one(&self, options: &[Opt]) -> Result<()> {
        let mut given = options.iter().filter_map(|option| self.given(option));
        let (Some(first), Some(second)) = (given.next(), given.next()) else {
            return Ok(());
        };

        let message = format!(
            "{} and {} cannot be used together",
            first.option.name, second.option.name
        );
        Err(Error::new(message).at(second.name_span.clone()))
    }

    /// Fails if any of these options is given. The error says that they only apply in `case`.
    pub(crate) fn none_of(&self, options: &[Opt], case: &str) -> Result<()> {
        let Some(given) = options.iter().find_map(|option| self.given(option)) else {
            return Ok(());
        };

        let message = format!("{} only applies {case}", given.option.name);
        Err(Error::new(message).at(given.name_span.clone()))
    }

    /// Spells this command for a range, with some options in place of the `replaced` ones.
    pub(crate) fn line_for(&self, range: &str, options: &str, replaced: &[Opt]) -> String {
        let mut words = vec![
            self.command.name.to_owned(),
            range.to_owned(),
            options.to_owned(),
        ];

        for given in self.options {
            if replaced
                .iter()
                .all(|option| option.name != given.option.name)
            {
                words.push(given.option.name.to_owned());
                words.extend(given.values.iter().map(|value| quote(&value.text)));
            }
        }
        words.retain(|word| !word.is_empty());
        words.join(" ")
    }

    fn given(&self, option: &Opt) -> Option<&'a GivenOption<'a>> {
        self.options
            .iter()
            .find(|given| given.option.name == option.name)
    }
}

/// Returns an error whose hint shows the command's usage.
pub(crate) fn misuse(command: &Command, message: String) -> Error {
    Error::new(message).with_hint(format!("usage: {}", command.usage().join("  or  ")))
}

impl Word<'_> {
    pub(crate) fn error(&self, message: impl Display) -> Error {
        self.blame(Error::new(message))
    }

    /// Makes an error point at this word.
    pub(crate) fn blame(&self, error: Error) -> Error {
        error.at(self.span())
    }

    pub(crate) fn number(&self) -> Result<u32> {
        whole_number(&self.text)
            .ok_or_else(|| self.error(format!("{} is not a whole number", excerpt(&self.text))))
    }

    pub(crate) fn range(&self, bounds: Bounds) -> Result<Range> {
        bounds
            .range_of(&self.text)
            .map_err(|error| self.blame(error))
    }

    pub(crate) fn choice<T: Copy>(&self, choices: &Choices<T>) -> Result<T> {
        choices.find(&self.text).ok_or_else(|| {
            let names = choices.names();
            let message = format!("{} is not one of {}", excerpt(&self.text), names.join(", "));
            self.error(message).suggesting(&self.text, names)
        })
    }

    pub(crate) fn path(&self) -> PathBuf {
        expand_home(&self.text)
    }
}

pub(crate) fn expand_home(path: &str) -> PathBuf {
    if let Some(rest) = path
        .strip_prefix('~')
        .and_then(|rest| rest.strip_prefix(path::is_separator))
        && let Some(home) = dirs::home_dir()
    {
        return home.join(rest);
    }
    path.into()
}
