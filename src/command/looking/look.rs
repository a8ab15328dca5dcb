//! Commands that show the sheet without changing it.

use crate::base::phrase::{counted, excerpt, grouped, some_of};
use crate::base::{Cell, Naming, Range, Result, collation, interrupt};
use crate::command::{
    Args, Choices, Command, Context, Mode, Opt, Outcome, Parameter, Reply, Rows, Subject,
    ViewTarget, WHERE, describe_annotations, formula_shown_in, route, walls,
};
use crate::formula::{Place, Reference, RowRules};
use crate::numbers::number_format::general;
use crate::render::{Picture, Rules, Screen};
use crate::sheet::{Content, Excerpt, Group, Sheet, Value};

const MOST_RECTANGLES_ON_SCREEN: usize = 6;
const GROUP_HEADINGS: [&str; 3] = ["Cells", "Size", "Value"];

pub(crate) const SHOW: Command = Command {
    name: ":show",
    forms: &[&[Parameter::RANGE.optional()]],
    options: &[WHERE],
    summary: "draw the table",
    details: "Without a range, :show draws everything from A1 to the last cell that has a value \
              or is merged. If a group's cells do not touch each other, its pieces are marked \
              with the same number, as in ◆1. While the sheet is empty, :show draws the grid or \
              the graph that was loaded last.",
    example: ":show A1:E9",
    run: show,
};

fn show(context: &mut Context, args: &mut Args) -> Result<Reply> {
    match (context.subject_instead_of_sheet(), context.mode.screen) {
        (Some(Subject::Grid), Some(screen)) => return walls::show(context, args, screen),
        (Some(Subject::Graph), _) if args.remaining().is_empty() => return route::show(context),
        _ => {}
    }

    let chosen = context.optional_range(args)?;
    args.end()?;

    let (sheet, range) = match chosen {
        Some(chosen) => (chosen.sheet, Some(chosen.range)),
        None => (
            context.session.current_position(),
            context.session.current_sheet().used_range(),
        ),
    };
    if let Some(range) = range
        && let Some(mut rows) = context.picked_rows(args, sheet, range.rows())?
    {
        // Whoever names a column wants to see the names above the rows.
        if let Some(condition) = args.option(&WHERE).filter(|_| !rows.is_empty())
            && let Some(table) = context.table_named_in(
                condition,
                RowRules::AsMeant,
                Reference::new(sheet, range),
            )?
        {
            rows.splice(..0, table.header());
        }
        return show_rows(context, sheet, range, rows);
    }

    let tab = &context.session.book().tabs()[sheet];
    if range.is_none() {
        let advice = context.advice_on_loaded(":walls shows the grid", ":route shows the graph");
        let advice = advice.unwrap_or("try SET A1 hello");
        context
            .notes
            .push(format!("{} is empty; {advice}", tab.name));
    }

    let mut picture = Picture::new(
        &tab.sheet,
        range.unwrap_or(Cell::A1.into()),
        context.mode.screen,
        context.rules,
        context.naming,
    )?;
    if context.mode.screen.is_some() {
        picture = picture.with_marks(&tab.sheet);
    }
    Ok(Reply::drawing(picture.lines()))
}

fn show_rows(context: &mut Context, sheet: usize, range: Range, rows: Vec<u32>) -> Result<Reply> {
    if rows.is_empty() {
        context
            .notes
            .push(format!("the condition is true for no row of {range}"));
        return Ok(Reply::Nothing);
    }

    // The excerpt starts at column A, so that the columns keep their letters.
    let excerpt = Excerpt::new(
        context.session.sheet(sheet),
        rows,
        (1..=range.last.column).collect(),
    )?;
    let picture = Picture::of_excerpt(
        &excerpt,
        range.first.column,
        context.mode.screen,
        context.rules,
    )?;
    Ok(Reply::drawing(picture.lines()))
}

const RESULTS: Choices<ViewTarget> = Choices(&[
    ("sheet", ViewTarget::Sheet),
    ("walls", ViewTarget::Walls),
    ("route", ViewTarget::Route),
]);

pub(crate) const VIEW: Command = Command {
    name: ":view",
    forms: &[&[Parameter::choice(&RESULTS).optional()]],
    options: &[],
    summary: "browse and edit on the full screen",
    details: "The arrow keys move, ? lists the keys, and q leaves. :view walls shows the wall \
              map, and :view route shows the table of first hops. While the sheet is empty, :view \
              alone shows the one that was loaded last.",
    example: ":view",
    run: view,
};

