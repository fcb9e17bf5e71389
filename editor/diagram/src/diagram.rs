//! A laid-out tree, and what lies where in it.

use treewright_model::format::{node_label, state_namesake};
use treewright_model::{BuiltIn, Catalog, Node, Sources};

use crate::card::{Area, AreaKind, Arrow, Card, Inlet, Parts, Style};
use crate::face::{Face, Form, Setting};
use crate::face_cache::FaceCache;
use crate::fonts::{Measure, text_width};
use crate::geometry::{Point, Rect};
use crate::index::{Hit, Index};
use crate::rows::{Fold, Folds, Rows, is_wrapper};
use crate::{compact, machine, tidy, words};

/// Around a coloured branch.
const AREA_PADDING: f64 = 3.0;

pub struct Diagram {
    pub style: Style,
    /// One for each row.
    pub cards: Vec<Card>,
    /// From back to front.
    pub areas: Vec<Area>,
    pub arrows: Vec<Arrow>,
    pub(crate) measure: Measure,
    card_index: Index,
    wire_index: Index,
    bounds: Rect,
}

impl Default for Diagram {
    fn default() -> Self {
        Self::of_parts(Style::default(), Parts::default(), text_width)
    }
}

impl Diagram {
    /// Takes time in proportion to the number of rows. Only the text of nodes that `cache` has not seen is measured.
    pub fn new(rows: &Rows, sources: &Sources, style: Style, cache: &mut FaceCache) -> Self {
        cache.begin(&sources.catalog, rows.len());
        let mut parts = Parts { cards: cards(rows, &sources.catalog, style, cache), ..Parts::default() };
        match style {
            _ if rows.is_empty() => {}
            Style::Compact => compact::arrange(rows, &mut parts, cache.measure),
            Style::TopDown | Style::LeftToRight => tidy::arrange(rows, &mut parts, style),
        }
        set_extents(rows, &mut parts);
        if style == Style::Compact {
            add_colored_areas(rows, &mut parts);
        }
        Self::of_parts(style, parts, cache.measure)
    }

