//! Chooses the names of a new workbook's sheets, and the defined names that it keeps.

use foldhash::HashSet;

use crate::book::soundness::{LONGEST_SHEET_NAME, RESERVED_SHEET_NAME, is_barred_from_sheet_names};
use crate::book::{Book, Source};
use crate::formats::xlsx::shapes::GROUP_NAME_PREFIX;
use crate::formula::{DefinedName, Mention, is_same_name, mentions};

/// Returns a name that xlsx allows. It is short enough, has none of `[]:*?/\`, has no apostrophe at
/// an end, and differs from the taken names in more than letter case.
pub(super) fn allowed_sheet_name(name: &str, taken: &mut HashSet<String>) -> String {
    let clean = name.replace(is_barred_from_sheet_names, "_");

    let mut number = 1;
    let mut suffix = String::new();
    loop {
        let start = utf16_prefix(&clean, LONGEST_SHEET_NAME - suffix.len());
        let candidate = format!("{}{suffix}", start.trim_matches('\''));
        let is_usable = !candidate.is_empty() && !is_same_name(&candidate, RESERVED_SHEET_NAME);
        if is_usable && taken.insert(candidate.to_lowercase()) {
            return candidate;
        }

        number += 1;
        suffix = format!(" ({number})");
    }
}

fn utf16_prefix(text: &str, most_units: usize) -> &str {
    let mut units = 0;
    for (start, character) in text.char_indices() {
        units += character.len_utf16();
        if units > most_units {
            return &text[..start];
        }
    }
    text
}

/// Returns the defined names that rules and links can use in the new workbook. Those are the names
/// that only stand for cells of its sheets.
pub(super) fn worth_keeping<'a>(book: &Book, origin: Option<&'a Source>) -> Vec<&'a DefinedName> {
    let is_kept = |name: &&DefinedName| {
        let has_sheet = name.sheet.is_empty() || book.position_named(&name.sheet).is_some();
        let is_users_own = !name.is_built_in() && !name.name.starts_with(GROUP_NAME_PREFIX);

        has_sheet && is_users_own && is_self_contained(&name.formula, book, &[])
    };
    let names = origin.iter().flat_map(|origin| &origin.definitions().names);
    names.filter(is_kept).collect()
}

/// Returns whether a workbook with these sheets and names has everything that a formula refers to.
pub(super) fn is_self_contained(formula: &str, book: &Book, names: &[&DefinedName]) -> bool {
    mentions(formula).all(|mention| match mention {
        Mention::Sheet(sheet) => book.position_referred_to(&sheet).is_some(),
        Mention::Name(used) => names.iter().any(|name| is_same_name(&name.name, used)),
        Mention::Table | Mention::OtherWorkbook => false,
    })
}
