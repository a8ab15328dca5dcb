//! The one seam to the library that parses and evaluates a formula.
//!
//! It is only ever asked about one formula at a time. Where it is known to give a wrong answer
//! without a word, this gives a doubt instead.

use chrono::Local;
use xlsx_calc::{
    EvalContext, Expr, evaluate, evaluate_array, evaluate_spill, functions, parse_formula,
};
use xlsx_model as model;
use xlsx_model::{CellProvider, CellRange, CellRef, CellValue, DateSystem, ErrorValue, SheetId};

use super::inputs::{Call, sheets_of};
use super::tokens::{self, is_listed};
use super::{Inputs, Place, Scope, sheet_prefix};
use crate::base::number_format::{Epoch, serial_of_iso};
use crate::base::{Cell, Error, NumberFormat, Range, Result, panics};
use crate::sheet::{Content, Formula, Role, Value};

/// The library gives up on a formula that reads more, with an error that `IFERROR` would hide.
const MOST_CELLS_READ: usize = 1_000_000;
/// The library knows these, but does not list them with its other functions.
const ARRAY_FUNCTIONS: &str = "ANCHORARRAY BYCOL BYROW CHOOSECOLS CHOOSEROWS DROP EXPAND FILTER FREQUENCY \
    HSTACK LAMBDA LET LINEST MAKEARRAY MAP REDUCE SCAN SEQUENCE SORT SORTBY TAKE TEXTSPLIT TOCOL \
    TOROW TREND UNIQUE VSTACK WRAPCOLS WRAPROWS XMATCH";
/// In these the library counts days from 1900, whatever the workbook does.
const CALENDAR_FUNCTIONS: &str = "DATE DATEDIF DAY EDATE EOMONTH ISOWEEKNUM MONTH NETWORKDAYS \
    NETWORKDAYS.INTL WEEKDAY WEEKNUM WORKDAY WORKDAY.INTL YEAR YEARFRAC";
const ERRORS: [ErrorValue; 9] = [
    ErrorValue::Div0,
    ErrorValue::NA,
    ErrorValue::Name,
    ErrorValue::Null,
    ErrorValue::Num,
    ErrorValue::Ref,
    ErrorValue::Value,
    ErrorValue::Spill,
    ErrorValue::Calc,
];

/// A workbook as its formulas see it.
pub(crate) trait Cells {
    fn value(&self, place: Place) -> Option<Value<'_>>;

    fn formula(&self, place: Place) -> Option<&Formula>;

    /// The last row and the last column in use.
    fn extent(&self, sheet: usize) -> Cell;

    fn hides_rows(&self, sheet: usize, range: Range) -> bool;
}

/// What keeps a formula's result from being trusted, as a noun.
pub(crate) type Doubt = String;

pub(crate) struct Engine<'a> {
    scope: &'a Scope<'a>,
    epoch: Epoch,
    /// The scope's definitions, as the library wants them.
    names: Vec<model::DefinedName>,
    tables: Vec<model::Table>,
}

/// A formula that has been parsed for its place.
pub(crate) struct Prepared<'a> {
    pub(crate) inputs: Inputs<'a>,
    expression: Result<Expr, Doubt>,
}

/// Fails with the place of the fault in the text.
pub(super) fn check_syntax(formula: &str) -> Result<()> {
    match parse_formula(formula) {
        Ok(_) => Ok(()),
        Err(error) => {
            let start = formula.floor_char_boundary(error.pos);
            Err(
                Error::new(format!("this formula cannot be read: {}", error.message))
                    .at(start..start),
            )
        }
    }
}

impl<'a> Engine<'a> {
    pub(crate) fn new(scope: &'a Scope, epoch: Epoch) -> Self {
        let names = scope
            .definitions
            .names
            .iter()
            .map(|defined| model::DefinedName {
                name: defined.name.clone(),
                formula: defined.formula.clone(),
                local_sheet: scope.sheet(&defined.sheet).map(sheet_id),
                hidden: false,
            });
        let tables = scope.definitions.tables.iter().filter_map(|table| {
            Some(model::Table {
                name: table.name.clone(),
                sheet: sheet_id(scope.sheet(&table.sheet)?),
                range: cell_range(table.range),
                header_rows: table.has_header.into(),
                totals_rows: table.has_totals.into(),
                columns: table
                    .columns
                    .iter()
                    .map(|column| column.name.clone())
                    .collect(),
            })
        });

        Self {
            scope,
            epoch,
            names: names.collect(),
            tables: tables.collect(),
        }
    }

    /// Reads no values, so it may run at any time before the calculation.
    pub(crate) fn prepare(
        &self,
        formula: &'a Formula,
        place: Place,
        cells: &dyn Cells,
    ) -> Prepared<'a> {
        let inputs = Inputs::of(&formula.text, place, self.scope);

