//! Moves the references in the parts that a sheet or the workbook links to.

use super::SheetJob;
use super::lines::Lines;
use super::parts::Parts;
use super::references::Mover;
use crate::base::Result;
use crate::formula::Move;

/// Those whose references are to the sheet that links to them, unless they name another.
const OF_A_SHEET: &[&str] = &[
    "comments",
    "ctrlProp",
    "drawing",
    "pivotTable",
    "tableSingleCells",
    "threadedComment",
    "vmlDrawing",
];
/// Those whose references all name their sheets.
const OF_THE_WORKBOOK: &[&str] = &[
    "chart",
    "chartEx",
    "chartUserShapes",
    "pivotCacheDefinition",
    "xlMacrosheet",
];

pub(super) fn move_on_sheet(job: &SheetJob, parts: &mut Parts) -> Result<()> {
    if job.trail.moves.is_empty() {
        return Ok(());
    }

    let mover = job.mover();
    for link in parts.package.relationships(&job.part)? {
        if OF_A_SHEET.contains(&link.kind.as_str()) && parts.package.has(&link.part) {
            move_in(&link.part, &mover, parts)?;
        }
    }
    Ok(())
}

pub(super) fn move_across_sheets(moves: &[Move], parts: &mut Parts) -> Result<()> {
    if moves.is_empty() {
        return Ok(());
    }

    let trail = super::homeless(moves);
    let lines = Lines::along(trail);
    for link in parts.all_links()? {
        if OF_THE_WORKBOOK.contains(&link.kind.as_str()) {
            move_in(
                &link.part,
                &Mover {
                    trail,
                    lines: &lines,
                },
                parts,
            )?;
        }
    }
    Ok(())
}

fn move_in(part: &str, mover: &Mover, parts: &mut Parts) -> Result<()> {
    parts.patch(part, |root, patch| {
        mover.move_all(root, patch);
        Ok(())
    })
}
