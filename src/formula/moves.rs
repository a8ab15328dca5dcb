//! Describes the changes to a workbook that its references must follow. Such a change is called a
//! move.

use std::borrow::Cow;
use std::iter;

use itertools::Either;

use super::area::Area;
use super::structured::{NewName, rename_columns};
use super::tokens::{self, REF_ERROR, Sheets, Target, Token};
use super::{SheetCopy, is_same_name, sheet_prefix};
use crate::base::{Axis, Cell, Offset, Range, Renumbering, RowSet, Shift, ShiftKind};
use crate::sheet::{Placement, RowOrder};

pub(super) const BUILT_IN_NAME_PREFIX: &str = "_xlnm.";

/// Each move uses the name that its sheet or table has at the time of the move.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Move {
    Shift {
        sheet: String,
        shift: Shift,
        /// Holds the line that inserted lines are made like, by its number before the insertion.
        like: Option<u32>,
    },
    /// Deletes scattered rows. This is a quick form of one `Shift` for each run of those rows.
    RemoveRows {
        sheet: String,
        rows: RowSet,
    },
    /// References to the moved cells follow them. References to the cells that they replace become
    /// `#REF!`.
    Block {
        sheet: String,
        range: Range,
        offset: Offset,
    },
    /// Works like `Block`, but the cells go to the sheet `to_sheet`.
    Transfer {
        sheet: String,
        range: Range,
        to_sheet: String,
        offset: Offset,
    },
    /// No formula follows this, but the cells' sparklines are copied too.
    Copy {
        sheet: String,
        range: Range,
        offset: Offset,
    },
    /// Only files of format versions 2 and 3 have this move, which their comments and links follow.
    Sort {
        sheet: String,
        order: RowOrder,
    },
    RenameSheet {
        sheet: String,
        name: String,
    },
    /// A run of sheets that ends on the deleted sheet now ends on its neighbour.
    DeleteSheet {
        sheet: String,
        before: String,
        after: String,
    },
    /// Renames or deletes columns, all at once. A deletion lists every column, in their order.
    RenameColumns {
        table: String,
        names: Vec<NewName>,
    },
    DeleteTable {
        table: String,
    },
    /// Adds the rows below a table object to that table. No cell moves. `range` is the table's old
    /// range.
    ExtendTable {
        sheet: String,
        table: String,
        range: Range,
        last_row: u32,
    },
    /// Only the references in the new copy of a sheet follow this, so it is never recorded.
    CopySheet(Box<SheetCopy>),
}

/// Says where a formula stands, which decides what its short references mean.
#[derive(Clone, Copy, Default)]
pub(crate) struct Location<'a> {
    /// This is empty for a formula that belongs to no sheet.
    pub(crate) sheet: &'a str,
    /// Names the table object that a bare `[Column]` means. It is empty outside tables.
    pub(crate) table: &'a str,
    /// This is `None` for a formula that stands in no cell, such as a chart's.
    pub(crate) cell: Option<Cell>,
}

impl<'a> Location<'a> {
    pub(crate) fn on(sheet: &'a str) -> Self {
        Self {
            sheet,
            ..Self::default()
        }
    }

    pub(crate) fn in_cell(sheet: &'a str, cell: Cell) -> Self {
        Self {
            cell: Some(cell),
            ..Self::on(sheet)
        }
    }

    /// Returns the formula's own row or column, if the formula stands in a cell of this sheet.
    pub(super) fn line_on(self, sheet: &str, axis: Axis) -> Option<u32> {
        let cell = self.cell.filter(|_| self.sheet == sheet)?;
        Some(axis.of(cell))
    }
}

/// Returns the text that a formula has when it is copied by this offset.
pub(crate) fn translate(formula: &str, offset: Offset) -> String {
    let translated = tokens::rewrite(formula, |token| match token.target {
        Target::Area(area) => with_area(formula, token, area, area.translated(offset)),
        _ => None,
    });
    translated.unwrap_or_else(|| formula.to_owned())
}

/// Works like [`translate`], but only for the references to the formula's own sheet `home`.
pub(crate) fn translate_on_sheet(formula: &str, offset: Offset, home: &str) -> String {
    let translated = tokens::rewrite(formula, |token| match token.target {
        Target::Area(area) if is_on(token, home, home) => {
            with_area(formula, token, area, area.translated(offset))
        }
        _ => None,
    });
    translated.unwrap_or_else(|| formula.to_owned())
}

