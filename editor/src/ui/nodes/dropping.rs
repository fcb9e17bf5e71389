//! A drag's payload, whether it may land where the pointer is, and the label that says so.

use std::sync::Arc;
use std::time::Duration;

use egui::{
    Align2, Color32, CursorIcon, DragAndDrop, Id, LayerId, Order, Painter, Pos2, Rect, StrokeKind, Ui, Vec2, vec2,
};
use treewright_model::format::node_label;
use treewright_model::{Name, Node};
use treewright_project::document::{Outcome, Refusal, Target};
use treewright_project::text::count;

use super::Scene;
use crate::command::{Command, NodeCommand, ViewCommand};
use crate::layout::Fold;
use crate::ui::theme::{self, RADIUS, icon, space, text};

/// How long a drag rests on a folded branch before it opens.
const UNFOLD_DELAY_SECONDS: f64 = 0.8;

#[derive(Clone, Debug, PartialEq)]
pub enum DragPayload {
    /// Nodes of the active tree.
    Nodes(Vec<Name>),
    /// A node from the palette or the files panel, which drag a plain `Node`.
    New(Arc<Node>),
}

impl DragPayload {
    pub fn current(ui: &Ui) -> Option<Arc<Self>> {
        DragAndDrop::payload(ui.ctx()).or_else(|| DragAndDrop::payload(ui.ctx()).map(Self::New).map(Arc::new))
    }

    fn title(&self, scene: &Scene) -> String {
        let title = |node: &Node| node_label(node, scene.workbench.document().catalog());
        match self {
            Self::New(node) => title(node),
            Self::Nodes(nodes) => match nodes.as_slice() {
                [only] => scene.workbench.locate(only).map(|located| title(located.node)).unwrap_or_default(),
                several => count(several.len(), "node"),
            },
        }
    }
}

/// A place to drop, by row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DropSpot {
    Root,
    Before(usize),
    After(usize),
    Into(usize),
}

impl DropSpot {
    /// The spot at `share` of the way through a row or card, in the direction that its siblings follow.
    pub fn at(scene: &Scene, row: usize, share: f64) -> Self {
        let edge: f64 = if scene.takes_children(row) { 0.25 } else { 0.5 };
        match row {
            0 if scene.takes_children(row) => Self::Into(row),
            _ if share < edge => Self::Before(row),
            _ if share >= 1.0 - edge => Self::After(row),
            _ => Self::Into(row),
        }
    }

    pub fn target(self, scene: &Scene) -> Target {
        match self {
            Self::Root => Target::Root,
            Self::Before(row) => Target::Before(scene.rows().address(row)),
            Self::After(row) => Target::After(scene.rows().address(row)),
            Self::Into(row) => Target::Into(scene.rows().address(row)),
        }
    }
}

/// Whether a drop is allowed, cached while the pointer stays on one spot. Checking a large move is too slow for every frame.
struct DropCheck {
    payload: DragPayload,
    target: Target,
    revision: u64,
    outcome: Outcome,
    since: f64,
}

#[derive(Default)]
pub struct DropHandler {
    check: Option<DropCheck>,
}

