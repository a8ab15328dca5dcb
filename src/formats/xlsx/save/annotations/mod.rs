//! Writes a sheet's comments, links and rules. A kind that has not changed stays as the file has it.
//! Otherwise all of that kind are written again, each from the XML that it has kept.

mod boxes;
mod comments;
mod links;
mod rules;
mod threads;

use std::collections::BTreeSet;

use super::job::SheetJob;
use super::new_package::NewPackage;
use crate::base::{Cell, Result};
use crate::sheet::{CellRule, Sheet};

/// Says which kinds must be written again.
#[derive(Default, Clone, Copy)]
pub(super) struct AnnotationChanges {
    comments: bool,
    links: bool,
    rules: bool,
}

impl AnnotationChanges {
    pub(super) fn between(
        before: &Sheet,
        now: &Sheet,
        rules: &[CellRule],
        edited: &BTreeSet<Cell>,
    ) -> Self {
        // A link may repeat the old text of its cell.
        let has_edited_link = now.links().any(|(cell, _)| edited.contains(&cell));

        Self {
            comments: !before.comments().eq(now.comments()),
            links: has_edited_link || !before.links().eq(now.links()),
            rules: before.rules() != rules,
        }
    }

    pub(super) fn are_any(self) -> bool {
        self.comments || self.links || self.rules
    }
}

pub(super) fn write(job: &mut SheetJob, parts: &mut NewPackage) -> Result<()> {
    let changes = job.changes.annotations;

    if changes.rules {
        rules::write(job)?;
    }
    if changes.links {
        links::write(job, parts)?;
    }
    if changes.comments {
        comments::write(job, parts)?;
    }
    Ok(())
}
