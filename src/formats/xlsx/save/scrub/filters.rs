//! Replaces the deleted values that filters list. The filter itself stays, because `SUBTOTAL`
//! depends on whether its sheet has one.

use super::PLACEHOLDER;
use super::losses::Losses;
use crate::base::Result;
use crate::formats::xlsx::save::job::SheetJob;
use crate::formats::xml::{Element, Patch, patched};

pub(super) fn clean(root: &Element, losses: &Losses, patch: &mut Patch) -> Result<()> {
    for element in root.descendants() {
        if element.name() == "filter"
            && let Some(text) = element.get("val")
            && losses.values()?.has_text(&text)
        {
            patch.set(element, "val", PLACEHOLDER);
        }
    }
    Ok(())
}

/// Returns the frames whose filters have changed, each with the position of its job.
pub(super) fn cleaned_frames(jobs: &[SheetJob], losses: &Losses) -> Result<Vec<(usize, String)>> {
    let mut frames = Vec::new();

    for (position, job) in jobs.iter().enumerate() {
        // A frame with many merges takes time to parse.
        if !job.before.frame.contains("filterColumn") {
            continue;
        }

        let frame = patched(&job.before.frame, |root, patch| clean(root, losses, patch))?;
        if frame != job.before.frame {
            frames.push((position, frame));
        }
    }
    Ok(frames)
}
