//! Replays a script from a file or a pipe.

use super::{Flow, Place, Runner};
use crate::base::Cell;
use crate::base::pipeline;
use crate::base::{Result, bail};
use crate::command::words::is_space;
use crate::formats::lines::Lines;
use crate::formats::{Input, Notes, text};

pub(super) const DEEPEST_RUN: usize = 32;
/// A file this long is read and split on another core. A pipe never is: its reader could not be stopped.
const PARALLEL_BYTES: u64 = 1 << 20;
const BATCHES_AHEAD: usize = 2;

impl Runner {
    /// Runs a script named on the command line.
    pub(crate) fn run_script(&mut self, input: &Input) -> Flow {
        self.replay(input)
            .unwrap_or_else(|error| self.fail(error, "", Place::Arguments))
    }

    /// Runs a script for `:run`.
    pub(super) fn run_nested(&mut self, input: &Input) -> Result<Flow> {
        if self.depth == DEEPEST_RUN {
            bail!("past the limit of {DEEPEST_RUN} for :run within :run");
        }
        let (narrates, revision) = (self.narrates, self.context.session.revision());
        self.depth += 1;
        let flow = self.replay(input);
        self.depth -= 1;
        if narrates
            && !self.traces
            && matches!(flow, Ok(Ok(())))
            && self.context.session.revision() != revision
        {
            self.show_feedback(format!("Ran {}", input.name), Cell::A1)?;
        }
        flow
    }

    fn replay(&mut self, input: &Input) -> Result<Flow> {
        let (mut lines, file) = (Lines::open(input)?, input.name.as_str());
        if let Some(commands) = lines.json_commands(&mut self.context.notes)? {
            return Ok(commands.iter().try_for_each(|(line, command)| {
                self.run_line(command, Place::Script { file, line: *line })
            }));
        }
        let (mut has_comments, mut has_commands) = (false, false);
        let batches = std::iter::from_fn(|| {
            let mut notes = Notes::new();
            let block = lines.next_block(&mut notes).transpose()?;
            if let (Ok(block), false) = (&block, has_commands) {
                let mut initials = text::numbered_lines(block)
                    .filter_map(|(_, line)| line.chars().find(|&character| !is_space(character)));
                has_commands = initials.any(|initial| initial != '#');
                has_comments |= block.contains('#');
            }
            Some((block, notes))
        });
        let flow = match input.size() {
            ..PARALLEL_BYTES => self.run_batches(input, batches),
            _ => pipeline::ahead(batches, BATCHES_AHEAD, |batches| {
                self.run_batches(input, batches)
            })?,
        };
        if has_comments && !has_commands {
            let note = format!("{file} has only comments; if it is a maze, load it with :walls");
            self.context.notes.push(note);
            self.show_notes();
        }
        flow
    }

    fn run_batches(
        &mut self,
        input: &Input,
        batches: impl Iterator<Item = (Result<String>, Notes)>,
    ) -> Result<Flow> {
        let mut line = 0;
        for (batch, notes) in batches {
            self.context.notes.extend(notes);
            self.show_notes();
            let batch = batch.map_err(|error| input.blame_line(line + 1, error))?;
            if let stop @ Err(_) = self.run_batch(&batch, &input.name, &mut line) {
                return Ok(stop);
            }
            // A program at the other end of a pipe may be waiting for these answers.
            self.output.flush()?;
        }
        Ok(Ok(()))
    }

    fn run_batch(&mut self, batch: &str, file: &str, line: &mut usize) -> Flow {
        for statement in crate::base::lines::split(batch) {
            *line += 1;
            self.run_line(statement, Place::Script { file, line: *line })?;
        }
        Ok(())
    }
}
