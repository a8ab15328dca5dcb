//! Reads a list of strings as JSON, Python, Java, JavaScript or C++ writes it. People copy the
//! contest's samples in all these forms.

use std::sync::LazyLock;

use regex::Regex;

use super::lines;

/// Matches up to the opening bracket, with a declaration such as `String[] commands =` before it.
static START: LazyLock<Regex> = LazyLock::new(|| {
    let declaration = r"(?:(?:String\[\]|vector<string>|const|let|var)\s+)?\w+\s*=\s*";
    let pattern = format!(r"^\s*(?:{declaration})?(?:new\s+String\[\]\s*)?[\[{{]");
    Regex::new(&pattern).expect("the pattern is valid")
});

pub(crate) struct StringList<'a> {
    pub(crate) items: Vec<Item>,
    /// The text after the list.
    pub(crate) rest: &'a str,
}

pub(crate) struct Item {
    pub(crate) line: usize,
    pub(crate) text: String,
}

pub(crate) struct Fault {
    pub(crate) line: usize,
    pub(crate) cause: &'static str,
}

pub(crate) fn starts(text: &str) -> bool {
    // Most scripts have no bracket in their first line, and need not compile the pattern.
    let first_line = text.trim_start().lines().next().unwrap_or_default();
    first_line.contains(['[', '{']) && START.is_match(text)
}

pub(crate) fn read(text: &str) -> Result<StringList<'_>, Fault> {
    let mut reader = Reader {
        rest: text,
        line: 1,
    };
    let Some(start) = START.find(text) else {
        return Err(reader.fault("it does not start with a bracket"));
    };
    let closing = if start.as_str().ends_with('[') {
        ']'
    } else {
        '}'
    };
    reader.advance(start.end());

    let mut items = Vec::new();
    while !reader.take(closing) {
        items.push(reader.item()?);

        if !reader.take(',') && !reader.rest.starts_with(closing) {
            return Err(reader.fault("a comma or the closing bracket is missing"));
        }
    }

    reader.take(';');
    Ok(StringList {
        items,
        rest: reader.rest,
    })
}

struct Reader<'a> {
    rest: &'a str,
    line: usize,
}

impl Reader<'_> {
    /// Moves past this many bytes, and past the white space after them.
    fn advance(&mut self, length: usize) {
        let rest = self.rest[length..].trim_start();

        self.line += lines::count_endings(&self.rest[..self.rest.len() - rest.len()]);
        self.rest = rest;
    }

    fn take(&mut self, mark: char) -> bool {
        let is_there = self.rest.starts_with(mark);
        if is_there {
            self.advance(mark.len_utf8());
        }
        is_there
    }

    /// Rewrites a string as JSON, whose escapes are those of the other languages too.
    fn item(&mut self) -> Result<Item, Fault> {
        let mut characters = self.rest.chars();
        let quote = match characters.next() {
            Some(quote @ ('"' | '\'')) => quote,
            Some(_) => return Err(self.fault("an item is not a string in quotes")),
            None => return Err(self.fault("the closing bracket is missing")),
        };

        let mut json = String::from('"');
        loop {
            match characters.next() {
                None | Some('\n' | '\r') => return Err(self.fault("a closing quote is missing")),
                Some(character) if character == quote => break,
                Some('"') => json.push_str("\\\""),
                Some('\\') => match characters.next() {
                    Some('\'') => json.push('\''),
                    escaped => json.extend(['\\'].into_iter().chain(escaped)),
                },
                Some(character) => json.push(character),
            }
        }
        json.push('"');

        let item = Item {
            line: self.line,
            text: serde_json::from_str(&json)
                .map_err(|_| self.fault("a string has an unknown escape or a control character"))?,
        };
        self.advance(self.rest.len() - characters.as_str().len());
        Ok(item)
    }

    fn fault(&self, cause: &'static str) -> Fault {
        Fault {
            line: self.line,
            cause,
        }
    }
}
