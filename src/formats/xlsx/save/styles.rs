//! Adds styles for the cells whose number format or look has changed. New styles are only ever
//! appended, so the existing indexes stay valid.

use std::collections::BTreeMap;

use foldhash::HashMap;
use indexmap::IndexSet;

use super::line_changes::NewLineStyles;
use super::look_parts::LookParts;
use super::new_package::{NewPackage, PartKind};
use crate::base::{Cell, Result};
use crate::formats::draft::styles::FormatList;
use crate::formats::xml::{Element, Patch, escape_attribute, names_before};
use crate::numbers::NumberFormat;
use crate::sheet::{CellStyle, Content, LookChanges, Sheet, Value, format_of};

/// Lower ids stand for built-in formats.
const FIRST_CUSTOM_ID: u32 = 164;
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
    styles: IndexSet<NewStyle>,
}

/// One of the workbook's styles, with another number format or with changes to its look.
#[derive(PartialEq, Eq, Hash)]
struct NewStyle {
    like: u32,
    /// This is `None` if the number format stays.
    code: Option<String>,
    changes: LookChanges,
}

impl<'a> NewStyles<'a> {
    pub(super) fn new(known: &'a FormatList) -> Self {
        Self {
            known,
            styles: IndexSet::new(),
        }
    }

    /// Returns the index of a style that looks like `model` but has the cell's number format.
    pub(super) fn index_for(
        &mut self,
        sheet: &Sheet,
        cell: Cell,
        model: Option<&CellStyle>,
    ) -> u32 {
        // Each rectangle of a group shows its number in the format of the group's first cell.
        let code = match sheet.saved_content(cell).and_then(Content::resolved) {
            Some(content @ (Content::Number { .. } | Content::Field(_))) => {
                let format = sheet.format(cell);
                Value { content, format }.saved_code()
            }
            _ => format_of(sheet.style(cell)).code(),
        };
        self.index_with_code(model, code)
    }

    pub(super) fn indices_for_lines(&mut self, styles: &NewLineStyles) -> BTreeMap<u32, u32> {
        let mut indices = BTreeMap::new();

        for (&line, style) in styles {
            let style = style.as_ref();
            indices.insert(line, self.index_with_code(style, format_of(style).code()));
        }
        indices
    }

    fn index_with_code(&mut self, model: Option<&CellStyle>, code: &str) -> u32 {
        let known_count = self.known.of_style.len() as u32;
        let like = model
            .map(CellStyle::index)
            .filter(|&index| index < known_count)
            .unwrap_or(0);
        let changes = model.map(CellStyle::changes).unwrap_or_default();

        let known_id = self.known.of_style.get(like as usize).copied().unwrap_or(0);
        let is_unformatted = like == 0 && code == NumberFormat::standard().code();
        let keeps_code = is_unformatted || code == self.known.code(known_id);
        if keeps_code && changes.is_empty() {
            return like;
        }

        let code = (!keeps_code).then(|| code.to_owned());
        let (position, _) = self.styles.insert_full(NewStyle {
            like,
            code,
            changes,
        });

        // A workbook without styles first gets a plain style at index 0.
        known_count.max(1) + position as u32
    }

    pub(super) fn add_to(self, parts: &mut NewPackage) -> Result<()> {
        if self.styles.is_empty() {
            return Ok(());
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
            match root.child("cellXfs") {
                Some(list) => self.add_styles(root, list, &ids, patch),
                None => Ok(()),
            }
        })
    }

    /// Adds the number formats that the workbook lacks. Returns the id of each code that the new
    /// styles use.
    fn add_formats(&self, root: &Element, patch: &mut Patch) -> HashMap<&str, u32> {
        let prefix = root.prefix();
        let mut next_id = first_unused_id(root);
        let mut ids = HashMap::default();
        let mut added = Vec::new();

        for code in self.styles.iter().filter_map(|style| style.code.as_deref()) {
            ids.entry(code).or_insert_with(|| {
                self.known_id(code).unwrap_or_else(|| {
                    let code = escape_attribute(code);
                    added.push(format!(
                        "<{prefix}numFmt numFmtId=\"{next_id}\" formatCode=\"{code}\"/>"
                    ));
                    let id = next_id;
                    next_id = next_id.saturating_add(1);
                    id
                })
            });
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

    fn known_id(&self, code: &str) -> Option<u32> {
        let mut used = self.known.of_style.iter().copied().chain([0]);
        used.find(|&id| self.known.code(id) == code)
    }

    fn add_styles(
        &self,
        root: &Element,
        list: &Element,
        ids: &HashMap<&str, u32>,
        patch: &mut Patch,
    ) -> Result<()> {
        let known: Vec<&Element> = list.children("xf").collect();
        let mut look_parts = LookParts::new(root);
        patch.set(list, "count", known.len() + self.styles.len());

        for NewStyle {
            like,
            code,
            changes,
        } in &self.styles
        {
            let model = known[*like as usize];
            let mut copy = Patch::new(model.outer);

            if let Some(code) = code {
                copy.set(model, "numFmtId", ids[code.as_str()]);
                copy.set(model, "applyNumberFormat", 1);
            }
            look_parts.change(model, *changes, &mut copy)?;
            patch.append(list, copy.finish());
        }

        look_parts.add_to(patch);
        Ok(())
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
