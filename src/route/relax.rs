//! Finds the first hops towards a block of targets at once, with one target in each lane of a
//! vector.
//!
//! Each node takes the best of its neighbours' keys. The nodes are swept forwards and backwards in
//! breadth-first order until nothing changes. The method gives up if a key may not fit its lane, or
//! if the sweeps go on for too long. The loops over lanes have no branches, so that they become
//! vector instructions.

use std::mem;
use std::ops::{Add, Range};

use multiversion::multiversion;

use super::adjacency::Adjacency;
use super::hop_table::{Block, Hop, LANES, NO_HOP, blank_block};
use super::{Graph, Key, Node};

pub(super) trait Lane:
    Copy + Default + Ord + Add<Output = Self> + From<Hop> + Into<Key> + TryFrom<Key>
{
    /// This is half the type's range, so that adding an arc's key never overflows.
    const UNREACHED: Self;

    fn narrowed(key: Key) -> Option<Self> {
        match Self::try_from(key) {
            Ok(key) if key < Self::UNREACHED => Some(key),
            _ => None,
        }
    }
}

impl Lane for u32 {
    const UNREACHED: Self = Self::MAX / 2;
}

impl Lane for u64 {
    const UNREACHED: Self = Self::MAX / 2;
}

pub(super) struct Relaxation<'a, L> {
    outgoing: Adjacency<L>,
    incoming: &'a Adjacency<Key>,
    order: Vec<Node>,
    heaviest_arc: L,
}

/// Holds one node's keys, aligned to whole cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Keys<L> {
    lanes: [L; LANES],
}

impl<'a, L: Lane> Relaxation<'a, L> {
    /// Returns `None` if an arc does not fit the lanes.
    pub(super) fn new(graph: &'a Graph) -> Option<Self> {
        let outgoing = graph.outgoing().narrowed(L::narrowed)?;

        Some(Self {
            order: outgoing.breadth_first(),
            heaviest_arc: outgoing.keys().iter().copied().max().unwrap_or_default(),
            outgoing,
            incoming: graph.incoming(),
        })
    }

    /// Returns every node's hops to `targets`, or `None` if the method gives up.
    pub(super) fn solve(&self, targets: Range<Node>, most_sweeps: usize) -> Option<Block> {
        let unreached = Keys {
            lanes: [L::UNREACHED; LANES],
        };
        let mut keys = vec![unreached; self.order.len()];
        // A node is stale if one of its neighbours has improved since the node was last updated.
        let mut stale = vec![false; self.order.len()];

        for (lane, target) in targets.enumerate() {
            keys[target as usize].lanes[lane] = L::default();
            self.mark_predecessors(target, &mut stale);
        }

        for turn in 0..most_sweeps {
            let backwards = turn % 2 == 1;
            let improved = sweep(self, backwards, &mut keys, &mut stale);
            if !improved {
                return pick_hops(self, &keys);
            }
        }
        None
    }

    #[inline(always)]
    fn mark_predecessors(&self, node: Node, stale: &mut [bool]) {
        for &predecessor in self.incoming.neighbours(node) {
            stale[predecessor as usize] = true;
        }
    }
}

/// Updates each stale node, and returns whether any node improved.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn sweep<L: Lane>(
    graph: &Relaxation<'_, L>,
    backwards: bool,
    keys: &mut [Keys<L>],
    stale: &mut [bool],
) -> bool {
    let node_count = graph.order.len();
    let mut improved = false;

    for step in 0..node_count {
        let position = if backwards {
            node_count - 1 - step
        } else {
            step
        };
        let node = graph.order[position];
        if !mem::take(&mut stale[node as usize]) {
            continue;
        }

        let mut best = keys[node as usize].lanes;
        for (neighbour, arc) in graph.outgoing.arcs(node) {
            let theirs = &keys[neighbour as usize].lanes;
            for lane in 0..LANES {
                best[lane] = best[lane].min(theirs[lane] + arc);
            }
        }

        let known = &mut keys[node as usize].lanes;
        let mut differs = false;
        for lane in 0..LANES {
            differs |= best[lane] != known[lane];
        }

        if differs {
            *known = best;
            improved = true;
            graph.mark_predecessors(node, stale);
        }
    }
    improved
}

/// Gives each node the smallest neighbour that lies on a best path. Gives up if a key came so close
/// to `UNREACHED` that a longer path may have been mistaken for no path.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn pick_hops<L: Lane>(graph: &Relaxation<'_, L>, keys: &[Keys<L>]) -> Option<Block> {
    let no_hop = L::from(NO_HOP);
    let mut block = blank_block(keys.len());
    let mut near_overflow = false;

    for (node, hops) in block.iter_mut().enumerate() {
        let ours = &keys[node].lanes;

        let mut best = [no_hop; LANES];
        for (neighbour, arc) in graph.outgoing.arcs(node as Node) {
            let theirs = &keys[neighbour as usize].lanes;
            let hop = L::from(neighbour as Hop);
            for lane in 0..LANES {
                let is_on_best_path = theirs[lane] + arc == ours[lane];
                best[lane] = best[lane].min(if is_on_best_path { hop } else { no_hop });
            }
        }

        for lane in 0..LANES {
            hops[lane] = best[lane].into() as Hop;

            let is_reached = ours[lane] < L::UNREACHED;
            near_overflow |= is_reached & (ours[lane] + graph.heaviest_arc >= L::UNREACHED);
        }
    }

    if near_overflow { None } else { Some(block) }
}
