//! The one way to run a line.

use super::words::{self, Word};
use super::{Args, Context, Mode, Outcome, Reply, catalogue, cautions, options};
use crate::base::{Result, interrupt};

/// Shows replies: on a terminal, in a pipe, on the view's bottom line, or not at all.
pub(crate) trait Presenter {
    fn mode(&self) -> Mode;

    fn present(&mut self, reply: Reply, context: &mut Context) -> Result<()>;
}

/// Runs a line and has its reply presented. If both succeed, its changes become one undo step;
/// otherwise they are rolled back. So stopping a long reply changes nothing either.
pub(crate) fn execute(
    line: &str,
    context: &mut Context,
    presenter: &mut impl Presenter,
) -> Result<Outcome> {
    interrupt::check()?;
    context.mode = presenter.mode();
    context.session.begin();

    let result = run_and_present(line, context, presenter);
    match result {
        Ok(_) => context.session.commit(line),
        Err(_) => context.session.roll_back(),
    }
    result
}

fn run_and_present(
    line: &str,
    context: &mut Context,
    presenter: &mut impl Presenter,
) -> Result<Outcome> {
    let reply = run(line, words::split(line)?, context)?;
    if context.session.has_edited_a_workbook() {
        context.session.settle()?;
        cautions::give(context);
    }

    match reply {
        Reply::Request(outcome) => Ok(outcome),
        Reply::Nothing if context.notes.is_empty() => Ok(Outcome::Done),
        reply => {
            presenter.present(reply, context)?;
            Ok(Outcome::Done)
        }
    }
}

fn run(line: &str, words: Vec<Word>, context: &mut Context) -> Result<Reply> {
    let Some((name, arguments)) = words.split_first() else {
        return Ok(Reply::Nothing);
    };
    let Some(command) = catalogue::find(&name.text) else {
        return Err(catalogue::unknown(&name.text).at(name.span()));
    };

    // To the contest's commands, `--x` is a value like any other.
    if !command.name.starts_with(':') {
        return (command.run)(context, &mut Args::new(command, line, arguments, &[]));
    }

    let (arguments, options) = options::separate(command, arguments)?;
    (command.run)(context, &mut Args::new(command, line, &arguments, &options))
}
