//! Makes a failing input smaller for as long as it fails in the same way.

use foldhash::HashSet;

use super::case::Case;
use super::trial::{Failure, Fault};
use crate::base::{ErrorKind, Result, interrupt, progress};

// Effort is counted and not timed, so that a seed gives the same result on any machine.
const MOST_EFFORT: usize = 1500;
const EFFORT_OF_TIME_OUT: usize = 150;
/// A run that does not help counts by the square root of its input's size, over this.
const SIZE_ROOT_PER_EFFORT: usize = 5;

/// Ctrl-C ends it with the smallest so far. `try_case` is to keep calling the report it is given.
pub(super) fn shrink<C: Case>(
    case: C,
    failure: Failure,
    try_case: impl Fn(&C, &dyn Fn() -> Result<()>) -> Result<Option<Failure>>,
) -> Result<(C, Failure)> {
    let mut shrinker = Shrinker {
        tried: HashSet::from_iter([case.text()]),
        case,
        failure,
        effort: 0,
    };

    loop {
        match shrinker.pass(&try_case) {
            Ok(true) => {}
            Ok(false) => break,
            Err(error) if error.kind() == ErrorKind::Interrupted => break interrupt::reset(),
            Err(error) => return Err(error),
        }
    }
    Ok((shrinker.case, shrinker.failure))
}

struct Shrinker<C> {
    case: C,
    failure: Failure,
    tried: HashSet<String>,
    effort: usize,
}

impl<C: Case> Shrinker<C> {
    /// Tries each cut once. Returns whether any of them worked.
    fn pass(
        &mut self,
        try_case: impl Fn(&C, &dyn Fn() -> Result<()>) -> Result<Option<Failure>>,
    ) -> Result<bool> {
        let mut has_shrunk = false;
        let mut cuts = self.case.cuts();
        let mut position = 0;

        while position < cuts.len() && self.effort < MOST_EFFORT {
            let Some(smaller) = self.untried(&cuts[position]) else {
                position += 1;
                continue;
            };

            let failure = try_case(&smaller, &|| progress::report(self.effort, MOST_EFFORT))?;
            self.effort += 1;
            if failure
                .as_ref()
                .is_some_and(|failure| failure.fault == Fault::TimeOut)
            {
                self.effort += EFFORT_OF_TIME_OUT;
            }

            match failure {
                // The bolder cuts have just failed, so it goes on from the same place.
                Some(failure) if failure.fault == self.failure.fault => {
                    self.case = smaller;
                    self.failure = failure;
                    cuts = self.case.cuts();
                    has_shrunk = true;
                }
                _ => {
                    self.effort += smaller.text().len().isqrt() / SIZE_ROOT_PER_EFFORT;
                    position += 1;
                }
            }
        }
        Ok(has_shrunk)
    }

    fn untried(&mut self, cut: &C::Cut) -> Option<C> {
        let smaller = self.case.cut(cut)?;
        let is_new = self.tried.insert(smaller.text());

        if is_new { Some(smaller) } else { None }
    }
}
