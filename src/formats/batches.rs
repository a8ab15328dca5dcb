//! Writes a long output in batches of rows, made on all cores and written in order.

use std::io::Write;
use std::ops::Range;

use rayon::prelude::*;

use crate::base::Result;
use crate::base::progress;

/// Small enough to stay in a core's cache, large enough to be worth handing to it.
const BATCH_BYTES: usize = 128 << 10;
/// Below this, starting threads costs more than it saves.
const SERIAL_BYTES: usize = 512 << 10;

/// `make` appends the lines of some rows; `row_bytes` is about what a row costs.
pub(super) fn write_rows(
    out: &mut dyn Write,
    rows: usize,
    row_bytes: usize,
    make: impl Fn(Range<usize>, &mut Vec<u8>) -> Result<()> + Sync,
) -> Result<()> {
    let batch_rows = BATCH_BYTES.div_ceil(row_bytes);
    let at_once = if rows * row_bytes < SERIAL_BYTES {
        1
    } else {
        4 * rayon::current_num_threads()
    };
    let mut batches = vec![Vec::new(); at_once];
    for first in (0..rows).step_by(batch_rows * at_once) {
        progress::report(first, rows)?;
        let refill = |(index, batch): (usize, &mut Vec<u8>)| {
            let start = first + index * batch_rows;
            batch.clear();
            if start < rows {
                make(start..rows.min(start + batch_rows), batch)
            } else {
                Ok(())
            }
        };
        match &mut batches[..] {
            [only] => refill((0, only))?,
            all => all.par_iter_mut().enumerate().try_for_each(refill)?,
        }
        batches.iter().try_for_each(|batch| out.write_all(batch))?;
    }
    Ok(())
}
