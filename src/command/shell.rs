//! Commands that control the shell itself.

use super::{Args, Command, Context, Opt, Outcome, Parameter, Reply};
use crate::base::Result;
use crate::check::ScriptJudge;

const CHECK: Opt = Opt {
    name: "--check",
    values: &[Parameter::FILE],
    help: "check your program's answers, given as lines or as a JSON array",
};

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
    forms: &[&[Parameter::FILE.called("SCRIPT")]],
    options: &[Opt::ENCODING],
    summary: "step through a script, forward and back",
    details: ":step shows the script beside the table on the full screen, where ? lists the keys. \
              When you leave, the table stays as it was last shown.",
    example: ":step edits.txt",
    run: step,
};

fn step(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.word("a script")?;
    args.end()?;

    let input = context.input(file, args)?;
    Ok(Reply::Request(Outcome::Step(Box::new(input))))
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
