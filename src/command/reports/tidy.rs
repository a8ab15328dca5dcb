//! `:tidy`, which turns a report into a sheet with one header row and plain numbers.

use super::{HEADER_ROWS, MOST_NAMED, describe_labels_above, describe_totals};
use crate::base::phrase::{counted, excerpt, some_of};
use crate::base::{Axis, Cell, Range, Result, bail};
use crate::command::parsing::tables::{Chosen, Wanted};
use crate::command::{Args, Command, Context, Opt, Parameter, Reply, Rows};
use crate::render::{Picture, Screen, Style, StyledLine};
use crate::report::{Records, Shape, Table, Tidy};
use crate::sheet::{Excerpt, LookChanges, Restyling, Rgb, Sheet};

const LABELS: Opt = Opt::new(
    "--labels",
    &[Parameter::NUMBER.called("L")],
    "the table's first L columns are labels, and not values",
);
const LONG: Opt = Opt::flag("--long", "write one row for each value");
const NO_TOTALS: Opt = Opt::flag("--no-totals", "leave out the rows that are totals");
const INTO: Opt = Opt::new("--into", &[Parameter::NAME], "the new sheet's name");
const LIST: Opt = Opt::flag(
    "--list",
    "only list each table's range, header rows and label columns",
);

const DEFAULT_NAME: &str = "Tidy";
const HEADER_FILL: Rgb = Rgb([0xbd, 0xd7, 0xee]);
const LABEL_FILL: Rgb = Rgb([0xff, 0xe6, 0x99]);
const VALUE_FILL: Rgb = Rgb([0xc6, 0xe0, 0xb4]);

pub(crate) const TIDY: Command = Command {
    name: ":tidy",
    forms: &[&[Parameter::RANGE.optional()]],
    options: &[HEADER_ROWS, LABELS, LONG, NO_TOTALS, INTO, LIST],
    summary: "turn a report into rows of plain data",
    details: ":tidy finds the table between the titles and the notes, and adds it as a new sheet. That \
              sheet has one header row, a label in every row, and plain numbers. Whatever you do \
              not give is found.",
    example: ":tidy --no-totals",
    run: tidy,
};

fn tidy(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let wanted = context.wanted_table(args, &HEADER_ROWS)?;
    let label_columns = args.option(&LABELS).map(|word| word.number()).transpose()?;
    if args.has(&LIST) {
        args.none_of(&[LONG, NO_TOTALS, INTO], "without --list")?;
        return list(context, &wanted, label_columns);
    }

    let name = match args.option(&INTO) {
        Some(word) => context
            .check_new_sheet_name(word)
            .map(|()| word.text.to_string())?,
        None => context.session.book().free_sheet_name(DEFAULT_NAME),
    };
    let command_for = |table: Table| {
        args.line_for(
            &table.range.to_string(),
            &options_for(with_labels(table, label_columns)),
            &[HEADER_ROWS, LABELS],
        )
    };
    let Chosen { sheet, table } = context.chosen_table(&wanted, command_for)?;
    let table = with_labels(table, label_columns);
    if table.label_columns as usize > table.range.width() {
        bail!(
            "--labels {} is more than the columns of {}",
            table.label_columns,
            table.range
        );
    }

    let report = context.session.sheet(sheet);
    let mut records = Records::of(report, table)?;
    let all_rows = records.rows.clone();
    let totals = records.take_totals()?;
    records.find_labels_above(&totals)?;
    if !args.has(&NO_TOTALS) {
        records.rows = all_rows;
    }

    let shape = if args.has(&LONG) {
        Shape::Long
    } else {
        Shape::Wide
    };
    let tidy = Tidy::of(&records, shape)?;

    let mut notes = vec![format!("tidied {} {}", table.range, options_for(table))];
    notes.extend(describe_outside(report, table.range));
    notes.extend(describe_labels_above(&records));
    notes.extend(describe_changes(report, &tidy));
    match (&totals[..], args.has(&NO_TOTALS)) {
        ([], _) => {}
        (rows, true) => notes.push(format!("left out {}", describe_totals(rows))),
        (rows, false) => notes.push(format!(
            "kept {}, which --no-totals leaves out",
            describe_totals(rows)
        )),
    }

    context.notes.extend(notes);
    context.add_result_sheet(&name, tidy.sheet)
}

fn with_labels(table: Table, label_columns: Option<u32>) -> Table {
    Table {
        label_columns: label_columns.unwrap_or(table.label_columns),
        ..table
    }
}

fn options_for(table: Table) -> String {
    format!(
        "--header-rows {} --labels {}",
        table.header_rows, table.label_columns
    )
}

