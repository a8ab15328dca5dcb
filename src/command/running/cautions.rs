//! Warnings that someone who edits a workbook should get right after the edit, and only once.

use foldhash::HashSet;

use crate::book::Book;
use crate::command::Context;
use crate::session::Session;

/// Each search reads the whole sheet, so a long script only gets this many.
const MOST_SEARCHES_FOR_PARTS: usize = 10;

#[derive(Default)]
pub(crate) struct Cautions {
    /// The notes that have been given, and must not be repeated.
    given: HashSet<String>,
    /// The reasons why the workbook could not be saved after the last edit, or when it was opened.
    known_faults: HashSet<String>,
    searches_for_parts: usize,
    /// True once a command has switched to one of the book's sheets.
    pub(crate) has_chosen_sheet: bool,
}

impl Cautions {
    pub(crate) fn for_book(book: &Book) -> Self {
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

    /// Returns whether a script's UPDATE may still search for its value among the parts of texts.
    pub(crate) fn may_search_for_part(&mut self) -> bool {
        self.searches_for_parts += 1;
        self.searches_for_parts <= MOST_SEARCHES_FOR_PARTS
    }

    pub(crate) fn was_given(&self, key: &str) -> bool {
        self.given.contains(key)
    }

    pub(crate) fn mark_given(&mut self, key: String) {
        self.given.insert(key);
    }

    /// Returns a note for each reason against saving that the last edit has added.
    fn notes_on_new_obstacles(&mut self, book: &Book) -> Vec<String> {
        let mut notes = Vec::new();
        let mut faults = HashSet::default();

        for obstacle in book.obstacles() {
            if !self.known_faults.contains(&obstacle.fault) {
                notes.push(obstacle.to_note());
            }
            faults.insert(obstacle.fault);
        }

        self.known_faults = faults;
        notes
    }
}

/// Gives the warnings that apply after a command has edited the sheets.
pub(crate) fn warn_after_edit(context: &mut Context) {
    let book = context.session.book();

    for note in notes_on_file(&context.session) {
        if !context.cautions.was_given(&note) {
            context.cautions.mark_given(note.clone());
            context.notes.push(note);
        }
    }

    // A script's next line may well remove an obstacle, so a script only hears of it when it saves.
    if book.source.is_some() && context.mode.wants_feedback {
        let notes = context.cautions.notes_on_new_obstacles(book);
        context.notes.extend(notes);
    }
}

/// Returns the facts about the opened file that someone who edits it may not expect.
fn notes_on_file(session: &Session) -> Vec<String> {
    let book = session.book();
    let Some(provenance) = &book.provenance else {
        return Vec::new();
    };
    let mut notes = Vec::new();

    if book.has_unread_formulas {
        notes.push(format!(
            "cellsh reads only the results of the formulas in {}, so an edit can make them \
             stale; convert the file to xlsx to keep its formulas",
            provenance.file_name
        ));
    }
    for tab in session.edited_protected_sheets() {
        notes.push(format!(
            "the sheet {} is protected in its workbook; cellsh edits it anyway, and keeps the \
             protection",
            tab.name
        ));
    }
    if book.definitions().locks_sheet_list && session.has_changed_sheet_list() {
        let note = "the workbook's list of sheets is protected; cellsh changes it anyway, and keeps the protection";
        notes.push(note.to_owned());
    }
    notes
}
