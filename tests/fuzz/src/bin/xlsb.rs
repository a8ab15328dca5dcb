//! Fuzzes the records of an xlsb file: its workbook, sheet, styles and shared texts.

#![no_main]

use cellsh_fuzz::{archive, open_edit_and_save};

const FIXED_PARTS: [(&str, &str); 1] = [(
    "xl/_rels/workbook.bin.rels",
    "<Relationships><Relationship Id='a' Type='/worksheet' Target='data.bin'/></Relationships>",
)];
const FUZZED_PARTS: [&str; 4] = [
    "xl/workbook.bin",
    "xl/data.bin",
    "xl/styles.bin",
    "xl/sharedStrings.bin",
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let workbook = archive(&FIXED_PARTS, &FUZZED_PARTS, input);
    open_edit_and_save("in.xlsb", &workbook, "out.cells");
});
