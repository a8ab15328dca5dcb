//! `:status`, which shows what is loaded and what is unsaved.

use crate::base::Result;
use crate::base::phrase::{counted, some_of};
use crate::book::{Book, Loaded};
use crate::command::{Args, Command, Context, Reply, Rows, route};
use crate::session::Session;

const MOST_SHEETS_NAMED: usize = 8;
const MOST_NAMES_LISTED: usize = 40;

pub(crate) const STATUS: Command = Command {
    name: ":status",
    forms: &[&[]],
    options: &[],
    summary: "show what is loaded and what is unsaved",
    details: "",
    example: ":status",
    run: status,
};

fn status(context: &mut Context, args: &mut Args) -> Result<Reply> {
    args.end()?;
    let document = context.session.document();

    let grid = match &document.grid {
        Some(grid) => with_origin(&grid.current.size(), grid),
        None => "none; :walls FILE loads one".to_owned(),
    };
    let graph = match &document.graph {
        Some(graph) => with_origin(&route::describe_size(&graph.current), graph),
        None => "none; :route FILE loads one".to_owned(),
    };

    let mut rows = vec![
        ["Sheets".to_owned(), sheets(&document.book)],
        ["Grid".to_owned(), grid],
        ["Graph".to_owned(), graph],
        ["Unsaved".to_owned(), unsaved(&context.session)],
    ];

    let names = some_of(
        document.book.usable_names().map(str::to_owned),
        MOST_NAMES_LISTED,
    );
    if !names.is_empty() {
        rows.insert(1, ["Names".to_owned(), names]);
    }
    Ok(Reply::table(
        Rows::new(["File", &file(&document.book)], rows).wrapped(),
    ))
}

fn file(book: &Book) -> String {
    match (&book.home, &book.file_name) {
        (Some(home), _) => home.display().to_string(),
        (None, Some(name)) => name.clone(),
        (None, None) => "none yet".to_owned(),
    }
}

fn sheets(book: &Book) -> String {
    let current = book.current();
    let names = book.tabs().iter().map(|tab| tab.name.to_string());
    let contents = match current.sheet.used_range() {
        Some(used) => format!("{used} in use"),
        None => "empty".to_owned(),
    };

    let about_current = format!("{} ({}, {contents})", current.name, current.sheet.size());
    match book.tabs().len() {
        1 => about_current,
        count => format!(
            "{}: {}; on {about_current}",
            counted(count, "sheet"),
            some_of(names, MOST_SHEETS_NAMED)
        ),
    }
}

fn with_origin<T>(size: &str, loaded: &Loaded<T>) -> String {
    format!("{size}, from {}", loaded.name)
}

fn unsaved(session: &Session) -> String {
    let mut parts = Vec::new();
    if session.has_unsaved_sheets() {
        parts.push("the sheets");
    }
    if session.document().has_unsaved_grid() {
        parts.push("the grid");
    }
    if session.document().has_unsaved_graph() {
        parts.push("the graph");
    }

    if parts.is_empty() {
        return "nothing".to_owned();
    }
    parts.join(", ")
}
