//! The tag that opens an element.

use std::borrow::Cow;
use std::iter;

use quick_xml::XmlVersion;
use quick_xml::events::attributes::Attribute;
use quick_xml::name::QName;

use super::{local_name, span_in};
use crate::base::whole_number;

#[derive(Clone, Copy)]
pub(crate) struct Tag<'a> {
    /// The name with its prefix, then the attributes.
    text: &'a str,
    /// Without its prefix.
    name: &'a str,
}

impl<'a> Tag<'a> {
    #[inline]
    pub(super) fn new(text: &'a str) -> Self {
        let space = text.bytes().position(|byte| byte <= b' ');
        let name = local_name(&text[..space.unwrap_or(text.len())]);

        Self { text, name }
    }

    pub(crate) fn name(self) -> &'a str {
        self.name
    }

    /// The name's prefix with its colon, which new elements beside it must have too.
    pub(crate) fn prefix(self) -> &'a str {
        &self.text[..span_in(self.text, self.name).start]
    }

    /// All that stands between the angle brackets, but for the slash of an empty element.
    pub(crate) fn written(self) -> &'a str {
        self.text
    }

    pub(super) fn attribute(self, name: &str) -> Option<Attribute<'a>> {
        self.attributes().find(|attribute| {
            let key = attribute.key.0;
            local_name(key) == name && !key.starts_with("xmlns:")
        })
    }

    /// Each name, with its prefix, and its value as it is written.
    pub(crate) fn attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        let mut rest = &self.text[span_in(self.text, self.name).end..];

        iter::from_fn(move || {
            let (key, after_key) = split_at_byte(rest, b'=')?;
            let (quote, after_quote) = after_key.trim_ascii_start().split_at_checked(1)?;
            let (value, after_value) = match quote {
                "\"" | "'" => split_at_byte(after_quote, quote.as_bytes()[0])?,
                _ => return None,
            };

            rest = after_value;
            Some(Attribute {
                key: QName(key.trim_ascii()),
                value: value.into(),
            })
        })
    }

    pub(crate) fn get(self, name: &str) -> Option<Cow<'a, str>> {
        let found = self.attribute(name)?;
        found.normalized_value(XmlVersion::Implicit1_0).ok()
    }

    /// Empty if there is no such attribute.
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

/// Quicker than `split_once` when the mark is only a few bytes away.
#[inline]
fn split_at_byte(text: &str, mark: u8) -> Option<(&str, &str)> {
    let position = text.bytes().position(|byte| byte == mark)?;
    Some((&text[..position], &text[position + 1..]))
}
