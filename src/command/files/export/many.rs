//! `--all-sheets` and `--stack`, which write one file for each sheet or add rows to one file.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::{ALL_SHEETS, HIDDEN, RANGE, STACK, note_stale, selection};
use crate::base::phrase::counted;
use crate::base::{Cell, Error, Range, Result, Stamp, bail};
use crate::command::{Args, Bounds, Context, Opt, Reply, Word};
use crate::formats::table::{self, Export, Stack};
use crate::sheet::Sheet;
use crate::store::{FileNames, Writing};

const SHEET_PLACEHOLDER: &str = "{sheet}";

/// `export` holds the options that all the sheets share.
pub(super) fn export(
    context: &mut Context,
    args: &Args,
    file: &Word,
    export: &Export,
) -> Result<Reply> {
    let has_placeholder = file.text.contains(SHEET_PLACEHOLDER);
    if !has_placeholder && !args.has(&STACK) {
        let error = file.error(format!(
            "with --all-sheets, the file's name needs {SHEET_PLACEHOLDER} in it"
        ));
        return Err(error.with_hint(
            "write 'out/{sheet}.csv' for a file for each sheet, or add --stack for one file",
        ));
    }

    // Every sheet is checked before the first file is written.
    let exports = exports_of_sheets(context, args, export)?;
    let sheet_count = exports.len();
    if file.text == "-" {
        let bytes = stacked(context, args, "-", Vec::new(), &exports)?;
        return Ok(Reply::plain(move |_, out, _| Ok(out.write_all(&bytes)?)));
    }

    let files = if has_placeholder {
        file_for_each(context, file, exports)
    } else {
        vec![(file.path(), exports)]
    };
    let written = if args.has(&STACK) {
        add_to_stacks(context, args, &files)
    } else {
        write_each(context, args, &files)
    };
    written.map_err(|error| file.blame(error))?;

    Ok(context.feedback(|| {
        format!(
            "Exported {} to {}",
            counted(sheet_count, "sheet"),
            file.text
        )
    }))
}

/// Returns an export for each sheet. There is at least one.
fn exports_of_sheets(context: &mut Context, args: &Args, shared: &Export) -> Result<Vec<Export>> {
    let book = context.session.book();
    let positions: Vec<usize> = if args.has(&ALL_SHEETS) {
        let all = 0..book.tabs().len();
        all.filter(|&position| args.has(&HIDDEN) || !book.tabs()[position].is_hidden)
            .collect()
    } else {
        vec![shared.sheet.unwrap_or(book.current_position())]
    };
    if positions.is_empty() {
        bail!("every sheet is hidden, and --all-sheets leaves those out unless you add --hidden");
    }

    let mut exports = Vec::new();
    for position in positions {
        let name = format!("the sheet {}", context.session.book().tabs()[position].name);

        let mut export = Export {
            sheet: Some(position),
            ..shared.clone()
        };
        if let Some(word) = args.option(&RANGE).filter(|_| args.has(&ALL_SHEETS)) {
            export.range = Some(
                range_on(context.session.sheet(position), word)
                    .map_err(|error| error.within(&name))?,
            );
        }
        export
            .check(context.session.book())
            .map_err(|error| error.within(&name))?;
        selection::select(context, args, position, &mut export)?;

        note_stale(context, &export);
        exports.push(export);
    }

    Ok(exports)
}

/// An open range such as `A3:F` ends in another row on each sheet.
fn range_on(sheet: &Sheet, word: &Word) -> Result<Range> {
    if Range::parse_open(&word.text, || Cell::A1).is_none() {
        return Err(
            word.error("with --all-sheets, write the range without a sheet or a name, as in A3:F")
        );
    }
    word.range(Bounds::Sheet(sheet))
}

fn file_for_each(
    context: &mut Context,
    pattern: &Word,
    exports: Vec<Export>,
) -> Vec<(PathBuf, Vec<Export>)> {
    let pattern = pattern.path().to_string_lossy().into_owned();
    let mut names = FileNames::default();
    let mut files = Vec::new();

    for export in exports {
        let sheet = &context.session.book().tabs()[export.sheet.unwrap_or_default()].name;
        let name = names.for_sheet(sheet);
        let path = pattern.replace(SHEET_PLACEHOLDER, &name);

        if name != *sheet {
            context
                .notes
                .push(format!("the sheet {sheet} goes to {path}"));
        }
        files.push((path.into(), vec![export]));
    }
    files
}

fn write_each(context: &mut Context, args: &Args, files: &[(PathBuf, Vec<Export>)]) -> Result<()> {
    let writing = args.writing(Writing::Other);
    for (path, _) in files {
        context.check_may_write(path, writing)?;
    }

    for (path, exports) in files {
        make_folder_of(path)?;
        context.write_path(path, writing, |session, out, notes| {
            table::write(session.book(), &exports[0], out, notes)
        })?;
    }
    Ok(())
}

fn add_to_stacks(
    context: &mut Context,
    args: &Args,
    files: &[(PathBuf, Vec<Export>)],
) -> Result<()> {
    let mut contents = Vec::new();
    for (path, exports) in files {
        // The stamp is taken before reading, so that rows which someone adds meanwhile are not
        // lost.
        let stamp = Stamp::of(path);
        let name = path.display().to_string();

        let old_bytes = match fs::read(path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            Err(error) => return Err(Error::from(error).within(format!("cannot read {name}"))),
        };
        contents.push((
            path,
            stamp,
            stacked(context, args, &name, old_bytes, exports)?,
        ));
    }

    for (path, stamp, bytes) in contents {
        if let Some(stamp) = stamp {
            context.allow_replacing(path, stamp);
        }
        make_folder_of(path)?;
        context.write_path(path, args.writing(Writing::Other), |_, out, _| {
            Ok(out.write_all(&bytes)?)
        })?;
    }
    Ok(())
}

fn stacked(
    context: &mut Context,
    args: &Args,
    name: &str,
    old_bytes: Vec<u8>,
    exports: &[Export],
) -> Result<Vec<u8>> {
    let mut stack = Stack::new(name, old_bytes, &exports[0])?;

    for export in exports {
        stack.add(context.session.book(), export, &mut context.notes)?;
        if !args.has(&Opt::FORCE) {
            stack.check_is_new(context.session.book(), export)?;
        }
    }
    Ok(stack.into_bytes())
}

fn make_folder_of(path: &Path) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));

    fs::create_dir_all(folder).map_err(|error| {
        Error::from(error).within(format!("cannot make the folder {}", folder.display()))
    })
}
