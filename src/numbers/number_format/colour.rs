//! Reads the colour of a format's section, such as `[Red]` or `[Color10]`.

use crate::base::whole_number;

/// These are the first colours of Excel's palette.
const NAMES: [&str; 8] = [
    "black", "white", "red", "green", "blue", "yellow", "magenta", "cyan",
];
const PALETTE_SIZE: u32 = 56;

/// Holds a colour's position in Excel's palette, which is counted from 0.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FormatColour(pub(crate) usize);

impl FormatColour {
    /// Reads the text between the brackets.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let lower = text.to_ascii_lowercase();
        let Some(digits) = lower.strip_prefix("color") else {
            return NAMES.iter().position(|&name| name == lower).map(Self);
        };

        match whole_number(digits.trim_start())? {
            number @ 1..=PALETTE_SIZE => Some(Self(number as usize - 1)),
            _ => None,
        }
    }
}
