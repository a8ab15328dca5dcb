//! Reads and rewrites structured references, such as `Items[Price]`, which name the columns of
//! table objects.

use std::borrow::Cow;

use super::is_same_name;
use super::tokens::{self, Target};
use crate::base::Span;

/// Pairs a column's old name with its new one. The new name of a deleted column is empty.
pub(super) type NewName = (String, String);

/// Returns a reference's brackets as Excel stores them: without `@`, and with brackets around each
/// column of a list.
pub(super) fn stored_brackets(typed: &str) -> Cow<'_, str> {
    let columns = typed
        .strip_prefix("[@")
        .and_then(|rest| rest.strip_suffix(']'));

    match columns {
        None => with_inner_brackets(typed),
        Some("") => "[#This Row]".into(),
        Some(columns) if columns.starts_with('[') => format!("[[#This Row],{columns}]").into(),
        Some(column) => format!("[[#This Row],[{column}]]").into(),
    }
}

/// Returns the items in a structured reference's brackets, each with its position and its plain
/// text. An item that starts with `#`, such as `#Totals`, names rows. Any other item names a
/// column.
pub(super) fn items(brackets: &str) -> Vec<Item> {
    let mut items = Vec::new();
    let mut open: Option<Item> = None;
    let mut characters = brackets.char_indices();

    while let Some((offset, character)) = characters.next() {
        match (character, &mut open) {
            ('[', _) => {
                open = Some(Item {
                    span: offset + 1..offset + 1,
                    text: String::new(),
                    is_column: !brackets[offset + 1..].starts_with(['#', ']']),
                });
            }
            (']', Some(item)) => {
                item.span.end = offset;
                items.extend(open.take());
            }
            ('\'', Some(item)) => item
                .text
                .extend(characters.next().map(|(_, escaped)| escaped)),
            (_, Some(item)) => item.text.push(character),
            (_, None) => {}
        }
    }
    items
}

pub(super) struct Item {
    pub(super) span: Span,
    pub(super) text: String,
    pub(super) is_column: bool,
}

/// Puts brackets around each column that a list names without them. XlsxWriter writes
/// `[[#This Row],Qty]`, which Excel reads as `[[#This Row],[Qty]]`.
fn with_inner_brackets(brackets: &str) -> Cow<'_, str> {
    let mut edited = Cow::Borrowed(brackets);
    let all_items = items(brackets);
    let is_list = all_items
        .first()
        .is_some_and(|item| item.span.start > "[".len());
    let Some(last) = all_items.last().filter(|_| is_list) else {
        return edited;
    };

    // Only the names after the last item in brackets are ever written in that way.
    let start = last.span.end + "]".len();
    let rest = brackets[start..]
        .strip_suffix(']')
        .unwrap_or_default()
        .trim();
    if let Some(names) = rest.strip_prefix([',', ':']) {
        let separator = &rest[..1];
        let names = names.trim().replace(':', "]:[");
        edited = format!("{}{separator}[{names}]]", &brackets[..start]).into();
    }
    edited
}

/// Returns the brackets of a reference with the new names, or `None` if its columns are deleted.
/// A run of columns, such as `[[Jan]:[Mar]]`, shrinks to the columns that are left.
pub(super) fn rename_columns(brackets: &str, names: &[NewName]) -> Option<String> {
    let brackets = stored_brackets(brackets);
    let mut columns = items(&brackets);
    columns.retain(|item| item.is_column);

    let position_of = |item: &Item| {
        let mut old_names = names.iter().map(|(old, _)| old);
        old_names.position(|old| is_same_name(old, &item.text))
    };
    let mut positions: Vec<Option<usize>> = columns.iter().map(position_of).collect();

    if let [Some(first), Some(last)] = &mut positions[..] {
        let is_left = |position: &usize| !names[*position].1.is_empty();
        let mut left = (*first.min(last)..=*first.max(last)).filter(is_left);

        *first = left.next()?;
        *last = left.next_back().unwrap_or(*first);
    }

    let mut renamed = brackets.into_owned();
    for (item, position) in columns.into_iter().zip(positions).rev() {
        match position.map(|position| &names[position]) {
            Some((_, new)) if new.is_empty() => return None,
            Some((old, new)) if old != new || !is_same_name(old, &item.text) => {
                renamed.replace_range(item.span, &escape_column(new));
            }
            _ => {}
        }
    }
    Some(keeping_outer_spaces(&renamed))
}

/// Gives a lone column its own brackets if its name starts or ends with a space, as in `[[Qty ]]`.
/// Excel ignores the spaces next to the outer brackets.
pub(super) fn keeping_outer_spaces(brackets: &str) -> String {
    let has_outer_space = brackets.starts_with("[ ") || brackets.ends_with(" ]");

    match &items(brackets)[..] {
        [only] if has_outer_space && only.span.start == "[".len() => format!("[{brackets}]"),
        _ => brackets.to_owned(),
    }
}

/// Writes the table's name before each bare `[Column]`, which only has a meaning inside the table.
pub(crate) fn with_table_name(formula: &str, table: &str) -> String {
    let named = tokens::rewrite(formula, |token| match token.target {
        Target::Table { name: "", brackets } => Some(format!("{table}{brackets}")),
        _ => None,
    });
    named.unwrap_or_else(|| formula.to_owned())
}

/// Returns the reference to the data of one column, such as `Items[Price]`.
pub(crate) fn column_reference(table: &str, column: &str) -> String {
    let brackets = format!("[{}]", escape_column(column));
    format!("{table}{}", keeping_outer_spaces(&brackets))
}

fn escape_column(name: &str) -> String {
    let mut escaped = String::new();
    for character in name.chars() {
        if "[]#'@".contains(character) {
            escaped.push('\'');
        }
        escaped.push(character);
    }
    escaped
}
