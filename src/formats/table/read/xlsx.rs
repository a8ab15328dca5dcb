//! xlsx and xlsm.

use super::{Draft, Workbook};
use crate::base::phrase::{counted, excerpt};
use crate::base::{Axis, Notes, Range, Result};
use crate::formats::table::damaged;
use crate::formats::table::excel::LAST_CELL;
use crate::formats::table::package::Package;
use crate::formats::table::xlsx::{
    CellElement, Outline, RowScanner, SheetSplitter, Stored, parse_area,
};
use crate::formats::table::xml::Element;
use crate::sheet::Content;

pub(super) fn read(package: &Package, notes: &mut Notes) -> Result<Workbook> {
    let outline = Outline::read(package)?;

    let mut workbook = Workbook::default();
    for entry in &outline.sheets {
        let name = &entry.name;
        let Some(part) = &entry.part else {
            notes.push(super::left_out(name));
            continue;
        };

        let mut reader = SheetReader::new(&outline, name);
        reader
            .read(package, part)
            .map_err(|error| error.within(name))?;
        reader.draft.is_hidden = entry.is_hidden;

        if reader.formulas_without_result > 0 {
            let formulas = counted(reader.formulas_without_result, "formula");
            notes.push(format!(
                "{name}: no result is stored for {formulas}; those cells are empty"
            ));
        }
        workbook.has_formulas |= reader.has_formulas;
        workbook.add(reader.draft)?;
    }
    Ok(workbook)
}

struct SheetReader<'a> {
    outline: &'a Outline,
    draft: Draft,
    last_row: u32,
    has_formulas: bool,
    formulas_without_result: usize,
}

impl<'a> SheetReader<'a> {
    fn new(outline: &'a Outline, name: &str) -> Self {
        Self {
            outline,
            draft: Draft::new(name),
            last_row: 0,
            has_formulas: false,
            formulas_without_result: 0,
        }
    }

    fn read(&mut self, package: &Package, part: &str) -> Result<()> {
        let mut splitter = SheetSplitter::default();
        package.stream(part, "row", |stretch| {
            self.read_rows(splitter.rows_in(stretch)?)
        })?;
        self.read_frame(&Element::parse(&splitter.frame)?)?;

        for formula in &self.outline.shapes {
            if let Some(rectangles) = areas_on(&self.draft.name, formula) {
                self.draft.add_shape(rectangles)?;
            }
        }
        Ok(())
    }

    fn read_rows(&mut self, rows: &str) -> Result<()> {
        let mut scanner = RowScanner::new(rows, self.last_row);

        while let Some(row) = scanner.next_row()? {
            if row.is_true("hidden") {
                let number = scanner.place.row;
                self.draft.hide(Axis::Row, number..=number);
            }
            while let Some(element) = scanner.next_cell()? {
                self.put(&element)?;
            }
        }

        self.last_row = scanner.place.row;
        Ok(())
    }

    fn put(&mut self, element: &CellElement) -> Result<()> {
        let cell = element.cell;
        let style = self.outline.styles.get(element.style);
        let stored = element
            .stored(&self.outline.strings)
            .map_err(|error| error.within(cell))?;
        self.has_formulas |= element.has_formula;

        match stored {
            Stored::Nothing => {
                self.formulas_without_result += usize::from(element.has_formula);
                Ok(())
            }
            Stored::Number(number) => self.draft.put_number(cell, number, style),
            Stored::Text(text) => self.draft.put_text(cell, text.as_ref()),
            Stored::Shared(text) => self.draft.put_text(cell, text.clone()),
            Stored::Boolean(truth) => self.draft.put(cell, Content::Boolean(truth), None),
            Stored::Error(code) => self.draft.put(cell, Content::Error(code.into()), None),
            Stored::IsoDate(text) => self.draft.put_iso_date(cell, text, style),
        }
    }

    fn read_frame(&mut self, sheet: &Element) -> Result<()> {
        for columns in sheet.listed("cols", "col") {
            if columns.is_true("hidden")
                && let Some(first) = columns.number("min")
            {
                let last = columns.number("max").unwrap_or(first);
                self.draft.hide(Axis::Column, first..=last);
            }
        }

        for merge in sheet.listed("mergeCells", "mergeCell") {
            let written = merge.text("ref");
            let Some(range) = parse_area(&written) else {
                let written = excerpt(&written);
                return Err(damaged(format!("the merge {written} is no range")));
            };
            self.draft.merge(range, LAST_CELL)?;
        }
        Ok(())
    }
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
