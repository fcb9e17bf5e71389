//! The form in which a designer declares a node type that the game lacks so far, or edits one.

use std::sync::Arc;

use egui::{Id, ScrollArea, Ui};
use indexmap::IndexMap;
use treewright_model::format::type_title;
use treewright_model::{Catalog, Json, Kind, Name, Node, NodeType, ParamSpec, Type, bound_key};
use treewright_project::document::{Content, Structure, Target};
use treewright_project::merge::{Side, Wording, merge_content};
use treewright_project::refactor::{Declaration, remove_placeholder, type_name_from};
use treewright_project::search::{Symbol, Use, find_uses};

use super::dialogs::{buttons, heading, modal};
use super::panel::Panel;
use super::values::{
    TextField, ValueEditor, column, drop_down, error_label, field_row, fields_editor, focus_when_shown,
};
use super::widgets::section_heading;
use crate::command::{Command, PanelRequest, Pick, RefactorCommand};
use crate::workbench::{Request, Workbench};

const KINDS: [(Kind, &str); 3] = [
    (Kind::Action, "Action: takes time"),
    (Kind::Command, "Command: done at once"),
    (Kind::Condition, "Condition: answers yes or no"),
];

#[derive(Default)]
pub struct DeclareDialog {
    form: Option<Form>,
    /// A field other than the name had the keyboard in the previous frame.
    was_in_field: bool,
}

struct Form {
    /// The name as it is typed.
    words: String,
    declaration: Declaration,
    then: Option<Pick>,
    /// The edited type as the catalog last had it.
    stored: Option<Arc<NodeType>>,
    /// What another program has changed too while the form was open.
    conflicts: Vec<Wording>,
}

impl Panel for DeclareDialog {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let id = Id::new("declare");
        for request in workbench.requests() {
            if let Request::Panel(PanelRequest::Declare { name, then }) = request {
                self.form = Some(Form::new(workbench, name, then.clone()));
                focus_when_shown(ui.ctx(), id.with("name"));
            }
        }
        let Some(form) = &mut self.form else { return };
        form.follow_catalog(workbench.document().catalog());
        // Escape first leaves a list or a field.
        let may_close = !egui::Popup::is_any_open(ui.ctx()) && !self.was_in_field;
        let dialog = modal(ui, id).show(ui.ctx(), |ui| {
            ui.set_width(460.0);
            heading(ui, if form.declaration.was.is_some() { "Edit a placeholder type" } else { "Declare a node type" });
            ui.weak("Use it and rehearse with it now. When the game gets a type of this name, that takes its place.");
            ui.add_space(super::theme::space::S);
            let is_naming: bool = ui.memory(|memory| memory.has_focus(id.with("name")));
            let is_entered = is_naming && ui.input_mut(|input| input.consume_key(Default::default(), egui::Key::Enter));
            let height: f32 = ui.ctx().content_rect().height() - 250.0;
            ScrollArea::vertical().max_height(height).show(ui, |ui| form.fields(ui, id, workbench));
            form.buttons(ui, workbench, is_entered, commands)
        });
        self.was_in_field = ui.memory(|memory| memory.focused().is_some_and(|focused| focused != id.with("name")));
        // A stray click outside must not throw the form away.
        if dialog.inner || may_close && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.form = None;
        }
    }
}

impl Form {
    fn new(workbench: &Workbench, name: &Name, then: Option<Pick>) -> Self {
        let existing: Option<&Arc<NodeType>> =
            workbench.document().catalog().nodes.get(name).filter(|spec| spec.placeholder);
        let spec: NodeType =
            existing.map_or_else(|| guessed(workbench, name, then.as_ref()), |spec| NodeType::clone(spec));
        let declaration =
            Declaration { was: existing.map(|_| name.clone()), name: name.clone(), spec, renamed_params: Vec::new() };
        Self { words: name.to_string(), declaration, then, stored: existing.cloned(), conflicts: Vec::new() }
    }

