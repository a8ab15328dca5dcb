//! cellsh reads only the results of the formulas in xls, xlsb and ODS files. An edit that may
//! affect such a result makes it stale.

use crate::support::Folder;
use crate::support::binary::{Records, integers, shorts, xls, xls_record, xlsb_parts};
use crate::support::files::{ods, zip};

const SUM: u16 = 4;
const COUNTA: u16 = 169;
const SHARED: [u8; 5] = [0x01, 0, 0, 0, 0];

/// A1 holds 2 and A2 holds 1. A3 has this formula, with the result 3.
fn ods_with(formula: &str) -> Folder {
    let row = |value: u32, attribute: &str| {
        let cell = format!("<t:table-cell {attribute} o:value-type='float' o:value='{value}'/>");
        format!("<t:table-row>{cell}</t:table-row>")
    };

    let rows = [
        row(2, ""),
        row(1, ""),
        row(3, &format!("t:formula='of:={formula}'")),
    ];
    Folder::with("b.ods", ods(&rows.concat()))
}

/// Returns the tokens of a function that is called with one range, whose address has these bytes.
fn call(function: u16, range: &[u8]) -> Vec<u8> {
    [&[0x25], range, &[0x42, 1], &shorts(&[function])].concat()
}

#[test]
fn a_result_becomes_stale_when_a_number_changes() {
    let folder = ods_with("SUM([.A1:.A2])");
    let total_after = |lines: &str| folder.run(&format!(":open b.ods\n{lines}\nPRINT A3"));

    assert_eq!(total_after("").silent(), "3\n");
    assert_eq!(
        total_after(":sort A1:A2 --by A --force\nSET C1 label").ok(),
        "3\n"
    );
    assert_eq!(
        total_after("SET A1 5")
            .noting("convert the file to xlsx")
            .ok(),
        "#STALE!\n"
    );
    assert_eq!(total_after("SET A1 5\n:undo\nSET C1 label").ok(), "3\n");
    assert_eq!(
        total_after(":save b.cells\n:open b.cells\nSET A1 5").ok(),
        "#STALE!\n"
    );
    assert_eq!(total_after(":apply A3 =A\nSET A1 5").ok(), "3\n");
}

#[test]
fn a_sort_that_may_change_a_result_is_refused() {
    let folder = ods_with("[.A1]*1.5");
    let after_opening = |lines: &str| folder.run(&format!(":open b.ods\n{lines}"));

    after_opening(":sort A1:A2 --by A").refused("a result such as a running total");
    after_opening(":save b.cells\n:open b.cells\n:sort A1:A2 --by A").refused("add --force");
}

#[test]
fn a_sort_that_cannot_change_a_result_is_allowed() {
    let folder = ods_with("[.A1]*1.5");
    let top_after = |lines: &str| folder.run(&format!(":open b.ods\n{lines}\nPRINT A1"));

    let already_in_order = ":sort A1:A2 --by A --descending";
    assert_eq!(top_after(already_in_order).ok(), "2\n");

    let with_plain_values = ":apply A3 =A\n:sort A1:A2 --by A";
    assert_eq!(top_after(with_plain_values).ok(), "1\n");

    let on_a_new_sheet = ":sheet --new Own\nSET A1 9\nSET A2 8\n:sort A1:A2 --by A";
    assert_eq!(top_after(on_a_new_sheet).ok(), "8\n");
}

#[test]
fn a_text_only_counts_if_a_formula_may_read_it() {
    let cases = [
        ("ROUND(SUM([.A1:.A2];[$Other.B1])/2.5; 0)", "3\n"),
        ("SUMIF([.C1:.C2];[.D1];[.A1:.A2])", "#STALE!\n"),
        ("COUNTA([.A1:.C2])", "#STALE!\n"),
        ("SUM([.A1:.A2])*([.C1]=[.C2])", "#STALE!\n"),
    ];

    for (formula, expected) in cases {
        let folder = ods_with(formula);
        let at_once = folder.run(":open b.ods\nSET C1 tea\nPRINT A3");
        let reopened =
            folder.run(":open b.ods\n:save b.cells\n:open b.cells\nSET C1 tea\nPRINT A3");

        assert_eq!(at_once.ok(), expected, "{formula}");
        assert_eq!(reopened.ok(), expected, "{formula}");
    }
}

