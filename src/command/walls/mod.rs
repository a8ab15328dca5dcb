//! `:walls`, which counts the cells that breaking each wall of a grid would connect.

mod changes;
mod edit;
mod way;
mod why;

use std::io::Write;
use std::sync::Arc;

pub(super) use changes::draw_changes;
pub(super) use edit::{BREAK, BUILD};
pub(super) use why::explain;

use super::editing::sheets::find_sheet;
use super::files::pictures::refuse_other_pictures;
use super::{Args, Bounds, Choices, Command, Context, Opt, Parameter, Reply, Rows, Tabular, Word};
use crate::base::{Cell, Result, Size, progress};
use crate::book::Loaded;
use crate::check::check_counts;
use crate::formats::extension;
use crate::formats::grid::{self, Format, Options};
use crate::render::{Screen, StyledLine, WallMap};
use crate::sheet::Sheet;
use crate::walls::{Grid, Measure, Tile, Walls};

const FORMATS: Choices<Format> = Choices(&[
    ("digits", Format::Digits),
    ("symbols", Format::Symbols),
    ("movingai", Format::MovingAi),
    ("pbm", Format::Pbm),
]);
const MEASURES: Choices<Measure> = Choices(&[("count", Measure::Count), ("gain", Measure::Gain)]);

const AT: Opt = Opt::new(
    "--at",
    &[Parameter::CELL],
    "print a wall's full count, or the size of an open cell's region",
);
const BEST: Opt = Opt::new(
    "--best",
    &[Parameter::NUMBER],
    "print the N best walls as row, column and count",
);
const BY: Opt = Opt::new(
    "--by",
    &[Parameter::choice(&MEASURES)],
    "with gain, rank --best by the cells that a wall adds to its largest region",
);
const REGIONS: Opt = Opt::flag("--regions", "show the regions and their sizes");
const PATH: Opt = Opt::new(
    "--path",
    &[Parameter::CELL, Parameter::CELL],
    "find the path that breaks the fewest walls; a maze's letter, such as S, can stand for its \
     cell",
);
const WHY: Opt = Opt::new(
    "--why",
    &[Parameter::CELL],
    "explain a wall's count as the sum of its regions",
);
const CHECK: Opt = Opt::new("--check", &[Parameter::FILE], "check your program's answer");
const INTO: Opt = Opt::new(
    "--into",
    &[Parameter::NAME],
    "add the result as a sheet, with each region as a group",
);
const WRITE: Opt = Opt::new(
    "--write",
    &[Parameter::FILE],
    "draw the map as .svg, or write the grid as .map, .pbm or text",
);
const SHEET: Opt = Opt::new(
    "--sheet",
    &[Parameter::SHEET],
    "load a sheet instead of a FILE; 1, # and * are walls",
);
const QUIET: Opt = Opt::flag("--quiet", "only load the grid");
const WALL: Opt = Opt::new(
    "--wall",
    &[Parameter::other("CHARS")],
    "the characters that are walls",
);
const FORMAT: Opt = Opt::new(
    "--format",
    &[Parameter::choice(&FORMATS)],
    "the file's format, if cellsh does not recognise it",
);

pub(super) const WALLS: Command = Command {
    name: ":walls",
    forms: &[&[Parameter::FILE.optional()]],
    options: &[
        AT.under("Questions"),
        BEST,
        BY,
        REGIONS,
        PATH,
        WHY,
        CHECK,
        Opt::PLAIN,
        INTO.under("Writing"),
        WRITE,
        Opt::FORCE,
        QUIET.under("Reading"),
        SHEET,
        WALL,
        FORMAT,
        Opt::ENCODING,
    ],
    summary: "count what each wall would open up",
    details: ":walls loads a grid, and counts for each wall the cells that breaking only that \
              wall would connect. Plain output gives each count modulo 10, and a terminal shows a \
              map. Without FILE, :walls uses the loaded grid, which :break and :build edit. At \
              the prompt, - as FILE reads what you paste next.",
    example: ":walls maze.txt --best 3",
    run: walls,
};

