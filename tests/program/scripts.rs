//! Scripts: their forms, their errors and the exit statuses.

use std::fs;
use std::io::{BufRead, BufReader, Seek, Write};

use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::files::{as_people_save, cp949};
use crate::support::{Folder, Outcome, PROGRAM, assert_contains, data};

const LUNCH: &str = "UPDATE 1 1 비빔밥\nMERGE 1 1 2 2\nUPDATE 비빔밥 김치찌개\nPRINT 2 2\n";

fn run_script(script: impl AsRef<[u8]>) -> Outcome {
    Folder::with("s.txt", script).call(&["s.txt"])
}

#[test]
fn the_contests_samples_give_their_answers() {
    let samples = [
        (":run", "table-1"),
        (":run", "table-2"),
        (":walls", "walls-1"),
        (":walls", "walls-2"),
        (":walls", "walls-stars-1"),
        (":walls", "walls-stars-2"),
        (":route", "route-1"),
    ];

    for (command, name) in samples {
        let input = data(&format!("samples/{name}.in"));
        let answer = fs::read_to_string(input.with_extension("out")).unwrap();

        let outcome = Folder::new().run(&format!("{command} '{}'", input.display()));
        assert_eq!(outcome.ok(), answer, "{name}");
    }
}

#[test]
fn scripts_run_however_they_were_saved() {
    for script in as_people_save(LUNCH) {
        assert_eq!(run_script(script).silent(), "김치찌개\n");
    }
}

#[test]
fn scripts_run_however_they_were_typed() {
    let as_json = serde_json::to_string_pretty(&Vec::from_iter(LUNCH.lines())).unwrap();
    let scripts = [
        LUNCH.to_lowercase(),
        LUNCH.replace(' ', "\u{a0}\t"),
        format!("# it's lunch\n\n  {LUNCH}"),
        as_json,
    ];

    for script in scripts {
        assert_eq!(run_script(script).silent(), "김치찌개\n");
    }
}

#[test]
fn a_legacy_encoding_is_guessed_with_a_note_unless_it_is_named() {
    let folder = Folder::with("s.txt", cp949(LUNCH));

    let guessed = folder.call(&["s.txt"]).noting("guessed the encoding CP949");
    assert_eq!(guessed.ok(), "김치찌개\n");

    let named = folder.call(&["--encoding", "cp949", "s.txt"]);
    assert_eq!(named.silent(), "김치찌개\n");
}

#[test]
fn a_long_script_keeps_its_lines_and_their_numbers() {
    let mut script = String::new();
    let mut answers = String::new();
    for number in 0..30_000 {
        script += &format!("SET A1 \"값 {number}\"\r\nUPDATE 1 2 값{number}\r\n\r\nPRINT 1 2\r\n");
        answers += &format!("값{number}\n");
    }
    script += "PRINT A1\r\nMERG";
    answers += "값 29999\n";

    // The script takes many reads, and the indent moves their ends through its lines.
    for indent in [0, 7, 14] {
        let outcome = run_script(" ".repeat(indent) + &script);

        let printed = outcome.refused("s.txt:120002:1:");
        assert!(printed == answers, "with an indent of {indent}");
    }
}

#[test]
fn an_error_names_its_place_and_stops_the_script() {
    let outcome = run_script("PRINT 1 1\nSET 가 x\nPRINT 1 1\n");

    let report = "s.txt:2:5: error: \"가\" is not a cell of the 50x50 sheet
  SET 가 x
      ^^
hint: ";
    assert_eq!(outcome.refused(report), "EMPTY\n");
}

#[test]
fn an_error_in_a_json_script_names_its_line() {
    run_script("[\n \"PRINT 1 1\",\n \"PRINT 0 1\"\n]").refused("s.txt:3:7:");
}

#[test]
fn errors_say_what_to_do() {
    let cases = [
        ("MERG 1 1 2 2", "did you mean MERGE?"),
        (":stress walls", "--stress walls --"),
        ("clear", "Ctrl-L clears the screen"),
        ("show", "did you mean :show?"),
        (
            "UPDATE 1 1 hello world",
            "spaces in quotes: \"hello world\"",
        ),
        ("PRINT 51 1", "51 1 is outside the 50x50 sheet"),
        ("PRINT 99999999999999999999 1", "outside"),
        ("MERGE 1 1", "usage: MERGE CELL CELL"),
        ("UPDATE \"\" x", "cannot be empty"),
        (":walls x --bset 1", "did you mean --best?"),
        (":walls --at 1 1 --quiet", "cannot be used together"),
        (":route", "load one with :route FILE"),
        (":sheet --delete", "only sheet"),
        (":delete row 50 2", "row 51 is outside"),
        ("SET C3 x\n:resize 2x9", "would cut off C3"),
        (":view", "needs a terminal"),
        ("3 3", ":walls FILE"),
    ];

    for (lines, words) in cases {
        Folder::new().run(lines).refused(words);
    }
}

