//! Takes a rectangle of cells and puts it down again. Copying, moving, pasting and sorting all do
//! that.

use std::collections::BTreeMap;

use foldhash::HashSet;
use itertools::Itertools;

use super::cell_map::CellMap;
use super::ranges::for_each_cell;
use super::{Annotation, CellStyle, Content, Editor, Formula, Group, Log, Role, Sheet};
use crate::base::phrase::some_of;
use crate::base::{Axis, Cell, Error, Offset, Range, Result, Size, bail, interrupt, progress};

/// A copy of a range. Its cells keep the addresses that they had in the sheet.
pub(crate) struct Block {
    range: Range,
    contents: CellMap<Content>,
    styles: CellMap<CellStyle>,
    /// If this is `None`, the comments and links in the block's new place stay as they are.
    annotations: Option<CellMap<Annotation>>,
    groups: Vec<Group>,
}

/// Says where each cell of a block goes. The cells of a group must stay in their order.
pub(crate) trait Placement {
    fn place(&self, cell: Cell) -> Cell;

    /// Returns the range that a block fills in its new place.
    fn target(&self, range: Range) -> Range;
}

/// The block must stay within the largest sheet.
impl Placement for Offset {
    fn place(&self, cell: Cell) -> Cell {
        cell.moved_by(*self).unwrap_or(cell)
    }

    fn target(&self, range: Range) -> Range {
        range.moved_by(*self).unwrap_or(range)
    }
}

impl Block {
    pub(crate) fn blank(range: Range) -> Self {
        Self {
            range,
            contents: CellMap::new(),
            styles: CellMap::new(),
            annotations: Some(CellMap::new()),
            groups: Vec::new(),
        }
    }

    pub(crate) fn leave_annotations(&mut self) {
        self.annotations = None;
    }

    pub(crate) fn formula_cells(&self) -> impl Iterator<Item = Cell> {
        let cells = self.contents.cells();
        cells.filter(|&cell| matches!(self.contents.get(cell), Some(Content::Formula(_))))
    }

    /// Replaces the text of each formula. `rewrite` gets the old text and the formula's cell.
    pub(crate) fn rewrite_formulas(&mut self, rewrite: impl Fn(&str, Cell) -> String) {
        for cell in Vec::from_iter(self.formula_cells()) {
            if let Some(Content::Formula(formula)) = self.contents.get_mut(cell) {
                *formula = formula.with_text(rewrite(&formula.text, cell)).into();
            }
        }
    }

    pub(crate) fn set(&mut self, cell: Cell, content: Option<Content>, style: Option<CellStyle>) {
        self.contents.replace(cell, content);
        self.styles.replace(cell, style);
    }

    /// Dissolves the groups in which several cells have been given different values.
    pub(crate) fn resolve_groups(&mut self) {
        let contents = &mut self.contents;

        self.groups.retain(|group| {
            let first = contents.get(group.first()).cloned();
            let others = &group.cells[1..];

            let agrees = |&cell: &Cell| {
                contents
                    .get(cell)
                    .is_none_or(|own| Some(own) == first.as_ref())
            };
            let stays = others.iter().all(agrees);
            if stays {
                others
                    .iter()
                    .for_each(|&cell| drop(contents.replace(cell, None)));
            }
            stays
        });
    }
}

impl Sheet {
    /// Returns a copy of everything in a range.
    pub(crate) fn block(&self, range: Range) -> Result<Block> {
        let mut annotations = CellMap::new();
        for cell in self.annotations.cells_in(range) {
            annotations.replace(cell, self.annotations.get(cell).cloned());
        }

        let mut block = Block {
            annotations: Some(annotations),
            groups: self.whole_groups_in(range)?,
            ..Block::blank(range)
        };

        for_each_cell(range, |cell| {
            let content = self.content_for_block(range, cell)?;
            block.set(cell, content.cloned(), self.style(cell).cloned());
            Ok(())
        })?;
        Ok(block)
    }

    /// Returns the merged groups that have a cell in a range. Fails if one of those groups also has
    /// cells outside.
    pub(crate) fn whole_groups_in(&self, range: Range) -> Result<Vec<Group>> {
        let members = self.merged_cells().filter(|&cell| range.contains(cell));
        let mut groups = Vec::new();

        for first in members.map(|cell| self.first(cell)).unique() {
            interrupt::check()?;
            let group = self.group(first);

            if !group.cells.iter().all(|&cell| range.contains(cell)) {
                let name = some_of(group.rectangles().iter().map(Range::to_string), 4);
                let error = Error::new(format!("{range} cuts through the merged group {name}"));
                return Err(error.with_hint(
                    "include the whole group in the range, or split the group with :fill or \
                         UNMERGE",
                ));
            }
            groups.push(group);
        }
        Ok(groups)
    }

