//! Holds a sheet as the source workbook has it.

use crate::base::{Cell, Notes, Result, Size};
use crate::formats::xlsx::read::SheetFile;
use crate::sheet::Sheet;

pub(super) struct Baseline {
    pub(super) sheet: Sheet,
    /// Lists the cells that hold something under a merge. The sheet does not have those values.
    pub(super) covered: Vec<Cell>,
    pub(super) covers_formulas: bool,
    /// The part's XML without the rows.
    pub(super) frame: String,
    /// Holds the number of the last row in each chunk of the part.
    pub(super) last_rows: Vec<u32>,
    /// Lists the cells that hold a shared text, each with the number of that text.
    pub(super) shared_texts: Vec<(Cell, u32)>,
}

impl Baseline {
    pub(super) fn of(file: SheetFile) -> Result<Self> {
        let covered = file.draft.covered_cells();

        Ok(Self {
            covers_formulas: covered.iter().any(|&cell| file.draft.has_formula(cell)),
            covered,
            // The notes were already given when the file was opened.
            sheet: file.draft.into_sheet(&mut Notes::new())?,
            frame: file.frame,
            last_rows: file.last_rows,
            shared_texts: file.shared_texts,
        })
    }

    /// Returns the baseline of a sheet that the source does not have.
    pub(super) fn empty() -> Self {
        Self {
            sheet: Sheet::new(Size::ONE_CELL),
            covered: Vec::new(),
            covers_formulas: false,
            frame: String::new(),
            last_rows: Vec::new(),
            shared_texts: Vec::new(),
        }
    }
}
