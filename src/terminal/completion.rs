//! What may come next on a half-typed line, read off the command table.

use crate::command::words::{Words, is_space, quote};
use crate::command::{self, Command, expand_home};
use crate::session::Session;
use crate::sheet::{Cell, Range, column_number, whole_number};

const MOST_CANDIDATES: usize = 500;

/// A line up to the cursor.
pub(super) struct Typed {
    /// The words before the one at the cursor.
    finished: Vec<String>,
    /// The word at the cursor so far, and where it starts.
    partial: String,
    pub(super) start: usize,
}

/// What a Tab would insert, and how it is listed.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    pub(super) label: String,
    pub(super) replacement: String,
}

impl Typed {
    pub(super) fn new(line: &str) -> Self {
        let words = Words::new(line);
        let mut all: Vec<_> = words.iter().collect();
        let partial = all.pop_if(|_| words.error.is_some() || !line.ends_with(is_space));
        Self {
            finished: all.iter().map(|word| word.text.to_owned()).collect(),
            partial: partial.map_or("", |word| word.text).to_owned(),
            start: partial.map_or(line.len(), |word| word.span().start),
        }
    }

    pub(super) fn candidates(&self, session: &Session) -> Vec<Candidate> {
        let mut candidates = match self.command() {
            None if self.finished.is_empty() => self.command_names(),
            None => Vec::new(),
            Some(command) if self.partial.starts_with('-') && !command.options.is_empty() => {
                self.keywords(command.options.iter().map(|option| option.name))
            }
            Some(command) => self
                .expected(command)
                .iter()
                .filter_map(|rest| rest.first())
                .flat_map(|next| self.fillings(next, session))
                .collect(),
        };
        candidates.sort();
        candidates.dedup();
        candidates
    }

    /// The arguments still to type, once a word is finished.
    pub(super) fn hint(&self, line: &str) -> Option<String> {
        if self.finished.is_empty() && command::find(&self.partial).is_some() {
            let line = format!("{line} ");
            return Self::new(&line).hint(&line).map(|hint| format!(" {hint}"));
        }
        let mut forms: Vec<String> = self
            .expected(self.command()?)
            .iter()
            .map(|rest| rest.join(" "))
            .filter(|rest| !rest.is_empty())
            .collect();
        forms.dedup();
        (self.start == line.len() && !forms.is_empty()).then(|| forms.join("  or  "))
    }

    fn command(&self) -> Option<&'static Command> {
        command::find(self.finished.first()?)
    }

    /// For each form that the finished words fit, the placeholders that are left.
    fn expected(&self, command: &'static Command) -> Vec<Vec<&'static str>> {
        let (mut words, mut arguments) = (self.finished[1..].iter(), Vec::new());
        while let Some(word) = words.next() {
            let Some(option) = command.options.iter().find(|option| option.name == word) else {
                arguments.push(word.as_str());
                continue;
            };
            let left: Vec<&str> = option
                .takes
                .split_whitespace()
                .skip_while(|_| words.next().is_some())
                .collect();
            if !left.is_empty() {
                return vec![left];
            }
        }
        command
            .forms
            .iter()
            .filter_map(|form| left_of(form, &arguments))
            .collect()
    }

    fn fillings(&self, placeholder: &str, session: &Session) -> Vec<Candidate> {
        match placeholder.trim_matches(['[', ']']) {
            "FILE" => self.paths(),
            "COMMAND" => self.command_names(),
            "SHEET" => self.texts(session.book().tabs().iter().map(|sheet| &*sheet.name)),
            "VALUE" | "OLD" | "NEW" | "TEXT" => self.texts(
                session
                    .sheet()
                    .values()
                    .map(|value| value.text())
                    .collect::<std::collections::BTreeSet<_>>()
                    .iter()
                    .map(|text| &**text),
            ),
            "FROM" | "TO" => {
                let names = session
                    .document()
                    .graph
                    .as_ref()
                    .map(|graph| graph.nodes().names());
                self.texts(names.unwrap_or_default().iter().map(String::as_str))
            }
            choices if choices.contains('|') => self.keywords(choices.split('|')),
            _ => Vec::new(),
        }
    }

    /// `sh` finds `:show` too, unless it starts one of the commands that have no colon.
    fn command_names(&self) -> Vec<Candidate> {
        let names = || command::all().map(|command| command.name);
        let with_colon = || {
            Self {
                partial: format!(":{}", self.partial),
                finished: Vec::new(),
                start: 0,
            }
            .keywords(names())
        };
        Some(self.keywords(names()))
            .filter(|found| !found.is_empty())
            .unwrap_or_else(with_colon)
    }

    fn keywords<'a>(&self, keywords: impl Iterator<Item = &'a str>) -> Vec<Candidate> {
        let matching = keywords.filter(|keyword| {
            keyword
                .to_lowercase()
                .starts_with(&self.partial.to_lowercase())
        });
        matching
            .map(|keyword| Candidate {
                label: keyword.into(),
                replacement: format!("{keyword} "),
            })
            .collect()
    }

    /// Texts with control characters are left out, since the line editor would print them as they are.
    fn texts<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Vec<Candidate> {
        let matching = texts
            .filter(|text| text.starts_with(&self.partial) && is_harmless(text))
            .take(MOST_CANDIDATES);
        matching
            .map(|text| Candidate {
                label: text.into(),
                replacement: format!("{} ", quote(text)),
            })
            .collect()
    }

    fn paths(&self) -> Vec<Candidate> {
        let (folder, start) = self.partial.split_at(
            self.partial
                .rfind(std::path::is_separator)
                .map_or(0, |slash| slash + 1),
        );
        let entries = expand_home(if folder.is_empty() { "." } else { folder })
            .read_dir()
            .into_iter()
            .flatten()
            .flatten();
        let candidate = |entry: std::fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            if !name.starts_with(start)
                || (name.starts_with('.') && start.is_empty())
                || !is_harmless(&name)
            {
                return None;
            } else if !entry.path().is_dir() {
                return Some(Candidate {
                    replacement: format!("{} ", quote(&format!("{folder}{name}"))),
                    label: name,
                });
            }
            // A folder's quote stays open for the rest of the path.
            let replacement = quote(&format!("{folder}{name}/"))
                .trim_end_matches('"')
                .to_owned();
            Some(Candidate {
                replacement,
                label: format!("{name}/"),
            })
        };
        entries
            .filter_map(candidate)
            .take(MOST_CANDIDATES)
            .collect()
    }
}

