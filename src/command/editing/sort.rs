//! `:sort`, which puts the rows of a range in order.

use itertools::Itertools;

use crate::base::phrase::excerpt;
use crate::base::{
    Axis, Cell, Error, Range, Result, bail, column_letters, column_number, whole_number,
};
use crate::book::Book;
use crate::command::parsing::tables::{Wanted, column_words, names_among};
use crate::command::{Address, Args, Command, Context, Form, Opt, Parameter, Reply, Word};
use crate::formula::Reference;
use crate::report::{self, Records, Table};
use crate::session::Carried;
use crate::sheet::{RowOrder, Sheet, SortColumn};

const BY: Opt = Opt::new(
    "--by",
    &[Parameter::COLUMNS],
    "the columns to sort by, as in Price or A,-C; a minus sign means descending",
);
const DESCENDING: Opt = Opt::flag(
    "--descending",
    "sort from largest to smallest; blank cells still come last",
);
const FORCE: Opt = Opt::flag(
    "--force",
    "sort even if the columns beside the range stay behind, or a formula's result may go wrong",
);

pub(crate) const SORT: Command = Command {
    name: ":sort",
    forms: &[&[Parameter::RANGE.optional()]],
    options: &[BY, DESCENDING, FORCE],
    summary: "sort rows, keeping merged ones together",
    details: "Rows that share a merged cell move together, and are sorted by the key in their \
              first row. Numbers and dates come before text, and letter case is ignored. Rows \
              with equal keys keep their order. Without a range, \
              :sort finds the table, and leaves its header and its last totals in place.",
    example: ":sort A2:C --by B",
    run: sort,
};

