//! Keys, in the few forms that the view tells apart.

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
        let has_control = event.modifiers.contains(KeyModifiers::CONTROL);

        match event.code {
            KeyCode::Enter if event.modifiers.contains(KeyModifiers::ALT) => Self::AltEnter,
            KeyCode::Char(_) | KeyCode::Home | KeyCode::End if has_control => {
                Self::Control(event.code)
            }
            code => Self::Plain(code),
        }
    }
}
