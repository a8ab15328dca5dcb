//! The distinct texts of a sheet. A text is dropped with its last holder, so the pool cannot leak.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::{NodeId, Text};

pub(super) type TextId = u32;
pub(super) const NO_TEXT: TextId = 0;

#[derive(Clone, Default)]
struct Entry {
    text: Option<Text>,
    hash: u32,
    holders: HolderList,
}

/// The roots that show one text.
#[derive(Clone, Copy, Default)]
pub(super) struct HolderList {
    pub(super) first: NodeId,
    pub(super) count: u32,
}

#[derive(Clone)]
pub(super) struct Texts {
    entries: Vec<Entry>,
    vacant: Vec<TextId>,
    /// Each id beside its text's hash, so that growing never has to visit the entries.
    index: HashTable<(u32, TextId)>,
    hasher: RandomState,
    text_bytes: usize,
}

/// The table takes its buckets from the low bits and its tags from the high ones.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Texts {
    pub(super) fn new() -> Self {
        Self {
            entries: vec![Entry::default()],
            vacant: Vec::new(),
            // Roomy from the start, since a full table pays for each removal with longer searches.
            index: HashTable::with_capacity(1024),
            hasher: RandomState::default(),
            text_bytes: 0,
        }
    }

    #[inline]
    pub(super) fn get(&self, id: TextId) -> Option<&Text> {
        self.entries[id as usize].text.as_ref()
    }

    #[inline(always)]
    pub(super) fn find(&self, text: &str) -> Option<TextId> {
        self.find_hashed(text, self.hash(text))
    }

    /// Without the end mark that `str` adds for the sake of tuples.
    #[inline(always)]
    fn hash(&self, text: &str) -> u32 {
        let mut hasher = self.hasher.build_hasher();
        hasher.write(text.as_bytes());
        hasher.finish() as u32
    }

    #[inline(always)]
    fn find_hashed(&self, text: &str, hash: u32) -> Option<TextId> {
        let is_it = |&(_, id): &_| self.get(id).is_some_and(|known| **known == *text);
        self.index.find(widened(hash), is_it).map(|&(_, id)| id)
    }

    /// The id of a text, which the caller must then give a holder. The empty text is [`NO_TEXT`].
    #[inline]
    pub(super) fn intern(&mut self, text: impl AsRef<str> + Into<Text>) -> TextId {
        if text.as_ref().is_empty() {
            return NO_TEXT;
        }
        let hash = self.hash(text.as_ref());
        self.find_hashed(text.as_ref(), hash)
            .unwrap_or_else(|| self.insert(text.into(), hash))
    }

    fn insert(&mut self, text: Text, hash: u32) -> TextId {
        let id = self.vacant.pop().unwrap_or_else(|| {
            self.entries.push(Entry::default());
            (self.entries.len() - 1) as TextId
        });
        self.label(id, text, hash);
        id
    }

    /// Hands out a text that has just lost holders, and forgets it if they were the last.
    #[inline(always)]
    pub(super) fn release(&mut self, id: TextId) -> Option<Text> {
        if id == NO_TEXT || self.holders(id).count > 0 {
            return self.get(id).cloned();
        }
        let text = self.unlabel(id)?;
        self.vacant.push(id);
        Some(text)
    }

    /// Gives an entry, and so all its holders, a text that no entry has. Returns the old text.
    #[inline(always)]
    pub(super) fn rename(&mut self, id: TextId, text: Text) -> Text {
        let (old, hash) = (self.unlabel(id), self.hash(&text));
        self.label(id, text, hash);
        old.unwrap_or_default()
    }

    #[inline]
    pub(super) fn holders(&mut self, id: TextId) -> &mut HolderList {
        &mut self.entries[id as usize].holders
    }

    #[inline(always)]
    fn label(&mut self, id: TextId, text: Text, hash: u32) {
        self.text_bytes += text.len();
        let entry = &mut self.entries[id as usize];
        (entry.text, entry.hash) = (Some(text), hash);
        self.index
            .insert_unique(widened(hash), (hash, id), |&(hash, _)| widened(hash));
    }

    #[inline(always)]
    fn unlabel(&mut self, id: TextId) -> Option<Text> {
        let entry = &mut self.entries[id as usize];
        let text = entry.text.take()?;
        if let Ok(indexed) = self
            .index
            .find_entry(widened(entry.hash), |&(_, other)| other == id)
        {
            indexed.remove();
        }
        self.text_bytes -= text.len();
        Some(text)
    }

    /// The same texts under the same ids. Once they have their holders, call [`Self::release_unheld`].
    pub(super) fn without_holders(&self) -> Self {
        let mut copy = self.clone();
        copy.entries
            .iter_mut()
            .for_each(|entry| entry.holders = HolderList::default());
        copy
    }

    pub(super) fn release_unheld(&mut self) {
        for id in 0..self.entries.len() as TextId {
            self.release(id);
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        self.entries
            .iter()
            .filter_map(|entry| entry.text.as_deref())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.index.is_empty()
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.text_bytes + size_of_val(&*self.entries)
    }
}
