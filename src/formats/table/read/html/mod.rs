//! Reads the tables of a web page, and places their cells as a browser does.

mod page;
mod placer;
mod text;

use std::collections::BTreeMap;

use scraper::ElementRef;

use placer::Placer;
use text::{Setting, has_style, is_hidden, name, shown_text};

use crate::base::phrase::counted;
use crate::base::{Axis, Cell, Notes, Range, Result, interrupt, whole_number};
use crate::formats::Input;
use crate::formats::draft::{Draft, EDGE, Workbook};
use crate::formats::table::web_page::{GROUP_ATTRIBUTE, MOST_COLSPAN};

/// Lists the outermost tables, except for those that only lay out other tables.
#[derive(Default)]
struct Tables<'a> {
    /// The tables are in the order of the page.
    found: Vec<ElementRef<'a>>,
    layouts: usize,
    /// Counts the found tables that have other tables in their cells.
    with_inner_tables: usize,
}

pub(super) fn read(input: &Input, bytes: Vec<u8>, notes: &mut Notes) -> Result<Workbook> {
    let page = page::parse(input, bytes, notes)?;
    let setting = Setting::of_page(&page);

    let tables = Tables::find(page.root_element(), setting)?;
    tables.explain(&input.name, notes);

    let mut workbook = Workbook::default();
    for (number, table) in (1..).zip(tables.found) {
        let added = read_table(table, setting.inside(table)).and_then(|draft| workbook.add(draft));
        added.map_err(|error| input.blame(error.within(format!("table {number}"))))?;
    }
    Ok(workbook)
}

impl<'a> Tables<'a> {
    fn find(root: ElementRef<'a>, setting: Setting) -> Result<Self> {
        let mut tables = Self::default();
        let mut waiting = vec![root];

        while let Some(element) = waiting.pop() {
            interrupt::check()?;

            if name(element) == "table" {
                let has_tables = has_inner_table(element);
                if !has_tables || holds_data(element, setting) {
                    tables.found.push(element);
                    tables.with_inner_tables += usize::from(has_tables);
                    continue;
                }
                tables.layouts += 1;
            }
            waiting.extend(element.children().rev().filter_map(ElementRef::wrap));
        }
        Ok(tables)
    }

    fn explain(&self, file: &str, notes: &mut Notes) {
        if self.layouts > 0 {
            let layouts = counted(self.layouts, "layout table");
            notes.push(format!(
                "{file}: read the tables inside {layouts}, without the text around them"
            ));
        }
        if self.with_inner_tables > 0 {
            let outer = counted(self.with_inner_tables, "table");
            notes.push(format!(
                "{file}: the tables inside the cells of {outer} were read as those cells' text"
            ));
        }
    }
}

/// Decides whether a table that has other tables in its cells holds data, or only arranges a page.
fn holds_data(table: ElementRef, mut setting: Setting) -> bool {
    if matches!(table.attr("role"), Some("presentation" | "none")) {
        return false;
    }

    setting.leaves_out_tables = true;
    let has_text = |cell: ElementRef| !shown_text(cell, setting).trim().is_empty();
    let is_filled = |cell: &ElementRef| has_text(*cell) || has_inner_table(*cell);

    let rows = sections(table)
        .into_iter()
        .flat_map(|section| children(section, &["tr"]));
    let mut row_count = 0;
    let mut record_count = 0;
    for row in rows {
        let filled: Vec<ElementRef> = children(row, &["td", "th"]).filter(is_filled).collect();

        row_count += usize::from(!filled.is_empty());
        if filled.len() > 1 && filled.into_iter().any(has_text) {
            record_count += 1;
        }
    }

    // A title or a footer has a row to itself, while a record has several cells side by side. One
    // such row among others is more likely a menu beside the page's content.
    record_count > 1 || (record_count == 1 && row_count == 1)
}

fn has_inner_table(element: ElementRef) -> bool {
    let mut inner = element.descendent_elements().skip(1);
    inner.any(|other| name(other) == "table")
}

