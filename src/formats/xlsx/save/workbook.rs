//! Patches the workbook's own part: its list of sheets, its defined names and its calculation
//! settings.

use super::job::SheetJob;
use super::new_package::{CONTENT_TYPES, NewPackage};
use super::scrub;
use crate::base::{Error, Result};
use crate::book::Book;
use crate::formats::package::normalised;
use crate::formats::xlsx::parts::{Outline, SheetEntry, strings};
use crate::formats::xlsx::shapes::{GROUP_NAME_PREFIX, shape_formulas};
use crate::formats::xml::{Element, Patch, escape_attribute, escape_text};
use crate::formula::{Move, MoveList};

/// The schema puts these children of a workbook before its defined names.
const BEFORE_NAMES: &[&str] = &["sheets", "functionGroups", "externalReferences"];
const BEFORE_CALCULATION: &[&str] = &[
    "sheets",
    "functionGroups",
    "externalReferences",
    "definedNames",
];

pub(super) const PLAIN_TYPE: &str =
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml";
const MACRO_TYPE: &str = "application/vnd.ms-excel.sheet.macroEnabled.main+xml";

/// Says whether the file's extension allows macros.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Macros {
    Allowed,
    Barred,
}

pub(super) fn patch(
    book: &Book,
    moves: &[Move],
    jobs: &[SheetJob],
    parts: &mut NewPackage,
) -> Result<()> {
    let outline = parts.outline;
    let entries = outline.sheets.iter();
    let names: Vec<Option<&str>> = entries
        .map(|entry| {
            MoveList {
                moves,
                home: &entry.name,
            }
            .final_name()
        })
        .collect();

    parts.patch(&outline.part, |root, patch| {
        if let Some(list) = root.child("sheets") {
            patch_sheets(list, &names, jobs, patch);
        }
        patch_views(root, &names, outline, patch);
        patch_names(root, &names, moves, jobs, patch);
        if book.has_formulas() {
            ask_to_recalculate(root, patch);
        }
        Ok(())
    })?;

    let keeps_name = |(entry, name): (&SheetEntry, &Option<&str>)| *name == Some(&entry.name);
    if !outline.sheets.iter().zip(&names).all(keeps_name) {
        scrub::remove_sheet_names(parts)?;
    }

    // The calculation chain names cells by their addresses, so it is removed when formulas move.
    // Excel rebuilds a missing chain.
    let is_chain_void = names.contains(&None) || jobs.iter().any(SheetJob::rewrites_every_row);
    for link in &outline.links {
        let mut entries = outline.sheets.iter().zip(&names);
        let is_deleted =
            entries.any(|(entry, name)| name.is_none() && entry.part.as_ref() == Some(&link.part));

        if is_deleted {
            check_has_no_slicer(&link.part, parts)?;
        }
        if is_deleted || (link.kind == "calcChain" && is_chain_void) {
            parts.cut(&outline.part, link)?;
        }
    }
    Ok(())
}

/// Refuses to delete a sheet that a slicer may need. A slicer's cache belongs to the workbook, but
/// needs both the slicer and the table that it filters.
fn check_has_no_slicer(sheet_part: &str, parts: &NewPackage) -> Result<()> {
    let has_caches = parts
        .outline
        .links
        .iter()
        .any(|link| matches!(link.kind.as_str(), "slicerCache" | "timelineCache"));
    let links = parts.package.relationships(sheet_part)?;
    let is_involved = links.iter().any(|link| {
        matches!(
            link.kind.as_str(),
            "slicer" | "timeline" | "pivotTable" | "table"
        )
    });

    if has_caches && is_involved {
        let error = Error::new("a deleted sheet has a slicer, or a table that a slicer may need");
        return Err(error.with_hint("use :undo, and empty the sheet with :clear instead"));
    }
    Ok(())
}

/// `names` holds the new name of each sheet in the list, or `None` for a deleted sheet.
fn patch_sheets(list: &Element, names: &[Option<&str>], jobs: &[SheetJob], patch: &mut Patch) {
    for (sheet, name) in list.children("sheet").zip(names) {
        match name {
            Some(name) if strings::unescape(&sheet.text("name")) == *name => {}
            Some(name) => patch.set(sheet, "name", strings::escape(name)),
            None => patch.remove(sheet),
        }
    }

    let new = jobs
        .iter()
        .filter_map(|job| Some((job.tab.name.as_str(), job.new_link_id.as_deref()?)));
    add_sheets(list, new, patch);
}

/// Each new sheet is given by its name and by the id of the link to its part.
pub(super) fn add_sheets<'a>(
    list: &Element,
    new: impl IntoIterator<Item = (&'a str, &'a str)>,
    patch: &mut Patch,
) {
    // A new entry is a copy of an old entry, so that it has the right namespace prefixes.
    let Some(model) = list.child("sheet") else {
        return;
    };
    let last_id = list
        .children("sheet")
        .filter_map(|sheet| sheet.number("sheetId"))
        .max();
    let mut id = last_id.unwrap_or(0);
    for (name, link_id) in new {
        id = id.saturating_add(1);

        let mut entry = Patch::new(model.outer);
        entry.set(model, "name", strings::escape(name));
        entry.set(model, "sheetId", id);
        entry.set(model, "id", link_id);
        entry.unset(model, "state");
        patch.append(list, entry.finish());
    }
}

