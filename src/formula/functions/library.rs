//! Has IronCalc calculate a single call of a function. No other file uses IronCalc.
//!
//! The arguments have been evaluated and converted before they get here. The lists are copied to the
//! second sheet of a scratch workbook, and the call is placed on the first sheet.

use std::sync::Arc;

use foldhash::HashMap;
use ironcalc_base::Model;
use ironcalc_base::expressions::parser::static_analysis::StaticResult;
use ironcalc_base::expressions::parser::{Node, new_parser_english};
use ironcalc_base::expressions::token::Error as LibraryError;
use ironcalc_base::expressions::types::CellReferenceRC;
use ironcalc_base::sheet_data::SheetData;
use ironcalc_base::types::{ArrayKind, Cell, FormulaValue, SpillValue};

use super::limits::{BYTES_PER_CELL, MOST_CELLS};
use super::{Function, Parameter, Returns};
use crate::base::number_format::Epoch;
use crate::base::{self, Offset, Range, memory, panics};
use crate::formula::Reference;
use crate::formula::evaluator::{Evaluator, Grid, Operand};
use crate::formula::values::{Array, Calculated, ErrorCode, Halt, Scalar};

/// The library's calendar differs from Excel's before this day, which is 1 March 1900.
const FIRST_RELIABLE_DAY: f64 = 61.0;
/// The call is in B1, and A1 stands for a blank argument.
const CALL_COLUMN: i32 = 2;
const LIST_SHEET: u32 = 1;

const ERRORS: [(ErrorCode, LibraryError); 9] = [
    (ErrorCode::Null, LibraryError::NULL),
    (ErrorCode::DivisionByZero, LibraryError::DIV),
    (ErrorCode::Value, LibraryError::VALUE),
    (ErrorCode::Ref, LibraryError::REF),
    (ErrorCode::Name, LibraryError::NAME),
    (ErrorCode::Num, LibraryError::NUM),
    (ErrorCode::NotAvailable, LibraryError::NA),
    (ErrorCode::Spill, LibraryError::SPILL),
    (ErrorCode::Calc, LibraryError::CALC),
];

/// The scratch workbook is only made when a formula first needs the library.
#[derive(Default)]
pub(in crate::formula) struct Library(Option<Box<Scratch>>);

struct Scratch {
    model: Model<'static>,
    /// A parsed call without arguments for each function that has been used.
    empty_calls: HashMap<&'static str, Node>,
    /// The ranges that the second sheet holds from the last call. The next call may use them again.
    loaded: Option<Vec<(Parameter, Reference, Range)>>,
}

struct List {
    parameter: Parameter,
    grid: Grid,
    /// `None` unless the list is a single range.
    reference: Option<Reference>,
    /// Where the list lies on the scratch sheet.
    range: Range,
}

impl Library {
    pub(in crate::formula) fn call(
        &mut self,
        evaluator: &mut Evaluator,
        function: &'static Function,
        operands: &[Operand],
    ) -> Calculated<Operand> {
        let epoch = evaluator.epoch;
        let operands = without_omitted_end(function, operands);
        let (arguments, lists) = prepare(evaluator, function, operands)?;

        let mut scratch = match self.0.take() {
            Some(scratch) => scratch,
            None => Scratch::new().ok_or_else(|| failure(function))?,
        };
        scratch.load(&lists, function, epoch)?;

        // After a panic the workbook is in an unknown state, so it is not put back.
        let has_blanks = lists.iter().any(|list| list.grid.has_blanks());
        let result = panics::catch(|| scratch.calculate(function, arguments, has_blanks));
        let result = result.ok_or_else(|| failure(function))?;
        self.0 = Some(scratch);

        match result? {
            Operand::Scalar(Scalar::Number(days)) if function.returns == Returns::Date => {
                date_in_epoch(days, function, epoch)
            }
            other => Ok(other),
        }
    }
}

/// The older functions take an argument that is left empty for 0, as in `LEFT(A1,)`. For the other
/// functions it is the same as no argument, which the library does not know.
fn without_omitted_end<'a>(function: &Function, mut operands: &'a [Operand]) -> &'a [Operand] {
    let is_older = function.prefix.is_empty() && !function.is_from_toolpak;

    while let [others @ .., Operand::Omitted] = operands
        && !is_older
        && !function.parameters.is_required(others.len())
    {
        operands = others;
    }
    operands
}

fn failure(function: &Function) -> Halt {
    Halt::stale(format!(
        "a use of {} that cellsh cannot calculate",
        function.name
    ))
}

fn early_date(function: &Function) -> Halt {
    Halt::stale(format!(
        "{} with a blank date or a date before March 1900",
        function.name
    ))
}

