//! The list of all commands, by topic.

use super::{
    Command, contest, diff, enter, export, formulas, help, insert, keep, look, open, rearrange,
    recover, reshape, route,
};
use super::{forest, save, sheets, shell, status, walls, why};

pub(super) struct Topic {
    pub(super) name: &'static str,
    pub(super) commands: &'static [Command],
}

/// The contest's commands come first, because scripts look them up most often.
pub(super) const TOPICS: &[Topic] = &[
    Topic {
        name: "Edit",
        commands: &[
            contest::UPDATE,
            contest::MERGE,
            contest::PRINT,
            contest::UNMERGE,
            contest::SET,
            enter::ENTER,
        ],
    },
    Topic {
        name: "Reshape",
        commands: &[
            reshape::FILL,
            reshape::MERGE_EQUAL,
            insert::INSERT,
            insert::DELETE,
            reshape::RESIZE,
            reshape::CLEAR,
        ],
    },
    Topic {
        name: "Rearrange",
        commands: &[
            rearrange::COPY,
            rearrange::MOVE,
            rearrange::PASTE,
            rearrange::SORT,
        ],
    },
    Topic {
        name: "Look",
        commands: &[
            look::SHOW,
            look::VIEW,
            look::LIVE,
            look::RULES,
            look::FREEZE,
            look::GROUPS,
            look::CELL,
            look::FIND,
            formulas::FORMULAS,
        ],
    },
    Topic {
        name: "Sheets",
        commands: &[sheets::SHEETS, sheets::SHEET],
    },
    Topic {
        name: "Workbooks",
        commands: &[open::OPEN, export::EXPORT, diff::DIFF],
    },
    Topic {
        name: "Keep work",
        commands: &[
            keep::UNDO,
            keep::REDO,
            keep::HISTORY,
            save::SAVE,
            recover::RECOVER,
        ],
    },
    Topic {
        name: "Grids and graphs",
        commands: &[
            walls::WALLS,
            walls::BREAK,
            walls::BUILD,
            route::ROUTE,
            route::PATH,
            route::EDGE,
        ],
    },
    Topic {
        name: "Find a bug",
        commands: &[why::WHY, forest::FOREST, shell::STEP],
    },
    Topic {
        name: "Shell",
        commands: &[help::HELP, status::STATUS, shell::RUN, shell::QUIT],
    },
];

pub(crate) fn all() -> impl Iterator<Item = &'static Command> + Clone {
    TOPICS.iter().flat_map(|topic| topic.commands)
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
