//! Writes a long output in batches of rows. All cores make batches, and the batches are written in
//! order.

use std::io::Write;
use std::ops::Range;

use rayon::prelude::*;

use crate::base::{Result, progress};

/// A batch is small enough to stay in a core's cache, and large enough to be worth handing to a
/// core.
const BATCH_BYTES: usize = 128 << 10;
/// For an output smaller than this, starting threads costs more time than it saves.
const SERIAL_BYTES: usize = 512 << 10;
const BATCHES_PER_THREAD: usize = 4;

#[derive(Clone, Default)]
struct Batch {
    rows: Range<usize>,
    text: Vec<u8>,
}

/// Writes `row_count` rows. `make` appends the text of some rows, and `row_bytes` estimates the
/// size of one row.
pub(super) fn write_rows(
    out: &mut dyn Write,
    row_count: usize,
    row_bytes: usize,
    make: impl Fn(Range<usize>, &mut Vec<u8>) -> Result<()> + Sync,
) -> Result<()> {
    let rows_per_batch = BATCH_BYTES.div_ceil(row_bytes);
    let is_parallel = row_count * row_bytes >= SERIAL_BYTES;
    let batch_count = if is_parallel {
        BATCHES_PER_THREAD * rayon::current_num_threads()
    } else {
        1
    };

    // Every round uses the same few buffers.
    let mut batches = vec![Batch::default(); batch_count];
    let mut next_row = 0;
    while next_row < row_count {
        progress::report(next_row, row_count)?;

        for batch in &mut batches {
            batch.rows = next_row..row_count.min(next_row + rows_per_batch);
            batch.text.clear();
            batch.text.reserve(batch.rows.len() * row_bytes);
            next_row = batch.rows.end;
        }
        batches.retain(|batch| !batch.rows.is_empty());

        match batches.as_mut_slice() {
            [only] => make(only.rows.clone(), &mut only.text)?,
            several => several
                .par_iter_mut()
                .try_for_each(|batch| make(batch.rows.clone(), &mut batch.text))?,
        }

        for batch in &batches {
            out.write_all(&batch.text)?;
        }
    }
    Ok(())
}