fn walls(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.optional();
    args.end()?;
    args.at_most_one(&[AT, BEST, REGIONS, PATH, WHY, CHECK, INTO, WRITE, QUIET])?;
    if !args.has(&BEST) {
        args.none_of(&[BY], "to --best")?;
    }

    let into = args.option(&INTO);
    if let Some(name) = into {
        context.check_new_sheet_name(name)?;
    }
    load(context, file, args)?;

    let grid = context.grid()?;
    if args.has(&QUIET) {
        Ok(context.feedback(|| format!("The grid is {}", grid.size())))
    } else if let Some(mut at) = args.values(&AT) {
        count_at(at.cell(Bounds::Grid(&grid))?, grid)
    } else if let Some(most) = args.option(&BEST) {
        let measure = args.option_choice(&BY, &MEASURES)?;
        best_walls(
            grid,
            most.number()? as usize,
            measure.unwrap_or(Measure::Count),
        )
    } else if args.has(&REGIONS) {
        regions(grid, context.mode.screen)
    } else if let Some(ends) = args.values(&PATH) {
        way::find(context, grid, ends)
    } else if let Some(mut wall) = args.values(&WHY) {
        why::explain(context, wall.cell(Bounds::Grid(&grid))?, grid)
    } else if let Some(file) = args.option(&CHECK) {
        check(context, grid, file, args)
    } else if let Some(file) = args.option(&WRITE) {
        write(context, grid, file, args)
    } else {
        context.table_or_sheet(WallCounts { grid }, into)
    }
}

/// Draws the map, or the part of it around the range that the arguments name.
pub(super) fn show(context: &Context, args: &mut Args, screen: Screen) -> Result<Reply> {
    let grid = context.grid()?;
    let range = args.optional_range(Bounds::Grid(&grid))?;
    args.end()?;

    let map = WallMap::new(Walls::new(grid)?)?;
    Ok(Reply::drawing(match range {
        Some(range) => map.around(range, screen)?,
        None => map.overview(screen)?,
    }))
}

/// Loads a grid if the command names a file or asks for the sheet.
fn load(context: &mut Context, file: Option<&Word>, args: &Args) -> Result<()> {
    let loaded = match (file, args.option(&SHEET)) {
        (Some(file), _) => {
            args.none_of(&[SHEET], "without a FILE")?;
            read_file(context, file, args)?
        }
        (None, Some(name)) => {
            args.none_of(&[FORMAT, Opt::ENCODING], "when a FILE is loaded")?;
            read_sheet(context, name, args)?
        }
        (None, None) => {
            return args.none_of(&[WALL, FORMAT, Opt::ENCODING], "when a FILE is loaded");
        }
    };

    if context.session.document().has_unsaved_grid() {
        context.set_work_aside();
    }
    context.session.load_grid(loaded);
    Ok(())
}

fn read_file(context: &mut Context, file: &Word, args: &Args) -> Result<Loaded<Grid>> {
    let options = Options {
        format: args.option_choice(&FORMAT, &FORMATS)?,
        walls: args.option_text(&WALL),
    };
    let input = context.input(file, args)?;

    let grid =
        grid::read(&input, &options, &mut context.notes).map_err(|error| file.blame(error))?;
    Ok(Loaded::new(&input.name, grid))
}

fn read_sheet(context: &Context, name: &Word, args: &Args) -> Result<Loaded<Grid>> {
    let book = context.session.book();
    let tab = &book.tabs()[find_sheet(book, name)?];

    let grid =
        grid::of_sheet(&tab.sheet, args.option_text(&WALL)).map_err(|error| name.blame(error))?;
    Ok(Loaded::new(&tab.name, grid))
}

