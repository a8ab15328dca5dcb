//! A command's arguments, taken one by one. Each error points at the word that caused it.

use std::path::PathBuf;

use super::words::{Word, Words};
use super::{Command, Opt};
use crate::error::{Error, Result};
use crate::phrase::excerpt;
use crate::sheet::{Cell, Range, Size, check_length, whole_number};

pub(crate) struct Args<'a> {
    command: &'static Command,
    words: &'a Words,
    line: &'a str,
    /// Which words are arguments, unless all after the command's name are.
    positions: Option<Vec<usize>>,
    taken: usize,
    options: Vec<Given<'a>>,
}

struct Given<'a> {
    option: &'static Opt,
    name: Word<'a>,
    values: Vec<Word<'a>>,
}

impl<'a> Args<'a> {
    #[inline]
    pub(super) fn new(command: &'static Command, words: &'a Words, line: &'a str) -> Result<Self> {
        let mut args = Self { command, words, line, positions: None, taken: 0, options: Vec::new() };
        // To the contest's commands, `--x` is a value like any other.
        if command.name.starts_with(':') {
            args.set_options_aside()?;
        }
        Ok(args)
    }

    fn set_options_aside(&mut self) -> Result<()> {
        let (words, line) = (self.words, self.line);
        let mut rest = (1..).map_while(|index| Some((index, words.get(line, index)?)));
        let mut positions = Vec::new();
        while let Some((index, word)) = rest.next() {
            if word.is_quoted() || !word.text.starts_with("--") {
                positions.push(index);
                continue;
            } else if word.text == "--" {
                positions.extend(rest.by_ref().map(|(index, _)| index));
                break;
            }
            let (name, attached) =
                word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
            let known = self.command.options;
            let Some(option) = known.iter().find(|option| option.name.eq_ignore_ascii_case(name.text)) else {
                let error = self
                    .misuse(format_args!("{} has no option {}", self.command.name, name.text), name.span());
                return Err(error.suggesting(name.text, known.iter().map(|option| option.name)));
            };
            let wanted = option.takes.split_whitespace().count();
            let mut values: Vec<Word> = attached.into_iter().collect();
            values.extend(rest.by_ref().map(|(_, word)| word).take(wanted.saturating_sub(values.len())));
            if values.len() != wanted {
                let takes = if wanted == 0 { "no value" } else { option.takes };
                return Err(Error::new(format_args!("{} takes {takes}", option.name)).at(word.span()));
            } else if self.has(option) {
                return Err(Error::new(format_args!("{} is given twice", option.name)).at(name.span()));
            }
            self.options.push(Given { option, name, values });
        }
        self.positions = Some(positions);
        Ok(())
    }

    /// How many arguments are still to take.
    #[inline]
    pub(super) fn remaining(&self) -> usize {
        self.positions.as_ref().map_or(self.words.len() - 1, Vec::len) - self.taken
    }

