//! The parts of a picture: cards, the areas behind them, and the arrows of state diagrams.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use treewright_model::BranchColor;

use crate::face::Face;
use crate::geometry::{Point, Rect};
use crate::text_flow::Text;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Style {
    /// Leaves stack like the lines of a script, decorators are strips, and state machines are state diagrams.
    #[default]
    Compact,
    /// A card for each node, and a row for each level.
    TopDown,
    /// A card for each node, and a column for each level.
    LeftToRight,
}

/// How the wire from its parent reaches a card.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Inlet {
    /// It is the root or a state, or it touches its parent's card.
    None,
    /// From above, by way of a horizontal line at `bus`.
    Top { bus: f64 },
    /// From the left, by way of a vertical line at `bus`.
    Left { bus: f64 },
    /// From a vertical line at `x`, which hangs from the parent or else from a horizontal line at `bus`.
    Spine { x: f64, bus: Option<f64> },
}

/// One node's place. There is one for each row.
#[derive(Clone, Debug)]
pub struct Card {
    pub rect: Rect,
    /// Around the card and all that is below it in the tree.
    pub extent: Rect,
    pub face: Arc<Face>,
    /// Its turn among its siblings, where they run in order.
    pub number: Option<u32>,
    /// Its own, or that of the nearest ancestor with one.
    pub color: Option<BranchColor>,
    /// Whether it touches the card above, and the card below.
    pub joins: [bool; 2],
    /// Whether its next sibling would go below it, and not to its right.
    pub flows_down: bool,
    /// Its children are laid out as a state diagram.
    pub is_machine: bool,
    pub(crate) inlet: Inlet,
    /// With the size of `rect`, this lets a layout place a card without reading its face.
    pub(crate) is_strip: bool,
}

impl Card {
    pub fn is_strip(&self) -> bool {
        self.is_strip
    }

    /// The height of its icon and first line.
    pub fn first_line(&self) -> f64 {
        self.rect.min.y + f64::from(self.face.icon[1])
    }

    pub(crate) fn move_to(&mut self, corner: Point) {
        self.rect = Rect::new(corner, self.rect.width(), self.rect.height());
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AreaKind {
    /// Behind a branch that has a colour.
    Branch,
    /// Around a state diagram.
    Machine,
    /// Around a state and its branch.
    State,
    /// Where a machine's transitions from any state begin.
    AnyState,
}

#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub kind: AreaKind,
    /// The branch, machine or state.
    pub row: usize,
    pub rect: Rect,
}

impl Area {
    /// Where a new arrow is pulled from.
    pub fn handle(&self) -> Point {
        Point::new(self.rect.max.x, self.rect.min.y + 19.0)
    }
}

/// A transition.
#[derive(Clone, Debug)]
pub struct Arrow {
    /// The row of its machine.
    pub machine: usize,
    /// The row that stores it: its state, or the machine for one from any state.
    pub owner: usize,
    /// Its place in the owner's list.
    pub position: usize,
    /// The row of the state that it leads to.
    pub to: usize,
    /// From its tail to its tip.
    pub points: Vec<Point>,
    pub label: Rect,
    pub texts: Vec<Text>,
}

impl Arrow {
    pub fn bounds(&self) -> Rect {
        self.points.iter().copied().map(Rect::at).fold(self.label, Rect::union)
    }

    /// From its line or its label.
    pub fn distance(&self, point: Point) -> f64 {
        let pieces = self.points.windows(2).map(|ends| Rect::between(ends[0], ends[1]));
        pieces.chain([self.label]).map(|rect| rect.distance(point)).fold(f64::INFINITY, f64::min)
    }
}

/// What a layout fills in.
#[derive(Default)]
pub(crate) struct Parts {
    pub cards: Vec<Card>,
    /// Horizontal and vertical lines.
    pub wires: Vec<Rect>,
    pub areas: Vec<Area>,
    pub arrows: Vec<Arrow>,
}

impl Parts {
    pub fn add_wire(&mut self, [x, y]: [f64; 2], [to_x, to_y]: [f64; 2]) {
        self.wires.push(Rect::between(Point::new(x, y), Point::new(to_x, to_y)));
    }
}
