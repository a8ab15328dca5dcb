//! Reads the `f` element, which holds a formula of any kind.

use foldhash::HashMap;

use super::{CellElement, FormulaElement, strings};
use crate::base::{Cell, Offset, Range};
use crate::formats::xml::Tag;
use crate::formula::translate;
use crate::sheet::{ArrayKind, Formula, Role};

/// A what-if table has only attributes and no text. As in Excel, it is shown as a call with its two
/// input cells.
pub(crate) const DATA_TABLE: &str = "TABLE(";

/// Holds the first cell and the text of each formula that later cells of the sheet may share.
#[derive(Default)]
pub(crate) struct SharedFormulas {
    by_index: HashMap<u32, (Cell, String)>,
}

impl SharedFormulas {
    /// Returns a cell's formula, written out for that cell. This must be called for every cell, in
    /// the order of the file.
    pub(crate) fn read(&mut self, element: &CellElement) -> Option<Formula> {
        let FormulaElement { tag, content, .. } = element.formula.as_deref()?;
        let cell = element.cell;
        let text = strings::unescape(content);

        let formula = match tag.get("t").as_deref() {
            Some("shared") if text.is_empty() => {
                let (first, text) = self.by_index.get(&tag.number("si")?)?;
                Formula::new(translate(text, Offset::between(*first, cell)), Role::Single)
            }
            Some("shared") if let Some(index) = tag.number("si") => {
                self.by_index.insert(index, (cell, text.to_string()));
                Formula::new(text, Role::Single)
            }
            Some("dataTable") => Formula::new(data_table_text(*tag), array_role(*tag, element)),
            _ if text.is_empty() => return None,
            Some("array") => Formula::new(text, array_role(*tag, element)),
            _ => Formula::new(text, Role::Single),
        };
        Some(formula)
    }
}

fn array_role(tag: Tag, element: &CellElement) -> Role {
    let block = Range::parse(&tag.text("ref")).filter(|block| block.first == element.cell);

    // The only cell metadata that Excel writes is the mark of a spilling formula.
    let kind = match element.tag.number("cm") {
        Some(_) => ArrayKind::Spill,
        None => ArrayKind::Fixed,
    };
    Role::Array {
        to_last: block.map(Range::diagonal).unwrap_or_default(),
        kind,
    }
}

fn data_table_text(tag: Tag) -> String {
    let first = tag.text("r1");

    if tag.is_true("dt2D") {
        format!("{DATA_TABLE}{first},{})", tag.text("r2"))
    } else if tag.is_true("dtr") {
        format!("{DATA_TABLE}{first},)")
    } else {
        format!("{DATA_TABLE},{first})")
    }
}
