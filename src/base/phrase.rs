//! Small pieces of English for messages.

const EXCERPT_CHARACTERS: usize = 40;

/// Writes `1234567` as `1,234,567`.
pub(crate) fn grouped(number: impl TryInto<u64>) -> String {
    let digits = number.try_into().unwrap_or(u64::MAX).to_string();

    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        let digits_left = digits.len() - index;
        if index > 0 && digits_left.is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Returns a count with its noun, such as `1 row` or `2 rows`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{} {noun}s", grouped(count)),
    }
}

/// Returns the start of a text, in quotes and on one line.
pub(crate) fn excerpt(text: &str) -> String {
    let start = match text.char_indices().nth(EXCERPT_CHARACTERS) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    };

    format!("\"{}\"", start.replace('\n', "\\n").replace('\t', "\\t"))
}

/// Joins items as in `a, b and c`.
pub(crate) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items = Vec::from_iter(items);
    let last = items.pop().unwrap_or_default();

    if items.is_empty() {
        return last;
    }
    format!("{} and {last}", items.join(", "))
}

/// Lists the first `most` items, and says how many more there are.
pub(crate) fn some_of(items: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(most).collect();

    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), grouped(more)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped() {
        let texts = [0, 999, 1000, 32_767, 100_000, 1_048_576].map(grouped);

        assert_eq!(
            texts,
            ["0", "999", "1,000", "32,767", "100,000", "1,048,576"]
        );
    }

    #[test]
    fn only_one_is_singular() {
        let texts = [0, 1, 2].map(|count| counted(count, "cell"));

        assert_eq!(texts, ["0 cells", "1 cell", "2 cells"]);
    }
}
