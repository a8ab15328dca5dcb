//! Listing, switching, adding, renaming and deleting sheets.

use crate::base::phrase::{counted, excerpt, grouped};
use crate::base::{Axis, Cell, Result, Size, bail, whole_number};
use crate::book::{Book, Tab, soundness};
use crate::command::{Args, Command, Context, Opt, Parameter, Reply, Rows, Word};
use crate::formats::xlsx;
use crate::formula::SheetCopy;
use crate::sheet::Sheet;

pub(crate) const SHEETS: Command = Command {
    name: ":sheets",
    forms: &[&[]],
    options: &[],
    summary: "list the sheets",
    details: "",
    example: ":sheets",
    run: sheets,
};

fn sheets(context: &mut Context, args: &mut Args) -> Result<Reply> {
    args.end()?;
    let book = context.session.book();

    let mut rows = Vec::new();
    for (number, tab) in (1..).zip(book.tabs()) {
        let mark = if tab.id == book.current().id {
            " *"
        } else {
            ""
        };
        let used = tab.sheet.used_range().map(|range| range.to_string());

        rows.push([
            format!("{number}{mark}"),
            tab.name.to_string(),
            tab.sheet.size().to_string(),
            used.unwrap_or_default(),
            grouped(tab.sheet.merge_count()),
            describe_hidden(tab),
        ]);
    }
    Ok(Reply::table(Rows::new(
        ["N", "Name", "Size", "Used", "Merges", "Hidden"],
        rows,
    )))
}

fn describe_hidden(tab: &Tab) -> String {
    let mut hidden = Vec::new();
    if tab.is_hidden {
        hidden.push("hidden sheet".to_owned());
    }

    for axis in Axis::BOTH {
        let count = tab
            .sheet
            .hidden()
            .within(axis, tab.sheet.size().range())
            .count();
        if count > 0 {
            hidden.push(counted(count, axis.name()));
        }
    }
    hidden.join(", ")
}

const TWIN_NAME: &str = "formulas could not tell this name from that of another sheet";

const NEW: Opt = Opt::new("--new", &[Parameter::NAME], "add a sheet and switch to it");
const COPY: Opt = Opt::new(
    "--copy",
    &[Parameter::NAME],
    "copy this whole sheet, and switch to the copy",
);
const RENAME: Opt = Opt::new("--rename", &[Parameter::NAME], "rename this sheet");
const DELETE: Opt = Opt::flag("--delete", "delete this sheet");

pub(crate) const SHEET: Command = Command {
    name: ":sheet",
    forms: &[&[Parameter::SHEET.optional()]],
    options: &[NEW, COPY, RENAME, DELETE],
    summary: "switch, add, copy, rename, delete a sheet",
    details: "SHEET is a name or a number. If a sheet has a number as its name, the name is used. \
              The formulas, names and charts of a copy read the copy. Switching sheets is not a step for :undo.",
    example: ":sheet --new Week2",
    run: sheet,
};

fn sheet(context: &mut Context, args: &mut Args) -> Result<Reply> {
    args.at_most_one(SHEET.options)?;
    if !SHEET.options.iter().any(|option| args.has(option)) {
        return switch(context, args);
    }
    args.end()?;

    let done = if let Some(name) = args.option(&NEW) {
        add(context, name)?
    } else if let Some(name) = args.option(&COPY) {
        copy(context, name)?
    } else if let Some(name) = args.option(&RENAME) {
        rename(context, name)?
    } else {
        delete(context)?
    };
    Ok(context.edit_feedback(context.place_here(Cell::A1), || {
        format!("{done} {}", describe_current(context))
    }))
}

fn switch(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let wanted = args.word("a sheet's name or number, or an option")?;
    args.end()?;

    let book = context.session.book();
    let position = find_sheet(book, wanted)?;
    let redraw = if position == book.current_position() {
        None
    } else {
        Some(Cell::A1)
    };

    context.session.switch_to(position);
    context.cautions.has_chosen_sheet = true;
    Ok(context.feedback_near(redraw, || format!("On {}", describe_current(context))))
}

pub(crate) fn find_sheet(book: &Book, wanted: &Word) -> Result<usize> {
    if let Some(position) = book.position_named(&wanted.text) {
        return Ok(position);
    }
    if let Some(number) = whole_number(&wanted.text)
        && (1..=book.tabs().len()).contains(&(number as usize))
    {
        return Ok(number as usize - 1);
    }

    let names = book.tabs().iter().map(|tab| tab.name.as_str());
    Err(wanted
        .error(format!("there is no sheet {}", excerpt(&wanted.text)))
        .with_hint(":sheets lists them")
        .suggesting(&wanted.text, names))
}

// `add`, `copy`, `rename` and `delete` each return the start of the feedback.

fn add(context: &mut Context, name: &Word) -> Result<String> {
    context.check_new_sheet_name(name)?;

    context
        .session
        .add_sheet(&name.text, Sheet::new(Size::DEFAULT))?;
    context.cautions.has_chosen_sheet = true;
    Ok("Added".to_owned())
}

fn copy(context: &mut Context, name: &Word) -> Result<String> {
    context.check_new_sheet_name(name)?;
    let book = context.session.book();
    if book.has_references() && book.position_referred_to(&name.text).is_some() {
        return Err(name.error(TWIN_NAME));
    }

    let copy = SheetCopy::new(&book.current().name, &name.text, book.definitions());
    let mut new_source = None;
    if let Some(source) = &book.source {
        // The copy is written into the workbook at once, so its name must be allowed there.
        if let Some(fault) = soundness::fault_of_sheet_name(&name.text) {
            return Err(name.error(fault));
        }

        let copied = xlsx::with_sheet_copy(book, source, &copy, &mut context.notes);
        new_source = Some(copied.map_err(|error| error.within("cannot copy the sheet"))?);
    }

    context
        .session
        .copy_sheet(book.current_position(), &copy, new_source)?;
    context.cautions.has_chosen_sheet = true;
    Ok(format!("Copied {} to", copy.original))
}

fn rename(context: &mut Context, name: &Word) -> Result<String> {
    let book = context.session.book();
    let done = format!("Renamed {} to", book.current().name);
    if book.current().name == name.text.as_ref() {
        return Ok(done);
    }

    context.check_new_sheet_name(name)?;
    let twin = book.position_referred_to(&name.text);
    if book.has_references() && twin.is_some_and(|twin| twin != book.current_position()) {
        return Err(name.error(TWIN_NAME));
    }

    context.session.rename_sheet(&name.text)?;
    Ok(done)
}

fn delete(context: &mut Context) -> Result<String> {
    let book = context.session.book();
    if book.tabs().len() == 1 {
        bail!("the only sheet cannot be deleted; :clear empties it");
    }

    let done = format!("Deleted {}; on", book.current().name);
    context.session.delete_sheet()?;
    Ok(done)
}

fn describe_current(context: &Context) -> String {
    let book = context.session.book();
    let number = book.current_position() + 1;
    format!(
        "{} (sheet {number} of {})",
        book.current().name,
        book.tabs().len()
    )
}
