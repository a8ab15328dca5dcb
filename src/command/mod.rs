//! The commands.
//!
//! One catalogue drives dispatch, help, completion and hints. Each command's entry for the
//! catalogue stands in the same file as its code. A command returns a [`Reply`] and never prints.

mod address;
mod annotations;
mod args;
mod bounds;
mod catalogue;
mod cautions;
mod condition;
mod context;
mod execute;
mod instead_of_sheet;
mod options;
mod pictures;
mod reply;
mod signature;
mod surprises;
mod tabular;
mod unknown;
pub(crate) mod words;

mod apply;
mod contest;
mod diff;
mod enter;
mod export;
mod forest;
mod format;
mod formulas;
mod help;
mod insert;
mod journaling;
mod keep;
mod look;
mod open;
mod rearrange;
mod recover;
mod replace;
mod reshape;
mod route;
mod save;
mod sheets;
mod shell;
mod sort;
mod status;
mod walls;
mod why;

use address::{Address, Form};
pub(crate) use annotations::describe_annotations;
use annotations::note_unlisted_value;
use args::Args;
pub(crate) use args::expand_home;
use bounds::Bounds;
pub(crate) use catalogue::{all, find};
use condition::WHERE;
pub(crate) use context::{Context, FailingCase};
pub(crate) use execute::{Presenter, execute};
pub(crate) use format::colour_names;
pub(crate) use formulas::formula_shown_in;
pub(crate) use help::FUNCTIONS_TOPIC;
use instead_of_sheet::Subject;
pub(crate) use open::{introduce, is_table_file};
pub(crate) use reply::{Feedback, Mode, Outcome, Reply, ViewTarget};
use signature::{Choices, Opt};
pub(crate) use signature::{Command, Parameter, ParameterKind};
use tabular::{Rows, Tabular};
use words::Word;
