//! Reads a sheet's comments, links and rules.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;

use super::{SheetSplitter, rules, strings};
use crate::base::{Cell, ErrorKind, Range, Result, whole_number};
use crate::formats::package::{Package, Relationship};
use crate::formats::xml::{Element, Namespaces, Scanner};
use crate::sheet::{Comment, Link, Sheet, Text};

/// Each cell holds its own link. A link on more cells than this stays in the file instead.
const MOST_CELLS_OF_LINK: usize = 1000;

/// Gives a sheet the annotations of its part. A damaged one does not keep a workbook from opening.
pub(crate) fn read(package: &Package, part: &str, frame: &str, sheet: &mut Sheet) -> Result<()> {
    let relationships = package.relationships(part).unwrap_or_default();

    let results = [
        read_frame(frame, &relationships, sheet),
        read_comments(package, &relationships, sheet),
    ];
    let mut errors = results.into_iter().filter_map(Result::err);
    match errors.find(|error| error.kind() == ErrorKind::Interrupted) {
        Some(interruption) => Err(interruption),
        None => Ok(()),
    }
}

/// Returns a sheet's part without its rows.
pub(crate) fn frame_of(package: &Package, part: &str) -> Result<String> {
    let mut splitter = SheetSplitter::default();

    package.stream(part, "row", |chunk| splitter.split(chunk).map(drop))?;
    Ok(splitter.frame)
}

fn read_frame(frame: &str, relationships: &[Relationship], sheet: &mut Sheet) -> Result<()> {
    // Most frames have none of these, and a frame with many merges takes time to parse.
    let names = ["hyperlink", "dataValidation", "conditionalFormatting"];
    if !names.iter().any(|name| frame.contains(name)) {
        return Ok(());
    }

    let root = Element::parse(frame)?;
    read_links(&root, relationships, sheet);
    rules::read(&root, sheet);
    Ok(())
}

/// Returns the cells of a link, or `None` if the sheet does not take the link over.
pub(crate) fn linked_cells(link: &Element) -> Option<Range> {
    let cells = Range::parse_stored(&link.text("ref"))?;
    let is_taken =
        Range::up_to(Cell::LAST).contains_range(cells) && cells.cell_count() <= MOST_CELLS_OF_LINK;

    is_taken.then_some(cells)
}

fn read_links(root: &Element, relationships: &[Relationship], sheet: &mut Sheet) {
    let Some(list) = root.child("hyperlinks") else {
        return;
    };
    let namespaces = Namespaces::of_root(root).inside(list);
    let targets: HashMap<&str, &str> = relationships
        .iter()
        .map(|link| (link.id.as_str(), link.target.as_str()))
        .collect();

    for element in list.children("hyperlink") {
        let target = targets.get(element.text("id").as_str()).copied();
        let link = Arc::new(Link {
            target: target.unwrap_or_default().to_owned(),
            location: element.text("location"),
            xml: namespaces.detached(element),
        });

        for cell in linked_cells(element).into_iter().flat_map(Range::cells) {
            sheet.builder().set_link(cell, Some(link.clone()));
        }
    }
}

/// A comment has its text in one part, and its box in another. A thread has its messages in a third
/// part, and a plain comment stands in for it in older programs.
fn read_comments(
    package: &Package,
    relationships: &[Relationship],
    sheet: &mut Sheet,
) -> Result<()> {
    let parts_of = |kind: &'static str| relationships.iter().filter(move |link| link.kind == kind);
    let mut comments = BTreeMap::new();

    for link in parts_of("comments") {
        package.read(&link.part, |root| read_texts(root, &mut comments))??;
    }
    for link in parts_of("threadedComment") {
        package.read(&link.part, |root| read_threads(root, &mut comments))?;
    }
    if comments.is_empty() {
        return Ok(());
    }

    // A comment whose box cannot be read gets a new box when it is written again.
    for link in parts_of("vmlDrawing") {
        let text = well_formed_vml(&package.text(&link.part).unwrap_or_default());
        if let Ok(root) = Element::parse(&text) {
            read_boxes(&root, &mut comments);
        }
    }

    for (cell, comment) in comments {
        sheet.builder().set_comment(cell, Some(Arc::new(comment)));
    }
    Ok(())
}

fn cell_of(comment: &Element) -> Option<Cell> {
    Cell::parse(&comment.text("ref")).filter(|&cell| Range::up_to(Cell::LAST).contains(cell))
}

fn read_texts(root: &Element, comments: &mut BTreeMap<Cell, Comment>) -> Result<()> {
    let namespaces = Namespaces::of_root(root);
    let authors: Vec<&Element> = root.listed("authors", "author").collect();

    for element in root.listed("commentList", "comment") {
        let Some(cell) = cell_of(element) else {
            continue;
        };
        let author = element
            .number("authorId")
            .and_then(|id| authors.get(id as usize));

        let comment = Comment {
            text: element
                .child("text")
                .map(text_of)
                .transpose()?
                .unwrap_or_default(),
            author: author
                .map(|author| author.content.to_string())
                .unwrap_or_default(),
            xml: namespaces.detached(element),
            ..Comment::default()
        };
        comments.insert(cell, comment);
    }
    Ok(())
}

/// A comment's text has the same form as a shared text.
fn text_of(element: &Element) -> Result<Text> {
    let mut scanner = Scanner::new(element.outer);
    scanner.next_child()?;

    Ok(strings::read_item(&mut scanner)?.text.trim().into())
}

fn read_threads(root: &Element, comments: &mut BTreeMap<Cell, Comment>) {
    let namespaces = Namespaces::of_root(root);
    let messages = root
        .children("threadedComment")
        .filter_map(|message| Some((cell_of(message)?, message)));

    for (cell, messages) in messages.into_group_map() {
        let texts = messages.iter().filter_map(|message| message.child("text"));

        let comment = comments.entry(cell).or_default();
        comment.text = texts.map(|text| text.content.trim()).join("\n").into();
        comment.thread_xml = messages
            .iter()
            .map(|message| namespaces.detached(message))
            .collect();
    }
}

fn read_boxes(root: &Element, comments: &mut BTreeMap<Cell, Comment>) {
    let namespaces = Namespaces::of_root(root);

    for shape in root.children("shape") {
        if let Some(cell) = shape.child("ClientData").and_then(commented_cell)
            && let Some(comment) = comments.get_mut(&cell)
        {
            comment.box_xml = namespaces.detached(shape);
        }
    }
}

/// Returns `None` unless the `ClientData` element of a VML shape belongs to a comment.
pub(crate) fn commented_cell(data: &Element) -> Option<Cell> {
    if data.text("ObjectType") != "Note" {
        return None;
    }

    let line = |name| Some(whole_number(data.child(name)?.content.trim())?.saturating_add(1));
    Some(Cell::new(line("Row")?, line("Column")?).nearest(Cell::LAST))
}

/// The labels of Excel's buttons hold HTML's line break, which is not valid XML.
pub(crate) fn well_formed_vml(text: &str) -> String {
    text.replace("<br>", "<br/>").replace("</br>", "")
}
