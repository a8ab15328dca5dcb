//! Fuzzes the XML of an ODS file.

#![no_main]

use cellsh_fuzz::{archive, open_edit_and_save};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    open_edit_and_save(
        "in.ods",
        &archive(&[], &["content.xml"], input),
        "out.cells",
    );
});
