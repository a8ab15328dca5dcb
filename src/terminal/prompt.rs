//! The line-editing prompt. An error never ends the prompt, and each edit is recorded on disk
//! before the next line is read.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use super::helper::Helper;
use super::keyboard::{Keyboard, Typed};
use super::sample::{self, Kind};
use super::{PASTE_NAME, progress_bar};
use crate::base::phrase::counted;
use crate::base::{Error, Result, interrupt, progress, text};
use crate::book::Book;
use crate::command::{self, Context};
use crate::formats::Input;
use crate::render::{Style, StyledLine};
use crate::script::{Flow, Place, Runner, Script, Stop};
use crate::store::{Journal, StateFolder};

const GREETING: &str = "cellsh: try SET A1 hello, then MERGE A1 B2. :help lists the commands.\n\
                        You can also paste a contest's sample, or :open a workbook.";
const PASTE_REQUEST: &str = "Type or paste the data. End it with an empty line or Ctrl-D.";
const SAMPLE_REQUEST: &str =
    "Reading a grid or a graph. An empty line ends it, and Ctrl-C cancels.";
const TABLE_IS_NOT_EMPTY: &str = "these commands run on a table that is not empty; to start from an empty table, type :clear \
     and paste them again";
const WORK_IS_KEPT: &str = "Unsaved work is kept; :recover brings it back.";
const WORK_IS_NOT_KEPT: &str = "Warning: cellsh could not record some unsaved edits for :recover.";
const LONGEST_SHEET_NAME: usize = 16;

/// The line editor's helper reads the session while a line is typed, so the runner is shared.
pub(super) type SharedRunner<'a> = RefCell<&'a mut Runner>;

/// Says what comes before the first prompt.
#[derive(Clone, Copy)]
pub(crate) enum Greeting<'a> {
    Usual,
    /// Describes the table that was named on the command line.
    About(&'a Path),
    None,
}

/// Runs the prompt until the user leaves.
pub(crate) fn prompt(runner: &mut Runner, greeting: Greeting) -> Flow {
    progress_bar::hide();
    runner.set_keep_going(false);
    runner.printer.start_prompt();
    greet(runner, greeting);

    let history_file = start_recording(&mut runner.context);
    let result = read_and_run(&RefCell::new(runner), history_file);

    say_goodbye(runner);

    // Errors at the prompt do not count towards the exit status.
    runner.take_failure();
    result.or_else(|error| runner.report(error.within("cannot read from the terminal")))
}

fn greet(runner: &mut Runner, greeting: Greeting) {
    // If standard output is closed, the next flush reports that before the first prompt.
    let _ = runner.flush();

    let is_introduced = match greeting {
        Greeting::Usual => false,
        Greeting::About(file) => {
            command::introduce(file, &mut runner.context, &mut runner.printer).is_ok()
        }
        Greeting::None => true,
    };
    if !is_introduced {
        runner
            .printer
            .output
            .tell(GREETING.lines().map(StyledLine::plain));
    }
}

/// Sets up the state folder and the journal, and returns the history file if it can be written.
fn start_recording(context: &mut Context) -> Option<PathBuf> {
    let Some(folder) = StateFolder::locate() else {
        let note = "history and :recover are off, because there is no home folder";
        context.notes.push(note.to_owned());
        return None;
    };

    if let Err(error) = folder.create() {
        let error = Error::from(error).within(folder.path().display());
        context.start_journal(Journal::new(folder), Some(&error));
        return None;
    }

    if folder.announce() {
        let note = "an earlier prompt left unsaved work; :recover brings it back";
        context.notes.push(note.to_owned());
    }

    let history_file = folder.history_file();
    context.start_journal(Journal::new(folder), None);
    Some(history_file)
}

fn say_goodbye(runner: &mut Runner) {
    interrupt::reset();
    let is_recorded = runner.context.close_journal();
    if !runner.context.session.is_unsaved() {
        return;
    }

    let message = if is_recorded {
        StyledLine::styled(WORK_IS_KEPT, Style::DIM)
    } else {
        StyledLine::styled(WORK_IS_NOT_KEPT, Style::ERROR)
    };
    runner.printer.output.tell([message]);
}

