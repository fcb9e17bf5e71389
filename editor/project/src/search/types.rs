//! The palette's search over node types and the project's own trees.

use std::cmp::Reverse;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use treewright_model::format::type_title;
use treewright_model::{BuiltIn, Kind, Name, Node, Sources, Transition};

use super::fuzzy::{Match, Query, Searchable};
use crate::document::display_name;

/// Something that the palette can add.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PaletteItem {
    Type(Name),
    /// A tree to embed, by its path.
    Tree(String),
}

impl PaletteItem {
    /// Its name in the [`PaletteHistory`].
    pub fn name(&self) -> &str {
        match self {
            Self::Type(name) => name,
            Self::Tree(path) => path,
        }
    }

    pub fn type_name(&self) -> &str {
        match self {
            Self::Type(name) => name,
            Self::Tree(_) => BuiltIn::EmbeddedTree.name(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct TypeEntry {
    pub choice: PaletteItem,
    pub title: String,
    pub kind: Kind,
    pub category: String,
    pub help: String,
    pub keywords: Vec<String>,
    pub deprecated: bool,
    built_in: Option<BuiltIn>,
    text: Searchable,
}

impl TypeEntry {
    fn new(choice: PaletteItem, title: String, kind: Kind, category: &str, help: &str, keywords: &[String]) -> Self {
        let category: &str = if category.is_empty() { "Other" } else { category };
        Self {
            text: Searchable::new(&title, keywords, category, help),
            choice,
            title,
            kind,
            category: category.to_owned(),
            help: help.to_owned(),
            keywords: keywords.to_vec(),
            deprecated: false,
            built_in: None,
        }
    }

    /// A node of this type, with the children that it needs to make sense. Adding it gives them fresh ids.
    ///
    /// `keyword` is the position of the one that it was found by, which can imply an option.
    pub fn node(&self, keyword: Option<usize>) -> Node {
        let mut node = Node::new("", self.choice.type_name());
        match (self.built_in, keyword.map_or("", |at| &self.keywords[at])) {
            (Some(BuiltIn::End), "game over" | "lose" | "mission failed") => node.params.insert("result", "failure"),
            (Some(BuiltIn::Parallel), "background") => node.params.insert("main", "first"),
            (Some(BuiltIn::Parallel), "race") => node.params.insert("successes", 1),
            _ => {}
        }
        if let PaletteItem::Tree(path) = &self.choice {
            node.params.insert("tree", path.as_str());
        }
        let branch = |id: &str, name: &str| Node { name: name.to_owned(), ..Node::new(id, BuiltIn::Sequence) };
        let children = match self.built_in {
            Some(BuiltIn::Finally) => vec![branch("body", ""), branch("clean-up", "")],
            Some(BuiltIn::StateMachine) => {
                let (mut first, second) = (branch("first", "First state"), branch("second", "Second state"));
                let onward = Transition { to: second.id.clone(), on: Some(true), ..Transition::default() };
                first.as_child.insert("transitions", vec![onward.to_json()]);
                vec![first, second]
            }
            _ => Vec::new(),
        };
        Node { children: children.into_iter().map(Arc::new).collect(), ..node }
    }
}

/// The favourite and recently used items, which break ties in the palette's search.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct PaletteHistory {
    pub favourites: Vec<Name>,
    /// The latest first.
    pub recent: Vec<Name>,
}

impl PaletteHistory {
    /// Puts a type, or the path of an embedded tree, first among the recent ones.
    pub fn note_use(&mut self, name: Name) {
        const MAX_RECENT: usize = 12;
        self.recent.retain(|used| *used != name);
        self.recent.insert(0, name);
        self.recent.truncate(MAX_RECENT);
    }

    pub fn toggle_favourite(&mut self, name: Name) {
        match self.favourites.iter().position(|favourite| *favourite == name) {
            Some(at) => _ = self.favourites.remove(at),
            None => self.favourites.push(name),
        }
    }

    pub fn is_favourite(&self, choice: &PaletteItem) -> bool {
        self.favourites.iter().any(|name| name == choice.name())
    }

    fn age(&self, choice: &PaletteItem) -> usize {
        self.recent.iter().position(|name| name == choice.name()).unwrap_or(usize::MAX)
    }
}

/// Everything that can be added, by category and then title.
#[derive(Clone, Debug, Default)]
pub struct TypeIndex {
    pub entries: Vec<TypeEntry>,
}

impl TypeIndex {
    pub fn new(sources: &Sources) -> Self {
        let types = sources.catalog.nodes.iter().map(|(name, spec)| {
            let (choice, title): (PaletteItem, String) = (PaletteItem::Type(name.clone()), type_title(name));
            let entry = TypeEntry::new(choice, title, spec.kind, &spec.category, &spec.help, &spec.keywords);
            TypeEntry { deprecated: spec.deprecated, built_in: spec.built_in, ..entry }
        });
        let trees = sources.trees.iter().map(|(path, tree)| {
            let title = display_name(path).to_owned();
            TypeEntry::new(PaletteItem::Tree(path.clone()), title, Kind::Action, "Your trees", &tree.description, &[])
        });
        let mut entries: Vec<TypeEntry> = types.chain(trees).collect();
        // Every tree starts with a composite, so their category comes first.
        let first: &str = sources.catalog.nodes.get(BuiltIn::Sequence.name()).map_or("", |spec| &spec.category);
        entries.sort_by_cached_key(|entry| (entry.category != first, entry.category.clone(), entry.title.clone()));
        Self { entries }
    }

    /// The positions of the entries that fit and match, best first, each with the keyword that it matched by.
    pub fn search(
        &self,
        typed: &str,
        history: &PaletteHistory,
        fits: impl Fn(usize) -> bool,
    ) -> Vec<(usize, Option<usize>)> {
        let mut query = Query::new(typed);
        let fitting = self.entries.iter().enumerate().filter(|(at, _)| fits(*at));
        let mut found: Vec<(usize, Match)> =
            fitting.filter_map(|(at, entry)| Some((at, query.score(&entry.text)?))).collect();
        found.sort_by_cached_key(|(at, matched)| {
            let entry: &TypeEntry = &self.entries[*at];
            let familiarity: (bool, usize) = (!history.is_favourite(&entry.choice), history.age(&entry.choice));
            (Reverse(matched.score), entry.deprecated, familiarity, entry.title.len())
        });
        found.into_iter().map(|(at, matched)| (at, matched.keyword)).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fixtures::sources;

    fn titles(index: &TypeIndex, typed: &str, history: &PaletteHistory) -> Vec<String> {
        index.search(typed, history, |_| true).iter().map(|(at, _)| index.entries[*at].title.clone()).collect()
    }

    #[test]
    fn ranks_by_match_then_favourites_then_recent_use() {
        let index = TypeIndex::new(&sources([("ai/fly-in", json!({}))]));
        assert_eq!(
            titles(&index, "fly", &PaletteHistory::default()),
            ["Fly to", "Fly away", "Fly in formation", "ai/fly-in", "Finally"]
        );
        let (favourites, recent): ([Name; 2], [Name; 1]) =
            (["FlyInFormation".into(), "ai/fly-in.tree.json".into()], ["FlyAway".into()]);
        let history = PaletteHistory { favourites: favourites.into(), recent: recent.into() };
        assert_eq!(titles(&index, "fly", &history), ["Fly in formation", "Fly away", "Fly to", "ai/fly-in", "Finally"]);
    }

    #[test]
    fn an_exact_name_comes_first_and_only_what_fits_is_offered() {
        let index = TypeIndex::new(&sources([]));
        let recent: [Name; 1] = ["WaitUntil".into()];
        assert_eq!(
            titles(&index, "wait", &PaletteHistory { favourites: Vec::new(), recent: recent.into() })[..2],
            ["Wait", "Wait until"]
        );
        assert_eq!(titles(&index, "sequnece", &PaletteHistory::default())[0], "Sequence");
        let decorators = index.search("", &PaletteHistory::default(), |at| index.entries[at].kind == Kind::Decorator);
        assert!(decorators.len() > 5 && decorators.iter().all(|(at, _)| index.entries[*at].kind == Kind::Decorator));
    }
}
