//! Reads the lines that someone types or pastes at the prompt.

use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;

use rustyline::Editor;
use rustyline::config::{Behavior, ColorMode, CompletionType, Config};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;

use super::helper::Helper;
use crate::base::{Error, Result, interrupt, lines};

const HISTORY_LINES: usize = 5000;

pub(super) struct Keyboard<'a, 'runner> {
    editor: Editor<Helper<'a, 'runner>, FileHistory>,
    /// The history is only a convenience, so errors in reading or writing this file are ignored.
    history_file: Option<PathBuf>,
    /// The lines of a paste that have not been used yet.
    waiting: VecDeque<String>,
}

pub(super) enum Typed {
    Line(String),
    /// The user pressed Ctrl-C.
    Dropped,
    /// The user pressed Ctrl-D.
    End,
}

impl<'a, 'runner> Keyboard<'a, 'runner> {
    pub(super) fn new(helper: Helper<'a, 'runner>, history_file: Option<PathBuf>) -> Result<Self> {
        let mut editor = config(helper.colour)
            .and_then(Editor::with_config)
            .map_err(Error::new)?;
        editor.set_helper(Some(helper));

        if let Some(file) = &history_file {
            let _ = editor.load_history(file);
        }
        Ok(Self {
            editor,
            history_file,
            waiting: VecDeque::new(),
        })
    }

    pub(super) fn is_within_paste(&self) -> bool {
        self.waiting.iter().any(|line| !line.trim().is_empty())
    }

    pub(super) fn rest_of_paste(&self) -> impl Iterator<Item = &str> {
        self.waiting.iter().map(String::as_str)
    }

    /// Takes the next line of a paste, if that line is wanted.
    pub(super) fn take_pasted_line(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        self.waiting.pop_front_if(|line| is_wanted(line))
    }

    /// Drops the rest of a paste, and returns the number of dropped lines.
    pub(super) fn drop_paste(&mut self) -> usize {
        self.save_history();

        let dropped = self.waiting.drain(..);
        dropped.filter(|line| !line.trim().is_empty()).count()
    }

    pub(super) fn command(&mut self, prompt: &str) -> Result<Typed> {
        let typed = self.line(prompt, false)?;

        if let Typed::Line(line) = &typed
            && !line.trim().is_empty()
        {
            let _ = self.editor.add_history_entry(line);
            if !self.is_within_paste() {
                self.save_history();
            }
        }
        Ok(typed)
    }

    /// Adds lines to a text until the text is complete, or until an empty line or Ctrl-D. Returns
    /// `None` after Ctrl-C.
    pub(super) fn text(
        &mut self,
        mut text: String,
        is_whole: impl Fn(&str) -> bool,
    ) -> Result<Option<String>> {
        // A command that was pasted with its line ending leaves an empty line, which must not end
        // the data.
        if text.is_empty() {
            while self.waiting.pop_front_if(|line| line.is_empty()).is_some() {}
        }

        while !is_whole(&text) {
            match self.line("", true)? {
                Typed::Dropped => return Ok(None),
                Typed::End => break,
                Typed::Line(line)
                    if line.is_empty() && text.is_empty() && self.is_within_paste() => {}
                Typed::Line(line) if line.is_empty() => break,
                Typed::Line(line) => text += &format!("{line}\n"),
            }
        }
        Ok(Some(text))
    }

    fn line(&mut self, prompt: &str, is_data: bool) -> Result<Typed> {
        if let Some(helper) = self.editor.helper_mut() {
            helper.is_for_data = is_data;
        }

        loop {
            if let Some(line) = self.waiting.pop_front() {
                return Ok(Typed::Line(line));
            }

            let outcome = self.editor.readline(prompt);

            // On Windows, Ctrl-C or Ctrl-Break can reach the program's handler while the editor
            // waits. No command was running then, so the next command must not be stopped.
            interrupt::reset();

            match outcome {
                // The Enter key that sent the text ends its last line, even if that line is empty.
                Ok(typed) => self
                    .waiting
                    .extend(lines::split(&format!("{typed}\r")).map(str::to_owned)),
                Err(ReadlineError::Eof) => return Ok(Typed::End),
                Err(error) if drops_line(&error) => return Ok(Typed::Dropped),
                Err(error) => return Err(Error::new(error)),
            }
        }
    }

    fn save_history(&mut self) {
        if let Some(file) = &self.history_file {
            let _ = self.editor.append_history(file);
        }
    }
}

fn config(colour: bool) -> rustyline::Result<Config> {
    let colour_mode = if colour {
        ColorMode::Forced
    } else {
        ColorMode::Disabled
    };

    let config = Config::builder()
        .max_history_size(HISTORY_LINES)?
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        // The editor's question before a long list would ignore Ctrl-C. The helper keeps lists
        // short instead.
        .completion_prompt_limit(usize::MAX)
        .color_mode(colour_mode)
        .behavior(Behavior::PreferTerm);
    Ok(config.build())
}

fn drops_line(error: &ReadlineError) -> bool {
    match error {
        ReadlineError::Interrupted | ReadlineError::Signal(_) => true,
        ReadlineError::Io(error) => error.kind() == io::ErrorKind::InvalidData,
        _ => false,
    }
}
