//! Inserting, deleting and resizing. Each builds a new sheet and leaves the old one for undo.

use super::{Cell, Group, Sheet, Size, Unlogged};
use crate::base::progress;
use crate::base::{Result, bail};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Axis {
    Row,
    Column,
}

impl Axis {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Row => "row",
            Self::Column => "column",
        }
    }

    pub(crate) fn of(self, cell: Cell) -> u32 {
        match self {
            Self::Row => cell.row,
            Self::Column => cell.column,
        }
    }

    pub(crate) fn moved(self, cell: Cell, to: u32) -> Cell {
        match self {
            Self::Row => Cell { row: to, ..cell },
            Self::Column => Cell { column: to, ..cell },
        }
    }
}

impl Sheet {
    /// With `count` new rows or columns before number `at`, which may be one past the end.
    pub(crate) fn inserted(&self, axis: Axis, at: u32, count: u32) -> Result<Self> {
        let length = axis.of(self.size.range().last);
        if !(1..=length + 1).contains(&at) {
            return Err(self.size.outside(format_args!("{} {at}", axis.name())));
        }
        self.rebuilt(
            self.size_with(axis, length.saturating_add(count))?,
            |cells| {
                let spans_gap = |&cell: &Cell| {
                    axis.of(cell) == at && cells.binary_search(&axis.moved(cell, at - 1)).is_ok()
                };
                let bridged: Vec<Cell> = cells.iter().copied().filter(spans_gap).collect();
                for cell in cells.iter_mut().filter(|cell| axis.of(**cell) >= at) {
                    *cell = axis.moved(*cell, axis.of(*cell) + count);
                }
                cells.extend(
                    bridged
                        .into_iter()
                        .flat_map(|cell| (at..at + count).map(move |new| axis.moved(cell, new))),
                );
                Ok(())
            },
        )
    }

    /// Without `count` rows or columns from number `at` on.
    pub(crate) fn deleted(&self, axis: Axis, at: u32, count: u32) -> Result<Self> {
        let (length, end) = (axis.of(self.size.range().last), at.saturating_add(count));
        if at == 0 || end > length + 1 {
            let beyond = if at == 0 { 0 } else { at.max(length + 1) };
            return Err(self.size.outside(format_args!("{} {beyond}", axis.name())));
        }
        self.rebuilt(self.size_with(axis, length - count)?, |cells| {
            cells.retain(|&cell| !(at..end).contains(&axis.of(cell)));
            for cell in cells.iter_mut().filter(|cell| axis.of(**cell) >= end) {
                *cell = axis.moved(*cell, axis.of(*cell) - count);
            }
            Ok(())
        })
    }

    pub(crate) fn resized(&self, size: Size) -> Result<Self> {
        self.rebuilt(size, |cells| {
            match cells.iter().find(|&&cell| !size.contains(cell)) {
                Some(cell) => bail!("{size} would cut off {cell}, which has a value or is merged"),
                None => Ok(()),
            }
        })
    }

    fn size_with(&self, axis: Axis, length: u32) -> Result<Size> {
        let corner = axis.moved(self.size.range().last, length);
        Size::new(corner.row, corner.column)
    }

    fn rebuilt(&self, size: Size, relocate: impl Fn(&mut Vec<Cell>) -> Result<()>) -> Result<Self> {
        // Texts keep their ids, which spares looking each one up again.
        let mut sheet = Self {
            texts: self.texts.without_holders(),
            ..Self::new(size)
        };
        for Group { mut cells, value } in self.groups() {
            progress::report(sheet.nodes.len(), self.nodes.len())?;
            let text = self.node(self.root_at(cells[0])).text;
            relocate(&mut cells)?;
            let Some(first) = cells.first().map(|&cell| sheet.touch(cell)) else {
                continue;
            };
            sheet.put_group(cells, None);
            sheet.hold(
                sheet.root(first),
                text,
                value.and_then(|value| value.typed),
                &mut Unlogged,
            );
        }
        sheet.texts.release_unheld();
        Ok(sheet)
    }
}
