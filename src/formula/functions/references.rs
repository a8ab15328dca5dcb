//! The functions that return references, or that look at where a reference is.

use crate::base::{Axis, Cell, Offset, Range, column_letters};
use crate::formula::evaluator::{Arguments, Evaluator, Mode, Operand};
use crate::formula::scope::Site;
use crate::formula::syntax::{self, ANCHORARRAY, Expr, Kind};
use crate::formula::values::{Array, Calculated, ErrorCode, Halt, Scalar};
use crate::formula::{Place, Reference, as_shown_with_braces};
use crate::sheet::{ArrayKind, Role};

pub(super) fn index(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let area = position_argument(arguments.integer_or(3, 1) - 1)?;
    let list = match arguments.operand(0) {
        Operand::References(references) => {
            Operand::Reference(*references.get(area).ok_or(ErrorCode::Ref)?)
        }
        _ if area > 0 => return Err(ErrorCode::Ref.into()),
        other => other.clone(),
    };
    let (rows, columns) = list.size()?;

    let mut row = position_argument(arguments.integer(1))?;
    let mut column = position_argument(arguments.integer(2))?;
    if arguments.all().len() == 2 {
        // A single number counts along a single row. A range of several rows and columns needs two.
        if rows == 1 {
            column = row;
            row = 0;
        } else if columns > 1 && row > 0 && list.reference().is_ok() {
            return Err(ErrorCode::Ref.into());
        }
    }
    list.part(selected(row, rows)?, selected(column, columns)?)
}

fn position_argument(number: i64) -> Calculated<usize> {
    Ok(usize::try_from(number).map_err(|_| ErrorCode::Value)?)
}

/// The number 0 selects all the rows or columns.
fn selected(number: usize, count: usize) -> Calculated<std::ops::Range<usize>> {
    match number {
        0 => Ok(0..count),
        _ if number <= count => Ok(number - 1..number),
        _ => Err(ErrorCode::Ref.into()),
    }
}

pub(super) fn offset(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let Reference { sheet, range } = arguments.operand(0).reference()?;
    let height = size_argument(arguments, 3, range.height());
    let width = size_argument(arguments, 4, range.width());
    if height == 0 || width == 0 {
        return Err(ErrorCode::Ref.into());
    }

    // A negative height or width extends the range upwards or to the left.
    let first = moved(range.first, arguments.integer(1), arguments.integer(2))?;
    let last = moved(first, height - height.signum(), width - width.signum())?;
    Ok(Operand::Reference(Reference::new(
        sheet,
        Range::spanning(first, last),
    )))
}

/// Excel drops a size's fraction, but takes a size between 0 and 1 as 1.
fn size_argument(arguments: &Arguments, position: usize, default: usize) -> i64 {
    match arguments.integer_or(position, default as i64) {
        0 if arguments.number(position) > 0.0 => 1,
        size => size,
    }
}

fn moved(cell: Cell, rows: i64, columns: i64) -> Calculated<Cell> {
    let offset = Offset {
        rows: rows.try_into().map_err(|_| ErrorCode::Ref)?,
        columns: columns.try_into().map_err(|_| ErrorCode::Ref)?,
    };
    Ok(cell.moved_by(offset).ok_or(ErrorCode::Ref)?)
}

pub(super) fn indirect(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let place = evaluator.site.place;

    let mut address = arguments.text(0).to_owned();
    if !arguments.boolean_or(1, true)? {
        address = r1c1_to_a1(&address, place.cell).ok_or(ErrorCode::Ref)?;
    }
    let expression = syntax::parse(&address).map_err(|_| ErrorCode::Ref)?;
    if expression
        .parts()
        .any(|part| matches!(part.kind, Kind::External(_)))
    {
        return Err(Halt::stale("an INDIRECT that leads to another workbook"));
    }
    if !is_address(evaluator, &expression) {
        return Err(ErrorCode::Ref.into());
    }

    // The text is no part of a defined name, even if the call is.
    let outer_site = std::mem::replace(&mut evaluator.site, Site::in_cell(place));
    let operand = evaluator.evaluate(&expression);
    evaluator.site = outer_site;

    let reference = operand?.reference().map_err(|_| ErrorCode::Ref)?;
    Ok(Operand::Reference(reference))
}

