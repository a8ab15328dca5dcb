//! `:help`, read off the catalogue.

use itertools::Itertools;

use super::catalogue::{self, TOPICS};
use super::{Args, Command, Context, Parameter, ParameterKind, Reply};
use crate::base::Result;
use crate::render::{Line, Screen, Style, list};

/// Help for a pipe is still for people, so its prose is wrapped.
const PAGE: Screen = Screen {
    width: 100,
    height: usize::MAX,
    colour: false,
};
const LEGEND: &str = "A CELL is 2 3 or C2, and a RANGE is A1:C3. :help COMMAND explains one.";

pub(super) const HELP: Command = Command {
    name: ":help",
    forms: &[&[Parameter::new("COMMAND", ParameterKind::Command).optional()]],
    options: &[],
    summary: "list the commands, or explain one",
    details: "",
    example: ":help MERGE",
    run: help,
};

fn help(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let name = args.optional();
    args.end()?;
    let screen = context.mode.screen.unwrap_or(PAGE);

    let Some(name) = name else {
        return Ok(Reply::drawing(overview(screen)?));
    };
    let with_colon = format!(":{}", name.text);
    match catalogue::find(&name.text).or(catalogue::find(&with_colon)) {
        Some(command) => Ok(Reply::drawing(explanation(command, screen)?)),
        None => Err(name.blame(catalogue::unknown(&name.text))),
    }
}

/// Every command; or, where that would scroll away, the first topic in full and the rest by name.
fn overview(screen: Screen) -> Result<Vec<Line>> {
    let legend = screen.wrapped(LEGEND, Style::PLAIN);
    let mut lines = command_list(catalogue::all(), screen)?;

    if lines.len() + legend.len() > screen.height {
        lines = command_list(TOPICS[0].commands, screen)?;
        for topic in &TOPICS[1..] {
            let names = topic.commands.iter().map(|command| command.name).join(" ");
            lines.extend(screen.wrapped(&format!("{:17}{names}", topic.name), Style::PLAIN));
        }
    }

    lines.extend(legend);
    Ok(lines)
}

fn command_list<'a>(
    commands: impl IntoIterator<Item = &'a Command>,
    screen: Screen,
) -> Result<Vec<Line>> {
    let rows = commands
        .into_iter()
        .map(|command| vec![command.usage().join("\n"), command.summary.to_owned()]);

    list::whole(&["Command", "What it does"], rows, Some(screen))
}

fn explanation(command: &Command, screen: Screen) -> Result<Vec<Line>> {
    let mut lines = screen.wrapped(&command.usage().join("\n"), Style::BOLD);

    let (initial, rest) = command.summary.split_at(1);
    let prose = format!("{}{rest}. {}", initial.to_uppercase(), command.details);
    lines.extend(screen.wrapped(prose.trim_end(), Style::PLAIN));

    if !command.options.is_empty() {
        let options = command.options.iter();
        let rows = options.map(|option| vec![option.usage(), option.help.to_owned()]);
        lines.extend(list::whole(&["Option", "Meaning"], rows, Some(screen))?);
    }

    lines.extend(screen.wrapped(&format!("Example: {}", command.example), Style::PLAIN));
    Ok(lines)
}
