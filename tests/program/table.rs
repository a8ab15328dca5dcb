//! Every edit, mixed with undo, redo, saving, opening and exporting, against a naive model.

use std::mem;

use cellsh::Shell;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::Folder;
use crate::support::edits::{Edit, edits};
use crate::support::model::{Model, exported};

const WORDS: &[&str] = &[
    "a",
    "b",
    "1",
    "EMPTY",
    "a text too long to be stored inline",
];
const AWKWARD_WORDS: &[&str] = &[
    "<b>&amp;",
    "=1+1",
    "007",
    "42",
    " 한  글\n\n",
    "_x000D_\r\t",
];

#[derive(Debug, Clone)]
enum Action {
    Edit(Edit),
    Undo(usize),
    Redo(usize),
    SaveAndOpen,
}

fn actions() -> impl Strategy<Value = Action> {
    prop_oneof![
        40 => edits(WORDS).prop_map(Action::Edit),
        1 => Just(Action::Edit(Edit::Clear)),
        8 => (1..5_usize).prop_map(Action::Undo),
        6 => (1..3_usize).prop_map(Action::Redo),
        1 => Just(Action::SaveAndOpen),
    ]
}

/// A shell beside a model, whose history is whole copies of itself.
struct Pair {
    shell: Shell,
    model: Model,
    past: Vec<Model>,
    future: Vec<Model>,
    folder: Folder,
    saves: usize,
}

impl Pair {
    fn new(side: usize) -> Self {
        let model = Model::new(side);

        Self {
            shell: model.blank_shell(),
            model,
            past: Vec::new(),
            future: Vec::new(),
            folder: Folder::new(),
            saves: 0,
        }
    }

    fn act(&mut self, action: &Action) {
        match action {
            Action::Edit(edit) => self.edit(edit),
            Action::Undo(count) => self.undo(*count),
            Action::Redo(count) => self.redo(*count),
            Action::SaveAndOpen => self.save_and_open(),
        }
    }

    fn edit(&mut self, edit: &Edit) {
        let before = self.model.clone();
        self.model.edit_with(&mut self.shell, edit);

        if before.exported() != self.model.exported() {
            self.add_step(before);
        }
    }

    fn undo(&mut self, count: usize) {
        // The shell could go one step further, to before its sheet was resized.
        if count > self.past.len() {
            return;
        }

        self.shell.run(&format!(":undo {count}")).unwrap();
        for _ in 0..count {
            let earlier = self.past.pop().unwrap();
            self.future.push(mem::replace(&mut self.model, earlier));
        }
    }

    fn redo(&mut self, count: usize) {
        let result = self.shell.run(&format!(":redo {count}"));
        if count > self.future.len() {
            assert!(result.is_err());
            return;
        }

        result.unwrap();
        for _ in 0..count {
            let later = self.future.pop().unwrap();
            self.past.push(mem::replace(&mut self.model, later));
        }
    }

    fn save_and_open(&mut self) {
        // The history names these files, so none may be overwritten.
        self.saves += 1;
        let file = self.folder.word(&format!("{}.cells", self.saves));

        let lines = format!(":save {file}\n:open {file}");
        self.shell.run(&lines).unwrap();
        self.add_step(self.model.clone());
    }

    fn add_step(&mut self, before: Model) {
        self.past.push(before);
        self.future.clear();
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn the_sheet_always_equals_the_model(side in 2..6_usize, actions in vec(actions(), 1..100)) {
        let mut pair = Pair::new(side);
        for action in &actions {
            pair.act(action);
            prop_assert_eq!(exported(&mut pair.shell), pair.model.exported(), "{:?}", action);
        }

        let history = pair.shell.run(":history").unwrap();
        let mut replayed = Shell::new();
        replayed.run(&history).unwrap();
        prop_assert_eq!(exported(&mut replayed), pair.model.exported());
    }

    #[test]
    fn any_shape_and_text_survives_xlsx_and_html(edits in vec(edits(AWKWARD_WORDS), 1..30)) {
        let mut pair = Pair::new(5);
        for edit in &edits {
            pair.edit(edit);
        }
        let expected = pair.model.exported();

        for name in ["out.xlsx", "out.html"] {
            let file = pair.folder.word(name);
            pair.shell.run(&format!(":export {file}\n:open {file}")).unwrap();

            let reopened = exported(&mut pair.shell);
            prop_assert_eq!(&reopened["groups"], &expected["groups"], "{}", name);
        }
    }
}
