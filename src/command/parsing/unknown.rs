//! The error for an unknown command, with a hint that leads to what the user probably wants.

use crate::base::Error;
use crate::base::phrase::excerpt;
use crate::command::running::catalogue;

/// Words that people try as commands, with or without a colon, and how to do what they mean.
const USUAL_IDEAS: &[(&[&str], &str)] = &[
    (
        &["stress", "--stress", "test", "fuzz"],
        "to test your own program, leave the prompt with Ctrl-D, and then type a line such as \
         cellsh --stress walls -- mine.py",
    ),
    (
        &["cellsh", "./cellsh", "cargo"],
        "you are in cellsh already; leave the prompt with Ctrl-D first, and then type this line",
    ),
    (
        &["clear", "cls"],
        "Ctrl-L clears the screen; to empty the sheet instead, type :clear with its colon",
    ),
    (
        &["load", "read", "import"],
        ":open FILE opens a table, :walls FILE loads a grid, and :route FILE loads a graph",
    ),
    (
        &[
            "bold", "italic", "color", "colour", "width", "style", "align", "border",
        ],
        ":format changes how cells look, as in :format A1:C1 --bold",
    ),
    (
        &["filter", "where", "select"],
        "--where picks rows in :show, :export and :delete row, as in :show --where 'C>1000'",
    ),
    (
        &["pivot", "group", "groupby", "aggregate", "subtotal"],
        ":summary sums rows by their labels, as in :summary --by Region --sum Units",
    ),
    (
        &["unpivot", "melt", "flatten"],
        ":tidy --long gives each value of a report its own row",
    ),
    (&["write", "w", "wq"], ":save FILE saves your work"),
    (
        &["dijkstra"],
        ":route --from NODE --steps shows Dijkstra's method",
    ),
    (
        &["sum", "average", "count"],
        "enter a formula, as in :enter B9 =SUM(B2:B8)",
    ),
    (
        &["search", "grep"],
        ":find TEXT lists the cells with a text",
    ),
];

pub(crate) fn error(name: &str) -> Error {
    let error = Error::new(format!("unknown command {}", excerpt(name)));

    let word = name.trim_start_matches(':').to_lowercase();
    let mut ideas = USUAL_IDEAS.iter();
    if let Some((_, hint)) = ideas.find(|(words, _)| words.contains(&word.as_str())) {
        return error.with_hint(hint);
    }

    let looks_like_data = name.starts_with(|first| matches!(first, '0'..='9' | '*' | '.'));
    let hint = if looks_like_data {
        "load a grid with :walls FILE and a graph with :route FILE; to paste one, write - for FILE"
    } else {
        ":help lists the commands"
    };
    let names = catalogue::all().map(|command| command.name);
    error.with_hint(hint).suggesting(name, names)
}
