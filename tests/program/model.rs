//! Every edit, mixed with undo, redo, saving, opening and exporting, against a naive model.

use cellsh::Shell;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::Folder;

pub(crate) type Cell = (usize, usize);
type Area = (Cell, Cell);

/// Each cell holds its group's label and a copy of its value. Rows and columns count from 0.
#[derive(Debug, Clone)]
pub(crate) struct Model {
    pub(crate) cells: Vec<Vec<(usize, String)>>,
    labels_used: usize,
}

#[derive(Debug, Clone)]
pub(crate) enum Edit {
    Set(Area, String),
    Replace(String, String),
    Merge(Cell, Cell),
    MergeRange(Area),
    Unmerge(Area),
    Fill(Area),
    MergeEqual(Area, bool),
    Insert {
        across: bool,
        at: usize,
        count: usize,
    },
    Delete {
        across: bool,
        at: usize,
    },
    Clear,
}

fn cells_of(((top, left), (bottom, right)): Area) -> impl Iterator<Item = Cell> {
    (top..=bottom).flat_map(move |row| (left..=right).map(move |column| (row, column)))
}

impl Model {
    /// The model, and a shell whose sheet has the same size.
    pub(crate) fn with_shell(side: usize) -> (Self, Shell) {
        let cells = (0..side)
            .map(|row| {
                (0..side)
                    .map(|column| (row * side + column, String::new()))
                    .collect()
            })
            .collect();
        let mut shell = Shell::new();
        shell.run(&format!(":resize {side}x{side}")).unwrap();
        (
            Self {
                cells,
                labels_used: side * side,
            },
            shell,
        )
    }

    fn single(&mut self, value: &str) -> (usize, String) {
        self.labels_used += 1;
        (self.labels_used, value.into())
    }

    fn all(&self) -> impl Iterator<Item = Cell> + use<> {
        cells_of(((0, 0), (self.cells.len() - 1, self.cells[0].len() - 1)))
    }

    fn members(&self, (row, column): Cell) -> Vec<Cell> {
        self.all()
            .filter(|&(r, c)| self.cells[r][c].0 == self.cells[row][column].0)
            .collect()
    }

    fn value(&self, (row, column): Cell) -> String {
        self.cells[row][column].1.clone()
    }

    fn set(&mut self, cell: Cell, value: &str) {
        self.members(cell)
            .into_iter()
            .for_each(|(row, column)| self.cells[row][column].1 = value.into());
    }

    fn merge(&mut self, first: Cell, second: Cell) {
        let value = self.value(if self.value(first).is_empty() {
            second
        } else {
            first
        });
        let joined = self.single(&value);
        [self.members(first), self.members(second)]
            .concat()
            .into_iter()
            .for_each(|(row, column)| self.cells[row][column] = joined.clone());
    }

    fn dissolve(&mut self, cell: Cell, all_keep: bool) {
        let value = self.value(cell);
        for member in self.members(cell) {
            self.cells[member.0][member.1] = self.single(if all_keep || member == cell {
                &value
            } else {
                ""
            });
        }
    }

    fn transpose_if(&mut self, across: bool) {
        if across {
            self.cells = (0..self.cells[0].len())
                .map(|column| self.cells.iter().map(|row| row[column].clone()).collect())
                .collect();
        }
    }

