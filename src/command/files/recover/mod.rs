//! `:recover`, which brings back the sheets that a prompt left unsaved.

mod old_journals;

use std::fs;
use std::time::Duration;

use itertools::Itertools;

use super::open;
use crate::base::phrase::{counted, excerpt, some_of};
use crate::base::{Error, Result, bail, text};
use crate::book::{Document, Loaded};
use crate::command::{Args, Command, Context, Opt, Parameter, Reply, Rows, Word};
use crate::session::Replay;
use crate::store::{LeftJournal, Recording, StateFolder, Summary};

const LIST: Opt = Opt::flag("--list", "list the sets of unsaved sheets, newest first");
const DISCARD: Opt = Opt::new(
    "--discard",
    &[Parameter::other("N|all")],
    "delete set number N, or all the sets, for good",
);

pub(crate) const RECOVER: Command = Command {
    name: ":recover",
    forms: &[&[Parameter::NUMBER.optional()]],
    options: &[LIST, DISCARD],
    summary: "bring back unsaved work",
    details: "cellsh keeps your unsaved sheets when you quit, when it crashes, and when :open \
              replaces them. :recover brings back the newest set of sheets, or set number N, as \
              one step for :undo. The newest 20 sets are kept.",
    example: ":recover --list",
    run: recover,
};

fn recover(context: &mut Context, args: &mut Args) -> Result<Reply> {
    args.at_most_one(&[LIST, DISCARD])?;
    if args.has(&LIST) {
        args.end()?;
        return Ok(list(context));
    }
    if let Some(which) = args.option(&DISCARD) {
        args.end()?;
        return discard(context, which);
    }

    let number = args.count()?;
    args.end()?;

    let journal = journal_numbered(number)?;
    let (mut document, faults) = restore(&journal)?;
    document.grid.iter_mut().for_each(Loaded::mark_recovered);
    document.graph.iter_mut().for_each(Loaded::mark_recovered);

    if let Some(first) = faults.first() {
        let lines = counted(faults.len(), "damaged line");
        context
            .notes
            .push(format!("left out {lines} of the journal: {first}"));
    }
    if context.set_work_aside() {
        let note = "the sheets that were here are now set 1, so the other sets have moved down";
        context.notes.push(note.to_owned());
    }

    context.session.mark_replay(Replay::Impossible);
    open::replace_document(context, document);
    if let Some(own) = &mut context.journal {
        own.note_held(context.session.coming_revision(), &journal.path);
    }
    open::introduction(context, "Recovered")
}

fn discard(context: &mut Context, which: &Word) -> Result<Reply> {
    let journals = if which.text.eq_ignore_ascii_case("all") {
        // The journals of saved work are not listed, but they hold the user's data too.
        StateFolder::locate().iter().for_each(StateFolder::tidy);
        unsaved_journals()
    } else {
        vec![journal_numbered(which.number()?)?]
    };

    for journal in &journals {
        fs::remove_file(&journal.path)
            .map_err(|error| Error::from(error).within(journal.path.display()))?;
    }
    Ok(context.feedback(|| format!("Discarded {}", counted(journals.len(), "set"))))
}

fn journal_numbered(number: u32) -> Result<LeftJournal> {
    let mut journals = unsaved_journals();
    if journals.is_empty() {
        bail!("there is nothing to recover");
    }
    if !(1..=journals.len()).contains(&(number as usize)) {
        let sets = counted(journals.len(), "set");
        bail!("there is no set {number}; :recover --list shows {sets}");
    }

    Ok(journals.swap_remove(number as usize - 1))
}

fn unsaved_journals() -> Vec<LeftJournal> {
    match StateFolder::locate() {
        Some(folder) => folder.unsaved_journals(),
        None => Vec::new(),
    }
}

fn list(context: &mut Context) -> Reply {
    let mut rows = Vec::new();
    for (number, journal) in (1..).zip(unsaved_journals()) {
        let age = journal.modified.elapsed().unwrap_or_default();
        let contents = match Summary::read(&journal.path) {
            Ok(summary) => describe(summary),
            Err(error) => error.to_string(),
        };
        rows.push([format!("{number}"), ago(age), contents]);
    }

    if rows.is_empty() {
        context.notes.push("there is nothing to recover".to_owned());
        return Reply::Nothing;
    }
    Reply::table(Rows::new(["N", "Last edit", "Contents"], rows).wrapped())
}

/// Returns the work in a journal. Also returns an error for each line that had to be left out.
fn restore(journal: &LeftJournal) -> Result<(Document, Vec<Error>)> {
    let recording = old_journals::replay(Recording::read(&journal.path)?, &journal.path)?;
    let mut document = recording.document;

    if let Some(position) = recording.last_sheet_position {
        document.book.switch_to(position);
    }
    if let Some(home) = recording.home {
        home.give_to(&mut document.book);
    }
    Ok((document, recording.faults))
}

fn describe(summary: Summary) -> String {
    let mut description = some_of(summary.sheet_names, 3);

    if !summary.first_values.is_empty() {
        let mut values = summary.first_values.iter().map(|value| excerpt(value));
        description += &format!(": {}", values.join(", "));
    }
    if let Some(line) = summary.last_command {
        description += &format!("; last {}", text::cut(line.trim(), 40));
    }
    description
}

fn ago(age: Duration) -> String {
    let minutes = age.as_secs() / 60;
    let hours = minutes / 60;
    let days = hours / 24;

    if days > 0 {
        format!("{} ago", counted(days, "day"))
    } else if hours > 0 {
        format!("{} ago", counted(hours, "hour"))
    } else if minutes > 0 {
        format!("{} ago", counted(minutes, "minute"))
    } else {
        "just now".to_owned()
    }
}
