//! Parses a small document into a tree of elements.

use std::borrow::Cow;
use std::io;
use std::ops::Deref;

use smallvec::{SmallVec, smallvec};

use super::alternatives::{FALLBACK, WRAPPER, is_known_choice};
use super::{Scanner, Tag, Xml};
use crate::base::{Result, interrupt, memory};
use crate::formats::refusals::damaged;

/// This is far deeper than any workbook's parts, and still shallow enough to walk by recursion.
const DEEPEST: usize = 100;

/// An element dereferences to its tag, which has the name and the attributes.
pub(crate) struct Element<'a> {
    tag: Tag<'a>,
    /// The whole element as it is written.
    pub(crate) outer: &'a str,
    children: Vec<Element<'a>>,
    /// The text that stands directly in the element.
    pub(crate) content: Cow<'a, str>,
}

impl<'a> Element<'a> {
    /// Parses a document, and returns its root.
    pub(crate) fn parse(text: &'a str) -> Result<Self> {
        let mut scanner = Scanner::new(text);

        match scanner.next_child()? {
            Some(tag) => Self::read(tag, &mut scanner, 1),
            None => Err(damaged("a part has no XML in it")),
        }
    }

    fn read(tag: Tag<'a>, scanner: &mut Scanner<'a>, depth: usize) -> Result<Self> {
        memory::count(size_of::<Self>());
        interrupt::check()?;
        if depth > DEEPEST {
            return Err(damaged(format!("elements are nested over {DEEPEST} deep")));
        }

        let mut element = Self {
            tag,
            outer: "",
            children: Vec::new(),
            content: Cow::Borrowed(""),
        };
        loop {
            match scanner.next()? {
                Some(Xml::Open(_, child)) => {
                    let child = Self::read(child, scanner, depth + 1)?;
                    element.children.try_reserve(1).map_err(io::Error::from)?;
                    element.children.push(child);
                }
                Some(Xml::Text(text)) => element.content += text,
                Some(Xml::Close(name)) if name == tag.name() => {
                    element.outer = scanner.since(tag);
                    return Ok(element);
                }
                _ => return Err(damaged(format!("<{}> is never closed", tag.name()))),
            }
        }
    }

    /// Returns the children as they are written, with any `AlternateContent` wrappers.
    pub(crate) fn all_children(&self) -> &[Self] {
        &self.children
    }

    /// Returns the elements that this element stands for. A wrapper stands for the contents of its
    /// chosen branch, and any other element stands for itself.
    pub(super) fn unwrapped(&self) -> SmallVec<[&Self; 1]> {
        if self.name() != WRAPPER {
            return smallvec![self];
        }

        let is_chosen = |branch: &&Self| branch.name() == FALLBACK || is_known_choice(branch.tag);
        match self.children.iter().find(is_chosen) {
            Some(branch) => branch.children.iter().flat_map(Self::unwrapped).collect(),
            None => SmallVec::new(),
        }
    }

    /// Returns the children as Excel reads them: each wrapper is replaced by its chosen branch.
    pub(crate) fn chosen_children(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().flat_map(Self::unwrapped)
    }

    /// Returns the chosen children that have this name.
    pub(crate) fn children(&self, name: &str) -> impl Iterator<Item = &Self> {
        let children = self.chosen_children();
        children.filter(move |child| child.name() == name)
    }

    /// Returns every element inside this one, at any depth and in every branch.
    pub(crate) fn descendants(&self) -> Vec<&Self> {
        let mut found = Vec::new();
        for child in &self.children {
            found.push(child);
            found.extend(child.descendants());
        }
        found
    }

    pub(crate) fn child(&self, name: &str) -> Option<&Self> {
        self.children(name).next()
    }

    /// Returns the items of a list among the children, such as each `sheet` in `sheets`.
    pub(crate) fn listed(&self, list: &str, item: &str) -> impl Iterator<Item = &Self> {
        self.children(list)
            .flat_map(move |list| list.children(item))
    }
}

impl<'a> Deref for Element<'a> {
    type Target = Tag<'a>;

    fn deref(&self) -> &Tag<'a> {
        &self.tag
    }
}
