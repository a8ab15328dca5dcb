//! Finds how the routes of a graph differ from those of an earlier state of that graph.

use std::sync::Arc;

use foldhash::HashMap;

use super::hop_table::HopChanges;
use super::{Graph, HopTable, Node, Route};
use crate::base::Result;

/// Edits may have added nodes, but never remove any. Nodes are numbered as in the new graph.
pub(crate) struct Comparison {
    pub(crate) old: Arc<Graph>,
    pub(crate) new: Arc<Graph>,
    /// Holds each node's number in the old graph. The next field holds each old node's present
    /// number.
    old_node: Vec<Option<Node>>,
    new_node: Vec<Option<Node>>,
}

/// Each route uses the node numbers and the unit of its own graph.
pub(crate) struct RouteChange {
    pub(crate) source: Node,
    pub(crate) target: Node,
    pub(crate) old: Option<Route>,
    pub(crate) new: Option<Route>,
}

impl Comparison {
    pub(crate) fn new(old: Arc<Graph>, new: Arc<Graph>) -> Self {
        Self {
            old_node: counterparts(&new, &old),
            new_node: counterparts(&old, &new),
            old,
            new,
        }
    }

    /// Returns the targets whose hop or distance differs, in order.
    pub(crate) fn changes_from(&self, source: Node) -> Result<Vec<RouteChange>> {
        let new_routes = self.new.routes_from(source)?;
        let old_routes = match self.old_node[source as usize] {
            Some(source) => Some(self.old.routes_from(source)?),
            None => None,
        };

        let mut changes = Vec::new();
        for (target, old_target) in self.new.nodes().all().zip(&self.old_node) {
            let old = match (&old_routes, old_target) {
                (Some(routes), Some(target)) => routes.to(*target),
                _ => None,
            };
            let new = new_routes.to(target);

            if !self.is_same(old, new) {
                changes.push(RouteChange {
                    source,
                    target,
                    old,
                    new,
                });
            }
        }
        Ok(changes)
    }

    /// Compares the two graphs' whole tables.
    pub(crate) fn count_hops(&self) -> Result<HopChanges> {
        let old = self.old.kept_hop_table()?;
        let new = self.new.kept_hop_table()?;

        if self.old.nodes() == self.new.nodes() {
            return Ok(old.changes_to(new));
        }
        Ok(self.renumbered(old).changes_to(new))
    }

    /// Converts the old graph's table to the node numbers of the new graph.
    fn renumbered(&self, old: &HopTable) -> HopTable {
        let mut table = HopTable::blank(self.new.nodes().len());
        let kept = (0..)
            .zip(&self.new_node)
            .filter_map(|(old, new)| Some((old, (*new)?)));

        for (old_source, source) in kept.clone() {
            for (old_target, target) in kept.clone() {
                if let Some(hop) = old.get(old_source, old_target)
                    && let Some(hop) = self.new_node[hop as usize]
                {
                    table.set(source, target, hop);
                }
            }
        }
        table
    }

    fn is_same(&self, old: Option<Route>, new: Option<Route>) -> bool {
        match (old, new) {
            (Some(old), Some(new)) => {
                self.new_node[old.hop as usize] == Some(new.hop)
                    && self.old.decimal(old.distance) == self.new.decimal(new.distance)
            }
            (None, None) => true,
            _ => false,
        }
    }
}

/// Returns, for each node of one graph, the node with the same name in the other graph.
fn counterparts(graph: &Graph, other: &Graph) -> Vec<Option<Node>> {
    if !graph.nodes().are_named() {
        return graph.nodes().all().map(Some).collect();
    }

    let node_named: HashMap<&String, Node> = other.nodes().names().iter().zip(0..).collect();
    let names = graph.nodes().names().iter();
    names.map(|name| node_named.get(name).copied()).collect()
}
