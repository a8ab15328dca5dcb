//! Writes a graph so that cellsh can load it again.

use std::io::Write;

use itertools::Itertools;

use super::rows::field;
use crate::base::{Notes, Result, progress};
use crate::formats::formula_guard::FormulaGuard;
use crate::route::{Edge, Graph, Node, Nodes};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Contest,
    Dimacs,
    List {
        separator: char,
        allows_formulas: bool,
    },
}

impl Target {
    pub(crate) fn for_extension(extension: &str, allows_formulas: bool) -> Self {
        let separator = match extension {
            "csv" => ',',
            "tsv" => '\t',
            "gr" => return Self::Dimacs,
            _ => return Self::Contest,
        };
        Self::List {
            separator,
            allows_formulas,
        }
    }
}

/// Adds notes on anything that the chosen form cannot hold.
pub(crate) fn write(
    graph: &Graph,
    target: Target,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<()> {
    if graph.is_directed() && target != Target::Dimacs {
        notes.push(
            "only a .gr file records that edges go one way; load this file with --directed".into(),
        );
    }

    let keeps_names = matches!(
        (target, graph.nodes()),
        (Target::List { .. }, _)
            | (Target::Contest, Nodes::Numbered { .. })
            | (Target::Dimacs, Nodes::Numbered { first: 1, .. })
    );
    if !keeps_names {
        notes.push("numbered the nodes from 1, in order; .csv and .tsv keep their names".into());
    }

    match target {
        Target::Contest => write_contest(graph, out),
        Target::Dimacs => write_dimacs(graph, out),
        Target::List {
            separator,
            allows_formulas,
        } => {
            let mut guard = FormulaGuard::new(allows_formulas);
            let names = graph
                .nodes()
                .all()
                .map(|node| field(&guard.guarded(&graph.nodes().name(node))));
            let names: Vec<String> = names.collect();

            guard.finish(notes);
            write_list(graph, &names, separator, out)
        }
    }
}

fn write_contest(graph: &Graph, out: &mut dyn Write) -> Result<()> {
    let mut edges = graph.canonical_edges();
    let counts_from_zero = matches!(graph.nodes(), Nodes::Numbered { first: 0, .. });
    let first = if counts_from_zero { 0 } else { 1 };

    // A reader only counts the nodes from 0 if node 0 occurs. If node 0 has no edge, a loop names
    // it.
    if counts_from_zero {
        let loops = loops_at_lone_nodes(graph).into_iter();
        edges.extend(loops.filter(|edge| edge.from == 0));
    }

    writeln!(out, "{} {}", graph.nodes().len(), edges.len())?;
    write_numbered(graph, &edges, "", first, out)
}

fn write_dimacs(graph: &Graph, out: &mut dyn Write) -> Result<()> {
    let mut arcs = graph.canonical_edges();
    if !graph.is_directed() {
        arcs = arcs
            .into_iter()
            .flat_map(|edge| [edge, edge.reversed()])
            .collect();
    }

    writeln!(out, "p sp {} {}", graph.nodes().len(), arcs.len())?;
    write_numbered(graph, &arcs, "a ", 1, out)
}

fn write_numbered(
    graph: &Graph,
    edges: &[Edge],
    start: &str,
    first: Node,
    out: &mut dyn Write,
) -> Result<()> {
    for (done, edge) in edges.iter().enumerate() {
        progress::report(done, edges.len())?;

        let weight = graph.decimal(edge.weight);
        writeln!(
            out,
            "{start}{} {} {weight}",
            edge.from + first,
            edge.to + first
        )?;
    }
    Ok(())
}

fn write_list(graph: &Graph, names: &[String], separator: char, out: &mut dyn Write) -> Result<()> {
    let mut edges = graph.canonical_edges();
    edges.extend(loops_at_lone_nodes(graph));

    writeln!(out, "from{separator}to{separator}weight")?;
    for (done, edge) in edges.iter().enumerate() {
        progress::report(done, edges.len())?;

        let from = &names[edge.from as usize];
        let to = &names[edge.to as usize];
        writeln!(
            out,
            "{from}{separator}{to}{separator}{}",
            graph.decimal(edge.weight)
        )?;
    }
    Ok(())
}

/// Returns a loop for each node that has no edge. A loop changes no route, but it names its node.
fn loops_at_lone_nodes(graph: &Graph) -> Vec<Edge> {
    let mut has_edge = vec![false; graph.nodes().len()];
    for edge in graph.edges() {
        has_edge[edge.from as usize] = true;
        has_edge[edge.to as usize] = true;
    }

    let lone = has_edge.into_iter().positions(|has_edge| !has_edge);
    lone.map(|node| Edge {
        from: node as Node,
        to: node as Node,
        weight: 0,
    })
    .collect()
}
