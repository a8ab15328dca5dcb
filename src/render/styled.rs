//! Styled text as data; it becomes escape sequences last, and only where colour is wanted.

use std::fmt::Write;

use crossterm::style::{Attribute, Color, ContentStyle};

use super::text;

/// Colours are entries of the 256-colour palette.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Style {
    foreground: Option<u8>,
    background: Option<u8>,
    attribute: Option<Attribute>,
}

impl Style {
    pub(crate) const PLAIN: Self = Self {
        foreground: None,
        background: None,
        attribute: None,
    };
    pub(crate) const DIM: Self = Self::PLAIN.with(Attribute::Dim);
    pub(crate) const BOLD: Self = Self::PLAIN.with(Attribute::Bold);
    pub(crate) const REVERSE: Self = Self::PLAIN.with(Attribute::Reverse);
    pub(crate) const MARKED: Self = Self::painted(16, 220).with(Attribute::Underlined);
    pub(crate) const ERROR: Self = Self::ink(1).with(Attribute::Bold);
    pub(crate) const NOTE: Self = Self::ink(6);

    pub(crate) const fn ink(colour: u8) -> Self {
        Self {
            foreground: Some(colour),
            ..Self::PLAIN
        }
    }

    /// Both colours are set, so it reads the same on light and dark terminals.
    pub(crate) const fn painted(foreground: u8, background: u8) -> Self {
        Self {
            foreground: Some(foreground),
            background: Some(background),
            attribute: None,
        }
    }

    pub(crate) const fn with(self, attribute: Attribute) -> Self {
        Self {
            attribute: Some(attribute),
            ..self
        }
    }

    /// What is left under `NO_COLOR`.
    pub(crate) const fn colourless(self) -> Self {
        Self {
            attribute: self.attribute,
            ..Self::PLAIN
        }
    }

    pub(crate) fn paint(self, text: &str, painted: &mut String) {
        let style = ContentStyle {
            foreground_color: self.foreground.map(Color::AnsiValue),
            background_color: self.background.map(Color::AnsiValue),
            attributes: self.attribute.map(Into::into).unwrap_or_default(),
            ..ContentStyle::default()
        };
        // Writing to a string cannot fail.
        let _ = write!(painted, "{}", style.apply(text));
    }
}

/// One line of text that holds no control characters.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Line {
    text: String,
    /// Where each stretch ends, and its style.
    styles: Vec<(usize, Style)>,
}

impl Line {
    pub(crate) fn of(text: impl AsRef<str>, style: Style) -> Self {
        Self::default().and(text, style)
    }

    pub(crate) fn plain(text: impl AsRef<str>) -> Self {
        Self::of(text, Style::PLAIN)
    }

    pub(crate) fn and(mut self, text: impl AsRef<str>, style: Style) -> Self {
        self.push(text.as_ref(), style);
        self
    }

    pub(crate) fn push(&mut self, text: &str, style: Style) {
        self.text.push_str(text);
        self.extend_style(style);
    }

    pub(crate) fn repeat(&mut self, character: char, count: usize, style: Style) {
        self.text.extend(std::iter::repeat_n(character, count));
        self.extend_style(style);
    }

    fn extend_style(&mut self, style: Style) {
        match self.styles.last_mut() {
            Some((end, last)) if *last == style || *end == self.text.len() => {
                *end = self.text.len()
            }
            _ => self.styles.push((self.text.len(), style)),
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// No wider than `width`, ending in an ellipsis if it was.
    pub(crate) fn cut(mut self, width: usize) -> Self {
        if text::width(&self.text) > width {
            let kept = text::fitting_prefix(&self.text, width.saturating_sub(1)).len();
            self.text.truncate(kept);
            self.styles
                .iter_mut()
                .for_each(|(end, _)| *end = kept.min(*end));
            self.repeat('…', width.min(1), Style::DIM);
        }
        self
    }

    pub(crate) fn colourless(mut self) -> Self {
        self.styles
            .iter_mut()
            .for_each(|(_, style)| *style = style.colourless());
        self
    }

    pub(crate) fn into_string(self, in_colour: bool) -> String {
        if in_colour { self.painted() } else { self.text }
    }

    /// With escape sequences.
    pub(crate) fn painted(&self) -> String {
        let (mut painted, mut start) = (String::new(), 0);
        for &(end, style) in &self.styles {
            style.paint(&self.text[start..end], &mut painted);
            start = end;
        }
        painted
    }
}
