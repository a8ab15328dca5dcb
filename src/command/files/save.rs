//! `:save`, which writes a `.cells` file, a workbook, or the text file that was opened.

use std::path::{Path, PathBuf};

use crate::base::{Error, Result};
use crate::book::{Book, TextFile};
use crate::command::{Args, Choices, Command, Context, Opt, Parameter, Reply, Word};
use crate::formats::xlsx::{self, Macros};
use crate::formats::{cells, extension, table};
use crate::store::Writing;

#[derive(Clone, Copy)]
enum SaveFormat {
    Cells,
    Workbook(Macros),
}

/// The format is chosen by the file's extension.
const FORMATS: Choices<SaveFormat> = Choices(&[
    ("cells", SaveFormat::Cells),
    ("xlsx", SaveFormat::Workbook(Macros::Barred)),
    ("xlsm", SaveFormat::Workbook(Macros::Allowed)),
]);

pub(crate) const SAVE: Command = Command {
    name: ":save",
    forms: &[&[Parameter::FILE.optional()]],
    options: &[Opt::FORCE, Opt::ALLOW_FORMULAS],
    summary: "save as .xlsx, .cells or the opened CSV",
    details: "Without FILE, :save writes the file that the sheets were opened from or last saved \
              to. In an opened xlsx, xlsm, CSV or TSV file, only your edits change. A .cells file \
              holds everything, including the grid and the graph.",
    example: ":save work.cells",
    run: save,
};

/// Returns whether a bare `:save` can write the file that this book was just read from.
pub(crate) fn can_save_back(book: &Book, path: &Path) -> bool {
    match FORMATS.find(&extension(path)) {
        Some(SaveFormat::Workbook(_)) => book.source.is_some(),
        Some(SaveFormat::Cells) => false,
        None => book.text_file.is_some(),
    }
}

fn save(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.optional();
    args.end()?;
    let path = choose_path(context.session.book(), file)?;

    let format = FORMATS.find(&extension(&path));
    match (format, text_file_like(context.session.book(), &path)) {
        (None, Some(original)) => save_text(context, &path, original, args)?,
        // A `.cells` file can have another extension if it was opened with `:open --format cells`.
        _ => save_whole(context, &path, format.unwrap_or(SaveFormat::Cells), args)?,
    }

    context.session.mark_saved(Some(path.clone()));
    Ok(context.feedback(|| format!("Saved {}", path.display())))
}

/// Returns the text file that the sheet came from, if that file has the same extension as this
/// path.
fn text_file_like(book: &Book, path: &Path) -> Option<TextFile> {
    let original = book.text_file.clone();
    original.filter(|original| extension(&original.path) == extension(path))
}

fn save_text(context: &mut Context, path: &Path, original: TextFile, args: &Args) -> Result<()> {
    let allows_formulas = args.has(&Opt::ALLOW_FORMULAS);
    let saved = TextFile {
        path: std::path::absolute(path)?,
        ..original
    };

    context.write_path(
        path,
        args.writing(Writing::Saving),
        |session, out, notes| {
            table::save_as_text(session.book(), &original, allows_formulas, out, notes)
        },
    )?;
    context.session.note_text_file(saved);
    note_unsaved_maps(context);
    Ok(())
}

fn save_whole(context: &mut Context, path: &Path, format: SaveFormat, args: &Args) -> Result<()> {
    args.none_of(&[Opt::ALLOW_FORMULAS], "to CSV and TSV files")?;

    let writing = args.writing(Writing::Saving);
    context.write_path(path, writing, |session, out, notes| match format {
        SaveFormat::Cells => cells::write(session.document(), out, notes),
        SaveFormat::Workbook(macros) => xlsx::save(session.book(), macros, out, notes),
    })?;

    match format {
        SaveFormat::Cells => {
            context.session.mark_grid_saved();
            context.session.mark_graph_saved();
        }
        SaveFormat::Workbook(_) => note_unsaved_maps(context),
    }
    Ok(())
}

fn note_unsaved_maps(context: &mut Context) {
    let document = context.session.document();

    if document.grid.is_some() || document.graph.is_some() {
        let note = "this file holds only the sheets; a .cells file also has the grid and the graph";
        context.notes.push(note.to_owned());
    }
}

fn choose_path(book: &Book, file: Option<&Word>) -> Result<PathBuf> {
    let Some(file) = file else {
        return book.home.clone().ok_or_else(|| {
            Error::new("these sheets have no file yet")
                .with_hint("name one: :save work.xlsx, or work.cells")
        });
    };

    let path = file.path();
    if FORMATS.find(&extension(&path)).is_none() && text_file_like(book, &path).is_none() {
        let error = file.error(":save writes files whose names end in .cells, .xlsx or .xlsm");
        return Err(error.with_hint(":export writes other formats"));
    }
    Ok(path)
}