/// `INDIRECT` takes addresses and names, but does not calculate a formula.
fn is_address(evaluator: &Evaluator, expression: &Expr) -> bool {
    let are_addresses = || {
        expression
            .children()
            .all(|child| is_address(evaluator, child))
    };

    match &expression.kind {
        Kind::Joined(..) => are_addresses(),
        Kind::Call(call) => call.name == ANCHORARRAY && are_addresses(),
        _ => {
            let site = Site::in_cell(evaluator.site.place);
            evaluator.scope.fixed_reference(expression, site).is_some()
        }
    }
}

/// Rewrites an address such as `Data!R2C[-1]`. A name comes back as it is.
fn r1c1_to_a1(address: &str, own_cell: Cell) -> Option<String> {
    let (sheet, corners) = address.split_at(address.rfind('!').map_or(0, |mark| mark + 1));
    let (first, last) = corners.split_once(':').unwrap_or((corners, corners));

    match (r1c1_corner(first, own_cell), r1c1_corner(last, own_cell)) {
        (Some(first), Some(last)) => Some(format!("{sheet}{first}:{last}")),
        _ if matches!(syntax::parse(address).ok()?.kind, Kind::Name(..)) => {
            Some(address.to_owned())
        }
        _ => None,
    }
}

fn r1c1_corner(corner: &str, own_cell: Cell) -> Option<String> {
    let corner = corner.to_ascii_uppercase();
    let (row, column) = corner.split_at(corner.find('C').unwrap_or(corner.len()));

    let mut a1 = String::new();
    if let Some(number) = column.strip_prefix('C') {
        a1 += &column_letters(r1c1_number(number, own_cell.column)?);
    }
    if !row.is_empty() {
        a1 += &r1c1_number(row.strip_prefix('R')?, own_cell.row)?.to_string();
    }
    Some(a1)
}

/// A number in brackets counts from the formula's own row or column.
fn r1c1_number(written: &str, own: u32) -> Option<u32> {
    let number = match written.strip_prefix('[') {
        Some(rest) => own.checked_add_signed(rest.strip_suffix(']')?.parse().ok()?)?,
        None if written.is_empty() => own,
        None => written.parse().ok()?,
    };
    (number > 0).then_some(number)
}

pub(super) fn row(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    positions(evaluator, arguments, Axis::Row)
}

pub(super) fn column(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    positions(evaluator, arguments, Axis::Column)
}

fn positions(evaluator: &Evaluator, arguments: &Arguments, axis: Axis) -> Calculated<Operand> {
    let place = evaluator.site.place;

    let range = if arguments.is_given(0) {
        arguments.operand(0).reference()?.range
    } else {
        // Without an argument, an array formula of a fixed size means its whole block.
        match evaluator.cells.formula(place) {
            Some(formula) if !formula.role.spills() => formula.block(place.cell),
            _ => place.cell.into(),
        }
    };

    let first = axis.of(range.first) as usize;
    let (rows, columns) = match axis {
        _ if evaluator.mode == Mode::Plain => (1, 1),
        Axis::Row => (range.height(), 1),
        Axis::Column => (1, range.width()),
    };
    let number = |row, column| Ok(Scalar::Number((first + row + column) as f64));
    Array::from_fn(rows, columns, number).map(Operand::from)
}

pub(super) fn rows(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let (rows, _) = arguments.operand(0).size()?;
    Ok(rows.into())
}

pub(super) fn columns(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let (_, columns) = arguments.operand(0).size()?;
    Ok(columns.into())
}

pub(super) fn areas(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(arguments.operand(0).references()?.len().into())
}

pub(super) fn isref(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(arguments.operand(0).references().is_ok().into())
}

pub(super) fn sheet(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let position = match arguments.operand(0) {
        Operand::Omitted => Some(evaluator.site.place.sheet),
        Operand::Scalar(name) => evaluator.scope.sheets.position(&name.to_text()?),
        other => other.references()?.first().map(|reference| reference.sheet),
    };
    Ok((position.ok_or(ErrorCode::NotAvailable)? + 1).into())
}

