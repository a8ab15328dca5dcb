//! What a sheet's part holds besides its rows: its extent, columns, panes, merges and rules.

use foldhash::HashSet;

use super::columns::patch_columns;
use super::job::SheetJob;
use super::lines::Lines;
use crate::base::{Cell, Range, Result, Size};
use crate::formats::refusals::damaged;
use crate::formats::xml::{Element, Patch};

/// The children of a sheet that the schema puts between its rows and its merges.
const BEFORE_MERGES: &[&str] = &[
    "sheetData",
    "sheetCalcPr",
    "sheetProtection",
    "protectedRanges",
    "scenarios",
    "autoFilter",
    "sortState",
    "dataConsolidate",
    "customSheetViews",
];
/// Marks the place of the rows. XML cannot hold it.
const ROWS_MARK: &str = "\0";

pub(super) struct Frame {
    /// What comes before the rows, and what after.
    pub(super) head: String,
    pub(super) tail: String,
    /// That of the rows' elements.
    pub(super) prefix: String,
    pub(super) is_changed: bool,
}

/// `removed_tables` has the ids of the links that led to them.
pub(super) fn patch(job: &SheetJob, removed_tables: &[String]) -> Result<Frame> {
    let root = Element::parse(&job.before.frame)?;
    let mut patch = Patch::new(&job.before.frame);

    job.mover().move_all(&root, &mut patch);
    patch_dimension(job, &root, &mut patch);
    patch_merges(job, &root, &mut patch);
    for view in root.listed("sheetViews", "sheetView") {
        patch_panes(view, &job.lines, &mut patch);
    }
    if !job.lines.columns.is_unmoved() {
        for list in root.children("cols") {
            patch_columns(list, &job.lines.columns, &mut patch);
        }
    }
    if let Some(list) = root.child("tableParts") {
        patch.retain(
            list,
            |table| !removed_tables.contains(&table.text("id")),
            &[],
        );
    }

    let is_changed = !patch.is_empty();
    let rows = root
        .child("sheetData")
        .ok_or_else(|| damaged(format!("{} has no rows", job.part)))?;
    patch.append(rows, ROWS_MARK);

    let patched = patch.finish();
    let (head, tail) = patched.split_once(ROWS_MARK).unwrap_or_default();
    Ok(Frame {
        head: head.to_owned(),
        tail: tail.to_owned(),
        prefix: rows.prefix().to_owned(),
        is_changed,
    })
}

fn patch_dimension(job: &SheetJob, root: &Element, patch: &mut Patch) {
    let Some(dimension) = root.child("dimension") else {
        return;
    };
    let old = dimension.text("ref");
    let moved = Range::parse(&job.trail.places(&old));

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
    let prefix = root.prefix();
    let mut missing: HashSet<Range> = job.changes.merges.iter().flatten().copied().collect();
    let mut unwanted = HashSet::default();

    for merge in root.listed("mergeCells", "mergeCell") {
        let old = merge.text("ref");
        let new = job.trail.places(&old);

        // A merge of whole rows or columns is the sheet's merge up to its edge.
        let on_sheet =
            Range::parse_stored(&new).and_then(|range| range.overlap(job.tab.sheet.size().range()));
        let is_kept = match on_sheet {
            Some(range) if job.changes.merges.is_some() => missing.remove(&range),
            Some(range) => range.cell_count() > 1 || new == old,
            None => new == old,
        };
        if is_kept {
            patch.set(merge, "ref", new);
        } else {
            unwanted.insert(merge.outer.as_ptr());
        }
    }

    let added: Vec<String> = job
        .changes
        .merges
        .iter()
        .flatten()
        .filter(|range| missing.contains(range))
        .map(|range| format!("<{prefix}mergeCell ref=\"{range}\"/>"))
        .collect();
    match root.child("mergeCells") {
        Some(list) => patch.retain(
            list,
            |merge| !unwanted.contains(&merge.outer.as_ptr()),
            &added,
        ),
        None if added.is_empty() => {}
        None => {
            let list = format!(
                "<{prefix}mergeCells count=\"{}\">{}</{prefix}mergeCells>",
                added.len(),
                added.concat()
            );
            patch.insert_child(root, BEFORE_MERGES, list);
        }
    }
}

/// Frozen rows and columns stay frozen, and so do those inserted among them.
fn patch_panes(view: &Element, lines: &Lines, patch: &mut Patch) {
    let Some(pane) = view
        .child("pane")
        .filter(|pane| pane.text("state").starts_with("frozen"))
    else {
        return;
    };

    let mut frozen_lines = 0;
    for (attribute, lines) in [("ySplit", &lines.rows), ("xSplit", &lines.columns)] {
        if let Some(count @ 1..=Size::MAX_ROWS) = pane.number(attribute) {
            let new_count = lines.leading_count(count);
            patch.set(pane, attribute, new_count);
            frozen_lines += new_count;
        }
    }

    if frozen_lines == 0 && !lines.are_unmoved() {
        patch.remove(pane);
        for selection in view
            .children("selection")
            .filter(|selection| selection.get("pane").is_some())
        {
            patch.remove(selection);
        }
    }
}
