//! Routes the arrows of a state diagram.
//!
//! The states stand in a row of *slots*, after one for "Any state". An arrow to a later slot runs above the row, and one
//! to an earlier slot below it, on a *track* beyond those of all shorter arrows that it passes. Arrows meet a slot near
//! its middle, so the stretch between two middles has no vertical line in it, and that is where labels go.

use std::f64::consts::FRAC_PI_2;

use rustc_hash::FxHashMap;
use treewright_model::{Node, Transition};

use crate::card::Arrow;
use crate::fonts::{Font, Measure};
use crate::geometry::{Point, Rect};
use crate::palette::Ink;
use crate::rows::Rows;
use crate::text_flow::{Text, TextFlow};
use crate::words::transition_label;

/// The width and height of the "Any state" slot.
pub const ANY_STATE: [f64; 2] = [92.0, 38.0];
/// A machine with more states or more transitions than this is drawn as an ordinary branch.
const MAX_PARTS: usize = 500;
const MAX_LABEL_WIDTH: f32 = 150.0;
const LABEL_PADDING: [f32; 2] = [7.0, 2.0];
/// Between a label and the nearest vertical line.
const LABEL_MARGIN: f64 = 14.0;
const MIN_SLOT_GAP: f64 = 24.0;
const PORT_PITCH: f64 = 16.0;
/// Between the row and the first track.
const CLEARANCE: f64 = 16.0;
const TRACK_GAP: f64 = 8.0;
const BEND_RADIUS: f64 = 8.0;
const ABOVE: usize = 0;
const BELOW: usize = 1;

pub fn fits_a_diagram(machine: &Node) -> bool {
    let from_states: usize = machine.children.iter().map(|state| state.transitions_out().len()).sum();
    machine.children.len().max(from_states + machine.transitions_from_any_state().len()) <= MAX_PARTS
}

struct Route {
    /// All but its place.
    arrow: Arrow,
    /// The slots of its tail and its tip.
    slots: [usize; 2],
    track: usize,
    /// For its tail and its tip, which of the slot's ports on that side it has, from the left.
    ports: [usize; 2],
}

impl Route {
    fn side(&self) -> usize {
        if self.slots[1] < self.slots[0] { BELOW } else { ABOVE }
    }

    /// The gaps that it runs over, each named by the slot on its left. A loop has its label in the gap after its state.
    fn gaps(&self) -> std::ops::Range<usize> {
        let (left, right) = (self.slots[0].min(self.slots[1]), self.slots[0].max(self.slots[1]));
        left..right.max(left + 1)
    }

    /// The gap next to its tail.
    fn label_gap(&self) -> usize {
        if self.side() == BELOW { self.slots[0] - 1 } else { self.slots[0] }
    }
}

pub struct Routes {
    routes: Vec<Route>,
    /// For each side, the height of each track.
    tracks: [Vec<f64>; 2],
    /// For each slot, how many ports it has on each side.
    port_counts: Vec<[usize; 2]>,
    /// For each gap, the width of its widest label.
    label_widths: Vec<f64>,
}

impl Routes {
    /// Transitions that cannot be read, or that lead to no state, are left out. The checker reports them.
    pub fn new(rows: &Rows, machine: usize, measure: Measure) -> Self {
        let owners: Vec<usize> = std::iter::once(machine).chain(rows.children(machine)).collect();
        let slot_of: FxHashMap<&str, usize> =
            (1..owners.len()).map(|slot| (rows[owners[slot]].node.id.as_str(), slot)).collect();
        let mut routes = Vec::new();
        for (from, &owner) in owners.iter().enumerate() {
            let node = &rows[owner].node;
            let written = if from == 0 { node.transitions_from_any_state() } else { node.transitions_out() };
            for (position, transition) in written.iter().map(Transition::read).enumerate() {
                let Some((transition, &to)) =
                    transition.as_ref().ok().and_then(|read| Some((read, slot_of.get(read.to.as_str())?)))
                else {
                    continue;
                };
                let (label, texts) = label(transition, (written.len() > 1).then_some(position + 1), measure);
                let arrow = Arrow { machine, owner, position, to: owners[to], points: Vec::new(), label, texts };
                routes.push(Route { arrow, slots: [from, to], track: 0, ports: [0; 2] });
            }
        }
        let (port_counts, label_widths) = (vec![[0; 2]; owners.len()], vec![0.0; owners.len()]);
        let mut routes = Self { routes, tracks: Default::default(), port_counts, label_widths };
        routes.assign_tracks();
        routes.assign_ports();
        routes
    }

    fn assign_tracks(&mut self) {
        self.routes.sort_by_key(|route| route.slots[0].abs_diff(route.slots[1]));
        let mut used = [0; 2].map(|_| vec![0; self.label_widths.len()]);
        for route in &mut self.routes {
            let (over, tracks) = (&mut used[route.side()][route.gaps()], &mut self.tracks[route.side()]);
            route.track = over.iter().copied().max().unwrap_or(0);
            over.fill(route.track + 1);
            tracks.resize(tracks.len().max(route.track + 1), 0.0);
            tracks[route.track] = tracks[route.track].max(route.arrow.label.height() + TRACK_GAP);
            let widest = &mut self.label_widths[route.label_gap()];
            *widest = widest.max(route.arrow.label.width());
        }
    }

