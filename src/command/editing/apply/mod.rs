//! `:apply`, which replaces values by the results of a formula.

mod outcome;

use outcome::{NewValue, new_value};

use crate::base::phrase::counted;
use crate::base::{Axis, Cell, Result};
use crate::command::parsing::tables::column_named;
use crate::command::{Args, Command, Context, Parameter, Reply, Word, note_unlisted_value};
use crate::formula::{Place, Reference, References, RowFormula, RowResult, RowRules};

pub(crate) const APPLY: Command = Command {
    name: ":apply",
    forms: &[&[Parameter::RANGE, Parameter::ENTRY.called("=FORMULA")]],
    options: &[],
    summary: "replace values by a formula's results",
    details: "The formula is calculated for each cell from the old values, and the results are \
              stored as plain values. References follow each cell, as in :enter. A column letter \
              alone, or a heading as in [Units], means that column's cell in the same row. A cell whose result means the \
              same as its value is left alone. If any result is an error, nothing changes.",
    example: ":apply A1:A9 =UPPER(TRIM(A))",
    run: apply,
};

/// A formula with the cells that it is applied to.
pub(crate) struct Application<'a> {
    pub(crate) target: Reference,
    word: &'a Word<'a>,
    formula: RowFormula,
    /// A merged group is calculated only once.
    cells: Vec<Cell>,
}

fn apply(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let application = Application::read(context, args, RowRules::AsMeant)?;
    let target = application.target;
    let Reference { sheet, range } = target;
    let book = context.session.book();
    let freezes_formulas = application.formula.is_only_a_reference();

    let mut texts = Vec::new();
    let mut contents = Vec::new();
    application.calculate(context, |cell, result| {
        match new_value(book, Place { sheet, cell }, result, freezes_formulas) {
            None => {}
            Some(NewValue::Text(text)) => texts.push((cell, text)),
            Some(NewValue::Content(content, format)) => contents.push((cell, content, format)),
        }
    })?;

    let epoch = book.epoch();
    let count = texts.len() + contents.len();
    context.store_cleaned(sheet, &texts)?;
    context.session.editor(sheet).put_results(contents, epoch)?;

    note_unlisted_value(context, target);
    Ok(context.edit_feedback(target.first(), || {
        format!("Changed {} in {range}", counted(count, "cell"))
    }))
}

/// Takes a range, or a column's name such as `[Units]`, which stands for the cells below the header.
fn read_target(context: &Context, args: &mut Args) -> Result<Reference> {
    let first = args.remaining().first();
    let Some(name) = first.and_then(|word| word.text.strip_prefix('[')?.strip_suffix(']')) else {
        return context.range(args);
    };
    let word = args.word("a column")?;

    let position = context.session.current_position();
    let sheet = context.session.current_sheet();
    let table = context.table_with_names(position, &[name], sheet.size().range());
    let table = table.map_err(|error| word.blame(error))?;

    let column = column_named(sheet, table, name).map_err(|error| word.blame(error))?;
    let body = table
        .body()
        .ok_or_else(|| word.error("this column has no row of data"))?;
    Ok(Reference::new(
        position,
        Axis::Column.with_lines(body, column..=column),
    ))
}

impl<'a> Application<'a> {
    pub(crate) fn read(
        context: &mut Context,
        args: &mut Args<'a>,
        rules: RowRules,
    ) -> Result<Self> {
        let mut target = read_target(context, args)?;
        let word = args.word("a formula that starts with =")?;
        if !word.text.starts_with('=') {
            return Err(word
                .error("a formula starts with =")
                .with_hint("to store one value in each cell, use :enter"));
        }
        args.end()?;

        // A formula that names columns leaves their header alone.
        let table = context.table_named_in(
            word,
            rules,
            Reference::new(target.sheet, Axis::Row.lines(target.range.rows())),
        )?;
        if let Some(table) = table {
            let in_body = table
                .body()
                .and_then(|body| target.range.overlap(Axis::Row.lines(body.rows())));
            target.range = in_body.ok_or_else(|| {
                word.error(format!(
                    "{} has no row of data in {}",
                    target.range, table.range
                ))
            })?;
        }

        let Reference { sheet, range } = target;
        let mut formula =
            context.row_formula(word, target.first(), References::Follow, rules, table)?;
        if matches!(rules, RowRules::AsMeant) {
            formula.allow_columns_up_to(range.last.column);
            formula
                .spread_over(range.first.column..=range.last.column)
                .map_err(|error| word.blame(error))?;
        }

        let targets = context.session.editor(sheet).formula_targets(range)?;
        Ok(Self {
            target,
            word,
            formula,
            cells: context
                .session
                .sheet(sheet)
                .one_of_each_group(targets)
                .collect(),
        })
    }

    /// Gives each result to `take`, with the first cell of the group that it is for.
    pub(crate) fn calculate(
        &self,
        context: &Context,
        mut take: impl FnMut(Cell, RowResult),
    ) -> Result<()> {
        let book = context.session.book();
        let name_of = |cell| {
            book.address(Place {
                cell,
                ..self.formula.place
            })
        };

        let calculated =
            book.calculate_for_each(&self.formula, &self.cells, name_of, |cell, result| {
                take(book.sheet(self.target.sheet).first(cell), result);
                Ok(())
            });
        calculated.map_err(|error| self.word.blame(error))
    }
}
