//! cellsh from outside: as a program, on a pseudo-terminal, and through its public library.
//!
//! A test that is marked for Unix needs one of three things: a Unix pseudo-terminal, `sh` with its
//! tools and its `ulimit`, or Unix's owners, permissions and symbolic links. `limits` also needs
//! Linux's limit on memory. Every other test runs on Windows too.

mod addresses;
mod annotations;
mod binary_workbooks;
mod cleaning;
mod contest_pictures;
mod diff;
mod docs;
mod explaining;
mod exports;
mod fields;
#[cfg(unix)]
mod folding;
mod formatting;
mod formulas;
mod functions;
mod graphs;
mod grids;
mod hidden;
mod idioms;
mod inputs;
mod keeping;
mod layers;
mod library;
#[cfg(target_os = "linux")]
mod limits;
mod line_items;
mod mangled;
#[cfg(unix)]
mod manual_pictures;
mod many_exports;
mod map_edits;
mod ordering;
mod picking_rows;
mod picture;
#[cfg(unix)]
mod prompt;
mod rearranging;
#[cfg(unix)]
mod recovery;
mod references;
mod reports;
mod saving;
mod saving_styles;
mod saving_text;
mod scripts;
mod scrubbing;
#[cfg(unix)]
mod sheet_copies;
mod source_files;
mod spilling;
#[cfg(unix)]
mod stress;
mod stress_anywhere;
mod support;
mod table;
mod table_objects;
#[path = "../../src/testing.rs"]
mod testing;
mod text_tables;
mod threads;
mod unread_formulas;
mod unusual_xml;
#[cfg(unix)]
mod view;
#[cfg(unix)]
mod view_editing;
#[cfg(unix)]
mod view_looks;
#[cfg(windows)]
mod windows;
mod workbooks;
