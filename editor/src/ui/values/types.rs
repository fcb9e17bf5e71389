//! Choosing the type of a key, a parameter or a record's field.

use std::sync::Arc;

use egui::{Button, Id, Label, RichText, Ui};
use indexmap::IndexMap;
use treewright_model::named_types::Types;
use treewright_model::{Name, NamedType, ParamSpec, Sources, Type, WrittenType, is_same_path, plain_path};
use treewright_project::document::display_name;

use super::row_ids::row_ids;
use super::{TextField, choice_button, choose, column, field_row, focus_when_shown, name_field};
use crate::ui::theme::{self, ROW_HEIGHT, icon, space};
use crate::ui::widgets::{icon_button, named};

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

/// The declaration with another type. A default that no longer fits is dropped.
fn retyped(spec: &ParamSpec, (value_type, named): (Type, Option<NamedType>)) -> ParamSpec {
    let default = spec.default.clone().filter(|default| value_type.read(default).is_ok());
    ParamSpec { default, value_type, named, ..spec.clone() }
}

/// Edits an enum's values, a list's item or a record's fields. Those of a named type are only shown.
pub fn type_details(ui: &mut Ui, id: Id, label: &str, current: WrittenType<'_>, sources: &Sources) -> Option<Type> {
    let types = &sources.catalog.types;
    match current {
        WrittenType::Plain(Type::Tree(listed)) => {
            field_row(ui, "Trees", "The trees that it can hold. With none listed, any.", |ui| {
                ui.vertical(|ui| listed_trees(ui, id, label, listed, sources)).inner
            })
        }
        WrittenType::Named(name) => {
            let words = types.get(name).map_or("not declared".to_owned(), |spec| spec.value_type.in_words());
            ui.add(egui::Label::new(theme::detail(format!("{name} is {words}."))).wrap());
            None
        }
        WrittenType::Plain(Type::Enum(values)) => {
            let label = format!("Choices of {label}");
            let field = TextField::new(id, &label, values.join(", ")).hint("Such as: calm, angry");
            field_row(ui, "Choices", "", |ui| field.parsed(ui, read_choices))
        }
        WrittenType::Plain(Type::List(item)) => {
            let label = format!("Items of {label}");
            let menu = |ui: &mut Ui| named_type_menu(ui, id.with("menu"), &label, item.written_type(), types);
            let picked = field_row(ui, "Items", "", menu);
            let edited = type_details(ui, id.with("item"), &label, item.written_type(), sources);
            Some(Type::List(Arc::new(retyped(item, edited.map(|plain| (plain, None)).or(picked)?))))
        }
        WrittenType::Plain(Type::Record(fields)) => {
            fields_editor(ui, id, "field", fields, sources, |_, _, _, _| None).map(|fields| Type::Record(fields.into()))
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

fn read_choices(typed: &str) -> Result<Type, String> {
    let values: indexmap::IndexSet<Name> =
        typed.split(',').map(str::trim).filter(|value| !value.is_empty()).map(Name::from).collect();
    if values.is_empty() {
        Err("List the choices, with commas between.".to_owned())
    } else {
        Ok(Type::Enum(values.into_iter().collect()))
    }
}

/// Edits named, typed entries, each called a `noun`. `more` draws and edits whatever else an entry has.
pub fn fields_editor(
    ui: &mut Ui,
    id: Id,
    noun: &str,
    fields: &IndexMap<Name, ParamSpec>,
    sources: &Sources,
    mut more: impl FnMut(&mut Ui, Id, &str, &ParamSpec) -> Option<ParamSpec>,
) -> Option<IndexMap<Name, ParamSpec>> {
    let mut edited: Vec<(Name, ParamSpec)> = Vec::new();
    let ids = row_ids(ui, id, &fields.keys().cloned().collect::<Vec<_>>());
    for (at, (name, spec)) in fields.iter().enumerate() {
        let (id, label): (Id, String) = (ids[at], format!("{noun} {}", at + 1));
        let (mut name, mut spec, mut stays): (Name, ParamSpec, bool) = (name.clone(), spec.clone(), true);
        let check = |new: &str| match new {
            "" => Err("It needs a name.".to_owned()),
            _ if fields.contains_key(new) => Err(format!("There is already a {noun} '{new}'.")),
            _ => Ok(()),
        };
        let mut picked = None;
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = space::S;
            let width: f32 = (ui.available_width() - ROW_HEIGHT - 2.0 * space::S) / 2.0;
            let name_label = format!("Name of {label}");
            let renamed = column(ui, width, |ui| name_field(ui, TextField::new(id, &name_label, name.as_str()), check));
            name = renamed.map_or(name.clone(), Name::from);
            let type_label = format!("Type of {label}");
            picked = column(ui, width, |ui| {
                named_type_menu(ui, id.with("type"), &type_label, spec.written_type(), &sources.catalog.types)
            });
            stays = !icon_button(ui, icon::X, &format!("Remove {label}")).clicked();
        });
        ui.indent(id, |ui| {
            let edited = type_details(ui, id.with("details"), &label, spec.written_type(), sources);
            picked = edited.map(|plain| (plain, None)).or(picked.take());
            spec = more(ui, id.with("more"), &label, &spec).unwrap_or(spec.clone());
        });
        if let Some(picked) = picked {
            spec = retyped(&spec, picked);
        }
        edited.extend(stays.then_some((name, spec)));
    }
    let add = format!("Add a {noun}");
    if named(ui.add(Button::new(format!("{} {add}", icon::PLUS)).frame_when_inactive(false)), &add).clicked() {
        let name = (fields.len() + 1..)
            .map(|number| format!("{noun}_{number}"))
            .find(|name| !fields.contains_key(name.as_str()));
        focus_when_shown(ui.ctx(), ids[fields.len()]);
        edited.extend(name.map(|name| (name.into(), ParamSpec::new(Type::Float))));
    }
    let is_same: bool = edited.iter().map(|(name, spec)| (name, spec)).eq(fields);
    (!is_same).then(|| edited.into_iter().collect())
}