fn date_in_epoch(days: f64, function: &Function, epoch: Epoch) -> Calculated<Operand> {
    if days < FIRST_RELIABLE_DAY {
        Err(early_date(function))
    } else if days < epoch.offset() {
        Err(ErrorCode::Num.into())
    } else {
        Ok((days - epoch.offset()).into())
    }
}

/// Returns a node for each argument, and the lists that those nodes refer to.
fn prepare(
    evaluator: &mut Evaluator,
    function: &Function,
    operands: &[Operand],
) -> Calculated<(Vec<Node>, Vec<List>)> {
    let mut nodes = Vec::with_capacity(operands.len());
    let mut lists = Vec::new();
    let mut list_positions = Vec::new();

    for (position, operand) in operands.iter().enumerate() {
        let parameter = function.parameters.at(position);

        match operand {
            Operand::Omitted => nodes.push(Node::EmptyArgKind),
            Operand::Function(_) => return Err(ErrorCode::Value.into()),
            Operand::Scalar(value) if !parameter.is_list() || function.parameters.can_repeat() => {
                let value = number_if_wanted(value, parameter, function, evaluator.epoch)?;
                let value = convert(value, parameter, function, evaluator.epoch)?;
                nodes.push(constant_node(&value));
            }
            _ => {
                lists.push(List::new(evaluator, function, parameter, operand)?);
                list_positions.push(position);
                nodes.push(Node::EmptyArgKind);
            }
        }
    }

    lay_out(&mut lists, function).ok_or_else(|| failure(function))?;
    for (list, position) in lists.iter().zip(list_positions) {
        nodes[position] = range_node(list.range, function);
    }

    let cell_count: usize = lists.iter().map(|list| list.range.cell_count()).sum();
    if cell_count > MOST_CELLS {
        return Err(Halt::stale(format!(
            "{} over more than 5 million cells",
            function.name
        )));
    }
    memory::require(cell_count * BYTES_PER_CELL)?;
    Ok((nodes, lists))
}

/// Puts the lists side by side, or one below the other if they are too wide for that. The library
/// refuses to pair lists that are on different sheets.
fn lay_out(lists: &mut [List], function: &Function) -> Option<()> {
    let common_rows = rows_worth_visiting(function, lists);
    let total_width: usize = lists.iter().map(|list| list.grid.columns()).sum();
    let are_side_by_side = total_width <= base::Cell::LAST.column as usize;

    let mut first = base::Cell::A1;
    for list in lists {
        let to_last = Offset {
            rows: (common_rows.unwrap_or(list.grid.rows()) - 1)
                .try_into()
                .ok()?,
            columns: (list.grid.columns() - 1).try_into().ok()?,
        };
        let last = first.moved_by(to_last)?;
        list.range = Range { first, last };

        if are_side_by_side {
            first.column = last.column + 1;
        } else {
            first.row = last.row + 1;
        }
    }
    Some(())
}

/// The blank rows at the bottom of equally tall lists do not change a single result.
fn rows_worth_visiting(function: &Function, lists: &[List]) -> Option<usize> {
    let rows = lists.first()?.grid.rows();
    if function.returns == Returns::Array || lists.iter().any(|list| list.grid.rows() != rows) {
        return None;
    }

    let filled_rows = lists.iter().map(|list| list.grid.filled_rows()).max()?;
    Some(rows.min(filled_rows + 1))
}

/// A text or a boolean that is written directly in a list of numbers counts, unlike one in a range.
fn number_if_wanted(
    value: &Scalar,
    parameter: Parameter,
    function: &Function,
    epoch: Epoch,
) -> Calculated<Scalar> {
    let counts = match value {
        Scalar::Text(_) => true,
        Scalar::Boolean(_) => !function.is_from_toolpak,
        _ => false,
    };

    if parameter == Parameter::Numbers && counts {
        return Ok(Scalar::Number(value.to_number(epoch)?));
    }
    Ok(value.clone())
}

/// The library only knows the 1900 epoch, and writes numbers with more digits than Excel does.
fn convert(
    value: Scalar,
    parameter: Parameter,
    function: &Function,
    epoch: Epoch,
) -> Calculated<Scalar> {
    match (parameter, &value) {
        (Parameter::Date | Parameter::Dates, &Scalar::Number(days)) => {
            if days < 0.0 {
                return Err(ErrorCode::Num.into());
            }
            if days + epoch.offset() < FIRST_RELIABLE_DAY {
                return Err(early_date(function));
            }
            Ok(Scalar::Number(days + epoch.offset()))
        }
        (Parameter::Dates, Scalar::Text(_)) => {
            let days = Scalar::Number(value.to_number(epoch)?);
            convert(days, parameter, function, epoch)
        }
        (Parameter::Texts, Scalar::Number(_)) => Ok(Scalar::Text(value.to_text()?)),
        _ => Ok(value),
    }
}

