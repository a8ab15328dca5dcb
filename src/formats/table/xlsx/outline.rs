//! What a workbook's own part says, and the styles and strings that all its sheets share.

use foldhash::HashMap;

use super::strings;
use crate::base::number_format::Epoch;
use crate::base::{Result, bail};
use crate::formats::table::GROUP_NAME_PREFIX;
use crate::formats::table::excel::{FormatList, Styles};
use crate::formats::table::package::{Package, Relationship};
use crate::formats::table::xml::Element;
use crate::sheet::Text;

pub(crate) struct Outline {
    pub(crate) sheets: Vec<SheetEntry>,
    pub(crate) styles: Styles,
    pub(crate) strings: Vec<Text>,
    /// The formula of each defined name that records a group.
    pub(crate) shapes: Vec<String>,
}

pub(crate) struct SheetEntry {
    pub(crate) name: String,
    /// `None` for a chart, or anything else that has no cells.
    pub(crate) part: Option<String>,
    pub(crate) is_hidden: bool,
}

impl Outline {
    pub(crate) fn read(package: &Package) -> Result<Self> {
        let root_links = package.relationships("")?;
        let Some(part) = package.find(&root_links, "officeDocument", "xl/workbook.xml") else {
            bail!("this is a zip archive, but not a workbook");
        };
        let links = package.relationships(&part)?;

        package.read(&part, |workbook| Self::of(workbook, &links, package))?
    }

    fn of(workbook: &Element, links: &[Relationship], package: &Package) -> Result<Self> {
        if workbook.name() != "workbook" {
            bail!("this is an Office {}, not a workbook", workbook.name());
        }

        let formats = match package.find(links, "styles", "xl/styles.xml") {
            Some(part) => package.read(&part, formats)?,
            None => FormatList::default(),
        };
        let strings = match package.find(links, "sharedStrings", "xl/sharedStrings.xml") {
            Some(part) => strings::read_shared(package, &part)?,
            None => Vec::new(),
        };
        let shapes = workbook
            .listed("definedNames", "definedName")
            .filter(|name| name.text("name").starts_with(GROUP_NAME_PREFIX))
            .map(|name| name.content.to_string());

        Ok(Self {
            sheets: sheet_entries(workbook, links),
            styles: Styles::new(&formats, epoch(workbook)),
            strings,
            shapes: shapes.collect(),
        })
    }
}

fn sheet_entries(workbook: &Element, links: &[Relationship]) -> Vec<SheetEntry> {
    let worksheets = links.iter().filter(|link| link.kind == "worksheet");
    let part_by_id: HashMap<&str, &String> = worksheets
        .map(|link| (link.id.as_str(), &link.part))
        .collect();

    let entries = workbook.listed("sheets", "sheet").map(|sheet| SheetEntry {
        name: strings::unescape(&sheet.text("name")).into_owned(),
        part: part_by_id.get(sheet.text("id").as_str()).copied().cloned(),
        is_hidden: matches!(sheet.text("state").as_str(), "hidden" | "veryHidden"),
    });
    entries.collect()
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
