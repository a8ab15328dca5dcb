//! Adds styles for the cells whose number format or look has changed. New styles are only ever
//! appended, so the existing indexes stay valid.

use foldhash::HashMap;
use indexmap::IndexSet;

use super::look_parts::{LookParts, PartList};
use super::new_package::{NewPackage, PartKind};
use crate::base::{Cell, Result};
use crate::formats::draft::styles::FormatList;
use crate::formats::xml::{Element, Patch, escape_attribute, names_before};
use crate::numbers::NumberFormat;
use crate::sheet::{CellStyle, Content, LookChanges, Sheet, Value, format_of};

/// Lower ids stand for built-in formats.
const FIRST_CUSTOM_ID: u32 = 164;
/// These built-in formats are the short date, without and with its time.
const SHORT_DATE_IDS: [u32; 2] = [14, 22];
/// The schema puts the lists of a workbook's styles in this order.
const LISTS: [&str; 6] = [
    "numFmts",
    "fonts",
    "fills",
    "borders",
    "cellStyleXfs",
    "cellXfs",
];
/// Excel expects these first items in each list, so a workbook that lacks them gets them. `~`
/// stands for the namespace prefix.
const FIRST_ITEMS: [(&str, &[&str]); 4] = [
    (
        "fonts",
        &[r#"<~font><~sz val="11"/><~name val="Calibri"/></~font>"#],
    ),
    (
        "fills",
        &[
            r#"<~fill><~patternFill patternType="none"/></~fill>"#,
            r#"<~fill><~patternFill patternType="gray125"/></~fill>"#,
        ],
    ),
    ("borders", &["<~border/>"]),
    (
        "cellXfs",
        &[r#"<~xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>"#],
    ),
];

pub(super) struct NewStyles<'a> {
    known: &'a FormatList,
    styles: IndexSet<NewStyle<'a>>,
}

/// Names the style of a changed cell. A new style only gets its index once the workbook's list of
/// styles has been searched for an equal one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StyleRef {
    Known(u32),
    New(u32),
}

/// Holds the index of each new style in the saved workbook.
#[derive(Default)]
pub(super) struct StyleIndices(Vec<u32>);

impl StyleIndices {
    pub(super) fn of(&self, style: StyleRef) -> u32 {
        match style {
            StyleRef::Known(index) => index,
            StyleRef::New(position) => self.0[position as usize],
        }
    }
}

/// One of the workbook's styles, with another number format or with changes to its look.
#[derive(PartialEq, Eq, Hash)]
struct NewStyle<'a> {
    like: u32,
    /// This is `None` if the number format stays.
    code: Option<Code<'a>>,
    changes: LookChanges,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Code<'a> {
    text: &'a str,
    /// False if the code comes from a file, where it may stand for a built-in format.
    is_literal: bool,
}

impl<'a> NewStyles<'a> {
    pub(super) fn new(known: &'a FormatList) -> Self {
        Self {
            known,
            styles: IndexSet::new(),
        }
    }

    pub(super) fn for_cell(&mut self, sheet: &'a Sheet, cell: Cell) -> StyleRef {
        let style = sheet.style(cell);

        // Each rectangle of a group shows its number in the format of the group's first cell.
        let (format, text) = match sheet.saved_content(cell).and_then(Content::resolved) {
            Some(content @ (Content::Number { .. } | Content::Field(_))) => {
                let format = sheet.format(cell);
                (format, Value { content, format }.saved_code())
            }
            _ => (format_of(style), format_of(style).code()),
        };

        let is_literal = format.is_chosen() || text != format.code();
        self.with_code(style, Code { text, is_literal })
    }

    pub(super) fn for_line(&mut self, style: Option<&'a CellStyle>) -> StyleRef {
        let format = format_of(style);
        let code = Code {
            text: format.code(),
            is_literal: format.is_chosen(),
        };
        self.with_code(style, code)
    }

    /// Returns a style that looks like `model` but has this number format.
    fn with_code(&mut self, model: Option<&CellStyle>, code: Code<'a>) -> StyleRef {
        let known_count = self.known.of_style.len() as u32;
        let like = model
            .map(CellStyle::index)
            .filter(|&index| index < known_count)
            .unwrap_or(0);
        let changes = model.map(CellStyle::changes).unwrap_or_default();

        let known_id = self.known.of_style.get(like as usize).copied().unwrap_or(0);
        let is_unformatted = like == 0 && code.text == NumberFormat::standard().code();
        let has_same_code = code.text == self.known.code(known_id)
            && (!code.is_literal || self.known.is_exact(known_id));
        let keeps_code = is_unformatted || has_same_code;
        if keeps_code && changes.is_empty() {
            return StyleRef::Known(like);
        }

        let code = (!keeps_code).then_some(code);
        let (position, _) = self.styles.insert_full(NewStyle {
            like,
            code,
            changes,
        });
        StyleRef::New(position as u32)
    }

