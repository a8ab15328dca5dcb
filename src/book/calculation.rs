//! Calculates formulas in the order in which they need each other, and only trusts what it can.
//!
//! The order is found by trying: a formula that reads one which is still waiting goes back on the
//! stack, under that one. So it also holds for `INDIRECT`, and a chain of any length needs no
//! recursion.

use std::cell::{OnceCell, RefCell};

use foldhash::HashMap;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::Book;
use crate::base::{Axis, Cell, Error, Range, Result, interrupt, progress};
use crate::formula::{Cells, Engine, Place, Prepared};
use crate::sheet::{Content, Formula, Role, State, Text, Value};

/// Two programs may add the same numbers in another order.
const TOLERANCE: f64 = 1e-9;
/// What is left when nearly equal numbers are subtracted counts as zero.
const SMALLEST_SCALE: f64 = 1e-3;
const FORMULAS_PER_BATCH: usize = 512;
/// As much as a main thread has, since the engine recurses through operators, names and lambdas.
const STACK_BYTES: usize = 8 << 20;
const CYCLE: &str = "a circular reference";
const NOT_REPRODUCED: &str = "a stored result that cellsh does not reproduce";
const STALE_INPUT: &str = "an input with ";

/// What a calculation has made of some formulas.
pub(crate) struct Recalculation {
    /// In reading order, and also those that came out as they were.
    pub(crate) formulas: Vec<(Place, Formula)>,
    /// Some result depends on the clock or on chance.
    pub(crate) is_volatile: bool,
}

impl Book {
    /// Finds out for each of these formulas whether the engine reproduces its stored result. Their
    /// inputs must still be as they were when that was stored.
    pub(crate) fn verify(&self, places: &[Place]) -> Result<()> {
        let scope = self.scope();
        let engine = Engine::new(&scope, self.epoch());
        if places.len() <= FORMULAS_PER_BATCH {
            return self.verify_batch(places, &engine);
        }

        // Each reads only stored results, so they need not wait for each other.
        let threads = ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
        threads.map_err(Error::new)?.install(|| {
            let batches = places.par_chunks(FORMULAS_PER_BATCH);
            batches.try_for_each(|batch| self.verify_batch(batch, &engine))
        })
    }

    fn verify_batch(&self, places: &[Place], engine: &Engine) -> Result<()> {
        let reading = Reading::new(self);

        for &place in places {
            interrupt::check()?;

            if let Some(formula) = self.formula_in(place)
                && let Some(verdict) = &formula.verdict
            {
                verdict.get_or_init(|| reading.reproduces(formula, place, engine));
            }
        }
        Ok(())
    }

    /// The places must be in reading order.
    pub(crate) fn recalculate(&self, places: &[Place]) -> Result<Recalculation> {
        let scope = self.scope();
        let engine = Engine::new(&scope, self.epoch());
        let mut calculation = Calculation {
            engine: &engine,
            reading: Reading::new(self),
            is_volatile: false,
        };
        let waiting = places.iter().map(|&place| (place, Progress::Waiting));
        calculation.reading.progress.extend(waiting);

        if places.len() > FORMULAS_PER_BATCH {
            calculation.sweep(places)?;
        }
        for (done, &place) in places.iter().enumerate() {
            progress::report(done, places.len())?;
            calculation.complete(place)?;
        }

        let mut formulas = Vec::with_capacity(places.len());
        for &place in places {
            if let Some(Progress::Done(outcome)) = calculation.reading.progress.remove(&place) {
                formulas.extend(self.with_outcome(place, &outcome));
            }
        }
        Ok(Recalculation {
            formulas,
            is_volatile: calculation.is_volatile,
        })
    }

    /// For a book that has just been read: gives each formula without a result its first one.
    pub(crate) fn calculate_missing(&mut self) -> Result<()> {
        let mut places = Vec::new();
        for (sheet, tab) in self.tabs.iter().enumerate() {
            let missing = tab.sheet.formulas().filter(|(_, formula)| {
                formula.state == State::Uncalculated && !formula.role.is_part()
            });
            places.extend(missing.map(|(cell, _)| Place { sheet, cell }));
        }

        for (place, formula) in self.recalculate(&places)?.formulas {
            let sheet = &mut self.tabs[place.sheet].sheet;
            sheet
                .builder()
                .set_content(place.cell, Some(formula.into()));
        }
        Ok(())
    }

