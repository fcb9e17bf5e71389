//! What the finder lists in each of its modes.

use std::sync::Arc;

use treewright_model::format::node_label;
use treewright_model::{Address, Name, Node};
use treewright_project::document::{FileKind, display_name};
use treewright_project::search::{NodeFinder, Query, Searchable, Use};

use crate::command::{Command, Entry, entries};
use crate::ui::result_list::node_location;
use crate::ui::theme::{self, ColoredIcon, Colors, icon};
use crate::workbench::Workbench;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Mode {
    /// Commands, files, and the nodes of every tree.
    #[default]
    Anything,
    InTree,
}

impl Mode {
    pub fn title(&self) -> String {
        match self {
            Self::Anything => "Search anything".to_owned(),
            Self::InTree => "Find in this tree".to_owned(),
        }
    }
}

pub enum SearchResult {
    Command(&'static Entry),
    File(String),
    Node(Use),
    /// A node of the open tree, or of one that is unfolded in it, with its address there.
    Shown(Use, Name),
}

impl SearchResult {
    pub fn command(&self, workbench: &Workbench) -> Command {
        let open: &str = workbench.active_path().unwrap_or_default();
        match self {
            Self::Command(entry) => entry.command.clone(),
            Self::File(path) => Command::OpenFile(path.clone()),
            Self::Node(found) => Command::Reveal { file: found.file.clone(), address: Some(found.node.id.clone()) },
            Self::Shown(_, address) => Command::Reveal { file: open.to_owned(), address: Some(address.clone()) },
        }
    }

    /// Its icon, title and details.
    pub fn describe(&self, workbench: &Workbench, colors: &Colors) -> (ColoredIcon, String, String) {
        let catalog = workbench.document().catalog();
        let quiet = |icon: &'static str| ColoredIcon { icon, color: colors.weak };
        match self {
            Self::Command(entry) => (quiet(icon::COMMAND), entry.label.to_owned(), entry.shortcut_text()),
            Self::File(path) if FileKind::of(path) == Some(FileKind::Tree) => (
                ColoredIcon { icon: icon::TREE_STRUCTURE, color: colors.embedded },
                display_name(path).to_owned(),
                "tree".to_owned(),
            ),
            Self::File(path) if FileKind::of(path) == Some(FileKind::Catalog) => {
                (quiet(icon::BOOK_OPEN), display_name(path).to_owned(), "catalog of node types".to_owned())
            }
            Self::File(path) if FileKind::of(path) == Some(FileKind::Translation) => {
                (quiet(icon::TRANSLATE), display_name(path).to_owned(), "translation".to_owned())
            }
            Self::File(path) => (quiet(icon::FLASK), display_name(path).to_owned(), "scenario".to_owned()),
            Self::Node(Use { file, node, .. }) | Self::Shown(Use { file, node, .. }, _) => {
                let look: ColoredIcon =
                    theme::node_look(colors, catalog.nodes.get(&node.type_name).map(|spec| &**spec));
                let place: String = node_location(workbench.document(), file, &node.id);
                let is_at_home = matches!(self, Self::Shown(..)) && workbench.active_path() == Some(file);
                let nearest: Option<&str> = place.rsplit(" › ").next().filter(|_| is_at_home);
                (look, node_label(node, catalog), nearest.unwrap_or(&place).to_owned())
            }
        }
    }
}

pub fn search(workbench: &Workbench, nodes: &mut NodeFinder, mode: &Mode, typed: &str) -> Vec<SearchResult> {
    const MAX_NODES_ACROSS_TREES: usize = 200;
    let (sources, active) = (workbench.document().sources(), workbench.active_path().unwrap_or_default());
    let mut query = Query::new(typed);
    let mut in_tree = |query: &Query, path: &str| -> Vec<Use> {
        let found = |node: Arc<Node>| Use { file: path.to_owned(), node, verb: "" };
        nodes.find(sources, path, query).into_iter().map(found).collect()
    };
    match mode {
        Mode::InTree => {
            let mut found: Vec<(Name, Use)> = Vec::new();
            for (file, embedding) in workbench.layout().rows.files() {
                found.extend(in_tree(&query, file).into_iter().map(|at| (embedding.join(&at.node.id), at)));
            }
            found.sort_by_cached_key(|(address, _)| outline_order(workbench, address));
            found.into_iter().map(|(address, at)| SearchResult::Shown(at, address)).collect()
        }
        Mode::Anything => {
            let (mut found, guesses): (Vec<SearchResult>, Vec<SearchResult>) =
                commands_and_files(workbench, &mut query);
            let paths =
                [active].into_iter().chain(sources.trees.keys().map(String::as_str).filter(|path| *path != active));
            found.extend(
                paths.flat_map(|path| in_tree(&query, path)).take(MAX_NODES_ACROSS_TREES).map(SearchResult::Node),
            );
            found.extend(guesses);
            found
        }
    }
}

/// Sorts addresses in the open tree as the outline lists them.
pub fn outline_order(workbench: &Workbench, address: &str) -> Vec<usize> {
    let order = |prefix: Address| {
        let located = workbench.locate(prefix.as_str())?;
        workbench.document().index(located.file)?.order(&located.node.id)
    };
    Address::new(address).prefixes().filter_map(order).collect()
}

/// Returns the exact matches and the fuzzy ones.
fn commands_and_files(workbench: &Workbench, query: &mut Query) -> (Vec<SearchResult>, Vec<SearchResult>) {
    let of_kind = |kind: FileKind| workbench.document().paths().filter(move |path| FileKind::of(path) == Some(kind));
    let file = |path: &str| (Searchable::titled(display_name(path)), Some(SearchResult::File(path.to_owned())));
    let possible = entries().iter().filter(|entry| workbench.can(&entry.command));
    let commands = possible.map(|entry| (Searchable::titled(&entry.label), Some(SearchResult::Command(entry))));
    // Enter runs the first result, so a command is listed only if its label nearly holds the typed words.
    let commands = commands.filter(|(text, _)| query.is_nearly_in_title(text));
    let others =
        of_kind(FileKind::Scenario).chain(of_kind(FileKind::Catalog)).chain(of_kind(FileKind::Translation)).map(file);
    let mut all: Vec<(Searchable, Option<SearchResult>)> =
        of_kind(FileKind::Tree).map(file).chain(commands).chain(others).collect();
    let ranked: Vec<usize> = query.rank(all.iter().map(|(text, _)| text));
    let (exact, close): (Vec<usize>, Vec<usize>) = ranked.into_iter().partition(|at| query.is_in_title(&all[*at].0));
    let mut take = |positions: Vec<usize>| positions.into_iter().filter_map(|at| all[at].1.take()).collect();
    (take(exact), take(close))
}
