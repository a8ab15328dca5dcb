//! Functions and operators give Excel's results.

use std::collections::HashSet;

use cellsh::Shell;
use proptest::prelude::*;

const SHEET: &str = include_str!("../data/formulas/sheet.txt");
const EVERYDAY_CASES: &str = include_str!("../data/formulas/everyday.tsv");
const EDGE_CASES: &str = include_str!("../data/formulas/edges.tsv");
const FUNCTION_CASES: &str = include_str!("../data/formulas/functions.tsv");
/// Excel's own iterations, as in `RATE`, stop at about this precision.
const TOLERANCE: f64 = 1e-7;

/// Reads an answer, in which `;` separates rows and `|` separates columns.
fn rows_of(answer: &str) -> Vec<Vec<String>> {
    let mut rows = vec![vec![String::new()]];
    let mut is_quoted = false;

    for character in answer.chars() {
        let row = rows.last_mut().unwrap();
        is_quoted ^= character == '"';

        match character {
            ';' if !is_quoted => rows.push(vec![String::new()]),
            '|' if !is_quoted => row.push(String::new()),
            _ => row.last_mut().unwrap().push(character),
        }
    }
    rows
}

/// Returns what is wrong with the value in a cell, if anything is.
fn fault_in_cell(shell: &mut Shell, cell: &str, expected: &str) -> Option<String> {
    let printed = shell.run(&format!("PRINT {cell}")).unwrap();
    let printed = printed.trim_end_matches('\n');
    let description = shell.run(&format!(":cell {cell}")).unwrap();

    let is_right = match (expected.strip_prefix('"'), expected.parse::<f64>()) {
        (Some("\""), _) => printed == "EMPTY",
        (Some(text), _) => {
            text.strip_suffix('"') == Some(printed) && !description.contains("stored as")
        }
        (None, Ok(number)) => {
            let is_close = |result: f64| (result - number).abs() <= TOLERANCE * number.abs();
            printed.parse().is_ok_and(is_close) && description.contains("stored as")
        }
        (None, Err(_)) => printed == expected,
    };
    (!is_right).then(|| format!("{cell} is {printed}, not {expected}"))
}

fn fault_in_case(formula: &str, answer: &str) -> Option<String> {
    let mut shell = Shell::new();
    for line in SHEET.lines() {
        shell.run(line).unwrap();
    }

    if let Err(error) = shell.run(&format!(":enter K20 {formula}")) {
        return (!answer.starts_with("REFUSED")).then(|| error.to_string());
    }

    // An unknown function is stale, where Excel gives `#NAME?`.
    let is_stale = shell.run(":formulas K20").unwrap().ends_with("\tstale\n");
    let should_be_stale = answer == "STALE" || answer == "REFUSED or #NAME?";
    if is_stale || should_be_stale {
        return (is_stale != should_be_stale).then(|| format!("stale: {is_stale}"));
    }

    let rows = rows_of(answer.trim_start_matches("REFUSED or "));
    for (row, values) in (20..).zip(rows) {
        for (column, expected) in ('K'..).zip(values) {
            if let Some(fault) = fault_in_cell(&mut shell, &format!("{column}{row}"), &expected) {
                return Some(fault);
            }
        }
    }
    None
}

