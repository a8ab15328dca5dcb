//! Fuzzes reading a CSV file and saving it in place.

#![no_main]

use cellsh_fuzz::open_edit_and_save;

libfuzzer_sys::fuzz_target!(|input: &[u8]| open_edit_and_save("in.csv", input, "in.csv"));
