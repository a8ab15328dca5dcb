//! Moves the `col` elements, which hold the widths and the styles of a sheet's columns.

use itertools::Itertools;

use super::lines::{LineMap, Origin};
use crate::base::Size;
use crate::formats::xml::{Element, Patch};

/// Says how a column of the saved sheet looks.
#[derive(PartialEq)]
struct Look {
    /// Holds the position of the `col` element that describes the column.
    element: usize,
    /// An inserted column is never hidden, even if the column that it is modelled on is.
    is_unhidden: bool,
}

pub(super) fn patch_columns(list: &Element, lines: &LineMap, patch: &mut Patch) {
    let mut elements: Vec<&Element> = list.children("col").collect();
    elements.sort_by_key(|element| element.number("min"));

    let look_of = |column: &u32| look_of(lines.origin(*column), &elements);
    let mut xml = String::new();
    for (look, columns) in &(1..=Size::MAX_COLUMNS).chunk_by(look_of) {
        if let (Some(look), Some((first, last))) = (look, columns.minmax().into_option()) {
            let element = elements[look.element];

            let mut run = Patch::new(element.outer);
            run.set(element, "min", first);
            run.set(element, "max", last);
            if look.is_unhidden {
                run.unset(element, "hidden");
            }
            xml += &run.finish();
        }
    }

    if xml.is_empty() {
        return patch.remove(list);
    }
    patch.replace(elements[0].outer, xml);
    for element in &elements[1..] {
        patch.remove(element);
    }
}

/// The elements must be in the order of their columns.
fn look_of(origin: Origin, elements: &[&Element]) -> Option<Look> {
    let column = origin.line();
    let starts_before = |element: &&Element| element.number("min").unwrap_or(0) <= column;
    let position = elements.partition_point(starts_before).checked_sub(1)?;

    let element = elements[position];
    let last = element.number("max").or(element.number("min"))?;
    if column > last {
        return None;
    }

    // The columns that come in from beyond the edge after a deletion stay hidden.
    let is_inserted = matches!(origin, Origin::Inserted { like } if like < Size::MAX_COLUMNS);
    Some(Look {
        element: position,
        is_unhidden: is_inserted && element.is_true("hidden"),
    })
}
