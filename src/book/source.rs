//! The workbook that a book's sheets were read from, and how they have moved since.

use foldhash::HashMap;

use super::SheetId;
use crate::base::Shift;

pub(crate) struct Source {
    file_name: String,
    /// The whole file, since the sheets hold only a part of what is in it.
    bytes: Vec<u8>,
    has_formulas: bool,
    /// The shifts still in effect, oldest first, which take a cell of the file to where it is now.
    /// The undo history cannot tell that, since it drops its oldest steps.
    shifts: HashMap<SheetId, Vec<Shift>>,
}

impl Source {
    pub(crate) fn new(file_name: &str, bytes: Vec<u8>, has_formulas: bool) -> Self {
        Self {
            file_name: file_name.to_owned(),
            bytes,
            has_formulas,
            shifts: HashMap::default(),
        }
    }

    pub(crate) fn file_name(&self) -> &str {
        &self.file_name
    }

    pub(crate) fn has_formulas(&self) -> bool {
        self.has_formulas
    }

    pub(crate) fn shifts_mut(&mut self, sheet: SheetId) -> &mut Vec<Shift> {
        self.shifts.entry(sheet).or_default()
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.bytes.len()
    }
}
