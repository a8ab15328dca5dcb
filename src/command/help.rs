//! `:help`, which is generated from the catalogue of commands.

use itertools::Itertools;

use super::catalogue::{self, TOPICS};
use super::{Args, Command, Context, Parameter, ParameterKind, Reply, unknown};
use crate::base::Result;
use crate::formula::function_names;
use crate::render::{Screen, Style, StyledLine, list};

/// People also read help through a pipe, so its text is wrapped to this width.
const PAGE: Screen = Screen {
    width: 100,
    height: usize::MAX,
    colour: false,
};
const LEGEND: &str = "A CELL is 2 3 or C2, and a RANGE is A1:C3. :help COMMAND explains one.";
/// The commands that a newcomer needs first.
const FIRST_COMMANDS: &[&str] = &[
    "UPDATE", "MERGE", "UNMERGE", "PRINT", ":open", ":view", ":save", ":walls", ":route",
];
/// `:help` takes this word besides the names of the commands.
pub(crate) const FUNCTIONS_TOPIC: &str = "functions";
const NAME_WIDTH: usize = 20;

pub(super) const HELP: Command = Command {
    name: ":help",
    forms: &[&[Parameter::new("COMMAND", ParameterKind::Command).optional()]],
    options: &[],
    summary: "list the commands, or explain one",
    details: ":help functions lists the functions that formulas can use.",
    example: ":help MERGE",
    run: help,
};

fn help(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let name = args.optional();
    args.end()?;

    let Some(name) = name else {
        let screen = context.mode.screen.unwrap_or(PAGE);
        return Ok(Reply::drawing(overview(screen)?));
    };
    if name.text.eq_ignore_ascii_case(FUNCTIONS_TOPIC) {
        return Ok(list_functions(context.mode.screen.unwrap_or(PAGE)));
    }

    let with_colon = format!(":{}", name.text);
    match catalogue::find(&name.text).or(catalogue::find(&with_colon)) {
        Some(command) => explain(context, command),
        None => Err(name.blame(unknown::error(&name.text))),
    }
}

/// Lists every command. If that list is taller than the screen, only the first commands get a
/// summary and the others are listed by name.
fn overview(screen: Screen) -> Result<Vec<StyledLine>> {
    let legend = screen.wrapped(LEGEND, Style::PLAIN);
    let rows = catalogue::all()
        .map(|command| vec![command.usage().join("\n"), command.summary.to_owned()]);
    let mut lines = list::whole(&["Command", "What it does"], rows, Some(screen))?;

    if lines.len() + legend.len() > screen.height {
        lines.clear();
        for command in FIRST_COMMANDS
            .iter()
            .filter_map(|name| catalogue::find(name))
        {
            lines.extend(entry(&command.usage()[0], command.summary, screen));
        }

        lines.push(StyledLine::default());
        for topic in TOPICS {
            let names = topic.commands.iter().map(|command| command.name).join(" ");
            lines.extend(entry(topic.name, &names, screen));
        }
    }

    lines.extend(legend);
    Ok(lines)
}

fn list_functions(screen: Screen) -> Reply {
    let count = function_names().count();
    let mut lines = screen.wrapped(&function_names().join(" "), Style::PLAIN);

    let legend = format!(
        "cellsh calculates these {count} functions as Excel does. A formula with any other \
         function is marked as stale. Tab completes the names, as in :enter A1 =SUMP"
    );
    lines.extend(screen.wrapped(&legend, Style::BOLD));
    Reply::drawing(lines)
}

fn entry(name: &str, text: &str, screen: Screen) -> Vec<StyledLine> {
    let line =
        StyledLine::styled(format!("{name:NAME_WIDTH$} "), Style::BOLD).and(text, Style::PLAIN);
    line.wrapped(
        screen.width.max(2 * NAME_WIDTH),
        &" ".repeat(NAME_WIDTH + 1),
    )
}

pub(super) fn explain(context: &Context, command: &Command) -> Result<Reply> {
    let screen = context.mode.screen.unwrap_or(PAGE);
    let mut lines = screen.wrapped(&command.usage().join("\n"), Style::BOLD);

    let (initial, rest) = command.summary.split_at(1);
    let prose = format!("{}{rest}. {}", initial.to_uppercase(), command.details);
    lines.extend(screen.wrapped(prose.trim_end(), Style::PLAIN));

    for option in command.options {
        lines.extend(entry(&format!("  {}", option.usage()), option.help, screen));
    }

    lines.extend(screen.wrapped(&format!("Example: {}", command.example), Style::PLAIN));
    Ok(Reply::drawing(lines))
}
