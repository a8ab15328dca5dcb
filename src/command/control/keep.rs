//! `:undo`, `:redo` and `:history`.

use crate::base::phrase::counted;
use crate::base::{Notes, Result, Size, bail, interrupt, text};
use crate::command::{Args, Command, Context, Opt, Parameter, Reply, parsing::words};
use crate::session::{Replay, Session, Step, StepSummary};

pub(crate) const UNDO: Command = Command {
    name: ":undo",
    forms: &[&[Parameter::NUMBER.optional()]],
    options: &[],
    summary: "undo the last change, or the last N",
    details: "Each command that changed something is one step. This includes :open, :walls FILE \
              and :route FILE.",
    example: ":undo",
    run: |context, args| undo_or_redo(context, args, Session::undo, "Undid"),
};

pub(crate) const REDO: Command = Command {
    name: ":redo",
    forms: &[&[Parameter::NUMBER.optional()]],
    options: &[],
    summary: "redo changes that were undone",
    details: "Undone changes can be redone until you make a new change.",
    example: ":redo",
    run: |context, args| undo_or_redo(context, args, Session::redo, "Redid"),
};

fn undo_or_redo(
    context: &mut Context,
    args: &mut Args,
    action: fn(&mut Session, usize) -> Result<StepSummary>,
    done: &str,
) -> Result<Reply> {
    let count = args.count()?;
    args.end()?;

    let last_step = action(&mut context.session, count as usize)?;

    Ok(context.feedback_near(last_step.cell, || match count {
        1 => format!("{done} {}", text::cut(last_step.line.trim(), 60)),
        _ => format!("{done} {}", counted(count, "step")),
    }))
}

pub(crate) const HISTORY: Command = Command {
    name: ":history",
    forms: &[&[Parameter::FILE.optional()]],
    options: &[Opt::FORCE],
    summary: "print your changes as a script",
    details: "The script has the edits, loads and sheet switches that have not been undone. \
              Running it gives the same sheets, as long as its input files have not changed.",
    example: ":history edits.txt",
    run: history,
};

fn history(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.optional();
    args.end()?;

    let script = as_script(&mut context.session, &mut context.notes)
        .map_err(|error| error.with_hint(":save keeps the sheets themselves"))?;
    let file = match file {
        Some(file) if file.text != "-" => file,
        _ => return Ok(Reply::text(script)),
    };

    context.write_file(
        file,
        args,
        |_, out, _| Ok(out.write_all(script.as_bytes())?),
    )?;

    let lines = counted(script.lines().count(), "line");
    Ok(context.feedback(|| format!("Wrote {lines} to {}", file.text)))
}

fn as_script(session: &mut Session, notes: &mut Notes) -> Result<String> {
    let is_new_start = |step: &Step| step.replay == Replay::AsNewStart;
    if session.oldest_revision() != 0 && !session.steps().any(|(step, _)| is_new_start(step)) {
        bail!("the oldest steps have been dropped, so the history is incomplete");
    }

    let keeps_maps = can_load_maps_again(session);
    if !keeps_maps {
        notes.push("the script lacks the commands for the grid and the graph, because it cannot load them again".to_owned());
    }

    let lines = lines_newest_first(session, keeps_maps)?;
    Ok(lines.into_iter().rev().map(|line| line + "\n").collect())
}

/// Returns false if a grid or a graph was pasted, or was loaded before the script starts.
fn can_load_maps_again(session: &Session) -> bool {
    let mut is_before_start = false;

    session.steps().rev().all(|(step, _)| {
        is_before_start |= step.replay == Replay::AsNewStart;
        step.changes_sheets() || (step.replay == Replay::ByItsCommand && !is_before_start)
    })
}

/// Returns the lines of the history. The steps are undone temporarily, to find the name that a
/// sheet had when the user switched to it.
fn lines_newest_first(session: &mut Session, keeps_maps: bool) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    let mut next_position = session.book().current_position();
    let mut past = session.rewind();

    loop {
        interrupt::check()?;

        let position = past.step().map_or(0, |(step, _)| step.final_position);
        if next_position != position {
            let name = &past.book().tabs()[next_position].name;
            lines.push(format!(":sheet {}", words::quote(name)));
        }

        let Some((step, line)) = past.step() else {
            break;
        };
        match step.replay {
            Replay::AsNewStart => break,
            _ if !keeps_maps && !step.changes_sheets() => {}
            Replay::Impossible => bail!("the step {} cannot be replayed", line.trim()),
            Replay::ByItsCommand => lines.push(line.trim_matches(words::is_space).to_owned()),
        }
        next_position = step.sheet_position;
        past.back();
    }

    let first_size = past.book().tabs()[0].sheet.size();
    if first_size != Size::DEFAULT {
        lines.push(format!(":resize {first_size}"));
    }
    Ok(lines)
}
