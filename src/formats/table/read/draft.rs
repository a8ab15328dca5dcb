//! What a reader collects for one sheet, and the rules by which that becomes the sheet.

use foldhash::HashMap;

use crate::base::phrase::{counted, excerpt, some_of};
use crate::base::{Result, bail};
use crate::book::Book;
use crate::formats::Notes;

use crate::sheet::shown::Value;
use crate::sheet::{Cell, Range, Sheet, Size, Typed};

/// A merge that ends here runs to the edge of the sheet, wherever that turns out to be.
pub(super) const EDGE: u32 = u32::MAX;

pub(super) struct Draft {
    pub(super) name: String,
    extent: Cell,
    values: Sheet,
    merges: Vec<Range>,
    /// The rectangles of each group that was cut up for export.
    shapes: Vec<Vec<Range>>,
}

impl Draft {
    pub(super) fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            extent: Cell::A1,
            values: Sheet::new(Size::DEFAULT),
            merges: Vec::new(),
            shapes: Vec::new(),
        }
    }

    pub(super) fn put(&mut self, cell: Cell, text: &str, typed: Option<Typed>) -> Result<()> {
        if let Some(value) = Value::new(text, typed).map_err(|error| error.within(cell))? {
            self.reach(cell)?;
            self.values.put_group([cell], Some(value));
        }
        Ok(())
    }

    /// `limit` is the last cell of the file format: a merge that runs up to it means whole rows or columns.
    pub(super) fn merge(&mut self, Range { first, last }: Range, limit: Cell) -> Result<()> {
        let end = |first, last, limit| {
            if last >= limit && first < last {
                (EDGE, first)
            } else {
                (last, last)
            }
        };
        let (rows, columns) = (
            end(first.row, last.row, limit.row),
            end(first.column, last.column, limit.column),
        );
        if first != last {
            self.reach(first)?;
            self.reach(Cell::new(rows.1, columns.1))?;
            self.merges.push(Range {
                first,
                last: Cell::new(rows.0, columns.0),
            });
        }
        Ok(())
    }

    pub(super) fn shape(&mut self, rectangles: Vec<Range>) -> Result<()> {
        rectangles
            .iter()
            .try_for_each(|rectangle| self.reach(rectangle.first))?;
        self.shapes.push(rectangles);
        Ok(())
    }

    /// Makes the sheet large enough for a cell, if the limits allow.
    pub(super) fn reach(&mut self, cell: Cell) -> Result<()> {
        if cell.row == 0 || cell.column == 0 {
            bail!("a cell lies before the first row or column");
        }
        self.extent = self.extent.farthest(cell);
        Size::new(self.extent.row, self.extent.column)
            .map(drop)
            .map_err(|error| error.within(cell))
    }

    fn into_sheet(self, notes: &mut Notes) -> Result<Sheet> {
        let mut sheet = self.values;
        sheet
            .builder()
            .resize(Size::new(self.extent.row, self.extent.column)?.at_least_default())?;
        let corner = sheet.size().range().last;
        let mut hidden = Vec::new();
        for Range { first, last } in self.merges {
            let last = Cell::new(last.row.min(corner.row), last.column.min(corner.column));
            hidden.extend(
                sheet
                    .builder()
                    .merge_range(Range { first, last })?
                    .into_iter()
                    .map(|lost| (lost.cell, lost.text)),
            );
        }
        if !hidden.is_empty() {
            let named = some_of(
                hidden
                    .iter()
                    .map(|(cell, text)| format!("{cell} {}", excerpt(text))),
                20,
            );
            notes.push(format!(
                "{}: discarded {} hidden under merges: {named}",
                self.name,
                counted(hidden.len(), "value")
            ));
        }
        // Another program may have edited one piece, so only those that still agree are rejoined.
        for rectangles in self.shapes {
            let mut first_with_text = HashMap::default();
            for Range { first: cell, .. } in rectangles {
                let anchor = *first_with_text.entry(sheet.text(cell)).or_insert(cell);
                sheet.builder().merge(anchor, cell);
            }
        }
        Ok(sheet)
    }
}

/// Sheets without a name are numbered, and a repeated name gets a number too.
pub(super) fn finish(drafts: Vec<Draft>, notes: &mut Notes) -> Result<Book> {
    if drafts.is_empty() {
        bail!("there is no table in this file");
    }
    let (mut book, mut uses) = (Book::default(), HashMap::<String, usize>::default());
    for (number, mut draft) in (1..).zip(drafts) {
        if draft.name.is_empty() {
            draft.name = format!("Sheet{number}");
        }
        while let earlier @ 2.. = *uses
            .entry(draft.name.clone())
            .and_modify(|uses| *uses += 1)
            .or_insert(1)
        {
            draft.name = format!("{} ({earlier})", draft.name);
        }
        book.push(&draft.name.clone(), draft.into_sheet(notes)?);
    }
    Ok(book)
}
