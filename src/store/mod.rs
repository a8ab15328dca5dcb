//! Keeps work on disk. This module has safe writes, the rule for overwriting files, and the
//! recovery journal.

mod atomic;
mod attributes;
mod file_names;
mod home;
mod journal;
mod own_files;
mod recording;
mod state_folder;

pub(crate) use atomic::resolve;
pub(crate) use file_names::FileNames;
pub(crate) use journal::Journal;
pub(crate) use own_files::{OwnFiles, Writing};
pub(crate) use recording::{Recording, Summary};
pub(crate) use state_folder::{LeftJournal, StateFolder};
