//! Reads a sheet's comments, links and drop-down lists.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::rules::{areas_of, formula_elements};
use super::{SheetSplitter, strings};
use crate::base::{Cell, ErrorKind, Range, Result};
use crate::book::{Annotations, Link};
use crate::formats::package::{Package, Relationship};
use crate::formats::xml::{Element, Scanner};
use crate::formula::Rule;

/// Reads the annotations of the sheet in `part`. If the caller has not read the sheet's frame, it
/// is read here. Annotations are only shown, so a damaged part does not keep a workbook from
/// opening.
pub(crate) fn read(package: &Package, part: &str, frame: Option<&str>) -> Result<Annotations> {
    let mut annotations = Annotations::default();

    let result = match frame {
        Some(frame) => read_into(&mut annotations, package, part, frame),
        None => frame_of(package, part)
            .and_then(|frame| read_into(&mut annotations, package, part, &frame)),
    };
    match result {
        Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
        _ => Ok(annotations),
    }
}

fn frame_of(package: &Package, part: &str) -> Result<String> {
    let mut splitter = SheetSplitter::default();

    package.stream(part, "row", |chunk| splitter.split(chunk).map(drop))?;
    Ok(splitter.frame)
}

fn read_into(
    annotations: &mut Annotations,
    package: &Package,
    part: &str,
    frame: &str,
) -> Result<()> {
    let relationships = package.relationships(part)?;

    // Most frames have neither, and a frame with many merges takes time to parse.
    if frame.contains("hyperlink") || frame.contains("dataValidation") {
        let sheet = Element::parse(frame)?;
        read_links(&sheet, &relationships, annotations);
        read_lists(&sheet, annotations);
    }

    // A thread comes second, because it replaces the plain comment that stands in for it.
    let parts_of = |kind: &'static str| relationships.iter().filter(move |link| link.kind == kind);
    for link in parts_of("comments") {
        package.read(&link.part, |root| read_comments(root, annotations))??;
    }
    for link in parts_of("threadedComment") {
        package.read(&link.part, |root| read_threads(root, annotations))?;
    }
    Ok(())
}

fn read_links(sheet: &Element, relationships: &[Relationship], annotations: &mut Annotations) {
    let targets: HashMap<&str, &str> = relationships
        .iter()
        .map(|link| (link.id.as_str(), link.target.as_str()))
        .collect();

    for element in sheet.listed("hyperlinks", "hyperlink") {
        let target = targets.get(element.text("id").as_str()).copied();
        let location = element
            .get("location")
            .filter(|location| !location.is_empty());

        let link = match (target, location) {
            (Some(target), _) if target.starts_with('#') => Link::Inside(target[1..].into()),
            (Some(target), Some(location)) => Link::Outside(format!("{target}#{location}").into()),
            (Some(target), None) => Link::Outside(target.into()),
            (None, Some(location)) => Link::Inside(location.trim_start_matches('#').into()),
            (None, None) => continue,
        };
        if let Some(cells) = Range::parse_stored(&element.text("ref")) {
            annotations.add_link(cells, link);
        }
    }
}

/// A list whose choices are on another sheet is stored in an extension, so every depth is searched.
fn read_lists(sheet: &Element, annotations: &mut Annotations) {
    for element in sheet.descendants() {
        if element.name() == "dataValidation"
            && element.text("type") == "list"
            && let Some(areas) = areas_of(element)
            && let Some(formula) = formula_elements(element).next()
        {
            let formulas = vec![formula.content.to_string()];
            annotations.add_list(Rule { areas, formulas });
        }
    }
}

fn read_comments(root: &Element, annotations: &mut Annotations) -> Result<()> {
    for comment in root.listed("commentList", "comment") {
        if let (Some(cell), Some(text)) = (Cell::parse(&comment.text("ref")), comment.child("text"))
        {
            // A comment's text has the same form as a shared text.
            let mut scanner = Scanner::new(text.outer);
            scanner.next_child()?;
            annotations.add_comment(cell, strings::read_item(&mut scanner)?.text.trim().into());
        }
    }
    Ok(())
}

fn read_threads(root: &Element, annotations: &mut Annotations) {
    let mut threads: BTreeMap<Cell, Vec<&str>> = BTreeMap::new();

    for comment in root.children("threadedComment") {
        if let (Some(cell), Some(text)) = (Cell::parse(&comment.text("ref")), comment.child("text"))
        {
            threads.entry(cell).or_default().push(text.content.trim());
        }
    }
    for (cell, texts) in threads {
        annotations.add_comment(cell, texts.join("\n").into());
    }
}