    /// Each cell that the formula in a place still fills, as it is to become.
    fn with_outcome(
        &self,
        place: Place,
        outcome: &Outcome,
    ) -> impl Iterator<Item = (Place, Formula)> {
        let block = self
            .formula_in(place)
            .map(|formula| formula.block(place.cell));

        block
            .into_iter()
            .flat_map(Range::cells)
            .enumerate()
            .filter_map(move |(position, cell)| {
                let member = Place { cell, ..place };
                let mut formula = self.formula_in(member)?.clone();
                if member != place && formula.role != Role::part(cell, place.cell) {
                    return None;
                }

                match outcome {
                    Ok(results) => {
                        formula.result = results.get(position).cloned().flatten();
                        formula.state = State::Fresh;
                    }
                    Err(cause) => formula.state = State::Stale(cause.clone()),
                }
                Some((member, formula))
            })
    }
}

/// A result for each cell of a formula's block, or why it is stale.
type Outcome = Result<Vec<Option<Content>>, Text>;

enum Progress {
    Waiting,
    /// It is waiting for the formulas above it on the stack.
    Begun,
    Done(Outcome),
}

struct Calculation<'a> {
    engine: &'a Engine<'a>,
    reading: Reading<'a>,
    is_volatile: bool,
}

impl Calculation<'_> {
    /// Tries each formula once. Parsing is most of that, and all cores share it.
    fn sweep(&mut self, places: &[Place]) -> Result<()> {
        let book = self.reading.book;
        let engine = self.engine;

        for (done, batch) in places.chunks(FORMULAS_PER_BATCH).enumerate() {
            progress::report(done * FORMULAS_PER_BATCH, places.len())?;

            let prepared: Vec<Option<Prepared>> = batch
                .par_iter()
                .map_init(
                    || Reading::new(book),
                    |reading, &place| reading.prepare(place, engine),
                )
                .collect();
            for (&place, prepared) in batch.iter().zip(prepared) {
                interrupt::check()?;
                if !self.attempt(place, prepared).is_empty() {
                    self.reading.progress.insert(place, Progress::Waiting);
                }
            }
        }
        Ok(())
    }

    /// Calculates a formula, after all that it needs.
    fn complete(&mut self, place: Place) -> Result<()> {
        let mut stack = vec![place];

        while let Some(&top) = stack.last() {
            interrupt::check()?;
            if matches!(self.reading.progress.get(&top), Some(Progress::Done(_))) {
                stack.pop();
                continue;
            }

            let prepared = self.reading.prepare(top, self.engine);
            let needed = self.attempt(top, prepared);
            stack.extend(needed.into_iter().rev());
        }
        Ok(())
    }

    /// Returns the waiting formulas that it has read. If there are none, it is done.
    fn attempt(&mut self, place: Place, prepared: Option<Prepared>) -> Vec<Place> {
        self.reading.progress.insert(place, Progress::Begun);
        let outcome = self.outcome(place, prepared);
        let seen = self.reading.seen.take();

        if seen.waiting.is_empty() {
            let outcome = match seen.doubt {
                Some(doubt) if outcome.is_ok() => Err(doubt),
                _ => outcome,
            };
            self.reading.progress.insert(place, Progress::Done(outcome));
        }
        seen.waiting
    }

    fn outcome(&mut self, place: Place, prepared: Option<Prepared>) -> Outcome {
        let (Some(formula), Some(prepared)) = (self.reading.book.formula_in(place), prepared)
        else {
            return Ok(Vec::new());
        };
        self.is_volatile |= prepared.inputs.is_volatile;

        let results = self
            .engine
            .calculate(formula, place, prepared, &self.reading)?;
        if formula.is_distrusted() || formula.awaits_verdict() {
            self.reading.seen.take();
            return Err(NOT_REPRODUCED.into());
        }
        Ok(results)
    }
}

/// The book as a saved file would hold it, with the results so far.
struct Reading<'a> {
    book: &'a Book,
    progress: HashMap<Place, Progress>,
    seen: RefCell<Seen>,
    /// For each sheet, once it is asked for.
    extents: Vec<OnceCell<Cell>>,
}

