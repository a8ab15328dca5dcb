//! `:route` and `:path`: shortest paths in a graph.

use std::sync::Arc;

use super::words::Word;
use super::{Args, Command, Context, ENCODING, Opt, Reply};
use crate::base::Result;
use crate::base::phrase::{counted, excerpt};
use crate::formats::graph::{self, Format, Options};
use crate::render::RouteMatrix;
use crate::render::{Line, Screen};
use crate::route::Quantity;
use crate::route::{Graph, Node, Tree};
use crate::session::Change;
use crate::sheet::Cell;

const DISTANCES: Opt = Opt::new("--distances", "", "the distances instead of the hops");
const CHECK: Opt = Opt::new(
    "--check",
    "FILE",
    "judge a table of hops, however it breaks ties",
);
const INTO: Opt = Opt::new("--into", "NAME", "add the table as a sheet");
const QUIET: Opt = Opt::new("--quiet", "", "only load the graph, for :path");
const FORMAT: Opt = Opt::new(
    "--format",
    Format::NAMES,
    "the format, instead of recognising it",
);
const DIRECTED: Opt = Opt::new(
    "--directed",
    "",
    "edges go one way (the default for DIMACS)",
);
const UNDIRECTED: Opt = Opt::new("--undirected", "", "edges go both ways");
const HEADER: Opt = Opt::new("--header", "", "an edge list's first row is a header");
const NO_HEADER: Opt = Opt::new("--no-header", "", "an edge list's first row is an edge");
const FROM_COLUMN: Opt = Opt::new(
    "--from-column",
    "COLUMN",
    "where edges start, by name or number",
);
const TO_COLUMN: Opt = Opt::new("--to-column", "COLUMN", "where edges end");
const WEIGHT_COLUMN: Opt = Opt::new(
    "--weight-column",
    "COLUMN",
    "the weights; none makes them all 1",
);
const FOR_READING: [Opt; 8] = [
    FORMAT,
    DIRECTED,
    UNDIRECTED,
    HEADER,
    NO_HEADER,
    FROM_COLUMN,
    TO_COLUMN,
    WEIGHT_COLUMN,
];

pub(super) const COMMANDS: &[Command] = &[
    Command {
        name: ":route",
        forms: &["[FILE]"],
        options: &[
            DISTANCES,
            CHECK,
            INTO,
            QUIET,
            FORMAT,
            DIRECTED,
            UNDIRECTED,
            HEADER,
            NO_HEADER,
            FROM_COLUMN,
            TO_COLUMN,
            WEIGHT_COLUMN,
            ENCODING,
        ],
        summary: "first hops of all shortest paths",
        details: "Loads a weighted graph and gives, for each pair of nodes, the first node to go to. Ties go \
                  to the path with the fewest edges, then to the smallest hop. With no FILE it uses the \
                  loaded graph.",
        example: ":route metro.csv --distances",
        run: route,
    },
    Command {
        name: ":path",
        forms: &["FROM TO"],
        options: &[],
        summary: "one shortest path in the loaded graph",
        details: "Prints the distance and the nodes on the way, or unreachable. It never builds the whole \
                  table.",
        example: ":path Harbour \"Old Town\"",
        run: path,
    },
];

fn route(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.optional();
    args.end()?;
    for rivals in [
        &[CHECK, INTO, QUIET][..],
        &[DISTANCES, CHECK, QUIET],
        &[DIRECTED, UNDIRECTED],
        &[HEADER, NO_HEADER],
    ] {
        args.at_most_one(rivals)?;
    }
    let into = args
        .option(&INTO)
        .map(|name| context.new_sheet_name(name))
        .transpose()?;
    let submitted = args
        .option(&CHECK)
        .map(|file| context.input(file, args).map(|input| (file, input)))
        .transpose()?;
    match file {
        Some(file) => load(context, file, args)?,
        None => args.none_of(&FOR_READING, "when a FILE is loaded")?,
    }
    let (graph, entries) = (
        context.graph()?,
        if args.has(&DISTANCES) {
            Quantity::Distance
        } else {
            Quantity::Hop
        },
    );
    if let Some(name) = into {
        context
            .session
            .add_sheet(name, graph::as_sheet(&graph, entries)?);
        context.edited(Cell::A1, || format!("Added the sheet {name}"))
    } else if args.has(&QUIET) {
        context.said(|| {
            format!(
                "The graph has {} and {}",
                counted(graph.nodes().len(), "node"),
                counted(graph.edges().len(), "edge")
            )
        })
    } else if let Some((file, input)) = submitted {
        graph
            .check_table_size()
            .and_then(|()| input.read_text(&mut context.notes))
            .and_then(|text| crate::check::check_hops(&graph, &input.name, &text))
            .map_err(|error| error.at(file.span()))?;
        Ok(Reply::text("ok\n".into()))
    } else if let Some(screen) = context.screen {
        matrix(&graph, entries, screen.less(2 * context.notes.len()))
    } else {
        let write = if entries == Quantity::Hop {
            graph::write_hops
        } else {
            graph::write_distances
        };
        Ok(Reply::plain(move |_, out, _| write(&graph, out)))
    }
}

