//! The game's files and declarations, and the trees that have been compiled from them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_runtime::{Library, Program};

use crate::call::HostGame;
use crate::declarations::{Declarations, DeclaredByName};
use crate::error::Result;
use crate::names::{KeyTable, Names};

pub(crate) struct Tree {
    pub keys: KeyTable,
    pub program: Program<HostGame>,
    /// As they were when it was compiled.
    pub node_types: Arc<DeclaredByName>,
}

#[derive(Default)]
pub(crate) struct Project {
    library: Library,
    declarations: Declarations,
    /// Emptied by any change to the other two.
    compiled: FxHashMap<String, Arc<Tree>>,
}

impl Project {
    pub fn library(&self) -> &Library {
        &self.library
    }

    pub fn library_mut(&mut self) -> &mut Library {
        self.compiled.clear();
        &mut self.library
    }

    pub fn declarations(&self) -> &Declarations {
        &self.declarations
    }

    pub fn declarations_mut(&mut self) -> &mut Declarations {
        self.compiled.clear();
        &mut self.declarations
    }

    pub fn tree(&mut self, path: &str, names: &mut Names) -> Result<Arc<Tree>> {
        if let Some(tree) = self.compiled.get(path) {
            return Ok(tree.clone());
        }
        let program: Program<HostGame> = self.library.compile(&self.declarations.registry, path)?;
        let (keys, node_types) = (names.key_table(program.outline()), self.declarations.current.clone());
        let tree = Arc::new(Tree { keys, program, node_types });
        self.compiled.insert(path.to_owned(), tree.clone());
        Ok(tree)
    }
}