fn write(context: &mut Context, grid: Arc<Grid>, file: &Word, args: &Args) -> Result<Reply> {
    if file.text == "-" {
        return Ok(Reply::plain(move |_, out, notes| {
            grid::write(&grid, "", out, notes)
        }));
    }

    refuse_other_pictures(file, &["svg", "pbm"])?;
    let extension = extension(&file.path());

    // cellsh cannot load an SVG picture again, so writing one does not count as saving the grid.
    if extension == "svg" {
        let map = WallMap::new(Walls::new(grid.clone())?)?;
        let picture = map.to_svg().map_err(|error| file.blame(error))?;
        context.write_file(file, args, |_, out, _| {
            Ok(out.write_all(picture.as_bytes())?)
        })?;
    } else {
        context.write_file(file, args, |_, out, notes| {
            grid::write(&grid, &extension, out, notes)
        })?;
        context.session.mark_grid_saved();
    }
    Ok(context.feedback(|| format!("Wrote the {} grid to {}", grid.size(), file.text)))
}

fn check(context: &mut Context, grid: Arc<Grid>, file: &Word, args: &Args) -> Result<Reply> {
    let answers = context.read_text(file, args)?;

    check_counts(&Walls::new(grid)?, &answers.name, &answers.text)
        .map_err(|error| file.blame(error))?;
    Ok(Reply::ok())
}

fn count_at(cell: Cell, grid: Arc<Grid>) -> Result<Reply> {
    let answer = match Walls::new(grid)?.tile(cell) {
        Tile::Wall { count } => count,
        Tile::Open { size, .. } => size,
    };
    Ok(Reply::text(format!("{answer}\n")))
}

fn best_walls(grid: Arc<Grid>, most: usize, measure: Measure) -> Result<Reply> {
    let heading = match measure {
        Measure::Count => "Count",
        Measure::Gain => "Gain",
    };

    let best = Walls::new(grid)?.best(most, measure)?;
    let rows = best
        .into_iter()
        .map(|wall| [wall.cell.row, wall.cell.column, wall.score].map(|number| number.to_string()));
    Ok(Reply::table(
        Rows::new(["Row", "Column", heading], rows).separated_by(" "),
    ))
}

/// A terminal gets a map with letters if the grid fits. Otherwise the regions are listed.
fn regions(grid: Arc<Grid>, screen: Option<Screen>) -> Result<Reply> {
    if let Some(screen) = screen
        && let Some(lines) = WallMap::new(Walls::new(grid.clone())?)?.with_region_letters(screen)?
    {
        return Ok(Reply::drawing(lines));
    }

    let regions = Walls::new(grid)?.largest_regions(usize::MAX)?;

    let rows = regions.into_iter().map(|region| {
        [region.score, region.cell.row, region.cell.column].map(|number| number.to_string())
    });
    Ok(Reply::table(
        Rows::new(["Size", "Row", "Column"], rows).separated_by(" "),
    ))
}

/// A table with the count of every wall.
struct WallCounts {
    grid: Arc<Grid>,
}

impl Tabular for WallCounts {
    fn print(self: Box<Self>, out: &mut dyn Write) -> Result<()> {
        grid::write_digits(&Walls::new(self.grid)?, out)
    }

    fn draw(self: Box<Self>, screen: Screen) -> Result<Vec<StyledLine>> {
        WallMap::new(Walls::new(self.grid)?)?.overview(screen)
    }

    /// In the sheet, each wall holds its count. Each region becomes a merged group that holds its
    /// size in brackets.
    fn into_sheet(self: Box<Self>) -> Result<Sheet> {
        let size = Size::new(self.grid.rows(), self.grid.columns())?;
        let walls = Walls::new(self.grid)?;
        let mut sheet = Sheet::new(size);
        let mut builder = sheet.builder();

        // The regions are numbered in reading order, which is the order of this loop.
        let mut first_cells: Vec<Cell> = Vec::new();
        for cell in size.range().cells() {
            progress::report(cell.row as usize, size.rows() as usize)?;

            match walls.tile(cell) {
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
