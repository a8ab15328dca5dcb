//! Spreads work that must be done in order over two cores.

use std::sync::{Mutex, mpsc};
use std::{iter, mem, panic, thread};

use super::{Error, Result};

/// Passes the items to `consume` while another thread makes them. That thread stays at most `lead`
/// items ahead.
pub(crate) fn ahead<T: Send, R>(
    items: impl Iterator<Item = T> + Send,
    lead: usize,
    consume: impl FnOnce(mpsc::IntoIter<T>) -> R,
) -> Result<R> {
    let (sender, receiver) = mpsc::sync_channel(lead);

    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, move || {
            for item in items {
                // Sending fails once the consumer has stopped, and then no more items are needed.
                if sender.send(item).is_err() {
                    break;
                }
            }
        })?;

        Ok(consume(receiver.into_iter()))
    })
}

/// The right to use a shared state after the work on all earlier items has used it.
pub(crate) struct Turn<'a, S> {
    from_previous: mpsc::Receiver<&'a mut S>,
    to_next: mpsc::Sender<&'a mut S>,
}

impl<S> Turn<'_, S> {
    /// Waits for the state and runs `work`. The state is only passed on if `work` succeeds, so one
    /// failure fails all later turns.
    pub(crate) fn take(self, work: impl FnOnce(&mut S) -> Result<()>) -> Result<()> {
        let state = self.from_previous.recv().map_err(Error::new)?;
        work(state)?;

        // If the next item has already failed, nobody waits for the state.
        let _ = self.to_next.send(state);
        Ok(())
    }
}

/// Lets two threads each make an item and work on it, so that an item stays in one core's cache.
/// `work` must either take its turn or fail. If several items fail, the error of the earliest is
/// returned.
pub(crate) fn in_turns<T: Send, S: Send>(
    mut items: impl Iterator<Item = T> + Send,
    state: &mut S,
    work: impl Fn(T, Turn<S>) -> Result<()> + Sync,
) -> Result<()> {
    let first_two: Vec<T> = items.by_ref().take(2).collect();
    let is_worth_sharing = first_two.len() == 2;

    let items = first_two.into_iter().chain(items);
    let jobs = Mutex::new(items.zip(turns(state)).enumerate());

    let failures = if is_worth_sharing {
        on_two_threads(|| work_until_failure(&jobs, &work))?
    } else {
        [work_until_failure(&jobs, &work), None]
    };

    let failures = failures.into_iter().flatten();
    match failures.min_by_key(|failure| failure.item_number) {
        Some(earliest) => Err(earliest.error),
        None => Ok(()),
    }
}

struct Failure {
    item_number: usize,
    error: Error,
}

fn work_until_failure<'a, T, S: 'a>(
    jobs: &Mutex<impl Iterator<Item = (usize, (T, Turn<'a, S>))>>,
    work: impl Fn(T, Turn<S>) -> Result<()>,
) -> Option<Failure> {
    loop {
        // The lock is only held while the item is made.
        let job = match jobs.lock() {
            Ok(mut jobs) => jobs.next(),
            // The other thread has panicked, and its panic will be passed on.
            Err(_) => None,
        };
        let (item_number, (item, turn)) = job?;

        if let Err(error) = work(item, turn) {
            return Some(Failure { item_number, error });
        }
    }
}

/// Returns an endless chain of turns. The first turn already has the state.
fn turns<S>(state: &mut S) -> impl Iterator<Item = Turn<'_, S>> {
    let (to_first, mut receiver) = mpsc::channel();
    to_first.send(state).expect("the receiver is right here");

    iter::repeat_with(move || {
        let (to_next, next_receiver) = mpsc::channel();

        Turn {
            from_previous: mem::replace(&mut receiver, next_receiver),
            to_next,
        }
    })
}

fn on_two_threads<R: Send>(work: impl Fn() -> R + Sync) -> Result<[R; 2]> {
    thread::scope(|scope| {
        let helper = thread::Builder::new().spawn_scoped(scope, &work)?;
        let ours = work();

        match helper.join() {
            Ok(theirs) => Ok([ours, theirs]),
            Err(payload) => panic::resume_unwind(payload),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::bail;

    #[test]
    fn turns_are_taken_in_the_order_of_the_items() {
        for count in [0, 1, 2, 500] {
            let mut seen = Vec::new();

            let result = in_turns(0..count, &mut seen, |item, turn| {
                turn.take(|seen| {
                    seen.push(item);
                    Ok(())
                })
            });

            assert!(result.is_ok());
            assert_eq!(seen, Vec::from_iter(0..count));
        }
    }

    #[test]
    fn the_earliest_failure_ends_the_turns() {
        for first_bad in 0..50 {
            let mut done = 0;

            // The next item fails sooner, because it does not wait for its turn.
            let result = in_turns(0.., &mut done, |item, turn| {
                if item == first_bad + 1 {
                    bail!("before its turn");
                }
                turn.take(|done| {
                    if item == first_bad {
                        bail!("in its turn");
                    }
                    *done += 1;
                    Ok(())
                })
            });

            assert_eq!(result.unwrap_err().to_string(), "in its turn");
            assert_eq!(done, first_bad);
        }
    }
}
