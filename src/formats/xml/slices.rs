//! Helpers for the slices of a document.

use crate::base::Span;

/// Returns where a slice of a text lies in that text.
pub(super) fn span_in(text: &str, slice: &str) -> Span {
    let start = slice.as_ptr().addr() - text.as_ptr().addr();
    start..start + slice.len()
}

#[inline]
pub(super) fn local_name(name: &str) -> &str {
    match name.bytes().position(|byte| byte == b':') {
        Some(colon) => &name[colon + 1..],
        None => name,
    }
}
