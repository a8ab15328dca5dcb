//! No input makes a reader panic, and one that is refused changes nothing.

use cellsh::Shell;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{self, Index};

use crate::support::binary::{Records, integers, wide_string, xlsb_parts};
use crate::support::files::{Xlsx, ods, zip};
use crate::support::package::Package;
use crate::support::{CAUGHT_PANIC, Folder, assert_contains, assert_lacks};

/// What parsers care about.
const TELLING: &[&str] = &[
    "",
    "\n",
    "\r",
    "\"",
    "'",
    " ",
    ",",
    "0",
    "-1",
    "9999999999",
    "1e9999",
    ":",
    "\\",
    "가",
    "\u{a0}",
    "#",
    "<",
    "\0",
];

const SCRIPTS: [&str; 3] = [
    "SET A1:B3 a1\n:replace (a) $1b --regex\n:apply B1:B =LEN(A)\n:delete row 1:3 --where ROW()=2\n:sheet --new S\n:move 'Sheet1'!A1:B2 S!B2",
    "SET A1:B2 \"a b\"\nMERGE 1 1 C3\n:insert row 2\n:merge-equal A1:B3 --across\n\
     :undo 2\n:find -- 'a'\n:cell B2",
    "[\"UPDATE 1 1 a\",\n \"PRINT 1 1\"]",
];
const CSV: &str = "sep=;\na;\"b\n\"\"c\"\r\n1,5;2\n";
const HTML: &str = "<table><tr><td rowspan=2 colspan=2 data-cellsh-group=1>a<td>b<br>\
                    <tr><td rowspan=0>c</table>";
const MARKDOWN: &str = "# T\n\n| a | *b* |\n|:-|-:|\n| 1\\| | <br>`c` |\n";
const GRIDS: [&[u8]; 4] = [
    b"2 3\n0 1 0\n1 1 0\n",
    b"# . #\n# S .\n",
    b"type octile\nheight 1\nwidth 2\nmap\n.@\n",
    b"P4 #c\n9 1\n\x40\xc0",
];
const GRAPHS: [&str; 3] = [
    "3 2\n1 2 0.5\n2 3 1e2\n",
    "c x\np sp 2 1\na 1 2 5\n",
    "title\nfrom;to;time\n\"a\";b;1,5\nb;c;2\n",
];
const XLSX_ROW: &str = "<row r='2'><c r='B2' s='1'><f>1</f><v>45000.5</v></c>\
                        <c t='d' s='2'><v>2026-01-09T10:00</v></c></row>";
const ODS_ROW: &str = "<t:table-row><t:table-cell t:number-rows-spanned='2' o:value-type='time' \
                       o:time-value='PT1H'><x:p>a<x:s x:c='2'/></x:p></t:table-cell></t:table-row>";
const SAVED_FILES: [&str; 7] = [
    include_str!("../data/version-1.cells"),
    include_str!("../data/version-2.cells"),
    include_str!("../data/version-2-formulas.cells"),
    include_str!("../data/version-3.cells"),
    include_str!("../data/version-3-moves.cells"),
    include_str!("../data/version-3-formats.cells"),
    include_str!("../data/version-3-workbook.cells"),
];
const EDITABLE_SHEET: &str = r#"<sheetViews><sheetView><pane ySplit="1" topLeftCell="A2" state="frozen"/></sheetView></sheetViews><cols><col min="1" max="2" style="1"/></cols><sheetData><row r="1"><c r="A1" t="str"><v>Qty</v></c></row><row r="2" ht="9"><c r="A2"><v>1</v></c><c r="C2"><f t="shared" si="0">A2*2</f><v>2</v></c></row></sheetData><mergeCells><mergeCell ref="E1:F2"/></mergeCells><conditionalFormatting sqref="A2:A9"><cfRule><formula>A2=A1</formula></cfRule></conditionalFormatting><hyperlinks><hyperlink ref="C2" location="Data!A2"/></hyperlinks><rowBreaks><brk id="2"/></rowBreaks>"#;
const EDITABLE_TABLE: &str = r#"<table displayName="T" ref="A1:A3" totalsRowCount="1"><autoFilter ref="A1:A2"><filterColumn colId="0"/></autoFilter><tableColumns><tableColumn id="1" name="Qty"><calculatedColumnFormula>C2</calculatedColumnFormula></tableColumn></tableColumns></table>"#;
const EDITS: [&str; 7] = [
    ":insert row 3 --like 2",
    ":insert column A",
    ":copy D2 H7",
    ":move D2:D3 J1",
    ":delete row 2",
    ":enter B3 =SUM(T[Qty])*5%",
    ":sheet --rename New",
];

/// Puts other bytes in the place of a few.
#[derive(Debug, Clone)]
struct Wound {
    place: Index,
    length: usize,
    bytes: Vec<u8>,
}

fn wounds() -> impl Strategy<Value = Vec<Wound>> {
    let bytes = prop_oneof![
        3 => sample::select(TELLING).prop_map(Vec::from),
        1 => vec(any::<u8>(), 1..3),
    ];

    let wound = (any::<Index>(), 0..3_usize, bytes).prop_map(|(place, length, bytes)| Wound {
        place,
        length,
        bytes,
    });
    vec(wound, 1..4)
}

