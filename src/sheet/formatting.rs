//! Changes the styles of ranges, of whole rows and columns, and the widths of columns.
//!
//! Only the format for text changes what a cell counts as in formulas. Whole rows and columns get one style
//! for each run of lines, so their cells take no memory unless they already have their own styles.

use std::ops::RangeInclusive;
use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;

use super::ranges::for_each_cell;
use super::{CellStyle, Content, Edit, Editor, LineStyles, Log, LookChanges, Sheet, Value, Width};
use crate::base::{Axis, Cell, Range, Result, interrupt, text};
use crate::numbers::NumberFormat;
use crate::numbers::number_format::Epoch;

/// A column that is fitted to its texts gets this much room besides the longest text.
const SPARE_WIDTH: usize = 1;
const WIDEST_FITTED: usize = 100;

/// What one `:format` command does to each style.
pub(crate) struct Restyling {
    /// True if the old style is dropped before the other changes are made.
    clears: bool,
    number_code: Option<String>,
    look: LookChanges,
    text_format: TextFormat,
    /// The epoch for a cell that has no style yet.
    epoch: Epoch,
    /// Holds the new style for each old style, so that equal styles share their memory.
    results: HashMap<Option<CellStyle>, CellStyle>,
}

/// Says what the format `@` does to a text that counts as a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TextFormat {
    MakesText,
    /// Old journals need this.
    KeepsNumber,
}

impl Restyling {
    pub(crate) fn new(
        clears: bool,
        number_code: Option<&str>,
        look: LookChanges,
        text_format: TextFormat,
        epoch: Epoch,
    ) -> Self {
        Self {
            clears,
            number_code: number_code.map(str::to_owned),
            look,
            text_format,
            epoch,
            results: HashMap::default(),
        }
    }

    pub(crate) fn to_number_format(format: &NumberFormat) -> Self {
        Self::new(
            false,
            Some(format.code()),
            LookChanges::default(),
            TextFormat::KeepsNumber,
            format.epoch(),
        )
    }

    pub(crate) fn of_look(look: LookChanges) -> Self {
        Self::new(false, None, look, TextFormat::KeepsNumber, Epoch::From1900)
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.changes_number_format() && self.look.is_empty()
    }

    fn changes_number_format(&self) -> bool {
        self.clears || self.number_code.is_some()
    }

    fn of(&mut self, old: Option<&CellStyle>) -> CellStyle {
        let result = self.results.entry(old.cloned()).or_insert_with(|| {
            let mut style = match old {
                Some(old) if !self.clears => old.clone(),
                _ => CellStyle::plain(),
            };

            if let Some(code) = &self.number_code {
                // The dates of an xls or ODS file know their epoch only through their old format.
                let epoch = match old.map(|old| old.format().epoch()) {
                    Some(Epoch::From1904) => Epoch::From1904,
                    _ => self.epoch,
                };
                let format = NumberFormat::chosen(code).in_epoch(epoch);
                style = CellStyle::reformatted(Some(&style), Arc::new(format));
            }
            style.after(self.look)
        });
        result.clone()
    }
}

