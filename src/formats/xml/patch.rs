//! Changes a few places of a document, and leaves every other byte as it is.

use std::cmp::Reverse;
use std::fmt::Display;

use quick_xml::events::attributes::Attribute;

use super::slices::span_in;
use super::{Element, Tag};
use crate::base::{Result, Span};

/// Collects edits of a text. Every tag, element and slice that is passed in must have been read
/// from that text.
pub(crate) struct Patch<'a> {
    text: &'a str,
    edits: Vec<Edit>,
}

struct Edit {
    span: Span,
    new: String,
    /// If the edit puts content into an empty element, this holds the closing tag that the element
    /// then needs.
    closing: Option<String>,
}

/// Returns the names that come before `name` in a schema's order, for [`Patch::insert_child`].
pub(crate) fn names_before<'a>(name: &str, order: &'a [&'a str]) -> &'a [&'a str] {
    match order.iter().position(|&other| other == name) {
        Some(position) => &order[..position],
        None => order,
    }
}

/// Parses an element, and returns it with the changes that `change` makes.
pub(crate) fn patched(
    xml: &str,
    change: impl FnOnce(&Element, &mut Patch) -> Result<()>,
) -> Result<String> {
    let mut patch = Patch::new(xml);
    change(&Element::parse(xml)?, &mut patch)?;
    Ok(patch.finish())
}

pub(crate) fn escape_text(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

pub(crate) fn escape_attribute(text: &str) -> String {
    let escaped = escape_text(text).replace('"', "&quot;");
    escaped
        .replace('\n', "&#10;")
        .replace('\t', "&#9;")
        .replace('\r', "&#13;")
}

impl<'a> Patch<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self {
            text,
            edits: Vec::new(),
        }
    }

    /// Replaces a slice of the text. Any other edit inside that slice is dropped.
    pub(crate) fn replace(&mut self, slice: &str, new: impl Into<String>) {
        let new = new.into();
        if new != slice {
            self.edit(span_in(self.text, slice), new);
        }
    }

    pub(crate) fn remove(&mut self, element: &Element) {
        self.replace(element.outer, "");
    }

    pub(crate) fn insert_after(&mut self, slice: &str, new: impl Into<String>) {
        let end = span_in(self.text, slice).end;
        self.edit(end..end, new.into());
    }

    /// Gives an attribute a value, unless it already has that value.
    pub(crate) fn set(&mut self, tag: &Tag, name: &str, value: impl Display) {
        let value = value.to_string();
        if tag.get(name).as_deref() == Some(&value) {
            return;
        }

        let escaped = escape_attribute(&value);
        match tag.attribute(name) {
            Some(old) => {
                let inside = span_in(self.text, &old.value);
                self.edit(inside.start - 1..inside.end + 1, format!("\"{escaped}\""));
            }
            None => self.insert_after(tag.written(), format!(" {name}=\"{escaped}\"")),
        }
    }

    pub(crate) fn unset(&mut self, tag: &Tag, name: &str) {
        if let Some(old) = tag.attribute(name) {
            self.remove_attribute(&old);
        }
    }

    pub(super) fn remove_attribute(&mut self, attribute: &Attribute) {
        let start = span_in(self.text, attribute.key.0).start;
        let end = span_in(self.text, &attribute.value).end;
        self.edit(start - " ".len()..end + "\"".len(), String::new());
    }

    /// Replaces an element's text. The element must hold only text, and must have a closing tag.
    pub(crate) fn set_content(&mut self, element: &Element, text: &str) {
        if let Some(inner) = inner(element)
            && text != element.content
        {
            self.replace(inner, escape_text(text));
        }
    }

    /// Adds XML at the end of an element's content.
    pub(crate) fn append(&mut self, element: &Element, xml: impl Into<String>) {
        if let Some(inner) = inner(element) {
            return self.insert_after(inner, xml);
        }

        let end = span_in(self.text, element.outer).end;
        self.edits.push(Edit {
            span: end - "/>".len()..end,
            new: xml.into(),
            closing: Some(format!("</{}{}>", element.prefix(), element.name())),
        });
    }

    /// Adds a child where the schema wants it: after the children named in `earlier`, and before
    /// all others.
    pub(crate) fn insert_child(
        &mut self,
        parent: &Element,
        earlier: &[&str],
        xml: impl Into<String>,
    ) {
        let children = parent.all_children();
        let is_earlier = |child: &&Element| {
            let mut elements = child.unwrapped().into_iter();
            elements.any(|element| earlier.contains(&element.name()))
        };

        match (children.iter().rfind(is_earlier), children.first()) {
            (Some(before), _) => self.insert_after(before.outer, xml),
            (None, Some(first)) => self.insert_after(&first.outer[..0], xml),
            (None, None) => self.append(parent, xml),
        }
    }

    /// Keeps some items of a list and adds others. It updates the list's count, and removes the
    /// list if it becomes empty.
    pub(crate) fn retain(
        &mut self,
        list: &Element,
        mut keeps: impl FnMut(&Element) -> bool,
        added: &[String],
    ) {
        let (kept, dropped): (Vec<_>, Vec<_>) =
            list.chosen_children().partition(|item| keeps(item));
        if dropped.is_empty() && added.is_empty() {
            return;
        }
        if kept.is_empty() && added.is_empty() {
            return self.remove(list);
        }

        for item in dropped {
            self.remove(item);
        }
        self.append(list, added.concat());
        if list.get("count").is_some() {
            self.set(list, "count", kept.len() + added.len());
        }
    }

    fn edit(&mut self, span: Span, new: String) {
        self.edits.push(Edit {
            span,
            new,
            closing: None,
        });
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    pub(crate) fn finish(mut self) -> String {
        // If several edits start at one place, insertions come first, and then the longest
        // replacement.
        self.edits.sort_by_key(|edit| {
            (
                edit.span.start,
                !edit.span.is_empty(),
                Reverse(edit.span.end),
            )
        });

        let mut patched = String::with_capacity(self.text.len());
        let mut done = 0;
        for edits in self
            .edits
            .chunk_by(|a, b| a.closing.is_some() && a.span == b.span)
        {
            let Edit { span, closing, .. } = &edits[0];
            if span.start < done {
                continue;
            }

            patched += &self.text[done..span.start];
            if closing.is_some() {
                patched += ">";
            }
            patched.extend(edits.iter().map(|edit| edit.new.as_str()));
            patched.extend(closing.as_deref());
            done = span.end;
        }
        patched + &self.text[done..]
    }
}

/// Returns the text between an element's two tags, or `None` if the element has only one tag.
fn inner<'a>(element: &Element<'a>) -> Option<&'a str> {
    let after_tag = element.outer["<".len() + element.written().len()..].strip_prefix('>')?;
    Some(&after_tag[..after_tag.rfind('<')?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_edited_places_change() {
        let text = "<x:a  k='1' m='2'><!-- c --><x:b/><x:c n='3'>old</x:c><x:d e='4'/></x:a>";
        let root = Element::parse(text).unwrap();
        let [b, c, d] = root.all_children() else {
            panic!("three children were read");
        };

        let mut patch = Patch::new(text);
        patch.set(&root, "k", "\"");
        patch.unset(&root, "m");
        patch.append(b, "<one/>");
        patch.append(b, "<two/>");
        patch.set(b, "count", 2);
        patch.set_content(c, "1<2");
        patch.insert_child(&root, &["b", "c"], "<new/>");
        patch.set(d, "e", 5);
        patch.remove(d);

        let expected = "<x:a  k=\"&quot;\"><!-- c --><x:b count=\"2\"><one/><two/></x:b>\
                        <x:c n='3'>1&lt;2</x:c><new/></x:a>";
        assert_eq!(patch.finish(), expected);
    }
}
