//! What a reader collects for one sheet, and the rules by which that becomes the sheet.

use foldhash::HashMap;

use crate::base::phrase::{counted, excerpt, some_of};
use crate::base::{Cell, Notes, Range, Result, Size, bail};
use crate::book::Book;
use crate::sheet::{CellStyle, Content, Sheet, check_length};

/// A merge that ends here runs to the edge of the sheet, wherever that turns out to be.
pub(super) const EDGE: u32 = u32::MAX;

const MOST_HIDDEN_VALUES_NAMED: usize = 20;

pub(super) struct Draft {
    pub(super) name: String,
    /// It has the values so far, and only gets its size and merges at the end.
    sheet: Sheet,
    needed_size: Size,
    merges: Vec<Range>,
    /// The rectangles of each group that was cut up for export.
    shapes: Vec<Vec<Range>>,
}

impl Draft {
    /// The name may be empty.
    pub(super) fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            sheet: Sheet::new(Size::ONE_CELL),
            needed_size: Size::ONE_CELL,
            merges: Vec::new(),
            shapes: Vec::new(),
        }
    }

    /// The empty text is no value.
    pub(super) fn put_text(&mut self, cell: Cell, text: &str) -> Result<()> {
        check_length(text).map_err(|error| error.within(cell))?;

        match Content::text(text) {
            Some(content) => self.put(cell, content, None),
            None => Ok(()),
        }
    }

    /// A later value for the same cell wins.
    pub(super) fn put(
        &mut self,
        cell: Cell,
        content: Content,
        style: Option<CellStyle>,
    ) -> Result<()> {
        self.grow_to(cell)?;
        self.sheet.builder().put(cell, content, style);
        Ok(())
    }

    /// `limit` is the last cell that the file's format has.
    pub(super) fn merge(&mut self, range: Range, limit: Cell) -> Result<()> {
        let Range { first, mut last } = range;
        if first == last {
            return Ok(());
        }

        // A merge that runs to the format's limit means whole columns or rows.
        // It stops at the sheet's edge, and does not make the sheet that large.
        let mut needed = last;
        if first.row < last.row && last.row >= limit.row {
            last.row = EDGE;
            needed.row = first.row;
        }
        if first.column < last.column && last.column >= limit.column {
            last.column = EDGE;
            needed.column = first.column;
        }

        self.grow_to(first)?;
        self.grow_to(needed)?;
        self.merges.push(Range { first, last });
        Ok(())
    }

    /// Notes that these rectangles were one group.
    pub(super) fn add_shape(&mut self, rectangles: Vec<Range>) -> Result<()> {
        for rectangle in &rectangles {
            self.grow_to(rectangle.first)?;
        }
        self.shapes.push(rectangles);
        Ok(())
    }

    /// Makes the sheet large enough for a cell, if the limits allow.
    pub(super) fn grow_to(&mut self, cell: Cell) -> Result<()> {
        if self.needed_size.contains(cell) {
            return Ok(());
        }
        if cell.row == 0 || cell.column == 0 {
            bail!("a cell lies before the first row or column");
        }

        let corner = self.needed_size.last_cell().farthest(cell);
        self.needed_size = Size::ending_at(corner).map_err(|error| error.within(cell))?;
        Ok(())
    }

    fn into_sheet(mut self, notes: &mut Notes) -> Result<Sheet> {
        let size = self.needed_size.at_least_default();
        self.sheet.builder().resize(size)?;

        let mut hidden = Vec::new();
        for merge in self.merges {
            let inside = Range::spanning(merge.first, merge.last.nearest(size.last_cell()));
            hidden.extend(self.sheet.builder().merge_range(inside)?);
        }
        if !hidden.is_empty() {
            let values = hidden
                .iter()
                .map(|lost| format!("{} {}", lost.cell, excerpt(&lost.text)));
            notes.push(format!(
                "{}: discarded {} hidden under merges: {}",
                self.name,
                counted(hidden.len(), "value"),
                some_of(values, MOST_HIDDEN_VALUES_NAMED)
            ));
        }

        for rectangles in &self.shapes {
            rejoin(&mut self.sheet, rectangles);
        }
        Ok(self.sheet)
    }
}

/// Another program may have edited one piece, so only those that still agree are rejoined.
fn rejoin(sheet: &mut Sheet, rectangles: &[Range]) {
    let mut first_with_text = HashMap::default();

    for rectangle in rectangles {
        let text = sheet.text(rectangle.first);
        let anchor = *first_with_text.entry(text).or_insert(rectangle.first);
        sheet.builder().merge(anchor, rectangle.first);
    }
}

/// Sheets without a name are numbered, and a repeated name gets a number too.
pub(super) fn into_book(drafts: Vec<Draft>, notes: &mut Notes) -> Result<Book> {
    if drafts.is_empty() {
        bail!("there is no table in this file");
    }

    let mut book = Book::default();
    let mut name_uses = HashMap::default();
    for (number, mut draft) in (1..).zip(drafts) {
        if draft.name.is_empty() {
            draft.name = format!("Sheet{number}");
        }

        let name = unique_name(draft.name, &mut name_uses);
        draft.name = name.clone();
        book.push(&name, draft.into_sheet(notes)?);
    }
    Ok(book)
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
