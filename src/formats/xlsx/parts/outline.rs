//! Reads the workbook's own part, and the styles and texts that all its sheets share.

use super::definitions;
use super::sheet_list::{SheetEntry, sheet_entries};
use super::strings::{self, SharedText};
use crate::base::{Result, bail};
use crate::formats::draft::styles::{FormatList, Styles};
use crate::formats::package::{Package, Relationship};
use crate::formats::xml::Element;
use crate::formula::Definitions;
use crate::numbers::number_format::Epoch;

pub(crate) struct Outline {
    /// The name of the workbook's own part.
    pub(crate) part: String,
    pub(crate) links: Vec<Relationship>,
    pub(crate) sheets: Vec<SheetEntry>,
    pub(crate) epoch: Epoch,
    pub(crate) definitions: Definitions,
}

/// Holds the styles and the texts that the cells of all sheets refer to by number.
pub(crate) struct Shared {
    pub(crate) formats: FormatList,
    pub(crate) styles: Styles,
    pub(crate) strings: Vec<SharedText>,
}

impl Outline {
    pub(crate) fn read(package: &Package) -> Result<Self> {
        let root_links = package.relationships("")?;
        let Some(part) = package.find(&root_links, "officeDocument", "xl/workbook.xml") else {
            bail!("this is a zip archive, but not a workbook");
        };

        package.read(&part, |workbook| Self::of(workbook, &part, package))?
    }

    fn of(workbook: &Element, part: &str, package: &Package) -> Result<Self> {
        if workbook.name() != "workbook" {
            bail!("this is an Office {}, not a workbook", workbook.name());
        }

        let links = package.relationships(part)?;
        let sheets = sheet_entries(workbook, &links);
        Ok(Self {
            part: part.to_owned(),
            epoch: epoch(workbook),
            definitions: definitions::read(workbook, &sheets, package)?,
            links,
            sheets,
        })
    }

    pub(crate) fn styles_part(&self, package: &Package) -> Option<String> {
        package.find(&self.links, "styles", "xl/styles.xml")
    }

    pub(crate) fn read_shared(&self, package: &Package) -> Result<Shared> {
        let formats = match self.styles_part(package) {
            Some(part) => package.read(&part, formats)?,
            None => FormatList::default(),
        };
        let strings = match package.find(&self.links, "sharedStrings", "xl/sharedStrings.xml") {
            Some(part) => strings::read_shared(package, &part)?,
            None => Vec::new(),
        };

        Ok(Shared {
            styles: Styles::indexed(&formats, self.epoch),
            formats,
            strings,
        })
    }
}

fn epoch(workbook: &Element) -> Epoch {
    match workbook.child("workbookPr") {
        Some(properties) if properties.is_true("date1904") => Epoch::From1904,
        _ => Epoch::From1900,
    }
}

fn formats(styles: &Element) -> FormatList {
    let mut formats = FormatList::default();

    for format in styles.listed("numFmts", "numFmt") {
        if let Some(id) = format.number("numFmtId") {
            formats.codes.insert(id, format.text("formatCode"));
        }
    }
    for style in styles.listed("cellXfs", "xf") {
        formats.of_style.push(style.number("numFmtId").unwrap_or(0));
    }
    formats
}
