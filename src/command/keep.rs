//! Undo, redo, the history as a script, and saving.

use super::{Args, Command, Context, FORCE, Reply, words};
use crate::base::phrase::counted;
use crate::base::text;
use crate::base::{Error, Result};
use crate::formats::{cells, extension};
use crate::session::{Replay, Session, Step};
use crate::sheet::{Cell, Size};

pub(super) const COMMANDS: &[Command] = &[
    Command {
        name: ":undo",
        forms: &["[N]"],
        options: &[],
        summary: "take back the last change, or N",
        details: "One step is one command that changed something, :open, :walls FILE and :route FILE \
                  included.",
        example: ":undo",
        run: |context, args| travel(context, args, Session::undo, "Undid"),
    },
    Command {
        name: ":redo",
        forms: &["[N]"],
        options: &[],
        summary: "make undone changes again",
        details: "Only a new change clears what can be redone.",
        example: ":redo",
        run: |context, args| travel(context, args, Session::redo, "Redid"),
    },
    Command {
        name: ":history",
        forms: &["[FILE]"],
        options: &[FORCE],
        summary: "the changes in effect, as a script",
        details: "Prints or writes the edits, loads and sheet switches that are still in effect. Replayed \
                  while their input files are unchanged, they give the same sheets.",
        example: ":history edits.txt",
        run: history,
    },
    Command {
        name: ":save",
        forms: &["[FILE]"],
        options: &[FORCE],
        summary: "save everything as a .cells file",
        details: "Writes every sheet, the grid and the graph, with nothing lost. The default is the .cells \
                  file that these sheets came from or last went to.",
        example: ":save work.cells",
        run: save,
    },
];

fn travel(
    context: &mut Context,
    args: &mut Args,
    go: fn(&mut Session, usize) -> Result<&Step>,
    done: &str,
) -> Result<Reply> {
    let count = args.count()?;
    args.end()?;
    let step = go(&mut context.session, count as usize)?;
    let line = step.line.clone();
    let cell = step.cell();
    context.edited(cell.unwrap_or(Cell::A1), || match count {
        1 => format!("{done} {}", text::cut(line.trim(), 60)),
        _ => format!("{done} {}", counted(count, "step")),
    })
}

fn history(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.optional().filter(|file| file.text != "-");
    args.end()?;
    let script = as_script(&context.session)
        .map_err(|error| error.with_hint(":save keeps the sheets themselves"))?;
    let Some(file) = file else {
        return Ok(Reply::text(script));
    };
    let written = context
        .own_files
        .write(&file.path(), args.has(&FORCE), |out| {
            Ok(out.write_all(script.as_bytes())?)
        });
    written.map_err(|error| error.at(file.span()))?;
    context.said(|| {
        format!(
            "Wrote {} to {}",
            counted(script.lines().count(), "line"),
            file.text
        )
    })
}

fn as_script(session: &Session) -> Result<String> {
    if session.oldest_revision() != 0 {
        return Err(Error::new(
            "the oldest steps have been dropped, so the history is not whole",
        ));
    }
    let switch = |name: &str| format!(":sheet {}\n", words::quote(name));
    let mut newest_first = Vec::from_iter(session.switched_to().as_deref().map(switch));
    for Step {
        replay: origin,
        switched_to,
        line,
        ..
    } in session.steps().rev()
    {
        if *origin == Replay::Impossible {
            return Err(Error::new(format_args!(
                "the step {} cannot be replayed",
                line.trim()
            )));
        }
        newest_first.push(format!("{}\n", line.trim_matches(words::is_space)));
        newest_first.extend(switched_to.as_deref().map(switch));
    }
    newest_first.extend(
        (session.first_size() != Size::DEFAULT)
            .then(|| format!(":resize {}\n", session.first_size())),
    );
    Ok(newest_first.into_iter().rev().collect())
}

fn save(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.optional();
    args.end()?;
    let path = match file {
        Some(file) if extension(&file.path()) == "cells" => file.path(),
        Some(file) => {
            return Err(file
                .error(":save writes files whose names end in .cells")
                .with_hint(":export writes other formats"));
        }
        None => (context.session.book().home.clone()).ok_or_else(|| {
            Error::new("these sheets have no file yet").with_hint("name one: :save work.cells")
        })?,
    };
    context.own_files.write(&path, args.has(&FORCE), |out| {
        cells::write(context.session.document(), out)
    })?;
    context.session.mark_saved(Some(path.clone()));
    context.said(|| format!("Saved {}", path.display()))
}
