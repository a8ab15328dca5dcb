//! The distinct texts of a sheet. A text is dropped with its last holder, so the pool cannot leak.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::{NO_NODE, NodeId};

pub(super) type TextId = u32;
pub(super) const NO_TEXT: TextId = 0;

#[derive(Default)]
struct Entry {
    text: Option<Arc<str>>,
    hash: u64,
    first_holder: NodeId,
}

pub(super) struct Texts {
    entries: Vec<Entry>,
    vacant: Vec<TextId>,
    index: HashTable<TextId>,
    hasher: RandomState,
    text_bytes: usize,
}

impl Texts {
    pub(super) fn new() -> Self {
        Self {
            entries: vec![Entry::default()],
            vacant: Vec::new(),
            index: HashTable::new(),
            hasher: RandomState::default(),
            text_bytes: 0,
        }
    }

    #[inline]
    pub(super) fn get(&self, id: TextId) -> Option<&Arc<str>> {
        self.entries[id as usize].text.as_ref()
    }

    #[inline]
    pub(super) fn find(&self, text: &str) -> Option<TextId> {
        self.find_hashed(text, self.hasher.hash_one(text))
    }

    #[inline]
    fn find_hashed(&self, text: &str, hash: u64) -> Option<TextId> {
        self.index.find(hash, |&id| self.get(id).is_some_and(|known| **known == *text)).copied()
    }

    /// The id of a text, which the caller must then give a holder. The empty text is [`NO_TEXT`].
    #[inline]
    pub(super) fn intern(&mut self, text: impl AsRef<str> + Into<Arc<str>>) -> TextId {
        if text.as_ref().is_empty() {
            return NO_TEXT;
        }
        let hash = self.hasher.hash_one(text.as_ref());
        self.find_hashed(text.as_ref(), hash).unwrap_or_else(|| self.insert(text.into(), hash))
    }

    fn insert(&mut self, text: Arc<str>, hash: u64) -> TextId {
        let id = self.vacant.pop().unwrap_or_else(|| {
            self.entries.push(Entry::default());
            (self.entries.len() - 1) as TextId
        });
        self.text_bytes += text.len();
        self.entries[id as usize] = Entry { text: Some(text), hash, first_holder: NO_NODE };
        self.index.insert_unique(hash, id, |&id| self.entries[id as usize].hash);
        id
    }

    /// Hands out a text that has just lost a holder, and forgets it if that was the last.
    #[inline]
    pub(super) fn release(&mut self, id: TextId) -> Option<Arc<str>> {
        let entry = &mut self.entries[id as usize];
        if entry.first_holder != NO_NODE {
            return entry.text.clone();
        }
        let text = entry.text.take()?;
        if let Ok(indexed) = self.index.find_entry(entry.hash, |&other| other == id) {
            indexed.remove();
        }
        self.vacant.push(id);
        self.text_bytes -= text.len();
        Some(text)
    }

    #[inline]
    pub(super) fn first_holder(&mut self, id: TextId) -> &mut NodeId {
        &mut self.entries[id as usize].first_holder
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter_map(|entry| entry.text.as_deref())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.index.is_empty()
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.text_bytes + self.entries.len() * 2 * size_of::<Entry>()
    }
}
