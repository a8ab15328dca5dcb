//! Edits a cell's value and its format from the view.

use crossterm::event::KeyCode::{Down, Tab};

use super::SheetScene;
use crate::base::{Cell, column_letters};
use crate::command::{self, words::quote};
use crate::formula::as_typed;
use crate::render::ViewLayout;
use crate::sheet::Role;
use crate::sheet::Width;
use crate::terminal::view::entry::{Entry, Purpose};
use crate::terminal::view::keys::Key::{self, Plain};
use crate::terminal::view::scene::{Controls, Scene};

impl SheetScene<'_> {
    pub(super) fn edit_value(&self, controls: &mut Controls) {
        let cursor = controls.viewport.cursor;
        controls.entry = Some(self.value_entry(cursor, &self.text_to_edit(cursor)));
    }

    /// Starts typing a new value, whose start has already been typed.
    pub(super) fn replace_value(&self, start: &str, controls: &mut Controls) {
        controls.entry = Some(self.value_entry(controls.viewport.cursor, start));
    }

    fn value_entry(&self, cursor: Cell, text: &str) -> Entry {
        let label = format!("{} = ", self.selection(cursor));
        let choices = self
            .context
            .session
            .book()
            .choices(self.context.place_here(cursor));

        Entry::new(Purpose::Value, &label, text).with_choices(choices.unwrap_or_default())
    }

    fn text_to_edit(&self, cell: Cell) -> String {
        if let Some(formula) = self.sheet().formula(cell)
            && formula.role == Role::Single
        {
            let scope = self.context.session.book().scope();
            return as_typed(&formula.text, self.context.place_here(cell), &scope);
        }

        match command::formula_shown_in(self.sheet(), cell) {
            Some(formula) => formula,
            None => self.sheet().text_to_enter(cell),
        }
    }

    pub(super) fn set_value(&mut self, value: &str, ended_by: Key, controls: &mut Controls) {
        // If the text was not changed, no command runs, so that the value keeps its type.
        let cursor = controls.viewport.cursor;
        if self.mark.is_some() || self.text_to_edit(cursor) != value {
            let range = self.selection(cursor);
            let line = if value.starts_with('=') && !value.contains('\n') {
                format!(":enter {range} {value}")
            } else {
                format!(":enter {range} {}", quote(value))
            };

            // A value with a mistake stays in the editor, so that it can be corrected.
            if !self.try_to_run(&line, controls) {
                controls.entry = Some(self.value_entry(cursor, value));
                return;
            }
        }

        match ended_by {
            Plain(Tab) => self.step(&mut controls.viewport, 0, 1),
            Plain(Down) => self.step(&mut controls.viewport, 1, 0),
            _ => return,
        }

        // As in a spreadsheet, typing then replaces the next cell's value.
        let next = controls.viewport.cursor;
        controls.entry = Some(self.value_entry(next, &self.text_to_edit(next)).selected());
    }

    pub(super) fn toggle_bold(&mut self, controls: &mut Controls) {
        let cursor = controls.viewport.cursor;
        let option = if self.sheet().look(cursor).is_bold {
            "--no-bold"
        } else {
            "--bold"
        };

        self.run(
            &format!(":format {} {option}", self.selection(cursor)),
            controls,
        );
    }

    /// Makes the cursor's column wider or narrower than it is on the screen.
    pub(super) fn change_width(&mut self, change: isize, controls: &mut Controls) {
        let column = controls.viewport.cursor.column;
        let Some(screen) = controls.screen else {
            return;
        };

        let sheet = self.context.session.current_sheet();
        let layout = self
            .layout
            .get_or_insert_with(|| ViewLayout::new(sheet, self.context.rules, screen));
        let width = layout.width(sheet, column).saturating_add_signed(change);

        let letters = column_letters(column);
        let line = format!(
            ":format {letters}:{letters} --width {}",
            width.clamp(1, Width::MOST_CHARACTERS.into())
        );
        self.run(&line, controls);
    }
}
