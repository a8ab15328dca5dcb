//! Chooses the table that a command means, and reads the names of its columns.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::phrase::{excerpt, listed, some_of};
use crate::base::{Error, Range, Result, Span, bail, column_letters, column_number};
use crate::command::{Address, Args, Context, Form, Opt, Word};
use crate::report::{self, Table};
use crate::sheet::Sheet;

const MOST_LISTED_TABLES: usize = 8;
const MOST_LISTED_HEADINGS: usize = 12;

/// What the user has said about the table.
#[derive(Default)]
pub(crate) struct Wanted<'a> {
    pub(crate) address: Option<Address>,
    pub(crate) header_rows: Option<u32>,
    /// The names of columns that the command uses.
    pub(crate) names: Vec<&'a str>,
}

/// A table, with the position of its sheet.
#[derive(Clone, Copy)]
pub(crate) struct Chosen {
    pub(crate) sheet: usize,
    pub(crate) table: Table,
}

impl Context {
    /// Takes the command's optional range, which is its last argument, and reads the option.
    pub(crate) fn wanted_table<'a>(
        &self,
        args: &mut Args,
        header_rows: &Opt,
    ) -> Result<Wanted<'a>> {
        let mut wanted = Wanted::default();
        if !args.remaining().is_empty() {
            wanted.address = Some(self.address(args)?);
        }
        args.end()?;

        wanted.header_rows = args.option(header_rows).map(Word::number).transpose()?;
        Ok(wanted)
    }

    /// Returns the position of the sheet that an address names, or else of the current sheet.
    pub(crate) fn position_at(&self, address: Option<Address>) -> usize {
        address.map_or(self.session.current_position(), |address| address.sheet)
    }

    /// Returns the columns that an option lists. There are none if the option is not given.
    pub(crate) fn columns_in(&self, args: &Args, option: &Opt, chosen: Chosen) -> Result<Vec<u32>> {
        let Some(list) = args.option(option) else {
            return Ok(Vec::new());
        };
        let sheet = self.session.sheet(chosen.sheet);

        let words = column_words(list, sheet)?;
        let columns = words.iter().map(|word| {
            word.column_in(sheet, chosen.table)
                .map_err(|error| list.blame(error))
        });
        columns.collect()
    }

    /// Returns the position of a sheet, and its tables that fit what the user has said.
    pub(crate) fn candidate_tables(&self, wanted: &Wanted) -> Result<(usize, Vec<Table>)> {
        let position = self.position_at(wanted.address);
        let sheet = self.session.sheet(position);
        let area = wanted
            .address
            .map_or(sheet.size().range(), |address| address.range);

        let mut tables = report::find_tables(sheet, area)?;
        if wanted
            .address
            .is_some_and(|address| !matches!(address.form, Form::WholeLines(_)))
        {
            tables = Vec::from_iter(tables.first().map(|found| stretched(*found, area)));
        }

        if let Some(header_rows) = wanted.header_rows {
            for table in &mut tables {
                if header_rows as usize > table.range.height() {
                    bail!(
                        "--header-rows {header_rows} is more than the rows of {}",
                        table.range
                    );
                }
                table.header_rows = header_rows;
            }
        }
        Ok((position, tables))
    }

    /// Refuses if several tables may be meant. `command_for` spells the command for one of them.
    pub(crate) fn chosen_table(
        &self,
        wanted: &Wanted,
        command_for: impl Fn(Table) -> String,
    ) -> Result<Chosen> {
        let (position, mut tables) = self.candidate_tables(wanted)?;
        let sheet = self.session.sheet(position);

        let has_names = |table: &Table| has_columns(sheet, *table, &wanted.names);
        if tables.iter().any(has_names) {
            tables.retain(has_names);
        }

        let Some(&table) = tables.first() else {
            match wanted.address {
                Some(address) => bail!("there is no table, because {} is empty", address.range),
                None => bail!("there is no table, because the sheet is empty"),
            }
        };

        let is_only_table = tables.len() == 1;
        if report::is_clear(&tables) || (is_only_table && wanted.header_rows.is_some()) {
            return Ok(Chosen {
                sheet: position,
                table,
            });
        }

        let cause = if is_only_table {
            // The user chooses between the table without a header and the table with one.
            tables.push(Table {
                header_rows: 1,
                ..table
            });
            format!("it is not clear whether {} has a header", table.range)
        } else {
            format!("the sheet has {} tables", tables.len())
        };

        let commands = Vec::from_iter(tables.into_iter().take(MOST_LISTED_TABLES).map(command_for));
        Err(Error::new(format!("{cause}; choose one of these"))
            .quoting(commands.iter().map(String::as_str)))
    }

    /// Returns the table that has these names among some rows of a sheet.
    pub(crate) fn table_with_names(
        &self,
        position: usize,
        names: &[&str],
        rows: Range,
    ) -> Result<Table> {
        let sheet = self.session.sheet(position);
        let mut tables = report::find_tables(sheet, sheet.size().range())?;

        let is_among_rows = |table: &Table| table.range.overlap(rows).is_some();
        if tables.iter().any(is_among_rows) {
            tables.retain(is_among_rows);
        }

        let has_names = |table: &&Table| has_columns(sheet, **table, names);
        match Vec::from_iter(tables.iter().filter(has_names))[..] {
            [only] => Ok(*only),
            [] => tables
                .first()
                .copied()
                .ok_or_else(|| Error::new("the sheet is empty, so its columns have no names")),
            ref several => {
                let ranges = listed(several.iter().map(|table| table.range.to_string()));
                Err(
                    Error::new(format!("the tables {ranges} all have these columns"))
                        .with_hint("give the range of one table"),
                )
            }
        }
    }
}

