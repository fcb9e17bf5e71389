//! Reads the XML of BehaviorTree.CPP 3 and 4, and Groot's project files.

mod conditions;
mod library;
mod models;
mod nodes;
mod syntax;
mod xml;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use models::Models;
use nodes::Converter;
use treewright_model::format::read_file;
use treewright_model::{Code, Diagnostic, Name};
use xml::{Element, read_xml};

use super::input::{Input, is_generic_title, problem_at};
use super::ir::{ImportedNode, ImportedProject, ImportedTree, TypeRef};

/// Limits on the search for missing models among the files beside an imported one.
const MAX_NEIGHBOURS: usize = 200;
const MAX_NEIGHBOUR_BYTES: u64 = 2 << 20;

struct Document {
    input: Input,
    top: Element,
    is_version_4: bool,
}

impl Document {
    /// A Groot project keeps everything one level down.
    fn parts(&self) -> impl Iterator<Item = &Element> {
        let unwrapped: fn(&Element) -> &[Element] = |part| match part {
            project @ Element { tag, .. } if tag == "Project" => project.children.as_slice(),
            other => std::slice::from_ref(other),
        };
        let is_bare = self.top.tag != "root";
        if is_bare { std::slice::from_ref(&self.top) } else { &self.top.children }.iter().flat_map(unwrapped)
    }

    fn tagged(&self, tag: &str) -> impl Iterator<Item = &Element> {
        self.parts().filter(move |part| part.tag == tag)
    }
}

/// Adds the trees and models of `inputs`, and of all that they include, to `imported`.
pub fn read(inputs: Vec<Input>, imported: &mut ImportedProject) -> Result<(), Diagnostic> {
    let documents: Vec<Document> = read_documents(inputs, imported)?;
    let mut models = Models::default();
    for list in documents.iter().flat_map(|document| document.tagged("TreeNodesModel")) {
        models.add(list);
    }
    let mut trees: Vec<ImportedTree> = read_trees(&documents, &models)?;
    if load_neighbouring_models(&documents, &trees, &mut models, imported) {
        trees = read_trees(&documents, &models)?;
    }
    imported.trees.extend(trees);
    let own = models.nodes.into_iter().filter(|(name, _)| library::ports_of(name).is_none());
    imported.declared.extend(own.map(|(name, model)| (name, model.node_type)));
    Ok(())
}

fn read_documents(inputs: Vec<Input>, imported: &mut ImportedProject) -> Result<Vec<Document>, Diagnostic> {
    let mut documents = Vec::new();
    let mut seen: BTreeSet<PathBuf> = BTreeSet::new();
    let mut is_new = |path: &Path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.to_owned()));
    let mut pending: VecDeque<(Input, bool)> =
        inputs.into_iter().filter(|input| is_new(&input.path)).map(|input| (input, false)).collect();
    while let Some((input, inherits_version_4)) = pending.pop_front() {
        let document: Document = read_document(input, inherits_version_4)?;
        for part in document.parts().filter(|part| !matches!(part.tag.as_str(), "BehaviorTree" | "TreeNodesModel")) {
            let written: String = part.get("path").unwrap_or_default().replace('\\', "/");
            let path: PathBuf = document.input.path.with_file_name(written.trim_start_matches("./"));
            let (file, line): (&str, u32) = (&document.input.name, part.line);
            match part.get("ros_pkg") {
                _ if part.tag != "include" => {
                    imported.remark(file, format!("<{}> on line {line} is left out.", part.tag))
                }
                _ if path.is_file() && !is_new(&path) => {}
                _ if path.is_file() => pending.push_back((Input::read(&path)?, document.is_version_4)),
                Some(package) => imported.remark(file, format!("{written} in the ROS package {package} was not read.")),
                None => imported.remark(file, format!("The included file {written} was not found.")),
            }
        }
        documents.push(document);
    }
    Ok(documents)
}

