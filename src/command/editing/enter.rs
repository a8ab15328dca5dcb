//! `:enter`, which types into cells as a spreadsheet does.

use super::surprises;
use crate::base::phrase::excerpt;
use crate::base::{Cell, Error, Result, text};
use crate::command::{
    Args, Command, Context, Parameter, Reply, Word, formula_shown_in, looking::formulas,
    note_unlisted_value,
};
use crate::formula::{BareRanges, ErrorCode, Reference, TypedFormula};
use crate::numbers::fields::Meaning;
use crate::sheet::{Entry, Sheet, ValueType};

pub(crate) const ENTER: Command = Command {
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
    run: |context, args| enter(context, args, Typing::AsToday),
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Typing {
    AsToday,
    /// Only US amounts and ISO dates are read. A formula that Excel would reject is kept as stale,
    /// because an earlier release may have accepted it.
    AsInOldJournals,
}

pub(crate) fn enter(context: &mut Context, args: &mut Args, typing: Typing) -> Result<Reply> {
    let target = context.range(args)?;
    let Reference { sheet, range } = target;
    let word = args.remaining().first();
    let text = args.last_value()?;

    let is_for_text = context
        .session
        .sheet(sheet)
        .format(range.first)
        .is_for_text();
    match (word, text.strip_prefix('=')) {
        (Some(word), Some(typed)) if !is_for_text => {
            enter_formula(context, target, typed, word, typing)?
        }
        _ => enter_value(context, target, text, typing)?,
    }
    Ok(context.edit_feedback(target.first(), || {
        describe(
            context.session.sheet(sheet),
            range.first,
            &args.naming().range(range),
        )
    }))
}

fn enter_formula(
    context: &mut Context,
    target: Reference,
    typed: &str,
    word: &Word,
    typing: Typing,
) -> Result<()> {
    let book = context.session.book();
    let place = target.first();

    let start = word.span().start + usize::from(word.is_quoted()) + "=".len();
    let formula = match TypedFormula::read(typed, place, &book.scope()) {
        Ok(formula) => formula,
        Err(_) if typing == Typing::AsInOldJournals => {
            TypedFormula::unchecked(typed, place, &book.scope())
        }
        Err(error) => return Err(word.blame(error.in_piece_at(start))),
    };

    let sheet = book.sheet(target.sheet);
    let is_one_cell = sheet.first(target.range.first) == sheet.first(target.range.last);
    let ranges = match typing {
        Typing::AsToday if is_one_cell => BareRanges::Spill,
        Typing::AsToday => BareRanges::Intersect,
        Typing::AsInOldJournals => BareRanges::AsInOldFiles,
    };
    context.session.enter_formula(target, &formula, ranges)?;

    // The feedback and the notes need the formula's result.
    context.session.recalculate()?;
    let notes = surprises::notes_for(context.session.book(), target, &formula);
    context.notes.extend(notes);
    Ok(())
}

fn enter_value(context: &mut Context, target: Reference, text: &str, typing: Typing) -> Result<()> {
    if typing == Typing::AsToday && !text.is_empty() {
        context.extend_tables_over(target)?;
    }

    let range = target.range;
    let sheet = context.session.sheet(target.sheet);
    let meaning = match typing {
        Typing::AsToday => sheet.when_typed(text, sheet.meaning_in(range.first.column, text)),
        Typing::AsInOldJournals => Meaning::Text,
    };

    // Such a text would drop out of the totals as soon as a spreadsheet program opened the file.
    let format = sheet.format(range.first);
    let is_for_numbers = !format.is_general() && !format.is_for_text();
    if meaning == Meaning::Ambiguous && is_for_numbers {
        let error = Error::new(format!("{} can be read in two ways", excerpt(text)));
        return Err(error.with_hint(
            "write it like 1200.5 or 2026-03-04, or put an apostrophe before it to keep it as text",
        ));
    }

    let entry = Entry::new(text, &meaning, context.session.book().epoch());
    context.session.editor(target.sheet).enter(range, &entry)?;
    note_unlisted_value(context, target);
    Ok(())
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
        Some(value) if value.is_ambiguous() => {
            let text = excerpt(&value.text());
            format!("Set {target} to the text {text}, because it can be read in two ways")
        }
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