    pub(super) fn add_to(self, parts: &mut NewPackage) -> Result<StyleIndices> {
        let mut indices = StyleIndices::default();
        if self.styles.is_empty() {
            return Ok(indices);
        }

        let part = match parts.outline.styles_part(parts.package) {
            Some(part) => part,
            None => {
                parts
                    .add(
                        &parts.outline.part,
                        &PartKind::STYLES,
                        &parts.empty_part("styleSheet")?,
                    )?
                    .name
            }
        };
        parts.patch(&part, |root, patch| {
            add_first_items(root, patch);
            Ok(())
        })?;

        parts.patch(&part, |root, patch| {
            let ids = self.add_formats(root, patch);
            indices = self.add_styles(root, &ids, patch)?;
            Ok(())
        })?;
        Ok(indices)
    }

    /// Adds the number formats that the workbook lacks. Returns the id of each code that the new
    /// styles use.
    fn add_formats(&self, root: &Element, patch: &mut Patch) -> HashMap<Code<'a>, u32> {
        let prefix = root.prefix();
        let first_id = first_unused_id(root);
        let mut new_codes = IndexSet::new();
        let mut ids = HashMap::default();

        for code in self.styles.iter().filter_map(|style| style.code) {
            ids.entry(code)
                .or_insert_with(|| match self.known_id(code) {
                    Some(id) => id,
                    None => first_id.saturating_add(new_codes.insert_full(code.text).0 as u32),
                });
        }

        let mut added = Vec::new();
        for (position, code) in (0..).zip(new_codes) {
            let id = first_id.saturating_add(position);
            added.push(format!(
                "<{prefix}numFmt numFmtId=\"{id}\" formatCode=\"{}\"/>",
                escape_attribute(code)
            ));
        }

        match root.child("numFmts") {
            _ if added.is_empty() => {}
            Some(list) => {
                patch.set(list, "count", list.chosen_children().count() + added.len());
                patch.append(list, added.concat());
            }
            None => {
                let list = format!(
                    "<{prefix}numFmts count=\"{}\">{}</{prefix}numFmts>",
                    added.len(),
                    added.concat()
                );
                patch.insert_child(root, &[], list);
            }
        }
        ids
    }

    /// Returns an id that means exactly this code, in every country.
    fn known_id(&self, code: Code) -> Option<u32> {
        // A file's short date stays a short date, which each country writes in its own way.
        let short_dates = SHORT_DATE_IDS.into_iter().filter(|_| !code.is_literal);
        let ids = (0..FIRST_CUSTOM_ID).chain(self.known.of_style.iter().copied());
        let exact = ids.filter(|&id| self.known.is_exact(id));

        exact
            .chain(short_dates)
            .find(|&id| self.known.code(id) == code.text)
    }

    fn add_styles(
        &self,
        root: &Element,
        ids: &HashMap<Code, u32>,
        patch: &mut Patch,
    ) -> Result<StyleIndices> {
        let mut list = PartList::new(root, "cellXfs", "xf");
        let mut look_parts = LookParts::new(root);
        let mut indices = Vec::new();

        for NewStyle {
            like,
            code,
            changes,
        } in &self.styles
        {
            let model = list.known[*like as usize];
            let mut copy = Patch::new(model.outer);

            if let Some(code) = code {
                copy.set(model, "numFmtId", ids[code]);
                copy.set(model, "applyNumberFormat", 1);
            }
            look_parts.change(model, *changes, &mut copy)?;
            indices.push(list.position_of(copy.finish()) as u32);
        }

        list.add_to(patch);
        look_parts.add_to(patch);
        Ok(StyleIndices(indices))
    }
}

/// The styles of conditional formats define number formats too, and share their ids with the list.
fn first_unused_id(root: &Element) -> u32 {
    let elements = root.descendants().into_iter();
    let used_ids = elements.filter_map(|element| element.number("numFmtId"));

    used_ids
        .map(|id| id.saturating_add(1))
        .fold(FIRST_CUSTOM_ID, u32::max)
}

fn add_first_items(root: &Element, patch: &mut Patch) {
    let prefix = root.prefix();

    for (name, items) in FIRST_ITEMS {
        let list = root.child(name);
        let count = list.map_or(0, |list| list.chosen_children().count());
        let missing: Vec<String> = items
            .iter()
            .skip(count)
            .map(|item| item.replace('~', prefix))
            .collect();

        match list {
            Some(list) => patch.retain(list, |_| true, &missing),
            None => {
                let earlier = names_before(name, &LISTS);
                let xml = format!(
                    "<{prefix}{name} count=\"{}\">{}</{prefix}{name}>",
                    missing.len(),
                    missing.concat()
                );
                patch.insert_child(root, earlier, xml);
            }
        }
    }
}
