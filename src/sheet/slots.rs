//! A sparse array from a cell's place in reading order to its node.

use super::{NO_NODE, NodeId};

const PAGE: usize = 32;

pub(super) struct Slots {
    /// For each stretch of [`PAGE`] cells, its page. Page 0 stays blank and stands for all unused ones.
    directory: Vec<u32>,
    pages: Vec<[NodeId; PAGE]>,
}

impl Slots {
    pub(super) fn new() -> Self {
        Self {
            directory: Vec::new(),
            pages: vec![[NO_NODE; PAGE]],
        }
    }

    #[inline]
    pub(super) fn get(&self, place: usize) -> NodeId {
        let page = self.directory.get(place / PAGE).copied().unwrap_or(0);
        self.pages[page as usize][place % PAGE]
    }

    pub(super) fn set(&mut self, place: usize, node: NodeId) {
        if self.directory.len() <= place / PAGE {
            self.directory.resize(place / PAGE + 1, 0);
        }
        let page = &mut self.directory[place / PAGE];
        if *page == 0 {
            *page = self.pages.len() as u32;
            self.pages.push([NO_NODE; PAGE]);
        }
        self.pages[*page as usize][place % PAGE] = node;
    }

    /// All nodes, in reading order.
    pub(super) fn nodes(&self) -> impl Iterator<Item = NodeId> {
        let used = self.directory.iter().filter(|&&page| page != 0);
        used.flat_map(|&page| &self.pages[page as usize])
            .copied()
            .filter(|&node| node != NO_NODE)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.directory) + size_of_val(&*self.pages)
    }
}
