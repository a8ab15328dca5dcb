//! Lists how two versions of a book differ, once their rows and columns are aligned.

mod align;
mod formulas;
mod lines;
mod sheets;

use foldhash::{HashMap, HashSet};
use formulas::{Successor, Successors};
use lines::align_with_history;
pub(crate) use lines::{Lines, Traces, trace_lines};

use super::{SheetId, Tab};
use crate::base::{Axis, Cell, Renumbering, Result, progress};
use crate::formula::as_shown;
use crate::sheet::{Content, Group, Sheet, Text, Value, ValueType};

pub(crate) struct SheetDiff<'a> {
    /// At least one of the two versions exists.
    pub(crate) old: Option<&'a Tab>,
    pub(crate) new: Option<&'a Tab>,
    pub(crate) differences: Vec<Difference>,
}

/// Says how two versions of a book are compared.
pub(crate) struct Comparison {
    /// If true, a formula differs from its value, and a number differs from a text that looks the
    /// same.
    pub(crate) compares_types: bool,
    /// If false, a renamed sheet counts as removed and added.
    pub(crate) pairs_renamed_sheets: bool,
    /// This is given if the old version is the book's own past.
    pub(crate) history: Option<Renumberings>,
}

/// Holds, for each sheet, the insertions and deletions that lead back to an earlier version.
pub(crate) type Renumberings = HashMap<SheetId, Vec<Renumbering>>;

impl SheetDiff<'_> {
    /// Returns the sheet's new name, or its old name if the sheet is removed.
    pub(crate) fn name(&self) -> &str {
        self.new.or(self.old).map_or("", |tab| &tab.name)
    }

    /// Returns the version of the sheet whose addresses a difference uses.
    pub(crate) fn sheet_of(&self, difference: &Difference) -> Option<&Sheet> {
        let tab = match difference {
            Difference::Removed | Difference::Deleted(..) | Difference::Unmerged(_) => self.old,
            _ => self.new,
        };
        Some(&tab?.sheet)
    }
}

/// A difference uses the new addresses, unless it describes something that was deleted or unmerged.
pub(crate) enum Difference {
    Added,
    Removed,
    Renamed { old_name: Text },
    Deleted(Axis, u32),
    Inserted(Axis, u32),
    Unmerged(Group),
    Merged(Group),
    Changed { cell: Cell, old: Text, new: Text },
}

/// Says what counts as a change in a cell that shows the same text as before.
#[derive(Clone, Copy)]
struct Strictness<'a> {
    successors: &'a Successors<'a>,
    compares_types: bool,
}

/// Lists the differences of each sheet. The removed sheets come first.
pub(crate) fn compare<'a>(
    old: &'a [Tab],
    new: &'a [Tab],
    comparison: &Comparison,
) -> Result<Vec<SheetDiff<'a>>> {
    let mut diffs = sheets::paired(old, new, comparison);

    let mut pairs = Vec::new();
    for diff in &diffs {
        let Some((old, new)) = diff.old.zip(diff.new) else {
            pairs.push(None);
            continue;
        };

        let history = comparison.history.as_ref().filter(|_| old.id == new.id);
        let undoing = history.and_then(|history| history.get(&new.id));
        pairs.push(Some(Pair::new(
            old,
            new,
            undoing.map_or(&[], Vec::as_slice),
        )?));
    }

    // Moving lines, or renaming or removing a sheet, rewrites formulas all over the book. The user
    // has not edited those formulas.
    let keeps_sheets = old
        .iter()
        .all(|old| new.iter().any(|tab| tab.name == old.name));
    let successors = Successors {
        list: pairs.iter().flatten().map(Pair::successor).collect(),
        may_have_rewritten: !keeps_sheets || !pairs.iter().flatten().all(Pair::is_unmoved),
    };
    let strictness = Strictness {
        successors: &successors,
        compares_types: comparison.compares_types,
    };

    for (diff, pair) in diffs.iter_mut().zip(&pairs) {
        if let Some(pair) = pair {
            diff.differences.extend(pair.differences(strictness)?);
        }
    }
    Ok(diffs)
}

struct Pair<'a> {
    old: &'a Sheet,
    new: &'a Sheet,
    old_name: &'a str,
    new_name: &'a str,
    rows: Lines,
    columns: Lines,
}

impl<'a> Pair<'a> {
    fn new(old: &'a Tab, new: &'a Tab, undoing: &[Renumbering]) -> Result<Self> {
        let [rows, columns] = align_with_history(&old.sheet, &new.sheet, undoing)?;
        Ok(Self {
            old: &old.sheet,
            new: &new.sheet,
            old_name: &old.name,
            new_name: &new.name,
            rows,
            columns,
        })
    }

