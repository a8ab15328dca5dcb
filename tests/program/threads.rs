//! Large answers are made in parallel, and must not depend on how many threads share the work.

use crate::support::{Folder, Outcome, PROGRAM};

/// The same scattered number for the same seed.
fn noise(seed: usize) -> usize {
    let seed = seed as u64;
    let mixed = (seed * (seed + 7)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed >> 40) as usize
}

#[track_caller]
fn assert_any_thread_count_prints(file: &str, command: &str, expected: &str) {
    let folder = Folder::with("input", file);

    for threads in ["1", "3"] {
        let mut program = folder.command(PROGRAM);
        program.env("RAYON_NUM_THREADS", threads);
        program.args(["-c", &format!("{command} input")]);

        // `assert_eq!` would print megabytes.
        let printed = Outcome::from(program.output().unwrap()).ok();
        assert!(printed == expected, "with {threads} threads");
    }
}

fn digit_lines<T: Copy + Into<u32>>(rows: &[Vec<T>]) -> String {
    let mut text = String::new();
    for row in rows {
        for &number in row {
            text.push(char::from_digit(number.into() % 10, 10).unwrap());
        }
        text.push('\n');
    }
    text
}

#[test]
fn walls_do_not_depend_on_the_number_of_threads() {
    let cells: Vec<bool> = (0..900 * 700).map(|index| noise(index) % 5 < 2).collect();
    let grid: Vec<Vec<bool>> = cells.chunks(700).map(Vec::from).collect();

    let counts = cellsh::wall_counts(&grid).unwrap();

    assert_any_thread_count_prints(&digit_lines(&grid), ":walls", &digit_lines(&counts));
}

fn hop_lines(table: Vec<Vec<Option<usize>>>) -> String {
    let mut text = String::new();

    for (source, hops) in table.into_iter().enumerate() {
        let mut fields = Vec::new();
        for (target, hop) in hops.into_iter().enumerate() {
            fields.push(match hop {
                Some(hop) => (hop + 1).to_string(),
                None if target == source => "-".to_owned(),
                None => "x".to_owned(),
            });
        }
        text += &format!("{}\n", fields.join(" "));
    }
    text
}

#[test]
fn routes_do_not_depend_on_the_number_of_threads() {
    let mut edges = Vec::new();
    let mut file = "400 1200\n".to_owned();
    for index in 0..1200 {
        let from = noise(index) % 400;
        let to = noise(index + 5000) % 400;
        let weight = noise(index + 9000) as u64 % 4;

        edges.push((from, to, weight));
        file += &format!("{} {} {weight}\n", from + 1, to + 1);
    }

    let hops = cellsh::first_hops(400, &edges).unwrap();

    assert_any_thread_count_prints(&file, ":route", &hop_lines(hops));
}
