//! A journal read back.

use std::path::Path;

use crate::base::{Result, bail, lines};
use crate::book::Document;
use crate::formats::Input;
use crate::formats::cells::{self, Tokens};

/// Running each step on the snapshot, then going to the last sheet, restores the work.
pub(crate) struct Recording {
    pub(crate) snapshot: Document,
    pub(crate) steps: Vec<RecordedStep>,
    pub(crate) last_sheet_position: usize,
}

pub(crate) struct RecordedStep {
    pub(crate) sheet_position: usize,
    pub(crate) line: String,
}

impl Recording {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let input = Input::new(path.into(), None);
        let text = cells::read_whole_lines(&input)?;

        let mut lines = lines::numbered(&text);
        let snapshot = cells::parse(&input, &mut lines)?;
        let mut recording = Self {
            last_sheet_position: snapshot.book.current_position(),
            snapshot,
            steps: Vec::new(),
        };

        for line in lines {
            recording
                .add(Tokens::new(line.text))
                .map_err(|error| input.blame_line(line.number, error))?;
        }
        Ok(recording)
    }

    fn add(&mut self, mut record: Tokens) -> Result<()> {
        match record.word() {
            Some("step") => self.steps.push(RecordedStep {
                sheet_position: sheet_position(&mut record)?,
                line: record.text("a command")?,
            }),
            Some("undo") => {
                self.steps.pop();
            }
            Some("on") => self.last_sheet_position = sheet_position(&mut record)?,
            _ => bail!("this is not a journal record"),
        }

        record.end()
    }
}

fn sheet_position(record: &mut Tokens) -> Result<usize> {
    let number: usize = record.number("a sheet's number")?;
    Ok(number.saturating_sub(1))
}
