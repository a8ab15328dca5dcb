//! xlsx and xlsm. calamine streams the cells on one core while the sheet is built on another. The
//! merges are found here, since calamine would parse the sheet again and refuses whole-line ones.

use std::io::Cursor;

use calamine::{Reader, Xlsx};
use foldhash::HashMap;
use itertools::Itertools;

use super::draft::EDGE;
use super::excel::{self, FormatList, LAST_CELL, Styles, cell_at};
use super::package::{Package, Relationship};
use super::xml::Xml;
use super::{Draft, Workbook, damaged};
use crate::base::phrase::{counted, excerpt};
use crate::base::{Cell, Notes, Range, Result, column_number, pipeline, progress, whole_number};
use crate::formats::table::GROUP_NAME_PREFIX;

/// Cells go from thread to thread in batches, of which only so many may wait.
const BATCH_CELLS: usize = 1024;
const WAITING_BATCHES: usize = 128;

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
    formulas_without_result: usize,
}

pub(super) fn read(bytes: &[u8], mut package: Package, notes: &mut Notes) -> Result<Workbook> {
    let outline = read_outline(&mut package)?;
    let mut reader = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let styles = Styles::new(&outline.formats, reader.has_1904_epoch());

    let mut workbook = Workbook::default();
    for (_, name) in excel::worksheets(reader.sheets_metadata(), notes) {
        let mut draft = Draft::new(&name);
        let survey = read_sheet(&mut reader, &mut package, &outline, &styles, &mut draft)
            .map_err(|error| error.within(&name))?;

        if survey.formulas_without_result > 0 {
            let formulas = counted(survey.formulas_without_result, "formula");
            notes.push(format!(
                "{name}: no result is stored for {formulas}; those cells are empty"
            ));
        }
        workbook.has_formulas |= survey.formulas > 0;
        workbook.sheets.push(draft);
    }
    Ok(workbook)
}

fn read_sheet(
    reader: &mut Xlsx<Cursor<&[u8]>>,
    package: &mut Package,
    outline: &Outline,
    styles: &Styles,
    draft: &mut Draft,
) -> Result<Survey> {
    let part = outline.parts.get(&draft.name).cloned().unwrap_or_default();
    let mut cells = reader
        .worksheet_cells_reader(&draft.name)
        .map_err(damaged)?;
    let (last_row, _) = cells.dimensions().end;

    let cells = std::iter::from_fn(|| cells.next_cell_with_style_id().transpose()).fuse();
    let batches = cells.batching(|cells| {
        let batch: Vec<_> = cells.take(BATCH_CELLS).collect();
        if batch.is_empty() { None } else { Some(batch) }
    });

    let survey = pipeline::ahead(batches, WAITING_BATCHES, |batches| {
        let survey = survey(package, &part)?;
        for found in batches.flatten() {
            let (found, style) = found.map_err(damaged)?;
            let cell = cell_at(found.get_position());

            progress::report(cell.row as usize, last_row as usize)?;
            styles.put(draft, cell, found.get_value(), Some(style))?;
        }
        Ok(survey)
    })
    .flatten()?;

    for &merge in &survey.merges {
        draft.merge(merge, LAST_CELL)?;
    }
    for formula in &outline.shapes {
        if let Some(rectangles) = areas_on(&draft.name, formula) {
            draft.add_shape(rectangles)?;
        }
    }
    Ok(survey)
}

fn read_outline(package: &mut Package) -> Result<Outline> {
    let root_links = package.relationships("")?;
    let root = part_of_kind(&root_links, "officeDocument").unwrap_or("xl/workbook.xml");
    let links = package.relationships(root)?;

    let mut outline = Outline::default();
    let mut shape: Option<String> = None;
    package.walk(root, |xml| {
        match xml {
            Xml::Open("sheet", sheet) => {
                if let Some(link) = links.iter().find(|link| link.id == sheet.text("id")) {
                    outline.parts.insert(sheet.text("name"), link.part.clone());
                }
            }
            Xml::Open("definedName", name) if name.text("name").starts_with(GROUP_NAME_PREFIX) => {
                shape = Some(String::new());
            }
            Xml::Text(text) if let Some(formula) = &mut shape => formula.push_str(text),
            Xml::Close("definedName") => outline.shapes.extend(shape.take()),
            _ => {}
        }
        Ok(())
    })?;

    let styles = part_of_kind(&links, "styles").unwrap_or("xl/styles.xml");
    outline.formats = read_formats(package, styles)?;
    Ok(outline)
}

