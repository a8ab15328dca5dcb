//! `SORT`, `SORTBY`, `UNIQUE` and `FILTER`, which choose and order the rows or the columns of a
//! list. They must compare values as the operators and the lookups do.

use std::cmp::Ordering;
use std::rc::Rc;

use indexmap::IndexMap;

use crate::base::{Axis, interrupt};
use crate::formula::evaluator::{Arguments, Evaluator, Operand};
use crate::formula::values::{Array, Calculated, ErrorCode, Key, Scalar, compare_for_sorting};

/// An array that is seen as a list of records. The records are its rows or its columns.
struct Records {
    array: Rc<Array>,
    axis: Axis,
}

struct SortKey {
    records: Records,
    field: usize,
    is_descending: bool,
}

impl Records {
    fn new(evaluator: &mut Evaluator, list: &Operand, axis: Axis) -> Calculated<Self> {
        list.size()?;
        let array = evaluator.array(list)?;
        Ok(Self { array, axis })
    }

    /// Reads a single row or column that has one value for each record of a list of this size.
    fn one_for_each(
        evaluator: &mut Evaluator,
        keys: &Operand,
        (rows, columns): (usize, usize),
    ) -> Calculated<Self> {
        match keys.size()? {
            (key_rows, 1) if key_rows == rows => Self::new(evaluator, keys, Axis::Row),
            (1, key_columns) if key_columns == columns => Self::new(evaluator, keys, Axis::Column),
            _ => Err(ErrorCode::Value.into()),
        }
    }

    fn count(&self) -> usize {
        match self.axis {
            Axis::Row => self.array.rows(),
            Axis::Column => self.array.columns(),
        }
    }

    fn field_count(&self) -> usize {
        self.array.rows() * self.array.columns() / self.count()
    }

    fn value(&self, record: usize, field: usize) -> &Scalar {
        match self.axis {
            Axis::Row => self.array.get(record, field),
            Axis::Column => self.array.get(field, record),
        }
    }

    /// Returns these records in this order.
    fn select(&self, records: &[usize]) -> Calculated<Operand> {
        let fields = self.field_count();

        let selected = match self.axis {
            Axis::Row => Array::from_fn(records.len(), fields, |row, column| {
                Ok(self.value(records[row], column).clone())
            }),
            Axis::Column => Array::from_fn(fields, records.len(), |row, column| {
                Ok(self.value(records[column], row).clone())
            }),
        };
        selected.map(Operand::from)
    }
}

fn axis_argument(arguments: &Arguments, position: usize) -> Calculated<Axis> {
    let is_by_column = arguments.boolean_or(position, false)?;
    Ok(if is_by_column {
        Axis::Column
    } else {
        Axis::Row
    })
}

pub(super) fn filter(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let list = arguments.operand(0);
    let tests = Records::one_for_each(evaluator, arguments.operand(1), list.size()?)?;

    let mut kept = Vec::new();
    for record in 0..tests.count() {
        if tests.value(record, 0).to_boolean()? {
            kept.push(record);
        }
    }

    if kept.is_empty() && arguments.is_given(2) {
        return Ok(arguments.operand(2).clone());
    }
    Records::new(evaluator, list, tests.axis)?.select(&kept)
}

pub(super) fn unique(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let records = Records::new(
        evaluator,
        arguments.operand(0),
        axis_argument(arguments, 1)?,
    )?;
    let drops_repeated = arguments.boolean_or(2, false)?;

    // Each distinct record has its first position and the number of times that it occurs.
    let mut distinct: IndexMap<Vec<Key>, (usize, usize)> = IndexMap::new();
    for record in 0..records.count() {
        interrupt::check()?;

        let fields = 0..records.field_count();
        let key = fields.map(|field| Key::for_equality(records.value(record, field)));
        let (_, count) = distinct.entry(key.collect()).or_insert((record, 0));
        *count += 1;
    }

    let kept = distinct
        .values()
        .filter(|(_, count)| !drops_repeated || *count == 1);
    records.select(&kept.map(|(record, _)| *record).collect::<Vec<_>>())
}

pub(super) fn sort(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let records = Records::new(
        evaluator,
        arguments.operand(0),
        axis_argument(arguments, 3)?,
    )?;
    let fields = whole_numbers(evaluator, arguments.operand(1))?;
    let orders = whole_numbers(evaluator, arguments.operand(2))?;
    if orders.len() != 1 && orders.len() != fields.len() {
        return Err(ErrorCode::Value.into());
    }

    let mut keys = Vec::new();
    for (&field, &order) in fields.iter().zip(orders.iter().cycle()) {
        if !(1..=records.field_count() as i64).contains(&field) {
            return Err(ErrorCode::Value.into());
        }

        keys.push(SortKey {
            records: Records::new(
                evaluator,
                &Operand::Array(records.array.clone()),
                records.axis,
            )?,
            field: field as usize - 1,
            is_descending: is_descending(order)?,
        });
    }
    sorted(&records, &keys)
}

pub(super) fn sortby(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let list = arguments.operand(0);

    let mut keys = Vec::new();
    for position in (1..arguments.all().len()).step_by(2) {
        let [order] = whole_numbers(evaluator, arguments.operand(position + 1))?[..] else {
            return Err(ErrorCode::Value.into());
        };

        keys.push(SortKey {
            records: Records::one_for_each(evaluator, arguments.operand(position), list.size()?)?,
            field: 0,
            is_descending: is_descending(order)?,
        });
    }

    let axis = keys[0].records.axis;
    if keys.iter().any(|key| key.records.axis != axis) {
        return Err(ErrorCode::Value.into());
    }
    sorted(&Records::new(evaluator, list, axis)?, &keys)
}

/// An omitted argument is the single number 1.
fn whole_numbers(evaluator: &mut Evaluator, operand: &Operand) -> Calculated<Vec<i64>> {
    if let Operand::Omitted = operand {
        return Ok(vec![1]);
    }

    let array = evaluator.array(operand)?;
    let numbers = array
        .values()
        .map(|value| Ok(value.to_number(evaluator.epoch)? as i64));
    numbers.collect()
}

fn is_descending(order: i64) -> Calculated<bool> {
    match order {
        1 => Ok(false),
        -1 => Ok(true),
        _ => Err(ErrorCode::Value.into()),
    }
}

fn sorted(records: &Records, keys: &[SortKey]) -> Calculated<Operand> {
    let mut order: Vec<usize> = (0..records.count()).collect();

    order.sort_by(|&left, &right| {
        let mut orderings = keys.iter().map(|key| key.compare(left, right));
        orderings
            .find(|ordering| ordering.is_ne())
            .unwrap_or(Ordering::Equal)
    });
    records.select(&order)
}

impl SortKey {
    /// Blanks come last in both directions.
    fn compare(&self, left: usize, right: usize) -> Ordering {
        let left = self.records.value(left, self.field);
        let right = self.records.value(right, self.field);

        let ordering = compare_for_sorting(left, right);
        if self.is_descending && *left != Scalar::Blank && *right != Scalar::Blank {
            return ordering.reverse();
        }
        ordering
    }
}
