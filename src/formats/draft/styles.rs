//! What the three Excel formats share: the styles that format their numbers.

use std::sync::Arc;

use foldhash::HashMap;

use crate::numbers::NumberFormat;
use crate::numbers::number_format::{Epoch, built_in_code};
use crate::sheet::CellStyle;

/// A workbook's number formats as it lists them.
#[derive(Default)]
pub(crate) struct FormatList {
    /// By id, for those that are not built in.
    pub(crate) codes: HashMap<u32, String>,
    /// The id of each cell style's format.
    pub(crate) of_style: Vec<u32>,
}

impl FormatList {
    pub(crate) fn code(&self, id: u32) -> &str {
        let code = self.codes.get(&id).map(String::as_str);

        match code.unwrap_or(built_in_code(id)) {
            "" => NumberFormat::standard().code(),
            code => code,
        }
    }

    /// That of each cell style. Thousands of styles usually share a few.
    fn formats(&self, epoch: Epoch) -> impl Iterator<Item = Arc<NumberFormat>> {
        let mut by_id = HashMap::default();

        self.of_style.iter().map(move |&id| {
            let format = by_id
                .entry(id)
                .or_insert_with(|| Arc::new(NumberFormat::new(self.code(id)).in_epoch(epoch)));
            Arc::clone(format)
        })
    }
}

pub(crate) struct Styles {
    /// By their index in the file.
    styles: Vec<Option<CellStyle>>,
}

impl Styles {
    /// Styles that are no more than their number formats.
    pub(crate) fn new(list: &FormatList, epoch: Epoch) -> Self {
        let styles = list.formats(epoch).map(CellStyle::with_format);
        Self {
            styles: styles.collect(),
        }
    }

    /// Styles that remember their index, for a workbook that can be saved into.
    pub(crate) fn indexed(list: &FormatList, epoch: Epoch) -> Self {
        let formats = (0..).zip(list.formats(epoch));
        let styles = formats.map(|(index, format)| Some(CellStyle::new(index, format)));
        Self {
            styles: styles.collect(),
        }
    }

    /// Without a known style, a number is General.
    pub(crate) fn get(&self, index: u32) -> Option<&CellStyle> {
        self.styles.get(index as usize)?.as_ref()
    }
}
