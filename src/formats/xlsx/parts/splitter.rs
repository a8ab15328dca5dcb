//! Separates a sheet's rows from the rest of its part.

use crate::base::Result;
use crate::formats::xml::{self, Scanner, Xml};

const ROWS: &str = "sheetData";

/// Splits the chunks of a sheet into the rows and the frame. The rows may be gigabytes, and the
/// frame is small.
#[derive(Default)]
pub(crate) struct SheetSplitter {
    place: Place,
    /// The frame is the whole part without its rows.
    pub(crate) frame: String,
}

/// Holds what one chunk has for the reader of the rows.
pub(crate) struct Piece {
    /// Holds everything before the rows, if the rows start in this chunk.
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
    /// Takes the next chunk.
    pub(crate) fn split(&mut self, mut chunk: String) -> Result<Piece> {
        let mut head = None;
        if self.place == Place::Before {
            let start = self.find_start(&chunk)?;
            self.frame += chunk.drain(..start).as_str();

            if self.place != Place::Before {
                head = Some(self.frame.clone());
            }
        }

        let mut end = 0;
        if self.place == Place::Among {
            end = chunk.len();
            if let Some(closing) = xml::last_closing_tag(&chunk, ROWS) {
                end = closing.start;
                self.place = Place::After;
            }
        }

        self.frame += chunk.drain(end..).as_str();
        Ok(Piece { head, rows: chunk })
    }

    fn find_start(&mut self, chunk: &str) -> Result<usize> {
        let mut scanner = Scanner::new(chunk);

        while let Some(xml) = scanner.next()? {
            if let Xml::Open(ROWS, _) = xml {
                let is_empty = chunk[..scanner.position()].ends_with("/>");
                self.place = if is_empty { Place::After } else { Place::Among };
                break;
            }
        }
        Ok(scanner.position())
    }
}
