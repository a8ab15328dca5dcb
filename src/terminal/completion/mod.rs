//! Completes a half-typed line, using the parameters of the commands.

mod headings;

use std::path::{self, Path};

use headings::start_of_heading;
use itertools::Itertools;

use crate::base::{Cell, Range, column_number, text, whole_number};
use crate::command::words::{self, Word, is_space, quote};
use crate::command::{self, Command, Parameter, ParameterKind, expand_home};
use crate::formula::Place;
use crate::formula::{function_names, sheet_prefix};
use crate::session::Session;
use crate::sheet::{Text, Value};

const MOST_CANDIDATES: usize = 500;
const MOST_LISTED_LINES: usize = 8;
const WIDEST_LABEL: usize = 36;
/// The number of spaces that the line editor puts between the columns of a list.
const LABEL_GAP: usize = 2;

/// The part of a line before the cursor.
pub(super) struct PartialLine<'a> {
    line: &'a str,
    /// The words before the word at the cursor.
    finished: Vec<String>,
    /// The typed part of the word at the cursor, and where that word starts.
    word: String,
    word_start: usize,
    /// In a formula, the word at the cursor is only the name that is being typed.
    is_in_formula: bool,
    /// After an open `[`, the word at the cursor is the start of a column's heading.
    is_in_brackets: bool,
}

/// The text that Tab would insert, and its label in the list.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    pub(super) label: String,
    pub(super) replacement: String,
}

impl<'a> PartialLine<'a> {
    pub(super) fn new(line: &'a str) -> Self {
        let (mut words, open_quote) = words::split_leniently(line);
        let mut word = String::new();
        let mut word_start = line.len();

        let is_within_word = open_quote.is_some() || !line.ends_with(is_space);
        if is_within_word && let Some(last) = words.pop() {
            word_start = last.span().start;
            word = last.text.into_owned();
        }

        let name_start = start_of_name_in_formula(line);
        let heading_start = start_of_heading(line);
        if let Some(start) = heading_start.or(name_start) {
            word_start = start;
            word = line[start..].to_owned();
        }

        Self {
            line,
            is_in_formula: name_start.is_some(),
            is_in_brackets: heading_start.is_some(),
            finished: words
                .into_iter()
                .map(|word| word.text.into_owned())
                .collect(),
            word,
            word_start,
        }
    }

    pub(super) fn word_start(&self) -> usize {
        self.word_start
    }

    pub(super) fn candidates(&self, session: &Session) -> Vec<Candidate> {
        let mut candidates = match self.command() {
            _ if self.is_in_brackets => headings::in_brackets(&self.word, session),
            Some(_) if self.finished.last().is_some_and(|word| word == "--by") => {
                headings::in_list(&self.word, session)
            }
            _ if self.is_in_formula => functions(&self.word),
            None if self.finished.is_empty() => command_names(&self.word),
            None => Vec::new(),
            Some(command) if self.word.starts_with('-') && !command.options.is_empty() => {
                keywords(&self.word, command.options.iter().map(|option| option.name))
            }
            Some(_) if let Some(choices) = self.choices_of_named_cell(session) => {
                texts(&self.word, choices)
            }
            Some(command) => {
                let forms = self.parameters_left(command);
                let next = forms.iter().filter_map(|form| form.first());
                next.flat_map(|parameter| completions(&self.word, parameter.kind, session))
                    .collect()
            }
        };

        candidates.sort();
        candidates.dedup();
        candidates
    }

    /// Returns the arguments that remain to be typed. There is a hint only after a finished word.
    pub(super) fn hint(&self) -> Option<String> {
        // A whole command name counts as finished even before the space after it is typed.
        if self.finished.is_empty() && command::find(&self.word).is_some() {
            let hint = PartialLine::new(&format!("{} ", self.line)).hint()?;
            return Some(format!(" {hint}"));
        }
        if self.word_start < self.line.len() || self.is_in_formula {
            return None;
        }

        let forms = self.parameters_left(self.command()?);
        let written = forms.iter().map(|form| form.iter().join(" "));
        let hint = written
            .filter(|form| !form.is_empty())
            .dedup()
            .join("  or  ");
        if hint.is_empty() { None } else { Some(hint) }
    }

