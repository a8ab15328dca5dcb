//! Writes a sheet's comments.
//!
//! A comment has its text in the sheet's list of comments, and its box in a VML part. A thread also
//! has its messages in a part of its own. Its plain comment names the thread by its id, both in its
//! `uid` and in its author, which is `tc={ID}`.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::{boxes, threads};
use crate::base::{Cell, Result, interrupt};
use crate::formats::xlsx::parts::strings;
use crate::formats::xlsx::save::job::SheetJob;
use crate::formats::xlsx::save::new_package::{NewPackage, PartKind};
use crate::formats::xml::{Namespaces, escape_text, patched};
use crate::sheet::Comment;

const THREAD_AUTHOR_PREFIX: &str = "tc=";

pub(super) struct Placed<'a> {
    pub(super) cell: Cell,
    pub(super) comment: &'a Comment,
    /// This is `None` for a comment that keeps its ids. A copy needs new ones, which are made from
    /// this number.
    pub(super) id_seed: Option<u64>,
}

impl Placed<'_> {
    /// Gives a copy's GUID other last digits. All the comment's parts must arrive at the same id.
    pub(super) fn id(&self, old: &str) -> String {
        let Some(seed) = self.id_seed else {
            return old.to_owned();
        };

        let hash = FixedState::with_seed(seed).hash_one(old.to_uppercase());
        let (start, _) = old.rsplit_once('-').unwrap_or((old, ""));
        format!("{start}-{:012X}}}", hash >> 16)
    }
}

pub(super) fn write(job: &mut SheetJob, parts: &mut NewPackage) -> Result<()> {
    // The file's size differs for each version, so a later copy into the same cell gets other ids.
    let seeds = FixedState::with_seed(parts.package.size() as u64);
    let mut unused_ids: HashSet<&Comment> = job
        .before
        .sheet
        .comments()
        .map(|(_, comment)| comment)
        .collect();

    let mut placed = Vec::new();
    for (cell, comment) in job.tab.sheet.comments() {
        let is_copy = !unused_ids.remove(comment);
        let id_seed = is_copy.then(|| seeds.hash_one((&job.part, cell)));
        placed.push(Placed {
            cell,
            comment,
            id_seed,
        });
    }

    write_texts(&placed, &job.part, parts)?;
    threads::write(&placed, &job.part, parts)?;
    boxes::write(&placed, job, parts)
}

fn write_texts(placed: &[Placed], sheet_part: &str, parts: &mut NewPackage) -> Result<()> {
    if placed.is_empty() {
        return parts.cut_all(sheet_part, PartKind::COMMENTS.link);
    }

    let empty = parts.empty_part("comments")?;
    let part = parts.find_or_add(sheet_part, &PartKind::COMMENTS, &empty)?;

    parts.patch(&part, |root, patch| {
        let namespaces = Namespaces::of_root(root);
        let prefix = root.prefix();
        let mut authors = IndexSet::new();
        let mut comments = String::new();
        for placed in placed {
            interrupt::check()?;
            comments += &element(placed, &mut authors, &namespaces, prefix)?;
        }

        // The list of authors is made anew, so that the author of a deleted comment is gone too.
        let authors = authors.iter().map(|name| format!("<{prefix}author>{}</{prefix}author>", escape_text(name)));
        let lists = format!(
            "<{prefix}authors>{}</{prefix}authors><{prefix}commentList>{comments}</{prefix}commentList>",
            String::from_iter(authors)
        );

        patch.insert_child(root, &[], lists);
        for old in root.children("authors").chain(root.children("commentList")) {
            patch.remove(old);
        }
        Ok(())
    })
}

fn element(
    placed: &Placed,
    authors: &mut IndexSet<String>,
    namespaces: &Namespaces,
    prefix: &str,
) -> Result<String> {
    let comment = placed.comment;
    let thread_id = comment
        .author
        .strip_prefix(THREAD_AUTHOR_PREFIX)
        .map(|id| placed.id(id));
    let author = match &thread_id {
        Some(id) => format!("{THREAD_AUTHOR_PREFIX}{id}"),
        None => comment.author.clone(),
    };

    // Some programs write a thread without the plain comment that stands in for it.
    let mut xml = comment.xml.clone();
    if xml.is_empty() {
        let text = escape_text(&strings::escape(&comment.text));
        xml = format!(
            "<{prefix}comment><{prefix}text><{prefix}t>{text}</{prefix}t></{prefix}text></{prefix}comment>"
        );
    }

    patched(&xml, |element, patch| {
        namespaces.attach(element, patch);
        patch.set(element, "ref", placed.cell);
        patch.set(element, "authorId", authors.insert_full(author).0);

        match thread_id {
            Some(id) if element.get("uid").is_some() => patch.set(element, "uid", id),
            _ if placed.id_seed.is_some() => patch.unset(element, "uid"),
            _ => {}
        }
        Ok(())
    })
}