impl List {
    fn new(
        evaluator: &mut Evaluator,
        function: &Function,
        parameter: Parameter,
        operand: &Operand,
    ) -> Calculated<Self> {
        let grid = match operand {
            Operand::References(references) => {
                let values = super::aggregates::filled_values(evaluator, references)?;
                Grid::Array(Array::column(values).into())
            }
            Operand::Scalar(value) => {
                let value = number_if_wanted(value, parameter, function, evaluator.epoch)?;
                Grid::Array(Array::from(value).into())
            }
            other => evaluator.grid(other)?,
        };

        Ok(Self {
            parameter,
            grid,
            reference: operand.reference().ok(),
            range: base::Cell::A1.into(),
        })
    }
}

impl Scratch {
    fn new() -> Option<Box<Self>> {
        let mut model = Model::new_empty("scratch", "en", "UTC", "en").ok()?;
        model.new_sheet();

        Some(Box::new(Self {
            model,
            empty_calls: HashMap::default(),
            loaded: None,
        }))
    }

    fn load(&mut self, lists: &[List], function: &Function, epoch: Epoch) -> Calculated<()> {
        let ranges = lists
            .iter()
            .map(|list| Some((list.parameter, list.reference?, list.range)));
        let ranges: Option<Vec<_>> = ranges.collect();
        if lists.is_empty() || (ranges.is_some() && ranges == self.loaded) {
            return Ok(());
        }

        self.loaded = None;
        self.model.workbook.shared_strings.clear();

        let mut cells = SheetData::new();
        for list in lists {
            let columns = list.grid.columns();

            for (position, value) in list.grid.entries() {
                let value = convert(value.clone(), list.parameter, function, epoch)?;
                if let Some(cell) = self.cell_for(value) {
                    let row = list.range.first.row as usize + position / columns;
                    let column = list.range.first.column as usize + position % columns;
                    cells.set_cell(row as i32, column as i32, cell);
                }
            }
        }

        self.model.workbook.worksheets[LIST_SHEET as usize].sheet_data = cells;
        self.loaded = ranges;
        Ok(())
    }

    fn cell_for(&mut self, value: Scalar) -> Option<Cell> {
        match value {
            Scalar::Blank => None,
            Scalar::Number(v) => Some(Cell::NumberCell { v, s: 0 }),
            Scalar::Boolean(v) => Some(Cell::BooleanCell { v, s: 0 }),
            Scalar::Error(code) => Some(Cell::ErrorCell {
                ei: library_error(code),
                s: 0,
            }),
            Scalar::Text(text) => {
                let strings = &mut self.model.workbook.shared_strings;
                let si = strings.len() as i32;
                strings.push(text.into());
                Some(Cell::SharedString { si, s: 0 })
            }
        }
    }

    fn calculate(
        &mut self,
        function: &'static Function,
        arguments: Vec<Node>,
        has_blanks: bool,
    ) -> Calculated<Operand> {
        let mut call = self.empty_call(function.name).clone();
        match &mut call {
            Node::FunctionKind { args, .. } => *args = arguments,
            _ => return Err(failure(function)),
        }

        if function.returns != Returns::Array || !has_blanks {
            return self.evaluate(call, function).map(Operand::from);
        }

        // A result comes back through cells, where a blank has become 0. Joining the result with
        // the empty text tells the blanks from the real zeros.
        let values = self.evaluate(call.clone(), function)?;
        let joined = Node::OpConcatenateKind {
            left: Box::new(call),
            right: Box::new(Node::StringKind(String::new())),
        };
        let texts = self.evaluate(joined, function)?;

        let restored = Array::combine(&[&values, &texts], |pair| match pair {
            [Scalar::Number(_), Scalar::Text(text)] if text.is_empty() => Ok(Scalar::Blank),
            _ => Ok(pair[0].clone()),
        });
        restored.map(Operand::from)
    }

    /// The library's type for functions is private, so only its parser can name a function.
    fn empty_call(&mut self, name: &'static str) -> &Node {
        self.empty_calls.entry(name).or_insert_with(|| {
            let sheet = "Sheet1".to_owned();
            let mut parser =
                new_parser_english(vec![sheet.clone()], Vec::new(), Default::default());
            let place = CellReferenceRC {
                sheet,
                row: 1,
                column: CALL_COLUMN,
            };
            parser.parse(&format!("{name}()"), &place)
        })
    }

