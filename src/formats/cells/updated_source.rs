//! Saves the sheets into their source, for a `.cells` file that holds nothing that was deleted.
//!
//! Saving only appends styles, and leaves every shared text in its place. So the sheets' styles and
//! markup fit the updated source as well as they fit the old one.

use foldhash::HashMap;

use crate::base::{Result, Size};
use crate::book::Book;
use crate::formats::package::Package;
use crate::formats::xlsx;
use crate::sheet::Sheet;

pub(super) struct UpdatedSource {
    pub(super) bytes: Vec<u8>,
    /// Holds the comments, links and rules as they were saved, by their sheet's name. The XML that
    /// the sheets have kept may still name something that was deleted.
    pub(super) annotations: HashMap<String, Sheet>,
}

impl UpdatedSource {
    /// Returns `None` if the book has no source.
    pub(super) fn of(book: &Book) -> Result<Option<Self>> {
        let Some(source) = &book.source else {
            return Ok(None);
        };
        let bytes = xlsx::updated_source(book, source)?;
        let package = Package::open(&bytes)?;

        let mut annotations = HashMap::default();
        for entry in xlsx::Outline::read(&package)?.sheets {
            if let Some(part) = &entry.part {
                let mut sheet = Sheet::new(Size::ONE_CELL);
                xlsx::read_annotations(&package, part, &mut sheet)?;
                annotations.insert(entry.name, sheet);
            }
        }
        Ok(Some(Self { bytes, annotations }))
    }
}
