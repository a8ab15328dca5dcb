//! Recognises a sheet whose rows are all records of the old file, as after sorting or deleting rows.
//!
//! Such rows need no alignment, which takes most of the time and memory of saving a large file.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::FixedState;
use itertools::{EitherOrBoth, Itertools};
use rayon::prelude::*;

use super::original::Original;
use crate::base::Cell;
use crate::sheet::Sheet;

/// Rows are ordered by their hashes, and rows with equal values by their numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HashedRow {
    hash: u64,
    row: u32,
}

/// Returns the old row of each row of the sheet, or `None` if a row is new or edited. Only hashes
/// are compared, so the caller must still compare the values.
pub(super) fn old_rows(
    original: &Original,
    sheet: &Sheet,
    last_used: Cell,
) -> Option<Vec<Option<u32>>> {
    if last_used.column != original.last_used.column || last_used.row > original.last_used.row {
        return None;
    }

    let old = sorted_hashes(original.last_used, |cell| original.value(cell));
    let new = sorted_hashes(last_used, |cell| sheet.stored_text(cell));

    let mut old_rows = vec![None; new.len()];
    let mut last_kept_hash = None;
    for pair in old
        .iter()
        .merge_join_by(&new, |old, new| old.hash.cmp(&new.hash))
    {
        match pair {
            EitherOrBoth::Both(old, new) => {
                old_rows[new.row as usize - 1] = Some(old.row);
                last_kept_hash = Some(old.hash);
            }
            // Records with equal values may be spelled differently, and only their neighbours can
            // tell which of them was deleted.
            EitherOrBoth::Left(deleted) if last_kept_hash == Some(deleted.hash) => return None,
            EitherOrBoth::Left(_) => {}
            EitherOrBoth::Right(_) => return None,
        }
    }
    Some(old_rows)
}

fn sorted_hashes<Value: AsRef<str>>(
    last_used: Cell,
    value_in: impl Fn(Cell) -> Option<Value> + Sync,
) -> Vec<HashedRow> {
    let hashed = |row: u32| {
        let mut hasher = FixedState::default().build_hasher();
        for column in 1..=last_used.column {
            let value = value_in(Cell::new(row, column));
            value.as_ref().map(Value::as_ref).hash(&mut hasher);
        }

        let hash = hasher.finish();
        HashedRow { hash, row }
    };

    let mut rows: Vec<HashedRow> = (1..last_used.row + 1).into_par_iter().map(hashed).collect();
    rows.par_sort_unstable();
    rows
}
