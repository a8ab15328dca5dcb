//! From a line to the command that it calls. That needs no session, so long scripts do it on another core.

use std::ops::Range;

use super::words::{Token, Words, add_bare_words};
use super::{Args, Command, Context, Reply, contest, find, unknown};
use crate::base::Result;
use crate::formats::text;

/// A line, perhaps already understood.
#[derive(Clone, Copy)]
pub(crate) struct Statement<'a> {
    pub(crate) line: &'a str,
    call: Option<(&'static Command, &'a [Token])>,
}

/// Consecutive lines. Those that long scripts are made of, the contest's commands without quotes,
/// are understood now, and the others when they run.
pub(crate) struct Batch {
    text: String,
    lines: Vec<Entry>,
    /// The words of all lines.
    tokens: Vec<Token>,
}

struct Entry {
    line: Range<u32>,
    command: Option<&'static Command>,
    arguments: Range<u32>,
}

impl<'a> From<&'a str> for Statement<'a> {
    fn from(line: &'a str) -> Self {
        Self { line, call: None }
    }
}

impl Statement<'_> {
    /// The changes stay open: the caller commits them or rolls them back.
    #[inline(always)]
    pub(crate) fn execute(self, context: &mut Context) -> Result<Reply> {
        context.session.begin();
        match self.call {
            Some((command, arguments)) => {
                (command.run)(context, &mut Args::new(command, self.line, arguments, &[]))
            }
            None => split_and_execute(self.line, context),
        }
    }
}

fn split_and_execute(line: &str, context: &mut Context) -> Result<Reply> {
    let mut words = Words::new(line);
    words.error.take().map_or(Ok(()), Err)?;
    let Some(name) = words.iter().next() else {
        return Ok(Reply::Silent);
    };
    let command = find(name.text).ok_or_else(|| unknown(name.text).at(name.span()))?;
    let mut args = Args::new(command, line, &words.tokens[1..], &words.quoted);
    // To the contest's commands, `--x` is a value like any other.
    if command.name.starts_with(':') {
        args.run_with_options(context)
    } else {
        (command.run)(context, &mut args)
    }
}

#[inline(always)]
fn contest_command(name: &str) -> Option<&'static Command> {
    let as_usual = contest::COMMANDS
        .iter()
        .find(|command| command.name == name);
    as_usual.or_else(|| {
        contest::COMMANDS
            .iter()
            .find(|command| command.name.eq_ignore_ascii_case(name))
    })
}

impl Batch {
    pub(crate) fn new(text: String) -> Self {
        let (mut lines, mut tokens) = (
            Vec::with_capacity(text.len() / 12),
            Vec::with_capacity(text.len() / 4),
        );
        let mut start = 0;
        while let Some(rest) = text.get(start..).filter(|rest| !rest.is_empty()) {
            let first = tokens.len();
            let stop = add_bare_words(rest, 0, &mut tokens);
            let (end, next) = match &rest.as_bytes()[stop..] {
                [b'\n', ..] => (0, 1),
                tail => text::line_end(tail).unwrap_or((tail.len(), tail.len())),
            };
            let name = tokens
                .get(first)
                .filter(|_| end == 0)
                .map(|name| name.word(rest, &[]).text);
            let command = name.and_then(contest_command);
            lines.push(Entry {
                line: start as u32..(start + stop + end) as u32,
                command,
                arguments: first as u32 + 1..tokens.len() as u32,
            });
            start += stop + next;
        }
        Self {
            text,
            lines,
            tokens,
        }
    }

    #[inline(always)]
    pub(crate) fn statements(&self) -> impl Iterator<Item = Statement<'_>> {
        let widened = |range: &Range<u32>| range.start as usize..range.end as usize;
        self.lines.iter().map(
            move |Entry {
                      line,
                      command,
                      arguments,
                  }| Statement {
                line: &self.text[widened(line)],
                call: command.zip(self.tokens.get(widened(arguments))),
            },
        )
    }
}
