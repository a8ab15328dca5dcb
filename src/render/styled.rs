//! Holds styled text as data. The styles only become escape sequences at the end, and only where
//! colour is wanted.

use std::ops::Range;

use anstyle::RgbColor;
use anstyle_lossy::rgb_to_xterm;
use crossterm::style::{Attribute, Attributes, Color, ContentStyle};

use crate::base::text;
use crate::sheet::Rgb;

/// Says how much of a style a terminal gets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Painting {
    Nothing,
    /// Only attributes such as bold and reverse, as `NO_COLOR` asks.
    Attributes,
    /// Each colour becomes the nearest of the 256 colours of the palette.
    Palette,
    TrueColour,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Colour {
    /// An entry of the 256-colour palette.
    Palette(u8),
    Exact(Rgb),
}

impl Painting {
    pub(crate) fn has_colour(self) -> bool {
        self >= Self::Palette
    }

    fn terminal_colour(self, colour: Colour) -> Option<Color> {
        match colour {
            _ if !self.has_colour() => None,
            Colour::Palette(index) => Some(Color::AnsiValue(index)),
            Colour::Exact(Rgb([r, g, b])) if self == Self::TrueColour => {
                Some(Color::Rgb { r, g, b })
            }
            Colour::Exact(Rgb([red, green, blue])) => {
                Some(Color::AnsiValue(rgb_to_xterm(RgbColor(red, green, blue)).0))
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Style {
    foreground: Option<Colour>,
    background: Option<Colour>,
    attributes: Attributes,
}

impl Style {
    pub(crate) const PLAIN: Self = Self {
        foreground: None,
        background: None,
        attributes: Attributes::none(),
    };
    pub(crate) const DIM: Self = Self::PLAIN.with(Attribute::Dim);
    pub(crate) const BOLD: Self = Self::PLAIN.with(Attribute::Bold);
    pub(crate) const REVERSE: Self = Self::PLAIN.with(Attribute::Reverse);
    pub(crate) const MARKED: Self = Self::colours(16, 220).with(Attribute::Underlined);
    pub(crate) const ERROR: Self = Self::foreground(1).with(Attribute::Bold);
    pub(crate) const NOTE: Self = Self::foreground(6);

    pub(crate) const fn foreground(colour: u8) -> Self {
        Self {
            foreground: Some(Colour::Palette(colour)),
            ..Self::PLAIN
        }
    }

    /// A style that sets both colours reads the same on light and dark terminals.
    pub(crate) const fn colours(foreground: u8, background: u8) -> Self {
        Self::coloured(
            Colour::Palette(foreground),
            Some(Colour::Palette(background)),
        )
    }

    pub(crate) const fn coloured(foreground: Colour, background: Option<Colour>) -> Self {
        Self {
            foreground: Some(foreground),
            background,
            ..Self::PLAIN
        }
    }

    pub(crate) fn background(self) -> Option<Colour> {
        self.background
    }

    /// Adds an attribute, and keeps those that the style already has.
    pub(crate) const fn with(self, attribute: Attribute) -> Self {
        Self {
            attributes: self.attributes.with(attribute),
            ..self
        }
    }

    /// Returns the text with escape sequences around it.
    pub(crate) fn paint(self, text: &str, painting: Painting) -> String {
        let mut style = ContentStyle::new();
        style.foreground_color = self
            .foreground
            .and_then(|colour| painting.terminal_colour(colour));
        style.background_color = self
            .background
            .and_then(|colour| painting.terminal_colour(colour));
        style.attributes = self.attributes;

        style.apply(text).to_string()
    }
}

/// One line of text that holds no control characters.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct StyledLine {
    text: String,
    runs: Vec<Run>,
}

/// A run of text in one style. It starts where the run before it ends.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Run {
    end: usize,
    style: Style,
}

impl StyledLine {
    pub(crate) fn styled(text: impl AsRef<str>, style: Style) -> Self {
        Self::default().and(text, style)
    }

    pub(crate) fn plain(text: impl AsRef<str>) -> Self {
        Self::styled(text, Style::PLAIN)
    }

    pub(crate) fn and(mut self, text: impl AsRef<str>, style: Style) -> Self {
        self.push(text.as_ref(), style);
        self
    }

    pub(crate) fn push(&mut self, text: &str, style: Style) {
        self.text.push_str(text);
        self.style_the_rest(style);
    }

    pub(crate) fn repeat(&mut self, character: char, count: usize, style: Style) {
        self.text.extend(std::iter::repeat_n(character, count));
        self.style_the_rest(style);
    }

    fn style_the_rest(&mut self, style: Style) {
        let end = self.text.len();

        match self.runs.last_mut() {
            Some(last) if last.style == style || last.end == end => last.end = end,
            _ => self.runs.push(Run { end, style }),
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Cuts the line to `width`. A line that was cut ends in an ellipsis.
    pub(crate) fn cut(mut self, width: usize) -> Self {
        if text::width(&self.text) <= width {
            return self;
        }

        let kept = text::fitting_prefix(&self.text, width.saturating_sub(1)).len();
        self.text.truncate(kept);
        for run in &mut self.runs {
            run.end = run.end.min(kept);
        }

        if width > 0 {
            self.push("…", Style::DIM);
        }
        self
    }

    /// Breaks the line between words. All lines but the first are indented.
    pub(crate) fn wrapped(&self, width: usize, indent: &str) -> Vec<Self> {
        let mut lines = Vec::new();
        let mut line = Self::default();
        let mut start = 0;

        loop {
            let (part, rest) = text::break_line(&self.text[start..], width - line.text.len());
            line.append(self, start..start + part.len());
            lines.push(line);

            if rest.is_empty() {
                return lines;
            }
            start = self.text.len() - rest.len();
            line = Self::plain(indent);
        }
    }

    /// Appends some bytes of another line, with their styles.
    pub(crate) fn append(&mut self, other: &Self, bytes: Range<usize>) {
        let mut start = bytes.start;

        for run in &other.runs {
            let end = run.end.min(bytes.end);
            if start < end {
                self.push(&other.text[start..end], run.style);
                start = end;
            }
        }
    }

    /// Returns the line with the escape sequences that this painting allows.
    pub(crate) fn painted(self, painting: Painting) -> String {
        if painting == Painting::Nothing {
            return self.text;
        }

        let mut painted = String::new();
        let mut start = 0;

        for run in &self.runs {
            painted += &run.style.paint(&self.text[start..run.end], painting);
            start = run.end;
        }
        painted
    }
}