fn load(context: &mut Context, file: Word, args: &Args) -> Result<()> {
    let either = |yes, no| (args.has(yes) || args.has(no)).then(|| args.has(yes));
    let options = Options {
        format: args.chosen(&FORMAT, &Format::ALL)?,
        directed: either(&DIRECTED, &UNDIRECTED),
        header: either(&HEADER, &NO_HEADER),
        from_column: args.option(&FROM_COLUMN).map(|word| word.text),
        to_column: args.option(&TO_COLUMN).map(|word| word.text),
        weight_column: args.option(&WEIGHT_COLUMN).map(|word| word.text),
    };
    let graph = graph::read(&context.input(file, args)?, &options, &mut context.notes)
        .map_err(|error| error.at(file.span()))?;
    context
        .session
        .apply(Change::ReplaceGraph(Some(Arc::new(graph))));
    Ok(())
}

fn matrix(graph: &Graph, entries: Quantity, screen: Screen) -> Result<Reply> {
    graph.check_table_size()?;
    Ok(Reply::drawing(
        RouteMatrix::new(graph, entries).overview(screen)?,
    ))
}

fn path(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let (from, to) = (args.word("two nodes")?, args.word("a second node")?);
    args.end()
        .map_err(|error| error.with_hint("a name with spaces goes in quotes"))?;
    let graph = context.graph()?;
    let (from, to) = (node(&graph, from)?, node(&graph, to)?);
    let tree = graph.tree_to(to)?;
    let Some(distance) = tree.distance(from).map(|distance| graph.decimal(distance)) else {
        return Ok(Reply::text("unreachable\n".into()));
    };
    match context.screen {
        Some(screen) => {
            let total = Line::plain(format!(
                "Distance {distance} in {}",
                counted(tree.path(from).count() - 1, "leg")
            ));
            Ok(Reply::drawing(
                legs(&graph, &tree, from, screen.less(1))?
                    .into_iter()
                    .chain([total]),
            ))
        }
        None => {
            let stops: String = tree
                .path(from)
                .map(|node| format!("\t{}", graph.nodes().escaped_name(node)))
                .collect();
            Ok(Reply::text(format!("{distance}{stops}\n")))
        }
    }
}

fn legs(graph: &Graph, tree: &Tree, from: Node, screen: Screen) -> Result<Vec<Line>> {
    let between = |near, far| {
        graph
            .decimal(tree.distance(far).unwrap_or(0) - tree.distance(near).unwrap_or(0))
            .to_string()
    };
    let row = |(start, end): (Node, Node)| {
        [
            graph.nodes().name(start).into(),
            graph.nodes().name(end).into(),
            between(end, start),
            between(end, from),
        ]
    };
    super::fitted(
        ["From", "To", "Weight", "So far"],
        tree.path(from).zip(tree.path(from).skip(1)),
        row,
        Some(screen),
    )
}

fn node(graph: &Graph, name: Word) -> Result<Node> {
    let nodes = graph.nodes();
    nodes.find(name.text).ok_or_else(|| {
        let error = name.error(format_args!("there is no node {}", excerpt(name.text)));
        match Some(nodes.names()).filter(|names| !names.is_empty()) {
            Some(names) => error.suggesting(name.text, names.iter().map(String::as_str)),
            None => error.with_hint(format_args!(
                "the nodes are {} to {}",
                nodes.name(0),
                nodes.name(nodes.len() as Node - 1)
            )),
        }
    })
}
