//! The sentences below a map.

use itertools::Itertools;

use super::{WallMap, region_letter};
use crate::base::Result;
use crate::base::phrase::{counted, grouped};
use crate::walls::Ranked;

impl WallMap {
    /// Describes the regions and the best wall, in one line each.
    pub(super) fn summary(&self) -> Result<String> {
        let size = self.walls.grid().size();
        let count = counted(self.walls.region_count(), "region");

        let regions = match self.walls.largest_regions(1)?.first() {
            None => format!("The {size} grid has no open cells."),
            Some(largest) => format!(
                "The {size} grid has {count} of open cells. The largest has {}.",
                counted(largest.score, "cell")
            ),
        };
        let best_wall = match self.best {
            None => "There are no walls.".to_owned(),
            Some(Ranked { cell, score }) => format!(
                "Breaking the wall at row {}, column {} would connect {}.",
                cell.row,
                cell.column,
                counted(score, "cell")
            ),
        };
        Ok(format!("{regions}\n{best_wall}"))
    }

    /// Lists the letters and the sizes of the highlighted regions.
    pub(super) fn region_legend(&self) -> String {
        let lettered = &self.highlight.regions;
        if lettered.is_empty() {
            return "The grid has no open cells.".to_owned();
        }

        let mut sizes = lettered.iter().enumerate().map(|(position, &region)| {
            format!(
                "{}={}",
                region_letter(position),
                grouped(self.walls.size(region))
            )
        });
        let mut legend = format!("The regions' sizes in cells: {}", sizes.join(", "));

        let others = self.walls.region_count() - lettered.len();
        if others > 0 {
            legend += &format!(
                "\nDots mark {}; --plain lists them all.",
                counted(others, "further region")
            );
        }
        legend
    }
}
