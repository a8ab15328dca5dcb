//! Fuzzes the .cells format.

#![no_main]

use cellsh_fuzz::open_edit_and_save;

libfuzzer_sys::fuzz_target!(|input: &[u8]| open_edit_and_save("in.cells", input, "out.cells"));