/// Prepares a formula for moving from the sheet `old_home` to the sheet `new_home`, so that every
/// reference still means the same cells.
pub(crate) fn with_new_home(formula: &str, old_home: &str, new_home: &str) -> String {
    let moved = tokens::rewrite(formula, |token| match token.target {
        Target::Area(area) if token.sheets.is_none() => {
            Some(format!("{}{area}", sheet_prefix(old_home)))
        }
        Target::Area(area) if is_on(token, old_home, new_home) => Some(area.to_string()),
        _ => None,
    });
    moved.unwrap_or_else(|| formula.to_owned())
}

pub(super) fn with_area(
    formula: &str,
    token: &Token,
    old: Area,
    new: Option<Area>,
) -> Option<String> {
    match new {
        Some(new) if new == old => None,
        Some(new) => Some(format!("{}{new}", token.prefix(formula))),
        None => Some(format!("{}{REF_ERROR}", token.prefix(formula))),
    }
}

impl Move {
    /// Returns the formula as it is after this move, or `None` if the move does not change it.
    pub(crate) fn rewrite(&self, formula: &str, location: Location) -> Option<String> {
        tokens::rewrite(formula, |token| {
            self.rewrite_token(formula, token, location)
        })
    }

    pub(super) fn rewrite_token(
        &self,
        formula: &str,
        token: &Token,
        location: Location,
    ) -> Option<String> {
        if token.is_external() {
            return None;
        }

        let home = location.sheet;
        let target = &formula[token.target_start..token.span.end];

        match (self, &token.target) {
            (Self::Shift { sheet, .. } | Self::RemoveRows { sheet, .. }, &Target::Area(area))
                if is_on(token, home, sheet) =>
            {
                with_area(formula, token, area, self.shifted(area, location))
            }
            (
                Self::Block {
                    sheet,
                    range,
                    offset,
                },
                &Target::Area(area),
            ) if is_on(token, home, sheet) => {
                with_area(formula, token, area, area.after_move(*range, *offset))
            }
            (Self::Transfer { .. }, &Target::Area(area)) => {
                self.transferred(formula, token, area, location)
            }
            (Self::ExtendTable { sheet, .. }, &Target::Area(area)) if is_on(token, home, sheet) => {
                with_area(formula, token, area, Some(self.extended(area, location)?))
            }
            (Self::CopySheet(copy), _) => copy.rewrite_token(token, target),
            (Self::RenameSheet { sheet, name }, _) => {
                let prefix = replace_sheet(token.sheets.as_ref()?, sheet, name, name)?;
                Some(prefix + target)
            }
            (
                Self::DeleteSheet {
                    sheet,
                    before,
                    after,
                },
                _,
            ) => {
                let sheets = token.sheets.as_ref()?;
                if is_on(token, home, sheet) {
                    return Some(REF_ERROR.to_owned());
                }
                Some(replace_sheet(sheets, sheet, after, before)? + target)
            }
            (Self::RenameColumns { table, names }, Target::Table { name, brackets })
                if is_same_name(name, table) || (name.is_empty() && location.table == table) =>
            {
                Some(match rename_columns(brackets, names) {
                    Some(brackets) => format!("{}{name}{brackets}", token.prefix(formula)),
                    None => REF_ERROR.to_owned(),
                })
            }
            (Self::DeleteTable { table }, Target::Table { name, .. } | Target::Name(name))
                if is_same_name(name, table) =>
            {
                Some(REF_ERROR.to_owned())
            }
            _ => None,
        }
    }

    /// Rewrites a reference for a move between sheets.
    fn transferred(
        &self,
        formula: &str,
        token: &Token,
        area: Area,
        location: Location,
    ) -> Option<String> {
        let Self::Transfer {
            sheet,
            range,
            to_sheet,
            offset,
        } = self
        else {
            return None;
        };

        // An area that stands in no cell, such as a filter's range, cannot name another sheet.
        if token.sheets.is_none() && location.cell.is_none() {
            return None;
        }

        if is_on(token, location.sheet, sheet) && range.contains_range(area.range()) {
            let moved = area.after_move(*range, *offset)?;
            return Some(format!("{}{moved}", sheet_prefix(to_sheet)));
        }
        if is_on(token, location.sheet, to_sheet)
            && offset.target(*range).contains_range(area.range())
        {
            return with_area(formula, token, area, None);
        }
        None
    }

