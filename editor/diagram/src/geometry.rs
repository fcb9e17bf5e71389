//! Points and rectangles of the picture, in points at 100% zoom.
//!
//! They are `f64` because a tree of 100,000 nodes is tens of millions of points wide, where `f32` no longer tells
//! pixels apart.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub fn moved(self, x: f64, y: f64) -> Self {
        Self::new(self.x + x, self.y + y)
    }

    pub fn distance(self, other: Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub min: Point,
    pub max: Point,
}

impl Rect {
    pub fn new(min: Point, width: f64, height: f64) -> Self {
        Self { min, max: min.moved(width, height) }
    }

    pub fn between(one: Point, other: Point) -> Self {
        Self::at(one).union(Self::at(other))
    }

    /// The rectangle that holds only `point`.
    pub fn at(point: Point) -> Self {
        Self { min: point, max: point }
    }

    pub fn width(self) -> f64 {
        self.max.x - self.min.x
    }

    pub fn height(self) -> f64 {
        self.max.y - self.min.y
    }

    pub fn center(self) -> Point {
        Point::new(self.min.x.midpoint(self.max.x), self.min.y.midpoint(self.max.y))
    }

    pub fn grown(self, x: f64, y: f64) -> Self {
        Self { min: self.min.moved(-x, -y), max: self.max.moved(x, y) }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: Point::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: Point::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    /// Rectangles that only touch count too.
    pub fn intersects(self, other: Self) -> bool {
        self.min.x <= other.max.x && other.min.x <= self.max.x && self.min.y <= other.max.y && other.min.y <= self.max.y
    }

    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// The nearest point inside.
    pub fn clamp(self, point: Point) -> Point {
        Point::new(point.x.max(self.min.x).min(self.max.x), point.y.max(self.min.y).min(self.max.y))
    }

    /// 0 for a point inside.
    pub fn distance(self, point: Point) -> f64 {
        self.clamp(point).distance(point)
    }
}
