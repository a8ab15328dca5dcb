//! Writes a workbook whose sheets are empty.

use std::io::Cursor;

use zip::ZipWriter;

use crate::base::{Error, Result};
use crate::book::{Book, Source};
use crate::formats::package::{Package, listing_of};
use crate::formats::xlsx::parts::{Outline, STRICT_NAMESPACE, strings};
use crate::formats::xlsx::save::new_package::{self, CONTENT_TYPES, DECLARATION, PartKind};
use crate::formats::xlsx::save::workbook::PLAIN_TYPE;
use crate::formats::xml::{Namespaces, escape_attribute, escape_text};
use crate::formula::DefinedName;

const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const LINKS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const WORKBOOK_PART: &str = "xl/workbook.xml";

/// The index of the template's style that centres a merge.
pub(super) const MERGE_STYLE: u32 = 1;
const STYLES: &str = concat!(
    r#"<fonts count="1"><font><sz val="11"/><name val="Calibri"/><family val="2"/></font></fonts>"#,
    r#"<fills count="2"><fill><patternFill patternType="none"/></fill>"#,
    r#"<fill><patternFill patternType="gray125"/></fill></fills>"#,
    r#"<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>"#,
    r#"<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>"#,
    r#"<cellXfs count="2"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>"#,
    r#"<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" applyAlignment="1">"#,
    r#"<alignment horizontal="center" vertical="center"/></xf></cellXfs>"#,
    r#"<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>"#,
);

/// A part that the workbook's own part links to.
struct Part {
    kind: PartKind,
    name: String,
    xml: String,
}

/// The template has the names of the book's sheets. If there is an origin, the template takes the
/// things that the sheets' rules and comments refer to from there.
pub(super) fn write(
    book: &Book,
    names: &[&DefinedName],
    origin: Option<&Source>,
) -> Result<Vec<u8>> {
    // The sheets come first, so that each one's link has the sheet's number.
    let mut parts = empty_sheets(book);
    let mut styles_of_rules = String::new();
    if let Some(origin) = origin {
        let package = Package::open(origin.bytes())?;
        let outline = Outline::read(&package)?;

        parts.extend(borrowed_parts(&package, &outline));
        if book.tabs().iter().any(|tab| !tab.sheet.rules().is_empty()) {
            styles_of_rules = borrowed_styles(&package, &outline)?;
        }
    }

    let styles =
        format!("{DECLARATION}<styleSheet xmlns=\"{MAIN}\">{STYLES}{styles_of_rules}</styleSheet>");
    parts.push(Part::new(PartKind::STYLES, "", styles));

    let root_link = format!(
        "<Relationship Id=\"rId1\" Type=\"{LINKS}/officeDocument\" Target=\"{WORKBOOK_PART}\"/>"
    );
    let mut files = vec![
        (CONTENT_TYPES.to_owned(), content_types(&parts)),
        (listing_of(""), listing(&root_link)),
        (WORKBOOK_PART.to_owned(), workbook(book, names)),
        (listing_of(WORKBOOK_PART), workbook_links(&parts)),
    ];
    files.extend(
        parts
            .into_iter()
            .map(|part| (format!("xl/{}", part.name), part.xml)),
    );

    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in files {
        new_package::start_part(&name, &mut archive)?;
        new_package::write_as_utf8(&xml, &mut archive)?;
    }
    Ok(archive.finish().map_err(Error::new)?.into_inner())
}

impl Part {
    fn new(kind: PartKind, number: &str, xml: String) -> Self {
        let name = kind.name.replace('#', number);
        Self { kind, name, xml }
    }
}

fn empty_sheets(book: &Book) -> Vec<Part> {
    let mut parts = Vec::new();

    for (number, tab) in (1_u32..).zip(book.tabs()) {
        let selected = if tab.id == book.current().id {
            " tabSelected=\"1\""
        } else {
            ""
        };
        let xml = format!(
            "{DECLARATION}<worksheet xmlns=\"{MAIN}\" xmlns:r=\"{LINKS}\"><dimension ref=\"A1\"/>\
             <sheetViews><sheetView{selected} workbookViewId=\"0\"/></sheetViews>\
             <sheetFormatPr defaultRowHeight=\"15\"/><sheetData/></worksheet>"
        );
        parts.push(Part::new(PartKind::SHEET, &number.to_string(), xml));
    }
    parts
}