fn is_harmless(text: &str) -> bool {
    crate::base::text::escaped(text, &[]) == text
}

/// The placeholders of a form that are left after these arguments, if they fit it.
fn left_of(form: &'static str, arguments: &[&str]) -> Option<Vec<&'static str>> {
    let mut left: Vec<&str> = form.split_whitespace().rev().collect();
    for argument in arguments {
        let is_number = whole_number(argument).is_some();
        let fits = match left.pop()?.trim_matches(['[', ']']) {
            "CELL" if is_number => {
                left.push("c");
                true
            }
            "CELL" => Cell::parse(argument).is_some(),
            "RANGE" => argument.contains(':') && Range::parse(argument).is_some(),
            "r" | "c" | "COUNT" => is_number,
            "N" => is_number || column_number(argument).is_some(),
            _ => true,
        };
        fits.then_some(())?;
    }
    left.reverse();
    Some(left)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sheet::Size;

    fn completions(line: &str) -> Vec<String> {
        let mut session = Session::new(crate::book::Document::blank(Size::DEFAULT));
        let mut sheet = session.editor();
        sheet.set(Cell::A1, "fried rice");
        sheet.set(Cell::new(2, 2), "fr\x1b[2J");
        Typed::new(line)
            .candidates(&session)
            .into_iter()
            .map(|candidate| candidate.replacement)
            .collect()
    }

    #[test]
    fn each_kind_of_word_completes() {
        assert_eq!(completions("unm"), ["UNMERGE "]);
        assert_eq!(completions("wal"), [":walls "]);
        assert_eq!(completions(":export x --he"), ["--header-rows "]);
        assert_eq!(completions(":export x --merged f"), ["first "]);
        assert_eq!(completions(":insert c"), ["column "]);
        assert_eq!(completions(":sheet S"), ["Sheet1 "]);
        assert_eq!(completions("UPDATE \"fr"), ["\"fried rice\" "]);
        assert_eq!(completions("SET 1 2 f"), ["\"fried rice\" "]);
        assert_eq!(completions(":run sr"), ["src/"]);
        assert_eq!(completions(":run src/li"), ["src/lib.rs "]);
    }

    #[test]
    fn hints_name_what_is_left_to_type() {
        let hint = |line| Typed::new(line).hint(line);
        assert_eq!(hint("UPDATE").as_deref(), Some(" r c VALUE  or  OLD NEW"));
        assert_eq!(hint("UPDATE rice ").as_deref(), Some("NEW"));
        assert_eq!(hint("MERGE 1 ").as_deref(), Some("c CELL"));
        assert_eq!(hint(":walls --at 1 ").as_deref(), Some("c"));
        assert_eq!(hint("MERGE A1:B2 "), None);
    }
}
