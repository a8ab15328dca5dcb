//! XML as events over a text, or as a tree. Names are local, whatever prefixes a writer chose.

mod patch;
mod tag;
mod tree;

use std::borrow::Cow;

pub(super) use patch::{Patch, escape_attribute, escape_text};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};
pub(super) use tag::Tag;
pub(super) use tree::Element;

use super::damaged;
use crate::base::{Result, Span};

/// An empty element opens and closes like any other.
pub(super) enum Xml<'a> {
    Open(&'a str, Tag<'a>),
    Close(&'a str),
    Text(Cow<'a, str>),
}

/// Reads any stretch of a document that starts and ends outside a tag.
pub(super) struct Scanner<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    /// The name of an empty element that has just opened.
    closing: Option<&'a str>,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut reader = Reader::from_str(text);
        reader.config_mut().check_end_names = false;
        reader.config_mut().allow_unmatched_ends = true;

        Self {
            text,
            reader,
            closing: None,
        }
    }

    /// How many bytes the events so far have taken.
    pub(super) fn position(&self) -> usize {
        self.text.len() - self.reader.get_ref().len()
    }

    /// All from the start of a tag that it has read up to where it is now.
    pub(super) fn since(&self, tag: Tag) -> &'a str {
        let start = span_in(self.text, tag.written()).start - "<".len();
        &self.text[start..self.position()]
    }

    /// `None` at the end.
    pub(super) fn next(&mut self) -> Result<Option<Xml<'a>>> {
        if let Some(name) = self.closing.take() {
            return Ok(Some(Xml::Close(name)));
        }

        loop {
            let xml = match self.reader.read_event().map_err(damaged)? {
                Event::Start(start) => self.open(&start, ">"),
                Event::Empty(start) => self.open(&start, "/>"),
                Event::End(_) => Xml::Close(local_name(self.closing_name())),
                Event::Text(text) => Xml::Text(text.xml10_content()),
                Event::CData(text) => Xml::Text(text.xml10_content()),
                Event::GeneralRef(name) => Xml::Text(resolve_entity(&name)?.into()),
                Event::Eof => return Ok(None),
                _ => continue,
            };
            return Ok(Some(xml));
        }
    }

    /// Goes to the next child of the element that is open; `None` once that has closed.
    /// Each child must be read to its end before the next is asked for.
    pub(super) fn next_child(&mut self) -> Result<Option<Tag<'a>>> {
        loop {
            match self.next()? {
                Some(Xml::Open(_, tag)) => return Ok(Some(tag)),
                Some(Xml::Text(_)) => {}
                Some(Xml::Close(_)) | None => return Ok(None),
            }
        }
    }

    /// Reads to the end of the element that is open, and returns all the text in it.
    pub(super) fn rest_of_element(&mut self) -> Result<Cow<'a, str>> {
        let mut text = Cow::Borrowed("");
        let mut depth = 1;

        while depth > 0 {
            match self.next()? {
                Some(Xml::Open(..)) => depth += 1,
                Some(Xml::Close(_)) => depth -= 1,
                Some(Xml::Text(more)) => text += more,
                None => return Err(damaged("an element is never closed")),
            }
        }
        Ok(text)
    }

    /// The library's events cannot outlive a call, so a tag is taken from the text itself.
    fn open(&mut self, start: &BytesStart, ending: &str) -> Xml<'a> {
        let end = self.position() - ending.len();
        let tag = Tag::new(&self.text[end - start.len()..end], start.name().0.len());

        if ending == "/>" {
            self.closing = Some(tag.name());
        }
        Xml::Open(tag.name(), tag)
    }

    fn closing_name(&self) -> &'a str {
        let before_end = &self.text[..self.position() - 1];
        let start = before_end.rfind('/').unwrap_or(0);
        before_end[start + 1..].trim_ascii_end()
    }
}

fn resolve_entity(name: &str) -> Result<String> {
    let entity = format!("&{name};");
    Ok(escape::unescape(&entity).map_err(damaged)?.into_owned())
}

/// Where a slice of a text lies in it.
fn span_in(text: &str, slice: &str) -> Span {
    let start = slice.as_ptr().addr() - text.as_ptr().addr();
    start..start + slice.len()
}

fn local_name(name: &str) -> &str {
    match name.bytes().position(|byte| byte == b':') {
        Some(colon) => &name[colon + 1..],
        None => name,
    }
}

/// Where the last closing tag with this name lies, found without parsing what comes before.
pub(super) fn last_closing_tag(text: &str, name: &str) -> Option<Span> {
    let ending = format!("{name}>");

    memchr::memmem::rfind_iter(text.as_bytes(), &ending).find_map(|found| {
        let before = &text[..found];
        let before_prefix = match before.strip_suffix(':') {
            Some(with_prefix) => with_prefix.trim_end_matches(char::is_alphanumeric),
            None => before,
        };

        let start = before_prefix.strip_suffix("</")?.len();
        Some(start..found + ending.len())
    })
}
