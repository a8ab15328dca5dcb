//! `:open`, which reads saved work and tables from other programs.

use std::path::Path;

use super::save;
use crate::base::phrase::{counted, some_of};
use crate::base::{Result, Stamp};
use crate::book::{Book, Document, soundness};
use crate::command::running::cautions::Cautions;
use crate::command::{Args, Choices, Command, Context, Opt, Parameter, Presenter, Reply, Word};
use crate::formats::table::{self, ImportFormat};
use crate::formats::{Input, cells, extension};
use crate::numbers::fields::{Conventions, DateOrder, DecimalMark};
use crate::render::{Picture, Style};
use crate::session::Change;
use crate::store::Writing;

#[derive(Clone, Copy)]
enum FileFormat {
    Cells,
    Table(ImportFormat),
}

/// The names of the formats are also their file extensions.
const FORMATS: Choices<FileFormat> = Choices(&[
    ("cells", FileFormat::Cells),
    ("xlsx", FileFormat::Table(ImportFormat::Workbook)),
    ("xlsm", FileFormat::Table(ImportFormat::Workbook)),
    ("xlsb", FileFormat::Table(ImportFormat::Workbook)),
    ("xls", FileFormat::Table(ImportFormat::Workbook)),
    ("ods", FileFormat::Table(ImportFormat::Workbook)),
    ("csv", FileFormat::Table(ImportFormat::Csv)),
    ("tsv", FileFormat::Table(ImportFormat::DelimitedBy(b'\t'))),
    ("html", FileFormat::Table(ImportFormat::Html)),
    ("htm", FileFormat::Table(ImportFormat::Html)),
    ("md", FileFormat::Table(ImportFormat::Markdown)),
    ("markdown", FileFormat::Table(ImportFormat::Markdown)),
]);

pub(crate) const FORMAT: Opt = Opt::new(
    "--format",
    &[Parameter::choice(&FORMATS)],
    "the file's format, if its extension does not tell",
);
pub(crate) const DELIMITER: Opt = Opt::new(
    "--delimiter",
    &[Parameter::other("CHAR")],
    "the character between the fields of a CSV file, or the word tab",
);

pub(crate) const DECIMAL_COMMA: Opt = Opt::flag(
    "--decimal-comma",
    "in a text file, 1.200 is twelve hundred and 1,200 is 1.2",
);
pub(crate) const DECIMAL_POINT: Opt = Opt::flag(
    "--decimal-point",
    "in a text file, 1,200 is twelve hundred and 1.200 is 1.2",
);

const DATE_ORDERS: Choices<DateOrder> = Choices(&DateOrder::NAMES);
pub(crate) const DATE_ORDER: Opt = Opt::new(
    "--date-order",
    &[Parameter::choice(&DATE_ORDERS)],
    "how to read 3/4/2026 in a column whose other dates do not tell",
);

const CONVENTIONS: &[Opt] = &[DECIMAL_COMMA, DECIMAL_POINT, DATE_ORDER];
pub(crate) const READING_OPTIONS: &[Opt] = &[
    FORMAT,
    Opt::ENCODING,
    DELIMITER,
    DECIMAL_COMMA,
    DECIMAL_POINT,
    DATE_ORDER,
];

const ADD: Opt = Opt::flag(
    "--add",
    "keep the present sheets, and add the values of the file's sheets",
);

pub(crate) const OPEN: Command = Command {
    name: ":open",
    forms: &[&[Parameter::FILE]],
    options: &[
        ADD,
        FORMAT,
        Opt::ENCODING,
        DELIMITER,
        DECIMAL_COMMA,
        DECIMAL_POINT,
        DATE_ORDER,
    ],
    summary: "open a workbook, page, CSV or saved file",
    details: "The file's sheets replace the current sheets, as one step for :undo. A .cells file \
              also replaces the grid and the graph. To read standard input, give - as FILE and \
              add --format.",
    example: ":open report.xlsx",
    run: open,
};

/// Returns whether a file on the command line is opened. Earlier releases ran a Markdown file as a
/// script, so that stays so.
pub(crate) fn is_table_file(path: &Path) -> bool {
    let format = FORMATS.find(&extension(path));
    !matches!(
        format,
        None | Some(FileFormat::Table(ImportFormat::Markdown))
    )
}