impl DropHandler {
    /// Holds `payload` over `spot`, and drops it there on release. Returns the colour of the insertion mark.
    pub fn hover(
        &mut self,
        ui: &Ui,
        scene: &Scene,
        payload: &DragPayload,
        spot: DropSpot,
        commands: &mut Vec<Command>,
    ) -> Color32 {
        let (target, revision): (Target, u64) = (spot.target(scene), scene.workbench.document().revision());
        let now: f64 = ui.input(|input| input.time);
        self.check.take_if(|old| old.target != target || old.revision != revision || old.payload != *payload);
        let check: &DropCheck = self.check.get_or_insert_with(|| {
            let outcome: Outcome = match payload {
                DragPayload::Nodes(nodes) => scene.workbench.can_move(nodes, &target),
                DragPayload::New(_) => scene.workbench.can_insert(&target),
            };
            DropCheck { payload: payload.clone(), target: target.clone(), revision, outcome, since: now }
        });
        let color: Color32 = Self::show_outcome(ui, scene, &payload.title(scene), &check.outcome);
        if let DropSpot::Into(row) = spot
            && scene.rows()[row].fold == Fold::Closed
        {
            if now - check.since >= UNFOLD_DELAY_SECONDS {
                commands
                    .push(ViewCommand::SetOpen { address: scene.rows().address(row), open: true, deep: false }.into());
            }
            ui.ctx().request_repaint_after(Duration::from_secs_f64(UNFOLD_DELAY_SECONDS / 4.0));
        }
        if ui.input(|input| input.pointer.primary_released()) {
            // A drop that is not allowed is sent too: its refusal stays on screen as a notice.
            commands.push(match payload {
                DragPayload::Nodes(nodes) => NodeCommand::Move { nodes: nodes.clone(), target }.into(),
                DragPayload::New(node) => {
                    NodeCommand::Add { node: Node::clone(node).into(), target: Some(target) }.into()
                }
            });
            self.check = None;
        }
        color
    }

    /// The pointer is over the view, but nowhere that `payload` could go.
    pub fn hover_nowhere(&mut self, ui: &Ui, scene: &Scene, payload: &DragPayload) {
        self.check = None;
        paint_label(ui, scene, payload.title(scene), scene.colors.weak);
    }

    /// Says beside the pointer what a release would do, or why it cannot. Returns the colour of the insertion mark.
    pub fn show_outcome(ui: &Ui, scene: &Scene, words: &str, outcome: &Outcome) -> Color32 {
        match outcome {
            Ok(()) => {
                paint_label(ui, scene, words.to_owned(), scene.colors.text);
                scene.colors.accent
            }
            Err(Refusal(reason)) => {
                paint_label(ui, scene, format!("{} {reason}", icon::PROHIBIT), scene.colors.error);
                ui.ctx().set_cursor_icon(CursorIcon::NotAllowed);
                scene.colors.error
            }
        }
    }
}

fn paint_label(ui: &Ui, scene: &Scene, words: String, color: Color32) {
    let Some(pointer) = ui.ctx().pointer_latest_pos() else { return };
    let id = Id::new("drag label");
    ui.ctx().accesskit_node_builder(id, |node| {
        node.set_role(egui::accesskit::Role::Status);
        node.set_label(words.as_str());
    });
    let painter: Painter = ui.ctx().layer_painter(LayerId::new(Order::Tooltip, id));
    let galley = painter.layout(words, theme::regular(text::BODY), color, 280.0);
    let padding: Vec2 = vec2(space::M, space::S + 1.0);
    let wanted: Rect = Align2::LEFT_TOP.anchor_size(pointer + Vec2::splat(space::XL), galley.size() + 2.0 * padding);
    let rect: Rect = wanted.translate((ui.ctx().content_rect().max - wanted.max).min(Vec2::ZERO));
    painter.add(ui.visuals().popup_shadow.as_shape(rect, RADIUS));
    painter.rect(rect, RADIUS, scene.colors.card, (1.0, scene.colors.border), StrokeKind::Inside);
    painter.galley(rect.min + padding, galley, color);
}

/// How far to move a view's contents in this frame while a drag holds the pointer near its edge.
pub fn edge_scroll(ui: &Ui, view: Rect, pointer: Pos2) -> Vec2 {
    const BAND: f32 = 24.0;
    const POINTS_PER_SECOND: f32 = 700.0;
    let depth: Vec2 = (view.shrink2(Vec2::splat(BAND).min(view.size() / 2.0)).clamp(pointer) - pointer) / BAND;
    if depth != Vec2::ZERO {
        ui.ctx().request_repaint();
    }
    depth.clamp(Vec2::splat(-2.0), Vec2::splat(2.0)) * POINTS_PER_SECOND * ui.input(|input| input.stable_dt.min(0.05))
}
