//! Everything that commands work on: the sheets, the grid, the graph, and the way back.

mod change;
mod history;

use std::path::PathBuf;
use std::sync::Arc;

use change::Change;
pub(crate) use change::Replacement;
use history::Stack;
pub(crate) use history::{Origin, Revision, Step};

use crate::base::phrase::{counted, excerpt};
use crate::base::{Error, Result};
use crate::route::Graph;
use crate::sheet::{Cell, Log, Sheet, Size};
use crate::walls::Grid;

const FIRST_SHEET_NAME: &str = "Sheet1";

pub(crate) struct NamedSheet {
    pub(crate) name: Arc<str>,
    pub(crate) sheet: Sheet,
}

/// One or more sheets with distinct names.
pub(crate) struct Book {
    pub(crate) sheets: Vec<NamedSheet>,
    pub(crate) current: usize,
    /// The `.cells` file that these sheets came from or last went to.
    pub(crate) home: Option<PathBuf>,
    /// What the workbook that they came from has and they do not, such as formulas.
    pub(crate) left_behind: Option<String>,
}

/// What a `.cells` file holds.
pub(crate) struct Contents {
    pub(crate) book: Book,
    pub(crate) grid: Option<Arc<Grid>>,
    pub(crate) graph: Option<Arc<Graph>>,
}

pub(crate) struct Session {
    contents: Contents,
    past: Stack,
    future: Stack,
    /// What the running command draws on, and the sheet on which it was given.
    origin: Origin,
    sheet_before: usize,
    /// The current sheet's name, if the newest step ended on another.
    switched_to: Option<Arc<str>>,
    last_revision: Revision,
    saved_revision: Revision,
    first_size: Size,
}

/// The last of the steps that were undone or redone.
#[derive(Default)]
pub(crate) struct Travelled {
    pub(crate) line: String,
    /// A cell that it changed, if it edited any.
    pub(crate) cell: Option<Cell>,
}

impl Book {
    pub(crate) fn new(sheets: Vec<NamedSheet>) -> Self {
        Self {
            sheets,
            current: 0,
            home: None,
            left_behind: None,
        }
    }

    #[inline]
    pub(crate) fn current(&self) -> &NamedSheet {
        &self.sheets[self.current]
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.sheets.iter().position(|sheet| *sheet.name == *name)
    }

    pub(crate) fn check_new_name(&self, name: &str) -> Result<()> {
        if name.is_empty() {
            return Err(Error::new("a sheet's name cannot be empty"));
        } else if self.position(name).is_some() {
            return Err(Error::new(format_args!(
                "there is already a sheet named {}",
                excerpt(name)
            )));
        }
        Ok(())
    }
}

impl Session {
    pub(crate) fn new(size: Size) -> Self {
        let first = NamedSheet {
            name: FIRST_SHEET_NAME.into(),
            sheet: Sheet::new(size),
        };
        Self::holding(Contents {
            book: Book::new(vec![first]),
            grid: None,
            graph: None,
        })
    }

    pub(crate) fn holding(contents: Contents) -> Self {
        let first_size = contents.book.current().sheet.size();
        let (past, future, origin, sheet_before, switched_to) = Default::default();
        Self {
            contents,
            past,
            future,
            origin,
            sheet_before,
            switched_to,
            last_revision: 0,
            saved_revision: 0,
            first_size,
        }
    }

    pub(crate) fn contents(&self) -> &Contents {
        &self.contents
    }

    pub(crate) fn into_contents(self) -> Contents {
        self.contents
    }

    #[inline]
    pub(crate) fn book(&self) -> &Book {
        &self.contents.book
    }

    #[inline]
    pub(crate) fn sheet(&self) -> &Sheet {
        &self.book().current().sheet
    }

    /// The size that the first sheet began with.
    pub(crate) fn first_size(&self) -> Size {
        self.first_size
    }

    /// The current sheet, with the log that its edits must go to.
    #[inline]
    pub(crate) fn edit(&mut self) -> (&mut Sheet, &mut impl Log) {
        let book = &mut self.contents.book;
        (&mut book.sheets[book.current].sheet, &mut self.past)
    }

    /// Swaps in something larger than a cell, as part of the running command.
    pub(crate) fn replace(&mut self, replacement: Replacement) {
        let inverse = Change::Replace(Box::new(replacement)).apply(&mut self.contents);
        self.past.push(inverse);
    }

