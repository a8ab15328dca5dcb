//! Styles, which belong to cells and outlive what those hold.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::base::{Axis, Cell, Shift, ShiftKind};
use crate::numbers::NumberFormat;

/// As small as a pointer, since millions of cells may have one.
#[derive(Debug, Clone)]
pub(crate) struct CellStyle(Arc<Look>);

#[derive(Debug, PartialEq)]
struct Look {
    index: u32,
    format: Arc<NumberFormat>,
}

impl CellStyle {
    pub(crate) fn new(index: u32, format: Arc<NumberFormat>) -> Self {
        Self(Arc::new(Look { index, format }))
    }

    /// `None` for the standard format, which needs no style.
    pub(crate) fn with_format(format: impl Into<Arc<NumberFormat>>) -> Option<Self> {
        Some(Self::new(0, format.into())).filter(|style| !style.is_plain())
    }

    /// That of a cell which has none.
    pub(crate) fn plain() -> Self {
        Self::new(0, Arc::new(NumberFormat::new("")))
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.index() == 0 && self.format().is_standard()
    }

    /// Among the source workbook's cell styles, which hold the font, the borders and the rest.
    pub(crate) fn index(&self) -> u32 {
        self.0.index
    }

    pub(crate) fn format(&self) -> &Arc<NumberFormat> {
        &self.0.format
    }
}

impl PartialEq for CellStyle {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Eq for CellStyle {}

impl Hash for CellStyle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.index(), self.format().code()).hash(state);
    }
}

/// The styles of whole rows and columns, for the cells that have none of their own.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct LineStyles {
    rows: Vec<StyledLines>,
    columns: Vec<StyledLines>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct StyledLines {
    pub(crate) lines: RangeInclusive<u32>,
    pub(crate) style: CellStyle,
}

impl LineStyles {
    pub(crate) fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.columns.is_empty()
    }

    /// In order, and none overlapping the next.
    pub(crate) fn stretches(&self, axis: Axis) -> &[StyledLines] {
        match axis {
            Axis::Row => &self.rows,
            Axis::Column => &self.columns,
        }
    }

    /// Lines that do not come after all earlier ones are passed over.
    pub(super) fn add(&mut self, axis: Axis, lines: RangeInclusive<u32>, style: CellStyle) {
        let stretches = match axis {
            Axis::Row => &mut self.rows,
            Axis::Column => &mut self.columns,
        };
        let first = 1.max(*lines.start());
        let last = axis.of(Cell::LAST).min(*lines.end());

        match stretches.last_mut() {
            _ if first > last => {}
            Some(before) if *before.lines.end() >= first => {}
            Some(before) if before.lines.end() + 1 == first && before.style == style => {
                before.lines = *before.lines.start()..=last;
            }
            _ => stretches.push(StyledLines {
                lines: first..=last,
                style,
            }),
        }
    }

    /// A row's style wins over a column's.
    pub(crate) fn at(&self, cell: Cell) -> Option<&CellStyle> {
        if self.is_empty() {
            return None;
        }

        let mut axes = Axis::BOTH.into_iter();
        axes.find_map(|axis| self.of_line(axis, axis.of(cell)))
    }

    fn of_line(&self, axis: Axis, line: u32) -> Option<&CellStyle> {
        let stretches = self.stretches(axis);
        let next = stretches.partition_point(|stretch| *stretch.lines.end() < line);

        let stretch = stretches.get(next)?;
        stretch.lines.contains(&line).then_some(&stretch.style)
    }

    /// Inserted lines take the style of the line `model`.
    pub(super) fn shifted(&self, shift: Shift, model: u32) -> Self {
        let mut moved = Self::default();
        for StyledLines { lines, style } in self.stretches(shift.axis.other()) {
            moved.add(shift.axis.other(), lines.clone(), style.clone());
        }

        // The lines before the shift come first, then the new lines, and then the rest.
        let old = self.stretches(shift.axis);
        for StyledLines { lines, style } in old {
            let before = *lines.start()..=(shift.at - 1).min(*lines.end());
            moved.add(shift.axis, before, style.clone());
        }
        if shift.kind == ShiftKind::Insert
            && let Some(style) = self.of_line(shift.axis, model)
        {
            moved.add(shift.axis, shift.lines(), style.clone());
        }
        for StyledLines { lines, style } in old {
            if let Some(after) = shift.map_lines(shift.at.max(*lines.start())..=*lines.end()) {
                moved.add(shift.axis, after, style.clone());
            }
        }
        moved
    }
}
