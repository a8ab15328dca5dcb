//! The `mc:AlternateContent` wrapper, which may stand around any element of a workbook.
//!
//! The wrapper holds one or more `Choice` elements and then perhaps a `Fallback`. A program reads
//! the first choice whose extensions it knows, or else the fallback. cellsh reads the branch that
//! Excel reads, because styles and shared texts are referred to by their positions.

use super::Tag;

pub(super) const WRAPPER: &str = "AlternateContent";
pub(super) const CHOICE: &str = "Choice";
pub(super) const FALLBACK: &str = "Fallback";

/// These prefixes name Excel's own extensions once their digits are removed, as in `x14ac`.
const EXCEL_PREFIXES: [&str; 8] = ["a", "cx", "sle", "tsle", "v", "x", "xac", "xr"];

/// Returns whether Excel reads this `Choice`, unless it has read an earlier one.
pub(super) fn is_known_choice(choice: Tag) -> bool {
    let is_known = |prefix: &str| {
        let letters = prefix.replace(|character: char| character.is_ascii_digit(), "");
        EXCEL_PREFIXES.contains(&letters.as_str())
    };

    choice.text("Requires").split_whitespace().all(is_known)
}

/// Returns whether a wrapper that opens in a text is still open at the text's end.
pub(crate) fn ends_inside_wrapper(text: &str) -> bool {
    // Looking forwards is much the quicker way to find that a long text has no wrapper.
    if !text.contains(WRAPPER) {
        return false;
    }

    let mut depth = 0;
    for (position, _) in text.match_indices(WRAPPER) {
        let tag_start = &text[text[..position].rfind(['<', '>']).unwrap_or(0)..];

        if tag_start.starts_with("</") {
            depth -= 1;
        } else if tag_start.starts_with('<') {
            depth += 1;
        }
    }
    depth > 0
}
