//! The game's trees, compiled when first needed.

use std::collections::BTreeMap;
use std::rc::Rc;

use treewright_runtime::{Game, Library, Line, Program, Registry};

pub struct TreeCache<G: Game> {
    registry: Rc<Registry<G>>,
    library: Library,
    programs: BTreeMap<String, Program<G>>,
}

impl<G: Game> TreeCache<G> {
    pub fn new(registry: Registry<G>, library: Library) -> Self {
        Self { registry: Rc::new(registry), library, programs: BTreeMap::new() }
    }

    /// The same trees with some files replaced.
    pub fn patched(&self, files: &BTreeMap<String, String>) -> Self {
        let mut library: Library = self.library.clone();
        files.iter().for_each(|(path, text)| library.insert(path, text));
        Self { registry: self.registry.clone(), library, programs: BTreeMap::new() }
    }

    pub fn languages(&self) -> Vec<String> {
        self.library.languages()
    }

    /// Says whether there are translations for it. Agents keep their programs until they are reloaded.
    pub fn set_language(&mut self, language: Option<&str>) -> bool {
        self.programs.clear();
        self.library.set_language(language)
    }

    pub fn text_of(&self, line: &Line) -> String {
        self.library.text_of(line).to_string()
    }

    /// The error has a line for each cause.
    pub fn program(&mut self, path: &str) -> Result<Program<G>, String> {
        if let Some(program) = self.programs.get(path) {
            return Ok(program.clone());
        }
        let program: Program<G> = self.library.compile(&self.registry, path).map_err(|error| error.to_string())?;
        self.programs.insert(path.to_owned(), program.clone());
        Ok(program)
    }
}
