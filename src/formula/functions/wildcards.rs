//! Patterns in which `*` stands for any characters, `?` for one character, and `~` takes that
//! meaning away from the character after it. Letter case never counts.

use crate::base::collation;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Piece {
    Character(char),
    AnyCharacter,
    AnyRun,
}

pub(super) struct Pattern(Vec<Piece>);

impl Pattern {
    /// Returns `None` if the text has no special character, so that it only matches itself.
    pub(super) fn if_any_wildcard(text: &str) -> Option<Self> {
        text.contains(['*', '?', '~']).then(|| Self::new(text))
    }

    pub(super) fn new(text: &str) -> Self {
        let mut pieces = Vec::new();
        let text = collation::composed(text);
        let mut characters = text.chars().peekable();

        while let Some(character) = characters.next() {
            pieces.push(match character {
                '*' => Piece::AnyRun,
                '?' => Piece::AnyCharacter,
                '~' => {
                    let escaped = characters.next_if(|next| matches!(next, '*' | '?' | '~'));
                    Piece::Character(escaped.unwrap_or('~'))
                }
                other => Piece::Character(lower(other)),
            });
        }
        Self(pieces)
    }

    /// The returned pattern also matches every text that goes on after a match of this pattern.
    pub(super) fn with_any_ending(mut self) -> Self {
        self.0.push(Piece::AnyRun);
        self
    }

    /// Returns the number of characters before the first match that starts after `skipped` of them.
    pub(super) fn find(self, text: &str, skipped: usize) -> Option<usize> {
        /// A letter is never stored in more pieces, of at most three bytes each.
        const MOST_BYTES_PER_LETTER: usize = 12;

        // If the rest does not match after the first match of the head, it matches after no later one.
        let head = self.0.iter().take_while(|&&piece| piece != Piece::AnyRun);
        let head = Self(head.copied().collect()).with_any_ending();
        let starts_with_head = |offset: usize| {
            let end = text.ceil_char_boundary(offset + head.0.len() * MOST_BYTES_PER_LETTER);
            head.matches(&text[offset..end])
        };

        let mut starts = text.char_indices().enumerate().skip(skipped);
        let (position, (offset, _)) = starts.find(|&(_, (offset, _))| starts_with_head(offset))?;
        self.with_any_ending()
            .matches(&text[offset..])
            .then_some(position)
    }

    pub(super) fn matches(&self, text: &str) -> bool {
        let text = collation::composed(text);
        let mut pieces = &self.0[..];
        let mut characters = text.chars();
        // After a mismatch, the last `*` takes one more character and matching goes on from there.
        let mut after_last_run = None;

        loop {
            if let [Piece::AnyRun, rest @ ..] = pieces {
                if rest.is_empty() {
                    return true;
                }
                pieces = rest;
                after_last_run = Some((rest, characters.clone()));
                continue;
            }

            match (pieces, characters.next()) {
                ([], None) => return true,
                (_, None) => return false,
                ([Piece::AnyCharacter, rest @ ..], _) => pieces = rest,
                ([Piece::Character(own), rest @ ..], Some(next)) if *own == lower(next) => {
                    pieces = rest;
                }
                _ => {
                    let Some((rest, after_run)) = &mut after_last_run else {
                        return false;
                    };
                    after_run.next();
                    pieces = rest;
                    characters = after_run.clone();
                }
            }
        }
    }
}

/// Keeps one character as one, so that positions in the text stay the same.
pub(super) fn lower(character: char) -> char {
    character.to_lowercase().next().unwrap_or(character)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn matches_naively(pieces: &[Piece], text: &[char]) -> bool {
        match (pieces, text) {
            ([], _) => text.is_empty(),
            ([Piece::AnyRun, rest @ ..], _) => {
                (0..=text.len()).any(|taken| matches_naively(rest, &text[taken..]))
            }
            (_, []) => false,
            ([first, rest @ ..], [next, others @ ..]) => {
                let fits =
                    *first == Piece::AnyCharacter || *first == Piece::Character(lower(*next));
                fits && matches_naively(rest, others)
            }
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(3000))]

        #[test]
        fn matching_agrees_with_trying_every_split(pattern in "[aB*?~]{0,6}", text in "[Ab*]{0,7}") {
            let pattern = Pattern::new(&pattern);
            let characters: Vec<char> = text.chars().collect();

            prop_assert_eq!(pattern.matches(&text), matches_naively(&pattern.0, &characters));

            let open_ended = [&pattern.0[..], &[Piece::AnyRun]].concat();
            let first = (0..characters.len()).find(|&start| matches_naively(&open_ended, &characters[start..]));
            prop_assert_eq!(pattern.find(&text, 0), first);
        }
    }
}
