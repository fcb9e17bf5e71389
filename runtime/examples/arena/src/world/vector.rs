//! Points and directions, in metres. `y` grows downwards.

use std::ops::{Add, AddAssign, Mul, Sub};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vector {
    pub x: f64,
    pub y: f64,
}

pub const fn vector(x: f64, y: f64) -> Vector {
    Vector { x, y }
}

impl Vector {
    pub const ZERO: Self = vector(0.0, 0.0);

    pub fn angled(radians: f64) -> Self {
        vector(radians.cos(), radians.sin())
    }

    pub fn angle(self) -> f64 {
        self.y.atan2(self.x)
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    pub fn distance(self, other: Self) -> f64 {
        (other - self).length()
    }

    /// The same direction with length 1; zero stays zero.
    pub fn unit(self) -> Self {
        let length: f64 = self.length();
        if length < 1e-9 { Self::ZERO } else { self * (1.0 / length) }
    }

    /// No longer than `limit`.
    pub fn capped(self, limit: f64) -> Self {
        if self.length() > limit { self.unit() * limit } else { self }
    }

    /// Turned a quarter to the right.
    pub fn right(self) -> Self {
        vector(-self.y, self.x)
    }

    /// This offset, given as (ahead, right), for something that faces `heading`.
    pub fn turned(self, heading: f64) -> Self {
        let ahead = Self::angled(heading);
        ahead * self.x + ahead.right() * self.y
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        vector(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vector {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        vector(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        vector(self.x * factor, self.y * factor)
    }
}

/// A designer can type any number; far beyond the map is as good as further, and keeps the arithmetic finite.
impl From<[f64; 2]> for Vector {
    fn from(axes: [f64; 2]) -> Self {
        let [x, y] = axes.map(|axis| axis.clamp(-1e6, 1e6));
        vector(x, y)
    }
}

impl From<Vector> for [f64; 2] {
    fn from(Vector { x, y }: Vector) -> Self {
        [x, y]
    }
}
