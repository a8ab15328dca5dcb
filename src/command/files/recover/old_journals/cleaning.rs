//! What `:replace` and `:apply` did in format version 3.

use super::order;
use crate::base::{Cell, Result};
use crate::command::editing::apply::Application;
use crate::command::editing::replace::{Replacement, Replacing};
use crate::command::{Args, Context, Reply};
use crate::formula::Scalar;
use crate::numbers::fields::{self, DecimalMark, Meaning};
use crate::numbers::number_format::Epoch;
use crate::numbers::{NumberFormat, typed};
use crate::sheet::{Content, Entry, Sheet, Text};

pub(super) const REPLACING: Replacing = Replacing {
    prepare: |old| old.into(),
    new_text: replaced_text,
    store: store_replaced,
};

/// A value that counted as a number was left alone, and decomposed letters did not match.
fn replaced_text(replacement: &Replacement, sheet: &Sheet, cell: Cell) -> Option<Text> {
    let value = sheet.value(cell)?;
    let old: &str = match value.content {
        Content::Label(text) => text,
        Content::Text(text) if value.counted_number().is_none() => text,
        _ => return None,
    };

    let new = replacement.apply_to(old);
    (new != old).then(|| new.into())
}

fn store_replaced(context: &mut Context, sheet: usize, texts: &[(Cell, Text)]) -> Result<()> {
    let epoch = context.session.book().epoch();
    let is_workbook = context.session.book().provenance.is_some();
    let mut editor = context.session.editor(sheet);

    for (cell, text) in texts {
        match replaced_content(editor.sheet(), *cell, text) {
            Some(Content::Field(field)) if epoch != Epoch::From1900 && field.is_date() => {
                editor.set(*cell, text);
            }
            Some(Content::Field(_)) if is_workbook => {
                editor.enter((*cell).into(), &Entry::new(text, &Meaning::Text, epoch))?;
            }
            content => editor.set_content(*cell, content),
        }
    }
    Ok(())
}

fn replaced_content(sheet: &Sheet, cell: Cell, text: &str) -> Option<Content> {
    let format = sheet.format(cell);
    let old = sheet.content(cell).and_then(Content::resolved);
    if matches!(old, Some(Content::Label(_))) || format.is_for_text() {
        return Content::strictly_text(text.into(), format);
    }
    if !format.is_general() {
        return Content::text(text);
    }

    // Only what `:enter` could read counted, and only with the file's decimal mark.
    let has_marks = text.contains(['.', ',']) && !text.contains(':');
    let decimal_mark = sheet.conventions.decimal_mark;
    let standard = match decimal_mark {
        Some(DecimalMark::Comma) if has_marks => fields::with_marks_swapped(text),
        None if text.contains(',') => return Content::text(text),
        _ => text.to_owned(),
    };

    if typed::parse(&standard, NumberFormat::standard(), Epoch::From1900).is_some() {
        let conventions = sheet.conventions.or(fields::Conventions::STANDARD);
        Content::field(text, &fields::meaning_of(text, conventions))
    } else {
        Content::strictly_text(text.into(), format)
    }
}

/// Every result was stored as a formula's result is, so a text never counted as a number.
pub(super) fn apply(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let application = Application::read(context, args, order::ROW_RULES)?;
    let sheet = context.session.sheet(application.target.sheet);

    let mut changes = Vec::new();
    application.calculate(context, |cell, result| match result.value {
        value if holds_already(sheet, cell, &value) => {}
        Scalar::Blank => changes.push((cell, None)),
        value => changes.push((cell, value.to_result(sheet.format(cell)))),
    })?;

    context
        .session
        .editor(application.target.sheet)
        .set_contents(changes)?;
    Ok(Reply::Nothing)
}

fn holds_already(sheet: &Sheet, cell: Cell, result: &Scalar) -> bool {
    let is_empty = matches!(result, Scalar::Blank) || *result == Scalar::Text("".into());

    sheet.formula(cell).is_none()
        && sheet
            .value(cell)
            .map_or(is_empty, |old| Scalar::of(old) == *result)
}
