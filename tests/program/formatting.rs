//! `:format`, and how its formats are saved.

use crate::support::package::{Package, parts_of};
use crate::support::{Folder, assert_contains, assert_lacks, assert_same_items};

const DATA: &str = "xl/data.xml";
const STYLES: &str = "xl/styles.xml";
const PRICES: &str = "item,price\ntea,1200\nrice,\"4,000.5\"\nzip,007\n";

/// Style 1 has a large Arial font in a theme colour, a fill and an indent.
fn styled_package(sheet: &str) -> Package {
    let mut package = Package::new(sheet);
    let styles = r#"<styleSheet><fonts count="2"><font/><font><b/><sz val="18"/><color theme="4"/><name val="Arial"/></font></fonts><fills count="3"><fill/><fill/><fill><patternFill patternType="solid"><fgColor rgb="FF00FF00"/></patternFill></fill></fills><borders count="1"><border/></borders><cellXfs count="2"><xf/><xf numFmtId="3" fontId="1" fillId="2"><alignment horizontal="left" vertical="top" indent="2"/><protection locked="0"/></xf></cellXfs></styleSheet>"#;

    package.parts.insert(STYLES.to_owned(), styles.to_owned());
    package
}

/// Returns the `style` and `width` lines of the sheets after these commands.
fn formats_after(folder: &Folder, lines: &str) -> Vec<String> {
    folder
        .run(&format!("{lines}\n:save out.cells --force"))
        .ok();

    let saved = folder.read("out.cells");
    let formats = saved
        .lines()
        .filter(|line| line.starts_with("style") || line.starts_with("width"));
    formats.map(str::to_owned).collect()
}

#[test]
fn a_number_format_applies_to_the_fields_that_count_as_numbers() {
    let folder = Folder::with("p.csv", PRICES);
    let formatted = ":open p.csv\n:format B:B --number #,##0.00";

    let shown = folder
        .run(&format!("{formatted}\nPRINT B1:B4\n:undo\nPRINT B2"))
        .ok();
    assert_eq!(shown, "price\n1,200.00\n4,000.50\n007\n1200\n");

    let reopened = folder.run(&format!(
        "{formatted}\n:save p.cells\n:open p.cells\nPRINT B2\n:format B:B --clear\nPRINT B2:B3"
    ));
    assert_eq!(reopened.ok(), "1,200.00\n1200\n4,000.5\n");

    let replaced = folder.run(&format!(
        "{formatted}\nUPDATE 1200 no\nUPDATE 1,200.00 yes\nPRINT B2"
    ));
    assert_eq!(replaced.ok(), "yes\n");
}

#[test]
fn a_format_never_changes_a_value() {
    let folder = Folder::with("p.csv", PRICES);

    folder
        .run(":open p.csv\n:format B:B --number 0\n:save")
        .noting("cannot hold formats")
        .ok();
    assert_eq!(folder.read("p.csv"), PRICES);

    for code in ["0%", "General"] {
        let lines = format!(
            "SET A1 12%\nSET A2 5\n:enter B1 =SUM(A1:A2)\n:format A:A --number {code}\n:enter B2 =SUM(A1:A2)\nPRINT B1:B2"
        );
        assert_eq!(folder.run(&lines).ok(), "5.12\n5.12\n", "{code}");
    }

    let exported = folder.run(":open p.csv\n:format B3 --number 0\n:export - --format csv");
    assert_contains(&exported.silent(), ",4000.5");
}

#[test]
fn a_field_that_is_formatted_as_text_is_the_text_that_was_shown() {
    let folder = Folder::with("t.csv", "1.10,2026-01-02,$4,42,3/4/2026\n");
    let check = ":enter F1 =COUNT(A1:E1)\nPRINT A1:F1";

    folder
        .run(":open t.csv\n:format A1:E1 --number @\n:save t.xlsx")
        .silent();

    assert_eq!(
        folder.run(&format!(":open t.xlsx\n{check}")).ok(),
        "1.10\t2026-01-02\t$4\t42\t3/4/2026\t0\n"
    );

    folder.leave_old_journal(&["SET A1 42", ":format A1 --number @"]);
    assert_contains(&folder.run(&format!(":recover\n{check}")).ok(), "\t1\n");
}

#[test]
fn a_change_of_look_makes_no_formula_stale() {
    let package = Package::of_rows("<row><c><v>1</v></c><c><f>MYSTERY(A1)</f><v>7</v></c></row>");

    let outcome = package.run(":format A1:B1 --bold --number 0.0\n:formulas");

    assert_eq!(outcome.ok(), "B1\t=MYSTERY(A1)\t7.0\n");
}

