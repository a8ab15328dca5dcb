//! `:diff`, which reviews edits or compares two versions of a workbook.

use itertools::Itertools;

use super::{Args, Command, Context, Parameter, Reply, Rows, Subject, open, route, walls};
use crate::base::Result;
use crate::book::Loaded;
use crate::book::diff::{self, Difference, SheetDiff};
use crate::render::diff_list;
use crate::sheet::Group;

pub(super) const DIFF: Command = Command {
    name: ":diff",
    forms: &[&[Parameter::FILE.optional()]],
    options: open::READING_OPTIONS,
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
        let subject = context.subject_instead_of_sheet();
        match (subject, context.mode.screen) {
            _ if context.session.has_unsaved_sheets() => point_to_other_edits(context),
            (Some(Subject::Grid), Some(screen)) => return walls::draw_changes(context, screen),
            (Some(Subject::Graph), _) => return route::list_changes(context, None, None),
            _ => point_to_other_edits(context),
        }
    }

    let mut compares_types = true;
    let old = match file {
        Some(file) => {
            // A CSV file has no types, so every formula of a workbook would otherwise count as a
            // change.
            let book = open::read_book(context, file, args)?;
            compares_types = !book.has_only_values && !context.session.book().has_only_values;
            book.into_tabs()
        }
        None => {
            if context.session.book().baseline.is_in_no_file {
                let note =
                    "compared with the sheets as they were opened; :diff FILE compares with a file";
                context.notes.push(note.to_owned());
            }
            context.session.baseline_sheets()?
        }
    };

    let new = context.session.book().tabs();
    let diffs = diff::compare(&old, new, compares_types)?;
    if let Some(screen) = context.mode.screen {
        return Ok(Reply::drawing(diff_list(&diffs, &old, new, screen)));
    }

    let mut rows = Vec::new();
    for SheetDiff { name, differences } in diffs {
        rows.extend(
            differences
                .iter()
                .map(|difference| [vec![name.to_string()], fields(difference)].concat()),
        );
    }
    Ok(Reply::table(Rows::ragged(&[], rows).separated_by_tabs()))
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
