//! Calculates formulas in the order in which they need each other, and only trusts what it can.
//!
//! The order is found by trying: a formula that reads one which is still waiting goes back on the
//! stack, under that one. So it also holds for `INDIRECT`, and a chain of any length needs no
//! recursion.

use std::cell::{OnceCell, RefCell};

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::Book;
use crate::base::{Axis, Cell, Error, Range, Result, interrupt, pipeline, progress};
use crate::formula::{Cells, Engine, Place, Prepared};
use crate::sheet::{Content, Formula, Role, State, Text, Value};

/// Two programs may add the same numbers in another order.
const TOLERANCE: f64 = 1e-9;
/// What is left when nearly equal numbers are subtracted counts as zero.
const SMALLEST_SCALE: f64 = 1e-3;
const FORMULAS_PER_BATCH: usize = 512;
const WAITING_BATCHES: usize = 2;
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

    /// The places must be in reading order, each once.
    pub(crate) fn recalculate(&self, places: &[Place]) -> Result<Recalculation> {
        let scope = self.scope();
        let engine = Engine::new(&scope, self.epoch());
        let mut calculation = Calculation {
            engine: &engine,
            reading: Reading::awaiting(self, places),
            is_volatile: false,
        };

        if places.len() > FORMULAS_PER_BATCH {
            calculation.sweep()?;
        }
        for position in 0..places.len() {
            progress::report(position, places.len())?;
            calculation.complete(position)?;
        }

        let mut formulas = Vec::with_capacity(places.len());
        for (&place, progress) in places.iter().zip(calculation.reading.progress) {
            if let Progress::Done(outcome) = progress {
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

#[derive(Clone)]
enum Progress {
    Waiting,
    /// It is waiting for the formulas above it on the stack.
    Begun,
    Done(Outcome),
}

/// It knows each formula by its position among the places.
struct Calculation<'a> {
    engine: &'a Engine<'a>,
    reading: Reading<'a>,
    is_volatile: bool,
}

impl Calculation<'_> {
    /// Tries each formula once. Parsing is most of that, so the other cores do it beforehand.
    fn sweep(&mut self) -> Result<()> {
        let Reading { book, places, .. } = self.reading;
        let engine = self.engine;

        let batches = places.chunks(FORMULAS_PER_BATCH).map(|batch| {
            let prepared = batch.par_iter().map_init(
                || Reading::new(book),
                |reading, &place| reading.prepare(place, engine),
            );
            prepared.collect::<Vec<_>>()
        });

        pipeline::ahead(batches, WAITING_BATCHES, |batches| {
            for (position, prepared) in batches.flatten().enumerate() {
                progress::report(position, places.len())?;

                if !self.attempt(position, prepared).is_empty() {
                    self.reading.progress[position] = Progress::Waiting;
                }
            }
            Ok(())
        })?
    }

    /// Calculates a formula, after all that it needs.
    fn complete(&mut self, position: usize) -> Result<()> {
        let mut stack = vec![position];

        while let Some(&top) = stack.last() {
            interrupt::check()?;
            if matches!(self.reading.progress[top], Progress::Done(_)) {
                stack.pop();
                continue;
            }

            let prepared = self.reading.prepare(self.reading.places[top], self.engine);
            let needed = self.attempt(top, prepared);
            stack.extend(needed.into_iter().rev());
        }
        Ok(())
    }

    /// Returns the waiting formulas that it has read. If there are none, it is done.
    fn attempt(&mut self, position: usize, prepared: Option<Prepared>) -> Vec<usize> {
        self.reading.progress[position] = Progress::Begun;
        let outcome = self.outcome(self.reading.places[position], prepared);
        let seen = self.reading.seen.take();

        if seen.waiting.is_empty() {
            let outcome = match seen.doubt {
                Some(doubt) if outcome.is_ok() => Err(doubt),
                _ => outcome,
            };
            self.reading.progress[position] = Progress::Done(outcome);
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
    /// Those of the formulas that are being calculated, in reading order.
    places: &'a [Place],
    /// For each of those.
    progress: Vec<Progress>,
    seen: RefCell<Seen>,
    /// For each sheet, once it is asked for.
    extents: Vec<OnceCell<Cell>>,
}

/// What the formula at hand has come across.
#[derive(Default)]
struct Seen {
    waiting: Vec<usize>,
    doubt: Option<Text>,
}

impl<'a> Reading<'a> {
    /// It takes every result as it stands.
    fn new(book: &'a Book) -> Self {
        Self::awaiting(book, &[])
    }

    fn awaiting(book: &'a Book, places: &'a [Place]) -> Self {
        Self {
            book,
            places,
            progress: vec![Progress::Waiting; places.len()],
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

        let Ok(position) = self.places.binary_search(&first) else {
            if let Some(cause) = formula.stale_cause() {
                self.inherit_doubt(cause);
            }
            return formula.result.as_ref();
        };

        match &self.progress[position] {
            Progress::Done(Ok(results)) => {
                let width = self.book.formula_in(first)?.block(first.cell).width();
                let rows_above = place.cell.row.checked_sub(first.cell.row)? as usize;
                let to_the_left = place.cell.column.checked_sub(first.cell.column)? as usize;
                return results.get(rows_above * width + to_the_left)?.as_ref();
            }
            Progress::Done(Err(cause)) => self.inherit_doubt(cause),
            Progress::Waiting => self.seen.borrow_mut().waiting.push(position),
            Progress::Begun => self.seen.borrow_mut().doubt = Some(CYCLE.into()),
        }
        formula.result.as_ref()
    }

    /// For when the formula at hand has read a stale result.
    fn inherit_doubt(&self, cause: &str) {
        let root = cause.strip_prefix(STALE_INPUT).unwrap_or(cause);

        let doubt = &mut self.seen.borrow_mut().doubt;
        doubt.get_or_insert_with(|| format!("{STALE_INPUT}{root}").into());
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
