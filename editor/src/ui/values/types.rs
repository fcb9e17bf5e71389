//! Choosing the type of a key, a parameter or a record's field.

use std::sync::Arc;

use egui::{Button, Id, Key, Label, RichText, Ui};
use indexmap::{IndexMap, IndexSet};
use treewright_model::named_types::Types;
use treewright_model::{Name, NamedType, ParamSpec, Sources, Type, WrittenType, is_same_path, plain_path};
use treewright_project::document::display_name;
use treewright_project::keys::key_name_from;
use treewright_project::vocabulary::ValueRename;

use super::row_ids::row_ids;
use super::spec_options::{SpecRole, spec_options};
use super::{TextField, choice_button, choose, column, field_row, focus_when_shown, name_field};
use crate::ui::theme::{self, ROW_HEIGHT, icon, space};
use crate::ui::widgets::{IconButton, icon_button, named};
use crate::workbench::Workbench;

/// A designer's name for a type, by the word that files use.
pub fn type_words(word: &str) -> &'static str {
    match word {
        "bool" => "Yes or no",
        "int" => "Whole number",
        "float" => "Number",
        "string" => "Text",
        "vec2" => "2D vector",
        "vec3" => "3D vector",
        "entity" => "Entity",
        "enum" => "Choice",
        "color" => "Colour",
        "asset" => "Asset",
        "tree" => "Tree",
        "list" => "List",
        "record" => "Record",
        _ => "Anything",
    }
}

/// A drop-down of the kinds of type, and then of the project's named types.
pub fn named_type_menu(
    ui: &mut Ui,
    id: Id,
    label: &str,
    current: WrittenType<'_>,
    types: &Types,
) -> Option<(Type, Option<NamedType>)> {
    let (chosen, shown): (&str, &str) = match current {
        WrittenType::Named(name) => (name, name),
        WrittenType::Plain(plain) => (plain.word(), type_words(plain.word())),
    };
    let plain = Type::WORDS.iter().map(|word| (Name::new_static(word), type_words(word).to_owned()));
    let options = || plain.chain(types.keys().map(|name| (name.clone(), name.to_string()))).collect();
    match choose(&choice_button(ui, id, label, shown.into()), Some(&Name::from(chosen)), options)?.as_str() {
        word if word == chosen => None,
        name if let Some(spec) = types.get(name) => {
            Some((spec.value_type.clone(), Some(NamedType { name: name.into(), stands_for: spec.value_type.clone() })))
        }
        word => Some((Type::from_word(word)?, None)),
    }
}

pub fn has_details(value_type: &Type) -> bool {
    matches!(value_type, Type::Enum(_) | Type::Tree(_) | Type::List(_) | Type::Record(_))
}

/// An edited type or declaration.
pub struct TypeEdit<T> {
    pub value: T,
    /// The choice that this edit renamed, whose uses must follow.
    pub rename: Option<ValueRename>,
}

impl<T> From<T> for TypeEdit<T> {
    fn from(value: T) -> Self {
        Self { value, rename: None }
    }
}

/// The declaration with another type. A default that no longer fits is dropped.
fn retyped(spec: &ParamSpec, (value_type, named): (Type, Option<NamedType>)) -> ParamSpec {
    let default = spec.default.clone().filter(|default| value_type.read(default).is_ok());
    ParamSpec { default, value_type, named, ..spec.clone() }
}

/// Edits what completes a type: an enum's values, a list's item, a record's fields. Those of a named type are only shown.
pub fn type_details(
    ui: &mut Ui,
    id: Id,
    label: &str,
    current: WrittenType<'_>,
    workbench: &Workbench,
) -> Option<TypeEdit<Type>> {
    match current {
        WrittenType::Named(name) => {
            let declared = workbench.document().catalog().types.get(name);
            let words = declared.map_or("not declared".to_owned(), |spec| spec.value_type.in_words());
            ui.add(egui::Label::new(theme::detail(format!("{name} is {words}."))).wrap())
                .on_hover_text("The Vocabulary tab edits it, for all that use it.");
            None
        }
        WrittenType::Plain(Type::Tree(listed)) => {
            let rows = |ui: &mut Ui| listed_trees(ui, id, label, listed, workbench.document().sources());
            field_row(ui, "Trees", "The trees that it can hold. With none listed, any.", rows).map(TypeEdit::from)
        }
        WrittenType::Plain(Type::Enum(values)) => field_row(ui, "Choices", "", |ui| choices(ui, id, label, values)),
        WrittenType::Plain(Type::List(item)) => {
            let (id, label) = (id.with("item"), format!("Items of {label}"));
            let TypeEdit { value, rename } = spec_editor(ui, id, "Items", &label, item, SpecRole::Part, workbench)?;
            Some(TypeEdit { value: Type::List(Arc::new(value)), rename })
        }
        WrittenType::Plain(Type::Record(fields)) => {
            let (TypeEdit { value, rename }, _) = fields_editor(ui, id, SpecRole::Part, fields, workbench)?;
            Some(TypeEdit { value: Type::Record(value.into()), rename })
        }
        WrittenType::Plain(_) => None,
    }
}