fn has_columns(sheet: &Sheet, table: Table, names: &[&str]) -> bool {
    let is_heading = |name: &&str| !table.columns_named(sheet, name).is_empty();
    names.iter().all(is_heading)
}

/// A table that was found in a range takes that whole range.
fn stretched(found: Table, range: Range) -> Table {
    let header_end = if found.header_rows == 0 {
        range.first.row
    } else {
        found.header().end
    };

    Table {
        range,
        header_rows: header_end - range.first.row,
        label_columns: found.range.first.column + found.label_columns - range.first.column,
    }
}

/// Returns the column of a table that has this heading.
pub(crate) fn column_named(sheet: &Sheet, table: Table, name: &str) -> Result<u32> {
    match table.columns_named(sheet, name)[..] {
        [only] => Ok(only),
        [] => {
            let headings = table.headings(sheet);
            let mut error = Error::new(format!("{} has no column {}", table.range, excerpt(name)));
            if !headings.is_empty() {
                let list = some_of(
                    headings.iter().map(|heading| excerpt(heading)),
                    MOST_LISTED_HEADINGS,
                );
                error = error.with_hint(format!("its columns are {list}"));
            }
            Err(error.suggesting(name, headings.iter().map(|heading| heading.as_str())))
        }
        ref several => {
            let letters = listed(several.iter().map(|&column| column_letters(column)));
            let error = Error::new(format!(
                "the columns {letters} all have the heading {}",
                excerpt(name)
            ));
            Err(error.with_hint("write the letter of one of them"))
        }
    }
}

/// One item of a list such as `A,-Units,[Price, net]`.
pub(crate) struct ColumnWord<'a> {
    pub(crate) text: &'a str,
    pub(crate) has_minus: bool,
    /// This is `None` unless the item is the letter of a used column.
    pub(crate) letter: Option<u32>,
}

pub(crate) fn column_words<'a>(list: &'a Word, sheet: &Sheet) -> Result<Vec<ColumnWord<'a>>> {
    static ITEM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\s*(?<minus>-)?(?:\[(?<name>.*?)\]\s*(?:,|$)|(?<word>[^,]+),?)")
            .expect("the pattern is valid")
    });
    let last_used = sheet.far_corner().map_or(0, |corner| corner.column);

    let mut words = Vec::new();
    for item in ITEM.captures_iter(&list.text) {
        let word = item.name("word").map(|word| word.as_str().trim());

        words.push(ColumnWord {
            text: word
                .or(item.name("name").map(|name| name.as_str()))
                .unwrap_or_default(),
            has_minus: item.name("minus").is_some(),
            letter: word
                .and_then(column_number)
                .filter(|&column| column <= last_used),
        });
    }

    if words.is_empty() {
        return Err(list.error("this needs a column's heading or its letter"));
    }
    Ok(words)
}

/// Returns the items of a list that are headings and not letters.
pub(crate) fn names_among<'a>(words: &[ColumnWord<'a>]) -> Vec<&'a str> {
    words
        .iter()
        .filter(|word| word.letter.is_none())
        .map(|word| word.text)
        .collect()
}

impl ColumnWord<'_> {
    pub(crate) fn column_in(&self, sheet: &Sheet, table: Table) -> Result<u32> {
        match self.letter {
            Some(column) if table.range.columns().contains(&column) => Ok(column),
            Some(_) if table.columns_named(sheet, self.text).is_empty() => {
                bail!(
                    "the column {} is outside the table {}",
                    self.text,
                    table.range
                )
            }
            _ => column_named(sheet, table, self.text),
        }
    }
}

/// Returns each `[Units]` in a formula, with its brackets' place. A table object's `Items[Price]`
/// and `[@Price]` are not among them.
pub(crate) fn names_in_formula(formula: &str) -> Vec<(Span, &str)> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#""[^"]*"|'[^']*'|(?:\w\[|\[[@\[])(?:[^\[\]]|\[[^\]]*\])*\]|\[(?<name>(?:[^\[\]]|\[[^\]]*\])+)\]"#;
        Regex::new(pattern).expect("the pattern is valid")
    });

    let named = TOKEN
        .captures_iter(formula)
        .filter_map(|token| Some((token.get_match().range(), token.name("name")?.as_str())));
    named.collect()
}
