//! Holds what saving knows about one sheet: how it was, how it is, and how the two differ.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::baseline::Baseline;
use super::changes::Changes;
use super::lines::Lines;
use super::mover::Mover;
use crate::base::{Cell, Result, bail};
use crate::book::{Book, Source, Tab};
use crate::formats::package::Package;
use crate::formats::xlsx::parts::strings::SharedText;
use crate::formats::xlsx::parts::{Outline, Shared};
use crate::formats::xlsx::read::SheetFile;
use crate::formats::xlsx::shapes::shape_formulas;
use crate::formats::xml::{Element, Patch, patched};
use crate::formula::{Definitions, MoveList};
use crate::numbers::number_format::Epoch;
use crate::sheet::Text;

pub(super) struct SheetJob<'a> {
    pub(super) tab: &'a Tab,
    /// Holds the names and the tables as the file has them.
    old_definitions: &'a Definitions,
    pub(super) definitions: &'a Definitions,
    pub(super) shared_texts: &'a [SharedText],
    /// The epoch from which the file counts its days.
    pub(super) epoch: Epoch,
    /// The list's home is empty for a new sheet.
    pub(super) move_list: MoveList<'a>,
    pub(super) lines: Lines,
    pub(super) before: Baseline,
    pub(super) changes: Changes,
    /// True once the frame in `before` has been patched.
    pub(super) has_new_frame: bool,
    /// The name of the sheet's part. It is empty for a new sheet until that sheet is prepared.
    pub(super) part: String,
    /// The id of the workbook's link to a new sheet.
    pub(super) new_link_id: Option<String>,
    /// Holds the headers and the totals' labels that are written again. A table's part repeats
    /// them, so they must be these texts.
    pub(super) table_labels: HashMap<Cell, Text>,
    /// Holds the index of each changed cell's style, in the order of those cells.
    pub(super) style_indices: Vec<u32>,
    /// This map and the next hold the index of each changed row's or column's style.
    pub(super) row_style_indices: BTreeMap<u32, u32>,
    pub(super) column_style_indices: BTreeMap<u32, u32>,
    /// The number of the cell metadata that marks a formula as spilling. It is 0 until it is
    /// needed.
    pub(super) spill_metadata: usize,
}

/// Holds what the jobs of all sheets have in common.
#[derive(Clone, Copy)]
pub(super) struct Workbook<'a> {
    pub(super) book: &'a Book,
    pub(super) source: &'a Source,
    pub(super) package: &'a Package<'a>,
    pub(super) outline: &'a Outline,
    pub(super) shared: &'a Shared,
}

/// Returns a job for each sheet of the book, in the order of the sheets.
pub(super) fn compare_all(workbook: Workbook) -> Result<Vec<SheetJob>> {
    let Workbook {
        book,
        source,
        package,
        outline,
        shared,
    } = workbook;

    let moves = source.moves();
    let mut by_new_name = HashMap::default();
    for entry in &outline.sheets {
        let move_list = MoveList {
            moves,
            home: &entry.name,
        };
        if let (Some(name), Some(part)) = (move_list.final_name(), &entry.part)
            && by_new_name.insert(name, (move_list, part)).is_some()
        {
            bail!("the workbook has two sheets named {name}, so it cannot be saved into");
        }
    }

    let mut jobs = Vec::new();
    for tab in book.tabs() {
        let job = match by_new_name.get(tab.name.as_str()) {
            Some(&(move_list, part)) => {
                let file = SheetFile::read(package, part, move_list.home, outline, shared)?;
                SheetJob::new(workbook, tab, move_list, part, Baseline::of(file)?)
            }
            None => SheetJob::new(
                workbook,
                tab,
                MoveList::without_home(&[]),
                "",
                Baseline::empty(),
            ),
        };
        jobs.push(job?);
    }
    Ok(jobs)
}

impl<'a> SheetJob<'a> {
    fn new(
        workbook: Workbook<'a>,
        tab: &'a Tab,
        move_list: MoveList<'a>,
        part: &str,
        before: Baseline,
    ) -> Result<Self> {
        let lines = Lines::along(move_list);

        Ok(Self {
            tab,
            old_definitions: &workbook.outline.definitions,
            definitions: workbook.book.definitions(),
            shared_texts: &workbook.shared.strings,
            epoch: workbook.outline.epoch,
            move_list,
            changes: Changes::between(&before, tab, &lines)?,
            lines,
            before,
            has_new_frame: false,
            part: part.to_owned(),
            new_link_id: None,
            table_labels: HashMap::default(),
            style_indices: Vec::new(),
            row_style_indices: BTreeMap::new(),
            column_style_indices: BTreeMap::new(),
            spill_metadata: 0,
        })
    }

    pub(super) fn is_new(&self) -> bool {
        self.move_list.home.is_empty()
    }

    pub(super) fn mover(&self) -> Mover<'_> {
        Mover {
            move_list: self.move_list,
            lines: &self.lines,
            old_definitions: self.old_definitions,
            definitions: self.definitions,
        }
    }

    pub(super) fn patch_frame(
        &mut self,
        change: impl FnOnce(&Element, &mut Patch) -> Result<()>,
    ) -> Result<()> {
        self.replace_frame(patched(&self.before.frame, change)?);
        Ok(())
    }

    pub(super) fn replace_frame(&mut self, frame: String) {
        self.before.frame = frame;
        self.has_new_frame = true;
    }

    pub(super) fn is_edited(&self) -> bool {
        let is_regrouped = self.changes.merges.is_some()
            || shape_formulas(&self.before.sheet, "") != shape_formulas(&self.tab.sheet, "");
        self.is_new()
            || is_regrouped
            || self.has_changed_rows()
            || self.changes.lines.changes_columns()
            || self.changes.frozen.is_some()
            || self.changes.annotations.are_any()
    }

    pub(super) fn has_changed_rows(&self) -> bool {
        !self.changes.cells.is_empty()
            || self.changes.lines.changes_rows()
            || self.rewrites_every_row()
    }

    /// Returns whether every row must be scanned. That is so when rows have moved, and when any
    /// formula has changed, because shared formulas must then be written out in all their cells.
    pub(super) fn rewrites_every_row(&self) -> bool {
        let moves_covered_formulas =
            self.before.covers_formulas && !self.move_list.moves.is_empty();
        self.changes.touches_formulas || moves_covered_formulas || !self.lines.are_unmoved()
    }
}
