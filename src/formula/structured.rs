//! Rewrites structured references, such as `Items[Price]`, which name the columns of table objects.

use super::is_same_name;
use super::tokens::{self, Item, Target};

/// Pairs a column's old name with its new one. The new name of a deleted column is empty.
pub(super) type NewName = (String, String);

/// Returns the brackets of a reference with the new names, or `None` if its columns are deleted.
/// A run of columns, such as `[[Jan]:[Mar]]`, shrinks to the columns that are left.
pub(super) fn rename_columns(brackets: &str, names: &[NewName]) -> Option<String> {
    let mut columns = tokens::items(brackets);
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

    let mut renamed = brackets.to_owned();
    for (item, position) in columns.into_iter().zip(positions).rev() {
        match position.map(|position| &names[position]) {
            Some((_, new)) if new.is_empty() => return None,
            Some((old, new)) if old != new || !is_same_name(old, &item.text) => {
                renamed.replace_range(item.span, &escape_column(new));
            }
            _ => {}
        }
    }
    Some(renamed)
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
    format!("{table}[{}]", escape_column(column))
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
