//! The small marks and buttons on a row or a card.

use egui::{Align2, Color32, CursorIcon, Id, Pos2, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType};
use treewright_project::scenario::FinalStatus;

use super::NodeInfo;
use crate::command::{Command, DebuggerCommand, Entry, ViewCommand, entry_of};
use crate::layout::Fold;
use crate::ui::theme::{self, ColoredIcon, Colors, icon};
use crate::ui::{output_picker, widgets};
use crate::workbench::debugger::Control;

/// An icon, and what a click on it does.
type Badge = (ColoredIcon, Option<(&'static str, Command)>);

/// From right to left.
fn badges(info: &NodeInfo) -> Vec<Badge> {
    let colors: &Colors = info.scene.colors;
    let mark = |icon: &'static str, color: Color32| ColoredIcon { icon, color };
    let (file, address) = (|| info.scene.path.to_owned(), || info.address.clone());
    let finish = |status: FinalStatus| DebuggerCommand::Finish { file: file(), address: address(), status }.into();
    let status: Option<ColoredIcon> = info.status.map(|status| theme::status_look(colors, status));
    let mut badges: Vec<Badge> = match info.scene.run.control(&info.address) {
        Some(Control::Flip) => {
            let flip: Command = DebuggerCommand::Flip { file: file(), address: address() }.into();
            vec![(status.unwrap_or(mark(icon::CIRCLE_DASHED, colors.weak)), Some(("Flip", flip)))]
        }
        Some(Control::Finish) => vec![
            (status.unwrap_or(mark(icon::PLAY_CIRCLE, colors.running)), None),
            (mark(icon::X, colors.failure), Some(("Fail", finish(FinalStatus::Failure)))),
            (mark(icon::CHECK, colors.success), Some(("Finish", finish(FinalStatus::Success)))),
        ],
        None => status.map(|look| (look, None)).into_iter().collect(),
    };
    if output_picker::is_offered(info.scene.workbench, info.scene.path, &info.address) {
        badges
            .push((mark(icon::CHAT_CIRCLE_DOTS, colors.accent), Some(("Answer", DebuggerCommand::AwaitInput.into()))));
    }
    let marks: [Option<ColoredIcon>; 4] = [
        info.has_conflict.then(|| mark(icon::GIT_MERGE, colors.error)),
        info.problem.map(|severity| theme::severity_look(colors, severity)),
        info.is_uncovered.then(|| mark(icon::EYE_SLASH, colors.warning)),
        (!info.row.node.note.is_empty()).then(|| mark(icon::NOTE, colors.weak)),
    ];
    badges.extend(marks.into_iter().flatten().map(|look| (look, None)));
    badges
}

/// Shows the node's badges, each `side` wide, leftwards from `right`. Returns the x at which they end.
pub fn show_badges(ui: &Ui, id: Id, info: &NodeInfo, right: Pos2, side: f32, commands: &mut Vec<Command>) -> f32 {
    let mut edge = right;
    for badge in badges(info) {
        show_badge(ui, id, info, badge, Align2::RIGHT_CENTER.anchor_size(edge, Vec2::splat(side)), commands);
        edge.x -= side;
    }
    edge.x
}

/// A card has little room, so the node's status or problem takes the place of its icon. The other badges go leftwards
/// from `right`, on the card's `fill`. Returns the x at which they end.
pub fn show_card_badges(
    ui: &Ui,
    id: Id,
    info: &NodeInfo,
    [icon_at, right]: [Pos2; 2],
    side: f32,
    fill: Color32,
    commands: &mut Vec<Command>,
) -> f32 {
    let mut badges = badges(info);
    badges.retain(|(look, _)| look.icon != icon::NOTE || !info.row.node.show_note);
    let own_icon = ColoredIcon { color: info.look.color.gamma_multiply(info.opacity()), ..info.look };
    let first = if badges.first().is_some_and(|(look, _)| look.icon != icon::NOTE) {
        badges.remove(0)
    } else {
        (own_icon, None)
    };
    show_badge(ui, id, info, first, Rect::from_center_size(icon_at, Vec2::splat(side)), commands);
    let mut edge = right;
    for badge in badges {
        let rect = Align2::RIGHT_CENTER.anchor_size(edge, Vec2::splat(side));
        ui.painter().rect_filled(rect.shrink2(Vec2::Y), 0.0, fill);
        show_badge(ui, id, info, badge, rect, commands);
        edge.x -= side;
    }
    edge.x
}

fn show_badge(ui: &Ui, id: Id, info: &NodeInfo, (look, action): Badge, rect: Rect, commands: &mut Vec<Command>) {
    let side = rect.width();
    if let Some((verb, command)) = action {
        let label = format!("{verb} '{}'", info.title);
        let response: Response = small_button(ui, id.with(verb), rect, &label);
        let fill: Color32 = look.color.gamma_multiply(if response.hovered() { 0.35 } else { 0.14 });
        ui.painter().circle_filled(rect.center(), side / 2.0 - 0.5, fill);
        if command == DebuggerCommand::AwaitInput.into() {
            output_picker::popup(&response, info.scene.workbench, commands, info.scene.path, &info.address);
        }
        if widgets::tooltip(response, &label, "").clicked() {
            commands.push(command);
        }
    }
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        look.icon,
        theme::regular((side * 0.77).round()),
        look.color,
    );
}

/// The gutter in which a click sets or clears a breakpoint.
pub fn breakpoint_dot(ui: &Ui, id: Id, info: &NodeInfo, rect: Rect, commands: &mut Vec<Command>) {
    let verb: &str = if info.has_breakpoint { "Clear the breakpoint on" } else { "Set a breakpoint on" };
    let label = format!("{verb} '{}'", info.title);
    let response: Response = small_button(ui, id.with("breakpoint"), rect, &label);
    if info.has_breakpoint || response.hovered() {
        let color: Color32 = info.scene.colors.failure.gamma_multiply(if info.has_breakpoint { 1.0 } else { 0.45 });
        ui.painter().circle_filled(rect.center(), rect.width() * 0.28, color);
    }
    let shortcut = || entry_of(&DebuggerCommand::ToggleBreakpoint.into()).map(Entry::shortcut_text);
    let shortcut: String = response.hovered().then(shortcut).flatten().unwrap_or_default();
    if widgets::tooltip(response, &label, &shortcut).clicked() {
        let file = info.scene.rows().file(info.index).to_owned();
        commands.push(DebuggerCommand::ToggleBreakpointOn { file, id: info.row.node.id.clone() }.into());
    }
}

/// The unpainted button that folds or unfolds a node; with Alt, everything below it too.
pub fn fold_button(ui: &Ui, id: Id, info: &NodeInfo, rect: Rect, commands: &mut Vec<Command>) -> Response {
    let open = info.row.fold == Fold::Closed;
    let verb: &str = if open { "Unfold" } else { "Fold" };
    let response: Response = small_button(ui, id.with("fold"), rect, &format!("{verb} '{}'", info.title));
    if response.clicked() {
        let deep: bool = ui.input(|input| input.modifiers.alt);
        commands.push(ViewCommand::SetOpen { address: info.address.clone(), open, deep }.into());
    }
    widgets::tooltip(response, verb, "Alt+click for everything below")
}

/// Tab skips these buttons, since each has a command for the selected node.
fn small_button(ui: &Ui, id: Id, rect: Rect, label: &str) -> Response {
    let response: Response = ui.interact(rect, id, Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
    response.on_hover_cursor(CursorIcon::PointingHand)
}
