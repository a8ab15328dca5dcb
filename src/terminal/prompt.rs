//! The line-editing prompt. An error never ends it, and each edit is on disk before the next prompt.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use rustyline::Editor;
use rustyline::config::{Behavior, ColorMode, CompletionType, Config};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;

use super::helper::Helper;
use crate::base::{Error, Result};
use crate::base::{interrupt, progress};
use crate::formats::text::numbered_lines;
use crate::render::{Line, Style, text};
use crate::script::{Flow, Place, Runner, Stop};
use crate::store::{Journal, StateFolder};

const GREETING: &str = "cellsh: try SET A1 hello, then MERGE A1 B2. :help lists the commands.";
const HISTORY_LINES: usize = 5000;

pub(crate) fn prompt(runner: &mut Runner, opened: Option<&Path>, shows_progress: bool) -> Flow {
    super::progress_bar::hide();
    runner.keeps_going = false;
    let history = greet(runner, opened);
    let shared = RefCell::new(runner);
    let result = converse(&shared, history.as_deref(), shows_progress);

    let runner = shared.into_inner();
    interrupt::return_to_prompt();
    let is_kept = runner.context.session.is_unsaved();
    runner.context.set_work_aside();
    if is_kept && runner.context.journal.is_some() {
        runner.output.tell([Line::styled(
            "Unsaved work is kept; :recover brings it back.",
            Style::DIM,
        )]);
    }
    runner.failure = None;
    result.or_else(|error| {
        runner.fail(
            error.within("cannot read from the terminal"),
            "",
            Place::Arguments,
        )
    })
}

/// Also sets up the state folder, and returns the history file in it.
fn greet(runner: &mut Runner, opened: Option<&Path>) -> Option<PathBuf> {
    let _ = runner.flush();
    if opened.is_none_or(|file| runner.introduce(file).is_err()) {
        runner.output.tell([Line::plain(GREETING)]);
    }
    let prepared = StateFolder::locate()
        .ok_or_else(|| Error::new("there is no home folder"))
        .and_then(|store| {
            let history = store.history_file();
            store
                .create()
                .map_err(|error| Error::from(error).within(store.path().display()))?;
            Ok((store, history))
        });
    let (store, history) = prepared
        .inspect_err(|error| {
            runner
                .context
                .notes
                .push(format!("history and :recover are off ({error})"))
        })
        .ok()?;
    if store.announce() {
        runner
            .context
            .notes
            .push("an earlier prompt left unsaved work; :recover brings it back".into());
    }
    runner.context.journal = Some(Journal::new(store));
    Some(history)
}

fn converse(
    runner: &RefCell<&mut Runner>,
    history: Option<&Path>,
    shows_progress: bool,
) -> Result<()> {
    let colour = runner.borrow().screen.is_some_and(|screen| screen.colour);
    let config = (Config::builder()
        .max_history_size(HISTORY_LINES)
        .map_err(Error::new)?)
    .completion_type(CompletionType::List)
    .completion_show_all_if_ambiguous(true)
    .color_mode(if colour {
        ColorMode::Forced
    } else {
        ColorMode::Disabled
    })
    .behavior(Behavior::PreferTerm);
    let mut editor: Editor<Helper, FileHistory> =
        Editor::with_config(config.build()).map_err(Error::new)?;
    editor.set_helper(Some(Helper { runner, colour }));
    // History is a convenience: a file that cannot be read or written must not get in the way.
    let _ = history.map(|history| editor.load_history(history));
    loop {
        let prompt = {
            let mut runner = runner.borrow_mut();
            interrupt::return_to_prompt();
            runner.context.record();
            super::progress_bar::hide();
            if runner.flush() == Err(Stop::ClosedPipe) {
                return Ok(());
            }
            prompt_text(&runner)
        };
        let typed = match editor.readline(&prompt) {
            Ok(typed) => typed,
            Err(ReadlineError::Interrupted | ReadlineError::Signal(_)) => continue,
            Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                continue;
            }
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(Error::new(error)),
        };
        for (_, line) in numbered_lines(&typed).filter(|(_, line)| !line.trim().is_empty()) {
            let _ = editor.add_history_entry(line);
        }
        let _ = history.map(|history| editor.append_history(history));
        if shows_progress {
            progress::begin();
        }
        if matches!(
            run_typed(&mut runner.borrow_mut(), &typed),
            Err(Stop::Quit | Stop::ClosedPipe)
        ) {
            return Ok(());
        }
    }
}

/// Runs a line, or each line of a paste. Like a script, a paste stops at its first error.
fn run_typed(runner: &mut Runner, typed: &str) -> Flow {
    interrupt::return_to_prompt();
    runner.screen = runner.output.screen();
    let mut lines = numbered_lines(typed);
    let flow = lines.try_for_each(|(_, line)| runner.run_line(line, Place::Prompt));
    match (
        flow,
        lines.filter(|(_, line)| !line.trim().is_empty()).count(),
    ) {
        (Err(Stop::Interrupted), _) => runner.output.tell([Line::plain("\rInterrupted.")]),
        (Err(Stop::Failed), left @ 1..) => runner.context.notes.push(format!(
            "skipped the {} pasted after it",
            crate::base::phrase::counted(left, "line")
        )),
        _ => {}
    }
    flow
}

/// Names the sheet once there are several.
fn prompt_text(runner: &Runner) -> String {
    match runner.context.session.book() {
        book if book.tabs().len() > 1 => {
            format!(
                "cellsh:{}> ",
                text::cut(&text::one_line(&book.current().name), 16)
            )
        }
        _ => "cellsh> ".into(),
    }
}
