//! A small XML tree for checking saved files. It shares no code with cellsh's own scanner.

use std::collections::BTreeMap;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

/// Names have no prefixes.
#[derive(Default)]
pub(crate) struct Node {
    pub(crate) name: String,
    attributes: BTreeMap<String, String>,
    pub(crate) children: Vec<Node>,
    pub(crate) text: String,
}

impl Node {
    /// Panics if the XML is not well formed.
    pub(crate) fn parse(xml: &str) -> Self {
        let mut reader = Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        let mut open = vec![Self::default()];

        loop {
            let event = reader.read_event();
            match event.unwrap_or_else(|error| panic!("{error} in {xml}")) {
                Event::Start(tag) => open.push(Self::of_tag(&tag)),
                Event::End(_) => {
                    let closed = open.pop().unwrap();
                    open.last_mut().unwrap().children.push(closed);
                }
                Event::Text(text) => open.last_mut().unwrap().text += &text.xml10_content(),
                Event::GeneralRef(name) => {
                    let entity = format!("&{};", &*name);
                    open.last_mut().unwrap().text += &escape::unescape(&entity).unwrap();
                }
                Event::Eof => break,
                _ => {}
            }
        }

        assert_eq!(open.len(), 1, "an element is never closed in {xml}");
        open.remove(0).children.remove(0)
    }

    fn of_tag(tag: &BytesStart) -> Self {
        let without_prefix = |name: &str| name.rsplit(':').next().unwrap().to_owned();
        let mut node = Self {
            name: without_prefix(tag.name().0),
            ..Self::default()
        };

        for attribute in tag.attributes() {
            let attribute = attribute.unwrap();
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).unwrap();
            node.attributes
                .insert(without_prefix(attribute.key.0), value.into());
        }
        node
    }

    pub(crate) fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.get(attribute).map(String::as_str)
    }

    /// Returns this node and every node inside it, in the order of the file.
    pub(crate) fn all(&self) -> Vec<&Self> {
        let mut nodes = vec![self];
        for child in &self.children {
            nodes.extend(child.all());
        }
        nodes
    }

    pub(crate) fn named(&self, name: &str) -> Vec<&Self> {
        let mut nodes = self.all();
        nodes.retain(|node| node.name == name);
        nodes
    }
}