    /// Adds a sheet at the end and switches to it.
    pub(crate) fn add_sheet(&mut self, name: &str, sheet: Sheet) {
        let at = self.book().sheets.len();
        self.replace(Replacement::Insert {
            at,
            sheet: NamedSheet {
                name: name.into(),
                sheet,
            },
        });
    }

    /// Looks at another sheet. That is no change, so it is no step.
    pub(crate) fn switch_to(&mut self, position: usize) {
        self.contents.book.current = position;
        self.switched_to =
            (position != self.past.last_sheet()).then(|| self.book().current().name.clone());
    }

    /// Starts a command, which ends with [`Self::commit`] or [`Self::roll_back`].
    #[inline(always)]
    pub(crate) fn begin(&mut self) {
        (self.origin, self.sheet_before) = (Origin::Line, self.book().current);
    }

    /// Says that the running command draws on more than its own line.
    pub(crate) fn draw_on(&mut self, origin: Origin) {
        self.origin = origin.max(self.origin);
    }

    /// Makes the running command's changes, if there are any, one undo step.
    #[inline(always)]
    pub(crate) fn commit(&mut self, line: &str) {
        if !self.has_uncommitted_changes() {
            return;
        }
        self.last_revision += 1;
        let (revision, switched_to) = (self.last_revision, self.switched_to.as_deref());
        self.past.close(
            Step {
                revision,
                origin: self.origin,
                sheet_before: self.sheet_before as u32,
                switched_to,
                line,
            },
            self.contents.book.current,
        );
        self.switched_to = None;
        self.past.trim();
        if self.future.len() > 0 {
            self.future = Stack::default();
        }
    }

    #[inline]
    pub(crate) fn has_uncommitted_changes(&self) -> bool {
        self.past.has_open_changes()
    }

    pub(crate) fn roll_back(&mut self) {
        self.past.roll_back(&mut self.contents);
        // The revision that this command would have had may already be marked as saved.
        self.last_revision += 1;
    }

    pub(crate) fn undo(&mut self, count: usize) -> Result<Travelled> {
        let travelled = travel(
            &mut self.contents,
            &mut self.past,
            &mut self.future,
            count,
            "undo",
        );
        self.switch_to(self.book().current);
        travelled
    }

    pub(crate) fn redo(&mut self, count: usize) -> Result<Travelled> {
        let travelled = travel(
            &mut self.contents,
            &mut self.future,
            &mut self.past,
            count,
            "redo",
        );
        self.switch_to(self.book().current);
        travelled
    }

    /// The steps in effect that are still held, newest first.
    pub(crate) fn steps(&self) -> impl Iterator<Item = Step<'_>> {
        self.past.newest_first()
    }

    /// The revision from which the steps that are still held lead on; 0 unless some were dropped.
    pub(crate) fn oldest_revision(&self) -> Revision {
        self.past.floor()
    }

    pub(crate) fn revision(&self) -> Revision {
        self.past.revision()
    }

    /// The current sheet's name, if replaying the steps would end on another.
    pub(crate) fn switched_to(&self) -> Option<&str> {
        self.switched_to.as_deref()
    }

    /// Notes that the contents, as the running command leaves them, are also in a file.
    pub(crate) fn mark_saved(&mut self, home: Option<PathBuf>) {
        self.contents.book.home = home;
        self.saved_revision = if self.has_uncommitted_changes() {
            self.last_revision + 1
        } else {
            self.revision()
        };
    }

    /// Whether there are sheets with anything in them that no file holds.
    pub(crate) fn is_unsaved(&self) -> bool {
        let is_blank = || matches!(&self.book().sheets[..], [only] if only.sheet.is_empty());
        self.revision() != self.saved_revision && !is_blank()
    }
}

fn travel(
    contents: &mut Contents,
    from: &mut Stack,
    to: &mut Stack,
    count: usize,
    verb: &str,
) -> Result<Travelled> {
    if from.len() < count {
        return Err(Error::new(match from.len() {
            0 => format!("there is nothing to {verb}"),
            held => format!(
                "there {} only {} to {verb}",
                if held == 1 { "is" } else { "are" },
                counted(held, "step")
            ),
        }));
    }
    Ok((0..count)
        .filter_map(|_| from.move_step(to, contents))
        .last()
        .unwrap_or_default())
}
