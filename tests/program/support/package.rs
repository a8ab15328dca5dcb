//! Workbooks with any parts, for the tests of saving and of formulas.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::files::{RELATIONSHIPS, relationships, zip};
use super::repairs::assert_needs_no_repair;
use super::second_reader::assert_calamine_agrees;
use super::{Folder, Outcome};

/// Style 1 is `#,##0`, 2 is a date, 3 is for text, and 4 is bold.
const STYLES: &str = r#"<styleSheet><cellXfs count="5"><xf numFmtId="0"/><xf numFmtId="3"/><xf numFmtId="14"/><xf numFmtId="49"/><xf numFmtId="0" fontId="1"/></cellXfs></styleSheet>"#;

/// Holds the text of each part by its name.
pub(crate) type Parts = BTreeMap<String, String>;

/// A workbook that has the sheets Data and Other, in `xl/data.xml` and `xl/other.xml`.
#[derive(Clone)]
pub(crate) struct Package {
    pub(crate) parts: Parts,
}

impl Package {
    /// `data` is the whole content of the first sheet's root element.
    pub(crate) fn new(data: &str) -> Self {
        let workbook = format!(
            r#"<workbook xmlns="main" xmlns:r="{RELATIONSHIPS}"><sheets><sheet name="Data" sheetId="1" r:id="data"/><sheet name="Other" sheetId="2" r:id="other"/></sheets></workbook>"#
        );
        let types = r#"<Types><Override PartName="/xl/workbook.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/></Types>"#;
        let links = relationships(&[("officeDocument", "xl/workbook.xml")]);

        let parts = [
            ("_rels/.rels", links.as_str()),
            ("[Content_Types].xml", types),
            ("xl/workbook.xml", &workbook),
        ];
        let package = Self {
            parts: parts
                .map(|(name, xml)| (name.to_owned(), xml.to_owned()))
                .into(),
        };
        package
            .linking(
                "workbook",
                "worksheet",
                "data",
                &format!("<worksheet>{data}</worksheet>"),
            )
            .linking(
                "workbook",
                "worksheet",
                "other",
                "<worksheet><sheetData></sheetData></worksheet>",
            )
            .linking("workbook", "styles", "styles", STYLES)
    }

    /// Makes a workbook whose first sheet has only these rows.
    pub(crate) fn of_rows(rows: &str) -> Self {
        Self::new(&format!("<sheetData>{rows}</sheetData>"))
    }

    /// Adds `xl/NAME.xml`, to which `xl/OWNER.xml` links with the id NAME.
    pub(crate) fn linking(mut self, owner: &str, kind: &str, name: &str, xml: &str) -> Self {
        let listing = format!("xl/_rels/{owner}.xml.rels");
        let empty = "<Relationships></Relationships>".to_owned();
        self.parts.entry(listing.clone()).or_insert(empty);
        self.parts.insert(format!("xl/{name}.xml"), xml.to_owned());

        let link = format!(
            r#"<Relationship Id="{name}" Type="{RELATIONSHIPS}/{kind}" Target="{name}.xml"/>"#
        );
        if kind == "vmlDrawing" {
            let drawing = format!(r#"<legacyDrawing r:id="{name}"/>"#);
            self = self.inserting(&format!("xl/{owner}.xml"), "</worksheet>", &drawing);
        }
        self.inserting(&listing, "</Relationships>", &link)
    }

    /// Puts XML into a part, before a text that the part has.
    pub(crate) fn inserting(mut self, part: &str, before: &str, xml: &str) -> Self {
        let text = self.parts.get_mut(part).unwrap();
        text.insert_str(text.find(before).unwrap(), xml);
        self
    }

    pub(crate) fn with_other_rows(self, rows: &str) -> Self {
        self.inserting("xl/other.xml", "</sheetData>", rows)
    }

    pub(crate) fn with_names(self, names: &str) -> Self {
        self.inserting(
            "xl/workbook.xml",
            "</workbook>",
            &format!("<definedNames>{names}</definedNames>"),
        )
    }

    /// Returns a folder that has the workbook as `b.xlsx`.
    pub(crate) fn folder(&self) -> Folder {
        let parts: Vec<(&str, &String)> = self
            .parts
            .iter()
            .map(|(name, xml)| (name.as_str(), xml))
            .collect();
        Folder::with("b.xlsx", zip(&parts))
    }

    pub(crate) fn run(&self, lines: &str) -> Outcome {
        self.folder().call(&["b.xlsx", "-c", lines])
    }

    /// Returns the workbook's parts after these lines and `:save`.
    #[track_caller]
    pub(crate) fn saved(&self, lines: &str) -> Parts {
        let folder = self.folder();
        folder.call(&["b.xlsx", "-c", lines, "-c", ":save"]).ok();
        parts_of(&folder, "b.xlsx")
    }
}

/// Returns the parts of a saved workbook, after checking that other programs can read it.
pub(crate) fn parts_of(folder: &Folder, file: &str) -> Parts {
    let bytes = fs::read(folder.path(file)).unwrap();
    let mut archive = ZipArchive::new(Cursor::new(bytes)).unwrap();

    let mut parts = Parts::new();
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).unwrap();
        let mut bytes = Vec::new();
        part.read_to_end(&mut bytes).unwrap();

        let name = part.name().unwrap().into_owned();
        parts.insert(name, String::from_utf8_lossy(&bytes).into_owned());
    }

    assert_needs_no_repair(&parts);
    assert_calamine_agrees(&folder.path(file));
    parts
}
