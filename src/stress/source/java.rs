//! Finds the names that Java needs in a source file, whatever that file is called.

use regex::Regex;

/// Returns the name that the compiler demands for the file, if the source has a public class.
pub(super) fn file_name(source: &str) -> Option<String> {
    Some(format!("{}.java", public_class(source)?))
}

/// Returns the class that most likely has the method `main`.
pub(super) fn main_class(source: &str) -> &str {
    let named_main = || first_match(r"\bclass\s+(Main)\b", source);
    let before_main = || {
        let start = &source[..source.find("void main")?];
        let outer_classes = pattern(r"(?m)^(?:final\s+)?class\s+(\w+)");
        Some(outer_classes.captures_iter(start).last()?.get(1)?.as_str())
    };

    public_class(source)
        .or_else(named_main)
        .or_else(before_main)
        .unwrap_or("Main")
}

/// Puts the source's package before the name of a class.
pub(super) fn full_name(source: &str, class: &str) -> String {
    match first_match(r"(?m)^\s*package\s+([\w.]+)\s*;", source) {
        Some(package) => format!("{package}.{class}"),
        None => class.to_owned(),
    }
}

/// An indented class is an inner one, whose name does not matter.
fn public_class(source: &str) -> Option<&str> {
    first_match(r"(?m)(?:^|; ?)public\s+(?:final\s+)?class\s+(\w+)", source)
}

fn first_match<'a>(text: &str, source: &'a str) -> Option<&'a str> {
    Some(pattern(text).captures(source)?.get(1)?.as_str())
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}
