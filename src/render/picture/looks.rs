//! Turns a cell's look into a style that can be read on both dark and light terminals.
//!
//! cellsh cannot know the terminal's background. So text on a fill gets a colour that contrasts
//! with that fill, and text without a fill either keeps the terminal's own colour or gets a colour
//! of medium brightness.

use std::ops::RangeInclusive;

use crossterm::style::Attribute;

use crate::render::{Colour, Style};
use crate::sheet::{Look, Rgb};

/// A luminance in this range has a contrast of at least 3 to 1 with both black and white.
const MEDIUM_LUMINANCE: RangeInclusive<f32> = 0.16..=0.28;
const LEAST_CONTRAST: f32 = 3.0;
/// A colour whose red, green and blue differ by less than this counts as black, grey or white.
const LEAST_COLOURFULNESS: u8 = 32;
/// A fill whose red, green and blue are all at least this counts as white paper.
const PAPER_LEVEL: u8 = 252;
const BLENDING_STEPS: u8 = 50;

/// Returns the style of the empty space in a cell.
pub(super) fn background(look: Look) -> Style {
    match (look.fill, look.colour) {
        (Some(fill), wanted) if !is_paper(fill) => {
            let text = Rgb::readable_on(fill, wanted, LEAST_CONTRAST);
            Style::coloured(Colour::Exact(text), Some(Colour::Exact(fill)))
        }
        (_, Some(colour)) if is_colourful(colour) => {
            Style::coloured(Colour::Exact(with_medium_brightness(colour)), None)
        }
        _ => Style::PLAIN,
    }
}

fn is_paper(Rgb(parts): Rgb) -> bool {
    parts.iter().all(|&part| part >= PAPER_LEVEL)
}

/// Adds the look's bold, italic, underline and strike-through to a style.
pub(super) fn emphasised(mut style: Style, look: Look) -> Style {
    for (is_on, attribute) in [
        (look.is_bold, Attribute::Bold),
        (look.is_italic, Attribute::Italic),
        (look.is_underlined, Attribute::Underlined),
        (look.is_struck, Attribute::CrossedOut),
    ] {
        if is_on {
            style = style.with(attribute);
        }
    }
    style
}

fn is_colourful(Rgb([red, green, blue]): Rgb) -> bool {
    red.max(green).max(blue) - red.min(green).min(blue) >= LEAST_COLOURFULNESS
}

/// Blends a dark colour with white, or a light colour with black, only as far as needed.
fn with_medium_brightness(colour: Rgb) -> Rgb {
    let is_dark = colour.luminance() < *MEDIUM_LUMINANCE.start();
    let target = if is_dark { 255.0 } else { 0.0 };

    let mut blends = (0..=BLENDING_STEPS).map(|step| {
        let share = f32::from(step) / f32::from(BLENDING_STEPS);
        Rgb(colour
            .0
            .map(|part| (f32::from(part) * (1.0 - share) + target * share).round() as u8))
    });
    blends
        .find(|&blend| MEDIUM_LUMINANCE.contains(&blend.luminance()))
        .unwrap_or(colour)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn every_colour_is_made_readable_on_black_and_on_white(parts: [u8; 3]) {
            let colour = with_medium_brightness(Rgb(parts));

            prop_assert!(colour.contrast(Rgb::BLACK) >= LEAST_CONTRAST);
            prop_assert!(colour.contrast(Rgb::WHITE) >= LEAST_CONTRAST);
        }
    }

    #[test]
    fn black_text_on_white_paper_has_the_colours_of_the_terminal() {
        let look = Look {
            colour: Some(Rgb::BLACK),
            fill: Some(Rgb::WHITE),
            ..Look::default()
        };

        assert_eq!(background(look), Style::PLAIN);
    }
}
