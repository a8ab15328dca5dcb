//! `:forest`, which draws the trees of the union-find structure.

use itertools::Itertools;

use super::{Args, Command, Context, Parameter, Reply};
use crate::base::phrase::{counted, excerpt, grouped};
use crate::base::{Cell, Result, interrupt, text};
use crate::render::{Style, StyledLine};
use crate::sheet::Sheet;

pub(super) const FOREST: Command = Command {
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
    let range = args
        .optional_range(context.bounds())?
        .unwrap_or(context.size().range());
    args.end()?;

    let sheet = context.session.sheet();
    let members = sheet.merged_cells().filter(|&cell| range.contains(cell));
    let firsts: Vec<Cell> = members.map(|cell| sheet.first(cell)).unique().collect();
    if firsts.is_empty() {
        context.notes.push("no cells are merged here".to_owned());
        return Ok(Reply::Nothing);
    }

    let room = match context.mode.screen {
        Some(screen) => screen.less(2).height,
        None => usize::MAX,
    };
    let mut lines = Vec::new();
    for &first in &firsts {
        interrupt::check()?;
        if lines.len() < room {
            draw_tree(sheet, first, &mut lines);
        }
    }

    let total: usize = firsts.iter().map(|&first| sheet.group_size(first)).sum();
    if total > room {
        lines.truncate(room);
        let left_out = counted(total - room, "more cell");
        lines.push(StyledLine::styled(
            format!("{left_out} not shown; name a range, or use --plain"),
            Style::DIM,
        ));
    }
    Ok(Reply::drawing(lines))
}

/// Maps each member of a group to its children, which are in reading order.
type Children = std::collections::HashMap<Cell, Vec<Cell>>;

fn draw_tree(sheet: &Sheet, member: Cell, lines: &mut Vec<StyledLine>) {
    let (roots, others): (Vec<Cell>, Vec<Cell>) = sheet
        .group(member)
        .cells
        .into_iter()
        .partition(|&cell| sheet.parent(cell) == cell);
    let children = others
        .into_iter()
        .into_group_map_by(|&cell| sheet.parent(cell));

    let value = match sheet.text(member) {
        Some(value) => excerpt(&value),
        None => "no value".to_owned(),
    };
    let about = format!(
        "  root, size {}, {}",
        grouped(sheet.group_size(member)),
        text::one_line(&value)
    );

    lines.push(StyledLine::styled(roots[0].to_string(), Style::BOLD).and(about, Style::PLAIN));
    draw_children(sheet, roots[0], &children, "", lines);
}

/// Groups are joined by size, so the depth of this recursion is at most the logarithm of the
/// group's size.
fn draw_children(
    sheet: &Sheet,
    parent: Cell,
    children: &Children,
    indent: &str,
    lines: &mut Vec<StyledLine>,
) {
    let Some(own) = children.get(&parent) else {
        return;
    };

    for (index, &child) in own.iter().enumerate() {
        let is_last = index + 1 == own.len();
        let (branch, trunk) = if is_last {
            ("└─ ", "   ")
        } else {
            ("├─ ", "│  ")
        };

        let mut line = StyledLine::plain(format!("{indent}{branch}{child}"));
        if children.contains_key(&child) {
            line.push(
                &format!("  size {}", grouped(sheet.subtree_size(child))),
                Style::PLAIN,
            );
        }
        lines.push(line);
        draw_children(sheet, child, children, &format!("{indent}{trunk}"), lines);
    }
}
