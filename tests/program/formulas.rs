//! A formula's result is right, or it is marked as stale.

use crate::support::package::{Package, parts_of};
use crate::support::{Folder, Outcome, assert_contains};

const DATA: &str = "xl/data.xml";

fn run(lines: &str) -> Outcome {
    Folder::new().run(lines)
}

/// A1 holds 1 and A2 holds 2. From B1 on come these formulas with their stored results.
fn with_formulas(formulas: &[(&str, &str)]) -> Package {
    let mut cells = String::new();
    for (formula, result) in formulas {
        cells += &format!("<c><f>{formula}</f><v>{result}</v></c>");
    }

    Package::of_rows(&format!(
        "<row><c><v>1</v></c>{cells}</row><row><c><v>2</v></c></row>"
    ))
}

#[test]
fn an_entered_formula_runs_to_the_end_of_the_line_and_follows_its_range() {
    let lines = r#"SET A1 2
        SET A2 3
        :enter B1:B2 =if(a1>2, "big one", A1*$A$2 --0)
        SET C1 =A1
        :formulas
        PRINT C1"#;

    let expected = "B1\t=IF(A1>2, \"big one\", A1*$A$2 --0)\t6\n\
                    B2\t=IF(A2>2, \"big one\", A2*$A$2 --0)\tbig one\n=A1\n";
    assert_eq!(run(lines).silent(), expected);
}

#[test]
fn a_formula_that_no_spreadsheet_would_take_is_an_error_at_its_place() {
    let cases = [
        ("=SUM(1,", "-c:1:18: error: this formula cannot be read"),
        (
            "=1+ROUND(A2)",
            "-c:1:14: error: ROUND needs at least 2 arguments",
        ),
        ("=Shet1!A2", "did you mean Sheet1?"),
        ("=Items[Price]", "there is no table"),
        (&format!("={}", "1".repeat(8192)), "8,192"),
    ];

    for (formula, words) in cases {
        run(&format!(":enter A1 {formula}")).refused(words);
    }
}

