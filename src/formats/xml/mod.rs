//! Reads XML as a stream of events or as a tree, and patches it. Names are compared without their
//! namespace prefixes.

mod alternatives;
mod namespaces;
mod patch;
mod scanner;
mod slices;
mod tag;
mod tree;

pub(super) use alternatives::ends_inside_wrapper;
pub(super) use namespaces::Namespaces;
pub(super) use patch::{Patch, escape_attribute, escape_text, names_before, patched};
pub(super) use scanner::{Scanner, Xml};
pub(super) use tag::Tag;
pub(super) use tree::Element;

use crate::base::Span;

/// Finds the last closing tag with this name, without parsing the text before it.
pub(super) fn last_closing_tag(text: &str, name: &str) -> Option<Span> {
    // Searching forwards is much faster at finding that a long text has no such tag.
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
