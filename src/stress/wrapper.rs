//! The lines that a user can add to a `solution(commands)` function, to run it with a command of
//! their own.
//!
//! The table problem's judge calls that function itself, so a solution that is copied from there
//! reads nothing and prints nothing.

use std::path::Path;

use super::program::Program;

pub(super) struct Wrapper {
    language: &'static str,
    /// The starts of the names of the programs that run this language.
    interpreters: &'static [&'static str],
    extensions: &'static [&'static str],
    place: &'static str,
    lines: &'static str,
}

const PYTHON: Wrapper = Wrapper {
    language: "Python",
    interpreters: &["python", "pypy"],
    extensions: &["py"],
    place: "at the end of the file",
    lines: r#"import sys
print(*solution(sys.stdin.read().splitlines()), sep="\n")"#,
};

const JAVASCRIPT: Wrapper = Wrapper {
    language: "JavaScript",
    interpreters: &["node"],
    extensions: &["js", "cjs"],
    place: "at the end of the file",
    lines: r#"const input = require("fs").readFileSync(0, "utf8");
console.log(solution(input.trim().split("\n")).join("\n"));"#,
};

const JAVA: Wrapper = Wrapper {
    language: "Java",
    interpreters: &["java"],
    extensions: &["java", "jar"],
    place: "inside the class Solution",
    lines: r#"public static void main(String[] arguments) {
    var input = new java.util.Scanner(System.in).useDelimiter("\n");
    String[] commands = input.tokens().toArray(String[]::new);
    System.out.println(String.join("\n", new Solution().solution(commands)));
}"#,
};

const CPP: Wrapper = Wrapper {
    language: "C++",
    interpreters: &[],
    extensions: &["cpp", "cc"],
    place: "at the end of the file, instead of any other main",
    lines: r#"#include <iostream>
int main() {
    std::vector<std::string> commands;
    for (std::string line; std::getline(std::cin, line);) commands.push_back(line);
    for (auto& answer : solution(commands)) std::cout << answer << "\n";
}"#,
};

const ALL: [&Wrapper; 4] = [&PYTHON, &JAVASCRIPT, &JAVA, &CPP];

/// Returns the wrapper for the program's language, or all wrappers if the language is not clear.
pub(super) fn candidates_for(program: &Program) -> Vec<&'static Wrapper> {
    if let Some(wrapper) = ALL.into_iter().find(|wrapper| wrapper.fits(program)) {
        return vec![wrapper];
    }

    // A program that needs no interpreter has most likely been compiled from C++.
    if program.words.len() == 1 {
        return vec![&CPP];
    }
    ALL.to_vec()
}

impl Wrapper {
    fn fits(&self, program: &Program) -> bool {
        let name = Path::new(&program.words[0])
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let is_interpreter = self
            .interpreters
            .iter()
            .any(|start| name.starts_with(start));

        let mut files = program.words.iter().map(Path::new);
        is_interpreter || files.any(|file| self.is_source(file))
    }

    fn is_source(&self, file: &Path) -> bool {
        let extension = file.extension().unwrap_or_default();
        self.extensions.iter().any(|known| extension == *known)
    }

    pub(super) fn advice(&self) -> String {
        format!(
            "If your {} program only defines solution(commands), give its source file alone after --, or add this {}:",
            self.language, self.place
        )
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &'static str> {
        self.lines.lines()
    }
}
