//! `:summary`, which sums or counts the rows of a table by their labels.

use super::{HEADER_ROWS, describe_totals};
use crate::base::{Cell, Result, column_letters};
use crate::command::parsing::condition::OuterSpaces;
use crate::command::parsing::tables::{Chosen, column_words, names_among};
use crate::command::{Args, Command, Context, Opt, Parameter, Reply, Rows, WHERE};
use crate::render::Picture;
use crate::report::{Measure, MeasureKind, Records, Summary, Table};

const BY: Opt = Opt::new(
    "--by",
    &[Parameter::COLUMNS],
    "the columns whose labels make the groups",
);
const SUM: Opt = Opt::new("--sum", &[Parameter::COLUMNS], "add up these columns");
const MEAN: Opt = Opt::new(
    "--mean",
    &[Parameter::COLUMNS],
    "give the mean of these columns",
);
const MIN: Opt = Opt::new(
    "--min",
    &[Parameter::COLUMNS],
    "give the smallest value of these columns",
);
const MAX: Opt = Opt::new(
    "--max",
    &[Parameter::COLUMNS],
    "give the largest value of these columns",
);
const COUNT: Opt = Opt::flag("--count", "count the rows, which is the default");
const INTO: Opt = Opt::new(
    "--into",
    &[Parameter::NAME],
    "add the result as a sheet with subtotals",
);

const MEASURES: [(Opt, MeasureKind); 4] = [
    (SUM, MeasureKind::Sum),
    (MEAN, MeasureKind::Mean),
    (MIN, MeasureKind::Min),
    (MAX, MeasureKind::Max),
];

pub(crate) const SUMMARY: Command = Command {
    name: ":summary",
    forms: &[&[Parameter::RANGE.optional()]],
    options: &[BY, SUM, MEAN, MIN, MAX, COUNT, WHERE, HEADER_ROWS, INTO],
    summary: "sum or count rows by their labels",
    details: ":summary finds the table as :tidy does. A merged label counts in each of its rows, a \
              merged value counts once, and total rows are left out. COLUMNS are headings or \
              letters, with commas between them.",
    example: ":summary --by A --count",
    run: summary,
};

fn summary(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let mut wanted = context.wanted_table(args, &HEADER_ROWS)?;
    if !args.has(&BY) {
        return Err(args.missing("--by COLUMNS, as in :summary --by Region --sum Units"));
    }
    if let Some(name) = args.option(&INTO) {
        context.check_new_sheet_name(name)?;
    }

    let position = match wanted.address {
        Some(address) => address.sheet,
        None => context.session.current_position(),
    };
    let sheet = context.session.sheet(position);

    for option in [BY, SUM, MEAN, MIN, MAX] {
        if let Some(list) = args.option(&option) {
            let words = column_words(list, sheet)?;
            wanted.names.extend(names_among(&words));
        }
    }

    let command_for = |table: Table| {
        args.line_for(
            &table.range.to_string(),
            &format!("--header-rows {}", table.header_rows),
            &[HEADER_ROWS],
        )
    };
    let chosen @ Chosen { table, .. } = context.chosen_table(&wanted, command_for)?;

    let by = context.columns_in(args, &BY, chosen)?;
    let mut measures = Vec::new();
    for (option, kind) in MEASURES {
        for column in context.columns_in(args, &option, chosen)? {
            measures.push(Measure { kind, column });
        }
    }

    let mut records = Records::of(sheet, table)?;
    let totals = records.take_totals()?;
    if let Some(picked) =
        context.picked_rows_of(args, chosen, records.rows.clone(), OuterSpaces::AreIgnored)?
    {
        records.rows = picked;
    }
    let summary = Summary::of(
        &records,
        &by,
        &measures,
        args.has(&COUNT) || measures.is_empty(),
    )?;

    let mut notes = Vec::new();
    if !totals.is_empty() {
        notes.push(format!(
            "left out {} of {}",
            describe_totals(&totals),
            table.range
        ));
    }
    if records.rows.is_empty() && args.has(&WHERE) {
        notes.push(format!(
            "the condition is true for no row of {}",
            table.range
        ));
    }
    if let Some(row) = summary.first_row_without_label() {
        notes.push(format!(
            "row {row} has no label in column {}; if the label above is meant, :fill --down repeats it",
            column_letters(by[0])
        ));
    }

    let reply = match (args.option(&INTO), context.mode.screen) {
        (Some(name), _) => {
            let result = summary.to_sheet(true)?;
            context.add_result_sheet(&name.text, result)?
        }
        (None, Some(screen)) => {
            let result = summary.to_sheet(false)?;
            let range = result.used_range().unwrap_or(Cell::A1.into());
            Reply::drawing(
                Picture::new(
                    &result,
                    range,
                    Some(screen.less(notes.len())),
                    context.rules,
                    context.naming,
                )?
                .lines(),
            )
        }
        (None, None) => {
            let headings = summary.headings();
            let lines = [headings.clone()]
                .into_iter()
                .chain(summary.lines())
                .collect();
            Reply::table(
                Rows::ragged(&Vec::from_iter(headings.iter().map(String::as_str)), lines)
                    .separated_by_tabs(),
            )
        }
    };

    context.notes.extend(notes);
    Ok(reply)
}
