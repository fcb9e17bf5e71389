//! A tidy tree in the manner of Reingold and Tilford, and what lies in a region of it.
//!
//! Places are in card pitches, whichever way the graph runs. They are `f64` because a tree of 100,000 nodes is
//! tens of millions of points wide, where `f32` no longer tells pixels apart.

use std::ops::Range;

use super::Rows;

/// Cousins stand a little further apart than siblings, whose pitch is 1.
const COUSIN_PITCH: f64 = 1.1;

/// A point of the graph. A card's centre has a whole `level`.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Place {
    /// Along a row of siblings.
    pub across: f64,
    /// Away from the root.
    pub level: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Region {
    pub min: Place,
    pub max: Place,
}

impl Region {
    pub fn between(one: Place, other: Place) -> Self {
        Self {
            min: Place { across: one.across.min(other.across), level: one.level.min(other.level) },
            max: Place { across: one.across.max(other.across), level: one.level.max(other.level) },
        }
    }

    pub fn grown(self, across: f64, level: f64) -> Self {
        Self {
            min: Place { across: self.min.across - across, level: self.min.level - level },
            max: Place { across: self.max.across + across, level: self.max.level + level },
        }
    }

    pub fn including(self, place: Place) -> Self {
        Self { min: Self::between(self.min, place).min, max: Self::between(self.max, place).max }
    }

    pub fn center(self) -> Place {
        Place { across: self.min.across.midpoint(self.max.across), level: self.min.level.midpoint(self.max.level) }
    }

    /// The nearest place inside.
    pub fn clamp(self, place: Place) -> Place {
        Place {
            across: place.across.max(self.min.across).min(self.max.across),
            level: place.level.max(self.min.level).min(self.max.level),
        }
    }
}

/// The nodes of one depth, in order.
#[derive(Default)]
struct Level {
    rows: Vec<usize>,
    across: Vec<f64>,
}

impl Level {
    fn within(&self, region: Region) -> Range<usize> {
        let start: usize = self.across.partition_point(|at| *at < region.min.across);
        start..self.across.partition_point(|at| *at <= region.max.across).max(start)
    }
}

#[derive(Default)]
pub struct Places {
    by_row: Vec<Place>,
    levels: Vec<Level>,
    bounds: Region,
}

impl Places {
    pub fn new(rows: &Rows) -> Self {
        let mut offsets: Vec<f64> = vec![0.0; rows.len()];
        if !rows.is_empty() {
            arrange(rows, 0, &mut offsets);
        }
        let mut places = Self { by_row: Vec::with_capacity(rows.len()), ..Self::default() };
        for (row, offset) in offsets.into_iter().enumerate() {
            let across: f64 = offset + rows[row].parent.map_or(0.0, |parent| places.by_row[parent].across);
            let depth: usize = rows[row].depth;
            if depth == places.levels.len() {
                places.levels.push(Level::default());
            }
            places.by_row.push(Place { across, level: depth as f64 });
            places.levels[depth].rows.push(row);
            places.levels[depth].across.push(across);
            places.bounds = places.bounds.including(places.by_row[row]);
        }
        places
    }

    pub fn of(&self, row: usize) -> Place {
        self.by_row[row]
    }

    /// The region of all cards' centres.
    pub fn bounds(&self) -> Region {
        self.bounds
    }

    /// The depths that `region` covers.
    pub fn depths(&self, region: Region) -> Range<usize> {
        let end: usize = ((region.max.level.floor() + 1.0) as usize).min(self.levels.len());
        (region.min.level.ceil() as usize).min(end)..end
    }

    /// The rows whose centres are in `region`.
    pub fn within(&self, region: Region) -> impl Iterator<Item = usize> {
        self.levels[self.depths(region)].iter().flat_map(move |level| &level.rows[level.within(region)]).copied()
    }

    /// The rows of one depth across `region`, and the next on either side, whose wires may cross it.
    pub fn around(&self, depth: usize, region: Region) -> &[usize] {
        let level: &Level = &self.levels[depth];
        let inside: Range<usize> = level.within(region);
        &level.rows[inside.start.saturating_sub(1)..(inside.end + 1).min(level.rows.len())]
    }

