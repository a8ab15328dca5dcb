//! The line-editing prompt. An error never ends it, and each edit is on disk before the next one.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};

use rustyline::Editor;
use rustyline::config::{Behavior, ColorMode, CompletionType, Config};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;

use super::helper::Helper;
use super::progress_bar;
use crate::base::phrase::counted;
use crate::base::{Error, Result, bail, interrupt, lines, progress, text};
use crate::book::Book;
use crate::command::{self, Context};
use crate::render::{Line, Style};
use crate::script::{Flow, Place, Runner, Script, Stop};
use crate::store::{Journal, StateFolder};

const GREETING: &str = "cellsh: try SET A1 hello, then MERGE A1 B2. :help lists the commands.";
const HISTORY_LINES: usize = 5000;
const LONGEST_SHEET_NAME: usize = 16;

/// The line editor's helper reads the session while a line is typed, so the runner is shared.
pub(super) type SharedRunner<'a> = RefCell<&'a mut Runner>;

/// `opened` is the table that the program was started with, if any.
pub(crate) fn prompt(runner: &mut Runner, opened: Option<&Path>) -> Flow {
    progress_bar::hide();
    runner.set_keep_going(false);
    runner.printer.start_prompt();
    greet(runner, opened);

    let history_file = match start_recording(&mut runner.context) {
        Ok(file) => Some(file),
        Err(error) => {
            runner
                .context
                .notes
                .push(format!("history and :recover are off ({error})"));
            None
        }
    };
    let result = read_and_run(&RefCell::new(runner), history_file.as_deref());

    say_goodbye(runner);

    // Errors at the prompt do not count towards the exit status.
    runner.take_failure();
    result.or_else(|error| runner.report(error.within("cannot read from the terminal")))
}

fn greet(runner: &mut Runner, opened: Option<&Path>) {
    // If standard output is closed, that shows again before the first prompt.
    let _ = runner.flush();

    let is_introduced = opened.is_some_and(|file| {
        command::introduce(file, &mut runner.context, &mut runner.printer).is_ok()
    });
    if !is_introduced {
        runner.printer.output.tell([Line::plain(GREETING)]);
    }
}

/// Sets up the state folder and the journal, and returns the history file.
fn start_recording(context: &mut Context) -> Result<PathBuf> {
    let Some(folder) = StateFolder::locate() else {
        bail!("there is no home folder");
    };
    folder
        .create()
        .map_err(|error| Error::from(error).within(folder.path().display()))?;

    if folder.announce() {
        let note = "an earlier prompt left unsaved work; :recover brings it back";
        context.notes.push(note.to_owned());
    }

    let history_file = folder.history_file();
    context.journal = Some(Journal::new(folder));
    Ok(history_file)
}

fn say_goodbye(runner: &mut Runner) {
    interrupt::reset();
    runner.context.close_journal();

    if runner.context.session.is_unsaved() && runner.context.journal.is_some() {
        let message = "Unsaved work is kept; :recover brings it back.";
        runner
            .printer
            .output
            .tell([Line::styled(message, Style::DIM)]);
    }
}

fn read_and_run(runner: &SharedRunner, history_file: Option<&Path>) -> Result<()> {
    let mut editor = new_editor(runner).map_err(Error::new)?;
    // History is a convenience: a file that cannot be read or written must not get in the way.
    if let Some(file) = history_file {
        let _ = editor.load_history(file);
    }

    while settle(&mut runner.borrow_mut()) != Err(Stop::ClosedPipe) {
        let prompt = prompt_text(runner.borrow().context.session.book());
        let typed = match editor.readline(&prompt) {
            Ok(typed) => typed,
            Err(ReadlineError::Interrupted | ReadlineError::Signal(_)) => continue,
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => continue,
            Err(ReadlineError::Eof) => break,
            Err(error) => return Err(Error::new(error)),
        };

        let lines: Vec<&str> = lines::split(&typed)
            .filter(|line| !line.trim().is_empty())
            .collect();
        for &line in &lines {
            let _ = editor.add_history_entry(line);
        }
        if let Some(file) = history_file {
            let _ = editor.append_history(file);
        }

        if let Err(Stop::Quit | Stop::ClosedPipe) = run_typed(&mut runner.borrow_mut(), &lines) {
            break;
        }
    }
    Ok(())
}

fn new_editor<'a, 'runner>(
    runner: &'a SharedRunner<'runner>,
) -> rustyline::Result<Editor<Helper<'a, 'runner>, FileHistory>> {
    let colour = runner
        .borrow()
        .printer
        .screen()
        .is_some_and(|screen| screen.colour);
    let config = Config::builder()
        .max_history_size(HISTORY_LINES)?
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .color_mode(if colour {
            ColorMode::Forced
        } else {
            ColorMode::Disabled
        })
        .behavior(Behavior::PreferTerm)
        .build();

    let mut editor = Editor::with_config(config)?;
    editor.set_helper(Some(Helper { runner, colour }));
    Ok(editor)
}

/// Puts the last command's work on disk and its output on the screen.
fn settle(runner: &mut Runner) -> Flow {
    interrupt::reset();
    runner.context.record();

    progress_bar::hide();
    runner.flush()
}

/// Runs a line, or each line of a paste. Like a script, a paste stops at its first error.
fn run_typed(runner: &mut Runner, lines: &[&str]) -> Flow {
    interrupt::reset();
    progress::begin();
    runner.printer.measure_screen();

    for (done, line) in lines.iter().enumerate() {
        let Err(stop) = runner.run(Script::of_texts(&[line], Place::Prompt)) else {
            continue;
        };

        let skipped = lines.len() - done - 1;
        if stop == Stop::Interrupted {
            runner.printer.output.tell([Line::plain("\rInterrupted.")]);
        } else if stop == Stop::Failed && skipped > 0 {
            let skipped = counted(skipped, "line");
            runner
                .context
                .notes
                .push(format!("skipped the {skipped} pasted after it"));
        }
        return Err(stop);
    }
    Ok(())
}

/// Names the sheet once there are several.
fn prompt_text(book: &Book) -> String {
    if book.tabs().len() == 1 {
        return "cellsh> ".to_owned();
    }

    let name = text::one_line(&book.current().name);
    format!("cellsh:{}> ", text::cut(&name, LONGEST_SHEET_NAME))
}
