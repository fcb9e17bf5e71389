//! Reads the XML of BehaviorTree.CPP 3 and 4, and Groot's project files.

mod composites;
mod conditions;
mod context;
mod documents;
mod helper_keys;
mod key_names;
mod library;
mod models;
mod nodes;
mod original;
mod parallel;
mod ports;
mod routing;
mod scopes;
mod skipping;
mod syntax;
mod version;
mod xml;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use context::{Answers, Context, Files};
use documents::{Document, read_documents, relation};
use helper_keys::HelperKeys;
use models::Models;
use nodes::Converter;
use ports::ports_of;
use syntax::type_name;
use treewright_model::format::read_file;
use treewright_model::{Code, Diagnostic};
use version::Version;
use xml::Element;

use super::input::{Input, is_generic_title, problem_at};
use super::ir::{ImportedProject, ImportedTree, callees_first};
use super::linking::{Definition, Linked, link};

/// Limits on the search for missing models among the files beside an imported one.
const MAX_NEIGHBOURS: usize = 200;
const MAX_NEIGHBOUR_BYTES: u64 = 2 << 20;

/// Adds the trees and models of `inputs`, and of all that they include, to `imported`.
pub fn read(inputs: Vec<Input>, imported: &mut ImportedProject) -> Result<(), Diagnostic> {
    let documents: Vec<Document> = read_documents(inputs, imported)?;
    let mut models = Models::default();
    for list in documents.iter().flat_map(|document| document.tagged("TreeNodesModel")) {
        models.add(list);
    }
    load_neighbouring_models(&documents, &mut models, imported);
    let mut trees: Vec<ImportedTree> = read_trees(&documents, &models, imported)?;
    key_names::make_valid(&mut trees);
    scopes::resolve(&mut trees, &models, imported);
    imported.trees.extend(trees);
    let own = models.nodes.into_iter().filter(|(name, _)| ports_of(name).is_none());
    imported.declared.extend(own.map(|(name, model)| (name, model.node_type)));
    Ok(())
}

/// Finds the damage that shows in a file by itself.
pub fn check_syntax(input: &Input) -> Result<(), Diagnostic> {
    Document::read(input.clone()).map(drop)
}

/// A `<BehaviorTree>`, and the file that holds it.
struct Source<'a> {
    tree: &'a Element,
    document: &'a Document,
    file: usize,
}

impl<'a> Source<'a> {
    fn definition(&self, files: &Files) -> Definition<'a> {
        let (id, input) = (self.tree.get("ID").unwrap_or_default(), &self.document.input);
        let is_entry = self.document.top.get("main_tree_to_execute") == Some(id) || is_generic_title(id);
        let calls = self.tree.descendants().filter_map(|node| files.subtree_id(node, self.document.version)).collect();
        let title: String = if is_entry { input.stem() } else { id.to_owned() };
        Definition { id, title, input, file: self.file, is_entry, calls }
    }

    /// The first tree also gets the comments on its file.
    fn description(&self) -> String {
        let top: &Element = &self.document.top;
        let is_first = self.document.tagged("BehaviorTree").next().is_some_and(|first| std::ptr::eq(first, self.tree));
        let about_file = top.comments.iter().filter(|_| is_first && top.tag == "root");
        let lines = about_file.chain(&self.tree.comments).map(String::as_str).chain(self.tree.get("_description"));
        lines.collect::<Vec<&str>>().join("\n")
    }
}

