//! Removes the copies of deleted data. People send workbooks on, so a value that an edit has
//! removed from its cell must not stay in any other part of the file.
//!
//! | File | Where a workbook repeats its cells |
//! |---|---|
//! | `shared_texts` | the list of texts that cells refer to by number |
//! | `charts` | the cached values of each series, and the text of a shape that shows a cell |
//! | `pivots` | the cache of a pivot table's source |
//! | `filters` | the values that a filter shows |
//! | `cell_pictures` | the pictures that stand in cells |
//! | `properties` | the names of the sheets, the preview picture, and the people who wrote comments |

mod cell_pictures;
mod charts;
mod filters;
mod losses;
mod pivots;
mod properties;
mod shared_texts;

pub(super) use properties::{remove_sheet_names, remove_unused_persons};
pub(super) use shared_texts::ScrubbedTexts;

use losses::Losses;

use super::job::{SheetJob, Workbook};
use super::new_package::NewPackage;
use crate::base::Result;

/// This stands where the file needs some text in place of a deleted one.
const PLACEHOLDER: &str = "(deleted)";

/// Returns whether any cell has lost the value that it has in the source.
pub(super) fn is_needed(workbook: Workbook, jobs: &[SheetJob]) -> bool {
    Losses::new(workbook, jobs).are_any()
}

/// Cleans the parts that cache values. This must come before their references are moved, because
/// the lost cells only have addresses in the source.
pub(super) fn clean_caches(
    workbook: Workbook,
    jobs: &mut [SheetJob],
    parts: &mut NewPackage,
) -> Result<()> {
    let losses = Losses::new(workbook, jobs);

    for link in parts.all_links()? {
        match link.kind.as_str() {
            "chart" | "chartEx" => charts::clean_chart(&link.part, &losses, parts)?,
            "drawing" | "chartUserShapes" => charts::clean_shapes(&link.part, &losses, parts)?,
            "pivotCacheDefinition" => pivots::clean(&link.part, &losses, parts)?,
            "table" | "namedSheetView" => {
                parts.patch(&link.part, |root, patch| {
                    filters::clean(root, &losses, patch)
                })?;
            }
            _ => {}
        }
    }
    cell_pictures::clean(&losses, parts)?;
    properties::remove_preview(parts)?;

    for (position, frame) in filters::cleaned_frames(jobs, &losses)? {
        jobs[position].replace_frame(frame);
    }
    Ok(())
}