/// A row for each listed tree, and a menu of the project's other trees.
fn listed_trees(ui: &mut Ui, id: Id, label: &str, listed: &[Name], sources: &Sources) -> Option<Type> {
    let mut edited: Vec<Name> = Vec::new();
    for path in listed {
        ui.horizontal(|ui| {
            let name = display_name(path);
            if !icon_button(ui, icon::X, &format!("Remove {name} from {label}")).clicked() {
                edited.push(path.clone());
            }
            let text = RichText::new(name);
            let is_missing = !sources.trees.contains_key(&plain_path(path));
            ui.add(Label::new(if is_missing { text.color(theme::colors(ui).error) } else { text }).truncate());
        });
    }
    let unlisted = sources.trees.keys().filter(|path| !listed.iter().any(|each| is_same_path(each, path)));
    let options = || unlisted.map(|path| (Name::from(path), display_name(path).to_owned())).collect();
    let add = choice_button(ui, id.with("add"), &format!("Add a tree to {label}"), RichText::new("Add a tree").weak());
    edited.extend(choose(&add, None, options));
    (edited != listed).then(|| Type::Tree(edited.into()))
}

/// A field for each value of an enum, and one that adds more.
fn choices(ui: &mut Ui, id: Id, label: &str, values: &[Name]) -> Option<TypeEdit<Type>> {
    let check = |new: &str| match new {
        "" => Err("A choice needs a name.".to_owned()),
        _ if values.iter().any(|value| value == new) => Err(format!("There is already a choice '{new}'.")),
        _ => Ok(()),
    };
    let (mut edited, mut rename) = (IndexSet::new(), None);
    for (value, id) in values.iter().zip(row_ids(ui, id, values)) {
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = space::XS;
            let name = format!("Choice {value} of {label}");
            let field = |ui: &mut Ui| name_field(ui, TextField::new(id, &name, value.as_str()), check);
            // A value that has spaces keeps them until it is edited.
            let typed = column(ui, ui.available_width() - ROW_HEIGHT, field).filter(|new| *new != key_name_from(value));
            let new = typed.map_or_else(|| value.clone(), Name::from);
            if !icon_button(ui, icon::X, &format!("Remove {value} from {label}")).clicked() {
                if new != *value {
                    rename = Some(ValueRename { path: Vec::new(), old: value.clone(), new: new.clone() });
                }
                edited.insert(new);
            }
        });
    }
    let (id, label) = (id.with("add"), format!("Choices of {label}"));
    let field = TextField::new(id, &label, "").hint("Add some, such as: calm, angry");
    if let Some(typed) = name_field(ui, field, |_| Ok(())) {
        edited.extend(
            typed.split(',').map(|value| value.trim_matches('_')).filter(|value| !value.is_empty()).map(Name::from),
        );
        if ui.input(|input| input.key_pressed(Key::Enter)) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
    }
    let is_same = edited.iter().eq(values.iter().collect::<IndexSet<_>>());
    (!is_same).then(|| TypeEdit { value: Type::Enum(edited.into_iter().collect()), rename })
}

/// Edits one declaration: a row called `title` for its type, and under it all else.
pub fn spec_editor(
    ui: &mut Ui,
    id: Id,
    title: &str,
    label: &str,
    spec: &ParamSpec,
    role: SpecRole,
    workbench: &Workbench,
) -> Option<TypeEdit<ParamSpec>> {
    let types = &workbench.document().catalog().types;
    let (picked, has_options) = field_row(ui, title, "", |ui| {
        let row = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = space::XS;
            let width = ui.available_width() - if role == SpecRole::Part { ROW_HEIGHT } else { 0.0 };
            let picked =
                column(ui, width, |ui| named_type_menu(ui, id.with("type"), label, spec.written_type(), types));
            (picked, role == SpecRole::Part && options_switch(ui, id, label, false))
        };
        ui.horizontal_top(row).inner
    });
    let edit = below_type(ui, id, label, spec, has_options.then_some(role), workbench);
    picked.map(|picked| retyped(spec, picked).into()).or(edit)
}

