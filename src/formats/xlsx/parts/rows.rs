//! Scans a sheet's rows and cells. Reading and saving both use this scanner.

use std::borrow::Cow;

use super::strings::{self, SharedText};
use crate::base::phrase::excerpt;
use crate::base::{Cell, Result, whole_number};
use crate::formats::refusals::damaged;
use crate::formats::xml::{Scanner, Tag};
use crate::sheet::Markup;

/// Reads whole rows. A row or a cell may leave out its address, and then follows the one before it.
pub(crate) struct RowScanner<'a> {
    scanner: Scanner<'a>,
    /// The row and the column that were read last.
    pub(crate) place: Cell,
}

/// A `c` element.
pub(crate) struct CellElement<'a> {
    pub(crate) tag: Tag<'a>,
    pub(crate) cell: Cell,
    /// True if the tag has an `r` attribute.
    pub(crate) has_address: bool,
    pub(crate) style: u32,
    kind: Kind,
    value: Option<Cow<'a, str>>,
    inline_text: Option<Cow<'a, str>>,
    /// Holds the `is` element as it is written, if the inline text is rich.
    rich_inline_text: Option<&'a str>,
    /// Holds the `vm` attribute, or 0 if the cell has none.
    metadata: u32,
    /// The formula is boxed, because most cells have none.
    pub(crate) formula: Option<Box<FormulaElement<'a>>>,
}

/// The type of a cell's value, as the cell's `t` attribute gives it.
#[derive(Clone, Copy)]
enum Kind {
    Number,
    SharedText,
    TextResult,
    Boolean,
    Error,
    IsoDate,
    Other,
}

/// An `f` element.
pub(crate) struct FormulaElement<'a> {
    pub(crate) tag: Tag<'a>,
    pub(super) content: Cow<'a, str>,
    pub(crate) outer: &'a str,
}

/// The value that a cell stores.
pub(crate) enum Stored<'a> {
    Nothing,
    Number(f64),
    Text(Cow<'a, str>),
    Shared(u32, &'a SharedText),
    Boolean(bool),
    Error(&'a str),
    IsoDate(&'a str),
}

impl<'a> RowScanner<'a> {
    /// `last_row` is the number of the row before these rows.
    pub(crate) fn new(rows: &'a str, last_row: u32) -> Self {
        Self {
            scanner: Scanner::new(rows),
            place: Cell::new(last_row, 0),
        }
    }

    /// Moves to the next row. All cells of the current row must have been read.
    pub(crate) fn next_row(&mut self) -> Result<Option<Tag<'a>>> {
        let Some(row) = self.next_named("row")? else {
            return Ok(None);
        };

        let number = row.number("r").unwrap_or(self.place.row.saturating_add(1));
        if number == 0 {
            return Err(damaged("a row has the number 0"));
        }

        self.place = Cell::new(number, 0);
        Ok(Some(row))
    }

    /// Returns `None` at the end of the row.
    #[inline(always)]
    pub(crate) fn next_cell(&mut self) -> Result<Option<CellElement<'a>>> {
        let Some(tag) = self.next_named("c")? else {
            return Ok(None);
        };

        let mut element = CellElement {
            tag,
            cell: self.place,
            has_address: false,
            style: 0,
            kind: Kind::Number,
            value: None,
            inline_text: None,
            rich_inline_text: None,
            metadata: 0,
            formula: None,
        };
        self.place.column = self.place.column.saturating_add(1);
        for attribute in tag.attributes() {
            match attribute.key.0 {
                "r" => {
                    self.place = parse_address(&attribute.value)?;
                    element.has_address = true;
                }
                "s" => element.style = whole_number(attribute.value.trim_ascii()).unwrap_or(0),
                "t" => element.kind = Kind::named(&attribute.value),
                "vm" => element.metadata = whole_number(attribute.value.trim_ascii()).unwrap_or(0),
                _ => {}
            }
        }
        element.cell = self.place;

        while let Some(child) = self.scanner.next_child()? {
            match child.name() {
                "v" => element.value = Some(self.scanner.rest_of_element()?),
                "is" => {
                    let item = strings::read_item(&mut self.scanner)?;
                    element.inline_text = Some(item.text);
                    if item.is_rich {
                        element.rich_inline_text = Some(self.scanner.since(child));
                    }
                }
                "f" => element.formula = Some(self.formula(child)?.into()),
                _ => drop(self.scanner.rest_of_element()?),
            }
        }
        Ok(Some(element))
    }

    /// Returns the XML of the cell that was just read.
    pub(crate) fn outer(&self, element: &CellElement) -> &'a str {
        self.scanner.since(element.tag)
    }

    fn formula(&mut self, tag: Tag<'a>) -> Result<FormulaElement<'a>> {
        Ok(FormulaElement {
            tag,
            content: self.scanner.rest_of_element()?,
            outer: self.scanner.since(tag),
        })
    }

    #[inline(always)]
    fn next_named(&mut self, name: &str) -> Result<Option<Tag<'a>>> {
        while let Some(child) = self.scanner.next_child()? {
            if child.name() == name {
                return Ok(Some(child));
            }
            self.scanner.rest_of_element()?;
        }
        Ok(None)
    }
}

