//! Recognises a paste that arrives as keys, as it does on Windows. Without this, each pasted letter
//! would run as a command of the view.
//!
//! Nobody types two keys within a few milliseconds, so keys that arrive together are taken for a
//! paste. A paste of one character cannot be told from a key.

use crossterm::event::{Event, KeyCode, KeyEventKind};
use itertools::Itertools;

use super::keys::Key;

/// Returns the character that an event stands for if it is part of a paste.
pub(super) fn character_of(event: &Event) -> Option<char> {
    let Event::Key(key) = event else {
        return None;
    };

    match Key::from(*key) {
        _ if key.kind == KeyEventKind::Release => None,
        Key::Plain(KeyCode::Char(character)) => Some(character),
        Key::Plain(KeyCode::Tab) => Some('\t'),
        Key::Plain(KeyCode::Enter) => Some('\r'),
        Key::Control(KeyCode::Char('j')) => Some('\n'),
        _ => None,
    }
}

/// Turns events that have arrived together into one paste, unless they look like typing.
pub(super) fn as_paste_or_keys(events: Vec<Event>, is_editing: bool) -> Vec<Event> {
    if !is_paste(&events, is_editing) {
        return events;
    }
    vec![Event::Paste(
        events.iter().filter_map(character_of).collect(),
    )]
}

pub(super) fn is_paste(events: &[Event], is_editing: bool) -> bool {
    let text: String = events.iter().filter_map(character_of).collect();

    // A key that is held down repeats faster than a slow command runs.
    let is_held_movement = text.chars().all_equal() && text.starts_with(['h', 'j', 'k', 'l']);

    // An input method, as for Korean, sends its last syllables together with the key that ends
    // them.
    let before_last = text.chars().rev().skip(1);
    let is_composed = is_editing && before_last.clone().all(|character| !character.is_ascii());

    before_last.count() > 0 && !is_held_movement && !is_composed
}

#[cfg(test)]
mod tests {
    use crossterm::event::{KeyEvent, KeyModifiers};

    use super::*;

    /// Windows reports the release of each key too.
    fn events_of(text: &str) -> Vec<Event> {
        let codes = text.chars().map(|character| match character {
            '\t' => KeyCode::Tab,
            '\r' => KeyCode::Enter,
            other => KeyCode::Char(other),
        });

        let events = codes.cartesian_product([KeyEventKind::Press, KeyEventKind::Release]);
        events
            .map(|(code, kind)| Event::Key(KeyEvent::new_with_kind(code, KeyModifiers::NONE, kind)))
            .collect()
    }

    #[test]
    fn keys_that_arrive_together_are_a_paste() {
        for (text, is_editing) in [
            ("x\tq\r", false),
            ("xx", false),
            ("값x", false),
            ("a\tb", true),
            ("값\t값", true),
        ] {
            assert_eq!(
                as_paste_or_keys(events_of(text), is_editing),
                [Event::Paste(text.to_owned())]
            );
        }
    }

    #[test]
    fn typing_stays_typing() {
        for (text, is_editing) in [("x", false), ("jjj", false), ("값\t", true)] {
            assert_eq!(
                as_paste_or_keys(events_of(text), is_editing),
                events_of(text)
            );
        }
    }
}
