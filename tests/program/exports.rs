//! What each export writes. That shapes survive xlsx and HTML is tested against the model.

use calamine::{Data, Reader};

use crate::scratch::Folder;

#[test]
fn text_stays_text_in_csv() {
    let values = [
        "=1+1", "@x", "-cmd", "+1+1", "\"\\tx\"", "-", "-1,234", "-12.5%", "-$5", "007",
    ];
    let edits: String = (1..)
        .zip(values)
        .map(|(row, value)| format!("SET A{row} {value}\n"))
        .collect();
    let export = |options| Folder::new().run(&format!("{edits}:export - --format csv {options}"));
    assert_eq!(
        export("").noting("5 values").ok(),
        "'=1+1\n'@x\n'-cmd\n'+1+1\n'\tx\n-\n\"-1,234\"\n-12.5%\n-$5\n007\n"
    );
    assert!(
        export("--allow-formulas --bom")
            .ok()
            .starts_with("\u{feff}=1+1\n")
    );
}

#[test]
fn text_stays_text_in_markdown() {
    let printed = Folder::new()
        .run("SET A1 a|b\nSET A2 \"<i>*x*\\n[y]\"\n:export - --format md")
        .ok();
    assert_eq!(
        printed,
        "| a\\|b |\n| --- |\n| &lt;i&gt;\\*x\\*<br>\\[y\\] |\n"
    );
}

#[test]
fn only_text_that_reads_back_the_same_becomes_a_number() {
    let (folder, texts) = (
        Folder::new(),
        [
            "007",
            "1e5",
            "1E+21",
            "1.50",
            "1234567890123456",
            "=1+1",
            "-0",
            "inf",
        ],
    );
    let edits: String = (1..)
        .zip(["42", "-1.5"].iter().chain(&texts))
        .map(|(row, value)| format!("SET A{row} {value}\n"))
        .collect();
    folder
        .run(&format!("{edits}:sheet --rename a/b\n:export t.xlsx"))
        .noting("is called \"a_b\"")
        .ok();
    let cells = calamine::open_workbook_auto(folder.path("t.xlsx"))
        .unwrap()
        .worksheet_range("a_b")
        .unwrap();
    let expected = [Data::Float(42.0), Data::Float(-1.5)]
        .into_iter()
        .chain(texts.map(|text| Data::String(text.into())));
    assert_eq!(
        cells.rows().map(|row| row[0].clone()).collect::<Vec<_>>(),
        expected.collect::<Vec<_>>()
    );
}

#[test]
fn a_group_of_many_pieces_comes_back_whole() {
    let merges: String = (1..=50)
        .flat_map(|row| (1..=5).map(move |step| format!("MERGE A1 {row} {}\n", 2 * step + row % 2)))
        .collect();
    let printed = Folder::new()
        .run(&format!(
            "{merges}:sheet --rename \"it's, a!\"\n:export t.xlsx\n:open t.xlsx\n:cell A1"
        ))
        .ok();
    assert!(printed.contains("(251 cells)"), "{printed}");
}

#[test]
fn pieces_that_no_longer_agree_stay_apart() {
    let folder = Folder::new();
    let page = folder
        .run("SET A1 old\nMERGE A1 A3\nMERGE A1 A5\n:export - --format html")
        .ok();
    folder.write("p.html", page.replacen(">old<", ">new<", 1));
    assert_eq!(
        folder
            .run(":open p.html\nSET A3 x\nPRINT A1\nPRINT A5")
            .ok(),
        "new\nx\n"
    );
}

#[test]
fn flat_options_are_refused_elsewhere() {
    Folder::new()
        .run(":export t.xlsx --header-rows 1")
        .refused("only applies to csv, tsv and md");
    Folder::new().run(":export t.txt").refused("--format");
}
