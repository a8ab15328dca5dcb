//! A workbook of the library in which one call at a time is calculated.
//!
//! The lists are copied to the second sheet, and the call is placed on the first sheet.

use std::sync::Arc;

use foldhash::HashMap;
use ironcalc_base::Model;
use ironcalc_base::expressions::parser::static_analysis::StaticResult;
use ironcalc_base::expressions::parser::{Node, new_parser_english};
use ironcalc_base::expressions::token::Error as LibraryError;
use ironcalc_base::expressions::types::CellReferenceRC;
use ironcalc_base::sheet_data::SheetData;
use ironcalc_base::types::{ArrayKind, Cell, FormulaValue, SpillValue};

use super::{List, convert, failure};
use crate::base::{self, Range};
use crate::formula::Reference;
use crate::formula::evaluator::Operand;
use crate::formula::functions::{Function, Parameter, Returns};
use crate::formula::values::{Array, Calculated, ErrorCode, Scalar};
use crate::numbers::number_format::Epoch;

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

pub(super) struct Scratch {
    model: Model<'static>,
    /// A parsed call without arguments for each function that has been used.
    empty_calls: HashMap<&'static str, Node>,
    /// The ranges that the second sheet holds from the last call. The next call may use them again.
    loaded: Option<Vec<(Parameter, Reference, Range)>>,
}

impl Scratch {
    pub(super) fn new() -> Option<Box<Self>> {
        let mut model = Model::new_empty("scratch", "en", "UTC", "en").ok()?;
        model.new_sheet();

        Some(Box::new(Self {
            model,
            empty_calls: HashMap::default(),
            loaded: None,
        }))
    }

    pub(super) fn load(
        &mut self,
        lists: &[List],
        function: &Function,
        epoch: Epoch,
    ) -> Calculated<()> {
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

    pub(super) fn calculate(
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

pub(super) fn constant_node(value: &Scalar) -> Node {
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
pub(super) fn range_node(Range { first, last }: Range, function: &Function) -> Node {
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
    use super::*;
    use crate::formula::functions::Calculator;
    use crate::formula::functions::table::FUNCTIONS;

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