fn read_trees(
    documents: &[Document],
    models: &Models,
    imported: &mut ImportedProject,
) -> Result<Vec<ImportedTree>, Diagnostic> {
    let mut sources: Vec<Source> = Vec::new();
    for (file, document) in documents.iter().enumerate() {
        sources.extend(document.tagged("BehaviorTree").map(|tree| Source { tree, document, file }));
    }
    let attributes = || sources.iter().flat_map(|source| source.tree.descendants()).flat_map(|node| &node.attributes);
    let words = attributes().flat_map(|(name, value)| {
        value.split(|letter: char| !letter.is_alphanumeric() && letter != '_').chain([name.as_str()])
    });
    let private_words: BTreeSet<&str> = words.filter(|word| word.starts_with('_')).collect();
    let tree_ids: BTreeSet<&str> = sources.iter().filter_map(|source| source.tree.get("ID")).collect();
    let files = Files { models, tree_ids, use_globals: attributes().any(|(_, value)| value.contains('@')) };

    let definitions: Vec<Definition> = sources.iter().map(|source| source.definition(&files)).collect();
    let content =
        |at: usize| format!("{}{}", sources[at].document.version == Version::Four, sources[at].tree.fingerprint());
    let linked: Vec<Linked> = link(&definitions, content, |from, to| relation(documents, from, to), imported);
    let callees = |at: usize| linked[at].calls.values().map(|call| call.target).collect::<Vec<usize>>();
    let mut order: Vec<usize> = callees_first(linked.len(), callees);
    order.retain(|at| !linked[*at].is_copy);
    let called: BTreeSet<usize> = order.iter().copied().flat_map(callees).collect();
    let mut answers: Vec<Option<Answers>> = vec![None; linked.len()];
    for at in order.iter().copied() {
        let context = Context {
            files: &files,
            version: sources[at].document.version,
            calls: &linked[at].calls,
            answers: &answers,
        };
        answers[at] = Some(context.tree_answers(sources[at].tree));
    }

    // Callers go first, since they say how a tree is to be skipped.
    let (mut trees, mut reporting): (Vec<(usize, ImportedTree)>, BTreeSet<usize>) = (Vec::new(), BTreeSet::new());
    for at in order.into_iter().rev() {
        let (source, Linked { id, title, calls, .. }) = (&sources[at], &linked[at]);
        let context = Context { files: &files, version: source.document.version, calls, answers: &answers };
        let mut converter = Converter { context, keys: HelperKeys::new(&private_words), reporting: &mut reporting };
        let root = converter
            .tree(source.tree, at, called.contains(&at))
            .map_err(|error| problem_at(Code::Format, &source.document.input.name, error.line, error.message))?;
        imported.added_keys.insert(id.clone(), converter.keys.added);
        let (description, is_main) = (source.description(), definitions[at].is_entry);
        trees.push((at, ImportedTree { id: id.clone(), title: title.clone(), description, is_main, root }));
    }
    trees.sort_by_key(|(at, _)| *at);
    Ok(trees.into_iter().map(|(_, tree)| tree).collect())
}

/// Takes the models of undeclared types from the files beside the first one.
fn load_neighbouring_models(documents: &[Document], models: &mut Models, imported: &mut ImportedProject) {
    let trees = || documents.iter().flat_map(|document| document.tagged("BehaviorTree"));
    let nodes = trees().flat_map(|tree| tree.descendants().skip(1)).filter(|node| !node.tag.starts_with("SubTree"));
    let mut lacking: BTreeSet<&str> = nodes.map(type_name).collect();
    lacking.retain(|name| ports_of(name).is_none() && !models.nodes.contains_key(*name));
    let Some(first) = documents.first().filter(|_| !lacking.is_empty()) else { return };
    for neighbour in neighbours(&first.input.path) {
        let mut found = Models::default();
        for list in neighbour.tagged("TreeNodesModel") {
            found.add(list);
        }
        found.nodes.retain(|name, _| lacking.remove(name.as_str()));
        if !found.nodes.is_empty() {
            imported.remark(&first.input.name, format!("Node types were looked up in {}.", neighbour.input.name));
        }
        models.nodes.append(&mut found.nodes);
    }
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
        let document: Document = Document::read(Input::new(&path, bytes)).ok()?;
        let holds_trees = document.tagged("BehaviorTree").next().is_some();
        (!holds_trees).then_some(document)
    })
}
