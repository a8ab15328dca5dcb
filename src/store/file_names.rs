//! Makes file names from the names of sheets. The rules are the same on every system, so that a
//! script gives the same files everywhere.

use foldhash::HashSet;
use unicode_normalization::UnicodeNormalization;

const FORBIDDEN: [char; 9] = ['/', '\\', ':', '*', '?', '"', '<', '>', '|'];
/// Most file systems allow 255 bytes, and the rest of the file's name needs some room too.
const LONGEST_BYTES: usize = 150;
/// Windows takes these for devices, whatever their extension.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "conin$", "conout$"];
const NUMBERED_DEVICES: [&str; 2] = ["com", "lpt"];

/// Gives each sheet a name that stays inside its folder and that no other sheet gets.
#[derive(Default)]
pub(crate) struct FileNames {
    /// Holds the names that have been given, in the form in which file systems compare them.
    taken: HashSet<String>,
}

impl FileNames {
    pub(crate) fn for_sheet(&mut self, sheet: &str) -> String {
        let safe = safe_name(sheet);

        let mut name = safe.clone();
        let mut number = 1;
        while !self.taken.insert(name.to_uppercase().nfc().collect()) {
            number += 1;
            name = format!("{safe} ({number})");
        }
        name
    }
}

fn safe_name(sheet: &str) -> String {
    let is_forbidden = |character: char| character.is_control() || FORBIDDEN.contains(&character);
    let mut name = sheet[..sheet.floor_char_boundary(LONGEST_BYTES)].replace(is_forbidden, "_");

    // Windows drops dots and spaces at the end of a name. This also rules out the name `..`.
    let kept = name.trim_end_matches(['.', ' ']).len();
    name.replace_range(kept.., &"_".repeat(name.len() - kept));

    if is_device(&name) {
        name.insert(0, '_');
    }
    name
}

fn is_device(name: &str) -> bool {
    let stem = name
        .split('.')
        .next()
        .unwrap_or_default()
        .trim_end()
        .to_lowercase();
    let is_digit = |rest: &str| rest.chars().count() == 1 && rest.chars().all(char::is_numeric);

    DEVICES.contains(&stem.as_str())
        || NUMBERED_DEVICES
            .iter()
            .any(|device| stem.strip_prefix(device).is_some_and(is_digit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_safe_and_distinct() {
        let cases = [
            ("Jan", "Jan"),
            ("JAN", "JAN (2)"),
            ("Jan (2)", "Jan (2) (2)"),
            ("..", "__"),
            ("../x", ".._x"),
            ("..\\x", ".._x (2)"),
            ("C:", "C_"),
            ("CON", "_CON"),
            ("com1.txt", "_com1.txt"),
            ("Company", "Company"),
            ("가", "가"),
            ("\u{1100}\u{1161}", "\u{1100}\u{1161} (2)"),
        ];

        let mut names = FileNames::default();
        for (sheet, file) in cases {
            assert_eq!(names.for_sheet(sheet), file);
        }
    }
}
