//! Declaring, changing and deleting an entry of a catalog, with all that uses it.

use std::sync::Arc;

use treewright_model::format::{merge_catalogs, read_catalog, write_catalog};
use treewright_model::named_types::is_type_name;
use treewright_model::{Catalog, Diagnostic, Fields, Json, Name, NodeType, Type};

use super::catalogs::{PLACEHOLDER_CATALOG, homes};
use super::declared_types::with_declarations;
use super::entry::{Entry, EntryKind};
use super::events::event_references;
use super::reference::Owner;
use super::rename_value::ValueRename;
use super::value_scan::visit_param_values;
use crate::document::{self, WorkingCopy, rename_stubs};
use crate::scenario::{Outcome, ScenarioFile, write_scenario};

/// A placeholder type, an event or a named type, new or edited.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    /// The name that it had, if it is being edited.
    pub was: Option<Name>,
    pub name: Name,
    pub entry: Entry,
    /// The old and new names of parameters, in the order that they were renamed.
    pub renamed_params: Vec<(Name, Name)>,
    /// In the order that they were renamed. Their paths have the parameters' first names.
    pub renamed_values: Vec<ValueRename>,
}

impl Declaration {
    pub fn new(name: Name, entry: Entry) -> Self {
        Self { was: None, name, entry, renamed_params: Vec::new(), renamed_values: Vec::new() }
    }

    /// A change to the entry that has this name now.
    pub fn edit(name: Name, entry: Entry) -> Self {
        Self { was: Some(name.clone()), ..Self::new(name, entry) }
    }

    /// Refuses a name that is taken, and whatever would be an error in the catalog.
    pub fn check(&self, catalog: &Catalog) -> Result<(), String> {
        let (kind, name) = (self.entry.kind(), &self.name);
        if name.is_empty() {
            return Err("Give it a name.".to_owned());
        } else if self.was.as_ref() != Some(name) && kind.is_in(catalog, name) {
            let article = if kind == EntryKind::Event { "an" } else { "a" };
            return Err(format!("There is already {article} {} '{name}'.", kind.noun()));
        } else if kind == EntryKind::NamedType && !is_type_name(name) {
            return Err(format!("'{name}' is the name of a plain type."));
        }
        // Inside itself, a type still has its old name.
        let mut alone = self.entry.alone(self.was.as_ref().unwrap_or(name));
        let mut lacks_choices = false;
        with_declarations("", &alone.clone().into(), |_, spec| {
            lacks_choices |=
                spec.named.is_none() && matches!(&spec.value_type, Type::Enum(values) if values.is_empty());
        });
        if lacks_choices {
            return Err("List at least one choice.".to_owned());
        }
        let mut problems = read_catalog("", write_catalog(&alone).as_bytes()).problems;
        for (other, spec) in &catalog.types {
            alone.types.entry(other.clone()).or_insert_with(|| spec.clone());
        }
        let is_about_it = |problem: &Diagnostic| {
            kind != EntryKind::NamedType || problem.message.contains(self.was.as_ref().unwrap_or(name).as_str())
        };
        problems.extend(merge_catalogs([("", &alone)]).1.into_iter().filter(is_about_it));
        problems.into_iter().find(Diagnostic::is_error).map_or(Ok(()), |problem| Err(problem.message))
    }
}

impl WorkingCopy<'_> {
    /// Writes the entry to its catalog, and renames it, its parameters and its choices in all that uses them.
    pub fn declare(&mut self, declaration: &Declaration) -> document::Outcome {
        declaration.check(self.catalog())?;
        let Declaration { was, name, entry, renamed_params, renamed_values } = declaration;
        let (kind, old) = (entry.kind(), was.as_ref().unwrap_or(name));
        // Trees can use an event that nothing declares, and taking its name would silently make the two into one.
        let is_used = |event: &str| !event_references(self.document().sources(), event).is_empty();
        if kind == EntryKind::Event && old != name && is_used(old) && is_used(name) {
            return Err(format!("The trees already use another event '{name}'.").into());
        }
        for rename in renamed_values {
            self.rename_value(&Owner::Entry(kind, old.clone()), rename)?;
        }
        let mut entry = entry.clone();
        if let Entry::NodeType(spec) = &mut entry {
            spec.placeholder = true;
        }
        let homes = homes(self.document(), kind, old);
        for path in if homes.is_empty() { vec![PLACEHOLDER_CATALOG] } else { homes } {
            self.edit_catalog(path, |catalog| {
                kind.remove(catalog, old);
                entry.clone().insert(catalog, name);
            });
        }
        match kind {
            _ if old == name && renamed_params.is_empty() => {}
            EntryKind::NodeType => self.rename_uses_of_node_type(old, name, renamed_params),
            EntryKind::Event => self.rename_uses_of_event(old, name),
            EntryKind::NamedType => self.rename_uses_of_type(old, name),
        }
        Ok(())
    }

    /// The uses of a named type get a copy of it. Those of a node type or an event stay, and are reported as problems.
    pub fn delete_entry(&mut self, kind: EntryKind, name: &str) {
        if kind == EntryKind::NamedType {
            self.write_out_type(name);
        }
        for path in homes(self.document(), kind, name) {
            self.edit_catalog(path, |catalog| kind.remove(catalog, name));
        }
    }

    fn rename_uses_of_node_type(&mut self, old: &Name, new: &Name, params: &[(Name, Name)]) {
        let document = self.document();
        let rename_params = |given: &mut Fields| {
            for (old, new) in params {
                if let Some(value) = given.remove(old) {
                    given.insert(new.clone(), value);
                }
            }
        };
        self.edit_all_nodes(
            |node| node.type_name == *old,
            |node| {
                node.type_name = new.clone();
                rename_params(&mut node.params);
            },
        );
        self.edit_all_scenarios(|scenario| {
            visit_param_values(document, scenario, |type_name, values| {
                if type_name == Some(old) {
                    rename_params(values);
                }
            });
            rename_stubs(scenario, &|name| (name == old).then(|| new.clone()));
        });
        let points_to_it = |spec: &NodeType| spec.placeholder && spec.replaced_by.as_ref() == Some(old);
        self.edit_all_catalogs(|catalog| {
            for spec in catalog.nodes.values_mut().filter(|spec| points_to_it(spec)) {
                Arc::make_mut(spec).replaced_by = Some(new.clone());
            }
        });
    }
}

/// The `stub` of a catalog's entry that has these outcomes.
pub fn catalog_stub(outcomes: Vec<Outcome>) -> Option<Json> {
    let scenario = ScenarioFile { stubs: [("stub".into(), outcomes)].into(), ..ScenarioFile::default() };
    let mut written: Json = serde_json::from_str(&write_scenario(&scenario)).ok()?;
    Some(written["stubs"]["stub"].take()).filter(|stub| stub.get(0).is_some())
}

/// A type's name for words such as "open the gate": `OpenTheGate`.
pub fn type_name_from(words: &str) -> Name {
    let capitalised = |word: &str| -> String {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    };
    words.split(|letter: char| !letter.is_alphanumeric() && letter != '_').map(capitalised).collect::<String>().into()
}
