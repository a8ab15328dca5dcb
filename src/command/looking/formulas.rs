//! `:formulas`, and the messages about results that have changed or become stale.

use itertools::Itertools;

use crate::base::phrase::{counted, grouped, some_of};
use crate::base::{Cell, Range, Result, text};
use crate::book::Book;
use crate::command::{Args, Command, Context, Parameter, Reply, Rows};
use crate::formula::{ErrorCode, Place, as_shown, as_shown_with_braces};
use crate::session::{Consequence, Effect};
use crate::sheet::{Content, Role, Sheet, State, Value};

const MOST_STALE_NAMED: usize = 3;
const MOST_BROKEN_NAMED: usize = 3;
pub(crate) const LONGEST_RESULT: usize = 24;

pub(crate) const FORMULAS: Command = Command {
    name: ":formulas",
    forms: &[&[Parameter::RANGE.optional()]],
    options: &[],
    summary: "list the formulas and their results",
    details: "A result that may be out of date is marked as stale; :cell says why.",
    example: ":formulas",
    run: formulas,
};

fn formulas(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let chosen = context.range_or_sheet(args)?;
    args.end()?;

    let sheet = context.session.sheet(chosen.sheet);
    let mut rows = Vec::new();
    for (cell, formula) in sheet.formulas() {
        if chosen.range.contains(cell) && !formula.role.is_part() {
            let shown = context.mode.text_of(sheet, cell).unwrap_or_default();
            let mut row = vec![cell.to_string(), as_shown(&formula.text), shown.into()];
            if formula.stale_cause().is_some() {
                row.push("stale".to_owned());
            }
            rows.push(row);
        }
    }

    if rows.is_empty() {
        context
            .notes
            .push("there are no formulas here; :enter A3 =A1+A2 makes one".to_owned());
        return Ok(Reply::Nothing);
    }
    Ok(Reply::table(
        Rows::ragged(&["Cell", "Formula", "Value", "State"], rows).separated_by_tabs(),
    ))
}

/// Returns the formula that gives a cell its value, written as a spreadsheet shows it.
pub(crate) fn formula_shown_in(sheet: &Sheet, cell: Cell) -> Option<String> {
    let formula = sheet.formula(cell)?;

    match formula.role {
        Role::Part { to_first, .. } => {
            let array = sheet.formula_in(sheet.first(cell).moved_by(to_first)?)?;
            Some(as_shown_with_braces(array))
        }
        _ => Some(as_shown_with_braces(formula)),
    }
}

/// Adds to the feedback and to the notes what the running command has done to formulas.
pub(crate) fn report_consequences(context: &mut Context, reply: &mut Reply) {
    let all = context.session.take_consequences();
    let with_effect = |effect| all.iter().filter(move |one| one.effect == effect);
    let overwritten: Vec<&Consequence> = with_effect(Effect::Overwritten).collect();
    let recalculated: Vec<&Consequence> = with_effect(Effect::Recalculated).collect();
    let book = context.session.book();

    if let Reply::Feedback(feedback) = reply
        && let Some(moved) = describe_moved(book, feedback.sheet, &recalculated)
    {
        feedback.message += &format!("; {moved}");
    }
    context
        .notes
        .extend(describe_overwritten(book, &overwritten));
    context.notes.extend(describe_lost_references(book, &all));

    let places: Vec<Place> = recalculated.iter().map(|one| one.place).collect();
    note_stale(context, places);
}

fn describe_moved(
    book: &Book,
    edited_sheet: usize,
    recalculated: &[&Consequence],
) -> Option<String> {
    let mut moved = Vec::new();
    for Consequence { place, old, .. } in recalculated.iter().unique_by(|one| one.place) {
        let is_new = old
            .as_formula()
            .is_some_and(|old| old.state == State::Uncalculated);
        if !is_new
            && book
                .formula_in(*place)
                .is_some_and(|new| new.result.as_ref() != old.resolved())
        {
            moved.push((*place, old));
        }
    }

    // The last changed formula on the edited sheet is usually its total.
    let &(place, old) = moved
        .iter()
        .max_by_key(|(place, _)| (place.sheet == edited_sheet, *place))?;
    let sheet = &book.tabs()[place.sheet].sheet;
    let shown = |value: Option<Value>| match value {
        Some(value) => text::cut(&value.screen_text(), LONGEST_RESULT).into_owned(),
        None => "nothing".to_owned(),
    };

    let before = shown(Value::new(old, sheet.style(place.cell)));
    let change = format!(
        "{}: {before} -> {}",
        book.address(place),
        shown(sheet.value(place.cell))
    );
    match moved.len() {
        1 => Some(change),
        count => Some(format!("{change}, and {} more", grouped(count - 1))),
    }
}

