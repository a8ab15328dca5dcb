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
    let file = "1,5;2\n3,5;4\n";

    let guessed = first_cell_of_csv(file, "");
    assert_eq!(guessed.noting("commas fit as well").ok(), "1,5\n");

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
