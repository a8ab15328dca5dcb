//! xlsx and xlsm. calamine streams the cells on one core while the sheet is built on another. The merges
//! are found here, since calamine would parse the sheet again for them and refuses whole-line ones.

use std::io::Cursor;

use calamine::{DataRef, Reader, Xlsx};
use foldhash::HashMap;

use super::draft::EDGE;
use super::excel::{self, FormatList, LAST_CELL, Styles};
use super::package::{Package, Xml};
use super::{Draft, Drafts, damaged};
use crate::base::Result;
use crate::base::phrase::{counted, excerpt};
use crate::base::{pipeline, progress};
use crate::formats::Notes;
use crate::formats::table::GROUP_NAME_PREFIX;
use crate::sheet::{Cell, Range, column_number, whole_number};

/// Cells go from thread to thread in batches, of which only so many may wait.
const BATCH_CELLS: usize = 1024;
const WAITING_BATCHES: usize = 128;

/// Cells with their styles.
type Batch<'a> = Vec<(calamine::Cell<DataRef<'a>>, usize)>;

/// What `workbook.xml` says and points to.
#[derive(Default)]
struct Outline {
    /// By the sheet's name.
    parts: HashMap<String, String>,
    formats: FormatList,
    /// The formula of each defined name that records a group.
    shapes: Vec<String>,
}

/// What a sheet's part holds beside its values.
#[derive(Default)]
struct Survey {
    merges: Vec<Range>,
    formulas: usize,
    formulas_with_result: usize,
}

pub(super) fn read(bytes: &[u8], mut package: Package, notes: &mut Notes) -> Result<Drafts> {
    let Outline {
        parts,
        formats,
        shapes,
    } = outline(&mut package)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let (styles, mut drafts) = (
        Styles::new(formats, workbook.has_1904_epoch()),
        Drafts::default(),
    );
    for (_, name) in excel::worksheets(workbook.sheets_metadata(), notes) {
        let (mut cells, mut draft) = (
            workbook.worksheet_cells_reader(&name).map_err(damaged)?,
            Draft::new(&name),
        );
        let (last_row, mut is_done) = (cells.dimensions().end.0 as usize, false);
        let batches = std::iter::from_fn(|| {
            let mut batch = Batch::with_capacity(BATCH_CELLS);
            let mut fill = || {
                while batch.len() < BATCH_CELLS && !is_done {
                    let next = cells.next_cell_with_style_id();
                    is_done = !matches!(next, Ok(Some(_)));
                    batch.extend(next.map_err(damaged)?);
                }
                Ok(())
            };
            fill()
                .map(|()| (!batch.is_empty()).then_some(batch))
                .transpose()
        });
        let build = |batches: std::sync::mpsc::IntoIter<Result<Batch>>| {
            let survey = survey(&mut package, parts.get(&name).map_or("", String::as_str))?;
            for batch in batches {
                for (cell, style) in batch? {
                    progress::report(cell.get_position().0 as usize, last_row)?;
                    styles.put(&mut draft, cell.get_position(), cell.get_value(), style)?;
                }
            }
            survey
                .merges
                .iter()
                .try_for_each(|&merge| draft.merge(merge, LAST_CELL))?;
            shapes
                .iter()
                .filter_map(|formula| areas_on(&name, formula))
                .try_for_each(|rectangles| draft.shape(rectangles))?;
            Ok(survey)
        };
        let survey = pipeline::ahead(batches, WAITING_BATCHES, build)?
            .map_err(|error: crate::base::Error| error.within(&name))?;
        if let unsolved @ 1.. = survey.formulas - survey.formulas_with_result {
            notes.push(format!(
                "{name}: no result is stored for {}; those cells are empty",
                counted(unsolved, "formula")
            ));
        }
        drafts.has_formulas |= survey.formulas > 0;
        drafts.sheets.push(draft);
    }
    Ok(drafts)
}

