//! Collects the drafts of a file's sheets, and turns them into a book.

use foldhash::HashMap;

use super::{Draft, Expectation};
use crate::base::{Notes, Result, bail};
use crate::book::{Book, TextFile};

/// A few bytes of a file can fill or merge any number of cells, so the total is limited.
const MOST_CELLS: usize = 100_000_000;

#[derive(Default)]
pub(crate) struct Workbook {
    sheets: Vec<Draft>,
    cells_in_use: usize,
    pub(crate) text_file: Option<TextFile>,
}

impl Workbook {
    pub(crate) fn of_one(draft: Draft) -> Result<Self> {
        let mut workbook = Self::default();
        workbook.add(draft)?;
        Ok(workbook)
    }

    pub(crate) fn add(&mut self, draft: Draft) -> Result<()> {
        self.cells_in_use += draft.cells_in_use();
        if self.cells_in_use > MOST_CELLS {
            bail!("past the limit of 100 million cells in a workbook's values and merges");
        }

        self.sheets.push(draft);
        Ok(())
    }

    /// Finds the numbers and dates among the texts of a file that has only texts.
    pub(crate) fn with_fields(mut self, expectation: Expectation) -> Result<Self> {
        for draft in &mut self.sheets {
            draft.read_fields(expectation)?;
        }
        Ok(self)
    }

    /// Builds the book. A sheet without a name gets a number, and so does a repeated name.
    pub(crate) fn into_book(self, notes: &mut Notes) -> Result<Book> {
        if self.sheets.is_empty() {
            bail!("there is no table in this file");
        }

        let mut book = Book::default();
        book.text_file = self.text_file;

        let mut name_uses = HashMap::default();
        for (number, mut draft) in (1..).zip(self.sheets) {
            if draft.name.is_empty() {
                draft.name = format!("Sheet{number}");
            }
            let name = unique_name(draft.name, &mut name_uses);
            draft.name = name.clone();

            let Draft {
                is_hidden,
                is_protected,
                ..
            } = draft;
            let sheet = draft
                .into_sheet(notes)
                .map_err(|error| error.within(&name))?;

            let tab = book.push(&name, sheet);
            tab.is_hidden = is_hidden;
            tab.is_protected = is_protected;
        }
        Ok(book)
    }
}

fn unique_name(mut name: String, uses: &mut HashMap<String, usize>) -> String {
    loop {
        let count = uses.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 {
            return name;
        }
        name = format!("{name} ({count})");
    }
}

/// Returns the note for a sheet that has no cells to read.
pub(crate) fn left_out(sheet_name: &str) -> String {
    format!("left out the sheet {sheet_name}, which is a chart or holds no table")
}
