//! Summarises any run of a list without visiting each of its values.
//!
//! Excel adds numbers from the first to the last, and another order may change the 16th digit of a
//! sum. So the caller adds in Excel's order until that has become slow.

use std::ops::Range;

use super::{Scalar, Summary};

/// Each summary covers this many values, or this many summaries of the level below.
const FAN_OUT: usize = 16;
const LONGEST_DIRECT_RUN: usize = 256;
const MOST_DIRECT_STEPS: usize = 1_000_000;

/// The list may grow at its end, but its values must not change.
#[derive(Clone, Default)]
pub(in crate::formula) struct PartialSummaries {
    levels: Vec<Vec<Summary>>,
    direct_steps: usize,
}

impl PartialSummaries {
    /// Returns `None` if the caller is to add the run's values one by one.
    pub(in crate::formula) fn summary<'a>(
        &mut self,
        run: Range<usize>,
        value_at: impl Fn(usize) -> &'a Scalar,
    ) -> Option<Summary> {
        if run.len() <= LONGEST_DIRECT_RUN {
            return None;
        }
        if self.direct_steps < MOST_DIRECT_STEPS {
            self.direct_steps += run.len();
            return None;
        }
        self.cover(run.end, &value_at);

        let mut summary = Summary::default();
        let mut start = run.start;
        while start < run.end {
            match self.longest_piece(start..run.end) {
                Some((piece, length)) => {
                    summary.append(piece);
                    start += length;
                }
                None => {
                    summary.add(value_at(start), 1);
                    start += 1;
                }
            }
        }
        Some(summary)
    }

    /// Returns the longest kept summary that starts the run, with the number of its values.
    fn longest_piece(&self, run: Range<usize>) -> Option<(Summary, usize)> {
        let mut longest = None;
        let mut length = FAN_OUT;

        for level in &self.levels {
            if !run.start.is_multiple_of(length) || length > run.len() {
                break;
            }
            longest = Some((level[run.start / length], length));
            length *= FAN_OUT;
        }
        longest
    }

    /// Makes the summaries that lie within the first `count` values.
    fn cover<'a>(&mut self, count: usize, value_at: impl Fn(usize) -> &'a Scalar) {
        let mut pieces = count / FAN_OUT;
        let mut level = 0;

        while pieces > 0 {
            if level == self.levels.len() {
                self.levels.push(Vec::new());
            }

            for piece in self.levels[level].len()..pieces {
                let mut summary = Summary::default();
                for part in piece * FAN_OUT..(piece + 1) * FAN_OUT {
                    match level {
                        0 => summary.add(value_at(part), 1),
                        _ => summary.append(self.levels[level - 1][part]),
                    }
                }
                self.levels[level].push(summary);
            }
            pieces /= FAN_OUT;
            level += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(30))]

        #[test]
        fn a_run_has_the_sum_of_its_values(runs in vec((0..3000_usize, 300..6000_usize), 10)) {
            let number_at = |position: usize| (position * position % 1009) as f64;
            let values = Vec::from_iter((0..9000).map(number_at).map(Scalar::Number));
            let mut partial = PartialSummaries {
                direct_steps: MOST_DIRECT_STEPS,
                ..PartialSummaries::default()
            };

            for (start, length) in runs {
                let run = start..start + length;
                let summary = partial.summary(run.clone(), |position| &values[position]).unwrap();

                prop_assert_eq!(summary.number_count, length);
                prop_assert_eq!(summary.sum().unwrap(), run.map(number_at).sum::<f64>());
            }
        }
    }
}
