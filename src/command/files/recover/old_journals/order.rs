//! The orders of texts that format version 3 had.

use std::cmp::Ordering;

use smol_str::StrExt;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::base::Result;
use crate::command::{Args, Context, Reply, editing::sort};
use crate::formula::RowRules;
use crate::session::Carried;
use crate::sheet::Value;

/// `--where` and `:apply` calculated as a cell does.
pub(super) const ROW_RULES: RowRules = RowRules::AsInCells { compare_texts };

/// Formulas put these characters in this order, before digits and letters.
const PUNCTUATION: &str = " !\"#$%&()*,./:;?@[\\]^_`{|}~+<=>";

#[derive(PartialEq, PartialOrd)]
enum Key {
    Number(f64),
    /// The text is in lower case.
    Text(String),
}

/// `:sort` ordered texts by their code points. It sorted any range, and hidden rows stayed in place.
pub(super) fn sort(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let (target, columns) = sort::read_range_and_letters(context, args)?;

    let sheet = context.session.sheet(target.sheet);
    let key_in = |cell| Ok(sheet.value(cell).and_then(key_of));
    let order = sheet.order_by_keys(target.range, &columns, key_in)?;

    context
        .session
        .sort(target.sheet, order, Carried::CommentsAndLinks)?;
    Ok(Reply::Nothing)
}

fn key_of(value: Value) -> Option<Key> {
    if let Some(number) = value.counted_number() {
        return Some(Key::Number(number));
    }

    match value.text().trim() {
        "" => None,
        text => Some(Key::Text(text.to_lowercase())),
    }
}

/// Formulas ordered letters by their code points. Accents, hyphens and apostrophes only broke ties.
fn compare_texts(left: &str, right: &str) -> Ordering {
    let by_letters = sorting_weights(left).cmp(sorting_weights(right));

    by_letters.then_with(|| {
        let left = left.to_lowercase_smolstr();
        let right = right.to_lowercase_smolstr();
        left.len().cmp(&right.len()).then(left.cmp(&right))
    })
}

fn sorting_weights(text: &str) -> impl Iterator<Item = usize> {
    let is_ignored = |character| matches!(character, '-' | '\'') || is_combining_mark(character);
    let letters = text.nfd().filter(move |&character| !is_ignored(character));

    letters.flat_map(char::to_lowercase).map(|character| {
        let mut position = None;
        if !character.is_alphanumeric() {
            position = PUNCTUATION.find(character);
        }
        position.unwrap_or(PUNCTUATION.len() + character as usize)
    })
}