fn read_table(table: ElementRef, setting: Setting) -> Result<Draft> {
    let caption = match children(table, &["caption"]).next() {
        Some(caption) => shown_text(caption, setting),
        None => String::new(),
    };
    let mut reader = TableReader {
        setting,
        draft: Draft::new(&caption),
        placer: Placer::default(),
        shapes: BTreeMap::new(),
    };

    for section in sections(table) {
        reader
            .placer
            .start_section(children(section, &["tr"]).count());
        for row in children(section, &["tr"]) {
            reader.add_row(row, is_hidden(section))?;
        }
    }

    let mut draft = reader.draft;
    for rectangles in reader.shapes.into_values() {
        draft.add_shape(rectangles)?;
    }
    hide_columns(table, &mut draft);
    draft.is_hidden = is_hidden(table);
    Ok(draft)
}

struct TableReader<'a> {
    setting: Setting,
    draft: Draft,
    placer: Placer,
    shapes: BTreeMap<&'a str, Vec<Range>>,
}

impl<'a> TableReader<'a> {
    fn add_row(&mut self, row: ElementRef<'a>, is_section_hidden: bool) -> Result<()> {
        let number = self.placer.start_row();
        if is_section_hidden || is_hidden(row) {
            self.draft.hide(Axis::Row, number..=number);
        }

        // A browser gives a hidden cell no place.
        for cell in children(row, &["td", "th"]).filter(|&cell| !is_hidden(cell)) {
            interrupt::check()?;
            self.add_cell(cell)?;
        }
        Ok(())
    }

    fn add_cell(&mut self, cell: ElementRef<'a>) -> Result<()> {
        let area = self
            .placer
            .place(span(cell, "rowspan"), span(cell, "colspan"));
        self.draft
            .put_text(area.first, shown_text(cell, self.setting))?;

        // Excel also writes a span for a text that only runs on into empty cells. That is not a
        // merge.
        if !has_style(cell, "mso-ignore:colspan") {
            self.draft.merge(area, Cell::new(EDGE, EDGE))?;
        }
        if let Some(group) = cell.attr(GROUP_ATTRIBUTE) {
            self.shapes.entry(group).or_default().push(area);
        }
        Ok(())
    }
}

fn hide_columns(table: ElementRef, draft: &mut Draft) {
    let groups = children(table, &["colgroup"]);
    let mut last: u32 = 0;

    for columns in groups.flat_map(|group| children(group, &["col"])) {
        let first = last.saturating_add(1);
        last = last.saturating_add(span(columns, "span").clamp(1, MOST_COLSPAN));
        if is_hidden(columns) {
            draft.hide(Axis::Column, first..=last);
        }
    }
}

fn children<'a>(parent: ElementRef<'a>, names: &[&str]) -> impl Iterator<Item = ElementRef<'a>> {
    parent
        .child_elements()
        .filter(move |&child| names.contains(&name(child)))
}

/// Returns the row groups from top to bottom. The first head is at the top and the first foot is at
/// the bottom, wherever they are written.
fn sections(table: ElementRef<'_>) -> Vec<ElementRef<'_>> {
    let head = children(table, &["thead"]).next();
    let foot = children(table, &["tfoot"]).next();
    let others = children(table, &["thead", "tbody", "tfoot"])
        .filter(|&section| Some(section) != head && Some(section) != foot);

    head.into_iter().chain(others).chain(foot).collect()
}

/// Reads a span as browsers do. They read the leading digits and ignore the rest.
fn span(cell: ElementRef, attribute: &str) -> u32 {
    let written = cell.attr(attribute).unwrap_or_default();
    let unsigned = written.trim_start().trim_start_matches('+');
    let digit_count = unsigned.bytes().take_while(u8::is_ascii_digit).count();

    whole_number(&unsigned[..digit_count]).unwrap_or(1)
}
