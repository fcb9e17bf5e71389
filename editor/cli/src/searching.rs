//! What `explore` and `prove` share: the trees and scenarios that they work on, and saving what they find.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use treewright_model::format::{FileKind, project_root};
use treewright_project::document::display_name;
use treewright_project::scenario::{ScenarioFile, write_scenario};
use treewright_sim::EmbeddedTrees;

use super::scenario_set::{ScenarioSet, Trees};
use super::selection::{Selection, select_each};
use super::terminal;

pub struct Target {
    root: PathBuf,
    pub file: String,
    /// It was found in a folder, and not named.
    pub is_found: bool,
}

/// The trees and scenarios at some paths, in their order.
pub struct Targets(pub Vec<Target>);

/// Whether a folder stands for its scenarios as well as its trees.
#[derive(Clone, Copy, PartialEq)]
pub enum InFolders {
    Trees,
    TreesAndScenarios,
}

impl Targets {
    /// `save` is the folder for findings, which must be in each target's project.
    pub fn new(paths: &[PathBuf], wanted: InFolders, save: Option<&Path>) -> Result<Self, ExitCode> {
        let mut targets: Vec<Target> = Vec::new();
        for (path, selection) in paths.iter().zip(select_each(paths)?) {
            let (known, is_found) = (targets.len(), path.is_dir());
            let is_wanted = |file: &String| match FileKind::of(file) {
                Some(FileKind::Tree) => true,
                Some(FileKind::Catalog | FileKind::Translation) => false,
                Some(FileKind::Scenario) => !is_found || wanted == InFolders::TreesAndScenarios,
                None => !is_found,
            };
            for (root, files) in selection {
                targets.extend(files.into_iter().filter(is_wanted).map(|file| Target {
                    root: root.clone(),
                    file,
                    is_found,
                }));
            }
            if !targets[known..].iter().any(|it| !is_found || FileKind::of(&it.file) == Some(FileKind::Tree)) {
                return Err(terminal::misuse(format!("{} holds no trees", path.display())));
            }
        }
        if let Some(folder) = save
            && let Some(Target { root, .. }) = targets.iter().find(|target| !is_in_project(folder, &target.root))
        {
            let (folder, root) = (folder.display(), root.display());
            return Err(terminal::misuse(format!(
                "{folder} is outside the project {root}, so a scenario there would not find its tree"
            )));
        }
        Ok(Self(targets))
    }

    /// Reads each project once.
    pub fn for_each(&self, mut visit: impl FnMut(&ScenarioSet<'_>, &EmbeddedTrees, &Target)) {
        let mut selection = Selection::new();
        for Target { root, file, .. } in &self.0 {
            selection.entry(root.clone()).or_default().insert(file.clone());
        }
        let mut projects: BTreeMap<&Path, (ScenarioSet<'_>, EmbeddedTrees)> = BTreeMap::new();
        for target in &self.0 {
            let (set, embedded) = projects.entry(&target.root).or_insert_with(|| {
                let set = ScenarioSet::load(&target.root, &selection[&target.root], Trees::All);
                let embedded = EmbeddedTrees::of(&set.loaded.sources);
                (set, embedded)
            });
            visit(set, embedded, target);
        }
    }
}

pub fn duration(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds: &f64| *seconds > 0.0 && seconds.is_finite()).ok_or("it must be a number above 0")
}

/// Whether a file in `folder`, which may not exist yet, would belong to the project at `root`.
fn is_in_project(folder: &Path, root: &Path) -> bool {
    project_root(&folder.join("finding.scenario.json")) == root
}

/// Never replaces a file.
pub fn save_finding(folder: &Path, kind: &str, scenario: &ScenarioFile) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let tree: String = display_name(&scenario.tree_path()).replace('/', "-");
    let mut number: u32 = 0;
    loop {
        number += 1;
        let path: PathBuf = folder.join(format!("{tree}-{kind}-{number}{}", FileKind::Scenario.ending()));
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            file => return file?.write_all(write_scenario(scenario).as_bytes()).map(|()| path),
        }
    }
}
