//! Generates scripts for the table problem. A script reuses a few cells and values. As a result, it
//! merges groups with themselves, merges groups that both have values, and unmerges at members
//! other than the first.

use std::ops::Range;

use fastrand::Rng;
use itertools::Itertools;

use super::case::{Case, Scale, pick, slices, without};
use crate::base::Cell;
use crate::base::phrase::counted;

const SIDE: u32 = 50;
const MOST_COMMANDS: usize = 1000;

/// The rows and columns at the edges, and numbers that are confused when their digits are joined,
/// such as `1 11` and `11 1`.
const AWKWARD_LINES: [u32; 8] = [1, 1, 2, 11, 12, 49, 50, 50];
/// Some of these values are part of others, look like a row number, or resemble the word EMPTY.
const AWKWARD_VALUES: [&str; 10] = [
    "a",
    "ab",
    "b",
    "1",
    "2",
    "0",
    "01",
    "empty",
    "null",
    "abcdefghi0",
];

#[derive(Clone)]
pub(super) struct Script {
    commands: Vec<Command>,
}

#[derive(Clone)]
enum Command {
    Set(Cell, String),
    Replace(String, String),
    Merge(Cell, Cell),
    Unmerge(Cell),
    Print(Cell),
}

pub(super) enum Cut {
    Drop(Range<usize>),
    MoveCell { from: Cell, to: Cell },
    RenameValue { from: String, to: String },
}

impl Case for Script {
    type Cut = Cut;
    const LOADER: &'static str = ":run";

    fn generate(random: &mut Rng, scale: Scale, turn: usize) -> Self {
        let (length, cell_count, value_count) = match scale {
            Scale::Tiny => (random.usize(1..=5 + turn.min(10)), random.usize(1..=4), 2),
            Scale::Small => (random.usize(15..=40), random.usize(3..=8), 4),
            Scale::Medium => (random.usize(50..=200), random.usize(5..=30), 8),
            Scale::Large => (random.usize(300..=800), random.usize(20..=200), 20),
            Scale::Largest => (MOST_COMMANDS, pick(random, &[30, 300, 2500]), 50),
        };
        if scale == Scale::Largest && turn % 4 < 2 {
            return Self::chain(random, turn.is_multiple_of(2));
        }

        let cells: Vec<Cell> = (0..cell_count)
            .map(|_| random_cell(random, scale))
            .collect();
        let values: Vec<String> = (0..value_count).map(|_| random_value(random)).collect();

        // A wrong state is only noticed when it is printed.
        let last_prints = cells
            .iter()
            .unique()
            .take(length.min(100))
            .map(|&cell| Command::Print(cell));
        let mut commands: Vec<Command> = (0..length)
            .map(|_| Command::random(random, &cells, &values))
            .collect();
        commands.extend(last_prints);

        let surplus = commands.len().saturating_sub(MOST_COMMANDS);
        commands.drain(..surplus);
        Self { commands }
    }

    fn text(&self) -> String {
        self.commands
            .iter()
            .map(|command| command.line() + "\n")
            .collect()
    }

    fn describe_size(&self) -> String {
        format!("a script of {}", counted(self.commands.len(), "command"))
    }

