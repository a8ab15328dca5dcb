//! A table's part repeats what stands in its totals row. Excel repairs a file where the two differ.

use super::job::SheetJob;
use crate::base::Cell;
use crate::formats::xlsx::parts::strings;
use crate::formats::xml::{Element, Patch, escape_text};
use crate::formula::{Table, column_reference, is_same_name, with_table_name};
use crate::sheet::{Formula, Role};

/// Pairs each totals function with the number by which `SUBTOTAL` knows it.
const FUNCTIONS: [(&str, u32); 8] = [
    ("average", 101),
    ("countNums", 102),
    ("count", 103),
    ("max", 104),
    ("min", 105),
    ("stdDev", 107),
    ("sum", 109),
    ("var", 110),
];

/// Makes a `tableColumn` element agree with its totals cell, if that cell has been edited.
pub(super) fn patch_total(
    element: &Element,
    table: &Table,
    column_name: &str,
    cell: Cell,
    job: &mut SheetJob,
    patch: &mut Patch,
) {
    let sheet = &job.tab.sheet;
    let formula = sheet.formula(cell);
    let is_edited = match formula {
        Some(formula) => is_new_formula(formula, table, cell, job),
        None => job.changes.cells.contains(&cell),
    };
    if !is_edited {
        return;
    }

    match sheet.text(cell) {
        Some(label) if formula.is_none() => {
            patch.set(element, "totalsRowLabel", strings::escape(&label));
            job.table_labels.insert(cell, label);
        }
        _ => patch.unset(element, "totalsRowLabel"),
    }
    if let Some(old) = element.child("totalsRowFormula") {
        patch.remove(old);
    }

    let Some(formula) = formula else {
        return patch.unset(element, "totalsRowFunction");
    };
    match function_of(formula, table, column_name) {
        Some(function) => patch.set(element, "totalsRowFunction", function),
        None => {
            patch.set(element, "totalsRowFunction", "custom");
            let xml = formula_element(formula, element.prefix());
            patch.insert_child(element, &["calculatedColumnFormula"], xml);
        }
    }
}

/// Returns false if the source has this formula in the cell, and only its references have moved.
fn is_new_formula(formula: &Formula, table: &Table, cell: Cell, job: &SheetJob) -> bool {
    let old_cell = job.lines.source(cell);

    match old_cell.and_then(|old_cell| job.before.sheet.formula(old_cell)) {
        Some(old) => job.move_list.formula_in_table(&old.text, &table.name) != formula.text,
        None => true,
    }
}

fn function_of(formula: &Formula, table: &Table, column_name: &str) -> Option<&'static str> {
    let text = with_table_name(&formula.text, &table.name);
    let column = column_reference(&table.name, column_name);

    let (function, _) = FUNCTIONS
        .into_iter()
        .find(|(_, number)| is_same_name(&text, &format!("SUBTOTAL({number},{column})")))?;
    Some(function)
}

fn formula_element(formula: &Formula, prefix: &str) -> String {
    let attributes = match formula.role {
        Role::Single => "",
        _ => " array=\"1\"",
    };
    let text = escape_text(&strings::escape(&formula.text));

    format!("<{prefix}totalsRowFormula{attributes}>{text}</{prefix}totalsRowFormula>")
}
