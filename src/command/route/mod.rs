//! `:route` and `:path`: shortest paths in a graph.

use std::io::Write;
use std::sync::Arc;

use itertools::Itertools;

use super::tabular::sheet_of_rows;
use super::{
    Args, Choices, Command, Context, Opt, Parameter, ParameterKind, Reply, Rows, Tabular, Word,
};
use crate::base::phrase::{counted, excerpt};
use crate::base::{Result, Size};
use crate::check::check_hops;
use crate::formats::Input;
use crate::formats::graph::{self, Format, Options};
use crate::render::{Line, RouteMatrix, Screen};
use crate::route::{Graph, Node, Quantity, Tree};
use crate::session::Change;
use crate::sheet::Sheet;

const FORMATS: Choices<Format> = Choices(&[
    ("contest", Format::Contest),
    ("dimacs", Format::Dimacs),
    ("edges", Format::Edges),
]);
const COLUMN: Parameter = Parameter::other("COLUMN");

const DISTANCES: Opt = Opt::flag("--distances", "the distances instead of the hops");
const CHECK: Opt = Opt {
    name: "--check",
    values: &[Parameter::FILE],
    help: "judge a table of hops, however it breaks ties",
};
const INTO: Opt = Opt {
    name: "--into",
    values: &[Parameter::NAME],
    help: "add the table as a sheet",
};
const QUIET: Opt = Opt::flag("--quiet", "only load the graph, for :path");
const FORMAT: Opt = Opt {
    name: "--format",
    values: &[Parameter::choice(&FORMATS)],
    help: "the format, instead of recognising it",
};
const DIRECTED: Opt = Opt::flag("--directed", "edges go one way (the default for DIMACS)");
const UNDIRECTED: Opt = Opt::flag("--undirected", "edges go both ways");
const HEADER: Opt = Opt::flag("--header", "an edge list's first row is a header");
const NO_HEADER: Opt = Opt::flag("--no-header", "an edge list's first row is an edge");
const FROM_COLUMN: Opt = Opt {
    name: "--from-column",
    values: &[COLUMN],
    help: "where edges start, by name or number",
};
const TO_COLUMN: Opt = Opt {
    name: "--to-column",
    values: &[COLUMN],
    help: "where edges end",
};
const WEIGHT_COLUMN: Opt = Opt {
    name: "--weight-column",
    values: &[COLUMN],
    help: "the weights; none makes them all 1",
};
const FOR_LOADING: &[Opt] = &[
    FORMAT,
    DIRECTED,
    UNDIRECTED,
    HEADER,
    NO_HEADER,
    FROM_COLUMN,
    TO_COLUMN,
    WEIGHT_COLUMN,
];

pub(super) const ROUTE: Command = Command {
    name: ":route",
    forms: &[&[Parameter::FILE.optional()]],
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
        Opt::ENCODING,
    ],
    summary: "first hops of all shortest paths",
    details: "Loads a weighted graph and gives, for each pair of nodes, the first node to go to. \
              Ties go to the path with the fewest edges, then to the smallest hop. With no FILE it \
              uses the loaded graph.",
    example: ":route metro.csv --distances",
    run: route,
};

fn route(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.optional();
    args.end()?;
    args.at_most_one(&[CHECK, INTO, QUIET])?;
    args.at_most_one(&[DISTANCES, CHECK, QUIET])?;
    args.at_most_one(&[DIRECTED, UNDIRECTED])?;
    args.at_most_one(&[HEADER, NO_HEADER])?;

    let into = args.option(&INTO);
    if let Some(name) = into {
        context.check_new_sheet_name(name)?;
    }
    match file {
        Some(file) => load(context, file, args)?,
        None => args.none_of(FOR_LOADING, "when a FILE is loaded")?,
    }

    let graph = context.graph()?;
    if args.has(&QUIET) {
        let nodes = counted(graph.nodes().len(), "node");
        let edges = counted(graph.edges().len(), "edge");
        return Ok(context.feedback(|| format!("The graph has {nodes} and {edges}")));
    }
    if let Some(file) = args.option(&CHECK) {
        let input = context.input(file, args)?;
        return check(context, &graph, &input).map_err(|error| file.blame(error));
    }

    let quantity = if args.has(&DISTANCES) {
        Quantity::Distance
    } else {
        Quantity::Hop
    };
    context.table_or_sheet(RouteTable { graph, quantity }, into)
}