fn outline(package: &mut Package) -> Result<Outline> {
    let root = package
        .relationships("")?
        .into_iter()
        .find(|link| link.kind == "officeDocument");
    let root = root.map_or("xl/workbook.xml".into(), |link| link.part);
    let links = package.relationships(&root)?;
    let (mut outline, mut in_shape) = (Outline::default(), false);
    package.walk(&root, |xml| {
        match xml {
            Xml::Open("sheet", sheet) => {
                let link = links.iter().find(|link| link.id == sheet.text("id"));
                outline
                    .parts
                    .extend(link.map(|link| (sheet.text("name"), link.part.clone())));
            }
            Xml::Open("definedName", name) if name.text("name").starts_with(GROUP_NAME_PREFIX) => {
                in_shape = true;
                outline.shapes.push(String::new());
            }
            Xml::Text(text) if in_shape => outline
                .shapes
                .last_mut()
                .into_iter()
                .for_each(|formula| formula.push_str(text)),
            _ => in_shape = false,
        }
        Ok(())
    })?;

    let styles = links
        .iter()
        .find(|link| link.kind == "styles")
        .map_or("xl/styles.xml", |link| &link.part);
    let (mut in_formats, mut in_cell_styles) = (false, false);
    package.walk(styles, |xml| {
        match xml {
            Xml::Open("numFmts", _) | Xml::Close("numFmts") => in_formats = !in_formats,
            Xml::Open("cellXfs", _) | Xml::Close("cellXfs") => in_cell_styles = !in_cell_styles,
            Xml::Open("numFmt", format) if in_formats => outline.formats.codes.extend(
                format
                    .number("numFmtId")
                    .map(|id| (id, format.text("formatCode"))),
            ),
            Xml::Open("xf", style) if in_cell_styles => outline
                .formats
                .of_style
                .push(style.number("numFmtId").unwrap_or(0)),
            _ => {}
        }
        Ok(())
    })?;
    Ok(outline)
}

fn survey(package: &mut Package, part: &str) -> Result<Survey> {
    let (mut survey, mut has_result, mut awaits_result, mut in_value) =
        (Survey::default(), false, false, false);
    package.skim(part, "row>", &["f>", "mergeCell"], |xml| {
        match xml {
            // The result of a text formula may well be empty.
            Xml::Open("c", cell) => has_result = cell.get("t").is_some_and(|kind| kind == "str"),
            // Extensions after the cells have `f` elements of their own, but no `c` round them.
            Xml::Open("f", _) => awaits_result = true,
            Xml::Open("v", _) | Xml::Close("v") => in_value = !in_value,
            Xml::Text(_) if in_value => has_result = true,
            Xml::Close("c") if std::mem::take(&mut awaits_result) => {
                survey.formulas += 1;
                survey.formulas_with_result += usize::from(has_result);
            }
            Xml::Open("mergeCell", merge) => {
                let written = merge.text("ref");
                survey.merges.push(area(&written).ok_or_else(|| {
                    damaged(format_args!("the merge {} is no range", excerpt(&written)))
                })?);
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(survey)
}

/// Reads `A1:C3`, `$A$1`, `1:1` or `A:C`.
fn area(written: &str) -> Option<Range> {
    let written = written.trim().replace('$', "");
    Range::parse(&written).or_else(|| {
        let (a, b) = written.split_once(':')?;
        let rows = || {
            Some(Range::spanning(
                Cell::new(whole_number(a)?, 1),
                Cell::new(whole_number(b)?, EDGE),
            ))
        };
        let columns = || {
            Some(Range::spanning(
                Cell::new(1, column_number(a)?),
                Cell::new(EDGE, column_number(b)?),
            ))
        };
        rows().or_else(columns)
    })
}

/// The areas of a formula such as `'My sheet'!$A$1:$B$1,'My sheet'!$C$3`, if they are all on this sheet.
fn areas_on(sheet: &str, formula: &str) -> Option<Vec<Range>> {
    let (quoted, bare) = (
        format!("'{}'!", sheet.replace('\'', "''")),
        format!("{sheet}!"),
    );
    let (mut rest, mut areas) = (
        formula.trim_start_matches(['=', '(']).trim_end_matches(')'),
        Vec::new(),
    );
    while !rest.is_empty() {
        let address = rest
            .strip_prefix(&quoted)
            .or_else(|| rest.strip_prefix(&bare))?;
        // LibreOffice may write a union with a tilde.
        let (address, after) = address.split_once([',', '~']).unwrap_or((address, ""));
        areas.push(area(address)?);
        rest = after;
    }
    Some(areas)
}
