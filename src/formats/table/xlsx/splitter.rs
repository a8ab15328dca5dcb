//! Tells a sheet's rows from the rest of its part.

use crate::base::Result;
use crate::formats::table::xml::{self, Scanner, Xml};

const ROWS: &str = "sheetData";

/// Parts the stretches of a sheet into its rows, of which there may be gigabytes, and its frame.
#[derive(Default)]
pub(crate) struct SheetSplitter {
    place: Place,
    /// The whole part, but for its rows.
    pub(crate) frame: String,
}

#[derive(Default, PartialEq, Eq)]
enum Place {
    #[default]
    Before,
    Among,
    After,
}

impl SheetSplitter {
    /// Whether the frame has all that comes before the rows.
    pub(crate) fn has_head(&self) -> bool {
        self.place != Place::Before
    }

    /// The rows in the next stretch.
    pub(crate) fn rows_in<'a>(&mut self, mut stretch: &'a str) -> Result<&'a str> {
        if self.place == Place::Before {
            let (before, rest) = stretch.split_at(self.find_start(stretch)?);
            self.frame += before;
            stretch = rest;
        }

        let mut end = 0;
        if self.place == Place::Among {
            end = stretch.len();
            if let Some(closing) = xml::last_closing_tag(stretch, ROWS) {
                end = closing.start;
                self.place = Place::After;
            }
        }

        self.frame += &stretch[end..];
        Ok(&stretch[..end])
    }

    fn find_start(&mut self, stretch: &str) -> Result<usize> {
        let mut scanner = Scanner::new(stretch);

        while let Some(xml) = scanner.next()? {
            if let Xml::Open(ROWS, _) = xml {
                let is_empty = stretch[..scanner.position()].ends_with("/>");
                self.place = if is_empty { Place::After } else { Place::Among };
                break;
            }
        }
        Ok(scanner.position())
    }
}
