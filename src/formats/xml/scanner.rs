//! Reads XML as a stream of events.
//!
//! A large sheet has ten million short tags, and opening it takes over twice as long with
//! quick-xml's events. So this scanner reads the tags itself. quick-xml reads everything else:
//! entities, comments, CDATA and line ends.

use std::borrow::Cow;

use quick_xml::events::{BytesRef, Event};
use quick_xml::{Reader, escape};

use super::Tag;
use super::alternatives::{CHOICE, FALLBACK, WRAPPER, is_known_choice};
use super::slices::{local_name, span_in};
use crate::base::Result;
use crate::formats::refusals::damaged;

/// An event. An empty element gives an `Open` and a `Close`, like any other element.
pub(crate) enum Xml<'a> {
    Open(&'a str, Tag<'a>),
    Close(&'a str),
    Text(Cow<'a, str>),
}

/// Reads any chunk of a document that starts and ends outside a tag.
pub(crate) struct Scanner<'a> {
    text: &'a str,
    rest: &'a str,
    /// Holds the tag of an empty element that has just opened.
    closing: Option<Tag<'a>>,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self {
            text,
            rest: text,
            closing: None,
        }
    }

    /// Returns how many bytes the events so far have taken.
    pub(crate) fn position(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// Returns the text from the start of a tag that was read earlier up to the current position.
    pub(crate) fn since(&self, tag: Tag) -> &'a str {
        let start = span_in(self.text, tag.written()).start - "<".len();
        &self.text[start..self.position()]
    }

    /// Returns `None` at the end of the text.
    #[inline(always)]
    pub(crate) fn next(&mut self) -> Result<Option<Xml<'a>>> {
        if let Some(tag) = self.closing.take() {
            return Ok(Some(Xml::Close(tag.name())));
        }

        let xml = match self.rest.as_bytes() {
            [] => return Ok(None),
            [b'<', b'!' | b'?', ..] | [b'&' | b'\r', ..] => Xml::Text(self.read_by_library()?),
            [b'<', b'/', ..] => Xml::Close(local_name(self.read_closing_tag()?.trim_ascii_end())),
            [b'<', ..] => {
                let tag = self.read_opening_tag()?;
                Xml::Open(tag.name(), tag)
            }
            _ => Xml::Text(self.read_plain_text().into()),
        };
        Ok(Some(xml))
    }

    /// Works like [`Self::next`], but replaces each `AlternateContent` by its chosen branch.
    #[inline(always)]
    pub(crate) fn next_chosen(&mut self) -> Result<Option<Xml<'a>>> {
        loop {
            match self.next()? {
                Some(Xml::Open(CHOICE, tag)) if !is_known_choice(tag) => {
                    self.rest_of_element()?;
                }
                // The chosen branch has ended, so the rest of its wrapper is skipped.
                Some(Xml::Close(CHOICE)) => {
                    self.rest_of_element()?;
                }
                Some(Xml::Open(WRAPPER | CHOICE | FALLBACK, _)) => {}
                Some(Xml::Close(WRAPPER | FALLBACK)) => {}
                other => return Ok(other),
            }
        }
    }

    /// Moves to the next child of the open element. Returns `None` once that element has closed.
    /// Each child must be read to its end before the next call.
    #[inline(always)]
    pub(crate) fn next_child(&mut self) -> Result<Option<Tag<'a>>> {
        loop {
            match self.next_chosen()? {
                Some(Xml::Open(_, tag)) => return Ok(Some(tag)),
                Some(Xml::Text(_)) => {}
                Some(Xml::Close(_)) | None => return Ok(None),
            }
        }
    }

    /// Reads to the end of the open element, and returns all the text in it.
    #[inline(always)]
    pub(crate) fn rest_of_element(&mut self) -> Result<Cow<'a, str>> {
        if self.closing.take().is_some() {
            return Ok("".into());
        }

        let text = self.read_plain_text();
        if self.rest.starts_with("</") {
            self.read_closing_tag()?;
            return Ok(text.into());
        }
        self.rest_of_mixed_element(text.into())
    }

    fn rest_of_mixed_element(&mut self, mut text: Cow<'a, str>) -> Result<Cow<'a, str>> {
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

    #[inline]
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    #[inline]
    fn read_plain_text(&mut self) -> &'a str {
        let mut bytes = self.rest.bytes();
        let length = bytes.position(|byte| matches!(byte, b'<' | b'&' | b'\r'));
        self.take(length.unwrap_or(self.rest.len()))
    }

    #[inline(always)]
    fn read_opening_tag(&mut self) -> Result<Tag<'a>> {
        let Some(end) = end_of_tag(self.rest) else {
            return Err(damaged("a tag is never closed"));
        };
        let inside = &self.take(end + 1)[1..end];

        match inside.strip_suffix('/') {
            Some(inside) => Ok(*self.closing.insert(Tag::new(inside))),
            None => Ok(Tag::new(inside)),
        }
    }

    /// Returns the text after the tag's slash.
    #[inline(always)]
    fn read_closing_tag(&mut self) -> Result<&'a str> {
        let Some(end) = self.rest.bytes().position(|byte| byte == b'>') else {
            return Err(damaged("a tag is never closed"));
        };

        Ok(&self.take(end + 1)["</".len()..end])
    }

    /// Lets quick-xml read the next event. Returns the event's text, which is empty for a comment.
    #[cold]
    fn read_by_library(&mut self) -> Result<Cow<'a, str>> {
        let mut reader = Reader::from_str(self.rest);

        let text = match reader.read_event().map_err(damaged)? {
            Event::Text(text) => text.xml10_content(),
            Event::CData(text) => text.xml10_content(),
            Event::GeneralRef(name) => resolve_entity(&name)?,
            _ => "".into(),
        };
        self.take(self.rest.len() - reader.get_ref().len());
        Ok(text)
    }
}

