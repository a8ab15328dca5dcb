//! Patches one sheet: first everything but its rows, and then its rows as they are written.

use std::io::Write;

use super::frame::{self, Frame};
use super::job::SheetJob;
use super::new_package::{self, NewPackage, PartKind, StreamedPart};
use super::rows::RowWriter;
use super::styles::NewStyles;
use super::{annotations, linked, metadata, row_looks, tables};
use crate::base::{Axis, Cell, Notes, Result};
use crate::formats::package::Package;
use crate::formats::xlsx::parts::SheetSplitter;

/// A sheet whose part has changed, and so cannot be copied from the source.
pub(super) struct ChangedSheet<'a> {
    job: &'a SheetJob<'a>,
    frame: Frame,
}

/// Makes all changes to the sheets but those to their rows. Returns each sheet's patched frame.
pub(super) fn prepare_all<'a>(
    jobs: &mut [SheetJob<'a>],
    parts: &mut NewPackage,
    styles: NewStyles<'a>,
    notes: &mut Notes,
) -> Result<Vec<Frame>> {
    let mut removed_tables = Vec::new();
    for job in &mut *jobs {
        removed_tables.push(prepare(job, parts, notes)?);
    }

    // Tables may add their header cells to the changed cells, so they come before the styles.
    add_styles(jobs, styles, parts)?;

    let sheets = jobs.iter().zip(removed_tables);
    sheets
        .map(|(job, removed)| frame::patch(job, &removed))
        .collect()
}

/// Picks the sheets that must be written.
pub(super) fn changed<'a>(jobs: &'a [SheetJob], frames: Vec<Frame>) -> Vec<ChangedSheet<'a>> {
    let sheets = jobs.iter().zip(frames);

    sheets
        .filter(|(job, frame)| frame.is_changed || job.is_new() || job.has_changed_rows())
        .map(|(job, frame)| ChangedSheet { job, frame })
        .collect()
}

/// Returns the ids of the links to the tables that were deleted.
fn prepare(job: &mut SheetJob, parts: &mut NewPackage, notes: &mut Notes) -> Result<Vec<String>> {
    if job.is_new() {
        let empty = parts
            .empty_part("worksheet")?
            .replace("></", "><sheetData/></");
        let new = parts.add(&parts.outline.part, &PartKind::SHEET, &empty)?;
        job.before.frame = parts.text(&new.name)?;
        job.part = new.name;
        job.new_link_id = Some(new.link_id);
    }
    job.changes.cells.extend(&job.changes.first_results);

    let sheet = &job.tab.sheet;
    let spills = |&cell: &Cell| {
        sheet
            .formula(cell)
            .is_some_and(|formula| formula.role.spills())
    };
    if job.changes.cells.iter().any(spills) {
        job.spill_metadata = metadata::spill_index(parts)?;
    }

    let removed_tables = tables::patch_all(job, parts, notes)?;
    linked::move_on_sheet(job, parts)?;
    annotations::write(job, parts)?;
    Ok(removed_tables)
}

/// Finds the style of every changed cell, row and column, and adds the styles that the workbook lacks.
fn add_styles<'a>(
    jobs: &mut [SheetJob<'a>],
    mut styles: NewStyles<'a>,
    parts: &mut NewPackage,
) -> Result<()> {
    let mut wanted = Vec::new();
    for job in &*jobs {
        let sheet = &job.tab.sheet;
        wanted.extend(
            job.changes
                .cells
                .iter()
                .map(|&cell| styles.for_cell(sheet, cell)),
        );

        for axis in Axis::BOTH {
            let lines = job.changes.lines.restyled(axis).iter();
            wanted.extend(
                lines.map(|&line| styles.for_line(sheet.line_styles().of_line(axis, line))),
            );
        }
    }

    // The indices are handed out in the order in which their styles were asked for.
    let added = styles.add_to(parts)?;
    let mut indices = wanted.into_iter().map(|style| added.of(style));
    for job in jobs {
        job.style_indices = indices.by_ref().take(job.changes.cells.len()).collect();

        [job.row_style_indices, job.column_style_indices] = Axis::BOTH.map(|axis| {
            let lines = job.changes.lines.restyled(axis).iter().copied();
            lines.zip(indices.by_ref()).collect()
        });
    }
    Ok(())
}

impl StreamedPart for ChangedSheet<'_> {
    fn name(&self) -> &str {
        &self.job.part
    }

    fn write(&self, package: &Package, out: &mut dyn Write) -> Result<()> {
        let Self { job, frame } = self;
        new_package::write_as_utf8(&frame.head, out)?;

        let mut writer = RowWriter::new(job, &frame.prefix, row_looks::read(job, package)?);
        if !job.is_new() {
            let mut splitter = SheetSplitter::default();
            let mut last_rows = job.before.last_rows.iter().copied();

            package.stream(&job.part, "row", |chunk| {
                let last_row = last_rows.next().unwrap_or(u32::MAX);
                writer.pass(&splitter.split(chunk)?.rows, last_row, out)
            })?;
        }
        writer.finish(out)?;

        Ok(out.write_all(frame.tail.as_bytes())?)
    }
}