/// Numbers are named apart, so that many notes cannot hide them.
fn describe_outside(sheet: &Sheet, range: Range) -> Vec<String> {
    let outside = sheet
        .find(|value| value.counted_number().is_some() || !value.text().trim().is_empty())
        .filter(|&cell| !range.contains(cell));
    let (numbers, texts): (Vec<Cell>, Vec<Cell>) =
        outside.partition(|&cell| sheet.value(cell).is_some_and(Records::is_number));

    let kinds = [(texts, "text"), (numbers, "number")]
        .into_iter()
        .filter(|(cells, _)| !cells.is_empty());
    kinds
        .map(|(cells, noun)| {
            format!(
                "left out {} outside the table: {}",
                counted(cells.len(), noun),
                describe_cells(sheet, &cells)
            )
        })
        .collect()
}

fn describe_changes(sheet: &Sheet, tidy: &Tidy) -> Vec<String> {
    let changes = [
        (&tidy.read_as_numbers, "read the number in", "text", ""),
        (
            &tidy.emptied,
            "left",
            "cell",
            " blank that had a mark for a missing value",
        ),
        (
            &tidy.counted_elsewhere,
            "left",
            "cell",
            " blank whose merged value counts in another cell",
        ),
        (&tidy.left_as_texts, "kept", "text", " among the numbers"),
    ];

    let made = changes.into_iter().filter(|(cells, ..)| !cells.is_empty());
    made.map(|(cells, verb, noun, rest)| {
        format!(
            "{verb} {}{rest}: {}",
            counted(cells.len(), noun),
            describe_cells(sheet, cells)
        )
    })
    .collect()
}

fn describe_cells(sheet: &Sheet, cells: &[Cell]) -> String {
    let describe = |&cell: &Cell| {
        format!(
            "{cell} {}",
            excerpt(sheet.text(cell).unwrap_or_default().trim())
        )
    };
    some_of(cells.iter().map(describe), MOST_NAMED)
}

fn list(context: &mut Context, wanted: &Wanted, label_columns: Option<u32>) -> Result<Reply> {
    let (sheet, tables) = context.candidate_tables(wanted)?;
    let tables = Vec::from_iter(
        tables
            .into_iter()
            .map(|table| with_labels(table, label_columns)),
    );

    if let (Some(screen), Some(&likeliest)) = (context.mode.screen, tables.first()) {
        let mut lines = Vec::from_iter(tables.iter().map(|&table| {
            StyledLine::plain(format!(":tidy {} {}", table.range, options_for(table)))
        }));
        if screen.colour {
            lines.push(StyledLine::styled(
                "The header is blue, the labels are yellow, and the values are green.",
                Style::DIM,
            ));
        }

        lines.extend(draw(
            context,
            context.session.sheet(sheet),
            likeliest,
            screen.less(lines.len()),
        )?);
        return Ok(Reply::drawing(lines));
    }

    let rows = tables.into_iter().map(|table| {
        [
            table.range.to_string(),
            table.header_rows.to_string(),
            table.label_columns.to_string(),
        ]
    });
    Ok(Reply::table(
        Rows::new(["Range", "Header rows", "Label columns"], rows).separated_by_tabs(),
    ))
}

fn draw(context: &Context, sheet: &Sheet, table: Table, screen: Screen) -> Result<Vec<StyledLine>> {
    // The excerpt starts at column A, so that the columns keep their letters.
    let rows = table.range.rows().take(screen.height).collect();
    let mut excerpt = Excerpt::new(sheet, rows, (1..=table.range.last.column).collect())?;

    let whole = Axis::Column.with_lines(excerpt.sheet.size().range(), table.range.columns());
    let labels = Axis::Column.lines(1..=table.range.first.column + table.label_columns - 1);
    let header = Axis::Row.lines(1..=table.header_rows);
    let parts = [
        (whole, VALUE_FILL, true),
        (labels, LABEL_FILL, table.label_columns > 0),
        (header, HEADER_FILL, table.header_rows > 0),
    ];

    for (part, fill, exists) in parts {
        if exists && let Some(cells) = part.overlap(whole) {
            let look = LookChanges {
                fill: Some(Some(fill)),
                colour: Some(Some(Rgb::BLACK)),
                ..LookChanges::default()
            };
            excerpt
                .sheet
                .builder()
                .format_range(cells, &mut Restyling::of_look(look))?;
        }
    }

    let picture = Picture::of_excerpt(
        &excerpt,
        table.range.first.column,
        Some(screen),
        context.rules,
    )?;
    Ok(picture.lines().collect())
}