impl<L: Log> Editor<'_, L> {
    /// Formats each cell of a range, and all other cells of the groups that the range touches.
    pub(crate) fn format_range(&mut self, range: Range, restyling: &mut Restyling) -> Result<()> {
        Self::require_values(range.cell_count()).map_err(|error| error.within(range))?;

        let merged = self.sheet.forest.merged_cells_in(range);
        let firsts = merged.map(|cell| self.sheet.first(cell)).unique();
        let members = firsts.flat_map(|first| self.sheet.group(first).cells);
        let outside: Vec<Cell> = members.filter(|&cell| !range.contains(cell)).collect();

        for_each_cell(range, |cell| {
            self.format_cell(cell, restyling);
            Ok(())
        })?;
        for cell in outside {
            self.format_cell(cell, restyling);
        }
        Ok(())
    }

    /// Formats whole rows or whole columns, including their cells beyond the sheet's size.
    pub(crate) fn format_lines(
        &mut self,
        axis: Axis,
        lines: RangeInclusive<u32>,
        restyling: &mut Restyling,
    ) -> Result<()> {
        let area = axis.lines(lines.clone());
        let mut single_cells: Vec<Cell> = self.sheet.styles.cells_in(area).collect();
        single_cells.extend(self.crossings(axis, area)?);
        single_cells.sort_unstable();
        single_cells.dedup();

        if restyling.changes_number_format() {
            for cell in Vec::from_iter(self.sheet.contents.cells_in(area)) {
                interrupt::check()?;
                let style = restyling.of(self.sheet.style(cell));
                self.prepare_content(cell, &style, restyling);
            }
        }

        // The new styles of single cells follow from the line styles as they are now.
        let new_styles = single_cells
            .iter()
            .map(|&cell| restyling.of(self.sheet.style(cell)));
        let new_styles: Vec<CellStyle> = new_styles.collect();

        let line_styles = restyled_lines(&self.sheet.line_styles, axis, lines, restyling);
        if line_styles != self.sheet.line_styles {
            self.edit(Edit::LineStyles(line_styles.into()));
        }

        for (cell, style) in single_cells.into_iter().zip(new_styles) {
            interrupt::check()?;
            self.replace_style_of(cell, style);
        }
        Ok(())
    }

    /// Returns the cells where these lines cross a styled line of the other axis. Such a cell needs
    /// a style of its own, because it must combine both styles.
    fn crossings(&self, axis: Axis, area: Range) -> Result<Vec<Cell>> {
        let whole_sheet = self.sheet.size.range();
        let runs = self.sheet.line_styles.along(axis.other()).iter();

        let blocks = runs.map(|run| axis.other().with_lines(area, run.lines.clone()));
        let blocks: Vec<Range> = blocks
            .filter_map(|block| block.overlap(whole_sheet))
            .collect();

        Self::require_values(blocks.iter().map(|block| block.cell_count()).sum())?;
        Ok(blocks.into_iter().flat_map(Range::cells).collect())
    }

    fn format_cell(&mut self, cell: Cell, restyling: &mut Restyling) {
        let style = restyling.of(self.sheet.style(cell));

        if restyling.changes_number_format() {
            self.prepare_content(cell, &style, restyling);
        }
        self.replace_style_of(cell, style);
    }

    /// Gives a cell a style of its own, unless its row or its column gives it that style anyway.
    fn replace_style_of(&mut self, cell: Cell, style: CellStyle) {
        if self.sheet.line_styles.at(cell) == Some(&style) {
            self.set_style(cell, None);
        } else {
            self.restyle(cell, style);
        }
    }

    /// Prepares a cell's content for a new number format.
    fn prepare_content(&mut self, cell: Cell, new_style: &CellStyle, restyling: &Restyling) {
        let holds_text = matches!(
            self.sheet.contents.get(cell),
            Some(Content::Text(_) | Content::Field(_) | Content::Ambiguous(_))
        );

        if holds_text
            && restyling.text_format == TextFormat::MakesText
            && new_style.format().is_for_text()
        {
            let shown = self.sheet.text(cell).unwrap_or_default();
            self.set_content(cell, Content::text(&shown));
        } else {
            self.keep_meaning(cell, new_style);
        }
    }

    /// Keeps what a cell counts as in a new number format. A text such as `12%` counts as a number
    /// only in some formats, and a number may carry the text of its old format.
    fn keep_meaning(&mut self, cell: Cell, new_style: &CellStyle) {
        let Some(content) = self.sheet.contents.get(cell) else {
            return;
        };
        let counted_in = |style| Value::new(content, style)?.counted_number();
        let old_number = counted_in(self.sheet.style(cell));

        let kept = match (content, old_number) {
            (
                Content::Number {
                    number,
                    written: Some(_),
                },
                _,
            ) if !new_style.format().is_chosen() => Content::number(*number),
            _ if old_number == counted_in(Some(new_style)) => return,
            (Content::Text(_), Some(number)) => Content::number(number),
            (Content::Text(text), None) => Content::Label(text.as_str().into()),
            _ => return,
        };
        self.set_content(cell, Some(kept));
    }

    /// Sets the width of each column. `None` fits each column to its longest text in these rows.
    pub(crate) fn set_widths(&mut self, range: Range, characters: Option<u8>) -> Result<()> {
        let mut widths = self.sheet.widths.clone();

        for column in range.columns() {
            interrupt::check()?;
            let cells = Axis::Column.with_lines(range, column..=column);

            if let Some(characters) = characters.or_else(|| self.sheet.fitting_width(cells)) {
                let width = Width {
                    characters,
                    is_chosen: true,
                };
                widths.set(Axis::Column, column..=column, width);
            }
        }

        if widths != self.sheet.widths {
            self.edit(Edit::Widths(widths.into()));
        }
        Ok(())
    }
}

fn restyled_lines(
    old: &LineStyles,
    axis: Axis,
    lines: RangeInclusive<u32>,
    restyling: &mut Restyling,
) -> LineStyles {
    let mut new = old.clone();
    for line in lines {
        new.set(axis, line..=line, restyling.of(old.of_line(axis, line)));
    }

    // A plain row still has a purpose if it overrides the style of some column.
    if axis == Axis::Column || new.along(Axis::Column).is_empty() {
        new.retain(axis, |style| !style.is_plain());
    }
    new
}

impl Sheet {
    /// Returns the width that the texts of these cells need, or `None` if they have no texts. As in
    /// a spreadsheet, a text that is merged across columns does not count.
    fn fitting_width(&self, cells: Range) -> Option<u8> {
        let is_in_one_column =
            |&cell: &Cell| !self.size.contains(cell.right()) || self.first(cell.right()) != cell;

        let texts = self.contents.cells_in(cells).filter(is_in_one_column);
        let widths =
            texts.filter_map(|cell| self.screen_text(cell)?.lines().map(text::width).max());
        Some(WIDEST_FITTED.min(widths.max()? + SPARE_WIDTH) as u8)
    }
}
