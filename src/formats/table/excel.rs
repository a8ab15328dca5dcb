//! What the three Excel formats share: their limits, and the styles that format their numbers.

use foldhash::HashMap;

use crate::base::number_format::{Epoch, built_in_code};
use crate::base::{Cell, NumberFormat, Size};
use crate::sheet::CellStyle;

/// The last cell of an xlsx or xlsb sheet.
pub(super) const LAST_CELL: Cell = Cell::new(Size::MAX_ROWS, Size::MAX_COLUMNS);

/// A workbook's number formats as it lists them.
#[derive(Default)]
pub(super) struct FormatList {
    /// By id, for those that are not built in.
    pub(super) codes: HashMap<u32, String>,
    /// The id of each cell style's format.
    pub(super) of_style: Vec<u32>,
}

pub(crate) struct Styles {
    /// By their index in the file.
    styles: Vec<Option<CellStyle>>,
}

impl Styles {
    pub(super) fn new(formats: &FormatList, epoch: Epoch) -> Self {
        // Thousands of styles usually share a few formats.
        let mut style_of_format = HashMap::default();
        let styles = formats.of_style.iter().map(|&id| {
            let style = style_of_format.entry(id).or_insert_with(|| {
                let code = formats.codes.get(&id).map(String::as_str);
                let format = NumberFormat::new(code.unwrap_or(built_in_code(id)));
                CellStyle::with_format(format.in_epoch(epoch))
            });
            style.clone()
        });

        Self {
            styles: styles.collect(),
        }
    }

    /// Without a known style, a number is General.
    pub(super) fn get(&self, index: u32) -> Option<&CellStyle> {
        self.styles.get(index as usize)?.as_ref()
    }
}
