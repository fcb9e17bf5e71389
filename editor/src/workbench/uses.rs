//! Keeps the Uses tab on the same thing when that is renamed.

use treewright_model::Name;
use treewright_project::keys::trees_sharing;
use treewright_project::search::Symbol;
use treewright_project::vocabulary::{EntryKind, EnumSite, Owner, ValueRename};

use super::Workbench;

/// The symbol for an entry of a catalog.
pub fn symbol_of(kind: EntryKind, name: &Name) -> Symbol {
    match kind {
        EntryKind::NodeType => Symbol::Type(name.clone()),
        EntryKind::Event => Symbol::Event(name.clone()),
        EntryKind::NamedType => Symbol::NamedType(name.clone()),
    }
}

impl Workbench {
    /// What the Uses tab lists, under each name that it has had. Undo can bring an earlier one back.
    pub fn uses_of(&self) -> &[Symbol] {
        &self.project.uses_of
    }

    fn follow_symbol(&mut self, renamed: impl Fn(&Symbol) -> Option<Symbol>) {
        let symbols = &mut self.project.uses_of;
        if let Some(new) = symbols.iter().rev().find_map(renamed) {
            symbols.retain(|earlier| *earlier != new);
            symbols.push(new);
        }
    }

    pub(super) fn follow_moved_file(&mut self, from: &str, to: &str) {
        self.follow_symbol(|symbol| match symbol {
            Symbol::Tree(path) if path == from => Some(Symbol::Tree(to.to_owned())),
            Symbol::Key { file, key } if file == from => Some(Symbol::Key { file: to.to_owned(), key: key.clone() }),
            _ => None,
        });
    }

    pub(super) fn follow_renamed_key(&mut self, file: &str, old: &Name, new: &Name) {
        let files: Vec<String> =
            trees_sharing(self.document().sources(), file, new).into_iter().map(str::to_owned).collect();
        self.follow_symbol(|symbol| match symbol {
            Symbol::Key { file, key } if key == old && files.contains(file) => {
                Some(Symbol::Key { file: file.clone(), key: new.clone() })
            }
            _ => None,
        });
    }

    pub(super) fn follow_renamed_entry(&mut self, kind: EntryKind, old: &Name, new: &Name) {
        self.follow_symbol(|symbol| match symbol {
            Symbol::Value(site, value) if site.owner == Owner::Entry(kind, old.clone()) => {
                Some(Symbol::Value(EnumSite { owner: Owner::Entry(kind, new.clone()), ..site.clone() }, value.clone()))
            }
            _ => (*symbol == symbol_of(kind, old)).then(|| symbol_of(kind, new)),
        });
    }

    pub(super) fn follow_renamed_value(&mut self, owner: &Owner, ValueRename { path, old, new }: &ValueRename) {
        let site = EnumSite { owner: owner.clone(), path: path.clone() };
        let was = Symbol::Value(site.clone(), old.clone());
        self.follow_symbol(|symbol| (*symbol == was).then(|| Symbol::Value(site.clone(), new.clone())));
    }
}
