//! A naive table: each cell holds a label for its group, and its own copy of the group's value.

use cellsh::Shell;
use serde_json::{Value, json};

use super::edits::{Axis, Cell, Edit, Range};

#[derive(Debug, Clone)]
pub(crate) struct Model {
    rows: Vec<Vec<Entry>>,
    labels_used: usize,
}

#[derive(Debug, Clone, Default)]
struct Entry {
    label: usize,
    value: String,
}

impl Model {
    /// An empty square.
    pub(crate) fn new(side: usize) -> Self {
        let mut model = Self {
            rows: vec![vec![Entry::default(); side]; side],
            labels_used: 0,
        };
        model.clear();
        model
    }

    /// A shell whose sheet is empty, and as large as the model.
    pub(crate) fn blank_shell(&self) -> Shell {
        let resize = format!(":resize {}x{}", self.rows.len(), self.rows[0].len());

        let mut shell = Shell::new();
        shell.run(&resize).unwrap();
        shell
    }

    /// All of the sheet.
    pub(crate) fn range(&self) -> Range {
        Range {
            first: Cell { row: 0, column: 0 },
            last: Cell {
                row: self.rows.len() - 1,
                column: self.rows[0].len() - 1,
            },
        }
    }

    pub(crate) fn are_joined(&self, a: Cell, b: Cell) -> bool {
        self.entry(a).label == self.entry(b).label
    }

    /// Makes an edit, with its places wrapped into the sheet, both here and in the shell.
    pub(crate) fn edit_with(&mut self, shell: &mut Shell, edit: &Edit) {
        let edit = edit.wrapped(self.range().last);

        shell.run(&edit.line()).unwrap();
        self.apply(edit);
    }

    /// As the JSON export has it.
    pub(crate) fn exported(&self) -> Value {
        let mut groups = Vec::new();
        for cell in self.range().cells() {
            let members = self.members(cell);
            let value = match self.value(cell) {
                text if text.is_empty() => None,
                text => Some(text),
            };

            if members[0] == cell && (members.len() > 1 || value.is_some()) {
                let cells = members.iter().map(|cell| [cell.row + 1, cell.column + 1]);
                groups.push(json!({"cells": Vec::from_iter(cells), "value": value}));
            }
        }

        json!({
            "name": "Sheet1",
            "rows": self.rows.len(),
            "columns": self.rows[0].len(),
            "groups": groups,
        })
    }

    fn apply(&mut self, edit: Edit) {
        match edit {
            Edit::Set(range, value) => self.each(range, |model, cell| model.set(cell, &value)),
            Edit::Replace { old, new } => self.replace(&old, &new),
            Edit::Merge(a, b) => self.merge(a, b),
            Edit::MergeRange(range) => {
                self.each(range, |model, cell| model.merge(range.first, cell));
            }
            Edit::Unmerge(range) => self.each(range, Self::unmerge),
            Edit::Fill(range) => self.each(range, Self::fill),
            Edit::MergeEqual(range, axis) => self.merge_equal(range, axis),
            Edit::Insert { axis, at, count } => {
                for _ in 0..count {
                    self.as_rows(axis, |model| model.insert_row(at));
                }
            }
            Edit::Delete { axis, at } => self.as_rows(axis, |model| drop(model.rows.remove(at))),
            Edit::Clear => self.clear(),
        }
    }

    fn each(&mut self, range: Range, action: impl Fn(&mut Self, Cell)) {
        for cell in range.cells() {
            action(self, cell);
        }
    }

    fn set(&mut self, cell: Cell, value: &str) {
        for member in self.members(cell) {
            self.entry_mut(member).value = value.to_owned();
        }
    }

    fn replace(&mut self, old: &str, new: &str) {
        for entry in self.rows.iter_mut().flatten() {
            if entry.value == old {
                entry.value = new.to_owned();
            }
        }
    }

    fn merge(&mut self, a: Cell, b: Cell) {
        let mut value = self.value(a);
        if value.is_empty() {
            value = self.value(b);
        }

        let label = self.entry(a).label;
        for member in self.members(b) {
            self.entry_mut(member).label = label;
        }
        self.set(a, &value);
    }

    fn unmerge(&mut self, cell: Cell) {
        let value = self.value(cell);

        self.set(cell, "");
        self.fill(cell);
        self.set(cell, &value);
    }

    fn fill(&mut self, cell: Cell) {
        for member in self.members(cell) {
            self.entry_mut(member).label = self.new_label();
        }
    }

    fn merge_equal(&mut self, range: Range, axis: Axis) {
        let cells = range.cells();

        for &cell in &cells {
            let next = cell.next(axis);
            let value = self.value(cell);

            if cells.contains(&next) && !value.is_empty() && value == self.value(next) {
                self.merge(cell, next);
            }
        }
    }

    fn insert_row(&mut self, at: usize) {
        let is_inside = at > 0 && at < self.rows.len();

        let mut new_row = Vec::new();
        for column in 0..self.rows[0].len() {
            if is_inside && self.rows[at - 1][column].label == self.rows[at][column].label {
                new_row.push(self.rows[at][column].clone());
            } else {
                new_row.push(self.new_entry());
            }
        }
        self.rows.insert(at, new_row);
    }

    fn clear(&mut self) {
        for cell in self.range().cells() {
            *self.entry_mut(cell) = self.new_entry();
        }
    }

    /// Lets a change to rows serve for columns too.
    fn as_rows(&mut self, axis: Axis, change: impl FnOnce(&mut Self)) {
        if axis == Axis::Row {
            return change(self);
        }

        self.transpose();
        change(self);
        self.transpose();
    }

    fn transpose(&mut self) {
        let mut columns = vec![Vec::new(); self.rows[0].len()];

        for row in self.rows.drain(..) {
            for (column, entry) in columns.iter_mut().zip(row) {
                column.push(entry);
            }
        }
        self.rows = columns;
    }

    /// In reading order.
    fn members(&self, cell: Cell) -> Vec<Cell> {
        let mut members = self.range().cells();
        members.retain(|&other| self.are_joined(cell, other));
        members
    }

    fn value(&self, cell: Cell) -> String {
        self.entry(cell).value.clone()
    }

    fn entry(&self, cell: Cell) -> &Entry {
        &self.rows[cell.row][cell.column]
    }

    fn entry_mut(&mut self, cell: Cell) -> &mut Entry {
        &mut self.rows[cell.row][cell.column]
    }

    fn new_entry(&mut self) -> Entry {
        Entry {
            label: self.new_label(),
            value: String::new(),
        }
    }

    fn new_label(&mut self) -> usize {
        self.labels_used += 1;
        self.labels_used
    }
}

/// The shell's first sheet, as the JSON export has it.
pub(crate) fn exported(shell: &mut Shell) -> Value {
    let json = shell.run(":export - --format json").unwrap();

    let mut book: Value = serde_json::from_str(&json).unwrap();
    book["sheets"][0].take()
}
