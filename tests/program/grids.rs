//! Grids as people have them, and the questions asked of them.

use crate::support::files::as_people_save;
use crate::support::{Folder, Outcome};

fn walls(file: impl AsRef<[u8]>, options: &str) -> Outcome {
    Folder::with("w", file).run(&format!(":walls w {options}"))
}

#[track_caller]
fn assert_all_give(forms: &[&str], counts: &str) {
    for form in forms {
        for file in as_people_save(form) {
            assert_eq!(walls(file, "").ok(), counts, "{form:?}");
        }
    }
}

#[test]
fn every_form_of_digits_gives_the_same_counts() {
    let forms = [
        "2 3\n010\n110\n",
        "0 1 0\n1 1 0\n",
        "2,3,\n0,1,0\n1,1,0\n,,\n",
        "sep=;\n\n0;1;0\n1;1;0\n",
        "0E+00\t1.0e0\t0.0\n1.0\t1.0\t0.0\n",
        "P1 # a bitmap\n3 2\n0101\n10\n",
    ];

    assert_all_give(&forms, "040\n230\n");
    assert_eq!(walls(b"P4\n3 2\n\x40\xc0", "").ok(), "040\n230\n");
}

#[test]
fn every_form_of_symbols_gives_the_same_counts() {
    let forms = [
        ".*.\n**.\n",
        "2 3\nS#E\n## \n",
        ". # .\n# # .\n",
        ".#. \n##. \n",
        ".,#,.\n#,#,.\n",
        "type octile\nheight 2\nwidth 3\nmap\n.@G\nTW.\n",
    ];

    assert_all_give(&forms, ".4.\n23.\n");
}

#[test]
fn other_characters_can_be_the_walls() {
    assert_eq!(walls("o█o\n██o\n", "--wall █").ok(), ".4.\n23.\n");
    assert_eq!(walls("101\n001\n", "--wall 0").ok(), "040\n230\n");
}

#[test]
fn a_first_line_is_the_size_only_if_it_must_be() {
    let cases = [
        ("1 1\n1\n", "1\n"),
        ("1 1\n0 1\n", "21\n02\n"),
        ("1 0\n", "20\n"),
        ("10\n11\n", "20\n12\n"),
        ("2 2\n  \n##\n", "..\n33\n"),
    ];

    for (file, counts) in cases {
        assert_eq!(walls(file, "").ok(), counts, "{file:?}");
    }
}

#[test]
fn a_short_row_is_refused_with_both_lengths() {
    assert_eq!(
        walls("010\n01\n", "").error(),
        "w:2: this row has 2 cells, but the grid is 3 wide"
    );
    assert_eq!(
        walls("###\n#\n###\n", "").error(),
        "w:2: this row has 1 cell, but the grid is 3 wide"
    );
}

#[test]
fn a_bad_grid_is_refused_with_its_line() {
    let cases = [
        ("2 3\n010\n0?0\n", "w:3: unknown character '?' at column 2"),
        ("0,1\n0,,1\n", "w:2: cell 2 is \"\""),
        ("3 3\n010\n010\n", "w:1: the size says 3 rows,"),
        ("1 3\n010\n010\n", "w:3: the size says 1 row,"),
        ("3 2\n010\n010\n", "rows first"),
        ("a,b\n0,1\n", "w:1: cell 1 is \"a\""),
        ("XOX\nOOX\n", "--wall"),
        ("P1\n2 2\n010\n", "w:3: the size says 2 rows,"),
        ("type hex\nheight 1\n", "w:1:"),
        ("\n", "no grid"),
    ];

    for (file, words) in cases {
        walls(file, "").refused(words);
    }
}

const TWO_ROOMS: &str = "......#.\n......##\n";

#[test]
fn questions_get_full_counts() {
    assert_eq!(walls(TWO_ROOMS, "--best 2").ok(), "1 7 14\n2 7 13\n");
    assert_eq!(walls(TWO_ROOMS, "--at 1 7").ok(), "14\n");
    assert_eq!(walls(TWO_ROOMS, "--at 2 1").ok(), "12\n");
}

#[test]
fn in_a_new_sheet_each_region_is_a_group() {
    let outcome = walls(TWO_ROOMS, "--into map\nSET A1 room\nPRINT F1:H2");

    assert_eq!(outcome.ok(), "room\t14\t(1)\nroom\t13\t2\n");
    walls(TWO_ROOMS, "--into Sheet1").refused("already a sheet");
}

#[test]
fn indents_blocks_and_line_drawings_are_read() {
    assert_all_give(&[" # . #\n . # .\n", "█.█\n.█.\n"], "3.3\n.4.\n");
    assert_all_give(&["+-+\n| |\n+-+\n"], "121\n2.2\n121\n");
}

#[test]
fn with_named_walls_every_other_character_is_open() {
    assert_eq!(walls("#@#\n$#.\n", "--wall #").ok(), "3.3\n.4.\n");
}