#[test]
fn a_result_that_is_a_text_depends_on_texts() {
    let row = "<t:table-row><t:table-cell o:string-value='tea'/>\
               <t:table-cell t:formula='of:=[.A1]' o:string-value='tea'/></t:table-row>";
    let folder = Folder::with("b.ods", ods(row));

    let outcome = folder.run(":open b.ods\nUPDATE 1 1 rice\nPRINT B1");

    assert_eq!(outcome.ok(), "#STALE!\n");
}

#[test]
fn an_empty_result_becomes_stale_too() {
    for span in ["", "t:number-columns-spanned='2'"] {
        let row = format!(
            "<t:table-row><t:table-cell o:string-value='tea'/><t:table-cell/>\
             <t:table-cell {span} t:formula='of:=IF([.B1]=0;\"\";[.B1]*2)'/></t:table-row>"
        );
        let folder = Folder::with("b.ods", ods(&row));
        let result_after = |lines: &str| folder.run(&format!(":open b.ods\n{lines}\nPRINT C1"));

        assert_eq!(result_after("").silent(), "EMPTY\n");
        assert_eq!(result_after("SET B1 5").ok(), "#STALE!\n");
        assert_eq!(result_after("SET B1 5\n:undo").ok(), "EMPTY\n");
        assert_eq!(
            result_after(":save b.cells\n:open b.cells\nSET B1 5").ok(),
            "#STALE!\n"
        );
        assert_eq!(result_after(":apply A1:C1 =A1\nSET B1 5").ok(), "EMPTY\n");
    }
}

#[test]
fn the_tokens_of_an_xls_formula_tell_whether_it_reads_texts() {
    let counted = |tokens: &[u8]| [&shorts(&[tokens.len() as u16]), tokens].concat();
    let formula_in_a3 = |tokens: &[u8]| {
        let result = 3_f64.to_le_bytes();
        xls_record(
            0x06,
            &[&shorts(&[2, 0, 0]), &result, &[0; 6], &counted(tokens)],
        )
    };

    for (function, expected) in [(SUM, "3\n"), (COUNTA, "#STALE!\n")] {
        let tokens = call(function, &shorts(&[0, 1, 0, 0]));
        let own = vec![formula_in_a3(&tokens)];
        let shared = vec![
            formula_in_a3(&SHARED),
            xls_record(0x4bc, &[&[0; 8], &counted(&tokens)]),
        ];

        for records in [own, shared] {
            let folder = Folder::with("b.xls", xls(&records));
            assert_eq!(
                folder.run(":open b.xls\nSET A1 tea\nPRINT A3").ok(),
                expected
            );
        }
    }
}

#[test]
fn the_tokens_of_an_xlsb_formula_tell_whether_it_reads_texts() {
    let counted = |tokens: &[u8]| [&integers(&[tokens.len() as u32]), tokens].concat();
    let formula_in_c2 = |tokens: &[u8]| {
        let mut cells = Records::default();
        let result = 3_f64.to_le_bytes();
        cells.add(9, &[&integers(&[2, 0]), &result, &[0; 2], &counted(tokens)]); // FmlaNum
        cells
    };

    for (function, expected) in [(SUM, "3\n"), (COUNTA, "#STALE!\n")] {
        let tokens = call(function, &integers(&[0, 1, 0]));
        let own = formula_in_c2(&tokens);
        let mut shared = formula_in_c2(&SHARED);
        shared.add(427, &[&[0; 16], &counted(&tokens)]); // ShrFmla

        for cells in [own, shared] {
            let folder = Folder::with("b.xlsb", zip(&xlsb_parts(cells)));
            assert_eq!(
                folder.run(":open b.xlsb\nSET A1 tea\nPRINT C2").ok(),
                expected
            );
        }
    }
}

#[test]
fn a_shared_formula_without_a_cell_is_ignored() {
    let mut cells = Records::default();
    cells.add(427, &[&[0; 20]]); // ShrFmla

    let folder = Folder::with("b.xlsb", zip(&xlsb_parts(cells)));

    assert_eq!(folder.run(":open b.xlsb\nPRINT A2").ok(), "EMPTY\n");
}
