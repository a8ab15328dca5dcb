//! Stores each node's arcs side by side in flat arrays. An arc is an edge in one direction.

use std::ops::Range;

use super::{Edge, Node};

pub(super) struct Adjacency<K> {
    /// Holds where each node's arcs start in the other two arrays. The last entry is where they all
    /// end.
    starts: Vec<u32>,
    neighbours: Vec<Node>,
    keys: Vec<K>,
}

impl<K: Copy + Default> Adjacency<K> {
    pub(super) fn new(
        nodes: usize,
        arcs: impl Iterator<Item = Edge<K>> + Clone,
        both_ways: bool,
    ) -> Self {
        // This is a counting sort. Each entry starts at the end of its node's arcs, and counts down
        // to their start.
        let mut starts = vec![0; nodes + 1];
        for arc in arcs.clone() {
            starts[arc.from as usize] += 1;
            starts[arc.to as usize] += u32::from(both_ways);
        }

        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }

        let mut adjacency = Self {
            starts,
            neighbours: vec![0; total as usize],
            keys: vec![K::default(); total as usize],
        };
        for arc in arcs {
            adjacency.place(arc);
            if both_ways {
                adjacency.place(arc.reversed());
            }
        }
        adjacency
    }

    fn place(&mut self, arc: Edge<K>) {
        let start = &mut self.starts[arc.from as usize];
        *start -= 1;

        self.neighbours[*start as usize] = arc.to;
        self.keys[*start as usize] = arc.weight;
    }

    /// Returns the same arcs with keys of a narrower type, if all the keys fit.
    pub(super) fn narrowed<N>(&self, narrow: impl Fn(K) -> Option<N>) -> Option<Adjacency<N>> {
        let keys: Option<Vec<N>> = self.keys.iter().copied().map(narrow).collect();

        Some(Adjacency {
            keys: keys?,
            starts: self.starts.clone(),
            neighbours: self.neighbours.clone(),
        })
    }

    pub(super) fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn keys(&self) -> &[K] {
        &self.keys
    }

    #[inline(always)]
    pub(super) fn neighbours(&self, node: Node) -> &[Node] {
        &self.neighbours[self.span(node)]
    }

    /// Returns each neighbour with the key of the arc to it.
    #[inline(always)]
    pub(super) fn arcs(&self, node: Node) -> impl Iterator<Item = (Node, K)> {
        let neighbours = self.neighbours(node).iter().copied();
        let keys = self.keys[self.span(node)].iter().copied();
        neighbours.zip(keys)
    }

    /// Returns all nodes in breadth-first order. Each search starts at the first node that has not
    /// been seen yet.
    pub(super) fn breadth_first(&self) -> Vec<Node> {
        let mut seen = vec![false; self.node_count()];
        // The nodes from `expanded` on are the queue.
        let mut order = Vec::new();
        let mut expanded = 0;

        for start in 0..self.node_count() {
            if seen[start] {
                continue;
            }
            seen[start] = true;
            order.push(start as Node);

            while let Some(&node) = order.get(expanded) {
                for &neighbour in self.neighbours(node) {
                    if !seen[neighbour as usize] {
                        seen[neighbour as usize] = true;
                        order.push(neighbour);
                    }
                }
                expanded += 1;
            }
        }
        order
    }

    #[inline(always)]
    fn span(&self, node: Node) -> Range<usize> {
        let start = self.starts[node as usize];
        let end = self.starts[node as usize + 1];
        start as usize..end as usize
    }
}