#[track_caller]
fn assert_all_right(table: &str) {
    let mut faults = Vec::new();

    for line in table.lines().skip(1) {
        let fields: Vec<&str> = line.split('\t').collect();
        faults.extend(
            fault_in_case(fields[1], fields[2]).map(|fault| format!("{}: {fault}", fields[1])),
        );
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn everyday_formulas_give_excels_results() {
    assert_all_right(EVERYDAY_CASES);
}

#[test]
fn uses_at_the_edges_are_right_stale_or_refused() {
    assert_all_right(EDGE_CASES);
}

#[test]
fn each_remaining_function_gives_excels_result() {
    assert_all_right(FUNCTION_CASES);
}

fn function_names() -> Vec<String> {
    let help = Shell::new().run(":help functions").unwrap();
    let words = help.split_whitespace().take_while(|&word| word != "cellsh");

    let names = Vec::from_iter(words.map(str::to_owned));
    assert!(names.len() > 450, "{help}");
    names
}

#[test]
fn every_function_has_a_case() {
    let cases = [EVERYDAY_CASES, EDGE_CASES, FUNCTION_CASES].concat();
    let is_in_name = |character: char| character.is_ascii_alphanumeric() || character == '.';
    let answered = cases
        .lines()
        .filter(|case| !case.contains("\tSTALE\t") && !case.contains("\tREFUSED\t"));
    let called: HashSet<&str> = answered
        .flat_map(|case| case.split_inclusive('('))
        .filter_map(|piece| {
            piece
                .strip_suffix('(')?
                .rsplit(|character| !is_in_name(character))
                .next()
        })
        .collect();

    let mut names = function_names();
    names.retain(|name| !called.contains(name.as_str()));
    assert!(names.is_empty(), "these functions have no case: {names:?}");
}

/// Each call reads A1 in one of its arguments. Whenever A1 is in doubt, the call must be stale,
/// unless what is in doubt makes no difference to it.
#[test]
fn no_function_swallows_a_doubt() {
    let mut shell = Shell::new();
    shell.run(":resize 9000x50").unwrap();
    shell.run("SET B1 1").unwrap();

    let mut calls = Vec::new();
    for name in function_names()
        .iter()
        .filter(|name| !name.starts_with("RAND"))
    {
        for (count, position) in
            (1..=4).flat_map(|count| (0..count).map(move |position| (count, position)))
        {
            let mut arguments = vec!["$B$1"; count];
            arguments[position] = "$A$1";
            let call = format!("{name}({})", arguments.join(","));

            if shell
                .run(&format!(":enter C{} =@{call}", calls.len() + 1))
                .is_ok()
            {
                calls.push(call);
            }
        }
    }

    let mut results_with = |entry: &str| {
        shell.run(&format!(":enter A1 {entry}")).unwrap();
        let printed = shell.run(&format!("PRINT C1:C{}", calls.len())).unwrap();
        Vec::from_iter(printed.lines().map(str::to_owned))
    };
    let [stale, one, march, april] = ["=UNKNOWN()", "1", "46085", "46115"].map(&mut results_with);
    let [march_text, april_text, unclear_text] =
        ["=\"2026-03-04\"", "=\"2026-04-03\"", "=\"3/4/2026\""].map(&mut results_with);

    let mut faults = Vec::new();
    for (row, call) in calls.iter().enumerate() {
        let reads_value = one[row] != march[row] && !call.starts_with("FORMULATEXT");
        if reads_value && stale[row] != "#STALE!" {
            faults.push(format!("{call} of a stale cell"));
        }

        let reads_text_as_date = march[row] != april[row]
            && march_text[row] == march[row]
            && april_text[row] == april[row];
        if reads_text_as_date && unclear_text[row] != "#STALE!" {
            faults.push(format!("{call} of an unclear date"));
        }
    }
    assert!(faults.is_empty(), "{faults:?}");
}

fn result_of(formula: &str) -> String {
    let mut shell = Shell::new();
    shell.run(&format!(":enter A1 ={formula}")).unwrap();
    shell.run("PRINT A1").unwrap().trim_end().to_owned()
}

/// Writes a whole number of units, of which 10 to the power `decimals` make 1.
fn decimal(units: i64, decimals: u32) -> String {
    let one = 10_i64.pow(decimals);
    let sign = if units < 0 { "-" } else { "" };
    let digits = format!(
        "{}.{:0width$}",
        units.abs() / one,
        units.abs() % one,
        width = decimals as usize
    );

    format!(
        "{sign}{}",
        digits.trim_end_matches('0').trim_end_matches('.')
    )
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    /// The product has four decimals, so whole numbers can hold it exactly.
    #[test]
    fn rounding_agrees_with_exact_decimals(cents in -99_999..99_999_i64, percent in 1..40_i64, step in 1..30_i64) {
        let product = format!("{}*{}", decimal(cents, 2), decimal(percent * 5, 2));
        let exact = cents * percent * 5;
        let sign = exact.signum();
        let step_units = step * 100;
        let step = decimal(step, 2);

        let cases = [
            (format!("ROUND({product},2)"), sign * ((exact.abs() + 50) / 100) * 100),
            (format!("ROUNDUP({product},2)"), sign * ((exact.abs() + 99) / 100) * 100),
            (format!("ROUNDDOWN({product},2)"), exact / 100 * 100),
            (format!("INT({product})"), exact.div_euclid(10_000) * 10_000),
            (format!("FLOOR({product},{step})"), exact.div_euclid(step_units) * step_units),
            (format!("CEILING({product},{step})"), -(-exact).div_euclid(step_units) * step_units),
            (format!("MROUND(ABS({product}),{step})"), (exact.abs() + step_units / 2) / step_units * step_units),
            (format!("\"\"&{product}"), exact),
        ];
        for (formula, units) in cases {
            prop_assert_eq!(result_of(&formula), decimal(units, 4), "{}", formula);
        }
    }

    /// A column of formulas shares what it reads. One formula alone reads its ranges afresh.
    #[test]
    fn a_column_of_formulas_agrees_with_each_formula_alone(
        values in proptest::collection::vec(proptest::sample::select(vec!["1", "2", "2.5", "a", "A", "\"'2\"", "\"\""]), 50),
        formula in proptest::sample::select(vec![
            "SUM(A$1:A{row})&MAX(A$1:A$40)",
            "COUNTIF(A$1:A{row},A{row})",
            "SUM(A{row}:A$80)&COUNTIF(A{row}:A$80,A$1)&MATCH(A$40,A{row}:A$80,0)",
            "SUBTOTAL(3,A$1:A{row})",
            "COUNTIFS(A:A,A{row},A:A,\"<>a\")",
            "SUMIF(A$1:A$40,A{row},A$2)",
            "SUMIF(A$1:A{row},\"<>a\",A$2)&COUNTIFS(A$1:A{row},\"<>1\")",
            "COUNTIF(A:A,\">\"&A{row})&COUNTIFS(A:A,\"<=\"&A{row},A:A,\"<>2\")",
            "SUMIFS(A$2:A$81,A$1:A$80,\">=\"&A{row},A$1:A$80,\"<2.5\",A$3:A$82,\">0\")",
            "IFNA(MATCH(A{row},A:A,0),0)&XMATCH(A{row},A$1:A$40,0,-1)",
        ]),
        row in 1..=40_usize,
    ) {
        let mut shell = Shell::new();
        for (row, value) in (1..).zip(values) {
            shell.run(&format!(":enter A{row} {value}")).unwrap();
        }

        shell.run(&format!(":enter B1:B40 ={}", formula.replace("{row}", "1"))).unwrap();
        shell.run(&format!(":enter C1 ={}", formula.replace("{row}", &row.to_string()))).unwrap();
        prop_assert_eq!(shell.run(&format!("PRINT B{row}")).unwrap(), shell.run("PRINT C1").unwrap());
    }
}
