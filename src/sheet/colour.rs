//! Colours, and how well a text in one colour can be read on another.

use std::fmt::{self, Display};

/// The indexed colours of ECMA-376, section 18.8.27. Higher indexes stand for the system's colours.
pub(crate) const INDEXED_COLOURS: [u32; 64] = [
    0x000000, 0xFFFFFF, 0xFF0000, 0x00FF00, 0x0000FF, 0xFFFF00, 0xFF00FF, 0x00FFFF, 0x000000,
    0xFFFFFF, 0xFF0000, 0x00FF00, 0x0000FF, 0xFFFF00, 0xFF00FF, 0x00FFFF, 0x800000, 0x008000,
    0x000080, 0x808000, 0x800080, 0x008080, 0xC0C0C0, 0x808080, 0x9999FF, 0x993366, 0xFFFFCC,
    0xCCFFFF, 0x660066, 0xFF8080, 0x0066CC, 0xCCCCFF, 0x000080, 0xFF00FF, 0xFFFF00, 0x00FFFF,
    0x800080, 0x800000, 0x008080, 0x0000FF, 0x00CCFF, 0xCCFFFF, 0xCCFFCC, 0xFFFF99, 0x99CCFF,
    0xFF99CC, 0xCC99FF, 0xFFCC99, 0x3366FF, 0x33CCCC, 0x99CC00, 0xFFCC00, 0xFF9900, 0xFF6600,
    0x666699, 0x969696, 0x003366, 0x339966, 0x003300, 0x333300, 0x993300, 0x993366, 0x333399,
    0x333333,
];
/// The first eight indexed colours only repeat the start of the palette.
const PALETTE_START: usize = 8;

/// The red, green and blue parts of a colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Rgb(pub(crate) [u8; 3]);

impl Rgb {
    pub(crate) const BLACK: Self = Self([0; 3]);
    pub(crate) const WHITE: Self = Self([255; 3]);

    /// Returns a colour of the palette that number formats use.
    pub(super) fn of_palette(position: usize) -> Self {
        Self::from(INDEXED_COLOURS[PALETTE_START + position])
    }

    /// Returns the wanted colour of a text if it has this much contrast with the background, and
    /// otherwise black or white.
    pub(crate) fn readable_on(background: Self, wanted: Option<Self>, least_contrast: f32) -> Self {
        match wanted {
            Some(colour) if colour.contrast(background) >= least_contrast => colour,
            _ if Self::BLACK.contrast(background) >= Self::WHITE.contrast(background) => {
                Self::BLACK
            }
            _ => Self::WHITE,
        }
    }

    /// This formula and the next are those of the Web Content Accessibility Guidelines.
    pub(crate) fn contrast(self, other: Self) -> f32 {
        let ratio = (self.luminance() + 0.05) / (other.luminance() + 0.05);
        ratio.max(ratio.recip())
    }

    pub(crate) fn luminance(self) -> f32 {
        let [red, green, blue] = self.0.map(|part| match f32::from(part) / 255.0 {
            dim @ ..=0.04045 => dim / 12.92,
            level => ((level + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }

    /// Reads six hexadecimal digits.
    pub(crate) fn parse(digits: &str) -> Option<Self> {
        if digits.len() != 6 || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return None;
        }
        Some(Self::from(u32::from_str_radix(digits, 16).ok()?))
    }
}

/// Converts a number that is written like `0xRRGGBB`.
impl From<u32> for Rgb {
    fn from(number: u32) -> Self {
        let [_, red, green, blue] = number.to_be_bytes();
        Self([red, green, blue])
    }
}

impl Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self([red, green, blue]) = self;
        write!(f, "{red:02X}{green:02X}{blue:02X}")
    }
}
