//! Scripts: their forms, their errors and the exit statuses.

use std::io::{BufRead, BufReader, Write};

use crate::scratch::{Folder, PROGRAM, as_people_save, data};

const LUNCH: &str = "UPDATE 1 1 비빔밥\nMERGE 1 1 2 2\nUPDATE 비빔밥 김치찌개\nPRINT 2 2\n";

#[test]
fn the_contests_samples_give_their_answers() {
    let samples = std::fs::read_dir(data("samples"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let inputs: Vec<_> = samples
        .filter(|path| path.extension().unwrap() == "in")
        .collect();
    assert_eq!(inputs.len(), 7);
    for input in inputs {
        let job = input
            .file_name()
            .unwrap()
            .to_str()
            .unwrap()
            .split('-')
            .next()
            .unwrap();
        let line = format!(":{} '{}'", job.replace("table", "run"), input.display());
        assert_eq!(
            Folder::new().run(&line).ok(),
            std::fs::read_to_string(input.with_extension("out")).unwrap(),
            "{line}"
        );
    }
}

#[test]
fn scripts_run_however_they_were_saved() {
    let others = [
        LUNCH.to_lowercase(),
        LUNCH.replace(' ', "\u{a0}\t"),
        format!("# it's lunch\n\n  {LUNCH}"),
        serde_json::to_string_pretty(&Vec::from_iter(LUNCH.lines())).unwrap(),
    ];
    for script in as_people_save(LUNCH)
        .into_iter()
        .chain(others.map(String::into_bytes))
    {
        assert_eq!(
            Folder::with("s.txt", script).call(&["s.txt"], "").ok(),
            "김치찌개\n"
        );
    }
    let korean = Folder::with("s.txt", encoding_rs::EUC_KR.encode(LUNCH).0);
    assert_eq!(
        korean
            .call(&["s.txt"], "")
            .noting("guessed the encoding CP949")
            .ok(),
        "김치찌개\n"
    );
    assert_eq!(korean.call(&["--encoding", "cp949", "s.txt"], "").err, "");
}

#[test]
fn a_long_script_keeps_its_lines_and_their_numbers() {
    // Long enough for several reads and batches; the padding moves their ends through a line.
    for padding in 0..3 {
        let lines: String = (0..30_000)
            .map(|n| format!("SET A1 \"값 {n}\"\r\nUPDATE 1 2 값{n}\r\n\r\nPRINT 1 2\r\n"))
            .collect();
        let folder = Folder::with(
            "s.txt",
            format!("{}{lines}PRINT A1\r\nMERG", " ".repeat(padding * 7)),
        );
        let expected: String = (0..30_000)
            .map(|n| format!("값{n}\n"))
            .chain(["값 29999\n".into()])
            .collect();
        assert!(folder.call(&["s.txt"], "").refused("s.txt:120002:1:") == expected);
    }
}

#[test]
fn an_error_names_its_place_and_stops_the_script() {
    let outcome = Folder::with("s.txt", "PRINT 1 1\nSET 가 x\nPRINT 1 1\n").call(&["s.txt"], "");
    assert!(
        outcome.err.starts_with(
            "s.txt:2:5: error: \"가\" is not a cell of the 50x50 sheet\n  SET 가 x\n      ^^\nhint: "
        ),
        "{}",
        outcome.err
    );
    assert_eq!((outcome.status, outcome.out.as_str()), (Some(1), "EMPTY\n"));
    Folder::with("s.txt", "[\n \"PRINT 1 1\",\n \"PRINT 0 1\"\n]")
        .call(&["s.txt"], "")
        .refused("s.txt:3:7:");
}

#[test]
fn errors_say_what_to_do() {
    let cases = [
        ("MERG 1 1 2 2", "did you mean MERGE?"),
        ("show", "did you mean :show?"),
        ("UPDATE 1 1 hello world", "goes in quotes: \"hello world\""),
        ("PRINT 51 1", "51 1 is outside the 50x50 sheet"),
        ("PRINT 99999999999999999999 1", "outside"),
        ("MERGE 1 1", "usage: MERGE CELL CELL"),
        ("UPDATE \"\" x", "cannot be empty"),
        (":walls x --bset 1", "did you mean --best?"),
        (":walls --at 1 1 --quiet", "do not go together"),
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
fn exit_statuses_tell_failure_from_misuse() {
    let folder = Folder::with("s.txt", "SET A1 a\nMERGE 1 1 99 1\nPRINT A1\n");
    assert_eq!(
        folder
            .call(&["--keep-going", "s.txt"], "")
            .refused("s.txt:2"),
        "a\n"
    );
    assert_eq!(folder.run("PRINT A1\n:quit\nnonsense").ok(), "EMPTY\n");
    for misuse in [
        &["--no-such-flag"][..],
        &["a.csv", "b.XLSX"],
        &["--size", "0x5"],
    ] {
        assert_eq!(folder.call(misuse, "").status, Some(2));
    }
}

#[test]
fn standard_input_has_one_reader() {
    assert_eq!(
        Folder::new().call(&["-c", ":walls -"], "010\n").ok(),
        "030\n"
    );
    Folder::new()
        .call(&[], ":walls -\n010\n")
        .refused("standard input");
}

#[test]
fn a_script_of_comments_may_be_a_maze() {
    Folder::with("maze.txt", "###\n# #\n")
        .call(&["maze.txt"], "")
        .noting(":walls")
        .ok();
}

#[test]
fn a_pipe_is_answered_line_by_line_and_may_close() {
    let mut child = Folder::new()
        .command(PROGRAM)
        .current_dir(".")
        .spawn()
        .unwrap();
    let (mut questions, mut answers) = (
        child.stdin.take().unwrap(),
        BufReader::new(child.stdout.take().unwrap()).lines(),
    );
    for value in ["one", "two"] {
        write!(questions, "SET A1 {value}\nPRINT A1\n").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), value);
    }
    drop(answers);
    writeln!(questions, "PRINT A1").unwrap();
    drop(questions);
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn each_limit_is_refused_by_name() {
    let folder = Folder::with("loop.txt", ":run loop.txt\n:run loop.txt\n");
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
    let outcome = folder.call(&["--keep-going", "loop.txt"], "");
    assert!(
        outcome.err.lines().count() < 100,
        "{}",
        outcome.err.lines().count()
    );
}