fn describe_overwritten(book: &Book, overwritten: &[&Consequence]) -> Option<String> {
    let first = overwritten.iter().min_by_key(|one| one.place)?;
    let formula = as_shown(&Content::as_formula(&first.old)?.text);

    let note = format!(
        "a value has replaced the formula {} in {}",
        text::cut(&formula, 40),
        book.address(first.place)
    );
    match overwritten.len() {
        1 => Some(note),
        count => Some(format!(
            "{note}, and {}",
            counted(count - 1, "more formula")
        )),
    }
}

/// A formula also counts if only its result has become `#REF!`, because it may use a defined name
/// whose cells are gone.
fn describe_lost_references(book: &Book, all: &[Consequence]) -> Option<String> {
    // `C1#` gives `#REF!` while C1 cannot spill, although no cell is gone.
    let is_blocked = |one: &Consequence| {
        let result = book
            .formula_in(one.place)
            .and_then(|formula| formula.result.as_ref());
        matches!(result, Some(Content::Error(code)) if **code == *ErrorCode::Spill.text())
    };
    let has_blocked_spill = all.iter().any(is_blocked);

    let is_broken = |one: &&Consequence| match (one.effect, book.formula_in(one.place)) {
        (Effect::LostReference, Some(_)) => true,
        (Effect::Recalculated, Some(new)) => {
            let old = one.old.resolved();
            is_ref_error(new.result.as_ref())
                && old.is_some()
                && !is_ref_error(old)
                && !has_blocked_spill
        }
        _ => false,
    };

    let places = all
        .iter()
        .filter(is_broken)
        .map(|one| one.place)
        .sorted()
        .dedup();
    let addresses = some_of(places.map(|place| book.address(place)), MOST_BROKEN_NAMED);
    (!addresses.is_empty()).then(|| {
        format!("this edit removed cells that formulas read, so there is now #REF! in {addresses}")
    })
}

fn is_ref_error(content: Option<&Content>) -> bool {
    match content {
        Some(Content::Error(code)) => **code == *ErrorCode::Ref.text(),
        _ => false,
    }
}

/// Gives a note about the stale cells in a range that is about to be printed or exported.
pub(crate) fn note_stale_in(context: &mut Context, sheet: usize, range: Range) {
    let cells = &context.session.book().tabs()[sheet].sheet;
    if !cells.has_formulas() {
        return;
    }

    // Searching the smaller of the two avoids going through a million cells.
    let firsts: Vec<_> = if range.cell_count() <= cells.cells_in_use() {
        range.cells().map(|cell| cells.first(cell)).collect()
    } else {
        cells
            .formulas()
            .map(|(cell, _)| cell)
            .filter(|&cell| range.contains(cell))
            .collect()
    };
    note_stale(
        context,
        firsts.into_iter().map(|cell| Place { sheet, cell }),
    );
}

/// Gives a note that names the first few stale cells. In a script, each cell is named only once.
fn note_stale(context: &mut Context, places: impl IntoIterator<Item = Place>) {
    let book = context.session.book();
    let mut named = 0;
    let mut unnamed = 0;

    let stale = places
        .into_iter()
        .filter_map(|place| Some((place, book.formula_in(place)?.stale_cause()?)));
    for (place, cause) in stale.unique() {
        let key = format!("stale {} {}", book.tabs()[place.sheet].name, place.cell);
        if !context.mode.wants_feedback && context.cautions.was_given(&key) {
            continue;
        }

        if named < MOST_STALE_NAMED {
            context
                .notes
                .push(format!("{} is stale: it has {cause}", book.address(place)));
            context.cautions.mark_given(key);
            named += 1;
        } else {
            unnamed += 1;
        }
    }

    if unnamed > 0 {
        let others = counted(unnamed, "more stale formula");
        context
            .notes
            .push(format!("and {others}; :formulas lists them"));
    }
}
