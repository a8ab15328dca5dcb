//! Listing, switching, adding, renaming and deleting sheets.

use super::words::Word;
use super::{Args, Command, Context, Opt, Reply};
use crate::base::phrase::{excerpt, grouped};
use crate::base::{Result, bail};
use crate::book::Book;
use crate::book::Tab;
use crate::session::Change;
use crate::sheet::{Cell, Sheet, Size, whole_number};

const NEW: Opt = Opt::new("--new", "NAME", "add a sheet and switch to it");
const RENAME: Opt = Opt::new("--rename", "NAME", "rename this sheet");
const DELETE: Opt = Opt::new("--delete", "", "delete this sheet");

pub(super) const COMMANDS: &[Command] = &[
    Command {
        name: ":sheets",
        forms: &[""],
        options: &[],
        summary: "list the sheets",
        details: "",
        example: ":sheets",
        run: sheets,
    },
    Command {
        name: ":sheet",
        forms: &["[SHEET]"],
        options: &[NEW, RENAME, DELETE],
        summary: "switch, add, rename or delete a sheet",
        details: "SHEET is a name or a number; an exact name beats a number. Switching is not a step for \
                  :undo.",
        example: ":sheet --new Week2",
        run: sheet,
    },
];

fn sheets(context: &mut Context, args: &mut Args) -> Result<Reply> {
    args.end()?;
    let book = context.session.book();
    let row = |(position, Tab { name, sheet, .. }): (usize, &Tab)| {
        let number = format!(
            "{}{}",
            position + 1,
            if position == book.current_position() {
                " *"
            } else {
                ""
            }
        );
        let used = sheet
            .used_range()
            .map(|range| range.to_string())
            .unwrap_or_default();
        [
            number,
            name.to_string(),
            sheet.size().to_string(),
            used,
            grouped(sheet.merge_count() as u64),
        ]
    };
    Ok(Reply::drawing(super::fitted(
        ["N", "Name", "Size", "Used", "Merges"],
        book.tabs().iter().enumerate(),
        row,
        context.screen,
    )?))
}

fn sheet(context: &mut Context, args: &mut Args) -> Result<Reply> {
    args.at_most_one(&[NEW, RENAME, DELETE])?;
    let is_switch = ![NEW, RENAME, DELETE].iter().any(|option| args.has(option));
    let wanted = is_switch
        .then(|| args.word("a sheet's name or number, or an option"))
        .transpose()?;
    args.end()?;
    let book = context.session.book();
    let old_name = book.current().name.clone();
    let id = book.current().id;
    let done = if let Some(wanted) = wanted {
        context.session.switch_to(position(book, wanted)?);
        "On".into()
    } else if let Some(name) = args.option(&NEW) {
        context
            .session
            .add_sheet(context.new_sheet_name(name)?, Sheet::new(Size::DEFAULT));
        "Added".into()
    } else if let Some(name) = args.option(&RENAME) {
        if name.text != &*old_name {
            context.session.apply(Change::RenameSheet(
                id,
                context.new_sheet_name(name)?.into(),
            ));
        }
        format!("Renamed {old_name} to")
    } else if book.tabs().len() > 1 {
        context.session.apply(Change::RemoveSheet(id));
        format!("Deleted {old_name}; on")
    } else {
        bail!("the only sheet cannot be deleted; :clear empties it");
    };
    let book = context.session.book();
    context.edited(Cell::A1, || {
        format!(
            "{done} {} (sheet {} of {})",
            book.current().name,
            book.current_position() + 1,
            book.tabs().len()
        )
    })
}

fn position(book: &Book, wanted: Word) -> Result<usize> {
    let numbered = || {
        (whole_number(wanted.text)? as usize)
            .checked_sub(1)
            .filter(|&position| position < book.tabs().len())
    };
    book.position_named(wanted.text)
        .or_else(numbered)
        .ok_or_else(|| {
            let error = wanted
                .error(format_args!("there is no sheet {}", excerpt(wanted.text)))
                .with_hint(":sheets lists them");
            error.suggesting(wanted.text, book.tabs().iter().map(|sheet| &*sheet.name))
        })
}
