//! `:export`, which writes the sheet in formats for other programs.

mod many;
mod selection;

use crate::base::phrase::counted;
use crate::base::{Cell, Range, Result};
use crate::command::{
    Args, Choices, Command, Context, Opt, Parameter, Reply, WHERE, Word, looking::formulas,
};
use crate::formats::extension;
use crate::formats::table::{
    self, Export, ExportFormat, FlatOptions, HiddenCells, MergedValue, Values,
};

const FORMATS: Choices<ExportFormat> = Choices(&[
    ("xlsx", ExportFormat::Xlsx),
    ("html", ExportFormat::Html),
    ("csv", ExportFormat::Csv),
    ("tsv", ExportFormat::Tsv),
    ("md", ExportFormat::Markdown),
    ("json", ExportFormat::Json),
    ("jsonl", ExportFormat::JsonLines),
]);
const MERGED_VALUES: Choices<MergedValue> = Choices(&[
    ("repeat", MergedValue::Repeat),
    ("first", MergedValue::First),
]);
const SHOWN_OR_RAW: Choices<Values> = Choices(&[("shown", Values::Shown), ("raw", Values::Raw)]);

const FORMAT: Opt = Opt::new(
    "--format",
    &[Parameter::choice(&FORMATS)],
    "the file's format, if its extension does not tell",
);
const VISIBLE: Opt = Opt::flag("--visible", "leave out hidden sheets, rows and columns");
const HIDDEN: Opt = Opt::flag(
    "--hidden",
    "include hidden sheets, rows and columns, which html, md and --all-sheets leave out",
);
const RANGE: Opt = Opt::new(
    "--range",
    &[Parameter::RANGE],
    "export only this part of the sheet",
);
const COLUMNS: Opt = Opt::new(
    "--columns",
    &[Parameter::COLUMNS],
    "write only these columns, in this order, as in Units,Region",
);
const MERGED: Opt = Opt::new(
    "--merged",
    &[Parameter::choice(&MERGED_VALUES)],
    "write a group's value in all its cells (default), or only in the first",
);
const HEADER_ROWS: Opt = Opt::new(
    "--header-rows",
    &[Parameter::NUMBER],
    "the first N rows are the header; csv, tsv and md join them into one row",
);
const LONG: Opt = Opt::new(
    "--long",
    &[Parameter::NUMBER],
    "write one row for each value, with the first N columns as its labels",
);
const VALUES: Opt = Opt::new(
    "--values",
    &[Parameter::choice(&SHOWN_OR_RAW)],
    "for 0.3125 in the format 0.0%, write 31.3% or 0.3125; CSV and TSV otherwise get 31.25%",
);
const BOM: Opt = Opt::flag("--bom", "start with a byte order mark, for Excel");
const TRIM: Opt = Opt::flag(
    "--trim",
    "remove outer spaces, and join the lines of each value",
);
const ALL_SHEETS: Opt = Opt::flag(
    "--all-sheets",
    "write a file for each sheet; {sheet} in FILE stands for the sheet's name",
);
const STACK: Opt = Opt::flag(
    "--stack",
    "add the rows to a csv or tsv FILE, under one header, with their file and sheet",
);
/// With any of these options, a web page holds only one sheet.
const FOR_ONE_SHEET: &[Opt] = &[RANGE, HEADER_ROWS, WHERE];
const FLAT_ONLY: &[Opt] = &[
    COLUMNS,
    MERGED,
    LONG,
    VALUES,
    TRIM,
    BOM,
    Opt::ALLOW_FORMULAS,
];

pub(crate) const EXPORT: Command = Command {
    name: ":export",
    forms: &[&[Parameter::FILE]],
    options: &[
        FORMAT,
        Opt::FORCE,
        VISIBLE,
        HIDDEN,
        ALL_SHEETS,
        STACK,
        RANGE.under("For csv, tsv, md, jsonl and html"),
        HEADER_ROWS,
        WHERE,
        COLUMNS.under("For csv, tsv, md and jsonl"),
        MERGED,
        TRIM,
        LONG.under("For csv, tsv and md"),
        VALUES,
        BOM,
        Opt::ALLOW_FORMULAS,
    ],
    summary: "write xlsx, HTML, CSV, TSV, md or JSON",
    details: "An xlsx, html or json file holds every sheet with its merges. A csv, tsv, md or jsonl file \
              holds only this sheet, and so does an html file with --range, --header-rows or \
              --where. To write to standard output, give - as FILE.",
    example: ":export tidy.csv --header-rows 2",
    run: export,
};

