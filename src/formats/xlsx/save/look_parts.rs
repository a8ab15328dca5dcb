//! Adds the fonts, fills and borders that formatted cells need to a workbook's styles.

use foldhash::HashMap;
use indexmap::IndexSet;

use crate::base::Result;
use crate::formats::xlsx::parts::{BORDER_SIDES, STRICT_BORDER_SIDES, STRICT_NAMESPACE};
use crate::formats::xml::{Element, Namespaces, Patch, names_before};
use crate::sheet::{Alignment, LookChanges, Rgb};

/// The schema puts a font's children in this order. Only the start of that order is needed here.
const FONT_ORDER: [&str; 11] = [
    "b",
    "i",
    "strike",
    "condense",
    "extend",
    "outline",
    "shadow",
    "u",
    "vertAlign",
    "sz",
    "color",
];

/// The lists of fonts, fills and borders, which must exist in the workbook.
pub(super) struct LookParts<'a> {
    prefix: &'a str,
    border_sides: [&'static str; 4],
    fonts: PartList<'a>,
    fills: PartList<'a>,
    borders: PartList<'a>,
}

/// One of the lists in a workbook's styles, with the items that are added to it.
pub(super) struct PartList<'a> {
    element: Option<&'a Element<'a>>,
    pub(super) known: Vec<&'a Element<'a>>,
    /// Holds the position of each known item by its XML.
    positions: HashMap<&'a str, usize>,
    added: IndexSet<String>,
}

impl<'a> LookParts<'a> {
    pub(super) fn new(styles: &'a Element<'a>) -> Self {
        let is_strict =
            Namespaces::of_root(styles).uri_of(styles.prefix()) == Some(STRICT_NAMESPACE);

        Self {
            prefix: styles.prefix(),
            border_sides: if is_strict {
                STRICT_BORDER_SIDES
            } else {
                BORDER_SIDES
            },
            fonts: PartList::new(styles, "fonts", "font"),
            fills: PartList::new(styles, "fills", "fill"),
            borders: PartList::new(styles, "borders", "border"),
        }
    }

    /// Makes the changes in a copy of a cell style.
    pub(super) fn change(
        &mut self,
        style: &Element,
        changes: LookChanges,
        copy: &mut Patch,
    ) -> Result<()> {
        let LookChanges {
            is_bold,
            is_italic,
            colour,
            fill,
            alignment,
            wraps,
            has_border,
            is_underlined,
            is_struck,
            indent,
        } = changes;

        let emphases = [is_bold, is_italic, is_underlined, is_struck];
        if emphases.iter().any(Option::is_some) || colour.is_some() {
            let font = self.changed_font(style.number("fontId").unwrap_or(0), changes)?;
            copy.set(style, "fontId", self.fonts.position_of(font));
            copy.set(style, "applyFont", 1);
        }
        if let Some(fill) = fill {
            let xml = self.fill(fill);
            copy.set(style, "fillId", self.fills.position_of(xml));
            copy.set(style, "applyFill", 1);
        }
        if let Some(has_border) = has_border {
            let xml = self.border(has_border);
            copy.set(style, "borderId", self.borders.position_of(xml));
            copy.set(style, "applyBorder", 1);
        }
        if alignment.is_some() || wraps.is_some() || indent.is_some() {
            copy.set(style, "applyAlignment", 1);
            change_alignment(style, changes, copy)?;
        }
        Ok(())
    }

    pub(super) fn add_to(self, patch: &mut Patch) {
        for list in [self.fonts, self.fills, self.borders] {
            list.add_to(patch);
        }
    }

    fn changed_font(&self, position: u32, changes: LookChanges) -> Result<String> {
        let prefix = self.prefix;
        let mut xml = match self.fonts.known.get(position as usize) {
            Some(font) => font.outer.to_owned(),
            None => format!("<{prefix}font/>"),
        };

        for (name, flag) in [
            ("b", changes.is_bold),
            ("i", changes.is_italic),
            ("strike", changes.is_struck),
            ("u", changes.is_underlined),
        ] {
            if let Some(is_on) = flag {
                xml = with_font_child(&xml, name, is_on.then(|| format!("<{prefix}{name}/>")))?;
            }
        }
        if let Some(colour) = changes.colour {
            let element = colour.map(|colour| format!("<{prefix}color rgb=\"FF{colour}\"/>"));
            xml = with_font_child(&xml, "color", element)?;
        }
        Ok(xml)
    }