/// Conditional formats use the theme's colours, and threads name their authors in a list of people.
fn borrowed_parts(package: &Package, outline: &Outline) -> Vec<Part> {
    let mut parts = Vec::new();

    for (kind, number) in [(PartKind::THEME, "1"), (PartKind::PERSONS, "")] {
        // A theme with links would need its pictures too, and a damaged one is of no use.
        if let Some(name) = package.find(&outline.links, kind.link, "")
            && !package.has(&listing_of(&name))
            && let Ok(xml) = package.read(&name, |root| in_usual_namespaces(root.outer))
        {
            parts.push(Part::new(kind, number, format!("{DECLARATION}{xml}")));
        }
    }
    parts
}

/// Returns the list of styles that conditional formats refer to by position.
fn borrowed_styles(package: &Package, outline: &Outline) -> Result<String> {
    let Some(part) = outline.styles_part(package) else {
        return Ok(String::new());
    };

    package.read(&part, |root| {
        let namespaces = Namespaces::of_root(root);
        let styles = root
            .listed("dxfs", "dxf")
            .map(|style| namespaces.detached(style));
        let styles = Vec::from_iter(styles);

        in_usual_namespaces(&format!(
            "<dxfs count=\"{}\">{}</dxfs>",
            styles.len(),
            styles.concat()
        ))
    })
}

/// Converts XML from a Strict workbook, which many programs cannot read.
pub(super) fn in_usual_namespaces(xml: &str) -> String {
    xml.replace(STRICT_NAMESPACE, MAIN)
        .replace(
            "http://purl.oclc.org/ooxml/officeDocument/relationships",
            LINKS,
        )
        .replace(
            "http://purl.oclc.org/ooxml/drawingml/main",
            "http://schemas.openxmlformats.org/drawingml/2006/main",
        )
}

fn content_types(parts: &[Part]) -> String {
    let mut xml = format!(
        "{DECLARATION}<Types xmlns=\"{PACKAGE}/content-types\">\
         <Default Extension=\"rels\" ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>\
         <Default Extension=\"xml\" ContentType=\"application/xml\"/>\
         <Override PartName=\"/{WORKBOOK_PART}\" ContentType=\"{PLAIN_TYPE}\"/>"
    );
    for Part { kind, name, .. } in parts {
        xml += &format!(
            "<Override PartName=\"/xl/{name}\" ContentType=\"{}\"/>",
            kind.content_type
        );
    }
    xml + "</Types>"
}

fn listing(links: &str) -> String {
    format!("{DECLARATION}<Relationships xmlns=\"{PACKAGE}/relationships\">{links}</Relationships>")
}

fn workbook_links(parts: &[Part]) -> String {
    let mut links = String::new();

    for (number, Part { kind, name, .. }) in (1..).zip(parts) {
        let family = kind.link_family.unwrap_or(LINKS);
        links += &format!(
            "<Relationship Id=\"rId{number}\" Type=\"{family}/{}\" Target=\"{name}\"/>",
            kind.link
        );
    }
    listing(&links)
}

fn workbook(book: &Book, names: &[&DefinedName]) -> String {
    let active = book.current_position();
    let mut xml = format!(
        "{DECLARATION}<workbook xmlns=\"{MAIN}\" xmlns:r=\"{LINKS}\">\
         <bookViews><workbookView activeTab=\"{active}\"/></bookViews><sheets>"
    );

    for (number, tab) in (1..).zip(book.tabs()) {
        let name = escape_attribute(&strings::escape(&tab.name));
        let state = if tab.is_hidden {
            " state=\"hidden\""
        } else {
            ""
        };
        xml +=
            &format!("<sheet name=\"{name}\" sheetId=\"{number}\"{state} r:id=\"rId{number}\"/>");
    }
    xml += "</sheets>";

    if !names.is_empty() {
        let elements: String = names.iter().map(|name| defined_name(name, book)).collect();
        xml += &format!("<definedNames>{elements}</definedNames>");
    }
    xml + "</workbook>"
}

fn defined_name(name: &DefinedName, book: &Book) -> String {
    let mut attributes = format!("name=\"{}\"", escape_attribute(&name.name));
    if let Some(position) = book.position_named(&name.sheet) {
        attributes += &format!(" localSheetId=\"{position}\"");
    }
    format!(
        "<definedName {attributes}>{}</definedName>",
        escape_text(&name.formula)
    )
}