fn load(context: &mut Context, file: &Word, args: &Args) -> Result<()> {
    let options = Options {
        format: args.option_choice(&FORMAT, &FORMATS)?,
        directed: yes_or_no(args, &DIRECTED, &UNDIRECTED),
        header: yes_or_no(args, &HEADER, &NO_HEADER),
        from_column: args.option_text(&FROM_COLUMN),
        to_column: args.option_text(&TO_COLUMN),
        weight_column: args.option_text(&WEIGHT_COLUMN),
    };
    let input = context.input(file, args)?;

    let graph =
        graph::read(&input, &options, &mut context.notes).map_err(|error| file.blame(error))?;
    context
        .session
        .apply(Change::ReplaceGraph(Some(Arc::new(graph))));
    Ok(())
}

/// `None` if neither flag is given.
fn yes_or_no(args: &Args, yes: &Opt, no: &Opt) -> Option<bool> {
    if args.has(yes) {
        Some(true)
    } else if args.has(no) {
        Some(false)
    } else {
        None
    }
}

fn check(context: &mut Context, graph: &Graph, input: &Input) -> Result<Reply> {
    graph.check_table_size()?;
    let text = input.read_text(&mut context.notes)?;

    check_hops(graph, &input.name, &text)?;
    Ok(Reply::text("ok\n".to_owned()))
}

/// The hop or the distance for every pair of nodes.
struct RouteTable {
    graph: Arc<Graph>,
    quantity: Quantity,
}

impl Tabular for RouteTable {
    fn print(self: Box<Self>, out: &mut dyn Write) -> Result<()> {
        match self.quantity {
            Quantity::Hop => graph::write_hops(&self.graph, out),
            Quantity::Distance => graph::write_distances(&self.graph, out),
        }
    }

    fn draw(self: Box<Self>, screen: Screen) -> Result<Vec<Line>> {
        self.graph.check_table_size()?;
        RouteMatrix::new(&self.graph, self.quantity).overview(screen)
    }

    fn into_sheet(self: Box<Self>) -> Result<Sheet> {
        let nodes = self.graph.nodes();
        let side = nodes.len() + usize::from(nodes.are_named());
        let size = Size::new(side, side)?;

        sheet_of_rows(size, graph::table_rows(&self.graph, self.quantity)?)
    }
}

const NODE: Parameter = Parameter::new("NODE", ParameterKind::Node);

pub(super) const PATH: Command = Command {
    name: ":path",
    forms: &[&[NODE.called("FROM"), NODE.called("TO")]],
    options: &[],
    summary: "one shortest path in the loaded graph",
    details: "Prints the distance and the nodes on the way, or unreachable. It never builds the \
              whole table.",
    example: ":path Harbour \"Old Town\"",
    run: path,
};

fn path(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let from = args.word("two nodes")?;
    let to = args.word("a second node")?;
    args.end()
        .map_err(|error| error.with_hint("a name with spaces goes in quotes"))?;

    let graph = context.graph()?;
    let from = find_node(&graph, from)?;
    let tree = graph.tree_to(find_node(&graph, to)?)?;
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

fn find_node(graph: &Graph, name: &Word) -> Result<Node> {
    let nodes = graph.nodes();
    if let Some(node) = nodes.find(&name.text) {
        return Ok(node);
    }

    let error = name.error(format!("there is no node {}", excerpt(&name.text)));
    if nodes.are_named() {
        return Err(error.suggesting(&name.text, nodes.names().iter().map(String::as_str)));
    }

    let last = nodes.all().end - 1;
    Err(error.with_hint(format!(
        "the nodes are {} to {}",
        nodes.name(0),
        nodes.name(last)
    )))
}
