//! The fields of text files count as numbers, and still keep their spelling.

use crate::support::package::parts_of;
use crate::support::{Folder, assert_contains};

const PRICES: &str = "item,price,day\n\
                      a,4.50,2026-03-04\n\
                      b,10.00,2026-01-09\n\
                      c,\"1,200\",2026-02-01\n\
                      d,(2.25),2026-01-10\n";

fn with_prices(lines: &str) -> String {
    Folder::with("p.csv", PRICES)
        .run(&format!(":open p.csv\n{lines}"))
        .silent()
}

#[test]
fn fields_count_in_formulas_and_in_sorting() {
    let sums = with_prices(":enter E1 =SUM(B2:B5)\n:enter E2 =MAX(C:C)-MIN(C:C)\nPRINT E1:E2");
    let sorted = with_prices(":sort A2:C5 --by B\nPRINT B2:B5");

    assert_eq!(sums, "1212.25\n54\n");
    assert_eq!(sorted, "(2.25)\n4.50\n10.00\n1,200\n");
}

#[test]
fn fields_are_exported_as_written_even_after_saving() {
    let lines = ":save p.cells\n:open p.cells\n:export - --format csv --values raw";

    assert_eq!(with_prices(lines), PRICES);
    assert_eq!(
        with_prices(":save p.cells\n:open p.cells\n:enter E1 =SUM(B2:B3)\nPRINT E1"),
        "14.5\n"
    );
}

#[test]
fn the_spelling_goes_with_the_value() {
    let lines = ":enter B2 1.2345\nSET B3 7.50\n:enter E1 =B2+N(B3)\nPRINT B2:B3\nPRINT E1";

    assert_eq!(with_prices(lines), "1.2345\n7.50\n1.2345\n");
}

#[test]
fn a_workbook_gets_the_number_with_a_format_that_spells_it() {
    let folder = Folder::with("p.csv", PRICES);

    let printed = folder
        .run(":open p.csv\n:export p.xlsx\n:open p.xlsx\nPRINT B2:C5")
        .ok();

    assert_eq!(
        printed,
        "4.50\t2026-03-04\n10.00\t2026-01-09\n1,200\t2026-02-01\n(2.25)\t2026-01-10\n"
    );
    assert_contains(
        &parts_of(&folder, "p.xlsx")["xl/worksheets/sheet1.xml"],
        "<v>-2.25</v>",
    );
}

#[test]
fn pasted_fields_and_those_of_a_page_count_too() {
    let pasted = Folder::with("rows.txt", "4.50\t$9\t007\t1e5\n");
    let page = Folder::with("p.html", "<table><tr><td>4.50<td>$9<td>007<td>1e5</table>");
    let check = ":enter F1 =SUM(A1:D1)\nPRINT A1:F1";

    let outcomes = [
        pasted.run(&format!(":paste A1 rows.txt\n{check}")),
        pasted.run(&format!(
            ":save b.xlsx\n:open b.xlsx\n:paste A1 rows.txt\n:save\n:open b.xlsx\n{check}"
        )),
        page.run(&format!(":open p.html\n{check}")),
    ];
    for outcome in outcomes {
        assert_eq!(
            outcome.noting("SUM skips C1").ok(),
            "4.50\t$9\t007\t1e5\tEMPTY\t13.5\n"
        );
    }
}

#[test]
fn a_comma_between_semicolons_is_only_read_when_asked() {
    let folder = Folder::with("c.csv", "a;2,5\nb;1.200,50\nc;1.000\n");
    let sum = ":enter D1 =SUM(B:B)\nPRINT D1\nPRINT B2";

    let unasked = folder.run(&format!(":open c.csv\n{sum}"));
    let asked = folder.run(&format!(":open c.csv --decimal-comma\n{sum}"));

    let unasked = unasked
        .noting("SUM skips B1")
        .noting("the point in 1.000 at B3");
    assert_eq!(unasked.noting("--decimal-comma").ok(), "1\n1.200,50\n");
    assert_eq!(asked.silent(), "2203\n1.200,50\n");
    folder
        .run(":open b.xlsx --decimal-comma")
        .refused("CSV, TSV and HTML");
}
