//! Choosing an event or a tag from those that exist, or naming a new one.

use std::collections::BTreeSet;

use egui::{Id, RichText, Ui};
use treewright_model::{Catalog, Sources};
use treewright_project::document::{Document, Transaction};
use treewright_project::keys::key_name_from;
use treewright_project::vocabulary::declare_event;

use crate::ui::theme::icon;
use crate::ui::values::{choice_button, choose_or_create};

/// The parameter by which a `Reset` finds the nodes that are to forget.
pub const TAG: &str = "tag";

pub fn event_picker(
    ui: &mut Ui,
    id: Id,
    label: &str,
    catalog: &Catalog,
    current: Option<String>,
    blank: &str,
) -> Option<String> {
    let button = choice_button(ui, id, label, current.as_ref().map_or(RichText::new(blank).weak(), RichText::new));
    let options = || catalog.events.keys().map(|event| (event.to_string(), event.to_string())).collect();
    let create = |typed: &str| new_name("event", typed, |name| catalog.events.contains_key(name));
    choose_or_create(&button, current.as_ref(), options, Some(&create))
}

/// `edit`, which also declares `event` if no catalog does.
pub fn with_event(document: &Document, event: &str, edit: Transaction) -> Transaction {
    if document.catalog().events.contains_key(event) { edit } else { declare_event(document, event, edit) }
}

/// Offers the tags of every tree, since a tag reaches across embeddings.
pub fn tag_picker(
    ui: &mut Ui,
    id: Id,
    label: &str,
    sources: &Sources,
    current: Option<String>,
    blank: &str,
) -> Option<String> {
    let button = choice_button(ui, id, label, current.as_ref().map_or(RichText::new(blank).weak(), RichText::new));
    let in_use = || {
        let nodes = sources.trees.values().flat_map(|tree| tree.nodes());
        nodes.filter_map(|node| node.param(TAG)?.as_str().filter(|_| sources.catalog.built_in(node).is_some()))
    };
    let options = || BTreeSet::from_iter(in_use()).into_iter().map(|tag| (tag.to_owned(), tag.to_owned())).collect();
    let create = |typed: &str| new_name("tag", typed, |name| in_use().any(|tag| tag == name));
    choose_or_create(&button, current.as_ref(), options, Some(&create))
}

/// The option that makes what was typed, unless that exists.
fn new_name(noun: &str, typed: &str, exists: impl Fn(&str) -> bool) -> Vec<(String, String)> {
    let name = key_name_from(typed);
    let is_new = !name.is_empty() && !exists(&name);
    Vec::from_iter(is_new.then(|| (name.clone(), format!("{} New {noun} '{name}'", icon::PLUS))))
}
