//! Moves the references in the parts that a sheet or the workbook links to.

use super::job::SheetJob;
use super::lines::Lines;
use super::links;
use super::mover::Mover;
use super::new_package::NewPackage;
use crate::base::Result;
use crate::formula::{Definitions, Move, MoveList};

/// In these kinds of part, a reference without a sheet's name means the sheet that links to the
/// part.
const OF_A_SHEET: &[&str] = &[
    "ctrlProp",
    "drawing",
    "namedSheetView",
    "pivotTable",
    "tableSingleCells",
    "vmlDrawing",
];
/// In these kinds of part, every reference names its sheet.
const OF_THE_WORKBOOK: &[&str] = &[
    "chart",
    "chartEx",
    "chartUserShapes",
    "pivotCacheDefinition",
    "xlMacrosheet",
];

pub(super) fn move_on_sheet(job: &SheetJob, parts: &mut NewPackage) -> Result<()> {
    if job.move_list.moves.is_empty() {
        return Ok(());
    }

    links::move_relationships(&job.part, job.move_list, parts)?;

    let mover = job.mover();
    for link in parts.package.relationships(&job.part)? {
        if !parts.package.has(&link.part) {
            continue;
        }

        if OF_A_SHEET.contains(&link.kind.as_str()) && !move_in(&link.part, &mover, parts)? {
            parts.cut(&job.part, &link)?;
        }
    }
    Ok(())
}

pub(super) fn move_across_sheets(moves: &[Move], parts: &mut NewPackage) -> Result<()> {
    if moves.is_empty() {
        return Ok(());
    }

    let move_list = MoveList::without_home(moves);
    let no_definitions = Definitions::default();
    let mover = Mover {
        move_list,
        lines: &Lines::along(move_list),
        old_definitions: &no_definitions,
        definitions: &no_definitions,
    };

    for link in parts.all_links()? {
        if OF_THE_WORKBOOK.contains(&link.kind.as_str()) {
            move_in(&link.part, &mover, parts)?;
        }
    }
    Ok(())
}

/// Returns false if the part has lost everything that it was about.
fn move_in(part: &str, mover: &Mover, parts: &mut NewPackage) -> Result<bool> {
    links::move_relationships(part, mover.move_list, parts)?;

    let mut is_needed = true;
    parts.patch(part, |root, patch| {
        is_needed = mover.move_all(root, patch)?;
        Ok(())
    })?;
    Ok(is_needed)
}