pub(super) fn sheets(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    if !arguments.is_given(0) {
        return Ok(evaluator.scope.sheets.all().len().into());
    }

    let references = arguments.operand(0).references()?;
    let sheets = references.chunk_by(|one, next| one.sheet == next.sheet);
    Ok(sheets.count().into())
}

/// Without a reference, Excel describes the cell that was edited last.
pub(super) fn cell(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let unknown = || Halt::stale("a use of CELL that cellsh does not calculate");
    if !arguments.is_given(1) {
        return Err(unknown());
    }

    let place = arguments.operand(1).reference()?.first();
    let sheet_name = evaluator
        .scope
        .sheets
        .all()
        .get(place.sheet)
        .ok_or_else(unknown)?;
    let Cell { row, column } = place.cell;

    let description = match arguments.text(0).to_ascii_lowercase().as_str() {
        "row" => Scalar::Number(row.into()),
        "col" => Scalar::Number(column.into()),
        "contents" => evaluator.cells.value(place)?,
        "address" if place.sheet == evaluator.site.place.sheet => {
            Scalar::text(&format!("${}${row}", column_letters(column)))
        }
        "type" => Scalar::text(match evaluator.cells.value(place)? {
            Scalar::Blank => "b",
            Scalar::Text(_) => "l",
            _ => "v",
        }),
        "filename" => {
            let path = evaluator.cells.file_path().ok_or_else(unknown)?;
            let name = path.file_name().ok_or_else(unknown)?.to_string_lossy();
            let bracketed = path.with_file_name(format!("[{name}]"));
            Scalar::text(&format!("{}{sheet_name}", bracketed.display()))
        }
        _ => return Err(unknown()),
    };
    Ok(description.into())
}

/// Calculates `A1#`.
pub(super) fn anchorarray(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let anchor = arguments.operand(0).reference()?;

    match evaluator.cells.spilled_range(anchor.first())? {
        Some(range) if anchor.is_one_cell() => {
            Ok(Operand::Reference(Reference { range, ..anchor }))
        }
        _ => Err(ErrorCode::Ref.into()),
    }
}

/// Calculates `@A1:A3`.
pub(super) fn single(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let Operand::Reference(reference) = arguments.operand(0) else {
        return evaluator
            .first_value(arguments.operand(0))
            .map(Operand::Scalar);
    };

    let place = reference.intersection_with(evaluator.site.place.cell);
    Ok(Operand::Reference(place.ok_or(ErrorCode::Value)?.into()))
}

pub(super) fn isformula(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    for_each_formula(evaluator, arguments, |shown| {
        Scalar::Boolean(shown.is_some())
    })
}

pub(super) fn formulatext(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    for_each_formula(evaluator, arguments, |shown| match shown {
        Some(text) => Scalar::text(&text),
        None => ErrorCode::NotAvailable.into(),
    })
}

/// Gives `result` the formula of each cell in the first argument, as a spreadsheet shows it.
fn for_each_formula(
    evaluator: &Evaluator,
    arguments: &Arguments,
    result: fn(Option<String>) -> Scalar,
) -> Calculated<Operand> {
    let mut reference = arguments.operand(0).reference()?;
    if evaluator.mode == Mode::Plain {
        reference = reference.first().into();
    }

    let shown_in = |mut place: Place| {
        let mut formula = evaluator.cells.formula(place)?;
        if let Role::Part { to_first, kind } = formula.role {
            // Only the first cell of a spilled block counts as having the formula.
            if kind == ArrayKind::Spill {
                return None;
            }
            place.cell = place.cell.moved_by(to_first)?;
            formula = evaluator.cells.formula(place)?;
        }
        Some(as_shown_with_braces(formula))
    };

    let element = |row, column| {
        let cell = reference.part(row..row + 1, column..column + 1);
        Ok(result(shown_in(cell.first())))
    };
    Array::from_fn(reference.range.height(), reference.range.width(), element).map(Operand::from)
}
