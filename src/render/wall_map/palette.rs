//! Picks the map's colours. Regions get cool colours, and a wall gets a warmer colour the more
//! cells it would open up.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use crate::base::phrase::grouped;
use crate::base::{Range, Result};
use crate::render::{Style, StyledLine};
use crate::walls::{Region, Walls};

const REGION_COLOURS: [u8; 9] = [153, 157, 183, 123, 111, 114, 195, 147, 79];
const DOT_COLOUR: u8 = 236;
/// There is one colour for each quarter of the highest count.
const HEAT: [Paint; 4] = [
    Paint::new(255, 238),
    Paint::new(255, 94),
    Paint::new(16, 166),
    Paint::new(255, 160),
];
pub(super) const PLAIN_WALL: Paint = Paint::new(244, 238);
pub(super) const BEST: Paint = Paint::new(16, 201);
pub(super) const HIGHLIGHTED: Paint = Paint::new(16, 226);
pub(super) const HIGHLIGHTED_WALL: Paint = Paint::new(231, 21);

/// Holds a cell's colour, and a text colour that can be read on it.
#[derive(Clone, Copy)]
pub(super) struct Paint {
    pub(super) text: u8,
    pub(super) background: u8,
}

impl Paint {
    const fn new(text: u8, background: u8) -> Self {
        Self { text, background }
    }

    pub(super) fn style(self) -> Style {
        Style::colours(self.text, self.background)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Heat {
    pub(super) best_count: u32,
}

impl Heat {
    pub(super) fn paint(self, count: u32) -> Paint {
        let quarter = (4 * count).div_ceil(self.best_count);
        HEAT[quarter as usize - 1]
    }

    /// Returns each colour that is in use, with the highest count that gets that colour.
    pub(super) fn samples(self) -> impl Iterator<Item = (u32, Paint)> {
        let bounds = (1..=4).map(move |quarter| self.best_count * quarter / 4);
        let distinct = bounds.dedup().filter(|&bound| bound > 0);
        distinct.map(move |bound| (bound, self.paint(bound)))
    }

    pub(super) fn legend(self, heading: &str) -> StyledLine {
        let mut line = StyledLine::styled(heading, Style::DIM);

        for (bound, paint) in self.samples() {
            line.push(" ", Style::PLAIN);
            line.push(&format!(" {} ", grouped(bound)), paint.style());
        }
        line.push(" and the ", Style::DIM);
        line.push(&format!(" {} ", super::LEGEND_OF_BEST), BEST.style());

        line.push("  Open regions ", Style::DIM);
        for colour in &REGION_COLOURS[..4] {
            line.push(" ", Style::colours(*colour, *colour));
        }
        line
    }
}

/// Gives colours to the regions in sight, so that the regions which touch one wall differ.
pub(super) struct RegionColours {
    chosen: HashMap<Region, u8>,
}

impl RegionColours {
    pub(super) fn new(walls: &Walls, area: Range, in_sight: HashSet<Region>) -> Result<Self> {
        let mut rivals: HashMap<Region, HashSet<Region>> = HashMap::default();
        walls.for_each_wall(area, |_, sides| {
            let regions = sides.distinct().filter(|region| in_sight.contains(region));
            for [a, b] in regions.array_combinations() {
                rivals.entry(a).or_default().insert(b);
                rivals.entry(b).or_default().insert(a);
            }
        })?;

        // Large regions choose first, so that they keep their colours while the map scrolls.
        let in_turn = in_sight
            .into_iter()
            .sorted_by_key(|&region| (Reverse(walls.size(region)), region));

        let mut chosen = HashMap::default();
        for region in in_turn {
            let rivals = rivals.get(&region).into_iter().flatten();
            let taken: Vec<u8> = rivals
                .filter_map(|rival| chosen.get(rival))
                .copied()
                .collect();
            chosen.insert(region, free_colour(region, &taken));
        }
        Ok(Self { chosen })
    }

    /// The region must be in sight.
    pub(super) fn paint(&self, region: Region) -> Paint {
        Paint::new(DOT_COLOUR, self.chosen[&region])
    }
}

/// Returns the region's own colour, or else the next colour that is not taken.
fn free_colour(region: Region, taken: &[u8]) -> u8 {
    let mut colours = REGION_COLOURS;
    colours.rotate_left(region as usize % REGION_COLOURS.len());

    let free = colours.into_iter().find(|colour| !taken.contains(colour));
    free.unwrap_or(colours[0])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::walls::{Grid, Notation};

    #[test]
    fn regions_that_touch_one_wall_differ() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut grid = Grid::new(54, Notation::Digits).unwrap();
        for _ in 0..40 {
            let row: Vec<u8> = (0..54).map(|_| random.u8(0..2)).collect();
            grid.push_row(&row, 0).unwrap();
        }

        let whole = grid.range();
        let walls = Walls::new(grid.into()).unwrap();
        let all = (0..walls.region_count() as Region).collect();
        let colours = RegionColours::new(&walls, whole, all).unwrap();

        let check = |cell, sides: crate::walls::Sides| {
            let mut touching = sides
                .distinct()
                .map(|region| colours.paint(region).background);
            assert!(touching.all_unique(), "{cell}");
        };
        walls.for_each_wall(whole, check).unwrap();
    }
}
