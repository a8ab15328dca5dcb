//! Resolves a workbook's colours. A colour is given directly, or by its place in the theme or in a
//! list, and it may be made lighter or darker by a tint.

use csscolorparser::Color;

use crate::formats::xml::Element;
use crate::sheet::{INDEXED_COLOURS, Rgb};

/// The theme's colours in the order in which styles number them. The theme's own part lists each
/// dark colour before the light one.
const THEME_NAMES: [&str; 12] = [
    "lt1", "dk1", "lt2", "dk2", "accent1", "accent2", "accent3", "accent4", "accent5", "accent6",
    "hlink", "folHlink",
];
/// Excel uses these theme colours for a workbook that has no theme.
const DEFAULT_THEME: [u32; 12] = [
    0xFFFFFF, 0x000000, 0xEEECE1, 0x1F497D, 0x4F81BD, 0xC0504D, 0x9BBB59, 0x8064A2, 0x4BACC6,
    0xF79646, 0x0000FF, 0x800080,
];

pub(super) struct Colours {
    theme: [Rgb; 12],
    indexed: [Rgb; 64],
}

impl Default for Colours {
    fn default() -> Self {
        Self {
            theme: DEFAULT_THEME.map(Rgb::from),
            indexed: INDEXED_COLOURS.map(Rgb::from),
        }
    }
}

impl Colours {
    pub(super) fn read_theme(&mut self, theme: &Element) {
        let Some(scheme) = theme.listed("themeElements", "clrScheme").next() else {
            return;
        };

        for (colour, name) in self.theme.iter_mut().zip(THEME_NAMES) {
            // For a system colour, the file records the value that it had on the author's machine.
            let written = scheme
                .child(name)
                .and_then(|entry| match entry.child("srgbClr") {
                    Some(direct) => direct.get("val"),
                    None => entry.child("sysClr")?.get("lastClr"),
                });
            *colour = written
                .and_then(|digits| Rgb::parse(&digits))
                .unwrap_or(*colour);
        }
    }

    /// Reads the indexed colours that a workbook has redefined.
    pub(super) fn read_indexed(&mut self, styles: &Element) {
        let lists = styles.listed("colors", "indexedColors");
        let entries = lists.flat_map(|list| list.children("rgbColor"));

        for (colour, entry) in self.indexed.iter_mut().zip(entries) {
            *colour = direct_colour(entry).unwrap_or(*colour);
        }
    }

    /// Returns `None` for the automatic colour.
    pub(super) fn resolve(&self, element: &Element) -> Option<Rgb> {
        let colour = if element.is_true("auto") {
            None
        } else if let Some(position) = element.number("theme") {
            self.theme.get(position as usize).copied()
        } else if let Some(colour) = direct_colour(element) {
            Some(colour)
        } else {
            self.indexed
                .get(element.number("indexed")? as usize)
                .copied()
        };

        match element.text("tint").parse::<f32>() {
            Ok(tint @ -1.0..=1.0) if tint != 0.0 => Some(tinted(colour?, tint)),
            _ => colour,
        }
    }
}

/// Reads `AARRGGBB` or `RRGGBB`. Excel ignores the first two digits, which would mean opacity.
fn direct_colour(element: &Element) -> Option<Rgb> {
    let digits = element.get("rgb")?;
    Rgb::parse(digits.get(digits.len().checked_sub(6)?..)?)
}

/// A tint moves the colour's lightness by that share of the way to white, or to black if the tint
/// is negative.
fn tinted(Rgb([red, green, blue]): Rgb, tint: f32) -> Rgb {
    let [hue, saturation, lightness, _] = Color::from_rgba8(red, green, blue, 255).to_hsla();
    let distance = if tint < 0.0 {
        lightness
    } else {
        1.0 - lightness
    };

    let colour = Color::from_hsla(hue, saturation, lightness + tint * distance, 1.0);
    let [red, green, blue, _] = colour.to_rgba8();
    Rgb([red, green, blue])
}
