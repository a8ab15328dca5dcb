//! `:save` back into a CSV or TSV file.

use std::fs;

use cellsh::Shell;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::Folder;
use crate::support::files::{as_people_save, cp949, utf16};

const UNTIDY: &str =
    "name;price;note\r\n\"tea\";2,50;=1+1\r\n\r\nrice;\"\"\r\n\"a\"\"b\" ;007;\"x\ny\"";

fn saved_bytes(content: impl AsRef<[u8]>, options: &str, edits: &str) -> Vec<u8> {
    let folder = Folder::with("t.csv", content);

    folder
        .run(&format!(":open t.csv {options}\n{edits}\n:save"))
        .ok();
    fs::read(folder.path("t.csv")).unwrap()
}

fn saved(content: &str, edits: &str) -> String {
    String::from_utf8(saved_bytes(content, "", edits)).unwrap()
}

#[test]
fn only_the_edited_field_changes() {
    assert_eq!(saved(UNTIDY, ""), UNTIDY);
    assert_eq!(
        saved(UNTIDY, "SET A4 a;b"),
        UNTIDY.replace("\nrice", "\n\"a;b\"")
    );
    assert_eq!(saved("sep=|\na|b\n\n\n", "SET B1 x"), "sep=|\na|x\n\n\n");
}

#[test]
fn the_encoding_and_the_line_ends_stay() {
    let before = as_people_save("이름,값\n서울특별시,1\n");
    let after = as_people_save("이름,값\n부산광역시,1\n");

    for (old, new) in before.into_iter().zip(after) {
        assert_eq!(saved_bytes(old, "", "SET A2 부산광역시"), new);
    }
    assert_eq!(
        saved_bytes(utf16("a\tb"), "--encoding utf-16le", "SET A2 밥"),
        utf16("a\tb\n밥\t")
    );
}

#[test]
fn fields_keep_their_spelling_wherever_they_go() {
    let file = "\"b\",\"\",-x\n\"c\",2\n\"a\",1,@y\n";
    let cases = [
        (":sort A:C --by A", "\"a\",1,@y\n\"b\",\"\",-x\n\"c\",2\n"),
        (":delete row 1", "\"c\",2\n\"a\",1,@y\n"),
        (":delete row 3", "\"b\",\"\",-x\n\"c\",2\n"),
        (":delete column B", "\"b\",-x\n\"c\"\n\"a\",@y\n"),
        (
            ":insert row 2\nSET A2 n",
            "\"b\",\"\",-x\nn,,\n\"c\",2\n\"a\",1,@y\n",
        ),
        (":move C1 C2", "\"b\",\"\",\n\"c\",2,-x\n\"a\",1,@y\n"),
    ];

    for (edits, expected) in cases {
        assert_eq!(saved(file, edits), expected, "{edits}");
    }
}

#[test]
fn equal_rows_keep_their_own_spellings() {
    let file = "\"b\",1\nc,2\nb,1\na,3\n";

    assert_eq!(
        saved(file, ":sort A1:B4 --by A"),
        "a,3\n\"b\",1\nb,1\nc,2\n"
    );
    assert_eq!(saved(file, ":delete row 1"), "c,2\nb,1\na,3\n");
    assert_eq!(saved(file, ":delete row 3"), "\"b\",1\nc,2\na,3\n");
}

#[test]
fn a_rectangular_file_stays_rectangular() {
    assert_eq!(saved("a,b\n1,2\n", "SET C1 c"), "a,b,c\n1,2,\n");
    assert_eq!(saved("a,b\n1,2\n", ":insert column B"), "a,,b\n1,,2\n");
    assert_eq!(saved("a,b,\n1,2,\n", "SET A3 x"), "a,b,\n1,2,\nx,,\n");
    assert_eq!(saved("a,b\n1,2\n", ":clear\nSET A1 x"), "x\n");
}

