//! The game's node types and trees, from which agents are made.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use treewright_runtime::{Instance, Library, LoadError, Program, Registry, RestoreReport, SavedInstance};

use crate::agent::Agent;
use crate::game::Bevy;

/// Makes agents. Each tree is compiled when it is first needed, and its warnings are logged then.
#[derive(Resource)]
pub struct Trees {
    registry: Registry<Bevy>,
    library: Library,
    /// By path, each with the revision that it was compiled in.
    programs: BTreeMap<String, (Program<Bevy>, u64)>,
    /// How many reloads there have been.
    revision: u64,
    agents_made: u64,
}

impl Trees {
    /// The trees of `library`, with the node types of `registry`.
    pub fn new(registry: Registry<Bevy>, library: Library) -> Self {
        Self { registry, library, programs: BTreeMap::new(), revision: 0, agents_made: 0 }
    }

    /// For its languages, and the words of a line.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// An agent of the tree at `path`, whose random choices follow from `seed`. Agents tick in the order they were made.
    pub fn agent(&mut self, path: &str, seed: u64) -> Result<Agent, LoadError> {
        let program = self.program(path)?;
        Ok(self.enlist(Instance::new(&program, seed)))
    }

    /// The agent of a save, and what of it could not go on. Its running actions spawn their tasks in its next tick.
    pub fn restore(&mut self, saved: &SavedInstance) -> Result<(Agent, RestoreReport)> {
        let (instance, report) = Instance::restore(&self.program(saved.path())?, saved)?;
        Ok((self.enlist(instance), report))
    }

    /// Changes the library's files or language, and compiles the trees again. Agents move over before their next tick.
    ///
    /// Returns the error of each tree that no longer compiles. Those go on as they were.
    #[must_use = "a tree that is broken goes on as it was, and nothing else says so"]
    pub fn reload(&mut self, edit: impl FnOnce(&mut Library)) -> Vec<LoadError> {
        edit(&mut self.library);
        self.revision += 1;
        let paths: Vec<String> = self.programs.keys().cloned().collect();
        paths.iter().filter_map(|path| self.compile(path).err()).collect()
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// The tree at `path`, if it has been compiled again since `revision`.
    pub(crate) fn newer_program(&self, path: &str, revision: u64) -> Option<Program<Bevy>> {
        self.programs.get(path).filter(|(_, compiled)| *compiled > revision).map(|(program, _)| program.clone())
    }

    fn program(&mut self, path: &str) -> Result<Program<Bevy>, LoadError> {
        match self.programs.get(path) {
            Some((program, _)) => Ok(program.clone()),
            None => self.compile(path),
        }
    }

    fn compile(&mut self, path: &str) -> Result<Program<Bevy>, LoadError> {
        let program = self.library.compile(&self.registry, path)?;
        for warning in self.library.warnings(&self.registry, path) {
            log::warn!("{warning}");
        }
        // The program's own path has forward slashes, whatever the caller's had.
        for path in [path, program.path()] {
            self.programs.insert(path.to_owned(), (program.clone(), self.revision));
        }
        Ok(program)
    }

    fn enlist(&mut self, instance: Instance<Bevy>) -> Agent {
        self.agents_made += 1;
        Agent { instance: Some(instance), serial: self.agents_made, revision: self.revision }
    }
}
