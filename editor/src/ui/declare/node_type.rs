//! The fields of a placeholder type.

use egui::{Id, RichText, Ui};
use treewright_model::format::type_title;
use treewright_model::{BuiltIn, Catalog, Kind, Name, NodeType, built_ins};
use treewright_project::scenario::{FinalStatus, Outcome, StubDuration, read_catalog_stub};
use treewright_project::vocabulary::{Declaration, Entry, ValueRename, catalog_stub};

use crate::ui::stub_fields::{outputs, result_and_time};
use crate::ui::theme::{self, icon};
use crate::ui::values::{
    SpecRole, add_button, choice_button, choose, drop_down, error_label, field_row, fields_editor, sentence, text_row,
    words_row,
};
use crate::ui::widgets::{icon_button, section_heading};
use crate::workbench::Workbench;

const KINDS: [(Kind, &str); 5] = [
    (Kind::Action, "Action: takes time"),
    (Kind::Command, "Command: done at once"),
    (Kind::Condition, "Condition: answers yes or no"),
    (Kind::Decorator, "Decorator: has one child"),
    (Kind::Composite, "Composite: has several children"),
];

pub fn fields(ui: &mut Ui, id: Id, declaration: &mut Declaration, workbench: &Workbench) {
    let Declaration { name, entry: Entry::NodeType(spec), renamed_params, renamed_values, .. } = declaration else {
        return;
    };
    if let Some(kind) = field_row(ui, "Kind", "", |ui| drop_down(ui, id.with("kind"), "Kind", &spec.kind, &KINDS)) {
        set_kind(spec, kind);
    }
    text_row(ui, id.with("category"), "Category", "Where the palette lists it", &mut spec.category);
    text_row(ui, id.with("help"), "What it does", "For the palette, and for the programmer", &mut spec.help);
    let example: String = spec.params.keys().take(1).map(|param| format!(" {{{param}}}")).collect();
    let title = type_title(if name.is_empty() { "OpenGate" } else { name.as_str() });
    text_row(ui, id.with("caption"), "Caption", &format!("Such as {title}{example}"), &mut spec.caption);
    icon_row(ui, id.with("icon"), spec);
    words_row(ui, id.with("keywords"), "Keywords", "Keywords", "Other words to find it by", &mut spec.keywords);
    ui.horizontal_wrapped(|ui| {
        if spec.kind == Kind::Command {
            ui.checkbox(&mut spec.takes_over, "Takes over")
                .on_hover_text("It first halts the branches that it displaces.");
        }
        if ui.checkbox(&mut spec.deprecated, "Deprecated").on_hover_text("Its uses get a warning.").changed() {
            spec.replaced_by = None;
        }
    });
    if spec.deprecated {
        replacement_row(ui, id.with("replacement"), name, spec, workbench.document().catalog());
    }

    section_heading(ui, "Parameters");
    if let Some((edit, renamed)) = fields_editor(ui, id.with("params"), SpecRole::Parameter, &spec.params, workbench) {
        spec.params = edit.value;
        if let Some(mut rename) = edit.rename {
            edit_stub(spec, |outcome| rename_in_outputs(outcome, &rename));
            rename.path[0] = renamed_params
                .iter()
                .rfold(&rename.path[0], |name, (old, new)| if new == name { old } else { name })
                .clone();
            renamed_values.push(rename);
        }
        if let Some((old, new)) = renamed {
            spec.caption = spec.caption.replace(&format!("{{{old}}}"), &format!("{{{new}}}"));
            edit_stub(spec, |outcome| {
                if let Some(value) = outcome.set.remove(&old) {
                    outcome.set.insert(new.clone(), value);
                }
            });
            renamed_params.push((old, new));
        }
        drop_unfit_outputs(spec);
    }

    section_heading(ui, "In a rehearsal");
    if spec.kind.is_leaf() {
        stub(ui, id.with("stub"), spec, workbench)
    } else {
        stand_in_row(ui, id.with("stand-in"), spec)
    }
}

/// Drops what the new kind cannot have.
fn set_kind(spec: &mut NodeType, kind: Kind) {
    spec.kind = kind;
    spec.takes_over &= kind == Kind::Command;
    spec.simulate_as = (!kind.is_leaf()).then(|| BuiltIn::Sequence.into());
    spec.stub = spec.stub.take().filter(|_| kind.is_leaf());
    if kind != Kind::Action {
        edit_stub(spec, |outcome| {
            outcome.duration = StubDuration::Instant;
            if outcome.result == FinalStatus::Running {
                outcome.result = FinalStatus::Success;
            }
        });
    }
}

fn edit_stub(spec: &mut NodeType, edit: impl FnMut(&mut Outcome)) {
    let Some(Ok(before)) = spec.stub.as_ref().map(read_catalog_stub) else { return };
    let mut outcomes = before.clone();
    outcomes.iter_mut().for_each(edit);
    if outcomes != before {
        spec.stub = catalog_stub(outcomes);
    }
}

