//! Pictures of a table whose values are scattered, as they are in the contest.

use proptest::collection::btree_set;
use proptest::prelude::*;

use crate::support::{Folder, Terminal, assert_contains, assert_lacks};

fn at_prompt_after(script: &str) -> (Folder, Terminal) {
    let folder = Folder::with("s.txt", script);
    let terminal = Terminal::at_prompt(&folder, &["s.txt", "-i"]);
    (folder, terminal)
}

#[test]
fn empty_rows_and_columns_fold_into_gaps() {
    let (_folder, mut terminal) = at_prompt_after("UPDATE 1 1 a\nUPDATE 3 1 b\nUPDATE 50 50 c\n");

    assert_contains(
        &terminal.enter(":show"),
        "      1 A   …   50 AX
    ┌─────┬───┬───────┐
  1 │ a   │   │       │
    ├─────┼───┼───────┤
  2 │     │   │       │
    ├─────┼───┼───────┤
  3 │ b   │   │       │
    ├─────┼───┼───────┤
  ⋮ │     │   │       │
    ├─────┼───┼───────┤
 50 │     │   │ c     │
    └─────┴───┴───────┘",
    );
}

#[test]
fn plain_output_is_not_folded() {
    let picture = Folder::new().run("UPDATE 50 1 a\n:show").ok();

    assert_eq!(picture.lines().count(), 102);
    assert_lacks(&picture, "⋮");
}

proptest! {
    #![proptest_config(crate::testing::seeded(12))]

    #[test]
    fn each_value_is_drawn_or_listed_once(cells in btree_set((1..=50, 1..=50), 1..30)) {
        let lines = cells.iter().map(|(row, column)| format!("UPDATE {row} {column} v{row}x{column}y\n"));
        let (_folder, mut terminal) = at_prompt_after(&String::from_iter(lines));
        let screen = terminal.enter(":show");

        for (row, column) in cells {
            let value = format!("v{row}x{column}y");
            prop_assert_eq!(screen.matches(&value).count(), 1, "{} in\n{}", value, screen);

            let line = screen.lines().find(|line| line.contains(&value)).unwrap();
            let is_drawn = line.trim_start().starts_with(&format!("{row} │"));
            prop_assert!(is_drawn || line.contains(&format!("{row} {column} (")), "{}", line);
        }
    }
}

#[test]
fn both_ends_of_a_merge_are_drawn_among_other_values() {
    let diagonal = (1..=50).map(|line| format!("UPDATE {line} {line} v{line}\n"));
    let (_folder, mut terminal) = at_prompt_after(&String::from_iter(diagonal));

    let screen = terminal.enter("MERGE 2 2 49 48");

    assert_eq!(screen.matches("v2 ◆1").count(), 2, "{screen}");
}

#[test]
fn a_gap_in_a_filled_table_shows_none_of_its_values() {
    let (_folder, mut terminal) = at_prompt_after("SET A1:AX50 x\nUPDATE 2 2 near\n");

    let screen = terminal.enter("MERGE 2 2 49 48");

    let gap = screen.lines().find(|line| line.contains('⋮')).unwrap();
    assert_lacks(gap, "x");
    assert_eq!(screen.matches("near ◆1").count(), 2, "{screen}");
}

#[test]
fn the_forest_leaves_room_for_the_changed_cells() {
    let folder = Folder::with("s.txt", "UPDATE 2 2 abcdefghij\nMERGE 2 2 49 48\n");
    let mut terminal = Terminal::at_prompt(&folder, &[]);

    terminal.keys(":step s.txt\r").shows("0 of 2");
    terminal
        .keys("fjj")
        .shows("└─ 49 48 (AV49)")
        .shows("2 of 2");

    let screen = terminal.screen().contents();
    assert_eq!(screen.matches("abcdefghij ◆1").count(), 2, "{screen}");
}

#[test]
fn lists_name_cells_as_the_user_types_them() {
    let (_folder, mut by_numbers) = at_prompt_after("MERGE 1 1 50 50\nMERGE 1 1 1 2\n");
    assert_contains(
        &by_numbers.enter(":groups"),
        "1 1 to 1 2 (A1:B1), 50 50 (AX50)",
    );
    assert_contains(&by_numbers.enter(":forest"), "50 50 (AX50)");

    let (_folder, mut by_address) = at_prompt_after("MERGE A1 AX50\n");
    assert_contains(&by_address.enter(":groups"), "A1, AX50");
}
