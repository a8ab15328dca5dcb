//! Whatever an expression can evaluate to.

use std::rc::Rc;

use super::lambdas::Callable;
use crate::formula::Reference;
use crate::formula::values::{Array, Calculated, ErrorCode, Scalar};

#[derive(Clone)]
pub(in crate::formula) enum Operand {
    /// An argument that was left empty.
    Omitted,
    Scalar(Scalar),
    Array(Rc<Array>),
    Reference(Reference),
    /// A union such as `(A1,C3)`, or one range on each sheet of a run such as `Jan:Mar!A1`.
    References(Rc<[Reference]>),
    Function(Rc<Callable>),
}

impl Operand {
    /// Stops the calculation with the operand's own error, or with `#VALUE!`, unless the operand
    /// is a single range.
    pub(in crate::formula) fn reference(&self) -> Calculated<Reference> {
        match self.references()? {
            [only] => Ok(*only),
            _ => Err(ErrorCode::Value.into()),
        }
    }

    /// Works like [`Self::reference`], but also accepts several ranges.
    pub(in crate::formula) fn references(&self) -> Calculated<&[Reference]> {
        match self {
            Self::Reference(reference) => Ok(std::slice::from_ref(reference)),
            Self::References(references) => Ok(references),
            Self::Scalar(Scalar::Error(code)) => Err((*code).into()),
            _ => Err(ErrorCode::Value.into()),
        }
    }

    /// Returns the number of rows and the number of columns.
    pub(in crate::formula) fn size(&self) -> Calculated<(usize, usize)> {
        match self {
            Self::Array(array) => Ok((array.rows(), array.columns())),
            Self::Reference(reference) => Ok((reference.range.height(), reference.range.width())),
            Self::References(_) => Err(ErrorCode::Ref.into()),
            Self::Scalar(value) => value.check().map(|_| (1, 1)),
            Self::Omitted | Self::Function(_) => Err(ErrorCode::Value.into()),
        }
    }

    /// Returns a rectangle inside the operand. The part of a reference is a reference too.
    pub(in crate::formula) fn part(
        &self,
        rows: std::ops::Range<usize>,
        columns: std::ops::Range<usize>,
    ) -> Calculated<Self> {
        match self {
            Self::Reference(reference) => Ok(Self::Reference(reference.part(rows, columns))),
            Self::Array(array) => {
                let element = |row, column| {
                    let value = array.get(rows.start + row, columns.start + column);
                    Ok(value.clone())
                };
                Array::from_fn(rows.len(), columns.len(), element).map(Self::from)
            }
            other => Ok(other.clone()),
        }
    }
}

impl From<Scalar> for Operand {
    fn from(value: Scalar) -> Self {
        Self::Scalar(value)
    }
}

impl From<f64> for Operand {
    fn from(number: f64) -> Self {
        Self::Scalar(Scalar::number(number))
    }
}

impl From<usize> for Operand {
    fn from(count: usize) -> Self {
        Self::Scalar(Scalar::Number(count as f64))
    }
}

impl From<bool> for Operand {
    fn from(truth: bool) -> Self {
        Self::Scalar(Scalar::Boolean(truth))
    }
}

impl From<ErrorCode> for Operand {
    fn from(code: ErrorCode) -> Self {
        Self::Scalar(code.into())
    }
}

impl From<Array> for Operand {
    fn from(array: Array) -> Self {
        if array.is_single() {
            return Self::Scalar(array.get(0, 0).clone());
        }
        Self::Array(Rc::new(array))
    }
}
