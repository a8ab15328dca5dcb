//! `:enter`, which types into cells as a spreadsheet does.

use super::{
    Args, Command, Context, Parameter, Reply, Word, formula_shown_in, formulas,
    note_unlisted_value, surprises,
};
use crate::base::phrase::excerpt;
use crate::base::{Cell, Range, Result, text};
use crate::formula::{ErrorCode, Place, TypedFormula};
use crate::numbers::typed;
use crate::sheet::{Sheet, ValueType};

pub(super) const ENTER: Command = Command {
    name: ":enter",
    forms: &[&[Parameter::RANGE.called("CELL|RANGE"), Parameter::ENTRY]],
    options: &[],
    summary: "type a number, a date or a =formula",
    details: ":enter works like typing in a spreadsheet. 1,500, 12.5%, $9, 2026-03-04, 14:30 and \
              TRUE become typed values, which are shown in the cell's format. A formula runs to \
              the end of the line. In a range, its relative references are adjusted for each \
              cell. A result with several values fills the cells beside and below it. :help \
              functions lists the functions.",
    example: ":enter B2 12.5%",
    run: |context, args| enter(context, args, FormulaCheck::Refuse),
};

/// Says what happens to a formula that Excel would reject.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FormulaCheck {
    Refuse,
    /// An earlier release may have accepted the formula, and recovery must not lose it.
    KeepAsStale,
}

pub(super) fn enter(context: &mut Context, args: &mut Args, check: FormulaCheck) -> Result<Reply> {
    let range = context.range(args)?;
    let word = args.remaining().first();
    let text = args.last_value()?;

    let is_for_text = context.session.sheet().format(range.first).is_for_text();
    match (word, text.strip_prefix('=')) {
        (Some(word), Some(typed)) if !is_for_text => {
            enter_formula(context, range, typed, word, check)?
        }
        _ => enter_value(context, range, text)?,
    }
    Ok(context.edit_feedback(range.first, || {
        describe(
            context.session.sheet(),
            range.first,
            &args.naming().range(range),
        )
    }))
}

fn enter_formula(
    context: &mut Context,
    range: Range,
    typed: &str,
    word: &Word,
    check: FormulaCheck,
) -> Result<()> {
    let book = context.session.book();
    let place = Place {
        sheet: book.current_position(),
        cell: range.first,
    };

    let start = word.span().start + usize::from(word.is_quoted()) + "=".len();
    let formula = match TypedFormula::read(typed, place, &book.scope()) {
        Ok(formula) => formula,
        Err(_) if check == FormulaCheck::KeepAsStale => {
            TypedFormula::unchecked(typed, place, &book.scope())
        }
        Err(error) => return Err(word.blame(error.in_piece_at(start))),
    };
    context.session.enter_formula(range, &formula)?;

    // The feedback and the notes need the formula's result.
    context.session.recalculate()?;
    let notes = surprises::notes_for(context.session.book(), range, &formula);
    context.notes.extend(notes);
    Ok(())
}

fn enter_value(context: &mut Context, range: Range, text: &str) -> Result<()> {
    let epoch = context.session.book().epoch();
    context.session.editor().enter(range, text, epoch)?;
    note_unlisted_value(context, range);

    let sheet = context.session.sheet();
    if is_ambiguous(sheet, range.first, text) {
        context.notes.push(format!(
            "{} stays text, since it could be read in more than one way; write 1.5, 1,500 or \
             2026-03-04",
            excerpt(text)
        ));
    }
    Ok(())
}

/// Returns whether a cell that is meant for numbers got a text which looks like an attempt at a
/// number.
fn is_ambiguous(sheet: &Sheet, cell: Cell, text: &str) -> bool {
    let is_text = sheet
        .value(cell)
        .is_some_and(|value| value.value_type() == ValueType::Text);
    is_text
        && !sheet.format(cell).is_general()
        && !text.starts_with('\'')
        && typed::is_ambiguous(text)
}

fn describe(sheet: &Sheet, cell: Cell, target: &str) -> String {
    if let Some(formula) = formula_shown_in(sheet, cell) {
        let formula = text::cut(&formula, 40);
        if let Some(outcome) = describe_spill(sheet, cell) {
            return format!("Set {target} to {formula}, {outcome}");
        }

        return match sheet.screen_text(cell) {
            Some(result) => format!(
                "Set {target} to {formula}, which gives {}",
                text::cut(&result, formulas::LONGEST_RESULT)
            ),
            None => format!("Set {target} to {formula}"),
        };
    }

    match sheet.value(cell) {
        None => format!("Cleared {target}"),
        Some(value) if value.value_type() == ValueType::Text => {
            format!("Set {target} to the text {}", excerpt(&value.text()))
        }
        Some(value) => format!(
            "Set {target} to the {} {}",
            value.value_type().name(),
            value.screen_text()
        ),
    }
}

/// Says where a formula's several results were put. Returns `None` if the formula has one result.
fn describe_spill(sheet: &Sheet, cell: Cell) -> Option<String> {
    let formula = sheet
        .formula(cell)
        .filter(|formula| formula.role.spills())?;
    let block = formula.block(cell);

    if block.cell_count() > 1 {
        Some(format!("which fills {block}"))
    } else if sheet.text(cell)? == ErrorCode::Spill.text() {
        Some("which gives #SPILL! because the cells that its results need are not free".to_owned())
    } else {
        None
    }
}