    fn fill(&self, colour: Option<Rgb>) -> String {
        let prefix = self.prefix;
        let pattern = match colour {
            Some(colour) => format!(
                "<{prefix}patternFill patternType=\"solid\"><{prefix}fgColor rgb=\"FF{colour}\"/>\
                 <{prefix}bgColor indexed=\"64\"/></{prefix}patternFill>"
            ),
            None => format!("<{prefix}patternFill patternType=\"none\"/>"),
        };
        format!("<{prefix}fill>{pattern}</{prefix}fill>")
    }

    fn border(&self, has_lines: bool) -> String {
        let prefix = self.prefix;
        let sides = self.border_sides.map(|side| {
            if has_lines {
                format!(
                    "<{prefix}{side} style=\"thin\"><{prefix}color auto=\"1\"/></{prefix}{side}>"
                )
            } else {
                format!("<{prefix}{side}/>")
            }
        });
        format!(
            "<{prefix}border>{}<{prefix}diagonal/></{prefix}border>",
            sides.concat()
        )
    }
}

impl<'a> PartList<'a> {
    pub(super) fn new(styles: &'a Element<'a>, list: &'static str, item: &'static str) -> Self {
        let known: Vec<&Element> = styles.listed(list, item).collect();
        // Of equal items, the first one is kept.
        let positions = known
            .iter()
            .enumerate()
            .rev()
            .map(|(position, item)| (item.outer, position));

        Self {
            element: styles.child(list),
            positions: positions.collect(),
            known,
            added: IndexSet::new(),
        }
    }

    /// Returns the position of an item with this XML, and adds the item if the list lacks it.
    pub(super) fn position_of(&mut self, xml: String) -> usize {
        match self.positions.get(xml.as_str()) {
            Some(&position) => position,
            None => self.known.len() + self.added.insert_full(xml).0,
        }
    }

    pub(super) fn add_to(self, patch: &mut Patch) {
        if let Some(element) = self.element {
            patch.retain(element, |_| true, &Vec::from_iter(self.added));
        }
    }
}

/// Returns a font in which the child with this name is replaced, added or removed.
fn with_font_child(xml: &str, name: &str, new: Option<String>) -> Result<String> {
    let font = Element::parse(xml)?;
    let mut patch = Patch::new(xml);

    match (font.child(name), new) {
        (Some(old), new) => patch.replace(old.outer, new.unwrap_or_default()),
        (None, Some(new)) => {
            patch.insert_child(&font, names_before(name, &FONT_ORDER), new);
        }
        (None, None) => {}
    }
    Ok(patch.finish())
}

fn change_alignment(style: &Element, changes: LookChanges, copy: &mut Patch) -> Result<()> {
    let empty = format!("<{}alignment/>", style.prefix());
    let old = style.child("alignment");
    let xml = old.map_or(empty.as_str(), |old| old.outer);

    let alignment = Element::parse(xml)?;
    let mut patch = Patch::new(xml);
    if let Some(horizontal) = changes.alignment {
        patch.set(&alignment, "horizontal", horizontal.name());
    }
    if let Some(Alignment::General | Alignment::Centre) = changes.alignment {
        patch.unset(&alignment, "indent");
    } else if let Some(indent) = changes.indent {
        patch.set(&alignment, "indent", indent);
    }
    if let Some(wraps) = changes.wraps {
        patch.set(&alignment, "wrapText", u8::from(wraps));
    }

    match old {
        Some(old) => copy.replace(old.outer, patch.finish()),
        None => copy.insert_child(style, &[], patch.finish()),
    }
    Ok(())
}