fn open(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.word("a file")?;
    args.end()?;
    if args.has(&ADD) {
        return add(context, file, args);
    }

    let format = choose_format(file, args)?;
    let stated = stated_conventions(args)?;
    let input = context.input(file, args)?;

    let opened = match format {
        FileFormat::Cells => open_cells(context, &input, stated),
        FileFormat::Table(format) => open_table(context, &input, format, stated),
    };
    opened.map_err(|error| file.blame(error))?;

    introduction(context, &format!("Opened {}", input.name))
}

/// A formula may depend on its workbook's names and sheets, so only its result is added.
fn add(context: &mut Context, file: &Word, args: &Args) -> Result<Reply> {
    let is_text_file = matches!(
        choose_format(file, args)?,
        FileFormat::Table(ImportFormat::Csv | ImportFormat::DelimitedBy(_))
    );
    let added = read_book(context, file, args)?;
    if added.has_formulas() {
        context.notes.push(format!(
            "the added sheets have the results of the formulas in {}, and not the formulas",
            file.text
        ));
    }

    let first_position = context.session.book().tabs().len();
    let mut names = Vec::new();
    for tab in added.tabs() {
        let book = context.session.book();
        let name = match file.path().file_stem() {
            Some(stem) if is_text_file && file.text != "-" => {
                soundness::as_sheet_name(&stem.to_string_lossy())
            }
            _ => tab.name.to_string(),
        };
        let name = book.free_sheet_name(&name);

        let sheet = tab
            .sheet
            .plain_copy(book.epoch())
            .map_err(|error| file.blame(error.within(&tab.name)))?;
        context.session.add_sheet(&name, sheet)?;
        if tab.is_hidden {
            context.notes.push(format!(
                "the sheet {name} was hidden in {}, and is not hidden here",
                file.text
            ));
        }
        names.push(name);
    }

    context.session.switch_to(first_position);
    context.cautions.has_chosen_sheet = true;
    introduction(context, &format!("Added {}", some_of(names, 5)))
}

/// Reads a file's sheets without replacing the sheets of the session.
pub(crate) fn read_book(context: &mut Context, file: &Word, args: &Args) -> Result<Book> {
    let format = choose_format(file, args)?;
    let stated = stated_conventions(args)?;
    let input = context.input(file, args)?;

    let book = match format {
        FileFormat::Cells => cells::read(&input).map(|document| document.book),
        FileFormat::Table(format) => table::read(&input, format, stated, &mut context.notes),
    };
    book.map_err(|error| file.blame(error))
}

fn choose_format(file: &Word, args: &Args) -> Result<FileFormat> {
    let by_extension = FORMATS.find(&extension(&file.path()));
    let named = args.option_choice(&FORMAT, &FORMATS)?.or(by_extension);

    let may_be_delimited = matches!(
        named,
        None | Some(FileFormat::Table(
            ImportFormat::Csv | ImportFormat::DelimitedBy(_)
        ))
    );
    if !may_be_delimited {
        args.none_of(&[DELIMITER], "to CSV and TSV files")?;
    }
    if matches!(named, Some(FileFormat::Table(ImportFormat::Workbook))) {
        args.none_of(CONVENTIONS, "to text files such as CSV")?;
    }
    if let Some(word) = args.option(&DELIMITER) {
        return Ok(FileFormat::Table(ImportFormat::DelimitedBy(delimiter(
            word,
        )?)));
    }

    named.ok_or_else(|| {
        file.error("the format is not clear from the name")
            .with_hint(format!("add {}, or :run a script", FORMAT.usage()))
    })
}

fn stated_conventions(args: &Args) -> Result<Conventions> {
    let decimal_mark = match args.yes_or_no(&DECIMAL_COMMA, &DECIMAL_POINT)? {
        Some(true) => Some(DecimalMark::Comma),
        Some(false) => Some(DecimalMark::Point),
        None => None,
    };

    Ok(Conventions {
        decimal_mark,
        date_order: args.option_choice(&DATE_ORDER, &DATE_ORDERS)?,
    })
}

