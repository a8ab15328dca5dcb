//! Turns one of OpenDocument's data styles into an Excel format code, which is how cellsh stores
//! formats.

use super::attributes::count;
use crate::formats::xml::{Tag, Xml};
use crate::numbers::NumberFormat;

// These two limits keep a damaged file from building a huge code.
const MOST_SECTION_BYTES: usize = 255;
const MOST_DIGITS: u32 = 30;
const MOST_SECTIONS: usize = 4;

/// Excel implies these conditions for a code with one or two earlier sections.
const IMPLIED: [&[&str]; 2] = [&[">=0"], &[">0", "<0"]];

#[derive(Default)]
pub(super) struct FormatCode {
    /// Holds the sections that apply to the numbers which meet their conditions.
    earlier_sections: Vec<Section>,
    /// Holds the code for all other values.
    code: String,
    in_literal: bool,
    is_percentage: bool,
    /// True if the next unit of time counts on past its usual end, as hours do in `[h]`.
    is_elapsed: bool,
}

struct Section {
    condition: String,
    code: String,
}

impl FormatCode {
    pub(super) fn new(style: Tag) -> Self {
        Self {
            is_percentage: style.name() == "percentage-style",
            is_elapsed: style.text("truncate-on-overflow") == "false",
            ..Self::default()
        }
    }

    /// Adds an earlier section. `condition` is written like `value()>=0`.
    pub(super) fn add_section(&mut self, condition: &str, code: &str) {
        if self.earlier_sections.len() + 1 < MOST_SECTIONS && code.len() <= MOST_SECTION_BYTES {
            let comparison = condition.replace(' ', "").replace("!=", "<>");
            self.earlier_sections.push(Section {
                condition: comparison.trim_start_matches("value()").to_owned(),
                code: code.to_owned(),
            });
        }
    }

    pub(super) fn visit(&mut self, xml: &Xml) {
        match xml {
            Xml::Open("text" | "currency-symbol", _) => self.in_literal = true,
            Xml::Close("text" | "currency-symbol") => self.in_literal = false,
            Xml::Text(text) if self.in_literal => self.add_literal(text),
            Xml::Open(_, part) => self.add_part(*part),
            _ => {}
        }
    }

    pub(super) fn finish(self) -> String {
        // If a section for text follows, the last section for numbers takes all remaining numbers.
        let mut conditions: Vec<&str> = Vec::new();
        for section in &self.earlier_sections {
            conditions.push(&section.condition);
        }
        if self.code.contains('@') {
            conditions.pop();
        }
        if IMPLIED.contains(&conditions.as_slice()) {
            conditions.clear();
        }

        let mut code = String::new();
        for (position, section) in self.earlier_sections.iter().enumerate() {
            if let Some(condition) = conditions.get(position) {
                code += &format!("[{condition}]");
            }
            code += &format!("{};", section.code);
        }
        code + &self.code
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

    fn add_part(&mut self, part: Tag) {
        match part.name() {
            "number" => self.code += &number_code(part),
            "scientific-number" => self.code += &scientific_code(part),
            "fraction" => self.code += &fraction_code(part),
            "text-content" => self.code += "@",
            "am-pm" => self.code += "AM/PM",
            _ => self.add_date_part(part),
        }
    }

    fn add_date_part(&mut self, part: Tag) {
        let (short, long) = match part.name() {
            "year" => ("yy", "yyyy"),
            "month" if part.is_true("textual") => ("mmm", "mmmm"),
            "month" | "minutes" => ("m", "mm"),
            "day" => ("d", "dd"),
            "day-of-week" => ("ddd", "dddd"),
            "hours" => ("h", "hh"),
            "seconds" => ("s", "ss"),
            _ => return,
        };
        let is_long = part.text("style") == "long";
        let letters = if is_long { long } else { short };

        if std::mem::take(&mut self.is_elapsed) {
            self.code += &format!("[{letters}]");
        } else {
            self.code += letters;
        }
        self.code += &decimals(part);
    }
}

fn number_code(part: Tag) -> String {
    let groups_thousands = part.is_true("grouping");
    let thousands = count(part, "display-factor").ilog10() / 3;
    if part.get("decimal-places").is_none() && !groups_thousands && thousands == 0 {
        return NumberFormat::standard().code().to_owned();
    }

    let zeros = "0".repeat(digits(part, "min-integer-digits", 1));
    let mut whole = format!("{zeros:#>1}");
    if groups_thousands {
        whole = format!("{zeros:#>4}");
        whole.insert(whole.len() - 3, ',');
    }
    whole + &decimals(part) + &",".repeat(thousands as usize)
}

fn scientific_code(part: Tag) -> String {
    let places = digits(part, "exponent-interval", 1);
    let exponent = "0".repeat(digits(part, "min-exponent-digits", 2));

    format!("{:#>places$}{}E+{exponent}", "0", decimals(part))
}

fn fraction_code(part: Tag) -> String {
    let has_whole = part.get("min-integer-digits").is_some();
    let whole = if has_whole { "# " } else { "" };
    let numerator = "?".repeat(digits(part, "min-numerator-digits", 1).max(1));

    let denominator = match part.number("denominator-value") {
        Some(given) => given.to_string(),
        None => "?".repeat(digits(part, "min-denominator-digits", 1).max(1)),
    };
    format!("{whole}{numerator}/{denominator}")
}

/// Returns the code for the decimals, such as `.0#`. The code is empty if there are no decimals.
fn decimals(part: Tag) -> String {
    let most = digits(part, "decimal-places", 0);
    if most == 0 {
        return String::new();
    }

    let zeros = "0".repeat(digits(part, "min-decimal-places", MOST_DIGITS).min(most));
    format!(".{zeros:#<most$}")
}

fn digits(part: Tag, attribute: &str, default: u32) -> usize {
    part.number(attribute).unwrap_or(default).min(MOST_DIGITS) as usize
}
