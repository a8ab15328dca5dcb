//! Tells the user what a stress test has found.

use std::io::Write;

use super::program::Program;
use super::trial::{Failure, Fault};
use super::verdict::Verdict;
use super::{quotes, wrapper};
use crate::base::phrase::{counted, grouped};
use crate::base::{Result, text};
use crate::render::{Style, StyledLine};
use crate::script::Output;

/// After the verdict come a note and the prompt, which must not push the input off the screen.
const LINES_AFTER_VERDICT: usize = 2;

pub(super) fn tell(output: &mut Output, message: &str) {
    let lines = message.lines().map(text::one_line);
    output.tell_wrapped(lines.map(StyledLine::plain));
}

/// Prints a failing input to standard output, and then the verdict. If the input would scroll off a
/// terminal, it is written to a file instead.
pub(super) fn failure(
    input: &str,
    lines_at_first: usize,
    verdict: &Verdict,
    output: &mut Output,
) -> Result<()> {
    let lines = counted(input.lines().count(), "line");
    let heading = format!(
        "Your program fails on this input of {lines} (shrunk from {})",
        grouped(lines_at_first)
    );

    let screen = output.screen();
    let fits = |parts: &[&str]| {
        screen.is_none_or(|screen| {
            let wrapped = parts
                .iter()
                .map(|part| text::wrap(part.trim_end(), screen.width).len());
            wrapped.sum::<usize>() + LINES_AFTER_VERDICT <= screen.height
        })
    };

    let shows_input = fits(&[&heading, input, &verdict.cause]);
    if shows_input {
        tell(output, &format!("{heading}:"));
        output.write_all(input.as_bytes())?;
    } else {
        keep_in_file(input, &heading, output)?;
    }

    tell(output, &verdict.cause);
    if !shows_input || fits(&[&heading, input, &verdict.cause, &verdict.answers]) {
        tell(output, &verdict.answers);
    }
    Ok(())
}

fn keep_in_file(input: &str, heading: &str, output: &mut Output) -> Result<()> {
    let mut file = tempfile::Builder::new()
        .prefix("case-")
        .suffix(".txt")
        .tempfile()?;
    file.write_all(input.as_bytes())?;
    let (_, path) = file.keep().map_err(|failure| failure.error)?;

    tell(
        output,
        &format!("{heading}. It is too large for the screen, so it is in this file:"),
    );
    output.tell([StyledLine::plain(text::one_line(&path.to_string_lossy()))]);
    Ok(())
}

/// Shows how to wrap a bare `solution` function, if the failure looks like that of such a function.
pub(super) fn wrapper_advice(program: &Program, failure: &Failure, output: &mut Output) {
    // Java refuses to start a class that has no main method.
    let lacks_main = failure.complaints.contains("main(String[]");
    let has_run = failure.fault == Fault::WrongAnswer;
    if !failure.printed.trim().is_empty() || !(has_run || lacks_main) {
        return;
    }

    for wrapper in wrapper::candidates_for(program) {
        tell(output, &wrapper.advice());

        // Code is not wrapped, so that it can be copied.
        let code = wrapper
            .lines()
            .map(|line| StyledLine::styled(line, Style::BOLD));
        output.tell(code);
    }
}

/// Reports a failure on a graph with parallel edges. It is only a note, with its input on standard
/// error, because the contest's statement does not say whether such graphs occur.
pub(super) fn parallel_edges(input: &str, headline: &str, output: &mut Output) {
    output.note(
        "your program fails on a graph with parallel edges. The contest's statement does not say \
         whether they occur, so it is safer to keep the lightest edge between two nodes.",
    );

    tell(output, &quotes::quoted("The graph is", input));
    tell(output, headline.lines().next().unwrap_or_default());
}
