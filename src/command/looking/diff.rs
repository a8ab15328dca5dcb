//! `:diff`, which reviews edits or compares two versions of a workbook.

use itertools::Itertools;

use crate::base::phrase::counted;
use crate::base::{Axis, Error, Result};
use crate::book::Loaded;
use crate::book::diff::{self, Comparison, Difference, SheetDiff};
use crate::command::{
    Args, Command, Context, Opt, Parameter, Reply, Rows, Subject, files::open, route, walls,
};
use crate::render::diff_list;
use crate::sheet::{Group, Sheet};

const FULL: Opt = Opt::flag(
    "--full",
    "also print the values of inserted and deleted rows, and pair renamed sheets",
);
const CHECK: Opt = Opt::flag(
    "--check",
    "fail if anything differs, so that the exit status is 1",
);

pub(crate) const DIFF: Command = Command {
    name: ":diff",
    forms: &[&[Parameter::FILE.optional()]],
    options: &[
        FULL,
        CHECK,
        open::FORMAT.under("For reading FILE"),
        Opt::ENCODING,
        open::DELIMITER,
        open::DECIMAL_COMMA,
        open::DECIMAL_POINT,
        open::DATE_ORDER,
    ],
    summary: "list your changes, or compare with a file",
    details: "Without FILE, :diff lists what has changed since the sheets were opened or last \
              saved. With FILE, it compares the sheets with that file. Rows and columns are \
              matched first, so an inserted row counts as one change.",
    example: ":diff report.xlsx",
    run: diff,
};

fn diff(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.optional();
    args.end()?;

    if file.is_none() {
        args.none_of(open::READING_OPTIONS, "to a FILE")?;

        // Sheets that were emptied are a change that the user must be able to see.
        let is_about_sheets = context.session.has_unsaved_sheets() || args.has(&CHECK);
        let subject = if is_about_sheets {
            None
        } else {
            context.subject_instead_of_sheet()
        };

        match (subject, context.mode.screen) {
            (Some(Subject::Grid), Some(screen)) => return walls::draw_changes(context, screen),
            (Some(Subject::Graph), _) => return route::list_changes(context, None, None),
            _ => point_to_other_edits(context),
        }
    }

    let mut comparison = Comparison {
        compares_types: true,
        pairs_renamed_sheets: args.has(&FULL) || context.mode.screen.is_some(),
        history: None,
    };
    let old = match file {
        Some(file) => {
            // A CSV file has no types, so every formula of a workbook would otherwise count as a
            // change.
            let book = open::read_book(context, file, args)?;
            comparison.compares_types =
                !book.has_only_values && !context.session.book().has_only_values;
            book.into_tabs()
        }
        None => {
            if context.session.book().baseline.is_in_no_file {
                let note =
                    "compared with the sheets as they were opened; :diff FILE compares with a file";
                context.notes.push(note.to_owned());
            }
            let past = context.session.baseline_sheets()?;
            comparison.history = Some(past.undoing);
            past.tabs
        }
    };

    let new = context.session.book().tabs();
    let diffs = diff::compare(&old, new, &comparison)?;
    let listing = match context.mode.screen {
        Some(screen) => Reply::drawing(diff_list(&diffs, screen)),
        None => {
            Reply::table(Rows::ragged(&[], rows_of(&diffs, args.has(&FULL))).separated_by_tabs())
        }
    };

    let count: usize = diffs.iter().map(|diff| diff.differences.len()).sum();
    if args.has(&CHECK) && count > 0 {
        context.failure_after_reply = Some(Error::new(format!(
            "found {}",
            counted(count, "difference")
        )));
    }
    Ok(listing)
}

fn rows_of(diffs: &[SheetDiff], is_full: bool) -> Vec<Vec<String>> {
    let mut rows = Vec::new();

    for diff in diffs {
        let name = vec![diff.name().to_owned()];

        for difference in &diff.differences {
            let mut row = [name.clone(), fields(difference)].concat();
            let sheet = diff.sheet_of(difference).filter(|_| is_full);

            match (difference, sheet) {
                (
                    Difference::Inserted(axis, line) | Difference::Deleted(axis, line),
                    Some(sheet),
                ) => {
                    row.extend(values_in_line(sheet, *axis, *line));
                    rows.push(row);
                }
                (Difference::Added | Difference::Removed, Some(sheet)) => {
                    rows.push(row);
                    rows.extend(rows_of_whole_sheet(&name, sheet, difference));
                }
                _ => rows.push(row),
            }
        }
    }
    rows
}

/// Lists the rows of an added sheet as inserted, and the rows of a removed sheet as deleted.
fn rows_of_whole_sheet(
    name: &[String],
    sheet: &Sheet,
    difference: &Difference,
) -> Vec<Vec<String>> {
    let lines = sheet.find(|_| true).map(|cell| cell.row).dedup();

    let rows = lines.map(|line| {
        let of_row = match difference {
            Difference::Added => Difference::Inserted(Axis::Row, line),
            _ => Difference::Deleted(Axis::Row, line),
        };
        [
            name,
            &fields(&of_row),
            &values_in_line(sheet, Axis::Row, line),
        ]
        .concat()
    });
    rows.collect()
}

/// Returns the values of a row or a column, up to its last value.
fn values_in_line(sheet: &Sheet, axis: Axis, line: u32) -> Vec<String> {
    let mut values = Vec::new();

    for cell in sheet.used_cells_in(axis.lines(line..=line)) {
        if let Some(text) = sheet.text(cell) {
            values.resize(axis.other().of(cell) as usize - 1, String::new());
            values.push(text.into());
        }
    }
    values
}

fn point_to_other_edits(context: &mut Context) {
    let document = context.session.document();

    if document.grid.as_ref().is_some_and(Loaded::is_edited) {
        let note = ":diff compares the sheets; :history lists the edits of the grid";
        context.notes.push(note.to_owned());
    }
    if document.graph.as_ref().is_some_and(Loaded::is_edited) {
        let note = ":diff compares the sheets; :route --changes lists the graph's changed routes";
        context.notes.push(note.to_owned());
    }
}

fn fields(difference: &Difference) -> Vec<String> {
    let ranges = |group: &Group| group.rectangles().iter().join(" ");

    match difference {
        Difference::Added => vec!["added".into()],
        Difference::Removed => vec!["removed".into()],
        Difference::Renamed { old_name } => vec!["renamed".into(), old_name.to_string()],
        Difference::Deleted(axis, line) => {
            vec![format!("deleted {}", axis.name()), line.to_string()]
        }
        Difference::Inserted(axis, line) => {
            vec![format!("inserted {}", axis.name()), line.to_string()]
        }
        Difference::Unmerged(group) => vec!["unmerged".into(), ranges(group)],
        Difference::Merged(group) => vec!["merged".into(), ranges(group)],
        Difference::Changed { cell, old, new } => {
            vec![
                "changed".into(),
                cell.to_string(),
                old.to_string(),
                new.to_string(),
            ]
        }
    }
}
