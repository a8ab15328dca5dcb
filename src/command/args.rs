//! A command's arguments, taken one by one. Each error points at the word that caused it.

use std::path::PathBuf;

use super::words::{Token, Word, quote};
use super::{Command, Context, Opt, Reply};
use crate::base::phrase::excerpt;
use crate::base::text;
use crate::base::{Error, Result};
use crate::sheet::{Cell, Range, Size, check_length, whole_number};

pub(crate) struct Args<'a> {
    command: &'static Command,
    line: &'a str,
    /// Those still to take.
    tokens: &'a [Token],
    quoted: &'a [String],
    options: &'a [Given<'a>],
}

struct Given<'a> {
    option: &'static Opt,
    name: Word<'a>,
    values: Vec<Word<'a>>,
}

impl<'a> Args<'a> {
    #[inline(always)]
    pub(super) fn new(
        command: &'static Command,
        line: &'a str,
        tokens: &'a [Token],
        quoted: &'a [String],
    ) -> Self {
        Self {
            command,
            line,
            tokens,
            quoted,
            options: &[],
        }
    }

    /// Sets the options aside, and runs the command.
    pub(super) fn run_with_options(self, context: &mut Context) -> Result<Reply> {
        let (tokens, options) = self.with_options_apart()?;
        (self.command.run)(
            context,
            &mut Args {
                tokens: &tokens,
                options: &options,
                ..self
            },
        )
    }

    fn with_options_apart(&self) -> Result<(Vec<Token>, Vec<Given<'a>>)> {
        let mut rest = self
            .tokens
            .iter()
            .map(|&token| (token, token.word(self.line, self.quoted)));
        let (mut tokens, mut options) = (Vec::new(), Vec::<Given>::new());
        while let Some((token, word)) = rest.next() {
            if word.is_quoted() || !word.text.starts_with("--") {
                tokens.push(token);
                continue;
            } else if word.text == "--" {
                tokens.extend(rest.by_ref().map(|(token, _)| token));
                break;
            }
            let (name, attached) = word
                .split_once('=')
                .map_or((word, None), |(name, value)| (name, Some(value)));
            let known = self.command.options;
            let Some(option) = known
                .iter()
                .find(|option| option.name.eq_ignore_ascii_case(name.text))
            else {
                let error = self.misuse(
                    format_args!("{} has no option {}", self.command.name, name.text),
                    name.span(),
                );
                return Err(error.suggesting(name.text, known.iter().map(|option| option.name)));
            };
            let wanted = option.takes.split_whitespace().count();
            let mut values: Vec<Word> = attached.into_iter().collect();
            values.extend(
                rest.by_ref()
                    .map(|(_, word)| word)
                    .take(wanted.saturating_sub(values.len())),
            );
            if values.len() != wanted {
                return Err(word.error(format_args!(
                    "{} takes {}",
                    option.name,
                    if wanted == 0 {
                        "no value"
                    } else {
                        option.takes
                    }
                )));
            } else if options.iter().any(|given| given.option.name == option.name) {
                return Err(name.error(format_args!("{} is given twice", option.name)));
            }
            options.push(Given {
                option,
                name,
                values,
            });
        }
        Ok((tokens, options))
    }

    /// How many arguments are still to take.
    pub(super) fn remaining(&self) -> usize {
        self.tokens.len()
    }

