//! Turns sheets, maps and lists into styled lines. Nothing in this module prints.

mod diff_list;
mod forest;
mod hit_map;
pub(crate) mod list;
mod picture;
mod route_matrix;
mod styled;
mod svg;
mod wall_map;

pub(crate) use diff_list::diff_list;
pub(crate) use forest::Forest;
pub(crate) use hit_map::HitMap;
pub(crate) use picture::{Focus, Picture, Rules, ViewLayout};
pub(crate) use route_matrix::{Pair, RouteMatrix};
pub(crate) use styled::{Colour, Painting, Style, StyledLine};
pub(crate) use svg::graph_to_svg;
pub(crate) use wall_map::{Highlight, WallMap, region_letter};

use crate::base::text;

/// The room that a drawing has on a terminal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Screen {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) colour: bool,
}

impl Screen {
    /// Returns the same screen with some lines set aside.
    pub(crate) fn less(self, lines: usize) -> Self {
        Self {
            height: self.height.saturating_sub(lines),
            ..self
        }
    }

    pub(crate) fn wrapped(self, prose: &str, style: Style) -> Vec<StyledLine> {
        let prose = text::printable(prose);
        let lines = text::wrap(&prose, self.width).into_iter();
        lines.map(|line| StyledLine::styled(line, style)).collect()
    }
}