    fn of_parts(style: Style, Parts { cards, wires, areas, arrows }: Parts, measure: Measure) -> Self {
        let whole = cards.first().map(|root| root.extent).unwrap_or_default();
        let bounds = areas.iter().map(|area| area.rect).chain(wires.iter().copied()).fold(whole, Rect::union);
        let card_index = Index::new(cards.iter().map(|card| card.rect).collect());
        Self { style, cards, areas, arrows, measure, card_index, wire_index: Index::new(wires), bounds }
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// The rows whose cards touch `region`, in order.
    pub fn within(&self, region: Rect) -> Vec<usize> {
        let mut rows = Vec::new();
        self.visit_cards(region, [0.0; 2], &mut |hit| rows.push(hit.items.start));
        rows
    }

    /// Visits the cards that touch `region`. Neighbours that together are narrower or lower than `grain` are one hit.
    pub fn visit_cards(&self, region: Rect, grain: [f64; 2], visit: &mut impl FnMut(Hit)) {
        self.card_index.visit(region, grain, visit);
    }

    /// Visits the horizontal and vertical lines of the wires that touch `region`.
    pub fn visit_wires(&self, region: Rect, visit: &mut impl FnMut([Point; 2])) {
        self.wire_index.visit(region, [0.0; 2], &mut |Hit { rect, .. }| visit([rect.min, rect.max]));
    }

    /// The row whose card is nearest to `point`, if one is within `reach`.
    pub fn nearest(&self, point: Point, reach: f64) -> Option<usize> {
        let distance = |row: &usize| self.cards[*row].rect.distance(point);
        let near = self.within(Rect::at(point).grown(reach, reach)).into_iter().filter(|row| distance(row) <= reach);
        near.min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }

    /// The whole wire from a row's parent to it. It is empty where there is none.
    pub fn wire_to(&self, rows: &Rows, row: usize) -> Vec<Point> {
        let Some(parent) = rows[row].parent.map(|parent| self.cards[parent].rect) else { return Vec::new() };
        let (card, from) = (&self.cards[row], parent.center());
        let (rect, to, line) = (card.rect, card.rect.center(), card.first_line());
        let points: &[[f64; 2]] = match card.inlet {
            Inlet::None => &[],
            Inlet::Top { bus } => &[[from.x, parent.max.y], [from.x, bus], [to.x, bus], [to.x, rect.min.y]],
            Inlet::Left { bus } => &[[parent.max.x, from.y], [bus, from.y], [bus, to.y], [rect.min.x, to.y]],
            Inlet::Spine { x, bus: None } => &[[x, parent.max.y], [x, line], [rect.min.x, line]],
            Inlet::Spine { x, bus: Some(bus) } => {
                &[[from.x, parent.max.y], [from.x, bus], [x, bus], [x, line], [rect.min.x, line]]
            }
        };
        points.iter().map(|[x, y]| Point::new(*x, *y)).collect()
    }

    /// Where the wire from its parent meets a card, or would.
    pub fn inlet(&self, row: usize) -> Point {
        let card = &self.cards[row];
        match card.inlet {
            Inlet::Top { .. } => Point::new(card.rect.center().x, card.rect.min.y),
            Inlet::Left { .. } => Point::new(card.rect.min.x, card.rect.center().y),
            Inlet::None | Inlet::Spine { .. } => Point::new(card.rect.min.x, card.first_line()),
        }
    }

    /// Where a wire to a new child leaves a card.
    pub fn outlet(&self, row: usize) -> Point {
        let rect = self.cards[row].rect;
        match self.style {
            Style::LeftToRight => Point::new(rect.max.x, rect.center().y),
            Style::Compact | Style::TopDown => Point::new(rect.center().x, rect.max.y),
        }
    }

    /// The row of the topmost strip on a row's card, or else the row itself.
    pub fn top_of_card(&self, row: usize) -> usize {
        row - self.cards[..row].iter().rev().take_while(|card| card.is_strip()).count()
    }

    /// The row below the strips that begin at `row`.
    pub fn body_of_card(&self, row: usize) -> usize {
        row + self.cards[row..].iter().take_while(|card| card.is_strip()).count()
    }

    /// The face that a row would have if it held `node`.
    pub fn face_for(&self, row: usize, node: &Node, catalog: &Catalog) -> Face {
        Face::new(node, catalog, self.cards[row].face.setting.clone(), self.measure)
    }
}

/// What a node's children need to know of it.
#[derive(Clone, Copy, Default)]
struct Parent<'a> {
    built_in: Option<BuiltIn>,
    /// The room for a number on its children's cards. Under a strip it stays empty, and only lines the text up.
    digits: u8,
    next_number: Option<u32>,
    /// For a strip of a state, the node further down the card that names the state.
    namesake: Option<&'a Node>,
}

