//! Reads the workbook's own part, and the styles and texts that all its sheets share.

use super::colours::Colours;
use super::sheet_list::{SheetEntry, sheet_entries};
use super::strings::{self, SharedText};
use super::{definitions, styles};
use crate::base::{Result, bail};
use crate::formats::draft::styles::{FormatList, Styles};
use crate::formats::package::{Package, Relationship};
use crate::formats::xml::Element;
use crate::formula::Definitions;
use crate::numbers::number_format::Epoch;
use crate::sheet::Look;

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

        let mut definitions = definitions::read(workbook, &sheets, package)?;
        definitions.links = super::links::read(workbook, &links, package)?.into();
        Ok(Self {
            part: part.to_owned(),
            epoch: epoch(workbook),
            definitions,
            links,
            sheets,
        })
    }

    pub(crate) fn styles_part(&self, package: &Package) -> Option<String> {
        package.find(&self.links, "styles", "xl/styles.xml")
    }

    pub(crate) fn strings_part(&self, package: &Package) -> Option<String> {
        package.find(&self.links, "sharedStrings", "xl/sharedStrings.xml")
    }

    /// Returns the number formats and the looks of the workbook's cell styles.
    pub(crate) fn read_styles(&self, package: &Package) -> Result<(FormatList, Vec<Look>)> {
        let Some(part) = self.styles_part(package) else {
            return Ok(Default::default());
        };

        // A damaged theme is no reason to refuse the workbook. Its colours are then the default
        // ones.
        let mut colours = Colours::default();
        if let Some(theme) = package.find(&self.links, "theme", "xl/theme/theme1.xml") {
            let _ = package.read(&theme, |root| colours.read_theme(root));
        }

        package.read(&part, |root| {
            colours.read_indexed(root);
            (styles::formats(root), styles::looks(root, &colours))
        })
    }

    pub(crate) fn read_shared(&self, package: &Package) -> Result<Shared> {
        let (formats, looks) = self.read_styles(package)?;
        let strings = match self.strings_part(package) {
            Some(part) => strings::read_shared(package, &part)?,
            None => Vec::new(),
        };

        Ok(Shared {
            styles: Styles::indexed(&formats, &looks, self.epoch),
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