/// Returns a sheet's position in the list once the deleted sheets are removed.
fn new_position(old: u32, names: &[Option<&str>]) -> Option<usize> {
    let (before, rest) = names.split_at_checked(old as usize)?;
    rest.first()?.map(|_| before.iter().flatten().count())
}

fn patch_views(root: &Element, names: &[Option<&str>], outline: &Outline, patch: &mut Patch) {
    if !names.contains(&None) {
        return;
    }

    let left = outline
        .sheets
        .iter()
        .zip(names)
        .filter(|(_, name)| name.is_some());
    let first_visible = left.take_while(|(entry, _)| entry.is_hidden).count();
    for view in root.listed("bookViews", "workbookView") {
        let active = new_position(view.number("activeTab").unwrap_or(0), names);
        patch.set(view, "activeTab", active.unwrap_or(first_visible));
        patch.unset(view, "firstSheet");
    }
}

fn patch_names(
    root: &Element,
    names: &[Option<&str>],
    moves: &[Move],
    jobs: &[SheetJob],
    patch: &mut Patch,
) {
    for name in root.listed("definedNames", "definedName") {
        let formula = MoveList::without_home(moves).name(&name.text("name"), &name.content);
        patch.set_content(name, &formula);
        if let Some(position) = name
            .number("localSheetId")
            .and_then(|old| new_position(old, names))
        {
            patch.set(name, "localSheetId", position);
        }
    }

    let prefix = root.prefix();
    let shapes = changed_shapes(jobs);
    let mut added = Vec::new();
    for (number, formula) in (1..).zip(shapes.iter().flatten()) {
        let name = escape_attribute(&format!("{GROUP_NAME_PREFIX}{number}"));
        let formula = escape_text(formula.trim_start_matches('='));
        added.push(format!(
            "<{prefix}definedName name=\"{name}\">{formula}</{prefix}definedName>"
        ));
    }

    let is_kept = |name: &Element| match name.number("localSheetId") {
        Some(old) => names.get(old as usize) != Some(&None),
        None => shapes.is_none() || !name.text("name").starts_with(GROUP_NAME_PREFIX),
    };
    match root.child("definedNames") {
        Some(list) => patch.retain(list, is_kept, &added),
        None if added.is_empty() => {}
        None => {
            let list = format!(
                "<{prefix}definedNames>{}</{prefix}definedNames>",
                added.concat()
            );
            patch.insert_child(root, BEFORE_NAMES, list);
        }
    }
}

/// Returns the formulas of the names that join rectangles into groups, or `None` if the file
/// already has them.
fn changed_shapes(jobs: &[SheetJob]) -> Option<Vec<String>> {
    let mut old = Vec::new();
    let mut new = Vec::new();
    for job in jobs {
        old.extend(shape_formulas(&job.before.sheet, job.move_list.home));
        new.extend(shape_formulas(&job.tab.sheet, &job.tab.name));
    }

    let has_moved = jobs.iter().any(|job| !job.move_list.moves.is_empty());
    if old == new && !has_moved {
        None
    } else {
        Some(new)
    }
}

fn ask_to_recalculate(root: &Element, patch: &mut Patch) {
    match root.child("calcPr") {
        Some(settings) => patch.set(settings, "fullCalcOnLoad", 1),
        None => {
            let settings = format!("<{}calcPr fullCalcOnLoad=\"1\"/>", root.prefix());
            patch.insert_child(root, BEFORE_CALCULATION, settings);
        }
    }
}

pub(super) fn has_macros(outline: &Outline) -> bool {
    let mut kinds = outline.links.iter().map(|link| link.kind.as_str());
    kinds.any(|kind| matches!(kind, "vbaProject" | "xlMacrosheet" | "xlIntlMacrosheet"))
}

/// Sets the workbook's content type. Excel does not open a file whose content type does not match
/// its extension.
pub(super) fn fit_extension(macros: Macros, parts: &mut NewPackage) -> Result<()> {
    let content_type = match macros {
        Macros::Allowed => MACRO_TYPE,
        Macros::Barred if !has_macros(parts.outline) => PLAIN_TYPE,
        Macros::Barred => {
            let error = Error::new("the workbook has macros, which an xlsx file cannot hold");
            return Err(error.with_hint("save it as .xlsm, or :export the values alone"));
        }
    };

    let workbook = parts.outline.part.as_str();
    parts.patch(CONTENT_TYPES, |types, patch| {
        let mut entries = types.children("Override");
        let own = entries.find(|entry| normalised(&entry.text("PartName")) == normalised(workbook));
        let is_default = types
            .children("Default")
            .any(|entry| entry.text("ContentType") == content_type);

        match own {
            Some(entry) => patch.set(entry, "ContentType", content_type),
            None if is_default => {}
            None => {
                let attributes = format!(
                    "PartName=\"/{}\" ContentType=\"{content_type}\"",
                    escape_attribute(workbook)
                );
                patch.append(types, format!("<{}Override {attributes}/>", types.prefix()));
            }
        }
        Ok(())
    })
}
