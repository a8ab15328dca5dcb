//! The program's arguments, its choice of mode, and its one exit point.

use std::io::{self, IsTerminal, Write};
use std::panic;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, ValueHint};
use encoding_rs::Encoding;

use crate::base::{Size, interrupt, panics, progress};
use crate::command::{is_table_file, words};
use crate::formats::{Input, encoding};
use crate::script::{Flow, Output, Place, Runner, Script, Stop};
use crate::terminal::{self, ColourChoice, StandardStreams, progress_bar};

const EXAMPLES: &str = "Examples:
  cellsh                          open the prompt; :help lists the commands
  cellsh edits.txt                replay a script
  cellsh report.xlsx -c :show     draw a workbook with its merges
  cellsh -c ':walls maze.txt'     count what each wall would open up";

/// A shell for tables with merged cells.
#[derive(Parser)]
#[command(name = "cellsh", version, after_help = EXAMPLES)]
struct Arguments {
    /// A table to open (.cells .xlsx .xlsm .xlsb .xls .ods .csv .tsv .html .htm), or a script;
    /// - is standard input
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
    #[arg(long, value_name = "WHEN", value_enum, default_value_t = ColourChoice::Auto)]
    color: ColourChoice,

    /// The encoding of text files, such as cp949, instead of a guess
    #[arg(long, value_name = "NAME", value_parser = encoding::named)]
    encoding: Option<&'static Encoding>,

    /// Print a completion script for a shell
    #[arg(long, value_name = "SHELL")]
    completions: Option<clap_complete::Shell>,
}

impl Arguments {
    fn tables(&self) -> impl Iterator<Item = &Path> {
        let files = self.files.iter().map(PathBuf::as_path);
        files.filter(|file| is_table_file(file))
    }

    /// Whether commands come from standard input once the files and lines are done.
    fn reads_commands(&self) -> bool {
        let has_script = !self.lines.is_empty() || self.tables().count() < self.files.len();
        self.interactive || !has_script
    }
}

/// Runs the `cellsh` program with this process's arguments, and returns its exit status.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    if let Some(shell) = arguments.completions {
        return print_completions(shell);
    }
    if arguments.tables().count() > 1 {
        let message = "only one table can be opened at a time";
        Arguments::command()
            .error(ErrorKind::TooManyValues, message)
            .exit();
    }

    // Without the handler Ctrl-C still ends the program, only less tidily.
    let _ = interrupt::install();
    install_panic_hook();
    if !arguments.plain && io::stderr().is_terminal() {
        progress_bar::enable();
    }

    let mut runner = new_runner(&arguments);
    progress::begin();
    let flow = run(&arguments, &mut runner);
    progress_bar::hide();

    if runner.flush().and(flow) == Err(Stop::Interrupted) {
        ExitCode::from(interrupt::EXIT_STATUS)
    } else if runner.take_failure().is_some() {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    }
}

fn print_completions(shell: clap_complete::Shell) -> ExitCode {
    // Through a buffer, because the library panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "cellsh", &mut script);

    match io::stdout().write_all(&script) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => ExitCode::FAILURE,
        _ => ExitCode::SUCCESS,
    }
}

/// A panic that a reader turns into an error says nothing, and any other can be read.
fn install_panic_hook() {
    let report = panic::take_hook();

    panic::set_hook(Box::new(move |panic| {
        if !panics::are_caught() {
            terminal::restore();
            report(panic);
        }
    }));
}

fn new_runner(arguments: &Arguments) -> Runner {
    let console = StandardStreams::new(arguments.plain, arguments.color);
    let mut runner = Runner::new(arguments.size.unwrap_or(Size::DEFAULT), Output::to(console));

    runner.set_keep_going(arguments.keep_going);
    if arguments.trace {
        runner.printer.start_tracing();
    }

    let runs_stdin = arguments.files.iter().any(|file| file.as_os_str() == "-");
    runner.context.stdin_is_taken = runs_stdin || arguments.reads_commands();
    runner.context.encoding = arguments.encoding;
    runner
}

fn run(arguments: &Arguments, runner: &mut Runner) -> Flow {
    let flow = run_files_and_lines(arguments, runner);
    if !arguments.reads_commands() {
        return flow;
    }

    let has_keyboard = io::stdin().is_terminal();
    match flow {
        Ok(()) if has_keyboard => terminal::prompt(runner, arguments.tables().next()),
        Ok(()) => runner.run_file(Input::new("-".into(), arguments.encoding)),
        Err(Stop::Failed) if has_keyboard && arguments.interactive => {
            terminal::prompt(runner, None)
        }
        Err(stop) => Err(stop),
    }
}

fn run_files_and_lines(arguments: &Arguments, runner: &mut Runner) -> Flow {
    for file in &arguments.files {
        if is_table_file(file) {
            // As a line, so that it is a step for :undo and :history like any other :open.
            let line = format!(":open {}", words::quote(&file.to_string_lossy()));
            runner.run(Script::of_texts(&[line], Place::Caller))?;
        } else {
            runner.run_file(Input::new(file.clone(), arguments.encoding))?;
        }
    }

    runner.run(Script::of_texts(
        &arguments.lines,
        Place::File("-c".to_owned()),
    ))
}
