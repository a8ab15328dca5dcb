//! The contest's commands UPDATE, MERGE, UNMERGE and PRINT, with ranges, and the related SET.

use std::io::Write;

use crate::base::phrase::{counted, excerpt, some_of};
use crate::base::{Cell, Range, Result, bail, progress};
use crate::command::{
    Address, Args, Command, Context, Form, Parameter, Reply, looking::formulas,
    note_unlisted_value, parsing::words,
};
use crate::formula::{Place, Reference};
use crate::sheet::{Sheet, Text};

pub(crate) const UPDATE: Command = Command {
    name: "UPDATE",
    forms: &[
        &[Parameter::ROW, Parameter::COLUMN, Parameter::VALUE],
        &[
            Parameter::VALUE.called("OLD"),
            Parameter::VALUE.called("NEW"),
        ],
    ],
    options: &[],
    summary: "set a value, or replace one everywhere",
    details: "With a row and a column, UPDATE sets the value of that cell's group. With two \
              arguments, UPDATE replaces the value OLD with NEW in every group of this sheet. The \
              empty value \"\" clears a cell.",
    example: "UPDATE 1 2 \"fried rice\"",
    run: |context, args| update(context, args, Storing::AsField),
};

/// Says what a stored text such as `3.50` counts as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Storing {
    AsField,
    AsPlainText,
}

pub(crate) fn update(context: &mut Context, args: &mut Args, storing: Storing) -> Result<Reply> {
    if args.remaining().len() > 2 {
        let place = context.cell(args)?;
        return set_cell(context, place, args, storing);
    }

    let old = args.word("a row, a column and a value, or an old and a new value")?;
    if old.text.is_empty() {
        let error = old.error("the value to replace cannot be empty");
        return Err(error.with_hint("SET writes to cells that have no value"));
    }
    let new = args.last_value()?;

    let epoch = context.session.book().epoch();
    let mut editor = context.session.editor(context.session.current_position());
    let matches = match storing {
        Storing::AsField => editor.store_instead(&old.text, new, epoch)?,
        Storing::AsPlainText => editor.replace(&old.text, new)?,
    };

    if matches.count == 0 && !context.mode.wants_feedback && looks_like_cell(&old.text) {
        context
            .notes
            .push(format!("no value is {}", advice_to_set(&old.text, new)));
    }

    if matches.count == 0 {
        point_to_replace(context, &old.text, new);
    }

    let near = context.place_here(matches.example.unwrap_or(Cell::A1));
    Ok(context.edit_feedback(near, || describe_replace(&old.text, new, matches.count)))
}

/// Gives a note if OLD is only a part of some value. A contest's script replaces many values that
/// no cell has, so a script's plain lower-case words get no note unless a file is open.
fn point_to_replace(context: &mut Context, old: &str, new: &str) {
    let is_contest_value = old
        .bytes()
        .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    let is_contest_script = is_contest_value && context.session.book().file_name.is_none();
    if !context.mode.wants_feedback
        && (is_contest_script || !context.cautions.may_search_for_part())
    {
        return;
    }

    let sheet = context.session.current_sheet();
    if let Some(cell) = sheet
        .find(|value| value.counted_number().is_none() && value.text().contains(old))
        .next()
    {
        context.notes.push(format!(
            "UPDATE replaces only whole values, and {} is a part of {cell}; to replace parts: \
             :replace {} {}",
            excerpt(old),
            words::quote(old),
            words::quote(new)
        ));
    }
}

fn describe_replace(old: &str, new: &str, count: usize) -> String {
    if count > 0 {
        let groups = counted(count, "group");
        format!(
            "Replaced {} with {} in {groups}",
            excerpt(old),
            excerpt(new)
        )
    } else if Range::parse(old).is_some() {
        format!("No value is {}", advice_to_set(old, new))
    } else {
        format!("No value is {}, so nothing changed", excerpt(old))
    }
}

/// Only upper case counts, because the contest's lower-case values, such as `a1`, are never meant
/// as cells.
fn looks_like_cell(value: &str) -> bool {
    value.starts_with(|first: char| first.is_ascii_uppercase()) && Range::parse(value).is_some()
}

