//! `:edge`, which edits the graph and says how many routes changed.

use std::sync::Arc;

use super::{NODE, find_node, near_names};
use crate::base::Result;
use crate::base::phrase::{counted, excerpt, grouped, some_of};
use crate::command::{Args, Command, Context, Parameter, Reply, Word};
use crate::route::{Comparison, Decimal, Edge, Graph, GraphEdit};
use crate::sheet::check_length;

const MOST_NEIGHBOURS_NAMED: usize = 8;
/// The feedback counts the changed routes only for a graph within these two limits, because the
/// count needs the whole route table.
const MOST_NODES_TO_COUNT: usize = 2500;
const MOST_WORK_TO_COUNT: usize = 60_000_000;

pub(in crate::command) const EDGE: Command = Command {
    name: ":edge",
    forms: &[&[
        NODE.called("A"),
        NODE.called("B"),
        Parameter::other("WEIGHT|off"),
    ]],
    options: &[],
    summary: "add, change or remove an edge",
    details: "In a graph with names, a new name adds a node. :route --changes lists the routes \
              that your edits have changed.",
    example: ":edge Market \"Old Town\" off",
    run: edge,
};

fn edge(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let from = args.word("two nodes, and a weight or off")?;
    let to = args.word("a second node")?;
    let weight = args.word("a weight, or off")?;
    args.end()
        .map_err(|error| error.with_hint("put a name with spaces in quotes"))?;

    let graph = context.graph()?;
    let ends = [from, to].map(|name| graph.nodes().find(&name.text));
    if from.text == to.text || (ends[0].is_some() && ends[0] == ends[1]) {
        return Err(to.error("an edge joins two different nodes"));
    }

    let link = if graph.is_directed() { "->" } else { "-" };
    let name = format!("the edge {} {link} {}", from.text, to.text);
    let old = match ends {
        [Some(from), Some(to)] => graph.weight(from, to).map(|weight| graph.decimal(weight)),
        _ => None,
    };

    let (edit, done) = if weight.text.eq_ignore_ascii_case("off") {
        (removal(&graph, from, to)?, format!("Removed {name}"))
    } else {
        let new = Decimal::parse(&weight.text).map_err(|error| weight.blame(error))?;
        let done = match old {
            Some(old) if old == new => {
                return Ok(context.feedback(|| format!("It is {new} already")));
            }
            Some(old) => format!("Changed {name} from {old} to {new}"),
            None => format!("Added {name}"),
        };

        check_node(context, &graph, from)?;
        check_node(context, &graph, to)?;
        (graph.edit_to_set(&from.text, &to.text, new)?, done)
    };
    apply(context, graph, edit, &done)
}

fn removal(graph: &Graph, from_name: &Word, to_name: &Word) -> Result<GraphEdit> {
    let from = find_node(graph, from_name)?;
    let to = find_node(graph, to_name)?;

    if graph.weight(from, to).is_none() {
        let message = format!("no edge leads from {} to {}", from_name.text, to_name.text);
        let neighbours = graph.neighbours(from).into_iter();
        let names = neighbours.map(|(node, _)| graph.nodes().name(node).into_owned());

        return Err(match some_of(names, MOST_NEIGHBOURS_NAMED).as_str() {
            "" => to_name.error(message),
            names => to_name
                .error(message)
                .with_hint(format!("its edges lead to {names}")),
        });
    }
    Ok(GraphEdit::Set(Edge {
        from,
        to,
        weight: None,
    }))
}

/// Fails unless the name is a node or is a valid name for a new node. A new node gets a note,
/// because its name may be a typing mistake.
fn check_node(context: &mut Context, graph: &Graph, name: &Word) -> Result<()> {
    let Err(unknown) = find_node(graph, name) else {
        return Ok(());
    };
    if !graph.nodes().are_named() || name.text.is_empty() {
        return Err(unknown);
    }
    check_length(&name.text).map_err(|error| name.blame(error))?;

    let mut note = format!("{} is a new node", excerpt(&name.text));
    if let Some(names) = near_names(graph, &name.text) {
        note += &format!("; if you meant {names}, use :undo");
    }
    context.notes.push(note);
    Ok(())
}

fn apply(context: &mut Context, old: Arc<Graph>, edit: GraphEdit, done: &str) -> Result<Reply> {
    if matches!(&edit, GraphEdit::Replace(new) if new.is_rounded()) {
        let note = "the weights differ too much in size to be added exactly, so their last digits are \
             rounded";
        context.notes.push(note.to_owned());
    }

    let nodes = old.nodes().len();
    let is_quick = nodes <= MOST_NODES_TO_COUNT && nodes * old.edges().len() <= MOST_WORK_TO_COUNT;
    if !is_quick || !context.mode.wants_feedback {
        // While this reference to the graph exists, editing would have to copy the graph.
        drop(old);
        context.session.edit_graph(edit);
        return Ok(context.feedback(|| {
            format!("{done}; :route --changes --from NODE lists the changed routes")
        }));
    }

    context.session.edit_graph(edit);
    let consequence = describe(&Comparison::new(old, context.graph()?))?;
    Ok(context.feedback(|| format!("{done}; {consequence}")))
}

fn describe(comparison: &Comparison) -> Result<String> {
    let counts = comparison.count_hops()?;
    if counts.changed == 0 {
        return Ok("no first hop changes".to_owned());
    }

    let nodes = comparison.new.nodes().len();
    let mut message = format!(
        "the first hop changes for {} of {}",
        grouped(counts.changed),
        counted(nodes * (nodes - 1), "pair")
    );
    if counts.cut_off > 0 {
        message += &format!(", leaving {} without a path", grouped(counts.cut_off));
    }
    Ok(message + " (:route --changes)")
}
