//! The compact layout.
//!
//! A branch that fits in the height left for it is *stacked*: its children are indented below it, like a script. Any
//! other is *spread*: its children fill columns below it, from top to bottom and then from left to right. A run of
//! leaves is one block, which is never split between columns.

use crate::card::{Area, AreaKind, Inlet, Parts};
use crate::fonts::Measure;
use crate::geometry::{Point, Rect};
use crate::machine::{self, Routes};
use crate::rows::Rows;

pub const CARD_WIDTH: f32 = 232.0;
/// A state that shows no branch is narrower, so that more of a diagram fits.
pub const STATE_WIDTH: f32 = 176.0;
/// From the left of a card to the line that its stacked children hang from.
const SPINE: f64 = 6.0;
const INDENT: f64 = 12.0;
/// Between the blocks of a stacked branch.
const STACK_GAP: f64 = 6.0;
/// Between the branches in one column of a spread one.
const BRANCH_GAP: f64 = 12.0;
const COLUMN_GAP: f64 = 14.0;
/// From a spread branch's card to its columns.
const LEVEL_GAP: f64 = 22.0;
/// A small tree aims at about this many columns.
const COLUMNS: f64 = 3.0;
/// A large tree aims at this height, which a window 900 points high can show.
const MAX_HEIGHT: f64 = 860.0;
/// A branch this low is stacked however deep it lies.
const MIN_ROOM: f64 = 420.0;
/// Between a state's cards and its frame.
const STATE_PADDING: f64 = 6.0;
const MACHINE_PADDING: f64 = 16.0;

/// Siblings that stay together: a run of leaves, or one branch. They are the rows `first..end`.
#[derive(Clone, Copy)]
struct Block {
    first: usize,
    end: usize,
    is_run: bool,
    /// When stacked.
    height: f64,
}

struct Arranger<'a> {
    rows: &'a Rows,
    parts: &'a mut Parts,
    measure: Measure,
    /// The height of each row's branch when it is stacked. One that holds a state diagram cannot be, and has infinity.
    stacked: Vec<f64>,
}

pub fn arrange(rows: &Rows, parts: &mut Parts, measure: Measure) {
    let total: f64 = parts.cards.iter().map(|card| card.rect.height()).sum();
    let mut arranger = Arranger { rows, parts, measure, stacked: vec![0.0; rows.len()] };
    for row in (0..rows.len()).rev() {
        arranger.stacked[row] = arranger.stacked_height(row);
    }
    arranger.place(0, Point::default(), (total / COLUMNS + 2.0 * LEVEL_GAP).min(MAX_HEIGHT));
}

