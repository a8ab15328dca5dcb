//! Shows the book as formulas see it while they are being calculated.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{self, PathBuf};
use std::rc::Rc;

use itertools::Itertools;

use super::CYCLE;
use crate::base::{Axis, Cell, Range, interrupt};
use crate::book::{Book, soundness};
use crate::formula::{Array, Calculated, Cells, ErrorCode, Halt, Place, Reference, Scalar};
use crate::numbers::fields;
use crate::sheet::{Content, Formula, Role, Sheet, Text, Value};

const STALE_INPUT: &str = "an input with ";

/// The result of calculating one formula.
#[derive(Clone)]
pub(super) enum Outcome {
    Fresh {
        /// The cells that the formula fills. The values are stretched to fill them.
        block: Range,
        values: Rc<Array>,
    },
    Stale(Text),
}

#[derive(Clone)]
pub(super) enum Progress {
    Waiting,
    /// The formula is being calculated, or waits for the formulas above it on the stack.
    Begun,
    Done(Outcome),
}

/// Shows the cells as a saved file would hold them, but with the results found so far.
pub(super) struct Reading<'a> {
    pub(super) book: &'a Book,
    /// The places of the formulas that are being calculated, in reading order.
    pub(super) places: &'a [Place],
    /// The progress of each of those formulas.
    pub(super) progress: RefCell<Vec<Progress>>,
    /// The positions of the waiting formulas that the current formula has tried to read.
    pub(super) needed: RefCell<Vec<usize>>,
    /// The header cells of table objects that do not hold a text, with their columns' names.
    headers: BTreeMap<Place, Text>,
    filtered_ranges: Vec<Reference>,
}

impl Outcome {
    /// A spilling formula whose result is an error fills only its own cell.
    pub(super) fn error(code: ErrorCode, formula: &Formula, place: Place) -> Self {
        let mut block = formula.block(place.cell);
        if formula.role.spills() {
            block = place.cell.into();
        }

        let values = Rc::new(Scalar::from(code).into());
        Self::Fresh { block, values }
    }
}

impl<'a> Reading<'a> {
    /// Returns a reading in which every formula has the result that the book holds.
    pub(super) fn new(book: &'a Book) -> Self {
        Self::awaiting(book, &[])
    }

    pub(super) fn awaiting(book: &'a Book, places: &'a [Place]) -> Self {
        Self {
            book,
            places,
            progress: RefCell::new(vec![Progress::Waiting; places.len()]),
            needed: RefCell::default(),
            headers: headers_without_text(book),
            filtered_ranges: book.scope().filtered_ranges(),
        }
    }

    /// Returns the new block and values of the formula in a place, or `None` if the formula is not
    /// among those that are being calculated.
    fn new_result(&self, place: Place) -> Calculated<Option<(Range, Rc<Array>)>> {
        let Ok(position) = self.places.binary_search(&place) else {
            return Ok(None);
        };

        match &self.progress.borrow()[position] {
            Progress::Done(Outcome::Fresh { block, values }) => Ok(Some((*block, values.clone()))),
            Progress::Done(Outcome::Stale(cause)) => Err(stale_input(cause)),
            Progress::Begun => Err(Halt::stale(CYCLE)),
            Progress::Waiting => {
                self.needed.borrow_mut().push(position);
                Err(Halt::Waiting)
            }
        }
    }

    /// The place must be the first cell of its group.
    fn result_of(&self, formula: &Formula, place: Place) -> Calculated<Scalar> {
        let mut first = place;
        if let Role::Part { to_first, .. } = formula.role {
            first.cell = place.cell.moved_by(to_first).unwrap_or(place.cell);
        }

        if let Some((block, values)) = self.new_result(first)? {
            if !block.contains(place.cell) {
                return Ok(Scalar::Blank);
            }
            return match super::results::value_in(block, &values, place.cell) {
                Scalar::Blank => Ok(Scalar::Number(0.0)),
                other => Ok(other.clone()),
            };
        }

        match (formula.stale_cause(), &formula.result) {
            (Some(cause), _) => Err(stale_input(cause)),
            (None, Some(result)) => Ok(self.scalar(result, place)),
            (None, None) => Ok(Scalar::Text(Text::default())),
        }
    }

    fn scalar(&self, content: &Content, place: Place) -> Scalar {
        let style = self.sheet(place.sheet).style(place.cell);
        let Some(value) = Value::new(content, style) else {
            return Scalar::Text(Text::default());
        };

        // The dates of an xls file may count from 1904 although its book counts from 1900.
        match Scalar::of(value) {
            Scalar::Number(days) if value.format.epoch() != self.book.epoch() => {
                Scalar::Number(value.format.counted_from_1900(days))
            }
            other => other,
        }
    }
}