    fn cuts(&self) -> Vec<Cut> {
        let mut cuts = Vec::from_iter(slices(self.commands.len()).into_iter().map(Cut::Drop));

        // Moving a cell to the position of an earlier cell may make some merges unnecessary.
        let mut copy = self.clone();
        let cells: Vec<Cell> = copy
            .cells_mut()
            .map(|cell| *cell)
            .unique()
            .sorted()
            .collect();
        let corner = [(1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (2, 3)]
            .map(|(row, column)| Cell::new(row, column));
        for &from in &cells {
            let nearer = corner.into_iter().take_while(|&to| to != from);
            cuts.extend(nearer.map(|to| Cut::MoveCell { from, to }));
        }

        for from in copy.values_mut().map(|value| value.clone()).unique() {
            let plainer = ["a", "b", "c", "d"]
                .into_iter()
                .take_while(|&to| to != from);
            cuts.extend(plainer.map(|to| Cut::RenameValue {
                from: from.clone(),
                to: to.to_owned(),
            }));
        }
        cuts
    }

    fn cut(&self, cut: &Cut) -> Option<Self> {
        let mut smaller = self.clone();

        match cut {
            Cut::Drop(slice) => smaller.commands = without(&self.commands, slice),
            Cut::MoveCell { from, to } => {
                smaller
                    .cells_mut()
                    .filter(|cell| *cell == from)
                    .for_each(|cell| *cell = *to);
            }
            Cut::RenameValue { from, to } => {
                smaller
                    .values_mut()
                    .filter(|value| *value == from)
                    .for_each(|value| value.clone_from(to));
            }
        }

        let prints = smaller
            .commands
            .iter()
            .any(|command| matches!(command, Command::Print(_)));
        if prints { Some(smaller) } else { None }
    }
}

impl Script {
    /// Makes one group of nearly a thousand cells. That is a deep tree unless the program joins
    /// groups by size.
    fn chain(random: &mut Rng, grows_at_first: bool) -> Self {
        let mut cells: Vec<Cell> = crate::base::Range::up_to(Cell::new(SIDE, SIDE))
            .cells()
            .collect();
        random.shuffle(&mut cells);
        cells.truncate(MOST_COMMANDS - 8);

        let mut commands = vec![Command::Set(cells[0], "a".to_owned())];
        for (&old, &new) in cells.iter().tuple_windows() {
            commands.push(if grows_at_first {
                Command::Merge(new, old)
            } else {
                Command::Merge(old, new)
            });
        }

        let marks = [cells[0], cells[cells.len() / 2], cells[cells.len() - 1]];
        commands.push(Command::Replace("a".to_owned(), "b".to_owned()));
        commands.extend(marks.map(Command::Print));
        commands.push(Command::Unmerge(marks[1]));
        commands.extend(marks.map(Command::Print));
        Self { commands }
    }

    fn cells_mut(&mut self) -> impl Iterator<Item = &mut Cell> {
        self.commands.iter_mut().flat_map(|command| match command {
            Command::Set(cell, _) | Command::Unmerge(cell) | Command::Print(cell) => vec![cell],
            Command::Merge(first, second) => vec![first, second],
            Command::Replace(..) => Vec::new(),
        })
    }

    fn values_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.commands.iter_mut().flat_map(|command| match command {
            Command::Set(_, value) => vec![value],
            Command::Replace(old, new) => vec![old, new],
            _ => Vec::new(),
        })
    }
}

impl Command {
    fn random(random: &mut Rng, cells: &[Cell], values: &[String]) -> Self {
        let cell = pick(random, cells);

        match random.usize(..100) {
            0..28 => Self::Set(cell, pick(random, values)),
            28..38 => Self::Replace(pick(random, values), pick(random, values)),
            38..70 => Self::Merge(cell, pick(random, cells)),
            70..82 => Self::Unmerge(cell),
            _ => Self::Print(cell),
        }
    }

    fn line(&self) -> String {
        match self {
            Self::Set(cell, value) => format!("UPDATE {} {value}", cell.numbers()),
            Self::Replace(old, new) => format!("UPDATE {old} {new}"),
            Self::Merge(first, second) => format!("MERGE {} {}", first.numbers(), second.numbers()),
            Self::Unmerge(cell) => format!("UNMERGE {}", cell.numbers()),
            Self::Print(cell) => format!("PRINT {}", cell.numbers()),
        }
    }
}

fn random_cell(random: &mut Rng, scale: Scale) -> Cell {
    let mut line = || match scale {
        Scale::Tiny => random.u32(1..=2),
        Scale::Small => pick(random, &AWKWARD_LINES),
        _ if random.bool() => pick(random, &AWKWARD_LINES),
        _ => random.u32(1..=SIDE),
    };
    Cell::new(line(), line())
}

fn random_value(random: &mut Rng) -> String {
    if random.usize(..4) > 0 {
        return pick(random, &AWKWARD_VALUES).to_owned();
    }

    let length = random.usize(1..=10);
    (0..length).map(|_| random.digit(36)).collect()
}
