//! `:open`, for saved work and other programs' tables.

use std::path::Path;

use super::words::Word;
use super::{Args, Command, Context, ENCODING, Opt, Reply, look};
use crate::base::Result;
use crate::base::phrase::counted;
use crate::book::Book;
use crate::book::Document;
use crate::formats::table::{self, ImportFormat as Source};
use crate::formats::{cells, extension};
use crate::render::Style;
use crate::session::Change;
use crate::store::Stamp;

const FORMAT: Opt = Opt::new(
    "--format",
    "cells|xlsx|xlsm|xlsb|xls|ods|csv|tsv|html|htm",
    "the format, instead of the extension's",
);
const DELIMITER: Opt = Opt::new(
    "--delimiter",
    "CHAR",
    "what separates the fields of a CSV file; tab for tabs",
);

/// In the order of [`FORMAT`]'s names, which are also the extensions. `None` is a `.cells` file.
const SOURCES: [Option<Source>; 10] = {
    let (workbook, page) = (Some(Source::Workbook), Some(Source::Html));
    [
        None,
        workbook,
        workbook,
        workbook,
        workbook,
        workbook,
        Some(Source::Csv),
        Some(Source::DelimitedBy(b'\t')),
        page,
        page,
    ]
};

pub(super) const COMMANDS: &[Command] = &[Command {
    name: ":open",
    forms: &["FILE"],
    options: &[FORMAT, ENCODING, DELIMITER],
    summary: "open a workbook, page, CSV or saved file",
    details: "Replaces the sheets with the file's, merges included, as one step for :undo. A .cells file \
              also replaces the grid and the graph. - reads standard input and needs --format.",
    example: ":open report.xlsx",
    run: open,
}];

fn source_of(path: &Path) -> Option<Option<Source>> {
    let extension = extension(path);
    FORMAT
        .takes
        .split('|')
        .zip(SOURCES)
        .find_map(|(name, source)| (name == extension).then_some(source))
}

pub(crate) fn is_table_file(path: &Path) -> bool {
    source_of(path).is_some()
}

fn open(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.word("a file")?;
    args.end()?;
    let delimited = args
        .option(&DELIMITER)
        .map(delimiter)
        .transpose()?
        .map(|byte| Some(Source::DelimitedBy(byte)));
    let named = args
        .chosen(&FORMAT, &SOURCES)?
        .or_else(|| source_of(&file.path()));
    if !matches!(
        named,
        None | Some(Some(Source::Csv | Source::DelimitedBy(_)))
    ) {
        args.none_of(&[DELIMITER], "to CSV and TSV files")?;
    }
    let unknown = || {
        file.error("the format is not clear from the name")
            .with_hint(format_args!(
                "add --format {}, or :run a script",
                FORMAT.takes
            ))
    };
    let (source, input) = (
        delimited.or(named).ok_or_else(unknown)?,
        context.input(file, args)?,
    );

    let blame = |error: crate::base::Error| error.at(file.span());
    match source {
        Some(source) => {
            let book = table::read(&input, source, &mut context.notes).map_err(blame)?;
            replace_book(context, book);
        }
        None => {
            let stamp = input.path.as_deref().and_then(Stamp::of);
            replace_contents(context, cells::read(&input).map_err(blame)?);
            if let Some(stamp) = stamp {
                context.own_files.adopt(&file.path(), stamp);
            }
        }
    }
    if input.path.is_some() {
        context
            .session
            .mark_saved(input.path.filter(|_| source.is_none()));
    }
    introduction(context, &format!("Opened {}", input.name))
}

fn delimiter(word: Word) -> Result<u8> {
    match word.text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => {
            Err(word
                .error("a delimiter is one ASCII character other than a quote, or the word tab"))
        }
    }
}

fn replace_book(context: &mut Context, book: Book) {
    context.set_work_aside();
    context.session.apply(Change::ReplaceBook(Box::new(book)));
}

pub(super) fn replace_contents(context: &mut Context, Document { book, grid, graph }: Document) {
    replace_book(context, book);
    context.session.apply(Change::ReplaceGrid(grid));
    context.session.apply(Change::ReplaceGraph(graph));
}

/// Tells whoever is watching what has come in, and draws its top.
pub(crate) fn introduction(context: &Context, done: &str) -> Result<Reply> {
    if !context.narrates {
        return Ok(Reply::Silent);
    }
    let (book, sheet) = (context.session.book(), context.session.sheet());
    let (used, merges) = (sheet.used_range(), counted(sheet.merge_count(), "merge"));
    let filled = used.map_or("is empty".into(), |used| {
        format!(
            "has {}x{} cells in use and {merges}",
            used.height(),
            used.width()
        )
    });
    let said = format!(
        "{done}: {}. {} {filled}.",
        counted(book.tabs().len(), "sheet"),
        book.current().name
    );
    let (Some(screen), Some(used), true) = (context.screen, used, context.redraws) else {
        return context.said(|| said);
    };
    let heading = screen.wrapped(&said, Style::PLAIN);
    let top = look::drawing(
        sheet,
        used,
        Some(screen.less(heading.len() + context.notes.len() + 1)),
    )?;
    Ok(Reply::drawing(heading.into_iter().chain(top)))
}
