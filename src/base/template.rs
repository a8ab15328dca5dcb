//! The replacement for a match of a regular expression, in which `$1` or `${name}` is a group.

use std::sync::LazyLock;

use regex::Regex;

/// A replacement may repeat a long match many times. No cell can hold a text of more bytes.
const MOST_BYTES: usize = 1 << 17;

pub(crate) struct Template(Vec<Piece>);

enum Piece {
    Text(String),
    Group(usize),
}

impl Template {
    /// Makes a template in which a dollar sign has no meaning.
    pub(crate) fn literal(text: &str) -> Self {
        Self(vec![Piece::Text(text.to_owned())])
    }

    /// `names` has an item for each group, from the whole match on. The error is the part of the
    /// template that names a group which does not exist.
    pub(crate) fn read<'a>(written: &'a str, names: &[Option<&str>]) -> Result<Self, &'a str> {
        static DOLLAR: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\$(?:\$|([0-9]+)|\{([^}]*)\})").expect("the pattern is valid")
        });

        let number_of = |group: &str| match group.parse::<usize>() {
            Ok(number) => (number < names.len()).then_some(number),
            Err(_) => names.iter().position(|&name| name == Some(group)),
        };

        let mut pieces = Vec::new();
        let mut done = 0;
        for found in DOLLAR.captures_iter(written) {
            let whole = found.get_match();
            pieces.push(Piece::Text(written[done..whole.start()].to_owned()));
            done = whole.end();

            pieces.push(match found.get(1).or(found.get(2)) {
                Some(group) => Piece::Group(number_of(group.as_str()).ok_or(whole.as_str())?),
                None => Piece::Text("$".to_owned()),
            });
        }

        pieces.push(Piece::Text(written[done..].to_owned()));
        Ok(Self(pieces))
    }

    /// Replaces the matches, each of which lists the bytes of its groups. The result is cut short
    /// once it is far too long for a cell.
    pub(crate) fn replace(&self, text: &str, matches: impl IntoIterator<Item = Groups>) -> String {
        let mut replaced = String::new();
        let mut done = 0;

        for groups in matches {
            let whole = groups[0].clone().unwrap_or_default();
            replaced += &text[done.min(whole.start)..whole.start];
            done = whole.end;

            for piece in &self.0 {
                replaced += match piece {
                    Piece::Text(own) => own,
                    Piece::Group(number) => &text[groups[*number].clone().unwrap_or_default()],
                };
                if replaced.len() > MOST_BYTES {
                    return replaced;
                }
            }
        }
        replaced + &text[done..]
    }
}

/// The bytes that each group of one match covers. The first group is the whole match.
pub(crate) type Groups = smallvec::SmallVec<[Option<super::Span>; 2]>;
