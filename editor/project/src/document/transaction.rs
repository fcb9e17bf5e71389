//! A change to any number of files that is applied, and undone, as one.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use treewright_model::{Name, Node, Tree};

use super::history::{Change, Step};
use super::line_ids::keep_line_ids;
use super::paths::{check_folder_case, check_new_path, name_taken};
use super::{Content, Document, FileKind, Located, Outcome, Refusal, WorkingCopy, display_name};

type TreeEdit = Arc<dyn Fn(&mut Tree) + Send + Sync>;
type NodeEdit = Arc<dyn Fn(&mut Node) + Send + Sync>;

#[derive(Clone)]
enum Operation {
    Put(String, Content),
    Edit(String, TreeEdit),
    EditNodes(String, FxHashSet<Name>, NodeEdit),
    Rename(String, String),
    Delete(String),
}

/// Edits run when it is committed, so two transactions made in one frame do not overwrite each other.
#[derive(Clone)]
pub struct Transaction {
    label: String,
    merge_key: Option<String>,
    restores_files: bool,
    operations: Arc<Vec<Operation>>,
}

impl Transaction {
    /// The label follows "Undo" in the menu.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), merge_key: None, restores_files: false, operations: Arc::default() }
    }

    /// Transactions in a row with one key are one undo step, until the document is sealed.
    pub fn merging(self, key: impl Into<String>) -> Self {
        Self { merge_key: Some(key.into()), ..self }
    }

    /// For files that exist already in another version of the project: any name will do, and lines stay as they are.
    pub(crate) fn with_any_names(self) -> Self {
        Self { restores_files: true, ..self }
    }

    /// Creates or replaces a file.
    pub fn put(self, path: impl Into<String>, content: impl Into<Content>) -> Self {
        self.then(Operation::Put(path.into(), content.into()))
    }

    pub fn edit_tree(self, path: impl Into<String>, edit: impl Fn(&mut Tree) + Send + Sync + 'static) -> Self {
        self.then(Operation::Edit(path.into(), Arc::new(edit)))
    }

    /// Does nothing if the node has gone by then.
    pub fn edit_node(
        self,
        path: impl Into<String>,
        id: impl AsRef<str>,
        edit: impl Fn(&mut Node) + Send + Sync + 'static,
    ) -> Self {
        self.then(Operation::EditNodes(path.into(), FxHashSet::from_iter([Name::from(id.as_ref())]), Arc::new(edit)))
    }

    /// The same for nodes in any number of files.
    pub fn edit_nodes<'a>(
        self,
        nodes: impl IntoIterator<Item = Located<'a>>,
        edit: impl Fn(&mut Node) + Send + Sync + 'static,
    ) -> Self {
        let mut ids_by_file: BTreeMap<&str, FxHashSet<Name>> = BTreeMap::new();
        for Located { file, node } in nodes {
            ids_by_file.entry(file).or_default().insert(node.id.clone());
        }
        let edit: NodeEdit = Arc::new(edit);
        ids_by_file.into_iter().fold(self, |transaction, (file, ids)| {
            transaction.then(Operation::EditNodes(file.to_owned(), ids, edit.clone()))
        })
    }

    pub fn rename(self, from: impl Into<String>, to: impl Into<String>) -> Self {
        self.then(Operation::Rename(from.into(), to.into()))
    }

    pub fn delete(self, path: impl Into<String>) -> Self {
        self.then(Operation::Delete(path.into()))
    }

    /// Adds each file that a working copy has changed.
    pub fn with_changes(self, copy: WorkingCopy) -> Self {
        copy.into_changes().fold(self, |transaction, (path, content)| match content {
            Some(content) => transaction.put(path, content),
            None => transaction.delete(path),
        })
    }

    fn then(mut self, operation: Operation) -> Self {
        Arc::make_mut(&mut self.operations).push(operation);
        self
    }

    /// Works out what would change, without changing it.
    fn evaluate(self, document: &Document) -> Result<Option<Step>, Refusal> {
        let (mut copy, mut renames) = (WorkingCopy::new(document), Vec::new());
        for operation in self.operations.iter() {
            operation.apply(&mut copy)?;
            if let Operation::Rename(from, to) = operation {
                renames.push((from.clone(), to.clone()));
            }
        }
        if !self.restores_files {
            keep_line_ids(document, &mut copy);
        }
        let changes: BTreeMap<String, Change> = copy
            .into_changes()
            .map(|(path, after)| (path.clone(), Change { before: document.content(&path).cloned(), after }))
            .collect();
        let is_new = |path: &&String| document.content(path).is_none() && document.saved_content(path).is_none();
        for path in changes.keys().filter(is_new).filter(|_| !self.restores_files) {
            let stays = |other: &&str| changes.get(*other).is_none_or(|change| change.after.is_some());
            check_new_path(path, document.paths().filter(stays))?;
            check_folder_case(path, document.paths().filter(stays))?;
        }
        Ok((!changes.is_empty()).then_some(Step { label: self.label, changes, renames, merge_key: self.merge_key }))
    }
}

impl Document {
    /// Applies all of a transaction, or none of it. Gives the step, unless nothing changed.
    pub fn commit(&mut self, transaction: Transaction) -> Result<Option<Step>, Refusal> {
        let Some(step) = transaction.evaluate(self)? else { return Ok(None) };
        self.apply(step.clone());
        Ok(Some(step))
    }
}

impl fmt::Debug for Transaction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Transaction").field(&self.label).finish()
    }
}

/// Edits are closures, so a transaction equals only its own clones.
impl PartialEq for Transaction {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.operations, &other.operations)
    }
}

impl Operation {
    fn apply(&self, copy: &mut WorkingCopy) -> Outcome {
        let missing = |path: &str| Refusal(format!("'{}' is no longer in the project.", display_name(path)));
        match self {
            Self::Put(path, content) => put(copy, path, content.clone())?,
            Self::Edit(path, edit) => {
                editable(copy, path)?;
                copy.edit_tree(path, |tree| edit(tree)).map_err(|_| missing(path))?;
            }
            Self::EditNodes(path, ids, edit) => {
                editable(copy, path)?;
                copy.edit_by_id(path, ids, &**edit).map_err(|_| missing(path))?;
            }
            Self::Rename(from, to) => {
                let content = editable(copy, from)?.ok_or_else(|| missing(from))?.clone();
                copy.remove(from);
                if editable(copy, to)?.is_some() {
                    return Err(name_taken(to));
                }
                put(copy, to, content)?;
            }
            Self::Delete(path) => {
                editable(copy, path)?;
                copy.remove(path);
            }
        }
        Ok(())
    }
}

/// The file's content, if it has any. Refuses a file that could not be read.
fn editable<'a>(copy: &'a WorkingCopy, path: &str) -> Result<Option<&'a Content>, Refusal> {
    match copy.content(path) {
        Some(Content::Unreadable) => {
            Err(format!("{path} cannot be read, so it is left as it is. Mend or remove it first.").into())
        }
        content => Ok(content),
    }
}

fn put(copy: &mut WorkingCopy, path: &str, content: Content) -> Outcome {
    let kind = content.kind().ok_or_else(|| format!("{path} cannot be read."))?;
    if FileKind::of(path) != Some(kind) {
        return Err(format!("The name of '{path}' must end in {}.", kind.ending()).into());
    }
    editable(copy, path)?;
    copy.put(path, content);
    Ok(())
}
