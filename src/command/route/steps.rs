//! `:route --from NODE --steps`, which shows Dijkstra's method.

use std::sync::Arc;

use itertools::Itertools;

use crate::base::Result;
use crate::command::Rows;
use crate::route::{Graph, Improvement, Node, Nodes};

pub(super) fn rows(graph: Arc<Graph>, source: Node) -> Result<Rows> {
    // The hops follow the tie rule of the table, so that both always agree.
    let routes = graph.routes_from(source)?;

    let rows = graph.steps_from(source)?.into_iter().map(move |step| {
        let hop = match routes.to(step.node) {
            Some(route) => graph.nodes().name(route.hop).into_owned(),
            None => Nodes::DIAGONAL.to_owned(),
        };
        let mut improvements = step.improvements.iter().map(|one| describe(&graph, one));

        [
            graph.nodes().name(step.node).into_owned(),
            graph.decimal(step.distance).to_string(),
            hop,
            improvements.join(", "),
        ]
    });

    let headings = ["Settled", "Distance", "First hop", "Improved distances"];
    Ok(Rows::new(headings, rows).separated_by_tabs())
}

fn describe(graph: &Graph, improvement: &Improvement) -> String {
    let name = graph.nodes().name(improvement.node);
    let new = graph.decimal(improvement.new);

    match improvement.old {
        Some(old) => format!("{name}={new} (was {})", graph.decimal(old)),
        None => format!("{name}={new}"),
    }
}
