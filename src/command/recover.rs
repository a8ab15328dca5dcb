//! `:recover`, for the sheets that a prompt left unsaved.

use std::time::Duration;

use super::{Args, Command, Context, Mode, Opt, Parameter, Presenter, Reply, Rows, execute, open};
use crate::base::phrase::{counted, excerpt, some_of};
use crate::base::{Result, bail};
use crate::book::{Book, Document};
use crate::session::Replay;
use crate::store::{LeftJournal, Recording, StateFolder};

const LIST: Opt = Opt::flag("--list", "list the sets, newest first");

pub(super) const RECOVER: Command = Command {
    name: ":recover",
    forms: &[&[Parameter::NUMBER.optional()]],
    options: &[LIST],
    summary: "bring back unsaved work",
    details: "Brings back, as one step for :undo, the newest or Nth set of sheets that a prompt \
              left unsaved: by quitting, by a crash, or by an :open over them. The newest 20 sets \
              are kept.",
    example: ":recover --list",
    run: recover,
};

fn recover(context: &mut Context, args: &mut Args) -> Result<Reply> {
    if args.has(&LIST) {
        args.end()?;
        return Ok(list(context));
    }
    let number = args.count()? as usize;
    args.end()?;

    let journals = unsaved_journals();
    if journals.is_empty() {
        bail!("there is nothing to recover");
    }
    let Some(journal) = journals.get(number - 1) else {
        let sets = counted(journals.len(), "set");
        bail!("there is no set {number}; :recover --list shows {sets}");
    };

    let document = restore(journal)?;
    context.session.restrict_replay(Replay::Impossible);
    open::replace_document(context, document);
    open::introduction(context, "Recovered")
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
        let contents = match restore(&journal) {
            Ok(document) => describe(&document.book),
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

/// Nobody watches a journal being replayed.
struct Unseen;

impl Presenter for Unseen {
    fn mode(&self) -> Mode {
        Mode::default()
    }

    fn present(&mut self, _: Reply, _: &mut Context) -> Result<()> {
        Ok(())
    }
}

/// Replays a journal's steps on its snapshot.
fn restore(journal: &LeftJournal) -> Result<Document> {
    let recording = Recording::read(&journal.path)?;
    let mut scratch = Context::new(recording.snapshot);

    for step in recording.steps {
        scratch.session.switch_to(step.sheet_position);
        execute(&step.line, &mut scratch, &mut Unseen)
            .map_err(|error| error.within(journal.path.display()))?;
    }

    scratch.session.switch_to(recording.last_sheet_position);
    Ok(scratch.session.into_document())
}

fn describe(book: &Book) -> String {
    let names = book.tabs().iter().map(|tab| tab.name.to_string());
    let values = book
        .current()
        .sheet
        .values()
        .map(|value| excerpt(&value.text()));
    format!("{}: {}", some_of(names, 3), some_of(values, 3))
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
