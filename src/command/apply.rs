//! `:apply`, which replaces values by the results of a formula.

use super::{Args, Command, Context, Parameter, Reply, note_unlisted_value};
use crate::base::phrase::counted;
use crate::base::{Cell, Range, Result};
use crate::formula::{Place, References, RowRules, Scalar};
use crate::numbers::NumberFormat;
use crate::sheet::{Content, Sheet};

pub(super) const APPLY: Command = Command {
    name: ":apply",
    forms: &[&[Parameter::RANGE, Parameter::ENTRY.called("=FORMULA")]],
    options: &[],
    summary: "replace values by a formula's results",
    details: "The formula is calculated for each cell from the old values, and the results are \
              stored as plain values. References follow each cell, as in :enter. A column letter \
              alone means that column's cell in the same row. If any result is an error, nothing \
              changes.",
    example: ":apply A1:A9 =UPPER(TRIM(A))",
    run: apply,
};

fn apply(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let range = context.range(args)?;
    let word = args.word("a formula that starts with =")?;
    if !word.text.starts_with('=') {
        return Err(word
            .error("a formula starts with =")
            .with_hint("to store one value in each cell, use :enter"));
    }
    args.end()?;

    let formula = context.row_formula(word, range.first, References::Follow, RowRules::AsMeant)?;
    let targets = context.session.editor().formula_targets(range)?;

    let book = context.session.book();
    let sheet = context.session.sheet();

    // A merged group is calculated only once.
    let cells: Vec<Cell> = sheet.one_of_each_group(targets).collect();
    let name_of = |cell| {
        book.address(Place {
            cell,
            ..formula.place
        })
    };
    let mut changes = Vec::new();
    let calculated = book.calculate_for_each(&formula, &cells, name_of, |cell, result| {
        let result = result.value;
        let first = sheet.first(cell);
        if !holds_already(sheet, first, &result) {
            changes.push((first, content_of(&result, sheet.format(first))));
        }
        Ok(())
    });
    calculated.map_err(|error| word.blame(error))?;

    context.notes.extend(note_on_dates(sheet, &changes, range));

    let count = changes.len();
    context.session.editor().set_contents(changes)?;
    note_unlisted_value(context, range);
    Ok(context.edit_feedback(range.first, || {
        format!("Changed {} in {range}", counted(count, "cell"))
    }))
}

/// A value that would not change is left alone, so that it keeps its spelling and its fonts.
fn holds_already(sheet: &Sheet, cell: Cell, result: &Scalar) -> bool {
    let is_empty = matches!(result, Scalar::Blank) || *result == Scalar::Text("".into());

    sheet.formula(cell).is_none()
        && sheet
            .value(cell)
            .map_or(is_empty, |old| Scalar::of(old) == *result)
}

/// Unlike in a stored formula, a blank result leaves the cell empty.
fn content_of(result: &Scalar, format: &NumberFormat) -> Option<Content> {
    match result {
        Scalar::Blank => None,
        _ => result.to_result(format),
    }
}

/// A date in a text file has no number format, so a result in its cell is shown as a count of days.
fn note_on_dates(
    sheet: &Sheet,
    changes: &[(Cell, Option<Content>)],
    range: Range,
) -> Option<String> {
    let (cell, _) = changes
        .iter()
        .find(|(_, new)| matches!(new, Some(Content::Number { .. })))?;
    let Some(Content::Field(old)) = sheet.content(*cell) else {
        return None;
    };

    let was_date =
        sheet.format(*cell).is_general() && NumberFormat::new(&old.code).is_date_for(old.number);
    was_date.then(|| {
        format!(
            "{cell} was a date and is now a number; if the results are dates, use :format {range} \
         --number yyyy-mm-dd"
        )
    })
}
