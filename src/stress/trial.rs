//! Runs the program once, and judges its answer with the commands that a user would type.

use std::time::Duration;

use super::case::Case;
use super::process_group::Usage;
use super::program::{Ending, MOST_OUTPUT_MEGABYTES, Program};
use crate::base::{Cell, Error, ErrorKind, Result, Size, interrupt};
use crate::formats::Input;
use crate::script::{Output, Place, Runner, Script};

/// The judge's messages call the program's output by this name.
const OUTPUT_NAME: &str = "output";
/// Java and Node.js have their own limits on memory, and report them with these words.
const OUT_OF_MEMORY: [&str; 2] = ["java.lang.OutOfMemoryError", "heap out of memory"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    WrongAnswer,
    Crash,
    OutOfTime,
    OutOfMemory,
    Stuck,
    EndlessOutput,
}

pub(super) struct Failure {
    pub(super) fault: Fault,
    /// Says what is wrong. The report adds what depends on the limits.
    pub(super) message: String,
    pub(super) hint: Option<String>,
    /// The row and the column of the first mistake in a wrong answer.
    pub(super) first_mistake: Option<Cell>,
    pub(super) printed: String,
    pub(super) complaints: String,
}

pub(super) struct Trial {
    /// `None` if the program's answer is right.
    pub(super) failure: Option<Failure>,
    pub(super) usage: Usage,
    pub(super) wall_time: Duration,
}

impl Fault {
    /// Returns whether each run with this fault takes long.
    pub(super) fn is_slow(self) -> bool {
        matches!(self, Self::OutOfTime | Self::Stuck)
    }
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
    let has_run_out_of_memory = OUT_OF_MEMORY
        .iter()
        .any(|words| run.complaints.contains(words));

    let finding = match run.ending {
        Ending::Exited(status) if status.success() => {
            judge::<C>(&input, &run.printed)?.map(|mistake| (Fault::WrongAnswer, mistake))
        }
        Ending::Exited(_) if has_run_out_of_memory => Some((
            Fault::OutOfMemory,
            Error::new("your program ran out of memory"),
        )),
        Ending::Exited(status) => Some((
            Fault::Crash,
            Error::new(format!("your program crashed, with {status}")),
        )),
        Ending::OutOfTime => Some((
            Fault::OutOfTime,
            Error::new("your program used too much CPU time"),
        )),
        Ending::OutOfMemory => Some((
            Fault::OutOfMemory,
            Error::new("your program used too much memory"),
        )),
        Ending::Stuck => {
            let seconds = run.wall_time.as_secs();
            let message =
                format!("your program was mostly waiting, and had not ended after {seconds} s");
            Some((Fault::Stuck, Error::new(message)))
        }
        Ending::Flooded => {
            let message = format!(
                "your program printed more than {MOST_OUTPUT_MEGABYTES} MB, and was stopped"
            );
            Some((Fault::EndlessOutput, Error::new(message)))
        }
    };

    let failure = finding.map(|(fault, error)| Failure {
        fault,
        message: without_output_name(&error.to_string()).to_owned(),
        hint: error.hint().map(str::to_owned),
        first_mistake: error.place_in_answer(),
        printed: run.printed,
        complaints: run.complaints,
    });
    Ok(Trial {
        failure,
        usage: run.usage,
        wall_time: run.wall_time,
    })
}

/// The output is no file, so `output:3: ` before a message would not help to find anything.
fn without_output_name(message: &str) -> &str {
    match message.split_once(": ") {
        Some((place, rest)) if place.starts_with(OUTPUT_NAME) => rest,
        _ => message,
    }
}

/// Returns what is wrong with an answer, or `None` if the answer is right.
pub(super) fn judge<C: Case>(input: &str, printed: &str) -> Result<Option<Error>> {
    let line = format!("{} - --check -", C::LOADER);
    let files = [
        Input::of_text("input", input),
        Input::of_text(OUTPUT_NAME, printed),
    ];

    match ask(&line, &files) {
        Ok(_) => Ok(None),
        Err(error) if error.kind() == ErrorKind::Failed => Ok(Some(error)),
        Err(error) => Err(error),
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
