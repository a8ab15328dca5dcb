//! First hops towards a block of targets at once, one target in each lane of a vector.
//!
//! Nodes take the best of their neighbours' keys, in sweeps up and down a breadth-first order, until
//! nothing changes. The method gives up when a key may not fit its lanes or the sweeps go on too long.

use std::ops::{Add, Range};

use multiversion::multiversion;

use super::table::{Hop, NO_HOP};
use super::{Adjacency, Graph, Key, Node};

pub(super) const LANES: usize = 32;

/// About the point at which Dijkstra's method, once for each lane, would have been faster.
pub(super) const MOST_SWEEPS: usize = 400;

pub(super) trait Lane:
    Copy + Default + Ord + Add<Output = Self> + From<Hop> + Into<Key> + TryFrom<Key>
{
    /// Half the type's range, so that adding an arc's key never overflows.
    const UNREACHED: Self;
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

/// One node's keys, kept within whole cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Keys<L>([L; LANES]);

impl<'a, L: Lane> Relaxation<'a, L> {
    pub(super) fn new(graph: &'a Graph) -> Option<Self> {
        let outgoing = graph
            .outgoing()
            .narrowed(|key| L::try_from(key).ok().filter(|&key| key < L::UNREACHED))?;
        let heaviest_arc = outgoing.keys().iter().copied().max().unwrap_or_default();
        Some(Self {
            order: outgoing.breadth_first(),
            outgoing,
            incoming: graph.incoming(),
            heaviest_arc,
        })
    }

    /// Fills in every node's hops to `targets`, or returns false.
    pub(super) fn solve(
        &self,
        targets: Range<Node>,
        most_sweeps: usize,
        hops: &mut [[Hop; LANES]],
    ) -> bool {
        let mut keys = vec![Keys([L::UNREACHED; LANES]); hops.len()];
        let mut stale = vec![false; hops.len()];
        for (lane, target) in targets.enumerate() {
            keys[target as usize].0[lane] = L::default();
            self.incoming
                .neighbours(target)
                .iter()
                .for_each(|&node| stale[node as usize] = true);
        }
        let settled =
            (0..most_sweeps).any(|turn| !sweep(self, turn % 2 == 1, &mut keys, &mut stale));
        settled && pick_hops(self, &keys, hops)
    }
}

/// Updates each stale node, and says whether any improved.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn sweep<L: Lane>(
    graph: &Relaxation<'_, L>,
    backwards: bool,
    keys: &mut [Keys<L>],
    stale: &mut [bool],
) -> bool {
    let mut improved = false;
    for step in 0..graph.order.len() {
        let node = graph.order[if backwards {
            graph.order.len() - 1 - step
        } else {
            step
        }];
        if !std::mem::take(&mut stale[node as usize]) {
            continue;
        }
        let mut best = keys[node as usize].0;
        for (neighbour, arc) in graph.outgoing.arcs(node) {
            let theirs = &keys[neighbour as usize].0;
            for lane in 0..LANES {
                best[lane] = best[lane].min(theirs[lane] + arc);
            }
        }
        let known = &mut keys[node as usize].0;
        if (0..LANES).fold(false, |differs, lane| differs | (best[lane] != known[lane])) {
            *known = best;
            improved = true;
            graph
                .incoming
                .neighbours(node)
                .iter()
                .for_each(|&other| stale[other as usize] = true);
        }
    }
    improved
}

/// Takes the smallest neighbour that lies on a best path. Returns false if a key came so close to
/// `UNREACHED` that a longer path may have been mistaken for none.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn pick_hops<L: Lane>(
    graph: &Relaxation<'_, L>,
    keys: &[Keys<L>],
    hops: &mut [[Hop; LANES]],
) -> bool {
    let mut near_overflow = false;
    for (node, (Keys(ours), hops)) in (0..).zip(keys.iter().zip(hops)) {
        let mut best = [L::from(NO_HOP); LANES];
        for (neighbour, arc) in graph.outgoing.arcs(node) {
            let (theirs, hop) = (&keys[neighbour as usize].0, L::from(neighbour as Hop));
            for lane in 0..LANES {
                best[lane] = best[lane].min(if theirs[lane] + arc == ours[lane] {
                    hop
                } else {
                    L::from(NO_HOP)
                });
            }
        }
        for lane in 0..LANES {
            hops[lane] = best[lane].into() as Hop;
            near_overflow |=
                (ours[lane] < L::UNREACHED) & (ours[lane] + graph.heaviest_arc >= L::UNREACHED);
        }
    }
    !near_overflow
}
