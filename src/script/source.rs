//! A script, which hands out its lines one at a time.

use std::vec;

use super::list;
use super::stream::{LineStream, Next};
use crate::base::{Notes, Result, bail, lines, string_list};
use crate::command::words::{is_command, is_space};
use crate::formats::Input;

const MOST_COMMANDS_TO_STEP: usize = 1_000_000;

/// Says where lines come from. This decides how their errors and feedback are shown.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Place {
    Prompt,
    /// A script with this name.
    File(String),
    /// The lines come from the program's arguments or from a library call. Errors do not show the
    /// line.
    Caller,
}

pub(crate) struct Script {
    place: Place,
    lines: Lines,
    /// The number of the current line.
    number: usize,
    has_comments: bool,
    has_commands: bool,
}

enum Lines {
    Listed {
        current: String,
        rest: vec::IntoIter<ListedLine>,
    },
    Streamed(Box<LineStream>),
}

pub(super) struct ListedLine {
    pub(super) number: usize,
    pub(super) text: String,
}

impl Script {
    /// Makes one script from the lines of these texts. The line numbers continue from one text to
    /// the next.
    pub(crate) fn of_texts(texts: &[impl AsRef<str>], place: Place) -> Self {
        let lines = texts.iter().flat_map(|text| lines::split(text.as_ref()));
        let listed = (1..).zip(lines).map(|(number, text)| ListedLine {
            number,
            text: text.to_owned(),
        });

        Self::new(Lines::listed(listed.collect()), place)
    }

    pub(super) fn open(input: Input, notes: &mut Notes) -> Result<Self> {
        let mut stream = LineStream::open(input)?;
        let name = stream.name().to_owned();

        let lines = if string_list::starts(stream.start(notes)) {
            Lines::listed(list::read(stream, &name, notes)?)
        } else {
            Lines::Streamed(Box::new(stream))
        };
        Ok(Self::new(lines, Place::File(name)))
    }

    fn new(lines: Lines, place: Place) -> Self {
        Self {
            place,
            lines,
            number: 0,
            has_comments: false,
            has_commands: false,
        }
    }

    pub(super) fn place(&self) -> &Place {
        &self.place
    }

    /// Returns the current line.
    pub(super) fn line(&self) -> &str {
        match &self.lines {
            Lines::Listed { current, .. } => current,
            Lines::Streamed(stream) => stream.line(),
        }
    }

    pub(super) fn number(&self) -> usize {
        self.number
    }

    /// Moves to the next line, or returns false at the end. `before_waiting` is called before each
    /// read from the file.
    pub(super) fn advance(
        &mut self,
        notes: &mut Notes,
        mut before_waiting: impl FnMut() -> Result<()>,
    ) -> Result<bool> {
        let stream = match &mut self.lines {
            Lines::Streamed(stream) => stream,
            Lines::Listed { current, rest } => {
                let Some(next) = rest.next() else {
                    return Ok(false);
                };
                *current = next.text;
                self.number = next.number;
                return Ok(true);
            }
        };

        self.number += 1;
        loop {
            match stream.advance() {
                Ok(Next::Line) => break,
                Ok(Next::End) => return Ok(false),
                Ok(Next::Pending) => {
                    before_waiting()?;
                    stream.read_more(notes);
                }
                Err(error) => return Err(error.on_line(self.place.name(), self.number)),
            }
        }

        if !self.has_commands {
            self.classify_line();
        }
        Ok(true)
    }

    /// Returns the text that has been read from the file beyond the current line.
    pub(super) fn unread(&self) -> &str {
        match &self.lines {
            Lines::Listed { .. } => "",
            Lines::Streamed(stream) => stream.rest(),
        }
    }

    /// Moves to the command that the caller has found at the start of [`Self::unread`].
    pub(super) fn pass_line(&mut self, length: usize, ending_length: usize) {
        if let Lines::Streamed(stream) = &mut self.lines {
            stream.take_line(length, ending_length);
            self.number += 1;
            self.has_commands = true;
        }
    }

    /// Returns all lines except blank lines and comments, for `:step`.
    pub(super) fn into_commands(mut self, notes: &mut Notes) -> Result<Vec<String>> {
        let mut commands = Vec::new();

        while self.advance(notes, || Ok(()))? {
            if commands.len() == MOST_COMMANDS_TO_STEP {
                bail!("past the limit of a million commands for :step");
            }
            if is_command(self.line()) {
                commands.push(self.line().to_owned());
            }
        }
        Ok(commands)
    }

    fn classify_line(&mut self) {
        match self.line().trim_start_matches(is_space).chars().next() {
            Some('#') => self.has_comments = true,
            Some(_) => self.has_commands = true,
            None => {}
        }
    }

    /// Returns whether the file looks like a maze. A maze's rows start with `#`, so as a script it
    /// would do nothing and say nothing.
    pub(super) fn may_be_maze(&self) -> bool {
        self.has_comments && !self.has_commands
    }
}

impl Lines {
    fn listed(lines: Vec<ListedLine>) -> Self {
        Self::Listed {
            current: String::new(),
            rest: lines.into_iter(),
        }
    }
}

impl Place {
    /// Returns the file's name, or an empty name if the script is not a file.
    pub(super) fn name(&self) -> &str {
        match self {
            Self::File(name) => name,
            Self::Prompt | Self::Caller => "",
        }
    }
}
