//! A list with gaps. Its memory grows with the number of items, not with the last position.

use std::collections::BTreeMap;

/// An item that would leave a longer gap than this is kept in the map.
const LONGEST_GAP: usize = 64;

/// Nearly all lists are filled from the start with small gaps at most. Those items are in a vector,
/// where looking one up costs least.
#[derive(Clone)]
pub(super) struct SparseList<T> {
    near: Vec<Option<T>>,
    /// All these positions lie past the end of `near`.
    far: BTreeMap<usize, T>,
}

impl<T> SparseList<T> {
    pub(super) fn new() -> Self {
        Self {
            near: Vec::new(),
            far: BTreeMap::new(),
        }
    }

    #[inline]
    pub(super) fn get(&self, position: usize) -> Option<&T> {
        match self.near.get(position) {
            Some(item) => item.as_ref(),
            None => self.far.get(&position),
        }
    }

    #[inline]
    pub(super) fn get_mut(&mut self, position: usize) -> Option<&mut T> {
        match self.near.get_mut(position) {
            Some(item) => item.as_mut(),
            None => self.far.get_mut(&position),
        }
    }

    /// Returns the item at this position. An empty position first gets `item`.
    pub(super) fn get_or_insert(&mut self, position: usize, item: T) -> &mut T {
        if position > self.near.len() + LONGEST_GAP {
            return self.far.entry(position).or_insert(item);
        }

        while self.near.len() <= position {
            let moved = self.far.remove(&self.near.len());
            self.near.push(moved);
        }
        self.near[position].get_or_insert(item)
    }

    /// Returns the first position from `start` on that has an item.
    pub(super) fn next_position(&self, start: usize) -> Option<usize> {
        let near = (start..self.near.len()).find(|&position| self.near[position].is_some());
        if near.is_some() {
            return near;
        }

        let (&position, _) = self.far.range(start..).next()?;
        Some(position)
    }

    /// Returns the items with their positions, in order.
    pub(super) fn items(&self) -> impl DoubleEndedIterator<Item = (usize, &T)> {
        let near = self.near.iter().enumerate();
        let near = near.filter_map(|(position, item)| Some((position, item.as_ref()?)));
        near.chain(self.far.iter().map(|(&position, item)| (position, item)))
    }

    pub(super) fn into_items(self) -> impl Iterator<Item = (usize, T)> {
        let near = self.near.into_iter().enumerate();
        let near = near.filter_map(|(position, item)| Some((position, item?)));
        near.chain(self.far)
    }

    /// Estimates the list's own memory, without the memory that its items point to.
    pub(super) fn heap_bytes(&self) -> usize {
        // A node of the map may be half empty.
        size_of_val(self.near.as_slice()) + self.far.len() * 2 * size_of::<(usize, T)>()
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn it_holds_what_a_plain_map_holds(positions in vec(0..500_usize, 0..60)) {
            let mut list = SparseList::new();
            let mut map = BTreeMap::new();
            for (item, position) in positions.into_iter().enumerate() {
                let expected = *map.entry(position).or_insert(item);
                prop_assert_eq!(*list.get_or_insert(position, item), expected);
            }

            for position in 0..510 {
                let next = map.range(position..).next().map(|(&next, _)| next);
                prop_assert_eq!(list.get(position), map.get(&position));
                prop_assert_eq!(list.next_position(position), next);
            }
            prop_assert!(list.items().map(|(position, &item)| (position, item)).eq(map.clone()));
            prop_assert!(list.into_items().eq(map));
        }
    }
}
