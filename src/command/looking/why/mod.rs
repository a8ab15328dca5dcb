//! `:why`, which lists the commands that gave a cell its value and its group.

mod trace;

use itertools::Itertools;
use trace::Trace;

use crate::base::phrase::some_of;
use crate::base::{Range, Result};
use crate::book::Book;
use crate::command::{
    Args, Bounds, Command, Context, Parameter, Reply, Rows, Subject, route, walls,
};
use crate::formula::{Inputs, Place, Reference};
use crate::sheet::Sheet;

pub(crate) const WHY: Command = Command {
    name: ":why",
    forms: &[&[Parameter::CELL]],
    options: &[],
    summary: "list the commands that changed a cell",
    details: ":why lists the commands in the history that gave this cell its group and its value, \
              oldest first. For a formula, it also lists the cells that the formula reads. While \
              the sheet is empty, :why explains a wall of the loaded grid, or the hop between two \
              nodes of the loaded graph.",
    example: ":why B2",
    run: why,
};

fn why(context: &mut Context, args: &mut Args) -> Result<Reply> {
    match context.subject_instead_of_sheet() {
        Some(Subject::Grid) => why_of_wall(context, args),
        Some(Subject::Graph) => route::explain(&*context.graph()?, args),
        None => why_of_cell(context, args),
    }
}

fn why_of_wall(context: &Context, args: &mut Args) -> Result<Reply> {
    let grid = context.grid()?;
    let cell = args.cell(Bounds::Grid(&grid))?;
    args.end()?;

    walls::explain(context, cell, grid)
}

fn why_of_cell(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let advice = context.advice_on_loaded(
        ":walls --why CELL explains a wall of the grid",
        ":route --why A B explains a first hop in the graph",
    );
    let place = context.cell(args).map_err(|error| match advice {
        Some(advice) => error.with_hint(advice),
        None => error,
    })?;
    args.end()?;

    let naming = context.naming_in_results(args);
    let mut trace = Trace::new(context.session.book(), place, naming);
    let mut rows = trace.follow(&mut context.session.rewind())?;
    if trace.is_open() && context.session.oldest_revision() != 0 {
        let note = "the oldest steps have been dropped from the history";
        context.notes.push(note.to_owned());
    }

    rows.extend(inputs(context.session.book(), place));
    if rows.is_empty() {
        context.notes.extend(advice.map(str::to_owned));

        let name = naming.cell(place.cell);
        return Ok(Reply::text(format!("No command has changed {name}\n")));
    }
    Ok(Reply::table(Rows::new(["Cause", "Effect"], rows).wrapped()))
}

/// Returns a row for each area that the cell's formula reads. A cell without a formula gives no
/// rows.
fn inputs(book: &Book, place: Place) -> Vec<[String; 2]> {
    let sheet = book.sheet(place.sheet);
    let Some(formula) = sheet.formula(place.cell) else {
        return Vec::new();
    };
    let place = Place::new(place.sheet, sheet.first(place.cell));

    let areas = Inputs::of(formula, place, &book.scope()).areas;
    let rows = areas.into_iter().unique().map(
        |Reference {
             sheet: position,
             range,
         }| {
            let tab = &book.tabs()[position];
            let prefix = if position == place.sheet {
                String::new()
            } else {
                format!("{}!", tab.name)
            };
            [
                format!("input {prefix}{range}"),
                values_in(&tab.sheet, range),
            ]
        },
    );
    rows.collect()
}

fn values_in(sheet: &Sheet, range: Range) -> String {
    const MOST_NAMED: usize = 6;

    let in_use = sheet.used_range().and_then(|used| used.overlap(range));
    let cells = in_use.into_iter().flat_map(Range::cells);
    let values = cells
        .filter(|&cell| sheet.saved_content(cell).is_some())
        .filter_map(|cell| sheet.text(cell));

    match some_of(values.map(String::from), MOST_NAMED) {
        none if none.is_empty() => "empty".to_owned(),
        values => values,
    }
}