fn export(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.word("a file")?;
    args.end()?;

    let format = choose_format(file, args)?;
    if !format.is_flat() {
        args.none_of(FLAT_ONLY, "to csv, tsv and md")?;
    }
    if format == ExportFormat::JsonLines {
        args.none_of(
            &[LONG, VALUES, BOM, Opt::ALLOW_FORMULAS],
            "to csv, tsv and md",
        )?;
    }
    if matches!(format, ExportFormat::Xlsx | ExportFormat::Json) {
        args.none_of(FOR_ONE_SHEET, "to csv, tsv, md and html")?;
    }

    if !matches!(format, ExportFormat::Csv | ExportFormat::Tsv) {
        args.none_of(&[STACK], "to csv and tsv")?;
    }

    let chosen = args
        .values(&RANGE)
        .map(|mut value| context.range(&mut value))
        .transpose()?;
    let sheet = chosen.map_or(context.session.current_position(), |chosen| chosen.sheet);
    let is_one_sheet = format.is_flat() || FOR_ONE_SHEET.iter().any(|option| args.has(option));
    let mut export = Export {
        format,
        sheet: is_one_sheet.then_some(sheet),
        range: chosen.map(|chosen| chosen.range),
        rows: None,
        columns: Vec::new(),
        hidden: hidden_cells(args, format)?,
        flat: flat_options(args, format)?,
    };

    if args.has(&ALL_SHEETS) || args.has(&STACK) {
        return many::export(context, args, file, &export);
    }

    selection::select(context, args, sheet, &mut export)?;
    note_stale(context, &export);
    note_other_sheets(context, &export);
    note_if_empty(context, sheet);

    if file.text == "-" {
        if format == ExportFormat::Xlsx && context.mode.screen.is_some() {
            return Err(file.error("xlsx is not text, so it cannot be written to a terminal"));
        }
        return Ok(Reply::plain(move |session, out, notes| {
            table::write(session.book(), &export, out, notes)
        }));
    }

    context.write_file(file, args, |session, out, notes| {
        table::write(session.book(), &export, out, notes)
    })?;
    Ok(context.feedback(|| format!("Exported {}", file.path().display())))
}

/// A page is for readers, who must not see what the sheet hides. The other formats are for programs.
fn hidden_cells(args: &Args, format: ExportFormat) -> Result<HiddenCells> {
    let is_page = matches!(format, ExportFormat::Html | ExportFormat::Markdown);

    Ok(match args.yes_or_no(&HIDDEN, &VISIBLE)? {
        Some(true) => HiddenCells::Included,
        Some(false) => HiddenCells::LeftOut,
        None if is_page => HiddenCells::LeftOut,
        None => HiddenCells::IncludedWithNote,
    })
}

/// Someone who has not picked a sheet may not know that the file has others.
fn note_other_sheets(context: &mut Context, export: &Export) {
    let tabs = context.session.book().tabs();

    if let Some(position) = export.sheet
        && tabs.len() > 1
        && position == context.session.current_position()
        && !context.cautions.has_chosen_sheet
    {
        let others = counted(tabs.len() - 1, "other sheet");
        context.notes.push(format!(
            "exported only {}, not the {others}; --all-sheets exports every sheet",
            tabs[position].name
        ));
    }
}

fn note_stale(context: &mut Context, export: &Export) {
    let sheets = match export.sheet {
        Some(position) => position..position + 1,
        None => 0..context.session.book().tabs().len(),
    };

    for sheet in sheets {
        let range = export.range.unwrap_or(Range::up_to(Cell::LAST));
        formulas::note_stale_in(context, sheet, range);
    }
}

/// Someone who exports an empty sheet while a grid or a graph is loaded probably wants to export
/// the grid or the graph.
fn note_if_empty(context: &mut Context, sheet: usize) {
    if !context.session.sheet(sheet).is_empty() {
        return;
    }

    let document = context.session.document();
    if document.grid.is_some() {
        let note = "the sheet is empty; :walls --write FILE writes the grid";
        context.notes.push(note.to_owned());
    }
    if document.graph.is_some() {
        let note = "the sheet is empty; :route --write FILE writes the graph";
        context.notes.push(note.to_owned());
    }
}

fn choose_format(file: &Word, args: &Args) -> Result<ExportFormat> {
    if let Some(format) = args.option_choice(&FORMAT, &FORMATS)? {
        return Ok(format);
    }

    match extension(&file.path()).as_str() {
        "htm" => Ok(ExportFormat::Html),
        "ndjson" => Ok(ExportFormat::JsonLines),
        "markdown" => Ok(ExportFormat::Markdown),
        other => FORMATS.find(other).ok_or_else(|| {
            file.error("the format is not clear from the name")
                .with_hint(format!("add {}, or :save a .cells file", FORMAT.usage()))
        }),
    }
}

fn flat_options(args: &Args, format: ExportFormat) -> Result<FlatOptions> {
    let merged = args.option_choice(&MERGED, &MERGED_VALUES)?;
    let header_rows = match args.option(&HEADER_ROWS) {
        Some(word) if args.has(&STACK) && word.number()? == 0 => {
            return Err(word.error("--stack needs a header"));
        }
        Some(word) => word.number()? as usize,
        None => usize::from(args.has(&STACK)),
    };
    let long = match args.option(&LONG) {
        Some(word) if header_rows == 0 => return Err(word.error("--long needs --header-rows N")),
        Some(word) => Some(word.number()? as usize),
        None => None,
    };
    args.at_most_one(&[LONG, MERGED])?;
    args.at_most_one(&[LONG, COLUMNS])?;

    // Markdown is for reading, whereas programs go on calculating with CSV and TSV.
    let values = match args.option_choice(&VALUES, &SHOWN_OR_RAW)? {
        Some(values) => values,
        None if format == ExportFormat::Markdown => Values::Shown,
        None => Values::Full,
    };

    Ok(FlatOptions {
        merged: merged.unwrap_or(MergedValue::Repeat),
        header_rows,
        long,
        values,
        trims: args.has(&TRIM),
        byte_order_mark: args.has(&BOM),
        allow_formulas: args.has(&Opt::ALLOW_FORMULAS),
    })
}
