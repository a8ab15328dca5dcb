//! Reads a journal back.

use std::path::Path;

use super::home::Home;
use crate::base::lines::{self, NumberedLine};
use crate::base::{Error, Result, bail};
use crate::book::Document;
use crate::formats::Input;
use crate::formats::cells::{self, Tokens};

/// A journal replays commands, so it states which edition of their meanings it was written with.
pub(crate) const MEANINGS: u32 = 2;

/// To restore the work, run each step on the snapshot, and then switch to the last sheet.
pub(crate) struct Recording {
    pub(crate) snapshot: Document,
    pub(crate) records: Records,
}

/// Holds the records that follow the snapshot.
#[derive(Default)]
pub(crate) struct Records {
    /// Holds the steps that were not undone.
    pub(crate) steps: Vec<RecordedStep>,
    pub(crate) last_sheet_position: Option<usize>,
    pub(crate) home: Option<Home>,
    /// Holds the number in the `meanings` record, or 0 if the journal has none.
    pub(crate) meanings: u32,
    /// Holds an error for each damaged line.
    pub(crate) faults: Vec<Error>,
}

pub(crate) struct RecordedStep {
    /// The line of the journal that has the step's record.
    pub(crate) line_number: usize,
    pub(crate) sheet_position: usize,
    /// Holds the command, or `None` if the record is damaged. A damaged step still counts, because
    /// a later `undo` may refer to it.
    pub(crate) line: Option<String>,
}

/// Describes a journal without building its sheets or replaying its steps.
pub(crate) struct Summary {
    pub(crate) sheet_names: Vec<String>,
    pub(crate) first_values: Vec<String>,
    pub(crate) last_command: Option<String>,
}

impl Recording {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let input = Input::new(path.into(), None);
        let text = cells::read_whole_lines(&input)?;

        let mut lines = lines::numbered(&text);
        Ok(Self {
            snapshot: cells::parse(&input, &mut lines)?,
            records: Records::read(&input, lines),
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

        let mut steps = Records::read(&input, lines).steps;
        Ok(Self {
            sheet_names,
            first_values,
            last_command: steps.pop().and_then(|step| step.line),
        })
    }
}

fn first_text(line: &str) -> Option<String> {
    Tokens::new(&line[line.find('"')?..]).text("a text").ok()
}

impl Records {
    fn read<'a>(input: &Input, lines: impl Iterator<Item = NumberedLine<'a>>) -> Self {
        let mut records = Self::default();

        for line in lines {
            if let Err(error) = records.add(line) {
                records.faults.push(input.blame_line(line.number, error));
            }
        }
        records
    }

    fn add(&mut self, line: NumberedLine) -> Result<()> {
        let mut record = Tokens::new(line.text);

        match record.word() {
            None if record.is_done() => {}
            Some("step") => {
                let step = self.steps.push_mut(RecordedStep {
                    line_number: line.number,
                    sheet_position: 0,
                    line: None,
                });
                step.sheet_position = sheet_position(&mut record)?;
                step.line = Some(record.text("a command")?);
            }
            Some("undo") => drop(self.steps.pop()),
            Some("on") => self.last_sheet_position = Some(sheet_position(&mut record)?),
            Some("meanings") => self.meanings = record.number("a number")?,
            Some("file") => self.home = Some(Home::read(&mut record)?),
            _ => bail!("this is not a journal record"),
        }

        record.end()
    }
}

fn sheet_position(record: &mut Tokens) -> Result<usize> {
    let number: usize = record.number("a sheet's number")?;
    Ok(number.saturating_sub(1))
}
