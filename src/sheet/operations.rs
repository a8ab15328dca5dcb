//! UPDATE, MERGE and UNMERGE on single cells. An operation that changes nothing logs nothing.

use std::hint::select_unpredictable;

use super::edit::{Holders, Log};
use super::texts::{HolderList, NO_TEXT, TextId};
use super::{Cell, Links, NO_NODE, NodeId, Sheet, Text, Typed, Unlogged, Value};

impl Sheet {
    /// Gives the cell's group a text; the empty text clears it.
    #[inline]
    pub(crate) fn set(&mut self, cell: Cell, text: &str, log: &mut impl Log) {
        let text = self.texts.intern(text);
        self.set_interned(cell, text, log);
    }

    #[inline]
    pub(super) fn set_interned(&mut self, cell: Cell, text: TextId, log: &mut impl Log) {
        let node = if text == NO_TEXT {
            self.node_at(cell)
        } else {
            self.touch(cell)
        };
        self.hold(self.root(node), text, None, log);
    }

    /// Gives the node's group a value while the sheet is being built.
    pub(super) fn put(&mut self, node: NodeId, value: Value) {
        let text = self.texts.intern(value.text);
        self.hold(self.root(node), text, value.typed, &mut Unlogged);
    }

    /// Gives every group that shows `old` the text `new`. Returns their count and a cell of one.
    #[inline]
    pub(crate) fn replace(
        &mut self,
        old: &str,
        new: &str,
        log: &mut impl Log,
    ) -> (usize, Option<Cell>) {
        let Some(old) = self.texts.find(old) else {
            return (0, None);
        };
        let HolderList { first, count } = *self.texts.holders(old);
        if new.is_empty() {
            self.for_each_holder(first, |sheet, holder| {
                sheet.hold(holder, NO_TEXT, None, log)
            });
        } else {
            if !self.types.is_empty() {
                self.for_each_holder(first, |sheet, holder| sheet.hold(holder, old, None, log));
            }
            // The shorter list joins the longer, which is renamed if it had the wrong text.
            match self.texts.find(new) {
                Some(known) if known == old => {}
                Some(known) if self.texts.holders(known).count >= count => {
                    self.move_holders(old, known, log)
                }
                known => {
                    if let Some(known) = known {
                        self.move_holders(known, old, log);
                    }
                    log.record(|| self.rename(first, new.into()));
                }
            }
        }
        (count as usize, Some(self.node(first).cell))
    }

    #[inline]
    fn move_holders(&mut self, from: TextId, to: TextId, log: &mut impl Log) {
        let first = self.texts.holders(from).first;
        log.record(|| {
            self.retext(
                Holders {
                    first,
                    last: NO_NODE,
                    after: NO_NODE,
                },
                to,
            )
        });
    }

    /// `action` may take the holder off its list.
    #[inline]
    fn for_each_holder(&mut self, mut holder: NodeId, mut action: impl FnMut(&mut Self, NodeId)) {
        while holder != NO_NODE {
            let next = self.node(holder).next_holder;
            action(self, holder);
            holder = next;
        }
    }

    /// Joins two groups. The first's value wins; returns the second's text if that is lost.
    #[inline]
    pub(crate) fn merge(&mut self, first: Cell, second: Cell, log: &mut impl Log) -> Option<Text> {
        let (first, second) = (self.touch(first), self.touch(second));
        let (first, second) = (self.root(first), self.root(second));
        if first == second {
            return None;
        }
        let (winner, loser) = select_unpredictable(
            self.node(first).text == NO_TEXT,
            (second, first),
            (first, second),
        );
        let lost = self.node(loser).text;
        let discarded = self
            .texts
            .get(lost)
            .filter(|_| lost != self.node(winner).text)
            .cloned();

        let winner_is_root = self.node(winner).links.members >= self.node(loser).links.members;
        let (root, child) = select_unpredictable(winner_is_root, (winner, loser), (loser, winner));
        self.copy_value(winner, root, log);
        self.hold(child, NO_TEXT, None, log);

        // Swapping one successor of each ring makes a single ring of both.
        let (above, below) = (self.node(root).links, self.node(child).links);
        let members = above.members + below.members;
        log.record(|| {
            self.relink(
                root,
                Links {
                    parent: root,
                    members,
                    next_member: below.next_member,
                },
            )
        });
        log.record(|| {
            self.relink(
                child,
                Links {
                    parent: root,
                    next_member: above.next_member,
                    ..below
                },
            )
        });
        discarded
    }

    /// Makes every member of the cell's group a single empty cell; this one keeps the value.
    #[inline]
    pub(crate) fn unmerge(&mut self, cell: Cell, log: &mut impl Log) {
        let node = self.node_at(cell);
        let root = self.root(node);
        self.dissolve(root, log, |_, _, _| {});
        if node != root {
            self.copy_value(root, node, log);
            self.hold(root, NO_TEXT, None, log);
        }
    }

    /// Parts the members of a merged group, calling `each` for every one. The value stays at `root`.
    #[inline]
    pub(super) fn dissolve<L: Log>(
        &mut self,
        root: NodeId,
        log: &mut L,
        mut each: impl FnMut(&mut Self, NodeId, &mut L),
    ) {
        let mut member = root;
        while self.node(member).links.next_member != member {
            let next = self.node(member).links.next_member;
            log.record(|| self.relink(member, Links::alone(member)));
            each(self, member, log);
            member = next;
        }
    }

    #[inline(always)]
    pub(super) fn copy_value(&mut self, from: NodeId, to: NodeId, log: &mut impl Log) {
        self.hold(to, self.node(from).text, self.typed(from).cloned(), log);
    }

    #[inline(always)]
    pub(super) fn hold(
        &mut self,
        node: NodeId,
        text: TextId,
        typed: Option<Typed>,
        log: &mut impl Log,
    ) {
        if self.node(node).text != text {
            log.record(
                #[inline(always)]
                || {
                    self.retext(
                        Holders {
                            first: node,
                            last: node,
                            after: NO_NODE,
                        },
                        text,
                    )
                },
            );
        }
        if self.typed(node) != typed.as_ref() {
            log.record(|| self.retype(node, typed));
        }
    }
}
