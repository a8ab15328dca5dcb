//! Commands that steer the shell itself.

use super::{Args, Command, Context, ENCODING, Reply};
use crate::base::Result;

pub(super) const COMMANDS: &[Command] = &[
    Command {
        name: ":run",
        forms: &["FILE"],
        options: &[ENCODING],
        summary: "replay a script in this shell",
        details: "Each line is a command of its own, so after an error the lines before it stand.",
        example: ":run edits.txt",
        run,
    },
    Command {
        name: ":quit",
        forms: &[""],
        options: &[],
        summary: "leave (also exit, quit or Ctrl-D)",
        details: "It never asks: unsaved work stays for :recover.",
        example: ":quit",
        run: |_, args| args.end().map(|()| Reply::Quit),
    },
];

fn run(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.word("a script")?;
    args.end()?;
    Ok(Reply::Run(Box::new(context.input(file, args)?)))
}
