//! Runs the stages of an import, and lists the files that it would write.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use treewright_model::check::check_tree;
use treewright_model::format::{
    Loaded, load_folder, node_label, read_file, read_json, read_tree, write_catalog, write_tree,
};
use treewright_model::{Catalog, Diagnostic, Name, Sources, Tree};
use treewright_project::storage::{explain, write_atomically};

use crate::build::{Builder, REMARK_PREFIX};
use crate::folder::find_inputs;
use crate::input::{Input, real_path, unsupported};
use crate::ir::{ImportedProject, Remark};
use crate::{behavior3, btcpp, coercion, limboai, paths, types};

/// The catalog that every import into a folder adds its types to.
pub const CATALOG: &str = "imported.nodes.json";
/// What an import does to one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Creates,
    /// The catalog gains types, or a placeholder is changed or replaced.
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

/// Works out the import of `files`, which may call each other's trees and declare each other's types, into `folder`.
///
/// A folder among them stands for the trees' files below it. Then a file that cannot be read is left out, with a
/// remark, unless it was named itself.
pub fn plan(files: &[PathBuf], folder: &Path) -> Result<Plan, Vec<Diagnostic>> {
    let (mut inputs, mut named): (Vec<Input>, BTreeSet<PathBuf>) = (Vec::new(), BTreeSet::new());
    let mut damaged: Vec<Diagnostic> = Vec::new();
    for path in files {
        if path.is_dir() {
            // Most damage shows in a file by itself, which saves starting the whole import again for each.
            for input in find_inputs(path).map_err(|problem| vec![problem])? {
                match check_syntax(&input) {
                    Ok(()) => inputs.push(input),
                    Err(problem) => damaged.push(problem),
                }
            }
        } else {
            inputs.push(Input::read(path).map_err(|problem| vec![problem])?);
            named.insert(real_path(path));
        }
    }
    let file_of = |problem: &Diagnostic| real_path(Path::new(&problem.file));
    let mut left_out: BTreeSet<PathBuf> = damaged.iter().map(file_of).collect();
    let has_folder: bool = files.iter().any(|path| path.is_dir());
    while !inputs.is_empty() || damaged.is_empty() {
        let problems: Vec<Diagnostic> = match plan_inputs(inputs.clone(), &left_out, folder) {
            Ok(mut plan) => {
                plan.remarks.extend(damaged.into_iter().map(left_out_remark));
                return Ok(plan);
            }
            Err(problems) => problems,
        };
        let can_leave_out = |problem: &&Diagnostic| {
            let file: PathBuf = file_of(problem);
            let is_foreign = file.is_file() && !problem.file.ends_with(CATALOG);
            has_folder && is_foreign && !named.contains(&file) && !left_out.contains(&file)
        };
        let Some(problem) = problems.iter().find(can_leave_out) else { return Err(problems) };
        let file: PathBuf = file_of(problem);
        inputs.retain(|input| real_path(&input.path) != file);
        left_out.insert(file);
        damaged.push(problem.clone());
    }
    Err(damaged)
}

fn check_syntax(input: &Input) -> Result<(), Diagnostic> {
    if limboai::is_resource(input) {
        limboai::check_syntax(input)
    } else if input.is_xml() {
        btcpp::check_syntax(input)
    } else {
        let problems: Vec<Diagnostic> = read_json(&input.name, &input.bytes).into_result().err().unwrap_or_default();
        problems.into_iter().next().map_or(Ok(()), Err)
    }
}

fn left_out_remark(problem: Diagnostic) -> Remark {
    let text = format!("This file is left out. Line {}: {}", problem.line.unwrap_or(1), problem.message);
    Remark { file: problem.file, node: None, text }
}

