//! Holds the whole table of first hops, in the layout in which it is computed.

use super::Node;

/// A node's number, in a graph that is small enough for a whole table.
pub(super) type Hop = u16;
pub(super) const NO_HOP: Hop = Hop::MAX;

/// This many targets are solved at once, one in each lane of a vector.
pub(super) const LANES: usize = 32;

/// Holds every source's hops to [`LANES`] consecutive targets.
pub(super) type Block = Vec<[Hop; LANES]>;

pub(crate) struct HopTable {
    pub(super) blocks: Vec<Block>,
}

/// Counts ordered pairs of nodes.
#[derive(Default)]
pub(crate) struct HopChanges {
    /// Counts all pairs whose hop differs, including those that no longer have a path.
    pub(crate) changed: usize,
    pub(crate) cut_off: usize,
}

pub(super) fn blank_block(node_count: usize) -> Block {
    vec![[NO_HOP; LANES]; node_count]
}

impl HopTable {
    /// Returns a table without any hops. The count must be within the limit for a whole table.
    pub(crate) fn blank(node_count: usize) -> Self {
        Self {
            blocks: vec![blank_block(node_count); node_count.div_ceil(LANES)],
        }
    }

    /// Counts how another table for the same nodes differs from this one.
    pub(super) fn changes_to(&self, new: &Self) -> HopChanges {
        let mut counts = HopChanges::default();

        for (old, new) in self.blocks.iter().zip(&new.blocks) {
            for (&old, &new) in old.as_flattened().iter().zip(new.as_flattened()) {
                counts.changed += usize::from(old != new);
                counts.cut_off += usize::from(old != new && new == NO_HOP);
            }
        }
        counts
    }

    /// Returns `None` on the diagonal, and where there is no path.
    pub(crate) fn get(&self, source: Node, target: Node) -> Option<Node> {
        let block = &self.blocks[target as usize / LANES];

        match block[source as usize][target as usize % LANES] {
            NO_HOP => None,
            hop => Some(hop.into()),
        }
    }

    pub(crate) fn set(&mut self, source: Node, target: Node, hop: Node) {
        let block = &mut self.blocks[target as usize / LANES];
        block[source as usize][target as usize % LANES] = hop as Hop;
    }

    /// Returns a source's hops in the order of their targets. A missing hop is a number beyond
    /// every node.
    pub(crate) fn row(&self, source: Node) -> Vec<Hop> {
        let mut row = Vec::with_capacity(self.blocks.len() * LANES);
        for block in &self.blocks {
            row.extend_from_slice(&block[source as usize]);
        }

        // The last block may have unused lanes.
        let node_count = self.blocks[0].len();
        row.truncate(node_count);
        row
    }
}
