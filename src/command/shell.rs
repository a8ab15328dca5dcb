//! Commands that control the shell itself.

use super::{Args, Command, Context, Opt, Outcome, Parameter, Reply, open};
use crate::base::{Result, Size};
use crate::book::Document;
use crate::check::{ScriptJudge, answers_in};
use crate::formats::Input;

const CHECK: Opt = Opt::new(
    "--check",
    &[Parameter::FILE],
    "check your program's answers, given as lines or as a list",
);

pub(super) const RUN: Command = Command {
    name: ":run",
    forms: &[&[Parameter::FILE]],
    options: &[CHECK, Opt::ENCODING],
    summary: "replay a script in this shell",
    details: "Each line is a separate command. If a line fails, the changes of the earlier lines \
              are kept.",
    example: ":run edits.txt",
    run,
};

fn run(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.word("a script")?;
    args.end()?;

    let input = context.input(file, args)?;
    let mut judge = None;
    if let Some(file) = args.option(&CHECK) {
        let answers = context.read_text(file, args)?;
        judge = Some(Box::new(ScriptJudge::new(&answers.name, &answers.text)));
    }
    Ok(Reply::Request(Outcome::Run(Box::new(input), judge)))
}

pub(super) const STEP: Command = Command {
    name: ":step",
    forms: &[&[Parameter::FILE.called("SCRIPT").optional()]],
    options: &[Opt::ENCODING],
    summary: "step through a script, forward and back",
    details: ":step shows the script beside the table on the full screen, where ? lists the keys. \
              When you leave, the table stays as it was last shown. After cellsh --stress table \
              -i, :step without a SCRIPT replays the failing case.",
    example: ":step edits.txt",
    run: step,
};

fn step(context: &mut Context, args: &mut Args) -> Result<Reply> {
    if args.remaining().is_empty()
        && let Some(case) = &context.failing_case
    {
        let script = Input::of_text("the failing case", &case.script);
        let answers = answers_in(&case.printed);

        start_from_empty_table(context);
        return Ok(Reply::Request(Outcome::Step(
            Box::new(script),
            Some(answers),
        )));
    }

    let file = args.word("a script")?;
    args.end()?;

    let input = context.input(file, args)?;
    Ok(Reply::Request(Outcome::Step(Box::new(input), None)))
}

/// Replaces the sheets with the contest's empty table, as one step for `:undo`.
fn start_from_empty_table(context: &mut Context) {
    if context.session.book().file_name.is_some() {
        context.set_work_aside();
    }

    // A later session does not know the failing case, so it cannot replay this command.
    context.session.mark_unrepeatable();
    open::replace_book(context, Document::blank(Size::DEFAULT).book);
}

pub(super) const QUIT: Command = Command {
    name: ":quit",
    forms: &[&[]],
    options: &[],
    summary: "leave (also exit, quit or Ctrl-D)",
    details: "cellsh does not ask before leaving, because :recover can bring back unsaved work.",
    example: ":quit",
    run: quit,
};

fn quit(_: &mut Context, args: &mut Args) -> Result<Reply> {
    args.end()?;
    Ok(Reply::Request(Outcome::Quit))
}