    /// Returns the block of the array formula that a cell belongs to, or `None` for a plain
    /// formula.
    pub(super) fn array_at(&self, cell: Cell, formula: &Formula) -> Option<Range> {
        let first = match formula.role {
            Role::Single => return None,
            Role::Array { .. } => cell,
            Role::Part { to_first, .. } => cell.moved_by(to_first)?,
        };
        Some(self.formula_in(first)?.block(first))
    }

    /// A spilling formula can leave its block behind, because it spills again where it lands.
    /// Spilled cells that are taken without their formula give their values.
    fn content_for_block(&self, range: Range, cell: Cell) -> Result<Option<&Content>> {
        let content = self.contents.get(cell);
        let Some(formula) = self.formula_in(cell) else {
            return Ok(content);
        };
        let Some(array) = self.array_at(cell, formula) else {
            return Ok(content);
        };

        let spills = formula.role.spills();
        if range.contains_range(array) || (spills && range.contains(array.first)) {
            Ok(content)
        } else if spills && formula.stale_cause().is_none() {
            Ok(formula.result.as_ref())
        } else {
            bail!("{range} cuts through the array formula in {array}")
        }
    }
}

impl<L: Log> Editor<'_, L> {
    /// Replaces everything in the block's new place. The sheet grows if it has to.
    pub(crate) fn put_block(&mut self, mut block: Block, placement: &impl Placement) -> Result<()> {
        let target = placement.target(block.range);
        self.grow_to(target.last)?;
        Self::require_values(block.contents.len())?;

        let placed = block
            .groups
            .iter()
            .map(|group| Vec::from_iter(group.cells.iter().map(|&cell| placement.place(cell))));
        let placed: Vec<Vec<Cell>> = placed.collect();

        // A group that is already there is left alone, so that a command which changes nothing
        // makes no undo step.
        let wanted: HashSet<&Vec<Cell>> = placed.iter().collect();
        for group in self.sheet.whole_groups_in(target)? {
            if !wanted.contains(&group.cells) {
                self.unmerge(group.first())?;
            }
        }

        for (done, column) in block.range.columns().enumerate() {
            progress::report(done, block.range.width())?;
            self.put_column(&mut block, column, placement)?;
        }

        if let Some(annotations) = &block.annotations {
            self.put_annotations(annotations, target, placement);
        }

        for cells in placed {
            Self::require_merges(cells.len())?;
            for &cell in &cells[1..] {
                self.merge(cells[0], cell);
            }
        }
        Ok(())
    }

    /// Takes the contents of one column out of the block, and puts them down with their styles.
    fn put_column(
        &mut self,
        block: &mut Block,
        column: u32,
        placement: &impl Placement,
    ) -> Result<()> {
        let source = Axis::Column.with_lines(block.range, column..=column);
        let target = placement.target(source);

        let plain = CellStyle::plain();
        for cell in source.cells() {
            interrupt::check()?;
            let to = placement.place(cell);
            let style = block.styles.get(cell).unwrap_or(&plain);

            if self.sheet.style(to).unwrap_or(&plain) != style {
                self.restyle(to, style.clone());
            }
        }

        // Editing a large sheet from top to bottom is several times as quick as jumping around in
        // it, so a sort first puts the contents in their new order.
        let mut contents = vec![None; source.height()];
        for cell in source.cells() {
            let position = placement.place(cell).row - target.first.row;
            contents[position as usize] = block.contents.replace(cell, None);
        }
        for (cell, content) in target.cells().zip(contents) {
            interrupt::check()?;
            self.set_content(cell, content);
        }
        Ok(())
    }

    fn put_annotations(
        &mut self,
        annotations: &CellMap<Annotation>,
        target: Range,
        placement: &impl Placement,
    ) {
        let placed = annotations
            .cells()
            .filter_map(|cell| Some((placement.place(cell), annotations.get(cell)?.clone())));
        let mut wanted: BTreeMap<Cell, Annotation> = placed.collect();

        for cell in self.sheet.annotations.cells_in(target) {
            wanted.entry(cell).or_default();
        }
        for (cell, annotation) in wanted {
            self.annotate(cell, annotation);
        }
    }

    pub(crate) fn grow_to(&mut self, cell: Cell) -> Result<()> {
        if self.sheet.size.contains(cell) {
            return Ok(());
        }
        self.resize(Size::ending_at(self.sheet.size.last_cell().farthest(cell))?)
    }
}