    /// Returns the drop-down list of the cell, if the line so far sets one cell.
    fn choices_of_named_cell(&self, session: &Session) -> Option<Vec<Text>> {
        let cell = match (self.command()?.name, &self.finished[1..]) {
            ("SET" | ":enter", [address]) => Range::parse(address)?.first,
            ("SET" | ":enter" | "UPDATE", [row, column]) => {
                Cell::new(whole_number(row)?, whole_number(column)?)
            }
            _ => return None,
        };

        if !session.current_sheet().size().contains(cell) {
            return None;
        }
        session
            .book()
            .choices(Place::new(session.current_position(), cell))
    }

    fn command(&self) -> Option<&'static Command> {
        command::find(self.finished.first()?)
    }

    /// Returns the remaining parameters of each form that the finished words fit.
    fn parameters_left(&self, command: &Command) -> Vec<Vec<Parameter>> {
        let mut arguments = Vec::new();

        let mut words = self.finished[1..].iter();
        while let Some(word) = words.next() {
            let Some(option) = command.options.iter().find(|option| option.name == word) else {
                arguments.push(word.as_str());
                continue;
            };

            let needed = option.words_needed(words.clone().map(String::as_str));
            let given: Vec<&str> = words.by_ref().take(needed).map(String::as_str).collect();
            if given.len() < needed {
                return Vec::from_iter(left_after(option.values, &given));
            }
        }

        command
            .forms
            .iter()
            .filter_map(|form| left_after(form, &arguments))
            .collect()
    }
}

/// Returns as many candidates as fit a few lines of the screen. The last candidate may stand for
/// all the others.
pub(super) fn shortened(
    mut candidates: Vec<Candidate>,
    width: usize,
    height: usize,
) -> Vec<Candidate> {
    const MORE: &str = "… type more";

    let mut widest = text::width(MORE);
    for candidate in &mut candidates {
        candidate.label = text::cut(&candidate.label, WIDEST_LABEL).into_owned();
        widest = widest.max(text::width(&candidate.label));
    }

    let lines = MOST_LISTED_LINES.min(height / 2);
    let room = (lines * (width / (widest + LABEL_GAP)).max(1)).max(2);
    if candidates.len() <= room {
        return candidates;
    }

    // Tab inserts the prefix that all candidates share, so the unlisted candidates must still
    // count.
    let others = candidates.split_off(room - 1);
    let replacements = others.iter().map(|other| other.replacement.as_str());
    candidates.push(Candidate {
        label: MORE.to_owned(),
        replacement: replacements
            .reduce(common_start)
            .unwrap_or_default()
            .to_owned(),
    });
    candidates
}

fn common_start<'a>(a: &'a str, b: &str) -> &'a str {
    let length = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    &a[..a.floor_char_boundary(length)]
}

fn starts_with_in_any_case(candidate: &str, start: &str) -> bool {
    let mut letters = candidate.chars().flat_map(char::to_lowercase);
    start
        .chars()
        .flat_map(char::to_lowercase)
        .all(|letter| letters.next() == Some(letter))
}

/// Returns the parameters of a form that remain after these arguments, or `None` if the arguments
/// do not fit the form.
fn left_after(form: &[Parameter], arguments: &[&str]) -> Option<Vec<Parameter>> {
    let mut left = form.to_vec();

    for argument in arguments {
        let kind = left.first()?.kind;
        if matches!(kind, ParameterKind::Cell) && whole_number(argument).is_some() {
            // The argument was only the cell's row, so its column is still missing.
            left[0] = Parameter::COLUMN;
        } else if fits(argument, kind) {
            left.remove(0);
        } else {
            return None;
        }
    }
    Some(left)
}

