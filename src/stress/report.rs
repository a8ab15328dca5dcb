//! Tells the user what a stress test has found.

use std::io::Write;

use super::case::Case;
use super::program::Times;
use super::trial::{self, Failure, Fault};
use super::{Program, wrapper};
use crate::base::phrase::{counted, grouped};
use crate::base::{Result, text};
use crate::render::{Screen, Style, StyledLine};
use crate::script::Output;

const MOST_LINES_QUOTED: usize = 8;
const WIDEST_QUOTE: usize = 76;
/// The lines of a screen that are kept for the verdict, which follows the input.
const VERDICT_LINES: usize = 8;

pub(super) struct SlowestRun {
    pub(super) times: Times,
    pub(super) input_size: String,
}

pub(super) fn tell(output: &mut Output, message: &str) {
    let lines = message.lines().map(text::one_line);
    output.tell_wrapped(lines.map(StyledLine::plain));
}

pub(super) fn slowest_run(slowest: &SlowestRun, output: &mut Output) {
    let wall = slowest.times.wall.as_secs_f64();
    let time = match slowest.times.cpu {
        Some(cpu) => format!(
            "{:.2} s of CPU time ({wall:.2} s in all)",
            cpu.as_secs_f64()
        ),
        None => format!("{wall:.2} s"),
    };

    let size = &slowest.input_size;
    tell(output, &format!("The slowest run took {time}, on {size}"));
}

/// Prints a failing input to standard output. If the input would scroll off a terminal, it is
/// written to a file instead.
pub(super) fn failing_input(input: &str, lines_at_first: usize, output: &mut Output) -> Result<()> {
    let lines = counted(input.lines().count(), "line");
    let heading = format!(
        "Your program fails on this input of {lines} (shrunk from {})",
        grouped(lines_at_first)
    );

    if output.screen().is_none_or(|screen| fits(input, screen)) {
        tell(output, &format!("{heading}:"));
        return Ok(output.write_all(input.as_bytes())?);
    }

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

fn fits(input: &str, screen: Screen) -> bool {
    input.lines().count() <= screen.less(VERDICT_LINES).height
        && input.lines().all(|line| line.len() <= screen.width)
}

pub(super) fn verdict<C: Case>(case: &C, failure: &Failure, output: &mut Output) -> Result<()> {
    tell(output, &failure.message);

    if failure.fault == Fault::WrongAnswer {
        tell(output, &quoted("Your program printed", &failure.printed));
        tell(
            output,
            &quoted("The right answer is", &trial::right_answer(case)?),
        );
    }
    if !failure.complaints.trim().is_empty() {
        let heading = "On standard error, your program printed";
        tell(output, &quoted(heading, &failure.complaints));
    }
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
pub(super) fn parallel_edges(input: &str, failure: &Failure, output: &mut Output) {
    output.note(
        "your program fails on a graph with parallel edges. The contest's statement does not say \
         whether they occur, so it is safer to keep the lightest edge between two nodes.",
    );

    tell(output, &quoted("The graph is", input));
    tell(output, failure.message.lines().next().unwrap_or_default());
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
