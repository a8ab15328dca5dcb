//! `:help`, which is generated from the catalogue of commands.

use itertools::Itertools;

use crate::base::Result;
use crate::command::running::catalogue::{self, TOPICS, Topic};
use crate::command::{Args, Command, Context, Parameter, ParameterKind, Reply, parsing::unknown};
use crate::formula::function_names;
use crate::render::{Screen, Style, StyledLine, list};

/// People also read help through a pipe, so its text is wrapped to this width.
const PAGE: Screen = Screen {
    width: 100,
    height: usize::MAX,
    colour: false,
};
const LEGEND: &str = "A CELL is 2 3 or C2, and a RANGE is A1:C3. :help COMMAND says more.";
/// `:help` takes this word besides the names of the commands.
pub(crate) const FUNCTIONS_TOPIC: &str = "functions";
const NAME_WIDTH: usize = 18;

pub(crate) const HELP: Command = Command {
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

/// Lists every command with its summary. If that list is taller than the screen, only the main
/// commands get a summary, and the others are listed by name.
fn overview(screen: Screen) -> Result<Vec<StyledLine>> {
    let legend = screen.wrapped(LEGEND, Style::PLAIN);

    let mut lines = Vec::new();
    for topic in TOPICS {
        lines.extend(full_list(topic, screen)?);
    }
    if lines.len() + legend.len() > screen.height {
        lines = TOPICS
            .iter()
            .flat_map(|topic| short_list(topic, screen))
            .collect();
    }

    lines.extend(legend);
    Ok(lines)
}

fn full_list(topic: &Topic, screen: Screen) -> Result<Vec<StyledLine>> {
    let mut rows = Vec::new();
    for command in topic.commands() {
        rows.push(vec![command.usage().join("\n"), command.summary.to_owned()]);
    }
    for &(usage, summary) in topic.program_options {
        rows.push(vec![usage.to_owned(), summary.to_owned()]);
    }

    list::whole(&[topic.name, "What it does"], rows, Some(screen))
}

fn short_list(topic: &Topic, screen: Screen) -> Vec<StyledLine> {
    let mut lines = vec![StyledLine::styled(format!("{}:", topic.name), Style::NOTE)];

    for command in topic.main_commands {
        let usage = &command.usage()[0];
        let name = if usage.len() <= NAME_WIDTH {
            usage
        } else {
            command.name
        };
        lines.extend(entry(name, command.summary, screen));
    }
    for (usage, summary) in topic.program_options {
        lines.extend(entry(usage, summary, screen));
    }

    let names = topic
        .other_commands
        .iter()
        .map(|command| command.name)
        .join(" ");
    lines.extend(
        StyledLine::plain(format!("  {names}")).wrapped(screen.width.max(NAME_WIDTH), "  "),
    );
    lines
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

/// Returns a name with its text beside it. The text of a long name starts on the next line.
fn entry(name: &str, text: &str, screen: Screen) -> Vec<StyledLine> {
    let indent = " ".repeat(NAME_WIDTH + 3);
    let mut lines = Vec::new();

    let mut start = StyledLine::styled(format!("  {name:NAME_WIDTH$} "), Style::BOLD);
    if name.len() > NAME_WIDTH {
        lines.push(start);
        start = StyledLine::plain(&indent);
    }

    let line = start.and(text, Style::PLAIN);
    lines.extend(line.wrapped(screen.width.max(2 * NAME_WIDTH), &indent));
    lines
}

pub(crate) fn explain(context: &Context, command: &Command) -> Result<Reply> {
    let screen = context.mode.screen.unwrap_or(PAGE);
    let mut lines = screen.wrapped(&command.usage().join("\n"), Style::BOLD);

    let (initial, rest) = command.summary.split_at(1);
    let prose = format!("{}{rest}. {}", initial.to_uppercase(), command.details);
    lines.extend(screen.wrapped(prose.trim_end(), Style::PLAIN));

    for option in command.options {
        if let Some(heading) = option.heading {
            lines.push(StyledLine::styled(format!("{heading}:"), Style::NOTE));
        }
        lines.extend(entry(&option.usage(), option.help, screen));
    }

    lines.extend(screen.wrapped(&format!("Example: {}", command.example), Style::PLAIN));
    Ok(Reply::drawing(lines))
}
