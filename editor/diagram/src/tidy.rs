//! The top-down and left-to-right layouts: a tidy tree in the manner of Reingold and Tilford.
//!
//! It works *across* a level and *along* the way from the root, whichever way the picture runs.

use crate::card::{Inlet, Parts, Style};
use crate::geometry::Point;
use crate::rows::Rows;

pub const CARD_WIDTH: f32 = 200.0;
const SIBLING_GAP: f64 = 14.0;
const COUSIN_GAP: f64 = 24.0;
const LEVEL_GAP: f64 = 48.0;

pub fn arrange(rows: &Rows, parts: &mut Parts, style: Style) {
    // Turns `[across, along]` into `[x, y]`, and back.
    let turn = |[first, second]: [f64; 2]| if style == Style::TopDown { [first, second] } else { [second, first] };
    let sizes: Vec<[f64; 2]> = parts.cards.iter().map(|card| turn([CARD_WIDTH.into(), card.rect.height()])).collect();
    let mut across = vec![0.0; rows.len()];
    arrange_branch(rows, 0, &sizes, &mut across);
    let starts = level_starts(rows, &sizes);
    for row in 0..rows.len() {
        across[row] += rows[row].parent.map_or(0.0, |parent| across[parent]);
    }
    for (row, size) in sizes.iter().enumerate() {
        let (start, middle) = (starts[rows[row].depth], across[row]);
        let [x, y] = turn([middle - size[0] / 2.0, start]);
        let card = &mut parts.cards[row];
        card.move_to(Point::new(x, y));
        card.flows_down = style != Style::TopDown;
        if rows[row].parent.is_some() {
            let bus = start - LEVEL_GAP / 2.0;
            card.inlet = if style == Style::TopDown { Inlet::Top { bus } } else { Inlet::Left { bus } };
            parts.add_wire(turn([middle, bus]), turn([middle, start]));
        }
        if let Some(last) = rows.children(row).last() {
            let bus = starts[rows[last].depth] - LEVEL_GAP / 2.0;
            parts.add_wire(turn([middle, start + size[1]]), turn([middle, bus]));
            parts.add_wire(turn([across[row + 1], bus]), turn([across[last], bus]));
        }
    }
}

/// Where each level begins. It is as deep as its deepest card.
fn level_starts(rows: &Rows, sizes: &[[f64; 2]]) -> Vec<f64> {
    let mut depths: Vec<f64> = Vec::new();
    for (row, size) in sizes.iter().enumerate() {
        depths.resize(depths.len().max(rows[row].depth + 1), 0.0);
        depths[rows[row].depth] = depths[rows[row].depth].max(size[1]);
    }
    depths.into_iter().scan(0.0, |next, depth| Some(std::mem::replace(next, *next + depth + LEVEL_GAP))).collect()
}

/// The two edges of each level of a branch, deepest level first. `shift` is still to be added to them.
#[derive(Default)]
struct Contour {
    spans: Vec<(f64, f64)>,
    shift: f64,
}

impl Contour {
    /// Puts `next` as close after this as it can go, and returns its place. It costs the shallower one's height.
    fn append(&mut self, mut next: Self) -> f64 {
        let shared = self.spans.iter().rev().zip(next.spans.iter().rev()).enumerate();
        let place = shared
            .map(|(depth, (ours, theirs))| {
                (ours.1 + self.shift) - (theirs.0 + next.shift) + if depth == 0 { SIBLING_GAP } else { COUSIN_GAP }
            })
            .fold(0.0, f64::max);
        next.shift += place;
        if next.spans.len() > self.spans.len() {
            std::mem::swap(self, &mut next);
        }
        let difference = next.shift - self.shift;
        for (kept, other) in self.spans.iter_mut().rev().zip(next.spans.iter().rev()) {
            *kept = (kept.0.min(other.0 + difference), kept.1.max(other.1 + difference));
        }
        place
    }
}

/// Sets each descendant's offset from its parent, and returns the branch's contour around `row` at 0.
fn arrange_branch(rows: &Rows, row: usize, sizes: &[[f64; 2]], offsets: &mut [f64]) -> Contour {
    let mut contour = Contour::default();
    let mut last = 0.0;
    // How many leaves have come since the latest child that cannot move.
    let mut leaves: usize = 0;
    for child in rows.children(row) {
        last = contour.append(arrange_branch(rows, child, sizes, offsets));
        offsets[child] = last;
        if rows[child].end == child + 1 {
            leaves += usize::from(child != row + 1);
        } else if leaves > 0 {
            // Leaves between two branches share out the room between them.
            let slack = last - offsets[child - 1] - sizes[child][0].midpoint(sizes[child - 1][0]) - SIBLING_GAP;
            for (offset, number) in offsets[child - leaves..child].iter_mut().zip(1_u32..) {
                *offset += slack * f64::from(number) / (leaves + 1) as f64;
            }
            leaves = 0;
        }
    }
    rows.children(row).for_each(|child| offsets[child] -= last / 2.0);
    contour.shift -= last / 2.0;
    let half = sizes[row][0] / 2.0;
    contour.spans.push((-half - contour.shift, half - contour.shift));
    contour
}
