//! Checks that every generated input, and every smaller input cut from it, keeps its contest's
//! rules.

use fastrand::Rng;
use itertools::Itertools;

use super::case::{Case, Scale};
use super::{route, table, trial, walls};

fn numbers(line: &str) -> Vec<usize> {
    line.split(' ').map(|word| word.parse().unwrap()).collect()
}

fn check_script(text: &str, _answer: &str) {
    assert!(
        text.lines().count() <= 1000 && text.contains("PRINT"),
        "{text}"
    );

    for line in text.lines() {
        let words: Vec<&str> = line.split(' ').collect();
        let (places, values) = match words[..] {
            ["UPDATE", _, _] => words[1..].split_at(0),
            ["UPDATE", _, _, _] => words[1..].split_at(2),
            _ => (&words[1..], &[][..]),
        };

        let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
        assert!(
            places
                .iter()
                .all(|place| (1..=50).contains(&numbers(place)[0])),
            "{line}"
        );
        assert!(
            values
                .iter()
                .all(|value| (1..=10).contains(&value.len()) && value.bytes().all(is_plain)),
            "{line}"
        );
    }
}

fn check_grid(text: &str, answer: &str) {
    let size = numbers(text.lines().next().unwrap());

    assert!(size.iter().all(|side| (1..=1000).contains(side)));
    assert_eq!(answer.len(), size[0] * (size[1] + 1));
}

fn check_graph(text: &str, answer: &str) {
    let rows: Vec<Vec<usize>> = text.lines().map(numbers).collect();
    let (size, edges) = rows.split_first().unwrap();

    assert!((2..=200).contains(&size[0]) && (1..=10_000).contains(&size[1]));
    assert!(
        edges
            .iter()
            .all(|edge| edge[0] != edge[1] && (1..=1000).contains(&edge[2]))
    );
    assert!(
        edges
            .iter()
            .map(|edge| (edge[0].min(edge[1]), edge[0].max(edge[1])))
            .all_unique()
    );
    assert!(!answer.contains('x'), "{text}");
}

/// Calls `check` with each input and a right answer to it.
fn for_many_cases<C: Case>(check: fn(&str, &str)) {
    let mut random = Rng::with_seed(1);

    for (scale, count) in Scale::schedule(75) {
        for turn in 0..count {
            let case = C::generate(&mut random, scale, turn);
            let cuts = case.cuts();
            let smaller = random.choice(&cuts).and_then(|cut| case.cut(cut));

            for case in smaller.into_iter().chain([case]) {
                let answer = trial::right_answer(&case).unwrap();
                check(&case.text(), &answer);
                assert!(trial::judge::<C>(&case.text(), &answer).unwrap().is_none());
            }
        }
    }
}

#[test]
fn scripts_are_legal() {
    for_many_cases::<table::Script>(check_script);
}

#[test]
fn grids_are_legal() {
    for_many_cases::<walls::Map>(check_grid);
}

#[test]
fn graphs_are_legal() {
    for_many_cases::<route::Network>(check_graph);
}

#[test]
fn any_number_of_runs_is_shared_out_and_ends_at_the_limits() {
    for runs in 2..300 {
        let schedule = Scale::schedule(runs);

        assert_eq!(schedule.iter().map(|(_, count)| count).sum::<usize>(), runs);
        assert_eq!(schedule.last().unwrap().0, Scale::Largest);
    }
}