impl Arranger<'_> {
    /// The row below the strips that begin at `row`.
    fn body(&self, row: usize) -> usize {
        row + self.parts.cards[row..].iter().take_while(|card| card.is_strip()).count()
    }

    /// Whether it shows nothing below its card.
    fn is_leaf(&self, row: usize) -> bool {
        self.rows[row].end == self.body(row) + 1
    }

    /// The block that begins at a child of `parent`.
    fn block_at(&self, parent: usize, first: usize) -> Option<Block> {
        let limit = self.rows[parent].end;
        if first == limit {
            return None;
        }
        let mut block =
            Block { first, end: self.rows[first].end, is_run: self.is_leaf(first), height: self.stacked[first] };
        while block.is_run && block.end < limit && self.is_leaf(block.end) {
            (block.end, block.height) = (self.rows[block.end].end, block.height + self.stacked[block.end]);
        }
        Some(block)
    }

    fn blocks(&self, parent: usize) -> impl Iterator<Item = Block> {
        std::iter::successors(self.block_at(parent, parent + 1), move |block| self.block_at(parent, block.end))
    }

    /// Whether all its children are leaves, which then share its card.
    fn is_script(&self, body: usize) -> bool {
        !self.parts.cards[body].is_machine && self.rows.children(body).all(|child| self.is_leaf(child))
    }

    fn stacked_height(&self, row: usize) -> f64 {
        let card = &self.parts.cards[row];
        let gap = if card.is_strip() || self.is_script(row) { 0.0 } else { STACK_GAP };
        let below: f64 = self.blocks(row).map(|block| gap + block.height).sum();
        if card.is_machine { f64::INFINITY } else { card.rect.height() + below }
    }

    fn stacks(&self, row: usize, room: f64) -> bool {
        self.stacked[row] <= room || self.is_script(self.body(row))
    }

    /// Places a branch with its top left at `corner`, in `room` of height if it can, and returns what it covers.
    fn place(&mut self, row: usize, corner: Point, room: f64) -> Rect {
        let body = self.body(row);
        if self.parts.cards[body].is_machine {
            self.place_machine(row, body, corner)
        } else if self.stacks(row, room) {
            self.stack(row, body, corner)
        } else {
            self.spread(row, body, corner, room)
        }
    }

    /// Places the rows `first..end` as one card.
    fn join(&mut self, first: usize, end: usize, corner: Point) -> Rect {
        let mut next = corner;
        for (card, row) in self.parts.cards[first..end].iter_mut().zip(first..) {
            card.move_to(next);
            card.joins = [row > first, row + 1 < end];
            next.y = card.rect.max.y;
        }
        self.parts.cards[first].rect.union(self.parts.cards[end - 1].rect)
    }

    fn place_block(&mut self, block: Block, corner: Point, room: f64) -> Rect {
        if block.is_run { self.join(block.first, block.end, corner) } else { self.place(block.first, corner, room) }
    }

    /// Wires each sibling in a block to the vertical line at `x`, and returns the y of the last.
    fn hang(&mut self, block: Block, x: f64, bus: Option<f64>) -> f64 {
        let (mut row, mut y) = (block.first, 0.0);
        while row < block.end {
            let card = &mut self.parts.cards[row];
            (card.inlet, y) = (Inlet::Spine { x, bus }, card.first_line());
            let left = card.rect.min.x;
            self.parts.add_wire([x, y], [left, y]);
            row = self.rows[row].end;
        }
        y
    }

    fn stack(&mut self, row: usize, body: usize, corner: Point) -> Rect {
        if self.is_script(body) {
            return self.join(row, self.rows[row].end, corner);
        }
        let head = self.join(row, body + 1, corner);
        let (mut covered, mut last) = (head, head.max.y);
        for block in self.blocks(body).collect::<Vec<Block>>() {
            let corner = Point::new(corner.x + INDENT, covered.max.y + STACK_GAP);
            covered = covered.union(self.place_block(block, corner, f64::INFINITY));
            last = self.hang(block, head.min.x + SPINE, None);
        }
        self.parts.add_wire([head.min.x + SPINE, head.max.y], [head.min.x + SPINE, last]);
        covered
    }

    /// Fills columns in order. A branch that has to spread gets one to itself.
    fn columns(&self, parent: usize, room: f64) -> Vec<Vec<Block>> {
        let mut columns: Vec<Vec<Block>> = Vec::new();
        let mut filled = f64::INFINITY;
        for block in self.blocks(parent) {
            match columns.last_mut() {
                Some(column) if filled + block.height <= room => column.push(block),
                _ => {
                    columns.push(vec![block]);
                    filled = 0.0;
                }
            }
            filled += block.height + BRANCH_GAP;
        }
        columns
    }

    fn head_height(&self, row: usize, body: usize) -> f64 {
        self.parts.cards[row..=body].iter().map(|card| card.rect.height()).sum()
    }

    fn spread(&mut self, row: usize, body: usize, corner: Point, room: f64) -> Rect {
        let top = corner.y + self.head_height(row, body) + LEVEL_GAP;
        let (left_over, bus) = (room - (top - corner.y), top - LEVEL_GAP / 2.0);
        let room = left_over.max(MIN_ROOM);
        let (mut covered, mut left) = (Rect::at(corner), corner.x);
        // For each column, where it meets the bus, and the middle of its first card.
        let mut ends: Vec<(f64, f64)> = Vec::new();
        // The main parts of a small tree stand side by side, although they would fit in one column.
        for column in self.columns(body, if row == 0 { left_over } else { room }) {
            let (rect, x) = self.place_column(&column, Point::new(left, top), bus, room);
            ends.push((x, self.parts.cards[column[0].first].rect.center().x));
            (covered, left) = (covered.union(rect), rect.max.x + COLUMN_GAP);
        }
        let (first, last) = (ends[0], ends[ends.len() - 1]);
        let width = self.parts.cards[body].rect.width();
        let middle = first.1.midpoint(last.1).max(corner.x + width / 2.0);
        let head = self.join(row, body + 1, Point::new(middle - width / 2.0, corner.y));
        self.parts.add_wire([middle, head.max.y], [middle, bus]);
        self.parts.add_wire([first.0.min(middle), bus], [last.0.max(middle), bus]);
        covered.union(head)
    }

    /// Returns what the column covers, and the x at which it meets the bus.
    fn place_column(&mut self, column: &[Block], corner: Point, bus: f64, room: f64) -> (Rect, f64) {
        if let [only] = column
            && self.rows[only.first].end == only.end
        {
            let covered = self.place_block(*only, corner, room);
            let card = &mut self.parts.cards[only.first];
            (card.inlet, card.flows_down) = (Inlet::Top { bus }, false);
            let x = card.rect.center().x;
            self.parts.add_wire([x, bus], [x, corner.y]);
            return (covered, x);
        }
        let (mut covered, mut next, mut last) = (Rect::at(corner), corner.moved(INDENT - SPINE, 0.0), bus);
        for block in column {
            covered = covered.union(self.place_block(*block, next, room));
            last = self.hang(*block, corner.x, Some(bus));
            next.y = covered.max.y + BRANCH_GAP;
        }
        self.parts.add_wire([corner.x, bus], [corner.x, last]);
        (covered, corner.x)
    }

    /// The states stand in a row, in a frame that the machine's own card straddles.
    fn place_machine(&mut self, row: usize, body: usize, corner: Point) -> Rect {
        let routes = Routes::new(self.rows, body, self.measure);
        let head_height = self.head_height(row, body);
        let top = corner.y + head_height + MACHINE_PADDING + routes.height_above();
        // The frame of the machine's area is only known at the end, but it lies behind those of the states.
        let frame_at = self.parts.areas.len();
        self.parts.areas.push(Area { kind: AreaKind::Machine, row: body, rect: Rect::default() });
        let any = Rect::new(Point::new(corner.x + MACHINE_PADDING, top), machine::ANY_STATE[0], machine::ANY_STATE[1]);
        self.parts.areas.push(Area { kind: AreaKind::AnyState, row: body, rect: any });
        let mut slots = vec![any];
        for state in self.rows.children(body) {
            let left = routes.next_left(&slots, f64::from(STATE_WIDTH) + 2.0 * STATE_PADDING);
            let at = self.parts.areas.len();
            self.parts.areas.push(Area { kind: AreaKind::State, row: state, rect: Rect::default() });
            let covered = self.place(state, Point::new(left + STATE_PADDING, top + STATE_PADDING), MAX_HEIGHT);
            self.parts.areas[at].rect = covered.grown(STATE_PADDING, STATE_PADDING);
            self.parts.cards[state].flows_down = false;
            slots.push(self.parts.areas[at].rect);
        }
        let arrows = routes.into_arrows(&slots);
        let inside = slots.iter().copied().chain(arrows.iter().map(|arrow| arrow.bounds())).fold(any, Rect::union);
        self.parts.arrows.extend(arrows);
        let mut frame = inside.grown(MACHINE_PADDING, MACHINE_PADDING);
        frame.min.y = corner.y + head_height - self.parts.cards[body].rect.height() / 2.0;
        self.parts.areas[frame_at].rect = frame;
        let width = self.parts.cards[body].rect.width();
        frame.union(self.join(row, body + 1, Point::new(frame.center().x - width / 2.0, corner.y)))
    }
}
