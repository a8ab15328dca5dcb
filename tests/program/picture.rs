//! The drawn table.

use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::canvas::Canvas;
use crate::support::edits::{Cell, edits};
use crate::support::model::Model;
use crate::support::{Folder, assert_contains};

const WORDS: &[&str] = &["rice", "비빔밥", "🍵", "cafe\u{301}", "two\nlines"];

/// The screen column in which a column's text starts, as its label shows.
fn x_of_column(picture: &str, column: usize) -> i32 {
    let label = format!(" {} ", column + 1);
    picture.find(&label).unwrap() as i32 + 1
}

/// The line on which a row starts, as its label shows.
fn y_of_row(picture: &str, row: usize) -> i32 {
    let label = format!("{} ", row + 1);

    let mut below_labels = picture.lines().skip(1);
    let index = below_labels.position(|line| line.trim_start().starts_with(&label));
    index.unwrap() as i32 + 1
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn a_line_runs_exactly_between_different_groups(edits in vec(edits(WORDS), 1..40)) {
        let mut model = Model::new(5);
        let mut shell = model.blank_shell();
        for edit in &edits {
            model.edit_with(&mut shell, edit);
        }

        let picture = shell.run(&format!(":show {}", model.range())).unwrap();
        let canvas = Canvas::of(&picture);
        prop_assert!(canvas.is_closed(), "{}", picture);

        for cell @ Cell { row, column } in model.range().cells() {
            let x = x_of_column(&picture, column);
            let y = y_of_row(&picture, row);
            let joins_left = column > 0 && model.are_joined(cell, Cell { row, column: column - 1 });
            let joins_above = row > 0 && model.are_joined(cell, Cell { row: row - 1, column });

            prop_assert_eq!(canvas.at(y, x - 2) == '│', !joins_left, "{} in\n{}", cell, picture);
            prop_assert_eq!(canvas.at(y - 1, x) == '─', !joins_above, "{} in\n{}", cell, picture);
        }
    }
}

#[test]
fn each_piece_shows_the_value_once_with_a_shared_tag() {
    let outcome = Folder::new().run(
        "SET A1 메뉴
         MERGE A1:B1
         MERGE A1 A2
         SET C1 rice
         MERGE C1 A3
         SET B3 'open all day'
         MERGE B3:C3
         :show",
    );

    let expected = "     1 A       2 B   3 C
   ┌───────────────┬─────────┐
 1 │ 메뉴          │ rice ◆1 │
   │         ┌─────┼─────────┤
 2 │         │     │         │
   ├─────────┼─────┴─────────┤
 3 │ rice ◆1 │ open all day  │
   └─────────┴───────────────┘
";
    assert_eq!(outcome.ok(), expected);
}

#[test]
fn a_piece_is_tagged_even_if_the_others_are_out_of_sight() {
    let picture = Folder::new().run("SET A1 far\nMERGE A1 Z9\n:show A1").ok();

    assert_contains(&picture, "far ◆1");
}

#[test]
fn the_longest_value_is_drawn_and_listed_whole() {
    let value = "가".repeat(32_767);
    let script = format!("SET A1 {value}\nMERGE A1 A2\n:show\n:groups\n:cell A1");

    let printed = Folder::with("s.txt", script).call(&["s.txt"]).ok();

    assert_eq!(printed.matches('가').count(), 3 * 32_767);
}
