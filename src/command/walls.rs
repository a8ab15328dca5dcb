//! `:walls`: what each wall of a grid would open up.

use std::fmt::Write;
use std::sync::Arc;

use super::words::Word;
use super::{Args, Command, Context, ENCODING, Opt, Reply};
use crate::base::{Error, Result};
use crate::formats::grid::{self, Format, Options};
use crate::render::WallMap;
use crate::session::Change;
use crate::sheet::Cell;
use crate::walls::{Grid, Tile, Wall, Walls};

const AT: Opt = Opt::new(
    "--at",
    "r c",
    "print a wall's full count, or the size of an open cell's region",
);
const BEST: Opt = Opt::new(
    "--best",
    "N",
    "print the N best walls as row, column and count",
);
const INTO: Opt = Opt::new(
    "--into",
    "NAME",
    "add the result as a sheet, with each region as a group",
);
const QUIET: Opt = Opt::new("--quiet", "", "only load the grid");
const WALL: Opt = Opt::new("--wall", "CHARS", "the characters that are walls");
const FORMAT: Opt = Opt::new(
    "--format",
    Format::NAMES,
    "the format, instead of recognising it",
);

pub(super) const COMMANDS: &[Command] = &[Command {
    name: ":walls",
    forms: &["[FILE]"],
    options: &[AT, BEST, INTO, QUIET, WALL, FORMAT, ENCODING],
    summary: "what each wall of a grid would open up",
    details: "Loads a grid and counts, for each wall, the cells that one could reach from it if it alone \
              were open. Plain output is the count modulo 10; a terminal gets a map. With no FILE it uses \
              the loaded grid.",
    example: ":walls maze.txt --best 3",
    run: walls,
}];

fn walls(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.optional();
    args.end()?;
    args.at_most_one(&[AT, BEST, INTO, QUIET])?;
    let into = args
        .option(&INTO)
        .map(|name| context.new_sheet_name(name))
        .transpose()?;
    match file {
        Some(file) => load(context, file, args)?,
        None => args.none_of(&[WALL, FORMAT, ENCODING], "when a FILE is loaded")?,
    }
    let grid = context.grid()?;
    if let Some(name) = into {
        context.session.add_sheet(name, grid::as_sheet(&grid)?);
        context.edited(Cell::A1, || format!("Added the sheet {name}"))
    } else if args.has(&QUIET) {
        context.said(|| format!("The grid is {}x{}", grid.rows(), grid.columns()))
    } else if let &[row, column] = args.values(&AT) {
        count_at(&grid, row, column)
    } else if let Some(most) = args.option(&BEST) {
        let mut lines = String::new();
        for Wall { count, row, column } in Walls::new(&grid)?.best(most.number()? as usize)? {
            let _ = writeln!(lines, "{} {} {}", row + 1, column + 1, count);
        }
        Ok(Reply::text(lines))
    } else if let Some(screen) = context.screen {
        Ok(Reply::drawing(
            WallMap::new(&Walls::new(&grid)?)?.overview(screen)?,
        ))
    } else {
        Ok(Reply::plain(move |_, out, _| {
            grid::write_digits(&Walls::new(&grid)?, out)
        }))
    }
}

fn load(context: &mut Context, file: Word, args: &Args) -> Result<()> {
    let options = Options {
        format: args.chosen(&FORMAT, &Format::ALL)?,
        walls: args.option(&WALL).map(|walls| walls.text),
    };
    let grid = grid::read(&context.input(file, args)?, &options, &mut context.notes)
        .map_err(|error| error.at(file.span()))?;
    context
        .session
        .apply(Change::ReplaceGrid(Some(Arc::new(grid))));
    Ok(())
}

fn count_at(grid: &Grid, row: Word, column: Word) -> Result<Reply> {
    let (r, c) = (row.number()? as usize, column.number()? as usize);
    if !(1..=grid.rows()).contains(&r) || !(1..=grid.columns()).contains(&c) {
        let message = format!(
            "{} {} is outside the {}x{} grid",
            row.text,
            column.text,
            grid.rows(),
            grid.columns()
        );
        return Err(Error::new(message).at(row.span().start..column.span().end));
    }
    let (Tile::Wall { count } | Tile::Open { size: count, .. }) =
        Walls::new(grid)?.tile(r - 1, c - 1);
    Ok(Reply::text(format!("{count}\n")))
}