fn read_and_run(runner: &SharedRunner, history_file: Option<PathBuf>) -> Result<()> {
    let mut keyboard = Keyboard::new(Helper::new(runner), history_file)?;

    loop {
        if !keyboard.is_within_paste()
            && record_and_flush(&mut runner.borrow_mut()) == Err(Stop::ClosedPipe)
        {
            return Ok(());
        }

        let prompt = prompt_text(runner.borrow().context.session.book());
        let flow = match keyboard.command(&prompt)? {
            Typed::Line(line) if sample::is_heading(&line) => continue,
            Typed::Line(line) => match Kind::of(&line, keyboard.rest_of_paste()) {
                Some(kind) => run_sample(runner, &mut keyboard, kind, &line)?,
                None => run_with_pastes(runner, &mut keyboard, &line)?,
            },
            Typed::Dropped => continue,
            Typed::End => return Ok(()),
        };

        // A paste stops at its first error, as a script does.
        if let Err(stop) = flow {
            let skipped = keyboard.drop_paste();
            if matches!(stop, Stop::Quit | Stop::ClosedPipe | Stop::CutShort) {
                return Ok(());
            }
            explain_stop(&mut runner.borrow_mut(), stop, skipped);
        }
    }
}

/// Reads the rest of a sample that starts with this line, and then runs or loads the sample.
fn run_sample(
    runner: &SharedRunner,
    keyboard: &mut Keyboard,
    kind: Kind,
    first_line: &str,
) -> Result<Flow> {
    if kind == Kind::Counted && !keyboard.is_within_paste() {
        let request = StyledLine::styled(SAMPLE_REQUEST, Style::DIM);
        runner.borrow_mut().printer.output.tell([request]);
    }

    let start = format!("{first_line}\n");
    let Some(mut text) = keyboard.text(start, |text| kind.is_complete(text))? else {
        return Ok(Ok(()));
    };
    while let Some(line) = keyboard.take_pasted_line(|line| kind.continues_with(line)) {
        text += &format!("{line}\n");
    }

    let mut runner = runner.borrow_mut();
    let loading = kind.loading(&text);

    // Commands that come with their answers are checked, and so start from an empty table.
    let has_only_commands = kind == Kind::Commands && loading.texts.len() == 1;
    if has_only_commands
        && runner
            .context
            .session
            .current_sheet()
            .used_range()
            .is_some()
    {
        runner.context.notes.push(TABLE_IS_NOT_EMPTY.to_owned());
    }

    let pastes = loading
        .texts
        .iter()
        .map(|text| Input::of_text(PASTE_NAME, text));
    Ok(run_line(&mut runner, loading.line, &Vec::from_iter(pastes)))
}

/// Runs a line. If the line needs pasted data, this reads the data and runs the line again.
fn run_with_pastes(runner: &SharedRunner, keyboard: &mut Keyboard, line: &str) -> Result<Flow> {
    let mut pastes = Vec::new();

    loop {
        let flow = run_line(&mut runner.borrow_mut(), line, &pastes);
        if flow != Err(Stop::NeedsPaste) {
            return Ok(flow);
        }

        progress_bar::hide();
        if !keyboard.is_within_paste() {
            let request = StyledLine::styled(PASTE_REQUEST, Style::DIM);
            runner.borrow_mut().printer.output.tell([request]);
        }
        match keyboard.text(String::new(), |_| false)? {
            Some(text) => pastes.push(Input::of_text(PASTE_NAME, &text)),
            None => return Ok(Ok(())),
        }
    }
}

fn run_line(runner: &mut Runner, line: &str, pastes: &[Input]) -> Flow {
    progress::begin();
    runner.printer.measure_screen();

    runner.context.pasted = pastes.iter().cloned().collect();
    let flow = runner.run(Script::of_texts(&[line], Place::Prompt));
    runner.context.pasted.clear();

    // Running the line again would repeat these notes.
    if flow == Err(Stop::NeedsPaste) {
        runner.context.notes.clear();
    }
    flow
}

fn explain_stop(runner: &mut Runner, stop: Stop, skipped_lines: usize) {
    if stop == Stop::Interrupted {
        runner
            .printer
            .output
            .tell([StyledLine::plain("\rInterrupted.")]);
    } else if skipped_lines > 0 {
        let skipped = counted(skipped_lines, "line");
        runner
            .context
            .notes
            .push(format!("skipped the rest of the paste ({skipped})"));
    }
}

/// Records the last command in the journal, and writes its output to the screen.
fn record_and_flush(runner: &mut Runner) -> Flow {
    interrupt::reset();
    runner.context.record();

    progress_bar::hide();
    runner.flush()
}

/// Returns the text of the prompt, which names the current sheet if there are several.
fn prompt_text(book: &Book) -> String {
    if book.tabs().len() == 1 {
        return "cellsh> ".to_owned();
    }

    let name = text::one_line(&book.current().name);
    format!("cellsh:{}> ", text::cut(&name, LONGEST_SHEET_NAME))
}
