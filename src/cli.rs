//! The program's arguments, its choice of mode, and its one exit point.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, ValueHint};
use encoding_rs::Encoding;

use crate::base::Size;
use crate::base::{interrupt, panics, progress};
use crate::command::{self, words};
use crate::formats::{Input, text};
use crate::script::{Colour, Flow, Output, Place, Runner, Stop};
use crate::terminal::{self, progress_bar};

const EXAMPLES: &str = "Examples:
  cellsh                          open the prompt; :help lists the commands
  cellsh edits.txt                replay a script
  cellsh report.xlsx -c :show     draw a workbook with its merges
  cellsh -c ':walls maze.txt'     count what each wall would open up";

/// A shell for tables with merged cells.
#[derive(Parser)]
#[command(name = "cellsh", version, after_help = EXAMPLES)]
struct Arguments {
    /// A table to open (.cells .xlsx .xlsm .xlsb .xls .ods .csv .tsv .html .htm), or a script; - is standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// Run a command after the files; may be repeated
    #[arg(short = 'c', value_name = "LINE")]
    lines: Vec<String>,
    /// Open the prompt after the scripts and -c lines
    #[arg(short = 'i')]
    interactive: bool,
    /// The size of the first sheet [default: 50x50]
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,
    /// Report each bad line, run the rest, and exit with 1
    #[arg(long)]
    keep_going: bool,
    /// Echo each script line and draw the table after each change
    #[arg(long)]
    trace: bool,
    /// Print on a terminal what a pipe would get
    #[arg(long)]
    plain: bool,
    /// When to use colour; auto honours NO_COLOR and TERM=dumb
    #[arg(long, value_name = "WHEN", value_enum, default_value_t = Colour::Auto)]
    color: Colour,
    /// The encoding of text files, such as cp949, instead of a guess
    #[arg(long, value_name = "NAME", value_parser = text::encoding_named)]
    encoding: Option<&'static Encoding>,
    /// Print a completion script for a shell
    #[arg(long, value_name = "SHELL")]
    completions: Option<clap_complete::Shell>,
}

/// Runs the `cellsh` program with this process's arguments, and returns its exit status.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    if let Some(shell) = arguments.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Arguments::command(), "cellsh", &mut script);
        let written = io::stdout().write_all(&script);
        return ExitCode::from(u8::from(
            written.is_err_and(|error| error.kind() != io::ErrorKind::BrokenPipe),
        ));
    }
    if arguments
        .files
        .iter()
        .filter(|file| command::is_table_file(file))
        .count()
        > 1
    {
        Arguments::command()
            .error(
                ErrorKind::TooManyValues,
                "only one table can be opened at a time",
            )
            .exit();
    }
    // Without the handler Ctrl-C still ends the program, only less tidily.
    let _ = interrupt::install();
    install_panic_hook();

    let mut runner = Runner::new(
        arguments.size.unwrap_or(Size::DEFAULT),
        Output::standard(arguments.plain, arguments.color),
    );
    let flow = run(&arguments, &mut runner);
    progress_bar::hide();
    let status = match runner.flush().and(flow) {
        Err(Stop::Interrupted) => interrupt::EXIT_STATUS,
        _ => u8::from(runner.failure.is_some()),
    };
    // Freeing a large workbook cell by cell would only delay the exit.
    std::mem::forget(runner);
    ExitCode::from(status)
}

/// A panic that a reader turns into an error says nothing, and any other is readable.
fn install_panic_hook() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panics::are_caught() {
            terminal::restore_terminal();
            report(panic);
        }
    }));
}

fn run(arguments: &Arguments, runner: &mut Runner) -> Flow {
    let has_script = !arguments.lines.is_empty()
        || arguments
            .files
            .iter()
            .any(|file| !command::is_table_file(file));
    let reads_commands = arguments.interactive || !has_script;
    let has_keyboard = io::stdin().is_terminal();
    let shows_progress = !arguments.plain && io::stderr().is_terminal();

    (runner.keeps_going, runner.traces) = (arguments.keep_going, arguments.trace);
    runner.viewer = (has_keyboard && runner.screen.is_some()).then_some(terminal::view);
    runner.context.encoding = arguments.encoding;
    runner.context.stdin_is_taken =
        reads_commands || arguments.files.iter().any(|file| file.as_os_str() == "-");
    if shows_progress {
        progress_bar::enable();
        progress::begin();
    }
    let flow = run_files_and_lines(arguments, runner);
    if reads_commands
        && has_keyboard
        && (flow.is_ok() || (flow == Err(Stop::Failed) && arguments.interactive))
    {
        let opened = arguments
            .files
            .iter()
            .find(|file| command::is_table_file(file))
            .filter(|_| flow.is_ok());
        return terminal::prompt(runner, opened.map(PathBuf::as_path), shows_progress);
    }
    flow?;
    if reads_commands {
        runner.run_script(&Input::new("-".into(), arguments.encoding))
    } else {
        Ok(())
    }
}

fn run_files_and_lines(arguments: &Arguments, runner: &mut Runner) -> Flow {
    for file in &arguments.files {
        if command::is_table_file(file) {
            // As a line, so that it is a step for :undo and :history like any other :open.
            runner.run_line(
                &format!(":open {}", words::quote(&file.to_string_lossy())),
                Place::Arguments,
            )?;
        } else {
            runner.run_script(&Input::new(file.clone(), arguments.encoding))?;
        }
    }
    let lines = arguments
        .lines
        .iter()
        .flat_map(|lines| text::numbered_lines(lines));
    (1..).zip(lines).try_for_each(|(line, (_, command))| {
        runner.run_line(command, Place::Script { file: "-c", line })
    })
}
