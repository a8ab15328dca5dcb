//! `:route --changes`, which lists the routes that edits have changed.

use std::io::Write;
use std::ops::Range;

use rayon::prelude::*;

use crate::base::phrase::counted;
use crate::base::{Result, Size, progress};
use crate::command::{Context, Reply, Rows, Tabular, Word};
use crate::render::{Screen, StyledLine, list};
use crate::route::{Comparison, Graph, Node, Route, RouteChange};
use crate::sheet::Sheet;

const HEADINGS: [&str; 6] = [
    "From",
    "To",
    "Old hop",
    "New hop",
    "Old distance",
    "New distance",
];
const SOURCES_AT_ONCE: usize = 64;

pub(in crate::command) fn list(
    context: &mut Context,
    source: Option<Node>,
    into: Option<&Word>,
) -> Result<Reply> {
    let loaded = context.loaded_graph()?;
    let sources = match source {
        Some(source) => source..source + 1,
        None => {
            loaded.current.check_table_size()?;
            loaded.current.nodes().all()
        }
    };

    let comparison = Comparison::new(loaded.original.clone(), loaded.current.clone());
    context.table_or_sheet(
        Changes {
            comparison,
            sources,
        },
        into,
    )
}

/// There may be hundreds of millions of changes, so they are found for a few source nodes at a
/// time.
struct Changes {
    comparison: Comparison,
    sources: Range<Node>,
}

impl Changes {
    fn for_each_batch(&self, mut take: impl FnMut(Vec<RouteChange>) -> Result<()>) -> Result<()> {
        let sources = Vec::from_iter(self.sources.clone());

        for (done, some) in sources.chunks(SOURCES_AT_ONCE).enumerate() {
            progress::report(done * SOURCES_AT_ONCE, sources.len())?;

            let batches = some
                .par_iter()
                .map(|&source| self.comparison.changes_from(source));
            for batch in batches.collect::<Vec<_>>() {
                take(batch?)?;
            }
        }
        Ok(())
    }

    fn rows(&self, changes: &[RouteChange]) -> Box<Rows> {
        let rows: Vec<[String; 6]> = changes.iter().map(|change| self.fields(change)).collect();
        Box::new(Rows::new(HEADINGS, rows).separated_by_tabs())
    }

    fn fields(&self, change: &RouteChange) -> [String; 6] {
        let nodes = self.comparison.new.nodes();
        let [old_hop, old_distance] = route_fields(&self.comparison.old, change.old);
        let [new_hop, new_distance] = route_fields(&self.comparison.new, change.new);

        [
            nodes.name(change.source).into_owned(),
            nodes.name(change.target).into_owned(),
            old_hop,
            new_hop,
            old_distance,
            new_distance,
        ]
    }

    /// Returns up to `most` changes, and the number of all changes.
    fn first(&self, most: usize) -> Result<(Vec<RouteChange>, usize)> {
        let mut first = Vec::new();
        let mut count = 0;

        self.for_each_batch(|batch| {
            count += batch.len();
            first.extend(batch.into_iter().take(most - first.len()));
            Ok(())
        })?;
        Ok((first, count))
    }
}

fn route_fields(graph: &Graph, route: Option<Route>) -> [String; 2] {
    match route {
        Some(route) => [
            graph.nodes().name(route.hop).into_owned(),
            graph.decimal(route.distance).to_string(),
        ],
        None => Default::default(),
    }
}

impl Tabular for Changes {
    fn print(self: Box<Self>, out: &mut dyn Write) -> Result<()> {
        self.for_each_batch(|batch| self.rows(&batch).print(out))
    }

    fn draw(self: Box<Self>, screen: Screen) -> Result<Vec<StyledLine>> {
        let (first, count) = self.first(list::rows_fitting(screen.less(1)))?;
        if count == 0 {
            return Ok(vec![StyledLine::plain(
                "No route differs from the graph as it was loaded",
            )]);
        }

        let mut footer = format!("{} changed", counted(count, "route"));
        if first.len() < count {
            footer +=
                "; --from NODE narrows the list, and --into NAME puts the whole list in a sheet";
        }
        Box::new(self.rows(&first).with_footer(footer)).draw(screen)
    }

    fn into_sheet(self: Box<Self>) -> Result<Sheet> {
        let (changes, count) = self.first(Size::MAX_ROWS as usize)?;

        Size::new(count.max(1), HEADINGS.len())?;
        self.rows(&changes).into_sheet()
    }
}
