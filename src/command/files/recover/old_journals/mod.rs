//! Replays the journals of format versions 1 to 3, which hold command lines instead of effects.
//!
//! Such a line must still do what it did in its release. So this module runs its own function for
//! each command that has changed since, and that function passes the old behaviour to the command.

mod cleaning;
mod order;

use std::mem;
use std::path::Path;

use crate::base::{ErrorKind, Result};
use crate::command::Args;
use crate::command::editing::contest::{self, Storing};
use crate::command::editing::enter::{self, Typing};
use crate::command::editing::rearrange;
use crate::command::editing::reshape::{self, StaleValues};
use crate::command::parsing::signature::Run;
use crate::command::running::execute::{Meanings, execute_with};
use crate::command::{
    Command, Context, Mode, Presenter, Reply, editing::format, editing::insert, editing::replace,
};
use crate::session::Carried;
use crate::sheet::TextFormat;
use crate::store::Recording;

/// A journal of version 3 has this number in its `meanings` record.
const MEANINGS_OF_VERSION_3: u32 = 2;

/// Runs the recording's commands on its document. A command that fails is added to its faults.
pub(super) fn replay(mut recording: Recording, path: &Path) -> Result<Recording> {
    let function_for = if recording.meanings < MEANINGS_OF_VERSION_3 {
        as_in_version_2
    } else {
        as_in_version_3
    };
    let meanings = Meanings {
        function_for,
        after_edit: |_| Ok(()),
    };
    let mut context = Context::new(recording.document);

    for command in mem::take(&mut recording.commands) {
        context.session.switch_to(command.sheet_position);

        match execute_with(meanings, &command.line, &mut context, &mut Unseen) {
            Ok(_) => {}
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => {
                let fault = error.on_line(&path.to_string_lossy(), command.line_number);
                recording.faults.push(fault);
            }
        }
    }

    recording.document = context.session.into_document();
    Ok(recording)
}

/// Versions 1 and 2 copied no rules, comments or links, and filled no calculated columns.
fn as_in_version_2(command: &Command) -> Run {
    match command.name {
        ":copy" => |context, args| copy(context, args, Carried::OnlyCells),
        ":insert" => |context, args| insert::insert_lines(context, args).map(|_| Reply::Nothing),
        _ => as_in_version_3(command),
    }
}

fn as_in_version_3(command: &Command) -> Run {
    match command.name {
        "SET" => |context, args| contest::set(context, args, Storing::AsPlainText),
        "UPDATE" => |context, args| contest::update(context, args, Storing::AsPlainText),
        ":enter" => |context, args| enter::enter(context, args, Typing::AsInOldJournals),
        ":replace" => |context, args| replace::replace(context, args, &cleaning::REPLACING),
        ":sort" => order::sort,
        ":copy" => |context, args| copy(context, args, Carried::Everything),
        ":move" => |context, args| rearrange::move_block(context, args, Carried::OnlyCells),
        ":delete" => |context, args| insert::delete(context, args, order::ROW_RULES),
        ":apply" => cleaning::apply,
        ":merge-equal" => reshape::merge_equal_cells,
        ":format" => |context, args| format::format(context, args, TextFormat::KeepsNumber),
        ":fill" => |context, args| reshape::fill(context, args, StaleValues::AreCopied),
        _ => command.run,
    }
}

/// A copy to another sheet took only the cells, and no copy extended a table.
fn copy(context: &mut Context, args: &mut Args, on_own_sheet: Carried) -> Result<Reply> {
    let (source, target) = rearrange::block_and_place(context, args)?;
    let carried = if source.sheet == target.sheet {
        on_own_sheet
    } else {
        Carried::OnlyCells
    };

    rearrange::copy_cells(context, source, target, carried)?;
    Ok(Reply::Nothing)
}

/// Drops the replies.
struct Unseen;

impl Presenter for Unseen {
    fn mode(&self) -> Mode {
        Mode::default()
    }

    fn present(&mut self, _: Reply, _: &mut Context) -> Result<()> {
        Ok(())
    }
}
