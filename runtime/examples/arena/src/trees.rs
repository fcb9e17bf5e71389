//! The game's trees, compiled when first needed.

use std::collections::BTreeMap;

use treewright_runtime::{Library, Program, Registry};

use crate::nodes::{
    Arena, {self},
};

pub struct Trees {
    registry: Registry<Arena>,
    library: Library,
    programs: BTreeMap<String, Program<Arena>>,
}

impl Trees {
    pub fn new(library: Library) -> Self {
        Self { registry: nodes::registry(), library, programs: BTreeMap::new() }
    }

    /// The same trees with some files replaced.
    pub fn patched(&self, files: &BTreeMap<String, String>) -> Self {
        let mut library: Library = self.library.clone();
        files.iter().for_each(|(path, text)| library.insert(path, text));
        Self::new(library)
    }

    /// The error has a line for each cause.
    pub fn program(&mut self, path: &str) -> Result<Program<Arena>, String> {
        if let Some(program) = self.programs.get(path) {
            return Ok(program.clone());
        }
        let program: Program<Arena> = self.library.compile(&self.registry, path).map_err(|error| error.to_string())?;
        self.programs.insert(path.to_owned(), program.clone());
        Ok(program)
    }
}
