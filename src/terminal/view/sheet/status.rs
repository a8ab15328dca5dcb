//! The status line of the sheet.

use super::SheetScene;
use crate::base::Cell;
use crate::base::phrase::counted;
use crate::command;

impl SheetScene<'_> {
    pub(super) fn status_text(&mut self, cursor: Cell) -> String {
        let book = self.context.session.book();
        let sheet = &book.current().sheet;

        let mut address = cursor.to_string();
        if book.tabs().len() > 1 || book.provenance.is_some() {
            address = format!("{}!{address}", book.current().name);
        }
        if self.mark.is_some() {
            let range = self.selection(cursor);
            let totals = self.totals.describe(sheet, range);
            return format!(" {address} (m merges {range})  {totals}");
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
