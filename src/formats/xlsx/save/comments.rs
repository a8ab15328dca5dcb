//! Moves and copies comments.
//!
//! A comment has two elements: its text in the sheet's list of comments, and its box in a VML part.
//! A threaded comment has a third element in a part of its own. The plain comment then names the
//! thread by its id, both in its `uid` and in its author, which is `tc={ID}`.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::anchors;
use crate::base::{Cell, whole_number};
use crate::formats::xml::{Element, Patch, escape_text};
use crate::formula::MoveList;

const THREAD_AUTHOR_PREFIX: &str = "tc=";
const SHAPE_ID_PREFIX: &str = "_x0000_s";
/// The ids of a workbook's first shapes come after this number.
const BEFORE_FIRST_SHAPE: u32 = 1024;

pub(super) struct CommentMover<'a> {
    pub(super) move_list: MoveList<'a>,
    /// This number goes into new ids. It differs for each version of the file, so a later copy
    /// into the same cell gets another id.
    pub(super) id_seed: u64,
}

impl CommentMover<'_> {
    /// Patches the part with the texts of plain comments.
    pub(super) fn move_texts(&self, root: &Element, patch: &mut Patch) {
        let authors: Vec<&Element> = root.listed("authors", "author").collect();
        let mut new_authors = Vec::new();

        for comment in root.listed("commentList", "comment") {
            let author = comment
                .number("authorId")
                .and_then(|id| authors.get(id as usize));
            let thread =
                author.and_then(|author| author.content.strip_prefix(THREAD_AUTHOR_PREFIX));

            self.relocate(comment, patch, |cell, copy| match thread {
                Some(id) => {
                    let new_id = self.id_of_copy(id, cell);
                    copy.set(comment, "authorId", authors.len() + new_authors.len());
                    if comment.get("uid").is_some() {
                        copy.set(comment, "uid", &new_id);
                    }
                    new_authors.push(new_id);
                }
                None => copy.unset(comment, "uid"),
            });
        }

        if let Some(list) = root.child("authors") {
            let prefix = list.prefix();
            for id in new_authors {
                let name = escape_text(&format!("{THREAD_AUTHOR_PREFIX}{id}"));
                patch.append(list, format!("<{prefix}author>{name}</{prefix}author>"));
            }
        }
    }

    /// Patches the part with the threaded comments and their replies.
    pub(super) fn move_threads(&self, root: &Element, patch: &mut Patch) {
        for comment in root.children("threadedComment") {
            self.relocate(comment, patch, |cell, copy| {
                let mut ids = vec![(comment, "id"), (comment, "parentId")];
                let mentions = comment.listed("mentions", "mention");
                ids.extend(mentions.map(|mention| (mention, "mentionId")));

                for (element, attribute) in ids {
                    if let Some(id) = element.get(attribute) {
                        copy.set(element, attribute, self.id_of_copy(&id, cell));
                    }
                }
            });
        }
    }

    /// Replaces a comment by one element for each cell that has it now. `rename` gives each
    /// element after the first its own ids.
    fn relocate(
        &self,
        comment: &Element,
        patch: &mut Patch,
        mut rename: impl FnMut(Cell, &mut Patch),
    ) {
        let Some(old_cell) = Cell::parse(&comment.text("ref")) else {
            return;
        };

        let mut xml = String::new();
        for (position, place) in self.move_list.attached(old_cell.into()).iter().enumerate() {
            let mut copy = Patch::new(comment.outer);
            copy.set(comment, "ref", place.first);
            if position > 0 {
                rename(place.first, &mut copy);
            }
            xml += &copy.finish();
        }
        patch.replace(comment.outer, xml);
    }

    /// Replaces the last twelve digits of a GUID. Both parts must arrive at the same id for a copy.
    fn id_of_copy(&self, id: &str, cell: Cell) -> String {
        let hash = FixedState::with_seed(self.id_seed).hash_one((id.to_uppercase(), cell));
        let (start, _) = id.rsplit_once('-').unwrap_or((id, ""));

        format!("{start}-{:012X}}}", hash >> 16)
    }

    /// Patches the VML part with the comments' boxes.
    pub(super) fn move_boxes(&self, root: &Element, patch: &mut Patch) {
        let shapes = root.descendants().into_iter();
        let mut last_id = shapes
            .filter_map(shape_number)
            .fold(BEFORE_FIRST_SHAPE, u32::max);

        for shape in root.children("shape") {
            let Some(data) = shape.child("ClientData") else {
                continue;
            };
            let Some(old_cell) = anchors::commented_cell(data) else {
                continue;
            };

            let mut xml = String::new();
            for (position, place) in self.move_list.attached(old_cell.into()).iter().enumerate() {
                let mut copy = Patch::new(shape.outer);
                anchors::move_comment_box(data, old_cell, place.first, &mut copy);
                if position > 0 {
                    last_id = last_id.saturating_add(1);
                    copy.set(shape, "id", format!("{SHAPE_ID_PREFIX}{last_id}"));
                    copy.unset(shape, "spid");
                }
                xml += &copy.finish();
            }
            patch.replace(shape.outer, xml);
        }
    }
}

/// A shape that has a name keeps its number in `spid` instead of in `id`.
fn shape_number(shape: &Element) -> Option<u32> {
    let id = shape.get("spid").or_else(|| shape.get("id"))?;
    whole_number(id.strip_prefix(SHAPE_ID_PREFIX)?)
}
