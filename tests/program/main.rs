//! cellsh from outside: as a program, on a pseudo-terminal, and through its public library.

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
mod formatting;
mod formulas;
mod functions;
mod graphs;
mod grids;
mod hidden;
mod inputs;
mod keeping;
mod layers;
mod library;
#[cfg(target_os = "linux")]
mod limits;
mod line_items;
mod mangled;
mod many_exports;
mod map_edits;
mod picking_rows;
mod picture;
#[cfg(unix)]
mod prompt;
mod rearranging;
#[cfg(unix)]
mod recovery;
mod references;
mod saving;
mod saving_text;
mod scripts;
#[cfg(target_os = "linux")]
mod spilling;
mod stress;
mod support;
mod table;
mod table_objects;
#[path = "../../src/testing.rs"]
mod testing;
mod text_tables;
mod threads;
mod unusual_xml;
#[cfg(unix)]
mod view;
mod view_editing;
mod view_looks;
mod workbooks;