/// A saved file has the column's name as a text in each header cell, even if that cell is empty
/// here or holds a number.
fn headers_without_text(book: &Book) -> BTreeMap<Place, Text> {
    let mut headers = BTreeMap::new();

    for table in &book.definitions().tables {
        let Some(position) = book.position_referred_to(&table.sheet) else {
            continue;
        };
        let sheet = &book.tabs[position].sheet;

        for ((cell, _), name) in table.header().zip(soundness::column_names(table, sheet)) {
            let is_text = sheet
                .value(cell)
                .is_some_and(|value| matches!(Scalar::of(value), Scalar::Text(_)));
            if !is_text && sheet.formula(cell).is_none() {
                headers.insert(
                    Place {
                        sheet: position,
                        cell,
                    },
                    name.into(),
                );
            }
        }
    }
    headers
}

fn stale_input(cause: &str) -> Halt {
    let root = cause.strip_prefix(STALE_INPUT).unwrap_or(cause);
    Halt::stale(format!("{STALE_INPUT}{root}"))
}

impl Cells for Reading<'_> {
    fn value(&self, place: Place) -> Calculated<Scalar> {
        if let Some(name) = self.headers.get(&place) {
            return Ok(Scalar::Text(name.clone()));
        }

        let sheet = self.sheet(place.sheet);
        let first = Place {
            cell: sheet.first(place.cell),
            ..place
        };

        match sheet.saved_content(place.cell) {
            None => Ok(Scalar::Blank),
            Some(Content::Formula(formula)) => self.result_of(formula, first),
            Some(Content::Ambiguous(text)) => Err(Halt::stale(fields::describe_ambiguous(text))),
            Some(content) => Ok(self.scalar(content, first)),
        }
    }

    fn filled(
        &self,
        Reference { sheet, range }: Reference,
        is_wanted: &dyn Fn(Place) -> bool,
    ) -> Calculated<Vec<(Cell, Scalar)>> {
        let mut filled = Vec::new();
        let mut is_waiting = false;

        let used = self.sheet(sheet).used_cells_in(range);
        let headers = self
            .headers
            .keys()
            .filter(|place| place.sheet == sheet && range.contains(place.cell));
        for cell in used.merge(headers.map(|place| place.cell)).dedup() {
            interrupt::check()?;
            let place = Place { sheet, cell };
            if !is_wanted(place) {
                continue;
            }

            match self.value(place) {
                Ok(Scalar::Blank) => {}
                Ok(value) => filled.push((cell, value)),
                // The loop goes on to find all the waiting formulas at once, so that one more
                // attempt is enough.
                Err(Halt::Waiting) => is_waiting = true,
                Err(halt) => return Err(halt),
            }
        }

        if is_waiting {
            return Err(Halt::Waiting);
        }
        Ok(filled)
    }

    fn spilled_range(&self, place: Place) -> Calculated<Option<Range>> {
        let Some(formula) = self.sheet(place.sheet).formula_in(place.cell) else {
            return Ok(None);
        };
        if formula.role.is_part() || self.value(place)? == ErrorCode::Spill.into() {
            return Ok(None);
        }

        match self.new_result(place)? {
            Some((block, _)) => Ok(Some(block)),
            None => Ok(Some(formula.block(place.cell))),
        }
    }

    fn formula(&self, place: Place) -> Option<&Formula> {
        let sheet = self.sheet(place.sheet);
        sheet.saved_content(place.cell)?.as_formula()
    }

    fn sheet(&self, position: usize) -> &Sheet {
        match position.checked_sub(self.book.tabs.len()) {
            None => &self.book.tabs[position].sheet,
            Some(linked) => &self.book.definitions().links.sheets[linked].values,
        }
    }

    fn first_of_group(&self, place: Place) -> Place {
        let cell = self.sheet(place.sheet).first(place.cell);
        Place { cell, ..place }
    }

    fn file_path(&self) -> Option<PathBuf> {
        // While a file is being opened, the book does not have its name yet.
        let provenance = self.book.provenance.as_ref().map(|file| &file.file_name);
        path::absolute(self.book.file_name.as_ref().or(provenance)?).ok()
    }

    fn is_row_hidden(&self, place: Place) -> bool {
        let hidden = self.sheet(place.sheet).hidden();
        hidden.contains(Axis::Row, place.cell.row)
    }

    fn is_row_under_filter(&self, place: Place) -> bool {
        let mut ranges = self.filtered_ranges.iter();
        ranges.any(|filtered| {
            filtered.sheet == place.sheet && filtered.range.rows().contains(&place.cell.row)
        })
    }
}
