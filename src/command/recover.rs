//! `:recover`, for the sheets that a prompt left unsaved.

use std::time::Duration;

use super::{Args, Command, Context, Opt, Reply, Statement, open};
use crate::base::phrase::{counted, excerpt, some_of};
use crate::base::{Error, Result, bail};
use crate::book::Book;
use crate::book::Document;
use crate::session::{Replay, Session};
use crate::store::{LeftJournal, Recording, StateFolder};

const LIST: Opt = Opt::new("--list", "", "list the sets, newest first");

pub(super) const COMMANDS: &[Command] = &[Command {
    name: ":recover",
    forms: &["[N]"],
    options: &[LIST],
    summary: "bring back unsaved work",
    details: "Brings back, as one step for :undo, the newest or Nth set of sheets that a prompt left \
              unsaved: by quitting, by a crash, or by an :open over them. The newest 20 sets are kept.",
    example: ":recover --list",
    run: recover,
}];

fn recover(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let number = if args.has(&LIST) {
        1
    } else {
        args.count()? as usize
    };
    args.end()?;
    let sets = StateFolder::locate()
        .map(|store| store.unsaved_journals())
        .unwrap_or_default();
    if args.has(&LIST) {
        if sets.is_empty() {
            context.notes.push("there is nothing to recover".into());
            return Ok(Reply::Silent);
        }
        let row = |(number, set): (usize, &LeftJournal)| {
            let contents = restore(set).map_or_else(
                |error| error.to_string(),
                |contents| describe(&contents.book),
            );
            [
                number.to_string(),
                ago(set.modified.elapsed().unwrap_or_default()),
                contents,
            ]
        };
        return Ok(Reply::drawing(super::whole(
            ["N", "Last edit", "Contents"],
            (1..).zip(&sets).map(row),
            context.screen,
        )));
    }
    let contents = match sets.get(number - 1) {
        Some(set) => restore(set)?,
        None if sets.is_empty() => bail!("there is nothing to recover"),
        None => bail!(
            "there is no set {number}; :recover --list shows {}",
            counted(sets.len(), "set")
        ),
    };
    context.session.restrict_replay(Replay::Impossible);
    open::replace_contents(context, contents);
    open::introduction(context, "Recovered")
}

/// Replays a journal's steps on its snapshot.
fn restore(set: &LeftJournal) -> Result<Document> {
    let Recording {
        snapshot,
        steps,
        last_sheet_position: sheet,
    } = Recording::read(&set.path)?;
    let mut scratch = Context::new(Session::new(snapshot));
    let switch = |session: &mut Session, sheet: usize| {
        session.switch_to(sheet.min(session.book().tabs().len() - 1))
    };
    for step in steps {
        let sheet = step.sheet_position;
        let line = step.line;
        switch(&mut scratch.session, sheet);
        Statement::from(line.as_str())
            .execute(&mut scratch)
            .map_err(|error: Error| error.within(set.path.display()))?;
        scratch.session.commit(&line);
    }
    switch(&mut scratch.session, sheet);
    Ok(scratch.session.into_document())
}

fn describe(book: &Book) -> String {
    let values = book.current().sheet.groups().filter_map(|group| {
        book.current()
            .sheet
            .text(group.first())
            .as_deref()
            .map(excerpt)
    });
    format!(
        "{}: {}",
        some_of(book.tabs().iter().map(|sheet| sheet.name.to_string()), 3),
        some_of(values, 3)
    )
}

fn ago(age: Duration) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    let unit = units
        .into_iter()
        .find(|&(seconds, _)| age.as_secs() >= seconds);
    unit.map_or("just now".into(), |(seconds, name)| {
        format!("{} ago", counted(age.as_secs() / seconds, name))
    })
}
