//! Guesses which name the user meant.

use itertools::Itertools;

/// A shorter text is part of too many names to be a useful clue.
const SHORTEST_PART: usize = 4;
const MOST_NEAR_NAMES: usize = 3;

/// Returns a few candidates that `typed` may stand for. Candidates that start with `typed` are
/// preferred, because in a short name such as `강남`, one changed letter makes a different name.
pub(crate) fn near_names<'a>(
    typed: &str,
    candidates: impl Iterator<Item = &'a str> + Clone,
) -> Vec<&'a str> {
    let start = letters_of(typed);
    let longer = candidates
        .clone()
        .filter(|name| letters_of(name).starts_with(&start));
    let shortest = longer.k_smallest_by_key(MOST_NEAR_NAMES, |&name| (name.len(), name));
    let names = Vec::from_iter(shortest);

    if names.is_empty() || start.is_empty() {
        return Vec::from_iter(likeliest(typed, candidates));
    }
    names
}

pub(crate) fn likeliest<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str> + Clone,
) -> Option<&'a str> {
    closest(typed, candidates.clone()).or_else(|| shortest_containing(typed, candidates))
}

/// Returns the candidate that is the fewest typing mistakes away from `typed`. If several are
/// equally close, the first wins.
fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let length = typed.chars().count();
    let allowed_slips = length.div_ceil(3).min(4);

    let mut closest = None;
    let mut fewest_slips = allowed_slips + 1;
    for candidate in candidates {
        // Lengths are much cheaper to compare, and a graph may have millions of names.
        if candidate.chars().count().abs_diff(length) > allowed_slips {
            continue;
        }

        let slips = strsim::damerau_levenshtein(&typed, &candidate.to_lowercase());
        if slips < fewest_slips {
            closest = Some(candidate);
            fewest_slips = slips;
        }
    }
    closest
}

/// Returns the shortest candidate that contains `typed`. Only letters and digits count, so `Kings
/// Cross` finds `King's Cross St. Pancras`.
fn shortest_containing<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let part = letters_of(typed);
    if part.chars().count() < SHORTEST_PART {
        return None;
    }

    candidates
        .into_iter()
        .filter(|candidate| letters_of(candidate).contains(&part))
        .min_by_key(|candidate| candidate.len())
}

fn letters_of(name: &str) -> String {
    let letters = name.chars().filter(|character| character.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}
