//! Finds names that count as different nodes, but look as if they were meant to be the same.

use foldhash::HashMap;
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::base::phrase::{counted, excerpt};

/// Returns a note that names the first two such names and counts the others.
pub(super) fn note(names: &[String]) -> Option<String> {
    let mut first_with_key = HashMap::default();
    let mut pairs = names.iter().filter_map(|name| {
        let first = *first_with_key.entry(key(name)).or_insert(name);
        if first == name {
            None
        } else {
            Some((first, name))
        }
    });

    let (a, b) = pairs.next()?;
    let mut note = format!(
        "{} and {} are two nodes, but differ only in {}",
        excerpt(a),
        excerpt(b),
        difference(a, b)
    );
    match pairs.count() {
        0 => {}
        more => note += &format!("; the same applies to {}", counted(more, "more name")),
    }
    Some(note)
}

fn key(name: &str) -> String {
    let composed: String = name.nfc().collect();
    composed.to_lowercase().split_whitespace().join(" ")
}

fn difference(a: &str, b: &str) -> &'static str {
    if a.nfc().eq(b.nfc()) {
        "their Unicode normal form"
    } else if a.split_whitespace().eq(b.split_whitespace()) {
        "their spaces"
    } else if a.to_lowercase() == b.to_lowercase() {
        "letter case"
    } else {
        "letter case, spaces or Unicode normal form"
    }
}