        Prepared {
            expression: self.check_and_parse(&formula.text, place, &inputs, cells),
            inputs,
        }
    }

    /// The result for each cell of the formula's block, in reading order.
    pub(crate) fn calculate(
        &self,
        formula: &Formula,
        place: Place,
        prepared: Prepared,
        cells: &dyn Cells,
    ) -> Result<Vec<Option<Content>>, Doubt> {
        let inputs = prepared.inputs;
        let expression = prepared.expression?;

        let provider = Provider {
            engine: self,
            cells,
        };
        let mut context = EvalContext::new(&provider, sheet_id(place.sheet));
        context.cell = Some(cell_ref(place.cell));
        if self.epoch == Epoch::From1904 {
            context.date_system = DateSystem::V1904;
        }
        if inputs.is_volatile {
            context.now_serial = now().map(|days| days - self.epoch.offset());
            context.rand_seed = Some(fastrand::u64(..));
        }

        let values = panics::catch(|| evaluate_block(&expression, formula, place.cell, &context))
            .unwrap_or_else(|| Err("a formula on which the engine fails".to_owned()))?;
        if may_have_run_out(&formula.text, &values, &inputs, cells) {
            return Err("over a million cells to read".to_owned());
        }
        Ok(values.into_iter().map(content).collect())
    }

    fn check_and_parse(
        &self,
        formula: &str,
        place: Place,
        inputs: &Inputs,
        cells: &dyn Cells,
    ) -> Result<Expr, Doubt> {
        if let Some(doubt) = inputs.doubt {
            return Err(doubt.to_owned());
        }
        for call in &inputs.calls {
            check_call(call, inputs, self.epoch, cells)?;
        }

        // The library parses the names by itself, but does not say if it cannot.
        for &name in &inputs.names {
            self.parse(&self.scope.definitions.names[name].formula, place, inputs)?;
        }
        self.parse(formula, place, inputs)
    }

    fn parse(&self, formula: &str, place: Place, inputs: &Inputs) -> Result<Expr, Doubt> {
        let mut spelt_out = None;
        if inputs.has_run_of_sheets {
            spelt_out = spell_out_sheets(formula, place, self.scope);
        }

        parse_formula(spelt_out.as_deref().unwrap_or(formula))
            .map_err(|error| format!("a formula that cannot be read ({})", error.message))
    }
}

fn check_call(call: &Call, inputs: &Inputs, epoch: Epoch, cells: &dyn Cells) -> Result<(), Doubt> {
    let name = call.function.to_ascii_uppercase();

    match name.as_str() {
        "SUBTOTAL" | "AGGREGATE"
            if inputs
                .areas
                .iter()
                .any(|&(sheet, range)| cells.hides_rows(sheet, range)) =>
        {
            Err(format!("a {name} over hidden rows"))
        }
        "TEXT"
            if ["0,,", "#,,", "0,\"\"", "0,\")"]
                .iter()
                .any(|scaling| call.rest.contains(scaling)) =>
        {
            Err("a TEXT that scales by thousands".to_owned())
        }
        name if epoch == Epoch::From1904 && is_listed(name, CALENDAR_FUNCTIONS) => {
            Err(format!("a {name} in a workbook that counts days from 1904"))
        }
        _ if functions::resolve(&name).is_some() => Ok(()),
        _ if is_listed(&name, ARRAY_FUNCTIONS) => Ok(()),
        _ => Err(format!("the unknown function {name}")),
    }
}

/// `Jan:Mar!A1` as `Jan!A1,Feb!A1,Mar!A1`, since the library reads no runs of sheets.
fn spell_out_sheets(formula: &str, place: Place, scope: &Scope) -> Option<String> {
    tokens::rewrite(formula, |token| {
        token.sheets.as_ref()?.last.as_ref()?;

        let target = &formula[token.target_start..token.span.end];
        let references: Vec<String> = sheets_of(token, place, scope)
            .map(|sheet| sheet_prefix(scope.sheets[sheet]) + target)
            .collect();
        Some(references.join(",")).filter(|list| !list.is_empty())
    })
}

fn evaluate_block(
    expression: &Expr,
    formula: &Formula,
    cell: Cell,
    context: &EvalContext,
) -> Result<Vec<CellValue>, Doubt> {
    let block = formula.block(cell);

    match formula.role {
        Role::Array {
            metadata: Some(_), ..
        } => {
            let spill = evaluate_spill(expression, context, cell_ref(cell), None);
            if spill.range != cell_range(block) {
                return Err("an array that has changed its size".to_owned());
            }
            Ok(spill.values)
        }
        Role::Array { .. } => {
            // A single row or column repeats; beyond any other edge there is no value.
            let array = evaluate_array(expression, context).into_array();
            let position =
                |offset: u32, length: usize| if length == 1 { 0 } else { offset as usize };
            let values = block.cells().map(|member| {
                let row = position(member.row - cell.row, array.rows());
                let column = position(member.column - cell.column, array.cols());
                if row < array.rows() && column < array.cols() {
                    array.at(row, column)
                } else {
                    CellValue::Error {
                        value: ErrorValue::NA,
                    }
                }
            });
            Ok(values.collect())
        }
        _ => Ok(vec![evaluate(expression, context)]),
    }
}

