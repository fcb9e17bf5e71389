//! Finding, renaming and writing out the uses of a named type.

use treewright_model::{Name, ParamSpec};

use super::declared_types::with_declarations;
use super::reference::{Location, Reference};
use crate::document::{Document, WorkingCopy};

fn names(spec: &ParamSpec, name: &str) -> bool {
    spec.named.as_ref().is_some_and(|named| named.name == name)
}

/// The keys, node types, events and other types that have the type `name` somewhere in them.
pub fn type_references(document: &Document, name: &str) -> Vec<Reference> {
    let mut found = Vec::new();
    for (file, content) in document.paths().filter_map(|path| Some((path, document.content(path)?))) {
        with_declarations(file, content, |site, spec| {
            if names(spec, name) {
                found.push(Reference {
                    file: file.into(),
                    location: Location::Declaration(site.owner.clone()),
                    verb: "",
                });
            }
        });
    }
    found.dedup();
    found
}

impl WorkingCopy<'_> {
    fn edit_uses_of_type(&mut self, name: &str, edit: impl Fn(&mut ParamSpec)) {
        for path in self.document().paths() {
            let Some(content) = self.content(path) else { continue };
            let edited = with_declarations(path, content, |_, spec| {
                if names(spec, name) {
                    edit(spec);
                }
            });
            self.put(path, edited);
        }
    }

    pub(super) fn rename_uses_of_type(&mut self, old: &str, new: &Name) {
        self.edit_uses_of_type(old, |spec| {
            if let Some(named) = &mut spec.named {
                named.name = new.clone();
            }
        });
    }

    /// Gives each use a copy of what the name stands for.
    pub(super) fn write_out_type(&mut self, name: &str) {
        let Some(declared) = self.catalog().types.get(name) else { return };
        self.edit_uses_of_type(name, |spec| {
            (spec.value_type, spec.named) = (declared.value_type.clone(), declared.named.clone());
        });
    }
}
