//! Runs a script's plain lines without the splitting, lookup and replies of `command::execute`.
//!
//! Long contest scripts consist of such lines. Every other line, including every line with a
//! mistake, is left to the commands.

use super::plain_line::{Operation, PlainLine};
use super::{Output, Script};
use crate::base::{Result, interrupt};
use crate::session::Session;
use crate::sheet::{Editor, Log};

/// Runs lines until one is not plain or has not been read yet. This gives no feedback, so the
/// caller must only use it for plain output.
pub(super) fn run_plain_lines(
    script: &mut Script,
    session: &mut Session,
    output: &mut Output,
) -> Result<()> {
    // In an opened file, an edit may change formulas and a value may need a note. Only the commands
    // handle that.
    if session.book().types_values() || session.book().file_name.is_some() {
        return Ok(());
    }
    let size = session.current_sheet().size();

    while let Some(line) = PlainLine::first_of(script.unread(), size) {
        // An operation that fails has changed nothing, so there is nothing to roll back.
        session.begin();
        let result = run(
            line.operation,
            &mut session.editor(session.current_position()),
            output,
        );
        session.commit(line.text)?;

        // The line is passed first, so that an error is reported on this line.
        script.pass_line(line.text.len(), line.ending_length);
        result?;
    }
    Ok(())
}

fn run(operation: Operation, editor: &mut Editor<impl Log>, output: &mut Output) -> Result<()> {
    interrupt::check()?;

    match operation {
        Operation::Set(cell, value) => editor.set(cell, value),
        Operation::Replace { old, new } => _ = editor.replace(old, new)?,
        Operation::Merge(first, second) => editor.merge(first, second),
        Operation::Unmerge(cell) => editor.unmerge(cell)?,
        Operation::Print(cell) => match editor.sheet().text(cell) {
            Some(text) => output.write_line(&text)?,
            None => output.write_line("EMPTY")?,
        },
    }
    Ok(())
}
