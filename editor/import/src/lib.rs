//! Converts the files of other tools into a project.
//!
//! A reader for each tool fills a [`Draft`]; `types`, `paths`, `keys` and `build` make trees and a catalog of it.
//! The result is a [`Plan`], and nothing is written until that is carried out.

mod behavior3;
mod btcpp;
mod build;
mod coercion;
mod draft;
mod keys;
mod paths;
mod script;
mod sorts;
#[cfg(test)]
mod tests;
mod types;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use build::{Builder, REMARK_PREFIX};
use draft::Draft;
use treewright_model::check::check_tree;
use treewright_model::format::{
    FileKind, Loaded, load_folder, node_label, read_file, read_tree, write_catalog, write_tree,
};
use treewright_model::{Catalog, Code, Diagnostic, Name, Place, Sources, Tree};
use treewright_project::storage::{explain, write_atomically};

/// The catalog that every import into a folder adds its types to.
pub const CATALOG: &str = "imported.nodes.json";
/// The endings of the files that can be imported.
pub const ENDINGS: [&str; 4] = ["xml", "btproj", "json", "b3"];

/// Something that was not carried over exactly, or that had to be guessed.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    /// A file of the project, or one of those that were read.
    pub file: String,
    /// A node's id and label.
    pub node: Option<(Name, String)>,
    pub text: String,
}

/// What an import does to one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Creates,
    /// The catalog gains types, or a placeholder changes or gives way.
    Updates,
    /// The file holds exactly this already.
    Keeps,
    /// The file holds something else, which would be lost.
    Replaces,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlannedFile {
    pub path: String,
    pub text: String,
    pub effect: Effect,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub folder: PathBuf,
    /// The trees in the order of the input, then placeholders, then the catalog.
    pub files: Vec<PlannedFile>,
    pub remarks: Vec<Remark>,
    /// The errors that the checker finds in the imported trees.
    pub errors: Vec<Diagnostic>,
}

/// One of the files to import.
struct Input {
    path: PathBuf,
    /// As problems name it.
    name: String,
    bytes: Vec<u8>,
}

impl Input {
    fn new(path: &Path, bytes: Vec<u8>) -> Self {
        Self { path: path.to_owned(), name: path.display().to_string(), bytes }
    }

    fn read(path: &Path) -> Result<Self, Diagnostic> {
        Ok(Self::new(path, read_file(&path.display().to_string(), path)?))
    }

    fn stem(&self) -> String {
        let stem: String = self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        stem.trim_end_matches(".tree").trim_end_matches(".b3").to_owned()
    }

    /// Goes by the first mark of either syntax, which is the same byte in every encoding that is read.
    fn is_xml(&self) -> bool {
        self.bytes.iter().find(|byte| b"<{[/".contains(byte)) == Some(&b'<')
    }
}

fn problem_at(code: Code, file: &str, line: u32, message: impl Into<String>) -> Diagnostic {
    Diagnostic { line: Some(line), ..Diagnostic::error(code, file, Place::File, message) }
}

/// Whether a tree still has the name that its editor gave it, so that its file's name says more.
fn is_generic_title(title: &str) -> bool {
    let plain: String = title.to_lowercase().replace([' ', '_'], "");
    matches!(plain.as_str(), "" | "main" | "maintree" | "behaviortree" | "abehaviortree" | "untitled" | "root")
}

/// Whether a file's name suggests that it is another tool's.
pub fn is_importable(path: &Path) -> bool {
    let has_ending = |ending: &&str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    ENDINGS.iter().any(has_ending) && FileKind::of(path).is_none()
}

/// Works out the import of `files`, which may call each other's trees and declare each other's types, into `folder`.
pub fn plan(files: &[PathBuf], folder: &Path) -> Result<Plan, Vec<Diagnostic>> {
    let inputs: Vec<Input> =
        files.iter().map(|path| Input::read(path)).collect::<Result<_, _>>().map_err(|e| vec![e])?;
    plan_inputs(inputs, folder)
}

fn plan_inputs(inputs: Vec<Input>, folder: &Path) -> Result<Plan, Vec<Diagnostic>> {
    let first: String = inputs.first().map(|input| input.name.clone()).unwrap_or_default();
    let (xml, json): (Vec<Input>, Vec<Input>) = inputs.into_iter().partition(Input::is_xml);
    let mut draft: Draft = Draft::default();
    behavior3::read(&json, &mut draft)?;
    btcpp::read(xml, &mut draft).map_err(|problem| vec![problem])?;
    coercion::spell_out(&mut draft);
    if draft.trees.is_empty() && draft.declared.is_empty() {
        return Err(vec![problem_at(Code::Format, &first, 1, "the file holds no trees and no node types")]);
    }
    let project: Loaded = load_folder(folder);
    if project.lossy.contains(CATALOG) {
        let file: String = folder.join(CATALOG).display().to_string();
        let own = project.problems.into_iter().filter(|problem| problem.file == CATALOG);
        return Err(own.map(|problem| Diagnostic { file: file.clone(), ..problem }).collect());
    }
    assemble(draft, &project, folder)
}

