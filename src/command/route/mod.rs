//! `:route`, which finds shortest paths in a graph.

mod changes;
mod edge;
mod path;
mod steps;
mod why;
mod write;

use std::io::Write;
use std::sync::Arc;

pub(super) use changes::list as list_changes;
pub(super) use edge::EDGE;
use itertools::Itertools;
pub(super) use path::{LastPath, PATH};
pub(super) use why::explain;

use super::editing::sheets::find_sheet;
use super::parsing::words::quote;
use super::running::tabular::sheet_of_rows;
use super::{
    Args, Choices, Command, Context, Opt, Parameter, ParameterKind, Reply, Rows, Tabular, Word,
};
use crate::base::phrase::{counted, excerpt};
use crate::base::{Result, Size, spelling};
use crate::book::Loaded;
use crate::check::check_hops;
use crate::formats::graph::{self, Format, Options};
use crate::render::{RouteMatrix, Screen, StyledLine};
use crate::route::{Graph, Node, Quantity};
use crate::sheet::Sheet;

const FORMATS: Choices<Format> = Choices(&[
    ("contest", Format::Contest),
    ("dimacs", Format::Dimacs),
    ("edges", Format::Edges),
]);
const NODE: Parameter = Parameter::new("NODE", ParameterKind::Node);
const COLUMN: Parameter = Parameter::other("COLUMN");

const DISTANCES: Opt = Opt::flag("--distances", "print the distances instead of the hops");
const FROM: Opt = Opt::new(
    "--from",
    &[NODE],
    "print the hop and the distance from this node to every other node",
);
const STEPS: Opt = Opt::flag(
    "--steps",
    "with --from, show each step of Dijkstra's method",
);
const CHANGES: Opt = Opt::flag(
    "--changes",
    "list the routes that have changed since the graph was loaded",
);
const WRITE: Opt = Opt::new(
    "--write",
    &[Parameter::FILE],
    "draw the graph as .svg, or write it as .dot, .gr, .csv, .tsv or the contest's text",
);
const SHEET: Opt = Opt::new(
    "--sheet",
    &[Parameter::SHEET],
    "load a sheet's rows as edges, instead of a FILE",
);
const WHY: Opt = Opt::new(
    "--why",
    &[NODE.called("A"), NODE.called("B")],
    "show what each first hop from A would cost on the way to B",
);
const CHECK: Opt = Opt::new(
    "--check",
    &[Parameter::FILE],
    "check your program's table of hops; any shortest path counts as right",
);
const INTO: Opt = Opt::new("--into", &[Parameter::NAME], "add the table as a sheet");
const QUIET: Opt = Opt::flag("--quiet", "only load the graph, for :path");
const FORMAT: Opt = Opt::new(
    "--format",
    &[Parameter::choice(&FORMATS)],
    "the file's format, if cellsh does not recognise it",
);
const DIRECTED: Opt = Opt::flag("--directed", "edges go one way (the default for DIMACS)");
const UNDIRECTED: Opt = Opt::flag("--undirected", "edges go both ways");
const HEADER: Opt = Opt::flag("--header", "an edge list's first row is a header");
const NO_HEADER: Opt = Opt::flag("--no-header", "an edge list's first row is an edge");
const FROM_COLUMN: Opt = Opt::new(
    "--from-column",
    &[COLUMN],
    "the column where edges start, by name or number",
);
const TO_COLUMN: Opt = Opt::new("--to-column", &[COLUMN], "the column where edges end");
const WEIGHT_COLUMN: Opt = Opt::new(
    "--weight-column",
    &[COLUMN],
    "the column of the weights; with none, every weight is 1",
);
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
        DISTANCES.under("Questions"),
        FROM,
        STEPS,
        CHANGES,
        WHY,
        CHECK,
        Opt::PLAIN,
        INTO.under("Writing"),
        WRITE,
        Opt::FORCE,
        Opt::ALLOW_FORMULAS,
        QUIET.under("Reading"),
        SHEET,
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
    summary: "find the first hop of every shortest path",
    details: ":route loads a weighted graph, and prints for each pair of nodes the first node to \
              go to. If several paths are shortest, the path with the fewest edges is chosen, and \
              then the smallest hop. Without FILE, :route uses the loaded graph, which :edge \
              edits. At the prompt, - as FILE reads what you paste next.",
    example: ":route metro.csv --distances",
    run: route,
};

