//! Finds the cells that a defined name or a table stands for in a command.

use super::Book;
use crate::base::{Cell, Result, bail};
use crate::formula::{Halt, Place, Reference};

/// Print areas and the like have names that start with this.
const BUILT_IN_PREFIX: &str = "_xl";

impl Book {
    /// Returns the cells of a defined name, of a table with its header row, or of a table's part
    /// such as `Sales[Qty]`. Returns `None` if the text is none of these.
    pub(crate) fn cells_named(&self, name: &str, sheet: usize) -> Result<Option<Reference>> {
        if self.source.is_none() || !self.scope().defines(name, sheet) {
            return Ok(None);
        }
        if let Some(table) = self.definitions().table(name)
            && let Some(position) = self.position_referred_to(&table.sheet)
        {
            return Ok(Some(Reference::new(position, table.range)));
        }

        // A name with relative references gives different cells from two different places.
        let from_first_cell = self.cells_seen_from(
            name,
            Place {
                sheet,
                cell: Cell::A1,
            },
        )?;
        let from_other_cell = self.cells_seen_from(
            name,
            Place {
                sheet,
                cell: Cell::new(2, 2),
            },
        )?;
        if from_first_cell != from_other_cell {
            bail!("{name} means other cells in each formula, so a command cannot use it");
        }
        Ok(Some(from_first_cell))
    }

    fn cells_seen_from(&self, name: &str, place: Place) -> Result<Reference> {
        match self.with_evaluator(|evaluator| evaluator.reference(name, place)) {
            Ok(Some(reference)) => Ok(reference),
            Err(Halt::Failed(error)) => Err(error),
            Err(Halt::Stale(cause)) => bail!("the cells of {name} are not known: it has {cause}"),
            _ => bail!("{name} does not stand for one range of cells"),
        }
    }

    /// Returns the names of the tables, and the defined names that hold on the current sheet.
    pub(crate) fn usable_names(&self) -> impl Iterator<Item = &str> {
        let definitions = self.definitions();
        let tables = definitions.tables.iter().map(|table| table.name.as_str());

        let names = definitions.names.iter().filter(|defined| {
            let holds_here = defined.sheet.is_empty() || defined.sheet == self.current().name;
            holds_here && !defined.name.starts_with(BUILT_IN_PREFIX)
        });
        tables.chain(names.map(|defined| defined.name.as_str()))
    }
}
