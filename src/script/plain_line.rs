//! Recognises a line that is written exactly as in the contest, and has no mistake.

use crate::base::{Cell, Size};

/// A longer value is left to the commands, which check the real limit for a value.
const LONGEST_VALUE: usize = 32;

pub(super) struct PlainLine<'a> {
    pub(super) operation: Operation<'a>,
    /// The line without its line ending.
    pub(super) text: &'a str,
    pub(super) ending_length: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Operation<'a> {
    Set(Cell, &'a str),
    Replace { old: &'a str, new: &'a str },
    Merge(Cell, Cell),
    Unmerge(Cell),
    Print(Cell),
}

impl<'a> PlainLine<'a> {
    /// Returns the first line of a text, if that line is plain, has a line ending, and names only
    /// cells within `size`.
    #[inline(always)]
    pub(super) fn first_of(text: &'a str, size: Size) -> Option<Self> {
        let mut cursor = Cursor {
            text,
            position: 0,
            size,
        };

        let operation = cursor.operation()?;
        let end = cursor.position;
        if !cursor.take("\n") && !cursor.take("\r\n") {
            return None;
        }

        Some(Self {
            operation,
            text: &text[..end],
            ending_length: cursor.position - end,
        })
    }
}

/// Reads a line's arguments. Each argument must follow exactly one space.
struct Cursor<'a> {
    text: &'a str,
    position: usize,
    size: Size,
}

impl<'a> Cursor<'a> {
    fn operation(&mut self) -> Option<Operation<'a>> {
        if self.take("UPDATE") {
            self.update()
        } else if self.take("MERGE") {
            Some(Operation::Merge(self.cell()?, self.cell()?))
        } else if self.take("PRINT") {
            Some(Operation::Print(self.cell()?))
        } else if self.take("UNMERGE") {
            Some(Operation::Unmerge(self.cell()?))
        } else {
            None
        }
    }

    fn update(&mut self) -> Option<Operation<'a>> {
        let start = self.position;
        if let Some(cell) = self.cell()
            && let Some(value) = self.value()
        {
            return Some(Operation::Set(cell, value));
        }

        self.position = start;
        Some(Operation::Replace {
            old: self.value()?,
            new: self.value()?,
        })
    }

    #[inline(always)]
    fn cell(&mut self) -> Option<Cell> {
        let cell = Cell::new(self.number()?, self.number()?);

        if !self.size.contains(cell) {
            return None;
        }
        Some(cell)
    }

    /// Takes a number of one or two digits.
    #[inline(always)]
    fn number(&mut self) -> Option<u32> {
        let [b' ', first @ b'0'..=b'9', second, ..] = *self.rest() else {
            return None;
        };

        let first = u32::from(first - b'0');
        if second.is_ascii_digit() {
            self.position += 3;
            Some(first * 10 + u32::from(second - b'0'))
        } else {
            self.position += 2;
            Some(first)
        }
    }

    /// Takes a value made of digits and lower-case letters.
    #[inline(always)]
    fn value(&mut self) -> Option<&'a str> {
        if !self.take(" ") {
            return None;
        }

        let mut bytes = self.rest().iter();
        let length = bytes.position(|byte| !matches!(byte, b'0'..=b'9' | b'a'..=b'z'))?;
        if length == 0 || length > LONGEST_VALUE {
            return None;
        }

        let start = self.position;
        self.position += length;
        Some(&self.text[start..self.position])
    }

    /// Takes this text if it comes next, and returns whether it did.
    #[inline(always)]
    fn take(&mut self, expected: &str) -> bool {
        let is_next = self.rest().starts_with(expected.as_bytes());
        if is_next {
            self.position += expected.len();
        }
        is_next
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }
}
