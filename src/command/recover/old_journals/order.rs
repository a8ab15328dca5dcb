//! The orders of texts that format version 3 had.

use crate::base::Result;
use crate::command::{Args, Context, Reply, sort};
use crate::sheet::Value;

#[derive(PartialEq, PartialOrd)]
enum Key {
    Number(f64),
    /// The text is in lower case.
    Text(String),
}

/// `:sort` ordered texts by their code points. It sorted any range, and hidden rows stayed in place.
pub(super) fn sort(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let (range, columns) = sort::read_arguments(context, args)?;

    let sheet = context.session.sheet();
    let key_in = |cell| Ok(sheet.value(cell).and_then(key_of));
    let order = sheet.order_by_keys(range, &columns, key_in)?;

    context.session.sort(order)?;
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