#[test]
fn keep_going_runs_the_rest_and_still_fails() {
    let folder = Folder::with("s.txt", "SET A1 a\nMERGE 1 1 99 1\nPRINT A1\n");

    let outcome = folder.call(&["--keep-going", "s.txt"]);

    assert_eq!(outcome.refused("s.txt:2"), "a\n");
}

#[test]
fn quitting_is_a_success_and_bad_usage_exits_with_2() {
    let folder = Folder::new();
    assert_eq!(folder.run("PRINT A1\n:quit\nnonsense").ok(), "EMPTY\n");

    let misuses: [&[&str]; 4] = [
        &["--no-such-flag"],
        &["a.csv", "b.XLSX"],
        &["--size", "0x5"],
        &["--completions", "no-such-shell"],
    ];
    for arguments in misuses {
        assert_eq!(folder.call(arguments).status, Some(2), "{arguments:?}");
    }
}

#[test]
fn a_trace_echoes_each_line_and_draws_each_change() {
    let folder = Folder::with("s.txt", "# lunch\nSET A1 rice\n\nUNMERGE A1\nPRINT A1\n");

    let outcome = folder.call(&["--trace", "s.txt"]);

    let expected = "\
cellsh> # lunch
cellsh> SET A1 rice
     1 A
   ┌──────┐
 1 │ rice │
   └──────┘
Set A1 to \"rice\"
cellsh> UNMERGE A1
A1 is not merged
cellsh> PRINT A1
rice
";
    assert_eq!(outcome.silent(), expected);
}

#[test]
fn completions_name_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Folder::new().call(&["--completions", shell]).silent();

        for word in ["cellsh", "keep-going", "trace", "encoding"] {
            assert_contains(&script, word);
        }
    }
}

#[test]
fn standard_input_has_one_reader() {
    let folder = Folder::new();

    let data_only = folder.call_with_input(&["-c", ":walls -"], "010\n");
    assert_eq!(data_only.ok(), "030\n");

    let commands_too = folder.call_with_input(&[], ":walls -\n010\n");
    commands_too.refused("standard input");
}

#[test]
fn a_script_of_comments_may_be_a_maze() {
    assert_eq!(run_script("###\n# #\n").noting(":walls").ok(), "");
}

#[test]
fn a_pipe_is_answered_line_by_line_and_may_close() {
    let folder = Folder::new();
    let mut child = folder.command(PROGRAM).spawn().unwrap();
    let mut questions = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();

    for value in ["one", "two"] {
        write!(questions, "SET A1 {value}\nPRINT A1\n").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), value);
    }

    drop(answers);
    writeln!(questions, "PRINT A1").unwrap();
    drop(questions);
    Outcome::from(child.wait_with_output().unwrap()).silent();
}

#[test]
fn a_closed_pipe_is_no_success_if_it_loses_a_command_or_a_verdict() {
    let folder = Folder::with("a.csv", "old,row\n".repeat(50_000));
    folder.write("print.txt", "PRINT A:B\n\n# nothing follows\n");
    let status_of = |arguments: &[&str]| {
        let mut command = folder.command(PROGRAM);
        let mut child = command.arg("a.csv").args(arguments).spawn().unwrap();
        drop(child.stdout.take());

        let outcome = Outcome::from(child.wait_with_output().unwrap());
        assert_eq!(outcome.err, "");
        outcome.status
    };

    assert_eq!(status_of(&["print.txt"]), Some(0));
    assert_eq!(
        status_of(&["-c", "PRINT A:B", "-c", ":save b.csv"]),
        Some(141)
    );
    assert_eq!(status_of(&["print.txt", "-c", ":save b.csv"]), Some(141));
    assert_eq!(status_of(&["-c", ":run print.txt\n:save b.csv"]), Some(141));
    assert_eq!(status_of(&["-c", "SET A:A new\n:diff --check"]), Some(141));
}

#[test]
fn each_limit_is_refused_by_name() {
    let folder = Folder::with("loop.txt", ":run loop.txt\n");
    folder.write("value.txt", format!("SET A1 {}", "가".repeat(32_768)));
    folder.write("line.txt", format!("PRINT A1\n#{}\n", "x".repeat(1 << 20)));
    folder.write("claim.txt", "30000 30000\n01\n");
    folder.write("wide.txt", "30000 0\n");
    folder.write("huge.txt", "25000001 0\n");
    let cases = [
        (":run loop.txt", "limit of 32"),
        (":run value.txt", "32,767"),
        (":run line.txt", "line.txt:2: past the limit of 1 MiB"),
        (":resize 1048577x1", "1,048,576"),
        (":insert column 1 16335", "16,384"),
        (":resize 1000000x51", "50 million"),
        (":walls claim.txt", "400 million"),
        (":route wide.txt", "20,000"),
        (":route wide.txt --into all", "16,384"),
        (":route huge.txt --quiet", "25 million"),
    ];

    for (line, limit) in cases {
        folder.run(line).refused(limit);
    }
}

