//! `:forest`, which draws the trees of the union-find structure.

use crate::base::Result;
use crate::base::phrase::counted;
use crate::command::{Args, Command, Context, Parameter, Reply};
use crate::render::{Forest, Style, StyledLine};

pub(crate) const FOREST: Command = Command {
    name: ":forest",
    forms: &[&[Parameter::RANGE.optional()]],
    options: &[],
    summary: "draw the groups as union-find trees",
    details: "A merge puts the smaller tree under the root of the larger tree. If both have the \
              same size, the second tree goes under the first. Paths are never compressed. With a \
              range, only the groups that have a cell in the range are drawn.",
    example: ":forest",
    run: forest,
};

fn forest(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let chosen = context.range_or_sheet(args)?;
    args.end()?;

    let naming = context.naming_in_results(args);
    let room = match context.mode.screen {
        Some(screen) => screen.less(2).height.max(1),
        None => usize::MAX,
    };

    let sheet = context.session.sheet(chosen.sheet);
    let members = sheet
        .merged_cells()
        .filter(|&cell| chosen.range.contains(cell));
    let Forest {
        mut lines,
        left_out,
    } = Forest::new(sheet, members, naming, room)?;

    if lines.is_empty() {
        context.notes.push("no cells are merged here".to_owned());
        return Ok(Reply::Nothing);
    }
    if left_out > 0 {
        let cells = counted(left_out, "more cell");
        let remark = format!("{cells} not shown; name a range, or use --plain");
        lines.push(StyledLine::styled(remark, Style::DIM));
    }
    Ok(Reply::drawing(lines))
}