/// Returns the position of the first `>` that is not inside an attribute's value.
#[inline]
fn end_of_tag(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate();

    loop {
        match bytes.next()? {
            (position, b'>') => return Some(position),
            (_, quote @ (b'"' | b'\'')) => drop(bytes.find(|&(_, byte)| byte == quote)),
            _ => {}
        }
    }
}

fn resolve_entity(name: &BytesRef) -> Result<Cow<'static, str>> {
    if let Some(text) = escape::resolve_predefined_entity(name) {
        return Ok(text.into());
    }

    match name.resolve_char_ref().map_err(damaged)? {
        Some(character) => Ok(character.to_string().into()),
        None => Err(damaged(format!("&{}; is not an XML entity", &**name))),
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    const PIECES: &[&str] = &[
        "<a>",
        "</a>",
        "</x:b >",
        "<c/>",
        "<x:c r=\"A1\" t='s' />",
        "<d\n\tk = \"a>b/\"  x:m='\"&lt;'>",
        "<!-- <a> -->",
        "<?pi a>b?>",
        "<![CDATA[<&\r\n]]>",
        "&amp;",
        "&#xAC00;",
        "\r\n",
        "\r",
        " 가 > \"",
    ];

    /// Describes each tag in brackets with its attributes, and keeps the text between the tags.
    fn events(text: &str) -> Result<String> {
        let mut scanner = Scanner::new(text);
        let mut seen = String::new();

        while let Some(xml) = scanner.next()? {
            seen += &match xml {
                Xml::Open(name, tag) => format!("[{name} {:?}]", Vec::from_iter(tag.attributes())),
                Xml::Close(name) => format!("[/{name}]"),
                Xml::Text(text) => text.into_owned(),
            };
        }
        Ok(seen)
    }

    fn events_by_library(text: &str) -> String {
        let mut reader = Reader::from_str(text);
        reader.config_mut().check_end_names = false;
        reader.config_mut().allow_unmatched_ends = true;
        reader.config_mut().expand_empty_elements = true;

        let mut seen = String::new();
        loop {
            seen += &match reader.read_event().unwrap() {
                Event::Start(tag) => {
                    let attributes = Vec::from_iter(tag.attributes().flatten());
                    format!("[{} {attributes:?}]", local_name(tag.name().0))
                }
                Event::End(tag) => format!("[/{}]", local_name(tag.name().0)),
                Event::Text(text) => text.xml10_content().into_owned(),
                Event::CData(text) => text.xml10_content().into_owned(),
                Event::GeneralRef(name) => resolve_entity(&name).unwrap().into_owned(),
                Event::Eof => return seen,
                _ => continue,
            };
        }
    }

    #[test]
    fn what_is_cut_short_or_unknown_is_an_error() {
        for text in ["<", "<a k='>", "</a", "<!-- a", "<?a", "a & b", "&what;"] {
            assert!(events(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn it_reads_what_the_library_reads(pieces in vec(select(PIECES), 0..10)) {
            let text = pieces.concat();

            prop_assert_eq!(events(&text).unwrap(), events_by_library(&text));
        }
    }
}
