//! Fuzzes a number format, as a cell's format and in `TEXT`.

#![no_main]

use cellsh::Shell;
use cellsh_fuzz::{archive, open_edit_and_save};

const FIXED_PARTS: [(&str, &str); 3] = [
    (
        "xl/workbook.xml",
        "<workbook><sheets><sheet name='Data' r:id='a'/></sheets></workbook>",
    ),
    (
        "xl/_rels/workbook.xml.rels",
        "<Relationships><Relationship Id='a' Type='/worksheet' Target='data.xml'/></Relationships>",
    ),
    (
        "xl/data.xml",
        "<worksheet><sheetData><row><c><v>0</v></c><c><v>-1234.567</v></c><c><v>46031.75</v></c>\
         <c><v>1e300</v></c><c><v>3e-200</v></c></row></sheetData></worksheet>",
    ),
];

libfuzzer_sys::fuzz_target!(|input: &str| {
    let code = input.replace(['\n', '\r'], " ");

    let escaped = code.replace('&', "&amp;").replace('\'', "&apos;");
    let styles = format!(
        "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='{escaped}'/></numFmts>\
         <cellXfs><xf numFmtId='164'/></cellXfs></styleSheet>"
    );
    let workbook = archive(&FIXED_PARTS, &["xl/styles.xml"], styles.as_bytes());
    open_edit_and_save("in.xlsx", &workbook, "out.cells");

    let quoted = code.replace('"', "\"\"");
    let _ = Shell::new().run(&format!(
        ":enter A1 =TEXT({{0,-1234.567,46031.75,1E300,\"a\"}},\"{quoted}\")"
    ));
});