fn advice_to_set(cell: &str, value: &str) -> String {
    format!(
        "{}; to write that cell: SET {cell} {}",
        excerpt(cell),
        words::quote(value)
    )
}

pub(crate) const SET: Command = Command {
    name: "SET",
    forms: &[
        &[Parameter::CELL, Parameter::VALUE],
        &[Parameter::RANGE, Parameter::VALUE],
    ],
    options: &[],
    summary: "set the value of a cell or a range",
    details: "SET stores the text in each cell, as UPDATE r c VALUE does. A text such as 3.50 or \
              2026-03-04 keeps its spelling, and counts as that number or date. For a formula, use \
              :enter.",
    example: "SET A1:A3 lunch",
    run: |context, args| set(context, args, Storing::AsField),
};

pub(crate) fn set(context: &mut Context, args: &mut Args, storing: Storing) -> Result<Reply> {
    let address = context.address(args)?;
    let target = address.cells();
    if address.form == Form::Cell {
        return set_cell(context, target.first(), args, storing);
    }
    let value = args.last_value()?;

    store(context, target, value, storing)?;
    Ok(context.edit_feedback(target.first(), || {
        describe_set(&target.range.to_string(), value)
    }))
}

fn set_cell(
    context: &mut Context,
    place: Place,
    args: &mut Args,
    storing: Storing,
) -> Result<Reply> {
    let value = args.last_value()?;

    store(context, place.into(), value, storing)?;
    Ok(context.edit_feedback(place, || {
        let name = args.naming().cell(place.cell);
        let target = match context.session.sheet(place.sheet).group_size(place.cell) {
            1 => name,
            size => format!("{name}'s group of {}", counted(size, "cell")),
        };
        describe_set(&target, value)
    }))
}

fn store(context: &mut Context, target: Reference, text: &str, storing: Storing) -> Result<()> {
    if storing == Storing::AsField && !text.is_empty() {
        context.extend_tables_over(target)?;
    }

    let epoch = context.session.book().epoch();
    let mut editor = context.session.editor(target.sheet);
    match storing {
        Storing::AsField => editor.store(target.range, text, epoch)?,
        Storing::AsPlainText => editor.set_range(target.range, text)?,
    }

    note_unlisted_value(context, target);
    Ok(())
}

fn describe_set(target: &str, value: &str) -> String {
    if value.is_empty() {
        format!("Cleared {target}")
    } else {
        format!("Set {target} to {}", excerpt(value))
    }
}

pub(crate) const MERGE: Command = Command {
    name: "MERGE",
    forms: &[&[Parameter::CELL, Parameter::CELL], &[Parameter::RANGE]],
    options: &[],
    summary: "merge two cells, or a whole range",
    details: "MERGE joins the groups of the two cells, but not the cells between them. The new \
              group keeps the first group's value, or the second group's value if the first has \
              none. With a range, the top left cell is merged with every other cell in reading \
              order.",
    example: "MERGE 1 2 1 3",
    run: merge,
};

fn merge(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let is_one_word = args.remaining().len() == 1;
    let address = context.address(args)?;
    if is_one_word || address.form != Form::Cell {
        args.end()?;
        return merge_range(context, address.cells());
    }

    let other = args.cell_address(context.session.book())?;
    args.end()?;
    if other.sheet != address.sheet {
        bail!("the two cells are on different sheets, so they cannot be merged");
    }
    let sheet = address.sheet;
    let first = address.range.first;
    let second = other.range.first;

    let mut discarded = None;
    if context.mode.wants_feedback {
        discarded = context.session.sheet(sheet).lost_by_merge(first, second);
    }

    context.session.editor(sheet).merge(first, second);
    let mut reply = context.edit_feedback(Place::new(sheet, second), || {
        let naming = args.naming();
        let cells = format!("{} and {}", naming.cell(first), naming.cell(second));
        describe_merge(
            context,
            &cells,
            Place::new(sheet, first),
            discarded.as_slice(),
        )
    });

    if let Reply::Feedback(feedback) = &mut reply {
        feedback.other_end = Some(first);
    }
    Ok(reply)
}

