//! The property panel, generated from the catalog for whatever is selected.

mod binding;
mod candidates;
mod names;
mod param;
mod selected;
mod slot;
mod source;
#[cfg(test)]
mod tests;
mod transitions;

use egui::{Align, Id, Label, Layout, RichText, ScrollArea, Ui};
use param::Param;
use selected::Selected;
use slot::Slot;
use treewright_model::format::{caption, type_title};
use treewright_model::{Diagnostic, Name, Node, NodeType, Place, Tree};
use treewright_project::document::{Transaction, display_name};
use treewright_project::text;

use super::actions;
use super::result_list::problem_notice;
use super::swatches;
use super::theme::{self, icon, space};
use super::values::{TextField, field_row, is_block};
use super::widgets::{empty_hint, icon_button, named, section_heading};
use crate::command::{Command, NodeCommand, PanelRequest, RefactorCommand};
use crate::workbench::{Request, Workbench};

/// More nodes than this are not compared on every frame.
const MAX_EDITED: usize = 1_000;

#[derive(Default)]
pub struct PropertiesPanel {}

impl PropertiesPanel {
    /// `below_title` draws what the debugger has to say about the node.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workbench: &Workbench,
        commands: &mut Vec<Command>,
        below_title: &mut dyn FnMut(&mut Ui, &mut Vec<Command>),
    ) {
        let Some((path, tree)) = workbench.active_path().zip(workbench.active_tree()) else { return };
        if workbench.selection().len() > MAX_EDITED {
            let hint = format!("Select at most {MAX_EDITED} nodes to edit them together.");
            return empty_hint(ui, icon::SELECTION_ALL, &hint);
        }
        let selected: Option<Selected> = Selected::new(workbench);
        let id: Id = selected.as_ref().map_or(Id::new(workbench.tab_id()), |selected| selected.id);
        ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, |ui| {
            ui.push_id(id, |ui| match &selected {
                Some(selected) => {
                    title(ui, selected, commands);
                    below_title(ui, commands);
                    if !candidates::selected_candidate(ui, selected, commands) {
                        nodes(ui, selected, commands);
                    }
                }
                None => whole_tree(ui, workbench, path, tree, commands),
            });
        });
    }
}

fn whole_tree(ui: &mut Ui, workbench: &Workbench, path: &str, tree: &Tree, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(icon::TREE_STRUCTURE).size(theme::text::ICON).color(theme::colors(ui).embedded));
        ui.add(Label::new(RichText::new(display_name(path)).heading().strong()).truncate());
    });
    let nodes: usize = workbench.document().index(path).map_or(0, |index| index.node_count());
    ui.weak(format!("{} · {}", text::count(nodes, "node"), text::count(tree.blackboard.len(), "key")));
    for problem in workbench.problems(path).iter().filter(|problem| problem.place == Place::File) {
        problem_notice(ui, workbench, problem, commands);
    }
    section_heading(ui, "Description");
    let id = Id::new(("description", workbench.tab_id()));
    let field = TextField::new(id, "Description text", &tree.description);
    if let Some(typed) = field.hint("What this tree does. The palette shows it.").rows(4).show(ui).typed {
        let edit = Transaction::new("Describe the tree").merging(format!("description:{path}"));
        commands.push(edit.edit_tree(path, move |tree| tree.description = typed.clone()).into());
    }
    actions::button(ui, workbench, commands, "Find uses of this tree", RefactorCommand::FindUsesOfTree);
}

fn title(ui: &mut Ui, selected: &Selected, commands: &mut Vec<Command>) {
    let type_name: Option<&Name> = selected.common(|node| &node.type_name);
    let spec: Option<&NodeType> =
        type_name.and_then(|name| selected.workbench.document().catalog().nodes.get(name)).map(|spec| &**spec);
    let words: String = match (type_name, selected.nodes.len()) {
        (Some(name), 1) => type_title(name),
        (Some(name), count) => format!("{} × {count}", type_title(name)),
        (None, count) => text::count(count, "node"),
    };
    let heading = Label::new(RichText::new(words).heading().strong()).truncate();
    ui.horizontal(|ui| {
        if type_name.is_some() {
            ui.label(theme::node_look(theme::colors(ui), spec).text());
        }
        if let Some(built_in) = spec.and_then(|spec| spec.built_in) {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if icon_button(ui, icon::QUESTION, "Open the node reference").clicked() {
                    commands
                        .push(PanelRequest::Help(format!("nodes.md#{}", built_in.name().to_lowercase()).into()).into());
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(heading));
            });
        } else {
            ui.add(heading);
        }
    });
    if let Some(spec) = spec.filter(|spec| !spec.help.is_empty()) {
        ui.add(Label::new(RichText::new(&spec.help).weak()).wrap());
    }
    if let Some(name) = type_name.filter(|_| spec.is_some_and(|spec| spec.placeholder)) {
        ui.horizontal_wrapped(|ui| {
            ui.label(theme::detail("A placeholder: the game lacks it so far."));
            if icon_button(ui, icon::PENCIL_SIMPLE, "Edit this placeholder type").clicked() {
                commands.push(PanelRequest::Declare { name: name.clone(), then: None }.into());
            }
        });
    }
    if Some(selected.primary().file) != selected.workbench.active_path() {
        let file: &str = display_name(selected.primary().file);
        ui.add(Label::new(theme::detail(format!("Part of {file}: a change shows wherever that is embedded."))).wrap());
    }
}

