//! Holds the number formats of a workbook's styles. All three Excel formats store them in the same
//! way.

use std::sync::Arc;

use foldhash::HashMap;

use crate::numbers::NumberFormat;
use crate::numbers::number_format::{Epoch, built_in_code, has_exact_code};
use crate::sheet::{CellStyle, Look};

/// The number formats as the workbook lists them.
#[derive(Default)]
pub(crate) struct FormatList {
    /// Holds the codes of the formats that are not built in, by their ids.
    pub(crate) codes: HashMap<u32, String>,
    /// Holds the id of each cell style's format.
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

    /// Returns false if [`Self::code`] only comes close to the format with this id.
    pub(crate) fn is_exact(&self, id: u32) -> bool {
        self.codes.contains_key(&id) || has_exact_code(id)
    }

    /// Returns the format of each cell style. Thousands of styles usually share a few formats.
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
    /// Holds the styles by their index in the file.
    styles: Vec<Option<CellStyle>>,
}

impl Styles {
    /// Makes styles that have only a number format.
    pub(crate) fn new(list: &FormatList, epoch: Epoch) -> Self {
        let styles = list.formats(epoch).map(CellStyle::with_format);
        Self {
            styles: styles.collect(),
        }
    }

    /// Makes styles that also have a look, and that remember their index. A workbook that can be
    /// saved into needs the index.
    pub(crate) fn indexed(list: &FormatList, looks: &[Look], epoch: Epoch) -> Self {
        let formats = (0..).zip(list.formats(epoch)).zip(looks);
        let styles = formats.map(|((index, format), &look)| {
            Some(CellStyle::new(index, format).with_original_look(look))
        });
        Self {
            styles: styles.collect(),
        }
    }

    /// Returns `None` for an unknown style. A number is then shown as General.
    pub(crate) fn get(&self, index: u32) -> Option<&CellStyle> {
        self.styles.get(index as usize)?.as_ref()
    }
}
