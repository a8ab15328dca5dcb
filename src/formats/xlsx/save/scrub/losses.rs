//! Works out which cells and which values the edits have removed from a workbook.

use std::cell::OnceCell;

use foldhash::HashSet;

use crate::base::{Range, Result, interrupt};
use crate::book::Book;
use crate::formats::xlsx::parts::SheetEntry;
use crate::formats::xlsx::read::SheetFile;
use crate::formats::xlsx::save::baseline::Baseline;
use crate::formats::xlsx::save::job::{SheetJob, Workbook};
use crate::formula::{MoveList, areas_on, is_same_name};
use crate::sheet::{Markup, Sheet, Text, Value};

pub(super) struct Losses<'a> {
    workbook: Workbook<'a>,
    jobs: &'a [SheetJob<'a>],
    /// Finding these reads every cell, and most workbooks have no part that needs them.
    values: OnceCell<LostValues>,
}

/// Holds the values that the source has, and that no cell has any longer.
#[derive(Default)]
pub(super) struct LostValues {
    /// Holds the texts, and the numbers as their cells showed them.
    texts: HashSet<Text>,
    /// Holds the bits of each number.
    numbers: HashSet<u64>,
    /// Holds the numbers by which cells refer to their pictures.
    pub(super) metadata: HashSet<u32>,
}

impl<'a> Losses<'a> {
    pub(super) fn new(workbook: Workbook<'a>, jobs: &'a [SheetJob<'a>]) -> Self {
        Self {
            workbook,
            jobs,
            values: OnceCell::new(),
        }
    }

    pub(super) fn book(&self) -> &Book {
        self.workbook.book
    }

    /// Returns the moves that lead from the source to the present sheets.
    pub(super) fn moves(&self) -> MoveList<'_> {
        MoveList::without_home(self.workbook.source.moves())
    }

    pub(super) fn are_any(&self) -> bool {
        let has_lost_cells = |job: &SheetJob| !job.changes.lost.is_empty();
        self.jobs.iter().any(has_lost_cells) || self.deleted_sheets().next().is_some()
    }

    fn deleted_sheets(&self) -> impl Iterator<Item = &SheetEntry> {
        self.workbook.outline.sheets.iter().filter(|entry| {
            let moves = MoveList {
                home: &entry.name,
                ..self.moves()
            };
            moves.final_name().is_none()
        })
    }

    pub(super) fn is_deleted(&self, sheet: &str) -> bool {
        self.deleted_sheets()
            .any(|entry| is_same_name(&entry.name, sheet))
    }

    /// Returns whether a cell in this range of the source has lost its value.
    pub(super) fn are_in(&self, sheet: &str, range: Range) -> bool {
        match self
            .jobs
            .iter()
            .find(|job| is_same_name(job.move_list.home, sheet))
        {
            Some(job) => job.changes.lost.iter().any(|&cell| range.contains(cell)),
            None => self.is_deleted(sheet),
        }
    }

    /// Works like [`Self::are_in`] for the cells that a formula of the source names. Anything but a
    /// list of areas may stand for any cell.
    pub(super) fn may_be_in(&self, formula: &str) -> bool {
        for entry in &self.workbook.outline.sheets {
            if let Some(areas) = areas_on(&entry.name, formula) {
                return areas.iter().any(|&area| self.are_in(&entry.name, area));
            }
        }
        true
    }

    pub(super) fn values(&self) -> Result<&LostValues> {
        if let Some(values) = self.values.get() {
            return Ok(values);
        }

        let values = self.find_values()?;
        Ok(self.values.get_or_init(|| values))
    }

    fn find_values(&self) -> Result<LostValues> {
        let mut lost = LostValues::default();

        for job in self.jobs {
            let sheet = &job.before.sheet;
            for &cell in &job.changes.lost {
                interrupt::check()?;
                if let Some(value) = sheet.value(cell) {
                    lost.add(value);
                }
            }
            lost.metadata.extend(metadata_of(sheet));
        }
        for entry in self.deleted_sheets() {
            let sheet = self.read_deleted(entry)?.sheet;
            sheet.values().for_each(|value| lost.add(value));
            lost.metadata.extend(metadata_of(&sheet));
        }

        for tab in self.book().tabs() {
            for value in tab.sheet.values() {
                interrupt::check()?;
                lost.remove(value);
            }
            for number in metadata_of(&tab.sheet) {
                lost.metadata.remove(&number);
            }
        }
        Ok(lost)
    }

    fn read_deleted(&self, entry: &SheetEntry) -> Result<Baseline> {
        let Workbook {
            package,
            outline,
            shared,
            ..
        } = self.workbook;

        match &entry.part {
            Some(part) => Baseline::of(SheetFile::read(
                package,
                part,
                &entry.name,
                outline,
                shared,
            )?),
            None => Ok(Baseline::empty()),
        }
    }
}

impl LostValues {
    pub(super) fn has_text(&self, text: &str) -> bool {
        self.texts.contains(text)
    }

    pub(super) fn has_number(&self, number: f64) -> bool {
        self.numbers.contains(&number.to_bits())
    }

    fn add(&mut self, value: Value) {
        self.texts.insert(value.text());
        self.numbers
            .extend(value.counted_number().map(f64::to_bits));
    }

    fn remove(&mut self, value: Value) {
        self.texts.remove(&value.text());
        if let Some(number) = value.counted_number() {
            self.numbers.remove(&number.to_bits());
        }
    }
}

fn metadata_of(sheet: &Sheet) -> impl Iterator<Item = u32> {
    sheet.markups().filter_map(|(_, markup)| match markup {
        Markup::Metadata(number) => Some(*number),
        _ => None,
    })
}