fn nodes(ui: &mut Ui, selected: &Selected, commands: &mut Vec<Command>) {
    let slots = selected.slots();
    let undeclared = selected.undeclared(&slots);
    // The problems of a parameter that has a field of its own are shown there.
    let has_field = |problem: &Diagnostic| slots.iter().any(|slot| slot.shows(problem));
    for problem in selected.problems.iter().filter(|problem| !has_field(problem)) {
        problem_notice(ui, selected.workbench, problem, commands);
    }
    ui.add_space(space::XS);
    name(ui, selected, if slots.iter().any(|slot| slot.param.name == "name") { "Node name" } else { "Name" }, commands);
    let wanted = asked_for(selected, &slots);
    let (settings, mut params): (Vec<&Slot>, Vec<&Slot>) = slots.iter().partition(|slot| slot.is_setting);
    params.sort_by_key(|slot| is_block(&slot.param.spec));
    for slot in &params {
        Param::new(selected, slot).show(ui, wanted == Some(slot), commands);
    }
    candidates::choices(ui, selected, commands);
    if selected.nodes.len() == 1 && selected.primary().node.embedded_path().is_some() {
        ui.horizontal_wrapped(|ui| {
            actions::button(ui, selected.workbench, commands, "Open the tree", Command::OpenEmbedded(None));
            actions::button(ui, selected.workbench, commands, "Inline it", RefactorCommand::Inline);
        });
    }
    if !undeclared.is_empty() {
        section_heading(ui, "Not in the catalog");
        undeclared.iter().for_each(|slot| Param::new(selected, slot).show(ui, false, commands));
    }
    if !params.is_empty() || !undeclared.is_empty() {
        ui.separator();
    }
    for slot in &settings {
        Param::new(selected, slot).show(ui, wanted == Some(slot), commands);
    }
    if !settings.is_empty() {
        ui.separator();
    }
    enabled(ui, selected, commands);
    let color = selected.common(|node| node.branch_color);
    field_row(ui, "Tint", "The colour of this branch on the graph.", |ui| swatches::show(ui, color, commands));
    allowed_warnings(ui, selected, commands);
    note(ui, selected, commands);
}

/// The parameter that a command wants the keyboard in.
fn asked_for<'a>(selected: &Selected, slots: &'a [Slot]) -> Option<&'a Slot> {
    let asked: &Option<Name> = selected.workbench.requests().iter().find_map(|request| match request {
        Request::Panel(PanelRequest::EditParam(param)) => Some(param),
        _ => None,
    })?;
    let node: &Node = selected.primary().node;
    let has_problem = |slot: &Slot| selected.problems.iter().any(|problem| slot.shows(problem));
    let is_wanting = |slot: &Slot| {
        slot.get(node).is_none()
            && (slot.param.spec.is_required() || slot.param.spec.output && !slot.param.spec.optional)
    };
    slots.iter().min_by_key(|slot| match asked {
        Some(param) => (slot.place(&node.id) != Place::Param(node.id.clone(), param.clone()), false),
        None => (!has_problem(slot), !is_wanting(slot)),
    })
}

fn name(ui: &mut Ui, selected: &Selected, label: &str, commands: &mut Vec<Command>) {
    let stored: Option<&String> = selected.common(|node| &node.name);
    let hint: String = match (stored, &selected.nodes[..]) {
        (_, [only]) => caption(only.node, selected.workbench.document().catalog()),
        (Some(_), _) => "No name".to_owned(),
        (None, _) => selected::MIXED.to_owned(),
    };
    let field = TextField::new(selected.id.with("name"), label, stored.cloned().unwrap_or_default()).hint(hint);
    if let Some(typed) = field_row(ui, label, "Shown in place of the caption.", |ui| field.show(ui).typed) {
        commands.push(selected.edit("Rename", move |node| node.name = typed.clone()).into());
    }
}

fn enabled(ui: &mut Ui, selected: &Selected, commands: &mut Vec<Command>) {
    let stored: Option<bool> = selected.common(|node| node.disabled);
    let mut is_disabled = stored == Some(true);
    let switch = |ui: &mut Ui| ui.add(egui::Checkbox::without_text(&mut is_disabled).indeterminate(stored.is_none()));
    if named(field_row(ui, "Disabled", "A disabled branch runs as if it were not there.", switch), "Disabled").changed()
    {
        commands.push(
            selected
                .edit(if is_disabled { "Disable" } else { "Enable" }, move |node| node.disabled = is_disabled)
                .into(),
        );
    }
}

fn allowed_warnings(ui: &mut Ui, selected: &Selected, commands: &mut Vec<Command>) {
    let Some(allowed) = selected.common(|node| &node.allow).filter(|allowed| !allowed.is_empty()) else { return };
    section_heading(ui, "Allowed warnings");
    for name in allowed {
        ui.horizontal(|ui| {
            let label = format!("Warn of {name} again");
            if icon_button(ui, icon::X, &label).clicked() {
                let name = name.clone();
                commands.push(selected.edit(&label, move |node| node.allow.retain(|other| *other != name)).into());
            }
            ui.add(Label::new(name.as_str()).truncate());
        });
    }
}

fn note(ui: &mut Ui, selected: &Selected, commands: &mut Vec<Command>) {
    section_heading(ui, "Note");
    let stored: Option<&String> = selected.common(|node| &node.note);
    let field = TextField::new(selected.id.with("note"), "Note text", stored.cloned().unwrap_or_default());
    let hint: &str = if stored.is_some() { "For yourself and your team." } else { selected::MIXED };
    if let Some(typed) = field.hint(hint).rows(3).show(ui).typed {
        commands.push(selected.edit("Edit the note", move |node| node.note = typed.clone()).into());
    }
    if selected.workbench.can(&NodeCommand::ToggleNote.into())
        && ui.checkbox(&mut selected.workbench.shows_note(), "Show it on the graph").changed()
    {
        commands.push(NodeCommand::ToggleNote.into());
    }
}
