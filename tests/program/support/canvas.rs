//! A picture read back as characters at their places on a screen.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthChar;

/// One of the four ways in which a box character can reach out.
struct Arm {
    characters: &'static str,
    down: i32,
    right: i32,
}

/// The arms are in clockwise order, so opposite arms are two apart.
const ARMS: [Arm; 4] = [
    Arm {
        characters: "╵└│├┘┴┤┼",
        down: -1,
        right: 0,
    },
    Arm {
        characters: "╶└┌├─┴┬┼",
        down: 0,
        right: 1,
    },
    Arm {
        characters: "╷│┌├┐┤┬┼",
        down: 1,
        right: 0,
    },
    Arm {
        characters: "╴┘─┴┐┤┬┼",
        down: 0,
        right: -1,
    },
];

pub(crate) struct Canvas {
    /// Holds each character by its line and its column on the screen.
    characters: BTreeMap<(i32, i32), char>,
}

impl Canvas {
    pub(crate) fn of(picture: &str) -> Self {
        let mut characters = BTreeMap::new();

        for (y, line) in (0..).zip(picture.lines()) {
            let mut x = 0;
            for character in line.chars() {
                characters.insert((y, x), character);
                x += character.width().unwrap() as i32;
            }
        }
        Self { characters }
    }

    pub(crate) fn at(&self, y: i32, x: i32) -> char {
        self.characters.get(&(y, x)).copied().unwrap_or(' ')
    }

    /// Returns whether every arm of a box character meets another.
    pub(crate) fn is_closed(&self) -> bool {
        for (&(y, x), &character) in &self.characters {
            for (side, arm) in ARMS.iter().enumerate() {
                let opposite = &ARMS[(side + 2) % 4];
                let neighbour = self.at(y + arm.down, x + arm.right);

                if arm.characters.contains(character) && !opposite.characters.contains(neighbour) {
                    return false;
                }
            }
        }
        true
    }
}
