//! Reading CSV, TSV and HTML.

use crate::scratch::{Folder, as_people_save};

#[test]
fn csv_is_read_however_it_was_saved() {
    let commas = "이름,메모\n\n김철수,\"첫째, \"\"둘째\"\"\"\n서울특별시 종로구,007,5\" nail\n";
    let semicolons = "이름;메모\n\n김철수;첫째, \"둘째\"\n서울특별시 종로구;007;5\" nail\n";
    let forms = [
        commas.into(),
        semicolons.into(),
        semicolons.replace(';', "\t"),
        format!("sep=|\n{}", semicolons.replace(';', "|")),
    ];
    let files = forms
        .iter()
        .flat_map(|form: &String| as_people_save(form))
        .chain([encoding_rs::EUC_KR.encode(commas).0.into()]);
    for file in files {
        let printed = Folder::with("t.CSV", file)
            .call(&["t.CSV", "-c", "PRINT B1:B4\nPRINT C4"], "")
            .ok();
        assert_eq!(printed, "메모\nEMPTY\n첫째, \"둘째\"\n007\n5\" nail\n");
    }
}

#[test]
fn a_doubtful_delimiter_gets_a_note() {
    let open = |file, options| {
        Folder::with("t.csv", file).run(&format!(":open t.csv {options}\nPRINT A1"))
    };
    assert_eq!(
        open("1,5;2\n3,5;4\n", "").noting("commas fit as well").ok(),
        "1,5\n"
    );
    assert_eq!(open("1,5;2\n3,5;4\n", "--delimiter ,").ok(), "1\n");
    assert_eq!(open("\"a;b\",c\n\"d;e\",f\n", "").ok(), "a;b\n");
    open("a,b\nc,\"d\ne,\"f\"\n", "").refused("t.csv:2: a quote");
    assert_eq!(
        Folder::new()
            .call(
                &["-c", ":open - --format tsv\nPRINT B1"],
                "a\t\"two\nlines\""
            )
            .ok(),
        "two\nlines\n"
    );
}

fn html(page: &str, lines: &str) -> String {
    Folder::with("p.html", page)
        .run(&format!(":open p.html\n{lines}"))
        .ok()
}

#[test]
fn html_cells_are_placed_as_a_browser_places_them() {
    let page = "<table><tfoot><tr><td>end<tbody><tr><td rowspan=9>a<td colspan=2px>b<tr><td>c<td rowspan=0>d<tr><td>e<thead><tr><th colspan=0>top";
    assert_eq!(
        html(page, "PRINT A1:C5"),
        "top\tEMPTY\tEMPTY\na\tb\tb\na\tc\td\na\te\td\nend\tEMPTY\tEMPTY\n"
    );
}

#[test]
fn html_text_is_what_a_browser_shows() {
    let page = "<table><caption>Menu</caption><tr><td> f &amp;\n <b>g</b><br> h<script>x</script><td>&nbsp;<td><p>one<p>two<td><table><tr><td>in<td>side</table></table><table><tr><td>next";
    assert_eq!(
        html(page, ":sheet Menu\nPRINT A1:D1\n:sheet 2\nPRINT A1"),
        "f & g\\nh\tEMPTY\tone\\ntwo\tin side\nnext\n"
    );
    let declared = Folder::with("p.htm", b"<meta charset=euc-kr><table><tr><td>\xb9\xe4")
        .run(":open p.htm\nPRINT A1");
    assert_eq!((declared.err.as_str(), declared.out.as_str()), ("", "밥\n"));
    assert_eq!(
        Folder::with("p.xls", "<table><tr><td>x")
            .run(":open p.xls\nPRINT A1")
            .noting("web page")
            .ok(),
        "x\n"
    );
    Folder::with("p.html", "<p>no table")
        .run(":open p.html")
        .refused("p.html: there is no table");
}
