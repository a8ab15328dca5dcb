//! The drawn table, read back as a canvas of characters.

use std::collections::BTreeMap;

use proptest::prelude::*;
use unicode_width::UnicodeWidthChar;

use crate::model::{Model, edits};
use crate::support::Folder;

/// The box characters with an arm going up, right, down and left.
const ARMS: [(&str, (i32, i32)); 4] = [
    ("╵└│├┘┴┤┼", (-1, 0)),
    ("╶└┌├─┴┬┼", (0, 1)),
    ("╷│┌├┐┤┬┼", (1, 0)),
    ("╴┘─┴┐┤┬┼", (0, -1)),
];

/// Each character by its row and screen column. Fails on a line that meets nothing.
pub(crate) fn closed_canvas(picture: &str) -> BTreeMap<(i32, i32), char> {
    let mut canvas = BTreeMap::new();
    for (y, line) in (0..).zip(picture.lines()) {
        line.chars().fold(0, |x, character| {
            canvas.insert((y, x), character);
            x + character.width().unwrap() as i32
        });
    }
    for (&(y, x), &character) in &canvas {
        for (side, (_, (dy, dx))) in ARMS
            .iter()
            .enumerate()
            .filter(|(_, (arm, _))| arm.contains(character))
        {
            let meets = canvas
                .get(&(y + dy, x + dx))
                .is_some_and(|&other| ARMS[(side + 2) % 4].0.contains(other));
            assert!(meets, "a loose line at {y},{x} of\n{picture}");
        }
    }
    canvas
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn a_line_runs_exactly_between_different_groups(edits in prop::collection::vec(edits(&["rice", "비빔밥", "🍵", "cafe\u{301}", "two\nlines"]), 1..40)) {
        let (mut model, mut shell) = Model::with_shell(5);
        edits.iter().for_each(|edit| drop(shell.run(&model.apply(edit)).unwrap()));
        let (rows, columns) = (model.cells.len(), model.cells[0].len());
        let picture = shell.run(&format!(":show A1:{}{rows}", char::from(b'@' + columns as u8))).unwrap();
        let canvas = closed_canvas(&picture);

        // The labels say where each row and column starts.
        let xs: Vec<i32> = (1..=columns).map(|column| picture.find(&format!(" {column} ")).unwrap() as i32 + 1).collect();
        let ys: Vec<i32> = (0..).zip(picture.lines()).skip(1).filter(|(_, line)| line.trim_start().starts_with(char::is_numeric)).map(|(y, _)| y).collect();
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let differs = |other: Option<&(usize, String)>| other.is_none_or(|other| other.0 != model.cells[row][column].0);
            let (left, above) = (model.cells[row].get(column.wrapping_sub(1)), model.cells.get(row.wrapping_sub(1)).map(|above| &above[column]));
            prop_assert_eq!(canvas.get(&(ys[row], xs[column] - 2)) == Some(&'│'), differs(left), "{}", picture);
            prop_assert_eq!(canvas.get(&(ys[row] - 1, xs[column])) == Some(&'─'), differs(above), "{}", picture);
        }
    }
}

#[test]
fn each_piece_shows_the_value_once_with_a_shared_tag() {
    let picture = Folder::new().run("SET A1 메뉴\nMERGE A1:B1\nMERGE A1 A2\nSET C1 rice\nMERGE C1 A3\nSET B3 'open all day'\nMERGE B3:C3\n:show").ok();
    let expected = "     1 A      2 B   3 C
   ┌──────────────┬────────┐
 1 │ 메뉴         │ rice ¹ │
   │        ┌─────┼────────┤
 2 │        │     │        │
   ├────────┼─────┴────────┤
 3 │ rice ¹ │ open all day │
   └────────┴──────────────┘
";
    assert_eq!(picture, expected);
    assert!(
        Folder::new()
            .run("SET A1 far\nMERGE A1 Z9\n:show A1")
            .ok()
            .contains("far ¹")
    );
}

#[test]
fn the_longest_value_is_drawn_and_listed_whole() {
    let folder = Folder::with(
        "s.txt",
        format!(
            "SET A1 {}\nMERGE A1 A2\n:show\n:groups\n:cell A1",
            "가".repeat(32_767)
        ),
    );
    assert_eq!(
        folder.call(&["s.txt"], "").ok().matches('가').count(),
        3 * 32_767
    );
}
