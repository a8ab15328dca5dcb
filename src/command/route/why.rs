//! `:route --why`, which shows what each possible first hop would cost.

use super::find_node;
use crate::base::Result;
use crate::base::phrase::counted;
use crate::command::{Args, Reply, Rows};
use crate::route::{Graph, Node, Tree};

pub(in crate::command) fn explain(graph: &Graph, ends: &mut Args) -> Result<Reply> {
    let source = find_node(graph, ends.word("two nodes")?)?;
    let target_name = ends.word("a second node")?;
    let target = find_node(graph, target_name)?;
    ends.end()?;
    if source == target {
        return Err(target_name.error("the two nodes are the same, so there is no hop"));
    }

    let tree = graph.tree_to(target)?;
    let right_hops = graph.right_hops(source, &tree);

    // The cheapest hop comes first. Hops from which the target cannot be reached come last.
    let mut neighbours = graph.neighbours(source);
    neighbours.sort_by_key(|&(hop, edge)| match tree.distance(hop) {
        Some(onward) => (edge + onward, tree.hop(source) != Some(hop)),
        None => (u128::MAX, true),
    });

    let mut rows = Vec::new();
    for (hop, edge) in neighbours {
        let name = graph.nodes().name(hop).into_owned();
        let Some(onward) = tree.distance(hop) else {
            rows.push([
                name,
                graph.decimal(edge).to_string(),
                "leads nowhere".to_owned(),
            ]);
            continue;
        };

        let [total, edge_text, onward_text] =
            [edge + onward, edge, onward].map(|weight| graph.decimal(weight));
        let verdict = if right_hops.contains(&hop) {
            tie_verdict(&tree, source, hop)
        } else if tree.distance(source) == Some(edge + onward) {
            "only leads back".to_owned()
        } else {
            String::new()
        };
        rows.push([
            name,
            format!("{edge_text} + {onward_text} = {total}"),
            verdict,
        ]);
    }
    Ok(Reply::table(Rows::new(
        ["Hop", "Edge + onward", "Verdict"],
        rows,
    )))
}

/// Explains why a hop that starts a shortest path was or was not chosen.
fn tie_verdict(tree: &Tree, source: Node, hop: Node) -> String {
    let fewest_edges = tree.path(source).count() - 1;
    let edges = tree.path(hop).count();

    if tree.hop(source) == Some(hop) {
        format!("winner, with {}", counted(edges, "edge"))
    } else if edges > fewest_edges {
        format!("tie, but with {}", counted(edges, "edge"))
    } else {
        "tie, but a later node".to_owned()
    }
}
