//! Comments, links and drop-down lists, and the web pages that carry looks and links.

use crate::support::files::RELATIONSHIPS;
use crate::support::package::Package;
use crate::support::{Folder, assert_contains, assert_lacks};

/// A1 has a comment, A2 to A4 have links, B1 has a typed list, and C1:C2 list the other sheet's
/// A1:A2.
pub(crate) fn annotated() -> Package {
    let text = |text: &str| format!(r#"<row><c t="str"><v>{text}</v></c></row>"#);
    let rows = ["note", "page", "script", "inside"].map(text).concat();
    let sheet = format!(
        r#"<sheetData>{rows}</sheetData><dataValidations><dataValidation type="list" sqref="B1"><formula1>"approved, asked,rejected"</formula1></dataValidation><dataValidation type="list" sqref="C1:C2"><formula1>Other!$A$1:$A$2</formula1></dataValidation></dataValidations><hyperlinks><hyperlink ref="A2" id="page" location="top"/><hyperlink ref="A3" id="script"/><hyperlink ref="A4" location="Data!B9"/></hyperlinks>"#
    );
    let comments = r#"<comments><commentList><comment ref="A1"><text><r><t xml:space="preserve">ask </t></r><r><t>accounts</t></r></text></comment></commentList></comments>"#;
    let link = |id: &str, target: &str| {
        format!(
            r#"<Relationship Id="{id}" Type="{RELATIONSHIPS}/hyperlink" Target="{target}" TargetMode="External"/>"#
        )
    };
    let links =
        link("page", "https://example.com/?a=1&amp;b=&quot;") + &link("script", "javascript:run()");

    Package::new(&sheet)
        .with_other_rows(&(text("tea") + &text("rice")))
        .linking("data", "comments", "comments", comments)
        .inserting("xl/_rels/data.xml.rels", "</Relationships>", &links)
}

#[test]
fn a_cell_tells_its_comment_its_link_and_its_choices() {
    let cases = [
        ("A1", "ask accounts"),
        ("A2", "https://example.com/?a=1&b=\"#top"),
        ("A4", "Data!B9"),
        ("B1", "approved, asked, rejected"),
        ("C2", "tea, rice"),
    ];

    for (cell, expected) in cases {
        assert_contains(&annotated().run(&format!(":cell {cell}")).ok(), expected);
    }
}

#[test]
fn annotations_follow_edits_also_through_a_cells_file() {
    let edits = ":insert row 1\n:copy A2 D9\n:sheet Other\nSET A2 salt\n:sheet Data\n:sheet --rename New\n:save w.cells\n:open w.cells";
    let about = |cell: &str| annotated().run(&format!("{edits}\n:cell {cell}")).ok();

    assert_lacks(&about("A1"), "Comment");
    assert_contains(&about("A2"), "ask accounts");
    assert_contains(&about("D9"), "ask accounts");
    assert_contains(&about("A5"), "New!B10");
    assert_contains(&about("C3"), "tea, salt");
    assert_contains(
        &annotated().run(":delete row 1\n:undo\n:cell A1").ok(),
        "ask accounts",
    );
}

#[test]
fn a_value_that_is_not_in_the_list_gets_a_note() {
    for line in ["SET B1 maybe", ":enter B1 maybe", "SET A1:B1 maybe"] {
        annotated()
            .run(line)
            .noting("\"maybe\" is not in the list of B1, which has approved, asked")
            .ok();
    }
    for line in ["SET B1 Asked", "SET B1 ''", "SET B2 maybe", "SET C1 rice"] {
        assert_lacks(&annotated().run(line).err, "list");
    }
}

#[test]
fn only_web_and_mail_links_become_links_in_a_page() {
    let page = annotated().run(":export - --format html").ok();

    assert_contains(
        &page,
        r#"<a href="https://example.com/?a=1&amp;b=&quot;#top">page</a>"#,
    );
    assert_eq!(page.matches("<a ").count(), 1);
}

#[test]
fn a_page_of_a_range_has_header_cells_and_the_look() {
    let folder = Folder::new();
    let lines = "SET B2 Team\nMERGE A2:B3\nSET C2 Hours\n:enter C3 5\n:format C2 --bold --fill gold --color navy\n\
                 :sheet --new Second\n:sheet 1\n:export p.html --range B2:C3 --header-rows 1";

    folder.run(lines).ok();

    let page = folder.read("p.html");
    assert_contains(
        &page,
        r#"<th style="color: #000080; background-color: #FFD700"><b>Hours</b></th></tr>"#,
    );
    assert_contains(&page, r#"<td style="text-align: right">5</td>"#);
    assert_lacks(&page, "Second");
    assert_contains(&folder.run(":open p.html\n:groups").ok(), "A1:A2");
}

#[test]
fn theme_tinted_and_indexed_colours_are_resolved() {
    let font = |colour: &str| format!("<font><color {colour}/></font>");
    let fonts = [
        r#"auto="1""#,
        r#"theme="4""#,
        r#"theme="1" tint="0.5""#,
        r#"theme="0" tint="-0.25""#,
        r#"indexed="10""#,
        r#"rgb="00123456""#,
    ];
    let styles: String = (0..6).map(|id| format!(r#"<xf fontId="{id}"/>"#)).collect();
    let cells: String = (1..6)
        .map(|id| format!(r#"<c s="{id}" t="str"><v>x</v></c>"#))
        .collect();
    let theme = r#"<theme><themeElements><clrScheme><dk1><sysClr lastClr="000000"/></dk1><accent1><srgbClr val="ABCDEF"/></accent1></clrScheme></themeElements></theme>"#;

    let mut package = Package::of_rows(&format!("<row>{cells}</row>"))
        .linking("workbook", "theme", "theme", theme);
    let sheet = format!(
        "<styleSheet><fonts>{}</fonts><cellXfs>{styles}</cellXfs></styleSheet>",
        fonts.map(font).concat()
    );
    package.parts.insert("xl/styles.xml".to_owned(), sheet);

    let page = package
        .run(":save w.cells\n:open w.cells\n:export - --format html")
        .ok();
    let colours: Vec<&str> = page
        .split("\"color: #")
        .skip(1)
        .map(|rest| &rest[..6])
        .collect();
    assert_eq!(colours, ["ABCDEF", "808080", "BFBFBF", "FF0000", "123456"]);
}

#[test]
fn a_rule_on_some_of_the_sorted_rows_goes_with_them() {
    let about = |cell: &str| {
        annotated()
            .run(&format!(":sort A1:C4 --by A\n:cell {cell}"))
            .ok()
    };

    assert_contains(&about("B2"), "approved");
    assert_lacks(&about("B1"), "approved");
    assert_contains(&about("C3"), "tea, rice");
}

#[test]
fn clearing_a_cell_removes_its_link_until_it_is_undone() {
    for edit in ["SET A2 \"\"", "UPDATE page \"\"", ":clear"] {
        assert_lacks(
            &annotated().run(&format!("{edit}\n:cell A2")).ok(),
            "example.com",
        );
        assert_contains(
            &annotated().run(&format!("{edit}\n:undo\n:cell A2")).ok(),
            "example.com",
        );
        assert_lacks(
            &annotated().saved(edit)["xl/_rels/data.xml.rels"],
            "example.com",
        );
    }
}
