//! Makes a failing input smaller for as long as the program fails on it in the same way.

use std::time::{Duration, Instant};

use foldhash::HashSet;

use super::case::Case;
use super::trial::Failure;
use crate::base::{Error, ErrorKind, Result, interrupt, progress};

// Effort is counted instead of timed, so that a seed gives the same result on every machine.
const MOST_EFFORT: usize = 1500;
const EFFORT_OF_TIME_OUT: usize = 300;
/// A run that does not help costs the square root of its input's size, divided by this number.
const SIZE_ROOT_PER_EFFORT: usize = 5;
/// A time-out depends on the machine anyway, so shrinking one also ends after this long.
const PATIENCE_WITH_TIME_OUTS: Duration = Duration::from_secs(45);

/// Shows the progress. It fails when the user presses Ctrl-C.
type Report<'a> = &'a dyn Fn() -> Result<()>;

/// Returns the smallest input that was found, and the program's failure on that input.
///
/// `try_case` runs the program, and must keep calling its report while it waits. Ctrl-C ends the
/// search early, with the smallest input so far.
pub(super) fn shrink<C: Case>(
    case: C,
    failure: Failure,
    try_case: impl Fn(&C, Report) -> Result<Option<Failure>>,
) -> Result<(C, Failure)> {
    let mut shrinker = Shrinker {
        tried: HashSet::from_iter([case.text()]),
        deadline: failure
            .fault
            .is_slow()
            .then(|| Instant::now() + PATIENCE_WITH_TIME_OUTS),
        case,
        failure,
        effort: 0,
    };

    match shrinker.shrink_fully(&try_case) {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::Interrupted => interrupt::reset(),
        Err(error) => return Err(error),
    }
    Ok((shrinker.case, shrinker.failure))
}

struct Shrinker<C> {
    /// The smallest failing input so far.
    case: C,
    failure: Failure,
    /// The texts of all inputs that have been run.
    tried: HashSet<String>,
    effort: usize,
    deadline: Option<Instant>,
}

impl<C: Case> Shrinker<C> {
    /// Goes through the cuts again and again, because one cut can make an earlier cut possible.
    fn shrink_fully(
        &mut self,
        try_case: &impl Fn(&C, Report) -> Result<Option<Failure>>,
    ) -> Result<()> {
        while self.try_each_cut(try_case)? {}
        Ok(())
    }

    /// Returns whether any cut made the input smaller.
    fn try_each_cut(
        &mut self,
        try_case: &impl Fn(&C, Report) -> Result<Option<Failure>>,
    ) -> Result<bool> {
        let mut has_shrunk = false;
        let mut cuts = self.case.cuts();
        let mut position = 0;

        while position < cuts.len() && self.effort < MOST_EFFORT {
            let Some(smaller) = self.untried(&cuts[position]) else {
                position += 1;
                continue;
            };

            let failure = try_case(&smaller, &|| self.report())?;
            self.effort += effort_of_run(failure.as_ref());

            match failure {
                Some(failure) if failure.fault == self.failure.fault => {
                    self.case = smaller;
                    self.failure = failure;
                    has_shrunk = true;

                    // The position stays, because the larger cuts before it have just failed.
                    cuts = self.case.cuts();
                }
                _ => {
                    self.effort += smaller.text().len().isqrt() / SIZE_ROOT_PER_EFFORT;
                    position += 1;
                }
            }
        }
        Ok(has_shrunk)
    }

    /// The deadline ends the search just as Ctrl-C does, even in the middle of a run.
    fn report(&self) -> Result<()> {
        if self
            .deadline
            .is_some_and(|deadline| Instant::now() > deadline)
        {
            return Err(Error::of_kind(
                ErrorKind::Interrupted,
                "the time for shrinking is over",
            ));
        }
        progress::report(self.effort, MOST_EFFORT)
    }

    /// Returns the input that a cut gives, unless that input is illegal or has already been run.
    fn untried(&mut self, cut: &C::Cut) -> Option<C> {
        let smaller = self.case.cut(cut)?;
        let is_new = self.tried.insert(smaller.text());

        if is_new { Some(smaller) } else { None }
    }
}

fn effort_of_run(failure: Option<&Failure>) -> usize {
    match failure {
        Some(failure) if failure.fault.is_slow() => 1 + EFFORT_OF_TIME_OUT,
        _ => 1,
    }
}
