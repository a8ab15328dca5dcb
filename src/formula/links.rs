//! What a workbook stores about the other workbooks that its formulas refer to.
//!
//! Formulas see the linked sheets as further sheets, which are counted after the workbook's own.

use std::collections::BTreeSet;

use super::area::Area;
use super::syntax::{self, Kind, Link, LinkTarget, Qualifier};
use super::values::{Calculated, ErrorCode, Halt};
use super::{Reference, Scope, is_same_name};
use crate::base::{Cell, Range};
use crate::sheet::Sheet;

/// A workbook's number is the one that formulas write in brackets, as in `[1]Prices!B2`.
#[derive(Default)]
pub(crate) struct Links {
    pub(crate) sheets: Vec<LinkedSheet>,
    pub(crate) names: Vec<LinkedName>,
}

pub(crate) struct LinkedSheet {
    pub(crate) workbook: usize,
    pub(crate) name: String,
    pub(crate) values: Sheet,
    /// The file lists only the cells that formulas read. These are the blank ones among them.
    pub(crate) blank_cells: BTreeSet<Cell>,
    /// True if Excel could not read the sheet, and has no older values. It then gives `#REF!`.
    pub(crate) is_lost: bool,
}

pub(crate) struct LinkedName {
    pub(crate) workbook: usize,
    pub(crate) name: String,
    pub(crate) formula: String,
}

pub(super) fn unknown_values() -> Halt {
    Halt::stale("a link to another workbook, for which the file stores no values")
}

impl Scope<'_> {
    /// Returns the cells that a link refers to. `range_of` places a relative area.
    pub(super) fn linked_cells(
        &self,
        link: &Link,
        range_of: impl Fn(Area) -> Range,
    ) -> Calculated<Reference> {
        let found = match &link.target {
            LinkTarget::Area { sheet, area } => {
                self.linked_range(link.workbook, sheet, range_of(*area))
            }
            LinkTarget::Name(name) => self.linked_name(link.workbook, name),
        };
        let cells = found.ok_or_else(unknown_values)?;

        if self.definitions.links.sheets[cells.sheet - self.sheets.all().len()].is_lost {
            return Err(ErrorCode::Ref.into());
        }
        Ok(cells)
    }

    fn linked_name(&self, workbook: usize, name: &str) -> Option<Reference> {
        let mut names = self.definitions.links.names.iter();
        let defined = names
            .find(|defined| defined.workbook == workbook && is_same_name(&defined.name, name))?;

        match syntax::parse(defined.formula.trim_start_matches('='))
            .ok()?
            .kind
        {
            Kind::Area(Qualifier::Sheet(sheet), area) => {
                self.linked_range(workbook, &sheet, area.range())
            }
            _ => None,
        }
    }

    fn linked_range(&self, workbook: usize, name: &str, range: Range) -> Option<Reference> {
        let sheets = &self.definitions.links.sheets;
        let position = sheets
            .iter()
            .position(|sheet| sheet.workbook == workbook && is_same_name(&sheet.name, name))?;

        // A file lists each single cell that its formulas read, but not the blank cells of a range.
        // A copy of a formula may read a cell that the file knows nothing about.
        let sheet = &sheets[position];
        let is_listed = if range.first == range.last {
            sheet.values.is_used(range.first) || sheet.blank_cells.contains(&range.first)
        } else {
            !sheet.values.is_empty()
        };
        (is_listed || sheet.is_lost)
            .then(|| Reference::new(self.sheets.all().len() + position, range))
    }

    pub(super) fn is_linked(&self, reference: Reference) -> bool {
        reference.sheet >= self.sheets.all().len()
    }
}