    /// Lines that run left come first and lines that run right last, each with the nearest track outermost, so that the
    /// arrows of one slot never cross.
    fn assign_ports(&mut self) {
        let mut ends: Vec<(usize, usize)> = (0..self.routes.len()).flat_map(|at| [(at, 0), (at, 1)]).collect();
        ends.sort_by_key(|&(at, end)| {
            let Route { slots, track, .. } = self.routes[at];
            if slots[1 - end] < slots[end] { (0, track) } else { (1, usize::MAX - track) }
        });
        for (at, end) in ends {
            let route = &mut self.routes[at];
            let count = &mut self.port_counts[route.slots[end]][route.side()];
            route.ports[end] = *count;
            *count += 1;
        }
    }

    pub fn height_above(&self) -> f64 {
        CLEARANCE + self.tracks[ABOVE].iter().sum::<f64>()
    }

    /// From a slot's first port to its last, if there is room.
    fn port_span(&self, slot: usize, side: usize) -> f64 {
        self.port_counts[slot][side].saturating_sub(1) as f64 * PORT_PITCH
    }

    fn port_x(&self, slots: &[Rect], slot: usize, side: usize, port: usize) -> f64 {
        let span = self.port_span(slot, side).min(slots[slot].width() - 2.0 * PORT_PITCH);
        let steps = self.port_counts[slot][side].saturating_sub(1).max(1);
        slots[slot].center().x + span * (port as f64 / steps as f64 - 0.5)
    }

    fn last_port_x(&self, slots: &[Rect], slot: usize, side: usize) -> f64 {
        self.port_x(slots, slot, side, self.port_counts[slot][side].saturating_sub(1))
    }

    /// Where the slot after `placed` begins, so that labels fit between their ports. It is at least `min_width` wide.
    pub fn next_left(&self, placed: &[Rect], min_width: f64) -> f64 {
        let before = placed.len() - 1;
        let clear_of_labels = [ABOVE, BELOW].map(|side| {
            let to_first_port = ((min_width - self.port_span(before + 1, side)) / 2.0).max(PORT_PITCH);
            self.last_port_x(placed, before, side) + self.label_widths[before] + 2.0 * LABEL_MARGIN - to_first_port
        });
        clear_of_labels.into_iter().fold(placed[before].max.x + MIN_SLOT_GAP, f64::max)
    }

    pub fn into_arrows(self, slots: &[Rect]) -> Vec<Arrow> {
        let bottom = slots.iter().map(|slot| slot.max.y).fold(f64::MIN, f64::max);
        let place = |route: &Route| {
            let (side, label) = (route.side(), route.arrow.label);
            let reach =
                CLEARANCE + self.tracks[side][..route.track].iter().sum::<f64>() + self.tracks[side][route.track] / 2.0;
            let y = if side == ABOVE { slots[0].min.y - reach } else { bottom + reach };
            let [tail, tip] = [0, 1].map(|end| {
                let slot = route.slots[end];
                let edge = if side == ABOVE { slots[slot].min.y } else { slots[slot].max.y };
                Point::new(self.port_x(slots, slot, side, route.ports[end]), edge)
            });
            let gap = route.label_gap();
            let first = self.last_port_x(slots, gap, side) + LABEL_MARGIN;
            let left = if route.slots[0] == route.slots[1] {
                first
            } else {
                first.midpoint(self.port_x(slots, gap + 1, side, 0) - LABEL_MARGIN - label.width())
            };
            let label = Rect::new(Point::new(left, y - label.height() / 2.0), label.width(), label.height());
            Arrow { points: bracket(tail, y, tip), label, ..route.arrow.clone() }
        };
        self.routes.iter().map(place).collect()
    }
}

/// A label's size and text. Of several transitions from one place, each has the number of its turn.
fn label(transition: &Transition, number: Option<usize>, measure: Measure) -> (Rect, Vec<Text>) {
    let mut flow = TextFlow::new(measure, LABEL_PADDING[0], MAX_LABEL_WIDTH, LABEL_PADDING[1]);
    if let Some(number) = number {
        flow.add(&number.to_string(), Font::DETAIL, Ink::Weak);
    }
    flow.add(&transition_label(transition), Font::DETAIL, Ink::Text);
    let height = flow.gap(LABEL_PADDING[1]);
    let width = flow.texts.iter().map(|text| text.x + text.width).fold(0.0, f32::max) + LABEL_PADDING[0];
    (Rect::new(Point::default(), width.into(), height.into()), flow.texts)
}

/// The line from `tail` to the height `y`, across, and back to `tip`, with round bends.
fn bracket(tail: Point, y: f64, tip: Point) -> Vec<Point> {
    const STEPS: u8 = 4;
    let radius = BEND_RADIUS.min((tip.x - tail.x).abs() / 2.0);
    let (across, out) = (radius.copysign(tip.x - tail.x), radius.copysign(y - tail.y));
    let bend = |x: f64, across: f64, step: u8| {
        let (sine, cosine) = (f64::from(step) / f64::from(STEPS) * FRAC_PI_2).sin_cos();
        Point::new(x + across * (1.0 - cosine), y - out * (1.0 - sine))
    };
    let leaving = (0..=STEPS).map(|step| bend(tail.x, across, step));
    let arriving = (0..=STEPS).rev().map(|step| bend(tip.x, -across, step));
    let mut points: Vec<Point> = [tail].into_iter().chain(leaving).chain(arriving).chain([tip]).collect();
    points.dedup_by(|one, other| one.distance(*other) < 0.01);
    points
}
