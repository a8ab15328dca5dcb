//! Commands that show the sheet without changing it.

use super::{Args, Command, Context, Reply, Scene};
use crate::base::Result;
use crate::base::number_format::general;
use crate::base::phrase::{excerpt, grouped, some_of};
use crate::render::Picture;
use crate::render::{Line, Screen};
use crate::sheet::{Cell, Group, Kind, Range, Sheet};

pub(super) const COMMANDS: &[Command] = &[
    Command {
        name: ":show",
        forms: &["[RANGE]"],
        options: &[],
        summary: "draw the table",
        details: "Draws the range; by default from A1 to the last cell that has a value or is merged. The \
                  pieces of a group whose cells do not touch share a small number.",
        example: ":show A1:E9",
        run: show,
    },
    Command {
        name: ":view",
        forms: &["[walls|route]"],
        options: &[],
        summary: "browse and edit on the full screen",
        details: "Arrows move, ? lists the keys and q leaves. With walls or route, scrolls through that \
                  result.",
        example: ":view",
        run: view,
    },
    Command {
        name: ":live",
        forms: &["on|off"],
        options: &[],
        summary: "redraw after each edit, or not",
        details: "At the prompt, the part of the table round each edit is redrawn unless this is off.",
        example: ":live off",
        run: live,
    },
    Command {
        name: ":groups",
        forms: &[""],
        options: &[],
        summary: "list the merged groups",
        details: "",
        example: ":groups",
        run: groups,
    },
    Command {
        name: ":cell",
        forms: &["CELL"],
        options: &[],
        summary: "one cell's value, type and group",
        details: "",
        example: ":cell B2",
        run: cell,
    },
    Command {
        name: ":find",
        forms: &["TEXT"],
        options: &[],
        summary: "list the groups that contain a text",
        details: "Letter case counts.",
        example: ":find rice",
        run: find,
    },
];

fn show(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let range = args.optional_range(context.size())?;
    args.end()?;
    let sheet = context.session.sheet();
    let range = range.or_else(|| sheet.used_range());
    if range.is_none() {
        context.notes.push(format!(
            "{} is empty; try SET A1 hello",
            context.session.book().current().name
        ));
    }
    drawing(sheet, range.unwrap_or(Cell::A1.into()), context.screen).map(Reply::drawing)
}

/// The picture of a range, which says what it had to leave out.
pub(super) fn drawing(
    sheet: &Sheet,
    range: Range,
    screen: Option<Screen>,
) -> Result<impl Iterator<Item = Line> + use<>> {
    Ok(Picture::new(sheet, range, screen)?.lines())
}

fn view(_: &mut Context, args: &mut Args) -> Result<Reply> {
    let scene = args.optional().map_or(Ok(Scene::Sheet), |word| {
        word.choice("walls|route", &[Scene::Walls, Scene::Route])
    })?;
    args.end().map(|()| Reply::View(scene))
}

fn live(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let redraws = args.word("on or off")?.choice("on|off", &[true, false])?;
    args.end()?;
    context.redraws = redraws;
    context.said(|| format!("Edits will {}be redrawn", if redraws { "" } else { "not " }))
}

fn groups(context: &mut Context, args: &mut Args) -> Result<Reply> {
    args.end()?;
    listing(
        context,
        |_, group| group.cells.len() > 1,
        "no cells are merged".into(),
    )
}

fn find(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let wanted = args.last_value()?;
    listing(
        context,
        |sheet, group| {
            sheet
                .text(group.first())
                .is_some_and(|text| text.contains(wanted))
        },
        format!("no value contains {}", excerpt(wanted)),
    )
}

fn listing(
    context: &mut Context,
    is_listed: impl Fn(&Sheet, &Group) -> bool,
    if_none: String,
) -> Result<Reply> {
    let (mut found, screen) = (
        context
            .session
            .sheet()
            .groups()
            .filter(|group| is_listed(context.session.sheet(), group))
            .peekable(),
        context.screen,
    );
    if found.peek().is_none() {
        context.notes.push(if_none);
        return Ok(Reply::Silent);
    }
    let row = |group: Group| {
        [
            cells(&group, screen),
            grouped(group.cells.len() as u64),
            context
                .session
                .sheet()
                .text(group.first())
                .unwrap_or_default()
                .to_string(),
        ]
    };
    Ok(Reply::drawing(super::fitted(
        ["Cells", "Size", "Value"],
        found,
        row,
        screen,
    )?))
}

fn cells(group: &Group, screen: Option<Screen>) -> String {
    some_of(
        group.rectangles().iter().map(Range::to_string),
        if screen.is_some() { 6 } else { usize::MAX },
    )
}

fn cell(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let cell = args.cell(context.size())?;
    args.end()?;
    let group = context.session.sheet().group(cell);
    let kind = match context
        .session
        .sheet()
        .shown(cell)
        .as_ref()
        .map(|value| &value.typed)
    {
        None => "no value".into(),
        Some(None) => "text".into(),
        Some(Some(typed)) if typed.format.kind == Kind::Boolean => "boolean".into(),
        Some(Some(typed)) => format!(
            "{}, stored as {}, format {}",
            typed.format.kind.name(),
            general(typed.number),
            typed.format.code
        ),
    };
    let members = if group.cells.len() > 1 {
        format!(
            "{} ({} cells)",
            cells(&group, context.screen),
            group.cells.len()
        )
    } else {
        "not merged".into()
    };
    let rows = [
        (
            "Value",
            context
                .session
                .sheet()
                .text(group.first())
                .unwrap_or_default()
                .to_string(),
        ),
        ("Type", kind),
        ("Group", members),
    ];
    let title = format!("{cell} (row {}, column {})", cell.row, cell.column);
    Ok(Reply::drawing(super::whole(
        ["Cell", &title],
        rows.map(|(label, text)| [label.into(), text]),
        context.screen,
    )))
}
