//! Patches the frozen rows and columns of a sheet.

use super::frame;
use super::job::SheetJob;
use super::lines::Lines;
use crate::base::{Cell, Size};
use crate::formats::xml::{Element, Patch};

pub(super) fn patch(job: &SheetJob, sheet: &Element, patch: &mut Patch) {
    // A sheet has one view for each window of its workbook.
    let views: Vec<&Element> = sheet.listed("sheetViews", "sheetView").collect();

    for view in &views {
        match job.changes.frozen {
            Some(corner) => {
                remove_panes(view, patch);
                patch.insert_child(view, &[], pane(corner, view.prefix()));
            }
            None => follow_lines(view, &job.lines, patch),
        }
    }

    if let Some(corner) = job.changes.frozen
        && views.is_empty()
    {
        let prefix = sheet.prefix();
        let view = format!(
            "<{prefix}sheetView workbookViewId=\"0\">{}</{prefix}sheetView>",
            pane(corner, prefix)
        );

        match sheet.child("sheetViews") {
            Some(list) => patch.append(list, view),
            None => frame::insert_child(
                sheet,
                "sheetViews",
                format!("<{prefix}sheetViews>{view}</{prefix}sheetViews>"),
                patch,
            ),
        }
    }
}

/// Returns the element that freezes the lines before a cell, or nothing for the first cell.
fn pane(corner: Cell, prefix: &str) -> String {
    let columns = corner.column - 1;
    let rows = corner.row - 1;

    let (splits, active) = match (columns, rows) {
        (0, 0) => return String::new(),
        (0, _) => (format!("ySplit=\"{rows}\""), "bottomLeft"),
        (_, 0) => (format!("xSplit=\"{columns}\""), "topRight"),
        _ => (
            format!("xSplit=\"{columns}\" ySplit=\"{rows}\""),
            "bottomRight",
        ),
    };
    format!(
        "<{prefix}pane {splits} topLeftCell=\"{corner}\" activePane=\"{active}\" state=\"frozen\"/>"
    )
}

/// Excel counts frozen lines from the view's first cell, so the view is scrolled back too.
fn remove_panes(view: &Element, patch: &mut Patch) {
    patch.unset(view, "topLeftCell");

    for child in view.chosen_children() {
        if child.name() == "pane" || child.get("pane").is_some() {
            patch.remove(child);
        }
    }
}

/// Keeps frozen rows and columns frozen, together with any lines that were inserted among them.
fn follow_lines(view: &Element, lines: &Lines, patch: &mut Patch) {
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
        remove_panes(view, patch);
    }
}
