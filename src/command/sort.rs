//! `:sort`, which puts the rows of a range in order.

use itertools::Itertools;

use super::{Args, Command, Context, Opt, Parameter, Reply, Word};
use crate::base::phrase::excerpt;
use crate::base::{Axis, Cell, Error, Range, Result, column_letters, column_number, whole_number};
use crate::numbers::{NumberFormat, typed};
use crate::sheet::{Sheet, SortColumn};

const BY: Opt = Opt::new(
    "--by",
    &[Parameter::other("COLUMNS")],
    "the columns to sort by, as in B or A,-C; a minus sign means descending",
);
const DESCENDING: Opt = Opt::flag(
    "--descending",
    "sort from largest to smallest; blank cells still come last",
);

pub(super) const SORT: Command = Command {
    name: ":sort",
    forms: &[&[Parameter::RANGE]],
    options: &[BY, DESCENDING],
    summary: "sort rows, keeping merged ones together",
    details: "Rows that share a merged cell move together, and are sorted by the key in their \
              first row. Numbers and dates come before text, and letter case is ignored. Rows \
              with equal keys keep their order. Leave the header out of the range.",
    example: ":sort A2:C --by B",
    run: sort,
};

fn sort(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let range = context.range(args)?;
    args.end()?;
    let Some(by) = args.option(&BY) else {
        let hint = format!(
            "as in :sort {range} --by {}",
            column_letters(range.first.column)
        );
        return Err(Error::new(":sort needs --by COLUMN").with_hint(hint));
    };
    let columns = sort_columns(by, range, args.has(&DESCENDING))?;

    let sheet = context.session.sheet();
    let order = sheet.sorted_order(range, &columns)?;
    context.notes.extend(sorting_notes(sheet, range, &columns));
    context.session.sort(order)?;

    let done = if context.session.has_uncommitted_changes() {
        "Sorted"
    } else {
        "Already in order:"
    };
    Ok(context.edit_feedback(range.first, || {
        let letters = columns
            .iter()
            .map(|by| column_letters(by.column))
            .join(", then ");
        format!("{done} {range} by column {letters}")
    }))
}

/// Reads a list such as `A,-C`. With `--descending`, every column is descending.
fn sort_columns(word: &Word, range: Range, all_descend: bool) -> Result<Vec<SortColumn>> {
    let mut columns = Vec::new();

    for written in word.text.split(',').map(str::trim) {
        let name = written.strip_prefix('-').unwrap_or(written);
        let column = column_number(name).or(whole_number(name));
        let Some(column) = column.filter(|column| range.columns().contains(column)) else {
            return Err(word.error(format!(
                "{} is not one of the columns {} to {}",
                excerpt(name),
                column_letters(range.first.column),
                column_letters(range.last.column)
            )));
        };

        let is_descending = all_descend || name != written;
        columns.push(SortColumn {
            column,
            is_descending,
        });
    }
    Ok(columns)
}

fn sorting_notes(sheet: &Sheet, range: Range, columns: &[SortColumn]) -> Vec<String> {
    let mut notes = Vec::new();

    let keys = range
        .rows()
        .cartesian_product(columns)
        .filter_map(|(row, by)| sheet.value(Cell::new(row, by.column)));
    let mut texts = keys
        .filter(|key| key.counted_number().is_none())
        .map(|key| key.text());
    if let Some(text) = texts.find(|text| looks_like_amount(text)) {
        notes.push(format!(
            "{} is text, so it is sorted as text; :enter makes it a number",
            excerpt(&text)
        ));
    }

    if sheet.hidden().within(Axis::Row, range).next().is_some() {
        notes.push("hidden rows are sorted too, and the same row numbers stay hidden".to_owned());
    }
    notes
}

/// ISO dates and times do not count, because they also sort correctly as text.
fn looks_like_amount(text: &str) -> bool {
    let format = NumberFormat::standard();

    typed::parse(text, format, format.epoch())
        .is_some_and(|typed| !NumberFormat::new(&typed.implied_code).is_date_for(typed.number))
}
