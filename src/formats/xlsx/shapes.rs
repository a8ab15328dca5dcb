//! An xlsx file can only merge rectangles. A group of another shape is saved as several merges, and
//! a defined name lists those merges so that cellsh can join them again.

use itertools::Itertools;

use crate::base::{Range, column_letters};
use crate::formula::sheet_prefix;
use crate::sheet::Sheet;

/// Each defined name with this prefix lists the rectangles of one group.
pub(crate) const GROUP_NAME_PREFIX: &str = "cellsh_group_";
/// This limit keeps a defined name within Excel's 8,192 characters, whatever the sheet is called.
const AREAS_PER_NAME: usize = 64;

/// Returns one or more formulas for each group that is not a rectangle. They list the group's
/// rectangles.
pub(crate) fn shape_formulas(sheet: &Sheet, sheet_name: &str) -> Vec<String> {
    let prefix = sheet_prefix(sheet_name);

    let mut formulas = Vec::new();
    for group in sheet.merged_groups() {
        let rectangles = group.rectangles();

        // All formulas of a group start with its first rectangle, which shows that they belong
        // together.
        for others in rectangles[1..].chunks(AREAS_PER_NAME - 1) {
            let areas = rectangles[..1].iter().chain(others);
            let mut references = areas.map(|&area| format!("{prefix}{}", absolute(area)));
            formulas.push(format!("={}", references.join(",")));
        }
    }
    formulas
}

/// Returns an area as `$A$1:$B$2`, or as `$A$1`.
fn absolute(area: Range) -> String {
    let corners = [area.first, area.last].into_iter().dedup();
    corners
        .map(|cell| format!("${}${}", column_letters(cell.column), cell.row))
        .join(":")
}
