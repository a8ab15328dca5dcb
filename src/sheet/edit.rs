//! The primitive edits. Applying one returns its inverse, so one function does, undoes and redoes.

use std::collections::TryReserveError;
use std::mem;

use super::texts::{NO_TEXT, TextId};
use super::{Cell, Links, NO_NODE, NodeId, Sheet, Text, Typed};

/// Valid only on the sheet that returned it, in the state in which it did.
#[derive(Debug)]
pub(crate) enum Edit {
    Links {
        node: NodeId,
        links: Links,
    },
    Text {
        holders: Holders,
        text: Option<Text>,
    },
    /// Changes the text of all holders of this node's text at once.
    Rename {
        node: NodeId,
        text: Text,
    },
    Type {
        node: NodeId,
        typed: Option<Typed>,
    },
}

/// A stretch of one text's list of holders, and where it goes in another's.
/// Undoing puts it back in its old place, so that earlier stretches are whole again.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Holders {
    pub(super) first: NodeId,
    /// [`NO_NODE`] for the end of the list.
    pub(super) last: NodeId,
    pub(super) after: NodeId,
}

/// Receives the inverse of each edit that an operation makes.
pub(crate) trait Log {
    /// Makes the edit. It is a closure so that its inverse can be built where it is kept.
    fn record(&mut self, edit: impl FnOnce() -> Edit);

    /// Makes room for so many more edits, if the memory can be had.
    fn try_reserve(&mut self, _edits: usize) -> Result<(), TryReserveError> {
        Ok(())
    }
}

/// For sheets that are still being built.
pub(crate) struct Unlogged;

impl Log for Unlogged {
    #[inline(always)]
    fn record(&mut self, edit: impl FnOnce() -> Edit) {
        edit();
    }
}

impl Edit {
    /// Roughly the memory that this edit may be the last to keep alive; 0 only if it owns none.
    #[inline(always)]
    pub(crate) fn heap_bytes(&self) -> usize {
        match self {
            Self::Text {
                text: Some(text), ..
            }
            | Self::Rename { text, .. }
                if text.is_heap_allocated() =>
            {
                text.len()
            }
            // A share in a number format.
            Self::Type { typed: Some(_), .. } => 1,
            _ => 0,
        }
    }
}

impl Sheet {
    pub(crate) fn apply(&mut self, edit: Edit) -> Edit {
        match edit {
            Edit::Links { node, links } => self.relink(node, links),
            Edit::Type { node, typed } => self.retype(node, typed),
            Edit::Rename { node, text } => self.rename(node, text),
            Edit::Text { holders, text } => {
                let text = text.map_or(NO_TEXT, |text| self.texts.intern(text));
                self.retext(holders, text)
            }
        }
    }

    /// One of the cells that an edit concerns.
    pub(crate) fn cell_of(&self, edit: &Edit) -> Cell {
        let (Edit::Links { node, .. }
        | Edit::Rename { node, .. }
        | Edit::Type { node, .. }
        | Edit::Text {
            holders: Holders { first: node, .. },
            ..
        }) = edit;
        self.node(*node).cell
    }

    #[inline]
    pub(super) fn relink(&mut self, node: NodeId, links: Links) -> Edit {
        Edit::Links {
            node,
            links: mem::replace(&mut self.node_mut(node).links, links),
        }
    }

    #[inline(always)]
    pub(super) fn rename(&mut self, node: NodeId, text: Text) -> Edit {
        Edit::Rename {
            node,
            text: self.texts.rename(self.node(node).text, text),
        }
    }

    pub(super) fn retype(&mut self, node: NodeId, typed: Option<Typed>) -> Edit {
        if self.types.len() <= node as usize {
            self.types.resize(node as usize + 1, None);
        }
        Edit::Type {
            node,
            typed: mem::replace(&mut self.types[node as usize], typed),
        }
    }

    /// Moves holders to the list of another text.
    #[inline(always)]
    pub(super) fn retext(
        &mut self,
        Holders {
            first,
            last: end,
            after,
        }: Holders,
        text: TextId,
    ) -> Edit {
        let (old_text, old_after) = (self.node(first).text, self.node(first).previous_holder);
        let (mut last, mut count) = (first, 1);
        self.node_mut(first).text = text;
        while last != end && self.node(last).next_holder != NO_NODE {
            (last, count) = (self.node(last).next_holder, count + 1);
            self.node_mut(last).text = text;
        }
        if old_text != NO_TEXT {
            let beyond = self.node(last).next_holder;
            *self.holder_after(old_text, old_after) = beyond;
            self.node_mut(beyond).previous_holder = old_after;
            self.texts.holders(old_text).count -= count;
        }
        if text != NO_TEXT {
            let beyond = mem::replace(self.holder_after(text, after), first);
            self.node_mut(first).previous_holder = after;
            self.node_mut(last).next_holder = beyond;
            self.node_mut(beyond).previous_holder = last;
            self.texts.holders(text).count += count;
        }
        Edit::Text {
            holders: Holders {
                first,
                last,
                after: old_after,
            },
            text: self.texts.release(old_text),
        }
    }

    #[inline]
    fn holder_after(&mut self, text: TextId, holder: NodeId) -> &mut NodeId {
        match holder {
            NO_NODE => &mut self.texts.holders(text).first,
            _ => &mut self.node_mut(holder).next_holder,
        }
    }
}
