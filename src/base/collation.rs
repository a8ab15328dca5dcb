//! The one order of texts, and the one test of whether two texts are the same. Sorting, searching,
//! lookups and comparisons all use them.
//!
//! The order is Unicode's order for dictionaries, so `Ärzte` stands among the words with A. As in
//! Excel, letter case never counts, and hyphens and apostrophes only break ties.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::LazyLock;

use icu_collator::CollatorBorrowed;
use icu_collator::options::{CollatorOptions, Strength};
use smallvec::SmallVec;
use smol_str::{SmolStr, StrExt};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const IGNORED: [char; 2] = ['-', '\''];

static COLLATOR: LazyLock<CollatorBorrowed> = LazyLock::new(|| {
    let mut options = CollatorOptions::default();
    options.strength = Some(Strength::Secondary);
    CollatorBorrowed::try_new(Default::default(), options).expect("the root order is built in")
});

/// Keys are in the order in which [`compare`] puts their texts, and are much quicker to compare.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SortKey {
    letters: SmallVec<[u8; 24]>,
    tie_breaker: (usize, SmolStr),
}

impl SortKey {
    pub(crate) fn of(text: &str) -> Self {
        let mut letters = SmallVec::new();
        let Ok(()) = COLLATOR.write_sort_key_to(&without_ignored(text), &mut letters);

        Self {
            letters,
            tie_breaker: tie_breaker(text),
        }
    }
}

/// Two texts only compare as equal if [`are_same`] holds for them.
pub(crate) fn compare(left: &str, right: &str) -> Ordering {
    let by_letters = COLLATOR.compare(&without_ignored(left), &without_ignored(right));
    by_letters.then_with(|| tie_breaker(left).cmp(&tie_breaker(right)))
}

pub(crate) fn are_same(left: &str, right: &str) -> bool {
    if left.is_ascii() && right.is_ascii() {
        return left.eq_ignore_ascii_case(right);
    }
    left == right || folded(left) == folded(right)
}

/// Returns the form in which two texts are equal if they differ only in letter case, or in how their
/// letters are composed.
pub(crate) fn folded(text: &str) -> SmolStr {
    composed(text).to_lowercase_smolstr()
}

/// Joins the letters that are stored in pieces, as macOS stores Korean syllables and accents. A text
/// without such pieces is left alone, because normalising would also replace some Chinese characters.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    let is_piece =
        |character| matches!(character, '\u{1100}'..='\u{11ff}') || is_combining_mark(character);

    if text.is_ascii() || !text.contains(is_piece) {
        return text.into();
    }
    text.nfc().collect()
}

fn without_ignored(text: &str) -> Cow<'_, str> {
    if text.contains(IGNORED) {
        text.replace(IGNORED, "").into()
    } else {
        text.into()
    }
}

/// The shorter text has fewer hyphens, and comes first.
fn tie_breaker(text: &str) -> (usize, SmolStr) {
    let folded = folded(text);
    (folded.len(), folded)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn texts_sort_as_in_a_dictionary() {
        let sorted = [
            "", "_z", "10", "9", "Adam", "Ärzte", "coop", "co-op", "Cup", "eb", "éc", "Łódź", "Z",
            "ㄱ", "가", "ㄴ", "나", "ア", "い",
        ];

        for [earlier, later] in sorted.iter().array_combinations() {
            assert!(compare(earlier, later).is_lt(), "{earlier} {later}");
            assert!(
                SortKey::of(earlier) < SortKey::of(later),
                "{earlier} {later}"
            );
        }
    }

    #[test]
    fn letter_case_and_composition_make_no_difference() {
        let decomposed: String = "서울 école".nfd().collect();

        assert!(are_same(&decomposed, "서울 ÉCOLE"));
        assert!(compare(&decomposed, "서울 ÉCOLE").is_eq());
        assert!(!are_same("école", "ecole"));
    }
}
