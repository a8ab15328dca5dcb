//! Runs the program once, and judges its answer with the commands that a user would type.

use super::case::Case;
use super::program::{Ending, MOST_OUTPUT_MEGABYTES, Program, Times};
use crate::base::{ErrorKind, Result, Size, interrupt};
use crate::formats::Input;
use crate::script::{Output, Place, Runner, Script};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    WrongAnswer,
    Crash,
    TimeOut,
    EndlessOutput,
}

pub(super) struct Failure {
    pub(super) fault: Fault,
    pub(super) message: String,
    pub(super) printed: String,
    pub(super) complaints: String,
}

pub(super) struct Trial {
    /// `None` if the program's answer is right.
    pub(super) failure: Option<Failure>,
    pub(super) times: Times,
}

/// Runs the program on a case. `report` is called while the program runs, and an error from
/// `report` stops the program.
pub(super) fn run<C: Case>(
    case: &C,
    program: &Program,
    report: impl Fn() -> Result<()>,
) -> Result<Trial> {
    let input = case.text();
    let run = program.run(&input, report)?;

    let finding = match run.ending {
        Ending::Exited(status) if status.success() => {
            let mistake = judge::<C>(&input, &run.printed)?;
            mistake.map(|mistake| (Fault::WrongAnswer, format!("Wrong answer: {mistake}")))
        }
        Ending::Exited(status) => {
            Some((Fault::Crash, format!("Your program crashed, with {status}")))
        }
        Ending::TimedOut => Some((Fault::TimeOut, describe_time_out(program, run.times))),
        Ending::Flooded => Some((
            Fault::EndlessOutput,
            format!("Your program printed more than {MOST_OUTPUT_MEGABYTES} MB, and was stopped"),
        )),
    };

    let failure = finding.map(|(fault, message)| Failure {
        fault,
        message,
        printed: run.printed,
        complaints: run.complaints,
    });
    Ok(Trial {
        failure,
        times: run.times,
    })
}

fn describe_time_out(program: &Program, times: Times) -> String {
    let limit = program.timeout.as_secs_f64();
    let mut message = format!("Time limit: your program did not end within {limit} s.");

    if let Some(cpu) = times.cpu {
        message += &format!(" It used {:.2} s of CPU time.", cpu.as_secs_f64());
        if cpu < times.wall / 2 {
            message += " So it was mostly waiting, perhaps because the machine is busy.";
        }
    }
    message
        + "\nhint: --timeout sets the limit; a shrunk input has to fail even with twice the time"
}

/// Returns what is wrong with an answer, or `None` if the answer is right.
pub(super) fn judge<C: Case>(input: &str, printed: &str) -> Result<Option<String>> {
    let line = format!("{} - --check -", C::LOADER);
    let files = [
        Input::of_text("input", input),
        Input::of_text("output", printed),
    ];

    match ask(&line, &files) {
        Ok(_) => Ok(None),
        Err(error) if error.kind() != ErrorKind::Failed => Err(error),
        Err(error) => Ok(Some(match error.hint() {
            Some(hint) if hint.starts_with(':') => format!("{error}\nhint: with -i, {hint}"),
            Some(hint) => format!("{error}\nhint: {hint}"),
            None => error.to_string(),
        })),
    }
}

pub(super) fn right_answer<C: Case>(case: &C) -> Result<String> {
    ask(
        &format!("{} -", C::LOADER),
        &[Input::of_text("input", &case.text())],
    )
}

/// Runs a line in a new session and returns its output. The line gets these files for its `-`
/// arguments.
fn ask(line: &str, files: &[Input]) -> Result<String> {
    let mut runner = Runner::new(Size::DEFAULT, Output::default());
    runner.context.pasted.extend(files.iter().cloned());

    // If the line stops for another reason than an interruption, the runner keeps that reason as
    // its failure.
    let _ = runner.run(Script::of_texts(&[line], Place::Caller));
    interrupt::check()?;

    match runner.take_failure() {
        Some(error) => Err(error),
        None => Ok(String::from_utf8_lossy(&runner.printer.output.take()).into_owned()),
    }
}
