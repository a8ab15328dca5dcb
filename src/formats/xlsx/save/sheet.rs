//! Patches one sheet: first everything but its rows, and then its rows as they are written.

use std::io::Write;

use super::frame::{self, Frame};
use super::job::SheetJob;
use super::new_package::{self, NewPackage, PartKind, StreamedPart};
use super::rows::RowWriter;
use super::styles::NewStyles;
use super::{annotations, linked, metadata, row_looks, tables};
use crate::base::{Cell, Notes, Result};
use crate::formats::package::Package;
use crate::formats::xlsx::parts::SheetSplitter;

/// A sheet whose part has changed, and so cannot be copied from the source.
pub(super) struct ChangedSheet<'a> {
    job: &'a SheetJob<'a>,
    frame: Frame,
}

/// Makes all changes to the sheets but those to their rows. Returns each sheet's patched frame.
pub(super) fn prepare_all(
    jobs: &mut [SheetJob],
    parts: &mut NewPackage,
    mut styles: NewStyles,
    notes: &mut Notes,
) -> Result<Vec<Frame>> {
    let mut frames = Vec::new();
    for job in jobs {
        frames.push(prepare(job, parts, &mut styles, notes)?);
    }

    styles.add_to(parts)?;
    Ok(frames)
}

/// Picks the sheets that must be written.
pub(super) fn changed<'a>(jobs: &'a [SheetJob], frames: Vec<Frame>) -> Vec<ChangedSheet<'a>> {
    let sheets = jobs.iter().zip(frames);

    sheets
        .filter(|(job, frame)| frame.is_changed || job.is_new() || job.has_changed_rows())
        .map(|(job, frame)| ChangedSheet { job, frame })
        .collect()
}

fn prepare(
    job: &mut SheetJob,
    parts: &mut NewPackage,
    styles: &mut NewStyles,
    notes: &mut Notes,
) -> Result<Frame> {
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

    // Tables may add their header cells to the changed cells, so they come before the styles.
    let removed_tables = tables::patch_all(job, parts, notes)?;
    linked::move_on_sheet(job, parts)?;
    annotations::write(job, parts)?;

    for &cell in &job.changes.cells {
        let model = job.style_source().style(cell);
        let index = styles.index_for(sheet, cell, model);
        job.style_indices.insert(cell, index);
    }
    job.row_style_indices = styles.indices_for_lines(&job.changes.lines.row_styles);
    job.column_style_indices = styles.indices_for_lines(&job.changes.lines.column_styles);

    frame::patch(job, &removed_tables)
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
