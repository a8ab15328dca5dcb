//! Small pieces of English for messages.

/// `1234567` as `1,234,567`.
pub(crate) fn grouped(number: impl Into<u64>) -> String {
    let mut text = number.into().to_string();
    for at in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// `1 row`, `2 rows`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}

/// The start of a text in quotes, on one line.
pub(crate) fn excerpt(text: &str) -> String {
    let (start, rest) = match text.char_indices().nth(40) {
        Some((cut, _)) => (&text[..cut], "…"),
        None => (text, ""),
    };
    format!(
        "\"{}{rest}\"",
        start.replace('\n', "\\n").replace('\t', "\\t")
    )
}

/// The first few items, and how many more there are.
pub(crate) fn some_of(items: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(most).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {} more", grouped(more as u64)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped() {
        let texts = [0_u32, 999, 1000, 32767, 100_000, 1_048_576].map(grouped);
        assert_eq!(
            texts,
            ["0", "999", "1,000", "32,767", "100,000", "1,048,576"]
        );
    }
}