    fn evaluate(&mut self, formula: Node, function: &Function) -> Calculated<Array> {
        let cell = Cell::ArrayFormula {
            f: 0,
            s: 0,
            r: (1, 1),
            kind: ArrayKind::Dynamic,
            v: FormulaValue::Unevaluated,
        };
        let sheet = &mut self.model.workbook.worksheets[0];
        sheet.sheet_data = SheetData::new();
        sheet.sheet_data.set_cell(1, CALL_COLUMN, cell);

        // The library skips a sheet that lists no formula, but never reads the listed text.
        sheet.shared_formulas.resize(1, String::new());
        self.model.parsed_formulas[0] = vec![(Arc::new(formula), StaticResult::Unknown)];
        self.model.evaluate();

        let cells = &self.model.workbook.worksheets[0].sheet_data;
        let Some(&Cell::ArrayFormula {
            r: (columns, rows), ..
        }) = cells.cell(1, CALL_COLUMN).as_deref()
        else {
            return Err(failure(function));
        };
        Array::from_fn(rows as usize, columns as usize, |row, column| {
            let cell = cells.cell(row as i32 + 1, column as i32 + CALL_COLUMN);
            cell.and_then(|cell| result_in(&cell))
                .ok_or_else(|| failure(function))
        })
    }
}

/// Returns `None` for the errors by which the library says that it has given up.
fn result_in(cell: &Cell) -> Option<Scalar> {
    let error = |error: &LibraryError| {
        let (code, _) = ERRORS.iter().find(|(_, known)| known == error)?;
        Some(Scalar::Error(*code))
    };

    match cell {
        Cell::ArrayFormula { v, .. } => match v {
            FormulaValue::Number(number) => Some(Scalar::number(*number)),
            FormulaValue::Text(text) => Some(Scalar::text(text)),
            FormulaValue::Boolean(truth) => Some(Scalar::Boolean(*truth)),
            FormulaValue::Error { ei, .. } if *ei != LibraryError::SPILL => error(ei),
            FormulaValue::Error { .. } | FormulaValue::Unevaluated => None,
        },
        Cell::SpillCell { v, .. } => match v {
            SpillValue::Number(number) => Some(Scalar::number(*number)),
            SpillValue::Text(text) => Some(Scalar::text(text)),
            SpillValue::Boolean(truth) => Some(Scalar::Boolean(*truth)),
            SpillValue::Error(code) => error(code),
        },
        _ => None,
    }
}

fn library_error(code: ErrorCode) -> LibraryError {
    let found = ERRORS.into_iter().find(|(known, _)| *known == code);
    found.map_or(LibraryError::VALUE, |(_, error)| error)
}

fn constant_node(value: &Scalar) -> Node {
    match value {
        Scalar::Number(number) => Node::NumberKind(*number),
        Scalar::Text(text) => Node::StringKind(text.to_string()),
        Scalar::Boolean(truth) => Node::BooleanKind(*truth),
        Scalar::Error(code) => Node::ErrorKind(library_error(*code)),
        Scalar::Blank => cell_node(0, base::Cell::A1),
    }
}

fn cell_node(sheet_index: u32, cell: base::Cell) -> Node {
    Node::ReferenceKind {
        sheet_name: None,
        sheet_index,
        absolute_row: true,
        absolute_column: true,
        row: cell.row.cast_signed(),
        column: cell.column.cast_signed(),
    }
}

/// A function such as `LCM` treats a blank cell differently from a blank in a larger range. A
/// function such as `CORREL` refuses anything but a range.
fn range_node(Range { first, last }: Range, function: &Function) -> Node {
    if first == last && function.parameters.can_repeat() {
        return cell_node(LIST_SHEET, first);
    }

    Node::RangeKind {
        sheet_name: None,
        sheet_index: LIST_SHEET,
        absolute_row1: true,
        absolute_column1: true,
        row1: first.row.cast_signed(),
        column1: first.column.cast_signed(),
        absolute_row2: true,
        absolute_column2: true,
        row2: last.row.cast_signed(),
        column2: last.column.cast_signed(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Calculator, table::FUNCTIONS};
    use super::*;

    #[test]
    fn the_library_knows_every_function_that_the_table_gives_it() {
        let mut scratch = Scratch::new().unwrap();

        for function in FUNCTIONS {
            if matches!(
                function.calculator,
                Calculator::Library | Calculator::Adapted(_)
            ) {
                let call = scratch.empty_call(function.name);
                assert!(
                    matches!(call, Node::FunctionKind { .. }),
                    "{}",
                    function.name
                );
            }
        }
        assert!(FUNCTIONS.is_sorted_by(|earlier, later| earlier.name < later.name));
    }
}
