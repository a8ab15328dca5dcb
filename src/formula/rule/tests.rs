//! Compares rules with a model in which every cell has its own formula.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::base::RowSet;
use crate::formula::{Location, translate};

const HOME: &str = "Data";

fn rule(areas: &str, formula: &str) -> Rule {
    Rule {
        areas: areas.split(' ').filter_map(Range::parse).collect(),
        formulas: vec![formula.to_owned()],
    }
}

fn shift(sheet: &str, kind: ShiftKind, axis: Axis, at: u32, count: u32) -> Move {
    Move::Shift {
        sheet: sheet.into(),
        shift: Shift {
            kind,
            axis,
            at,
            count,
        },
        like: None,
    }
}

fn after(rule: &Rule, moves: &[Move]) -> Vec<Rule> {
    let move_list = MoveList { moves, home: HOME };
    Rule::gather(&move_list.rule_parts(rule.parts()).unwrap())
}

fn after_row_shift(old: &Rule, kind: ShiftKind, at: u32) -> Vec<Rule> {
    after(old, &[shift(HOME, kind, Axis::Row, at, 1)])
}

#[test]
fn only_the_cell_whose_neighbour_has_moved_away_gets_a_rule_of_its_own() {
    let old = rule("A2:A10", "A2<>A1");

    assert_eq!(
        after_row_shift(&old, ShiftKind::Insert, 5),
        [rule("A2:A5 A7:A11", "A2<>A1"), rule("A6", "A6<>A4")]
    );
    assert_eq!(
        after_row_shift(&old, ShiftKind::Delete, 1),
        [rule("A1", "A1<>#REF!"), rule("A2:A9", "A2<>A1")]
    );
}

#[test]
fn a_rule_on_a_whole_column_stays_one_rule() {
    let own_row = rule("C1:C1048576", "$B1=1");
    for kind in [ShiftKind::Insert, ShiftKind::Delete] {
        for at in [1, 2, 9] {
            assert_eq!(after_row_shift(&own_row, kind, at), vec![own_row.clone()]);
        }
    }

    for neighbour in ["A1<>A1048576", "A1<>A2"] {
        let old = rule("A1:A1048576", neighbour);
        assert_eq!(after_row_shift(&old, ShiftKind::Insert, 1), [old]);
    }
}

#[test]
fn a_rule_that_has_wrapped_round_the_edge_is_cut_like_any_other() {
    let old = rule("A1:A1048576", "A1<>A1048576");

    assert_eq!(
        after_row_shift(&old, ShiftKind::Insert, 5),
        [
            rule("A1:A5 A7:A1048576", "A1<>A1048576"),
            rule("A6", "A6<>A4")
        ]
    );
}

#[test]
fn the_formulas_of_several_areas_are_written_for_their_common_corner() {
    assert_eq!(
        after_row_shift(&rule("B8:B9 B2:B3", "A2>7"), ShiftKind::Insert, 5),
        [rule("B2:B3 B9:B10", "A2>7")]
    );
    assert_eq!(
        after_row_shift(&rule("C2 B3", "B2>7"), ShiftKind::Insert, 1),
        [rule("C3", "C3>7"), rule("B4", "B4>7")]
    );
}

/// Fails if two rules hold for one cell.
fn formulas_by_cell(rules: &[Rule]) -> BTreeMap<Cell, String> {
    let mut formulas = BTreeMap::new();

    for rule in rules {
        for cell in rule.areas.iter().flat_map(|area| area.cells()) {
            let offset = Offset::between(rule.areas[0].first, cell);
            let replaced = formulas.insert(cell, translate(&rule.formulas[0], offset));
            assert_eq!(replaced, None, "{cell}");
        }
    }
    formulas
}

/// A range that has shrunk to one line may name its two ends in either order.
fn without_dollars(formula: &str) -> String {
    formula.replace('$', "")
}

fn ranges() -> impl Strategy<Value = Range> {
    let cells = || (2..9_u32, 2..7_u32).prop_map(|(row, column)| Cell::new(row, column));
    (cells(), cells()).prop_map(|(a, b)| Range::spanning(a, b))
}

fn moves() -> impl Strategy<Value = Move> {
    let kinds = select(vec![ShiftKind::Insert, ShiftKind::Delete]);
    let sheets = select(vec![HOME, HOME, "Other"]);
    let shifts = (
        sheets,
        kinds,
        select(Axis::BOTH.to_vec()),
        1..9_u32,
        1..4_u32,
    );

    prop_oneof![
        vec(1..12_u32, 1..6).prop_map(|rows| Move::RemoveRows {
            sheet: HOME.into(),
            rows: RowSet::new(rows).unwrap(),
        }),
        shifts.prop_map(|(sheet, kind, axis, at, count)| shift(sheet, kind, axis, at, count)),
        (ranges(), ranges()).prop_map(|(range, target)| Move::Block {
            sheet: HOME.into(),
            range,
            offset: Offset::between(range.first, target.first),
        }),
    ]
}

proptest! {
    #![proptest_config(crate::testing::seeded(1500))]

    #[test]
    fn each_cell_keeps_testing_the_same_cells(
        range in ranges(),
        formula in select(vec!["B2<>B1", "$C2>$D$4", "SUM(B$2:B2)", "SUM(A1:C4)", "Other!B2+C3", "B:B"]),
        moves in vec(moves(), 1..4),
    ) {
        let old = Rule { areas: vec![range], formulas: vec![formula.to_owned()] };

        let mut expected = formulas_by_cell(std::slice::from_ref(&old));
        for step in &moves {
            expected = expected
                .into_iter()
                .filter_map(|(cell, text)| {
                    let moved = step.rewrite(&text, Location::on(HOME));
                    Some((step.cell_after(cell, HOME)?, moved.unwrap_or(text)))
                })
                .collect();
        }

        let found = formulas_by_cell(&after(&old, &moves));
        for (cell, text) in &expected {
            prop_assert_eq!(found.get(cell).map(|text| without_dollars(text)), Some(without_dollars(text)), "{}", cell);
        }
    }
}
