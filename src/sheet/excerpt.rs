//! Copies some of a sheet's rows and columns into a smaller sheet without gaps.

use foldhash::HashMap;

use super::{CellStyle, GroupId, Sheet};
use crate::base::{Axis, Cell, Range, Result, Size, interrupt};

/// A sheet that is made of the chosen rows and columns of another sheet. A group keeps those of its
/// members that are chosen, and its value moves to the first of them.
pub(crate) struct Excerpt {
    pub(crate) sheet: Sheet,
    /// This list and the next hold the original number of each row and column, in order.
    rows: Vec<u32>,
    columns: Vec<u32>,
}

impl Excerpt {
    /// Both lists must be in order. If a list is empty, the new sheet gets one empty row or column,
    /// because a sheet must have at least one.
    pub(crate) fn new(original: &Sheet, rows: Vec<u32>, columns: Vec<u32>) -> Result<Self> {
        let size = Size::new(rows.len().max(1), columns.len().max(1))?;
        let mut excerpt = Self {
            sheet: Sheet::new(size),
            rows,
            columns,
        };

        excerpt.copy_lines(original);
        excerpt.copy_cells(original)?;
        for cell in original.annotated_cells() {
            if let Some(place) = excerpt.place_of(cell) {
                excerpt
                    .sheet
                    .builder()
                    .annotate(place, original.annotation(cell));
            }
        }
        Ok(excerpt)
    }

    /// Returns the range of all the chosen cells, or `None` if no cell was chosen.
    pub(crate) fn range(&self) -> Option<Range> {
        let is_empty = self.rows.is_empty() || self.columns.is_empty();
        (!is_empty).then(|| self.sheet.size().range())
    }

    pub(crate) fn original_rows(&self) -> &[u32] {
        &self.rows
    }

    pub(crate) fn place_of(&self, original: Cell) -> Option<Cell> {
        let row = self.rows.binary_search(&original.row).ok()?;
        Some(Cell::new(row as u32 + 1, self.column_of(original.column)?))
    }

    pub(crate) fn column_of(&self, original: u32) -> Option<u32> {
        let position = self.columns.binary_search(&original).ok()?;
        Some(position as u32 + 1)
    }

    fn copy_lines(&mut self, original: &Sheet) {
        let mut builder = self.sheet.builder();

        for (axis, lines) in [(Axis::Row, &self.rows), (Axis::Column, &self.columns)] {
            for (new, &old) in (1..).zip(lines) {
                if let Some(style) = original.line_styles.of_line(axis, old) {
                    builder.style_lines(axis, new..=new, style.clone());
                }
                if let Some(&width) = original.widths.of_line(axis, old) {
                    builder.put_width(new..=new, width);
                }
                if original.hidden.contains(axis, old) {
                    builder.hide(axis, new..=new);
                }
            }
        }
    }

    fn copy_cells(&mut self, original: &Sheet) -> Result<()> {
        let mut new_firsts: HashMap<GroupId, Cell> = HashMap::default();

        for old in original.occupied_cells() {
            let Some(new) = self.place_of(old) else {
                continue;
            };
            interrupt::check()?;

            let new_first = match original.group_id(old) {
                Some(group) => *new_firsts.entry(group).or_insert(new),
                None => new,
            };
            let mut builder = self.sheet.builder();
            if new != new_first {
                builder.merge(new_first, new);
                continue;
            }

            let old_first = original.first(old);
            if original.style(old_first) != builder.sheet().style(new) {
                let style = original.style(old_first).cloned();
                builder.restyle(new, style.unwrap_or_else(CellStyle::plain));
            }
            builder.set_content(new, original.contents.get(old_first).cloned());
        }
        Ok(())
    }
}
