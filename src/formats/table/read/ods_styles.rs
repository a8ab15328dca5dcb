//! Turns OpenDocument's data styles into Excel's format codes, which is how cellsh keeps number formats.

use foldhash::HashMap;

use super::package::{Element, Xml};
use crate::formats::table::numbers::{Formatter, GENERAL};

const DATA_STYLES: [&str; 6] = [
    "text-style",
    "number-style",
    "percentage-style",
    "currency-style",
    "date-style",
    "time-style",
];

pub(super) struct DataStyles {
    /// By the data style's name.
    formats: HashMap<String, (String, Formatter)>,
    /// Each cell style's data style and parent.
    cell_styles: HashMap<String, (String, String)>,
    general: Formatter,
    open: Option<OpenStyle>,
}

#[derive(Default)]
struct OpenStyle {
    name: String,
    code: String,
    /// The codes for positive and then negative numbers, where those have styles of their own.
    earlier_sections: Vec<String>,
    in_literal: bool,
    is_percentage: bool,
    is_elapsed: bool,
}

impl Default for DataStyles {
    fn default() -> Self {
        Self {
            formats: HashMap::default(),
            cell_styles: HashMap::default(),
            general: Formatter::new(GENERAL),
            open: None,
        }
    }
}

impl DataStyles {
    pub(super) fn formatter(&self, cell_style: &str) -> &Formatter {
        let lineage = std::iter::successors(self.cell_styles.get(cell_style), |(_, parent)| {
            self.cell_styles.get(parent)
        });
        let inherited = lineage
            .take(16)
            .find(|(data_style, _)| !data_style.is_empty());
        inherited
            .and_then(|(data_style, _)| self.formats.get(data_style))
            .map_or(&self.general, |(_, formatter)| formatter)
    }

    pub(super) fn visit(&mut self, xml: &Xml) {
        match (xml, &mut self.open) {
            (Xml::Open("style", style), None) if style.text("family") == "table-cell" => {
                self.cell_styles.insert(
                    style.text("name"),
                    (
                        style.text("data-style-name"),
                        style.text("parent-style-name"),
                    ),
                );
            }
            (Xml::Open(kind, style), None) if DATA_STYLES.contains(kind) => {
                let (is_percentage, is_elapsed) = (
                    *kind == "percentage-style",
                    style.text("truncate-on-overflow") == "false",
                );
                self.open = Some(OpenStyle {
                    name: style.text("name"),
                    is_percentage,
                    is_elapsed,
                    ..OpenStyle::default()
                });
            }
            (Xml::Close(kind), Some(open)) if DATA_STYLES.contains(kind) => {
                open.earlier_sections.push(std::mem::take(&mut open.code));
                let code = open.earlier_sections.join(";");
                self.formats.insert(
                    std::mem::take(&mut open.name),
                    (code.clone(), Formatter::new(&code)),
                );
                self.open = None;
            }
            (Xml::Open("map", map), Some(open)) if open.earlier_sections.len() < 3 => {
                let code = self
                    .formats
                    .get(&map.text("apply-style-name"))
                    .map(|(code, _)| code);
                open.earlier_sections
                    .extend(code.filter(|code| code.len() < 256).cloned());
            }
            (
                Xml::Open("text" | "currency-symbol", _) | Xml::Close("text" | "currency-symbol"),
                Some(open),
            ) => open.in_literal = !open.in_literal,
            (Xml::Text(text), Some(open)) if open.in_literal => open.add_literal(text),
            (Xml::Open(name, part), Some(open)) => open.add_part(name, part),
            _ => {}
        }
    }
}

impl OpenStyle {
    fn add_literal(&mut self, text: &str) {
        for character in text.chars() {
            if !(" -:/()$".contains(character) || (character == '%' && self.is_percentage)) {
                self.code.push('\\');
            }
            self.code.push(character);
        }
    }

    fn add_part(&mut self, name: &str, part: &Element) {
        let long_or = |long: &str, short: &str| {
            if part.text("style") == "long" {
                long
            } else {
                short
            }
            .to_owned()
        };
        let zeros = |attribute, default| {
            "0".repeat(part.number(attribute).unwrap_or(default).min(30) as usize)
        };
        let decimals = Some(zeros("decimal-places", 0))
            .filter(|zeros| !zeros.is_empty())
            .map(|zeros| format!(".{zeros}"))
            .unwrap_or_default();
        let is_grouped = part.text("grouping") == "true";
        let code = match name {
            "number" if part.get("decimal-places").is_none() && !is_grouped => GENERAL.into(),
            "number" if is_grouped => format!("#,##0{decimals}"),
            "number" => format!("{:#>1}{decimals}", zeros("min-integer-digits", 1)),
            "scientific-number" => format!("0{decimals}E+{}", zeros("min-exponent-digits", 2)),
            "fraction" => "# ??/??".into(),
            "text-content" => "@".into(),
            "year" => long_or("yyyy", "yy"),
            "month" if part.text("textual") == "true" => long_or("mmmm", "mmm"),
            "month" | "minutes" => long_or("mm", "m"),
            "day" => long_or("dd", "d"),
            "day-of-week" => long_or("dddd", "ddd"),
            "hours" if self.is_elapsed => long_or("[hh]", "[h]"),
            "hours" => long_or("hh", "h"),
            "seconds" => long_or("ss", "s") + &decimals,
            "am-pm" => "AM/PM".into(),
            _ => return,
        };
        self.code += &code;
    }
}
