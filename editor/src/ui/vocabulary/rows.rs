//! What each list of the vocabulary holds.

use std::collections::BTreeSet;

use treewright_model::{Name, Type, WrittenType};
use treewright_project::document::{Document, display_name};
use treewright_project::keys::visit_events;
use treewright_project::search::Symbol;
use treewright_project::vocabulary::{EntryKind, EnumSite, GlobalKey, KeyInTree, Owner, game_catalog_of, global_keys};

use crate::command::{Command, PanelRequest, RefactorCommand};
use crate::ui::theme::icon;
use crate::workbench::symbol_of;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Shelf {
    #[default]
    Events,
    Types,
    Keys,
}

#[derive(Default)]
pub struct Item {
    pub icon: &'static str,
    pub title: String,
    pub details: String,
    /// It is not declared, or its declarations disagree.
    pub is_at_odds: bool,
    /// An item with parts unfolds instead.
    pub on_click: Vec<Command>,
    /// Each with its icon and label.
    pub buttons: Vec<(&'static str, String, Command)>,
    pub parts: Vec<Item>,
}

impl Shelf {
    pub const ALL: [Self; 3] = [Self::Events, Self::Types, Self::Keys];

    pub fn title(self) -> &'static str {
        match self {
            Self::Events => "Events",
            Self::Types => "Types",
            Self::Keys => "Shared keys",
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Events => "An event is something that happens, such as an alarm. This project has none yet.",
            Self::Types => "Name a type, such as a list of moods, to use it for many keys and parameters.",
            Self::Keys => "A key is listed here once its scope is Shared or Group. The Blackboard tab sets that.",
        }
    }

    /// What its button makes, and the button's label.
    pub fn new_entry(self) -> Option<(EntryKind, &'static str)> {
        match self {
            Self::Events => Some((EntryKind::Event, "New event")),
            Self::Types => Some((EntryKind::NamedType, "New type")),
            Self::Keys => None,
        }
    }

    pub fn items(self, document: &Document) -> Vec<Item> {
        match self {
            Self::Events => events(document),
            Self::Types => named_types(document),
            Self::Keys => global_keys(document.sources()).iter().map(key).collect(),
        }
    }
}

fn joined<const N: usize>(parts: [&str; N]) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

fn type_in_words(written: WrittenType<'_>) -> String {
    match written {
        WrittenType::Named(name) => name.to_string(),
        WrittenType::Plain(plain) => plain.in_words(),
    }
}

fn find_button(name: &str, symbol: Symbol) -> (&'static str, String, Command) {
    (icon::MAGNIFYING_GLASS, format!("Find uses of {name}"), PanelRequest::Uses(symbol).into())
}

fn entry(document: &Document, kind: EntryKind, name: &Name, summary: &str, help: &str) -> Item {
    let edit = Command::from(PanelRequest::EditEntry(kind, name.clone()));
    let origin = if game_catalog_of(document, kind, name).is_some() { "the game's" } else { "" };
    Item {
        icon: if kind == EntryKind::Event { icon::BELL } else { icon::SHAPES },
        title: name.to_string(),
        details: joined([origin, summary, help]),
        on_click: vec![edit.clone()],
        buttons: vec![
            find_button(name, symbol_of(kind, name)),
            (icon::PENCIL_SIMPLE, format!("Edit {name}"), edit),
            (icon::TRASH, format!("Delete {name}"), RefactorCommand::DeleteEntry(kind, name.clone()).into()),
        ],
        ..Item::default()
    }
}

/// Those that nodes name but no catalog declares come first.
fn events(document: &Document) -> Vec<Item> {
    let (catalog, mut undeclared) = (document.catalog(), BTreeSet::new());
    for node in document.sources().trees.values().flat_map(|tree| tree.nodes()) {
        visit_events(node, catalog, |_, event| {
            undeclared.extend((!catalog.events.contains_key(event)).then(|| Name::from(event)))
        });
    }
    let undeclared = undeclared.iter().map(|name| {
        let mut item = entry(document, EntryKind::Event, name, "used, but not declared", "");
        // There is nothing to delete.
        item.buttons.pop();
        Item { is_at_odds: true, ..item }
    });
    let declared = catalog.events.iter().map(|(name, event)| {
        let payload =
            event.payload.as_ref().map(|payload| format!("carries {}", type_in_words(payload.written_type())));
        entry(document, EntryKind::Event, name, &payload.unwrap_or_default(), &event.help)
    });
    undeclared.chain(declared).collect()
}

fn named_types(document: &Document) -> Vec<Item> {
    let items = document.catalog().types.iter().map(|(name, spec)| {
        let values = if let WrittenType::Plain(Type::Enum(values)) = spec.written_type() { &values[..] } else { &[] };
        let site = EnumSite { owner: Owner::Entry(EntryKind::NamedType, name.clone()), path: Vec::new() };
        let choice = |value: &Name| {
            let find = find_button(value, Symbol::Value(site.clone(), value.clone()));
            Item {
                icon: icon::DOT_OUTLINE,
                title: value.to_string(),
                on_click: vec![find.2.clone()],
                buttons: vec![find],
                ..Item::default()
            }
        };
        let summary = type_in_words(spec.written_type());
        Item {
            parts: values.iter().map(choice).collect(),
            ..entry(document, EntryKind::NamedType, name, &summary, &spec.help)
        }
    });
    items.collect()
}

fn key(key: &GlobalKey) -> Item {
    let (name, first) = (&key.name, &key.trees[0]);
    let users = |verb: &str, game: bool, does: fn(&KeyInTree) -> bool| {
        let trees = key.trees.iter().filter(|each| does(each)).map(|each| display_name(&each.file));
        let names: Vec<&str> = game.then_some("the game").into_iter().chain(trees).collect();
        if names.is_empty() { format!("{verb} by no tree") } else { format!("{verb} by {}", names.join(", ")) }
    };
    let written = users("written", key.trees.iter().any(|each| each.declared.external), |each| each.is_written);
    let disagreement = key.disagreement();
    let summary = disagreement
        .clone()
        .unwrap_or_else(|| joined([first.declared.scope.word(), &type_in_words(first.declared.written_type())]));
    Item {
        title: name.to_string(),
        details: joined([&summary, &written, &users("read", false, |each| each.is_read)]),
        is_at_odds: disagreement.is_some(),
        buttons: vec![find_button(name, Symbol::Key { file: first.file.clone(), key: name.clone() })],
        parts: key.trees.iter().map(|each| key_in_tree(name, each)).collect(),
        ..Item::default()
    }
}

fn key_in_tree(name: &Name, KeyInTree { file, declared, is_read, is_written }: &KeyInTree) -> Item {
    let access = match (is_read, is_written) {
        (true, true) => "reads and writes it",
        (true, false) => "reads it",
        (false, true) => "writes it",
        (false, false) => "only declares it",
    };
    let default = declared.default.as_ref().map(|default| format!("starts as {default}")).unwrap_or_default();
    Item {
        icon: icon::TREE_STRUCTURE,
        title: display_name(file).to_owned(),
        details: joined([
            access,
            declared.scope.word(),
            &type_in_words(declared.written_type()),
            &default,
            &declared.help,
        ]),
        on_click: vec![
            Command::Reveal { file: file.clone(), address: None },
            PanelRequest::ShowKey(name.clone()).into(),
        ],
        ..Item::default()
    }
}
