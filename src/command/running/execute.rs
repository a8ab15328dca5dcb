//! Runs one command line, whether it comes from the prompt, a script or the view.

use super::{catalogue, cautions};
use crate::base::{Naming, Result, interrupt};
use crate::command::parsing::signature::Run;
use crate::command::{Args, Command, Context, Mode, Opt, Outcome, Reply};
use crate::command::{
    control::help, looking::formulas, parsing::options, parsing::unknown, parsing::words,
};
use crate::session::Session;

/// A presenter shows replies on a terminal, in a pipe or on the view's bottom line, or drops them.
pub(crate) trait Presenter {
    fn mode(&self) -> Mode;

    fn present(&mut self, reply: Reply, context: &mut Context) -> Result<()>;
}

/// Runs a line and presents its reply. If both succeed, the line's changes become one undo step.
/// Otherwise they are rolled back, so interrupting a long reply also leaves everything unchanged.
pub(crate) fn execute(
    line: &str,
    context: &mut Context,
    presenter: &mut impl Presenter,
) -> Result<Outcome> {
    let meanings = Meanings {
        function_for: |command| command.run,
        after_edit,
    };
    execute_with(meanings, line, context, presenter)
}

/// Says what the commands do. The lines of old journals must do what they did in their release.
#[derive(Clone, Copy)]
pub(crate) struct Meanings {
    pub(crate) function_for: fn(&Command) -> Run,
    /// Does what follows from any command that has edited a workbook.
    pub(crate) after_edit: fn(&mut Session) -> Result<()>,
}

fn after_edit(session: &mut Session) -> Result<()> {
    session.remove_links_of_cleared_cells();
    session.make_totals_labels_text();
    Ok(())
}

pub(crate) fn execute_with(
    meanings: Meanings,
    line: &str,
    context: &mut Context,
    presenter: &mut impl Presenter,
) -> Result<Outcome> {
    interrupt::check()?;
    context.mode = presenter.mode();
    context.failure_after_reply = None;
    context.session.begin();

    let result = run(meanings.function_for, line, context).and_then(|reply| {
        if context.session.book().source.is_some() {
            (meanings.after_edit)(&mut context.session)?;
        }
        present(reply, context, presenter)
    });
    match result {
        Ok(_) => context.session.commit(line)?,
        Err(_) => context.session.roll_back(),
    }
    result
}

fn present(
    mut reply: Reply,
    context: &mut Context,
    presenter: &mut impl Presenter,
) -> Result<Outcome> {
    if context.session.has_edited_a_workbook() {
        // The reply reports how the totals changed, so they must be calculated before the commit.
        context.session.recalculate()?;
        formulas::report_consequences(context, &mut reply);
        cautions::warn_after_edit(context);
    }

    match reply {
        Reply::Request(outcome) => Ok(outcome),
        Reply::Nothing if context.notes.is_empty() => Ok(Outcome::Done),
        reply => {
            presenter.present(reply, context)?;

            let failure = context.failure_after_reply.take();
            failure.map_or(Ok(Outcome::Done), Err)
        }
    }
}

fn run(function_for: fn(&Command) -> Run, line: &str, context: &mut Context) -> Result<Reply> {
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
        return Err(unknown::error(&name.text).at(name.span()));
    };

    // The contest's commands treat `--x` as an ordinary value. None of them takes a single value,
    // so a lone `--help` can still ask for help.
    if !command.name.starts_with(':') {
        if matches!(arguments, [only] if only.text == Opt::HELP.name) {
            return help::explain(context, command);
        }

        let mut args = Args::new(command, line, arguments, &[]);
        let reply = function_for(command)(context, &mut args);
        if args.naming() != Naming::Address {
            context.naming = args.naming();
        }
        return reply;
    }

    let (arguments, options) = options::separate(command, arguments)?;
    let mut args = Args::new(command, line, &arguments, &options);
    if args.has(&Opt::HELP) {
        return help::explain(context, command);
    }
    if args.has(&Opt::PLAIN) {
        context.mode.screen = None;
        return function_for(command)(context, &mut args).map(Reply::into_plain);
    }
    function_for(command)(context, &mut args)
}