/// `left_out` has the real paths of the files that are not to be read.
pub(crate) fn plan_inputs(
    inputs: Vec<Input>,
    left_out: &BTreeSet<PathBuf>,
    folder: &Path,
) -> Result<Plan, Vec<Diagnostic>> {
    let first: String = inputs.first().map(|input| input.name.clone()).unwrap_or_default();
    let (resources, inputs): (Vec<Input>, Vec<Input>) = inputs.into_iter().partition(limboai::is_resource);
    inputs.iter().try_for_each(Input::check_format).map_err(|problem| vec![problem])?;
    let (xml, json): (Vec<Input>, Vec<Input>) = inputs.into_iter().partition(Input::is_xml);
    let mut imported = ImportedProject { left_out: left_out.clone(), ..ImportedProject::default() };
    behavior3::read(&json, &mut imported)?;
    btcpp::read(xml, &mut imported).map_err(|problem| vec![problem])?;
    coercion::make_explicit(&mut imported);
    let project: Loaded = load_folder(folder);
    limboai::read(&resources, &project.sources.trees, &mut imported).map_err(|problem| vec![problem])?;
    if imported.trees.is_empty() && imported.declared.is_empty() {
        return Err(vec![unsupported(&first, 1, "the file holds no trees and no node types")]);
    }
    if project.lossy.contains(CATALOG) {
        let file = folder.join(CATALOG).display().to_string();
        let own = project.problems.into_iter().filter(|problem| problem.file == CATALOG);
        return Err(own.map(|problem| Diagnostic { file: file.clone(), ..problem }).collect());
    }
    let titles: Vec<String> = imported.trees.iter().map(|tree| tree.title.clone()).collect();
    paths::use_other_titles(&mut imported, &project.sources.trees, |_| false);
    loop {
        let mut plan: Plan = assemble(&imported, &project, folder)?;
        let is_different = |at: usize| plan.files[at].effect == Effect::Replaces;
        if !paths::use_other_titles(&mut imported, &project.sources.trees, is_different) {
            let moved =
                imported.trees.iter().zip(titles).zip(&plan.files).filter(|((tree, old), _)| tree.title != *old);
            plan.remarks.extend(moved.map(|((_, old), file)| {
                let text = format!("The project has a different tree called '{old}', so both are kept.");
                Remark { file: file.path.clone(), node: None, text }
            }));
            return Ok(plan);
        }
    }
}

fn assemble(imported: &ImportedProject, project: &Loaded, folder: &Path) -> Result<Plan, Vec<Diagnostic>> {
    let existing: &BTreeMap<String, Arc<Tree>> = &project.sources.trees;
    let paths: paths::Paths = paths::assign(imported, existing);
    let kept: Vec<&Arc<Tree>> =
        existing.iter().filter(|(path, _)| !paths.of_trees.contains(*path)).map(|(_, tree)| tree).collect();
    let earlier_types: Catalog =
        project.catalogs.get(CATALOG).map(|earlier| Catalog::clone(earlier)).unwrap_or_default();
    let types: types::ResolvedTypes = types::resolve(imported, &project.sources.catalog, earlier_types, &kept);
    let mut catalog = Catalog::clone(&project.sources.catalog);
    catalog.nodes.extend(types.catalog.nodes.clone());
    let (built, written, lasting) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    let mut builder =
        Builder { catalog: &catalog, type_names: &types.names, paths: &paths, existing, built, written, lasting };
    builder.build_all(imported);
    let mut built: BTreeMap<String, Tree> = builder.built;
    let mut ordered: Vec<(String, Tree)> = paths.of_trees.iter().filter_map(|path| built.remove_entry(path)).collect();
    ordered.extend(built);

    let mut plan =
        Plan { folder: folder.to_owned(), files: Vec::new(), remarks: imported.remarks.clone(), errors: Vec::new() };
    let mut sources = Sources { catalog: Arc::new(catalog), trees: existing.clone(), language: None };
    for (path, tree) in ordered {
        // Reading gives the nodes their ids, and enforces the limits.
        let tree: Tree = read_tree(&path, write_tree(&tree).as_bytes()).into_result()?;
        plan.add_tree(&path, &tree, &sources.catalog, existing.get(&path));
        sources.trees.insert(path, Arc::new(tree));
    }
    plan.errors =
        plan.files.iter().flat_map(|file| check_tree(&sources, &file.path)).filter(Diagnostic::is_error).collect();
    plan.add_file(CATALOG, write_catalog(&types.catalog), Effect::Updates);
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
        let is_placeholder = old.is_some_and(|old| paths::placeholder_id(old).is_some());
        self.add_file(path, write_tree(tree), if is_placeholder { Effect::Updates } else { Effect::Replaces });
    }

    /// `if_different` is the effect on a file that exists with other content.
    fn add_file(&mut self, path: &str, text: String, if_different: Effect) {
        let on_disk: PathBuf = self.folder.join(path);
        let effect: Effect = match read_file(path, &on_disk) {
            _ if on_disk.symlink_metadata().is_err() => Effect::Creates,
            Ok(bytes) if bytes == text.as_bytes() => Effect::Keeps,
            _ => if_different,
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