#[test]
fn only_what_is_named_changes_and_it_can_be_taken_away() {
    let folder = Folder::new();
    let all =
        ":format A1 --bold --italic --color #C00000 --fill Gold --align center --wrap --border";

    assert_eq!(
        formats_after(
            &folder,
            &format!("{all}\n:format A1 --no-italic --fill none")
        ),
        [r#"style 0 "General" bold wrap border color C00000 align center A1"#]
    );
    let none = ":format A1 --no-bold --no-italic --color none --fill none --align auto --no-wrap --no-border";
    assert!(formats_after(&folder, &format!("{all}\n{none}")).is_empty());
    assert!(formats_after(&folder, &format!("{all}\n:format A1 --clear")).is_empty());
    assert!(formats_after(&folder, &format!("{all} --width 9\n:undo")).is_empty());
}

#[test]
fn whole_lines_need_own_styles_only_where_they_cross() {
    let formats = formats_after(
        &Folder::new(),
        "SET B9 x\n:format B:C --bold\n:format 2:2 --italic",
    );

    assert_eq!(
        formats,
        [
            r#"style 0 "General" italic row 2 2"#,
            r#"style 0 "General" bold column 2 3"#,
            r#"style 0 "General" bold italic B2:C2"#,
        ]
    );
}

#[test]
fn formats_travel_with_their_cells() {
    let folder = Folder::new();
    let start = "SET A1 b\nSET A2 a\n:format A1 --bold --width 20";
    let places_after = |edit: &str| {
        formats_after(&folder, &format!("{start}\n{edit}"))
            .join(" ")
            .replace(r#"style 0 "General" bold "#, "")
    };

    assert_eq!(places_after(":copy A1 C3"), "width 1 1 20 chosen A1 C3");
    assert_eq!(places_after(":move A1 C3"), "width 1 1 20 chosen C3");
    assert_eq!(places_after(":sort A1:A2 --by A"), "width 1 1 20 chosen A2");
    assert_eq!(places_after(":insert column 1"), "width 2 2 20 chosen B1");
    assert_eq!(
        places_after("MERGE C1:D2\n:format D2 --bold"),
        "width 1 1 20 chosen A1 C1:D2"
    );
}

#[test]
fn a_bad_value_is_named() {
    let cases = [
        ("--fill rde", "did you mean red?"),
        ("--color 12345", "\"12345\" is not a colour"),
        ("--number money", "\"money\" is not a number format"),
        ("--number '0 \"kg'", "a quote is never closed"),
        ("--number [Pink]0", "brackets"),
        ("--number [Color99]0", "brackets"),
        ("--number [<abc]0", "brackets"),
        ("--number 0E+", "exponent"),
        ("--number @;0", "last section"),
        ("--number [<1]0;[<2]0;[<3]0", "more than two conditions"),
        ("--hide", "write 1:1 for the rows, or A:A for the columns"),
        ("--number xx", "no place for a digit"),
        ("--width 0", "\"0\" is not a width"),
        ("--bold --no-bold", "cannot be used together"),
        ("", "something to change"),
    ];

    for (options, words) in cases {
        Folder::new()
            .run(&format!(":format A1 {options}"))
            .refused(words);
    }
}

#[test]
fn saving_copies_a_workbook_style_and_changes_only_the_named_parts() {
    let package = styled_package(
        r#"<sheetData><row><c s="1"><v>5</v></c><c s="1"><v>6</v></c></row></sheetData>"#,
    );

    let parts = package.saved(":format A1 --no-bold --italic --align right --border");

    let styles = &parts[STYLES];
    assert_contains(
        styles,
        r#"<font><i/><sz val="18"/><color theme="4"/><name val="Arial"/></font></fonts>"#,
    );
    assert_contains(
        styles,
        r#"<xf numFmtId="3" fontId="2" fillId="2" applyFont="1" borderId="1""#,
    );
    assert_contains(
        styles,
        r#"<alignment horizontal="right" vertical="top" indent="2"/><protection"#,
    );
    assert_contains(
        &parts[DATA],
        r#"<c r="A1" s="2"><v>5</v></c><c s="1" r="B1">"#,
    );

    let toggled = package.saved(":format A1 --no-bold\n:format A1 --bold");
    assert_eq!(toggled[STYLES], package.parts[STYLES]);
}

#[test]
fn whole_lines_and_widths_are_saved_into_a_workbook() {
    let package = styled_package(
        r#"<cols><col min="1" max="3" width="5" hidden="1"/></cols><sheetData><row r="1" ht="30"><c r="B1"><v>1</v></c></row><row r="2"><c r="B2"/></row></sheetData>"#,
    );

    let sheet =
        &package.saved(":format B:B --bold\n:format E:E --width 20\n:format 4:4 --italic")[DATA];

    assert_contains(
        sheet,
        r#"<col min="2" max="2" width="5" hidden="1" style="2"/><col min="3""#,
    );
    assert_contains(
        sheet,
        r#"<col min="5" max="5" width="20.7109375" customWidth="1"/>"#,
    );
    assert_contains(sheet, r#"<c r="B1" s="2">"#);
    assert_lacks(sheet, r#"<c r="B2""#);
    assert_contains(
        sheet,
        r#"<row r="4" s="4" customFormat="1"><c r="B4" s="3">"#,
    );
}

#[test]
fn a_workbook_without_lists_of_fonts_and_fills_gets_them() {
    let parts = Package::of_rows("").saved(":format A1 --fill red");

    assert_contains(&parts[STYLES], r#"<fills count="3">"#);
    assert_contains(&parts[STYLES], r#"fillId="2""#);
}

#[test]
fn a_new_workbook_has_the_formats() {
    let folder = Folder::with("p.csv", PRICES);
    let lines = ":open p.csv\n:format 1:1 --bold\n:format B:B --number 0.00 --width 15\n:format D9 --fill 00ff00\n\
                 :enter B5 =SUM(B2:B3)\n:format A1 --clear\n:save r.xlsx\n:open r.xlsx\nPRINT B2:B5";

    assert_eq!(folder.run(lines).ok(), "1200.00\n4000.50\n007\n5200.50\n");

    let parts = parts_of(&folder, "r.xlsx");
    assert_contains(&parts["xl/styles.xml"], "FF00FF00");
    assert_contains(&parts["xl/worksheets/sheet1.xml"], r#"width="15.7109375""#);

    let page = folder.run(":open r.xlsx\n:export - --format html").ok();
    assert_contains(&page, "<b>price</b>");
    assert_lacks(&page, "<b>item</b>");
}

#[cfg(unix)]
#[test]
fn formats_are_recovered() {
    let folder = Folder::new();
    let mut shell = crate::support::Terminal::at_prompt(&folder, &[]);
    shell.enter("SET A1 5");
    shell.enter(":format A:A --number 0.0 --bold --width auto");
    shell.signal("KILL");
    shell.exit_status();

    assert_eq!(
        formats_after(&folder, ":recover"),
        [
            r#"style 0 "0.0" chosen bold column 1 1"#,
            "width 1 1 4 chosen"
        ]
    );
}

#[test]
fn the_sample_of_version_3_keeps_its_formats() {
    let sample = include_str!("../data/version-3-formats.cells");
    let folder = Folder::with("old.cells", sample);

    let printed = folder
        .run(":open old.cells\nPRINT C4:D4\n:save new.cells")
        .ok();

    assert_eq!(printed, "$38,700.00\t-4.0%\n");
    assert_same_items(&folder.read("new.cells"), sample);
}

#[test]
fn a_page_has_the_colours_of_number_formats_and_no_invisible_text() {
    let folder = Folder::new();
    let lines = ":enter A1 -5\n:enter B1 5\n:format A1:B1 --number 0;[Red]0\nSET A2 pale\n\
                 :format A2 --color white\nSET B2 dark\n:format B2 --fill black\n:export p.html";

    folder.run(lines).ok();

    let page = folder.read("p.html");
    assert_contains(
        &page,
        r#"<td style="color: #FF0000; text-align: right">5</td><td style="text-align: right">5</td>"#,
    );
    assert_contains(&page, r#"<td style="color: #000000">pale</td>"#);
    assert_contains(
        &page,
        r#"<td style="color: #FFFFFF; background-color: #000000">dark</td>"#,
    );
}

#[test]
fn a_hyperlink_formula_is_a_link_on_a_page() {
    let folder = Folder::new();
    let lines = "SET A1 tea\n:enter B1 =IF(A1=\"\",\"\",HYPERLINK(\"https://example.com/\"&A1,\"shop\"))\n\
                 :enter C1 =HYPERLINK(\"javascript:x\",\"bad\")\n:export p.html";

    folder.run(lines).ok();

    assert_contains(
        &folder.read("p.html"),
        r#"<td><a href="https://example.com/tea">shop</a></td><td>bad</td>"#,
    );
}
