//! `:tidy`, `:summary`, and columns that are named by their headings.

use std::collections::BTreeMap;

use cellsh::Shell;
use proptest::collection::vec;
use proptest::prelude::*;

#[cfg(unix)]
use crate::support::Terminal;
use crate::support::package::{Package, parts_of};
use crate::support::{Folder, Outcome, assert_contains};

const HARVEST: &[u8] = include_bytes!("../../scripts/harvest.xlsx");
const SALES: &str = "Region,City,Units\nWest,Lima,5\nEast,Seoul,1\nEast,Busan,2\neast ,Seoul,4\n";
const CSV: &str = ":export - --format csv";

fn on_harvest(lines: &str) -> Outcome {
    Folder::with("h.xlsx", HARVEST).call(&["h.xlsx", "-c", lines])
}

fn on_csv(content: &str, lines: &str) -> Outcome {
    Folder::with("s.csv", content).call(&["s.csv", "-c", lines])
}

#[test]
fn a_report_that_was_saved_as_csv_gives_the_results_of_its_workbook() {
    let folder = Folder::with("h.xlsx", HARVEST);
    folder
        .run(":open h.xlsx\n:export h.csv --merged first")
        .ok();

    for lines in [
        format!(":tidy\n{CSV}"),
        format!(":tidy --no-totals --long\n{CSV}"),
        ":summary --by Province --sum '2025/Harvested (final)'".to_owned(),
        ":summary --by Crop --count --where [Province]=\"South\"".to_owned(),
    ] {
        let unmerged = folder.call(&["h.csv", "-c", &lines]);
        let unmerged =
            unmerged.noting("took the label above for 4 blank cells: A6, A7, A9 and 1 more");
        assert_eq!(unmerged.ok(), on_harvest(&lines).ok(), "{lines}");
    }
}

#[test]
fn rows_keep_a_label_that_stands_only_above_them() {
    let unmerged = "Region,City,Units\nWest,Lima,5\n,Quito,3\nEast,Seoul,1\n,Busan,2\n";

    let lines = format!(":delete row --where [Region]<>\"West\"\n{CSV}");
    let kept = on_csv(unmerged, &lines).ok();
    assert_eq!(kept, "Region,City,Units\nWest,Lima,5\n,Quito,3\n");

    on_csv(unmerged, ":sort --by Units").refused("A3 stands for the label above");
    let sorted = on_csv(unmerged, &format!(":tidy\n:sort --by Units\n{CSV}")).ok();
    assert_contains(&sorted, "East,Busan,2\nWest,Quito,3\n");
}

#[test]
fn a_label_outlives_the_first_row_of_its_group() {
    let unmerged = "Region,City,Units\nWest,Lima,5\n,Quito,3\nEast,Seoul,1\n,Busan,2\n,Daegu,4\n";
    let lines = format!(":delete row --where [Units]<2\n{CSV}");

    assert_eq!(
        on_csv(unmerged, &lines).ok(),
        "Region,City,Units\nWest,Lima,5\n,Quito,3\nEast,Busan,2\n,Daegu,4\n"
    );
}

#[test]
fn a_heading_that_is_only_wrapped_stays_in_its_column() {
    let wrapped = ",Total,,Rye,\nYear,sown,Rice,sown,Oats\n,(ha),(ha),(ha),(ha)\n2025,9,4,2,3\n";

    let tidied = on_csv(wrapped, &format!(":tidy A1:E4 --header-rows 3\n{CSV}")).ok();
    assert_contains(&tidied, "Total/sown/(ha),Rice/(ha),Rye/sown/(ha),Oats/(ha)");
}

#[test]
fn a_blank_that_may_stand_for_the_label_above_is_not_guessed() {
    let one_blank = "Region,City,Units\nWest,Lima,5\n,Quito,3\nEast,Seoul,1\n";
    let with_parents = "Region,City,Units\nWest,,5\n,Quito,5\nEast,,2\n,Seoul,2\n";
    let summary = ":summary --by Region --sum Units";

    for table in [one_blank, with_parents] {
        on_csv(table, summary).refused("A3 is blank");
        on_csv(table, ":summary --by City --where [Region]=\"West\"").refused("A3 is blank");
    }

    on_csv(one_blank, summary).refused(":fill A2:A4 --down");
    let filled = on_csv(one_blank, &format!(":fill A2:A4 --down\n{summary}")).ok();
    assert_contains(&filled, "West\t8\nEast\t1\n");
}

#[test]
fn a_blank_among_repeated_labels_is_a_group_of_its_own() {
    let with_gaps = format!("{SALES},Seoul,7\nWest,,9\n");

    let by_region = on_csv(&with_gaps, ":summary --by Region --sum Units").silent();
    assert_contains(&by_region, "West\t14\nEast\t7\n\t7\n");

    let by_city = on_csv(&with_gaps, ":summary --by City --sum Units").silent();
    assert_contains(&by_city, "Seoul\t12\nBusan\t2\n\t9\n");
}

