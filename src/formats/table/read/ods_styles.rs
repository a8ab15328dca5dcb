//! Turns OpenDocument's data styles into Excel's format codes, which is how cellsh keeps formats.

use foldhash::HashMap;

use super::xml::{Attributes, Xml};
use crate::base::NumberFormat;
use crate::sheet::CellStyle;

const DATA_STYLES: &[&str] = &[
    "text-style",
    "number-style",
    "percentage-style",
    "currency-style",
    "date-style",
    "time-style",
];

// These keep a damaged file from looping, or from building a huge code.
const MOST_ANCESTORS: usize = 16;
const MOST_SECTION_BYTES: usize = 255;
const MOST_DIGITS: u32 = 30;

#[derive(Default)]
pub(super) struct DataStyles {
    /// By the data style's name.
    formats: HashMap<String, CellStyle>,
    cell_styles: HashMap<String, NamedStyle>,
    open: Option<OpenStyle>,
}

/// A cell style. A name is empty if it has no such thing.
struct NamedStyle {
    data_style: String,
    parent: String,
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

impl DataStyles {
    /// What the cell style of this name has or inherits.
    pub(super) fn of_cell_style(&self, name: &str) -> Option<&CellStyle> {
        let mut style = self.cell_styles.get(name)?;

        for _ in 0..MOST_ANCESTORS {
            if !style.data_style.is_empty() {
                return self.formats.get(&style.data_style);
            }
            style = self.cell_styles.get(&style.parent)?;
        }
        None
    }

    pub(super) fn visit(&mut self, xml: &Xml) {
        let Some(open) = &mut self.open else {
            if let Xml::Open(kind, style) = xml {
                self.start(kind, style);
            }
            return;
        };

        match xml {
            Xml::Close(kind) if DATA_STYLES.contains(kind) => self.finish(),
            Xml::Open("map", map) => {
                if let Some(style) = self.formats.get(&map.text("apply-style-name")) {
                    open.add_section(style.number_format.code());
                }
            }
            Xml::Open("text" | "currency-symbol", _) => open.in_literal = true,
            Xml::Close("text" | "currency-symbol") => open.in_literal = false,
            Xml::Text(text) if open.in_literal => open.add_literal(text),
            Xml::Open(name, part) => open.add_part(name, part),
            _ => {}
        }
    }

    fn start(&mut self, kind: &str, style: &Attributes) {
        if kind == "style" && style.text("family") == "table-cell" {
            let named = NamedStyle {
                data_style: style.text("data-style-name"),
                parent: style.text("parent-style-name"),
            };
            self.cell_styles.insert(style.text("name"), named);
        } else if DATA_STYLES.contains(&kind) {
            self.open = Some(OpenStyle {
                name: style.text("name"),
                is_percentage: kind == "percentage-style",
                is_elapsed: style.text("truncate-on-overflow") == "false",
                ..OpenStyle::default()
            });
        }
    }

    fn finish(&mut self) {
        let Some(open) = self.open.take() else {
            return;
        };

        let mut sections = open.earlier_sections;
        sections.push(open.code);
        let style = CellStyle {
            number_format: NumberFormat::new(&sections.join(";")).into(),
        };
        self.formats.insert(open.name, style);
    }
}

impl OpenStyle {
    fn add_section(&mut self, code: &str) {
        if self.earlier_sections.len() < 3 && code.len() <= MOST_SECTION_BYTES {
            self.earlier_sections.push(code.to_owned());
        }
    }

    fn add_literal(&mut self, text: &str) {
        for character in text.chars() {
            let is_bare = " -:/()$".contains(character) || (character == '%' && self.is_percentage);
            if !is_bare {
                self.code.push('\\');
            }
            self.code.push(character);
        }
    }

    fn add_part(&mut self, name: &str, part: &Attributes) {
        match name {
            "number" => self.code += &number_code(part),
            "scientific-number" => {
                let exponent = zeros(part, "min-exponent-digits", 2);
                self.code += &format!("0{}E+{exponent}", decimals(part));
            }
            "fraction" => self.code += "# ??/??",
            "text-content" => self.code += "@",
            "am-pm" => self.code += "AM/PM",
            _ => self.add_date_part(name, part),
        }
    }

    fn add_date_part(&mut self, name: &str, part: &Attributes) {
        let (short, long) = match name {
            "year" => ("yy", "yyyy"),
            "month" if part.text("textual") == "true" => ("mmm", "mmmm"),
            "month" | "minutes" => ("m", "mm"),
            "day" => ("d", "dd"),
            "day-of-week" => ("ddd", "dddd"),
            "hours" if self.is_elapsed => ("[h]", "[hh]"),
            "hours" => ("h", "hh"),
            "seconds" => ("s", "ss"),
            _ => return,
        };

        self.code += if part.text("style") == "long" {
            long
        } else {
            short
        };
        if name == "seconds" {
            self.code += &decimals(part);
        }
    }
}

fn number_code(part: &Attributes) -> String {
    if part.text("grouping") == "true" {
        return format!("#,##0{}", decimals(part));
    }
    if part.get("decimal-places").is_none() {
        return NumberFormat::standard().code().to_owned();
    }

    match zeros(part, "min-integer-digits", 1).as_str() {
        "" => format!("#{}", decimals(part)),
        digits => format!("{digits}{}", decimals(part)),
    }
}

/// `.00`, or nothing.
fn decimals(part: &Attributes) -> String {
    match zeros(part, "decimal-places", 0).as_str() {
        "" => String::new(),
        digits => format!(".{digits}"),
    }
}

fn zeros(part: &Attributes, attribute: &str, default: u32) -> String {
    let count = part.number(attribute).unwrap_or(default);
    "0".repeat(count.min(MOST_DIGITS) as usize)
}