fn fits(argument: &str, kind: ParameterKind) -> bool {
    let cells = argument.rsplit('!').next().unwrap_or_default();

    match kind {
        ParameterKind::Cell => !cells.contains(':'),
        ParameterKind::Range => whole_number(argument).is_none(),
        ParameterKind::Number => whole_number(argument).is_some(),
        ParameterKind::RowOrColumn => whole_number(argument).or(column_number(argument)).is_some(),
        _ => true,
    }
}

fn completions(start: &str, kind: ParameterKind, session: &Session) -> Vec<Candidate> {
    match kind {
        ParameterKind::Cell | ParameterKind::Range => addresses(start, session),
        ParameterKind::Columns => headings::in_list(start, session),
        ParameterKind::File => paths(start),
        ParameterKind::Command => {
            let mut found = command_names(start);
            found.extend(keywords(start, [command::FUNCTIONS_TOPIC]));
            found
        }
        ParameterKind::Choice(choices) => keywords(start, choices.names()),
        ParameterKind::Colour => keywords(start, command::colour_names()),
        ParameterKind::Sheet => texts(start, session.book().tabs().iter().map(|tab| &tab.name)),
        ParameterKind::Value | ParameterKind::Entry => {
            texts(start, session.current_sheet().values().map(Value::text))
        }
        ParameterKind::Node => match &session.document().graph {
            Some(graph) => texts(start, graph.current.nodes().names()),
            None => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// Returns the defined names, the tables, and the start of an address on each other sheet.
fn addresses(start: &str, session: &Session) -> Vec<Candidate> {
    let book = session.book();
    let mut candidates = texts(start, book.usable_names());

    for tab in book.tabs().iter().filter(|tab| tab.id != book.current().id) {
        if starts_with_in_any_case(&tab.name, start) && is_harmless(&tab.name) {
            candidates.push(Candidate {
                label: format!("{}!", tab.name),
                replacement: sheet_prefix(&tab.name),
            });
        }
    }
    candidates
}

/// Returns where the name at the end of the line starts, if the line ends inside a formula. Inside
/// quotes there is no name, so the result is then the end of the line.
fn start_of_name_in_formula(line: &str) -> Option<usize> {
    let (words, _) = words::split_leniently(line);
    let command = command::find(&words.first()?.text)?;
    let starts_formula = |word: &&Word| !word.is_quoted() && word.text.starts_with('=');
    let formula = &line[words.iter().find(starts_formula)?.span().start..];
    if !command.takes_formula() {
        return None;
    }

    if formula.matches('"').count() % 2 == 1 {
        return Some(line.len());
    }
    let is_in_name = |character: char| character.is_alphanumeric() || "._$!".contains(character);
    Some(line.trim_end_matches(is_in_name).len())
}

fn functions(start: &str) -> Vec<Candidate> {
    if start.is_empty() {
        return Vec::new();
    }

    let names = function_names().filter(|name| starts_with_in_any_case(name, start));
    let candidates = names.map(|name| Candidate {
        label: name.to_owned(),
        replacement: format!("{name}("),
    });
    candidates.collect()
}

/// Returns the commands that start with this text. The colon may be left out, so `sh` finds
/// `:show`, unless the text also starts a command that has no colon.
fn command_names(start: &str) -> Vec<Candidate> {
    let names: Vec<&str> = command::all().map(|command| command.name).collect();

    let found = keywords(start, names.clone());
    if found.is_empty() {
        return keywords(&format!(":{start}"), names);
    }
    found
}

fn keywords(start: &str, keywords: impl IntoIterator<Item = &'static str>) -> Vec<Candidate> {
    keywords
        .into_iter()
        .filter(|keyword| starts_with_in_any_case(keyword, start))
        .map(|keyword| Candidate {
            label: keyword.to_owned(),
            replacement: format!("{keyword} "),
        })
        .collect()
}

fn texts(start: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Candidate> {
    texts
        .into_iter()
        .filter(|text| starts_with_in_any_case(text.as_ref(), start) && is_harmless(text.as_ref()))
        .map(|text| text.as_ref().to_owned())
        .unique()
        .take(MOST_CANDIDATES)
        .map(|text| Candidate {
            replacement: format!("{} ", quote(&text)),
            label: text,
        })
        .collect()
}

fn paths(typed: &str) -> Vec<Candidate> {
    let (folder, start) = match typed.rfind(path::is_separator) {
        Some(slash) => typed.split_at(slash + 1),
        None => ("", typed),
    };
    let Ok(entries) = Path::new(".").join(expand_home(folder)).read_dir() else {
        return Vec::new();
    };

    let mut candidates = Vec::new();
    for entry in entries.flatten() {
        let Ok(name) = entry.file_name().into_string() else {
            continue;
        };

        let is_hidden = name.starts_with('.') && start.is_empty();
        if starts_with_in_any_case(&name, start) && !is_hidden && is_harmless(&name) {
            candidates.push(path_candidate(folder, name, entry.path().is_dir()));
        }
        if candidates.len() == MOST_CANDIDATES {
            break;
        }
    }
    candidates
}

fn path_candidate(folder: &str, name: String, is_folder: bool) -> Candidate {
    if !is_folder {
        return Candidate {
            replacement: format!("{} ", quote(&format!("{folder}{name}"))),
            label: name,
        };
    }

    // The quote after a folder stays open, so that the rest of the path can be typed.
    let quoted = quote(&format!("{folder}{name}/"));
    Candidate {
        replacement: quoted.trim_end_matches('"').to_owned(),
        label: format!("{name}/"),
    }
}

/// Returns whether a candidate has no control characters, which the line editor would print
/// unchanged.
fn is_harmless(candidate: &str) -> bool {
    !candidate.contains(text::is_unsafe)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Size;
    use crate::book::Document;
    use crate::sheet::Sheet;

    fn replacements(line: &str) -> Vec<String> {
        let mut session = Session::new(Document::blank(Size::DEFAULT));
        session
            .editor(session.current_position())
            .set(Cell::new(1, 1), "fried rice");
        session
            .editor(session.current_position())
            .set(Cell::new(1, 2), "fried rice");
        session
            .editor(session.current_position())
            .set(Cell::new(2, 2), "fr\x1b[2J");

        session
            .add_sheet("My data", Sheet::new(Size::DEFAULT))
            .unwrap();
        session.switch_to(0);

        let candidates = PartialLine::new(line).candidates(&session);
        candidates
            .into_iter()
            .map(|found| found.replacement)
            .collect()
    }

    fn hint(line: &str) -> Option<String> {
        PartialLine::new(line).hint()
    }

    #[test]
    fn each_kind_of_word_completes() {
        let cases = [
            ("unm", "UNMERGE "),
            ("wal", ":walls "),
            (":export x --he", "--header-rows "),
            (":export x --merged f", "first "),
            (":insert c", "column "),
            (":sheet S", "Sheet1 "),
            ("UPDATE \"fr", "\"fried rice\" "),
            ("SET 1 2 f", "\"fried rice\" "),
            ("SET A1 FRIED", "\"fried rice\" "),
            (":copy A1 m", "'My data'!"),
            (":run SR", "src/"),
            (":run src/li", "src/lib.rs "),
        ];

        for (line, only) in cases {
            assert_eq!(replacements(line), [only], "{line}");
        }
    }

    #[test]
    fn a_long_list_is_cut_without_changing_what_tab_inserts() {
        let names = (0..300).map(|number| format!("stop{number:03}"));
        let listed = shortened(texts("s", names), 80, 24);

        assert_eq!(listed.len(), 48);
        assert_eq!(listed[47].replacement, "stop");
    }

    #[test]
    fn hints_name_what_is_left_to_type() {
        assert_eq!(hint("UPDATE").unwrap(), " r c VALUE  or  OLD NEW");
        assert_eq!(hint("UPDATE rice ").unwrap(), "NEW");
        assert_eq!(hint("MERGE 1 ").unwrap(), "c CELL");
        assert_eq!(hint(":walls --at 1 ").unwrap(), "c");
        assert_eq!(hint("MERGE A1:B2 "), None);
    }
}
