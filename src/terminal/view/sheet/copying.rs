//! Copies a range with `y`, and pastes it with `p`.

use super::SheetScene;
use crate::base::Range;
use crate::formula::sheet_prefix;
use crate::terminal::view::commands;
use crate::terminal::view::scene::Controls;

/// Many terminals drop a longer text, or stall on it.
const MOST_CLIPBOARD_BYTES: usize = 70_000;

impl SheetScene<'_> {
    /// Remembers a range for pasting. If nothing is marked, the range covers the cursor's whole
    /// group.
    pub(super) fn copy(&mut self, mut range: Range, controls: &mut Controls) {
        if self.mark.take().is_none() {
            range = self
                .sheet()
                .group(range.first)
                .cells
                .into_iter()
                .fold(range, Range::including);
        }

        self.copied = Some((self.context.session.book().current().id, range));
        controls.copied_text = self.clipboard_text(range);

        let remark = match controls.copied_text {
            Some(_) => "",
            None => "; it is too large for the system's clipboard",
        };
        controls.say(&format!("p puts a copy of {range} at the cursor{remark}"));
    }

    /// Returns a range as the tab-separated text that spreadsheets paste.
    fn clipboard_text(&mut self, range: Range) -> Option<String> {
        if range.cell_count() > MOST_CLIPBOARD_BYTES {
            return None;
        }

        let line = format!(":export - --format tsv --hidden --merged first --range {range}");
        let mut text = commands::output_of(&line, self.context).ok()?;

        // A single value is pasted into running text, where a line break is not wanted.
        if range.height() == 1 {
            text.pop();
        }
        (text.len() <= MOST_CLIPBOARD_BYTES).then_some(text)
    }

    pub(super) fn put(&mut self, controls: &mut Controls) {
        let book = self.context.session.book();
        let source = self.copied.and_then(|(id, range)| {
            let tab = book.tabs().iter().find(|tab| tab.id == id)?;
            let prefix = if id == book.current().id {
                String::new()
            } else {
                sheet_prefix(&tab.name)
            };
            Some(format!("{prefix}{range}"))
        });

        match source {
            Some(source) => self.run(
                &format!(":copy {source} {}", controls.viewport.cursor),
                controls,
            ),
            None => controls.say("First mark a range with v and copy it with y"),
        }
    }
}
