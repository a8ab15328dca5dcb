//! Finds where the `HYPERLINK` formulas of a sheet lead.

use super::{Book, Tab};
use crate::base::{Cell, Result, interrupt};
use crate::formula::{Place, Scalar, with_link_targets};

impl Book {
    /// Leaves out a formula whose target cellsh cannot calculate.
    pub(crate) fn formula_links(&self, tab: &Tab) -> Result<Vec<(Cell, String)>> {
        let sheet = self.position_of(tab.id);
        let mut links = Vec::new();

        self.with_evaluator(|evaluator| {
            for (cell, formula) in tab.sheet.formulas() {
                interrupt::check()?;
                let Some(text) = with_link_targets(&formula.text) else {
                    continue;
                };

                if let Ok(values) =
                    evaluator.calculate(&formula.with_text(text), Place { sheet, cell })
                    && let Some(Scalar::Text(target)) = values.stored_values().first()
                {
                    links.push((cell, target.to_string()));
                }
            }
            Ok(links)
        })
    }
}