    /// The row nearest to `place` on the nearest level, if the tree reaches that level.
    pub fn nearest(&self, place: Place) -> Option<usize> {
        let depth = Some(place.level.round()).filter(|depth| (0.0..self.levels.len() as f64).contains(depth))? as usize;
        let distance = |row: &usize| (self.by_row[*row].across - place.across).abs();
        let candidates: &[usize] = self.around(depth, Region::between(place, place));
        candidates.iter().copied().min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }

    /// The row `steps` along from `row` on its level, which may be a cousin.
    pub fn beside(&self, row: usize, steps: isize) -> Option<usize> {
        let level: &Level = &self.levels[self.by_row[row].level as usize];
        level.rows.get(level.rows.binary_search(&row).ok()?.checked_add_signed(steps)?).copied()
    }

    /// The first and last centre of each run of cards at one depth that are at most `gap` apart.
    /// It takes a step for each `gap` of the region, however many cards there are.
    pub fn runs(&self, depth: usize, region: Region, gap: f64) -> impl Iterator<Item = (f64, f64)> {
        let level: &Level = &self.levels[depth];
        let mut rest: &[f64] = &level.across[level.within(region)];
        std::iter::from_fn(move || {
            let first: f64 = *rest.first()?;
            let mut last: f64 = first;
            // Cards are at least 1 apart, which bounds how many can lie within the gap.
            while let reached @ 1.. = rest[..rest.len().min(gap as usize + 2)].partition_point(|at| *at <= last + gap) {
                (last, rest) = (rest[reached - 1], &rest[reached..]);
            }
            Some((first, last))
        })
    }
}

/// The first and last centre on each level of a branch, deepest level first. `shift` is still to be added to them.
#[derive(Default)]
struct Contour {
    spans: Vec<(f64, f64)>,
    shift: f64,
}

impl Contour {
    /// Puts `next` as close after this as it can go, and returns its place. It costs the shallower one's height.
    fn append(&mut self, mut next: Self) -> f64 {
        let shared = self.spans.iter().rev().zip(next.spans.iter().rev()).enumerate();
        let place: f64 = shared
            .map(|(depth, (ours, theirs))| {
                (ours.1 + self.shift) - (theirs.0 + next.shift) + if depth == 0 { 1.0 } else { COUSIN_PITCH }
            })
            .fold(0.0, f64::max);
        next.shift += place;
        if next.spans.len() > self.spans.len() {
            std::mem::swap(self, &mut next);
        }
        let difference: f64 = next.shift - self.shift;
        for (kept, other) in self.spans.iter_mut().rev().zip(next.spans.iter().rev()) {
            *kept = (kept.0.min(other.0 + difference), kept.1.max(other.1 + difference));
        }
        place
    }
}

/// Sets each descendant's offset from its parent, and returns the branch's contour around `row` at 0.
fn arrange(rows: &Rows, row: usize, offsets: &mut [f64]) -> Contour {
    let mut contour = Contour::default();
    let mut last: f64 = 0.0;
    // The latest child that cannot move, and how many leaves have come since.
    let (mut anchor, mut leaves): (usize, usize) = (row + 1, 0);
    for child in rows.children(row) {
        last = contour.append(arrange(rows, child, offsets));
        offsets[child] = last;
        if rows[child].end > child + 1 {
            // Leaves between two branches share out the room between them.
            let step: f64 = (last - offsets[anchor]) / (leaves + 1) as f64;
            (1..=leaves).for_each(|leaf| offsets[child - leaf] = last - step * leaf as f64);
            (anchor, leaves) = (child, 0);
        } else if child != anchor {
            leaves += 1;
        }
    }
    rows.children(row).for_each(|child| offsets[child] -= last / 2.0);
    contour.shift -= last / 2.0;
    contour.spans.push((-contour.shift, -contour.shift));
    contour
}
