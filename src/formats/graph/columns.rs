//! Which columns of an edge list hold the ends and the weight.

use super::Options;
use super::header::{FROM_NAMES, SampleRow, TO_NAMES, WEIGHT_NAMES};
use crate::base::phrase::{excerpt, some_of};
use crate::base::{Error, Result, bail};

const MOST_COLUMNS_LISTED: usize = 30;

/// Counted from 0.
pub(super) struct Columns {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) weight: Option<usize>,
}

/// The columns that a list has.
pub(super) struct Headings<'a> {
    pub(super) header: Option<&'a SampleRow<'a>>,
    pub(super) count: usize,
    /// The first of them.
    pub(super) edges: &'a [SampleRow<'a>],
}

impl Headings<'_> {
    /// The user's choices come first, then the usual names, then the other columns in order.
    pub(super) fn assign(&self, options: &Options) -> Result<Columns> {
        let is_unweighted = options.weight_column == Some("none") && self.find("none").is_none();
        let weight_column = if is_unweighted {
            None
        } else {
            options.weight_column
        };

        let from = self.chosen(options.from_column)?;
        let to = self.chosen(options.to_column)?;
        let weight = self.chosen(weight_column)?;

        let from = from.or(self.usual(FROM_NAMES, [to, weight]));
        let to = to.or(self.usual(TO_NAMES, [from, weight]));
        let weight = weight.or(self.usual(WEIGHT_NAMES, [from, to]));

        let taken = [from, to, weight];
        let mut free = (0..self.count).filter(|&column| !taken.contains(&Some(column)));
        let from = from.or_else(|| free.next());
        let to = to.or_else(|| free.next());

        let (Some(from), Some(to)) = (from, to) else {
            bail!("an edge needs a column for each of its two nodes");
        };
        if from == to {
            bail!("both ends of an edge are in {}", self.label(from));
        }

        let weight = match weight {
            _ if is_unweighted => None,
            Some(column) => Some(column),
            None if self.count <= 3 => free.next(),
            None => Some(self.only_numeric(free, from, to)?),
        };
        Ok(Columns { from, to, weight })
    }

    /// Ends of which only one is a number suggest a column of ids, so then nothing is guessed.
    fn only_numeric(
        &self,
        extra: impl Iterator<Item = usize>,
        from: usize,
        to: usize,
    ) -> Result<usize> {
        let numeric: Vec<usize> = extra.filter(|&column| self.is_numeric(column)).collect();
        if let [only] = numeric[..]
            && self.is_numeric(from) == self.is_numeric(to)
        {
            return Ok(only);
        }

        let message = format!(
            "which columns are the ends and the weight? They are {}",
            self.list()
        );
        Err(Error::new(message)
            .with_hint("choose with --from-column, --to-column and --weight-column NAME|N|none"))
    }

    /// A few bad values do not change what a column is.
    fn is_numeric(&self, column: usize) -> bool {
        let numbers = self.edges.iter().filter(|row| row.has_number_in(column));
        2 * numbers.count() > self.edges.len()
    }

    /// `from "a", to "b", weight "c"`.
    pub(super) fn describe(&self, columns: &Columns) -> String {
        let from = self.label(columns.from);
        let to = self.label(columns.to);

        match columns.weight {
            Some(weight) => format!("from {from}, to {to}, weight {}", self.label(weight)),
            None => format!("from {from}, to {to}, every weight is 1"),
        }
    }

    /// The column that the user names, if any.
    fn chosen(&self, name: Option<&str>) -> Result<Option<usize>> {
        let Some(name) = name else {
            return Ok(None);
        };

        match self.find(name) {
            None => bail!(
                "there is no column {}; they are {}",
                excerpt(name),
                self.list()
            ),
            found => Ok(found),
        }
    }

    /// The column with one of these names, unless it is taken.
    fn usual(&self, names: &[&str], taken: [Option<usize>; 2]) -> Option<usize> {
        let column = self.header?.column_named(names);
        if taken.contains(&column) {
            None
        } else {
            column
        }
    }

    /// By its exact name, its name in another letter case, or its number.
    fn find(&self, name: &str) -> Option<usize> {
        if let Some(header) = self.header {
            let lower = name.to_lowercase();
            let exact = header.fields.iter().position(|field| field == name);
            let loose = header
                .fields
                .iter()
                .position(|field| field.to_lowercase() == lower);
            if let Some(column) = exact.or(loose) {
                return Some(column);
            }
        }

        match name.parse::<usize>() {
            Ok(number) if (1..=self.count).contains(&number) => Some(number - 1),
            _ => None,
        }
    }

    fn label(&self, column: usize) -> String {
        match self.header {
            Some(header) => excerpt(&header.fields[column]),
            None => format!("column {}", column + 1),
        }
    }

    fn list(&self) -> String {
        let labels = (0..self.count).map(|column| self.label(column));
        some_of(labels, MOST_COLUMNS_LISTED)
    }
}
