//! Finds an edge list's header, and which columns hold the ends and the weight.

use std::borrow::Cow;

use super::Options;
use crate::base::phrase::{excerpt, some_of};
use crate::base::{Error, Result, bail};
use crate::formats::Input;

/// For the two ends and the weight, the likeliest first.
const USUAL_NAMES: [&[&str]; 3] = [
    &["source", "from", "src", "origin"],
    &["target", "to", "dst", "destination"],
    &["weight", "cost", "time", "distance", "length"],
];
const MOST_TITLE_ROWS: usize = 5;

pub(super) struct SampleRow<'a> {
    pub(super) line: usize,
    pub(super) fields: Vec<Cow<'a, str>>,
}

pub(super) struct Columns {
    pub(super) rows_before_data: usize,
    pub(super) count: usize,
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) weight: Option<usize>,
    /// This reading, in words.
    pub(super) description: String,
}

impl Columns {
    pub(super) fn choose(input: &Input, sample: &[SampleRow], options: &Options) -> Result<Self> {
        let header = match options.header {
            Some(false) => None,
            Some(true) => {
                find_header(sample).or(sample.iter().position(|row| row.fields.len() > 1))
            }
            None => find_header(sample),
        };
        let Some(first) = sample.get(header.unwrap_or(0)) else {
            return Err(input.blame(Error::new("there is no graph in this file")));
        };
        let names = Names {
            header: header.map(|_| first),
            count: first.fields.len(),
        };
        let (from, to, weight) = names
            .assign(options.columns)
            .map_err(|error| input.blame_line(first.line, error))?;

        let weights = weight.map_or("every weight is 1".into(), |weight| {
            format!("weight {}", names.label(weight))
        });
        let start = match header {
            None => "no header".into(),
            Some(0) => format!("line {} is a header", first.line),
            Some(_) => format!("line {} is a header below a title", first.line),
        };
        let description = format!(
            "{start}; from {}, to {}, {weights}",
            names.label(from),
            names.label(to)
        );
        Ok(Self {
            rows_before_data: header.map_or(0, |header| header + 1),
            count: names.count,
            from,
            to,
            weight,
            description,
        })
    }
}

fn is_number(field: &str) -> bool {
    field.contains(|character: char| character.is_ascii_digit())
        && field.replace(',', ".").parse::<f64>().is_ok()
}

impl SampleRow<'_> {
    fn usual(&self, role: usize) -> Option<usize> {
        USUAL_NAMES[role].iter().find_map(|name| {
            self.fields
                .iter()
                .position(|field| field.eq_ignore_ascii_case(name))
        })
    }

    fn has_number(&self) -> bool {
        self.fields.iter().any(|field| is_number(field))
    }

    /// One node called `source` does not make a header; that takes both ends, or a weight in its place.
    fn has_usual_names(&self) -> bool {
        !self.has_number()
            && (self.usual(0).and(self.usual(1)).is_some()
                || self.usual(2).is_some_and(|column| column >= 2))
    }

    fn is_text_above_numbers(&self, below: &[Self]) -> bool {
        let holds_numbers = |column| {
            below.iter().all(|row| {
                row.fields
                    .get(column)
                    .is_some_and(|field: &Cow<str>| is_number(field))
            })
        };
        below
            .first()
            .is_some_and(|next| next.fields.len() <= self.fields.len())
            && self.fields.iter().enumerate().any(|(column, field)| {
                !field.is_empty() && !is_number(field) && holds_numbers(column)
            })
    }
}

/// The first row that looks like a header, if nothing above it looks like an edge.
fn find_header(sample: &[SampleRow]) -> Option<usize> {
    (0..sample.len().min(MOST_TITLE_ROWS + 1)).find(|&index| {
        let (row, has_names) = (&sample[index], sample[index].has_usual_names());
        let is_title = |above: &SampleRow| {
            above.fields.len() != row.fields.len() || (has_names && !above.has_number())
        };
        (has_names || row.is_text_above_numbers(&sample[index + 1..]))
            && sample[..index].iter().all(is_title)
    })
}

struct Names<'a> {
    header: Option<&'a SampleRow<'a>>,
    count: usize,
}

impl Names<'_> {
    fn assign(&self, chosen: [Option<&str>; 3]) -> Result<(usize, usize, Option<usize>)> {
        let is_unweighted = chosen[2] == Some("none") && self.find("none").is_err();
        let mut roles = [None; 3];
        for (role, name) in chosen
            .into_iter()
            .enumerate()
            .take(if is_unweighted { 2 } else { 3 })
        {
            roles[role] = name.map(|name| self.find(name)).transpose()?;
        }
        for role in 0..3 {
            let usual = self
                .header
                .and_then(|header| header.usual(role))
                .filter(|&column| !roles.contains(&Some(column)));
            roles[role] = roles[role].or(usual);
        }
        let mut free = (0..self.count).filter(|&column| !roles.contains(&Some(column)));
        let (Some(from), Some(to)) = (
            roles[0].or_else(|| free.next()),
            roles[1].or_else(|| free.next()),
        ) else {
            bail!("an edge needs a column for each of its two nodes");
        };
        if from == to {
            bail!("both ends of an edge are in {}", self.label(from));
        }
        let weight = match roles[2] {
            _ if is_unweighted => None,
            None if self.count > 3 => {
                let error = Error::new(format_args!(
                    "which column is the weight? They are {}",
                    self.list()
                ));
                return Err(error
                    .with_hint("choose one with --weight-column NAME|N, or --weight-column none"));
            }
            known => known.or_else(|| free.next()),
        };
        Ok((from, to, weight))
    }

    fn find(&self, name: &str) -> Result<usize> {
        let fields = self.header.map_or(&[][..], |header| &header.fields);
        (fields.iter().position(|field| field == name))
            .or_else(|| {
                fields
                    .iter()
                    .position(|field| field.to_lowercase() == name.to_lowercase())
            })
            .or_else(|| {
                name.parse::<usize>()
                    .ok()?
                    .checked_sub(1)
                    .filter(|&column| column < self.count)
            })
            .ok_or_else(|| {
                Error::new(format_args!(
                    "there is no column {}; they are {}",
                    excerpt(name),
                    self.list()
                ))
            })
    }

    fn label(&self, column: usize) -> String {
        self.header.map_or_else(
            || format!("column {}", column + 1),
            |header| excerpt(&header.fields[column]),
        )
    }

    fn list(&self) -> String {
        some_of((0..self.count).map(|column| self.label(column)), 30)
    }
}
