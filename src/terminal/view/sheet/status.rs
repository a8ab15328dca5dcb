//! The status line of the sheet.

use super::SheetScene;
use crate::base::phrase::{counted, grouped};
use crate::base::{Cell, Range};
use crate::command;
use crate::numbers::NumberFormat;
use crate::sheet::Sheet;

impl SheetScene<'_> {
    pub(super) fn status_text(&self, cursor: Cell) -> String {
        let book = self.context.session.book();
        let sheet = self.sheet();

        let mut address = cursor.to_string();
        if book.tabs().len() > 1 || book.provenance.is_some() {
            address = format!("{}!{address}", book.current().name);
        }
        if self.mark.is_some() {
            let range = self.selection(cursor);
            return format!(" {address} (m merges {range})  {}", totals(sheet, range));
        }
        if sheet.is_merged(cursor) {
            address += &format!(" ({})", counted(sheet.group_size(cursor), "cell"));
        }

        let mut parts = vec![
            address,
            sheet.screen_text(cursor).unwrap_or_default().into(),
        ];
        parts.extend(command::formula_shown_in(sheet, cursor));
        if let Some(cause) = sheet.stale_cause(cursor) {
            parts.push(format!("stale: it has {cause}"));
        }
        for [heading, text] in command::describe_annotations(book, self.context.place_here(cursor))
        {
            parts.push(format!("{heading}: {}", text.replace('\n', " ")));
        }
        format!(" {}", parts.join("  "))
    }
}

/// Returns the number of values in a range and the sum of its numbers. A group counts once.
fn totals(sheet: &Sheet, range: Range) -> String {
    let firsts = sheet.groups_with_a_cell_in(range);

    let mut count = 0;
    let mut sum = None;
    let mut first_unclear = None;
    for cell in firsts {
        let Some(value) = sheet.output_value(cell) else {
            continue;
        };

        count += 1;
        if let Some(number) = value.counted_number() {
            *sum.get_or_insert(0.0) += number;
        } else if sheet.stale_cause(cell).is_some() || value.is_ambiguous() {
            first_unclear.get_or_insert(cell);
        }
    }

    if let Some(cell) = first_unclear {
        return format!("count {}, no sum because {cell} is unclear", grouped(count));
    }
    match sum.filter(|sum: &f64| sum.is_finite()) {
        Some(sum) => {
            let sum = NumberFormat::new("#,##0.##########").show(sum);
            format!(
                "count {}, sum {}",
                grouped(count),
                sum.trim_end_matches('.')
            )
        }
        None => format!("count {}", grouped(count)),
    }
}