    /// An area that has all the data of some of a table's columns grows with the table. Returns
    /// `None` for any other area.
    fn extended(&self, area: Area, location: Location) -> Option<Area> {
        let Self::ExtendTable {
            sheet,
            table,
            range,
            last_row,
        } = self
        else {
            return None;
        };

        // A formula beside the data, such as a running total, means the rows up to its own.
        let own_row = location.line_on(sheet, Axis::Row);
        let is_in_last_row = location.table == table || own_row == Some(range.last.row);
        let cells = area.range();
        let has_all_data = range.contains_range(cells) && cells.first.row <= range.first.row + 1;
        if !has_all_data || (is_in_last_row && !area.is_fixed()) {
            return None;
        }

        let new_rows = Shift {
            kind: ShiftKind::Insert,
            axis: Axis::Row,
            at: range.last.row + 1,
            count: last_row - range.last.row,
        };
        Some(area.grown(
            area.growing_end(new_rows, range.last.row, own_row)?,
            new_rows,
        ))
    }

    /// Returns what a shift makes of an area on its sheet, or `None` if the area is deleted.
    fn shifted(&self, area: Area, location: Location) -> Option<Area> {
        let Some((sheet, renumbering)) = self.renumbering() else {
            return Some(area);
        };
        let shifted = area.renumbered(&renumbering)?;
        let Self::Shift {
            shift,
            like: Some(model),
            ..
        } = self
        else {
            return Some(shifted);
        };

        let own_line = location.line_on(sheet, shift.axis);
        match area.growing_end(*shift, *model, own_line) {
            Some(end) => Some(shifted.grown(end, *shift)),
            None => Some(shifted),
        }
    }

    /// Works like [`Self::rewrite`], but leaves the rows and columns without a `$` as they are. In
    /// a defined name, those are distances from whichever cell uses the name.
    pub(crate) fn rewrite_fixed(&self, formula: &str, location: Location) -> Option<String> {
        tokens::rewrite(formula, |token| match (self, &token.target) {
            (_, &Target::Area(area))
                if let Some((sheet, renumbering)) = self.renumbering()
                    && is_on(token, location.sheet, sheet) =>
            {
                let moved =
                    area.with_fixed_ends_of(self.shifted(area, location), renumbering.axis());
                with_area(formula, token, area, moved)
            }
            (Self::Block { .. } | Self::Transfer { .. }, Target::Area(area))
                if !area.is_fixed() =>
            {
                None
            }
            _ => self.rewrite_token(formula, token, location),
        })
    }

    /// Rewrites the formula of the defined name `name`, which belongs to the sheet `home` or to
    /// none.
    pub(super) fn rewrite_name(&self, name: &str, formula: &str, home: &str) -> Option<String> {
        if !name.starts_with(BUILT_IN_NAME_PREFIX) {
            return self.rewrite_fixed(formula, Location::on(home));
        }

        // Print areas and the like must stay on their sheet. They are never relative, although some
        // programs leave out their `$`.
        match self {
            Self::Transfer { .. } => None,
            _ => self.rewrite(formula, Location::on(home)),
        }
    }

    /// Returns where the content of a cell on the sheet `home` goes, or `None` if it is lost.
    pub(crate) fn cell_after(&self, cell: Cell, home: &str) -> Option<Cell> {
        match self {
            Self::Shift { sheet, shift, .. } if sheet == home => shift.map(cell),
            Self::RemoveRows { sheet, rows } if sheet == home => {
                Some(Cell::new(rows.map_row(cell.row)?, cell.column))
            }
            Self::Sort { sheet, order } if sheet == home => Some(order.place(cell)),
            Self::Block {
                sheet,
                range,
                offset,
            } if sheet == home => {
                if range.contains(cell) {
                    cell.moved_by(*offset)
                } else if offset.target(*range).contains(cell) {
                    None
                } else {
                    Some(cell)
                }
            }
            Self::Copy {
                sheet,
                range,
                offset,
            } if sheet == home && offset.target(*range).contains(cell) => None,
            _ => Some(cell),
        }
    }

    /// Returns the cells that this move copies on the sheet `home`, and how far it copies them.
    pub(super) fn copy_on(&self, home: &str) -> Option<(Range, Offset)> {
        match self {
            Self::Copy {
                sheet,
                range,
                offset,
            } if sheet == home => Some((*range, *offset)),
            _ => None,
        }
    }

    /// Returns false for the moves that leave every reference and every name as it is.
    pub(crate) fn changes_references(&self) -> bool {
        !matches!(self, Self::Copy { .. } | Self::Sort { .. })
    }

    /// Returns a sheet's name after this move, or `None` if the sheet is deleted.
    pub(crate) fn name_after<'a>(&'a self, old: &'a str) -> Option<&'a str> {
        match self {
            Self::RenameSheet { sheet, name } if sheet == old => Some(name),
            Self::CopySheet(copy) if copy.original == old => Some(&copy.name),
            Self::DeleteSheet { sheet, .. } if sheet == old => None,
            _ => Some(old),
        }
    }