fn view(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let target = match (args.optional(), context.subject_instead_of_sheet()) {
        (Some(word), _) => word.choice(&RESULTS)?,
        (None, Some(Subject::Grid)) => ViewTarget::Walls,
        (None, Some(Subject::Graph)) => ViewTarget::Route,
        (None, None) => ViewTarget::Sheet,
    };
    args.end()?;

    Ok(Reply::Request(Outcome::View(target)))
}

const ON_OR_OFF: Choices<bool> = Choices(&[("on", true), ("off", false)]);

pub(crate) const LIVE: Command = Command {
    name: ":live",
    forms: &[&[Parameter::choice(&ON_OR_OFF)]],
    options: &[],
    summary: "turn the redraw after edits on or off",
    details: "At the prompt, cellsh redraws the part of the table around each edit, unless this \
              setting is off.",
    example: ":live off",
    run: live,
};

fn live(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let is_live = args.word("on or off")?.choice(&ON_OR_OFF)?;
    args.end()?;

    context.is_live = is_live;
    let will = if is_live { "will" } else { "will not" };
    Ok(context.feedback(|| format!("Edits {will} be redrawn")))
}

const RULE_CHOICES: Choices<Rules> = Choices(&[
    ("all", Rules::All),
    ("merges", Rules::Merges),
    ("auto", Rules::Auto),
]);

pub(crate) const RULES: Command = Command {
    name: ":rules",
    forms: &[&[Parameter::choice(&RULE_CHOICES)]],
    options: &[],
    summary: "choose which rows have lines between them",
    details: "With all, every row has a line. With merges, a terminal shows a line only where a \
              merged group of several rows starts or ends, and long text continues into empty \
              cells. With auto, cellsh uses merges if the table is too tall for the screen.",
    example: ":rules all",
    run: rules,
};

fn rules(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let word = args.word("all, merges or auto")?;
    let rules = word.choice(&RULE_CHOICES)?;
    args.end()?;

    context.rules = rules;
    Ok(context.feedback_near(Some(Cell::A1), || format!("Rules: {}", word.text)))
}

pub(crate) const FREEZE: Command = Command {
    name: ":freeze",
    forms: &[
        &[Parameter::CELL],
        &[Parameter::choice(&Choices(&[("off", ())]))],
    ],
    options: &[],
    summary: "keep header rows and columns visible",
    details: "In the view, the rows above CELL and the columns to its left do not scroll. A \
              saved workbook has them as frozen panes.",
    example: ":freeze B2",
    run: freeze,
};

fn freeze(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let Place {
        sheet,
        cell: corner,
    } = match args.remaining() {
        [only] if only.text.eq_ignore_ascii_case("off") => context.place_here(Cell::A1),
        _ => {
            let cell = context.cell(args)?;
            args.end()?;
            cell
        }
    };

    context.session.editor(sheet).freeze(corner);
    let rows = counted(corner.row - 1, "row");
    let columns = counted(corner.column - 1, "column");
    Ok(context.feedback_on(sheet, None, || {
        format!("The view keeps {rows} and {columns} visible")
    }))
}

pub(crate) const GROUPS: Command = Command {
    name: ":groups",
    forms: &[&[]],
    options: &[],
    summary: "list the merged groups",
    details: "",
    example: ":groups",
    run: groups,
};

fn groups(context: &mut Context, args: &mut Args) -> Result<Reply> {
    args.end()?;

    let naming = context.naming_in_results(args);
    let sheet = context.session.current_sheet();
    let rows = sheet
        .merged_groups()
        .map(|group| group_row(sheet, &group, context.mode, naming));
    let rows = Vec::from_iter(rows);
    if rows.is_empty() {
        context.notes.push("no cells are merged".to_owned());
        return Ok(Reply::Nothing);
    }
    Ok(Reply::table(Rows::new(GROUP_HEADINGS, rows)))
}

const ALL: Opt = Opt::flag("--all", "search every sheet");

pub(crate) const FIND: Command = Command {
    name: ":find",
    forms: &[&[Parameter::VALUE.called("TEXT")]],
    options: &[ALL],
    summary: "list the groups that contain a text",
    details: "Letter case does not matter. A number is also found by the start of its stored \
              digits.",
    example: ":find rice",
    run: find,
};