/// Returns whether the options are shown.
fn options_switch(ui: &mut Ui, id: Id, label: &str, starts_open: bool) -> bool {
    let id = id.with("options");
    let was_open: bool = ui.data(|data| data.get_temp(id)).unwrap_or(starts_open);
    let label = format!("Options of {label}");
    let is_open = was_open != ui.add(IconButton::new(icon::SLIDERS_HORIZONTAL, &label).selected(was_open)).clicked();
    ui.data_mut(|data| data.insert_temp(id, is_open));
    is_open
}

/// The details of a declaration's type, and its options if it is given a role.
fn below_type(
    ui: &mut Ui,
    id: Id,
    label: &str,
    spec: &ParamSpec,
    role: Option<SpecRole>,
    workbench: &Workbench,
) -> Option<TypeEdit<ParamSpec>> {
    let details = type_details(ui, id.with("details"), label, spec.written_type(), workbench);
    let options = role.and_then(|role| spec_options(ui, id.with("more"), label, spec, role, workbench));
    let Some(TypeEdit { value, rename }) = details else { return options.map(TypeEdit::from) };
    let mut spec = options.unwrap_or_else(|| spec.clone());
    if let Some((rename, default)) = rename.as_ref().zip(spec.default.as_mut()) {
        rename.apply_to(default);
    }
    Some(TypeEdit { value: retyped(&spec, (value, None)), rename })
}

type Specs = IndexMap<Name, ParamSpec>;
/// An old name and a new one.
type Renamed = (Name, Name);

/// Edits a node type's parameters or a record's fields. It also gives the old and new name of one that was renamed.
pub fn fields_editor(
    ui: &mut Ui,
    id: Id,
    role: SpecRole,
    fields: &Specs,
    workbench: &Workbench,
) -> Option<(TypeEdit<Specs>, Option<Renamed>)> {
    let noun = if role == SpecRole::Parameter { "parameter" } else { "field" };
    let check = |new: &str| match new {
        "" => Err("It needs a name.".to_owned()),
        _ if fields.contains_key(new) => Err(format!("There is already a {noun} '{new}'.")),
        _ => Ok(()),
    };
    let types = &workbench.document().catalog().types;
    let ids = row_ids(ui, id, &fields.keys().cloned().collect::<Vec<_>>());
    let (mut edited, mut renamed, mut rename) = (Vec::new(), None, None);
    for (at, (old, spec)) in fields.iter().enumerate() {
        let (id, label) = (ids[at], format!("{noun} {}", at + 1));
        let (mut name, mut spec) = (old.clone(), spec.clone());
        let (mut has_options, mut moves_up, mut stays) = (false, false, true);
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = space::XS;
            let width = (ui.available_width() - 3.0 * ROW_HEIGHT - space::S) / 2.0;
            let (name_label, type_label) = (format!("Name of {label}"), format!("Type of {label}"));
            if let Some(new) =
                column(ui, width, |ui| name_field(ui, TextField::new(id, &name_label, old.as_str()), check))
            {
                name = new.into();
                renamed = Some((old.clone(), name.clone()));
            }
            let menu = |ui: &mut Ui| named_type_menu(ui, id.with("type"), &type_label, spec.written_type(), types);
            if let Some(picked) = column(ui, width, menu) {
                spec = retyped(&spec, picked);
            }
            has_options = options_switch(ui, id, &label, role == SpecRole::Parameter);
            moves_up = ui.add_enabled(at > 0, IconButton::new(icon::ARROW_UP, &format!("Move {label} up"))).clicked();
            stays = !icon_button(ui, icon::X, &format!("Remove {label}")).clicked();
        });
        if let Some(edit) =
            ui.indent(id, |ui| below_type(ui, id, &label, &spec, has_options.then_some(role), workbench)).inner
        {
            (spec, rename) = (edit.value, edit.rename.map(|rename| rename.within(old)).or(rename));
        }
        if stays {
            edited.insert(edited.len().saturating_sub(usize::from(moves_up)), (name, spec));
        }
    }
    let add = format!("Add a {noun}");
    if named(ui.add(Button::new(format!("{} {add}", icon::PLUS)).frame_when_inactive(false)), &add).clicked() {
        let name = (fields.len() + 1..)
            .map(|number| format!("{noun}_{number}"))
            .find(|name| !fields.contains_key(name.as_str()));
        focus_when_shown(ui.ctx(), ids[fields.len()]);
        edited.extend(name.map(|name| (name.into(), ParamSpec::new(Type::Float))));
    }
    let is_same = edited.iter().map(|(name, spec)| (name, spec)).eq(fields);
    (!is_same).then(|| (TypeEdit { value: edited.into_iter().collect(), rename }, renamed))
}
