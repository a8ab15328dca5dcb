//! Reading CSV, TSV and HTML.

use crate::support::files::{as_people_save, cp949};
use crate::support::{Folder, Outcome};

fn open(name: &str, file: impl AsRef<[u8]>, lines: &str) -> Outcome {
    Folder::with(name, file).call(&[name, "-c", lines])
}

fn first_cell_of_csv(file: &str, options: &str) -> Outcome {
    Folder::with("t.csv", file).run(&format!(":open t.csv {options}\nPRINT A1"))
}

#[test]
fn csv_is_read_however_it_was_saved() {
    let commas = "이름,메모\n\n김철수,\"첫째, \"\"둘째\"\"\"\n서울특별시 종로구,007,5\" nail\n";
    let semicolons = "이름;메모\n\n김철수;첫째, \"둘째\"\n서울특별시 종로구;007;5\" nail\n";
    let tabs = semicolons.replace(';', "\t");
    let declared = format!("sep=|\n{}", semicolons.replace(';', "|"));

    let mut files = vec![cp949(commas)];
    for form in [commas, semicolons, &tabs, &declared] {
        files.extend(as_people_save(form));
    }

    for file in files {
        let printed = open("t.CSV", file, "PRINT B1:B4\nPRINT C4").ok();
        assert_eq!(printed, "메모\nEMPTY\n첫째, \"둘째\"\n007\n5\" nail\n");
    }
}

#[test]
fn a_doubtful_delimiter_gets_a_note_and_can_be_named() {
    let file = "1,a;2\n3,a;4\n";

    let guessed = first_cell_of_csv(file, "");
    assert_eq!(guessed.noting("commas would also fit").ok(), "1,a\n");

    assert_eq!(first_cell_of_csv(file, "--delimiter ,").silent(), "1\n");
}

#[test]
fn quotes_hide_delimiters_and_must_be_closed() {
    let quoted = first_cell_of_csv("\"a;b\",c\n\"d;e\",f\n", "");
    assert_eq!(quoted.silent(), "a;b\n");

    first_cell_of_csv("a,b\nc,\"d\ne,\"f\"\n", "").refused("t.csv:2: a quote");
}

#[test]
fn a_table_can_come_from_standard_input() {
    let arguments = ["-c", ":open - --format tsv\nPRINT B1"];

    let outcome = Folder::new().call_with_input(&arguments, "a\t\"two\nlines\"");

    assert_eq!(outcome.ok(), "two\nlines\n");
}

#[test]
fn html_cells_are_placed_as_a_browser_places_them() {
    let page = "<table>
        <tfoot><tr><td>end
        <tbody>
            <tr><td rowspan=9>a<td colspan=2px>b
            <tr><td>c<td rowspan=0>d
            <tr><td>e
        <thead><tr><th colspan=0>top";

    assert_eq!(
        open("p.html", page, "PRINT A1:C5").ok(),
        "top\tEMPTY\tEMPTY\na\tb\tb\na\tc\td\na\te\td\nend\tEMPTY\tEMPTY\n"
    );
}

#[test]
fn html_text_is_what_a_browser_shows() {
    let page = "<table><tr>
        <td> f &amp;\n <b>g</b><br> h<script>x</script>
        <td>&nbsp;
        <td><p>one<p>two
        <td><table><tr><td>in<td>side</table>";

    assert_eq!(
        open("p.html", page, "PRINT A1:D1").ok(),
        "f & g\\nh\tEMPTY\tone\\ntwo\tin side\n"
    );
}

#[test]
fn each_table_is_a_sheet_named_by_its_caption() {
    let page = "<table><caption>Menu</caption><tr><td>first</table><table><tr><td>next";

    let outcome = open("p.html", page, ":sheet 2\nPRINT A1\n:sheet Menu\nPRINT A1");

    assert_eq!(outcome.ok(), "next\nfirst\n");
    open("p.html", "<p>no table", "").refused("p.html: there is no table");
}

#[test]
fn a_page_may_declare_its_encoding() {
    let page = cp949("<meta charset=euc-kr><table><tr><td>밥");

    assert_eq!(open("p.htm", page, "PRINT A1").silent(), "밥\n");
}

#[test]
fn a_page_named_xls_opens_as_a_page() {
    let outcome = open("p.xls", "<table><tr><td>x", "PRINT A1");

    assert_eq!(outcome.noting("web page").ok(), "x\n");
}

#[test]
fn a_separator_must_split_most_rows() {
    let pipes = "day|from\n1|Oslo, NO\n2|Bern\n";
    let stray_semicolon = "note\nred; green\nblue\n";

    assert_eq!(open("t.csv", pipes, "PRINT B2").ok(), "Oslo, NO\n");
    assert_eq!(
        open("t.csv", stray_semicolon, "PRINT A2").ok(),
        "red; green\n"
    );
}

#[test]
fn a_cell_of_a_page_holds_what_a_browser_shows() {
    let cases = [
        ("<span style='display: none'>0000120</span>120", "120"),
        ("3<hr>4", "3\n4"),
        ("a<noscript><img src=x></noscript>", "a"),
        ("2×10<sup>9</sup>", "2×10⁹"),
    ];

    for (markup, shown) in cases {
        let page = format!("<table><tr><td>{markup}</table>");
        assert_eq!(open("t.html", page, "PRINT A1").ok().trim_end(), shown);
    }
}

#[test]
fn in_excels_pages_clipped_text_counts_and_overflow_is_no_merge() {
    let page = "<html xmlns:x='urn:schemas-microsoft-com:office:excel'><table><tr>
        <td>Quarterly re<span style='display:none'>venue</span>
        <td colspan=2 style='mso-ignore:colspan'>Title<td>5</table>";

    let printed = open("t.html", page, "PRINT A1:D1").ok();

    assert_eq!(printed, "Quarterly revenue\tTitle\tEMPTY\t5\n");
}

#[test]
fn only_a_meta_element_names_a_pages_encoding() {
    let page = "<script charset='iso-8859-1'></script><meta charset='euc-kr'><table><td>서울";

    assert_eq!(open("t.html", cp949(page), "PRINT A1").silent(), "서울\n");
}

#[test]
fn a_table_that_only_lays_out_others_gives_way() {
    let page = "<table><td><table><tr><td>tea<td>3<tr><td>rice<td>4</table></table>";

    assert_eq!(open("t.html", page, "PRINT B2").noting("note").ok(), "4\n");
}

#[test]
fn a_title_or_a_menu_does_not_make_a_layout_table_data() {
    let inner = "<table><tr><td>tea<td>3<tr><td>rice<td>4</table>";
    let layouts = [
        format!("<table><tr><td>Prices<tr><td>{inner}<tr><td>Page 1</table>"),
        format!("<table><tr><td colspan=2>Prices<tr><td>Home<td>{inner}</table>"),
    ];
    for page in layouts {
        let outcome = open("t.html", page, "PRINT B2").noting("without the text around them");
        assert_eq!(outcome.ok(), "4\n");
    }

    let data = format!("<table><tr><td>Shop<td>Goods<tr><td>Kim's<td>{inner}</table>");
    assert_eq!(open("t.html", data, "PRINT A2").ok(), "Kim's\n");
}
