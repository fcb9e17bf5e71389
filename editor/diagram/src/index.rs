//! Finds what lies in a region, in time that depends on the answer and not on the size of the tree.

use std::ops::Range;

use crate::geometry::Rect;

const FAN_OUT: usize = 8;

/// One rectangle, or several that lie too close together to tell apart.
pub struct Hit {
    pub rect: Rect,
    pub items: Range<usize>,
}

/// A bounding volume hierarchy over rectangles in their given order, in which neighbours tend to lie near each other.
#[derive(Default)]
pub struct Index {
    /// The rectangles, then the bounds of each `FAN_OUT` of the level before, down to one.
    levels: Vec<Vec<Rect>>,
}

impl Index {
    pub fn new(rects: Vec<Rect>) -> Self {
        let mut levels = vec![rects];
        while let Some(level) = levels.last().filter(|level| level.len() > 1) {
            levels.push(level.chunks(FAN_OUT).filter_map(|chunk| chunk.iter().copied().reduce(Rect::union)).collect());
        }
        Self { levels }
    }

    /// Visits what touches `region`, in order. A group that is narrower or lower than `grain` is one hit.
    pub fn visit(&self, region: Rect, grain: [f64; 2], visit: &mut impl FnMut(Hit)) {
        if let Some(top) = self.levels.len().checked_sub(1) {
            self.visit_group(top, 0, region, grain, visit);
        }
    }

    fn visit_group(&self, level: usize, first: usize, region: Rect, grain: [f64; 2], visit: &mut impl FnMut(Hit)) {
        for (rect, at) in self.levels[level][first..].iter().take(FAN_OUT).zip(first..) {
            if !rect.intersects(region) {
                continue;
            }
            if level == 0 || rect.width() < grain[0] || rect.height() < grain[1] {
                let count = FAN_OUT.pow(level as u32);
                visit(Hit { rect: *rect, items: at * count..((at + 1) * count).min(self.levels[0].len()) });
            } else {
                self.visit_group(level - 1, at * FAN_OUT, region, grain, visit);
            }
        }
    }
}
