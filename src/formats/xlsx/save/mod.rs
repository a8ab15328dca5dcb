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
//! A new workbook is first exported with values only, and then gets its formulas through the same
//! steps.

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
mod panes;
mod queries;
mod references;
mod row_looks;
mod rows;
mod scrub;
mod sheet;
mod sparklines;
mod styles;
mod tables;
mod totals;
mod workbook;

use std::io::Write;

use foldhash::HashSet;
use itertools::Itertools;

pub(crate) use workbook::Macros;

use job::{SheetJob, Workbook};
use new_package::{NewPackage, StreamedPart};
use scrub::ScrubbedTexts;
use styles::NewStyles;

use super::parts::Outline;
use super::write::{self, Formulas};
use crate::base::phrase::excerpt;
use crate::base::{Error, Notes, Result};
use crate::book::{Book, Source, soundness};
use crate::formats::package::Package;
use crate::formula::{Definitions, Move};
use crate::numbers::number_format::Epoch;

pub(crate) fn save(
    book: &Book,
    macros: Macros,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<()> {
    let Some(source) = &book.source else {
        return save_anew(book, macros, out, notes);
    };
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
    workbook::fit_extension(macros, &mut parts)?;

    let jobs = job::compare_all(workbook)?;
    if source.moves().is_empty() && !jobs.iter().any(SheetJob::is_edited) {
        return parts.write(&[], out);
    }

    check_needs_no_repair(book, source, &outline, &jobs)?;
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

fn save_anew(book: &Book, macros: Macros, out: &mut dyn Write, notes: &mut Notes) -> Result<()> {
    if let Some(file) = &book.provenance {
        let name = &file.file_name;
        notes.push(format!(
            "this is a new workbook, without the styles and formulas of {name}"
        ));
    }

    let mut bytes = Vec::new();
    write::write(book, Formulas::AddedLater, &mut bytes, notes)?;
    let source = Source::new(bytes, Epoch::From1900, Definitions::default());

    let package = Package::open(source.bytes())?;
    let outline = Outline::read(&package)?;
    let mut parts = NewPackage::new(&package, &outline);

    // The library that writes the values would change some formulas, so it never sees them.
    let shared;
    let mut jobs = Vec::new();
    let mut frames = Vec::new();
    if book.has_formulas() {
        shared = outline.read_shared(&package)?;
        jobs = job::compare_all(Workbook {
            book,
            source: &source,
            package: &package,
            outline: &outline,
            shared: &shared,
        })?;

        let styles = NewStyles::new(&shared.formats);
        frames = sheet::prepare_all(&mut jobs, &mut parts, styles, notes)?;
    }

    workbook::fit_extension(macros, &mut parts)?;
    let sheets = sheet::changed(&jobs, frames);
    let streamed = sheets.iter().map(|sheet| sheet as &dyn StreamedPart);
    parts.write(&Vec::from_iter(streamed), out)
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
