//! Patches a sheet's frame, which is everything but its rows: the extent, columns, panes and
//! merges.

use foldhash::HashSet;

use super::columns::patch_columns;
use super::job::SheetJob;
use super::panes;
use crate::base::{Cell, Range, Result};
use crate::formats::refusals::damaged;
use crate::formats::xml::{Element, Patch, names_before};

/// The schema puts the children of a sheet in this order. Only its start is needed here.
const ORDER: &[&str] = &[
    "sheetPr",
    "dimension",
    "sheetViews",
    "sheetFormatPr",
    "cols",
    "sheetData",
    "sheetCalcPr",
    "sheetProtection",
    "protectedRanges",
    "scenarios",
    "autoFilter",
    "sortState",
    "dataConsolidate",
    "customSheetViews",
    "mergeCells",
    "phoneticPr",
    "conditionalFormatting",
    "dataValidations",
    "hyperlinks",
    "printOptions",
    "pageMargins",
    "pageSetup",
    "headerFooter",
    "rowBreaks",
    "colBreaks",
    "customProperties",
    "cellWatches",
    "ignoredErrors",
    "smartTags",
    "drawing",
    "legacyDrawing",
];
/// Marks the place of the rows. XML cannot hold this character, so it occurs nowhere else.
const ROWS_MARK: &str = "\0";

pub(super) struct Frame {
    /// The XML before the rows. `tail` is the XML after them.
    pub(super) head: String,
    pub(super) tail: String,
    /// The namespace prefix of the rows' elements.
    pub(super) prefix: String,
    pub(super) is_changed: bool,
}

/// `removed_tables` holds the ids of the links to the tables that were deleted.
pub(super) fn patch(job: &SheetJob, removed_tables: &[String]) -> Result<Frame> {
    let root = Element::parse(&job.before.frame)?;
    let mut patch = Patch::new(&job.before.frame);

    job.mover().move_all(&root, &mut patch)?;
    patch_dimension(job, &root, &mut patch);
    patch_merges(job, &root, &mut patch);
    panes::patch(job, &root, &mut patch);
    if !job.lines.columns.is_unmoved() || job.changes.lines.changes_columns() {
        patch_columns(job, &root, &mut patch)?;
    }
    if let Some(list) = root.child("tableParts") {
        patch.retain(
            list,
            |table| !removed_tables.contains(&table.text("id")),
            &[],
        );
    }

    let mut frame = Frame::around_rows(&root, patch, &job.part)?;
    frame.is_changed |= job.has_new_frame;
    Ok(frame)
}

impl Frame {
    /// Finishes the patch of a sheet's part without rows, and cuts the result where the rows belong.
    pub(super) fn around_rows(root: &Element, mut patch: Patch, part: &str) -> Result<Self> {
        let is_changed = !patch.is_empty();
        let rows = root
            .child("sheetData")
            .ok_or_else(|| damaged(format!("{part} has no rows")))?;
        patch.append(rows, ROWS_MARK);

        let patched = patch.finish();
        let (head, tail) = patched.split_once(ROWS_MARK).unwrap_or_default();
        Ok(Self {
            head: head.to_owned(),
            tail: tail.to_owned(),
            prefix: rows.prefix().to_owned(),
            is_changed,
        })
    }
}

/// Adds a child with this name to a sheet, at the place that the schema gives it.
pub(super) fn insert_child(root: &Element, name: &str, xml: String, patch: &mut Patch) {
    patch.insert_child(root, names_before(name, ORDER), xml);
}

/// Keeps some items of one of a sheet's lists, and adds others. The list comes and goes as needed.
pub(super) fn replace_items(
    root: &Element,
    name: &str,
    keeps: impl FnMut(&Element) -> bool,
    added: &[String],
    patch: &mut Patch,
) {
    if let Some(list) = root.child(name) {
        return patch.retain(list, keeps, added);
    }
    if added.is_empty() {
        return;
    }

    let prefix = root.prefix();
    let count = match name {
        "hyperlinks" => String::new(),
        _ => format!(" count=\"{}\"", added.len()),
    };
    let list = format!("<{prefix}{name}{count}>{}</{prefix}{name}>", added.concat());
    insert_child(root, name, list, patch);
}

fn patch_dimension(job: &SheetJob, root: &Element, patch: &mut Patch) {
    let Some(dimension) = root.child("dimension") else {
        return;
    };
    let old = dimension.text("ref");
    let moved = Range::parse(&job.move_list.places(&old));

    let corners = moved
        .into_iter()
        .flat_map(|range| [range.first, range.last]);
    let mut cells = corners.chain(job.changes.cells.iter().copied());
    let new = cells
        .next()
        .map(|first| cells.fold(first.into(), Range::including));
    if new != Range::parse(&old) {
        patch.set(dimension, "ref", new.unwrap_or(Cell::A1.into()));
    }
}

fn patch_merges(job: &SheetJob, root: &Element, patch: &mut Patch) {
    // Each merge of the sheet is crossed off here when an element of the file turns out to hold it.
    let mut missing: HashSet<Range> = job.changes.merges.iter().flatten().copied().collect();
    let mut unwanted = HashSet::default();

    for merge in root.listed("mergeCells", "mergeCell") {
        match moved_merge(&merge.text("ref"), job, &mut missing) {
            Some(new) => patch.set(merge, "ref", new),
            None => {
                unwanted.insert(merge.outer.as_ptr());
            }
        }
    }

    let prefix = root.prefix();
    let merges = job.changes.merges.iter().flatten();
    let added: Vec<String> = merges
        .filter(|range| missing.contains(range))
        .map(|range| format!("<{prefix}mergeCell ref=\"{range}\"/>"))
        .collect();

    let is_kept = |merge: &Element| !unwanted.contains(&merge.outer.as_ptr());
    replace_items(root, "mergeCells", is_kept, &added, patch);
}

/// Returns the new area of one of the file's merges, or `None` if the sheet no longer has that
/// merge.
fn moved_merge(old: &str, job: &SheetJob, missing: &mut HashSet<Range>) -> Option<String> {
    let new = job.move_list.places(old);

    // A merge of whole rows or columns only reaches to the edge of cellsh's sheet.
    let whole_sheet = job.tab.sheet.size().range();
    let on_sheet = Range::parse_stored(&new).and_then(|range| range.overlap(whole_sheet));

    let is_kept = match on_sheet {
        Some(range) if job.changes.merges.is_some() => missing.remove(&range),
        Some(range) => range.cell_count() > 1 || new == old,
        None => new == old,
    };
    is_kept.then_some(new)
}