fn find(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let wanted = args.last_value()?;

    let book = context.session.book();
    let on_all = args.has(&ALL);
    let naming = context.naming_in_results(args);
    let folded = collation::folded(wanted);

    let mut rows = Vec::new();
    for tab in book
        .tabs()
        .iter()
        .filter(|tab| on_all || tab.id == book.current().id)
    {
        for cell in tab.sheet.find(|value| is_found(value, &folded)) {
            interrupt::check()?;

            // Numbers cannot follow the name of a sheet.
            let naming = if on_all { Naming::Address } else { naming };
            let [cells, size, value] =
                group_row(&tab.sheet, &tab.sheet.group(cell), context.mode, naming);
            let prefix = if on_all {
                format!("{}!", tab.name)
            } else {
                String::new()
            };
            rows.push([prefix + &cells, size, value]);
        }
    }

    if rows.is_empty() {
        let has_others = !on_all && book.tabs().len() > 1;
        let advice = if has_others {
            "; --all looks on every sheet"
        } else {
            ""
        };
        context
            .notes
            .push(format!("no value contains {}{advice}", excerpt(wanted)));
        return Ok(Reply::Nothing);
    }
    Ok(Reply::table(
        Rows::new(GROUP_HEADINGS, rows).separated_by_tabs(),
    ))
}

/// The wanted text must be folded.
fn is_found(value: Value, wanted: &str) -> bool {
    if collation::folded(&value.text()).contains(wanted) {
        return true;
    }

    let number = match value.content {
        Content::Number { number, .. } => *number,
        Content::Field(field) => field.number,
        _ => return false,
    };
    wanted.parse() == Ok(number) || value.raw_text().starts_with(wanted)
}

fn group_row(sheet: &Sheet, group: &Group, mode: Mode, naming: Naming) -> [String; 3] {
    // A list has no mark for a stale result.
    let text = match sheet.stale_cause(group.first()) {
        Some(_) => sheet.output_text(group.first()),
        None => mode.text_of(sheet, group.first()),
    };

    [
        describe_cells(group, mode.screen, naming),
        grouped(group.cells.len()),
        text.unwrap_or_default().into(),
    ]
}

fn describe_cells(group: &Group, screen: Option<Screen>, naming: Naming) -> String {
    let most = match screen {
        Some(_) => MOST_RECTANGLES_ON_SCREEN,
        None => usize::MAX,
    };
    some_of(
        group.rectangles().into_iter().map(|area| naming.area(area)),
        most,
    )
}

pub(crate) const CELL: Command = Command {
    name: ":cell",
    forms: &[&[Parameter::CELL]],
    options: &[],
    summary: "show a cell's value, type and group",
    details: "In a workbook, :cell also shows the formula, the comment, the link and the choices \
              of a drop-down list.",
    example: ":cell B2",
    run: cell,
};

fn cell(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let place = context.cell(args)?;
    let cell = place.cell;
    args.end()?;

    let sheet = context.session.sheet(place.sheet);
    let members = if sheet.is_merged(cell) {
        let group = sheet.group(cell);
        let cells = describe_cells(&group, context.mode.screen, context.naming_in_results(args));
        format!("{cells} ({})", counted(group.cells.len(), "cell"))
    } else {
        "not merged".to_owned()
    };

    let title = format!("{cell} (row {}, column {})", cell.row, cell.column);
    let mut rows = vec![
        [
            "Value".into(),
            context.mode.text_of(sheet, cell).unwrap_or_default().into(),
        ],
        ["Type".into(), describe_type(sheet.value(cell))],
        ["Group".into(), members],
    ];
    if let Some(formula) = formula_shown_in(sheet, cell) {
        rows.insert(1, ["Formula".into(), formula]);
    }
    if let Some(cause) = sheet.stale_cause(cell) {
        rows.insert(2, ["State".into(), format!("stale: it has {cause}")]);
    }
    rows.extend(describe_annotations(context.session.book(), place));
    Ok(Reply::table(Rows::new(["Cell", &title], rows).wrapped()))
}

fn describe_type(value: Option<Value>) -> String {
    let Some(value) = value else {
        return "no value".to_owned();
    };

    let name = value.value_type().name();
    match *value.content {
        Content::Number { number, .. } => {
            format!(
                "{name}, stored as {}, format {}",
                general(number),
                value.format.code()
            )
        }
        Content::Field(ref field) => {
            format!("{name} that counts as the number {}", general(field.number))
        }
        _ if let Some(ambiguity) = value.ambiguity() => format!("{name} with {ambiguity}"),
        _ => name.to_owned(),
    }
}
