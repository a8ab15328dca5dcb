//! Two stages of work on two cores.

use std::sync::mpsc;
use std::thread;

use super::Result;

/// Gives `consume` the items, which another thread makes meanwhile, at most `lead` of them ahead.
pub(crate) fn ahead<T: Send, R>(
    items: impl Iterator<Item = T> + Send,
    lead: usize,
    consume: impl FnOnce(mpsc::IntoIter<T>) -> R,
) -> Result<R> {
    let (sender, receiver) = mpsc::sync_channel(lead);

    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, move || {
            for item in items {
                // Sending fails once the consumer has stopped, and then nothing more is wanted.
                if sender.send(item).is_err() {
                    break;
                }
            }
        })?;

        Ok(consume(receiver.into_iter()))
    })
}
