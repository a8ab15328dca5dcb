//! Reads a journal back.

use std::path::Path;

use super::home::{self, Home};
use crate::base::lines::{self, NumberedLine};
use crate::base::{Error, ErrorKind, Result, bail};
use crate::book::Document;
use crate::formats::Input;
use crate::formats::cells::{self, Snapshot, Tokens};
use crate::numbers::fields::Conventions;

/// What a journal holds.
pub(crate) struct Recording {
    /// The snapshot, with the effects of all the steps that record their effects.
    pub(crate) document: Document,
    /// The steps of a journal of version 1 to 3, which must still be run on the document.
    pub(crate) commands: Vec<RecordedCommand>,
    /// The number in such a journal's `meanings` record, or 0 if the journal has none.
    pub(crate) meanings: u32,
    pub(crate) last_sheet_position: Option<usize>,
    pub(crate) home: Option<Home>,
    /// Holds an error for each damaged line.
    pub(crate) faults: Vec<Error>,
}

pub(crate) struct RecordedCommand {
    /// The line of the journal that has the command.
    pub(crate) line_number: usize,
    pub(crate) sheet_position: usize,
    pub(crate) line: String,
}

/// Describes a journal without building its sheets.
pub(crate) struct Summary {
    pub(crate) sheet_names: Vec<String>,
    pub(crate) first_values: Vec<String>,
    pub(crate) last_command: Option<String>,
}

/// Holds the records that follow the snapshot.
#[derive(Default)]
struct Records<'a> {
    /// Holds the steps that were not undone.
    steps: Vec<Step<'a>>,
    /// Holds a step whose `end` line has not been read yet. If that line never comes, a crash has
    /// cut the step short, and the prompt had not confirmed the step.
    unfinished: Option<Step<'a>>,
    meanings: u32,
    conventions: Option<Conventions>,
    last_sheet_position: Option<usize>,
    home: Option<Home>,
    faults: Vec<Error>,
}

enum Step<'a> {
    Effects {
        /// The command is only shown in the list of `:recover --list`.
        command: String,
        lines: Vec<NumberedLine<'a>>,
    },
    Command(RecordedCommand),
    /// A damaged step still counts, because a later `undo` may refer to it.
    Damaged,
}

impl Recording {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let input = Input::new(path.into(), None);
        let text = cells::read_whole_lines(&input)?;

        let mut lines = lines::numbered(&text);
        let mut snapshot = Snapshot::parse(&input, &mut lines)?;
        let mut records = Records::read(&input, lines);

        let mut commands = Vec::new();
        for step in records.steps {
            match step {
                Step::Effects { lines, .. } => {
                    match cells::apply_effects(&mut snapshot, &input, &lines) {
                        Ok(()) => {}
                        Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
                        Err(error) => records.faults.push(error),
                    }
                }
                Step::Command(command) => commands.push(command),
                Step::Damaged => {}
            }
        }

        let mut document = snapshot.finish().map_err(|error| input.blame(error))?;
        if let Some(conventions) = records.conventions {
            let id = document.book.tabs()[0].id;
            document.book.tab_mut(id).sheet.conventions = conventions;
        }

        Ok(Self {
            document,
            commands,
            meanings: records.meanings,
            last_sheet_position: records.last_sheet_position,
            home: records.home,
            faults: records.faults,
        })
    }
}

impl Summary {
    const VALUES: usize = 3;

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let input = Input::new(path.into(), None);
        let text = cells::read_whole_lines(&input)?;

        let mut lines = lines::numbered(&text);
        let mut sheet_names = Vec::new();
        let mut first_values = Vec::new();
        for line in lines.by_ref().take_while(|line| line.text != "end") {
            if line.text.starts_with("sheet ") {
                sheet_names.extend(first_text(line.text));
            } else if first_values.len() < Self::VALUES && line.text.starts_with(char::is_uppercase)
            {
                first_values.extend(first_text(line.text));
            }
        }

        let last_command = match Records::read(&input, lines).steps.pop() {
            Some(Step::Effects { command, .. }) => Some(command),
            Some(Step::Command(command)) => Some(command.line),
            Some(Step::Damaged) | None => None,
        };
        Ok(Self {
            sheet_names,
            first_values,
            last_command,
        })
    }
}

fn first_text(line: &str) -> Option<String> {
    Tokens::new(&line[line.find('"')?..]).text("a text").ok()
}

impl<'a> Records<'a> {
    fn read(input: &Input, lines: impl Iterator<Item = NumberedLine<'a>>) -> Self {
        let mut records = Self::default();

        for line in lines {
            let number = line.number;
            if let Err(error) = records.add(line) {
                records.faults.push(input.blame_line(number, error));
            }
        }
        records
    }

    fn add(&mut self, line: NumberedLine<'a>) -> Result<()> {
        let mut record = Tokens::new(line.text);
        let word = record.word();

        // Every other record also ends a step, so a damaged `end` line loses no later step.
        if matches!(word, Some("effects" | "end" | "undo" | "on" | "file")) {
            self.steps.extend(self.unfinished.take());
        }
        if let Some(Step::Effects { lines, .. }) = &mut self.unfinished {
            lines.push(line);
            return Ok(());
        }

        match word {
            None if record.is_done() => {}
            Some("effects") => {
                self.unfinished = Some(Step::Effects {
                    command: record.text("a command").unwrap_or_default(),
                    lines: Vec::new(),
                });
            }
            Some("end") => {}
            Some("step") => {
                let step = self.steps.push_mut(Step::Damaged);
                *step = Step::Command(RecordedCommand {
                    line_number: line.number,
                    sheet_position: sheet_position(&mut record)?,
                    line: record.text("a command")?,
                });
            }
            Some("undo") => drop(self.steps.pop()),
            Some("on") => self.last_sheet_position = Some(sheet_position(&mut record)?),
            Some("meanings") => self.meanings = record.number("a number")?,
            Some("file") => {
                self.home = Some(Home::read(&mut record)?);
                self.conventions = home::read_old_conventions(&mut record).or(self.conventions);
            }
            _ => bail!("this is not a journal record"),
        }

        record.end()
    }
}

fn sheet_position(record: &mut Tokens) -> Result<usize> {
    let number: usize = record.number("a sheet's number")?;
    Ok(number.saturating_sub(1))
}