impl Kind {
    #[inline]
    fn named(name: &str) -> Self {
        match name {
            "" | "n" => Self::Number,
            "s" => Self::SharedText,
            "str" => Self::TextResult,
            "b" => Self::Boolean,
            "e" => Self::Error,
            "d" => Self::IsoDate,
            _ => Self::Other,
        }
    }
}

fn parse_address(written: &str) -> Result<Cell> {
    match Cell::parse(written) {
        Some(cell) if cell.row > 0 => Ok(cell),
        _ => Err(damaged(format!("{} is not a cell", excerpt(written)))),
    }
}

impl CellElement<'_> {
    /// Returns whether the element has no value, no formula and no style.
    pub(crate) fn is_empty(&self) -> bool {
        self.style == 0
            && self.value.is_none()
            && self.inline_text.is_none()
            && self.formula.is_none()
    }

    /// Returns the cell's value. An empty value counts as nothing, unless it is the result of a
    /// text formula.
    pub(crate) fn stored<'a>(&'a self, shared: &'a [SharedText]) -> Result<Stored<'a>> {
        if let Some(text) = &self.inline_text {
            return Ok(Stored::Text(text.as_ref().into()));
        }

        let whole = self.value.as_deref().unwrap_or_default();
        let value = whole.trim_ascii();
        let stored = match self.kind {
            Kind::TextResult if self.value.is_some() => Stored::Text(strings::unescape(whole)),
            _ if value.is_empty() => Stored::Nothing,
            Kind::SharedText => shared_string(value, shared)?,
            Kind::Boolean => Stored::Boolean(!matches!(value, "0" | "false")),
            Kind::Error => Stored::Error(value),
            Kind::IsoDate => Stored::IsoDate(value),
            Kind::Number if let Ok(number) = value.parse() => Stored::Number(number),
            _ => Stored::Text(whole.into()),
        };
        Ok(stored)
    }

    /// Returns what the cell stores besides its plain value.
    pub(crate) fn markup(&self, stored: &Stored) -> Option<Markup> {
        if self.metadata > 0 {
            return Some(Markup::Metadata(self.metadata));
        }

        match *stored {
            Stored::Shared(index, shared) if shared.is_rich => Some(Markup::SharedText(index)),
            _ => Some(Markup::InlineText(self.rich_inline_text?.into())),
        }
    }
}

fn shared_string<'a>(written: &str, shared: &'a [SharedText]) -> Result<Stored<'a>> {
    let index = whole_number(written).unwrap_or(u32::MAX);

    match shared.get(index as usize) {
        Some(text) => Ok(Stored::Shared(index, text)),
        None => Err(damaged(format!(
            "the shared text {} is missing",
            excerpt(written)
        ))),
    }
}
