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

/// What one stretch has for the reader of the rows.
pub(crate) struct Piece {
    /// All that comes before the rows, if they start in this stretch.
    pub(crate) head: Option<String>,
    pub(crate) rows: String,
}

#[derive(Default, PartialEq, Eq)]
enum Place {
    #[default]
    Before,
    Among,
    After,
}

impl SheetSplitter {
    /// Takes the next stretch.
    pub(crate) fn split(&mut self, mut stretch: String) -> Result<Piece> {
        let mut head = None;
        if self.place == Place::Before {
            let start = self.find_start(&stretch)?;
            self.frame += stretch.drain(..start).as_str();

            if self.place != Place::Before {
                head = Some(self.frame.clone());
            }
        }

        let mut end = 0;
        if self.place == Place::Among {
            end = stretch.len();
            if let Some(closing) = xml::last_closing_tag(&stretch, ROWS) {
                end = closing.start;
                self.place = Place::After;
            }
        }

        self.frame += stretch.drain(end..).as_str();
        Ok(Piece {
            head,
            rows: stretch,
        })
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
