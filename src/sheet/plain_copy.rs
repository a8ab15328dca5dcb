//! Copies values into a sheet that has none of their workbook's styles, names or other sheets.

use foldhash::HashMap;

use super::{CellStyle, Content, Editor, LookChanges, Sheet, Unlogged, Value};
use crate::base::{Cell, Result, interrupt};
use crate::numbers::NumberFormat;
use crate::numbers::number_format::Epoch;

impl Editor<'_, Unlogged> {
    /// Stores a value with its number format, but without its look.
    pub(crate) fn put_with_format(&mut self, cell: Cell, value: Value) {
        // Most cells have the format of the cell above, and then share its style.
        let above = self.sheet.own_style(cell.above().farthest(Cell::A1));
        let style = match above {
            _ if value.format.is_general() => None,
            Some(style) if style.format().code() == value.format.code() => Some(style.clone()),
            _ => Some(style_for(value.format, value.format.epoch())),
        };
        self.put(cell, value.content.clone(), style);
    }
}

fn style_for(format: &NumberFormat, epoch: Epoch) -> CellStyle {
    let chosen = if format.is_general() {
        NumberFormat::new(format.code())
    } else {
        NumberFormat::chosen(format.code())
    };

    CellStyle::reformatted(None, chosen.in_epoch(epoch).into())
}

impl Sheet {
    /// Returns a copy for another workbook, whose dates count from this epoch. It has the results of
    /// the formulas, and the merges, looks and widths.
    pub(crate) fn plain_copy(&self, epoch: Epoch) -> Result<Self> {
        self.check_nothing_is_stale(self.size.range())?;

        let mut copy = Self::new(self.size);
        copy.conventions = self.conventions;
        copy.widths = self.widths.clone();
        copy.hidden = self.hidden.clone();

        let mut styles = HashMap::default();
        let mut builder = copy.builder();
        for group in self.groups() {
            interrupt::check()?;
            let first = group.first();

            if let Some(value) = self.value(first) {
                let style = self.style(first).map(|old| {
                    let new = || {
                        style_for(old.format(), epoch).with_changes(LookChanges::giving(old.look()))
                    };
                    CellStyle::clone(styles.entry(old).or_insert_with(new))
                });
                builder.put(first, in_epoch(value, epoch), style);
            }
            for &cell in &group.cells[1..] {
                builder.merge(first, cell);
            }
        }
        Ok(copy)
    }
}

fn in_epoch(value: Value, epoch: Epoch) -> Content {
    match *value.content {
        Content::Number { number, .. }
            if value.format.epoch() != epoch && value.is_date_or_time() && !value.is_time() =>
        {
            Content::number(value.format.counted_from_1900(number) - epoch.offset())
        }
        _ => value.content.clone(),
    }
}