    /// Returns the sheet and the new numbers of its lines, if this move inserts or deletes any.
    fn renumbering(&self) -> Option<(&str, Renumbering)> {
        match self {
            Self::Shift { sheet, shift, .. } => Some((sheet, Renumbering::Shift(*shift))),
            Self::RemoveRows { sheet, rows } => Some((sheet, Renumbering::Remove(rows.clone()))),
            _ => None,
        }
    }

    pub(crate) fn renumbering_on(&self, name: &str) -> Option<Renumbering> {
        let (sheet, renumbering) = self.renumbering()?;
        (sheet == name).then_some(renumbering)
    }

    /// Returns this move, or the shifts that it stands for if it removes scattered rows.
    pub(super) fn simple_steps(&self) -> impl Iterator<Item = Cow<'_, Self>> {
        let Self::RemoveRows { sheet, rows } = self else {
            return Either::Left(iter::once(Cow::Borrowed(self)));
        };

        Either::Right(rows.shifts().map(|shift| {
            Cow::Owned(Self::Shift {
                sheet: sheet.clone(),
                shift,
                like: None,
            })
        }))
    }

    pub(super) fn shift_on(&self, name: &str) -> Option<Shift> {
        match self {
            Self::Shift { sheet, shift, .. } if sheet == name => Some(*shift),
            _ => None,
        }
    }

    /// Returns the line that the inserted lines are made like, if there is one.
    pub(crate) fn model(&self) -> Option<u32> {
        match self {
            Self::Shift { like, .. } => *like,
            _ => None,
        }
    }
}

/// Lists the areas of a formula such as `'My sheet'!$A$1:$B$1,'My sheet'!$C$3`. Returns `None` if
/// the formula names anything but areas of this sheet.
pub(crate) fn areas_on(sheet: &str, formula: &str) -> Option<Vec<Range>> {
    let areas = tokens::tokens(formula).map(|token| match token.target {
        Target::Area(area) if is_on(&token, "", sheet) => Some(area.range()),
        _ => None,
    });
    areas.collect()
}

/// Returns whether a reference names this sheet and no other.
pub(super) fn is_on(token: &Token, home: &str, sheet: &str) -> bool {
    match &token.sheets {
        None => home == sheet,
        Some(sheets) if sheets.is_external => false,
        Some(Sheets { first, last, .. }) => {
            is_same_name(first, sheet) && is_same_name(last.as_ref().unwrap_or(first), sheet)
        }
    }
}

