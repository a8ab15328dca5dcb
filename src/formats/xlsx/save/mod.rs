//! Saves the sheets into the workbook that they came from.
//!
//! The rule is that nothing is rebuilt from a model. The source's XML is passed through, and only
//! the bytes that must change are patched. So everything that cellsh does not know survives, and a
//! part that no edit concerns is copied without being unpacked.
//!
//! Two things say what has changed. The cells, with their comments, links and rules, are compared
//! with the source, which is read again for that. Everything else that names cells, such as charts
//! and pivot tables, exists only in the file, and follows the list of moves that the book has recorded.
//!
//! The steps are:
//!
//! 1. `job` reads each sheet from the source, and `changes` compares it with the present sheet.
//! 2. If nothing was edited, the source is copied. If Excel would have to repair the result, saving
//!    is refused.
//! 3. `scrub` removes the copies of deleted values from charts, pivot tables and the like.
//! 4. `sheet` patches each sheet's tables, linked parts and frame. `references` moves the
//!    references in them, and `styles` appends the styles that changed cells need.
//! 5. `linked` and `workbook` patch the charts, the list of sheets and the defined names.
//! 6. `new_package` writes the archive. Only now are the rows patched, by `rows`, because a sheet
//!    may be too large to hold in memory.
//!
//! A new workbook goes through the same steps. Its source is a blank template from `new_workbook`.

mod anchors;
mod annotations;
mod baseline;
mod cell;
mod changes;
mod columns;
mod filters;
mod frame;
mod job;
mod line_changes;
mod lines;
mod linked;
mod links;
mod look_parts;
mod metadata;
mod mover;
mod new_package;
mod new_workbook;
mod panes;
mod queries;
mod references;
mod row_looks;
mod rows;
mod scrub;
mod sheet;
mod sheet_copy;
mod sparklines;
mod styles;
mod tables;
mod totals;
mod workbook;

use std::io::Write;

use foldhash::HashSet;
use itertools::Itertools;

pub(crate) use sheet_copy::with_sheet_copy;
pub(crate) use workbook::Macros;

use new_workbook::Formulas;

use job::{SheetJob, Workbook};
use new_package::{NewPackage, StreamedPart};
use scrub::ScrubbedTexts;
use styles::NewStyles;

use super::parts::Outline;
use crate::base::phrase::excerpt;
use crate::base::{Error, Notes, Result};
use crate::book::{Book, Source, soundness};
use crate::formats::package::Package;
use crate::formula::Move;
use crate::sheet::{Content, fits_in_workbook};

