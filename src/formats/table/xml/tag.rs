//! The tag that opens an element.

use std::borrow::Cow;

use quick_xml::XmlVersion;
use quick_xml::events::attributes::{Attribute, Attributes};

use super::local_name;
use crate::base::whole_number;

#[derive(Clone, Copy)]
pub(crate) struct Tag<'a> {
    /// The name with its prefix, then the attributes.
    text: &'a str,
    name_length: usize,
}

impl<'a> Tag<'a> {
    pub(super) fn new(text: &'a str, name_length: usize) -> Self {
        Self { text, name_length }
    }

    pub(crate) fn name(self) -> &'a str {
        local_name(&self.text[..self.name_length])
    }

    /// The name's prefix with its colon, which new elements beside it must have too.
    pub(crate) fn prefix(self) -> &'a str {
        &self.text[..self.name_length - self.name().len()]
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
        let mut attributes = Attributes::new(self.text, self.name_length);
        attributes.with_checks(false);
        attributes.map_while(Result::ok)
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
