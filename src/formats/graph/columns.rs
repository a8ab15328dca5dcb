//! Decides which columns of an edge list hold the two ends and the weight.

use super::Options;
use super::header::{FROM_NAMES, SampleRow, TO_NAMES, WEIGHT_NAMES};
use crate::base::phrase::{excerpt, some_of};
use crate::base::{Error, Result, bail};

const MOST_COLUMNS_LISTED: usize = 30;

/// The columns count from 0.
pub(super) struct Columns {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) weight: Option<usize>,
}

/// Describes the columns that a list has.
pub(super) struct Headings<'a> {
    pub(super) header: Option<&'a SampleRow<'a>>,
    pub(super) count: usize,
    /// Holds the first rows of edges.
    pub(super) edges: &'a [SampleRow<'a>],
}

impl Headings<'_> {
    /// Picks the columns. The user's choices come first, then the columns with the usual names, and
    /// then the other columns in order.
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

    /// Picks the weight column among the `extra` columns, if exactly one of them holds numbers. If
    /// only one of the two ends is a number, that end may be a column of ids, so nothing is
    /// guessed.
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
            "it is not clear which columns hold the two nodes and the weight; the columns are {}",
            self.list()
        );
        Err(Error::new(message)
            .with_hint("choose with --from-column, --to-column and --weight-column NAME|N|none"))
    }

    /// Returns whether a column holds numbers. A few bad values do not change the answer.
    fn is_numeric(&self, column: usize) -> bool {
        let numbers = self.edges.iter().filter(|row| row.has_number_in(column));
        2 * numbers.count() > self.edges.len()
    }

    /// Returns a text such as `from "a", to "b", weight "c"`.
    pub(super) fn describe(&self, columns: &Columns) -> String {
        let from = self.label(columns.from);
        let to = self.label(columns.to);

        match columns.weight {
            Some(weight) => format!("from {from}, to {to}, weight {}", self.label(weight)),
            None => format!("from {from}, to {to}, every weight is 1"),
        }
    }

    /// Returns the column that the user has named, if there is one.
    fn chosen(&self, name: Option<&str>) -> Result<Option<usize>> {
        let Some(name) = name else {
            return Ok(None);
        };

        match self.find(name) {
            None => bail!(
                "there is no column {}; the columns are {}",
                excerpt(name),
                self.list()
            ),
            found => Ok(found),
        }
    }

    /// Returns the column that has one of these names, unless that column is already taken.
    fn usual(&self, names: &[&str], taken: [Option<usize>; 2]) -> Option<usize> {
        let column = self.header?.column_named(names);
        if taken.contains(&column) {
            None
        } else {
            column
        }
    }

    /// Finds a column by its exact name, by its name in another letter case, or by its number.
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
