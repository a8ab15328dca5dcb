//! Draws the map as an SVG picture, in the colours that it has on a terminal.

use super::palette::{self, Paint, RegionColours};
use super::{LEGEND_HEADING, LEGEND_OF_BEST, WallMap};
use crate::base::phrase::grouped;
use crate::base::{Cell, Result, bail, interrupt};
use crate::render::svg::{Anchor, Canvas, Font, INK, Point, Rectangle, palette_colour};
use crate::walls::Tile;

const LONGEST_SIDE: usize = 300;
const FONT: Font = Font::plain(13.0, INK);
const RULER_FONT: Font = Font::plain(10.0, "#666666");
const SMALLEST_CELL: f64 = 26.0;
/// The room for the row numbers on the left and the column numbers on top.
const MARGIN: f64 = 30.0;
const LINE_HEIGHT: f64 = 26.0;

impl WallMap {
    pub(crate) fn to_svg(&self) -> Result<String> {
        let whole = self.walls.grid().range();
        if whole.height().max(whole.width()) > LONGEST_SIDE {
            bail!(
                "the {} grid is past the limit of {LONGEST_SIDE} rows and columns for a picture",
                self.walls.grid().size()
            );
        }

        let widest_count = self.heat().best_count.to_string();
        let side = SMALLEST_CELL.max(FONT.width_of(&widest_count) + 8.0);
        let mut canvas = Canvas::default();

        self.draw_cells(side, &mut canvas)?;
        self.draw_rulers(side, &mut canvas);

        let below = MARGIN + side * whole.height() as f64 + LINE_HEIGHT;
        self.draw_legend(below, side, &mut canvas)?;
        Ok(canvas.finish())
    }

    fn draw_cells(&self, side: f64, canvas: &mut Canvas) -> Result<()> {
        let whole = self.walls.grid().range();
        let regions = whole.cells().filter_map(|cell| self.walls.region(cell));
        let colours = RegionColours::new(&self.walls, whole, regions.collect())?;

        for cell in whole.cells() {
            interrupt::check()?;

            let text = match self.walls.tile(cell) {
                Tile::Wall { count } => count.to_string(),
                Tile::Open { .. } => String::from_iter(self.walls.grid().letter_at(cell)),
            };
            let square = Rectangle::around(centre(cell, side), side, side);
            draw_square(square, &text, self.paint(cell, &colours), canvas);
        }
        Ok(())
    }

    fn draw_rulers(&self, side: f64, canvas: &mut Canvas) {
        let whole = self.walls.grid().range();

        for row in whole.rows() {
            let place = Point::new(MARGIN - 5.0, centre(Cell::new(row, 1), side).y);
            canvas.text(&row.to_string(), place, Anchor::End, RULER_FONT);
        }
        for column in whole.columns() {
            let place = Point::new(centre(Cell::new(1, column), side).x, MARGIN - 10.0);
            canvas.text(&column.to_string(), place, Anchor::Middle, RULER_FONT);
        }
    }

    fn draw_legend(&self, top: f64, side: f64, canvas: &mut Canvas) -> Result<()> {
        canvas.text(LEGEND_HEADING, Point::new(MARGIN, top), Anchor::Start, FONT);

        let samples = self
            .heat()
            .samples()
            .map(|(bound, paint)| (grouped(bound), paint));
        let width = side + 12.0;
        let mut x = MARGIN + FONT.width_of(LEGEND_HEADING) + width / 2.0;
        for (text, paint) in samples {
            let square = Rectangle::around(Point::new(x, top), width, LINE_HEIGHT - 6.0);
            draw_square(square, &text, paint, canvas);
            x += width + 4.0;
        }

        let best_width = FONT.width_of(LEGEND_OF_BEST) + 12.0;
        let middle = Point::new(x + best_width / 2.0, top);
        draw_square(
            Rectangle::around(middle, best_width, LINE_HEIGHT - 6.0),
            LEGEND_OF_BEST,
            palette::BEST,
            canvas,
        );

        let mut y = top;
        for sentence in self.summary()?.lines() {
            y += LINE_HEIGHT;
            canvas.text(sentence, Point::new(MARGIN, y), Anchor::Start, FONT);
        }
        Ok(())
    }
}

fn centre(cell: Cell, side: f64) -> Point {
    Point::new(
        MARGIN + side * (f64::from(cell.column) - 0.5),
        MARGIN + side * (f64::from(cell.row) - 0.5),
    )
}

fn draw_square(square: Rectangle, text: &str, paint: Paint, canvas: &mut Canvas) {
    canvas.fill(square, &palette_colour(paint.background));

    if !text.is_empty() {
        let colour = palette_colour(paint.text);
        canvas.text(
            text,
            square.centre,
            Anchor::Middle,
            Font::plain(FONT.size, &colour),
        );
    }
}