fn may_have_run_out(
    formula: &str,
    values: &[CellValue],
    inputs: &Inputs,
    cells: &dyn Cells,
) -> bool {
    let mut cells_read = 0;
    for &(sheet, range) in &inputs.areas {
        // The library only cuts whole rows and columns down to those in use.
        let is_whole = range.height() == Cell::LAST.row as usize
            || range.width() == Cell::LAST.column as usize;
        let read = if is_whole {
            range.overlap(Range::up_to(cells.extent(sheet)))
        } else {
            Some(range)
        };
        cells_read += read.map_or(0, Range::cell_count);
    }
    if cells_read <= MOST_CELLS_READ {
        return false;
    }

    let may_hide_errors = formula.to_ascii_uppercase().contains("ERR");
    may_hide_errors
        || values.contains(&CellValue::Error {
            value: ErrorValue::Num,
        })
}

/// In days from 1900, by the local clock.
fn now() -> Option<f64> {
    serial_of_iso(&Local::now().format("%FT%T").to_string())
}

fn content(value: CellValue) -> Option<Content> {
    match value {
        // A formula that gives an empty cell shows 0.
        CellValue::Empty => Some(Content::number(0.0)),
        CellValue::Number { value } if !value.is_finite() => Some(Content::Error("#NUM!".into())),
        CellValue::Number { value } => Some(Content::number(value)),
        CellValue::Text { value } => Content::strictly_text(value.into(), NumberFormat::standard()),
        CellValue::Bool { value } => Some(Content::Boolean(value)),
        CellValue::Error { value } => Some(Content::Error(value.as_str().into())),
    }
}

fn cell_value(value: Value) -> CellValue {
    if let Some(value) = value.counted_number() {
        return CellValue::Number { value };
    }

    match value.content {
        Content::Boolean(truth) => CellValue::Bool { value: *truth },
        Content::Error(code) => {
            let known = ERRORS
                .into_iter()
                .find(|error| error.as_str() == code.as_ref());
            CellValue::Error {
                value: known.unwrap_or(ErrorValue::Value),
            }
        }
        _ => CellValue::Text {
            value: value.text().into(),
        },
    }
}

fn sheet_id(sheet: usize) -> SheetId {
    SheetId(sheet as u32)
}

fn cell_ref(cell: Cell) -> CellRef {
    CellRef::new(cell.row - 1, cell.column - 1)
}

fn cell_range(range: Range) -> CellRange {
    CellRange::new(cell_ref(range.first), cell_ref(range.last))
}

fn place(sheet: SheetId, at: CellRef) -> Place {
    Place {
        sheet: sheet.0 as usize,
        cell: Cell::new(at.row + 1, at.col + 1),
    }
}

struct Provider<'a> {
    engine: &'a Engine<'a>,
    cells: &'a dyn Cells,
}

impl CellProvider for Provider<'_> {
    fn value(&self, sheet: SheetId, at: CellRef) -> CellValue {
        let place = place(sheet, at);

        match self.cells.value(place) {
            Some(value) => cell_value(value),
            None if self.cells.formula(place).is_some() => CellValue::Text {
                value: String::new(),
            },
            None => CellValue::Empty,
        }
    }

    fn formula(&self, sheet: SheetId, at: CellRef) -> Option<&str> {
        Some(&self.cells.formula(place(sheet, at))?.text)
    }

    fn sheet_id(&self, name: &str) -> Option<SheetId> {
        self.engine.scope.sheet(name).map(sheet_id)
    }

    fn defined_name(&self, sheet: SheetId, name: &str) -> Option<&model::DefinedName> {
        Some(&self.engine.names[self.engine.scope.name(name, sheet.0 as usize)?])
    }

    fn table(&self, name: &str) -> Option<&model::Table> {
        self.engine
            .tables
            .iter()
            .find(|table| tokens::is_same_name(&table.name, name))
    }

    fn used_rows(&self, sheet: SheetId) -> u32 {
        self.cells.extent(sheet.0 as usize).row
    }

    fn used_cols(&self, sheet: SheetId) -> u32 {
        self.cells.extent(sheet.0 as usize).column
    }

    fn spill_range(&self, sheet: SheetId, at: CellRef) -> Option<CellRange> {
        let place = place(sheet, at);
        let formula = self.cells.formula(place)?;
        matches!(formula.role, Role::Array { .. }).then(|| cell_range(formula.block(place.cell)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_library_knows_every_function_that_we_say_it_does() {
        let mut workbook = model::Workbook::default();
        workbook.sheets.push(model::Sheet::new("Sheet1"));
        let context = EvalContext::new(&workbook, SheetId(0));

        for name in ARRAY_FUNCTIONS.split(' ') {
            let value = evaluate(&parse_formula(&format!("{name}(1)")).unwrap(), &context);
            assert_ne!(
                value,
                CellValue::Error {
                    value: ErrorValue::Name
                },
                "{name}"
            );
        }
    }
}
