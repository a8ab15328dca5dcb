//! Runs the program once, and judges its answer with the commands that a user would type.

use super::case::Case;
use super::program::{Ending, MOST_OUTPUT_MEGABYTES, Program};
use crate::base::phrase::counted;
use crate::base::{ErrorKind, Result, Size, interrupt, text};
use crate::formats::Input;
use crate::script::{Output, Place, Runner, Script};

const MOST_LINES_QUOTED: usize = 8;
const WIDEST_QUOTE: usize = 76;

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

/// Returns `None` if the program's answer is right. `report` is called while the program runs, and
/// an error from `report` stops the program.
pub(super) fn run<C: Case>(
    case: &C,
    program: &Program,
    report: impl Fn() -> Result<()>,
) -> Result<Option<Failure>> {
    let input = case.text();
    let run = program.run(&input, report)?;

    let (fault, message) = match run.ending {
        Ending::Exited(status) if status.success() => match judge::<C>(&input, &run.printed)? {
            Some(mistake) => (Fault::WrongAnswer, format!("Wrong answer: {mistake}")),
            None => return Ok(None),
        },
        Ending::Exited(status) => (Fault::Crash, format!("The program crashed, with {status}")),
        Ending::TimedOut => {
            let seconds = program.timeout.as_secs_f64();
            (
                Fault::TimeOut,
                format!("Time limit: the program did not end within {seconds} s (--timeout)"),
            )
        }
        Ending::Flooded => {
            let message = format!(
                "The program printed more than {MOST_OUTPUT_MEGABYTES} MB, and was stopped"
            );
            (Fault::EndlessOutput, message)
        }
    };

    Ok(Some(Failure {
        fault,
        message,
        printed: run.printed,
        complaints: run.complaints,
    }))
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

pub(super) fn explain<C: Case>(case: &C, failure: &Failure) -> Result<String> {
    let mut explanation = format!("{}\n", failure.message);

    if failure.fault == Fault::WrongAnswer {
        explanation += &quoted("The program printed", &failure.printed);
        explanation += &quoted("A right answer is", &right_answer(case)?);
    }
    if !failure.complaints.trim().is_empty() {
        explanation += &quoted("On standard error it printed", &failure.complaints);
    }
    Ok(explanation)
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

/// Returns the text under a heading. Of a long text, only the start and the end are kept, because a
/// crash names its cause there.
fn quoted(heading: &str, text: &str) -> String {
    let mut lines: Vec<String> = text
        .lines()
        .map(|line| text::cut(line, WIDEST_QUOTE).into_owned())
        .collect();
    if lines.is_empty() {
        return format!("{heading} nothing\n");
    }

    if lines.len() > MOST_LINES_QUOTED {
        let left_out = MOST_LINES_QUOTED / 2..lines.len() - MOST_LINES_QUOTED / 2;
        let remark = format!("({})", counted(left_out.len(), "more line"));
        lines.splice(left_out, [remark]);
    }
    format!("{heading}:\n  {}\n", lines.join("\n  "))
}
