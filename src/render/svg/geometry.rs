//! Points, rectangles and straight lines in a picture. The unit is a pixel.

#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::render) struct Point {
    pub(in crate::render) x: f64,
    pub(in crate::render) y: f64,
}

#[derive(Debug, Clone, Copy)]
pub(in crate::render) struct Rectangle {
    pub(in crate::render) centre: Point,
    pub(super) width: f64,
    pub(super) height: f64,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Segment {
    pub(super) start: Point,
    pub(super) end: Point,
}

impl Point {
    pub(in crate::render) fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub(super) fn distance_to(self, other: Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }
}

impl Rectangle {
    pub(in crate::render) fn around(centre: Point, width: f64, height: f64) -> Self {
        Self {
            centre,
            width,
            height,
        }
    }

    pub(super) fn top_left(self) -> Point {
        Point::new(
            self.centre.x - self.width / 2.0,
            self.centre.y - self.height / 2.0,
        )
    }

    pub(super) fn bottom_right(self) -> Point {
        Point::new(
            self.centre.x + self.width / 2.0,
            self.centre.y + self.height / 2.0,
        )
    }

    pub(super) fn grown_by(self, margin: f64) -> Self {
        Self::around(
            self.centre,
            self.width + 2.0 * margin,
            self.height + 2.0 * margin,
        )
    }

    /// Returns the smallest rectangle that holds both rectangles.
    pub(super) fn including(self, other: Self) -> Self {
        let left = self.top_left().x.min(other.top_left().x);
        let top = self.top_left().y.min(other.top_left().y);
        let right = self.bottom_right().x.max(other.bottom_right().x);
        let bottom = self.bottom_right().y.max(other.bottom_right().y);

        let centre = Point::new(left.midpoint(right), top.midpoint(bottom));
        Self::around(centre, right - left, bottom - top)
    }

    pub(super) fn contains(self, point: Point) -> bool {
        self.overlaps(Self::around(point, 0.0, 0.0))
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        2.0 * (self.centre.x - other.centre.x).abs() < self.width + other.width
            && 2.0 * (self.centre.y - other.centre.y).abs() < self.height + other.height
    }

    /// A line that passes through a rectangle crosses at least one of its diagonals.
    pub(super) fn is_crossed_by(self, line: Segment) -> bool {
        let first = self.top_left();
        let last = self.bottom_right();

        let falling = Segment::new(first, last);
        let rising = Segment::new(Point::new(first.x, last.y), Point::new(last.x, first.y));
        line.crosses(falling) || line.crosses(rising)
    }
}

impl Segment {
    pub(super) fn new(start: Point, end: Point) -> Self {
        Self { start, end }
    }

    pub(super) fn length(self) -> f64 {
        self.start.distance_to(self.end)
    }

    /// Returns the point at this share of the way from the start to the end.
    pub(super) fn at(self, share: f64) -> Point {
        Point::new(
            self.start.x + share * (self.end.x - self.start.x),
            self.start.y + share * (self.end.y - self.start.y),
        )
    }

    /// Returns a parallel line at this distance to the right, seen from the start.
    pub(super) fn moved_sideways(self, distance: f64) -> Self {
        let scale = distance / self.length().max(1.0);
        let dx = -scale * (self.end.y - self.start.y);
        let dy = scale * (self.end.x - self.start.x);

        let moved = |point: Point| Point::new(point.x + dx, point.y + dy);
        Self::new(moved(self.start), moved(self.end))
    }

    /// Shortens a line that ends inside a rectangle, so that it ends at the rectangle's border.
    pub(super) fn stopping_at(self, rectangle: Rectangle) -> Self {
        let steps = self.length().ceil().max(1.0) as u32;
        let mut points = (0..steps)
            .rev()
            .map(|step| self.at(f64::from(step) / f64::from(steps)));

        let end = points.find(|&point| !rectangle.contains(point));
        Self::new(self.start, end.unwrap_or(self.end))
    }

    /// Lines that only share an end do not cross.
    pub(super) fn crosses(self, other: Self) -> bool {
        self.separates(other.start, other.end) && other.separates(self.start, self.end)
    }

    fn separates(self, first: Point, second: Point) -> bool {
        self.side_of(first) * self.side_of(second) < 0.0
    }

    /// Returns a number whose sign says on which side of the line a point lies.
    fn side_of(self, point: Point) -> f64 {
        (self.end.x - self.start.x) * (point.y - self.start.y)
            - (self.end.y - self.start.y) * (point.x - self.start.x)
    }
}
