//! Adds styles for the cells whose number format has changed. New styles are only ever appended, so
//! the existing indexes stay valid.

use foldhash::HashMap;

use super::new_package::NewPackage;
use crate::base::{Cell, Result};
use crate::formats::draft::styles::FormatList;
use crate::formats::xml::{Element, Patch, escape_attribute};
use crate::numbers::NumberFormat;
use crate::sheet::{CellStyle, Content, Sheet, Value, format_of};

/// Lower ids stand for built-in formats.
const FIRST_CUSTOM_ID: u32 = 164;
const PLAIN_STYLE: &str = r#"numFmtId="0" fontId="0" fillId="0" borderId="0""#;
/// Excel needs at least these styles, so a workbook without styles gets them.
const MINIMAL_STYLES: &str = concat!(
    r#"<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>"#,
    r#"<fills count="2"><fill><patternFill patternType="none"/></fill>"#,
    r#"<fill><patternFill patternType="gray125"/></fill></fills>"#,
    r#"<borders count="1"><border/></borders>"#,
);

pub(super) struct NewStyles<'a> {
    known: &'a FormatList,
    styles: Vec<NewStyle>,
    indices: HashMap<NewStyle, u32>,
}

/// One of the workbook's styles with another number format.
#[derive(Clone, PartialEq, Eq, Hash)]
struct NewStyle {
    like: u32,
    code: String,
}

impl<'a> NewStyles<'a> {
    pub(super) fn new(known: &'a FormatList) -> Self {
        Self {
            known,
            styles: Vec::new(),
            indices: HashMap::default(),
        }
    }

    /// Returns the index of a style that looks like `model` but has the cell's number format.
    pub(super) fn index_for(
        &mut self,
        sheet: &Sheet,
        cell: Cell,
        model: Option<&CellStyle>,
    ) -> u32 {
        let known_count = self.known.of_style.len() as u32;
        let style = sheet.style(cell);
        let like = model
            .map(CellStyle::index)
            .filter(|&index| index < known_count)
            .unwrap_or(0);

        // Each rectangle of a group shows its number in the format of the group's first cell.
        let code = match sheet.saved_content(cell).and_then(Content::resolved) {
            Some(content @ (Content::Number { .. } | Content::Field(_))) => {
                let format = sheet.format(cell);
                Value { content, format }.saved_code()
            }
            _ => format_of(style).code(),
        };
        let known_id = self.known.of_style.get(like as usize).copied().unwrap_or(0);
        let is_unstyled = like == 0 && code == NumberFormat::standard().code();
        if is_unstyled || code == self.known.code(known_id) {
            return like;
        }

        let code = code.to_owned();
        *self
            .indices
            .entry(NewStyle { like, code })
            .or_insert_with_key(|new| {
                self.styles.push(new.clone());
                // A workbook without styles first gets a plain style at index 0.
                known_count.max(1) + self.styles.len() as u32 - 1
            })
    }

    pub(super) fn add_to(self, parts: &mut NewPackage) -> Result<()> {
        if self.styles.is_empty() {
            return Ok(());
        }

        let part = match parts.outline.styles_part(parts.package) {
            Some(part) => part,
            None => {
                parts
                    .add("styles", "styles", "styleSheet", MINIMAL_STYLES)?
                    .name
            }
        };
        if self.known.of_style.is_empty() {
            parts.patch(&part, |root, patch| {
                add_plain_style(root, patch);
                Ok(())
            })?;
        }

        parts.patch(&part, |root, patch| {
            let ids = self.add_formats(root, patch);
            if let Some(list) = root.child("cellXfs") {
                self.add_styles(list, &ids, patch);
            }
            Ok(())
        })
    }

    /// Adds the number formats that the workbook lacks. Returns the id of each code that the new
    /// styles use.
    fn add_formats(&self, root: &Element, patch: &mut Patch) -> HashMap<&str, u32> {
        let prefix = root.prefix();
        let mut next_id = first_unused_id(root);
        let mut ids = HashMap::default();
        let mut added = Vec::new();

        for NewStyle { code, .. } in &self.styles {
            ids.entry(code.as_str()).or_insert_with(|| {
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

    fn add_styles(&self, list: &Element, ids: &HashMap<&str, u32>, patch: &mut Patch) {
        let known: Vec<&Element> = list.children("xf").collect();
        patch.set(list, "count", known.len() + self.styles.len());

        for NewStyle { like, code } in &self.styles {
            let model = known[*like as usize];
            let mut copy = Patch::new(model.outer);
            copy.set(model, "numFmtId", ids[code.as_str()]);
            copy.set(model, "applyNumberFormat", 1);
            patch.append(list, copy.finish());
        }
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

fn add_plain_style(root: &Element, patch: &mut Patch) {
    let prefix = root.prefix();
    let style = format!("<{prefix}xf {PLAIN_STYLE}/>");

    match root.child("cellXfs") {
        Some(list) => patch.append(list, style),
        None => {
            let earlier = ["numFmts", "fonts", "fills", "borders", "cellStyleXfs"];
            patch.insert_child(
                root,
                &earlier,
                format!("<{prefix}cellXfs>{style}</{prefix}cellXfs>"),
            );
        }
    }
}
