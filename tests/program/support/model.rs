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
    /// Makes an empty model with as many rows as columns.
    pub(crate) fn new(side: usize) -> Self {
        let mut model = Self {
            rows: vec![vec![Entry::default(); side]; side],
            labels_used: 0,
        };
        model.clear();
        model
    }

    /// Returns a shell whose sheet is empty, and as large as the model.
    pub(crate) fn blank_shell(&self) -> Shell {
        let resize = format!(":resize {}x{}", self.rows.len(), self.rows[0].len());

        let mut shell = Shell::new();
        shell.run(&resize).unwrap();
        shell
    }

    /// Returns the range of the whole sheet.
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

        let result = shell.run(&edit.line());
        if self.is_refused(&edit) {
            assert!(result.unwrap_err().to_string().contains("cuts through"));
        } else {
            result.unwrap();
            self.apply(edit);
        }
    }

    /// Returns the sheet as the JSON export has it.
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

    fn is_refused(&self, edit: &Edit) -> bool {
        match *edit {
            Edit::MergeNested(range, _) | Edit::FillDown(range) | Edit::Sort { range, .. } => {
                self.cuts(range)
            }
            Edit::Copy(range, to) => self.cuts(range) || self.cuts(range.at(to)),
            Edit::Move(range, to) => {
                let mut vacated = self.clone();
                vacated.each(range, Self::vacate);
                self.cuts(range) || vacated.cuts(range.at(to))
            }
            _ => false,
        }
    }

    fn cuts(&self, range: Range) -> bool {
        let inside = range.cells();
        let mut members = inside.iter().flat_map(|&cell| self.members(cell));
        members.any(|member| !inside.contains(&member))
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
            Edit::MergeEqual(range, axis) => self.merge_equal(range, axis, false),
            Edit::MergeNested(range, axis) => self.merge_equal(range, axis, true),
            Edit::FillDown(range) => {
                self.each(range, |model, cell| model.fill_from_above(cell, range))
            }
            Edit::Copy(range, to) => self.put(self.clone(), range, to),
            Edit::Move(range, to) => {
                let original = self.clone();
                self.each(range, Self::vacate);
                self.put(original, range, to);
            }
            Edit::Sort { range, descending } => self.sort(range, descending),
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

    fn vacate(&mut self, cell: Cell) {
        *self.entry_mut(cell) = self.new_entry();
    }

    fn put(&mut self, original: Self, range: Range, to: Cell) {
        for (from, to) in range.cells().into_iter().zip(range.at(to).cells()) {
            let mut entry = original.entry(from).clone();
            entry.label += original.labels_used + range.cells().len();
            *self.entry_mut(to) = entry;
        }
        self.relabel();
    }

    /// Numbers the labels from 1 again, so that they stay small.
    fn relabel(&mut self) {
        let labels: Vec<usize> = self
            .rows
            .iter()
            .flatten()
            .map(|entry| entry.label)
            .collect();

        for entry in self.rows.iter_mut().flatten() {
            entry.label = 1 + labels
                .iter()
                .position(|&label| label == entry.label)
                .unwrap();
        }
        self.labels_used = labels.len();
    }

    fn fill_from_above(&mut self, cell: Cell, range: Range) {
        let above = (range.first.row..cell.row)
            .rev()
            .map(|row| self.value(Cell { row, ..cell }));
        let nearest = above.into_iter().find(|value| !value.is_empty());

        if self.value(cell).is_empty() {
            self.set(cell, &nearest.unwrap_or_default());
        }
    }

    fn sort(&mut self, range: Range, descending: bool) {
        // A record goes on past a row if some group lies both in or above it, and below it.
        let rows = Vec::from_iter(range.first.row..=range.last.row);
        let is_tied = |row: usize| {
            let upper = range.cells().into_iter().filter(|cell| cell.row <= row);
            upper
                .flat_map(|cell| self.members(cell))
                .any(|member| member.row > row)
        };
        let mut records: Vec<&[usize]> = rows.chunk_by(|&row, _| is_tied(row)).collect();

        let key = |record: &[usize]| {
            let text = self.value(Cell {
                row: record[0],
                ..range.first
            });
            let number = text
                .parse::<u32>()
                .ok()
                .filter(|number| number.to_string() == text);
            (number.is_none(), number, text.trim().to_lowercase())
        };
        records.sort_by(|a, b| {
            if descending {
                key(b).cmp(&key(a))
            } else {
                key(a).cmp(&key(b))
            }
        });
        records.sort_by_key(|record| {
            self.value(Cell {
                row: record[0],
                ..range.first
            })
            .is_empty()
        });

        let original = self.rows.clone();
        for (old, &new) in records.concat().into_iter().zip(&rows) {
            let columns = range.first.column..=range.last.column;
            self.rows[new][columns.clone()].clone_from_slice(&original[old][columns]);
        }
    }

    fn merge_equal(&mut self, range: Range, axis: Axis, is_nested: bool) {
        let cells = range.cells();

        for &cell in &cells {
            let next = cell.next(axis);
            let value = self.value(cell);

            let mut earlier = cells
                .iter()
                .take_while(|&&other| other != cell)
                .filter(|other| match axis {
                    Axis::Row => other.row == cell.row,
                    Axis::Column => other.column == cell.column,
                });
            if !cells.contains(&next)
                || (is_nested
                    && earlier.any(|&other| self.value(other) != self.value(other.next(axis))))
            {
                continue;
            }

            if !value.is_empty() && value == self.value(next) {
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
        self.each(self.range(), Self::vacate);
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

    /// The cells are in reading order.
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

/// Returns the shell's first sheet, as the JSON export has it.
pub(crate) fn exported(shell: &mut Shell) -> Value {
    let json = shell.run(":export - --format json").unwrap();

    let mut book: Value = serde_json::from_str(&json).unwrap();
    book["sheets"][0].take()
}
