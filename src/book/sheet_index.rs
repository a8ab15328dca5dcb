//! Finds a sheet by its id or by its name in constant time, however many sheets a book has.

use foldhash::HashMap;

use super::{SheetId, Tab};
use crate::formula::SheetNames;

#[derive(Default)]
pub(super) struct SheetIndex {
    pub(super) names: SheetNames,
    pub(super) positions: HashMap<SheetId, usize>,
}

impl SheetIndex {
    pub(super) fn of(tabs: &[Tab]) -> Self {
        let mut index = Self::default();
        for tab in tabs {
            index.push(tab);
        }
        index
    }

    pub(super) fn push(&mut self, tab: &Tab) {
        self.positions.insert(tab.id, self.positions.len());
        self.names.push(tab.name.clone());
    }
}
