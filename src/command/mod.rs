//! The commands.
//!
//! One catalogue drives dispatch, help, completion and hints. Each command's entry for the
//! catalogue stands in the same file as its code. A command returns a [`Reply`] and never prints.

mod parsing;
mod running;

mod control;
mod editing;
mod files;
mod looking;
mod reports;
mod route;
mod walls;

pub(crate) use control::help::FUNCTIONS_TOPIC;
pub(crate) use editing::format::colour_names;
pub(crate) use files::open::{introduce, is_table_file};
pub(crate) use looking::annotations::describe_annotations;
use looking::annotations::note_unlisted_value;
pub(crate) use looking::formulas::formula_shown_in;
use parsing::address::{Address, Form};
use parsing::args::Args;
pub(crate) use parsing::args::expand_home;
use parsing::bounds::Bounds;
use parsing::condition::WHERE;
use parsing::signature::{Choices, Opt};
pub(crate) use parsing::signature::{Command, Parameter, ParameterKind};
pub(crate) use parsing::words;
use parsing::words::Word;
pub(crate) use running::catalogue::{all, find};
pub(crate) use running::context::{Context, FailingCase};
pub(crate) use running::execute::{Presenter, execute};
use running::instead_of_sheet::Subject;
pub(crate) use running::reply::{Feedback, Mode, Outcome, Reply, ViewTarget};
use running::tabular::{Rows, Tabular};
