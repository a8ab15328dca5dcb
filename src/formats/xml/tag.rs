//! Reads the tag that opens an element.

use std::borrow::Cow;

use quick_xml::XmlVersion;
use quick_xml::events::attributes::Attribute;
use quick_xml::name::QName;

use super::slices::{local_name, span_in};
use crate::base::whole_number;

#[derive(Clone, Copy)]
pub(crate) struct Tag<'a> {
    /// Holds the name with its prefix, and then the attributes.
    text: &'a str,
    /// The name without its prefix.
    name: &'a str,
}

impl<'a> Tag<'a> {
    #[inline]
    pub(super) fn new(text: &'a str) -> Self {
        // One pass finds both the prefix and the end, since a large sheet has millions of tags.
        let mut name = 0..text.len();
        for (position, byte) in text.bytes().enumerate() {
            if byte <= b' ' {
                name.end = position;
                break;
            } else if byte == b':' {
                name.start = position + 1;
            }
        }

        Self {
            text,
            name: &text[name],
        }
    }

    pub(crate) fn name(self) -> &'a str {
        self.name
    }

    /// Returns the name's prefix with its colon. New elements beside this one must have the same
    /// prefix.
    pub(crate) fn prefix(self) -> &'a str {
        &self.text[..span_in(self.text, self.name).start]
    }

    /// Returns everything between the angle brackets, without the slash of an empty element.
    pub(crate) fn written(self) -> &'a str {
        self.text
    }

    pub(super) fn attribute(self, name: &str) -> Option<Attribute<'a>> {
        self.attributes().find(|attribute| {
            let key = attribute.key.0;

            // The first test is only there to skip the other attributes quickly.
            key.ends_with(name) && local_name(key) == name && !key.starts_with("xmlns:")
        })
    }

    /// Returns each attribute's name with its prefix, and its value as it is written.
    pub(crate) fn attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        Attributes {
            rest: &self.text[span_in(self.text, self.name).end..],
        }
    }

    pub(crate) fn get(self, name: &str) -> Option<Cow<'a, str>> {
        let found = self.attribute(name)?;
        found.normalized_value(XmlVersion::Implicit1_0).ok()
    }

    /// Returns an attribute's value, or the empty text if there is no such attribute.
    pub(crate) fn text(self, name: &str) -> String {
        self.get(name).unwrap_or_default().into_owned()
    }

    pub(crate) fn number(self, name: &str) -> Option<u32> {
        whole_number(self.get(name)?.trim_ascii())
    }

    pub(crate) fn is_true(self, name: &str) -> bool {
        matches!(self.get(name).as_deref(), Some("1" | "true"))
    }
}

/// Iterates over a tag's attributes. It stops at the first malformed attribute.
struct Attributes<'a> {
    rest: &'a str,
}

impl<'a> Iterator for Attributes<'a> {
    type Item = Attribute<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Attribute<'a>> {
        let mut bytes = self.rest.bytes().enumerate();
        let (equals, _) = bytes.find(|&(_, byte)| byte == b'=')?;
        let (opening, quote @ (b'"' | b'\'')) = bytes.find(|&(_, byte)| byte > b' ')? else {
            return None;
        };
        let (closing, _) = bytes.find(|&(_, byte)| byte == quote)?;

        let attribute = Attribute {
            key: QName(self.rest[..equals].trim_ascii()),
            value: self.rest[opening + 1..closing].into(),
        };
        self.rest = &self.rest[closing + 1..];
        Some(attribute)
    }
}
