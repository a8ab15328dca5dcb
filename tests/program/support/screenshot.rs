//! Draws a terminal's screen as SVG, for the manual.

use std::fmt::Write;

use itertools::Itertools;
use quick_xml::escape::escape;
use vt100::{Cell, Color, Screen};

const CELL_WIDTH: u16 = 9;
const CELL_HEIGHT: u16 = 18;
const BASELINE: u16 = 14;
const MARGIN: u16 = 8;
const PAPER: &str = "#ffffff";
const INK: &str = "#24292f";
const DIM_INK: &str = "#808890";

#[derive(PartialEq)]
struct Paint {
    ink: String,
    paper: String,
    is_bold: bool,
}

/// The screen must have no wide characters.
pub(crate) fn as_svg(screen: &Screen) -> String {
    let (rows, columns) = screen.size();
    let width = u16::from(columns) * CELL_WIDTH + 2 * MARGIN;
    let height = u16::from(rows) * CELL_HEIGHT + 2 * MARGIN;

    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" shape-rendering=\"crispEdges\" font-size=\"15\" font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\">\n<rect width=\"100%\" height=\"100%\" fill=\"{PAPER}\" stroke=\"{DIM_INK}\"/>\n"
    );
    for row in 0..rows.into() {
        let cells =
            (0..columns.into()).filter_map(|column| Some((column, screen.cell(row, column)?)));

        for (paint, run) in &cells.chunk_by(|(_, cell)| paint_of(cell)) {
            draw_run(&mut svg, row, &Vec::from_iter(run), &paint);
        }
    }
    svg + "</svg>\n"
}

/// Each word is placed and sized by itself, so that the columns line up in any font.
fn draw_run(svg: &mut String, row: u16, cells: &[(u16, &Cell)], paint: &Paint) {
    let top = MARGIN + row * CELL_HEIGHT;
    let left_of = |cells: &[(u16, &Cell)]| MARGIN + cells[0].0 * CELL_WIDTH;
    let width_of = |cells: &[(u16, &Cell)]| cells.len() as u16 * CELL_WIDTH;

    if paint.paper != PAPER {
        let place = format!(
            r#"x="{}" y="{top}" width="{}""#,
            left_of(cells),
            width_of(cells)
        );
        writeln!(
            svg,
            r#"<rect {place} height="{CELL_HEIGHT}" fill="{}"/>"#,
            paint.paper
        )
        .unwrap();
    }

    let weight = if paint.is_bold {
        r#" font-weight="bold""#
    } else {
        ""
    };
    let words = cells.split(|(_, cell)| cell.contents().trim().is_empty());
    for word in words.filter(|word| !word.is_empty()) {
        let text: String = word.iter().map(|(_, cell)| cell.contents()).collect();
        let place = format!(
            r#"x="{}" y="{}" textLength="{}""#,
            left_of(word),
            top + BASELINE,
            width_of(word)
        );

        writeln!(
            svg,
            r#"<text {place} fill="{}"{weight}>{}</text>"#,
            paint.ink,
            escape(&text)
        )
        .unwrap();
    }
}

fn paint_of(cell: &Cell) -> Paint {
    let mut ink = css_colour(cell.fgcolor(), if cell.dim() { DIM_INK } else { INK });
    let mut paper = css_colour(cell.bgcolor(), PAPER);
    if cell.inverse() {
        std::mem::swap(&mut ink, &mut paper);
    }

    Paint {
        ink,
        paper,
        is_bold: cell.bold(),
    }
}

fn css_colour(colour: Color, default: &str) -> String {
    let anstyle::RgbColor(red, green, blue) = match colour {
        Color::Default => return default.to_owned(),
        Color::Idx(index) => anstyle_lossy::xterm_to_rgb(index.into(), Default::default()),
        Color::Rgb(red, green, blue) => anstyle::RgbColor(red, green, blue),
    };
    format!("#{red:02x}{green:02x}{blue:02x}")
}