    #[inline(always)]
    pub(super) fn peek(&self) -> Option<Word<'a>> {
        self.tokens
            .first()
            .map(|token| token.word(self.line, self.quoted))
    }

    #[inline(always)]
    pub(super) fn optional(&mut self) -> Option<Word<'a>> {
        self.tokens
            .split_off_first()
            .map(|token| token.word(self.line, self.quoted))
    }

    #[inline(always)]
    pub(super) fn word(&mut self, what: &str) -> Result<Word<'a>> {
        self.optional().ok_or_else(|| self.missing(what))
    }

    /// The command's last argument, as a value for a cell.
    #[inline(always)]
    pub(super) fn last_value(&mut self) -> Result<&'a str> {
        let value = self.word("a value")?;
        check_length(value.text).map_err(|error| error.at(value.span()))?;
        self.end()
            .map_err(|error| error.with_hint(quoting_hint(&self.line[value.span().start..])))?;
        Ok(value.text)
    }

    /// `r c` or `B2`.
    #[inline(always)]
    pub(super) fn cell(&mut self, size: Size) -> Result<Cell> {
        if let [row, column, rest @ ..] = self.tokens
            && size.contains(Cell::new(row.number, column.number))
        {
            self.tokens = rest;
            return Ok(Cell::new(row.number, column.number));
        }
        self.cell_in_any_form(size)
    }

    fn cell_in_any_form(&mut self, size: Size) -> Result<Cell> {
        let first = self.word("a cell")?;
        let (cell, last) = match whole_number(first.text) {
            Some(row) => {
                let second = self.word("a column after the row")?;
                (
                    whole_number(second.text).map(|column| Cell::new(row, column)),
                    second,
                )
            }
            None => (Cell::parse(first.text), first),
        };
        let span = first.span().start..last.span().end;
        match (cell, &self.line[span.clone()]) {
            (Some(cell), _) if size.contains(cell) => Ok(cell),
            (Some(_), written) => Err(size.outside(written).at(span)),
            (None, written) => {
                let error = Error::new(format_args!(
                    "{} is not a cell of the {size} sheet",
                    excerpt(written)
                ));
                Err(error
                    .with_hint("write a row and a column counted from 1, as in 2 3, or an address, as in C2")
                    .at(span))
            }
        }
    }

    /// Whether the next argument is written as `A1:C3`.
    #[inline(always)]
    pub(super) fn is_at_range(&self) -> bool {
        self.tokens.first().is_some_and(|token| token.number == 0)
            && self.peek().is_some_and(|word| word.text.contains(':'))
    }

    /// `A1:C3`, or a cell.
    pub(super) fn range(&mut self, size: Size) -> Result<Range> {
        if self.is_at_range() {
            self.word("a range")?.range(size)
        } else {
            self.cell(size).map(Range::from)
        }
    }

    pub(super) fn optional_range(&mut self, size: Size) -> Result<Option<Range>> {
        self.peek().map(|_| self.range(size)).transpose()
    }

    /// An optional count; 1 if there is none.
    pub(super) fn count(&mut self) -> Result<u32> {
        self.optional().map_or(Ok(1), Word::positive)
    }

    #[inline(always)]
    pub(super) fn end(&self) -> Result<()> {
        match self.peek() {
            None => Ok(()),
            Some(extra) => Err(self.unexpected(extra)),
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
        self.option(option)
            .map(|word| word.choice(option.takes, meanings))
            .transpose()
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
            Some(given) => Err(Error::new(format_args!(
                "{} only applies {applies}",
                given.option.name
            ))
            .at(given.name.span())),
            None => Ok(()),
        }
    }

    fn given(&self, option: &Opt) -> Option<&Given<'a>> {
        self.options
            .iter()
            .find(|given| given.option.name == option.name)
    }

    #[cold]
    fn missing(&self, what: &str) -> Error {
        self.misuse(
            format_args!("{} needs {what}", self.command.name),
            self.line.len()..self.line.len(),
        )
    }

    #[cold]
    fn unexpected(&self, extra: Word) -> Error {
        let takes_file = self.command.forms[0].contains("FILE");
        let advice = if takes_file {
            "; a file name with spaces goes in quotes"
        } else {
            ""
        };
        self.misuse(
            format_args!("unexpected {}{advice}", excerpt(extra.text)),
            extra.span(),
        )
    }

    fn misuse(&self, message: std::fmt::Arguments, span: std::ops::Range<usize>) -> Error {
        Error::new(message)
            .with_hint(format_args!(
                "usage: {}",
                self.command.usage().join("  or  ")
            ))
            .at(span)
    }
}

#[cold]
fn quoting_hint(words: &str) -> String {
    format!(
        "a value with spaces goes in quotes: {}",
        text::cut(&quote(words.trim_end()), 60)
    )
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
            if number == 0 {
                Err(self.error("this must be at least 1"))
            } else {
                Ok(number)
            }
        })
    }

    pub(super) fn range(self, size: Size) -> Result<Range> {
        match Range::parse(self.text) {
            Some(range) if size.contains(range.first) && size.contains(range.last) => Ok(range),
            Some(_) => Err(size.outside(self.text).at(self.span())),
            None => Err(self.error(format_args!(
                "{} is not a range such as A1:C3",
                excerpt(self.text)
            ))),
        }
    }

    /// `names` is written as `a|b`, and `meanings` are in the same order.
    pub(super) fn choice<T: Copy>(self, names: &str, meanings: &[T]) -> Result<T> {
        let found = names
            .split('|')
            .zip(meanings)
            .find(|(name, _)| name.eq_ignore_ascii_case(self.text));
        let unknown = || {
            self.error(format_args!(
                "{} is not one of {}",
                excerpt(self.text),
                names.replace('|', ", ")
            ))
        };
        found
            .map(|(_, &meaning)| meaning)
            .ok_or_else(|| unknown().suggesting(self.text, names.split('|')))
    }

    pub(super) fn path(self) -> PathBuf {
        expand_home(self.text)
    }
}

pub(crate) fn expand_home(path: &str) -> PathBuf {
    path.strip_prefix("~/")
        .and_then(|rest| Some(dirs::home_dir()?.join(rest)))
        .unwrap_or_else(|| path.into())
}
