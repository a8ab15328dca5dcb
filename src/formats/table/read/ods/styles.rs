//! Reads what OpenDocument's styles say about values: number formats, superscripts and hidden
//! sheets.

use foldhash::{HashMap, HashSet};

use super::format_code::FormatCode;
use crate::formats::xml::{Tag, Xml};
use crate::numbers::NumberFormat;
use crate::sheet::CellStyle;

const DATA_STYLES: &[&str] = &[
    "text-style",
    "number-style",
    "percentage-style",
    "currency-style",
    "date-style",
    "time-style",
];

/// This limit keeps the styles of a damaged file from inheriting in a circle.
const MOST_ANCESTORS: usize = 16;

/// Each map is keyed by the style's name.
#[derive(Default)]
pub(super) struct Styles {
    formats: HashMap<String, CellStyle>,
    cell_styles: HashMap<String, NamedStyle>,
    pub(super) of_superscripts: HashSet<String>,
    pub(super) of_hidden_tables: HashSet<String>,
    /// The name of the style that is being read. The next field holds its code so far, if it is a
    /// data style.
    open_name: String,
    open_code: Option<FormatCode>,
}

/// A cell style. A name is empty if the style has no such property.
struct NamedStyle {
    data_style: String,
    parent: String,
}

impl Styles {
    /// Returns what the cell style with this name has or inherits.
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
        match (xml, &mut self.open_code) {
            (Xml::Open(_, tag), None) => self.open(*tag),
            (Xml::Close("style"), None) => self.open_name.clear(),
            (Xml::Close(kind), _) if DATA_STYLES.contains(kind) => self.finish_data_style(),
            (Xml::Open("map", map), Some(code)) => {
                if let Some(style) = self.formats.get(&map.text("apply-style-name")) {
                    code.add_section(&map.text("condition"), style.format().code());
                }
            }
            (_, Some(code)) => code.visit(xml),
            (_, None) => {}
        }
    }

    fn open(&mut self, tag: Tag) {
        match tag.name() {
            "style" if tag.text("family") == "table-cell" => {
                let named = NamedStyle {
                    data_style: tag.text("data-style-name"),
                    parent: tag.text("parent-style-name"),
                };
                self.cell_styles.insert(tag.text("name"), named);
            }
            "style" => self.open_name = tag.text("name"),
            kind if DATA_STYLES.contains(&kind) => {
                self.open_name = tag.text("name");
                self.open_code = Some(FormatCode::new(tag));
            }
            _ if self.open_name.is_empty() => {}
            "text-properties" if is_raised(&tag.text("text-position")) => {
                self.of_superscripts.insert(self.open_name.clone());
            }
            "table-properties" if tag.text("display") == "false" => {
                self.of_hidden_tables.insert(self.open_name.clone());
            }
            _ => {}
        }
    }

    fn finish_data_style(&mut self) {
        let name = std::mem::take(&mut self.open_name);

        if let Some(code) = self.open_code.take() {
            let number_format = NumberFormat::new(&code.finish()).into();
            self.formats.insert(name, CellStyle::new(0, number_format));
        }
    }
}

/// Returns whether a text position is raised. A position is written as `super 58%`, or with a
/// height as in `33% 58%`.
fn is_raised(position: &str) -> bool {
    let height = position.split(['%', ' ']).next().unwrap_or_default();
    height == "super" || height.parse::<f64>().is_ok_and(|percent| percent > 0.0)
}
