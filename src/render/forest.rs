//! Draws merged groups as the trees of the union-find structure.

use std::collections::HashMap;

use itertools::Itertools;

use super::{Style, StyledLine};
use crate::base::phrase::{excerpt, grouped};
use crate::base::{Cell, Naming, Result, interrupt, text};
use crate::sheet::Sheet;

/// A drawing with one line for each cell.
pub(crate) struct Forest {
    pub(crate) lines: Vec<StyledLine>,
    /// The number of cells for which there was no room.
    pub(crate) left_out: usize,
}

/// Maps each member of a group to its children, which are in reading order.
type Children = HashMap<Cell, Vec<Cell>>;

struct Painter<'a> {
    sheet: &'a Sheet,
    naming: Naming,
    lines: Vec<StyledLine>,
}

impl Forest {
    /// Draws the groups of these cells in order, in at most `room` lines.
    pub(crate) fn new(
        sheet: &Sheet,
        members: impl Iterator<Item = Cell>,
        naming: Naming,
        room: usize,
    ) -> Result<Self> {
        let mut painter = Painter {
            sheet,
            naming,
            lines: Vec::new(),
        };

        let mut cell_count = 0;
        for first in members.map(|cell| sheet.first(cell)).unique() {
            interrupt::check()?;
            cell_count += sheet.group_size(first);

            if painter.lines.len() < room {
                painter.draw_tree(first);
            }
        }

        let mut lines = painter.lines;
        lines.truncate(room);
        Ok(Self {
            left_out: cell_count - lines.len(),
            lines,
        })
    }
}

impl Painter<'_> {
    fn draw_tree(&mut self, member: Cell) {
        let sheet = self.sheet;
        let cells = sheet.group(member).cells.into_iter();
        let (roots, others): (Vec<Cell>, Vec<Cell>) =
            cells.partition(|&cell| sheet.parent(cell) == cell);
        let children = others
            .into_iter()
            .into_group_map_by(|&cell| sheet.parent(cell));

        let value = match sheet.text(member) {
            Some(value) => excerpt(&value),
            None => "no value".to_owned(),
        };
        let about = format!(
            "  root, size {}, {}",
            grouped(sheet.group_size(member)),
            text::one_line(&value)
        );

        let root = StyledLine::styled(self.naming.cell(roots[0]), Style::BOLD);
        self.lines.push(root.and(about, Style::PLAIN));
        self.draw_children(roots[0], &children, "");
    }

    /// Groups are joined by size, so the depth of this recursion is at most the logarithm of the
    /// group's size.
    fn draw_children(&mut self, parent: Cell, children: &Children, indent: &str) {
        let Some(own) = children.get(&parent) else {
            return;
        };

        for (index, &child) in own.iter().enumerate() {
            let is_last = index + 1 == own.len();
            let (branch, trunk) = if is_last {
                ("└─ ", "   ")
            } else {
                ("├─ ", "│  ")
            };

            let mut line = format!("{indent}{branch}{}", self.naming.cell(child));
            if children.contains_key(&child) {
                line += &format!("  size {}", grouped(self.sheet.subtree_size(child)));
            }
            self.lines.push(StyledLine::plain(line));
            self.draw_children(child, children, &format!("{indent}{trunk}"));
        }
    }
}
