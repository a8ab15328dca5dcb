//! Draws pictures as SVG.

mod canvas;
mod geometry;
mod graph;
mod graph_layout;

pub(super) use canvas::{Anchor, Canvas, Font, INK, palette_colour};
pub(super) use geometry::{Point, Rectangle};
pub(crate) use graph::graph_to_svg;
