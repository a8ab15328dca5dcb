//! The program's arguments.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Parser, ValueHint};
use encoding_rs::Encoding;

use crate::base::Size;
use crate::command::is_table_file;
use crate::formats::encoding;
use crate::stress::{self, Problem, Stress};
use crate::terminal::ColourChoice;

const EXAMPLES: &str = "Examples:
  cellsh                          open the prompt; :help lists the commands
  cellsh edits.txt                replay a script
  cellsh report.xlsx -c :show     draw a workbook with its merges
  cellsh -c ':walls maze.txt'     count what each wall would open up
  cellsh --stress walls -- Main.java
                                  find a small input on which your program fails";

/// A shell for tables with merged cells.
#[derive(Parser)]
#[command(name = "cellsh", version, after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A table to open (.cells .xlsx .xlsm .xlsb .xls .ods .csv .tsv .html .htm), or a script;
    /// - is standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) files: Vec<PathBuf>,

    /// Run a command after the files; may be repeated
    #[arg(short = 'c', value_name = "LINE")]
    pub(super) lines: Vec<String>,

    /// Open the prompt after the scripts and -c lines
    #[arg(short = 'i')]
    pub(super) interactive: bool,

    /// The size of the first sheet [default: 50x50]
    #[arg(long, value_name = "RxC")]
    pub(super) size: Option<Size>,

    /// Report each bad line, run the rest, and exit with 1
    #[arg(long)]
    pub(super) keep_going: bool,

    /// Echo each script line and draw the table after each change
    #[arg(long)]
    pub(super) trace: bool,

    /// Print on a terminal what a pipe would get
    #[arg(long)]
    pub(super) plain: bool,

    /// Leave the mouse to the terminal in the full-screen view
    #[arg(long)]
    pub(super) no_mouse: bool,

    /// When to use colour; auto honours NO_COLOR and TERM=dumb
    #[arg(long, value_name = "WHEN", value_enum, default_value_t = ColourChoice::Auto)]
    pub(super) color: ColourChoice,

    /// The encoding of text files, such as cp949, instead of a guess
    #[arg(long, value_name = "NAME", value_parser = encoding::named)]
    pub(super) encoding: Option<&'static Encoding>,

    /// Print a completion script for a shell
    #[arg(long, value_name = "SHELL")]
    pub(super) completions: Option<clap_complete::Shell>,

    #[command(flatten)]
    pub(super) stress: StressArguments,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Testing your own solution")]
pub(super) struct StressArguments {
    /// Run the source file or the command after -- on many inputs, and shrink the first that it
    /// fails. The numbers 150366, 16946 and 1719 also name the problems
    #[arg(
        long = "stress",
        value_name = "PROBLEM",
        requires = "files",
        conflicts_with_all = ["lines", "size", "keep_going", "trace"]
    )]
    problem: Option<Problem>,

    /// How many inputs to try
    #[arg(long, value_name = "N", requires = "problem", default_value = "200")]
    runs: NonZeroU32,

    /// Try the same inputs as an earlier run
    #[arg(long, value_name = "N", requires = "problem")]
    seed: Option<u64>,

    /// The CPU time that each run may take [default: the judge's limit for a source file, or 10]
    #[arg(long, value_name = "SECONDS", requires = "problem", value_parser = seconds)]
    timeout: Option<Duration>,

    #[arg(long = stress::KEEPER_FLAG, hide = true)]
    pub(super) is_keeper: bool,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse().map(Duration::try_from_secs_f64) {
        Ok(Ok(duration)) if !duration.is_zero() => Ok(duration),
        _ => Err("this must be a number greater than 0"),
    }
}

impl Arguments {
    pub(super) fn tables(&self) -> impl Iterator<Item = &Path> {
        let files = self.files.iter().map(PathBuf::as_path);
        files.filter(|file| is_table_file(file))
    }

    /// Returns the stress test if `--stress` is given. The file arguments are then a program and
    /// its arguments.
    pub(super) fn take_stress(&mut self) -> Option<Stress> {
        Some(Stress {
            problem: self.stress.problem?,
            words: std::mem::take(&mut self.files),
            timeout: self.stress.timeout,
            is_interactive: self.interactive,
            runs: self.stress.runs.get() as usize,
            seed: self
                .stress
                .seed
                .unwrap_or_else(|| fastrand::u64(..1_000_000)),
        })
    }

    /// Returns whether commands are read from standard input after the files and the `-c` lines.
    pub(super) fn reads_commands(&self) -> bool {
        let has_script = !self.lines.is_empty() || self.tables().count() < self.files.len();
        self.interactive || !has_script
    }
}
