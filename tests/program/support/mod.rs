//! The tools that the tests share.

pub(crate) mod any_edit;
pub(crate) mod binary;
pub(crate) mod canvas;
pub(crate) mod edits;
pub(crate) mod files;
mod folder;
pub(crate) mod model;
pub(crate) mod package;
mod repairs;
#[cfg(unix)]
pub(crate) mod screenshot;
mod second_reader;
#[cfg(unix)]
mod terminal;
mod xml;

use std::path::{Path, PathBuf};

use itertools::Itertools;

pub(crate) use folder::{Folder, Outcome};
#[cfg(unix)]
pub(crate) use terminal::Terminal;

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_cellsh");

/// cellsh reports a panic that it has caught with these words. No test may ever see them.
pub(crate) const CAUGHT_PANIC: &str = "internal error";

/// Returns the path of something in `tests/data`.
pub(crate) fn data(name: &str) -> PathBuf {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    project.join("tests/data").join(name)
}

#[track_caller]
pub(crate) fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[track_caller]
pub(crate) fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} is in:\n{text}");
}

/// Checks that a `.cells` file of an older version has been saved again with all its lines and no
/// others. The versions differ in their first line and in the order of the lines.
#[track_caller]
pub(crate) fn assert_same_items(saved: &str, old: &str) {
    let items =
        |file: &str| -> Vec<String> { file.lines().skip(1).map(String::from).sorted().collect() };

    assert!(saved.starts_with("cellsh 4\n"), "{saved}");
    assert_eq!(items(saved), items(old));
}