fn delimiter(word: &Word) -> Result<u8> {
    match *word.text.as_bytes() {
        [b't', b'a', b'b'] | [b'\\', b't'] => Ok(b'\t'),
        [byte] if !matches!(byte, b'"' | b'\r' | b'\n') => Ok(byte),
        _ => {
            Err(word
                .error("a delimiter is one ASCII character other than a quote, or the word tab"))
        }
    }
}

fn open_cells(context: &mut Context, input: &Input, stated: Conventions) -> Result<()> {
    // The stamp is taken before reading, so that saving notices a change made during the reading.
    let stamp = input.path().and_then(Stamp::of);
    let mut document = cells::read(input)?;
    document.book.file_name = Some(input.name.clone());

    context.set_work_aside();
    replace_document(context, document);
    context.session.adopt_conventions(stated)?;

    match (input.path(), stamp) {
        (Some(path), Some(stamp)) => context.adopt_file(path, stamp, Writing::Other),
        (Some(path), None) => context.session.mark_saved(Some(path.into())),
        (None, _) => {}
    }
    Ok(())
}

fn open_table(
    context: &mut Context,
    input: &Input,
    format: ImportFormat,
    stated: Conventions,
) -> Result<()> {
    let stamp = input.path().and_then(Stamp::of);
    let mut book = table::read(input, format, stated, &mut context.notes)?;
    book.file_name = Some(input.name.clone());
    let can_be_saved_into = input
        .path()
        .is_some_and(|path| save::can_save_back(&book, path));

    context.set_work_aside();
    replace_book(context, book);

    match (input.path(), stamp) {
        (Some(path), Some(stamp)) if can_be_saved_into => {
            context.adopt_file(path, stamp, Writing::Saving);
        }
        (Some(_), _) => context.session.mark_saved(None),
        (None, _) => {}
    }
    Ok(())
}

pub(crate) fn replace_book(context: &mut Context, book: Book) {
    context.cautions = Cautions::for_book(&book);
    context.session.apply(Change::ReplaceBook(Box::new(book)));
    context.session.mark_brought_in();
}

pub(crate) fn replace_document(context: &mut Context, document: Document) {
    replace_book(context, document.book);
    context
        .session
        .apply(Change::ReplaceGrid(document.grid.map(Box::new)));
    context
        .session
        .apply(Change::ReplaceGraph(document.graph.map(Box::new)));
}

/// Describes a file that was opened from the command line, before the prompt started.
pub(crate) fn introduce(
    file: &Path,
    context: &mut Context,
    presenter: &mut impl Presenter,
) -> Result<()> {
    context.mode = presenter.mode();
    let reply = introduction(context, &format!("Opened {}", file.display()))?;
    presenter.present(reply, context)
}

/// Returns the feedback that describes the opened sheets and draws the top of the current one.
pub(crate) fn introduction(context: &Context, done: &str) -> Result<Reply> {
    let sheet = context.session.current_sheet();

    if let Some(screen) = context.screen_for_redraw()
        && let Some(used) = sheet.used_range()
    {
        let heading = screen.wrapped(&describe(context.session.book(), done), Style::PLAIN);
        let room = screen.less(heading.len() + context.notes.len() + 1);
        let picture =
            Picture::new(sheet, used, Some(room), context.rules, context.naming)?.with_marks(sheet);
        return Ok(Reply::drawing(heading.into_iter().chain(picture.lines())));
    }

    Ok(context.feedback(|| describe(context.session.book(), done)))
}

fn describe(book: &Book, done: &str) -> String {
    let tab = book.current();
    let contents = match tab.sheet.used_range() {
        Some(used) => {
            let merges = counted(tab.sheet.merge_count(), "merge");
            format!(
                "has {}x{} cells in use and {merges}",
                used.height(),
                used.width()
            )
        }
        None => "is empty".to_owned(),
    };

    let hidden = if tab.is_hidden { " (hidden)" } else { "" };
    format!(
        "{done}: {}. {}{hidden} {contents}.",
        counted(book.tabs().len(), "sheet"),
        tab.name
    )
}
