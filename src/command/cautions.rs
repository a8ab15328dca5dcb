//! What someone who edits a workbook should hear at once, and only once.

use foldhash::HashSet;

use super::Context;
use crate::book::Book;

#[derive(Default)]
pub(super) struct Cautions {
    given: HashSet<String>,
    /// What kept the workbook from being saved after the last edit, or when it was opened.
    known_faults: HashSet<String>,
}

impl Cautions {
    pub(super) fn for_book(book: &Book) -> Self {
        let mut cautions = Self::default();
        if book.source.is_some() {
            cautions.known_faults = book
                .obstacles()
                .into_iter()
                .map(|obstacle| obstacle.fault)
                .collect();
        }
        cautions
    }

    pub(super) fn was_given(&self, key: &str) -> bool {
        self.given.contains(key)
    }

    pub(super) fn mark_given(&mut self, key: String) {
        self.given.insert(key);
    }
}

/// For a command that has just edited the sheets.
pub(super) fn give(context: &mut Context) {
    let book = context.session.book();
    let Some(provenance) = &book.provenance else {
        return;
    };
    let cautions = &mut context.cautions;

    let mut notes = Vec::new();
    if provenance.has_lost_formulas {
        let name = &provenance.file_name;
        notes.push(format!("the formulas of {name} are not kept, so no total follows an edit; those of xlsx files are"));
    }
    if book.current().is_protected {
        notes.push(format!(
            "{} is protected in its workbook, and stays so",
            book.current().name
        ));
    }
    notes.retain(|note| cautions.given.insert(note.clone()));

    // A script hears of these when it saves, since its next line may well mend them.
    if book.source.is_some() && context.mode.wants_feedback {
        let obstacles = book.obstacles();
        let new = obstacles
            .iter()
            .filter(|obstacle| !cautions.known_faults.contains(&obstacle.fault));
        notes.extend(new.map(|obstacle| obstacle.to_note()));
        cautions.known_faults = obstacles
            .into_iter()
            .map(|obstacle| obstacle.fault)
            .collect();
    }
    context.notes.extend(notes);
}
