//! Turns key events into the few kinds of keys that the view distinguishes.

use crossterm::event::KeyCode::{Char, Down, End, Home, Left, Right, Up};
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    Plain(KeyCode),
    Control(KeyCode),
    AltEnter,
}

/// A line of the view's help.
pub(super) struct KeyHelp {
    pub(super) keys: &'static str,
    pub(super) effect: &'static str,
}

impl KeyHelp {
    pub(super) const fn new(keys: &'static str, effect: &'static str) -> Self {
        Self { keys, effect }
    }
}

impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Self {
        // Windows reports AltGr, with which many keyboards type @ or €, as Control with Alt.
        let has_alt = event.modifiers.contains(KeyModifiers::ALT);
        let has_control = event.modifiers.contains(KeyModifiers::CONTROL) && !has_alt;

        match event.code {
            KeyCode::Enter if has_alt => Self::AltEnter,
            code @ (Char(_) | Home | End | Up | Down | Left | Right) if has_control => {
                Self::Control(code)
            }
            code => Self::Plain(code),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alt_gr_types_its_character() {
        let at = KeyCode::Char('@');
        let event = KeyEvent::new(at, KeyModifiers::CONTROL | KeyModifiers::ALT);

        assert_eq!(Key::from(event), Key::Plain(at));
    }
}
