//! What the parts of the scenario editor share: the choices that the tree offers, and the layout of an item.

use std::collections::BTreeSet;

use egui::{Id, Response, RichText, Ui};
use treewright_model::format::{node_label, type_title};
use treewright_model::{Address, Name, NodeType};
use treewright_project::scenario::ScenarioPart;
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex};
use treewright_sim::{event_names, is_stubbed, words};

use crate::ui::theme::{self, ROW_HEIGHT, icon, space};
use crate::ui::values::{choice_button, choose, column, sentence};
use crate::ui::widgets::{icon_button, section_heading_with};
use crate::workbench::Workbench;
use crate::workbench::debugger::plain_message;

/// Names with the words that a list shows for them.
pub type Options = Vec<(Name, String)>;

/// What a drop-down says of its choice. The words are an error when it names nothing.
pub type Shown = Result<String, String>;

pub struct Form<'a> {
    pub workbench: &'a Workbench,
    pub path: &'a str,
    pub outline: Option<&'a Outline>,
}

impl Form<'_> {
    pub fn id(&self, part: &str) -> Id {
        Id::new(("scenario", self.workbench.tab_id(), part))
    }

    pub fn problems(&self, ui: &mut Ui, part: &ScenarioPart) {
        let place = part.place();
        for problem in self.workbench.problems(self.path).iter().filter(|problem| problem.place == place) {
            let color = theme::severity_look(theme::colors(ui), problem.severity).color;
            ui.label(RichText::new(sentence(&plain_message(self.workbench.document(), problem))).small().color(color));
        }
    }

    pub fn keys(&self) -> Options {
        let Some(outline) = self.outline else { return Options::new() };
        let keys = (0..outline.keys().len() as u32).map(KeyIndex);
        keys.map(|key| (outline.key_address(key).into(), words::key(outline, key))).collect()
    }

    /// `None` if the tree has no such key.
    pub fn key_words(&self, address: &str) -> Option<String> {
        Some(words::key(self.outline?, self.outline?.find_key(address)?))
    }

    /// What to call the node, key or stub `name`, which the run does not have.
    fn missing_words(&self, name: &str, is_node: bool) -> String {
        let Some(address) = name.strip_prefix('#').or(is_node.then_some(name)) else {
            return Address::new(name).name().to_owned();
        };
        let document = self.workbench.document();
        match self.outline.and_then(|outline| document.resolve(outline.path(), address)) {
            Some(found) => format!("{} (disabled)", node_label(found.node, document.catalog())),
            None => "A deleted node".to_owned(),
        }
    }

    /// The words for the node at `address`: an error if the run does not have it.
    pub fn shown_node(&self, address: &str) -> Shown {
        self.node_words(address).ok_or_else(|| self.missing_words(address, true))
    }

    pub fn shown_target(&self, name: &str) -> Shown {
        self.target_words(name).ok_or_else(|| self.missing_words(name, false))
    }

    pub fn shown_key(&self, address: &str) -> Shown {
        self.key_words(address).ok_or_else(|| self.missing_words(address, false))
    }

    pub fn events(&self) -> Options {
        self.outline.into_iter().flat_map(event_names).map(|name| (name.clone(), name.to_string())).collect()
    }

    fn words_for(outline: &Outline, node: NodeIndex) -> String {
        let within = outline.embedded_by(node).or(outline.parent(node));
        let context: String = within.map(|above| format!(" (in {})", words::title(outline, above))).unwrap_or_default();
        words::title(outline, node) + &context
    }

    /// By address.
    pub fn nodes(&self) -> Options {
        let Some(outline) = self.outline else { return Options::new() };
        outline.nodes().map(|node| (outline.address(node).into(), Self::words_for(outline, node))).collect()
    }

    /// `None` if the tree has no such node.
    pub fn node_words(&self, address: &str) -> Option<String> {
        Some(Self::words_for(self.outline?, self.outline?.find(address)?))
    }

    /// The game's leaves that `is_wanted`, as stubs name them: the types, then the single nodes.
    pub fn targets(&self, is_wanted: impl Fn(&NodeType) -> bool) -> Options {
        let Some(outline) = self.outline else { return Options::new() };
        let leaves = || {
            outline.nodes().filter(|node| is_stubbed(outline.node_type(*node)) && is_wanted(outline.node_type(*node)))
        };
        let types: BTreeSet<Name> = leaves().map(|node| outline.source(node).type_name.clone()).collect();
        let names = types.into_iter().chain(leaves().map(|node| format!("#{}", outline.address(node)).into()));
        names.map(|name| (name.clone(), self.target_words(&name).unwrap_or_default())).collect()
    }

    pub fn target_words(&self, name: &str) -> Option<String> {
        match name.strip_prefix('#') {
            Some(address) => self.node_words(address),
            None => self.target_type(name).map(|_| format!("Every '{}'", type_title(name))),
        }
    }

    pub fn target_type(&self, name: &str) -> Option<&NodeType> {
        match name.strip_prefix('#') {
            Some(address) => Some(self.outline?.node_type(self.outline?.find(address)?)),
            None => self.workbench.document().catalog().nodes.get(name).map(|spec| &**spec),
        }
    }
}

/// A section's heading and, while it is empty, what it is for. Returns its add button.
pub fn section(ui: &mut Ui, title: &str, add_label: &str, hint: Option<&str>) -> Response {
    ui.add_space(space::M);
    let add: Response = section_heading_with(ui, title, |ui| icon_button(ui, icon::PLUS, add_label));
    if let Some(hint) = hint {
        ui.weak(hint);
    }
    add
}

/// `contents`, with a button at the right that removes it. Returns whether that was clicked.
pub fn removable(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) -> bool {
    ui.horizontal_top(|ui| {
        column(ui, ui.available_width() - ROW_HEIGHT - ui.spacing().item_spacing.x, contents);
        icon_button(ui, icon::X, label).clicked()
    })
    .inner
}

/// An item of a section in a frame, with its problems. Returns whether to keep it.
pub fn card(ui: &mut Ui, form: &Form, part: &ScenarioPart, remove_label: &str, contents: impl FnOnce(&mut Ui)) -> bool {
    let framed = theme::inset_frame(ui).fill(theme::colors(ui).panel).show(ui, |ui| {
        let is_removed: bool = removable(ui, remove_label, contents);
        form.problems(ui, part);
        !is_removed
    });
    framed.inner
}

/// A drop-down of names.
pub fn name_choice(
    ui: &mut Ui,
    (id, label): (Id, &str),
    width: f32,
    (current, words): (&Name, Shown),
    options: impl FnOnce() -> Options,
) -> Option<Name> {
    let shown: RichText =
        words.map_or_else(|missing| RichText::new(missing).color(theme::colors(ui).error), RichText::new);
    column(ui, width, |ui| choose(&choice_button(ui, id, label, shown), Some(current), options))
        .filter(|name| name != current)
}