/// Returns a reference's prefix with the sheet `old` replaced. The sheet becomes `as_first` at the
/// start of a run of sheets, and `as_last` at its end.
fn replace_sheet(sheets: &Sheets, old: &str, as_first: &str, as_last: &str) -> Option<String> {
    let starts = is_same_name(&sheets.first, old);
    let first = if starts { as_first } else { &sheets.first };

    let last = match &sheets.last {
        Some(last) if is_same_name(last, old) => as_last,
        _ if !starts => return None,
        Some(last) => last,
        None => first,
    };
    if first == last {
        return Some(sheet_prefix(first));
    }
    Some(sheet_prefix(&format!("{first}:{last}")))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::formula::MoveList;

    fn shift(kind: ShiftKind, axis: Axis, at: u32) -> Move {
        let shift = Shift {
            kind,
            axis,
            at,
            count: 2,
        };
        Move::Shift {
            sheet: "Data".into(),
            shift,
            like: None,
        }
    }

    #[track_caller]
    fn assert_rewrites(step: &Move, cases: &[(&str, &str)]) {
        for &(old, new) in cases {
            assert_eq!(
                step.rewrite(old, Location::on("Data"))
                    .as_deref()
                    .unwrap_or(old),
                new
            );
        }
    }

    #[test]
    fn an_insertion_moves_references_and_nothing_else() {
        assert_rewrites(
            &shift(ShiftKind::Insert, Axis::Row, 3),
            &[
                ("A2+$B$3*sum(c1:C4)", "A2+$B$5*sum(C1:C6)"),
                (
                    "'data'!A3+Other!A3+Jan:Data!A3",
                    "'data'!A5+Other!A3+Jan:Data!A3",
                ),
                ("SUM(A:A,2:4,B5:B1048576)", "SUM(A:A,2:6,B7:B1048576)"),
                (
                    "\"A3\"\"A3\"&LOG10(1E3)&[1]Data!A3&T[A3]&A3B",
                    "\"A3\"\"A3\"&LOG10(1E3)&[1]Data!A3&T[A3]&A3B",
                ),
                (
                    "A3:INDEX(B4,1)+#REF!A3+#DIV/0!+A4",
                    "A5:INDEX(B6,1)+#REF!A3+#DIV/0!+A6",
                ),
                ("A1048576", "#REF!"),
            ],
        );
    }

    #[test]
    fn a_deletion_shrinks_areas_or_leaves_an_error() {
        assert_rewrites(
            &shift(ShiftKind::Delete, Axis::Column, 2),
            &[
                ("A1+D1+SUM(A1:C2,C:F)", "A1+B1+SUM(A1:A2,B:D)"),
                ("B1+SUM(Data!B1:C9)", "#REF!+SUM(Data!#REF!)"),
            ],
        );
    }

    #[test]
    fn references_follow_moved_cells_and_lose_those_that_are_replaced() {
        let step = Move::Block {
            sheet: "Data".into(),
            range: Range::parse("A1:B2").unwrap(),
            offset: Offset {
                rows: 1,
                columns: 0,
            },
        };
        assert_rewrites(
            &step,
            &[(
                "$A$1+SUM(A1:B2,A1:C1,A:A)+B3+Other!A1",
                "$A$2+SUM(A2:B3,A1:C1,A:A)+#REF!+Other!A1",
            )],
        );

        let moves = [step];
        let move_list = MoveList {
            moves: &moves,
            home: "Data",
        };
        assert_eq!(move_list.name("Near", "A1+$B$1"), "A1+$B$2");
        assert_eq!(move_list.places("A1:B2"), "A1:B2");
    }

    #[test]
    fn references_follow_their_sheet() {
        let rename = Move::RenameSheet {
            sheet: "Jan".into(),
            name: "Bob's".into(),
        };
        let delete = Move::DeleteSheet {
            sheet: "Jan".into(),
            before: "Dec".into(),
            after: "Feb".into(),
        };

        assert_rewrites(
            &rename,
            &[(
                "jan!A1+Jan!Total+Jan:Mar!A1",
                "'Bob''s'!A1+'Bob''s'!Total+'Bob''s:Mar'!A1",
            )],
        );
        assert_rewrites(
            &delete,
            &[("Jan!A1+Jan:Mar!A1+Dec:Jan!A1", "#REF!+'Feb:Mar'!A1+Dec!A1")],
        );
    }

    #[test]
    fn structured_references_follow_their_columns() {
        let names =
            [("a", "b"), ("b", "No. #"), ("c", "")].map(|(old, new)| (old.into(), new.into()));
        let step = Move::RenameColumns {
            table: "T".into(),
            names: names.into(),
        };

        assert_rewrites(
            &step,
            &[
                (
                    "T[a]+T[[#All],[A]:[b]]+U[a]+T[c]+[a]",
                    "T[b]+T[[#All],[b]:[No. '#]]+U[a]+#REF!+[a]",
                ),
                ("T[[a]:[c]]+T[[c]:[c]]", "T[[b]:[No. '#]]+#REF!"),
            ],
        );
    }

    #[test]
    fn only_the_fixed_ends_in_a_defined_name_are_shifted() {
        let moves = [shift(ShiftKind::Delete, Axis::Row, 2)];
        let move_list = MoveList {
            moves: &moves,
            home: "Data",
        };

        assert_eq!(
            move_list.name("Near", "$B2+$C$9+SUM(C$5:C8)"),
            "$B2+$C$7+SUM(C$3:C8)"
        );
        assert_eq!(move_list.name("_xlnm.Print_Area", "A1:B9"), "A1:B7");
        assert_eq!(move_list.areas("A2 A2:A8 B3"), "A2:A6");
    }

    #[test]
    fn a_copy_moves_only_relative_references() {
        let offset = Offset {
            rows: 1,
            columns: -1,
        };

        assert_eq!(
            translate("B1+$B1+B$1+C:C+A1", offset),
            "A2+$B2+A$1+B:B+#REF!"
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn an_insertion_and_its_deletion_cancel(
            formula in r#"([-+(),:!#'"\[\]값 ]|Data!|\$?[A-D]\$?[1-5],|[A-B][1-2]:[C-D][3-5],){0,12}"#,
            at in 1..6_u32,
        ) {
            let moves = [ShiftKind::Insert, ShiftKind::Delete].map(|kind| shift(kind, Axis::Row, at));
            let move_list = MoveList { moves: &moves, home: "Data" };

            prop_assert_eq!(move_list.formula(&formula), formula);
        }
    }
}
