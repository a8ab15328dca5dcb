//! A stack that grows and shrinks in chunks. Unlike a vector, it never needs twice its memory to
//! grow.

use std::mem;

use crate::base::memory;

const CHUNK_ITEMS: usize = 1 << 15;

pub(super) struct ChunkedStack<T> {
    full: Vec<Vec<T>>,
    top: Vec<T>,
}

impl<T> Default for ChunkedStack<T> {
    fn default() -> Self {
        Self {
            full: Vec::new(),
            top: Vec::new(),
        }
    }
}

impl<T> ChunkedStack<T> {
    pub(super) fn push(&mut self, item: T) {
        if self.top.len() == CHUNK_ITEMS {
            memory::count(CHUNK_ITEMS * size_of::<T>());
            let chunk = mem::replace(&mut self.top, Vec::with_capacity(CHUNK_ITEMS));
            self.full.push(chunk);
        }
        self.top.push(item);
    }

    pub(super) fn pop(&mut self) -> Option<T> {
        if self.top.is_empty() {
            self.top = self.full.pop()?;
        }
        self.top.pop()
    }

    pub(super) fn newest_first(&self) -> impl Iterator<Item = &T> {
        self.full.iter().flatten().chain(&self.top).rev()
    }

    /// Empties the stack, but keeps one chunk for the next items.
    pub(super) fn clear(&mut self) {
        self.full.clear();
        self.top.clear();
    }
}