fn part_of_kind<'a>(links: &'a [Relationship], kind: &str) -> Option<&'a str> {
    let link = links.iter().find(|link| link.kind == kind)?;
    Some(&link.part)
}

fn read_formats(package: &mut Package, part: &str) -> Result<FormatList> {
    let mut formats = FormatList::default();
    // Both kinds of element also occur in other lists, with other meanings.
    let mut in_formats = false;
    let mut in_cell_styles = false;

    package.walk(part, |xml| {
        match xml {
            Xml::Open("numFmts", _) => in_formats = true,
            Xml::Close("numFmts") => in_formats = false,
            Xml::Open("cellXfs", _) => in_cell_styles = true,
            Xml::Close("cellXfs") => in_cell_styles = false,
            Xml::Open("numFmt", format) if in_formats => {
                if let Some(id) = format.number("numFmtId") {
                    formats.codes.insert(id, format.text("formatCode"));
                }
            }
            Xml::Open("xf", style) if in_cell_styles => {
                formats.of_style.push(style.number("numFmtId").unwrap_or(0));
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(formats)
}

fn survey(package: &mut Package, part: &str) -> Result<Survey> {
    let mut survey = Survey::default();
    let mut has_formula = false;
    let mut has_result = false;
    let mut in_value = false;

    package.skim(part, "row>", &["f>", "mergeCell"], |xml| {
        match xml {
            Xml::Open("c", cell) => {
                has_formula = false;
                // The result of a text formula may well be empty.
                has_result = cell.text("t") == "str";
            }
            Xml::Open("f", _) => has_formula = true,
            Xml::Open("v", _) => in_value = true,
            Xml::Close("v") => in_value = false,
            Xml::Text(_) if in_value => has_result = true,
            Xml::Close("c") if has_formula => {
                survey.formulas += 1;
                if !has_result {
                    survey.formulas_without_result += 1;
                }
            }
            Xml::Open("mergeCell", merge) => {
                let written = merge.text("ref");
                let Some(range) = parse_area(&written) else {
                    return Err(damaged(format!(
                        "the merge {} is no range",
                        excerpt(&written)
                    )));
                };
                survey.merges.push(range);
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(survey)
}

/// Reads `A1:C3`, `$A$1`, `1:1` or `A:C`.
fn parse_area(written: &str) -> Option<Range> {
    let written = written.trim().replace('$', "");
    if let Some(range) = Range::parse(&written) {
        return Some(range);
    }

    let (from, to) = written.split_once(':')?;
    if let (Some(top), Some(bottom)) = (whole_number(from), whole_number(to)) {
        return Some(Range::spanning(Cell::new(top, 1), Cell::new(bottom, EDGE)));
    }

    let left = column_number(from)?;
    let right = column_number(to)?;
    Some(Range::spanning(Cell::new(1, left), Cell::new(EDGE, right)))
}

/// The areas of a formula such as `'My sheet'!$A$1:$B$1,'My sheet'!$C$3`, if all are on this sheet.
fn areas_on(sheet: &str, formula: &str) -> Option<Vec<Range>> {
    let quoted = format!("'{}'!", sheet.replace('\'', "''"));
    let bare = format!("{sheet}!");

    let mut areas = Vec::new();
    let mut rest = formula.trim_start_matches(['=', '(']).trim_end_matches(')');
    while !rest.is_empty() {
        rest = rest.strip_prefix(&quoted).or(rest.strip_prefix(&bare))?;

        // LibreOffice may write a union with a tilde.
        let (address, after) = rest.split_once([',', '~']).unwrap_or((rest, ""));
        areas.push(parse_area(address)?);
        rest = after;
    }
    Some(areas)
}
