//! The code that calls a bare `solution(commands)` function, as the table problem's judge does.
//!
//! The code is appended to a copy of the source file, so the line numbers in messages stay true.

use regex::Regex;

use crate::stress::language::Language;

/// The judge only looks at what the function returns. So a driver prints this line before the
/// answers, and whatever the function has printed itself is ignored.
pub(in crate::stress) const ANSWERS_MARK: &str = "(the answers of solution)";
/// The Java driver is a class with this name.
pub(super) const JAVA_CLASS: &str = "CellshDriver";

const PYTHON: &str = r#"
import sys as cellsh_sys
cellsh_answers = solution(cellsh_sys.stdin.read().splitlines())
print("\nMARK", *cellsh_answers, sep="\n")
"#;

const JAVASCRIPT: &str = r#"
;const cellshAnswers = solution(require("fs").readFileSync(0, "utf8").trim().split("\n"));
console.log(["\nMARK", ...cellshAnswers].map(String).join("\n"));
"#;

const JAVA: &str = r#"
class CellshDriver {
    public static void main(java.lang.String[] arguments) throws Exception {
        java.io.Reader input = new java.io.InputStreamReader(System.in);
        String[] commands = new java.io.BufferedReader(input).lines().toArray(String[]::new);
        StringBuilder output = new StringBuilder("\nMARK\n");
        for (String answer : new Solution().solution(commands)) output.append(answer).append('\n');
        System.out.print(output);
    }
}
"#;

const CPP: &str = r#"
#undef main
#undef int
#include <iostream>
#include <string>
#include <vector>
int main() {
    std::vector<std::string> commands;
    for (std::string line; std::getline(std::cin, line);) commands.push_back(line);
    auto answers = solution(commands);
    std::cout << "\nMARK\n";
    for (auto& answer : answers) std::cout << answer << "\n";
}
"#;

const C: &str = r#"
#undef main
#include <stdio.h>
#include <string.h>
int main(void) {
    static char lines[1000][64];
    static const char* commands[1000];
    size_t count = 0, prints = 0;
    for (; count < 1000 && scanf(" %63[^\n]", lines[count]) == 1; count++) {
        commands[count] = lines[count];
        if (strncmp(lines[count], "PRINT", 5) == 0) prints++;
    }
    char** answers = solution(commands, count);
    puts("\nMARK");
    for (size_t index = 0; index < prints; index++) puts(answers[index]);
}
"#;

/// Returns the driver if the source defines `solution` and does not read its input itself.
pub(super) fn driver_for(language: Language, source: &str) -> Option<String> {
    // A mere `input = sys.stdin.readline` or `cin.tie(0)` is habit, and reads nothing.
    let (reading, driver) = match language {
        Language::Python => (
            r"stdin\S*\.read(lines?)?\(|(in |\()(sys\.)?stdin\b|\binput\(|open\(0",
            PYTHON,
        ),
        Language::JavaScript => (r"readFileSync|createInterface|process\.stdin", JAVASCRIPT),
        Language::Java => (r"System\.in\b", JAVA),
        Language::C => (r"\b(scanf|getchar|gets)\s*\(|\bstdin\b", C),
        Language::Cpp => (
            r"\bcin\s*(>>|,|\.get)|\b(scanf|getchar)\s*\(|\bstdin\b",
            CPP,
        ),
    };
    let has = |pattern| {
        Regex::new(pattern)
            .expect("the pattern is valid")
            .is_match(source)
    };

    let is_bare_function = has(r"\bsolution\s*[(=]") && !has(reading);
    is_bare_function.then(|| driver.replace("MARK", ANSWERS_MARK))
}