fn mangle(sample: impl AsRef<[u8]>, wounds: &[Wound]) -> Vec<u8> {
    let mut bytes = sample.as_ref().to_vec();

    for wound in wounds {
        let start = wound.place.index(bytes.len() + 1);
        let end = bytes.len().min(start + wound.length);
        bytes.splice(start..end, wound.bytes.clone());
    }
    bytes
}

fn mangle_text(sample: &str, wounds: &[Wound]) -> String {
    String::from_utf8_lossy(&mangle(sample, wounds)).into_owned()
}

/// Runs a line that may fail, but not by a panic that cellsh has caught. Returns whether it
/// succeeded.
fn try_line(shell: &mut Shell, line: &str) -> bool {
    match shell.run(line) {
        Ok(_) => true,
        Err(error) => {
            assert_lacks(&error.to_string(), CAUGHT_PANIC);
            false
        }
    }
}

fn assert_survives_editing(folder: &Folder, name: &str) {
    let mut shell = Shell::new();
    if !try_line(&mut shell, &format!(":open {}", folder.word(name))) {
        return;
    }

    for edit in EDITS {
        try_line(&mut shell, edit);
    }
    try_line(&mut shell, &format!(":save {}", folder.word("out.xlsx")));
}

fn assert_survives(command: &str, name: &str, bytes: Vec<u8>) {
    let folder = Folder::with(name, bytes);
    folder.write("loaded", "3 2\n1 2 1\n2 3 0\n");

    let mut shell = Shell::new();
    let setting = format!(":route {} --quiet\nSET A1 mine", folder.word("loaded"));
    shell.run(&setting).unwrap();
    let history = shell.run(":history").unwrap();

    let is_done = try_line(&mut shell, &format!("{command} {}", folder.word(name)));

    // The lines of a script before its bad one stand.
    if !is_done && command != ":run" {
        assert_eq!(shell.run(":history").unwrap(), history);
    }
    assert_contains(&shell.run(":show A1").unwrap(), "┌");
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn scripts_and_text_tables_survive(wounds in wounds()) {
        for script in SCRIPTS {
            assert_survives(":run", "s", mangle(script, &wounds));
        }

        for (name, table) in [("t.csv", CSV), ("t.html", HTML), ("t.md", MARKDOWN)] {
            assert_survives(":open", name, mangle(table, &wounds));
        }
    }

    #[test]
    fn saved_files_of_every_version_survive(wounds in wounds(), file in sample::select(&SAVED_FILES)) {
        assert_survives(":open", "t.cells", mangle(file, &wounds));
        assert_survives_editing(&Folder::with("t.cells", mangle(file, &wounds)), "t.cells");
    }

    #[test]
    fn a_mangled_workbook_survives_editing_and_saving(wounds in wounds()) {
        let sheet = mangle_text(EDITABLE_SHEET, &wounds);
        let table = mangle_text(EDITABLE_TABLE, &wounds);

        for (sheet, table) in [(sheet.as_str(), EDITABLE_TABLE), (EDITABLE_SHEET, &table)] {
            let package = Package::new(sheet).linking("data", "table", "table", table);
            assert_survives_editing(&package.folder(), "b.xlsx");
        }
    }

    #[test]
    fn grids_and_graphs_survive(wounds in wounds()) {
        for grid in GRIDS {
            assert_survives(":walls", "w", mangle(grid, &wounds));
        }

        for graph in GRAPHS {
            assert_survives(":route", "g", mangle(graph, &wounds));
            assert_survives(":route --distances", "g", mangle(graph, &wounds));
        }
        assert_survives(":route --check", "t", mangle("- 2 2\n1 - 3\n2 2 -\n", &wounds));
    }

    #[test]
    fn xlsx_survives(wounds in wounds()) {
        let row = mangle_text(XLSX_ROW, &wounds);
        assert_survives(":open", "b.xlsx", Xlsx::with_rows(&row).merging(&["A1:B2"]).bytes());

        let merge = mangle_text("A1:B2", &wounds);
        assert_survives(":open", "b.xlsx", Xlsx::with_rows(XLSX_ROW).merging(&[&merge]).bytes());

        let archive = Xlsx::with_rows(XLSX_ROW).merging(&["1:1"]).bytes();
        assert_survives(":open", "b.xlsx", mangle(archive, &wounds));
    }

    #[test]
    fn other_workbooks_survive(wounds in wounds(), part in any::<Index>()) {
        assert_survives(":open", "b.ods", ods(&mangle_text(ODS_ROW, &wounds)));

        let mut cells = Records::default();
        cells.add(5, &[&integers(&[0, 1]), &0.125_f64.to_le_bytes()]); // CellReal
        cells.add(62, &[&integers(&[2, 0]), &[0], &wide_string("rich")]); // CellRString
        let mut parts = xlsb_parts(cells);
        let (_, bytes) = part.get_mut(&mut parts);
        *bytes = mangle(&*bytes, &wounds);
        assert_survives(":open", "b.xlsb", zip(&parts));

        assert_survives(":open", "b.xls", mangle(include_bytes!("../data/formats.xls"), &wounds));
    }
}
