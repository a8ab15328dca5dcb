//! Chooses the program's mode from its arguments, and turns the result into an exit status.

mod arguments;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::{mem, panic};

use arguments::Arguments;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::base::{Size, interrupt, panics, progress};
use crate::command::{FailingCase, is_table_file, words};
use crate::formats::Input;
use crate::script::{Flow, Output, Place, Runner, Script, Stop};
use crate::stress::{self, Problem, Stress};
use crate::terminal::{self, Greeting, StandardStreams, progress_bar};

/// A shell reports this status for a program that a closed pipe has ended.
const CLOSED_PIPE_STATUS: u8 = 141;

/// Runs the `cellsh` program with this process's arguments, and returns its exit status.
pub fn main() -> ExitCode {
    let mut arguments = Arguments::parse();
    if arguments.stress.is_keeper {
        stress::keep();
        return ExitCode::SUCCESS;
    }
    if let Some(shell) = arguments.completions {
        return print_completions(shell);
    }

    let stress = arguments.take_stress();
    if arguments.tables().count() > 1 {
        let message = "only one table can be opened at a time";
        Arguments::command()
            .error(ErrorKind::TooManyValues, message)
            .exit();
    }

    // Without the handler, Ctrl-C still ends the program but does not clean up.
    let _ = interrupt::install();
    install_panic_hook();
    if !arguments.plain && io::stderr().is_terminal() {
        progress_bar::enable();
    }

    let mut runner = new_runner(&arguments);
    progress::begin();
    let flow = match stress {
        Some(stress) => run_stress(&stress, &arguments, &mut runner),
        None => run(&arguments, &mut runner),
    };
    progress_bar::hide();

    let flushed = runner.flush();
    let flow = flow.and(flushed);
    if flow == Err(Stop::Interrupted) {
        ExitCode::from(interrupt::EXIT_STATUS)
    } else if runner.take_failure().is_some() || flow == Err(Stop::Failed) {
        ExitCode::FAILURE
    } else if flow == Err(Stop::CutShort) {
        ExitCode::from(CLOSED_PIPE_STATUS)
    } else {
        ExitCode::SUCCESS
    }
}

fn print_completions(shell: clap_complete::Shell) -> ExitCode {
    // The script goes through a buffer, because the library panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "cellsh", &mut script);

    match io::stdout().write_all(&script) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => ExitCode::FAILURE,
        _ => ExitCode::SUCCESS,
    }
}

/// A panic that a file reader turns into an error prints nothing. Any other panic restores the
/// terminal first, so that its message can be read.
fn install_panic_hook() {
    let report = panic::take_hook();

    panic::set_hook(Box::new(move |panic| {
        if !panics::are_caught() {
            terminal::restore();
            report(panic);
        }
    }));
}

fn new_runner(arguments: &Arguments) -> Runner {
    let console = StandardStreams::new(arguments.plain, arguments.color);
    let mut runner = Runner::new(arguments.size.unwrap_or(Size::DEFAULT), Output::to(console));

    runner.set_keep_going(arguments.keep_going);
    if arguments.trace {
        runner.printer.start_tracing();
    }

    let runs_stdin = arguments.files.iter().any(|file| file.as_os_str() == "-");
    runner.context.stdin_is_taken = runs_stdin || arguments.reads_commands();
    runner.context.uses_mouse = !arguments.no_mouse;
    runner.context.encoding = arguments.encoding;
    runner
}

fn run(arguments: &Arguments, runner: &mut Runner) -> Flow {
    let flow = run_files_and_lines(arguments, runner);
    if !arguments.reads_commands() {
        return note_unused_edits(flow, runner);
    }

    let has_keyboard = io::stdin().is_terminal();
    match flow {
        Ok(()) if has_keyboard => {
            let opened = arguments.tables().next();
            terminal::prompt(runner, opened.map_or(Greeting::Usual, Greeting::About))
        }
        Ok(()) => {
            let flow = runner.run_file(Input::new("-".into(), arguments.encoding));
            note_unused_edits(flow, runner)
        }
        Err(Stop::Failed) if has_keyboard && arguments.interactive => {
            terminal::prompt(runner, Greeting::Usual)
        }
        Err(stop) => Err(stop.with_work_left()),
    }
}

/// Someone whose script edits a file and has no other effect has probably forgotten to save.
fn note_unused_edits(flow: Flow, runner: &mut Runner) -> Flow {
    let context = &mut runner.context;
    let has_result = context.has_written_a_file || runner.printer.output.has_printed();

    if matches!(flow, Ok(()) | Err(Stop::Quit))
        && !has_result
        && context.session.has_unsaved_sheets()
        && let Some(name) = &context.session.book().file_name
    {
        context.notes.push(format!(
            "{name} was edited, but nothing was written or printed; add :save to keep the edits"
        ));
    }
    flow
}

fn run_stress(stress: &Stress, arguments: &Arguments, runner: &mut Runner) -> Flow {
    let finding = match stress.run(&mut runner.printer.output) {
        Ok(Some(finding)) => finding,
        Ok(None) => return Ok(()),
        Err(error) => return runner.report(error).map_err(Stop::with_work_left),
    };
    if !arguments.interactive {
        return Err(Stop::Failed);
    }

    // The file exists until the prompt ends, so that `:step` can read it too.
    let (_file, line) = match finding.to_file() {
        Ok(saved) => saved,
        Err(error) => return runner.report(error),
    };

    // Whatever loading prints would push the case off the screen.
    let output = mem::take(&mut runner.printer.output);
    let loaded = runner.run(Script::of_texts(&[line], Place::Caller));
    runner.printer.output = output;
    loaded?;

    let mut note = "the case is loaded, and :show draws it";
    if stress.problem == Problem::Table {
        note = "the case is loaded; :step replays it and marks your program's wrong answer";
        runner.context.failing_case = Some(FailingCase {
            script: finding.input,
            printed: finding.printed,
        });
    }
    runner.context.notes.push(note.to_owned());

    if io::stdin().is_terminal() {
        terminal::prompt(runner, Greeting::None)?;
    } else {
        run(arguments, runner)?;
    }
    Err(Stop::Failed)
}

fn run_files_and_lines(arguments: &Arguments, runner: &mut Runner) -> Flow {
    for (position, file) in arguments.files.iter().enumerate() {
        let flow = if is_table_file(file) {
            // The file is opened by a command line, so that `:undo` and `:history` treat it like
            // any other `:open`.
            let line = format!(":open {}", words::quote(&file.to_string_lossy()));
            runner.run(Script::of_texts(&[line], Place::Caller))
        } else {
            runner.run_file(Input::new(file.clone(), arguments.encoding))
        };

        let is_last = position + 1 == arguments.files.len() && arguments.lines.is_empty();
        if is_last {
            return flow;
        }
        flow.map_err(Stop::with_work_left)?;
    }

    runner.run(Script::of_texts(
        &arguments.lines,
        Place::File("-c".to_owned()),
    ))
}