    fn successor(&self) -> Successor<'_> {
        Successor {
            old_name: self.old_name,
            new_name: self.new_name,
            rows: &self.rows,
            columns: &self.columns,
        }
    }

    fn is_unmoved(&self) -> bool {
        self.rows.are_unmoved() && self.columns.are_unmoved()
    }

    fn differences(&self, strictness: Strictness) -> Result<Vec<Difference>> {
        let mut differences = Vec::new();
        for (axis, lines) in [(Axis::Row, &self.rows), (Axis::Column, &self.columns)] {
            differences.extend(
                lines
                    .deleted
                    .iter()
                    .map(|&line| Difference::Deleted(axis, line)),
            );
            differences.extend(
                lines
                    .inserted
                    .iter()
                    .map(|&line| Difference::Inserted(axis, line)),
            );
        }
        differences.extend(self.merge_differences());

        for (done, &(old_row, row)) in self.rows.kept.iter().enumerate() {
            progress::report(done, self.rows.kept.len())?;

            for &(old_column, column) in &self.columns.kept {
                let cell = Cell::new(row, column);
                if let Some([old, new]) =
                    self.change(Cell::new(old_row, old_column), cell, strictness)
                {
                    differences.push(Difference::Changed { cell, old, new });
                }
            }
        }
        Ok(differences)
    }

    /// Lists the groups that were unmerged and the groups that were merged. Only the cells that
    /// exist in both versions count, so a group that an insertion has stretched is not a
    /// difference.
    fn merge_differences(&self) -> Vec<Difference> {
        let new_address = |old: Cell| {
            let row = self.rows.new_number(old.row)?;
            let column = self.columns.new_number(old.column)?;
            Some(Cell::new(row, column))
        };
        let unless_inserted = |cell: Cell| {
            let is_inserted =
                self.rows.is_inserted(cell.row) || self.columns.is_inserted(cell.column);
            (!is_inserted).then_some(cell)
        };
        let old_groups = with_lasting_cells(self.old, new_address);
        let new_groups = with_lasting_cells(self.new, unless_inserted);

        let unmerged = groups_missing_from(&old_groups, &new_groups).map(Difference::Unmerged);
        let merged = groups_missing_from(&new_groups, &old_groups).map(Difference::Merged);
        unmerged.chain(merged).collect()
    }

    /// Returns the old and the new text of a cell that has changed. If the cell looks the same, the
    /// texts describe the change that cannot be seen.
    fn change(&self, old_cell: Cell, new_cell: Cell, strictness: Strictness) -> Option<[Text; 2]> {
        let old_own = own_content(self.old, old_cell);
        let new_own = own_content(self.new, new_cell);
        if old_own == new_own
            && (old_own.is_none() || self.old.style(old_cell) == self.new.style(new_cell))
        {
            return None;
        }

        let old = self.old.value(old_cell);
        let new = self.new.value(new_cell);
        let shown = [old, new].map(|value| value.map(Value::text).unwrap_or_default());
        if shown[0] != shown[1] {
            return Some(shown);
        }

        if let (Some(old), Some(new)) = (old, new)
            && let (Some(a), Some(b)) = (old.number(), new.number())
            && differ_in_digits(a, b)
            && old.raw_text() != new.raw_text()
        {
            return Some([old.raw_text(), new.raw_text()]);
        }

        let old_formula = old_own.and_then(Content::as_formula);
        let new_formula = new_own.and_then(Content::as_formula);
        let differs = match (old_formula, new_formula) {
            (Some(old), Some(new)) => {
                strictness
                    .successors
                    .is_changed(&old.text, &new.text, &self.successor())
            }
            // The first cell of an array formula speaks for the other cells of its block.
            (Some(formula), None) | (None, Some(formula)) => {
                strictness.compares_types && !formula.role.is_part()
            }
            (None, None) => strictness.compares_types && is_text(old) != is_text(new),
        };

        if !differs {
            return None;
        }
        Some([as_typed(self.old, old_cell), as_typed(self.new, new_cell)])
    }
}

/// Returns whether formulas take the value for a text.
fn is_text(value: Option<Value>) -> bool {
    value.is_some_and(|value| {
        value.value_type() == ValueType::Text && value.counted_number().is_none()
    })
}

/// Returns a cell's formula, or its value with an apostrophe before a text.
fn as_typed(sheet: &Sheet, cell: Cell) -> Text {
    if let Some(formula) = sheet.formula(cell) {
        return as_shown(&formula.text).into();
    }

    let text = sheet.text(cell).unwrap_or_default();
    if is_text(sheet.value(cell)) {
        format!("'{text}").into()
    } else {
        text
    }
}

/// Returns `None` unless the cell is the first of its group.
fn own_content(sheet: &Sheet, cell: Cell) -> Option<&Content> {
    if sheet.first(cell) != cell {
        return None;
    }
    sheet.content(cell)
}

/// Returns whether two numbers differ within the 15 digits that spreadsheets keep.
fn differ_in_digits(a: f64, b: f64) -> bool {
    (a - b).abs() > 1e-14 * a.abs().max(b.abs())
}

/// Returns each merged group with the new addresses of those of its cells that exist in both
/// versions. A group with fewer than two such cells is left out.
fn with_lasting_cells(
    sheet: &Sheet,
    lasting: impl Fn(Cell) -> Option<Cell>,
) -> Vec<(Group, Vec<Cell>)> {
    let groups = sheet.merged_groups().map(|group| {
        let cells: Vec<Cell> = group.cells.iter().copied().filter_map(&lasting).collect();
        (group, cells)
    });
    groups.filter(|(_, cells)| cells.len() > 1).collect()
}

/// Returns those of `groups` whose cells do not form a group among `others`.
fn groups_missing_from(
    groups: &[(Group, Vec<Cell>)],
    others: &[(Group, Vec<Cell>)],
) -> impl Iterator<Item = Group> {
    let known: HashSet<&Vec<Cell>> = others.iter().map(|(_, cells)| cells).collect();

    let lacking = groups
        .iter()
        .filter(move |(_, cells)| !known.contains(cells));
    lacking.map(|(group, _)| group.clone())
}
