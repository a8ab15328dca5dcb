//! `:walls`: what each wall of a grid would open up.

use std::io::Write;
use std::sync::Arc;

use super::{Args, Choices, Command, Context, Opt, Parameter, Reply, Rows, Tabular, Word};
use crate::base::{Cell, Error, Result, Size, progress};
use crate::formats::grid::{self, Format, Options};
use crate::render::{Line, Screen, WallMap};
use crate::session::Change;
use crate::sheet::Sheet;
use crate::walls::{Grid, Tile, Walls};

const FORMATS: Choices<Format> = Choices(&[
    ("digits", Format::Digits),
    ("symbols", Format::Symbols),
    ("movingai", Format::MovingAi),
    ("pbm", Format::Pbm),
]);

const AT: Opt = Opt {
    name: "--at",
    values: &[Parameter::ROW, Parameter::COLUMN],
    help: "print a wall's full count, or the size of an open cell's region",
};
const BEST: Opt = Opt {
    name: "--best",
    values: &[Parameter::NUMBER],
    help: "print the N best walls as row, column and count",
};
const INTO: Opt = Opt {
    name: "--into",
    values: &[Parameter::NAME],
    help: "add the result as a sheet, with each region as a group",
};
const QUIET: Opt = Opt::flag("--quiet", "only load the grid");
const WALL: Opt = Opt {
    name: "--wall",
    values: &[Parameter::other("CHARS")],
    help: "the characters that are walls",
};
const FORMAT: Opt = Opt {
    name: "--format",
    values: &[Parameter::choice(&FORMATS)],
    help: "the format, instead of recognising it",
};

pub(super) const WALLS: Command = Command {
    name: ":walls",
    forms: &[&[Parameter::FILE.optional()]],
    options: &[AT, BEST, INTO, QUIET, WALL, FORMAT, Opt::ENCODING],
    summary: "what each wall of a grid would open up",
    details: "Loads a grid and counts, for each wall, the cells that one could reach from it if it \
              alone were open. Plain output is the count modulo 10; a terminal gets a map. With no \
              FILE it uses the loaded grid.",
    example: ":walls maze.txt --best 3",
    run: walls,
};

fn walls(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.optional();
    args.end()?;
    args.at_most_one(&[AT, BEST, INTO, QUIET])?;

    let into = args.option(&INTO);
    if let Some(name) = into {
        context.check_new_sheet_name(name)?;
    }
    match file {
        Some(file) => load(context, file, args)?,
        None => args.none_of(&[WALL, FORMAT, Opt::ENCODING], "when a FILE is loaded")?,
    }

    let grid = context.grid()?;
    if args.has(&QUIET) {
        Ok(context.feedback(|| format!("The grid is {}x{}", grid.rows(), grid.columns())))
    } else if let [row, column] = args.values(&AT) {
        count_at(&grid, row, column)
    } else if let Some(most) = args.option(&BEST) {
        best_walls(&grid, most.number()? as usize)
    } else {
        context.table_or_sheet(WallCounts { grid }, into)
    }
}

fn load(context: &mut Context, file: &Word, args: &Args) -> Result<()> {
    let options = Options {
        format: args.option_choice(&FORMAT, &FORMATS)?,
        walls: args.option_text(&WALL),
    };
    let input = context.input(file, args)?;

    let grid =
        grid::read(&input, &options, &mut context.notes).map_err(|error| file.blame(error))?;
    context
        .session
        .apply(Change::ReplaceGrid(Some(Arc::new(grid))));
    Ok(())
}

fn count_at(grid: &Grid, row_word: &Word, column_word: &Word) -> Result<Reply> {
    let row = row_word.number()? as usize;
    let column = column_word.number()? as usize;
    if !(1..=grid.rows()).contains(&row) || !(1..=grid.columns()).contains(&column) {
        let size = format!("{}x{}", grid.rows(), grid.columns());
        let message = format!(
            "{} {} is outside the {size} grid",
            row_word.text, column_word.text
        );
        return Err(Error::new(message).at(row_word.span().start..column_word.span().end));
    }

    let answer = match Walls::new(grid)?.tile(row - 1, column - 1) {
        Tile::Wall { count } => count,
        Tile::Open { size, .. } => size,
    };
    Ok(Reply::text(format!("{answer}\n")))
}

fn best_walls(grid: &Grid, most: usize) -> Result<Reply> {
    let best = Walls::new(grid)?.best(most)?;
    let rows = best.into_iter().map(|wall| {
        [
            (wall.row + 1).to_string(),
            (wall.column + 1).to_string(),
            wall.count.to_string(),
        ]
    });

    Ok(Reply::table(
        Rows::new(["Row", "Column", "Count"], rows).separated_by(" "),
    ))
}

/// Every wall's count.
struct WallCounts {
    grid: Arc<Grid>,
}

impl Tabular for WallCounts {
    fn print(self: Box<Self>, out: &mut dyn Write) -> Result<()> {
        grid::write_digits(&Walls::new(&self.grid)?, out)
    }

    fn draw(self: Box<Self>, screen: Screen) -> Result<Vec<Line>> {
        WallMap::new(&Walls::new(&self.grid)?)?.overview(screen)
    }

    /// Each wall holds its count, and each region is a group that holds its size in brackets.
    fn into_sheet(self: Box<Self>) -> Result<Sheet> {
        let size = Size::new(self.grid.rows(), self.grid.columns())?;
        let walls = Walls::new(&self.grid)?;
        let mut sheet = Sheet::new(size);
        let mut builder = sheet.builder();

        // Regions are numbered in the order in which they are met here.
        let mut first_cells: Vec<Cell> = Vec::new();
        for cell in size.range().cells() {
            progress::report(cell.row as usize, self.grid.rows())?;

            match walls.tile(cell.row as usize - 1, cell.column as usize - 1) {
                Tile::Wall { count } => builder.set(cell, &count.to_string()),
                Tile::Open { region, size } if region as usize == first_cells.len() => {
                    first_cells.push(cell);
                    builder.set(cell, &format!("({size})"));
                }
                Tile::Open { region, .. } => {
                    builder.merge(first_cells[region as usize], cell);
                }
            }
        }
        Ok(sheet)
    }
}