fn read_document(input: Input, inherits_version_4: bool) -> Result<Document, Diagnostic> {
    let top: Element = read_xml(&input.name, &input.bytes)?;
    let refusal = |cause: String| Err(problem_at(Code::Format, &input.name, top.line, cause));
    if !matches!(top.tag.as_str(), "root" | "BehaviorTree" | "TreeNodesModel") {
        return refusal(format!("this is not a BehaviorTree.CPP file: it begins with <{}>, not <root>", top.tag));
    }
    let is_version_4: bool = match top.get("BTCPP_format").map(str::trim) {
        Some("4") => true,
        Some("3") => false,
        Some(other) => return refusal(format!("BTCPP_format is '{other}'; versions 3 and 4 can be imported")),
        None => inherits_version_4 || nodes::shows_version_4(&top),
    };
    Ok(Document { input, top, is_version_4 })
}

fn read_trees(documents: &[Document], models: &Models) -> Result<Vec<ImportedTree>, Diagnostic> {
    let all = || documents.iter().flat_map(|document| document.tagged("BehaviorTree"));
    let roots: BTreeMap<&str, Option<&Element>> =
        all().filter_map(|tree| Some((tree.get("ID")?, tree.children.first()))).collect();
    let mut converter = Converter::new(models, &roots);
    let mut trees = Vec::new();
    let mut defined: BTreeMap<&str, (&str, u32)> = BTreeMap::new();
    for document in documents {
        let (file, stem): (&str, String) = (&document.input.name, document.input.stem());
        converter.is_version_4 = document.is_version_4;
        for (number, tree) in document.tagged("BehaviorTree").enumerate() {
            let id: &str = tree.get("ID").unwrap_or_default();
            let is_main = document.top.get("main_tree_to_execute") == Some(id) || is_generic_title(id);
            if let Some((other, line)) = defined.insert(id, (file, tree.line)).filter(|_| !is_main) {
                let cause = format!("the tree '{id}' is also defined in {other} on line {line}");
                return Err(problem_at(Code::NameClash, file, tree.line, cause));
            }
            let about_file: &[String] =
                if number == 0 && document.top.tag == "root" { &document.top.comments } else { &[] };
            let mut description: Vec<&str> = about_file.iter().chain(&tree.comments).map(String::as_str).collect();
            description.extend(tree.get("_description"));
            trees.push(ImportedTree {
                id: id.to_owned(),
                title: if is_main { stem.clone() } else { id.to_owned() },
                description: description.join("\n"),
                is_main,
                root: converter
                    .tree(tree)
                    .map_err(|error| problem_at(Code::Format, file, error.line, error.message))?,
            });
        }
    }
    Ok(trees)
}

/// Takes the models of undeclared types from the files beside the first one. Says whether it found any.
fn load_neighbouring_models(
    documents: &[Document],
    trees: &[ImportedTree],
    models: &mut Models,
    imported: &mut ImportedProject,
) -> bool {
    let foreign =
        |node: &ImportedNode| if let TypeRef::Custom(name, _) = &node.type_ref { Some(name.clone()) } else { None };
    let mut lacking: BTreeSet<Name> =
        trees.iter().flat_map(|tree| tree.root.descendants()).filter_map(foreign).collect();
    lacking.retain(|name| !models.nodes.contains_key(name));
    let Some(first) = documents.first().filter(|_| !lacking.is_empty()) else { return false };
    let known = models.nodes.len();
    for neighbour in neighbours(&first.input.path) {
        let mut found = Models::default();
        for list in neighbour.tagged("TreeNodesModel") {
            found.add(list);
        }
        found.nodes.retain(|name, _| lacking.remove(name));
        if !found.nodes.is_empty() {
            imported.remark(&first.input.name, format!("Node types were looked up in {}.", neighbour.input.name));
        }
        models.nodes.append(&mut found.nodes);
    }
    models.nodes.len() > known
}

/// The files beside `path` that hold models and no trees.
fn neighbours(path: &Path) -> impl Iterator<Item = Document> {
    let folder: &Path = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|each| each.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "xml" || ending == "btproj"));
    paths.retain(|path| path.metadata().is_ok_and(|found| found.is_file() && found.len() <= MAX_NEIGHBOUR_BYTES));
    paths.sort();
    paths.into_iter().take(MAX_NEIGHBOURS).filter_map(|path| {
        let bytes: Vec<u8> = read_file("", &path).ok()?;
        let document: Document = read_document(Input::new(&path, bytes), false).ok()?;
        let holds_trees = document.tagged("BehaviorTree").next().is_some();
        (!holds_trees).then_some(document)
    })
}