#[test]
fn a_report_becomes_tidy_and_every_change_is_named() {
    let tidied = on_harvest(&format!(":tidy --no-totals\n{CSV}"))
        .noting("tidied A3:F10 --header-rows 2 --labels 2")
        .noting("left out 2 texts outside the table")
        .noting("F5 \"1,280*\"")
        .noting("F6 \"–\"")
        .noting("left out 2 total rows (7, 10)")
        .ok();

    let rows = Vec::from_iter(tidied.lines().skip(1));
    assert_eq!(
        rows[..2],
        [
            "North,Rice,1200,1150,1300,1280",
            "North,Barley¹,400,420,450,"
        ]
    );
    assert_eq!(rows.len(), 4);
    assert_eq!(on_harvest(":tidy\n:undo\n:diff").ok(), "");
}

#[test]
fn the_long_form_has_a_row_for_each_value_and_a_merged_value_counts_once() {
    let long = on_harvest(&format!(
        "SET C6 \"\"\nMERGE C5 C6\n:tidy A3:D6 --long\n{CSV}"
    ))
    .noting("C6")
    .ok();

    assert_eq!(
        long,
        "Province,Crop,header 1,header 2,value\nNorth,Rice,2025,Planned,1200\n\
         North,Rice,2025,Harvested (final),1150\nNorth,Barley¹,2025,Harvested (final),420\n"
    );
}

#[test]
fn dates_codes_and_texts_that_look_like_marks_stay() {
    let content = "Code,Day,Units,Area\n007,2026-03-04,\"1,200\",NA\n008,2026-03-05,n/a,EU\n009,2026-03-06,3,EU\n";

    let tidied = on_csv(content, &format!(":tidy\n{CSV}")).ok();
    assert_contains(&tidied, "007,2026-03-04,1200,NA\n008,2026-03-05,,EU\n");
}

#[test]
fn amounts_that_look_like_years_are_values() {
    let content = "No,Team,Work,Budget\n1,Office,repairs,2000\n2,Office,training,15000\n3,Finance,tax,1900\n,Subtotal,,18900\n";

    assert_eq!(on_csv(content, ":tidy --list").silent(), "A1:D5\t1\t3\n");
    assert_eq!(
        on_csv(content, ":summary --by Team --sum Budget").ok(),
        "Team\tsum of Budget\nOffice\t17000\nFinance\t1900\n"
    );
}

#[test]
fn several_tables_or_a_missing_header_need_a_choice() {
    let two = "Item,Jan,Feb\ntea,7,2\nrice,3,4\n\nName,Hours,Pay\nAnn,8,1\nBob,5,6\n";

    on_csv(two, ":tidy --long").refused(":tidy A5:C7 --header-rows 1 --labels 1 --long");
    on_csv("tea,7,2\nrice,3,4\n", ":tidy").refused(":tidy A1:C2 --header-rows 0");
    assert_eq!(
        on_csv(two, ":tidy --list").silent(),
        "A1:C3\t1\t1\nA5:C7\t1\t1\n"
    );
    assert_eq!(
        on_csv(two, ":summary --by Name --max Pay").silent(),
        "Name\tmax of Pay\nAnn\t1\nBob\t6\n"
    );
}

#[test]
fn a_total_is_known_by_its_label_or_its_formula() {
    let content =
        "Film,Seats\nAlien,10\nTotal Recall,3\nUp,20\nAll films total,33\nBoth,\n합 계,1\n";

    on_csv(content, ":enter B6 =B2+B4\n:summary --by Film")
        .noting("3 total rows (5, 6, 7)")
        .ok();
}

#[test]
fn a_merged_label_counts_in_each_of_its_rows() {
    let summary = on_harvest(":summary --by Province --sum F --count")
        .noting("2 total rows")
        .ok();

    assert_eq!(
        summary,
        "Province\tsum of 2026/Harvested (final)\tcount\nNorth\t1280\t2\nSouth\t1130\t2\n"
    );
}

#[test]
fn a_summary_takes_a_condition_and_refuses_a_text_among_the_values() {
    let means = on_csv(
        SALES,
        ":summary --by Region,City --mean Units --where [Units]<5",
    )
    .silent();
    assert_eq!(
        means,
        "Region\tCity\tmean of Units\nEast\tSeoul\t2.5\nEast\tBusan\t2\n"
    );

    on_csv(
        &format!("{SALES}East,Lima,about 3\n"),
        ":summary --by Region --sum Units",
    )
    .refused("C6");
    assert_contains(
        &on_csv(SALES, ":summary --by City --where [Region]=\"East\"").silent(),
        "Seoul\t2\n",
    );
    on_csv(SALES, ":summary --by Regoin").refused("did you mean Region?");
    on_harvest(":summary --by Crop --sum Planned").refused("the columns C and E");
}