#[test]
fn only_new_text_is_guarded() {
    assert_eq!(saved("=1,a\n", "SET B1 =1"), "=1,'=1\n");
    assert_eq!(
        saved("=1,a\n", "SET B1 =2\n:save --allow-formulas"),
        "=1,=2\n"
    );
}

#[test]
fn a_new_number_reads_back_as_itself() {
    assert_eq!(
        saved("a,b\n", ":enter A1 5%\n:enter A1 0.125\n:enter B1 $9"),
        "0.125,$9\n"
    );
    assert_eq!(saved("a;2.5\n", ":enter A1 1,500"), "1,500;2.5\n");
    assert_eq!(
        saved_bytes("a;b\n", "--decimal-comma", ":enter A1 1.25"),
        b"1,25;b\n"
    );
}

#[test]
fn what_the_file_cannot_hold_is_refused_and_the_file_stays() {
    let file = cp949("이름,값\n");
    let cases = [
        ("MERGE A2:B2", "the merge at A2"),
        (":enter C1 =1", "the formula in C1"),
        (":sheet --new More", "a second sheet"),
        ("SET B1 😀", "B1: the file's encoding EUC-KR cannot hold"),
    ];

    for (edit, words) in cases {
        let folder = Folder::with("t.csv", &file);
        let outcome = folder.run(&format!(":open t.csv --encoding cp949\n{edit}\n:save"));

        outcome.noting(":export").refused(words);
        assert_eq!(fs::read(folder.path("t.csv")).unwrap(), file);
    }
}

#[test]
fn a_copy_has_the_same_dialect_and_an_export_cannot_replace_the_file() {
    let folder = Folder::with("t.csv", UNTIDY);

    folder.run(":open t.csv\n:save copy.csv").ok();
    assert_eq!(folder.read("copy.csv"), UNTIDY);

    folder.run(":open t.csv\n:export t.csv").refused("--force");
    folder.run(":open t.csv\n:save t.tsv").refused(":export");
}

#[cfg(unix)]
#[test]
fn recovered_work_is_saved_in_the_files_dialect() {
    let folder = Folder::with("t.txt", "\"a\"|b,c\n");
    let mut shell = crate::support::Terminal::at_prompt(&folder, &[]);
    shell.enter(":open t.txt --delimiter |");
    shell.enter("SET A2 x");
    shell.signal("KILL");
    shell.exit_status();

    folder.run(":recover\n:save").ok();

    assert_eq!(folder.read("t.txt"), "\"a\"|b,c\nx|\n");
}

fn files() -> impl Strategy<Value = String> {
    let fields = select(vec![
        "",
        "a",
        "b",
        "\"\"",
        "\"a\"",
        "\"x,\ny\"",
        "5\" nail",
        "1.50",
    ]);
    let records = vec(fields, 1..4).prop_map(|fields| fields.join(","));

    (
        vec(records, 0..6),
        select(vec!["\n", "\r\n"]),
        any::<bool>(),
    )
        .prop_map(|(records, end, is_ended)| records.join(end) + if is_ended { end } else { "" })
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn a_saved_file_reads_back_as_the_sheet(
        file in files(),
        edits in vec(select(vec![
            "SET A1 \"\"", "SET B2 'q\",'", "SET D5 a", ":insert row 2", ":delete row 1", ":insert column 1",
            ":delete column 2", ":sort A1:C4 --by B --force", ":move A1:B1 B3", ":copy A1:C1 A6", ":save",
        ]), 0..5),
    ) {
        let folder = Folder::with("t.csv", &file);
        let open = format!(":open {} --delimiter ,", folder.word("t.csv"));
        let mut shell = Shell::new();

        shell.run(&format!("{open}\n:save")).unwrap();
        prop_assert_eq!(&folder.read("t.csv"), &file);

        let expected = shell.run(&format!("{}\n:save\nPRINT A1:J12", edits.join("\n"))).unwrap();
        prop_assert_eq!(shell.run(&format!("{open}\nPRINT A1:J12")).unwrap(), expected);
    }
}
