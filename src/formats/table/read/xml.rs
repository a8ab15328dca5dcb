//! XML as a stream of events. Names are local, whatever prefixes a writer chose.

use std::borrow::Cow;
use std::io::BufRead;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use super::damaged;
use crate::base::{Result, interrupt, whole_number};

pub(super) enum Xml<'a> {
    Open(&'a str, Attributes<'a>),
    Close(&'a str),
    Text(&'a str),
}

pub(super) struct Attributes<'a> {
    tag: &'a BytesStart<'a>,
}

impl Attributes<'_> {
    pub(super) fn get(&self, name: &str) -> Option<Cow<'_, str>> {
        let mut attributes = self.tag.attributes();
        let found = attributes
            .with_checks(false)
            .map_while(Result::ok)
            .find(|attribute| attribute.key.local_name().into_inner() == name)?;

        found.normalized_value(XmlVersion::Implicit1_0).ok()
    }

    /// Empty if there is no such attribute.
    pub(super) fn text(&self, name: &str) -> String {
        self.get(name).unwrap_or_default().into_owned()
    }

    pub(super) fn number(&self, name: &str) -> Option<u32> {
        whole_number(&self.get(name)?)
    }
}

/// Gives `visit` each event of a part, and returns how many elements are left open.
pub(super) fn walk(
    mut reader: Reader<impl BufRead>,
    part: &str,
    mut visit: impl FnMut(Xml) -> Result<()>,
) -> Result<usize> {
    reader.config_mut().expand_empty_elements = true;
    let mut buffer = Vec::new();
    let mut depth: usize = 0;

    loop {
        interrupt::check()?;
        buffer.clear();
        let event = reader
            .read_event_into(&mut buffer)
            .map_err(|error| damaged(format!("{part}: {error}")))?;

        match event {
            Event::Start(tag) => {
                depth += 1;
                visit(Xml::Open(
                    tag.local_name().into_inner(),
                    Attributes { tag: &tag },
                ))?;
            }
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                visit(Xml::Close(tag.local_name().into_inner()))?;
            }
            Event::Text(text) => visit(Xml::Text(&text))?,
            Event::CData(text) => visit(Xml::Text(&text))?,
            Event::GeneralRef(name) => {
                let entity = format!("&{};", &*name);
                visit(Xml::Text(&escape::unescape(&entity).map_err(damaged)?))?;
            }
            Event::Eof => return Ok(depth),
            _ => {}
        }
    }
}
