//! Work on disk: safe writes, who may overwrite what, and the recovery journal.

mod atomic;
mod home;
mod journal;
mod own_files;
mod recording;
mod state_folder;

pub(crate) use atomic::resolve;
pub(crate) use journal::Journal;
pub(crate) use own_files::{OwnFiles, Writing};
pub(crate) use recording::{MEANINGS, Recording, Summary};
pub(crate) use state_folder::{LeftJournal, StateFolder};
