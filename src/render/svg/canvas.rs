//! Collects the elements of an SVG picture, and finds the picture's size.

use anstyle::Ansi256Color;
use anstyle_lossy::{palette, xterm_to_rgb};
use quick_xml::escape::escape;

use super::geometry::{Point, Rectangle, Segment};
use crate::base::text;

pub(in crate::render) const INK: &str = "#222222";
pub(super) const PAPER: &str = "#ffffff";
const PADDING: f64 = 12.0;
/// The viewer chooses the font, so widths are estimates. This is a narrow character's width as a
/// share of the font's size.
const CHARACTER_WIDTH: f64 = 0.62;
/// Moving a text down by this share of its size centres it vertically. Not every viewer supports
/// the attribute that is meant for that.
const BASELINE_SHIFT: f64 = 0.35;

#[derive(Default)]
pub(in crate::render) struct Canvas {
    elements: String,
    /// The rectangle that holds all elements so far.
    extent: Option<Rectangle>,
}

#[derive(Clone, Copy)]
pub(in crate::render) struct Font<'a> {
    pub(in crate::render) size: f64,
    colour: &'a str,
}

/// Says which part of a text is at its position.
#[derive(Clone, Copy)]
pub(in crate::render) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub(super) colour: &'static str,
    pub(super) width: f64,
}

/// Returns a colour of the terminal's 256-colour palette.
pub(in crate::render) fn palette_colour(index: u8) -> String {
    let colour = xterm_to_rgb(Ansi256Color(index), palette::DEFAULT);
    format!("#{:02x}{:02x}{:02x}", colour.r(), colour.g(), colour.b())
}

impl<'a> Font<'a> {
    pub(in crate::render) const fn plain(size: f64, colour: &'a str) -> Self {
        Self { size, colour }
    }

    pub(in crate::render) fn width_of(self, text: &str) -> f64 {
        text::width(&text::one_line(text)) as f64 * self.size * CHARACTER_WIDTH
    }
}

impl Canvas {
    pub(in crate::render) fn fill(&mut self, rectangle: Rectangle, colour: &str) {
        self.rectangle(
            rectangle,
            &format!(r#"fill="{colour}" shape-rendering="crispEdges""#),
        );
    }

    pub(super) fn rounded_box(&mut self, rectangle: Rectangle, fill: &str, pen: Pen) {
        let radius = rectangle.height / 2.0;
        let look = format!(r#"rx="{radius:.1}" fill="{fill}" {}"#, pen.attributes());
        self.rectangle(rectangle, &look);
    }

    fn rectangle(&mut self, rectangle: Rectangle, look: &str) {
        self.include(rectangle);
        self.elements += &format!("<rect {} {look}/>\n", position_attributes(rectangle));
    }

    pub(super) fn line(&mut self, line: Segment, pen: Pen) {
        let Segment { start, end } = line;

        self.elements += &format!(
            "<path d=\"M{:.1} {:.1}L{:.1} {:.1}\" {}/>\n",
            start.x,
            start.y,
            end.x,
            end.y,
            pen.attributes()
        );
    }

    pub(super) fn triangle(&mut self, corners: [Point; 3], colour: &str) {
        let points = corners
            .map(|Point { x, y }| format!("{x:.1},{y:.1}"))
            .join(" ");
        self.elements += &format!("<polygon points=\"{points}\" fill=\"{colour}\"/>\n");
    }

    /// Draws a text on one line. `place` is halfway up the text.
    pub(in crate::render) fn text(&mut self, text: &str, place: Point, anchor: Anchor, font: Font) {
        let width = font.width_of(text);
        let (anchor_name, centre_x) = match anchor {
            Anchor::Start => ("start", place.x + width / 2.0),
            Anchor::Middle => ("middle", place.x),
            Anchor::End => ("end", place.x - width / 2.0),
        };
        self.include(Rectangle::around(
            Point::new(centre_x, place.y),
            width,
            font.size,
        ));

        // XML cannot hold control characters, nor these two code points.
        let safe_text = text::one_line(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        self.elements += &format!(
            "<text x=\"{:.1}\" y=\"{:.1}\" text-anchor=\"{anchor_name}\" font-size=\"{}\" \
             fill=\"{}\">{}</text>\n",
            place.x,
            place.y + font.size * BASELINE_SHIFT,
            font.size,
            font.colour,
            escape(&safe_text)
        );
    }

    fn include(&mut self, rectangle: Rectangle) {
        self.extent = Some(self.extent.unwrap_or(rectangle).including(rectangle));
    }

    /// Returns the picture, on a white background so that it can be read on a dark page.
    pub(in crate::render) fn finish(self) -> String {
        let empty = Rectangle::around(Point::new(0.0, 0.0), 0.0, 0.0);
        let page = self.extent.unwrap_or(empty).grown_by(PADDING);
        let Point { x, y } = page.top_left();
        let Rectangle { width, height, .. } = page;

        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" \
             viewBox=\"{x:.1} {y:.1} {width:.1} {height:.1}\" font-family=\"sans-serif\">\n\
             <rect {} fill=\"{PAPER}\"/>\n{}</svg>\n",
            position_attributes(page),
            self.elements
        )
    }
}

impl Pen {
    fn attributes(self) -> String {
        format!(r#"stroke="{}" stroke-width="{}""#, self.colour, self.width)
    }
}

fn position_attributes(rectangle: Rectangle) -> String {
    let Point { x, y } = rectangle.top_left();
    let Rectangle { width, height, .. } = rectangle;

    format!(r#"x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}""#)
}
