//! Opens an xlsx or xlsm file.

use super::parts::{
    COLUMN_PADDING, CellElement, Item, Outline, Piece, Prescan, Shared, SharedFormulas,
    SheetSplitter, Stored, annotations, hides,
};
use super::shapes::GROUP_NAME_PREFIX;
use crate::base::phrase::excerpt;
use crate::base::{Axis, Cell, Notes, Range, Result, pipeline};
use crate::formats::draft::{Draft, Workbook, iso_date, left_out};
use crate::formats::package::Package;
use crate::formats::refusals::damaged;
use crate::formats::xml::{Element, Scanner, Tag, Xml};
use crate::formula::areas_on;
use crate::sheet::{CellStyle, Content, Role, Sheet, Text, Width, format_of};

pub(crate) fn read(package: &Package, outline: &Outline, notes: &mut Notes) -> Result<Workbook> {
    let shared = outline.read_shared(package)?;

    let mut workbook = Workbook::default();
    for entry in &outline.sheets {
        let Some(part) = &entry.part else {
            notes.push(left_out(&entry.name));
            continue;
        };

        let mut file = SheetFile::read(package, part, &entry.name, outline, &shared)?;
        file.draft.is_hidden = entry.is_hidden;
        workbook.add(file.draft)?;
    }
    Ok(workbook)
}

/// Gives a sheet the comments, links and rules that a sheet's part has.
pub(crate) fn read_annotations(package: &Package, part: &str, sheet: &mut Sheet) -> Result<()> {
    annotations::read(package, part, &annotations::frame_of(package, part)?, sheet)
}

/// Holds what has been read from a sheet's part.
pub(crate) struct SheetFile {
    pub(crate) draft: Draft,
    /// The part's XML without the rows.
    pub(crate) frame: String,
    /// Holds the number of the last row in each chunk of the part.
    pub(crate) last_rows: Vec<u32>,
    /// Lists the cells that hold a shared text, each with the number of that text.
    pub(crate) shared_texts: Vec<(Cell, u32)>,
}

impl SheetFile {
    pub(crate) fn read(
        package: &Package,
        part: &str,
        name: &str,
        outline: &Outline,
        shared: &Shared,
    ) -> Result<Self> {
        let reader = SheetReader {
            shared,
            draft: Draft::new(name),
            formulas: SharedFormulas::default(),
            arrays: Vec::new(),
            last_rows: Vec::new(),
            shared_texts: Vec::new(),
        };

        reader
            .read(package, part, outline)
            .map_err(|error| error.within(name))
    }
}

struct SheetReader<'a> {
    shared: &'a Shared,
    draft: Draft,
    formulas: SharedFormulas,
    /// Holds the cells that each array formula fills.
    arrays: Vec<Range>,
    last_rows: Vec<u32>,
    shared_texts: Vec<(Cell, u32)>,
}