fn merge_range(context: &mut Context, target: Reference) -> Result<Reply> {
    let discarded = context
        .session
        .editor(target.sheet)
        .merge_range(target.range)?;
    Ok(context.edit_feedback(target.first(), || {
        let texts: Vec<Text> = discarded.into_iter().map(|lost| lost.text).collect();
        describe_merge(context, &target.range.to_string(), target.first(), &texts)
    }))
}

fn describe_merge(context: &Context, cells: &str, member: Place, discarded: &[Text]) -> String {
    if !context.session.has_uncommitted_changes() {
        return format!("{cells}: already one group");
    }

    let sheet = context.session.sheet(member.sheet);
    let size = counted(sheet.group_size(member.cell), "cell");
    let mut message = match sheet.screen_text(member.cell) {
        Some(text) => format!("Merged {cells}: {size} with {}", excerpt(&text)),
        None => format!("Merged {cells}: {size} with no value"),
    };

    if !discarded.is_empty() {
        let texts = discarded.iter().map(|text| excerpt(text));
        message += &format!("; discarded {}", some_of(texts, 3));
    }
    message
}

pub(crate) const UNMERGE: Command = Command {
    name: "UNMERGE",
    forms: &[&[Parameter::CELL], &[Parameter::RANGE]],
    options: &[],
    summary: "split a merged group into single cells",
    details: "The named cell keeps the group's value, and the other cells become empty. With a \
              range, UNMERGE acts on each cell of the range in reading order.",
    example: "UNMERGE B1",
    run: unmerge,
};

fn unmerge(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let Address { sheet, range, form } = context.address(args)?;
    args.end()?;
    if form != Form::Cell {
        return unmerge_range(context, Reference::new(sheet, range));
    }

    let cell = range.first;
    let size = context.session.sheet(sheet).group_size(cell);
    context.session.editor(sheet).unmerge(cell)?;
    Ok(context.edit_feedback(Place { sheet, cell }, || {
        let cells = counted(size, "cell");
        let name = args.naming().cell(cell);
        match context.session.sheet(sheet).screen_text(cell) {
            _ if size == 1 => format!("{name} is not merged"),
            Some(text) => format!("Unmerged {cells}; {name} keeps {}", excerpt(&text)),
            None => format!("Unmerged {cells} at {name}"),
        }
    }))
}

fn unmerge_range(context: &mut Context, target: Reference) -> Result<Reply> {
    let range = target.range;
    let count = context.session.editor(target.sheet).unmerge_range(range)?;
    Ok(context.edit_feedback(target.first(), || {
        format!("Unmerged {} in {range}", counted(count, "group"))
    }))
}

pub(crate) const PRINT: Command = Command {
    name: "PRINT",
    forms: &[&[Parameter::CELL], &[Parameter::RANGE]],
    options: &[],
    summary: "print a value, or EMPTY",
    details: r"For a range, each row is one line of tab-separated values, with \\ \t \n \r escaped.",
    example: "PRINT 1 3",
    run: print,
};

fn print(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let Address { sheet, range, form } = context.address(args)?;
    args.end()?;

    formulas::note_stale_in(context, sheet, range);
    if form == Form::Cell {
        return Ok(Reply::Value(answer(
            context.session.sheet(sheet),
            range.first,
        )));
    }
    Ok(Reply::plain(move |session, out, _| {
        write_answers(session.sheet(sheet), range, out)
    }))
}

fn write_answers(sheet: &Sheet, range: Range, out: &mut dyn Write) -> Result<()> {
    for (done, row) in range.rows().enumerate() {
        progress::report(done, range.height())?;

        for cell in range.cells_in_row(row) {
            let ending = if cell.column == range.last.column {
                '\n'
            } else {
                '\t'
            };
            write!(out, "{}{ending}", words::escape(&answer(sheet, cell)))?;
        }
    }
    Ok(())
}

fn answer(sheet: &Sheet, cell: Cell) -> Text {
    sheet.output_text(cell).unwrap_or(Text::new_static("EMPTY"))
}
