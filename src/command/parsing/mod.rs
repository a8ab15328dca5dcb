//! Reads the words, options, addresses and conditions of a command line.

pub(super) mod address;
pub(super) mod args;
pub(super) mod bounds;
pub(super) mod condition;
pub(super) mod options;
pub(super) mod signature;
pub(super) mod tables;
pub(super) mod unknown;
pub(crate) mod words;
