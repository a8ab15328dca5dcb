//! Runs a line, whoever sent it.

use super::{Args, Command, Context, Mode, Opt, Outcome, Reply};
use super::{catalogue, cautions, formulas, help, options, words};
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
        Ok(_) => context.session.commit(line)?,
        Err(_) => context.session.roll_back(),
    }
    result
}

fn run_and_present(
    line: &str,
    context: &mut Context,
    presenter: &mut impl Presenter,
) -> Result<Outcome> {
    let mut reply = run(line, context)?;
    if context.session.has_edited_a_workbook() {
        // The reply reports what has happened to the totals, so they are needed before the commit.
        context.session.recalculate()?;
        formulas::report_consequences(context, &mut reply);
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

fn run(line: &str, context: &mut Context) -> Result<Reply> {
    let (mut words, mut fault) = words::split_leniently(line);
    let command = words.first().and_then(|name| catalogue::find(&name.text));
    if command.is_some_and(Command::takes_formula) {
        words::join_formula(line, &mut words, &mut fault);
    }
    if let Some(fault) = fault {
        return Err(fault);
    }

    let Some((name, arguments)) = words.split_first() else {
        return Ok(Reply::Nothing);
    };
    let Some(command) = command else {
        return Err(catalogue::unknown(&name.text).at(name.span()));
    };

    // To the contest's commands, `--x` is a value like any other. None takes a value alone.
    if !command.name.starts_with(':') {
        if matches!(arguments, [only] if only.text == Opt::HELP.name) {
            return help::explain(context, command);
        }
        return (command.run)(context, &mut Args::new(command, line, arguments, &[]));
    }

    let (arguments, options) = options::separate(command, arguments)?;
    let mut args = Args::new(command, line, &arguments, &options);
    if args.has(&Opt::HELP) {
        return help::explain(context, command);
    }
    (command.run)(context, &mut args)
}
