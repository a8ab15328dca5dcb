//! Reads the addresses in a command. An address may name another sheet, a defined name or a table.

use crate::base::phrase::excerpt;
use crate::base::{Axis, Cell, Error, Range, Result, column_number, whole_number};
use crate::book::Book;
use crate::command::{Args, Bounds, Context, Word};
use crate::formula::{Place, Reference};

/// The cells that an argument names.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    /// The position of the sheet.
    pub(crate) sheet: usize,
    pub(crate) range: Range,
    pub(crate) form: Form,
}

/// Says how an address was written, which some commands care about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Cell,
    Range,
    /// The address is like `1:2` or `A:C`.
    WholeLines(Axis),
}

impl Address {
    pub(crate) fn cells(self) -> Reference {
        Reference::new(self.sheet, self.range)
    }
}

impl Context {
    /// Takes a cell or a range.
    pub(crate) fn address(&self, args: &mut Args) -> Result<Address> {
        args.address(self.session.book())
    }

    pub(crate) fn cell(&self, args: &mut Args) -> Result<Place> {
        Ok(args.cell_address(self.session.book())?.cells().first())
    }

    /// Takes a range or a single cell.
    pub(crate) fn range(&self, args: &mut Args) -> Result<Reference> {
        Ok(self.address(args)?.cells())
    }

    pub(crate) fn optional_range(&self, args: &mut Args) -> Result<Option<Reference>> {
        if args.remaining().is_empty() {
            return Ok(None);
        }
        self.range(args).map(Some)
    }

    /// Takes a range. If there is none, returns the whole sheet that the user is on.
    pub(crate) fn range_or_sheet(&self, args: &mut Args) -> Result<Reference> {
        let whole = Reference::new(
            self.session.current_position(),
            self.session.current_sheet().size().range(),
        );
        Ok(self.optional_range(args)?.unwrap_or(whole))
    }

    /// Returns a cell of the sheet that the user is on.
    pub(crate) fn place_here(&self, cell: Cell) -> Place {
        Place::new(self.session.current_position(), cell)
    }
}

impl Args<'_> {
    /// Takes a cell or a range. An address without a sheet is on the sheet that the user is on.
    pub(crate) fn address(&mut self, book: &Book) -> Result<Address> {
        if let Some(word) = self.take_address_with_spaces(book) {
            return with_sheet(book, &word);
        }

        if let Some(word) = self.remaining().first()
            && let Some(address) = beyond_own_sheet(book, word)?
        {
            self.optional();
            return Ok(address);
        }

        let sheet = book.current_position();
        let form = match self.remaining().first() {
            Some(word) => form_of(&word.text),
            None => Form::Cell,
        };
        let range = self.range(Bounds::Sheet(&book.tabs()[sheet].sheet))?;
        Ok(Address { sheet, range, form })
    }

    /// Works like [`Self::address`], but refuses a range.
    pub(crate) fn cell_address(&mut self, book: &Book) -> Result<Address> {
        let first_word = self.remaining().first();
        let address = self.address(book)?;

        match first_word {
            Some(word) if address.form != Form::Cell => {
                let bounds = Bounds::Sheet(&book.tabs()[address.sheet].sheet);
                Err(word.blame(bounds.not_a_cell(&word.text)))
            }
            _ => Ok(address),
        }
    }

    /// Takes several words such as `My data!A1`, which is how messages and lists write an address.
    fn take_address_with_spaces(&mut self, book: &Book) -> Option<Word<'static>> {
        let last = self
            .remaining()
            .iter()
            .position(|word| word.text.contains('!'))?;
        let joined = self.joined(last + 1);

        let (name, _) = joined.text.rsplit_once('!')?;
        let names_a_sheet = book.position_referred_to(name).is_some();
        if !names_a_sheet {
            return None;
        }

        for _ in 0..=last {
            self.optional();
        }
        Some(joined)
    }
}

/// Reads a word that names a sheet, a defined name or a table. Returns `None` for any other word.
fn beyond_own_sheet(book: &Book, word: &Word) -> Result<Option<Address>> {
    if word.text.contains('!') {
        return with_sheet(book, word).map(Some);
    }
    named(book, book.current_position(), &word.text).map_err(|error| word.blame(error))
}

/// Reads an address such as `Data!A1:C3`, `'My data'!A1` or `Data!Total`.
fn with_sheet(book: &Book, word: &Word) -> Result<Address> {
    let (written_name, cells) = word.text.rsplit_once('!').unwrap_or_default();
    let sheet = sheet_named(book, written_name).map_err(|error| word.blame(error))?;

    if let Some(address) = named(book, sheet, cells).map_err(|error| word.blame(error))? {
        return Ok(address);
    }

    // An address that is copied from a formula may have dollar signs.
    let cells = cells.replace('$', "");
    let bounds = Bounds::Sheet(&book.tabs()[sheet].sheet);
    let range = bounds.range_of(&cells).map_err(|error| word.blame(error))?;
    Ok(Address {
        sheet,
        range,
        form: form_of(&cells),
    })
}

fn sheet_named(book: &Book, written: &str) -> Result<usize> {
    let name = match written
        .strip_prefix('\'')
        .and_then(|rest| rest.strip_suffix('\''))
    {
        Some(quoted) => quoted.replace("''", "'"),
        None => written.to_owned(),
    };

    let found = book
        .position_named(&name)
        .or_else(|| book.position_referred_to(&name));
    found.ok_or_else(|| {
        Error::new(format!("there is no sheet {}", excerpt(&name)))
            .with_hint(":sheets lists the sheets")
            .suggesting(&name, book.tabs().iter().map(|tab| tab.name.as_str()))
    })
}

/// Returns the cells of a defined name or a table, or `None` if the text is neither.
fn named(book: &Book, from_sheet: usize, name: &str) -> Result<Option<Address>> {
    let Some(Reference { sheet, mut range }) = book.cells_named(name, from_sheet)? else {
        return Ok(None);
    };
    let bounds = Bounds::Sheet(&book.tabs()[sheet].sheet);

    // A name often covers whole columns, or more rows than the sheet has here.
    let mut form = if range.first == range.last {
        Form::Cell
    } else {
        Form::Range
    };
    for axis in Axis::BOTH {
        if axis.of(range.last) == axis.of(Cell::LAST) {
            let end = axis.of(bounds.last_used()).max(axis.of(range.first));
            range.last = axis.moved(range.last, end);
            form = Form::Range;
        }
    }

    match range.overlap(bounds.range()) {
        Some(range) => Ok(Some(Address { sheet, range, form })),
        None => Err(bounds.outside(&format!("{name}, which is {range},"))),
    }
}

fn form_of(cells: &str) -> Form {
    let Some((first, last)) = cells.split_once(':') else {
        return Form::Cell;
    };

    if column_number(first).is_some() && column_number(last).is_some() {
        Form::WholeLines(Axis::Column)
    } else if whole_number(first).is_some() && whole_number(last).is_some() {
        Form::WholeLines(Axis::Row)
    } else {
        Form::Range
    }
}
