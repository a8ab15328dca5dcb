//! Writes a graph in Graphviz's DOT language.

use std::io::Write;

use crate::base::{Result, progress, text};
use crate::route::{Graph, PathParts};

const HIGHLIGHT: &str = r##", color="#d9480f", penwidth=3"##;

/// Writes the graph, with `path` highlighted. Of parallel edges, only the lightest is written.
pub(crate) fn write_dot(graph: &Graph, path: &PathParts, out: &mut dyn Write) -> Result<()> {
    let (keyword, link) = if graph.is_directed() {
        ("digraph", "->")
    } else {
        ("graph", "--")
    };
    let look = |is_on_path: bool| if is_on_path { HIGHLIGHT } else { "" };
    writeln!(out, "{keyword} {{")?;

    // A node's name is only its label, because an identifier cannot hold every text.
    for node in graph.nodes().all() {
        let label = escaped(&graph.nodes().name(node));
        writeln!(
            out,
            "  n{node} [label=\"{label}\"{}];",
            look(path.has_node(node))
        )?;
    }

    let edges = graph.canonical_edges();
    for (done, edge) in edges.iter().enumerate() {
        progress::report(done, edges.len())?;

        let weight = graph.decimal(edge.weight);
        let look = look(path.has_edge(edge));
        writeln!(
            out,
            "  n{} {link} n{} [label=\"{weight}\"{look}];",
            edge.from, edge.to
        )?;
    }

    writeln!(out, "}}")?;
    Ok(())
}

/// Graphviz gives backslashes and HTML entities in a label a meaning, so both are escaped.
fn escaped(name: &str) -> String {
    text::one_line(name)
        .replace('\\', r"\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
}