fn assemble(draft: Draft, project: &Loaded, folder: &Path) -> Result<Plan, Vec<Diagnostic>> {
    let existing: &BTreeMap<String, Arc<Tree>> = &project.sources.trees;
    let paths: paths::Paths = paths::assign(&draft, existing);
    let kept: Vec<&Arc<Tree>> =
        existing.iter().filter(|(path, _)| !paths.of_trees.contains(*path)).map(|(_, tree)| tree).collect();
    let imported: Catalog = project.catalogs.get(CATALOG).map(|earlier| Catalog::clone(earlier)).unwrap_or_default();
    let types: types::Types = types::settle(&draft, &project.sources.catalog, imported, &kept);
    let mut catalog: Catalog = Catalog::clone(&project.sources.catalog);
    catalog.nodes.extend(types.catalog.nodes.clone());
    let (built, written) = (BTreeMap::new(), BTreeMap::new());
    let mut builder: Builder =
        Builder { catalog: &catalog, type_names: &types.names, paths: &paths, existing, built, written };
    builder.build_all(&draft);
    let mut built: BTreeMap<String, Tree> = builder.built;
    let mut ordered: Vec<(String, Tree)> = paths.of_trees.iter().filter_map(|path| built.remove_entry(path)).collect();
    ordered.extend(built);

    let mut plan: Plan =
        Plan { folder: folder.to_owned(), files: Vec::new(), remarks: draft.remarks, errors: Vec::new() };
    let mut sources: Sources = Sources { catalog: Arc::new(catalog), trees: existing.clone() };
    for (path, tree) in ordered {
        // Reading gives the nodes their ids, and holds the tree to the limits.
        let tree: Tree = read_tree(&path, write_tree(&tree).as_bytes()).into_result()?;
        plan.add_tree(&path, &tree, &sources.catalog, existing.get(&path));
        sources.trees.insert(path, Arc::new(tree));
    }
    plan.errors =
        plan.files.iter().flat_map(|file| check_tree(&sources, &file.path)).filter(Diagnostic::is_error).collect();
    plan.add_file(CATALOG, write_catalog(&types.catalog), true);
    plan.remarks.extend(types.remarks.into_iter().map(|text| Remark { file: CATALOG.to_owned(), node: None, text }));
    Ok(plan)
}

impl Plan {
    fn add_tree(&mut self, path: &str, tree: &Tree, catalog: &Catalog, old: Option<&Arc<Tree>>) {
        for node in tree.nodes() {
            for text in node.note.lines().filter_map(|line| line.strip_prefix(REMARK_PREFIX)) {
                let node: Option<(Name, String)> = Some((node.id.clone(), node_label(node, catalog)));
                self.remarks.push(Remark { file: path.to_owned(), node, text: text.to_owned() });
            }
        }
        self.add_file(path, write_tree(tree), old.is_some_and(|old| paths::stands_in_for(old).is_some()));
    }

    fn add_file(&mut self, path: &str, text: String, is_ours: bool) {
        let on_disk: PathBuf = self.folder.join(path);
        let effect: Effect = match read_file(path, &on_disk) {
            _ if on_disk.symlink_metadata().is_err() => Effect::Creates,
            Ok(bytes) if bytes == text.as_bytes() => Effect::Keeps,
            _ if is_ours => Effect::Updates,
            _ => Effect::Replaces,
        };
        self.files.push(PlannedFile { path: path.to_owned(), text, effect });
    }

    /// The files whose content would be lost.
    pub fn replaced(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter(|file| file.effect == Effect::Replaces).map(|file| file.path.as_str())
    }

    /// Writes every file, the [`replaced`](Self::replaced) ones too.
    pub fn apply(&self) -> Result<(), String> {
        self.files.iter().rev().filter(|file| file.effect != Effect::Keeps).try_for_each(|file| {
            let path: PathBuf = self.folder.join(&file.path);
            write_atomically(&path, file.text.as_bytes())
                .map_err(|error| format!("cannot write {}: {}", path.display(), explain(&error)))
        })
    }
}