impl SheetReader<'_> {
    fn read(mut self, package: &Package, part: &str, outline: &Outline) -> Result<SheetFile> {
        let mut splitter = SheetSplitter::default();

        package.in_chunks(part, "row", |chunks| {
            let pieces = chunks.map(|chunk| splitter.split(chunk?));

            pipeline::in_turns(pieces, &mut self, |piece, turn| {
                let Piece { head, rows } = piece?;
                let rows = Prescan::of(&rows)?;

                turn.take(|reader| reader.read_piece(head, &rows))
            })
        })?;

        for block in &self.arrays {
            self.draft.add_array(*block)?;
        }
        self.read_frame(&Element::parse(&splitter.frame)?)?;
        self.read_shapes(outline)?;
        annotations::read(
            package,
            part,
            &splitter.frame,
            self.draft.sheet_to_annotate(),
        )?;

        Ok(SheetFile {
            draft: self.draft,
            frame: splitter.frame,
            last_rows: self.last_rows,
            shared_texts: self.shared_texts,
        })
    }

    fn read_piece(&mut self, head: Option<String>, rows: &Prescan) -> Result<()> {
        if let Some(head) = head {
            self.read_columns(&head)?;
        }

        let row_before = self.last_rows.last().copied().unwrap_or(0);
        let last_row = rows.for_each(row_before, |item| {
            match item {
                Item::Row(number, row) => self.read_row(*number, *row),
                Item::Cell(element) => self.put(element)?,
            }
            Ok(())
        })?;

        self.last_rows.push(last_row);
        Ok(())
    }

    /// Reads the columns. Their styles must be known before any cell is read, so this cannot wait
    /// for the whole frame.
    fn read_columns(&mut self, head: &str) -> Result<()> {
        let mut scanner = Scanner::new(head);

        while let Some(xml) = scanner.next_chosen()? {
            if let Xml::Open("col", tag) = xml
                && let Some(first) = tag.number("min")
            {
                let last = tag.number("max").unwrap_or(first);
                if hides(tag, "width") {
                    self.draft.hide(Axis::Column, first..=last);
                }
                if let Some(width) = width_of(tag) {
                    self.draft.put_width(first..=last, width);
                }
                if let Some(style) = self
                    .style_named(tag, "style")
                    .filter(|style| !style.is_plain())
                {
                    self.draft.style_lines(Axis::Column, first..=last, style);
                }
            }
        }
        Ok(())
    }

    fn style_named(&self, tag: Tag, attribute: &str) -> Option<CellStyle> {
        self.shared.styles.get(tag.number(attribute)?).cloned()
    }

    fn read_row(&mut self, number: u32, row: Tag) {
        if hides(row, "ht") {
            self.draft.hide(Axis::Row, number..=number);
        }
        if row.is_true("customFormat")
            && let Some(style) = self.style_named(row, "s")
        {
            self.draft.style_lines(Axis::Row, number..=number, style);
        }
    }

    fn put(&mut self, element: &CellElement) -> Result<()> {
        let cell = element.cell;
        let stored = element
            .stored(&self.shared.strings)
            .map_err(|error| error.within(cell))?;
        let has_result = !matches!(stored, Stored::Nothing);
        if let Stored::Shared(number, _) = stored {
            self.shared_texts.push((cell, number));
        }

        // A date that is stored as text needs the workbook's epoch, which even a plain style has.
        let mut style = None;
        if let Some(named) = self.shared.styles.get(element.style)
            && (matches!(stored, Stored::IsoDate(_)) || self.draft.needs_style(cell, named))
        {
            style = Some(named.clone());
        }

        let is_text = matches!(stored, Stored::Text(_) | Stored::Shared(..));
        let markup = element.markup(&stored);
        let mut content = content_of(stored, &mut style);
        if let Some(mut formula) = self.formulas.read(element) {
            if formula.role != Role::Single {
                self.arrays.push(formula.block(cell));
            }
            if has_result {
                formula = formula.with_stored_result(content);
            }
            content = Some(formula.into());
        } else if is_text && content.is_none() {
            self.draft.put_empty_text(cell);
        } else if let Some(markup) = markup {
            content = content.map(|value| value.with_markup(markup));
        }

        match (content, style) {
            (Some(content), style) => self.draft.put(cell, content, style),
            (None, Some(style)) => self.draft.put_style(cell, style),
            (None, None) => Ok(()),
        }
    }

    fn read_frame(&mut self, sheet: &Element) -> Result<()> {
        let protection = sheet.child("sheetProtection");
        self.draft.is_protected = protection.is_some_and(|protection| protection.is_true("sheet"));

        let pane = sheet
            .listed("sheetViews", "sheetView")
            .find_map(|view| view.child("pane"));
        if let Some(pane) = pane.filter(|pane| pane.text("state").starts_with("frozen")) {
            let count = |split| {
                pane.text(split)
                    .parse()
                    .map_or(0, |count: f64| count as u32)
            };
            self.draft.freeze(count("ySplit"), count("xSplit"));
        }

        for merge in sheet.listed("mergeCells", "mergeCell") {
            let written = merge.text("ref");
            let Some(range) = Range::parse_stored(&written) else {
                let written = excerpt(&written);
                return Err(damaged(format!("the merge {written} is not a range")));
            };
            self.draft.merge(range, Cell::LAST)?;
        }
        Ok(())
    }

    fn read_shapes(&mut self, outline: &Outline) -> Result<()> {
        for name in &outline.definitions.names {
            if name.name.starts_with(GROUP_NAME_PREFIX)
                && let Some(rectangles) = areas_on(&self.draft.name, &name.formula)
            {
                self.draft.add_shape(rectangles)?;
            }
        }
        Ok(())
    }
}

fn width_of(column: Tag) -> Option<Width> {
    let with_padding: f64 = column.text("width").parse().ok()?;
    if with_padding == 0.0 {
        return None;
    }

    Some(Width {
        characters: (with_padding - COLUMN_PADDING).round().max(1.0) as u8,
        is_chosen: false,
    })
}

/// Converts a stored value. A date that is stored as text may get another style, so that it is
/// shown as a date.
fn content_of(stored: Stored, style: &mut Option<CellStyle>) -> Option<Content> {
    let format = format_of(style.as_ref());

    match stored {
        Stored::Nothing => None,
        Stored::Number(number) => Some(Content::number(number)),
        Stored::Text(text) => Content::strictly_text(Text::new(text), format),
        Stored::Shared(_, shared) => Content::strictly_text(shared.text.clone(), format),
        Stored::Boolean(truth) => Some(Content::Boolean(truth)),
        Stored::Error(code) => Some(Content::Error(code.into())),
        Stored::IsoDate(text) => iso_date(text, style),
    }
}
