//! Commands that steer the shell itself.

use super::{Args, Command, Context, Opt, Outcome, Parameter, Reply};
use crate::base::Result;

pub(super) const RUN: Command = Command {
    name: ":run",
    forms: &[&[Parameter::FILE]],
    options: &[Opt::ENCODING],
    summary: "replay a script in this shell",
    details: "Each line is a command of its own, so after an error the lines before it stand.",
    example: ":run edits.txt",
    run,
};

fn run(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.word("a script")?;
    args.end()?;

    let input = context.input(file, args)?;
    Ok(Reply::Request(Outcome::Run(Box::new(input))))
}

pub(super) const QUIT: Command = Command {
    name: ":quit",
    forms: &[&[]],
    options: &[],
    summary: "leave (also exit, quit or Ctrl-D)",
    details: "It never asks: unsaved work stays for :recover.",
    example: ":quit",
    run: quit,
};

fn quit(_: &mut Context, args: &mut Args) -> Result<Reply> {
    args.end()?;
    Ok(Reply::Request(Outcome::Quit))
}
