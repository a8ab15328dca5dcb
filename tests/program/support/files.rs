//! Small input files, built in memory.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub(crate) const RELATIONSHIPS: &str =
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// Returns the same text as Windows, old Macs and Unicode exports save it.
pub(crate) fn as_people_save(text: &str) -> [Vec<u8>; 6] {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");

    [
        text.into(),
        text.trim_end_matches('\n').into(),
        text.replace('\n', "\r").into(),
        format!("{windows}\r\n").into(),
        utf16(&marked),
        marked.into(),
    ]
}

pub(crate) fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Returns the text as Korean Windows saves it.
pub(crate) fn cp949(text: &str) -> Vec<u8> {
    let (bytes, _, _) = encoding_rs::EUC_KR.encode(text);
    bytes.into()
}

pub(crate) fn zip(parts: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));

    for (name, content) in parts {
        archive
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Returns a `.rels` part. Each link has a kind, which is also its id, and a target.
pub(crate) fn relationships(links: &[(&str, &str)]) -> String {
    let mut xml = String::new();
    for (kind, target) in links {
        xml +=
            &format!("<Relationship Id='{kind}' Type='{RELATIONSHIPS}/{kind}' Target='{target}'/>");
    }
    format!("<Relationships>{xml}</Relationships>")
}

/// The workbook has a chart sheet, and then the sheet Data. Style 1 is a date and style 2 a percentage.
#[derive(Default)]
pub(crate) struct Xlsx<'a> {
    /// The attributes of `workbookPr`.
    pub(crate) properties: &'a str,
    pub(crate) rows: &'a str,
    pub(crate) merges: &'a [&'a str],
}

impl<'a> Xlsx<'a> {
    pub(crate) fn with_rows(rows: &'a str) -> Self {
        Self {
            rows,
            ..Self::default()
        }
    }

    pub(crate) fn merging(self, merges: &'a [&'a str]) -> Self {
        Self { merges, ..self }
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let package_links = relationships(&[("officeDocument", "xl/workbook.xml")]);
        let workbook_links = relationships(&[
            ("chartsheet", "chartsheets/1.xml"),
            ("worksheet", "worksheets/1.xml"),
        ]);
        let styles = "<styleSheet>
            <numFmts><numFmt numFmtId='164' formatCode='0.0%'/></numFmts>
            <cellXfs><xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='164'/></cellXfs>
        </styleSheet>";

        zip(&[
            ("_rels/.rels", package_links.as_str()),
            ("xl/_rels/workbook.xml.rels", &workbook_links),
            ("xl/workbook.xml", &self.workbook()),
            ("xl/styles.xml", styles),
            ("xl/chartsheets/1.xml", "<chartsheet/>"),
            ("xl/worksheets/1.xml", &self.worksheet()),
        ])
    }

    fn workbook(&self) -> String {
        format!(
            "<workbook xmlns:r='{RELATIONSHIPS}'>
                <workbookPr {}/>
                <sheets>
                    <sheet name='Chart' sheetId='1' r:id='chartsheet'/>
                    <sheet name='Data' sheetId='2' r:id='worksheet'/>
                </sheets>
            </workbook>",
            self.properties
        )
    }

    fn worksheet(&self) -> String {
        let mut merges = String::new();
        for range in self.merges {
            merges += &format!("<mergeCell ref='{range}'/>");
        }

        format!(
            "<worksheet><sheetData>{}</sheetData><mergeCells>{merges}</mergeCells></worksheet>",
            self.rows
        )
    }
}

/// Returns an ODS file whose only sheet, Data, has these rows.
pub(crate) fn ods(rows: &str) -> Vec<u8> {
    let content = format!("<o:document><t:table t:name='Data'>{rows}</t:table></o:document>");
    zip(&[("content.xml", content)])
}