    /// Applies an edit, its places wrapped into the sheet, and returns the line that does the same.
    pub(crate) fn apply(&mut self, edit: &Edit) -> String {
        let size = (self.cells.len(), self.cells[0].len());
        let inside = |(row, column): Cell| (row % size.0, column % size.1);
        let area = |&(a, b): &Area| {
            let (a, b) = (inside(a), inside(b));
            ((a.0.min(b.0), a.1.min(b.1)), (a.0.max(b.0), a.1.max(b.1)))
        };
        let letters = |column: usize| if column < 26 { String::new() } else { char::from(b'@' + (column / 26) as u8).into() } + &char::from(b'A' + (column % 26) as u8).to_string();
        let name = |(row, column): Cell| format!("{}{}", letters(column), row + 1);
        let range = |written| match area(written) {
            (first, last) if first == last => name(first),
            (first, last) => format!("{}:{}", name(first), name(last)),
        };
        let axis = |across| if across { "column" } else { "row" };
        match *edit {
            Edit::Set(ref cells, ref value) => {
                cells_of(area(cells)).for_each(|cell| self.set(cell, value));
                format!("SET {} {}", range(cells), json!(value))
            }
            Edit::Replace(ref old, ref new) => {
                self.cells
                    .iter_mut()
                    .flatten()
                    .filter(|cell| cell.1 == *old)
                    .for_each(|cell| cell.1 = new.clone());
                format!("UPDATE {} {}", json!(old), json!(new))
            }
            Edit::Merge(first, second) => {
                self.merge(inside(first), inside(second));
                format!(
                    "MERGE {} {} {}",
                    inside(first).0 + 1,
                    inside(first).1 + 1,
                    name(inside(second))
                )
            }
            Edit::MergeRange(ref cells) => {
                cells_of(area(cells)).for_each(|cell| self.merge(area(cells).0, cell));
                format!("MERGE {}", range(cells))
            }
            Edit::Unmerge(ref cells) | Edit::Fill(ref cells) => {
                let fills = matches!(edit, Edit::Fill(_));
                cells_of(area(cells)).for_each(|cell| self.dissolve(cell, fills));
                format!(
                    "{} {}",
                    if fills { ":fill" } else { "UNMERGE" },
                    range(cells)
                )
            }
            Edit::MergeEqual(ref cells, across) => {
                for cell in cells_of(area(cells)) {
                    let next = (cell.0 + usize::from(!across), cell.1 + usize::from(across));
                    if cells_of(area(cells)).any(|other| other == next)
                        && !self.value(cell).is_empty()
                        && self.value(cell) == self.value(next)
                    {
                        self.merge(cell, next);
                    }
                }
                format!(
                    ":merge-equal {}{}",
                    range(cells),
                    if across { " --across" } else { "" }
                )
            }
            Edit::Insert { across, at, count } => {
                self.transpose_if(across);
                let at = at % (self.cells.len() + 1);
                for _ in 0..count {
                    let bridges = |model: &Self, column: usize| {
                        at > 0
                            && at < model.cells.len()
                            && model.cells[at - 1][column].0 == model.cells[at][column].0
                    };
                    let row = (0..self.cells[0].len())
                        .map(|column| {
                            if bridges(self, column) {
                                self.cells[at][column].clone()
                            } else {
                                self.single("")
                            }
                        })
                        .collect();
                    self.cells.insert(at, row);
                }
                self.transpose_if(across);
                format!(":insert {} {} {count}", axis(across), at + 1)
            }
            Edit::Delete { across, at } if size.0.min(size.1) > 1 => {
                self.transpose_if(across);
                let at = at % self.cells.len();
                self.cells.remove(at);
                self.transpose_if(across);
                format!(":delete {} {}", axis(across), at + 1)
            }
            Edit::Delete { .. } | Edit::Clear => {
                self.all()
                    .for_each(|(row, column)| self.cells[row][column] = self.single(""));
                ":clear".into()
            }
        }
    }

    /// As the JSON export has it.
    fn exported(&self) -> Value {
        let groups = self
            .all()
            .map(|cell| (cell, self.members(cell), self.value(cell)));
        let listed = groups
            .filter(|(cell, members, value)| {
                members[0] == *cell && (members.len() > 1 || !value.is_empty())
            })
            .map(|(_, members, value)| {
                let cells: Vec<_> = members
                    .iter()
                    .map(|(row, column)| [row + 1, column + 1])
                    .collect();
                json!({"cells": cells, "value": Some(value).filter(|value| !value.is_empty())})
            });
        json!({"name": "Sheet1", "rows": self.cells.len(), "columns": self.cells[0].len(), "groups": listed.collect::<Vec<_>>()})
    }
}