pub(crate) fn save(
    book: &Book,
    macros: Macros,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<()> {
    if let Some(source) = &book.source {
        return save_into(source, book, Some(macros), out, notes);
    }

    if let Some(file) = &book.provenance {
        let name = &file.file_name;
        notes.push(format!(
            "this is a new workbook, without the styles and formulas of {name}"
        ));
    }
    let (source, new) = new_workbook::prepare(book, None, Formulas::Kept, notes)?;
    save_into(&source, &new, Some(macros), out, notes)
}

/// Writes a new workbook that has only the results of the formulas. `origin` is the file that
/// the sheets came from, which has some things that their rules and comments need.
pub(crate) fn export(
    book: &Book,
    origin: Option<&Source>,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<()> {
    let (source, new) = new_workbook::prepare(book, origin, Formulas::AsValues, notes)?;
    save_into(&source, &new, None, out, notes)
}

/// Returns the book's source with all the edits in it.
pub(crate) fn updated_source(book: &Book, source: &Source) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();

    // The notes are given when the user saves the workbook itself.
    save_into(source, book, None, &mut bytes, &mut Notes::new())?;
    Ok(bytes)
}

/// If `macros` is `None`, the workbook keeps its type.
fn save_into(
    source: &Source,
    book: &Book,
    macros: Option<Macros>,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<()> {
    let package = Package::open(source.bytes())?;
    let outline = Outline::read(&package)?;
    let workbook = Workbook {
        book,
        source,
        package: &package,
        outline: &outline,
        shared: &outline.read_shared(&package)?,
    };

    let mut parts = NewPackage::new(&package, &outline);
    if let Some(macros) = macros {
        workbook::fit_extension(macros, &mut parts)?;
    }

    let jobs = job::compare_all(workbook)?;
    if source.moves().is_empty() && !jobs.iter().any(SheetJob::is_edited) {
        return parts.write(&[], out);
    }

    check_needs_no_repair(book, source, &outline, &jobs)?;
    check_lengths(&jobs)?;
    warn(source, &parts, notes)?;
    write_edits(workbook, jobs, parts, out, notes)
}

fn write_edits<'a>(
    workbook: Workbook<'a>,
    mut jobs: Vec<SheetJob<'a>>,
    mut parts: NewPackage,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<()> {
    let moves = workbook.source.moves();

    let loses_data = scrub::is_needed(workbook, &jobs);
    if loses_data {
        scrub::clean_caches(workbook, &mut jobs, &mut parts)?;
    }

    let styles = NewStyles::new(&workbook.shared.formats);
    let frames = sheet::prepare_all(&mut jobs, &mut parts, styles, notes)?;
    linked::move_across_sheets(moves, &mut parts)?;
    workbook::patch(workbook.book, moves, &jobs, &mut parts)?;
    scrub::remove_unused_persons(&jobs, &mut parts)?;

    let mut texts = None;
    if loses_data {
        texts = ScrubbedTexts::find(workbook, &jobs)?;
    }

    let sheets = sheet::changed(&jobs, frames);
    let mut streamed: Vec<&dyn StreamedPart> = Vec::new();
    streamed.extend(sheets.iter().map(|sheet| sheet as &dyn StreamedPart));
    streamed.extend(texts.iter().map(|texts| texts as &dyn StreamedPart));
    parts.write(&streamed, out)
}

/// Refuses a workbook that Excel would have to repair. A fault that the file already had is no
/// reason to refuse.
fn check_needs_no_repair(
    book: &Book,
    source: &Source,
    outline: &Outline,
    jobs: &[SheetJob],
) -> Result<()> {
    let mut old_faults = HashSet::default();
    for job in jobs {
        let old = soundness::obstacles(
            job.move_list.home,
            &job.before.sheet,
            source.original_definitions(),
        );
        old_faults.extend(old.into_iter().map(|obstacle| obstacle.fault));
    }
    if let Some(new) = book
        .obstacles()
        .iter()
        .find(|obstacle| !old_faults.contains(&obstacle.fault))
    {
        return Err(new.to_error());
    }

    let charts = outline.sheets.iter().filter(|entry| entry.part.is_none());
    let tab_names = book.tabs().iter().map(|tab| tab.name.as_str());
    let names = charts.map(|entry| entry.name.as_str()).chain(tab_names);
    match names.duplicates_by(|name| name.to_lowercase()).next() {
        Some(name) => Err(Error::new(format!(
            "the workbook has another sheet or chart named {}",
            excerpt(name)
        ))
        .with_hint(
            "sheet names in a workbook ignore letter case; change the name with :sheet --rename",
        )),
        None => Ok(()),
    }
}

fn check_lengths(jobs: &[SheetJob]) -> Result<()> {
    for job in jobs {
        for &cell in &job.changes.cells {
            let is_too_long = match job.tab.sheet.content(cell).and_then(Content::resolved) {
                Some(Content::Text(text)) => !fits_in_workbook(text),
                Some(Content::Label(text)) => !fits_in_workbook(text),
                _ => false,
            };
            if is_too_long {
                let error =
                    Error::new("the text is longer than the 32,767 characters that Excel allows");
                return Err(error
                    .within(cell)
                    .within(&job.tab.name)
                    .with_hint("Excel counts an emoji as two characters"));
            }
        }
    }
    Ok(())
}

fn warn(source: &Source, parts: &NewPackage, notes: &mut Notes) -> Result<()> {
    if parts
        .package
        .relationships("")?
        .iter()
        .any(|link| link.kind == "origin")
    {
        notes.push("the edits make the workbook's digital signature invalid".to_owned());
    }
    if workbook::has_macros(parts.outline) && source.moves().iter().any(Move::changes_references) {
        notes.push("addresses and sheet names inside the macros have not been updated".to_owned());
    }
    Ok(())
}
