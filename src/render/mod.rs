//! Turns sheets, maps and lists into styled lines. Nothing here prints.

pub(crate) mod list;
pub(crate) mod picture;
pub(crate) mod route_matrix;
mod styled;
pub(crate) mod wall_map;

pub(crate) use crate::base::text;
pub(crate) use styled::{Line, Style};

/// The room that a drawing has on a terminal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Screen {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) colour: bool,
}

impl Screen {
    /// The same screen with some lines set aside.
    pub(crate) fn less(self, lines: usize) -> Self {
        Self {
            height: self.height.saturating_sub(lines),
            ..self
        }
    }

    pub(crate) fn wrapped(self, prose: &str, style: Style) -> Vec<Line> {
        text::wrap(&text::printable(prose), self.width)
            .into_iter()
            .map(|line| Line::of(line, style))
            .collect()
    }
}