pub(crate) fn edits(values: &'static [&'static str]) -> impl Strategy<Value = Edit> {
    let cell = || (0..30_usize, 0..30_usize);
    let area =
        move || prop_oneof![3 => cell().prop_map(|cell| (cell, cell)), 1 => (cell(), cell())];
    let word = move || prop::sample::select(values).prop_map(String::from);
    let value = move || prop_oneof![8 => word(), 1 => Just(String::new())];
    prop_oneof![
        12 => (area(), value()).prop_map(|(area, value)| Edit::Set(area, value)),
        8 => (word(), value()).prop_map(|(old, new)| Edit::Replace(old, new)),
        8 => (cell(), cell()).prop_map(|(first, second)| Edit::Merge(first, second)),
        1 => (cell(), cell()).prop_map(Edit::MergeRange),
        3 => area().prop_map(Edit::Unmerge),
        1 => area().prop_map(Edit::Fill),
        2 => ((cell(), cell()), any::<bool>()).prop_map(|(area, across)| Edit::MergeEqual(area, across)),
        1 => (any::<bool>(), 0..30_usize, 1..3_usize).prop_map(|(across, at, count)| Edit::Insert { across, at, count }),
        1 => (any::<bool>(), 0..30_usize).prop_map(|(across, at)| Edit::Delete { across, at }),
    ]
}

#[derive(Debug, Clone)]
enum Action {
    Edit(Edit),
    Undo(usize),
    Redo(usize),
    SaveAndOpen,
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let action = prop_oneof![
        40 => edits(&["a", "b", "1", "EMPTY", "a text too long to be stored inline"]).prop_map(Action::Edit),
        1 => Just(Action::Edit(Edit::Clear)),
        8 => (1..5_usize).prop_map(Action::Undo),
        6 => (1..3_usize).prop_map(Action::Redo),
        1 => Just(Action::SaveAndOpen),
    ];
    prop::collection::vec(action, 1..100)
}

fn exported(shell: &mut Shell) -> Value {
    serde_json::from_str::<Value>(&shell.run(":export - --format json").unwrap()).unwrap()["sheets"]
        [0]
    .take()
}

/// Moves steps from one stack to the other, if there are that many.
fn travel(model: &mut Model, count: usize, from: &mut Vec<Model>, to: &mut Vec<Model>) -> bool {
    let is_possible = count <= from.len();
    for _ in (0..count).filter(|_| is_possible) {
        to.push(std::mem::replace(model, from.pop().unwrap()));
    }
    is_possible
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn the_sheet_always_equals_the_model(side in 2..6_usize, actions in actions()) {
        let (folder, (mut model, mut shell)) = (Folder::new(), Model::with_shell(side));
        let (mut past, mut future) = (Vec::new(), Vec::new());
        for (turn, action) in actions.iter().enumerate() {
            let before = model.clone();
            match action {
                Action::Edit(edit) => drop(shell.run(&model.apply(edit)).unwrap()),
                Action::SaveAndOpen => {
                    let file = folder.path(&format!("{turn}.cells"));
                    shell.run(&format!(":save '{0}'\n:open '{0}'", file.display())).unwrap();
                }
                // The model does not know the step that resized the sheet.
                Action::Undo(count) => if travel(&mut model, *count, &mut past, &mut future) {
                    shell.run(&format!(":undo {count}")).unwrap();
                },
                Action::Redo(count) => prop_assert_eq!(shell.run(&format!(":redo {count}")).is_ok(), travel(&mut model, *count, &mut future, &mut past)),
            }
            if matches!(action, Action::SaveAndOpen) || (matches!(action, Action::Edit(_)) && before.exported() != model.exported()) {
                past.push(before);
                future.clear();
            }
            prop_assert_eq!(exported(&mut shell), model.exported(), "after {:?}", action);
        }
        let mut replayed = Shell::new();
        replayed.run(&shell.run(":history").unwrap()).unwrap();
        prop_assert_eq!(exported(&mut replayed), model.exported());
    }

    #[test]
    fn any_shape_and_text_survives_xlsx_and_html(edits in prop::collection::vec(edits(&["<b>&amp;", "=1+1", "007", "42", " 한  글\n\n", "_x000D_\r\t"]), 1..30)) {
        let (folder, (mut model, mut shell)) = (Folder::new(), Model::with_shell(5));
        edits.iter().for_each(|edit| drop(shell.run(&model.apply(edit)).unwrap()));
        for file in ["out.xlsx", "out.html"].map(|name| folder.path(name)) {
            shell.run(&format!(":export '{0}'\n:open '{0}'", file.display())).unwrap();
            prop_assert_eq!(&exported(&mut shell)["groups"], &model.exported()["groups"], "{:?}", file);
        }
    }
}
