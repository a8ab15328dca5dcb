//! `--stress` with a source file. A test whose compiler is not installed says so, and passes.

use std::fs;
use std::io::{self, Write};
use std::process::Command;

use crate::support::{Folder, Outcome, assert_contains, assert_lacks};

/// These functions answer EMPTY to every PRINT. They also print, which the judge ignores.
const FORGETFUL_FUNCTIONS: [[&str; 3]; 5] = [
    [
        "python3",
        "mine.py",
        "import sys\ninput = sys.stdin.readline\ndef solution(commands):\n    print('debug')\n    \
         return ['EMPTY' for line in commands if line[0] == 'P']\nprint(solution([]))",
    ],
    [
        "node",
        "mine.js",
        "const solution = (commands) => { console.log('debug');\n\
         return commands.filter((line) => line[0] == 'P').map(() => 'EMPTY'); }",
    ],
    [
        "javac",
        "mine.java",
        "package contest;\npublic class Solution { public String[] solution(String[] commands) {\n\
         System.out.print(\"debug\");\n\
         return java.util.Arrays.stream(commands).filter(line -> line.charAt(0) == 'P')\n\
         .map(line -> \"EMPTY\").toArray(String[]::new); } }",
    ],
    [
        "g++",
        "mine.cpp",
        "#include <string>\n#include <vector>\n\
         std::vector<std::string> solution(std::vector<std::string> commands) {\n\
         std::vector<std::string> answers;\n\
         for (auto& line : commands) if (line[0] == 'P') answers.push_back(\"EMPTY\");\n\
         return answers; }\nint main() { return solution({}).size(); }",
    ],
    [
        "gcc",
        "mine.c",
        "#include <stdlib.h>\nchar** solution(const char* commands[], size_t count) {\n\
         char** answers = malloc(count * sizeof(char*));\n\
         while (count--) answers[count] = \"EMPTY\";\nreturn answers; }",
    ],
];

fn is_installed(compiler: &str) -> bool {
    let outcome = Command::new(compiler).arg("--version").output();
    let is_there = outcome.is_ok_and(|outcome| outcome.status.success());

    // The test harness hides `eprintln!` in a test that passes.
    if !is_there {
        let reason = format!("skipped, because {compiler} is not installed\n");
        io::stderr().write_all(reason.as_bytes()).unwrap();
    }
    is_there
}

fn stress(problem: &str, file: &str, source: &str) -> Outcome {
    let folder = Folder::with(file, source);
    let outcome = folder.call(&[
        "--stress", problem, "--seed", "1", "--runs", "10", "--", file,
    ]);

    let files = fs::read_dir(folder.path("")).unwrap().flatten();
    assert_eq!(files.filter(|file| file.file_name() != "state").count(), 1);
    outcome
}

#[test]
fn a_bare_function_is_called_as_the_judge_calls_it() {
    for [compiler, file, source] in FORGETFUL_FUNCTIONS {
        if is_installed(compiler) {
            let outcome = stress("150366", file, source).noting("command 2, PRINT");

            assert_eq!(outcome.out.lines().count(), 2, "{outcome:?}");
            assert_contains(&outcome.err, "your program printed \"EMPTY\"");
            assert_lacks(&outcome.err, "debug");
        }
    }
}

#[test]
fn a_compile_error_is_no_failing_case() {
    for [compiler, file, _] in FORGETFUL_FUNCTIONS {
        if is_installed(compiler) {
            let outcome = stress("walls", file, "\nint main( {").noting("does not compile");

            assert_eq!((outcome.status, outcome.out.as_str()), (Some(1), ""));
            assert!(
                outcome.err.contains(":2") || outcome.err.contains("line 2"),
                "{outcome:?}"
            );
        }
    }
}

/// Windows also looks for a program's libraries on the PATH, so the test cannot empty it there.
#[cfg(unix)]
#[test]
fn a_missing_compiler_is_named() {
    let folder = Folder::with("Main.java", "class Main {}");
    let mut command = folder.command(crate::support::PROGRAM);
    command
        .env("PATH", "")
        .args(["--stress", "1719", "--", "Main.java"]);

    let message = String::from_utf8(command.output().unwrap().stderr).unwrap();

    assert_contains(&message, "Main.java needs javac, which is not installed");
}

#[test]
fn a_java_crash_keeps_its_index() {
    let source = "class Helper {}\nclass Walls {\npublic static void main(String[] all) { all[77] = null; } }";

    if is_installed("javac") {
        stress("16946", "mine.java", source).noting("Index 77 out of bounds for length 0");
    }
}

#[test]
fn the_sanitizers_name_the_line_of_a_crash() {
    let source = "int* volatile nowhere;\nint main(void) {\n    return *nowhere;\n}";

    if is_installed("gcc") {
        let outcome = stress("walls", "mine.c", source);

        let names_line = outcome.err.contains("at mine.c:3: load of null pointer");
        assert!(
            names_line || outcome.err.contains("has no sanitizers"),
            "{outcome:?}"
        );
    }
}

#[test]
fn deep_recursion_is_allowed_as_on_the_judge() {
    let source = "#include <stdio.h>\n\
        int deep(int left) { volatile char pad[100] = {0}; return left ? deep(left - 1) + pad[9] : 0; }\n\
        int main(void) { printf(\"%d\", deep(1000000) + 7); }";

    if is_installed("gcc") {
        stress("walls", "mine.c", source).noting("Wrong answer");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_judges_limit_on_memory_applies() {
    let source = "ballast = b'x' * (400 << 20)\nwhile True: pass";

    if is_installed("python3") {
        stress("1719", "mine.py", source)
            .noting("Memory limit")
            .noting("The judge allows Python 8 s and 288 MB. The judge's machine differs");
    }
}