#[test]
fn a_script_that_runs_itself_twice_fails_once_even_with_keep_going() {
    let folder = Folder::with("loop.txt", ":run loop.txt\n:run loop.txt\n");

    let outcome = folder.call(&["--keep-going", "loop.txt"]);

    assert_eq!(outcome.err.matches("error: ").count(), 1);
}

const TWO_UPDATES: &str = "UPDATE 1 1 a\nUPDATE 1 1 b\n";
const UNDO: &str = ":undo\nPRINT 1 1\n";

#[test]
fn a_script_can_be_undone_by_whatever_runs_after_it() {
    let folder = Folder::with("s.txt", TWO_UPDATES);
    folder.write("undo.txt", UNDO);

    assert_eq!(folder.call(&["s.txt", "-c", UNDO]).ok(), "a\n");
    assert_eq!(folder.call(&["s.txt", "undo.txt"]).ok(), "a\n");
    assert_eq!(folder.call_with_input(&["s.txt", "-i"], UNDO).ok(), "a\n");
}

#[test]
fn a_script_can_be_undone_far_down_in_any_encoding() {
    let idle_lines = "UNMERGE 1 1\n".repeat(20_000);
    let script = format!("{TWO_UPDATES}{idle_lines}{UNDO}");

    for bytes in as_people_save(&script) {
        assert_eq!(run_script(bytes).ok(), "a\n");
    }
    assert_eq!(Folder::new().call_with_input(&[], &script).ok(), "a\n");
}

#[test]
fn a_file_on_standard_input_is_run_from_where_it_stands() {
    let skipped = "PRINT 1 1\n";
    let folder = Folder::with("s.txt", format!("{skipped}{TWO_UPDATES}PRINT 1 1\n"));
    let mut file = fs::File::open(folder.path("s.txt")).unwrap();
    file.seek_relative(skipped.len() as i64).unwrap();

    let output = folder.command(PROGRAM).stdin(file).output().unwrap();

    assert_eq!(Outcome::from(output).silent(), "b\n");
}

/// The contest's commands with arguments of all kinds and counts, and some that look at the past.
fn lines_like_the_contests() -> impl Strategy<Value = String> {
    prop_oneof![
        4 => "UPDATE [12] [12] (a|b|1|2)",
        4 => "UPDATE (a|b|1|2) (a|b|1|2)",
        4 => "MERGE [12] [12] [12] [12]",
        4 => "(UNMERGE|PRINT) [12] [12]",
        6 => "(UPDATE|MERGE|UNMERGE|PRINT)( (1|2|0|02|50|51|102|1a|B1|a|''|--help|=1|é|)){0,5}",
        3 => ":undo|:redo|:history|:why A1|:resize (2x2|60x200)",
    ]
}

/// Only a verb in capitals can take the shortcut.
fn check_against_small_verbs(script: String) -> Result<(), TestCaseError> {
    let arguments = ["--keep-going", "s.txt"];
    let mut with_small_verbs = script.clone();
    for verb in ["UPDATE", "UNMERGE", "MERGE", "PRINT"] {
        with_small_verbs = with_small_verbs.replace(verb, &verb.to_lowercase());
    }

    let short = Folder::with("s.txt", script).call(&arguments);
    let long = Folder::with("s.txt", with_small_verbs).call(&arguments);

    prop_assert_eq!(short.out.to_lowercase(), long.out.to_lowercase());
    prop_assert_eq!(short.err.to_lowercase(), long.err.to_lowercase());
    prop_assert_eq!(short.status, long.status);
    Ok(())
}

proptest! {
    #![proptest_config(crate::testing::seeded(40))]

    #[test]
    fn the_shortcut_does_what_the_commands_do(
        lines in vec(lines_like_the_contests(), 150),
        ending in "\n|\r\n|\r",
    ) {
        check_against_small_verbs(lines.join(&ending) + "\n:history")?;
    }
}

#[test]
fn a_script_may_be_a_list_in_any_of_the_contests_languages() {
    let lists = [
        r#"["UPDATE 1 1 \"it's\"", "PRINT 1 1"]"#,
        r#"['UPDATE 1 1 "it\'s"', 'PRINT 1 1',]"#,
        "commands = [\n    'UPDATE 1 1 \"it\\'s\"',\n    'PRINT 1 1'\n]\n",
        r#"{"UPDATE 1 1 \"it's\"", "PRINT 1 1"}"#,
        r#"String[] commands = new String[] {"UPDATE 1 1 \"it's\"", "PRINT 1 1"};"#,
    ];

    for list in lists {
        let folder = Folder::with("s.txt", list);
        assert_eq!(folder.call(&["s.txt"]).ok(), "it's\n", "{list}");

        folder.write("answers", "[\"it's\"]");
        assert_eq!(folder.run(":run s.txt --check answers").ok(), "ok\n");
    }

    Folder::with("s.txt", "['PRINT 1 1'\n 'PRINT 1 2']")
        .call(&["s.txt"])
        .refused("s.txt:2: not a list of commands: a comma");
}
