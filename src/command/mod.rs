//! The commands. One table drives dispatch, help, completion and hints; each family of commands
//! keeps its rows of it beside its code. Commands return a [`Reply`] and never print.

mod args;
mod contest;
mod context;
mod eight;
mod export;
mod help;
mod keep;
mod look;
mod open;
mod recover;
mod reshape;
mod route;
mod sheets;
mod shell;
mod statement;
mod walls;
pub(crate) mod words;

use std::io::Write;

use args::Args;
pub(crate) use args::expand_home;
pub(crate) use contest::answer;
pub(crate) use context::Context;
pub(crate) use open::{introduction, is_table_file};
pub(crate) use statement::{Batch, Statement};

use crate::base::phrase::excerpt;
use crate::base::{Error, Result};
use crate::formats::{Input, Notes};
use crate::render::Line;
use crate::session::Session;
use crate::sheet::Cell;

pub(crate) struct Command {
    pub(crate) name: &'static str,
    /// Each way to call it. Upper-case words are placeholders, `a|b` is a choice, `[X]` is optional.
    pub(crate) forms: &'static [&'static str],
    pub(crate) options: &'static [Opt],
    summary: &'static str,
    details: &'static str,
    example: &'static str,
    run: fn(&mut Context, &mut Args) -> Result<Reply>,
}

#[derive(Debug)]
pub(crate) struct Opt {
    pub(crate) name: &'static str,
    /// A form, as for commands; empty for a flag.
    pub(crate) takes: &'static str,
    help: &'static str,
}

impl Opt {
    const fn new(name: &'static str, takes: &'static str, help: &'static str) -> Self {
        Self { name, takes, help }
    }
}

const FORCE: Opt = Opt::new("--force", "", "replace a file that is already there");
const ENCODING: Opt = Opt::new(
    "--encoding",
    "ENCODING",
    "the text's encoding, such as cp949, instead of a guess",
);

/// Each topic, with the families of commands that belong to it.
static TOPICS: [(&str, &[&[Command]]); 8] = [
    ("Edit", &[contest::COMMANDS]),
    ("Reshape", &[reshape::COMMANDS]),
    ("Look", &[look::COMMANDS]),
    ("Sheets", &[sheets::COMMANDS]),
    ("Workbooks", &[open::COMMANDS, export::COMMANDS]),
    ("Keep work", &[keep::COMMANDS, recover::COMMANDS]),
    ("Grids and graphs", &[walls::COMMANDS, route::COMMANDS]),
    ("Shell", &[help::COMMANDS, shell::COMMANDS]),
];

pub(crate) fn all() -> impl Iterator<Item = &'static Command> {
    TOPICS
        .iter()
        .flat_map(|(_, families)| families.iter().copied().flatten())
}

pub(crate) fn find(name: &str) -> Option<&'static Command> {
    let named = |name: &str| all().find(|command| command.name.eq_ignore_ascii_case(name));
    named(name).or_else(|| {
        named(":quit").filter(|_| {
            ["exit", "quit"]
                .iter()
                .any(|alias| alias.eq_ignore_ascii_case(name))
        })
    })
}

pub(crate) type Writer = Box<dyn FnOnce(&Session, &mut dyn Write, &mut Notes) -> Result<()>>;

pub(crate) enum Reply {
    Silent,
    /// This cell's value on a line.
    Value(Cell),
    /// What a command did, for someone who is watching.
    Feedback(Box<Feedback>),
    /// A picture or a list.
    Drawing(Box<dyn Iterator<Item = Line>>),
    /// Plain output, written as it is made.
    Plain(Writer),
    Run(Box<Input>),
    View(Scene),
    Quit,
}

pub(crate) struct Feedback {
    pub(crate) said: String,
    /// Where to redraw the sheet, if it changed.
    pub(crate) near: Option<Cell>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scene {
    Sheet,
    Walls,
    Route,
}

impl Reply {
    fn drawing(lines: impl IntoIterator<Item = Line, IntoIter: 'static>) -> Self {
        Self::Drawing(Box::new(lines.into_iter()))
    }

    fn plain(
        write: impl FnOnce(&Session, &mut dyn Write, &mut Notes) -> Result<()> + 'static,
    ) -> Self {
        Self::Plain(Box::new(write))
    }

    fn text(text: String) -> Self {
        Self::plain(move |_, out, _| Ok(out.write_all(text.as_bytes())?))
    }
}

#[cold]
fn unknown(name: &str) -> Error {
    let hint = match name.starts_with(|first: char| first.is_ascii_digit() || "*.".contains(first))
    {
        true => "a grid is loaded with :walls FILE, and a graph with :route FILE",
        false => ":help lists the commands",
    };
    Error::new(format_args!("unknown command {}", excerpt(name)))
        .with_hint(hint)
        .suggesting(name, all().map(|command| command.name))
}

fn whole<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
    screen: Option<crate::render::Screen>,
) -> Vec<Line> {
    crate::render::list::whole(&header, rows.into_iter().map(Vec::from), screen).unwrap_or_default()
}

fn fitted<T, const N: usize>(
    header: [&str; N],
    items: impl Iterator<Item = T>,
    row: impl Fn(T) -> [String; N],
    screen: Option<crate::render::Screen>,
) -> Result<Vec<Line>> {
    let rows = items
        .collect::<Vec<T>>()
        .into_iter()
        .map(row)
        .map(Vec::from);
    match screen {
        Some(screen) => Ok(crate::render::list::fitted(&header, rows, screen)),
        None => crate::render::list::whole(&header, rows, None),
    }
}
