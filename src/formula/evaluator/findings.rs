//! What earlier formulas have found out about the cells that meet some conditions.

use std::rc::Rc;

use super::{Evaluator, Operand};
use crate::formula::Reference;
use crate::formula::values::{Calculated, Key, Sorted, Summary};

/// The cells that meet some conditions, and what is wanted of them.
#[derive(Default, PartialEq, Eq, Hash)]
pub(in crate::formula) struct Selection {
    /// Each range comes with its criterion, as the formula gives it.
    pub(in crate::formula) conditions: Vec<(Reference, Key)>,
    pub(in crate::formula) sorted_by: Option<Reference>,
    pub(in crate::formula) summarised: Option<Reference>,
}

#[derive(Default)]
pub(in crate::formula) struct Findings {
    pub(in crate::formula) uses: usize,
    pub(in crate::formula) sorted: Option<Rc<Sorted>>,
    pub(in crate::formula) tally: Tally,
}

/// The figures of the cells that meet some conditions.
#[derive(Clone, Copy, Default)]
pub(in crate::formula) struct Tally {
    pub(in crate::formula) count: usize,
    pub(in crate::formula) summary: Summary,
    /// The tally covers the positions before this one.
    pub(in crate::formula) end: usize,
}

impl Evaluator<'_> {
    /// Lets `work` read and extend the findings about a selection.
    pub(in crate::formula) fn with_findings<T>(
        &mut self,
        selection: Selection,
        work: impl FnOnce(&mut Findings) -> T,
    ) -> T {
        self.ranges.with_findings(selection, work)
    }

    /// Returns the values of a list in their order. A range is sorted only once.
    pub(in crate::formula) fn sorted(&mut self, list: &Operand) -> Calculated<Rc<Sorted>> {
        let grid = self.grid(list)?;
        let sort = || Rc::new(Sorted::new(grid.entries()));
        let Operand::Reference(reference) = *list else {
            return Ok(sort());
        };

        let selection = Selection {
            sorted_by: Some(reference),
            ..Selection::default()
        };
        Ok(self.with_findings(selection, |findings| {
            findings.sorted.get_or_insert_with(sort).clone()
        }))
    }
}