    /// Merges another program's changes to the type into the form, so that applying it does not take them back.
    fn follow_catalog(&mut self, catalog: &Catalog) {
        let (Some(name), Some(stored)) = (&self.declaration.was, &mut self.stored) else { return };
        let Some(current) = catalog.nodes.get(name).filter(|current| *current != stored) else { return };
        let [base, mine, disk] = [&**stored, &self.declaration.spec, &**current].map(|spec| {
            Content::from(Catalog { nodes: [(name.clone(), Arc::new(spec.clone()))].into(), ..Catalog::default() })
        });
        let merged = merge_content(Some(&base), &mine, &disk, Side::Ours, catalog);
        if let Some(spec) = merged.value.as_catalog().and_then(|merged| merged.nodes.get(name)) {
            self.declaration.spec = NodeType::clone(spec);
        }
        self.conflicts.extend(merged.conflicts);
        *stored = current.clone();
    }

    fn fields(&mut self, ui: &mut Ui, id: Id, workbench: &Workbench) {
        let spec: &mut NodeType = &mut self.declaration.spec;
        if text_row(ui, id.with("name"), "Type name", "Such as Open gate", &mut self.words) {
            self.declaration.name = type_name_from(&self.words);
        }
        if spec.kind.is_leaf() {
            spec.kind = field_row(ui, "Kind", "", |ui| drop_down(ui, id.with("kind"), "Kind", &spec.kind, &KINDS))
                .unwrap_or(spec.kind);
        }
        text_row(ui, id.with("category"), "Category", "Where the palette lists it", &mut spec.category);
        text_row(ui, id.with("help"), "What it does", "For the palette, and for the programmer", &mut spec.help);
        let example: String = spec.params.keys().take(1).map(|param| format!(" {{{param}}}")).collect();
        let hint = format!("Such as {}{example}", type_title(&self.declaration.name));
        text_row(ui, id.with("caption"), "Caption", &hint, &mut spec.caption);
        section_heading(ui, "Parameters");
        let more = |ui: &mut Ui, id: Id, label: &str, param: &ParamSpec| param_details(ui, id, label, param, workbench);
        if let Some(params) =
            fields_editor(ui, id.with("params"), "parameter", &spec.params, workbench.document().sources(), more)
        {
            let renames = spec
                .params
                .keys()
                .zip(params.keys())
                .filter(|(old, new)| old != new && params.len() == spec.params.len());
            for (old, new) in renames {
                spec.caption = spec.caption.replace(&format!("{{{old}}}"), &format!("{{{new}}}"));
                self.declaration.renamed_params.push((old.clone(), new.clone()));
            }
            spec.params = params;
        }
    }

    /// Returns whether to close the form.
    fn buttons(&self, ui: &mut Ui, workbench: &Workbench, is_entered: bool, commands: &mut Vec<Command>) -> bool {
        let (document, declaration) = (workbench.document(), &self.declaration);
        let verdict: Result<(), String> = declaration.check(document.catalog());
        verdict.as_ref().inspect_err(|cause| error_label(ui, cause)).ok();
        for Wording { title, theirs, .. } in &self.conflicts {
            error_label(ui, &format!("{title} is now {theirs} on disk. Apply replaces it, and Cancel keeps it."));
        }
        let labels: &[&str] =
            if declaration.was.is_some() { &["Apply", "Cancel", "Remove the type"] } else { &["Declare", "Cancel"] };
        match (buttons(ui, labels.iter().copied()).or(is_entered.then_some(0)), &declaration.was) {
            (Some(0), _) if verdict.is_ok() => {
                commands.push(RefactorCommand::Declare(Box::new(declaration.clone())).into());
                commands.extend(self.then.clone().map(|pick| pick.answer(Node::new("", declaration.name.clone()))));
            }
            (Some(1), _) => {}
            (Some(2), Some(was)) => commands.push(remove_placeholder(document, was).into()),
            _ => return false,
        }
        true
    }
}

