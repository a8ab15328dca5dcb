//! Gives a workbook a copy of one of its sheets, with everything that only the file has: row
//! heights, print settings, pictures, charts and table objects.
//!
//! The rows are copied as they are. The session's copy of the sheet has the new formulas, rules and
//! comments, so the next save puts those in like any other edits.

mod parts;

use std::io::Write;
use std::slice;

use parts::Copier;

use super::frame::Frame;
use super::lines::Lines;
use super::mover::Mover;
use super::new_package::{self, NewPackage, PartKind, StreamedPart};
use super::workbook;
use crate::base::{Notes, Result, bail};
use crate::book::{Book, Source};
use crate::formats::package::Package;
use crate::formats::xlsx::parts::{Outline, SheetSplitter, annotations};
use crate::formats::xlsx::shapes::GROUP_NAME_PREFIX;
use crate::formats::xml::{Element, Patch, patched};
use crate::formula::{Definitions, MoveList, SheetCopy};

/// Returns the book's source with all the edits so far, and with the copy as its last sheet.
pub(crate) fn with_sheet_copy(
    book: &Book,
    source: &Source,
    copy: &SheetCopy,
    notes: &mut Notes,
) -> Result<Source> {
    let updated = super::updated_source(book, source)?;
    let package = Package::open(&updated)?;
    let outline = Outline::read(&package)?;

    let entry = outline
        .sheets
        .iter()
        .find(|entry| entry.name == copy.original);
    let Some(original) = entry.and_then(|entry| entry.part.as_deref()) else {
        bail!("the workbook has no sheet {}", copy.original);
    };

    let step = copy.to_move();
    let move_list = MoveList {
        moves: slice::from_ref(&step),
        home: &copy.original,
    };
    let mover = Mover {
        move_list,
        lines: &Lines::along(move_list),
        old_definitions: &Definitions::default(),
        definitions: &Definitions::default(),
    };

    let mut parts = NewPackage::new(&package, &outline);
    let new = parts.add(&outline.part, &PartKind::SHEET, "")?;
    Copier::new(copy, &mover, &mut parts, notes)?.copy_links(original, &new.name)?;
    parts.patch(&outline.part, |root, patch| {
        if let Some(list) = root.child("sheets") {
            workbook::add_sheets(list, [(copy.name.as_str(), new.link_id.as_str())], patch);
        }
        copy_names(root, copy, move_list, &outline, patch);
        Ok(())
    })?;

    let sheet = CopiedSheet {
        original,
        name: &new.name,
        frame: copied_frame(
            &annotations::frame_of(&package, original)?,
            original,
            &mover,
        )?,
    };
    let mut bytes = Vec::new();
    parts.write(&[&sheet], &mut bytes)?;

    let outline = Outline::read(&Package::open(&bytes)?)?;
    Ok(Source::new(bytes, outline.epoch, outline.definitions))
}

/// Gives the copy its own print area and other names.
fn copy_names(
    workbook: &Element,
    copy: &SheetCopy,
    move_list: MoveList,
    outline: &Outline,
    patch: &mut Patch,
) {
    let Some(list) = workbook.child("definedNames") else {
        return;
    };

    for (element, name) in list.children("definedName").zip(&outline.definitions.names) {
        if copy.repeats_name(&name.name, &name.sheet) && !name.name.starts_with(GROUP_NAME_PREFIX) {
            let mut new = Patch::new(element.outer);
            new.set(element, "localSheetId", outline.sheets.len());
            new.set_content(element, &move_list.formula(&name.formula));
            patch.append(list, new.finish());
        }
    }
}

/// Two selected sheets would be edited together, and macros know a sheet by its code name.
fn copied_frame(xml: &str, part: &str, mover: &Mover) -> Result<Frame> {
    let xml = patched(xml, |root, patch| {
        mover.move_all(root, patch)?;
        parts::remove_unique_ids(root, patch);

        for view in root.listed("sheetViews", "sheetView") {
            patch.unset(view, "tabSelected");
        }
        for properties in root.children("sheetPr") {
            patch.unset(properties, "codeName");
        }
        Ok(())
    })?;

    Frame::around_rows(&Element::parse(&xml)?, Patch::new(&xml), part)
}

struct CopiedSheet<'a> {
    original: &'a str,
    name: &'a str,
    frame: Frame,
}

impl StreamedPart for CopiedSheet<'_> {
    fn name(&self) -> &str {
        self.name
    }

    fn write(&self, package: &Package, out: &mut dyn Write) -> Result<()> {
        new_package::write_as_utf8(&self.frame.head, out)?;

        let mut splitter = SheetSplitter::default();
        package.stream(self.original, "row", |chunk| {
            Ok(out.write_all(splitter.split(chunk)?.rows.as_bytes())?)
        })?;
        Ok(out.write_all(self.frame.tail.as_bytes())?)
    }
}
