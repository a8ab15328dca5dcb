//! `:save`, as a `.cells` file or into a workbook.

use std::path::{Path, PathBuf};

use super::{Args, Choices, Command, Context, Opt, Parameter, Reply, Word};
use crate::base::{Error, Result};
use crate::formats::table::{self, Macros};
use crate::formats::{cells, extension};
use crate::store::Writing;

#[derive(Clone, Copy)]
enum SaveFormat {
    Cells,
    Workbook(Macros),
}

/// By extension.
const FORMATS: Choices<SaveFormat> = Choices(&[
    ("cells", SaveFormat::Cells),
    ("xlsx", SaveFormat::Workbook(Macros::Barred)),
    ("xlsm", SaveFormat::Workbook(Macros::Allowed)),
]);

pub(super) const SAVE: Command = Command {
    name: ":save",
    forms: &[&[Parameter::FILE.optional()]],
    options: &[Opt::FORCE],
    summary: "save as .xlsx, .xlsm or .cells",
    details: "The default is the file that these sheets came from or last went to. An xlsx or xlsm \
              file is the opened workbook with the edits made in it, and nothing else disturbed. A \
              .cells file holds everything, also the grid and the graph.",
    example: ":save work.cells",
    run: save,
};

pub(super) fn is_workbook_name(path: &Path) -> bool {
    matches!(
        FORMATS.find(&extension(path)),
        Some(SaveFormat::Workbook(_))
    )
}

fn save(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.optional();
    args.end()?;
    let path = choose_path(context, file)?;

    // Only `:open --format cells` gives a home with another extension.
    let format = FORMATS.find(&extension(&path)).unwrap_or(SaveFormat::Cells);
    let writing = args.writing(Writing::Saving);
    context.write_path(&path, writing, |session, out, notes| match format {
        SaveFormat::Cells => cells::write(session.document(), out),
        SaveFormat::Workbook(macros) => table::save(session.book(), macros, out, notes),
    })?;

    let document = context.session.document();
    let has_more = document.grid.is_some() || document.graph.is_some();
    if matches!(format, SaveFormat::Cells) {
        context.session.mark_grid_saved();
        context.session.mark_graph_saved();
    } else if has_more {
        let note =
            "a workbook holds only the sheets; a .cells file also has the grid and the graph";
        context.notes.push(note.to_owned());
    }

    context.session.mark_saved(Some(path.clone()));
    Ok(context.feedback(|| format!("Saved {}", path.display())))
}

fn choose_path(context: &Context, file: Option<&Word>) -> Result<PathBuf> {
    let Some(file) = file else {
        return context.session.book().home.clone().ok_or_else(|| {
            Error::new("these sheets have no file yet")
                .with_hint("name one: :save work.xlsx, or work.cells")
        });
    };

    if FORMATS.find(&extension(&file.path())).is_none() {
        let error = file.error(":save writes files whose names end in .cells, .xlsx or .xlsm");
        return Err(error.with_hint(":export writes other formats"));
    }
    Ok(file.path())
}
