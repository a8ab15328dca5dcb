//! `:summary`, which sums or counts the rows of a table by their labels.

use itertools::chain;

use super::{HEADER_ROWS, describe_labels_above, describe_totals};
use crate::base::{Cell, Result};
use crate::command::parsing::tables::{Chosen, column_words, names_among, names_in_formula};
use crate::command::{Args, Command, Context, Opt, Parameter, Reply, Rows, WHERE};
use crate::render::{Picture, Screen};
use crate::report::{Measure, MeasureKind, Records, Summary, Table};
use crate::sheet::Sheet;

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
    let chosen = choose_table(context, args)?;
    let by = context.columns_in(args, &BY, chosen)?;

    let mut measures = Vec::new();
    for (option, kind) in MEASURES {
        for column in context.columns_in(args, &option, chosen)? {
            measures.push(Measure { kind, column });
        }
    }

    let sheet = context.session.sheet(chosen.sheet);
    let mut records = Records::of(sheet, chosen.table)?;
    let totals = records.take_totals()?;
    records.find_labels_above(&totals)?;

    // The condition might drop the very rows whose labels are in doubt, so this check comes first.
    for column in chain(by.clone(), columns_in_condition(args, sheet, chosen.table)) {
        records.check_blank_labels(column)?;
    }

    if let Some(picked) = context.picked_rows_of(args, chosen, &records.rows)? {
        records.rows = picked;
    }

    let counts_rows = args.has(&COUNT) || measures.is_empty();
    let summary = Summary::of(&records, &by, &measures, counts_rows)?;

    let range = chosen.table.range;
    let mut notes = Vec::from_iter(describe_labels_above(&records));
    if !totals.is_empty() {
        notes.push(format!("left out {} of {range}", describe_totals(&totals)));
    }
    if records.rows.is_empty() && args.has(&WHERE) {
        notes.push(format!("the condition is true for no row of {range}"));
    }

    let reply = match (args.option(&INTO), context.mode.screen) {
        (Some(name), _) => {
            let result = summary.to_sheet(true)?;
            context.add_result_sheet(&name.text, result)?
        }
        (None, Some(screen)) => drawn(context, &summary, screen.less(notes.len()))?,
        (None, None) => as_lines(&summary),
    };
    context.notes.extend(notes);
    Ok(reply)
}

fn choose_table(context: &Context, args: &mut Args) -> Result<Chosen> {
    let mut wanted = context.wanted_table(args, &HEADER_ROWS)?;
    if !args.has(&BY) {
        return Err(args.missing("--by COLUMNS, as in :summary --by Region --sum Units"));
    }
    if let Some(name) = args.option(&INTO) {
        context.check_new_sheet_name(name)?;
    }

    let sheet = context.session.sheet(context.position_at(wanted.address));
    for option in [BY, SUM, MEAN, MIN, MAX] {
        if let Some(list) = args.option(&option) {
            let words = column_words(list, sheet)?;
            wanted.names.extend(names_among(&words));
        }
    }

    let command_for = |table: Table| {
        let header_option = format!("--header-rows {}", table.header_rows);
        args.line_for(&table.range.to_string(), &header_option, &[HEADER_ROWS])
    };
    context.chosen_table(&wanted, command_for)
}

/// Returns the columns that the condition names by their headings.
fn columns_in_condition(args: &Args, sheet: &Sheet, table: Table) -> Vec<u32> {
    let Some(condition) = args.option(&WHERE) else {
        return Vec::new();
    };

    let names = names_in_formula(&condition.text).into_iter();
    names
        .flat_map(|(_, name)| table.columns_named(sheet, name))
        .collect()
}

fn drawn(context: &Context, summary: &Summary, screen: Screen) -> Result<Reply> {
    let result = summary.to_sheet(false)?;
    let range = result.used_range().unwrap_or(Cell::A1.into());

    let picture = Picture::new(&result, range, Some(screen), context.rules, context.naming)?;
    Ok(Reply::drawing(picture.lines()))
}

fn as_lines(summary: &Summary) -> Reply {
    let headings = summary.headings();
    let mut lines = summary.lines();
    lines.insert(0, headings.clone());

    let names = Vec::from_iter(headings.iter().map(String::as_str));
    Reply::table(Rows::ragged(&names, lines).separated_by_tabs())
}