#[test]
fn an_edit_reaches_through_every_kind_of_reference() {
    let formulas = [
        ("SUM(A:A)", "3"),
        ("Other!A1", "10"),
        ("Twice", "2"),
        ("INDIRECT(\"A\"&amp;1)", "1"),
        ("SUM(Data:Other!A1)", "11"),
        ("SUMIF(Other!B1:B2,\"&lt;&gt;x\",A1)", "3"),
    ];
    let package = with_formulas(&formulas)
        .with_other_rows("<row><c><f>Data!A1*10</f><v>10</v></c></row>")
        .with_names(r#"<definedName name="Twice">Data!$A$1*2</definedName>"#);

    let printed = package
        .run("SET A1 5\nSET A2 6\nPRINT B1:G1\n:undo 2\nPRINT B1:G1")
        .silent();

    assert_eq!(printed, "11\t50\t10\t5\t55\t11\n3\t10\t2\t1\t11\t3\n");
}

#[test]
fn an_array_formula_fills_its_block() {
    let package = Package::of_rows(
        r#"<row><c><v>1</v></c><c><f t="array" ref="B1:B2">A1:A2*2</f><v>2</v></c><c><f>B2+1</f><v>5</v></c></row>
        <row><c><v>2</v></c><c><v>4</v></c></row>"#,
    );

    assert_eq!(
        package.run("SET A2 5\nPRINT B1:C2").silent(),
        "2\t11\n10\tEMPTY\n"
    );
    assert_contains(
        &package.saved("SET A2 5")[DATA],
        r#"<c r="B2"><v>10</v></c>"#,
    );
}

#[test]
fn a_formula_sees_a_group_once_in_each_of_its_rectangles() {
    let lines = "SET A1:A4 1\n:enter B1 =SUM(A1:A4)\nMERGE A1 A2\nPRINT B1\nSET A1 5\nMERGE A1 A4\nPRINT B1";

    assert_eq!(run(lines).silent(), "3\n11\n");
}

#[test]
fn text_that_a_workbook_stores_as_text_is_no_number() {
    let package = Package::of_rows(
        r#"<row><c t="str"><v>7</v></c><c><v>1</v></c><c><f>SUM(A1:B1)</f><v>1</v></c></row>"#,
    );

    assert_eq!(
        package
            .run("SET B1 2\nPRINT C1\nSET A1 7\nPRINT C1")
            .silent(),
        "2\n9\n"
    );
}

#[test]
fn what_cannot_be_trusted_is_stale_and_is_saved_without_a_result() {
    let cases = [
        (
            "IFERROR(MY_MACRO(A1:A2),7)",
            "the unknown function MY_MACRO",
        ),
        ("A1+[1]Prices!A1", "another workbook"),
        ("A1+A2", "does not reproduce"),
        ("A1+B1", "does not reproduce"),
    ];

    for (formula, cause) in cases {
        let package = with_formulas(&[(formula, "7"), ("B1+1", "8"), ("A1+1", "2")]);

        let outcome = package.run("SET A1 5\nPRINT B1:D1\nPRINT B1");
        assert_eq!(outcome.err.matches("B1 is stale").count(), 1);
        assert_eq!(
            outcome.noting(cause).noting("C1 is stale").ok(),
            "#STALE!\t#STALE!\t6\n#STALE!\n"
        );

        let saved = &package.saved("SET A1 5")[DATA];
        assert_contains(saved, r#"<f>B1+1</f></c><c r="D1"><f>A1+1</f><v>6</v>"#);
    }
}

#[test]
fn what_no_edit_reaches_is_left_as_it_is_stored() {
    let package = with_formulas(&[("MY_MACRO(A1:A2)", "7"), ("A1", "99")]);

    assert_eq!(
        package.run("SET A3 5\n:insert row 1\nPRINT B2:C2").silent(),
        "7\t99\n"
    );
}

#[test]
fn staleness_shows_and_survives_saving() {
    let package = with_formulas(&[("A1", "99")]);

    let printed = package
        .run("SET A1 5\n:save w.cells\n:open w.cells\nSET A1 6\n:formulas\n:show\n:cell B1")
        .ok();

    assert_contains(&printed, "B1\t=A1\t99\tstale\n");
    assert_contains(&printed, "⚠ 99");
    assert_contains(&printed, "does not reproduce");
}

#[test]
fn a_distrusted_formula_stays_so_when_it_moves() {
    let outcome = with_formulas(&[("A1", "99")]).run("MERGE B1 B2\nUNMERGE B2\nPRINT B2");

    assert_eq!(outcome.noting("B2 is stale").ok(), "#STALE!\n");
}

#[test]
fn a_cycle_is_stale_until_it_is_broken() {
    let outcome = run(":enter A1 =B1+1\n:enter B1 =A1+1\nSET B1 5\n:formulas");

    assert_eq!(
        outcome
            .noting("circular")
            .noting("replaced the formula =A1+1")
            .ok(),
        "A1\t=B1+1\t6\n"
    );
}

#[test]
fn a_long_chain_needs_no_deep_stack_in_either_direction() {
    for (chain, start, end) in [
        ("A2:A20000 =A1+1", "A1", "A20000"),
        ("A1:A19999 =A2+1", "A20000", "A1"),
    ] {
        let lines = format!(":resize 20000x1\n:enter {chain}\nSET {start} 11\nPRINT {end}");

        assert_eq!(run(&lines).silent(), "20010\n");
    }
}

#[test]
fn a_date_that_is_written_out_counts_in_its_workbooks_epoch() {
    let package = Package::of_rows(r#"<row><c t="d"><v>1904-01-03</v></c></row>"#).inserting(
        "xl/workbook.xml",
        "<sheets>",
        r#"<workbookPr date1904="1"/>"#,
    );

    let outcome = package.run(":enter B1 =A1*1\nPRINT A1:B1");

    assert_eq!(outcome.silent(), "1904-01-03\t2\n");
}

#[test]
fn calendar_functions_follow_a_workbook_that_counts_days_from_1904() {
    let from_1904 = with_formulas(&[]).inserting(
        "xl/workbook.xml",
        "<sheets>",
        r#"<workbookPr date1904="1"/>"#,
    );
    let cases = [
        ("A3+0", "44623"),
        ("YEAR(A3)&WEEKDAY(A3)&WEEKNUM(A3)", "2026410"),
        ("DATE(2026,3,4)=A3", "TRUE"),
        ("TEXT(WORKDAY(A3,3),\"ddd d mmm yyyy\")", "Mon 9 Mar 2026"),
        ("NETWORKDAYS(A3,A3+7,A3:A3)", "5"),
        ("COUNTIF(A3,\">=2026-03-04\")", "1"),
    ];

    for (formula, result) in cases {
        let lines = format!(":enter A3 2026-03-04\n:enter B3 ={formula}\nPRINT B3");
        assert_eq!(from_1904.run(&lines).silent().trim(), result, "{formula}");
    }
}

#[test]
fn thousands_of_formulas_are_judged_like_a_few() {
    let long_sum = format!("{}A1", "1+".repeat(90));
    let mut formulas = vec![("SUM(H1:BZZ1)", "1500"), ("A1+A2", "7"), ("C1", "7")];
    formulas.extend([("F1+A1*0", "0"), ("E1", "0"), (&long_sum, "91")]);
    formulas.extend([("A1", "1"); 1500]);

    let outcome = with_formulas(&formulas).run("SET A1 5\nPRINT B1:H1\n:cell D1\n:cell E1");

    let printed = outcome.noting("C1 is stale").ok();
    assert_contains(&printed, &format!("7500\t{}95\t5\n", "#STALE!\t".repeat(4)));
    assert_contains(&printed, "an input with a stored result");
    assert_contains(&printed, "circular");
}

#[test]
fn newer_functions_are_stored_with_their_prefix_and_shown_without() {
    let folder = Folder::new();

    let printed = folder
        .run(":enter A1 =textjoin(\"-\",TRUE,1,2)\n:save b.xlsx\n:open b.xlsx\n:formulas")
        .ok();

    assert_eq!(printed, "A1\t=TEXTJOIN(\"-\",TRUE,1,2)\t1-2\n");
    assert_contains(
        &parts_of(&folder, "b.xlsx")["xl/worksheets/sheet1.xml"],
        "_xlfn.TEXTJOIN",
    );
}

#[cfg(unix)]
#[test]
fn the_prompt_says_what_moved_and_recovery_brings_back_chance() {
    let folder = Folder::new();
    let mut shell = crate::support::Terminal::at_prompt(&folder, &[]);
    shell.enter(":enter B1:B3 =$A$1*2");
    assert_contains(&shell.enter("SET A1 4"), "B3: 0 -> 8, and 2 more");

    shell.enter(":enter C1 =RAND()+A1");
    shell.enter("SET A1 5");
    shell.enter(":export before.csv");
    shell.signal("KILL");
    shell.exit_status();

    assert_eq!(
        folder.run(":recover\n:export - --format csv").ok(),
        folder.read("before.csv")
    );
}

#[cfg(unix)]
#[test]
fn the_prompt_completes_functions_and_shows_no_binary_noise() {
    let folder = Folder::new();
    let mut shell = crate::support::Terminal::at_prompt(&folder, &[]);

    let screen = shell.enter(":enter A1 =1 * sumpr\t12000,5.1)");

    assert_contains(&screen, "=1 * SUMPRODUCT(12000,5.1), which gives 61200");
    crate::support::assert_lacks(&screen, "61199.9");
    shell.answers("PRINT A1", "61199.99999999999");
    assert_contains(&shell.enter(":enter B2 ={1;2}"), "which fills B2:B3");
    assert_contains(&shell.enter(":enter B1 ={1;2}"), "gives #SPILL! because");
}

#[test]
fn typing_gets_help() {
    let long_text = format!("=\"{}\"", "a".repeat(256));

    run(":enter A1 =SUM(A2;A3)").refused("commas");
    run(":enter A1 =SUMIFS(A2:A3,A2:A3,1,A2:A3)").refused("pairs");
    run(&format!(":enter A1 {long_text}")).refused("at most 255 characters");
    run(":enter A1 =summ(A2)")
        .noting("did you mean SUM?")
        .noting("A1 is stale")
        .ok();
    assert_contains(&run(":help functions").ok(), "XIRR XLOOKUP");
}

#[test]
fn a_right_result_that_surprises_gets_a_note() {
    let skipping = run("SET A1:A3 1\nSET A2 0200\n:enter B1:B3 =SUM(A1)\nPRINT B2");
    let merged =
        run("SET A1 Seoul\nMERGE A1:A2\nSET B1:B2 5\n:enter D1 =SUMIF(A:A,A1,B:B)\nPRINT D1");
    let title =
        run("SET A1 Title\nMERGE A1:B1\nSET A2:B2 5\n:enter D1 =VLOOKUP(5,A:B,2,0)\nPRINT D1");

    assert_eq!(skipping.noting("SUM skips A2").noting(":enter").ok(), "0\n");
    assert_eq!(merged.noting("first row; :summary").ok(), "5\n");
    run("SET A1 'March 2026'\n:enter B1 =MAX(A:A)")
        .noting("MAX skips A1")
        .ok();
    assert_eq!(title.silent(), "5\n");
}

#[test]
fn an_old_result_never_passes_for_a_value() {
    let row = r#"<row r="1"><c r="A1"><v>1</v></c><c r="B1"><f>MYMACRO(A1)</f><v>77</v></c></row>"#;
    let package = Package::new(&format!("<sheetData>{row}</sheetData>"));
    let after_edit = |lines: &str| package.run(&format!("SET A1 2\n:enter C1 =B1\n{lines}"));

    assert_eq!(after_edit("PRINT A1:C1").ok(), "2\t#STALE!\t#STALE!\n");
    for format in ["csv", "tsv --values raw", "md", "html", "json"] {
        let exported = after_edit(&format!(":export - --format {format}")).ok();
        assert_eq!(exported.matches("#STALE!").count(), 2, "{exported}");
        assert!(!exported.contains("77"), "{exported}");
    }
    assert_eq!(
        after_edit(":export e.xlsx\n:open e.xlsx\nPRINT B1:C1").ok(),
        "#STALE!\t#STALE!\n"
    );

    assert_contains(&after_edit(":show").ok(), "⚠");
    assert_contains(&after_edit(":formulas").ok(), "77\tstale");
    after_edit(":fill B1:B2 --down").refused("B1 is stale");
    after_edit(":walls --sheet Data").refused("B1 is stale");
}