fn route(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.optional();
    args.end()?;
    args.at_most_one(&[INTO, WHY, CHECK, WRITE, QUIET])?;
    args.at_most_one(&[DISTANCES, FROM, WHY, CHECK, WRITE, QUIET])?;
    args.at_most_one(&[DISTANCES, CHANGES, WHY, CHECK, WRITE, QUIET])?;
    args.at_most_one(&[STEPS, CHANGES])?;
    if !args.has(&FROM) {
        args.none_of(&[STEPS], "together with --from NODE")?;
    }

    let into = args.option(&INTO);
    if let Some(name) = into {
        context.check_new_sheet_name(name)?;
    }
    load(context, file, args)?;

    let graph = context.graph()?;
    if args.has(&QUIET) {
        return Ok(context.feedback(|| format!("The graph has {}", describe_size(&graph))));
    }
    if let Some(file) = args.option(&WRITE) {
        return write::write(context, file, args);
    }
    if let Some(file) = args.option(&CHECK) {
        return check(context, &graph, file, args);
    }
    if let Some(mut ends) = args.values(&WHY) {
        return why::explain(&graph, &mut ends);
    }

    let source = match args.option(&FROM) {
        Some(name) => Some(find_node(&graph, name)?),
        None => None,
    };
    if args.has(&CHANGES) {
        return changes::list(context, source, into);
    }
    if let Some(source) = source {
        let rows = if args.has(&STEPS) {
            steps::rows(graph, source)?
        } else {
            routes_from(graph, source)?
        };
        return context.table_or_sheet(rows, into);
    }

    let quantity = if args.has(&DISTANCES) {
        Quantity::Distance
    } else {
        Quantity::Hop
    };
    context.table_or_sheet(RouteTable { graph, quantity }, into)
}

/// Returns the table of first hops.
pub(super) fn show(context: &Context) -> Result<Reply> {
    Ok(Reply::table(RouteTable {
        graph: context.graph()?,
        quantity: Quantity::Hop,
    }))
}

pub(super) fn describe_size(graph: &Graph) -> String {
    let nodes = counted(graph.nodes().len(), "node");
    let edge = if graph.is_directed() {
        "one-way edge"
    } else {
        "edge"
    };
    format!("{nodes} and {}", counted(graph.edges().len(), edge))
}

/// Loads a graph if the command names a file or asks for the sheet.
fn load(context: &mut Context, file: Option<&Word>, args: &Args) -> Result<()> {
    let options = Options {
        format: args.option_choice(&FORMAT, &FORMATS)?,
        directed: args.yes_or_no(&DIRECTED, &UNDIRECTED)?,
        header: args.yes_or_no(&HEADER, &NO_HEADER)?,
        from_column: args.option_text(&FROM_COLUMN),
        to_column: args.option_text(&TO_COLUMN),
        weight_column: args.option_text(&WEIGHT_COLUMN),
    };

    let loaded = match (file, args.option(&SHEET)) {
        (Some(file), _) => {
            args.none_of(&[SHEET], "without a FILE")?;
            let input = context.input(file, args)?;
            let graph = graph::read(&input, &options, &mut context.notes);
            Loaded::new(&input.name, graph.map_err(|error| file.blame(error))?)
        }
        (None, Some(name)) => {
            args.none_of(&[FORMAT], "when a FILE is loaded")?;
            let book = context.session.book();
            let tab = &book.tabs()[find_sheet(book, name)?];
            let graph = graph::of_sheet(&tab.name, &tab.sheet, &options, &mut context.notes);
            Loaded::new(&tab.name, graph.map_err(|error| name.blame(error))?)
        }
        (None, None) => return args.none_of(FOR_LOADING, "when a FILE is loaded"),
    };

    if context.session.document().has_unsaved_graph() {
        context.set_work_aside();
    }
    context.session.load_graph(loaded);
    Ok(())
}

fn routes_from(graph: Arc<Graph>, source: Node) -> Result<Rows> {
    let routes = graph.routes_from(source)?;
    let reached = graph
        .nodes()
        .all()
        .filter_map(|target| Some((target, routes.to(target)?)));

    let rows = Vec::from_iter(reached)
        .into_iter()
        .map(move |(target, route)| {
            [
                graph.nodes().name(target).into_owned(),
                graph.nodes().name(route.hop).into_owned(),
                graph.decimal(route.distance).to_string(),
            ]
        });
    Ok(Rows::new(["To", "First hop", "Distance"], rows).separated_by_tabs())
}

fn check(context: &mut Context, graph: &Graph, file: &Word, args: &Args) -> Result<Reply> {
    graph.check_table_size()?;
    let answers = context.read_text(file, args)?;

    check_hops(graph, &answers.name, &answers.text).map_err(|error| file.blame(error))?;
    Ok(Reply::ok())
}

/// A table with the first hop or the distance for every pair of nodes.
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

    fn draw(self: Box<Self>, screen: Screen) -> Result<Vec<StyledLine>> {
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

fn find_node(graph: &Graph, name: &Word) -> Result<Node> {
    let nodes = graph.nodes();
    if let Some(node) = nodes.find(&name.text) {
        return Ok(node);
    }

    let error = name.error(format!("there is no node {}", excerpt(&name.text)));
    if nodes.are_named() {
        return Err(match near_names(graph, &name.text) {
            Some(names) => error.with_hint(format!("did you mean {names}?")),
            None => error,
        });
    }

    let last = nodes.all().end - 1;
    Err(error.with_hint(format!(
        "the nodes are {} to {}",
        nodes.name(0),
        nodes.name(last)
    )))
}

/// Lists the nodes that an unknown name may stand for, as they must be typed.
fn near_names(graph: &Graph, typed: &str) -> Option<String> {
    let names = graph.nodes().names().iter().map(String::as_str);
    let near = spelling::near_names(typed, names);

    (!near.is_empty()).then(|| near.into_iter().map(quote).join(" or "))
}
