//! Fuzzes the XML of an xlsx file: its sheet, styles, shared texts and a table object.

#![no_main]

use cellsh_fuzz::{archive, open_edit_and_save};

const FIXED_PARTS: [(&str, &str); 4] = [
    ("[Content_Types].xml", "<Types/>"),
    (
        "xl/workbook.xml",
        "<workbook><sheets><sheet name='Data' sheetId='1' r:id='a'/></sheets></workbook>",
    ),
    (
        "xl/_rels/workbook.xml.rels",
        "<Relationships><Relationship Id='a' Type='/worksheet' Target='data.xml'/></Relationships>",
    ),
    (
        "xl/_rels/data.xml.rels",
        "<Relationships><Relationship Id='a' Type='/table' Target='table.xml'/></Relationships>",
    ),
];
const FUZZED_PARTS: [&str; 4] = [
    "xl/data.xml",
    "xl/styles.xml",
    "xl/sharedStrings.xml",
    "xl/table.xml",
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let workbook = archive(&FIXED_PARTS, &FUZZED_PARTS, input);
    open_edit_and_save("in.xlsx", &workbook, "out.xlsx");
});
