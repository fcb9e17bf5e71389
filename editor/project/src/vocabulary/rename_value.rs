//! Finding and renaming a value of an enum.
//!
//! Enums whose values meet, as those of a key and of the parameter that it is bound to do, count as one.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use treewright_model::{Json, Name, Type};

use super::declared_types::with_declarations;
use super::reference::{EnumSite, Location, Owner, Reference};
use super::scanner::{Scanner, tag, tag_of};
use super::value_scan::FileScan;
use crate::document::{Content, Document, Outcome, WorkingCopy};
use crate::keys::is_global;

#[derive(Clone, Debug, PartialEq)]
pub struct ValueRename {
    /// As in an [`EnumSite`].
    pub path: Vec<Name>,
    pub old: Name,
    pub new: Name,
}

impl ValueRename {
    /// The same rename, seen from the record or node type that has this field.
    pub fn within(mut self, field: &Name) -> Self {
        self.path.insert(0, field.clone());
        self
    }

    /// Renames it in a literal of the type that `path` starts from.
    pub fn apply_to(&self, literal: &mut Json) {
        self.apply_at(literal, &self.path);
    }

    fn apply_at(&self, literal: &mut Json, path: &[Name]) {
        match (literal, path) {
            (Json::Array(items), _) => items.iter_mut().for_each(|item| self.apply_at(item, path)),
            (Json::Object(fields), [name, rest @ ..]) => {
                if let Some(field) = fields.get_mut(name.as_str()) {
                    self.apply_at(field, rest);
                }
            }
            (Json::String(text), []) if *text == self.old => *text = self.new.to_string(),
            _ => {}
        }
    }
}

/// A project in which each enum that has one value is tagged, and what a scan of it found.
struct Tagged {
    document: Document,
    /// By tag.
    sites: IndexSet<EnumSite>,
    links: Vec<(usize, usize)>,
    found: Vec<(Reference, Option<usize>)>,
}

impl Tagged {
    fn new(document: &Document, value: &str) -> Self {
        let (mut sites, mut found) = (IndexSet::new(), Vec::new());
        let tagged = files(document).map(|(file, content)| {
            let content = with_declarations(file, content, |site, spec| {
                if let (Type::Enum(values), None) = (&mut spec.value_type, &spec.named)
                    && values.iter().any(|own| own == value)
                {
                    let (number, _) = sites.insert_full(site.clone());
                    *values = values.iter().cloned().chain([tag(number)]).collect();
                    let location = Location::Declaration(site.owner.clone());
                    found.push((Reference { file: file.into(), location, verb: "declares" }, Some(number)));
                }
            });
            (file.to_owned(), content)
        });
        let document = Document::new(tagged.collect::<Vec<_>>(), 0);

        let mut scanner = Scanner { value, ..Scanner::default() };
        for (file, content) in files(&document) {
            let mut scan = FileScan { document: &document, scanner: &mut scanner, found: Vec::new() };
            scan.file(file, content);
            let reference = |location| Reference { file: file.into(), location, verb: "" };
            found.extend(scan.found.into_iter().map(|(location, tag)| (reference(location), tag)));
        }
        let mut shared = FxHashMap::default();
        let keys = document.sources().trees.values().flat_map(|tree| &tree.blackboard);
        for (name, key) in keys.filter(|(_, key)| is_global(key.scope)) {
            scanner.link(shared.entry((name, key.scope)).or_insert(&key.value_type), &key.value_type);
        }
        Self { links: scanner.links, document, sites, found }
    }

    /// The tags of the enum at `site`, and of all that must agree with it. Empty if it lacks the value.
    fn linked(&self, site: &EnumSite) -> BTreeSet<usize> {
        let (mut tags, mut pending) = (BTreeSet::new(), Vec::from_iter(self.sites.get_index_of(site)));
        while let Some(tag) = pending.pop() {
            if tags.insert(tag) {
                let links = self.links.iter().filter(|(left, right)| *left == tag || *right == tag);
                pending.extend(links.flat_map(|(left, right)| [*left, *right]));
            }
        }
        tags
    }
}

fn files(document: &Document) -> impl Iterator<Item = (&str, &Content)> {
    document.paths().filter_map(|path| Some((path, document.content(path)?)))
}

/// Where `value` is a value of the enum at `site`. With no site, where the same text stands with no enum to claim it.
pub fn value_references(document: &Document, site: Option<&EnumSite>, value: &str) -> Vec<Reference> {
    let tagged = Tagged::new(document, value);
    let tags = site.map(|site| tagged.linked(site)).unwrap_or_default();
    let wanted = tagged.found.into_iter().filter(|(_, tag)| tag.map_or(site.is_none(), |tag| tags.contains(&tag)));
    let mut references: IndexSet<Reference> = IndexSet::new();
    for (reference, _) in wanted {
        if !references.contains(&Reference { verb: "declares", ..reference.clone() }) {
            references.insert(reference);
        }
    }
    references.into_iter().collect()
}

impl WorkingCopy<'_> {
    /// Renames a value of one of `owner`'s enums wherever the types show that it is that value.
    ///
    /// It does nothing if the enum lacks the value. [`value_references`] lists the texts that it could not be sure of.
    pub fn rename_value(&mut self, owner: &Owner, ValueRename { path, old, new }: &ValueRename) -> Outcome {
        if new.is_empty() {
            return Err("A choice needs a name.".into());
        }
        let tagged = Tagged::new(&self.snapshot(), old);
        let renamed = tagged.linked(&EnumSite { owner: owner.clone(), path: path.clone() });
        let mut scanner = Scanner { value: old, renamed: renamed.clone(), new, ..Scanner::default() };
        let mut clash = None;
        for (file, content) in files(&tagged.document) {
            let scanned =
                FileScan { document: &tagged.document, scanner: &mut scanner, found: Vec::new() }.file(file, content);
            let untagged = with_declarations(file, &scanned, |site, spec| {
                let (Some(tag), Type::Enum(values), None) = (tag_of(&spec.value_type), &spec.value_type, &spec.named)
                else {
                    return;
                };
                let mut values = values[..values.len() - 1].to_vec();
                if renamed.contains(&tag) {
                    if values.contains(new) {
                        clash = Some(site.owner.clone());
                    }
                    values.iter_mut().filter(|value| *value == old).for_each(|value| *value = new.clone());
                }
                spec.value_type = Type::Enum(values.into());
            });
            self.put(file, untagged);
        }
        match clash {
            Some(Owner::Entry(_, name) | Owner::Key { key: name, .. }) => {
                Err(format!("'{name}' already has a choice '{new}'.").into())
            }
            None => Ok(()),
        }
    }
}