/// Returns whether it was changed.
fn text_row(ui: &mut Ui, id: Id, label: &str, hint: &str, text: &mut String) -> bool {
    let field = TextField::new(id, label, text.as_str()).hint(hint);
    field_row(ui, label, "", |ui| field.show(ui).typed).map(|typed| *text = typed).is_some()
}

fn param_details(ui: &mut Ui, id: Id, label: &str, param: &ParamSpec, workbench: &Workbench) -> Option<ParamSpec> {
    let mut edited = param.clone();
    let value = |ui: &mut Ui, name: &str, spec: &ParamSpec, current: Option<&Json>| {
        let label = format!("{name} of {label}");
        ValueEditor::new(workbench, id.with(name), &label, spec, current)
            .blank(if name == "Default" { "None" } else { name })
            .show(ui)
    };
    if !param.output
        && let Some(default) = field_row(ui, "Default", "", |ui| value(ui, "Default", param, param.default.as_ref()))
    {
        edited.default = Some(default).filter(|default| param.read(default).is_ok());
    }
    if param.value_type.is_number() && !param.output {
        let number = ParamSpec::new(Type::Float);
        field_row(ui, "Range, unit", "", |ui| {
            ui.horizontal_top(|ui| {
                let width: f32 = (ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0;
                for (name, limit) in [("Least", &mut edited.min), ("Most", &mut edited.max)] {
                    let typed: Option<Json> =
                        column(ui, width, |ui| value(ui, name, &number, limit.map(Json::from).as_ref()));
                    *limit = typed.map_or(*limit, |typed| typed.as_f64());
                }
                let unit = column(ui, width, |ui| {
                    value(ui, "Unit", &ParamSpec::new(Type::String), Some(&param.unit.as_str().into()))
                });
                edited.unit = unit.as_ref().and_then(Json::as_str).unwrap_or(&param.unit).to_owned();
            });
        });
    }
    ui.horizontal(|ui| {
        ui.checkbox(&mut edited.optional, "May be left out");
        ui.checkbox(&mut edited.output, "The node writes it to a key");
    });
    (edited != *param).then_some(edited)
}

/// A type that trees use already starts with the parameters that they give it.
fn guessed(workbench: &Workbench, name: &Name, then: Option<&Pick>) -> NodeType {
    let mut params: IndexMap<Name, ParamSpec> = IndexMap::new();
    for tree in workbench.document().sources().trees.values() {
        for (param, value) in tree.nodes().filter(|node| node.type_name == *name).flat_map(|node| node.params.iter()) {
            let literal: Option<Type> = [Type::Bool, Type::Float, Type::String, Type::Vec2, Type::Vec3]
                .into_iter()
                .find(|guess| guess.read(value).is_ok());
            let held: Option<Type> =
                bound_key(value).and_then(|key| tree.blackboard.get(key)).map(|key| key.value_type.clone());
            params
                .entry(param.clone())
                .or_insert(ParamSpec { optional: true, ..ParamSpec::new(held.or(literal).unwrap_or_default()) });
        }
    }
    let kind = guessed_kind(workbench, name, then);
    NodeType { kind, params, category: "Placeholders".to_owned(), ..NodeType::default() }
}

/// A clean-up cannot hold an action.
fn guessed_kind(workbench: &Workbench, name: &Name, then: Option<&Pick>) -> Kind {
    let document = workbench.document();
    let goes_to_clean_up = workbench.active_path().is_some_and(|top| {
        let structure = Structure { document, top };
        let target = if let Some(Pick::Add(target)) = then { target.clone() } else { None };
        structure.is_in_clean_up(&target.unwrap_or_else(|| structure.default_target(workbench.primary(), 1)))
    });
    let stands_in_clean_up =
        |each: &Use| Structure { document, top: &each.file }.is_in_clean_up(&Target::After(each.node.id.clone()));
    let uses = find_uses(document.sources(), &Symbol::Type(name.clone()));
    if uses.iter().any(stands_in_clean_up) || uses.is_empty() && goes_to_clean_up {
        Kind::Command
    } else {
        Kind::Action
    }
}
