//! XML as events over a text, or as a tree. Names are local, whatever prefixes a writer chose.

mod alternatives;
mod patch;
mod scanner;
mod slices;
mod tag;
mod tree;

pub(super) use alternatives::ends_inside_wrapper;
pub(super) use patch::{Patch, escape_attribute, escape_text};
pub(super) use scanner::{Scanner, Xml};
pub(super) use tag::Tag;
pub(super) use tree::Element;

use crate::base::Span;

/// Where the last closing tag with this name lies, found without parsing what comes before.
pub(super) fn last_closing_tag(text: &str, name: &str) -> Option<Span> {
    // Looking forwards is much the quicker way to find that a long text has none.
    if !text.contains(name) {
        return None;
    }

    memchr::memmem::rfind_iter(text.as_bytes(), name).find_map(|found| {
        let is_in_prefix = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.');
        let before = &text[..found];
        let before_prefix = match before.strip_suffix(':') {
            Some(with_prefix) => with_prefix.trim_end_matches(is_in_prefix),
            None => before,
        };
        let start = before_prefix.strip_suffix("</")?.len();

        // A closing tag may have spaces after its name.
        let after_name = text[found + name.len()..].trim_ascii_start();
        let after_tag = after_name.strip_prefix('>')?;
        Some(start..text.len() - after_tag.len())
    })
}