fn rename_in_outputs(outcome: &mut Outcome, rename: &ValueRename) {
    if let Some(value) = outcome.set.get_mut(&rename.path[0]) {
        ValueRename { path: rename.path[1..].to_vec(), ..rename.clone() }.apply_to(value);
    }
}

fn drop_unfit_outputs(spec: &mut NodeType) {
    let params = spec.params.clone();
    edit_stub(spec, |outcome| {
        let fitting = outcome
            .set
            .iter()
            .filter(|(name, value)| params.get(*name).is_some_and(|param| param.output && param.read(value).is_ok()));
        outcome.set = fitting.map(|(name, value)| (name.clone(), value.clone())).collect();
    });
}

fn icon_row(ui: &mut Ui, id: Id, spec: &mut NodeType) {
    const OF_ITS_KIND: &str = "The icon of its kind";
    let glyph = theme::node_look(theme::colors(ui), Some(spec)).icon;
    let shown = RichText::new(format!("{glyph}  {}", if spec.icon.is_empty() { OF_ITS_KIND } else { &spec.icon }));
    let options = || {
        let icons =
            theme::named_icons().map(|(name, glyph)| (name.clone(), format!("{glyph}  {}", name.replace('-', " "))));
        std::iter::once((String::new(), OF_ITS_KIND.to_owned())).chain(icons).collect()
    };
    if let Some(picked) =
        choose(&field_row(ui, "Icon", "", |ui| choice_button(ui, id, "Icon", shown)), Some(&spec.icon), options)
    {
        spec.icon = picked;
    }
}

fn replacement_row(ui: &mut Ui, id: Id, own: &Name, spec: &mut NodeType, catalog: &Catalog) {
    let shown = spec.replaced_by.as_deref().map_or(RichText::new("Nothing").weak(), |name| type_title(name).into());
    let others =
        catalog.nodes.iter().filter(|(name, other)| *name != own && other.kind.is_leaf() == spec.kind.is_leaf());
    let options = || others.map(|(name, _)| (name.clone(), type_title(name))).collect();
    let button = field_row(ui, "Replaced by", "", |ui| choice_button(ui, id, "Replaced by", shown));
    spec.replaced_by = choose(&button, spec.replaced_by.as_ref(), options).or(spec.replaced_by.take());
}

/// Chooses the built-in that a rehearsal runs in place of a decorator or composite.
fn stand_in_row(ui: &mut Ui, id: Id, spec: &mut NodeType) {
    let kind = spec.kind;
    let words = |name: &Name| match kind {
        Kind::Decorator if name == BuiltIn::Sequence.name() => "Its child alone".to_owned(),
        _ => type_title(name),
    };
    let fitting =
        built_ins().nodes.iter().filter(|(_, other)| other.kind == kind || other.built_in == Some(BuiltIn::Sequence));
    let options = || fitting.map(|(name, _)| (name.clone(), words(name))).collect();
    let shown = spec.simulate_as.as_ref().map_or(RichText::new("Choose a built-in").weak(), |name| words(name).into());
    let button = field_row(ui, "Acts like", "", |ui| choice_button(ui, id, "Acts like", shown));
    spec.simulate_as = choose(&button, spec.simulate_as.as_ref(), options).or(spec.simulate_as.take());
    let needed = spec.simulate_as.iter().filter_map(|name| built_ins().nodes.get(name)).flat_map(|other| &other.params);
    for (name, param) in needed.filter(|(name, param)| param.is_required() && !spec.params.contains_key(*name)) {
        error_label(
            ui,
            &format!("To act like that, it needs a parameter '{name}' that is {}.", param.value_type.in_words()),
        );
    }
}

/// The outcomes to rehearse with when a scenario gives none.
fn stub(ui: &mut Ui, id: Id, spec: &mut NodeType, workbench: &Workbench) {
    let before = match spec.stub.as_ref().map(read_catalog_stub).transpose() {
        Ok(outcomes) => outcomes.unwrap_or_default(),
        Err(cause) => {
            error_label(ui, &format!("{}. Adding an outcome replaces this stub.", sentence(&cause)));
            Vec::new()
        }
    };
    let mut outcomes = Vec::new();
    for (at, mut outcome) in before.iter().cloned().enumerate() {
        let id = id.with(at);
        let row = |ui: &mut Ui| {
            ui.weak(if at == 0 { "First" } else { "Then" });
            result_and_time(ui, workbench, id, spec.kind, &mut outcome);
            icon_button(ui, icon::X, &format!("Remove outcome {}", at + 1)).clicked()
        };
        let is_removed = ui.horizontal(row).inner;
        outputs(ui, workbench, id, spec, &mut outcome);
        outcomes.extend((!is_removed).then_some(outcome));
    }
    if before.is_empty() {
        ui.label(theme::detail(
            "It succeeds. Add a default stub to say how it ends, after how long, and what it gives.",
        ));
    }
    if add_button(ui, id, "the default stub") {
        let duration = if spec.kind == Kind::Action { StubDuration::Seconds(1.0) } else { StubDuration::Instant };
        outcomes.push(Outcome::new(FinalStatus::Success, duration));
    }
    if outcomes != before {
        spec.stub = catalog_stub(outcomes);
    }
}
