//! Works out the rows and columns of one sheet that `--where` and `--columns` pick.

use super::{COLUMNS, HEADER_ROWS};
use crate::base::{Axis, Result};
use crate::command::parsing::tables::{
    Chosen, Wanted, column_words, names_among, names_in_formula,
};
use crate::command::{Address, Args, Context, Form, WHERE};
use crate::formats::table::{Export, ExportFormat};
use crate::report::Table;

/// Completes the export of a sheet with its range, its header, its rows and its columns.
pub(super) fn select(
    context: &Context,
    args: &Args,
    sheet: usize,
    export: &mut Export,
) -> Result<()> {
    let tab = &context.session.book().tabs()[sheet];
    let named = table_of_names(context, args, sheet, export)?;
    if let Some(table) = named {
        export.range = Some(table.range);
        export.flat.header_rows = table.header_rows as usize;
    }

    if let Some(range) = export.range.or(tab.sheet.used_range()) {
        let table = named.unwrap_or(Table {
            range,
            header_rows: 0,
            label_columns: 0,
        });
        export.columns = context.columns_in(args, &COLUMNS, Chosen { sheet, table })?;
    }
    if !args.has(&WHERE) {
        return Ok(());
    }

    let mut rows = export.all_rows(tab)?;
    let body = rows.split_off(export.flat.header_rows.min(rows.len()));
    let picked = match named {
        Some(table) => context.picked_rows_of(args, Chosen { sheet, table }, &body)?,
        None => context.picked_rows(args, sheet, body)?,
    };

    rows.extend(picked.unwrap_or_default());
    export.rows = Some(rows);
    Ok(())
}

/// Returns the table, if the export uses the names of its columns. JSON objects always do.
fn table_of_names(
    context: &Context,
    args: &Args,
    sheet: usize,
    export: &Export,
) -> Result<Option<Table>> {
    let cells = context.session.sheet(sheet);

    let mut names = Vec::new();
    if let Some(list) = args.option(&COLUMNS) {
        names = names_among(&column_words(list, cells)?);
    }
    if let Some(condition) = args.option(&WHERE) {
        names.extend(
            names_in_formula(&condition.text)
                .into_iter()
                .map(|(_, name)| name),
        );
    }
    if cells.used_range().is_none()
        || (names.is_empty() && export.format != ExportFormat::JsonLines)
    {
        return Ok(None);
    }

    let address = match export.range {
        Some(range) => Address {
            sheet,
            range,
            form: Form::Range,
        },
        None => Address {
            sheet,
            range: cells.size().range(),
            form: Form::WholeLines(Axis::Column),
        },
    };
    let wanted = Wanted {
        address: Some(address),
        header_rows: args
            .has(&HEADER_ROWS)
            .then_some(export.flat.header_rows as u32),
        names,
    };

    let command_for = |table: Table| {
        format!(
            "--range {} --header-rows {}",
            table.range, table.header_rows
        )
    };
    Ok(Some(context.chosen_table(&wanted, command_for)?.table))
}
