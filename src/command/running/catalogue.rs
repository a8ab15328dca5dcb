//! The list of all commands, by topic.

use crate::command::control::{help, keep, shell};
use crate::command::editing::{
    apply, contest, enter, format, insert, rearrange, replace, reshape, sheets, sort,
};
use crate::command::files::{export, open, recover, save};
use crate::command::looking::{diff, forest, formulas, look, status, why};
use crate::command::reports::{summary, tidy};
use crate::command::{Command, route, walls};

pub(crate) struct Topic {
    pub(crate) name: &'static str,
    /// The commands that a newcomer needs first. The short help explains each of them.
    pub(crate) main_commands: &'static [Command],
    pub(crate) other_commands: &'static [Command],
    /// The usage and the summary of each option of the program that belongs to this topic.
    pub(crate) program_options: &'static [(&'static str, &'static str)],
}

/// The contest's commands come first, because scripts look them up most often.
pub(crate) const TOPICS: &[Topic] = &[
    Topic {
        name: "The table",
        main_commands: &[
            contest::UPDATE,
            contest::MERGE,
            contest::UNMERGE,
            contest::PRINT,
        ],
        other_commands: &[
            contest::SET,
            look::SHOW,
            look::GROUPS,
            look::CELL,
            look::FIND,
            keep::UNDO,
            keep::REDO,
            keep::HISTORY,
            reshape::CLEAR,
            reshape::RESIZE,
            look::LIVE,
            look::RULES,
        ],
        program_options: &[],
    },
    Topic {
        name: "The contest problems",
        main_commands: &[walls::WALLS, route::ROUTE],
        other_commands: &[
            shell::RUN,
            shell::STEP,
            why::WHY,
            forest::FOREST,
            walls::BREAK,
            walls::BUILD,
            route::PATH,
            route::EDGE,
        ],
        program_options: &[(
            "cellsh --stress",
            "find an input on which your own program fails",
        )],
    },
    Topic {
        name: "Workbooks",
        main_commands: &[open::OPEN, look::VIEW, save::SAVE],
        other_commands: &[
            enter::ENTER,
            format::FORMAT,
            formulas::FORMULAS,
            sheets::SHEETS,
            sheets::SHEET,
            look::FREEZE,
            insert::INSERT,
            insert::DELETE,
            rearrange::COPY,
            rearrange::MOVE,
            rearrange::PASTE,
            sort::SORT,
            tidy::TIDY,
            summary::SUMMARY,
            replace::REPLACE,
            apply::APPLY,
            reshape::FILL,
            reshape::MERGE_EQUAL,
            diff::DIFF,
            export::EXPORT,
            recover::RECOVER,
        ],
        program_options: &[],
    },
    Topic {
        name: "The shell",
        main_commands: &[],
        other_commands: &[help::HELP, status::STATUS, shell::QUIT],
        program_options: &[],
    },
];

impl Topic {
    pub(crate) fn commands(&self) -> impl Iterator<Item = &'static Command> + Clone + use<> {
        self.main_commands.iter().chain(self.other_commands)
    }
}

pub(crate) fn all() -> impl Iterator<Item = &'static Command> + Clone {
    TOPICS.iter().flat_map(Topic::commands)
}

/// Finds a command by its name, in any letter case.
pub(crate) fn find(name: &str) -> Option<&'static Command> {
    if let Some(command) = all().find(|command| command.name.eq_ignore_ascii_case(name)) {
        return Some(command);
    }

    match name.to_ascii_lowercase().as_str() {
        "exit" | "quit" | ":exit" | ":q" => Some(&shell::QUIT),
        "help" | "?" | ":?" | ":h" => Some(&help::HELP),
        _ => None,
    }
}
