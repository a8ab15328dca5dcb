//! The library's public interface. Everything here must keep working in later releases, so it is
//! kept small.

use crate::base::{Cell, Error, Result, Size, bail};
use crate::route::{Decimal, Edge, Graph, Node, Nodes};
use crate::script::{Output, Place, Runner, Script};
use crate::sheet::{Content, Sheet, check_length};
use crate::walls::{Grid, Notation, Walls};

/// A session that runs cellsh's commands, starting with one empty 50x50 sheet.
pub struct Shell {
    runner: Runner,
}

impl Shell {
    /// Makes a new session. The session never reads standard input and never prints.
    pub fn new() -> Self {
        let mut runner = Runner::new(Size::DEFAULT, Output::default());
        runner.context.stdin_is_taken = true;
        Self { runner }
    }

    /// Runs one or more lines, and returns their plain output. Notes are left out.
    ///
    /// # Errors
    /// Stops at the first command that fails. That command changes nothing, and the changes of the
    /// earlier commands are kept.
    pub fn run(&mut self, lines: &str) -> Result<String, Error> {
        // Only `:quit` stops without a failure, and it just skips the remaining lines.
        let _ = self.runner.run(Script::of_texts(&[lines], Place::Caller));
        let printed = self.runner.printer.output.take();

        match self.runner.take_failure() {
            Some(error) => Err(error),
            None => Ok(String::from_utf8_lossy(&printed).into_owned()),
        }
    }
}

impl Default for Shell {
    fn default() -> Self {
        Self::new()
    }
}

/// A table whose cells can be merged into groups that share one value.
/// A cell is `(row, column)`, counted from 1. A cell outside the table is an error.
///
/// ```
/// let mut table = cellsh::Table::new(50, 50)?;
/// table.set((1, 1), "menu")?;
/// table.merge((1, 1), (3, 4))?;
/// assert_eq!(table.replace("menu", "lunch")?, 1);
/// table.unmerge((3, 4))?;
/// assert_eq!((table.value((1, 1))?, table.value((3, 4))?), (None, Some("lunch")));
/// assert!(table.value((51, 1)).is_err());
/// # Ok::<(), cellsh::Error>(())
/// ```
pub struct Table {
    sheet: Sheet,
}

impl Table {
    /// Makes an empty table of at most 1,048,576 rows, 16,384 columns and 50 million cells.
    pub fn new(rows: usize, columns: usize) -> Result<Self, Error> {
        let sheet = Sheet::new(Size::new(rows, columns)?);
        Ok(Self { sheet })
    }

    /// Returns the value of the cell's group.
    pub fn value(&self, cell: (usize, usize)) -> Result<Option<&str>, Error> {
        let value = self.sheet.value(self.cell(cell)?);

        // A `Table` only ever holds text.
        match value.map(|value| value.content) {
            Some(Content::Text(text)) => Ok(Some(text)),
            _ => Ok(None),
        }
    }

    /// Sets the value of the cell's group. A value has at most 32,767 characters, and the empty
    /// value clears the group.
    pub fn set(&mut self, cell: (usize, usize), value: &str) -> Result<(), Error> {
        check_length(value)?;
        let cell = self.cell(cell)?;

        self.sheet.builder().set(cell, value);
        Ok(())
    }

    /// Gives the value `new` to every group whose value is `old`, and returns the number of those
    /// groups.
    pub fn replace(&mut self, old: &str, new: &str) -> Result<usize, Error> {
        check_length(new)?;
        Ok(self.sheet.builder().replace(old, new)?.count)
    }

    /// Joins the groups of two cells. The joined group keeps the first group's value, or the second
    /// group's value if the first has none.
    pub fn merge(&mut self, first: (usize, usize), second: (usize, usize)) -> Result<(), Error> {
        let first = self.cell(first)?;
        let second = self.cell(second)?;

        self.sheet.builder().merge(first, second);
        Ok(())
    }

    /// Splits the cell's group into single cells. This cell keeps the value, and the others become
    /// empty.
    pub fn unmerge(&mut self, cell: (usize, usize)) -> Result<(), Error> {
        let cell = self.cell(cell)?;

        self.sheet.builder().unmerge(cell)
    }

    fn cell(&self, (row, column): (usize, usize)) -> Result<Cell> {
        let size = self.sheet.size();

        match (row.try_into(), column.try_into()) {
            (Ok(row), Ok(column)) if size.contains(Cell::new(row, column)) => {
                Ok(Cell::new(row, column))
            }
            _ => Err(size.outside(format!("{row} {column}"))),
        }
    }
}

/// Returns for each wall (`true`) the number of cells that would be connected to it if only that
/// wall were broken, including the wall's own cell. Open cells get 0.
///
/// ```
/// let counts = cellsh::wall_counts(&[[true, false, true], [false, true, false]])?;
/// assert_eq!(counts, [[3, 0, 3], [0, 4, 0]]);
/// # Ok::<(), cellsh::Error>(())
/// ```
///
/// # Errors
/// Fails if the grid is empty, has rows of different lengths, or has over 400 million cells.
pub fn wall_counts(rows: &[impl AsRef<[bool]>]) -> Result<Vec<Vec<u32>>, Error> {
    let columns = match rows.first() {
        Some(row) => row.as_ref().len(),
        None => 0,
    };

    let mut grid = Grid::new(columns, Notation::Digits)?;
    for (number, row) in (1..).zip(rows) {
        let cells: Vec<u8> = row.as_ref().iter().copied().map(u8::from).collect();
        grid.push_row(&cells, 0)
            .map_err(|error| error.within(format!("row {number}")))?;
    }

    let walls = Walls::new(grid.into())?;
    let mut counts = vec![vec![0; columns]; rows.len()];
    walls.for_each_wall(walls.grid().range(), |cell, sides| {
        counts[cell.row as usize - 1][cell.column as usize - 1] = walls.count(sides);
    })?;
    Ok(counts)
}

/// Returns for each source and target the first node to go to on a shortest path. The result is
/// `None` on the diagonal and where there is no path.
///
/// Nodes count from 0, and each edge `(a, b, weight)` goes both ways. If several paths are
/// shortest, the path with the fewest edges is chosen, and then the path with the smallest first
/// hop.
///
/// ```
/// let hops = cellsh::first_hops(4, &[(0, 1, 2), (1, 2, 2), (0, 2, 5)])?;
/// assert_eq!(hops[0], [None, Some(1), Some(1), None]);
/// # Ok::<(), cellsh::Error>(())
/// ```
///
/// # Errors
/// Fails if there are no nodes or over 20,000 nodes, or if an edge names a node that does not
/// exist.
pub fn first_hops(
    nodes: usize,
    edges: &[(usize, usize, u64)],
) -> Result<Vec<Vec<Option<usize>>>, Error> {
    let mut checked_edges = Vec::with_capacity(edges.len());
    for &(from, to, weight) in edges {
        if from.max(to) >= nodes {
            bail!("node {} is not among the {nodes} nodes", from.max(to));
        }
        checked_edges.push(Edge {
            from: from as Node,
            to: to as Node,
            weight: Decimal::new(weight.into(), 0),
        });
    }

    let numbered = Nodes::Numbered {
        first: 0,
        count: nodes,
    };
    let table = Graph::new(numbered, checked_edges, false)?.hop_table()?;

    let mut hops = vec![vec![None; nodes]; nodes];
    for (source, row) in (0..).zip(&mut hops) {
        for (target, entry) in (0..).zip(row) {
            *entry = table.get(source, target).map(|hop| hop as usize);
        }
    }
    Ok(hops)
}
