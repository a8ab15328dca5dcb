//! Reads the list of a workbook's sheets.

use foldhash::HashMap;

use super::strings;
use crate::formats::package::Relationship;
use crate::formats::xml::Element;

pub(crate) struct SheetEntry {
    pub(crate) name: String,
    /// This is `None` for a chart, and for any other sheet that has no cells.
    pub(crate) part: Option<String>,
    pub(crate) is_hidden: bool,
}

pub(super) fn sheet_entries(workbook: &Element, links: &[Relationship]) -> Vec<SheetEntry> {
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