    #[inline]
    pub(super) fn peek(&self) -> Option<Word<'a>> {
        let index = match &self.positions {
            Some(positions) => *positions.get(self.taken)?,
            None => self.taken + 1,
        };
        self.words.get(self.line, index)
    }

    #[inline]
    pub(super) fn optional(&mut self) -> Option<Word<'a>> {
        self.peek().inspect(|_| self.taken += 1)
    }

    #[inline]
    pub(super) fn word(&mut self, what: &str) -> Result<Word<'a>> {
        let end = self.line.len();
        self.optional()
            .ok_or_else(|| self.misuse(format_args!("{} needs {what}", self.command.name), end..end))
    }

    /// The command's last argument, as a value for a cell.
    #[inline]
    pub(super) fn last_value(&mut self) -> Result<&'a str> {
        let value = self.word("a value")?;
        check_length(value.text).map_err(|error| error.at(value.span()))?;
        let quoted = || super::words::quote(self.line[value.span().start..].trim_end());
        self.end().map_err(|error| {
            error.with_hint(format_args!(
                "a value with spaces goes in quotes: {}",
                crate::render::text::cut(&quoted(), 60)
            ))
        })?;
        Ok(value.text)
    }

    /// `r c` or `B2`.
    #[inline]
    pub(super) fn cell(&mut self, size: Size) -> Result<Cell> {
        let first = self.word("a cell")?;
        let (cell, last) = match whole_number(first.text) {
            Some(row) => {
                let second = self.word("a column after the row")?;
                (whole_number(second.text).map(|column| Cell::new(row, column)), second)
            }
            None => (Cell::parse(first.text), first),
        };
        let span = first.span().start..last.span().end;
        match cell {
            Some(cell) if size.contains(cell) => Ok(cell),
            Some(_) => Err(size.outside(&self.line[span.clone()]).at(span)),
            None => {
                let message =
                    format!("{} is not a cell of the {size} sheet", excerpt(&self.line[span.clone()]));
                Err(Error::new(message)
                    .with_hint("write a row and a column counted from 1, as in 2 3, or an address, as in C2")
                    .at(span))
            }
        }
    }

    /// Whether the next argument is written as `A1:C3`.
    #[inline]
    pub(super) fn is_at_range(&self) -> bool {
        self.peek().is_some_and(|word| {
            !word.text.starts_with(|first: char| first.is_ascii_digit()) && word.text.contains(':')
        })
    }

    /// `A1:C3`, or a cell.
    pub(super) fn range(&mut self, size: Size) -> Result<Range> {
        if self.is_at_range() { self.word("a range")?.range(size) } else { self.cell(size).map(Range::from) }
    }

    pub(super) fn optional_range(&mut self, size: Size) -> Result<Option<Range>> {
        self.peek().map(|_| self.range(size)).transpose()
    }

    /// An optional count; 1 if there is none.
    pub(super) fn count(&mut self) -> Result<u32> {
        self.optional().map_or(Ok(1), Word::positive)
    }

    #[inline]
    pub(super) fn end(&self) -> Result<()> {
        match self.peek() {
            None => Ok(()),
            Some(extra) => Err(self.misuse(format_args!("unexpected {}", excerpt(extra.text)), extra.span())),
        }
    }

    pub(super) fn has(&self, option: &Opt) -> bool {
        self.given(option).is_some()
    }

    pub(super) fn option(&self, option: &Opt) -> Option<Word<'a>> {
        self.values(option).first().copied()
    }

    pub(super) fn values(&self, option: &Opt) -> &[Word<'a>] {
        self.given(option).map_or(&[], |given| &given.values)
    }

    /// An option that takes one of the choices in its form; `meanings` are in the same order.
    pub(super) fn chosen<T: Copy>(&self, option: &Opt, meanings: &[T]) -> Result<Option<T>> {
        self.option(option).map(|word| word.choice(option.takes, meanings)).transpose()
    }

    /// Fails if more than one of these options is given.
    pub(super) fn at_most_one(&self, options: &[Opt]) -> Result<()> {
        let mut given = options.iter().filter_map(|option| self.given(option));
        match (given.next(), given.next()) {
            (Some(first), Some(second)) => Err(Error::new(format_args!(
                "{} and {} do not go together",
                first.option.name, second.option.name
            ))
            .at(second.name.span())),
            _ => Ok(()),
        }
    }

    /// Fails if any of these options is given, since they only apply in another case.
    pub(super) fn none_of(&self, options: &[Opt], applies: &str) -> Result<()> {
        match options.iter().find_map(|option| self.given(option)) {
            Some(given) => Err(Error::new(format_args!("{} only applies {applies}", given.option.name))
                .at(given.name.span())),
            None => Ok(()),
        }
    }

    fn given(&self, option: &Opt) -> Option<&Given<'a>> {
        self.options.iter().find(|given| given.option.name == option.name)
    }

    #[cold]
    fn misuse(&self, message: std::fmt::Arguments, span: std::ops::Range<usize>) -> Error {
        Error::new(message).with_hint(format_args!("usage: {}", self.command.usage().join("  or  "))).at(span)
    }
}

impl Word<'_> {
    pub(super) fn error(self, message: impl std::fmt::Display) -> Error {
        Error::new(message).at(self.span())
    }

    pub(super) fn number(self) -> Result<u32> {
        whole_number(self.text)
            .ok_or_else(|| self.error(format_args!("{} is not a whole number", excerpt(self.text))))
    }

    pub(super) fn positive(self) -> Result<u32> {
        self.number().and_then(|number| {
            if number == 0 { Err(self.error("this must be at least 1")) } else { Ok(number) }
        })
    }

    pub(super) fn range(self, size: Size) -> Result<Range> {
        match Range::parse(self.text) {
            Some(range) if size.contains(range.first) && size.contains(range.last) => Ok(range),
            Some(_) => Err(size.outside(self.text).at(self.span())),
            None => Err(self.error(format_args!("{} is not a range such as A1:C3", excerpt(self.text)))),
        }
    }

    /// `names` is written as `a|b`, and `meanings` are in the same order.
    pub(super) fn choice<T: Copy>(self, names: &str, meanings: &[T]) -> Result<T> {
        let found = names.split('|').zip(meanings).find(|(name, _)| name.eq_ignore_ascii_case(self.text));
        let unknown =
            || self.error(format_args!("{} is not one of {}", excerpt(self.text), names.replace('|', ", ")));
        found.map(|(_, &meaning)| meaning).ok_or_else(|| unknown().suggesting(self.text, names.split('|')))
    }

    pub(super) fn path(self) -> PathBuf {
        expand_home(self.text)
    }
}

pub(crate) fn expand_home(path: &str) -> PathBuf {
    path.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest))).unwrap_or_else(|| path.into())
}
