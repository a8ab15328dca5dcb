//! The three primitive edits. Applying one returns its inverse, so one function does, undoes and redoes.

use std::mem;
use std::sync::Arc;

use super::texts::{NO_TEXT, TextId};
use super::{Cell, Links, NO_NODE, NodeId, Sheet, Typed};

/// Valid only on the sheet that returned it, in the state in which it did.
#[derive(Debug)]
pub(crate) enum Edit {
    Links { node: NodeId, links: Links },
    Text { holders: Holders, text: Option<Arc<str>> },
    Type { node: NodeId, typed: Option<Typed> },
}

/// A stretch of one text's list of holders, and where it goes in another's.
/// Undoing puts it back in its old place, so that earlier stretches are whole again.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Holders {
    pub(super) first: NodeId,
    pub(super) last: NodeId,
    pub(super) after: NodeId,
}

/// Receives the inverse of each edit that an operation makes.
pub(crate) trait Log {
    fn record(&mut self, inverse: Edit);
}

/// For sheets that are still being built.
pub(crate) struct Unlogged;

impl Log for Unlogged {
    fn record(&mut self, _: Edit) {}
}

impl Edit {
    /// The memory that this edit may be the last to keep alive.
    #[inline]
    pub(crate) fn heap_bytes(&self) -> usize {
        match self {
            Self::Text { text: Some(text), .. } => text.len(),
            _ => 0,
        }
    }
}

impl Sheet {
    pub(crate) fn apply(&mut self, edit: Edit) -> Edit {
        match edit {
            Edit::Links { node, links } => self.relink(node, links),
            Edit::Type { node, typed } => self.retype(node, typed),
            Edit::Text { holders, text } => {
                let text = text.map_or(NO_TEXT, |text| self.texts.intern(text));
                self.retext(holders, text)
            }
        }
    }

    /// One of the cells that an edit concerns.
    pub(crate) fn cell_of(&self, edit: &Edit) -> Cell {
        let (Edit::Links { node, .. }
        | Edit::Type { node, .. }
        | Edit::Text { holders: Holders { first: node, .. }, .. }) = edit;
        self.node(*node).cell
    }

    #[inline]
    pub(super) fn relink(&mut self, node: NodeId, links: Links) -> Edit {
        Edit::Links { node, links: mem::replace(&mut self.node_mut(node).links, links) }
    }

    pub(super) fn retype(&mut self, node: NodeId, typed: Option<Typed>) -> Edit {
        if self.types.len() <= node as usize {
            self.types.resize(node as usize + 1, None);
        }
        Edit::Type { node, typed: mem::replace(&mut self.types[node as usize], typed) }
    }

    /// Moves holders to the list of another text.
    #[inline]
    pub(super) fn retext(&mut self, Holders { first, last, after }: Holders, text: TextId) -> Edit {
        let (old_text, old_after) = (self.node(first).text, self.node(first).previous_holder);
        if old_text != NO_TEXT {
            let beyond = self.node(last).next_holder;
            *self.holder_after(old_text, old_after) = beyond;
            self.node_mut(beyond).previous_holder = old_after;
        }
        let mut holder = first;
        while holder != last {
            self.node_mut(holder).text = text;
            holder = self.node(holder).next_holder;
        }
        self.node_mut(last).text = text;
        if text != NO_TEXT {
            let beyond = mem::replace(self.holder_after(text, after), first);
            self.node_mut(first).previous_holder = after;
            self.node_mut(last).next_holder = beyond;
            self.node_mut(beyond).previous_holder = last;
        }
        Edit::Text { holders: Holders { first, last, after: old_after }, text: self.texts.release(old_text) }
    }

    #[inline]
    fn holder_after(&mut self, text: TextId, holder: NodeId) -> &mut NodeId {
        match holder {
            NO_NODE => self.texts.first_holder(text),
            _ => &mut self.node_mut(holder).next_holder,
        }
    }
}