fn sort(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let (target, columns) = read_arguments(context, args)?;
    let range = target.range;

    let sheet = context.session.sheet(target.sheet);
    let order = sheet.sorted_order(range, &columns)?;
    if !args.has(&FORCE) {
        check_keeps_rows_whole(sheet, &order)?;
        check_keeps_results_right(context.session.book(), sheet, &order)?;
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

fn check_keeps_rows_whole(sheet: &Sheet, order: &RowOrder) -> Result<()> {
    let Some(wider) = sheet.range_torn_by(order) else {
        return Ok(());
    };

    let error = Error::new(format!(
        "sorting only {} would tear its rows away from the values beside it",
        order.range
    ));
    Err(error.with_hint(format!("sort {wider} instead, or add --force")))
}

/// A spreadsheet recalculates a formula such as a running total after a sort. cellsh cannot do that
/// for a formula that it has not read, and such a formula may stand on any sheet.
fn check_keeps_results_right(book: &Book, sheet: &Sheet, order: &RowOrder) -> Result<()> {
    if order.changes_nothing() || !sheet.may_have_unread_inputs() {
        return Ok(());
    }
    let Some(tab) = book
        .tabs()
        .iter()
        .find(|tab| tab.sheet.has_unread_results())
    else {
        return Ok(());
    };

    let error = Error::new(format!(
        "cellsh has read only the results of the formulas on the sheet {}, and sorting would \
         make a result such as a running total wrong",
        tab.name
    ));
    Err(error.with_hint(
        "convert the file to xlsx to keep its formulas, or add --force if no formula depends on \
         the order of the rows",
    ))
}

fn read_arguments(context: &Context, args: &mut Args) -> Result<(Reference, Vec<SortColumn>)> {
    let mut address = None;
    if !args.remaining().is_empty() {
        address = Some(context.address(args)?);
    }
    args.end()?;

    let by = args.option(&BY).ok_or_else(|| missing_columns(address))?;
    let position = context.position_at(address);
    let sheet = context.session.sheet(position);

    // With a range, a word such as `B` or `2` is a column's letter or number, and not a heading.
    if let Some(address) = address {
        match sort_columns(by, address.range, args.has(&DESCENDING)) {
            Ok(columns) => {
                let range = without_evident_header(sheet, address)?;
                return Ok((Reference::new(position, range), columns));
            }
            Err(error) if names_among(&column_words(by, sheet)?).is_empty() => return Err(error),
            Err(_) => {}
        }
    }

    let words = column_words(by, sheet)?;
    let (table, range) = table_and_rows(context, args, address, names_among(&words))?;

    let mut columns = Vec::new();
    for word in words {
        let column = word
            .column_in(sheet, table)
            .map_err(|error| by.blame(error))?;
        if !range.columns().contains(&column) {
            return Err(by.error(format!(
                "the column {} is outside {range}",
                excerpt(word.text)
            )));
        }

        columns.push(SortColumn {
            column,
            is_descending: word.has_minus || args.has(&DESCENDING),
        });
    }
    Ok((Reference::new(position, range), columns))
}

fn missing_columns(address: Option<Address>) -> Error {
    let hint = match address {
        Some(Address { range, .. }) => {
            let letters = column_letters(range.first.column);
            format!("as in :sort {range} --by {letters}")
        }
        None => "as in :sort --by Price".to_owned(),
    };
    Error::new(":sort needs --by COLUMN").with_hint(hint)
}

/// Returns the table that has these headings, and the part of that table to sort.
fn table_and_rows(
    context: &Context,
    args: &Args,
    address: Option<Address>,
    names: Vec<&str>,
) -> Result<(Table, Range)> {
    let sheet = context.session.sheet(context.position_at(address));

    if let Some(address) = address {
        let table = context.table_with_names(address.sheet, &names, address.range)?;
        let rows = Axis::Row.lines(rows_to_sort(sheet, table)?.rows());
        return Ok((table, address.range.overlap(rows).unwrap_or(address.range)));
    }

    let wanted = Wanted {
        names,
        ..Wanted::default()
    };
    let command_for = |table: Table| {
        let body = table.body().unwrap_or(table.range);
        args.line_for(&body.to_string(), "", &[])
    };
    let table = context.chosen_table(&wanted, command_for)?.table;
    Ok((table, rows_to_sort(sheet, table)?))
}

/// Whole columns leave an evident header on top. Any other range is sorted as it is given.
fn without_evident_header(sheet: &Sheet, address: Address) -> Result<Range> {
    if address.form == Form::WholeLines(Axis::Column)
        && let Some(table) = table_with_evident_header(sheet, address.range)?
    {
        let rows = rows_to_sort(sheet, table)?.rows();
        return Ok(Axis::Row.with_lines(address.range, rows));
    }
    Ok(address.range)
}

/// A header is evident if it stands over numbers or dates, or if it alone is bold.
fn table_with_evident_header(sheet: &Sheet, columns: Range) -> Result<Option<Table>> {
    let tables = report::find_tables(sheet, columns)?;
    let Some(&table) = tables
        .first()
        .filter(|table| report::is_clear(&tables) && table.body().is_some())
    else {
        return Ok(None);
    };

    let is_number = |cell: Cell| sheet.value(cell).is_some_and(Records::is_number);

    for column in table.range.columns() {
        let heading = Cell::new(table.header().end - 1, column);
        let below = heading.below();

        let is_text_over_number =
            sheet.value(heading).is_some() && !is_number(heading) && is_number(below);
        let is_alone_bold = sheet.look(heading).is_bold && !sheet.look(below).is_bold;
        if is_text_over_number || is_alone_bold {
            return Ok(Some(table));
        }

        let is_named = !table.is_label_column(column) && !table.heading(sheet, column).is_empty();
        let mut body = table.body_rows().map(|row| Cell::new(row, column));
        if is_named && body.any(is_number) {
            return Ok(Some(table));
        }
    }
    Ok(None)
}

/// Returns the table's body without the totals at its top and its bottom.
fn rows_to_sort(sheet: &Sheet, table: Table) -> Result<Range> {
    let mut records = Records::of(sheet, table)?;
    let totals = records.take_totals()?;
    let (Some(&first), Some(&last)) = (records.rows.first(), records.rows.last()) else {
        bail!("the table {} has no rows to sort", table.range);
    };

    records.find_labels_above(&totals)?;
    if let Some(blank) = records.labels_above.keys().min() {
        let error = Error::new(format!(
            "{blank} stands for the label above it, and sorting would part the two"
        ));
        return Err(error.with_hint("run :tidy first, which repeats each label in its rows"));
    }

    // A subtotal under a merged label moves with that label's rows.
    let is_tied_to = |row: u32, other: u32| {
        let mut cells = table.range.cells_in_row(row);
        sheet.size().contains(Cell::new(other, 1))
            && cells.any(|cell| sheet.first(cell) == sheet.first(Cell::new(other, cell.column)))
    };
    let is_loose = |&&row: &&u32| {
        (first..=last).contains(&row) && !is_tied_to(row, row - 1) && !is_tied_to(row, row + 1)
    };
    if let Some(row) = totals.iter().find(is_loose) {
        let error = Error::new(format!(
            "row {row} is a subtotal, which sorting would part from its rows"
        ));
        return Err(
            error.with_hint("give the range of the rows to sort, or run :tidy --no-totals first")
        );
    }

    let top = (table.header().end..first)
        .rev()
        .take_while(|&row| is_tied_to(row, row + 1))
        .last();
    let bottom = (last + 1..=table.range.last.row)
        .take_while(|&row| is_tied_to(row, row - 1))
        .last();
    Ok(Axis::Row.with_lines(table.range, top.unwrap_or(first)..=bottom.unwrap_or(last)))
}

/// Reads the arguments as journals up to format version 3 have them: a range, and letters or numbers.
pub(crate) fn read_range_and_letters(
    context: &Context,
    args: &mut Args,
) -> Result<(Reference, Vec<SortColumn>)> {
    let target = context.range(args)?;
    let by = args
        .option(&BY)
        .ok_or_else(|| args.missing("--by COLUMN"))?;

    Ok((
        target,
        sort_columns(by, target.range, args.has(&DESCENDING))?,
    ))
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
