//! The comments, links and drop-down lists of a workbook's sheets.
//!
//! cellsh shows these but cannot edit them. They are kept as the source has them, and their present
//! places follow from the source's list of moves, exactly as they do when the workbook is saved.

use foldhash::HashMap;

use crate::base::{Cell, Offset, Range};
use crate::formula::{MoveList, Rule, translate};
use crate::sheet::Text;

/// The annotations of one sheet.
#[derive(Default)]
pub(crate) struct Annotations {
    comments: HashMap<Cell, Text>,
    /// Nearly every link belongs to one cell. The others are in `wide_links`.
    links: HashMap<Cell, Link>,
    wide_links: Vec<(Range, Link)>,
    /// The one formula of each rule gives the choices.
    lists: Vec<Rule>,
}

#[derive(Clone)]
pub(crate) enum Link {
    /// The address of a page, a file or a mailbox.
    Outside(Text),
    /// A place in this workbook, such as `Sheet2!A1`.
    Inside(Text),
}

impl Link {
    pub(crate) fn target(&self) -> &str {
        match self {
            Self::Outside(target) | Self::Inside(target) => target,
        }
    }
}

impl Annotations {
    pub(crate) fn add_comment(&mut self, cell: Cell, text: Text) {
        self.comments.insert(cell, text);
    }

    pub(crate) fn add_link(&mut self, cells: Range, link: Link) {
        if cells.first == cells.last {
            self.links.insert(cells.first, link);
        } else {
            self.wide_links.push((cells, link));
        }
    }

    pub(crate) fn add_list(&mut self, rule: Rule) {
        self.lists.push(rule);
    }

    pub(crate) fn comment(&self, cell: Cell) -> Option<&Text> {
        self.comments.get(&cell)
    }

    pub(crate) fn link(&self, cell: Cell) -> Option<&Link> {
        self.links.get(&cell).or_else(|| {
            let (_, link) = self
                .wide_links
                .iter()
                .find(|(cells, _)| cells.contains(cell))?;
            Some(link)
        })
    }

    /// Returns whether any cell of a range has a comment, a link or a drop-down list.
    pub(crate) fn are_in(&self, range: Range) -> bool {
        let cells = self
            .comments
            .keys()
            .chain(self.links.keys())
            .map(|&cell| Range::from(cell));
        let wide_links = self.wide_links.iter().map(|&(cells, _)| cells);
        let lists = self
            .lists
            .iter()
            .flat_map(|rule| rule.areas.iter().copied());

        cells
            .chain(wide_links)
            .chain(lists)
            .any(|cells| cells.overlap(range).is_some())
    }

    pub(crate) fn has_lists(&self) -> bool {
        !self.lists.is_empty()
    }

    /// Returns the formula that gives a cell's choices, with its references adjusted for that cell.
    pub(super) fn list_formula(&self, cell: Cell) -> Option<String> {
        let has_cell = |rule: &&Rule| rule.areas.iter().any(|area| area.contains(cell));
        let rule = self.lists.iter().find(has_cell)?;

        Some(translate(
            rule.formulas.first()?,
            Offset::between(rule.areas[0].first, cell),
        ))
    }

    /// Returns the annotations as they are after some moves.
    pub(super) fn after(&self, moves: MoveList) -> Self {
        let mut moved = Self::default();

        for (&cell, text) in &self.comments {
            for place in moves.attached(cell.into()) {
                moved.add_comment(place.first, text.clone());
            }
        }

        let single_links = self.links.iter().map(|(&cell, link)| (cell.into(), link));
        let wide_links = self.wide_links.iter().map(|(cells, link)| (*cells, link));
        for (cells, link) in single_links.chain(wide_links) {
            let link = match link {
                Link::Inside(place) => Link::Inside(moves.formula(place).into()),
                Link::Outside(_) => link.clone(),
            };
            for place in moves.attached(cells) {
                moved.add_link(place, link.clone());
            }
        }

        moved.lists = self
            .lists
            .iter()
            .flat_map(|rule| moves.rules(rule))
            .collect();
        moved
    }
}
