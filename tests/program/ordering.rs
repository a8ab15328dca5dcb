//! There is one order of texts, and a sort keeps records whole.

use unicode_normalization::UnicodeNormalization;

use crate::support::Folder;
use crate::support::package::{Package, parts_of};

/// Returns the values in the order in which `:sort` puts them.
fn sorted(values: &str) -> String {
    let folder = Folder::with("s.tsv", values.replace(' ', "\n"));
    let printed = folder
        .run(":open s.tsv\n:sort A:A --by A\nPRINT A:A")
        .silent();
    printed.trim_end().replace('\n', " ")
}

#[test]
fn the_command_and_the_function_have_one_order() {
    let words = "Zoe 가 Émile ㄱ adam co-op Ärzte coop";
    let folder = Folder::with("s.tsv", words.replace(' ', "\n"));

    let by_function = folder.run(":open s.tsv\n:enter C1 =TEXTJOIN(\" \",1,SORT(A1:A8))\nPRINT C1");

    assert_eq!(sorted(words), "adam Ärzte coop co-op Émile Zoe ㄱ 가");
    assert_eq!(by_function.silent().trim_end(), sorted(words));
}

#[test]
fn texts_that_differ_only_in_case_keep_their_order() {
    assert_eq!(sorted("tea TEA rice Tea"), "rice tea TEA Tea");
}

#[test]
fn a_key_can_come_from_a_merge_that_starts_in_another_column() {
    let lines = "SET A1 tea\nMERGE A1 B1\nSET B2 rice\n:sort A1:B2 --by B\nPRINT B1:B2";

    assert_eq!(Folder::new().run(lines).silent(), "rice\ntea\n");
}

#[test]
fn codes_sort_among_the_numbers() {
    assert_eq!(
        sorted("10001 x 02134 94105 00501"),
        "00501 02134 10001 94105 x"
    );
    assert_eq!(
        sorted("12345678901234567892 12345678901234567891 7"),
        "7 12345678901234567891 12345678901234567892"
    );
}

#[test]
fn numbers_and_dates_that_are_stored_as_text_sort_as_what_they_spell() {
    let lines = "SET A1 10\nSET A2 9.5\nSET C1 01/02/2026\nSET C2 29/01/2026\n:format A:C --number @\n\
                 :sort A1:A2 --by A\n:sort C1:C2 --by C\nPRINT A1:C1";

    assert_eq!(
        Folder::new().run(lines).silent(),
        "9.5\tEMPTY\t29/01/2026\n"
    );
}

#[test]
fn a_key_that_is_unclear_or_stale_is_refused() {
    let folder = Folder::with("d.csv", "a,3/4/2026\nb,1/5/2026\n");

    folder
        .run(":open d.csv\n:sort A:B --by B")
        .refused("--date-order");
    folder.run(":open d.csv\n:sort A:B --by -A").ok();
    folder
        .run(":enter A1:A2 =MACRO()\n:sort A1:A2 --by A")
        .refused("A1 is stale");
}

#[test]
fn decomposed_letters_and_letter_case_do_not_hide_a_text() {
    let decomposed: String = "서울 역".nfd().collect();
    let folder = Folder::with("k.csv", format!("{decomposed},1\nOHIO,2\n"));
    let run = |lines: &str| folder.run(&format!(":open k.csv\n{lines}")).ok();

    assert_eq!(run(":find 서울"), format!("A1\t1\t{decomposed}\n"));
    assert_eq!(run(":find Ohio"), "A2\t1\tOHIO\n");
    assert_eq!(run(":replace 서울 부산\nPRINT A1"), "부산 역\n");
    assert_eq!(
        run(":replace 서우 부산\nPRINT A1"),
        format!("{decomposed}\n")
    );
    assert_eq!(
        run(":enter D1 =SUMIF(A:A,\"서울*\",B:B)+MATCH(\"서울 역\",A:A,0)\nPRINT D1"),
        "2\n"
    );
}

#[test]
fn a_sort_does_not_tear_rows_apart() {
    let folder = Folder::with("s.csv", "x,2,two,,far\nx,1,one,,away\n");
    let run = |lines: &str| folder.run(&format!(":open s.csv\n{lines}\nPRINT A1:E1"));

    run(":sort B1:B2 --by B").refused("sort A1:C2 instead");
    assert_eq!(
        run(":sort B1:B2 --by B --force").ok(),
        "x\t1\ttwo\tEMPTY\tfar\n"
    );
    assert_eq!(run(":sort B1:C2 --by B").ok(), "x\t1\tone\tEMPTY\tfar\n");
}

#[test]
fn the_same_records_are_hidden_after_a_sort() {
    let rows = r#"<row r="1"><c r="A1"><v>20</v></c></row>
        <row r="2" hidden="1"><c r="A2"><v>300</v></c></row>
        <row r="3"><c r="A3"><v>1</v></c></row>
        <row r="5"><c r="A5"><f>SUBTOTAL(109,A1:A3)</f><v>21</v></c></row>"#;
    let folder = Package::new(&format!("<sheetData>{rows}</sheetData>")).folder();
    let visible = ":export - --format csv --visible";

    let live = folder.run(&format!(
        ":open b.xlsx\n:sort A1:A3 --by A\n:save out.xlsx\n{visible}"
    ));
    let saved = folder.run(&format!(":open out.xlsx\n{visible}"));

    assert_eq!(live.ok(), "1\n20\n\"\"\n21\n");
    assert_eq!(saved.ok(), "1\n20\n\"\"\n21\n");
    assert_eq!(
        parts_of(&folder, "out.xlsx")["xl/data.xml"]
            .matches("hidden")
            .count(),
        1
    );
}

#[test]
fn an_old_journal_sorts_as_its_release_did() {
    let folder = Folder::new();
    folder.leave_old_journal(&[
        "SET A1 Ärzte",
        "SET A2 Zoe",
        "SET B1 stays",
        ":sort A1:A2 --by A",
    ]);

    assert_eq!(folder.run(":recover\nPRINT A1:B1").silent(), "Zoe\tstays\n");
}