/// What the formula at hand has come across.
#[derive(Default)]
struct Seen {
    waiting: Vec<Place>,
    doubt: Option<Text>,
}

impl<'a> Reading<'a> {
    fn new(book: &'a Book) -> Self {
        Self {
            book,
            progress: HashMap::default(),
            seen: RefCell::default(),
            extents: vec![OnceCell::new(); book.tabs.len()],
        }
    }

    fn prepare(&self, place: Place, engine: &Engine<'a>) -> Option<Prepared<'a>> {
        Some(engine.prepare(self.book.formula_in(place)?, place, self))
    }

    /// What depends on the clock or on chance cannot be compared, and so passes.
    fn reproduces(&self, formula: &Formula, place: Place, engine: &Engine) -> bool {
        if formula.role.is_part() {
            return true;
        }

        let prepared = engine.prepare(formula, place, self);
        if prepared.inputs.is_volatile {
            return true;
        }
        let Ok(results) = engine.calculate(formula, place, prepared, self) else {
            return false;
        };

        let mut cells = formula.block(place.cell).cells().zip(results);
        cells.all(|(cell, result)| {
            let stored = self.book.formula_in(Place { cell, ..place });
            stored.is_some_and(|stored| agree(stored.result.as_ref(), result.as_ref()))
        })
    }

    /// The newest result of the formula in a group's first cell.
    fn result(&self, place: Place, formula: &'a Formula) -> Option<&Content> {
        let first = match formula.role {
            Role::Part { to_first } => Place {
                cell: place.cell.moved_by(to_first)?,
                ..place
            },
            _ => place,
        };

        let stale_cause = match self.progress.get(&first) {
            Some(Progress::Done(Ok(results))) => {
                let width = self.book.formula_in(first)?.block(first.cell).width();
                let rows_above = place.cell.row.checked_sub(first.cell.row)? as usize;
                let to_the_left = place.cell.column.checked_sub(first.cell.column)? as usize;
                return results.get(rows_above * width + to_the_left)?.as_ref();
            }
            Some(Progress::Done(Err(cause))) => Some(cause),
            Some(Progress::Waiting) => {
                self.seen.borrow_mut().waiting.push(first);
                None
            }
            Some(Progress::Begun) => {
                self.seen.borrow_mut().doubt = Some(CYCLE.into());
                None
            }
            None => formula.stale_cause(),
        };

        if let Some(cause) = stale_cause {
            let root = cause.strip_prefix(STALE_INPUT).unwrap_or(cause);
            self.seen
                .borrow_mut()
                .doubt
                .get_or_insert_with(|| format!("{STALE_INPUT}{root}").into());
        }
        formula.result.as_ref()
    }
}

impl Cells for Reading<'_> {
    fn value(&self, place: Place) -> Option<Value<'_>> {
        let sheet = &self.book.tabs[place.sheet].sheet;
        let first = Place {
            cell: sheet.first(place.cell),
            ..place
        };

        let content = match sheet.saved_content(place.cell)? {
            Content::Formula(formula) => self.result(first, formula)?,
            other => other,
        };
        Value::new(content, sheet.style(first.cell))
    }

    fn formula(&self, place: Place) -> Option<&Formula> {
        self.book.tabs[place.sheet]
            .sheet
            .saved_content(place.cell)?
            .as_formula()
    }

    fn extent(&self, sheet: usize) -> Cell {
        *self.extents[sheet]
            .get_or_init(|| self.book.tabs[sheet].sheet.far_corner().unwrap_or(Cell::A1))
    }

    fn hides_rows(&self, sheet: usize, range: Range) -> bool {
        let hidden = self.book.tabs[sheet].sheet.hidden();
        hidden.within(Axis::Row, range).next().is_some()
    }
}

fn agree(stored: Option<&Content>, calculated: Option<&Content>) -> bool {
    let shown = |content: Option<&Content>| Some(Value::new(content?, None)?.text());

    match (stored, calculated) {
        (Some(&Content::Number { number: a, .. }), Some(&Content::Number { number: b, .. })) => {
            (a - b).abs() <= TOLERANCE * a.abs().max(b.abs()).max(SMALLEST_SCALE)
        }
        (Some(Content::Number { .. }), _) | (_, Some(Content::Number { .. })) => false,
        _ => shown(stored) == shown(calculated),
    }
}
