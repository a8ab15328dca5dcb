//! Holds the cells that a reference names, together with its spelling: `B2`, `$A$1:C3`, `A:C` or
//! `4:10`.

use std::fmt::{self, Display};

use crate::base::{Axis, Cell, Coordinate, Corner, Offset, Range, Renumbering, Shift};

/// A rule looks at most this far above or to the left of its own cell.
const WRAPPED_LINES: u32 = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Area {
    /// `None` means all rows, as in `A:C`. The same goes for the columns.
    rows: Option<Ends>,
    columns: Option<Ends>,
    is_one_cell: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Ends {
    first: Coordinate,
    last: Coordinate,
}

#[derive(Clone, Copy)]
pub(super) enum End {
    First,
    Last,
}

impl Area {
    pub(super) fn of_cell(word: &str) -> Option<Self> {
        let corner = corner_on_sheet(word)?;

        Some(Self {
            rows: Some(Ends::between(corner.row?, corner.row?)),
            columns: Some(Ends::between(corner.column?, corner.column?)),
            is_one_cell: true,
        })
    }

    pub(super) fn of_corners(first: &str, last: &str) -> Option<Self> {
        let a = corner_on_sheet(first)?;
        let b = corner_on_sheet(last)?;
        if !a.has_form_of(b) {
            return None;
        }

        Some(Self {
            rows: a.row.zip(b.row).map(|(a, b)| Ends::between(a, b)),
            columns: a.column.zip(b.column).map(|(a, b)| Ends::between(a, b)),
            is_one_cell: false,
        })
    }

    pub(super) fn range(self) -> Range {
        let mut range = Range::up_to(Cell::LAST);

        for axis in Axis::BOTH {
            if let Some(ends) = self.ends(axis) {
                range.first = axis.moved(range.first, ends.first.number);
                range.last = axis.moved(range.last, ends.last.number);
            }
        }
        range
    }

    /// Moves the relative rows and columns by an offset. They wrap around the sheet's edge, which
    /// is how a defined name or a rule in row 1 says "the cell above".
    pub(super) fn wrapped(mut self, offset: Offset) -> Self {
        for (axis, distance) in [(Axis::Row, offset.rows), (Axis::Column, offset.columns)] {
            if let Some(ends) = self.ends_mut(axis) {
                let first = wrapped_end(ends.first, axis, distance);
                let last = wrapped_end(ends.last, axis, distance);
                *ends = Ends::between(first, last);
            }
        }
        self
    }

    /// Returns whether the area lies so near the far edge that it must have wrapped around.
    pub(super) fn has_wrapped(self) -> bool {
        Axis::BOTH.into_iter().any(|axis| {
            let nearest = axis.of(Cell::LAST) - WRAPPED_LINES;
            let ends = self.ends(axis);
            ends.is_some_and(|ends| !ends.first.is_fixed && ends.first.number > nearest)
        })
    }

    /// Returns those of its first and last row, or column, that have no `$`.
    pub(super) fn relative_ends(self, axis: Axis) -> impl Iterator<Item = u32> {
        let ends = self.ends(axis).into_iter();
        let lines = ends.flat_map(|ends| [ends.first, ends.last]);

        lines.filter(|line| !line.is_fixed).map(|line| line.number)
    }

    /// Returns whether the area and every copy of it have only one row, or one column.
    pub(super) fn is_one_line(self, axis: Axis) -> bool {
        self.ends(axis).is_some_and(|ends| ends.first == ends.last)
    }

    /// Returns whether the area is written without a colon.
    pub(super) fn is_one_cell(self) -> bool {
        self.is_one_cell
    }

    /// Returns whether a copy of the formula names the same cells, because every end has a `$`.
    pub(super) fn is_fixed(self) -> bool {
        let mut ends = self.rows.iter().chain(&self.columns);
        ends.all(|ends| ends.first.is_fixed && ends.last.is_fixed)
    }

    /// Returns the area after a shift, or `None` if it is deleted. An area that reaches the last
    /// row or column of the format keeps reaching it.
    pub(super) fn renumbered(mut self, renumbering: &Renumbering) -> Option<Self> {
        let axis = renumbering.axis();
        let edge = axis.of(Cell::LAST);

        if let Some(Ends { first, last }) = self.ends_mut(axis) {
            let reaches_edge = first.number < edge && last.number == edge;
            if reaches_edge && first.number == 1 {
                return Some(self);
            }

            let lines = renumbering.map_lines(first.number..=last.number)?;
            if *lines.start() > edge {
                return None;
            }
            first.number = *lines.start();
            last.number = if reaches_edge {
                edge
            } else {
                edge.min(*lines.end())
            };
        }
        Some(self)
    }

    /// Returns the end at which the area grows when lines like `model` are inserted next to
    /// `model`. `own_line` is the line of the formula that names the area.
    pub(super) fn growing_end(
        self,
        insertion: Shift,
        model: u32,
        own_line: Option<u32>,
    ) -> Option<End> {
        let Ends { first, last } = self.ends(insertion.axis)?;

        // A range such as `B2:D2` sums up one item. It is no list of items that could grow.
        let across = self.ends(insertion.axis.other());
        let is_wide = across.is_none_or(|ends| ends.first.number < ends.last.number);
        if self.is_one_cell || (first.number == last.number && is_wide) {
            return None;
        }

        // A running total such as `SUM(E$1:E2)` in row 2 must still end in its own row.
        let is_at_model =
            |end: Coordinate| end.number == model && (end.is_fixed || own_line != Some(model));
        if model + 1 == insertion.at && is_at_model(last) {
            Some(End::Last)
        } else if model == insertion.at && is_at_model(first) {
            Some(End::First)
        } else {
            None
        }
    }

    /// Extends an area that has been shifted over the inserted lines at one of its ends.
    pub(super) fn grown(mut self, end: End, insertion: Shift) -> Self {
        let edge = insertion.axis.of(Cell::LAST);

        if let Some(ends) = self.ends_mut(insertion.axis) {
            match end {
                End::First => ends.first.number = insertion.at,
                End::Last => ends.last.number = edge.min(*insertion.lines().end()),
            }
        }
        self
    }

    /// Takes what a shift has made of the area, and puts the ends without a `$` back where they
    /// were.
    pub(super) fn with_fixed_ends_of(mut self, shifted: Option<Self>, axis: Axis) -> Option<Self> {
        if self.relative_ends(axis).next().is_none() {
            return shifted;
        }

        let new_ends = shifted.and_then(|shifted| shifted.ends(axis));
        if let (Some(ends), Some(new)) = (self.ends_mut(axis), new_ends) {
            let pick = |old: Coordinate, new: Coordinate| if old.is_fixed { new } else { old };
            *ends = Ends::between(pick(ends.first, new.first), pick(ends.last, new.last));
        }
        Some(self)
    }

    /// Returns the area as a copy of its formula names it, or `None` if it would fall off the
    /// sheet.
    pub(super) fn translated(mut self, offset: Offset) -> Option<Self> {
        for (axis, distance) in [(Axis::Row, offset.rows), (Axis::Column, offset.columns)] {
            if let Some(ends) = self.ends_mut(axis) {
                let first = translated_end(ends.first, axis, distance)?;
                let last = translated_end(ends.last, axis, distance)?;
                *ends = Ends::between(first, last);
            }
        }
        Some(self)
    }

    /// Returns the area after the cells in `moved` have moved, or `None` if they replace the whole
    /// area.
    pub(super) fn after_move(mut self, moved: Range, offset: Offset) -> Option<Self> {
        if !moved.contains_range(self.range()) {
            let is_replaced = moved
                .moved_by(offset)
                .is_some_and(|target| target.contains_range(self.range()));
            return if is_replaced { None } else { Some(self) };
        }

        for (axis, distance) in [(Axis::Row, offset.rows), (Axis::Column, offset.columns)] {
            if let Some(Ends { first, last }) = self.ends_mut(axis) {
                first.number = first.number.checked_add_signed(distance)?;
                last.number = last.number.checked_add_signed(distance)?;
            }
        }
        Some(self)
    }

    fn ends(self, axis: Axis) -> Option<Ends> {
        match axis {
            Axis::Row => self.rows,
            Axis::Column => self.columns,
        }
    }

    fn ends_mut(&mut self, axis: Axis) -> Option<&mut Ends> {
        match axis {
            Axis::Row => self.rows.as_mut(),
            Axis::Column => self.columns.as_mut(),
        }
    }

    fn corner(self, end: fn(Ends) -> Coordinate) -> Corner {
        Corner {
            row: self.rows.map(end),
            column: self.columns.map(end),
        }
    }
}

impl Ends {
    fn between(a: Coordinate, b: Coordinate) -> Self {
        if a.number <= b.number {
            Self { first: a, last: b }
        } else {
            Self { first: b, last: a }
        }
    }
}

/// Returns `None` unless every row and column that the word names can be on a sheet.
fn corner_on_sheet(word: &str) -> Option<Corner> {
    let corner = Corner::parse(word)?;
    let fits = |end: Option<Coordinate>, axis| end.is_none_or(|end| is_on_sheet(end.number, axis));

    (fits(corner.row, Axis::Row) && fits(corner.column, Axis::Column)).then_some(corner)
}

fn is_on_sheet(line: u32, axis: Axis) -> bool {
    (1..=axis.of(Cell::LAST)).contains(&line)
}

/// Returns `None` if the end falls off the sheet.
fn translated_end(end: Coordinate, axis: Axis, distance: i32) -> Option<Coordinate> {
    if end.is_fixed {
        return Some(end);
    }

    let number = end.number.checked_add_signed(distance)?;
    is_on_sheet(number, axis).then_some(Coordinate { number, ..end })
}

fn wrapped_end(end: Coordinate, axis: Axis, distance: i32) -> Coordinate {
    if end.is_fixed {
        return end;
    }

    let count = axis.of(Cell::LAST).cast_signed();
    let from_zero = (end.number.cast_signed() - 1 + distance).rem_euclid(count);
    Coordinate {
        number: from_zero.cast_unsigned() + 1,
        ..end
    }
}

impl Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.corner(|ends| ends.first))?;
        if !self.is_one_cell {
            write!(f, ":{}", self.corner(|ends| ends.last))?;
        }
        Ok(())
    }
}
