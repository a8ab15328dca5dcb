//! Reads the number format and the look of each of a workbook's cell styles.

use super::colours::Colours;
use super::{BORDER_SIDES, STRICT_BORDER_SIDES};
use crate::formats::draft::styles::FormatList;
use crate::formats::xml::Element;
use crate::sheet::{Alignment, Look, Rgb};

pub(super) fn formats(styles: &Element) -> FormatList {
    let mut formats = FormatList::default();

    for format in styles.listed("numFmts", "numFmt") {
        if let Some(id) = format.number("numFmtId") {
            formats.codes.insert(id, format.text("formatCode"));
        }
    }
    for style in styles.listed("cellXfs", "xf") {
        formats.of_style.push(style.number("numFmtId").unwrap_or(0));
    }
    formats
}

/// Returns the look of each cell style. The first style is the workbook's default, which counts as
/// having no look.
pub(super) fn looks(styles: &Element, colours: &Colours) -> Vec<Look> {
    let fonts: Vec<Look> = styles
        .listed("fonts", "font")
        .map(|font| font_look(font, colours))
        .collect();
    let fills: Vec<Option<Rgb>> = styles
        .listed("fills", "fill")
        .map(|fill| fill_colour(fill, colours))
        .collect();
    let borders: Vec<bool> = styles
        .listed("borders", "border")
        .map(has_all_sides)
        .collect();

    let mut looks = vec![Look::default()];
    for style in styles.listed("cellXfs", "xf").skip(1) {
        let mut look = Look {
            fill: part_of(style, "fillId", &fills),
            has_border: part_of(style, "borderId", &borders),
            ..part_of(style, "fontId", &fonts)
        };

        if let Some(alignment) = style.child("alignment") {
            look.alignment = Alignment::named(&alignment.text("horizontal")).unwrap_or_default();
            look.indent = alignment.text("indent").parse().unwrap_or(0);
            look.wraps = alignment.is_true("wrapText");
        }
        looks.push(look);
    }
    looks
}

/// Returns the item of a list that a style refers to by its position.
fn part_of<T: Copy + Default>(style: &Element, attribute: &str, list: &[T]) -> T {
    let position = style.number(attribute).unwrap_or(0);
    list.get(position as usize).copied().unwrap_or_default()
}

fn font_look(font: &Element, colours: &Colours) -> Look {
    // An element such as `<b/>` is on unless its value turns it off.
    let is_on = |name: &str| {
        let flag = font.child(name);
        flag.is_some_and(|flag| !matches!(flag.get("val").as_deref(), Some("0" | "false" | "none")))
    };

    Look {
        is_bold: is_on("b"),
        is_italic: is_on("i"),
        is_underlined: is_on("u"),
        is_struck: is_on("strike"),
        colour: font
            .child("color")
            .and_then(|colour| colours.resolve(colour)),
        ..Look::default()
    }
}

/// A pattern is shown as its background colour, and a gradient as its first colour.
fn fill_colour(fill: &Element, colours: &Colours) -> Option<Rgb> {
    let colour = match fill.child("patternFill") {
        Some(pattern) => match pattern.get("patternType").as_deref() {
            None | Some("none") => None,
            Some("solid") => pattern.child("fgColor"),
            Some(_) => pattern.child("bgColor"),
        },
        None => fill.listed("gradientFill", "stop").next()?.child("color"),
    };
    colours.resolve(colour?)
}

fn has_all_sides(border: &Element) -> bool {
    let has_line = |name: &&str| {
        let style = border.child(name).and_then(|side| side.get("style"));
        style.is_some_and(|style| style != "none")
    };
    BORDER_SIDES.iter().all(has_line) || STRICT_BORDER_SIDES.iter().all(has_line)
}
