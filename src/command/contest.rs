//! UPDATE, MERGE, UNMERGE and PRINT as the contest has them, with SET and ranges.

use super::{Args, Command, Context, Reply, words};
use crate::base::Result;
use crate::base::phrase::{counted, excerpt, some_of};
use crate::base::progress;
use crate::sheet::{Cell, Range, Sheet, Text};

pub(super) const COMMANDS: &[Command] = &[
    Command {
        name: "UPDATE",
        forms: &["r c VALUE", "OLD NEW"],
        options: &[],
        summary: "set a value, or replace one everywhere",
        details: "With a row and a column, sets the value of that cell's group. With two arguments, every \
                  group of this sheet whose whole value is OLD gets NEW. The empty value \"\" clears.",
        example: "UPDATE 1 2 \"fried rice\"",
        run: update,
    },
    Command {
        name: "MERGE",
        forms: &["CELL CELL", "RANGE"],
        options: &[],
        summary: "join two groups, or a whole range",
        details: "Joins the two cells' groups, and nothing between them. The first's value wins; if it has \
                  none, the second's. A range merges its top left cell with each other cell, in reading \
                  order.",
        example: "MERGE 1 2 1 3",
        run: merge,
    },
    Command {
        name: "PRINT",
        forms: &["CELL", "RANGE"],
        options: &[],
        summary: "print a value, or EMPTY",
        details: "A range prints a line for each row, separated by tabs, with \\\\ \\t \\n \\r escaped.",
        example: "PRINT 1 3",
        run: print,
    },
    Command {
        name: "UNMERGE",
        forms: &["CELL", "RANGE"],
        options: &[],
        summary: "part a group into single cells",
        details: "Every member becomes a single empty cell; the named cell keeps the value. A range unmerges \
                  each of its cells, in reading order.",
        example: "UNMERGE B1",
        run: unmerge,
    },
    Command {
        name: "SET",
        forms: &["CELL VALUE", "RANGE VALUE"],
        options: &[],
        summary: "set the value of a cell or a range",
        details: "Like UPDATE r c VALUE, for each cell.",
        example: "SET A1:A3 lunch",
        run: set,
    },
];

fn update(context: &mut Context, args: &mut Args) -> Result<Reply> {
    if args.remaining() > 2 {
        return set_cell(context, args);
    }
    let old = args.word("a row, a column and a value, or an old and a new value")?;
    if old.text.is_empty() {
        return Err(old
            .error("the value to replace cannot be empty")
            .with_hint("SET writes to cells that have no value"));
    }
    let new = args.last_value()?;
    let mut sheet = context.session.editor();
    let matches = sheet.replace(old.text, new);
    let count = matches.count;
    let near = matches.example;
    context.edited(near.unwrap_or(Cell::A1), || match count {
        0 if Range::parse(old.text).is_some() => format!(
            "No value is {}; to write that cell: SET {} {}",
            excerpt(old.text),
            old.text,
            words::quote(new)
        ),
        0 => format!("No value is {}, so nothing changed", excerpt(old.text)),
        _ => format!(
            "Replaced {} with {} in {}",
            excerpt(old.text),
            excerpt(new),
            counted(count, "group")
        ),
    })
}

fn set(context: &mut Context, args: &mut Args) -> Result<Reply> {
    if !args.is_at_range() {
        return set_cell(context, args);
    }
    let (range, value) = (args.range(context.size())?, args.last_value()?);
    let mut sheet = context.session.editor();
    sheet.set_range(range, value)?;
    context.edited(range.first, || was_set(range.to_string(), value))
}

#[inline]
fn set_cell(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let (cell, value) = (args.cell(context.size())?, args.last_value()?);
    let mut sheet = context.session.editor();
    sheet.set(cell, value);
    context.edited(cell, || match context.session.sheet().group_size(cell) {
        1 => was_set(cell.to_string(), value),
        size => was_set(
            format!("{cell}'s group of {}", counted(size, "cell")),
            value,
        ),
    })
}

fn was_set(what: String, value: &str) -> String {
    if value.is_empty() {
        format!("Cleared {what}")
    } else {
        format!("Set {what} to {}", excerpt(value))
    }
}

fn merge(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let is_lone_address = || {
        args.remaining() == 1
            && args
                .peek()
                .is_some_and(|word| Cell::parse(word.text).is_some())
    };
    if args.is_at_range() || is_lone_address() {
        return merge_range(context, args);
    }
    let (first, second) = (args.cell(context.size())?, args.cell(context.size())?);
    args.end()?;
    let mut sheet = context.session.editor();
    let discarded = sheet.merge(first, second);
    context.edited(second, || {
        was_merged(
            context,
            format!("{first} and {second}"),
            first,
            discarded.as_slice(),
        )
    })
}

fn merge_range(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let range = args.range(context.size())?;
    args.end()?;
    let mut sheet = context.session.editor();
    let discarded: Vec<Text> = sheet
        .merge_range(range)?
        .into_iter()
        .map(|lost| lost.text)
        .collect();
    context.edited(range.first, || {
        was_merged(context, range.to_string(), range.first, &discarded)
    })
}

fn was_merged(context: &Context, what: String, member: Cell, discarded: &[Text]) -> String {
    let sheet = context.session.sheet();
    if !context.session.has_uncommitted_changes() {
        return format!("{what}: already one group");
    }
    let holding = sheet
        .text(member)
        .map_or("no value".into(), |text| excerpt(&text));
    let lost = if discarded.is_empty() {
        String::new()
    } else {
        format!(
            "; discarded {}",
            some_of(discarded.iter().map(|text| excerpt(text)), 3)
        )
    };
    format!(
        "Merged {what}: {} with {holding}{lost}",
        counted(sheet.group_size(member), "cell")
    )
}

fn unmerge(context: &mut Context, args: &mut Args) -> Result<Reply> {
    if args.is_at_range() {
        let range = args.range(context.size())?;
        args.end()?;
        let mut sheet = context.session.editor();
        let count = sheet.unmerge_range(range)?;
        return context.edited(range.first, || {
            format!("Unmerged {} in {range}", counted(count, "group"))
        });
    }
    let cell = args.cell(context.size())?;
    args.end()?;
    let size = context.session.sheet().group_size(cell);
    let mut sheet = context.session.editor();
    sheet.unmerge(cell);
    context.edited(cell, || match context.session.sheet().text(cell) {
        _ if size == 1 => format!("{cell} is not merged"),
        Some(text) => format!(
            "Unmerged {}; {cell} keeps {}",
            counted(size, "cell"),
            excerpt(&text)
        ),
        None => format!("Unmerged {}", counted(size, "cell")),
    })
}

fn print(context: &mut Context, args: &mut Args) -> Result<Reply> {
    if !args.is_at_range() {
        let cell = args.cell(context.size())?;
        return args.end().map(|()| Reply::Value(cell));
    }
    let range = args.range(context.size())?;
    args.end()?;
    Ok(Reply::plain(move |session, out, _| {
        range.cells().try_for_each(|cell| {
            progress::report((cell.row - range.first.row) as usize, range.height())?;
            out.write_all(words::escape(&answer(session.sheet(), cell)).as_bytes())?;
            Ok(out.write_all(if cell.column == range.last.column {
                b"\n"
            } else {
                b"\t"
            })?)
        })
    }))
}

/// What PRINT says of a cell.
#[inline]
pub(crate) fn answer(sheet: &Sheet, cell: Cell) -> Text {
    sheet.text(cell).unwrap_or("EMPTY".into())
}
