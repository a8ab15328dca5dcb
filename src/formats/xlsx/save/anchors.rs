//! Moves the pictures, charts, controls and comment boxes that float over a sheet. Each corner of
//! such an object is a cell, counted from 0, with an offset into that cell.

use itertools::Itertools;

use super::lines::{LineMap, Lines};
use crate::base::{Axis, Cell, whole_number};
use crate::formats::xml::{Element, Patch};

/// One corner's row, or its column.
#[derive(Clone, Copy)]
struct Edge {
    line: u32,
    /// True if the edge's line was deleted. The offset into that line must then be reset too.
    is_displaced: bool,
}

fn moved(line: u32, lines: &LineMap) -> Edge {
    let number = line.saturating_add(1);

    Edge {
        line: lines.nearest_target(number) - 1,
        is_displaced: lines.target(number).is_none(),
    }
}

/// Moves an edge so that it keeps its distance from another edge, which has moved from `from` to
/// `to`.
fn dragged(line: u32, from: u32, to: u32) -> Edge {
    Edge {
        line: line.saturating_add(to).saturating_sub(from),
        is_displaced: false,
    }
}

/// Moves a picture, a chart, a shape or a control.
pub(super) fn move_drawing(anchor: &Element, lines: &Lines, patch: &mut Patch) {
    let Some(from) = anchor.child("from") else {
        return;
    };
    let editing = anchor.text("editAs");
    if editing == "absolute" {
        return;
    }

    for (name, lines) in [("row", &lines.rows), ("col", &lines.columns)] {
        let Some(start) = number_in(from, name) else {
            continue;
        };
        let new_start = moved(start, lines);
        set_edge(from, name, new_start, patch);

        if let Some(to) = anchor.child("to")
            && let Some(end) = number_in(to, name)
        {
            let new_end = match editing.as_str() {
                "oneCell" => dragged(end, start, new_start.line),
                _ => moved(end, lines),
            };
            set_edge(to, name, new_end, patch);
        }
    }
}

fn number_in(parent: &Element, name: &str) -> Option<u32> {
    whole_number(parent.child(name)?.content.trim())
}

fn set_number(parent: &Element, name: &str, number: u32, patch: &mut Patch) {
    if let Some(child) = parent.child(name)
        && number_in(parent, name) != Some(number)
    {
        patch.set_content(child, &number.to_string());
    }
}

fn set_edge(corner: &Element, name: &str, edge: Edge, patch: &mut Patch) {
    set_number(corner, name, edge.line, patch);
    if edge.is_displaced {
        set_number(corner, &format!("{name}Off"), 0, patch);
    }
}

/// Moves a control in VML. `data` is the `ClientData` element of its shape.
pub(super) fn move_control(data: &Element, lines: &Lines, patch: &mut Patch) {
    move_vml_edges(data, patch, |axis, edge| match axis {
        Axis::Row => moved(edge, &lines.rows).line,
        Axis::Column => moved(edge, &lines.columns).line,
    });
}

/// Moves a comment's box in VML, which keeps its distance from the commented cell.
pub(super) fn move_comment_box(data: &Element, from: Cell, to: Cell, patch: &mut Patch) {
    set_number(data, "Column", to.column - 1, patch);
    set_number(data, "Row", to.row - 1, patch);

    move_vml_edges(data, patch, |axis, edge| {
        dragged(edge, axis.of(from), axis.of(to)).line
    });
}

/// A VML anchor lists the left, top, right and bottom edges. Each edge is followed by its offset.
fn move_vml_edges(data: &Element, patch: &mut Patch, move_edge: impl Fn(Axis, u32) -> u32) {
    let Some(anchor) = data.child("Anchor") else {
        return;
    };
    let written = anchor.content.split(',');
    let old: Vec<u32> = written
        .filter_map(|number| whole_number(number.trim()))
        .collect();
    if old.len() != 8 {
        return;
    }

    let mut new = old.clone();
    for (position, axis) in [
        (0, Axis::Column),
        (2, Axis::Row),
        (4, Axis::Column),
        (6, Axis::Row),
    ] {
        new[position] = move_edge(axis, old[position]);
    }
    if new != old {
        patch.set_content(anchor, &new.iter().join(", "));
    }
}