#[test]
fn a_summary_becomes_a_sheet_with_subtotals() {
    let folder = Folder::with("s.csv", SALES);
    let lines = ":format C:C --number 0.0\n:summary --by Region,City --sum Units --into Report\n:save r.xlsx";
    folder.call(&["s.csv", "-c", lines]).ok();

    assert_contains(
        &parts_of(&folder, "r.xlsx")["xl/worksheets/sheet2.xml"],
        r#"<mergeCell ref="A4:A6"/>"#,
    );
    assert_eq!(
        folder
            .call(&[
                "r.xlsx",
                "-c",
                &format!(":sheet Report\n{CSV} --merged first")
            ])
            .ok(),
        "Region,City,sum of Units\nWest,Lima,5.0\n,Subtotal,5.0\nEast,Seoul,5.0\n,Busan,2.0\n,Subtotal,7.0\nTotal,,12.0\n"
    );
}

#[test]
fn a_name_finds_the_table_for_any_command() {
    let titled = format!("Sales in May\n\n{SALES}Total,,12\n");
    let after = |line: &str| {
        on_csv(&titled, &format!("{line}\nPRINT C3:C8"))
            .ok()
            .replace('\n', " ")
    };

    assert_eq!(after(":sort --by -Units"), "Units 5 4 2 1 12 ");
    assert_eq!(after(":sort A:C --by C"), "Units 1 2 4 5 12 ");
    assert_eq!(after(":apply [Units] =[Units]*2"), "Units 10 2 4 8 24 ");
    assert_eq!(
        after(":delete row --where '[City]<>\"Seoul\"'"),
        "Units 1 4 EMPTY EMPTY EMPTY "
    );

    let picked = on_csv(
        &titled,
        &format!("{CSV} --where '[city]=\"Seoul\"' --columns Units,A"),
    );
    assert_eq!(picked.silent(), "Units,Region\n1,East\n4,east \n");
}

#[test]
fn json_lines_have_real_numbers_and_nulls() {
    let content = "Item,Price,Day,Code,Code\ntea,\"1,200\",29.01.2026,007,x\nrice,,,,\n";

    assert_eq!(
        on_csv(content, ":export - --format jsonl").silent(),
        "{\"Item\":\"tea\",\"Price\":1200,\"Day\":\"2026-01-29\",\"Code\":\"007\",\"Code E\":\"x\"}\n\
         {\"Item\":\"rice\",\"Price\":null,\"Day\":null,\"Code\":null,\"Code E\":null}\n"
    );
}

#[test]
fn files_are_added_and_stacked_by_their_headings() {
    let folder = Package::of_rows("").folder();
    folder.write("people.csv", "City,People\nSeoul,9\n");
    folder.write("more.csv", "People,City\n3,Busan\n");
    folder.write("h.xlsx", HARVEST);

    let lines = ":open people.csv --add\n:open h.xlsx --add\nPRINT C5\n:sheet 1\n\
                 :enter A1 =VLOOKUP(\"Seoul\",people!A:B,2,FALSE)\nPRINT A1\n:save";
    assert_eq!(folder.call(&["b.xlsx", "-c", lines]).ok(), "1,200\n9\n");
    assert_eq!(
        folder
            .call(&["b.xlsx", "-c", ":sheet 4\nPRINT C5\nPRINT A6"])
            .ok(),
        "1,200\nNorth\n"
    );

    for file in ["people.csv", "more.csv"] {
        folder.call(&[file, "-c", ":export all.csv --stack"]).ok();
    }
    assert_contains(&folder.read("all.csv"), "more.csv,Sheet1,Busan,3\n");
}

#[test]
#[cfg(unix)]
fn the_prompt_completes_headings_and_draws_a_summary() {
    let folder = Folder::with("s.csv", SALES);
    let mut terminal = Terminal::at_prompt(&folder, &["s.csv"]);

    terminal.keys(":summary --by Region,Ci\t --where [Un\t>1 --sum Un\t\r");
    terminal
        .shows("--by Region,City --where [Units]>1 --sum Units")
        .shows("sum of Units");
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn sums_agree_with_whole_cents(rows in vec((0..4_usize, -99_999..99_999_i64), 1..30)) {
        let mut shell = Shell::new();
        shell.run("SET A1 Team").unwrap();
        shell.run("SET B1 Amount").unwrap();

        let mut expected: BTreeMap<String, i64> = BTreeMap::new();
        for (row, &(team, cents)) in (2..).zip(&rows) {
            shell.run(&format!("SET A{row} team{team}")).unwrap();
            shell.run(&format!("SET B{row} {}", cents as f64 / 100.0)).unwrap();
            *expected.entry(format!("team{team}")).or_default() += cents;
        }
        shell.run(&format!(":merge-equal A2:A{}", rows.len() + 1)).unwrap();

        let summary = shell.run(":summary --by Team --sum Amount").unwrap();
        let mut lines = Vec::from_iter(summary.lines().skip(1));
        lines.sort_unstable();

        let expected = expected.iter().map(|(team, &cents)| format!("{team}\t{}", cents as f64 / 100.0));
        prop_assert_eq!(lines, Vec::from_iter(expected));
    }
}
