//! `:help`, read off the command table.

use super::{Args, Command, Context, Reply, TOPICS, all, contest, find, unknown};
use crate::base::Result;
use crate::render::{Line, Screen, Style};

/// Help for a pipe is still for people, so its prose is wrapped.
const PAGE: Screen = Screen {
    width: 100,
    height: usize::MAX,
    colour: false,
};

pub(super) const COMMANDS: &[Command] = &[Command {
    name: ":help",
    forms: &["[COMMAND]"],
    options: &[],
    summary: "list the commands, or explain one",
    details: "",
    example: ":help MERGE",
    run: help,
}];

impl Command {
    pub(super) fn usage(&self) -> Vec<String> {
        self.forms
            .iter()
            .map(|form| format!("{} {form}", self.name).trim_end().to_owned())
            .collect()
    }
}

fn help(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let (name, screen) = (args.optional(), context.screen.unwrap_or(PAGE));
    args.end()?;
    let Some(name) = name else {
        return Ok(Reply::drawing(overview(screen)));
    };
    let command = find(name.text)
        .or_else(|| find(&format!(":{}", name.text)))
        .ok_or_else(|| unknown(name.text).at(name.span()))?;
    let (first, rest) = command.summary.split_at(1);
    let mut lines = screen.wrapped(&command.usage().join("\n"), Style::BOLD);
    lines.extend(screen.wrapped(
        format!("{}{rest}. {}", first.to_uppercase(), command.details).trim_end(),
        Style::PLAIN,
    ));
    if !command.options.is_empty() {
        let rows = command.options.iter().map(|option| {
            [
                format!("{} {}", option.name, option.takes)
                    .trim_end()
                    .into(),
                option.help.into(),
            ]
        });
        lines.extend(super::whole(["Option", "Meaning"], rows, Some(screen)));
    }
    lines.extend(screen.wrapped(&format!("Example: {}", command.example), Style::PLAIN));
    Ok(Reply::drawing(lines))
}

/// Every command; or, where that would scroll the first ones away, those in full and the rest by name.
fn overview(screen: Screen) -> Vec<Line> {
    let header = ["Command", "What it does"];
    let row = |command: &Command| [command.usage().join("\n"), command.summary.into()];
    let key = screen.wrapped(
        "A CELL is 2 3 or C2, and a RANGE is A1:C3. :help COMMAND explains one.",
        Style::PLAIN,
    );
    let mut lines = super::whole(header, all().map(row), Some(screen));
    if lines.len() + key.len() > screen.height {
        lines = super::whole(header, contest::COMMANDS.iter().map(row), Some(screen));
        for (topic, families) in &TOPICS[1..] {
            let names: Vec<&str> = families
                .iter()
                .copied()
                .flatten()
                .map(|command| command.name)
                .collect();
            lines.extend(screen.wrapped(&format!("{topic:17}{}", names.join(" ")), Style::PLAIN));
        }
    }
    [lines, key].concat()
}
