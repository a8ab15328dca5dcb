//! Two stages of work on two cores.

use std::sync::mpsc;
use std::thread;

use crate::error::Result;

/// Gives `consume` the items, which another thread makes meanwhile, at most `lead` of them ahead.
pub(crate) fn ahead<T: Send, R>(
    items: impl Iterator<Item = T> + Send,
    lead: usize,
    consume: impl FnOnce(mpsc::IntoIter<T>) -> R,
) -> Result<R> {
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(lead);
        // Sending fails once the consumer has stopped, and then nothing more is wanted.
        thread::Builder::new().spawn_scoped(scope, move || {
            items.map(|item| sender.send(item)).all(|sent| sent.is_ok())
        })?;
        Ok(consume(receiver.into_iter()))
    })
}