/// Every row's card, not yet in its place.
fn cards(rows: &Rows, catalog: &Catalog, style: Style, cache: &mut FaceCache) -> Vec<Card> {
    let mut cards: Vec<Card> = Vec::with_capacity(rows.len());
    let mut ancestors: Vec<Parent> = Vec::new();
    let is_compact = style == Style::Compact;
    for at in 0..rows.len() {
        let (row, node) = (&rows[at], &rows[at].node);
        ancestors.truncate(row.depth);
        let above = ancestors.last().copied().unwrap_or_default();
        // The root of an embedded tree has no parent in its own file.
        let parent = row.parent.map(|parent| &*rows[parent].node).filter(|parent| !parent.children.is_empty());
        let node_type = (!node.children.is_empty()).then(|| catalog.nodes.get(&node.type_name)).flatten();
        let built_in = node_type.and_then(|known| known.built_in);
        let is_state = row.parent.is_some_and(|parent| cards[parent].is_machine);
        let namesake = if is_state { Some(state_namesake(node, catalog)) } else { above.namesake };
        let form = match row.fold {
            _ if !is_compact => Form::Box,
            Fold::Open if is_wrapper(node, catalog) => Form::Strip,
            _ if !Folds::is_branch(node) && namesake.is_none() => Form::Line,
            _ => Form::Header,
        };
        let width = match row.parent.map(|parent| &cards[parent]) {
            _ if !is_compact => tidy::CARD_WIDTH,
            Some(parent) if parent.is_strip() => parent.face.setting.width,
            _ if is_state && (at..row.end - 1).all(|strip| is_wrapper(&rows[strip].node, catalog)) => {
                compact::STATE_WIDTH
            }
            _ => compact::CARD_WIDTH,
        };
        let number = above.next_number.filter(|_| !node.disabled);
        if let Some((parent, number)) = ancestors.last_mut().zip(number) {
            parent.next_number = Some(number + 1);
        }
        let says_number = number.is_some_and(|number| begins_with_number(&node.name, number));
        let digits = if says_number { 0 } else { above.digits };
        let names_state = namesake.is_some_and(|namesake| std::ptr::eq(namesake, &**node));
        // Folding a decorator must not hide the name of its state.
        let hidden_name = namesake.filter(|_| !names_state && form != Form::Strip).map(|it| node_label(it, catalog));
        let setting = Setting {
            form,
            width,
            digits,
            role: hidden_name.or_else(|| words::role_under(above.built_in, parent?, node)),
            exits: if above.built_in == Some(BuiltIn::StateMachine) && !is_state {
                words::exits(rows, at, catalog)
            } else {
                None
            },
            names_state,
        };
        let is_machine = built_in == Some(BuiltIn::StateMachine) && row.fold == Fold::Open;
        let face = cache.face(node, setting);
        cards.push(Card {
            rect: Rect::new(Point::default(), width.into(), face.height.into()),
            extent: Rect::default(),
            face,
            number: number.filter(|_| !says_number),
            color: node.branch_color.or_else(|| cards[row.parent?].color),
            joins: [false; 2],
            flows_down: true,
            is_machine: is_compact && is_machine && machine::fits_a_diagram(node),
            inlet: Inlet::None,
            is_strip: form == Form::Strip,
        });
        let is_numbered = is_compact && words::numbers_children(node, node_type.map(AsRef::as_ref));
        ancestors.push(match form {
            Form::Strip => Parent { built_in, digits, next_number: None, namesake: namesake.filter(|_| !names_state) },
            _ if is_numbered => Parent {
                built_in,
                digits: node.children.len().ilog10() as u8 + 1,
                next_number: Some(1),
                namesake: None,
            },
            _ => Parent { built_in, ..Parent::default() },
        });
    }
    cards
}

/// Such as "2. The ambush".
fn begins_with_number(name: &str, number: u32) -> bool {
    name.split_once(['.', ')', ':']).is_some_and(|(start, _)| start.parse() == Ok(number))
}

fn set_extents(rows: &Rows, Parts { cards, areas, .. }: &mut Parts) {
    cards.iter_mut().for_each(|card| card.extent = card.rect);
    for area in areas.iter().filter(|area| area.kind == AreaKind::Machine) {
        cards[area.row].extent = cards[area.row].extent.union(area.rect);
    }
    for row in (0..rows.len()).rev() {
        if let Some(parent) = rows[row].parent {
            let mut extent = cards[row].extent;
            if let Inlet::Spine { x, .. } = cards[row].inlet {
                extent.min.x = x;
            }
            cards[parent].extent = cards[parent].extent.union(extent);
        }
    }
}

/// A line of a script and a state have no room around them, so only their cards are tinted. A machine has its own area.
fn add_colored_areas(rows: &Rows, Parts { cards, areas, .. }: &mut Parts) {
    for (row, card) in cards.iter().enumerate().filter(|(_, card)| card.color.is_some()) {
        let is_state = rows[row].parent.is_some_and(|parent| cards[parent].is_machine);
        let stands_alone = !card.joins[0] && !cards[rows[row].end - 1].joins[1];
        if rows[row].node.branch_color.is_some()
            && rows[row].fold == Fold::Open
            && stands_alone
            && !is_state
            && !card.is_machine
        {
            areas.push(Area { kind: AreaKind::Branch, row, rect: card.extent.grown(AREA_PADDING, AREA_PADDING) });
        }
    }
    areas.sort_by_key(|area| (area.row, area.kind != AreaKind::State, area.kind != AreaKind::Branch));
}
