//! Node types and events that a designer declares before the game has them.

use std::sync::Arc;

use treewright_model::{Catalog, Name, NodeType};

use crate::document::{Document, Transaction, WorkingCopy, rename_stubs};

/// The game rewrites its own catalog, so a designer's declarations get a file to themselves.
const PLACEHOLDER_CATALOG: &str = "placeholders.nodes.json";

/// A placeholder type, new or edited.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declaration {
    /// The name that it had, if it is being edited.
    pub was: Option<Name>,
    pub name: Name,
    pub spec: NodeType,
    /// The old and new names of parameters, in the order that they were renamed.
    pub renamed_params: Vec<(Name, Name)>,
}

impl Declaration {
    pub fn check(&self, catalog: &Catalog) -> Result<(), String> {
        let is_taken = self.was.as_ref() != Some(&self.name) && catalog.nodes.contains_key(&self.name);
        match self.name.as_str() {
            "" => Err("Give it a name.".to_owned()),
            name if is_taken => Err(format!("There is already a node type '{name}'.")),
            _ => Ok(()),
        }
    }

    /// Writes the type to its catalog, and renames it and its parameters in all nodes and stubs.
    pub fn transaction(&self, document: &Document) -> Result<Transaction, String> {
        self.check(document.catalog())?;
        let (path, mut catalog): (&str, Catalog) = catalog_for(document, self.was.as_deref());
        let mut copy = WorkingCopy::new(document);
        if let Some(was) = &self.was {
            catalog.nodes.remove(was);
            self.update_uses(&mut copy, was);
        }
        catalog.nodes.insert(self.name.clone(), Arc::new(NodeType { placeholder: true, ..self.spec.clone() }));
        Ok(Transaction::new(format!("Declare {}", self.name)).put(path, catalog).with_changes(copy))
    }

    fn update_uses(&self, copy: &mut WorkingCopy, was: &Name) {
        copy.edit_all_nodes(
            |node| node.type_name == *was,
            |node| {
                node.type_name = self.name.clone();
                for (old, new) in &self.renamed_params {
                    if let Some(value) = node.params.remove(old) {
                        node.params.insert(new.clone(), value);
                    }
                }
            },
        );
        copy.edit_all_scenarios(|scenario| rename_stubs(scenario, &|name| (name == was).then(|| self.name.clone())));
    }
}

/// The catalog file that has this placeholder, or else the designer's own.
fn catalog_for<'a>(document: &'a Document, placeholder: Option<&str>) -> (&'a str, Catalog) {
    let has_it =
        |catalog: &Catalog| placeholder.and_then(|name| catalog.nodes.get(name)).is_some_and(|spec| spec.placeholder);
    let home = document.catalogs().find(|(_, catalog)| has_it(catalog));
    let home = home.or_else(|| document.catalogs().find(|(path, _)| *path == PLACEHOLDER_CATALOG));
    home.map_or((PLACEHOLDER_CATALOG, Catalog::default()), |(path, catalog)| (path, Catalog::clone(catalog)))
}

pub fn remove_placeholder(document: &Document, name: &str) -> Transaction {
    let (path, mut catalog): (&str, Catalog) = catalog_for(document, Some(name));
    catalog.nodes.remove(name);
    Transaction::new(format!("Remove {name}")).put(path, catalog)
}

/// Adds to `transaction` the declaration of an event with no payload.
pub fn declare_event(document: &Document, name: &str, transaction: Transaction) -> Transaction {
    let (path, mut catalog): (&str, Catalog) = catalog_for(document, None);
    catalog.events.entry(name.into()).or_default();
    transaction.put(path, catalog)
}

/// A type's name for words such as "open the gate": `OpenTheGate`.
pub fn type_name_from(words: &str) -> Name {
    let capitalised = |word: &str| -> String {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    };
    words.split(|letter: char| !letter.is_alphanumeric() && letter != '_').map(capitalised).collect::<String>().into()
}
