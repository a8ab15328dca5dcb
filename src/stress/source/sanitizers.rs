//! Finds the line at which a C or C++ program crashes. Such a crash says nothing by itself.

use std::time::Duration;

use regex::Regex;

use super::Source;
use crate::base::{ErrorKind, Result, progress};
use crate::stress::language::Language;
use crate::stress::limits::Limits;

const OPTIONS: [&str; 5] = [
    "-g",
    "-O1",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
];
/// The sanitizers make a program several times slower and larger.
const LIMITS: Limits = Limits {
    cpu_time: Duration::from_secs(30),
    megabytes: Some(4096),
};

impl Source {
    /// Builds the program again with the compiler's sanitizers, and says what they find on this
    /// input. Returns `None` for the other languages, which name the line themselves.
    pub(in crate::stress) fn explain_crash(&self, input: &str) -> Result<Option<String>> {
        if !matches!(self.language, Language::C | Language::Cpp) {
            return Ok(None);
        }

        let mut program = match self.compiled_natively(&OPTIONS) {
            Ok(words) => self.program(words, LIMITS),
            Err(error) if error.kind() == ErrorKind::Failed => {
                return Ok(Some(
                    "This compiler has no sanitizers, which would name the line.".to_owned(),
                ));
            }
            Err(error) => return Err(error),
        };
        program.variables = vec![
            ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1".into()),
            ("UBSAN_OPTIONS", "print_stacktrace=1".into()),
        ];

        let run = program.run(input, || progress::report(0, 1))?;
        Ok(self.finding_in(&self.without_folder(&run.complaints)))
    }

    fn finding_in(&self, report: &str) -> Option<String> {
        let pattern = |text: &str| Regex::new(text).expect("the pattern is valid");

        let causes = pattern(
            r"runtime error: (.+)|Assertion (.+ failed)|what\(\): +(.+)|AddressSanitizer: ([\w-]+)",
        );
        let cause = causes
            .captures(report)?
            .iter()
            .skip(1)
            .flatten()
            .next()?
            .as_str();

        // The innermost place in the user's own code comes first.
        let places = pattern(&format!(r"(?m)(?:^|\s){}:(\d+)", regex::escape(&self.name)));
        let (number, line) = places.captures_iter(report).find_map(|place| {
            let number: usize = place[1].parse().ok()?;
            Some((number, self.text.lines().nth(number.checked_sub(1)?)?))
        })?;

        Some(format!(
            "The compiler's sanitizers find this at {}:{number}: {cause}\n  {}",
            self.name,
            line.trim()
        ))
    }
}
