//! Makes a copy of a sheet that looks right in a new workbook, which has no layout of its own yet.

use std::sync::Arc;

use super::Formulas;
use super::template::{MERGE_STYLE, in_usual_namespaces};
use crate::base::{Axis, Cell, Range, Result, progress, text};
use crate::formula::ErrorCode;
use crate::numbers::NumberFormat;
use crate::numbers::number_format::{code_for_all_digits, reads_back};
use crate::sheet::{CellStyle, Comment, Content, Link, LookChanges, Markup, Sheet, Value, Width};

/// Both widths count characters. The first is Excel's default, and a text that is wider than the
/// second is wrapped.
const DEFAULT_WIDTH: usize = 8;
const GREATEST_WIDTH: usize = 60;

pub(super) fn prepare(original: &Sheet, formulas: Formulas) -> Result<Sheet> {
    let mut sheet = original.clone();

    // The styles of the sheet's own workbook are not in the template, so each look is built anew.
    sheet.builder().convert_styles(|style| {
        CellStyle::new(0, style.format().clone()).with_changes(LookChanges::giving(style.look()))
    });

    let mut widths = vec![DEFAULT_WIDTH; original.size().columns() as usize];
    let mut wide_areas = Vec::new();

    for group in original.groups_in_use() {
        let first = group.first();
        progress::report(first.row as usize, original.size().rows() as usize)?;

        let value = original.output_value(first);
        let is_kept_formula = formulas == Formulas::Kept && original.formula(first).is_some();
        if !is_kept_formula && !original.content(first).is_none_or(is_plain) {
            sheet.builder().set_content(first, value.map(plain_content));
        }

        let text = value.map(Value::text).unwrap_or_default();
        let text_width = text.lines().map(text::width).max().unwrap_or(0);
        for area in group.rectangles() {
            let needs = Needs {
                wraps: text_width > GREATEST_WIDTH * area.width() || text.contains('\n'),

                code: value.and_then(code_for_long_number),
            };
            restyle(&mut sheet, area, needs);

            if area.width() == 1 {
                widen(&mut widths, area, text_width);
            } else {
                wide_areas.push((area, text_width));
            }
        }
    }

    // The merged areas come last, because their columns may already be wide enough.
    for (area, text_width) in wide_areas {
        widen(&mut widths, area, text_width);
    }
    choose_widths(&mut sheet, &widths);
    Ok(sheet)
}

/// Returns false for a content that needs something which the new workbook does not have.
fn is_plain(content: &Content) -> bool {
    let is_special = matches!(content, Content::Formula(_) | Content::Error(_));
    !is_special && !matches!(content.markup(), Some(Markup::Metadata(_)))
}

/// A file can only hold the older errors without further parts, so the others become texts.
fn plain_content(value: Value) -> Content {
    match value.content {
        Content::Error(code) if !ErrorCode::parse(code).is_some_and(ErrorCode::is_storable) => {
            Content::Label(code.clone())
        }
        content => content.clone(),
    }
}

/// Excel's General would round a long number that was typed as a text.
fn code_for_long_number(value: Value) -> Option<String> {
    match value.content {
        Content::Text(text) if value.format.is_standard() && !value.format.is_chosen() => {
            code_for_all_digits(text).filter(|_| reads_back(text).is_some())
        }
        _ => None,
    }
}

/// Says what a value needs in order to be readable.
struct Needs {
    wraps: bool,
    code: Option<String>,
}

/// A merge is also centred, unless its look has an alignment.
fn restyle(sheet: &mut Sheet, area: Range, needs: Needs) {
    if !needs.wraps && needs.code.is_none() && area.cell_count() == 1 {
        return;
    }

    let mut style = sheet
        .style(sheet.first(area.first))
        .cloned()
        .unwrap_or_else(CellStyle::plain);
    if area.cell_count() > 1 {
        style = CellStyle::new(MERGE_STYLE, style.format().clone()).with_changes(style.changes());
    }
    if needs.wraps {
        style = style.with_changes(LookChanges {
            wraps: Some(true),
            ..style.changes()
        });
    }
    if let Some(code) = needs.code {
        style = CellStyle::reformatted(Some(&style), NumberFormat::new(&code).into());
    }

    // Each cell of a merge draws its own part of the border.
    let mut cells = Range::from(area.first);
    if style.changes().has_border == Some(true) {
        cells = area;
    }
    for cell in cells.cells() {
        sheet.builder().restyle(cell, style.clone());
    }
}

/// Widens an area's columns equally until the text fits.
fn widen(widths: &mut [usize], area: Range, text_width: usize) {
    let widths = &mut widths[area.first.column as usize - 1..area.last.column as usize];
    let lacking = (text_width + 2).saturating_sub(widths.iter().sum());
    let share = lacking.div_ceil(widths.len());

    for width in widths {
        *width = GREATEST_WIDTH.min(*width + share);
    }
}

/// Only chosen widths are saved, because the others are assumed to be in the file already.
fn choose_widths(sheet: &mut Sheet, needed: &[usize]) {
    for (column, &characters) in (1..).zip(needed) {
        if characters > DEFAULT_WIDTH && sheet.width(column).is_none() {
            sheet
                .builder()
                .put_width(column..=column, chosen(characters as u8));
        }
    }

    for run in sheet.widths().along(Axis::Column).to_vec() {
        sheet
            .builder()
            .put_width(run.lines, chosen(run.value.characters));
    }
}

fn chosen(characters: u8) -> Width {
    Width {
        characters,
        is_chosen: true,
    }
}

/// Drops the rules and the links that refer to something which the new workbook does not have.
pub(super) fn fit_annotations(sheet: &mut Sheet, is_usable: impl Fn(&str) -> bool) {
    let mut rules = sheet.rules().to_vec();
    for rule in &mut rules {
        rule.xml = in_usual_namespaces(&rule.xml).into();
        rule.parts
            .retain(|part| part.formulas.iter().all(|formula| is_usable(formula)));
    }
    sheet.builder().set_rules(rules);

    for cell in Vec::<Cell>::from_iter(sheet.annotated_cells()) {
        let link = sheet.link(cell).filter(|link| {
            link.leads_outside() || is_usable(link.destination().trim_start_matches('#'))
        });
        let link = link.map(|link| Link {
            xml: in_usual_namespaces(&link.xml),
            ..link.clone()
        });
        let comment = sheet.comment(cell).map(|comment| Comment {
            xml: in_usual_namespaces(&comment.xml),
            ..comment.clone()
        });

        sheet.builder().set_link(cell, link.map(Arc::new));
        sheet.builder().set_comment(cell, comment.map(Arc::new));
    }
}

/// A spreadsheet program would leave such a text out of its totals.
pub(super) fn note_on_ambiguous(sheet: &Sheet) -> Option<String> {
    let cell = sheet.ambiguous_cells().next()?;
    let ambiguity = sheet.value(cell)?.ambiguity()?;
    Some(format!(
        "{cell} is written as text, because it has {ambiguity}"
    ))
}
