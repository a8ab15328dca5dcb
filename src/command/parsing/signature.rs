//! A command's name, arguments and options, as data for help and completion.

use std::fmt::{self, Display};

use itertools::Itertools;

use crate::base::{Result, whole_number};
use crate::command::{Args, Context, Reply};

pub(crate) struct Command {
    pub(crate) name: &'static str,
    /// The parameters of each way to call the command.
    pub(crate) forms: &'static [&'static [Parameter]],
    pub(crate) options: &'static [Opt],
    pub(crate) summary: &'static str,
    pub(crate) details: &'static str,
    pub(crate) example: &'static str,
    pub(crate) run: Run,
}

/// The function of a command.
pub(crate) type Run = fn(&mut Context, &mut Args) -> Result<Reply>;

/// An option, such as `--best N`.
#[derive(Clone, Copy)]
pub(crate) struct Opt {
    pub(crate) name: &'static str,
    /// The option's values. A flag has none.
    pub(crate) values: &'static [Parameter],
    pub(crate) help: &'static str,
    /// The heading of the group that this option starts in a long list of options.
    pub(crate) heading: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    /// The parameter's name in usage lines. For a choice, the usage lists the choices instead.
    label: &'static str,
    pub(crate) kind: ParameterKind,
    is_optional: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum ParameterKind {
    /// An address such as `B2`, or a row number and a column number.
    Cell,
    Range,
    Number,
    /// A row number, a column number or a column's letters.
    RowOrColumn,
    /// The text for a cell.
    Value,
    /// The text for a cell, or a formula that runs to the end of the line.
    Entry,
    File,
    Sheet,
    /// Headings or letters of columns, with commas between them.
    Columns,
    Node,
    Colour,
    Command,
    Choice(&'static dyn Names),
    /// An argument that cannot be completed.
    Other,
}

/// The words that an argument accepts, each with its meaning.
pub(crate) struct Choices<T: 'static>(pub(crate) &'static [(&'static str, T)]);

/// Gives the words of a [`Choices`] without depending on the type of their meanings.
pub(crate) trait Names {
    fn names(&self) -> Vec<&'static str>;
}

impl Command {
    /// Returns one usage line for each form of the command.
    pub(crate) fn usage(&self) -> Vec<String> {
        self.forms
            .iter()
            .map(|form| usage(self.name, form))
            .collect()
    }

    pub(crate) fn takes_formula(&self) -> bool {
        matches!(self.forms, [[.., last]] if matches!(last.kind, ParameterKind::Entry))
    }

    pub(crate) fn takes_file(&self) -> bool {
        let mut parameters = self.forms.iter().copied().flatten();
        parameters.any(|parameter| matches!(parameter.kind, ParameterKind::File))
    }
}

impl Opt {
    pub(crate) const FORCE: Self = Self::flag("--force", "replace a file that is already there");
    pub(crate) const ALLOW_FORMULAS: Self = Self::flag(
        "--allow-formulas",
        "do not put ' before values such as =1+1",
    );
    /// Every command has this option.
    pub(crate) const HELP: Self = Self::flag("--help", "explain the command");
    /// Every command has this option too, because every list that is cut short recommends it.
    pub(crate) const PLAIN: Self = Self::flag(
        "--plain",
        "print what a pipe would get, which is the judge's exact output",
    );
    pub(crate) const ENCODING: Self = Self::new(
        "--encoding",
        &[Parameter::other("ENCODING")],
        "the text's encoding, such as cp949, instead of a guess",
    );

    pub(crate) const fn flag(name: &'static str, help: &'static str) -> Self {
        Self::new(name, &[], help)
    }

    pub(crate) const fn new(
        name: &'static str,
        values: &'static [Parameter],
        help: &'static str,
    ) -> Self {
        Self {
            name,
            values,
            help,
            heading: None,
        }
    }

    /// Makes this option the first of a group with this heading.
    pub(crate) const fn under(self, heading: &'static str) -> Self {
        Self {
            heading: Some(heading),
            ..self
        }
    }

    /// Returns how many words the option's values take. This depends on the words so far, because a
    /// cell is written as one word or as two.
    pub(crate) fn words_needed<'a>(&self, mut so_far: impl Iterator<Item = &'a str>) -> usize {
        let mut needed = self.values.len();

        for parameter in self.values {
            let is_number = so_far.next().and_then(whole_number).is_some();
            if is_number && matches!(parameter.kind, ParameterKind::Cell) {
                so_far.next();
                needed += 1;
            }
        }
        needed
    }

    pub(crate) fn usage(&self) -> String {
        usage(self.name, self.values)
    }
}

fn usage(name: &str, parameters: &[Parameter]) -> String {
    if parameters.is_empty() {
        return name.to_owned();
    }
    format!("{name} {}", parameters.iter().join(" "))
}

impl Parameter {
    pub(crate) const CELL: Self = Self::new("CELL", ParameterKind::Cell);
    pub(crate) const RANGE: Self = Self::new("RANGE", ParameterKind::Range);
    pub(crate) const ROW: Self = Self::new("r", ParameterKind::Number);
    pub(crate) const COLUMN: Self = Self::new("c", ParameterKind::Number);
    pub(crate) const NUMBER: Self = Self::new("N", ParameterKind::Number);
    pub(crate) const VALUE: Self = Self::new("VALUE", ParameterKind::Value);
    pub(crate) const ENTRY: Self = Self::new("TEXT", ParameterKind::Entry);
    pub(crate) const FILE: Self = Self::new("FILE", ParameterKind::File);
    pub(crate) const SHEET: Self = Self::new("SHEET", ParameterKind::Sheet);
    pub(crate) const COLUMNS: Self = Self::new("COLUMNS", ParameterKind::Columns);
    pub(crate) const NAME: Self = Self::other("NAME");

    pub(crate) const fn new(label: &'static str, kind: ParameterKind) -> Self {
        Self {
            label,
            kind,
            is_optional: false,
        }
    }

    pub(crate) const fn choice(choices: &'static dyn Names) -> Self {
        Self::new("", ParameterKind::Choice(choices))
    }

    pub(crate) const fn other(label: &'static str) -> Self {
        Self::new(label, ParameterKind::Other)
    }

    pub(crate) const fn called(self, label: &'static str) -> Self {
        Self { label, ..self }
    }

    pub(crate) const fn optional(self) -> Self {
        Self {
            is_optional: true,
            ..self
        }
    }
}

impl Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = match self.kind {
            ParameterKind::Choice(choices) => choices.names().join("|"),
            _ => self.label.to_owned(),
        };

        if self.is_optional {
            write!(f, "[{label}]")
        } else {
            write!(f, "{label}")
        }
    }
}

impl<T: Copy> Choices<T> {
    /// Returns the meaning of a word, in any letter case.
    pub(crate) fn find(&self, word: &str) -> Option<T> {
        let Self(pairs) = self;
        let (_, meaning) = pairs
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(word))?;
        Some(*meaning)
    }
}

impl<T> Names for Choices<T> {
    fn names(&self) -> Vec<&'static str> {
        let Self(pairs) = self;
        pairs.iter().map(|&(name, _)| name).collect()
    }
}
