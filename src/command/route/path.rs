//! `:path`, which shows one shortest path.

use std::sync::{Arc, Weak};

use itertools::Itertools;

use super::{NODE, find_node};
use crate::base::Result;
use crate::base::phrase::counted;
use crate::command::{Args, Command, Context, Reply, Rows};
use crate::route::{Graph, Node, PathParts, Tree};

pub(in crate::command) const PATH: Command = Command {
    name: ":path",
    forms: &[&[NODE.called("FROM"), NODE.called("TO")]],
    options: &[],
    summary: "show one shortest path in the graph",
    details: ":path prints the distance and the nodes on the path, or the word unreachable. It \
              also works for graphs that are too large for the whole table.",
    example: ":path Harbour \"Old Town\"",
    run: path,
};

/// The ends of a path are kept by name, because adding a node renumbers the others.
pub(in crate::command) struct LastPath {
    /// The graph as it was loaded. A path does not apply to a graph from another file.
    graph: Weak<Graph>,
    from: String,
    to: String,
}

/// Returns the shortest path between the ends of the last `:path`, in the graph as it is now.
pub(super) fn last_path(context: &Context) -> Result<PathParts> {
    let loaded = context.loaded_graph()?;
    let graph = &loaded.current;

    if let Some(last) = &context.last_path
        && last.graph.ptr_eq(&Arc::downgrade(&loaded.original))
        && let Some(from) = graph.nodes().find(&last.from)
        && let Some(to) = graph.nodes().find(&last.to)
    {
        let nodes = Vec::from_iter(graph.tree_to(to)?.path(from));
        return Ok(PathParts::new(graph, &nodes));
    }
    Ok(PathParts::default())
}

fn path(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let from_name = args.word("two nodes")?;
    let to_name = args.word("a second node")?;
    args.end()
        .map_err(|error| error.with_hint("put a name with spaces in quotes"))?;

    let graph = context.graph()?;
    let from = find_node(&graph, from_name)?;
    let tree = graph.tree_to(find_node(&graph, to_name)?)?;

    context.last_path = Some(LastPath {
        graph: Arc::downgrade(&context.loaded_graph()?.original),
        from: from_name.text.to_string(),
        to: to_name.text.to_string(),
    });

    let Some(distance) = tree.distance(from) else {
        return Ok(Reply::text("unreachable\n".to_owned()));
    };
    let distance = graph.decimal(distance);

    if context.mode.screen.is_none() {
        let mut stops = tree.path(from).map(|node| graph.nodes().escaped_name(node));
        return Ok(Reply::text(format!("{distance}\t{}\n", stops.join("\t"))));
    }

    let legs = legs(&graph, &tree, from);
    let total = format!("Distance {distance} in {}", counted(legs.len(), "leg"));
    Ok(Reply::table(
        Rows::new(["From", "To", "Weight", "So far"], legs).with_footer(total),
    ))
}

fn legs(graph: &Graph, tree: &Tree, from: Node) -> Vec<[String; 4]> {
    let total = tree.distance(from).unwrap_or(0);

    let mut legs = Vec::new();
    for (start, end) in tree.path(from).tuple_windows() {
        let left_before = tree.distance(start).unwrap_or(0);
        let left_after = tree.distance(end).unwrap_or(0);

        legs.push([
            graph.nodes().name(start).into_owned(),
            graph.nodes().name(end).into_owned(),
            graph.decimal(left_before - left_after).to_string(),
            graph.decimal(total - left_after).to_string(),
        ]);
    }
    legs
}
