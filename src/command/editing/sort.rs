//! `:sort`, which puts the rows of a range in order.

use itertools::Itertools;

use crate::base::phrase::excerpt;
use crate::base::{Error, Range, Result, column_letters, column_number, whole_number};
use crate::command::{Args, Command, Context, Opt, Parameter, Reply, Word};
use crate::formula::Reference;
use crate::session::Carried;
use crate::sheet::SortColumn;

const BY: Opt = Opt::new(
    "--by",
    &[Parameter::other("COLUMNS")],
    "the columns to sort by, as in B or A,-C; a minus sign means descending",
);
const DESCENDING: Opt = Opt::flag(
    "--descending",
    "sort from largest to smallest; blank cells still come last",
);
const FORCE: Opt = Opt::flag(
    "--force",
    "sort even if the columns beside the range stay behind",
);

pub(crate) const SORT: Command = Command {
    name: ":sort",
    forms: &[&[Parameter::RANGE]],
    options: &[BY, DESCENDING, FORCE],
    summary: "sort rows, keeping merged ones together",
    details: "Rows that share a merged cell move together, and are sorted by the key in their \
              first row. Numbers and dates come before text, and letter case is ignored. Rows \
              with equal keys keep their order. Leave the header out of the range.",
    example: ":sort A2:C --by B",
    run: sort,
};

fn sort(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let (target, columns) = read_arguments(context, args)?;
    let range = target.range;

    let sheet = context.session.sheet(target.sheet);
    let order = sheet.sorted_order(range, &columns)?;
    if !args.has(&FORCE)
        && let Some(wider) = sheet.range_torn_by(&order)
    {
        let error = Error::new(format!(
            "sorting only {range} would tear its rows away from the values beside it"
        ));
        return Err(error.with_hint(format!("sort {wider} instead, or add --force")));
    }

    context
        .session
        .sort(target.sheet, order.clone(), Carried::Everything)?;
    context
        .session
        .editor(target.sheet)
        .follow_with_hidden_rows(&order);

    let done = if context.session.has_uncommitted_changes() {
        "Sorted"
    } else {
        "Already in order:"
    };
    Ok(context.edit_feedback(target.first(), || {
        let letters = columns
            .iter()
            .map(|by| column_letters(by.column))
            .join(", then ");
        format!("{done} {range} by column {letters}")
    }))
}

pub(crate) fn read_arguments(
    context: &Context,
    args: &mut Args,
) -> Result<(Reference, Vec<SortColumn>)> {
    let target = context.range(args)?;
    let range = target.range;
    args.end()?;
    let Some(by) = args.option(&BY) else {
        let hint = format!(
            "as in :sort {range} --by {}",
            column_letters(range.first.column)
        );
        return Err(Error::new(":sort needs --by COLUMN").with_hint(hint));
    };

    Ok((target, sort_columns(by, range, args.has(&DESCENDING))?))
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
