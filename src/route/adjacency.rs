//! Each node's arcs, side by side in flat arrays.

use std::ops::Range;

use super::Node;

pub(super) struct Adjacency<K> {
    starts: Vec<u32>,
    neighbours: Vec<Node>,
    keys: Vec<K>,
}

impl<K: Copy + Default> Adjacency<K> {
    pub(super) fn new(
        nodes: usize,
        arcs: impl Iterator<Item = ((Node, Node), K)> + Clone,
        both_ways: bool,
    ) -> Self {
        // A counting sort: each entry begins as its node's end and counts down to its start.
        let mut starts = vec![0_u32; nodes + 1];
        for ((from, to), _) in arcs.clone() {
            starts[from as usize] += 1;
            starts[to as usize] += u32::from(both_ways);
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let (mut neighbours, mut keys) =
            (vec![0; total as usize], vec![K::default(); total as usize]);
        let mut place = |from: Node, to, key| {
            let start = &mut starts[from as usize];
            *start -= 1;
            (neighbours[*start as usize], keys[*start as usize]) = (to, key);
        };
        for ((from, to), key) in arcs {
            place(from, to, key);
            if both_ways {
                place(to, from, key);
            }
        }
        Self {
            starts,
            neighbours,
            keys,
        }
    }

    /// The same arcs with keys of another type, if all of them fit.
    pub(super) fn narrowed<N>(&self, narrow: impl Fn(K) -> Option<N>) -> Option<Adjacency<N>> {
        let keys = self
            .keys
            .iter()
            .map(|&key| narrow(key))
            .collect::<Option<_>>()?;
        Some(Adjacency {
            starts: self.starts.clone(),
            neighbours: self.neighbours.clone(),
            keys,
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

    #[inline(always)]
    pub(super) fn arcs(&self, node: Node) -> impl Iterator<Item = (Node, K)> {
        self.neighbours(node)
            .iter()
            .copied()
            .zip(self.keys[self.span(node)].iter().copied())
    }

    /// All nodes, each search going breadth first from the first node not yet met.
    pub(super) fn breadth_first(&self) -> Vec<Node> {
        let mut met = vec![false; self.node_count()];
        let mut is_new = |node: &Node| !std::mem::replace(&mut met[*node as usize], true);
        let (mut order, mut expanded) = (Vec::new(), 0);
        for start in 0..self.node_count() as Node {
            order.extend(Some(start).filter(&mut is_new));
            while let Some(&node) = order.get(expanded) {
                order.extend(self.neighbours(node).iter().copied().filter(&mut is_new));
                expanded += 1;
            }
        }
        order
    }

    #[inline(always)]
    fn span(&self, node: Node) -> Range<usize> {
        self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize
    }
}
